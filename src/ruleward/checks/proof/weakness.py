"""Ways in which the tests that cite a rule fall short of proving it."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand, Limit
from ruleward.checks.proof.measures import other_scales
from ruleward.checks.proof.probes import (
    DISTINCTIVE,
    FAR,
    Probe,
    edge_of,
    is_anchored,
    is_near,
    is_relevant,
    peers_of,
)
from ruleward.checks.proof.relevance import is_beside_the_point
from ruleward.checks.proof.sight import Sight, title_of
from ruleward.model.findings import Evidence
from ruleward.model.outcomes import NEGATIONS, REJECTING, outcome_of
from ruleward.model.tests import Link
from ruleward.model.words import stem, words


class Weakness(NamedTuple):
    message: str  # follows the rule's id
    evidence: Evidence
    fix: str
    confidence: float = 1.0


def of_citations(links: Sequence[Link], name: str) -> Weakness:
    link = links[0]
    where = "a file's header" if link.via == "header" else "a range of ids"
    return Weakness(
        f"is cited only in {where}",
        Evidence(link.path, link.line, link.quote, note="this does not say which test proves it"),
        f"Put {name} in the name, title or comment of the test that proves it.",
    )


def of_assertions(links: Sequence[Link], sights: Sequence[Sight], demand: Demand) -> Weakness | None:
    if not sights:
        if _asks_only_to_run(links, demand):
            return None
        link = links[0]
        evidence = Evidence(link.path, link.line, link.quote, note=f"`{title_of(link.test)}` asserts nothing")
        return Weakness("is cited by no test that asserts anything", evidence, f"Assert {proof_of(demand)}.")
    if all(sight.assertion.conditional for sight in sights):
        return Weakness(
            "is asserted only under a condition",
            sights[0].evidence("the test passes if this is never reached"),
            "Move the assertion out of the `if` or `catch`, or assert the condition too.",
        )
    return None


def of_outcomes(sights: Sequence[Sight], probes: Sequence[Probe], demand: Demand) -> Weakness | None:
    if not probes and is_beside_the_point(sights, demand):
        note = "this does not show what the rule states"
        message = "is cited by no test that asserts on its action"
        return Weakness(message, sights[0].evidence(note), f"Assert {proof_of(demand)}.", 0.7)
    if demand.prohibits:
        return _misplaced_limit(sights, probes, demand) or _happy_path(sights, probes, demand)
    if demand.stance == "admit":
        return _refuses_the_allowed(sights, probes, demand)
    if demand.stance == "do" and all(sight.on_verb and sight.outcome == "reject" for sight in sights):
        note = "this is the case in which nothing happens"
        return Weakness(
            "is never asserted to take effect", sights[0].evidence(note), f"Assert {proof_of(demand)}.", 0.8
        )
    return None


def proof_of(demand: Demand) -> str:
    """Completes "Assert ..."."""
    if demand.prohibits and demand.limits:
        limit = demand.limits[0]
        return f"that a value {side_of(limit)} is rejected"
    return "that the forbidden case is refused" if demand.prohibits else "the outcome that the rule states"


def side_of(limit: Limit) -> str:
    threshold = limit.threshold
    amount = f"{threshold.value} {threshold.unit}".strip().replace(" %", "%")
    amount += "s" if threshold.unit.islower() and len(threshold.unit) > 2 and threshold.value != "1" else ""
    inclusive = ("=" in threshold.comparison) == limit.applies_when
    return f"{'at or ' if inclusive else ''}{'above' if limit.is_upper else 'below'} {amount}"


def _asks_only_to_run(links: Sequence[Link], demand: Demand) -> bool:
    """Where a rule asks that something be let through, a call that does not raise shows it."""
    return demand.stance == "admit" and any(outcome_of(title_of(link.test)) == "accept" for link in links)


def _refuses_the_allowed(sights: Sequence[Sight], probes: Sequence[Probe], demand: Demand) -> Weakness | None:
    """No proof, as the call may be refused on other grounds."""
    if not demand.exact or any(sight.outcome != "reject" for sight in sights):
        return None
    for probe in probes:
        if probe.bites and probe.reading.named and is_relevant(probe, demand):
            note = f"{probe.reading.shown} is {side_of(probe.limit)}, yet asserted to be rejected"
            fix = f"Add a test that asserts that a value {side_of(probe.limit)} is accepted."
            return Weakness("may be contradicted by a test", probe.sight.evidence(note), fix, 0.7)
    return None


def _happy_path(sights: Sequence[Sight], probes: Sequence[Probe], demand: Demand) -> Weakness | None:
    if any(sight.outcome == "reject" or sight.assertion.relation == "helper" for sight in sights):
        return None
    others = [sight for sight in sights if sight.outcome == "other" and not _only_exists(sight)]
    titles = [word for sight in sights for word in words(title_of(sight.link.test))]
    negative = any(
        word in NEGATIONS or word in REJECTING or stem(word) in lexicon.NEGATIVE for word in titles
    )
    accepted = [sight for sight in sights if sight.outcome == "accept"]
    tried = {id(probe.sight) for probe in probes if probe.reading.named and probe.bites is False}
    within = all(id(sight) in tried for sight in sights) and not any(probe.bites for probe in probes)
    explicit = demand.stance == "refuse"
    if not others:
        shown = accepted and (explicit or not negative or accepted[0].on_verb or bool(demand.limits))
        weak = bool(shown) or (explicit and not negative)
    else:
        succeeds = any(not sight.tentative for sight in accepted) and not any(map(_may_deny, others))
        weak = (within and demand.exact and (explicit or not negative)) or (
            explicit and succeeds and not negative
        )
    if not weak:
        return None
    sight = (accepted or sights)[0]
    note = "asserted to succeed; no citing test asserts a refusal" if accepted else "this shows no refusal"
    return Weakness(
        "has only a happy path", sight.evidence(note), f"Add a test that asserts {proof_of(demand)}.", 0.9
    )


def _only_exists(sight: Sight) -> bool:
    """`assert result is not None`, of the call that the rule is about."""
    assertion = sight.assertion
    return (
        assertion.relation == "null"
        and assertion.negated
        and assertion.aspect == sight.call
        and (not {"find", "get", "query", "validate", "check"}.intersection(words(sight.call)))
    )


def _may_deny(sight: Sight) -> bool:
    assertion = sight.assertion
    if assertion.negated or assertion.relation not in ("equal", "compare"):
        return not (assertion.relation == "null" and assertion.negated)
    return assertion.expected is not None and (assertion.expected == "0" or " " in assertion.expected)


def _misplaced_limit(sights: Sequence[Sight], probes: Sequence[Probe], demand: Demand) -> Weakness | None:
    """The tests refuse a value that the rule lets through, so they hold some other limit."""
    if not demand.exact or demand.qualifiers & lexicon.CUMULATIVE:
        return None
    explained = {id(probe.sight) for probe in probes if probe.bites is not False}
    refusals = {id(sight) for sight in sights if sight.outcome == "reject"}
    suspects = [p for p in probes if id(p.sight) in refusals and id(p.sight) not in explained]
    for probe in sorted(suspects, key=lambda p: abs(p.reading.value - p.limit.value))[:5]:
        sight = probe.sight
        peers = peers_of(probe, probes)
        if not is_relevant(probe, demand) or not _is_measure(probe, peers, demand):
            continue
        right = [p for p in peers if p.sight.outcome == "reject" and p.bites]
        alone = not right and refusals <= {id(peer.sight) for peer in peers}
        by_length = probe.limit.threshold.unit == "character"  # A text may be refused for what it holds.
        if alone or (
            not by_length and _is_nearest(probe, peers) and any(p.setting == probe.setting for p in right)
        ):
            return Weakness(
                "has a test that rejects a value within its limit",
                sight.evidence(
                    f"{probe.reading.shown} is not {side_of(probe.limit)}, yet asserted to be rejected"
                ),
                f"Assert {proof_of(demand)} and the nearest allowed value is not, or change the rule's limit.",
                0.8,
            )
    return None


def _is_measure(probe: Probe, peers: Sequence[Probe], demand: Demand) -> bool:
    reading, limit = probe.reading, probe.limit
    if not reading.scaled:
        scales = [scale for scale in other_scales(limit.threshold.unit) if limit.bites(reading.value / scale)]
        if any(limit.value and 0.5 < reading.value / scale / limit.value < 2 for scale in scales):
            return False
    repeats = [given for given in probe.sight.link.test.inputs if given.callee == reading.source.callee]
    asserted = {given for assertion in probe.sight.link.test.assertions for given in assertion.inputs}
    if any(given.name == reading.source.name and given not in asserted for given in repeats):
        return False  # Earlier calls may have used up the allowance.
    paired = is_near(edge_of(peers), limit.value, FAR) and abs(reading.value) >= DISTINCTIVE
    return reading.named or paired or is_anchored(probe, peers)


def _is_nearest(probe: Probe, peers: Sequence[Probe]) -> bool:
    """Zero and negative values are refused for reasons of their own."""
    distance = abs(probe.reading.value - probe.limit.value)
    accepted = [abs(p.reading.value - probe.limit.value) for p in peers if p.sight.outcome == "accept"]
    return distance <= abs(probe.limit.value) / 2 and all(distance < other for other in accepted)
