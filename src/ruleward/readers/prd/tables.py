"""Which cell of a row is the rule, and which give its id, priority and status."""

import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from ruleward.readers.common.quantity_words import words
from ruleward.readers.prd.chunks import split_words
from ruleward.readers.prd.heads import as_id, as_priority, as_tag, read_head
from ruleward.readers.prd.inline import Inline, render
from ruleward.readers.prd.modals import find_modals
from ruleward.readers.prd.outline import Node
from ruleward.readers.prd.scope import FIELDS, Scope
from ruleward.readers.prd.sections import heading_tag, zone_of

# Words of a column's header.
_RULE_COLUMNS = words(
    """requirement requirements rule rules statement constraint constraints criteria criterion validation
    behavior behaviour invariant policy handling"""
)
_OUTCOME_COLUMNS = words("expected target limit threshold result outcome effect response action")
_TEXT_COLUMNS = (
    words("description details detail specification definition text summary capability") | _OUTCOME_COLUMNS
)
_OTHER_COLUMNS = words(
    """rationale reason why notes note comment comments source test tests verification evidence example
    examples mitigation risk question enforced implementation owner id ids type category related story
    coverage phase sprint release version effort estimate points ref reference"""
)
_PRIORITY_COLUMNS = words("priority prio pri importance criticality moscow strength must")
_TRACE_COLUMNS = words("test tests coverage covered epic epics verified component components file files")
_NOT_ID_COLUMNS = words(
    "source traces depends field column parameter variable from to regulation standard sku"
)
_SAMPLE = 40  # rows that are enough to tell what a column holds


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


class _Columns(NamedTuple):
    id: int | None
    text: int | None
    priority: int | None
    status: int | None
    subject: int | None  # what the rule is about, where the rule's own cell does not say
    details: tuple[tuple[int, str], ...]  # further values, and their headers
    moscow: bool
    named: bool  # the header calls the text a rule
    outcome: bool  # or a limit or a result, which is a rule under a heading of rules


def rows(nodes: list[Node], scope: Scope, section: Scope, references: Container[str]) -> Iterator[Row]:
    grid = [[render(cell, references) for cell in node.cells] for node in nodes]
    width = max(map(len, grid), default=0)
    grid = [cells + [Inline("", "")] * (width - len(cells)) for cells in grid]
    if width == 2 and _is_form(grid):
        yield from _fields(nodes, grid, scope, section)
    elif width:
        yield _skipped(nodes[0], scope, "it is a table's header")
        columns = _columns(grid, among_rules=scope.zone == "rules" and scope.distance < 2)
        for node, cells in zip(nodes[1:], grid[1:], strict=True):
            yield from _row(node, cells, columns, Scope(scope, "row"))


def _row(node: Node, cells: list[Inline], columns: _Columns, scope: Scope) -> Iterator[Row]:
    for cell in cells:
        for comment in cell.comments:
            scope.apply_comment(comment, node.line)
    named = cells[columns.id] if columns.id is not None else Inline("", "")
    scope.id_line, title = node.line, read_head(named, heading=True)
    if columns.text is None:
        scope.id = title.id
        yield _skipped(node, scope, "its table has no column of rules")
        return
    inline = cells[columns.text]
    head = read_head(inline)
    scope.id, scope.tag = as_id(named.plain) or title.id or head.id, head.tag or title.tag
    if columns.priority is not None:
        scope.tag = as_priority(cells[columns.priority].plain, columns.moscow) or scope.tag
    scope.set_status(_clean(cells[columns.status].plain) if columns.status is not None else head.status)
    if named.struck and not named.unstruck(0, len(named.plain)).strip():
        scope.state = "retired"
    if (
        len(cells) > 1
        and sum(bool(cell.plain.strip()) for cell in cells) < 2
        and not _has_modal(inline.plain)
    ):
        yield _skipped(node, scope, "it is a title inside a table")
        return
    in_story = any(outer.zone == "aside" for outer in scope.above)
    if scope.zone in ("plain", "intro", "features") and (scope.tag or (columns.named and not in_story)):
        scope.enter("rules", "the table's header")
    elif scope.zone in ("rules", "features") and not (
        columns.named or columns.outcome or scope.tag or scope.id
    ):
        scope.zone = "intro"
    subject = _clean(cells[columns.subject].plain) if columns.subject is not None else ""
    details = [
        f"; {name}: {text}"
        for index, name in columns.details
        if (text := " ".join(cells[index].plain.split()))
    ]
    if _has_modal(inline.plain) or (scope.id and len(inline.plain.split()) > 6):
        details = []
    lead = f"{subject}:" if subject else ""
    yield Row(node, scope, inline, (head.start, head.end), lead=lead, tail="".join(details))


