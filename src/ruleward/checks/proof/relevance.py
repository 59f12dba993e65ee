"""Tests that assert something, but nothing on what their rule does.

Code is often named otherwise than its rule, so that a test shares no word with it is never enough.
"""

from collections.abc import Sequence

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand, content
from ruleward.checks.proof.sight import Sight
from ruleward.model.words import words


def is_beside_the_point(sights: Sequence[Sight], demand: Demand) -> bool:
    if all(_only_finds_a_name(sight) for sight in sights):
        return True
    if demand.stance == "refuse":
        return not any(_may_refuse(sight, demand) for sight in sights) and _said(sights).isdisjoint(
            demand.vocabulary - lexicon.EVERYONE | lexicon.OUTCOMES
        )
    if demand.stance == "do" and demand.verb in lexicon.SIDE_EFFECTS:
        # That the call went well does not show that it sent or recorded anything.
        if any(sight.outcome != "accept" or sight.link.via == "parent" for sight in sights):
            return False
        said = _said(sights)
        effect = demand.subject - {demand.verb} - lexicon.TIMING
        return said.isdisjoint(lexicon.SIDE_EFFECTS) and not effect <= said - _acts(sights)
    return False


def _only_finds_a_name(sight: Sight) -> bool:
    """`assert withdraw is not None`, in a test that calls nothing."""
    assertion = sight.assertion
    exists = assertion.relation == "null" and assertion.negated and sight.outcome == "other"
    return exists and not sight.link.test.calls and assertion.subject == assertion.aspect


def _may_refuse(sight: Sight, demand: Demand) -> bool:
    """Anything but a plain value, asserted of a call that is given nothing past the rule's limits."""
    assertion = sight.assertion
    expected = assertion.expected or ""
    if sight.outcome != "other" or assertion.relation != "equal" or assertion.negated:
        return True
    if expected in ("", "0", "-1") or expected.isupper() or len(words(expected)) > 3 or " " in expected:
        return True
    values = [float(given.value) for given in sight.link.test.inputs if given.numeric]
    return any(limit.bites(value) is not False for limit in demand.limits for value in values)


def _said(sights: Sequence[Sight]) -> frozenset[str]:
    texts = [call for sight in sights for call in sight.link.test.calls]
    for assertion in (sight.assertion for sight in sights):
        texts += [assertion.quote, assertion.subject, assertion.operation]
        texts += [f"{given.name} {given.value}" for given in assertion.inputs]
    return frozenset().union(*map(content, texts))


def _acts(sights: Sequence[Sight]) -> frozenset[str]:
    """The verbs of the calls under assertion: in "record every withdrawal", `withdraw` is only the occasion."""
    return frozenset().union(*[content(" ".join(words(sight.call)[:1])) for sight in sights])
