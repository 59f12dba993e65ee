"""The values just below, at and above a rule's threshold, and on which of them the rule bites."""

import operator
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from ruleward.checks.proof.demand import Demand, Limit
from ruleward.model.rules import Threshold
from ruleward.model.words import table, words

Side = Literal["below", "at", "above"]

_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
# "After 5 attempts" starts at the fifth, but "after 30 days" may or may not take in day 30.
_OPEN_WORDS = table("after before until by")
_TIME_UNITS = table("millisecond ms second minute hour day week month year") | {"business day", "working day"}
_SIDES: tuple[tuple[Side, int], ...] = (("below", -1), ("at", 0), ("above", 1))


class Probe(NamedTuple):
    threshold: Threshold
    side: Side
    value: str
    bites: bool | None  # None where the wording leaves it open


Scale = tuple[Limit, ...]  # the one or two limits on a quantity


def scales_of(demand: Demand) -> list[Scale]:
    exact = [
        Limit(threshold, applies_when=not states_a_value(demand, threshold))
        for threshold in demand.rule.thresholds
        if threshold.comparison in ("==", "!=")
    ]
    scales: list[Scale] = []
    for limit in (*demand.limits, *exact):
        if scales and len(scales[-1]) == 1 and _is_range(scales[-1][0], limit):
            scales[-1] += (limit,)
        else:
            scales.append((limit,))
    return scales


def states_a_value(demand: Demand, threshold: Threshold) -> bool:
    """As in "A PIN MUST have exactly 4 digits"."""
    return threshold.comparison == "==" and threshold.part == "action" and demand.stance in ("do", "hold")


def probes(scale: Scale, step: Decimal | None) -> Iterator[Probe]:
    places = min(int(Decimal(limit.threshold.value).as_tuple().exponent) for limit in scale)
    for limit in scale:
        for side, sign in _SIDES:
            value = Decimal(limit.threshold.value) + sign * (step or Decimal(1).scaleb(min(places, 0)))
            is_open = side == "at" and _is_open(limit.threshold)
            text = f"{value:f}" if sign else limit.threshold.value
            yield Probe(limit.threshold, side, text, None if is_open else _bites(scale, value))


def _is_range(first: Limit, second: Limit) -> bool:
    one, other = first.threshold, second.threshold
    measured_alike = one.unit == other.unit or not (one.unit and other.unit)
    named_alike = one.quantity == other.quantity or not other.quantity
    opposed = {one.comparison[0], other.comparison[0]} == {"<", ">"}
    return one.text == other.text or (measured_alike and named_alike and opposed and one.part == other.part)


def _bites(scale: Sequence[Limit], value: Decimal) -> bool:
    """Two limits that face each other enclose where the rule bites; back to back, either is enough."""
    crossed = [
        _COMPARE[limit.threshold.comparison](value, Decimal(limit.threshold.value)) == limit.applies_when
        for limit in scale
    ]
    return all(crossed) if min(scale, key=lambda limit: limit.value).is_upper else any(crossed)


def _is_open(threshold: Threshold) -> bool:
    return threshold.unit in _TIME_UNITS and not _OPEN_WORDS.isdisjoint(words(threshold.text)[:1])
