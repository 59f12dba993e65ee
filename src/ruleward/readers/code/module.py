"""A file cut into units. A unit is lowered only when asked for, so unchanged code costs only its parse."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from importlib import import_module
from typing import Literal, NamedTuple

from tree_sitter import Node

from ruleward.model.code import Note
from ruleward.model.errors import Unreadable
from ruleward.model.limits import NESTING
from ruleward.readers.code.lowering import Definition, Import, Language, Lowering, parts
from ruleward.readers.code.notes import Passage, attach, passages
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import words_of
from ruleward.readers.common.syntax import line_of, parse
from ruleward.readers.common.text import decode, refuse_conflicts

UnitKind = Literal["function", "class", "enum", "constant", "field", "statement"]

_MODULES = {"typescript": "javascript", "tsx": "javascript"}
# A class of constants that is named like this stands in for an enum.
_ENUM_WORDS = frozenset({"status", "statuses", "state", "states", "reason", "reasons", "role", "roles"})


class Unit:
    """A function, a constant, a field, the head of a class, or a statement outside them all."""

    def __init__(
        self, name: str, kind: UnitKind, lines: tuple[int, int], text: bytes, lower: Callable[[], Tree]
    ) -> None:
        self.name, self.kind, self.text, self._lower = name, kind, text, lower
        self.line, self.end_line = lines
        self.owner, _, self.bare = name.rpartition(".")
        self.enum = ""  # the enum that it is a member of

    @cached_property
    def tree(self) -> Tree:
        return self._lower()


class Module(NamedTuple):
    units: list[Unit]
    imports: tuple[Import, ...]
    passages: Callable[[], Iterable[Passage]]
    broken_at: int = 0

    def notes(self) -> tuple[Note, ...]:
        named = [(unit.name, unit.line, unit.end_line) for unit in self.units]
        return attach(self.passages(), named)


def read_module(data: bytes, language: str) -> Module:
    if language == "sql":
        return _read_sql(decode(data))
    root, text = parse(data, language)
    refuse_conflicts(text)
    if root.has_error and language == "javascript":  # Flow's types read as TypeScript's
        typed, _ = parse(data, "tsx")
        root = root if typed.has_error else typed
    spoken: Language = import_module(f"{__package__}.{_MODULES.get(language, language)}").LANGUAGE
    units = list(_units(spoken, parts(root), None, 0))
    return Module(units, tuple(spoken.imports(root)), partial(passages, root, text), _first_error(root))


def _read_sql(text: str) -> Module:
    from ruleward.readers.code import sql

    refuse_conflicts(text)
    units = [
        Unit(found.name, "statement", found.lines, found.text.encode(), partial(sql.lower, found))
        for found in sql.statements(text)
    ]
    return Module(units, (), partial(sql.comments, text))


def _units(language: Language, nodes: Iterable[Node], owner: Unit | None, depth: int) -> Iterator[Unit]:
    if depth > NESTING:
        raise Unreadable(f"the file nests deeper than the limit of {NESTING}", "Flatten it.")
    for node in nodes:
        found = parts(node) if node.is_error else language.define(node)
        if found is None and node.child_count:
            lower = partial(Lowering(language), node)
            yield Unit(owner.name if owner else "", "statement", _lines(node), node.text or b"", lower)
        for item in found or ():
            if isinstance(item, Node):
                yield from _units(language, [item], owner, depth + 1)
                continue
            yield (unit := _unit(language, item, owner))
            yield from _units(language, item.members, unit, depth + 1)


def _unit(language: Language, defined: Definition, owner: Unit | None) -> Unit:
    node, first = defined.node, defined.first or defined.node
    text = node.text or b""
    if defined.members:
        text = text[: defined.members[0].start_byte - node.start_byte]
    beside = first
    while beside != node and beside.next_sibling:
        text, beside = (beside.text or b"") + text, beside.next_sibling
    name = f"{owner.name}.{defined.name}" if owner else defined.name
    lines = line_of(first), _lines(node)[1]
    unit = Unit(name, defined.kind, lines, text, lambda: defined.lower(Lowering(language)))
    if owner and defined.kind in ("constant", "field") and _is_member(defined, owner):
        unit.kind, unit.enum = "constant", owner.name
    unit.enum = unit.enum or defined.of
    return unit


def _is_member(defined: Definition, owner: Unit) -> bool:
    if owner.kind == "enum":  # Java's may have fields too, and Python's private settings
        return defined.node.type != "field_declaration" and not defined.name.startswith("_")
    named_so = not _ENUM_WORDS.isdisjoint(words_of(owner.bare)[-1:])
    return named_so and defined.kind == "constant" and (defined.node.text or b"").rstrip(b";")[-1:] in b"'\""


def _lines(node: Node) -> tuple[int, int]:
    row, column = node.end_point
    return line_of(node), max(line_of(node), row + bool(column))


def _first_error(node: Node) -> int:
    if not node.has_error:
        return 0
    while not node.is_error and (child := next((c for c in node.children if c.has_error), None)):
        node = child
    return line_of(node)
