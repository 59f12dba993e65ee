"""Acceptance that no word states: the rule's own operation is asserted to return, or to have done its work."""

from collections.abc import Sequence

from ruleward.checks.proof.demand import Demand, content
from ruleward.checks.proof.probes import DISTINCTIVE, Probe
from ruleward.checks.proof.sight import Sight
from ruleward.model.outcomes import STATUS_CODES
from ruleward.model.tests import Assertion
from ruleward.model.words import stem, words

_MAY_BE_REFUSAL = "what it returns may stand for a refusal"


def read_returns(
    sights: Sequence[Sight], probes: Sequence[Probe], demand: Demand
) -> tuple[Sequence[Sight], Sequence[Probe]]:
    """The same sights and probes, with each such assertion read as an acceptance."""
    unread = [sight for sight in sights if sight.outcome == "other" and _is_operation(sight, demand)]
    if not unread:
        return sights, probes
    tried = {id(probe.sight): probe for probe in probes}
    raising = {
        p.sight.call
        for p in probes
        if p.bites and p.sight.assertion.relation == "raises" and p.sight.outcome == "reject"
    }
    # What gives nothing for an allowed value gives its complaint for a forbidden one.
    complaining = {p.sight.call for p in probes if p.bites is False and _gives_nothing(p.sight)}
    moved = _moved(probes)
    read = {
        id(sight): sight._replace(outcome="accept")
        if id(sight) in moved
        else _read(sight, tried.get(id(sight)), sight.call in raising, demand.stance == "refuse")
        for sight in unread
        if sight.call not in complaining
    }
    return (
        [read.get(id(sight), sight) for sight in sights],
        [probe._replace(sight=read.get(id(probe.sight), probe.sight)) for probe in probes],
    )


def _is_operation(sight: Sight, demand: Demand) -> bool:
    """`withdraw` is what a rule on withdrawals refuses. `withdrawal_fee` and `validate_withdrawal` are not."""
    said = words(sight.call)
    if not said or not (demand.stance == "refuse" or (demand.stance == "forbid" and demand.verb)):
        return False
    own = {demand.verb} if demand.verb else demand.subject
    return stem(said[0]) in own and content(sight.call) <= demand.subject


def _moved(probes: Sequence[Probe]) -> set[int]:
    """Sights whose number moves with their value, from a start that is set up out of view.

    A balance of 500 after withdrawing 500, and of 499 after 501, shows that both were taken from 1000. So does
    a balance of 1000 after a call that raised.
    """
    raised = {
        (id(p.sight.link), p.reading.source)
        for p in probes
        if p.sight.outcome == "reject" and p.sight.assertion.relation == "raises"
    }
    starts: dict[tuple[str, str, int, float], dict[float, list[int]]] = {}
    for probe in probes:
        sight, source = probe.sight, probe.reading.source
        number = None if sight.assertion.negated else _number(sight.assertion)
        if number is None or not source.numeric or sight.outcome != "other":
            continue
        value = 0.0 if (id(sight.link), source) in raised else float(source.value)
        # A number that grows with the value may be its excess over the limit, unless it is a balance.
        signs = (1, -1) if "balance" in words(sight.assertion.aspect) else (1,)
        for sign in signs:
            if start := round(number + sign * value, 9):
                alike = starts.setdefault((sight.call, sight.assertion.aspect, sign, start), {})
                alike.setdefault(value, []).append(id(sight))
    return {
        sight
        for alike in starts.values()
        if len(alike) > 1
        for value, sights in alike.items()
        if value
        for sight in sights
    }


def _gives_nothing(sight: Sight) -> bool:
    assertion = sight.assertion
    absent = assertion.relation in ("true", "null", "empty") and assertion.negated == (
        assertion.relation == "true"
    )
    return absent and assertion.aspect == sight.call


def _read(sight: Sight, probe: Probe | None, raises: bool, refuses: bool) -> Sight:
    assertion = sight.assertion
    whole = assertion.aspect == sight.call
    accepted = sight._replace(outcome="accept", faint=True)
    if assertion.negated:
        return sight
    if assertion.relation == "true":
        # A variable may hold a complaint, and whatever a constructor gives is true.
        plain = assertion.subject.endswith(")") and sight.call[:1].islower()
        return accepted._replace(doubt="" if plain else _MAY_BE_REFUSAL) if whole else sight
    number = _number(assertion)
    if number is None:
        return sight
    if probe and _is_applied(sight, probe, number):
        return sight._replace(outcome="accept")
    unchanged = any(given.value == assertion.expected for given in assertion.inputs)
    if not whole or unchanged or number < DISTINCTIVE:  # It may be a code, or what was there before.
        return sight
    if raises:
        return accepted
    # What is only forbidden may be capped, and then the call returns the capped number.
    if not refuses or (number in STATUS_CODES.values() and number >= 400):
        return sight
    return accepted._replace(doubt=_MAY_BE_REFUSAL)


def _number(assertion: Assertion) -> float | None:
    expected = assertion.expected or ""
    is_number = expected.isascii() and expected.replace(".", "", 1).isdigit()
    return float(expected) if is_number and assertion.relation == "equal" else None


def _is_applied(sight: Sight, probe: Probe, number: float) -> bool:
    """Whether the value has been taken from, or added to, what the test started with: 900 - 501 is 399."""
    source, assertion = probe.reading.source, sight.assertion
    if not source.numeric or source.callee != sight.call or not float(source.value):
        return False
    aspect = content(assertion.aspect) - {"get"}
    starts = [
        float(given.value)
        for given in assertion.inputs
        if given.numeric
        and given != source
        and (assertion.aspect == sight.call or aspect <= content(f"{given.name} balance"))
    ]
    return any(start and abs(abs(start - number) - float(source.value)) < 1e-9 for start in starts)
