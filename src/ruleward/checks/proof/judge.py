"""Judges one family of rules: `contradicted`, `weak` and `untested-boundary`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ruleward.checks.proof import weakness
from ruleward.checks.proof.boundary import untested_boundary
from ruleward.checks.proof.constants import Difference, differences
from ruleward.checks.proof.crossing import Doubt, crossings
from ruleward.checks.proof.demand import Demand, demand_of
from ruleward.checks.proof.measures import readings_of
from ruleward.checks.proof.probes import Probe, probes_of
from ruleward.checks.proof.returns import read_returns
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
    sights: Sequence[Sight] = sights_of(links, demand)
    if lacking := weakness.of_assertions(links, sights, demand):
        return lacking
    if not sights:
        return None
    probes: Sequence[Probe] = probes_of(sights, demand)
    sights, probes = read_returns(sights, probes, demand)
    own = [sight for sight in sights if _is_own(sight.link, demand.rule)]
    crossed = [(p, doubt) for p, doubt in crossings(probes, demand) if not _suits(p, demand.rule, siblings)]
    differing = [  # A default is asserted on the field that it is of, which tells the parts apart.
        difference
        for difference in differences(sights, probes, demand)
        if difference.what == "default" or _is_own(difference.sight.link, demand.rule)
    ]
    return (
        _contradiction(crossed, differing, own, demand)
        or _suspicion(crossed, differing, sights, demand)
        or weakness.of_outcomes(sights, probes, demand)
        or untested_boundary(links, demand)
    )


def _is_own(link: Link, rule: Rule) -> bool:
    """A test of the whole family may be about any one part of it."""
    return link.via != "parent" or rule.parent == rule.id


def _suits(probe: Probe, rule: Rule, siblings: Sequence[Demand]) -> bool:
    """Whether another part of the family lets through what this assertion accepts."""
    if _is_own(probe.sight.link, rule):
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
    sights: Sequence[Sight],
    demand: Demand,
) -> Finding | None:
    rule = demand.rule
    for probe, doubt in crossed:
        if not doubt:
            return _crossed(probe, demand)
    for _, of_one_test in groupby(sights, key=lambda sight: id(sight.link)):
        if sight := opposed_by_title(list(of_one_test), demand):
            return _opposed(sight, rule)
    for sight, what, given, reason in differing:
        if not reason:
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


def _opposed(sight: Sight, rule: Rule) -> Finding:
    link, title = sight.link, title_of(sight.link.test)
    line = next((mention.line for mention in link.test.mentions if mention.text == title), link.test.line)
    evidence = [
        sight.evidence("this asserts what the title says"),
        Evidence(link.path, line, title, note="the test's title"),
        quote_rule(rule),
    ]
    fix = f"Make the test state and assert what {rule.id} says, or change {rule.id} if the test is right."
    return _contradicted(f"a test states and asserts the opposite of {rule.id}", evidence, fix, sight, rule)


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
