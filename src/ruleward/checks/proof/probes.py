"""Assertions that try a value against one of a rule's limits."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand, Limit, content
from ruleward.checks.proof.measures import Reading, readings_of
from ruleward.checks.proof.sight import Sight, acts_on_subject
from ruleward.model.words import stem, words

# Below this, a number near the limit is as likely an id or a count of something else.
DISTINCTIVE = 10
# How many times the limit a value may be and still be taken for the same quantity in the same unit:
# a lone value, and one at which the tests draw a line of their own.
NEAR, FAR = 2, 5.1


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
        return self.sight.assertion.operation, frozenset(others)


def probes_of(sights: Sequence[Sight], demand: Demand) -> list[Probe]:
    probes = []
    for limit in demand.limits:
        for sight in sights:
            readings = readings_of(sight.assertion.inputs, limit, demand)
            if readings and not readings[0].named:
                readings = [
                    r for r in readings if r.source.callee == sight.call or not sight.call
                ] or readings
                if len(sight.assertion.inputs) == 1 and _checks_quantity(sight.call, limit):
                    readings = [readings[0]._replace(named=True)]
            if len({reading.value for reading in readings}) == 1:
                probes.append(Probe(sight, limit, readings[0]))
    return probes


def _checks_quantity(call: str, limit: Limit) -> bool:
    """The one argument of `is_valid_rating` is a rating."""
    said = [stem(word) for word in words(call) if word != "is"]
    quantity = words(limit.threshold.quantity)
    return bool(said and quantity) and said[0] in lexicon.CHECKING and said[-1] == stem(quantity[-1])


def is_relevant(probe: Probe, demand: Demand) -> bool:
    source = probe.reading.source
    if acts_on_subject(probe.sight, demand, source.callee):
        return True
    # A constraint on a password holds for whatever checks or stores one.
    stores = not (lexicon.STORING | lexicon.CHECKING).isdisjoint(map(stem, words(probe.sight.call)[:1]))
    constrains = demand.stance == "hold" or (demand.stance == "forbid" and not demand.verb)
    return constrains and stores and bool(demand.subject) and demand.subject <= content(source.name)


def peers_of(probe: Probe, probes: Sequence[Probe]) -> list[Probe]:
    """The probes that give the same call the same quantity in the same way."""
    return [peer for peer in probes if _manner(peer) == _manner(probe)]


def _manner(probe: Probe) -> tuple[object, ...]:
    return probe.limit, probe.sight.call, probe.reading.named, probe.reading.scaled


def is_anchored(probe: Probe, peers: Sequence[Probe]) -> bool:
    """Whether the tests give this call a value so near the limit that it can be no coincidence."""
    limit = probe.limit.value
    if abs(limit) < DISTINCTIVE and not probe.reading.named:
        return False
    return any(abs(peer.reading.value - limit) <= 1 for peer in peers)


def edge_of(peers: Sequence[Probe]) -> float | None:
    """Where the tests themselves put the limit, by accepting one value and rejecting the next."""
    accepted = {peer.reading.value for peer in peers if peer.sight.outcome == "accept"}
    rejected = {peer.reading.value for peer in peers if peer.sight.outcome == "reject"}
    steps = (1, -1, 0.01, -0.01)
    return next((v for v in sorted(accepted) if any(round(v + step, 9) in rejected for step in steps)), None)


def is_near(value: float | None, limit: float, times: float) -> bool:
    return value is not None and limit != 0 and 1 / times <= value / limit <= times
