"""Which parts of a requirement the scenarios cover.

The parts come from the catalog's own reading of the sentence, not from the one that wrote the scenarios, so a
word that a rewrite lost shows up here.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ruleward.generate.scenarios import tidy
from ruleward.generate.scenarios.draft import Draft
from ruleward.generate.scenarios.terms import stems
from ruleward.model.documents import Clause
from ruleward.readers.common.quantities import find_amounts

# A scenario says these with its shape, and not with the word.
_STRUCTURAL = stems(
    """allow permit enable let able ability prevent reject refuse deny
    prohibit forbid disallow ensure guarantee require need make
    sure authorize entitled limit cap restrict maximum minimum max min mandatory provided given long soon event
    case condition time force stop block bar validate enforce expected obliged success failure
    verify check confirm available possible optional support accept"""
)


class Part(NamedTuple):
    kind: Literal["condition", "threshold", "outcome"]
    text: str
    statement: str  # the sentence that it is a part of
    scenarios: tuple[str, ...]  # the titles of those that cover it; none rests on an open question


def measure(clauses: Sequence[Clause], drafts: Sequence[Draft]) -> list[Part]:
    firm = [(draft.title, " . ".join(draft.clauses)) for draft in drafts if not draft.question]
    said = [(title, stems(text) | {each.value for each in find_amounts(text)}) for title, text in firm]
    anywhere = set().union(*(terms for _, terms in said))
    parts = []
    for clause in clauses:
        for part, terms in _parts(clause):
            best = max((len(terms & each) for _, each in said), default=0)
            titles = tuple(title for title, each in said if len(terms & each) == best)
            parts.append(part._replace(scenarios=titles if terms <= anywhere else ()))
    return list({part[:2]: part for part in parts}.values())


def percent(parts: Sequence[Part]) -> int:
    return 100 * sum(bool(part.scenarios) for part in parts) // len(parts) if parts else 100


def _parts(clause: Clause) -> Iterator[tuple[Part, set[str]]]:
    if clause.condition != "always":
        yield Part("condition", clause.condition, clause.statement, ()), _terms(clause.condition)
    for limit in clause.thresholds:
        yield Part("threshold", limit.text, clause.statement, ()), {limit.value}
    outcome = clause.action or clause.actor
    if outcome:
        yield Part("outcome", outcome, clause.statement, ()), _terms(outcome)


def _terms(text: str) -> set[str]:
    return stems(" ".join(tidy.sentences(f"it is {text}"))) - _STRUCTURAL
