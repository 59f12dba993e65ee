"""The values of SQL: what is computed, set, inserted or returned, limits, and the codes of errors."""

from collections.abc import Iterator
from itertools import pairwise

from ruleward.readers.code.sql_query import ENDS, Query, key, phrase
from ruleward.readers.code.sql_tokens import Token, split
from ruleward.readers.code.sql_types import NUMERIC
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import words_of

_CALCULATES = frozenset(
    "sum avg min max round floor ceil ceiling trunc abs least greatest coalesce isnull ifnull nvl nullif iif "
    "dateadd datediff date_trunc".split()
)
_SIGNS = frozenset({"+", "-", "*", "/", "%", "<", "<=", ">", ">=", "<>", "!=", "="})
_BEFORE_VARIABLE = ENDS | {",", "(", ";", "as", "and", "or"}
_FIXED = frozenset({"true", "false", "null"})
_GRANTS = frozenset("role roles permission permissions privilege privileges".split())
_LITERALS = ("number", "string")
_LONGEST_TYPE = 10  # tokens, with the name before it
_LONGEST_CASE = 2000


def decisions(query: Query, at: int) -> Iterator[Tree]:
    word = query.word(at)
    if word == "select":
        for item in split(query.clause(query.first_column(at)), ","):
            yield from _selected(query, item, query.word(at - 2) if query.word(at - 1) == "(" else "")
    elif word == "set" or (query.word(at - 1), word) == ("key", "update"):
        yield from _updated(query, at)
    elif word == "case" and at in query.closes:  # what `CASE tier WHEN` asks about
        subject = query.clause(at + 1)
        yield from _value(query, word, subject, [query.tokens[at], *subject])
    elif word in ("then", "else", "return"):
        yield from _result(query, at)
    elif word == "values":
        yield from _inserted(query, at)
    elif word in ("limit", "top", "offset") or (query.word(at - 1) == "fetch" and word in ("first", "next")):
        yield from _limit(query, at)
    elif word in ("=", ":="):
        yield from _variable(query, at)
    elif word in ("throw", "errcode", "sqlstate", "raise_application_error"):
        given = query.tokens[at : at + 2 + (query.word(at + 1) in ("=", "(")) + (query.word(at + 2) == "-")]
        if given[-1].kind in _LITERALS:
            yield query.plain("reason-code", word, given[-1:]).placed(query.span(given))


def _selected(query: Query, item: list[Token], around: str) -> Iterator[Tree]:
    """A plain column counts only where it is compared. `around` is the word before the bracket of a subquery."""
    if len(item) > 2 and item[1].text == "=":  # T-SQL's `@total = SUM(amount)`
        yield from _assigned(query, item)
        return
    is_named = len(item) > 2 and item[-2].text == "as"
    is_named_bare = len(item) > 2 and item[-2].text == ")" and item[-1].kind in ("word", "quoted")
    value = item[: -2 if is_named else -1 if is_named_bare else None]
    is_literal = len(value) == 1 and value[0].kind in _LITERALS and (is_named or value[0].text != "1")
    if around != "exists" and (_is_formula(value) or is_literal or around in _SIGNS | {"in"}):
        yield from _value(query, item[-1].text if value != item else "select", value, item)


def _updated(query: Query, at: int) -> Iterator[Tree]:
    """Each value; and which columns get a fixed one, so that a flag or a status counts as it comes or goes."""
    clause = query.clause(at + 1)
    items = list(split(clause, ","))
    yield from (tree for item in items for tree in _assigned(query, item))
    if "update" in query.words[max(0, at - 6) : at] and clause:
        pairs = (item[-3:] for item in items if len(item) > 2 and item[-2].text == "=")
        fixed = [name.text for name, _, value in pairs if value.kind == "string" or value.text in _FIXED]
        yield query.stated("constant", key("set"), phrase(*sorted(fixed)), [query.tokens[at], *clause])


def _assigned(query: Query, item: list[Token]) -> Iterator[Tree]:
    equals = next((at for at, token in enumerate(item) if token.text in ("=", ":=")), 0)
    if equals:
        target, value = item[:equals], item[equals + 1 :]
        if target[-1].text in _SIGNS:  # `@total += fee`
            target, value = target[:-1], [*target, *value]
        yield from _value(query, target[-1].text if target else "", value, item)


