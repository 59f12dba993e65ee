"""A table's rows as passages: one rule on each row, or one requirement with a field on each."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from ruleward.readers.prd.columns import Columns, cell_text, has_modal, read_columns
from ruleward.readers.prd.heads import as_id, read_head
from ruleward.readers.prd.inline import Inline, render
from ruleward.readers.prd.outline import Node
from ruleward.readers.prd.priorities import as_priority
from ruleward.readers.prd.scope import FIELDS, Scope
from ruleward.readers.prd.sections import heading_tag, zone_of

_KEYWORD = r"\w (?:MUST|SHALL)(?: NOT)? [a-z]"


class Row(NamedTuple):
    node: Node
    scope: Scope
    inline: Inline
    span: tuple[int, int]
    skip: str = ""
    lead: str = ""
    tail: str = ""
    stated: bool = False  # its field is the description
    opens: bool = False  # it gave the section its id


def rows(nodes: list[Node], scope: Scope, section: Scope, references: Container[str]) -> Iterator[Row]:
    grid = [[render(cell, references) for cell in node.cells] for node in nodes]
    width = max(map(len, grid), default=0)
    grid = [cells + [Inline("", "")] * (width - len(cells)) for cells in grid]
    if width == 2 and _is_form(grid):
        yield from _fields(nodes, grid, scope, section)
    elif width == 4 and _is_form(grid) and _is_form([cells[2:] for cells in grid if cells[2].plain]):
        pairs = [cells[at : at + 2] for cells in grid for at in (0, 2)]  # two fields on each row
        yield from _fields([node for node in nodes for _ in range(2)], pairs, scope, section)
    elif width:
        yield from _records(nodes, grid, scope, section)


def _records(nodes: list[Node], grid: list[list[Inline]], scope: Scope, section: Scope) -> Iterator[Row]:
    if _is_record(grid[0]):  # Markdown demands a header, so an author who has none puts a rule there
        grid = [[Inline("", "")] * len(grid[0]), *grid]
    else:
        yield _skipped(nodes[0], scope, "it is a table's header")
        nodes = nodes[1:]
    columns = read_columns(grid, among_rules=scope.zone == "rules" and scope.distance < 2)
    group = scope
    for node, cells in zip(nodes, grid[1:], strict=True):
        filled = [cell.plain for cell in cells if cell.plain.strip()]
        if len(filled) == 1 < len(cells) and not as_id(filled[0]):
            group = Scope(scope, "list")
            group.tag = heading_tag(filled[0])
        row = _row(node, cells, columns, Scope(group, "row"))
        if len(nodes) == 1 and columns.text is None and row.scope.id in (None, section.described.id):
            section.described.tag = section.described.tag or row.scope.tag  # a strip of fields
        yield row
        yield from _strays(row, [cell for at, cell in enumerate(cells) if at != columns.text])


def _is_record(cells: list[Inline]) -> bool:
    numbered = as_id(cells[0].plain) and any(cell.plain.count(" ") > 2 for cell in cells[1:])
    return bool(numbered) or any(re.search(_KEYWORD, cell.plain) for cell in cells)


def _strays(row: Row, cells: list[Inline]) -> Iterator[Row]:
    """An upper-case keyword makes a rule in any column."""
    for cell in cells:
        if ("MUST" in cell.plain or "SHALL" in cell.plain) and re.search(_KEYWORD, cell.plain):
            yield Row(row.node, row.scope, cell, (0, len(cell.plain)))


def _row(node: Node, cells: list[Inline], columns: Columns, scope: Scope) -> Row:
    _describe(scope, cells, columns, node.line)
    if columns.text is None:
        return _skipped(node, scope, "its table has no column of rules")
    inline = cells[columns.text]
    head, is_sentence = read_head(inline), has_modal(inline.plain)
    scope.id, scope.tag = scope.id or head.id, scope.tag or head.tag
    scope.letter = head.letter
    scope.set_status(head.status)
    if len(cells) > 1 and sum(bool(cell.plain.strip()) for cell in cells) < 2 and not is_sentence:
        return _skipped(node, scope, "it is a title inside a table")
    _place(scope, columns)
    subject = cell_text(cells[columns.subject]) if columns.subject is not None else ""
    whole = is_sentence or (scope.id and len(inline.plain.split()) > 6)
    details = [] if whole else [(name, " ".join(cells[at].plain.split())) for at, name in columns.details]
    tail = "".join(f"; {name}: {value}" for name, value in details if value)
    lead = columns.lead or (subject and f"{subject}:")
    return Row(node, scope, inline, (head.start, head.end), lead=lead, tail=tail)


def _describe(scope: Scope, cells: list[Inline], columns: Columns, line: int) -> None:
    scope.id_line = line
    for comment in (comment for cell in cells for comment in cell.comments):
        scope.apply_comment(comment, line)
    if columns.id is not None:
        cell = cells[columns.id]
        head = read_head(cell, heading=True)
        scope.id, scope.tag = as_id(cell.plain) or head.id, head.tag
        if cell.struck and not cell.unstruck(0, len(cell.plain)).strip():
            scope.state = "retired"
    if columns.priority is not None:
        scope.tag = as_priority(cells[columns.priority].plain, columns.moscow) or scope.tag
    if columns.status is not None:
        scope.set_status(cell_text(cells[columns.status]))


def _place(scope: Scope, columns: Columns) -> None:
    """A table's header says more about its rows than the heading above it does."""
    if scope.zone in ("plain", "intro", "features"):
        in_story = any(outer.zone == "aside" for outer in scope.above)
        if scope.tag or (columns.named and not in_story):
            scope.enter("rules", "the table's header")
    if scope.zone in ("rules", "features") and not (
        columns.named or columns.outcome or scope.tag or scope.id
    ):
        scope.zone = "intro"


