"""Files that end in `.grl` and were written for something other than Grule."""

import re

from ruleward.readers.grl.faults import Refusal
from ruleward.readers.grl.lexer import Tokens

# Words of rust-rule-engine and Drools: after a rule's name, and at the top of a file.
_ATTRIBUTES = (
    "no-loop",
    "lock-on-active",
    "agenda-group",
    "activation-group",
    "date-effective",
    "date-expires",
)
_DECLARATIONS = frozenset({"defmodule", "query", "declare", "global"})
_AFTER_NAME = ("string", "salience", "{")
_EXCLUDE = "If it is not meant for Grule, list it under `exclude` in ruleward.yaml."


def other_dialect(tokens: Tokens, refusal: Refusal) -> Refusal | None:
    """One refusal for the whole file, in place of the first of its many syntax errors."""
    kinds, words, text = tokens.kinds, tokens.words, tokens.text
    after = [index + 1 for index, kind in enumerate(kinds) if kind == "rule"]
    names = [index for index in after if kinds[index] == "string"]
    # A quoted name among bare ones is only a slip.
    if names and not any(kinds[index] == "name" and kinds[index + 1] in _AFTER_NAME for index in after):
        fix = "For Grule, write each name as one bare word."
        return _dialect("quoted rule names", fix, tokens.offsets[names[0]], words[names[0]])
    for attribute in _ATTRIBUTES:
        if text.startswith(attribute, refusal.offset):
            return _dialect(f"`{attribute}`", "Grule has no such attribute.", refusal.offset, attribute)
    word = re.match(r"\w*", text[refusal.offset : refusal.offset + 20])
    if word and word[0] in _DECLARATIONS and refusal.cause.startswith("expected `rule`"):
        return _dialect(f"`{word[0]}`", "A Grule file holds only rules.", refusal.offset, word[0])
    return None


def _dialect(sign: str, otherwise: str, offset: int, mark: str) -> Refusal:
    cause = f"this looks like another engine's dialect of GRL ({sign}), which Grule does not load"
    return Refusal(cause, f"{_EXCLUDE} {otherwise}", offset, mark)
