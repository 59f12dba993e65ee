"""Reads a Markdown document into clauses, and explains what it made of each line."""

import re
from collections.abc import Iterator

from ruleward.model.documents import Clause, Document, LineDecision
from ruleward.model.rules import State
from ruleward.readers.common.text import decode, is_generated, refuse_conflicts
from ruleward.readers.prd.decisions import decide
from ruleward.readers.prd.judge import Decision
from ruleward.readers.prd.outline import outline
from ruleward.readers.prd.passage import Passage
from ruleward.readers.prd.passages import passages
from ruleward.readers.prd.quality import testability
from ruleward.readers.prd.scope import Scope

_REPORT_TITLE = r"(?:Business Rules Catalog|Semantic Gap Report) [—–-] \d{4}-\d\d-\d\dT"
_STATE_NOTES = {"active": "", "draft": "; it is a draft, so it is not gated", "retired": "; it is retired"}
# `[FEATURE NAME]`, `{{name}}` or `<describe the rule>`; not a link, a tag or a checkbox.
_PLACEHOLDER = (
    r"(?<![\w\]])\[(?!NEEDS)[A-Za-z][^\[\]\n]{3,120}\](?![(\[:])"
    r"|\{\{[^{}\n]{1,80}\}\}|<[A-Za-z]+ [^<>=\n]{1,200}>"
)


def read_document(data: bytes) -> Document:
    if is_generated(decode(data)):
        return Document("", None, (), 100, template=True)
    root, found, decisions, _ = _read(data)
    clauses = tuple(_clauses(decisions))
    title = next((passage.scope for passage in found if passage.form == "heading"), root)
    own_id = root.id or _own_id(title, found)
    used = {own_id, *(name for clause in clauses for name in (clause.author_id, clause.within))}
    other_ids = dict.fromkeys(
        rule_id for passage in found if (rule_id := passage.scope.id) and rule_id not in used
    )
    return Document(
        root.title or title.title,
        own_id,
        clauses,
        *testability(clauses),
        template=_is_report(title.title, found) or _is_template(title.title, decisions),
        other_ids=tuple(other_ids),
    )


def explain_lines(data: bytes) -> tuple[LineDecision, ...]:
    _, _, decisions, front_end = _read(data)
    lines = [LineDecision(1, front_end, "", False, "it is front matter")] if front_end else []
    for decision in decisions:
        taken, reason = decision.verdict[:2]
        state = _state(decision) if taken else "active"
        note = _STATE_NOTES[state]
        lines.append(LineDecision(decision.line, decision.end_line, decision.quote, taken, reason + note))
    return tuple(lines)


def _read(data: bytes) -> tuple[Scope, list[Passage], list[Decision], int]:
    text = decode(data)
    refuse_conflicts(text)
    shape = outline(text)
    root, found = passages(shape)
    return root, found, decide(found), shape.front_end


def _clauses(decisions: list[Decision]) -> Iterator[Clause]:
    units: dict[object, int] = {}
    for index, decision in enumerate(decisions):
        if not decision.verdict.taken:
            continue
        passage, chain = decision.passage, decision.passage.scope.chain()
        named = [scope for scope in chain if scope.id]
        grouped = bool(named) and named[0].form in ("heading", "title") and named[0] is not passage.scope
        whole = named[0] if named and not grouped else index if passage.form == "text" else passage.scope
        for part in decision.parts:
            yield part.clause(
                decision.quote,
                round(decision.verdict.confidence, 2),
                section=passage.scope.section,
                paragraph=passage.paragraph,
                line=decision.line,
                end_line=decision.end_line,
                unit=units.setdefault(whole, len(units)),
                author_id=named[0].id if named else None,
                grouped=grouped,
                id_line=named[0].id_line if named else 0,
                within=next((scope.id for scope in named[1:] if scope.id != named[0].id), None),
                tag=next((scope.tag for scope in chain if scope.tag), None),
                state=_state(decision),
                status=next((scope.status for scope in chain if scope.status), ""),
                story=next((scope.story for scope in chain if scope.story), ""),
            )


def _state(decision: Decision) -> State:
    states = {scope.state for scope in decision.passage.scope.chain()}
    return "retired" if decision.struck or "retired" in states else "draft" if "draft" in states else "active"


def _own_id(title: Scope, found: list[Passage]) -> str | None:
    """The id of a heading that the whole document stands under."""
    tops = {
        passage.scope
        for passage in found
        if passage.form == "heading" and passage.scope.parent is title.parent
    }
    return title.id if len(tops) == 1 else None


def _is_report(title: str, found: list[Passage]) -> bool:
    """Ruleward's own reports are named like requirements, and must not be read back."""
    generated = any("@generated-by ruleward" in passage.inline.raw.lower() for passage in found[:5])
    return generated or (":" in title and bool(re.match(_REPORT_TITLE, title)))


def _is_template(title: str, decisions: list[Decision]) -> bool:
    """Its rules are mostly placeholders, or it has a placeholder for a title and hardly any rule."""
    quotes = [decision.quote for decision in decisions if decision.verdict.taken]
    if not any(mark in text for text in [title, *quotes[:20]] for mark in "[{<"):
        return False
    unfilled = sum(bool(re.search(_PLACEHOLDER, re.sub("`[^`]*`", "", quote))) for quote in quotes)
    return 2 * unfilled > len(quotes) > 1 or (
        bool(re.search(_PLACEHOLDER, title)) and 4 * unfilled >= len(quotes)
    )
