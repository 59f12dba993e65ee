"""SQL in files, templates and strings.

Procedures, templates and fragments are what no SQL parser takes whole. So the clauses that decide something
are found by their tokens, and only then parsed, one at a time.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.readers.code import sql_access, sql_conditions, sql_rows, sql_schema, sql_steps, sql_values
from ruleward.readers.code.notes import Passage
from ruleward.readers.code.scan import likely_ids
from ruleward.readers.code.sql_query import Query
from ruleward.readers.code.sql_tokens import Token, pattern, split, tokens_of
from ruleward.readers.code.tree import Tree

_DYNAMIC = r"(?s)\s*+(?:SELECT|UPDATE|DELETE|WITH|WHERE|AND|OR|HAVING|select(?=.*?\sfrom\s))\s"
_DYNAMIC += r".*?(?:[<>=]| NULL\b| IN ?\()"
_DOLLAR_QUOTED = r"(?is)\b(?:as|do)\s++(\$\w*+\$)"
_ROUTINES = frozenset({"procedure", "proc", "function", "trigger"})
_DEFINED = _ROUTINES | {"table", "view", "policy", "type"}
_READERS = sql_conditions, sql_values, sql_rows, sql_schema, sql_access


class Statement(NamedTuple):
    """A procedure, a function or a trigger is one statement with its whole body."""

    name: str  # of what it defines
    lines: tuple[int, int]
    text: str


def statements(text: str) -> Iterator[Statement]:
    breaks = [match.start() for match in re.finditer("\n", text)]
    for tokens in _with_bodies(text):
        start, end = tokens[0].start, tokens[-1].end
        lines = bisect_left(breaks, start) + 1, bisect_left(breaks, end) + 1
        yield Statement(_defined(tokens, text)[1], lines, text[start:end])


def comments(text: str) -> Iterator[Passage]:
    line, done = 1, 0
    for match in pattern().finditer(text):
        if match.lastgroup == "comment" and any(likely_ids(match[0])):
            line, done = line + text.count("\n", done, match.start()), match.start()
            beside = text[text.rfind("\n", 0, done) + 1 : done].strip()
            below = re.compile(r"(?:[ \t]*+\n[ \t]*+--[^\n]*+)*+[ \t]*+\n?[ \t]*+\S").match(text, match.end())
            above = line + text.count("\n", done, below.end()) if below and not beside else 0
            yield Passage(match[0], line, above)


def lower(statement: Statement) -> Tree:
    """A block of the decisions in a statement or a fragment of one."""
    whole = Query(statement.text, statement.lines[0])
    if _defined(whole.tokens, whole.text)[0] not in _ROUTINES:
        return Tree("block", "", list(_decisions(whole)))
    whole = Query(whole.text, whole.first_line, [_named(token, whole.text) for token in whole.tokens])
    return Tree("block", "", [*sql_steps.decisions(whole), *_decisions(whole)])


def _decisions(whole: Query) -> Iterator[Tree]:
    for query in map(whole.part, split(whole.tokens, ";")):
        if query.words[0] in ("grant", "revoke"):
            yield query.plain("permission", "", query.tokens)
            continue
        for at, token in enumerate(query.tokens):
            if token.kind == "string":
                yield from _dynamic(query, token)
            elif token.kind != "quoted":
                yield from (tree for reader in _READERS for tree in reader.decisions(query, at))


def _dynamic(query: Query, string: Token) -> Iterator[Tree]:
    """A procedure may put a query together from strings."""
    text = string.text[1:-1].replace("''", "'")
    if re.match(_DYNAMIC, text):
        yield from _decisions(Query(text, query.span([string]).line))


def _named(token: Token, text: str) -> Token:
    """In a procedure, `@fee` is a variable. Elsewhere it is a parameter, like any other."""
    is_variable = token.kind == "hole" and text[token.start] == "@"
    return (
        token._replace(kind="variable", text=text[token.start : token.end].lower()) if is_variable else token
    )


def _with_bodies(text: str) -> Iterator[list[Token]]:
    """A body ends with its quotes. One that has none lasts until GO or the next definition."""
    held: list[Token] = []
    end = 0.0
    for piece, is_after_go in _pieces(text):
        defines = _defined(piece, text)[0]
        is_next = is_after_go or defines not in ("", "table") or piece[0].text == "grant"
        if held and piece[0].start < end and not (is_next and end == float("inf")):
            held += piece
            continue
        yield from [held] if held else ()
        held, end = piece, _end_of_body(piece, text) if defines in _ROUTINES else 0
    yield from [held] if held else ()


def _pieces(text: str) -> Iterator[tuple[list[Token], bool]]:
    """Cut at semicolons, and before CREATE, since MySQL's scripts choose their own delimiter."""
    piece: list[Token] = []
    is_after_go = False
    for token in tokens_of(text):
        word = "" if token.kind == "quoted" else token.text
        if piece and (word in (";", "go") or (word == "create" and piece[0].text not in ("grant", "revoke"))):
            yield piece, is_after_go
            piece, is_after_go = [], False
        is_after_go |= word == "go"
        piece += [] if word in (";", "go") else [token]
    yield from [(piece, is_after_go)] if piece else ()


def _end_of_body(head: Sequence[Token], text: str) -> float:
    if quote := re.compile(_DOLLAR_QUOTED).search(text, head[0].start, head[-1].end):
        closing = text.find(quote[1], quote.end())
        end = text.find(";", closing) if closing >= 0 else -1  # its options may follow the body
        return end if end >= 0 else len(text)
    return float("inf") if any(token.text in ("as", "is", "begin") for token in head) else 0


def _defined(tokens: Sequence[Token], text: str) -> tuple[str, str]:
    """The kind and the name of what a statement defines."""
    if tokens and tokens[0].text == "do":
        return "procedure", ""
    at = next((at for at, token in enumerate(tokens[:8]) if token.text in _DEFINED), None)
    if at is None or tokens[0].text not in ("create", "alter") or any(t.text == "on" for t in tokens[:at]):
        return "", ""
    rest = [token for token in tokens[at + 1 : at + 9] if token.text not in ("if", "not", "exists", "only")]
    while len(rest) > 2 and rest[1].text == ".":
        rest = rest[2:]
    return tokens[at].text, text[rest[0].start : rest[0].end].strip('"`[]') if rest else ""
