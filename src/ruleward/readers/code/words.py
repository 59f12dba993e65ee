"""The words in names."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@lru_cache(maxsize=1 << 16)
def words_of(text: str) -> tuple[str, ...]:
    """`maxVATRate` and `MAX_VAT_RATE` both give ("max", "vat", "rate")."""
    return tuple(word.lower() for word in _WORD.findall(text))


def folded(name: str) -> str:
    """One spelling for a name, whichever casing convention it follows."""
    return name.replace("_", "").lstrip("#").lower() or name


def is_shouted(name: str) -> bool:
    return len(name) > 1 and name.isupper() and name.replace("_", "").isalnum()
