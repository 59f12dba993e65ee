"""Which differences are about the business: those whose signs add up to enough."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

from ruleward.checks.meaning.shapes import IN_PLACE, LIMIT, REFUSES
from ruleward.checks.meaning.signs import Signs
from ruleward.model.code import Difference, Standing

_STANDINGS: tuple[Standing, ...] = ("logic", "decision", "business")
_OF_MACHINERY = -0.75  # the score of words under which they outweigh the shape of a plain edit
_MOST_COMPARED = 200


class Candidate(NamedTuple):
    difference: Difference  # with the standing that it seems to have
    signs: Signs
    is_hint: bool = False  # it is no difference at all, unless it is listed
    is_alone: bool = False  # its unit has no other difference

    @property
    def seems_to_decide(self) -> bool:
        return not self.is_hint and self.difference.standing != "logic"


class Weights(NamedTuple):
    shapes: Mapping[str, float]
    words: Mapping[str, float]
    threshold: float


def settle(unit: Sequence[Candidate]) -> list[Difference]:
    """Gives the differences of one unit their standing. With one that is listed, its like are listed too."""
    passes = [score(candidate, _fitted()) > _fitted().threshold for candidate in unit]
    has_decision = any(passes)
    listed = [
        has_decision and (it.seems_to_decide or passed) for it, passed in zip(unit, passes, strict=True)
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
    of_words = sum(weights.words.get(word, 0) * share for word, share in signs.words.items())
    if candidate.seems_to_decide and _is_plain(candidate, of_words > _OF_MACHINERY):
        return float("inf")
    return of_words + sum(weights.shapes.get(shape, 0) for shape in signs.shapes)


def _is_plain(candidate: Candidate, may_be_business: bool) -> bool:
    """Commits teach little about a rare shape or neutral names, so these are listed whatever they score."""
    shapes = candidate.signs.shapes
    alters = candidate.is_alone and not shapes.isdisjoint((IN_PLACE, REFUSES))
    if candidate.difference.standing == "business":
        return alters or (may_be_business and (candidate.is_alone or LIMIT in shapes))
    return alters and may_be_business


def _encloses(outer: Difference, inner: Difference) -> bool:
    """A value differs wherever a part of it does."""
    texts = [(outer.before or "", inner.before or ""), (outer.after or "", inner.after or "")]
    return all(part in whole for whole, part in texts) and any(part != whole for whole, part in texts)


@cache
def _fitted() -> Weights:
    from ruleward.checks.meaning import weights

    return Weights(_table(weights.SHAPES), _table(weights.WORDS), weights.THRESHOLD)


def _table(text: str) -> dict[str, float]:
    rows = (line.split(": ", 1) for line in text.splitlines())
    return {name: float(weight) for weight, names in rows for name in names.split(", ")}
