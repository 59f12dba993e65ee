"""Acceptance criteria as a feature file."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from ruleward.generate.scenarios import coverage, tidy
from ruleward.generate.scenarios.compose import Criteria
from ruleward.generate.scenarios.draft import ALTERNATIVE, HAPPY, NEGATIVE, Draft, Kind
from ruleward.generate.scenarios.english import capitalised
from ruleward.generate.scenarios.titles import brief
from ruleward.model.digest import digest
from ruleward.model.gherkin_style import INFRASTRUCTURE, UI_MECHANICS, terms_in

LEDGER = "# ruleward wrote "
_KIND_TAGS: dict[Kind, str] = {
    HAPPY: "happy-path",
    ALTERNATIVE: "alternative-path",
    NEGATIVE: "negative-path",
}
_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")


def feature(criteria: Criteria) -> str:
    return assemble(blocks(criteria), ledger(criteria.requirement.id, blocks(criteria)))


def blocks(criteria: Criteria) -> dict[str, str]:
    """The file's parts by their keys, which stay the same from one run to the next."""
    scenarios = {key_of(draft.title): _scenario(criteria, draft) for draft in criteria.scenarios}
    return {"head": _header(criteria), **scenarios, "notes": "\n".join(_notes(criteria))}


def assemble(parts: dict[str, str], record: str) -> str:
    return "\n\n".join(filter(None, [*parts.values(), record])) + "\n"


def ledger(rule_id: str, parts: dict[str, str]) -> str:
    """What was generated, so that the next run can tell it from what people wrote."""
    return ledger_lines(rule_id, {key: fingerprint(text) for key, text in parts.items()})


def ledger_lines(rule_id: str, prints: dict[str, str]) -> str:
    entries = " ".join(f"{key}:{value}" for key, value in prints.items())
    return "\n".join(f"{LEDGER}{tag_of(rule_id)} {line}" for line in textwrap.wrap(entries, 84))


def key_of(title: str) -> str:
    return digest(title.casefold())[:6].translate(_LETTERS)


def fingerprint(text: str) -> str:
    """Blind to indentation, so that a formatter's run is no edit."""
    return digest(*text.split())[:6].translate(_LETTERS)


def tag_of(rule_id: str) -> str:
    return re.sub(r"[\s@#]+", "-", rule_id)


def tags(criteria: Criteria, draft: Draft) -> list[str]:
    ids = [
        criteria.requirement.id,
        (draft.source.id or "context") if draft.source else "",
    ]
    marks = [_KIND_TAGS[draft.kind], "pending", "needs-confirmation" if draft.question else ""]
    return [f"@{tag_of(name)}" for name in (*ids, *marks) if name]


def summary(criteria: Criteria) -> Iterator[str]:
    kinds = Counter(draft.kind for draft in criteria.scenarios)
    open_ended = sum(bool(draft.question) for draft in criteria.scenarios)
    yield (
        f"{criteria.requirement.id}: {len(criteria.scenarios)} scenarios ({kinds[HAPPY]} happy, "
        f"{kinds[ALTERNATIVE]} alternative, {kinds[NEGATIVE]} error), {open_ended} to confirm; they cover "
        f"{coverage.percent(criteria.coverage)}% of its conditions, thresholds and outcomes"
    )
    steps = " . ".join(clause for draft in criteria.scenarios for clause in draft.clauses)
    if terms := dict.fromkeys(terms_in(steps, UI_MECHANICS) + terms_in(steps, INFRASTRUCTURE)):
        yield f"note: the inputs rest on technical terms, which the steps keep: {', '.join(terms)}"


def _header(criteria: Criteria) -> str:
    requirement, story = criteria.requirement, criteria.story
    title = capitalised(brief((tidy.sentences(requirement.text) or [requirement.id])[0]))
    lines = [f"Feature: {title}", f"  Requirement {requirement.id}: {tidy.plain(requirement.text)}"]
    return "\n".join(lines + ([f"  Story: {story.text}"] if story.text else []))


def _scenario(criteria: Criteria, draft: Draft) -> str:
    lines = [f"  {' '.join(tags(criteria, draft))}", f"  Scenario: {draft.title}"]
    if draft.source:
        lines.append(f"    From the context: {tidy.plain(draft.source.text)}")
    if draft.question:
        lines.append(f"    Open question: {draft.question}")
    return "\n".join(lines + [f"    {step}" for step in draft.steps])


def _notes(criteria: Criteria) -> Iterator[str]:
    yield "# Coverage of the requirement"
    for part in criteria.coverage:
        yield f"#   [{'x' if part.scenarios else ' '}] {part.kind}: {part.text}"
    if criteria.questions:
        yield from ("#", "# Open questions", *(f"#   - {question}" for question in criteria.questions))
    if criteria.fields:
        yield from ("#", "# Validation refinement questions")
    for field in criteria.fields:
        yield f"#   Field: {field.name} ({field.pattern})"
        yield from (f"#     - {question}" for question in field.questions)
