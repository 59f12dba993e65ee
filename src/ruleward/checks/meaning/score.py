"""Which differences are about the business: those whose signs add up to enough."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

from ruleward.checks.meaning.shapes import CHECKS, EXACT, IN_PLACE, LIMIT, REFUSES, TOO_DEEP
from ruleward.checks.meaning.signs import Signs
from ruleward.model.code import Difference, Standing

_STANDINGS: tuple[Standing, ...] = ("logic", "decision", "business")
_OF_MACHINERY = -0.75  # the score of words under which they outweigh the shape of a plain edit
_FEW_AGAINST = -1.1  # the score of those words alone that speak for machinery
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


class Weights(NamedTuple):
    shapes: Mapping[str, float]
    words: Mapping[str, float]
    around: Mapping[str, float]
    threshold: float


def settle(unit: Sequence[Candidate]) -> list[Difference]:
    """Gives the differences of one unit their standing. With one that is listed, its like are listed too."""
    passes = [score(candidate, _fitted()) > _fitted().threshold for candidate in unit]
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


def score(candidate: Candidate, weights: Weights) -> float:
    signs = candidate.signs
    tables = (signs.words, weights.words), (signs.around, weights.around)
    of_words = [table.get(word, 0) * share for shares, table in tables for word, share in shares.items()]
    is_plain = candidate.is_alone and _is_plain(candidate, of_words)
    if candidate.seems_to_decide and (is_plain or TOO_DEEP in signs.shapes):
        return float("inf")
    return sum(of_words) + sum(weights.shapes.get(shape, 0) for shape in signs.shapes)


def _is_plain(candidate: Candidate, of_words: Sequence[float]) -> bool:
    """Commits teach little about a rare shape or neutral names, so these are listed whatever they score."""
    shapes, difference = candidate.signs.shapes, candidate.difference
    is_exact = difference.kind in ("threshold", "operator") or not shapes.isdisjoint(EXACT)
    if is_exact and difference.standing == "business":
        return True
    is_coded = difference.kind in ("status", "reason-code") and "test" not in shapes
    is_coded |= difference.kind in ("status", "default") and IN_PLACE in shapes
    if is_exact or is_coded or not shapes.isdisjoint((REFUSES, LIMIT, *CHECKS)):
        return sum(of_words) > _OF_MACHINERY
    return IN_PLACE in shapes and sum(min(0, weight) for weight in of_words) > _FEW_AGAINST


def _encloses(outer: Difference, inner: Difference) -> bool:
    """A value differs wherever a part of it does."""
    texts = [(outer.before or "", inner.before or ""), (outer.after or "", inner.after or "")]
    return all(part in whole for whole, part in texts) and any(part != whole for whole, part in texts)


@cache
def _fitted() -> Weights:
    from ruleward.checks.meaning import weights

    return Weights(_table(weights.SHAPES), _table(weights.WORDS), _table(weights.AROUND), weights.THRESHOLD)


def _table(text: str) -> dict[str, float]:
    rows = (line.split(": ", 1) for line in text.splitlines())
    return {name: float(weight) for weight, names in rows for name in names.split(", ")}
