"""Which table an alias stands for, where it is used."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ruleward.readers.code.sql_tokens import Token

_TABLE_FOLLOWS = frozenset({"from", "join", "update", "using", "into"})
_NO_ALIAS = frozenset(
    "where on using set join left right full inner cross natural group order having limit union except "
    "intersect with for select values returning".split()
)
_NO_TABLE = _NO_ALIAS | {"of", "skip", "nowait"}
_DEEPEST = 50  # queries inside one another


class Source(NamedTuple):
    table: str  # a subquery goes by the first table that it reads
    alias: str
    at: int  # the token that names it
    is_derived: bool


class _Scope(NamedTuple):
    outer: "_Scope | None"
    end: int
    sources: list[Source]


class Aliases:
    def __init__(self, tokens: Sequence[Token], closes: Mapping[int, int]) -> None:
        self._tokens, self._closes = tokens, closes
        self._words = [token.text for token in tokens] + [""] * 5

    def at(self, offset: int) -> dict[str, str]:
        """The sides of a self-join are told apart by their place, so that their aliases may be anything."""
        scope: _Scope | None = self._scopes[bisect_right(self._tokens, offset, key=lambda t: t.start) - 1]
        sources: list[Source] = []
        for _ in range(_DEEPEST):
            if scope:
                sources, scope = scope.sources + sources, scope.outer
        aliases = {source.alias for source in sources if source.alias != source.table}
        seen: Counter[str] = Counter()
        tables = {}
        for table, alias, *_ in sources:
            if alias != table or alias not in aliases:  # T-SQL's `UPDATE o ... FROM orders o`
                seen[table] += 1
                tables[alias] = table if seen[table] == 1 else f"{table}_{seen[table]}"
        return tables

    def sources(self, at: int) -> Iterator[Source]:
        """The tables that follow a keyword."""
        words, keyword = self._words, self._words[at]
        if keyword not in _TABLE_FOLLOWS or not self._reads_tables(at):
            return
        while True:
            at += 1 + (words[at + 1] in ("lateral", "only"))
            while words[at + 1] == ".":
                at += 2
                if at >= len(self._tokens):
                    return
            if words[at] in _NO_TABLE or not (words[at] == "(" or words[at].isidentifier()):
                return
            start, body = at, at if words[at] == "(" else self._named.get(words[at])
            table = words[at] if body is None else self._first_table(body)
            at = self._closes.get(at, self._closes.get(at + 1, at))
            at += words[at + 1] == "as"
            at += words[at + 1].isidentifier() and words[at + 1] not in _NO_ALIAS
            yield Source(table, words[at], start, body is not None)
            if keyword == "into" or words[at + 1] != ",":
                return
            at += 1

    def _reads_tables(self, at: int) -> bool:
        """Not so `EXTRACT(day FROM paid_at)`, `IS DISTINCT FROM`, `JOIN ... USING (id)` or `SELECT ... INTO fee`."""
        word, before = self._words[at], self._words[max(0, at - 3) : at]
        if word == "into":
            return before[-1:] in (["insert"], ["merge"])
        if word == "using":
            return self._words[at + 1] != "(" or self._words[at + 2] == "select"
        return before[:1] != ["extract"] and before[-1:] not in (["distinct"], ["on"], ["key"], ["or"])

    @cached_property
    def _named(self) -> dict[str, int]:
        """Where each query of a WITH opens."""
        words = self._words
        return {words[at - 2]: at for at in self._closes if at > 1 and words[at - 1 : at + 1] == ["as", "("]}

    def _first_table(self, opening: int) -> str:
        words = self._words
        for _ in range(_DEEPEST):
            inside = range(opening, self._closes.get(opening, opening))
            at = next((n + 1 for n in inside if words[n] == "from" and self._reads_tables(n)), opening)
            at += 2 * (words[at + 1] == ".")
            if (inner := at if words[at] == "(" else self._named.get(words[at], opening)) == opening:
                break
            opening = inner
        return words[at]

    @cached_property
    def _scopes(self) -> list[_Scope]:
        """Of each token. A query sees its own tables, and those of the queries around it."""
        scope, found = _Scope(None, len(self._tokens), []), []
        for at, word in enumerate(self._words[: len(self._tokens)]):
            while at > scope.end and scope.outer:
                scope = scope.outer
            continues = self._words[at - 1] in ("then", "do", "key", "for")
            if word == "select" or (word in ("insert", "update", "delete") and not continues):
                scope = _Scope(scope.outer, scope.end, [])
            scope.sources.extend(self.sources(at))
            if word == "(" and at in self._closes and self._words[at + 1] in ("select", "with", "update"):
                scope = _Scope(scope, self._closes[at], [])
            found.append(scope)
        return found
