"""A quick look for rule ids in Markdown that is not read as a document."""

import re

from ruleward.readers.common.text import decode, is_generated

_OPENING_ID = re.compile(
    r"^[ \t>]{0,12}(?:[-*+|]|#{1,6}|\d{1,4}[.)])?[ \t*_`\[]{0,8}"
    r"([A-Z]{1,10}(?:(?:-[A-Z]{1,12}){0,3}-?\d{1,6}[a-z]?|(?:-[A-Z]{2,20}){2,6}))(?![\w-])",
    re.M,
)
_OBLIGATION = re.compile(r"\b(?:must|shall|should|may|can|cannot|never|only)\b", re.I)
_REACH = 240  # characters after the id, which takes in the sentence under a heading


def read_defined_ids(data: bytes) -> tuple[tuple[str, int], ...]:
    """Each id that opens a line and is followed by an obligation, with its line."""
    text = decode(data)
    if is_generated(text):
        return ()
    defined: dict[str, int] = {}
    line, counted = 1, 0
    for match in _OPENING_ID.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        if _OBLIGATION.search(text, match.end(), match.end() + _REACH):
            defined.setdefault(match[1], line)
    return tuple(defined.items())