def _columns(grid: list[list[Inline]], among_rules: bool) -> _Columns:
    headers = [set(re.findall(r"[a-z]+", cell.plain.lower())) for cell in grid[0]]
    body = [[cells[index].plain.strip() for cells in grid[1:_SAMPLE]] for index in range(len(headers))]
    body = [[text for text in column if text] for column in body]
    free = list(range(len(headers)))

    def take(*candidates: int) -> int | None:
        found = next((index for index in candidates if index in free), None)
        if found is not None:
            free.remove(found)
        return found

    id_column = take(*(index for index in free[:2] if _is_id_column(headers[index], body[index])))
    priority = take(
        *(index for index in free if headers[index] & _PRIORITY_COLUMNS),
        *(index for index in free if _most(body[index], _holds_priority)),
    )
    status = take(
        *(index for index in free if "status" in headers[index] and not _most(body[index], _is_number))
    )
    text = _text_column([index for index in free if body[index]], headers, body, id_column is not None)
    # A matrix of limits or permissions has a name on each row, and short values under its headers.
    matrix = (
        text is None
        and id_column is None
        and among_rules
        and len(free) > 1
        and all(_most(body[i], _is_setting) for i in free[1:])
    )
    text = free[0] if matrix else text
    named = text is not None and bool(headers[text] & _RULE_COLUMNS)
    outcome = text is not None and (matrix or bool(headers[text] & _OUTCOME_COLUMNS))
    before = [
        index for index in free if text is not None and index < text and not _most(body[index], _is_number)
    ]
    subject = before[0] if before and id_column is None else None
    moscow = priority is not None and not {"H", "L", "High", "Low"} & set(body[priority])
    rest = [index for index in free if index not in (text, subject) and not headers[index] & _OTHER_COLUMNS]
    details = tuple(
        (index, _clean(grid[0][index].plain))
        for index in rest
        if headers[index] and (id_column is None or _most(body[index], _has_digit))
    )
    return _Columns(id_column, text, priority, status, subject, details, moscow, named, outcome)


def _text_column(
    free: list[int], headers: list[set[str]], body: list[list[str]], has_ids: bool
) -> int | None:
    def worth(index: int) -> float:
        size = sum(len(text.split()) for text in body[index]) / len(body[index])
        modals = sum(map(_has_modal, body[index])) / len(body[index])
        header = headers[index]
        named = (
            0.6
            if header & {"criteria", "criterion"}
            else 1
            if header & _RULE_COLUMNS
            else 0.8 * bool(header & _TEXT_COLUMNS)
        )
        if header & (_OTHER_COLUMNS | _TRACE_COLUMNS) and not header & {"description", "statement"}:
            return 0
        return (named + modals + min(size, 8) / 8) if named or modals or (has_ids and size > 4) else 0

    best = max(free, key=worth, default=None)
    if best is None or not worth(best):
        return None
    traces = any(header & _TRACE_COLUMNS for header in headers) and has_ids
    brief = sum(len(text.split()) for text in body[best]) < 5 * len(body[best])
    return None if traces and brief and not any(map(_has_modal, body[best])) else best


