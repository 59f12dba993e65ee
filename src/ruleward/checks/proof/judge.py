"""Judges one family of rules: `contradicted`, `weak` and `untested-boundary`."""

from collections.abc import Iterator, Sequence

from ruleward.checks.proof import weakness
from ruleward.checks.proof.constants import Difference, differences
from ruleward.checks.proof.crossing import Doubt, crossings
from ruleward.checks.proof.demand import Demand, demand_of
from ruleward.checks.proof.measures import other_scales, readings_of
from ruleward.checks.proof.probes import Probe, probes_of
from ruleward.checks.proof.sight import Sight, sights_of, title_of
from ruleward.checks.proof.titles import opposed_by_title
from ruleward.checks.proof.weakness import Weakness, proof_of, side_of
from ruleward.model.findings import Evidence, Finding, found, quote_rule
from ruleward.model.rules import Rule
from ruleward.model.tests import Link
from ruleward.model.verdict import Entry

_LOOSE = ("header", "range")


def judge(entries: Sequence[Entry]) -> Iterator[Finding]:
    """Each entry holds at least one link, and only live ones."""
    demands = [demand_of(entry.rule) for entry in entries]
    weak: list[tuple[Rule, Weakness]] = []
    for entry, demand in zip(entries, demands, strict=True):
        siblings = [other for other in demands if other is not demand]
        verdict = _judge_rule(entry.links, demand, siblings)
        if isinstance(verdict, Weakness):
            weak.append((entry.rule, verdict))
        elif verdict is not None:
            yield verdict
    if weak:
        yield _weak(weak, whole=len(weak) == len(entries) > 1)


def _judge_rule(
    cited: Sequence[Link], demand: Demand, siblings: Sequence[Demand]
) -> Finding | Weakness | None:
    links = [link for link in cited if link.via not in _LOOSE]
    if not links:
        return weakness.of_citations(cited, demand.rule.parent if siblings else demand.rule.id)
    sights = sights_of(links, demand)
    if lacking := weakness.of_assertions(links, sights, demand):
        return lacking
    if not sights:
        return None
    probes = probes_of(sights, demand)
    # A test of the whole family may be about any one part of it.
    own = [link for link in links if link.via != "parent" or not (siblings or _is_part(demand.rule))]
    crossed = [(p, doubt) for p, doubt in crossings(probes, demand) if not _suits(p, own, siblings)]
    differing = list(differences(sights, probes, demand))
    if proven := _contradiction(crossed, differing, own, sights, demand):
        return proven
    return (
        _suspicion(crossed, [d for d in differing if d.sight.link in own], sights, demand)
        or weakness.of_outcomes(sights, probes, demand)
        or _boundary(links, demand)
    )


def _is_part(rule: Rule) -> bool:
    return rule.parent != rule.id


def _suits(probe: Probe, own: Sequence[Link], siblings: Sequence[Demand]) -> bool:
    """Whether another part of the family lets through what this assertion accepts."""
    if probe.sight.link in own:
        return False
    for sibling in siblings:
        readings = [
            (r, limit)
            for limit in sibling.limits
            for r in readings_of([probe.reading.source], limit, sibling)
        ]
        if sibling.stance == "admit" and not (readings and not any(r.bites(limit) for r, limit in readings)):
            return True
        if any(
            limit.is_upper == probe.limit.is_upper and r.bites(limit) != sibling.prohibits
            for r, limit in readings
        ):
            return True
    return False


def _contradiction(
    crossed: Sequence[tuple[Probe, Doubt | None]],
    differing: Sequence[Difference],
    own: Sequence[Link],
    sights: Sequence[Sight],
    demand: Demand,
) -> Finding | None:
    rule = demand.rule
    for probe, doubt in crossed:
        if not doubt:
            return _crossed(probe, demand)
    for link in own:
        if sight := opposed_by_title(link, sights, demand):
            title = next((m for m in link.test.mentions if m.text == title_of(link.test)), None)
            quote = Evidence(
                link.path, title.line if title else link.test.line, title_of(link.test), note="its title"
            )
            evidence = [sight.evidence("this asserts what the title says"), quote, quote_rule(rule)]
            fix = f"Make the test state and assert what {rule.id} says, or change {rule.id} if the test is right."
            return _contradicted(
                f"a test states and asserts the opposite of {rule.id}", evidence, fix, sight, rule
            )
    for sight, what, given, reason in differing:
        if not reason and sight.link in own:
            asserted = sight.assertion.expected
            evidence = [sight.evidence(f"asserted to be {asserted}"), quote_rule(rule, given)]
            fix = f"Assert {given}, or change {rule.id} if the {what} has changed."
            message = f"a test asserts the {what} {asserted} where {rule.id} gives {given}"
            return _contradicted(message, evidence, fix, sight, rule)
    return None


