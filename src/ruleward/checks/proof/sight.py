"""One assertion of one citing test, as it bears on a rule."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import PARTICIPLES, Demand, content
from ruleward.checks.proof.measures import kind_of
from ruleward.model.findings import Evidence
from ruleward.model.outcomes import REJECTING
from ruleward.model.tests import Assertion, Link, Outcome, TestCase
from ruleward.model.words import stem, words

_LINKING = frozenset({"is", "was", "has", "been", "get", "did"})


class Sight(NamedTuple):
    link: Link
    assertion: Assertion
    outcome: Outcome
    on_verb: bool  # it asserts that the rule's own verb happened, or did not: `.closed`
    doubt: str = ""  # why the outcome is only likely
    faint: bool = False  # it accepts only in that the call returned

    @property
    def tentative(self) -> bool:
        return self.faint or self.assertion.tentative

    def evidence(self, note: str) -> Evidence:
        quote, subject = self.assertion.quote, self.assertion.subject
        return Evidence(self.link.path, self.assertion.line, quote, subject if subject in quote else "", note)

    @property
    def call(self) -> str:
        """What was called, without its owner or route."""
        return self.assertion.operation.partition(" ")[0].rpartition(".")[2]


def sights_of(links: Iterable[Link], demand: Demand) -> list[Sight]:
    return [_sight(link, assertion, demand) for link in links for assertion in link.test.assertions]


def title_of(test: TestCase) -> str:
    return test.title or test.name


def told_by(test: TestCase) -> tuple[str, ...]:
    """The words of a test's name, title and suites."""
    return words(" ".join((*test.suite, test.name, test.title)))


def acts_on_subject(sight: Sight, demand: Demand, callee: str = "") -> bool:
    """Whether the call under assertion is the one that the rule is about, and no step of the set-up."""
    name, _, route = (sight.assertion.operation or callee).partition(" ")
    owner, _, call = name.rpartition(".")
    said = [stem(word) for word in words(call) if word not in lexicon.GRAMMAR]
    if sight.on_verb:
        return True
    if not REJECTING.isdisjoint(words(call)) and call != sight.assertion.aspect:
        return False
    telling = [word for word in said if word not in lexicon.GENERIC and word not in REJECTING]
    around = {word for word in content(f"{owner} {route}") - lexicon.GENERIC if not word.isdigit()}
    if demand.verb:
        return demand.verb in (*said[:2], *content(route)) or (not telling and demand.verb in around)
    if len(said) == 1 and said[0] in lexicon.HANDLING and _limits_bulk(demand):
        return True
    if telling:
        known = all(word in demand.vocabulary for word in telling)
        measured = {word for limit in demand.limits for word in content(limit.threshold.quantity)}
        checks = said[0] in lexicon.CHECKING and measured.issuperset(telling)
        is_actor = len(said) > 1 and content(demand.rule.actor).issuperset(said)  # "`listProducts` MUST"
        return (
            said[0] in demand.subject
            or checks
            or is_actor
            or (known and (not demand.subject.isdisjoint(telling) or _is_purpose(telling, demand)))
        )
    if route:
        last = [word for word in words(route) if not word.isdigit() and word != "id"][-1:]
        return bool(last) and stem(last[0]) in demand.subject
    return bool(call) and (not around or not around.isdisjoint(demand.subject))


def _is_purpose(telling: list[str], demand: Demand) -> bool:
    """`open_account` for "at least 18 to open an account", and `pay` for "the amount of a payment"."""
    purpose = content(demand.rule.action.partition(" to ")[2] or demand.rule.actor.partition(" of ")[2])
    return demand.stance == "hold" and purpose == set(telling)


def _limits_bulk(demand: Demand) -> bool:
    """Whether the rule limits a thing's size or weight, and names no way of handling it."""
    bulky = any(kind_of(limit.threshold.unit) in ("size", "mass") for limit in demand.limits)
    return bulky and demand.vocabulary.isdisjoint(lexicon.HANDLING - {"accept"})


def _is_possibility(aspect: str, demand: Demand) -> bool:
    """`is_refundable`, for a rule that refuses refunds."""
    said = [word for word in words(aspect) if word not in _LINKING]
    if demand.stance != "refuse" or len(said) != 1 or not said[0].endswith("able"):
        return False
    return stem(said[0].removesuffix("able")) in demand.subject


def _is_owed(names: set[str], demand: Demand) -> bool:
    """`requires_approval` and `free_shipping` name what a rule says is owed."""
    action = [stem(word) for word in words(demand.rule.action) if word not in lexicon.GRAMMAR]
    if demand.stance != "do" or not action or action[0] not in lexicon.OWING:
        return False
    return len(names) > 1 and action[-1] in names and names - lexicon.OWING <= set(action)


def _sight(link: Link, assertion: Assertion, demand: Demand) -> Sight:
    if assertion.relation == "true" and assertion.outcome == "other":
        said = [word for word in words(assertion.aspect) if word not in _LINKING]
        names = {stem(word) for word in said}
        is_call = assertion.operation.partition(" ")[0].rpartition(".")[2] == assertion.aspect
        if _is_possibility(assertion.aspect, demand):
            return Sight(link, assertion, "reject" if assertion.negated else "accept", True)
        if _is_owed(names, demand):
            sight = Sight(link, assertion, "reject" if assertion.negated else "accept", True)
            alone = {sight.call, assertion.aspect}.issuperset(link.test.calls)
            acts = sight.call not in link.test.calls[:1]  # What is asserted on is itself a later step.
            return sight._replace(doubt="" if alone and not acts else "another step may have settled it")
        if said and names <= demand.subject | lexicon.GENERIC and (demand.verb in names or not demand.verb):
            # A call that merely returns something true may be returning its refusal.
            decided = (assertion.expected or assertion.negated) if is_call else said[-1].endswith(PARTICIPLES)
            if decided and not names.isdisjoint(demand.subject):
                return Sight(link, assertion, "reject" if assertion.negated else "accept", bool(demand.verb))
    return Sight(link, assertion, assertion.outcome, False)
