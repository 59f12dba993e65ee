"""The ways in which one scenario departs from declarative, single-behaviour Gherkin."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ruleward.model.gherkin import Scenario, Step
from ruleward.model.gherkin_style import CONCERNS, INFRASTRUCTURE, UI_MECHANICS, terms_in
from ruleward.model.semantics import Term
from ruleward.model.words import stem
from ruleward.readers.common.quantities import find_amounts

MOST_STEPS = 9
_NEXT_TO_A_LIMIT = (Decimal(0), Decimal(1), Decimal("0.1"), Decimal("0.01"))
_LONGEST_STEP = 1000


class Remark(NamedTuple):
    kind: str
    line: int
    quote: str
    message: str
    fix: str
    mark: str = ""


class Cited(NamedTuple):
    """The rules that a scenario cites."""

    names: str = ""
    text: str = ""


def remarks(scenario: Scenario, cited: Cited, vocabulary: Sequence[Term] = ()) -> Iterator[Remark]:
    """At most one of each kind."""
    for found in (
        _order(scenario),
        _length(scenario),
        _terms(scenario, cited),
        _concerns(scenario, cited),
        _synonyms(scenario, vocabulary),
        _values(scenario, cited),
    ):
        yield from {remark.kind: remark for remark in reversed(list(found))}.values()


def duplicate_titles(scenarios: Sequence[Scenario]) -> Iterator[tuple[Scenario, Scenario]]:
    """Each scenario that repeats a title of its Feature or Rule, with the first that has it."""
    seen: dict[tuple[str, ...], Scenario] = {}
    for scenario in scenarios:
        first = seen.setdefault((*scenario.suite, " ".join(scenario.name.casefold().split())), scenario)
        if scenario.name and first is not scenario:
            yield scenario, first


def _at(step: Step, kind: str, message: str, fix: str, mark: str = "") -> Remark:
    return Remark(kind, step.line, step.quote, message, fix, mark)


def _order(scenario: Scenario) -> Iterator[Remark]:
    steps, fix = (
        scenario.steps,
        "Write the state as Given, then the action as When, then the outcome as Then.",
    )
    if steps and steps[0].joined and not scenario.background and steps[0].keyword.strip() != "*":
        yield _at(steps[0], "step order", f"the first step starts with `{steps[0].keyword.strip()}`", fix)
    seen: set[str] = set()
    for step in steps:
        if step.phase == "given" and seen & {"when", "then"}:
            yield _at(step, "step order", "a Given comes after the action", fix)
            return
        if step.phase == "when" and "then" in seen and "when" not in seen:
            yield _at(step, "step order", "a When comes after the outcome", fix)
            return
        seen.add(step.phase)
    if steps and not seen & {"then", "any"}:
        yield _at(steps[-1], "step order", "the scenario has no Then", "End it with the outcome to observe.")


def _length(scenario: Scenario) -> Iterator[Remark]:
    if len(scenario.steps) > MOST_STEPS:
        message = f"the scenario has {len(scenario.steps)} steps"
        fix = "Keep it under ten: state the set-up in one Given, or split it by behaviour."
        yield Remark("length", scenario.line, scenario.quote, message, fix)


def _terms(scenario: Scenario, cited: Cited) -> Iterator[Remark]:
    """A term that the cited rule itself uses is part of the behaviour."""
    for kind, table, fix in (
        ("UI mechanics", UI_MECHANICS, "Say what the person does, not how they work the screen."),
        ("infrastructure", INFRASTRUCTURE, "Say what the business sees, not what it runs on."),
    ):
        for step in scenario.steps:
            for term in terms_in(step.text, table):
                if stem(term.lower().split()[0]) not in cited.text.lower():
                    yield _at(step, kind, f"the step speaks of `{term}`", fix, term)


def _concerns(scenario: Scenario, cited: Cited) -> Iterator[Remark]:
    fix = "Give each behaviour a scenario of its own."
    phases = [step.phase for step in scenario.steps]
    if "when" in phases and "then" in phases[phases.index("when") :]:
        answered = phases.index("then", phases.index("when"))
        for step in [step for step in scenario.steps[answered:] if step.phase == "when"][:1]:
            yield _at(step, "mixed concerns", "a second When starts another behaviour", fix)
    outcomes = [step for step in scenario.steps if step.phase == "then"]
    for concern, table in CONCERNS.items():
        about = [step for step in outcomes if terms_in(step.text, table)]
        if about and len(about) < len(outcomes) and not terms_in(cited.text, table):
            yield _at(about[0], "mixed concerns", f"the scenario checks {concern} as well as behaviour", fix)


def _synonyms(scenario: Scenario, vocabulary: Sequence[Term]) -> Iterator[Remark]:
    lines = [(scenario.line, scenario.quote), *((step.line, step.quote) for step in scenario.steps)]
    for term in vocabulary:
        for synonym in term.rejected:
            longer = [each.term for each in vocabulary if synonym.lower() in each.term.lower()]
            for line, quote in lines:
                # "Purchase" may be rejected while "purchase order" is a term.
                text = re.sub("|".join(['"[^"]*"', *map(re.escape, longer)]), " ", quote, flags=re.I)
                if found := re.search(rf"\b{re.escape(synonym)}(?:e?s)?\b", text, re.I):
                    message = f"the vocabulary rejects `{found[0]}`"
                    yield Remark(
                        f"synonym {synonym}", line, quote, message, f"Write `{term.term}`.", found[0]
                    )


def _values(scenario: Scenario, cited: Cited) -> Iterator[Remark]:
    """A value one step from a limit tests that limit, and so counts as given."""
    if not cited.names:
        return
    known = [Decimal(amount.value) for amount in find_amounts(cited.text)]
    lines = [(step.line, step.quote) for step in scenario.steps]
    lines += [(row.line, f"| {' | '.join(row.cells)} |") for block in scenario.examples for row in block.rows]
    for line, quote in lines:
        for amount in find_amounts(quote[:_LONGEST_STEP]):
            written = quote[amount.start : amount.end]
            near = any(abs(Decimal(amount.value) - value) in _NEXT_TO_A_LIMIT for value in known)
            if not near and any(map(str.isdigit, written)):
                fix = "Use the rule's own value, say it as a constraint, or add the value to the rule."
                yield Remark("value", line, quote, f"`{written}` is not in {cited.names}", fix, written)
                return
