"""What each column of a table holds, by its header and its cells."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ruleward.model.words import table
from ruleward.readers.prd.chunks import split_words
from ruleward.readers.prd.heads import as_id, read_head
from ruleward.readers.prd.inline import Inline
from ruleward.readers.prd.modals import find_modals
from ruleward.readers.prd.priorities import as_priority, as_tag

# Words of a column's header.
_RULE_COLUMNS = table(
    """requirement requirements rule rules statement constraint constraints criteria criterion validation
    behavior behaviour invariant policy handling"""
)
_OUTCOME_COLUMNS = table("expected target limit threshold result outcome effect response action")
_TEXT_COLUMNS = (
    table("description details detail specification definition text summary capability") | _OUTCOME_COLUMNS
)
_OTHER_COLUMNS = table(
    """rationale reason why notes note comment comments source test tests verification evidence example
    examples mitigation risk question enforced implementation owner id ids type category related story
    coverage phase sprint release version effort estimate points ref reference"""
)
_NAME_COLUMNS = table("feature function functionality name title module category area quality")
_PRIORITY_COLUMNS = table("priority prio pri importance criticality moscow strength")
# These rank requirements only in a table that has their ids.
_RANK_COLUMNS = table("p level severity type class obligation necessity")
_TRACE_COLUMNS = table("test tests coverage covered epic epics verified component components file files")
_NOT_ID_COLUMNS = table(
    "source traces depends field column parameter variable from to regulation standard sku"
)
_SAMPLE = 40  # rows that are enough to tell what a column holds


class Columns(NamedTuple):
    id: int | None
    text: int | None
    priority: int | None
    status: int | None
    subject: int | None = None  # what the rule is about, where the rule's own cell does not say
    details: tuple[tuple[int, str], ...] = ()  # further values, and their headers
    moscow: bool = False  # "M" is Must, and not Medium
    named: bool = False  # the header calls the text a rule
    outcome: bool = False  # the text is a limit, a result or a feature: a rule, under a heading of rules
    lead: str = ""  # a header that each cell completes: "The system shall"


class _Column(NamedTuple):
    place: int
    title: str
    header: set[str]
    cells: list[str]  # the first few that are not empty

    def mostly(self, test: Callable[[str], bool]) -> bool:
        return 2 * sum(map(test, self.cells)) >= len(self.cells) > 0

    def share(self, measure: Callable[[str], int]) -> float:
        return sum(map(measure, self.cells)) / max(len(self.cells), 1)


def read_columns(grid: list[list[Inline]], among_rules: bool) -> Columns:
    free = [_column(grid, place) for place in range(len(grid[0]))]
    ids = _take(free, [c for c in free if (c.place < 2 or _says_id(c.header)) and _holds_ids(c)])
    priority = _take(free, _priority_columns(free, of_rules=bool(ids) and among_rules))
    status = _take(free, [c for c in free if "status" in c.header and not c.mostly(_is_number)])
    text = _take(free, _text_columns(free, has_ids=bool(ids), ranked=bool(ids and priority)))
    # A matrix of limits or permissions has a name on each row, and short values under its headers.
    matrix = (
        among_rules and not (text or ids) and len(free) > 1 and all(c.mostly(_is_setting) for c in free[1:])
    )
    text = free.pop(0) if matrix else text
    columns = Columns(_place(ids), _place(text), _place(priority), _place(status))
    if text is None:
        return columns
    subject = (
        None if ids else _take(free, [c for c in free if c.place < text.place and not c.mostly(_is_number)])
    )
    details = [
        c for c in free if c.header and not c.header & _OTHER_COLUMNS and (not ids or c.mostly(_has_digit))
    ]
    return columns._replace(
        subject=_place(subject),
        details=tuple((column.place, column.title) for column in details),
        moscow=priority is not None and {"H", "L", "High", "Low"}.isdisjoint(priority.cells),
        named=bool(text.header & _RULE_COLUMNS or _lead(text)),
        lead=_lead(text),
        outcome=matrix
        or bool(text.header & _OUTCOME_COLUMNS or (subject and subject.header & _NAME_COLUMNS)),
    )


def has_modal(text: str) -> bool:
    run = split_words(text)
    return len(run) > 2 and any(modal.rank for modal in find_modals(run))


def cell_text(cell: Inline) -> str:
    """Without the backticks, and the emoji that decorate a status."""
    return re.sub(r"^[^\w#$€£<>≤≥(\"]+", "", " ".join(cell.plain.replace("`", "").split()))


def _column(grid: list[list[Inline]], place: int) -> _Column:
    title = cell_text(grid[0][place])
    cells = [text for row in grid[1:_SAMPLE] if (text := row[place].plain.strip())]
    return _Column(place, title, set(re.findall("[a-z]+", title.lower())), cells)


def _take(free: list[_Column], candidates: list[_Column]) -> _Column | None:
    return free.pop(free.index(candidates[0])) if candidates else None


def _place(column: _Column | None) -> int | None:
    return column.place if column else None


def _priority_columns(free: list[_Column], of_rules: bool) -> list[_Column]:
    """Best first: "Priority rationale" holds none."""
    named = [c for c in free if c.header & _PRIORITY_COLUMNS or {"must", "should"} <= c.header]
    ranks = [c for c in named if c.mostly(_is_rank)] or named or [c for c in free if c.mostly(_is_priority)]
    if ranks or not of_rules:
        return ranks
    return [c for c in free if c.header <= _RANK_COLUMNS and c.cells and all(map(_is_rank, c.cells))]


def _lead(column: _Column) -> str:
    title = column.title.rstrip(".…: ")
    return title if title.lower().endswith((" must", " shall", " should", " can", " able to")) else ""


def _text_columns(free: list[_Column], has_ids: bool, ranked: bool) -> list[_Column]:
    """The best one, or none. A table that traces ids to tests or epics repeats only their titles."""
    best = max(free, key=lambda column: _worth(column, has_ids, ranked), default=None)
    if best is None or not _worth(best, has_ids, ranked):
        return []
    traces = has_ids and not ranked and any(column.header & _TRACE_COLUMNS for column in free)
    return [] if traces and best.share(_length) < 5 and not best.share(has_modal) else [best]


def _worth(column: _Column, has_ids: bool, ranked: bool) -> float:
    header, size = column.header, column.share(_length)
    if size and (_lead(column) or (ranked and header & {"story", "case"} and not header & _TRACE_COLUMNS)):
        return 2 if _lead(column) else 0.5
    # "Requirement (source)" and "Rule / notes" are what their first words say.
    chief = set(re.findall("[a-z]+", re.split("[/(&]", column.title.lower())[0]))
    others = (chief if chief & _RULE_COLUMNS else header) & (_OTHER_COLUMNS | _TRACE_COLUMNS)
    if not size or (others and not header & {"description", "statement"}):
        return 0
    named = 0.8 * bool(header & _TEXT_COLUMNS) or 0.2 * bool(ranked and header & _NAME_COLUMNS)
    if header & _RULE_COLUMNS:
        named = 0.6 if header & {"criteria", "criterion"} else 1
    signs = named + column.share(has_modal)
    return signs + min(size, 8) / 8 if signs or (has_ids and size > 4) else 0


def _says_id(header: set[str]) -> bool:
    return "id" in header and header <= {"id", "req", "requirement", "rule", "fr", "nfr", "br"}


def _holds_ids(column: _Column) -> bool:
    """Names in capitals, such as a record's fields, are ids only if the header says so."""
    said = "id" in column.header
    if (column.header & _NOT_ID_COLUMNS and not said) or column.header & {"related", "parent"}:
        return False
    return column.mostly(_has_id) and (said or column.mostly(_has_digit))


def _has_id(text: str) -> bool:
    return bool(as_id(text) or (_length(text) < 7 and read_head(Inline(text, text), heading=True).id))


def _is_priority(text: str) -> bool:
    return bool(as_tag(text)) and bool(re.search(r"(?i)\bp\d\b|must|should|could", text))


def _is_rank(text: str) -> bool:
    return _length(text) < 5 and bool(as_priority(text) or as_priority(text, moscow=True))


def _is_setting(text: str) -> bool:
    return _has_digit(text) or _is_number(text) or text.lower() in ("yes", "no", "x", "y", "n", "unlimited")


def _has_digit(text: str) -> bool:
    return any(letter.isdigit() for letter in text)


def _is_number(text: str) -> bool:
    return not any(letter.isalpha() for letter in text)


def _length(text: str) -> int:
    return len(text.split())
