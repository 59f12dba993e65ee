"""Everything known about one snapshot, as rows that are looked up by key.

A view is a layer of changed rows over its parent: the cache's known tree, then the base, then the head.
"""

from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from ruleward.model.errors import Unreadable
from ruleward.model.limits import FILE_BYTES
from ruleward.model.settings import Layout, Settings
from ruleward.model.source import Source
from ruleward.readers.common.text import decode as decode_text
from ruleward.repo.cache import Cache, StoredRow
from ruleward.repo.codec import decode_rows, encode
from ruleward.repo.facts import Facts, Job, Refused

T = TypeVar("T")
Cell = dict[str, tuple[Any, ...]]  # the rows that each owner put under one key


class Table(NamedTuple, Generic[T]):
    name: str
    shape: type[T]

    def row(self, key: str, value: T) -> "Row":
        return self, key, value

    def load(self, stored: str) -> tuple[T, ...]:
        return decode_rows(stored, self.shape)


Row = tuple[Table[Any], str, Any]

_NO_CELLS: dict[str, Cell] = {}
FILES = Table("file", Source)  # by path: every file of the snapshot


def files_of(kind: str) -> Table[Source]:
    """By path: the files that one kind of reader takes. A stage is `over` it by the kind's name."""
    return Table(kind, Source)


def scoped(scope: str, name: str) -> str:
    """A key that stays inside one part of a monorepo."""
    return f"{scope}\0{name}"


def unscoped(key: str) -> tuple[str, str]:
    scope, _, name = key.partition("\0")
    return scope, name