def _crossed(probe: Probe, demand: Demand) -> Finding:
    rule, sight = demand.rule, probe.sight
    if demand.prohibits:
        message = f"a test accepts {probe.reading.shown}, which {rule.id} forbids"
        said, fix = "to be accepted", "Assert that it is rejected"
    else:
        message = f"a test asserts that {rule.id} does not apply to {probe.reading.shown}"
        said, fix = f"not to be {sight.assertion.aspect}", "Assert that the rule applies"
    evidence = [
        sight.evidence(f"{probe.reading.shown} is {side_of(probe.limit)}, yet asserted {said}"),
        quote_rule(rule, probe.limit.threshold.text),
    ]
    return _contradicted(
        message, evidence, f"{fix}, or change {rule.id} if the limit has moved.", sight, rule
    )


def _contradicted(message: str, evidence: list[Evidence], fix: str, sight: Sight, rule: Rule) -> Finding:
    basis = (rule.meaning, sight.link.test.body)
    return found("contradicted", "blocker", message, evidence=evidence, fix=fix, basis=basis, rule=rule.id)


def _suspicion(
    crossed: Sequence[tuple[Probe, Doubt | None]],
    differing: Sequence[Difference],
    sights: Sequence[Sight],
    demand: Demand,
) -> Weakness | None:
    """What looks like a contradiction is worth a warning, unless some assertion does hold the rule."""
    right = "reject" if demand.prohibits else "accept"
    held = any(sight.outcome == right for sight in sights)
    for probe, doubt in crossed:
        unread = any(s.outcome == "other" and s.link is probe.sight.link for s in sights)
        if doubt and (doubt.chance == "likely" or (doubt.chance == "open" and not held and not unread)):
            note = f"{probe.reading.shown} looks {side_of(probe.limit)}, but {doubt.reason}"
            fix = f"Assert {proof_of(demand)}. If the test is about another case, name that case in the rule."
            return Weakness("may be contradicted by a test", probe.sight.evidence(note), fix, 0.6)
    for sight, what, given, reason in differing:
        note = f"asserted to be {sight.assertion.expected}; {reason}"
        fix = f"Add a test that asserts {given}."
        return Weakness(f"gives the {what} {given}, which no test asserts", sight.evidence(note), fix, 0.8)
    return None


def _weak(weak: Sequence[tuple[Rule, Weakness]], whole: bool) -> Finding:
    rule, shortfall = weak[0]
    name = rule.parent if whole and len({part.message for _, part in weak}) == 1 else rule.id
    return found(
        "weak",
        "warning",
        f"{name} {shortfall.message}",
        evidence=[shortfall.evidence, quote_rule(rule)],
        fix=shortfall.fix,
        basis=[part.meaning for part, _ in weak],
        rule=name,
        confidence=shortfall.confidence,
    )


def _boundary(links: Sequence[Link], demand: Demand) -> Finding | None:
    """Only where the tests' values are in sight: a constant from another file may be the limit itself."""
    assertions = [assertion for link in links for assertion in link.test.assertions]
    if not demand.limits or any(assertion.varies for assertion in assertions):
        return None
    inputs = {given for link in links for given in link.test.inputs}.union(*[a.inputs for a in assertions])
    for limit in demand.limits:
        readings = [reading for reading in readings_of(inputs, limit, demand) if reading.named]
        names = {reading.source.name for reading in readings}
        hidden = any(not i.numeric and i.unit != "character" and i.name in names for i in inputs)
        hidden |= any(a.operation and not a.inputs for a in assertions)
        scales = (1, *other_scales(limit.threshold.unit))
        values = {reading.value for reading in readings_of(inputs, limit, demand)}
        values |= {float(given.value) for given in inputs if given.numeric}
        if (
            readings
            and not hidden
            and not any(abs(v - limit.value * s) <= min(s, 1) for v in values for s in scales)
        ):
            rule, text = demand.rule, limit.threshold.text
            nearest = min(readings, key=lambda reading: (abs(reading.value - limit.value), reading.shown))
            return found(
                "untested-boundary",
                "info",
                f"no test of {rule.id} tries a value at its limit",
                evidence=[quote_rule(rule, text, f"the nearest value tried is {nearest.shown}")],
                fix=f"Add a case at {limit.threshold.value} and one just past it.",
                basis=[rule.meaning],
                rule=rule.id,
                confidence=0.8,
            )
    return None
