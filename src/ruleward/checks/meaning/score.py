"""Which differences are about the business: those whose signs score high enough."""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from math import inf
from typing import NamedTuple

from ruleward.checks.meaning.network import Network
from ruleward.checks.meaning.shapes import EXACT, TOO_DEEP
from ruleward.checks.meaning.signs import Signs
from ruleward.model.code import Difference, Standing

_STANDINGS: tuple[Standing, ...] = ("logic", "decision", "business")
_OF_MACHINERY = -1.0  # words that lower a score by more than this forfeit its head start
_ENOUGH_WORDS, _PER_WORD = 20, 0.15
_MOST_COMPARED = 200


class Candidate(NamedTuple):
    difference: Difference  # with the standing that it seems to have
    signs: Signs
    is_hint: bool = False  # it is no difference at all, unless it is listed
    is_alone: bool = False  # its unit has no other difference

    @property
    def seems_to_decide(self) -> bool:
        return not self.is_hint and self.difference.standing != "logic"

    @property
    def is_only_a_value(self) -> bool:
        """Beside a surer difference, such a hint mostly carries that one out."""
        return self.is_hint and "value" in self.signs.shapes


def settle(unit: Sequence[Candidate]) -> list[Difference]:
    """Gives the differences of one unit their standing. With one that is listed, its like are listed too."""
    passes = [score(candidate, _fitted()) > 0 for candidate in unit]
    has_decision, is_explained = any(passes), any(not it.is_hint for it in compress(unit, passes))
    listed = [
        has_decision and (it.seems_to_decide or (passed and not (is_explained and it.is_only_a_value)))
        for it, passed in zip(unit, passes, strict=True)
    ]
    shown = [candidate.difference for candidate in compress(unit, listed)][:_MOST_COMPARED]
    found = []
    for candidate, is_listed in zip(unit, listed, strict=True):
        difference = candidate.difference
        if is_listed and candidate.seems_to_decide:
            found.append(difference)
        elif is_listed and not any(_encloses(difference, other) for other in shown):
            found.append(difference._replace(standing="decision"))
        elif not candidate.is_hint:
            found.append(difference._replace(standing="logic"))
    # Several tests of one condition are one change.
    found.sort(key=lambda item: _STANDINGS.index(item.standing))
    return list({(item.before, item.after, item.old, item.new): item for item in found}.values())


def score(candidate: Candidate, network: Network) -> float:
    """Above zero for a decision."""
    signs = candidate.signs
    if candidate.seems_to_decide and TOO_DEEP in signs.shapes:
        return inf
    scored = network.score(signs)
    head_start = _head_start(candidate) if candidate.seems_to_decide else 0
    if head_start and scored - network.score(Signs(signs.shapes, {}, {})) > _OF_MACHINERY:
        return scored + head_start
    return scored


def _head_start(candidate: Candidate) -> float:
    """A plain edit to a business's number is always listed. So is most in code with too few words to judge it by."""
    signs, difference = candidate.signs, candidate.difference
    is_exact = difference.kind in ("threshold", "operator") or not signs.shapes.isdisjoint(EXACT)
    # A string in a view or a procedure is an outcome. Elsewhere in SQL it is data.
    is_exact |= signs.shapes >= {"str to str", "file sql"} and bool(difference.new and difference.new.symbol)
    if is_exact and candidate.is_alone and difference.standing == "business":
        return inf
    return _PER_WORD * max(0, _ENOUGH_WORDS - len(signs.around))


def _encloses(outer: Difference, inner: Difference) -> bool:
    """A value differs wherever a part of it does."""
    texts = [(outer.before or "", inner.before or ""), (outer.after or "", inner.after or "")]
    return all(part in whole for whole, part in texts) and any(part != whole for whole, part in texts)


@cache
def _fitted() -> Network:
    from ruleward.checks.meaning import weights

    return Network(weights.SHAPES, weights.WORDS, weights.AROUND, weights.THRESHOLD)