def _is_form(grid: list[list[Inline]]) -> bool:
    """One requirement or use case, with a field on each row."""
    names = [_name(cells[0]) for cells in grid]
    known = sum(name in FIELDS or zone_of(name) == "steps" for name in names)
    return known >= 2 and 3 * known >= len(names)


def _fields(nodes: list[Node], grid: list[list[Inline]], scope: Scope, section: Scope) -> Iterator[Row]:
    ids = [as_id(value.plain) for name, value in grid if FIELDS.get(_name(name)) in ("id", "statement")]
    own = next(filter(None, [*ids, read_head(grid[0][0], True).id, read_head(grid[0][1], True).id]), None)
    # A form that names no rule of its own describes its section, or the whole document.
    shared = not own or own == section.id or section.parent is None or section.parent.parent is None
    target = section if shared and not (own and section.id not in (None, own)) else scope
    if own and own != target.id:
        target.id, target.id_line, target.form = own, nodes[0].line, "heading"
    scope.enter(target.zone, target.cause)
    yield Row(
        nodes[0],
        scope if target is scope else target,
        Inline("", ""),
        (0, 0),
        "it is a table's header",
        opens=True,
    )
    for node, (name, value) in zip(nodes, grid, strict=True):
        role = FIELDS.get(_name(name), "")
        if role == "id" or target.set_field(role, " ".join(value.plain.split()), node.line):
            yield _skipped(node, scope, f"it gives the {role} of the rules near it")
        elif node is not nodes[0] or role == "statement":
            inner = Scope(scope, "list")
            inner.zone = target.zone
            inner.enter(
                "aside" if role == "about" else None if role else zone_of(_name(name)) or "intro",
                _clean(name.plain),
            )
            inner.tag = heading_tag(name.plain)
            for text in _entries(value):
                head, entry = read_head(text), Scope(inner, "item")
                entry.id, entry.id_line, entry.tag = (
                    head.id if head.id != target.id else None,
                    node.line,
                    head.tag,
                )
                yield Row(node, entry, text, (head.start, head.end), stated=role == "statement")


def _entries(cell: Inline) -> list[Inline]:
    """A cell may list several rules, each with its id, between line breaks."""
    lines = [render(line.strip().removeprefix("- ")) for line in re.split(r"(?i)<br ?/?>", cell.raw)]
    return lines if len(lines) > 1 and any(read_head(line).id for line in lines) else [cell]


def _skipped(node: Node, scope: Scope, reason: str) -> Row:
    text = " | ".join(node.cells)
    return Row(node, scope, Inline(text, text), (0, len(text)), reason)


def _most(column: list[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(map(test, column)) >= len(column) > 0


def _holds_id(text: str) -> bool:
    return bool(as_id(text) or (len(text.split()) < 7 and read_head(Inline(text, text), heading=True).id))


def _holds_priority(text: str) -> bool:
    return bool(as_tag(text)) and bool(re.search(r"(?i)\bp\d\b|must|should|could", text))


def _is_id_column(header: set[str], column: list[str]) -> bool:
    """Names in capitals, such as a record's fields, are ids only if the header says so."""
    if (header & _NOT_ID_COLUMNS and "id" not in header) or header & {"related", "parent"}:
        return False
    return _most(column, _holds_id) and ("id" in header or _most(column, _has_digit))


def _is_setting(text: str) -> bool:
    return _has_digit(text) or _is_number(text) or text.lower() in ("yes", "no", "x", "y", "n", "unlimited")


def _has_digit(text: str) -> bool:
    return any(letter.isdigit() for letter in text)


def _is_number(text: str) -> bool:
    return not any(letter.isalpha() for letter in text)


def _has_modal(text: str) -> bool:
    run = split_words(text)
    return len(run) > 2 and any(modal.rank for modal in find_modals(run))


def _name(cell: Inline) -> str:
    return _clean(cell.plain).lower().rstrip(":.")


def _clean(text: str) -> str:
    """Without the backticks, and the emoji that decorate a status."""
    return re.sub(r"^[^\w#$€£<>≤≥(\"]+", "", " ".join(text.replace("`", "").split()))
