"""A test whose title restates a rule with the opposite outcome, and whose assertions agree with the title."""

from collections.abc import Sequence

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand
from ruleward.checks.proof.sight import Sight, title_of
from ruleward.model.outcomes import ACCEPTING, NEGATIONS, REJECTING
from ruleward.model.tests import TestCase
from ruleward.model.words import stem, words

_SITUATING = frozenset({"when", "with", "without", "if", "for", "as", "given", "while", "after", "unless"})
_LEADING = frozenset(
    {"test", "it", "should", "does", "do", "will", "doesn", "don", "won", "system", "always"}
)


def opposed_by_title(sights: Sequence[Sight], demand: Demand) -> Sight | None:
    """Given one test's assertions, the one that bears its title out."""
    link = sights[0].link
    own = [sight for sight in sights if not sight.assertion.conditional]
    wrong = "accept" if demand.prohibits else "reject"
    against = [sight for sight in own if sight.outcome == wrong or (demand.stance == "do" and _denies(sight))]
    if not against or demand.stance == "hold" or any(sight.outcome not in (wrong, "other") for sight in own):
        return None
    if len(against) < len(own) and all(sight.tentative for sight in against):
        return None
    said = plain_title(link.test, demand)
    outcome = _outcome(said, demand)
    if outcome != wrong or not _is_plain(demand) or has_own_situation(link.test, demand):
        return None
    title, rule = _situation(said), _situation(_sentence(demand)) | demand.party
    optional = {stem(word.lower()) for limit in demand.limits for word in (limit.threshold.unit,)}
    optional |= {
        stem(word) for limit in demand.limits for word in words(limit.threshold.quantity)
    } - demand.subject
    actor = _situation(list(words(demand.rule.actor)))
    if title - actor - {demand.verb} <= rule and rule - optional - {demand.verb} <= title and len(rule) > 1:
        return against[0] if demand.stance in ("refuse", "admit") or demand.verb in title else None
    return None


def plain_title(test: TestCase, demand: Demand) -> list[str]:
    """The title's words without the rule's id."""
    said = list(words(title_of(test)))
    for name in (demand.rule.id, demand.rule.parent, demand.rule.author_id or ""):
        cited = list(words(name.rpartition("/")[2]))
        start = next((n for n in range(len(said)) if cited and said[n : n + len(cited)] == cited), None)
        if start is not None:
            del said[start : start + len(cited)]
    return [word for word in said if word not in _LEADING]


def has_own_situation(test: TestCase, demand: Demand) -> bool:
    """Whether a suite around the test sets up something that the rule does not speak of."""
    for suite in test.suite:
        said = words(suite)
        foreign = {stem(word) for word in said if word not in lexicon.GRAMMAR} - demand.vocabulary
        if foreign & lexicon.PRIVILEGES or (foreign and not _SITUATING.isdisjoint(said)):
            return True
    return False


def situation_of(demand: Demand) -> frozenset[str]:
    """The rule's condition, or what stands for one in "return 404 for an unknown order"."""
    rule = demand.rule
    return _situation(
        list(words(rule.action.partition(" for ")[2] if rule.condition == "always" else rule.condition))
    )


def synonyms_of(demand: Demand) -> frozenset[str]:
    """Other words for the rule's situation: "missing" where it says "does not exist"."""
    said = demand.vocabulary
    affirmed = "exist" in said and "already" not in said and NEGATIONS.isdisjoint(said)
    for marks, others in reversed(lexicon.SAME_SITUATIONS):
        if said & marks and not affirmed:
            return marks | others
    return frozenset()


def restates(test: TestCase, demand: Demand) -> bool:
    """Whether the title spells out the rule's whole condition."""
    condition = situation_of(demand)
    said, same = plain_title(test, demand), synonyms_of(demand)
    title = _situation(said)
    reworded = NEGATIONS.isdisjoint(said) and not title.isdisjoint(same - NEGATIONS - {"exist", "found"})
    return len(condition) > 1 and (condition - same if reworded else condition) <= title


def _is_plain(demand: Demand) -> bool:
    """Whether the rule has one verdict, which holds without exception and is not the system's to choose."""
    rule, said = demand.rule, words(demand.rule.normalized)
    optional = rule.modal == "MAY" and (
        demand.stance == "do" or not lexicon.SYSTEMS.isdisjoint(words(rule.actor))
    )
    verdicts = sum(word in lexicon.VERDICTS for word in said)
    restricts = not {"only", "unless", "except"}.isdisjoint(said)
    return not optional and not restricts and verdicts <= (demand.stance != "do")


def _denies(sight: Sight) -> bool:
    assertion = sight.assertion
    if assertion.relation in ("null", "empty"):
        return not assertion.negated and sight.outcome == "other"
    return assertion.negated and sight.outcome == "other" and assertion.relation != "compare"


def _sentence(demand: Demand) -> list[str]:
    rule = demand.rule
    action = list(words(rule.action))
    passive = action[:1] in (["be"], ["is"], ["are"])
    narrows = any(stem(word) in demand.qualifiers for word in words(rule.actor))
    actor = (
        words(rule.actor)
        if passive or narrows or any(map(str.isdigit, rule.actor)) or rule.actor[:4].lower() == "only"
        else ()
    )
    return [*actor, *action, *(words(rule.condition) if rule.condition != "always" else ())]


def _outcome(said: list[str], demand: Demand) -> str:
    """What the title says of the rule's action, from its first verb and any negation before that."""
    if sum(word in lexicon.VERDICTS or word in ("can", "cannot") for word in said) > 1:
        return "other"
    for position, word in enumerate(said):
        if word in lexicon.VERDICTS or word in ("can", "cannot") or stem(word) == demand.verb:
            negated = not NEGATIONS.isdisjoint(
                said[max(position - 2, 0) : position + (2 if word == "can" else 0)]
            )
            return "accept" if (word in REJECTING or word == "cannot") == negated else "reject"
    return "other"


def _situation(said: list[str]) -> frozenset[str]:
    """The telling words, with comparisons as signs and without the verdict and its negation."""
    found = set()
    for position, word in enumerate(said):
        following = said[position + 1 : position + 3]
        if word in NEGATIONS:
            leads = position == 0 or any(w in REJECTING or w in ACCEPTING for w in following)
            found |= set() if leads else {"not"}
        elif word in lexicon.ABOVE or word in lexicon.BELOW:
            found.add(">" if word in lexicon.ABOVE else "<")
        elif word in ("from", "by") or (word not in lexicon.GRAMMAR and word not in lexicon.VERDICTS):
            found.add(stem(word))
    return frozenset(found)
