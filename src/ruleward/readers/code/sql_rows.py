"""What shapes the rows of a query without a predicate: its tables and joins, duplicates, groups and order."""

from collections.abc import Iterator
from itertools import pairwise

from ruleward.readers.code.sql_query import JOINS, Query, key, phrase
from ruleward.readers.code.sql_tokens import Token, split
from ruleward.readers.code.tree import Tree

_SET_OPERATORS = frozenset({"union", "intersect", "except"})
_DIRECTIONS = frozenset({"asc", "desc", "nulls", "first", "last"})
_FRAMES = frozenset({"rows", "range"})
_TAKES_FIRST = frozenset({"limit", "top", "fetch", "over"})


def decisions(query: Query, at: int) -> Iterator[Tree]:
    word, after = query.word(at), query.word(at + 1)
    yield from _tables(query, at)
    if word in _SET_OPERATORS:
        shown = query.tokens[at : at + 1 + (after in ("all", "distinct"))]
        term = phrase("rows", word, "all" if after == "all" else "distinct", *_taken_away(query, at))
        yield query.stated("filter", word, term, shown)
    elif (word, after) == ("select", "distinct") and not _is_only_searched(query, at):
        yield _distinct(query, at)
    elif word == "using" and "join" in query.words[:at] and at + 1 in query.closes:
        shown = query.tokens[at : query.closes[at + 1] + 1]
        yield query.stated("join", word, _columns(query, at, query.clause(at + 2)), shown)
    elif (word, after) == ("on", "conflict"):
        yield _conflict(query, at)
    elif after == "by" and word in ("group", "partition"):
        yield from _groups(query, at)
    elif (word, after) == ("order", "by") and _takes_first(query):
        clause = query.clause(at + 2, _FRAMES)
        keys = [_sort_key(query, at, item) for item in split(clause, ",")]
        kind = "order" if not _TAKES_FIRST.isdisjoint(query.words) else "filter"  # which duplicate stays
        yield query.stated(kind, "order", Tree("list", "", keys), clause)


def _takes_first(query: Query) -> bool:
    return not _TAKES_FIRST.isdisjoint(query.words) or ("distinct", "on") in pairwise(query.words)


def _tables(query: Query, at: int) -> Iterator[Tree]:
    """The order of the tables does not matter, but only which of them may be missing."""
    is_join = query.word(at) == "join"
    start = next((n for n in (at - 1, at - 2) if is_join and query.word(n) in JOINS), at)
    for source in query.aliases.sources(at):
        if is_join or not source.is_derived:
            table = phrase(source.table, query.side_of(at) if is_join else "inner")
            yield query.stated("join", key("from"), table, query.tokens[start : source.at + 1])


def _taken_away(query: Query, at: int) -> list[str]:
    """The first table after EXCEPT, whose two sides cannot trade places."""
    later = range(at, len(query.words)) if query.word(at) == "except" else ()
    return next(([source.table] for n in later for source in query.aliases.sources(n)), [])


def _is_only_searched(query: Query, at: int) -> bool:
    """Duplicates do not matter to IN and EXISTS."""
    return query.word(at - 1) == "(" and query.word(at - 2) in ("in", "exists", "any")


def _distinct(query: Query, at: int) -> Tree:
    if query.word(at + 2) == "on" and at + 3 in query.closes:
        term = _columns(query, at, query.clause(at + 4))
        shown = query.tokens[at : query.closes[at + 3] + 1]
        return query.stated("filter", "distinct", Tree("list", "", [phrase("distinct"), term]), shown)
    return query.stated("filter", "distinct", phrase("distinct"), [query.tokens[at], *query.clause(at + 1)])


def _conflict(query: Query, at: int) -> Tree:
    """Which rows are taken for the same, and whether the first or the last of them stays."""
    action = next((n + 1 for n in range(at, len(query.words)) if query.words[n] == "do"), at)
    columns = sorted(token.text for token in query.clause(at + 2) if token.kind != "sign")
    term = phrase("conflict", *columns, query.word(action))
    return query.stated("guard", "conflict", term, query.tokens[at : action + 1])


def _groups(query: Query, at: int) -> Iterator[Tree]:
    clause, (select, items) = query.clause(at + 2, _FRAMES), _selected(query, at)
    shown = [query.tokens[at], *clause]
    is_bare = all(token.text not in ("(", "case") for item in items for token in item)
    if query.word(at) == "partition" or not is_bare or "having" in query.words:
        yield query.stated("join", query.word(at), _columns(query, at, clause), shown)
    elif items and not _is_only_searched(query, select):  # with nothing to add up, it only drops duplicates
        yield query.stated("filter", "distinct", phrase("distinct"), shown)


def _columns(query: Query, at: int, clause: list[Token]) -> Tree:
    columns = [_column(query, at, item) for item in split(clause, ",")]
    return Tree("list", "", sorted(columns, key=lambda column: column.last or column.form))


def _sort_key(query: Query, at: int, item: list[Token]) -> Tree:
    column = _column(query, at, [token for token in item if token.text not in _DIRECTIONS])
    return Tree("list", "", [column, phrase(*(t.text for t in item if t.text in _DIRECTIONS - {"asc"}))])


def _column(query: Query, at: int, item: list[Token]) -> Tree:
    """It may be given by its number in the SELECT, or by the name that it has there."""
    for number, selected in enumerate(_selected(query, at)[1] if len(item) == 1 else (), 1):
        is_named = len(selected) > 2 and selected[-2].text == "as"
        if item[0].text == str(number) or (is_named and item[0].text == selected[-1].text):
            item = selected[:-2] if is_named else selected
            break
    return query.term(item) or phrase(*(token.text for token in item))


def _selected(query: Query, at: int) -> tuple[int, list[list[Token]]]:
    """Where the SELECT is that a token belongs to, and its columns."""
    depth = 0
    for before in range(at, -1, -1):
        depth += (query.words[before] == ")") - (query.words[before] == "(")
        if depth < 0:
            break
        if not depth and query.words[before] == "select":
            return before, list(split(query.clause(query.first_column(before)), ","))
    return at, []
