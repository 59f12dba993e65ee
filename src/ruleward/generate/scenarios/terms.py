"""The words that carry a text's meaning, cut down so that their forms compare equal."""

import re

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios import lexicon as lex

_FUNCTION_WORDS = (
    lex.DETERMINERS
    | lex.PRONOUNS
    | lex.PREPOSITIONS
    | lex.PARTICLES
    | lex.RELATIVES
    | lex.SUBORDINATORS
    | lex.CONJUNCTIONS
    | lex.ADVERBS
    | lex.AUXILIARIES
    | lex.table("be been being more less fewer least most exactly there own other same system systems")
)
_ENDINGS = ("ation", "ment", "ion", "ing", "al", "ed", "e")


def stems(text: str) -> set[str]:
    found = re.findall(r"[^\W\d_]{2,}", text.lower())
    return {_stem(word) for word in found if word not in _FUNCTION_WORDS}


def _stem(word: str) -> str:
    word = english.base_of(word, "ed") or english.base_of(word, "ing") or english.singular_word(word)
    ending = next((each for each in _ENDINGS if word.endswith(each) and len(word) - len(each) > 2), "")
    return re.sub(r"(.)\1$", r"\1", word.removesuffix(ending))