def _is_form(grid: list[list[Inline]]) -> bool:
    """One requirement or use case, with a field on each row."""
    names = [_name(cells[0]) for cells in grid]
    known = sum(name in FIELDS or zone_of(name) == "steps" for name in names)
    ranked = any(
        FIELDS.get(name) == "priority" and as_priority(cells[1].plain)
        for name, cells in zip(names, grid, strict=True)
    )
    return ranked or (known >= 2 and 3 * known >= len(names))


def _fields(nodes: list[Node], grid: list[list[Inline]], scope: Scope, section: Scope) -> Iterator[Row]:
    ids = [as_id(value.plain) for name, value in grid if FIELDS.get(_name(name)) in ("id", "statement")]
    own = next(filter(None, [*ids, read_head(grid[0][0], True).id, read_head(grid[0][1], True).id]), None)
    # A form that names no rule of its own describes its section, or the whole document.
    section = section.described
    shared = not own or own == section.id or section.parent is None or section.parent.parent is None
    if not own and section.tag and any(FIELDS.get(_name(name)) == "statement" for name, _ in grid):
        shared = bool(section.id)  # one of several requirements in its section
    target = section if shared and not (own and section.id not in (None, own)) else scope
    if own and own != target.id:
        target.id, target.id_line, target.form = own, nodes[0].line, "heading"
    scope.enter(target.zone, target.cause)
    yield _skipped(nodes[0], target, "it is a table's header")._replace(opens=True)
    for node, (name, value) in zip(nodes, grid, strict=True):
        role = FIELDS.get(_name(name), "")
        if role == "id" or target.set_field(role, " ".join(value.plain.split()), node.line):
            yield _skipped(node, scope, f"it gives the {role} of the rules near it")
        elif name is not grid[0][0] or role == "statement" or has_modal(value.plain):
            inner = Scope(scope, "list")
            inner.zone = target.zone
            inner.enter(
                "aside" if role == "about" else None if role else zone_of(_name(name)) or "intro",
                cell_text(name),
            )
            inner.tag = heading_tag(name.plain)
            for text in _entries(value):
                head, entry = read_head(text), Scope(inner, "item")
                entry.id = head.id if head.id != target.id else None
                entry.id_line, entry.tag = node.line, head.tag
                yield Row(node, entry, text, (head.start, head.end), stated=role == "statement")


def _entries(cell: Inline) -> list[Inline]:
    """A cell may list several rules, each with its id, between line breaks."""
    lines = [render(line.strip().removeprefix("- ")) for line in re.split(r"(?i)<br ?/?>", cell.raw)]
    return lines if len(lines) > 1 and any(read_head(line).id for line in lines) else [cell]


def _skipped(node: Node, scope: Scope, reason: str) -> Row:
    text = " | ".join(node.cells)
    return Row(node, scope, Inline(text, text), (0, len(text)), reason)


def _name(cell: Inline) -> str:
    return cell_text(cell).lower().rstrip(":.")
