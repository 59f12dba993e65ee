"""Data items and files: what the ENVIRONMENT and DATA DIVISIONs declare."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ruleward.model.cobol import Field, File, Record
from ruleward.readers.cobol.keywords import DATA_CLAUSES, FIGURATIVES, STATUS_ITEMS, SYSTEM_ITEMS, USAGES
from ruleward.readers.cobol.tokens import Place, Tokens, is_name

_FILE_ENTRIES = ("FD", "SD", "RD", "CD")
_NOISE = ("IS", "ARE", "TO", "MODE", "KEY", "USING", "BY", "STATUS", "AS")


@dataclass(slots=True, eq=False)
class Item:
    name: str
    level: int | None = None  # None when the name is not declared
    source: str | None = None
    picture: str = ""
    usage: str = ""
    parent: "Item | None" = None
    redefines: "Item | None" = None
    values: Sequence[tuple[str, str]] = ()  # each a value and the end of its range, or ""
    children: "list[Item]" = field(default_factory=list)
    file: str = ""
    place: Place | None = None
    status: bool = False  # it tells how a read, a write or a call went

    def lineage(self) -> "Iterator[Item]":
        item: Item | None = self
        while item:
            yield item
            item = item.parent

    def describe(self) -> Field:
        if self.level is None:
            return Field(self.name, None, None, None)
        holder = self.parent if self.level == 88 and self.parent else self
        group = any(child.level != 88 for child in holder.children[:1] + holder.children[-1:])
        picture = "GROUP" if group else f"{holder.picture} {holder.usage}".strip()
        return Field(self.name, picture or ("CONSTANT" if self.values else "GROUP"), self.level, self.source)


class Data:
    def __init__(self) -> None:
        self.items: dict[str, list[Item]] = {}
        self.files: dict[str, File] = {}
        self.records: list[Record] = []
        self.cursors: dict[str, list[str]] = {}
        self.special_names: set[str] = set()  # classes, devices, alphabets and reports
        self._unknown: dict[str, Item] = {}

    def declare(self, item: Item) -> Item:
        self.items.setdefault(item.name, []).append(item)
        return item

    def knows(self, name: str) -> bool:
        return name in self.items or name in self.files or name in SYSTEM_ITEMS or name in self.special_names

    def find(self, name: str, qualifiers: Sequence[str] = ()) -> Item:
        """The declared item, or one that stands for the unknown name."""
        if found := self.items.get(name):
            if len(found) == 1 or not qualifiers:
                return found[0]
            return next((item for item in found if _within(item, qualifiers)), found[0])
        if name in SYSTEM_ITEMS:
            return self.declare(Item(name, 1, "SYSTEM", SYSTEM_ITEMS[name], status=name in STATUS_ITEMS))
        return self._unknown.setdefault(name, Item(name))


def read_data(tokens: Tokens, start: int, end: int, outer: Data | None) -> Data:
    """`outer` is the program that contains this one, whose names it may use."""
    reader = _Reader()
    for first, entry in _entries(tokens.words, start, end):
        reader.read(entry, tokens.places[first])
    data = reader.data
    data.records = [
        Record(top.name, section, top.file, tuple(flags)) for top, section, flags in reader.records
    ]
    if outer:
        data.items, data.files = outer.items | data.items, outer.files | data.files
    for name in [*STATUS_ITEMS.intersection(data.items), *(file.status for file in data.files.values())]:
        if name:
            data.find(name).status = True
    return data


def _entries(words: list[str], at: int, end: int) -> Iterator[tuple[int, list[str]]]:
    while at < end:
        try:
            stop = words.index("END-EXEC" if words[at] == "EXEC" else ".", at, end)
        except ValueError:
            stop = end
        if stop > at:
            yield at, words[at:stop]
        at = stop + 1


class _Reader:
    def __init__(self) -> None:
        self.data = Data()
        self.records: list[tuple[Item, str, dict[str, None]]] = []
        self._section = self._file = ""
        self._open: list[Item] = []

    def read(self, entry: list[str], place: Place) -> None:
        first = entry[0]
        if first.isdecimal() and len(first) <= 2:
            self._item(int(first), entry, place)
        elif entry[1:2] == ["SECTION"]:
            self._section, self._file = first, ""
        elif first in _FILE_ENTRIES and len(entry) > 1:
            self._file = entry[1]
            self.data.special_names.add(entry[1])
        elif first == "SELECT":
            file = _file(entry)
            self.data.files[file.name] = file
        elif entry[:3] == ["EXEC", "SQL", "DECLARE"] and "CURSOR" in entry:
            self.data.cursors[entry[3]] = entry[2:]
        elif self._section in ("CONFIGURATION", ""):
            self._special_names(entry)

    def _special_names(self, entry: list[str]) -> None:
        words = [word for word in entry if word not in _NOISE]
        for before, word in pairwise(words):
            if before in ("ON", "OFF"):
                self.data.declare(Item(word, 88, "SPECIAL-NAMES", "SWITCH"))
            elif is_name(word):
                self.data.special_names.add(word)

    def _item(self, level: int, entry: list[str], place: Place) -> None:
        named = len(entry) > 1 and entry[1] not in DATA_CLAUSES and " " not in entry[1]
        source = f"COPY:{place.member}" if place.member else self._section
        item = Item(entry[1] if named else "FILLER", level, source, file=self._file, place=place)
        self._place(item, level)
        if item.name != "FILLER":
            self.data.declare(item)
        if level == 1:
            self.records.append((item, self._section, {}))
        for at in range(1 + named, len(entry)):
            word = entry[at]
            if word[:4] == "PIC ":
                item.picture = word[4:]
            elif word in DATA_CLAUSES or word.startswith("COMPUTATIONAL") or word == "DEPENDING":
                self._clause(item, word.replace("COMPUTATIONAL", "COMP"), entry, at + 1)

    def _place(self, item: Item, level: int) -> None:
        if level in (66, 78):
            return
        while level != 88 and self._open and (level == 77 or (self._open[-1].level or 0) >= level):
            self._open.pop()
        if self._open:
            item.parent = self._open[-1]
            item.parent.children.append(item)
            item.usage = item.parent.usage
        if level != 88:
            self._open.append(item)

    def _clause(self, item: Item, word: str, entry: list[str], at: int) -> None:
        flag = ""
        if word in USAGES:
            item.usage, flag = word, "COMP-3" if word in ("COMP-3", "PACKED-DECIMAL") else ""
        elif word in ("VALUE", "VALUES", "CONSTANT"):
            item.values = _values(_operands(entry, at))
        elif word == "INDEXED":
            for name in _operands(entry, at):
                self.data.declare(Item(name, item.level, item.source, usage="INDEX"))
        elif word == "REDEFINES" and at < len(entry):
            earlier = [each for each in self.data.items.get(entry[at], ()) if each is not item]
            item.redefines, flag = (earlier[-1] if earlier else None), word
        elif word in ("OCCURS", "DEPENDING"):
            flag = "OCCURS" if word == "OCCURS" else "OCCURS DEPENDING ON"
        if flag and self.records and self._open and self._open[0] is self.records[-1][0]:
            self.records[-1][2][flag] = None


def _operands(entry: list[str], start: int) -> Iterator[str]:
    for at in range(start, len(entry)):
        word = entry[at]
        if word in DATA_CLAUSES or word.startswith(("PIC ", "COMPUTATIONAL")):
            return
        if word not in _NOISE:
            yield word


def _values(words: Iterator[str]) -> list[tuple[str, str]]:
    values: list[tuple[str, str]] = []
    for word in words:
        if word in ("THRU", "THROUGH") and values:
            values[-1] = (values[-1][0], _spelled(next(words, "")))
        elif word == "ALL":
            repeated = next(words, "")
            values.append((_spelled(repeated) if repeated in FIGURATIVES else f"ALL {repeated}", ""))
        else:
            values.append((_spelled(word), ""))
    return values


def _spelled(word: str) -> str:
    return FIGURATIVES[word][0] if word in FIGURATIVES else word


def _file(entry: list[str]) -> File:
    words = [word for word in entry if word == "STATUS" or word not in (*_NOISE, "OPTIONAL")]
    following = dict(reversed(list(pairwise(words))))
    pairs = set(pairwise(words))
    organization = "SEQUENTIAL"
    if "INDEXED" in words or "RELATIVE" in words:
        organization = "INDEXED" if "INDEXED" in words else "RELATIVE"
    elif ("LINE", "SEQUENTIAL") in pairs:
        organization = "LINE SEQUENTIAL"
    return File(
        name=following.get("SELECT", ""),
        assigned_to=following.get("ASSIGN", "").strip("'"),
        organization=organization,
        access=following.get("ACCESS", "SEQUENTIAL"),
        key=following.get("RECORD") if organization == "INDEXED" else None,
        status=following.get("STATUS"),
    )


def _within(item: Item, qualifiers: Sequence[str]) -> bool:
    names = iter([*(each.name for each in item.lineage()), item.file][1:])
    return all(qualifier in names for qualifier in qualifiers)
