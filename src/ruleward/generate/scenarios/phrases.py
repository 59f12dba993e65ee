"""Cuts a predicate that names several outcomes into one verb phrase for each."""

from collections.abc import Iterator
from itertools import pairwise

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.english import bare, words
from ruleward.readers.common.quantities import find_amounts

# After "and", these start a second verb phrase far more often than they end a list of nouns.
_USUALLY_VERBS = lex.table(
    """alert block charge clear close display flag grant issue lock log mark move offer process prompt raise
    record redirect refresh release reset return set show sign stop store trigger update use"""
)


def verb_phrases(phrase: str, *, negated: bool) -> Iterator[str]:
    """One verb phrase for each outcome of "notify the sharer and return the funds"."""
    tokens, start = words(phrase), 0
    lower = [bare(word) for word in tokens]
    joints = ("or", "nor") if negated else ("and", "but")
    for at in range(1, len(tokens) - 1):
        left = lower[start:at]
        if (lex.RELATIVES | lex.SUBORDINATORS) & set(left) or tokens[at - 1].endswith(":") or "—" in left:
            break
        skip = (lower[at] in joints) + (lower[at + 1] == "then")
        listed = tokens[at - 1].endswith(",") and any(joint in lower[at:] for joint in joints)
        if lower[at] == "and" == joints[0] and _is_second_demand(tokens[start:at], tokens[at + 1 :]):
            yield _in_base_form(tokens[start:at])
            tokens[at], lower[at], start = "be", "be", at
        elif (lower[at] in joints or listed) and _starts_phrase(tokens[start:at], tokens[at + skip :]):
            yield _in_base_form(tokens[start:at])
            start = at + skip
    yield _in_base_form(tokens[start:])


def _is_second_demand(left: list[str], right: list[str]) -> bool:
    """ "Be PDF or JPEG and at most 10 MB" demands two things; "be over 0 and under 100" is one range."""
    return (
        left[:1] == ["be"] and not find_amounts(" ".join(left)) and limits.starts_with_limit(" ".join(right))
    )


def _in_base_form(tokens: list[str]) -> str:
    return english.base_form(" ".join(tokens).rstrip(","))


def _starts_phrase(left: list[str], right: list[str]) -> bool:
    if len(left) - english.verb_index(left) < 2 or len(right) < 2 or bare(right[0]) in lex.CONJUNCTIONS:
        return False
    at = english.verb_index(right)
    if english.joined_verbs(left, english.verb_index(left))[-1:] == [len(left) - 1] or at + 1 >= len(right):
        return False
    infinitive = any(one == "to" and english.is_verb(two) for one, two in pairwise(left))
    verb, after = english.first(english.base_form(right[at])), bare(right[at + 1])
    if infinitive or not english.is_verb(verb) or right[at].endswith(",") or right[at][:1].isupper():
        return False
    if verb in lex.VERBS or verb in ("be", "have") or after in lex.DETERMINERS | lex.PRONOUNS:
        return True
    in_list = any(word.endswith(",") for word in left)
    return (
        verb in _USUALLY_VERBS and after != bare(left[-1]) and not in_list and after not in lex.PREPOSITIONS
    )
