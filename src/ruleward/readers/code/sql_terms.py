"""One SQL predicate or value, parsed by sqlglot and lowered to a `Tree`."""

import logging
from collections.abc import Mapping

import sqlglot
from sqlglot import exp

from ruleward.readers.code.sql_types import precision
from ruleward.readers.code.tree import NULL, Tree, call, number

_OPERATORS = {
    "and": "and",
    "or": "or",
    "eq": "==",
    "is": "==",
    "neq": "!=",
    "gt": ">",
    "gte": ">=",
    "lt": "<",
    "lte": "<=",
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "mod": "%",
}
_SEEN_THROUGH = frozenset({"paren", "alias"})
_SYNONYMS = {"isnull": "coalesce", "now": "currenttimestamp", "getdate": "currenttimestamp"}
_DEPTH = 80

# With no handler, its remarks on what it cannot parse would go to stderr.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def parse_term(text: str, tables: Mapping[str, str]) -> Tree | None:
    """None for what is no whole expression. `tables` gives the table behind each alias."""
    try:
        return _lower(sqlglot.parse_one(text, into=exp.Condition), tables, 0)
    except Exception:  # sqlglot fails in many ways on a function that it knows with other arguments
        return None


def _lower(node: "exp.Expr", tables: Mapping[str, str], depth: int) -> Tree:
    if depth > _DEPTH:
        raise ValueError("too deep to compare as a tree")
    if (leaf := _leaf(node, tables)) is not None:
        return leaf
    if isinstance(node, exp.Cast):
        return _cast(_lower(node.this, tables, depth + 1), node.to)
    parts = list(node.iter_expressions())
    if isinstance(node, exp.Window):  # its partition and its order are decisions of their own
        parts = [part for part in parts if part.arg_key in ("this", "spec")]
    kids = [_lower(part, tables, depth + 1) for part in parts]
    if node.key in _SEEN_THROUGH:
        return kids[0]
    tree = _combined(node, kids)
    return Tree("not", "", [tree]) if node.args.get("negate") else tree


def _cast(value: Tree, to: exp.DataType) -> Tree:
    """Only a cast that may round, or drop the time of day, is more than a type."""
    if to.is_type("date") and value.op not in ("local", "str", "null"):
        return call("currentdate") if value.last == "currenttimestamp" else call("date", value)
    kept = precision(to.this.name.lower(), [size.name for size in to.expressions])
    is_whole = value.op in ("local", "num", "str", "null") or value.last == "count"
    rounds = len(kept) > 1 or (kept[0].endswith("int") and not is_whole)
    return call("rounded", value, Tree("str", kept[0]), *map(number, kept[1:])) if rounds else value


def _leaf(node: "exp.Expr", tables: Mapping[str, str]) -> Tree | None:
    if isinstance(node, exp.Column):
        owner = [Tree("name", tables.get(node.table, node.table))]
        return Tree("attr", node.name, owner) if node.table else Tree("name", node.name)
    if isinstance(node, exp.Literal):
        return Tree("str", node.name) if node.is_string else number(node.name)
    if isinstance(node, exp.Boolean):
        return Tree("bool", "true" if node.this else "false")
    if isinstance(node, exp.Var | exp.Identifier):
        return Tree("name", node.name.lower().removesuffix("s"))  # DAY and DAYS are one unit
    if isinstance(node, exp.Subquery | exp.Select | exp.Placeholder):
        return Tree("local", "?")
    return NULL if isinstance(node, exp.Null) else None


def _combined(node: "exp.Expr", kids: list[Tree]) -> Tree:
    if node.key in _OPERATORS and len(kids) == 2:
        return Tree("bin", _OPERATORS[node.key], kids)
    if node.key == "not":
        return Tree("not", "", kids)
    if node.key == "between":
        return Tree("bin", "and", [Tree("bin", ">=", kids[:2]), Tree("bin", "<=", [kids[0], kids[2]])])
    if node.key == "in":
        return Tree("bin", "in", [kids[0], Tree("list", "", kids[1:])])
    name = node.name.lower() if isinstance(node, exp.Anonymous) else node.key
    name = _SYNONYMS.get(name, name)
    return Tree("bin", "??", kids) if name == "coalesce" and kids else call(name, *kids)
