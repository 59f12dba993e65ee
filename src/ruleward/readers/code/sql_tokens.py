"""SQL as tokens, whatever its dialect or template language."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

_TOKEN = r"""(?xs)
    (?P<comment>--[^\n]*+|/\*.*?(?:\*/|\Z)|\{\#.*?(?:\#\}|\Z))
  | (?P<control>\{%[^%]{0,400}+%\}|\{\{-?\ ?(?:if|else|end|range)\b[^{}]{0,400}+\}\}|\$[a-z_]*+\$)
  | (?P<string>(?:N(?='))?'(?:[^']++|'')*+'?)
  | (?P<hole>\{\{[^{}]{0,400}+\}\}|[$\#]?\{[^{}]{0,400}+\}|%\(\w++\)[sd]|%[sdv]\b
      |\?\d*+|\$\d++|(?<!:):\w++|@\w++)
  | (?P<quoted>"[^"\n]{0,128}+"|`[^`\n]{0,128}+`|(?<!\w)\[[^\W\d][\w\ ]{0,128}+\])
  | (?P<number>\d++\.?\d*+|\.\d++)
  | (?P<word>\w++)
  | (?P<sign><>|:=|<=|>=|!=|::|\|\||->>?|\S)
"""


class Token(NamedTuple):
    kind: str
    text: str  # in lower case but for strings; "?" for any parameter
    start: int
    end: int


@cache
def pattern() -> re.Pattern[str]:
    return re.compile(_TOKEN)


def tokens_of(text: str) -> list[Token]:
    tokens = []
    for match in pattern().finditer(text):
        kind, spelt = match.lastgroup or "", match[0]
        if kind not in ("comment", "control"):
            spelt = spelt.removeprefix("N") if kind == "string" else "?" if kind == "hole" else spelt.lower()
            tokens.append(Token(kind, spelt[1:-1] if kind == "quoted" else spelt, *match.span()))
    return tokens


def split(tokens: Sequence[Token], *separators: str) -> Iterator[list[Token]]:
    """At separators outside brackets. Nothing spans a semicolon."""
    piece: list[Token] = []
    depth = 0
    for token in tokens:
        if token.text in separators and token.kind != "quoted" and (depth <= 0 or token.text == ";"):
            yield from [piece] if piece else ()
            piece, depth = [], 0
            continue
        depth += token.kind == "sign" and (token.text == "(") - (token.text == ")")
        piece.append(token)
    yield from [piece] if piece else ()


def closes_of(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each bracket and each CASE ends."""
    closes, opened = {}, []
    for at, token in enumerate(tokens):
        if token.text == "(" or (token.text == "case" and not (at and tokens[at - 1].text == "end")):
            opened.append(at)
        elif token.text == ";":  # a CASE that holds statements is no value
            opened.clear()
        elif opened and (tokens[opened[-1]].text, token.text) in (("(", ")"), ("case", "end")):
            closes[opened.pop()] = at
    return closes
