"""GRL's tokens, cut exactly where Grule's lexer cuts them."""

import re
from bisect import bisect_right
from itertools import accumulate, chain

from ruleward.readers.grl.literals import STRING, first_foreign

KEYWORDS = frozenset({"rule", "when", "then", "salience", "true", "false", "nil"})
OPERATORS = frozenset({"*", "/", "%", "+", "-", "&", "|", "<", "<=", ">", ">=", "==", "!=", "&&", "||"})
ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/="})
_SYMBOLS = OPERATORS | ASSIGNMENTS | frozenset("!.,;{}()[]")

# A name takes every character outside ASCII, and is vetted afterwards: Grule's own ranges
# would cost more to compile than a file costs to read.
_TOKEN = re.compile(
    r"""((?:[ \t\n]++|//[^\n]*+|/\*.*?\*/)*+)(
        [.,;{}()\[\]](?![0-9])
      | [eEpP][+-][0-9]++
      | [^\0-@\[-`{-\x7f][^\0-/:-@\[-^`{-\x7f]*+
      | """
    + STRING
    + r"""
      | 0[xX](?:[0-9a-fA-F]++(?:\.[0-9a-fA-F]*+)?|\.[0-9a-fA-F]++)[pP][+-]?[0-9]++
      | 0[xX][0-9a-fA-F]++
      | 0[0-7]++
      | (?:(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?
      | (?:["']|/\*).*
      | [-+*/<>=!]= | && | \|\| | . | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
_QUOTE_WIDTH = 200


class Tokens:
    """Parallel lists that end in "end". A kind is a keyword, a symbol, a literal's type, "name" or "bad"."""

    def __init__(self, text: str) -> None:
        pieces = list(chain.from_iterable(_TOKEN.findall(text)))
        self.text = text
        self.words: list[str] = pieces[1::2]
        self.offsets = list(accumulate(map(len, pieces)))[::2]
        kinds = {word: _kind(word) for word in set(self.words)}
        self.kinds = [kinds[word] for word in self.words]
        last = self.kinds.index("end") - 1
        if last >= 0 and self.kinds[last] == "string" and not re.fullmatch(STRING, self.words[last], re.S):
            self.kinds[last] = "bad"

    def end(self, index: int) -> int:
        return self.offsets[index] + len(self.words[index])


class Lines:
    """Turns offsets in a text into lines and columns, both from 1."""

    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def quote(self, offset: int) -> str:
        """The line at `offset`; of a very long line, the part around it."""
        line, column = self.place(offset)
        text = self._lines[line - 1]
        start = max(0, column - _QUOTE_WIDTH // 2) if len(text) > _QUOTE_WIDTH else 0
        return text[start : start + _QUOTE_WIDTH].strip()


def _kind(word: str) -> str:
    if word in _SYMBOLS:
        return word
    if not word:
        return "end"
    if word[0] in "\"'":
        return "string"
    if word[0] in ".0123456789":
        marks = ".pP" if word[:2] in ("0x", "0X") else ".eE"
        return "float64" if any(mark in word for mark in marks) else "int64"
    if word.lower() in KEYWORDS:
        return word.lower()
    return "name" if first_foreign(word) is None else "bad"
