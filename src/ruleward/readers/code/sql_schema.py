"""What the definition of a table allows: its columns, keys and enums."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ruleward.readers.code.sql_query import AFTER_DEFAULT, Query, key, phrase
from ruleward.readers.code.sql_tokens import Token, split
from ruleward.readers.code.sql_types import NUMERIC, precision
from ruleward.readers.code.tree import Tree, call, number

_BEFORE_NAME = frozenset({"add", "alter", "modify", "change", "column", "if", "not", "exists", "only"})
_CONSTRAINTS = frozenset("constraint primary foreign unique check key index exclude like".split())
_ALTERS = frozenset({"add", "alter", "modify", "change"})
_LONGEST_DEFINITION = 60  # tokens


def decisions(query: Query, at: int) -> Iterator[Tree]:
    word, before = query.word(at), query.word(at - 1)
    if word == "table" and not {"create", "alter"}.isdisjoint(query.words[max(0, at - 3) : at]):
        yield from _table(query, at)
    elif word == "references":
        yield _foreign_key(query, at)
    elif word == "unique":
        yield _unique(query, at)
    elif word == "default" and before != "by":
        yield from _default(query, at)
    elif word == "enum" or (before, word) == ("add", "value"):
        members = [token for token in query.clause(at + 1, AFTER_DEFAULT) if token.kind == "string"]
        yield from (query.plain("status", "enum", [member]) for member in members)
    elif word in NUMERIC and at + 1 in query.closes and "table" not in query.words[:4]:
        yield from _variable(query, at)


def _table(query: Query, at: int) -> Iterator[Tree]:
    at += 1
    while query.word(at) in _BEFORE_NAME or query.word(at + 1) == ".":
        at += 1 + (query.word(at + 1) == ".")
    is_whole = at + 1 in query.closes
    items = list(
        split(query.tokens[at + 2 : query.closes[at + 1]] if is_whole else query.tokens[at + 1 :], ",")
    )
    keys = {token.text for item in items if _says(item, "primary", "key") for token in _key_of(item)}
    if keys and is_whole:
        shown = next(item for item in items if _says(item, "primary", "key"))
        yield query.stated("join", key("primary"), phrase(*sorted(keys - {","})), shown)
    for item in items:
        column = _from_name(item)
        if _says(item, "drop", "constraint") and "add" not in query.words:
            yield query.plain("guard", "drop", item)
        if len(column) < 2 or (column[0].kind == "word" and column[0].text in _CONSTRAINTS):
            continue
        if is_whole or item[0].text == "add":
            yield from _column(query, column, column[0].text in keys)
        elif item[0].text in _ALTERS:
            yield from _altered(query, item, column)


def _column(query: Query, column: list[Token], is_key: bool) -> Iterator[Tree]:
    """These count where they change, and not with each column that comes or goes."""
    name, is_required = column[0].text, is_key or _says(column, "not", "null")
    yield query.stated(
        "nullability", key(name, "null"), phrase("required" if is_required else "optional"), column
    )
    if not _is_id(name):
        yield query.stated("threshold", key(name, "type"), _type(column[1:]), column)


def _altered(query: Query, item: list[Token], column: list[Token]) -> Iterator[Tree]:
    """What the column was before is in another file, so whatever is stated counts."""
    name = column[0].text
    if any(token.text == "null" for token in column) and not _says(column, "set", "default"):
        is_required = _says(column, "not", "null") and not _says(column, "drop", "not")
        yield query.stated(
            "guard", "null", phrase(name, "null", "refused" if is_required else "allowed"), item
        )
    typed = next((at for at, token in enumerate(column[:5]) if at and token.text in NUMERIC), 0)
    if typed and not _is_id(name):
        yield query.stated("guard", "type", Tree("list", "", [phrase(name), _type(column[typed:])]), item)


def _variable(query: Query, at: int) -> Iterator[Tree]:
    """A variable, a parameter or a result rounds what it is given, as a column does."""
    name = at - 1 - (query.word(at - 1) == "constant")
    if name >= 0 and query.tokens[name].kind != "sign" and query.word(name) != "as":
        shown = query.tokens[name : query.closes[at + 1] + 1]
        yield query.stated("threshold", key(query.word(name), "type"), _type(shown[at - name :]), shown)


def _type(tokens: Sequence[Token]) -> Tree:
    words = [token.text for token in tokens[:6]]
    inside = words[2 : words.index(")", 2) : 2] if words[1:2] == ["("] and ")" in words[2:] else []
    name, *sizes = precision(words[0], inside)
    return Tree("list", "", [Tree("str", name), *map(number, sizes)])


def _is_id(name: str) -> bool:
    """How wide a key is decides nothing."""
    return name.rpartition("_")[2] == "id"


def _foreign_key(query: Query, at: int) -> Tree:
    """To refuse the deletion, now or at the end of the transaction, is what a key does unless told otherwise."""
    definition = _definition(query, at)
    rest = [token.text for token in definition if token.start > query.tokens[at].start] + [""] * 3
    said = next((rest[n + 2 : n + 4] for n in range(len(rest)) if rest[n : n + 2] == ["on", "delete"]), [""])
    action = said[-1] if said[0] == "set" else said[0] if said[0] == "cascade" else "restrict"
    column = next(iter(_key_of(definition)), query.tokens[at]).text
    target = call(action, Tree("name", rest[2] if rest[1] == "." else rest[0]))
    return query.stated("guard", "references", Tree("bin", "==", [Tree("name", column), target]), definition)


def _unique(query: Query, at: int) -> Tree:
    """On a column, as a constraint or as an index, whatever its name."""
    definition = _definition(query, at)
    is_own = definition[0].text not in _CONSTRAINTS | {"add", "create"} or query.word(at + 1) in ("", ",")
    opening = next((n for n in range(at, at + 12) if n in query.closes and not is_own), None)
    columns = query.tokens[opening + 1 : query.closes[opening]] if opening else _from_name(definition)[:1]
    names = sorted(token.text for token in columns if token.kind != "sign")
    return query.stated("guard", "unique", phrase("unique", *names), definition)


def _default(query: Query, at: int) -> Iterator[Tree]:
    value = next(split(query.clause(at + 1, AFTER_DEFAULT | {"null"}), ","), [])
    if value:
        label = next(iter(_from_name(_definition(query, at))), value[0]).text
        tree = query.decision("default", label, value)
        shown = " ".join([label, *["SET"] * (query.word(at - 1) == "set"), "DEFAULT", tree.quote])
        yield tree.placed(query.span(value)._replace(text=shown))


def _definition(query: Query, at: int) -> list[Token]:
    """The column or the constraint that a token stands in."""
    start, depth = at, 0
    while start > max(0, at - _LONGEST_DEFINITION) and query.word(start) not in _ALTERS | {"create"}:
        text = query.word(start - 1)
        depth += (text == ")") - (text == "(")
        if depth < 0 or (not depth and text == ","):
            break
        start -= 1
    end = at
    while query.word(end) not in ("", ",", ")"):
        end = query.closes.get(end, end) + 1
    return query.tokens[start:end]


def _from_name(item: list[Token]) -> list[Token]:
    return item[next((at for at, token in enumerate(item) if token.text not in _BEFORE_NAME), len(item)) :]


def _key_of(item: list[Token]) -> list[Token]:
    """The columns of a key, which is a constraint of its own or stands on one column."""
    column, words = _from_name(item), [token.text for token in item]
    if column and column[0].text in _CONSTRAINTS and "(" in words and ")" in words:
        return item[words.index("(") + 1 : words.index(")")]
    return column[:1]


def _says(item: Sequence[Token], *words: str) -> bool:
    """Two words in a row, outside the brackets of a CHECK."""
    depth = 0
    for one, other in pairwise(token.text for token in item):
        depth += (one == "(") - (one == ")")
        if not depth and (one, other) == words:
            return True
    return False
