"""Words, their stems, and tables of them."""

import re
from functools import lru_cache

_WORD = re.compile(r"\d+(?:\.\d+)?|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
# Nouns that no ending leads back to their verb.
_VERBS = {
    "registration": "register",
    "application": "apply",
    "submission": "submit",
    "subscription": "subscribe",
    "prescription": "prescribe",
    "admission": "admit",
    "redemption": "redeem",
    "delivery": "deliver",
    "extension": "extend",
    "closure": "close",
    "sale": "sell",
}
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ions", "ion", "als", "al", "ed", "es", "s")


def table(text: str) -> frozenset[str]:
    """A table of single words."""
    return frozenset(text.split())


def singular(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) and word[2:] else word


def phrases(text: str) -> frozenset[str]:
    """A table of phrases, with commas between them."""
    return frozenset(" ".join(phrase.split()) for phrase in text.split(",") if phrase.strip())


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """The lower-case words and numbers of a sentence or of an identifier in any style."""
    return tuple([word.lower() for word in _WORD.findall(text)])


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """The same for "withdraws" and "withdrawal", or "close" and "closed". It need not be a word."""
    word = _VERBS.get(word.removesuffix("s"), word)
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith(("ss", "us")):
            word = word[: -len(ending)]
            break
    if len(word) > 3 and (word[-1] == "e" or (word[-1] == word[-2] and word[-1].isalpha())):
        word = word[:-1]
    return word[:-2] if len(word) > 5 and word.endswith("at") else word  # "validate" and "validation"


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."
