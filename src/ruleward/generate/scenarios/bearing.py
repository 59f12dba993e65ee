"""Which rules of a context bear on a requirement, and which scenarios of theirs exercise it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios.draft import Statement
from ruleward.generate.scenarios.lexicon import PEOPLE, VERBS
from ruleward.generate.scenarios.sentence import obligations
from ruleward.generate.scenarios.story import Story
from ruleward.generate.scenarios.terms import stems


class _Activity(NamedTuple):
    names: set[str]
    involves: set[str]  # a rule on one of these bears on the activity without naming it


_MONEY = "transaction amount balance account funds currency"
_SECRETS = "password credentials pin"
_ACTIVITIES = [
    _Activity(stems(names), stems(involves))
    for names, involves in {
        "pay payment checkout": "transaction amount card cvv charge currency funds purchase order visa mastercard",
        "refund": "",
        "withdraw withdrawal": _MONEY,
        "transfer": f"{_MONEY} recipient beneficiary iban",
        "deposit": _MONEY,
        "login authenticate": f"{_SECRETS} session lock account",
        "signup register registration": f"{_SECRETS} email username age",
        "reset recover": _SECRETS,
        "upload attach attachment": "file size format",
        "lend borrow": "loan overdue fine renew",
        "booking reserve reservation": "appointment slot",
    }.items()
]
# These come up in many activities, so they widen a subject and rule nothing out.
_ORDERING = _Activity(stems("cart basket checkout"), stems("order quantity stock shipping discount coupon"))
# Words that say nothing of what a rule is about.
_EVERYWHERE = stems(
    """reject refuse accept allow permit prevent require provide support display show use able ensure exceed
    valid request want need new time data information include contain create update make business rule
    process manage get know see attempt fail hour minute day month year """
    + " ".join(PEOPLE)
)
_FRAME = stems("try submit handle ask receive occur")
_ONE_WORD = {
    r"\b(?:log|sign)(?:s|ged|ed|ging|ing)?[ -]?in(?:to)?\b": "login",
    r"\bsign(?:s|ed|ing)?[ -]?up\b|\b(?:creat|open)\w* (?:an? |their )?(?:new )?account\b": "signup",
    r"\b(?:at|during) checkout\b": "",
    r"\b(?:plac|submit|creat)\w* (?:an? |the |their )?orders?\b": "cart order",
    r"\b(?:registered|authenticated|login) (?=(?:user|customer|member)s?\b)": "",
}


def subject_of(requirement: str, story: Story) -> str:
    """Of a story's benefit only the deeds count: its nouns, such as "my account", lead everywhere."""
    verbs = (english.base_of(word, "ed") or word for word in story.benefit.split())
    return " ".join([requirement, story.goal, *(verb for verb in verbs if verb in VERBS)])


def bearing_on(subject: str, rules: Sequence[Statement]) -> list[Statement]:
    """Rules on the subject's own things or on those of its activity, and not on some other activity."""
    own = topic_words(subject)
    doing = [each for each in _ACTIVITIES if each.names & own]
    wanted = own.union(*(a.names | a.involves for a in (*_ACTIVITIES, _ORDERING) if a.names & own))

    def bears(rule: Statement) -> bool:
        words = topic_words(rule.text) - _modifiers(rule.text)
        named = [each for each in _ACTIVITIES if each.names & words]
        elsewhere = doing and named and not any(each in doing for each in named)
        return len(words & own) > 1 if elsewhere else bool(words & wanted)

    return [rule for rule in rules if bears(rule)]


def same_action(one: str, other: str) -> bool:
    """Whether two When steps speak of one deed."""
    ours, theirs = occasion_words(one), occasion_words(other)
    return (
        one == other or bool(ours & theirs) or any(a.names & ours and a.names & theirs for a in _ACTIVITIES)
    )


def occasion_words(when: str) -> set[str]:
    return topic_words(when) - _FRAME


def topic_words(text: str) -> set[str]:
    for spellings, word in _ONE_WORD.items():
        text = re.sub(spellings, word, text, flags=re.I)
    return stems(text) - _EVERYWHERE


def _modifiers(text: str) -> set[str]:
    """ "Guests cannot leave product reviews" is about reviews, and not about products."""
    found: set[str] = set()
    for rule in obligations(text):
        if rule.subject and english.is_person(rule.subject) and rule.force != "must":
            thing = english.core(english.verb_and_rest(rule.phrases[0])[1])
            found |= (
                stems(thing.rpartition(" ")[0]) if " and " not in thing and " or " not in thing else set()
            )
    return found.difference(*(each.names for each in _ACTIVITIES))
