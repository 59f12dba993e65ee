"""The tokens of some SQL, and the making of trees from its clauses."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from copy import copy
from zlib import crc32

from ruleward.readers.code.sql_aliases import Aliases
from ruleward.readers.code.sql_tokens import Token, closes_of, tokens_of
from ruleward.readers.code.tree import Op, Span, Tree

PREDICATES = frozenset("where having qualify on when if elsif elseif while check using".split())
_VALUES = frozenset({"select", "set", "then", "else", "return", "values", "default", "limit", "top"})
_OUTER = frozenset({"left", "right", "full"})
JOINS = _OUTER | {"inner", "cross"}
ENDS = (
    PREDICATES
    | _VALUES
    | frozenset(
        "from join group order offset fetch union except intersect returning window for end begin do into "
        "insert update delete declare exec go option with constraint create alter commit raiserror "
        "throw execute loop print rollback".split()
    )
)
AFTER_DEFAULT = frozenset({"not", "primary", "references", "unique", "comment", "after", "collate", "add"})
_LEAVES: dict[str, Op] = {"number": "num", "string": "str"}
_LONGEST_CLAUSE = 2000  # tokens


class Query:
    def __init__(self, text: str, first_line: int, tokens: list[Token] | None = None) -> None:
        self.text, self.first_line = text, first_line
        self._breaks = [match.start() for match in re.finditer("\n", text)]
        self._hold(tokens or tokens_of(text))

    def part(self, tokens: list[Token]) -> "Query":
        part = copy(self)
        part._hold(tokens)
        return part

    def _hold(self, tokens: list[Token]) -> None:
        self.tokens, self.words = tokens, [token.text for token in tokens]
        self.closes = closes_of(tokens)
        self.aliases = Aliases(tokens, self.closes)

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def clause(self, start: int, ends: frozenset[str] = frozenset()) -> list[Token]:
        """Up to the next keyword. A subquery or a CASE is one token here, since its own clauses are read."""
        clause: list[Token] = []
        at, depth = start, 0
        while at < len(self.tokens) and len(clause) < _LONGEST_CLAUSE:
            token, after = self.tokens[at], self.word(at + 1)
            if at in self.closes and (token.text == "case" or after in ("select", "with")):
                at = self.closes[at]
                token = Token("query", token.text, token.start, self.tokens[at].end)
            elif not depth and _ends_clause(token, after, ends, self.word(at - 1)):
                break
            elif token.kind == "sign":
                depth += (token.text == "(") - (token.text == ")")
            clause.append(token)
            at += 1
        return clause

    def first_column(self, select: int) -> int:
        """Past DISTINCT, `DISTINCT ON (...)` and `TOP 5`."""
        at = select + 1 + (self.word(select + 1) in ("distinct", "all"))
        return self.closes.get(at + 1, at + 1) + 1 if self.word(at) in ("on", "top") else at

    def side_of(self, join: int) -> str:
        return next((self.word(at) for at in (join - 1, join - 2) if self.word(at) in _OUTER), "inner")

    def term(self, tokens: Sequence[Token]) -> Tree | None:
        """None for what is no whole expression."""
        from ruleward.readers.code.sql_terms import parse_term

        tables = self.aliases.at(tokens[0].start) if tokens else {}
        return parse_term(" ".join(map(_spelt, tokens)), tables)

    def decision(self, kind: str, label: str, tokens: Sequence[Token]) -> Tree:
        return self.stated(kind, label, self.term(tokens) or _listed(tokens), tokens)

    def plain(self, kind: str, label: str, tokens: Sequence[Token]) -> Tree:
        return self.stated(kind, label, _listed(tokens), tokens)

    def stated(self, kind: str, label: str, term: Tree, tokens: Sequence[Token]) -> Tree:
        return Tree("sql", kind, [Tree("str", label), term], self.span(tokens))

    def span(self, tokens: Sequence[Token]) -> Span:
        start, end = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
        line = self.first_line + bisect_left(self._breaks, start)
        return Span(line, self.text[start : min(end, start + 2000)])


def key(*names: str) -> str:
    """A label without words, so that a place called `title` or `note` is not taken for wording."""
    return str(crc32(" ".join(names).encode(errors="replace")))


def phrase(*words: str) -> Tree:
    return Tree("other", "sql", [Tree("name", word) for word in words])


def _listed(tokens: Sequence[Token]) -> Tree:
    return Tree("other", "sql", [Tree(_LEAVES.get(t.kind, "name"), t.text.strip("'")) for t in tokens])


def _spelt(token: Token) -> str:
    if token.kind == "query":
        return "subquery_" if token.text == "case" else "(select 1)"
    return f'"{token.text}"' if token.kind in ("quoted", "variable") else token.text


def _ends_clause(token: Token, after: str, ends: frozenset[str], before: str) -> bool:
    if token.kind != "word" or before == ".":
        return token.kind == "sign" and token.text in ");"
    if token.text in ("group", "order"):
        return after == "by"
    if (before, token.text) == ("distinct", "from"):
        return False
    return token.text in ENDS or token.text in ends or (token.text in JOINS and after != "(")
