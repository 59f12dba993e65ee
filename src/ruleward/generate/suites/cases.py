"""The cases of one rule, in no language yet."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from ruleward.checks.proof.demand import Demand, demand_of
from ruleward.generate.suites.limits import Probe, Scale, probes, scales_of, states_a_value
from ruleward.model.rules import Rule
from ruleward.repo.config_generate import Binding

PENDING = "awaiting test-data"

Expect = Literal["accepted", "rejected", "applies", "does not apply", "open"]

_VERBS: dict[Expect, str] = {
    "accepted": "accepts",
    "rejected": "rejects",
    "applies": "applies to",
    "does not apply": "does not apply to",
    "open": "the rule does not say what happens at",
}
_OTHERWISE: dict[Expect, str] = {
    "accepted": "accepts what the rule does not forbid",
    "rejected": "rejects what does not meet the rule",
    "does not apply": "has no effect outside the rule's condition",
}
_SIDES = {"below": "just below the limit", "at": "at the limit", "above": "just above the limit"}


class BadBinding(Exception):
    """The config does not fit the rule's sentence."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix


class Case(NamedTuple):
    kind: str  # "happy path", "negative path" or "boundary, at the limit"
    about: str
    expect: Expect
    value: str = ""
    call: str = ""  # "" while it awaits test data


class Check(NamedTuple):
    """What a live case asserts: that `raises` is thrown, or else that `expression` is `true`."""

    expression: str = ""  # "" when getting a result is all there is to it
    true: bool = True
    raises: str = ""


def cases_of(rule: Rule, binding: Binding | None) -> list[Case]:
    demand = demand_of(rule)
    scales = scales_of(demand)
    if binding:
        _require_fit(demand, scales, binding)
    bitten, spared = _outcomes(demand, scales, binding)
    sides: dict[bool | None, Expect] = {True: bitten, False: spared, None: "open"}
    chosen = _chosen(scales, binding)
    step, call = (binding.step, binding.call) if binding else (None, "")
    boundaries = [
        Case(
            f"boundary, {_SIDES[probe.side]}",
            _about(probe, sides[probe.bites]),
            sides[probe.bites],
            probe.value,
            call if scale is chosen and probe.bites is not None else "",
        )
        for scale in ([chosen] if chosen else scales)
        for probe in probes(scale, step)
    ]
    happy, negative = (spared, bitten) if bitten == "rejected" else (bitten, spared)
    valued = boundaries if chosen else []
    return [
        _path("happy path", happy, happy == bitten, valued, binding.happy_call if binding else "", rule),
        _path(
            "negative path",
            negative,
            negative == bitten,
            valued,
            binding.negative_call if binding else "",
            rule,
        ),
        *boundaries,
    ]


def check_of(case: Case, binding: Binding) -> Check:
    if binding.applies:
        return Check(binding.applies, case.expect == "applies")
    if case.expect == "rejected":
        if binding.rejected or binding.raises:
            return Check(binding.rejected, raises=binding.raises)
        return Check(binding.accepted, true=False)
    return Check(binding.accepted) if binding.accepted else Check(binding.rejected, true=False)


def _path(kind: str, expect: Expect, bites: bool, boundaries: Sequence[Case], call: str, rule: Rule) -> Case:
    """With a threshold, it takes the nearest value on its side: any other would be invented."""
    nearest = sorted((case for case in boundaries if case.expect == expect), key=lambda c: "just" in c.kind)
    if nearest and not call:
        return nearest[0]._replace(kind=kind)
    if bites:
        return Case(kind, rule.normalized, expect, call=call)
    return Case(kind, _OTHERWISE[expect], expect, call=call)


def _outcomes(demand: Demand, scales: Sequence[Scale], binding: Binding | None) -> tuple[Expect, Expect]:
    """Where the rule bites, and where it does not."""
    if binding and binding.applies:
        return "applies", "does not apply"
    if _prohibits(demand, scales):
        return "rejected", "accepted"
    return ("accepted", "rejected") if demand.stance == "admit" or binding else ("applies", "does not apply")


def _prohibits(demand: Demand, scales: Sequence[Scale]) -> bool:
    return demand.prohibits or any(states_a_value(demand, scale[0].threshold) for scale in scales)


def _chosen(scales: Sequence[Scale], binding: Binding | None) -> Scale | None:
    if binding and binding.limit is not None:
        return next((s for s in scales if binding.limit in [Decimal(x.threshold.value) for x in s]), None)
    return scales[0] if len(scales) == 1 else None


def _require_fit(demand: Demand, scales: Sequence[Scale], binding: Binding) -> None:
    if not (binding.rejected or binding.raises or binding.accepted or binding.applies):
        raise BadBinding("nothing says what a rejection looks like", "Add `rejected` or `raises`.")
    if not binding.call:
        return
    if not scales:
        fix = "Give `happy_call` and `negative_call` in place of `call`."
        raise BadBinding("the rule states no threshold, so there is no `value`", fix)
    if _chosen(scales, binding) is None:
        stated = ", ".join(limit.threshold.value for scale in scales for limit in scale)
        cause = (
            "the rule has several thresholds"
            if binding.limit is None
            else f"the rule has no threshold of {binding.limit}"
        )
        raise BadBinding(cause, f"Set `limit` to the one that `value` stands for: {stated}.")
    if not (binding.applies or demand.stance == "admit" or _prohibits(demand, scales)):
        fix = "Give `applies`: an expression on `result` that is true when the rule took effect."
        raise BadBinding("the rule does not say on which side of its threshold a call is rejected", fix)


def _about(probe: Probe, expect: Expect) -> str:
    unit = probe.threshold.unit
    plural = "s" * (unit.islower() and len(unit) > 2 and probe.value != "1" and unit[-1] not in "s")
    unit = unit[:-1] + "ie" if plural and unit[-1] == "y" and unit[-2] not in "aeou" else unit
    return f"{_VERBS[expect]} {probe.value}{' ' * (unit not in ('', '%'))}{unit}{plural}"