class View:
    def __init__(self, parent: "View | Cache | None", facts: Facts, before: "View | None" = None) -> None:
        self.parent, self.facts = parent, facts
        self.before = before  # the base, when this is the head: ids are carried over from it
        self.layout = Layout()
        self.changed: dict[str, dict[str, Cell]] = {}  # by table and key; an empty tuple deletes
        self.reads: set[tuple[str, str]] | None = None  # collected while a stage runs
        self._merged: dict[tuple[str, str], tuple[Any, ...]] = {}
        self._loaded: dict[tuple[str, str], Cell] = {}

    def get(self, table: Table[T], key: str) -> tuple[T, ...]:
        """The rows under a key, ordered by the key of the stage that gave them."""
        place = table.name, key
        if self.reads is not None:
            self.reads.add(place)
        if place in self._merged:
            return self._merged[place]
        cell = self.cell(table, key) if self.parent else self.changed.get(table.name, _NO_CELLS).get(key, {})
        if len(cell) < 2:
            return next(iter(cell.values()), ())
        rows = self._merged[place] = tuple(row for owner in sorted(cell) for row in cell[owner])
        return rows

    def one(self, table: Table[T], key: str) -> T | None:
        rows = self.get(table, key)
        return rows[0] if rows else None

    def source(self, path: str) -> Source | None:
        return self.one(FILES, path)

    def settings(self, scope: str) -> Settings:
        return self.layout.settings(scope)

    def read(self, job: Job[T]) -> T:
        """A reader's facts. A stage that lets the `Refused` pass yields an `unreadable` blocker."""
        return self.facts.read(job)

    def require(self, job: Job[T]) -> T:
        """The facts of a file without which there is no verdict: a refusal is exit code 2."""
        try:
            return self.facts.read(job)
        except Refused as refusal:
            raise refusal.at(job.source.path) from None

    def text(self, source: Source, limit: int = FILE_BYTES) -> str:
        """The decoded file. Unlike facts, it is fetched each time."""
        try:
            return decode_text(self.facts.blobs.read(source.oid, limit), limit)
        except Unreadable as refusal:
            raise Refused(source, refusal.cause, refusal.fix, refusal.line) from None

    def scan(self, table: Table[T]) -> dict[str, tuple[T, ...]]:
        """A whole table in the order of its keys. It takes time in proportion, so no stage may use it."""
        assert self.reads is None, "a stage must look rows up by key"
        cells = self._cells(table)
        return {
            key: rows
            for key in sorted(cells)
            if (rows := tuple(row for owner in sorted(cells[key]) for row in cells[key][owner]))
        }

    def count(self, table: str, key: str) -> int:
        """How many runs of stages put rows under a key, without loading them."""
        own = self.changed.get(table, {}).get(key, {})
        if self.parent is None:
            return sum(map(bool, own.values()))
        below = self.parent.count(table, key)
        return below + sum(bool(rows) - self.inherits(table, key, owner) for owner, rows in own.items())

    def cell(self, table: Table[Any], key: str) -> Cell:
        if isinstance(self.parent, View):
            cell = self.parent.cell(table, key)
        elif self.parent:
            if (table.name, key) not in self._loaded:
                stored = self.parent.cell(table.name, key)
                self._loaded[table.name, key] = {owner: table.load(value) for owner, value in stored}
            cell = self._loaded[table.name, key]
        else:
            cell = {}
        if own := self.changed.get(table.name, {}).get(key):
            cell = {owner: rows for owner, rows in (cell | own).items() if rows}
        return cell

    def owners(self, table: str, key: str) -> set[str]:
        if isinstance(self.parent, View):
            owners = self.parent.owners(table, key)
        else:
            owners = {owner for owner, _ in self.parent.cell(table, key)} if self.parent else set()
        if table in self.changed and (own := self.changed[table].get(key)):
            owners = {owner for owner in owners.union(own) if own.get(owner, True)}
        return owners

    def keys(self, table: str) -> set[str]:
        """Every key that has or had rows."""
        keys = set(self.changed.get(table, ()))
        if isinstance(self.parent, View):
            return keys | self.parent.keys(table)
        return keys.union(key for key, _, _ in self.parent.table(table)) if self.parent else keys

    def owned(self, table: Table[Any], key: str, owner: str) -> tuple[Any, ...]:
        own = self.changed.get(table.name, {}).get(key, {}).get(owner)
        if own is not None or self.parent is None:
            return own or ()
        if isinstance(self.parent, View):
            return self.parent.owned(table, key, owner)
        value = self.parent.row(table.name, key, owner)
        return table.load(value) if value else ()

    def inherits(self, table: str, key: str, owner: str) -> bool:
        if isinstance(self.parent, View):
            own = self.parent.changed.get(table, {}).get(key, {}).get(owner)
            return self.parent.inherits(table, key, owner) if own is None else bool(own)
        return bool(self.parent and self.parent.row(table, key, owner))

    def put(self, table: str, key: str, owner: str, rows: tuple[Any, ...]) -> None:
        cells = self.changed.get(table) or self.changed.setdefault(table, {})
        if key in cells:
            cells[key][owner] = rows
        else:
            cells[key] = {owner: rows}
        self._merged.pop((table, key), None)

    def stored_rows(self) -> Iterator[StoredRow]:
        """This layer, in the order in which SQLite inserts it fastest."""
        for table, cells in sorted(self.changed.items()):
            for key in sorted(cells):
                for owner, rows in cells[key].items():
                    yield table, key, owner, encode(rows) if rows else None

    def _cells(self, table: Table[Any]) -> dict[str, Cell]:
        cells: dict[str, Cell] = {}
        if isinstance(self.parent, View):
            cells = self.parent._cells(table)
        elif self.parent:
            for key, owner, value in self.parent.table(table.name):
                cells.setdefault(key, {})[owner] = table.load(value)
        for key, own in self.changed.get(table.name, {}).items():
            cells.setdefault(key, {}).update(own)
        return cells


class Change(NamedTuple):
    base: View
    head: View

    def keys(self, table: Table[Any]) -> list[str]:
        """The keys whose rows differ between the two sides."""
        touched = sorted(self.head.changed.get(table.name, ()))
        return [key for key in touched if self.base.get(table, key) != self.head.get(table, key)]

    def files(self, *kinds: str) -> list[tuple[Source | None, Source | None]]:
        """Changed files of these kinds (or of any), by path. A rename is a deletion and an addition."""
        pairs = [(self.base.source(path), self.head.source(path)) for path in self.keys(FILES)]
        return [pair for pair in pairs if not kinds or any(side and side.kind in kinds for side in pair)]