def _variable(query: Query, at: int) -> Iterator[Tree]:
    """`fee := total * 2`, `fee CONSTANT numeric := 5`, `NEW.fee = 5` and T-SQL's `@fee money = 5`."""
    words, tokens = query.words, query.tokens
    start = next((n for n in (at - 3, at - 5) if n > 0 and words[n] == "(" and words[at - 1] == ")"), at)
    while start > max(0, at - _LONGEST_TYPE) and words[start - 1] not in _BEFORE_VARIABLE:
        start -= 1
        if tokens[start].kind in ("hole", "variable"):
            break
    is_declared = tokens[start].kind in ("hole", "variable") and tokens[min(start + 1, at)].kind == "word"
    is_field = words[start:at][:2] == ["new", "."] and query.word(start - 1) in ("", "begin", "then", "else")
    if start < at and (words[at] == ":=" or is_declared or is_field) and query.word(start - 1) != "set":
        name = tokens[at - 1 if query.word(start + 1) == "." else start]
        value = next(split(query.clause(at + 1, frozenset({"as"})), ","), [])
        label = query.text[name.start : name.end].lower()
        yield from _value(query, label, value, [tokens[start], *value])


def _result(query: Query, at: int) -> Iterator[Tree]:
    """What a function returns, or a branch of a CASE gives. In a procedure, THEN and ELSE lead to statements."""
    item, word = next(split(query.clause(at + 1), ","), []), query.word(at)
    if word == "return":
        yield from _value(query, word, item, item)
        return
    before = range(at, max(-1, at - _LONGEST_CASE), -1)
    case = next((n for n in before if query.word(n) == "case" and query.closes.get(n, 0) > at), None)
    if case is None and "when" not in query.words[:2]:
        return
    # A branch for one value is known by that value. Others are tried in turn, so they are known by their place.
    is_keyed = query.tokens[at - 1].kind in _LITERALS and query.word(at - 2) in ("when", "=")
    branch = query.word(at - 1) if is_keyed else f"#{query.words[case or 0 : at].count('then')}"
    yield from _value(query, word if word == "else" else key(branch), item, item)


def _inserted(query: Query, at: int) -> Iterator[Tree]:
    """Many rows are data, of which only the numbers count. Any row in a table of roles grants something."""
    written = list(split(query.clause(at + 1), ","))
    rows = [list(split(row[1:-1], ",")) for row in written]
    opening = next((n for n in range(at, -1, -1) if query.words[n] == "("), at)
    columns = query.words[opening + 1 : at - 1 : 2] if query.closes.get(opening) == at - 1 else []
    head = query.words[: opening if columns else at]
    if head[:1] == ["insert"] and not _GRANTS.isdisjoint(words_of(head[-1])):
        yield from (query.plain("permission", "", row) for row in written)
    elif len(rows) == 1 and len(columns) == len(rows[0]):
        for column, cell in zip(columns, rows[0], strict=True):
            yield from _value(query, column, cell, cell)
    else:
        numbers = (cell for row in rows for cell in row if cell[-1].kind == "number")
        yield from (query.plain("constant", "values", cell) for cell in numbers)


def _limit(query: Query, at: int) -> Iterator[Tree]:
    count = next(split(query.clause(at + 1), ","), [])
    if count and query.word(at) != "limit":
        count = count[count[0].text == "(" :][:1]
    if count and count[0].text != "null":
        label = "offset" if query.word(at) == "offset" else "limit"
        yield query.decision("threshold", label, count).placed(query.span([query.tokens[at], *count]))


def _value(query: Query, label: str, item: list[Token], shown: list[Token]) -> Iterator[Tree]:
    label = label.lstrip("@")
    if _is_formula(item):
        yield query.decision("formula", label, item).placed(query.span(shown))
    elif item and (term := query.term(item)):
        yield query.stated("constant", label, term, shown)


def _is_formula(item: list[Token]) -> bool:
    words = [token.text for token in item]
    operators = [word for at, word in enumerate(words[1:-1]) if words[at] not in ("(", ".")]
    calls = {word for word, after in pairwise(words) if after == "("}
    counts = len(item) > 3 and words[0] == "count" and item[2].kind in ("word", "quoted")
    casts = {"cast", "convert", "::"} & {*words} and not NUMERIC.keys().isdisjoint(words)
    return bool(_SIGNS.intersection(operators) or calls & _CALCULATES or "over" in words or counts or casts)
