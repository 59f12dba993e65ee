"""A limit that no citing test comes near."""

from collections.abc import Sequence

from ruleward.checks.proof.demand import Demand, Limit
from ruleward.checks.proof.measures import other_scales, readings_of
from ruleward.model.findings import Finding, found, quote_rule
from ruleward.model.tests import Input, Link


def untested_boundary(links: Sequence[Link], demand: Demand) -> Finding | None:
    """Only where the tests' values are in sight: a constant from another file may be the limit itself."""
    assertions = [assertion for link in links for assertion in link.test.assertions] if demand.limits else []
    if not assertions or any(a.varies or (a.operation and not a.inputs) for a in assertions):
        return None
    inputs = {given for link in links for given in link.test.inputs}.union(*[a.inputs for a in assertions])
    numbers = [float(given.value) for given in inputs if given.numeric]
    for limit in demand.limits:
        if not _reaches(numbers, limit) and (nearest := _nearest(inputs, limit, demand)):
            rule = demand.rule
            return found(
                "untested-boundary",
                "info",
                f"no test of {rule.id} tries a value at its limit",
                evidence=[quote_rule(rule, limit.threshold.text, f"the nearest value tried is {nearest}")],
                fix=f"Add a case at {limit.threshold.value} and one just past it.",
                basis=[rule.meaning],
                rule=rule.id,
                confidence=0.8,
            )
    return None


def _reaches(values: Sequence[float], limit: Limit) -> bool:
    scales = (1, *other_scales(limit.threshold.unit))
    return any(abs(value - limit.value * scale) <= min(scale, 1) for scale in scales for value in values)


def _nearest(inputs: set[Input], limit: Limit, demand: Demand) -> str | None:
    readings = [reading for reading in readings_of(inputs, limit, demand) if reading.named]
    names = {reading.source.name for reading in readings}
    hidden = any(not given.numeric and not given.unit and given.name in names for given in inputs)
    if not readings or hidden or _reaches([reading.value for reading in readings], limit):
        return None
    return min(readings, key=lambda reading: (abs(reading.value - limit.value), reading.shown)).shown
