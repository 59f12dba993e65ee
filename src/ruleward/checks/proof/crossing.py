"""A value on the forbidden side of a rule's limit that a test asserts to be accepted.

Each doubt below is a way in which such a test can be right. Only with none left is it a contradiction.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand, content
from ruleward.checks.proof.measures import is_own_measure, kind_of, other_scales
from ruleward.checks.proof.probes import (
    DISTINCTIVE,
    FAR,
    NEAR,
    Probe,
    edge_of,
    is_anchored,
    is_near,
    is_relevant,
    peers_of,
)
from ruleward.checks.proof.sight import Sight, told_by
from ruleward.checks.proof.titles import plain_title
from ruleward.model.tests import Input
from ruleward.model.words import stem, words
from ruleward.readers.common.quantity_words import CURRENCIES

# Each is weighed against the others, so a huge table would cost its square.
_MOST_WEIGHED = 50
# These share a stem with a privilege ("except", "verified") and are none.
_PLAIN = ("exception", "verify", "verifies", "approves")


class Doubt(NamedTuple):
    reason: str
    # That the test is wrong all the same. "likely" earns a warning; "open" does if nothing else holds the rule.
    chance: Literal["likely", "open", "unlikely"] = "open"


def crossings(probes: Sequence[Probe], demand: Demand) -> Iterator[tuple[Probe, Doubt | None]]:
    """Each probe that seems to break the rule, and why that is not proven."""
    optional = demand.rule.modal == "MAY" or demand.verb in lexicon.SIGN_OFFS
    if demand.stance == "admit" or (demand.stance == "do" and optional):
        return
    wrong = "accept" if demand.prohibits else "reject"
    against = [
        p for p in probes if p.sight.outcome == wrong and (demand.prohibits or p.sight.on_verb) and p.bites
    ]
    for probe in [p for p in against if is_relevant(p, demand)][:_MOST_WEIGHED]:
        peers = peers_of(probe, probes)
        doubt = _of_quantity(probe, peers, demand) or _of_unit(probe, peers) or _of_situation(probe, demand)
        yield probe, doubt or _of_outcome(probe, demand) or _of_contrast(probe, peers, demand)


def _title_agrees(probe: Probe) -> bool:
    """Whether the test's title gives the value with the rule's unit: "after 30 days"."""
    said = told_by(probe.sight.link.test)
    unit = stem(probe.limit.threshold.unit.lower())
    numbers = [float(a) for a, b in pairwise(said) if a[0].isdigit() and stem(b) == unit]
    return any(abs(number - probe.reading.value) <= 1 for number in numbers)


def _of_quantity(probe: Probe, peers: Sequence[Probe], demand: Demand) -> Doubt | None:
    reading, limit = probe.reading, probe.limit
    if reading.named:
        return None
    in_name = content(limit.threshold.quantity) & (
        content(probe.sight.call) - demand.subject
    )  # check_age(17)
    own = is_own_measure(limit.threshold, demand) or bool(in_name)
    direct = reading.source.callee == probe.sight.call or not probe.sight.call
    edged = is_near(edge_of(peers), limit.value, FAR)
    if direct and (is_anchored(probe, peers) or _title_agrees(probe) or (own and reading.source.unit)):
        return None
    # What `withdraw` takes is the withdrawal; what `apply_discount` takes may be the price.
    is_verb = bool(in_name) or not demand.subject.isdisjoint(map(stem, words(probe.sight.call)[:1]))
    near = edged or (is_verb and is_near(reading.value, limit.value, NEAR))
    if direct and own and near and abs(limit.value) >= DISTINCTIVE:
        return None
    text = "nothing shows that it is the quantity that the rule limits"
    return Doubt(text, "likely" if direct and edged else "unlikely")


def _of_unit(probe: Probe, peers: Sequence[Probe]) -> Doubt | None:
    reading, limit = probe.reading, probe.limit
    unit = limit.threshold.unit
    currencies = {i.value.upper() for i in probe.sight.assertion.inputs if i.value.upper() in CURRENCIES}
    if unit in CURRENCIES and currencies - {unit}:
        return Doubt(f"the amount may be in {min(currencies - {unit})}", "unlikely")
    rivals = [scale for scale in other_scales(unit) if not limit.bites(reading.value / scale)]
    if reading.scaled or not rivals or _title_agrees(probe):
        return None
    test = probe.sight.link.test
    said = (*told_by(test), *words(" ".join([*test.calls, *[i.name for i in test.inputs]])))
    at_rival = any(abs(peer.reading.value - limit.value * scale) <= 1 for peer in peers for scale in rivals)
    # Values that the tests refuse show the scale too: in cents they would lie past the limit in cents.
    refused = [peer.reading.value for peer in peers if peer.sight.outcome == "reject"]
    fits_rival = any(refused and all(limit.bites(value / scale) for value in refused) for scale in rivals)
    if lexicon.MINOR_UNITS.isdisjoint(said) and not at_rival and not fits_rival:
        near = is_near(reading.value, limit.value, NEAR) or is_near(edge_of(peers), limit.value, FAR)
        meant = not lexicon.ABOVE.isdisjoint(said) and is_near(reading.value, limit.value, 2 * FAR)
        if near or meant or is_anchored(probe, peers) or (unit in CURRENCIES and reading.value % 1):
            return None
    return Doubt(f"its unit may not be {unit}")


def _of_situation(probe: Probe, demand: Demand) -> Doubt | None:
    if not demand.exact:
        return Doubt("the rule has another condition, which the test may not meet")
    said = _words_around(probe)
    special = [
        word for word in said if stem(word) in lexicon.PRIVILEGES - demand.vocabulary and word not in _PLAIN
    ]
    if special:
        return Doubt(f"`{special[0]}` may mark an exception to the rule")
    if not demand.qualifiers <= _affirmed(probe):
        return Doubt("the rule is about a narrower case, which the test may not be")
    test = probe.sight.link.test
    title = plain_title(test, demand)
    foreign = {
        stem(word) for word in title if word.isalpha() and word not in lexicon.ORDINARY
    } - demand.vocabulary
    meant = not lexicon.PERMITTING.isdisjoint(title) and foreign - lexicon.DESCRIPTIVE - lexicon.SETTINGS
    if meant and not demand.party <= _affirmed(probe):
        return Doubt("the test may be about someone or something that the rule does not bind")
    for given in test.inputs:
        is_setting = not lexicon.SETTINGS.isdisjoint(content(given.name or given.callee))
        if is_setting and given != probe.reading.source and float(given.value) != probe.limit.value:
            return Doubt("the test sets a limit of its own")
        if (
            not lexicon.ELAPSED.isdisjoint(words(given.name))
            and kind_of(probe.limit.threshold.unit) == "count"
        ):
            return Doubt("the count may have lapsed with time")
    return None


def _of_contrast(probe: Probe, peers: Sequence[Probe], demand: Demand) -> Doubt | None:
    """Where other assertions hold the rule for such a value, what differs may be why this one does not."""
    right = [
        peer for peer in peers if peer.bites and peer.sight.outcome not in ("other", probe.sight.outcome)
    ]
    alike = [
        peer
        for peer in right
        if peer.setting == probe.setting and _affirmed(peer) & demand.party <= _affirmed(probe)
    ]
    if right and not alike:
        return Doubt("the call differs from those that are asserted to be rejected")
    if not right or any(_set_up_alike(probe, peer) for peer in alike):
        return None
    return Doubt("its set-up may be what makes the difference", "likely")


def _set_up_alike(probe: Probe, peer: Probe) -> bool:
    test, other = probe.sight.link.test, peer.sight.link.test
    gap = abs(peer.reading.value - probe.reading.value)
    further = abs(peer.reading.value - probe.limit.value) > abs(probe.reading.value - probe.limit.value)
    if gap == 0:
        return False
    if (gap <= 1 and further) or (other is test and peer.sight.assertion.line == probe.sight.assertion.line):
        return True  # the two sides of one boundary, or two rows of one table
    steps = set(test.calls) - {assertion.aspect for assertion in test.assertions} - {probe.sight.call}
    return other.suite == test.suite and (not steps if other is test else steps <= set(other.calls))


def _of_outcome(probe: Probe, demand: Demand) -> Doubt | None:
    sight, assertion = probe.sight, probe.sight.assertion
    if assertion.conditional:
        return Doubt("the assertion runs only under a condition")
    if sight.doubt:
        return Doubt(sight.doubt)
    if _is_of_the_receiver(sight, demand):
        return Doubt("it is asserted of the object, and not of the call", "unlikely")
    if demand.verb in lexicon.QUIET_VERBS and not sight.on_verb:
        return Doubt("the call may succeed and still leave out what the rule forbids", "unlikely")
    firm = not sight.tentative and (demand.stance == "refuse" or sight.on_verb)
    for other in sight.link.test.assertions:
        if other is assertion or other.outcome == "accept" or (other.outcome == "other" and firm):
            continue
        if other.outcome == "other" and other.relation == "null" and other.negated:
            continue  # It only says that there is a result.
        same_call = (other.inputs, other.operation) == (assertion.inputs, assertion.operation)
        if other.outcome == "reject" and firm and same_call:
            return Doubt("the test also asserts a refusal of the same call", "likely")
        if probe.reading.source in other.inputs or not _tries_another_value(other.inputs, probe):
            return Doubt("the test's other assertions may be what shows the refusal", "unlikely")
    return None


def _is_of_the_receiver(sight: Sight, demand: Demand) -> bool:
    """That `account.blocked` is false says nothing of what `account.withdraw` did."""
    assertion = sight.assertion
    owner = assertion.operation.partition(" ")[0].rpartition(".")[0]
    if sight.on_verb or assertion.outcome != "accept" or assertion.relation != "true" or not owner:
        return False
    said, own = words(assertion.subject), words(owner)
    return (
        said[-len(words(assertion.aspect)) - len(own) :] == (*own, *words(assertion.aspect))
        and assertion.aspect != sight.call
        and not demand.subject.isdisjoint(content(sight.call))
        and demand.subject.isdisjoint(content(owner))
    )


def _words_around(probe: Probe) -> tuple[str, ...]:
    """Everything that the test says of its situation."""
    test, assertion = probe.sight.link.test, probe.sight.assertion
    others = [i for i in assertion.inputs if i.value not in ("false", "null")]
    given = " ".join([f"{i.name} {i.callee} {'' if i.numeric else i.value}" for i in others])
    steps = [call for call in test.calls if call != assertion.aspect]  # `isApproved()` sets nothing up.
    return *told_by(test), *words(f"{given} {' '.join(steps)} {assertion.operation}")


def _affirmed(probe: Probe) -> set[str]:
    said = _words_around(probe)
    denied = {stem(word) for before, word in pairwise(said) if before in ("non", "not", "no", "other")}
    switched_off = content(" ".join([i.name for i in probe.sight.assertion.inputs if i.value == "false"]))
    return set(map(stem, said)) - denied - switched_off


def _tries_another_value(inputs: Sequence[Input], probe: Probe) -> bool:
    source = probe.reading.source
    return any((i.name, i.callee) == (source.name, source.callee) for i in inputs)
