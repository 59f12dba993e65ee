"""A value on the forbidden side of a rule's limit that a test asserts to be accepted.

Each doubt below is a way in which such a test can be right. Only with none left is it a contradiction.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand, Limit, content
from ruleward.checks.proof.measures import Reading, is_own_measure, other_scales, readings_of
from ruleward.checks.proof.sight import Sight, acts_on_subject, told_by
from ruleward.model.outcomes import REJECTING, stem, words
from ruleward.model.tests import Input
from ruleward.readers.common.quantity_words import CURRENCIES

# Below this, a number near the limit is as likely an id or a count of something else.
_DISTINCTIVE = 10
# How many times the limit a value may be, and still be taken for the same quantity in the same unit.
_NEAR, _FAR = 2, 5.1


class Probe(NamedTuple):
    """An assertion that tries one value against one limit."""

    sight: Sight
    limit: Limit
    reading: Reading

    @property
    def bites(self) -> bool | None:
        return self.reading.bites(self.limit)

    @property
    def setting(self) -> tuple[str, frozenset[tuple[str, str]]]:
        """The call, and everything else that it is given."""
        others = [(i.name, i.value) for i in self.sight.assertion.inputs if i != self.reading.source]
        return self.sight.call, frozenset(others)


def probes_of(sights: Sequence[Sight], demand: Demand) -> list[Probe]:
    probes = []
    for limit in demand.limits:
        for sight in sights:
            readings = readings_of(sight.assertion.inputs, limit, demand)
            if readings and not readings[0].named:
                readings = [
                    r for r in readings if r.source.callee == sight.call or not sight.call
                ] or readings
            if len({reading.value for reading in readings}) == 1:
                probes.append(Probe(sight, limit, readings[0]))
    return probes


def crossings(probes: Sequence[Probe], demand: Demand) -> Iterator[tuple[Probe, str]]:
    """Each probe that seems to break the rule, and why that is not proven; "" when it is."""
    wrong = "accept" if demand.prohibits else "reject"
    for probe in probes:
        sight = probe.sight
        if sight.outcome != wrong or not probe.bites or not (demand.prohibits or sight.on_verb):
            continue
        if demand.stance != "admit" and acts_on_subject(sight, demand, probe.reading.source.callee):
            peers = [p for p in probes if p.limit == probe.limit and p.sight.call == sight.call]
            yield (
                probe,
                (
                    _of_quantity(probe, peers, demand)
                    or _of_unit(probe, peers)
                    or _of_situation(probe, peers, demand)
                    or _of_outcome(probe, demand)
                ),
            )


def is_anchored(probe: Probe, peers: Sequence[Probe]) -> bool:
    """Whether the tests give this call a value so near the limit that it can be no coincidence."""
    limit = probe.limit.value
    if abs(limit) < _DISTINCTIVE and not probe.reading.named:
        return False
    return any(abs(peer.reading.value - limit) <= 1 for peer in peers)


def edge_of(peers: Sequence[Probe]) -> float | None:
    """Where the tests themselves put the limit, by accepting one value and rejecting the next."""
    accepted = {peer.reading.value for peer in peers if peer.sight.outcome == "accept"}
    rejected = {peer.reading.value for peer in peers if peer.sight.outcome == "reject"}
    steps = (1, -1, 0.01, -0.01)
    return next((v for v in sorted(accepted) if any(round(v + step, 9) in rejected for step in steps)), None)


def _within(value: float | None, limit: float, times: float) -> bool:
    return value is not None and limit != 0 and 1 / times < value / limit < times


def _title_agrees(probe: Probe) -> bool:
    """Whether the test's title gives the value with the rule's unit: "after 30 days"."""
    said = told_by(probe.sight.link.test)
    unit = stem(probe.limit.threshold.unit.lower())
    numbers = [float(a) for a, b in pairwise(said) if a[0].isdigit() and stem(b) == unit]
    return any(abs(number - probe.reading.value) <= 1 for number in numbers)


def _of_quantity(probe: Probe, peers: Sequence[Probe], demand: Demand) -> str:
    reading, limit = probe.reading, probe.limit
    if reading.named:
        return ""
    own = is_own_measure(limit.threshold, demand) or not content(limit.threshold.quantity).isdisjoint(
        content(probe.sight.call) - demand.subject
    )
    if reading.source.callee == probe.sight.call or not probe.sight.call:
        if is_anchored(probe, peers) or _title_agrees(probe) or (own and reading.source.unit):
            return ""
        near = _within(reading.value, limit.value, _NEAR) or _within(edge_of(peers), limit.value, _FAR)
        if own and near and abs(limit.value) >= _DISTINCTIVE:
            return ""
    return f"nothing shows that {reading.shown} is the quantity that the rule limits"


def _of_unit(probe: Probe, peers: Sequence[Probe]) -> str:
    reading, limit = probe.reading, probe.limit
    unit = limit.threshold.unit
    currencies = {i.value.upper() for i in probe.sight.assertion.inputs if i.value.upper() in CURRENCIES}
    if unit in CURRENCIES and currencies - {unit}:
        return f"the amount may be in {min(currencies - {unit})}"
    if reading.scaled:
        return ""
    rivals = [scale for scale in other_scales(unit) if not limit.bites(reading.value / scale)]
    if not rivals or _title_agrees(probe):
        return ""
    test = probe.sight.link.test
    said = (*told_by(test), *words(" ".join([*test.calls, *[i.name for i in test.inputs]])))
    at_rival = any(abs(peer.reading.value - limit.value * scale) <= 1 for peer in peers for scale in rivals)
    if lexicon.MINOR_UNITS.isdisjoint(said) and not at_rival:
        near = _within(reading.value, limit.value, _NEAR) or _within(edge_of(peers), limit.value, _FAR)
        meant = not lexicon.ABOVE.isdisjoint(said) and _within(reading.value, limit.value, 2 * _FAR)
        if near or meant or is_anchored(probe, peers) or (unit in CURRENCIES and reading.value % 1):
            return ""
    return f"{reading.shown} may be in another unit than {unit}"


def _of_situation(probe: Probe, peers: Sequence[Probe], demand: Demand) -> str:
    if not demand.exact:
        return "the rule has another condition, which the test may not meet"
    test, assertion = probe.sight.link.test, probe.sight.assertion
    others = [i for i in assertion.inputs if i != probe.reading.source and i.value not in ("false", "null")]
    given = " ".join([f"{i.name} {i.callee} {'' if i.numeric else i.value}" for i in others])
    said = (*told_by(test), *words(f"{given} {' '.join(test.calls)} {assertion.operation}"))
    known = {stem(word) for word in (*said, *words(probe.reading.source.name))}
    if special := sorted((known & lexicon.PRIVILEGES) - demand.vocabulary):
        return f"`{next(word for word in said if stem(word) in special)}` may mark an exception to the rule"
    denied = {stem(b) for a, b in pairwise(said) if a in ("non", "not", "no", "other")}
    switched_off = content(" ".join(i.name for i in assertion.inputs if i.value == "false"))
    if not demand.qualifiers <= known - denied - switched_off:
        return "the rule is about a narrower case, which the test may not be"
    for value in test.inputs:
        setting = content(f"{value.name} {value.callee if not value.name else ''}") & lexicon.SETTINGS
        if setting and value != probe.reading.source and float(value.value) != probe.limit.value:
            return "the test sets a limit of its own"
    right = [
        peer for peer in peers if peer.bites and peer.sight.outcome not in ("other", probe.sight.outcome)
    ]
    if right and all(
        peer.setting != probe.setting or peer.reading.value == probe.reading.value for peer in right
    ):
        return "another assertion holds the rule for such a value, so something else may tell them apart"
    return ""


def _of_outcome(probe: Probe, demand: Demand) -> str:
    sight, assertion = probe.sight, probe.sight.assertion
    if assertion.conditional:
        return "the assertion runs only under a condition"
    if demand.verb in lexicon.QUIET_VERBS and not sight.on_verb:
        return "the call may succeed and still leave out what the rule forbids"
    firm = not assertion.tentative and (demand.stance == "refuse" or sight.on_verb)
    for other in sight.link.test.assertions:
        if other is assertion or other.outcome == "accept" or (other.outcome == "other" and firm):
            continue
        if other.outcome == "reject" and not assertion.tentative and other.inputs == assertion.inputs:
            if other.relation in ("equal", "contains") and not REJECTING.isdisjoint(
                words(other.expected or "")
            ):
                return "the test also asserts a refusal of the same call"
        elif probe.reading.source in other.inputs or not _tries_another_value(other.inputs, probe):
            return "the test's other assertions may be what shows the refusal"
    return ""


def _tries_another_value(inputs: Sequence[Input], probe: Probe) -> bool:
    source = probe.reading.source
    return any((i.name, i.callee) == (source.name, source.callee) for i in inputs)
