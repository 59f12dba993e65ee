"""The conditions in what an ORM's filter is given."""

from collections.abc import Iterator

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.facts import Fact, Weight, is_filter
from ruleward.readers.code.tree import Span, Tree
from ruleward.readers.code.words import folded

_SIGNS = frozenset({"=", "!=", "<", "<=", ">", ">=", "in", "not in", "like", "not like", "ilike", "child_of"})
_JOINS = {"join": "inner", "innerjoin": "inner", "outerjoin": "left", "leftjoin": "left"}
_JOINS |= {"leftouterjoin": "left", "rightjoin": "right", "fulljoin": "full"}


def of_filter(tree: Tree, path: str) -> Iterator[Fact]:
    """Each condition of an ORM's filter, with the keys above it."""
    nested = (
        tree.op == "kw"
        and tree.kids[0].op in ("map", "list")
        and any(k.op in ("kw", "map") for k in tree.kids[0].kids)
    )
    if nested:
        yield from of_filter(tree.kids[0], f"{path}.{tree.value}")
    elif tree.op == "map" or (tree.op == "list" and all(kid.op in ("map", "list") for kid in tree.kids)):
        yield from (fact for kid in tree.kids for fact in of_filter(kid, path))
    elif is_filter(tree) or _joins(tree):
        given = tree.kids[1:] if tree.op == "call" else tree.kids
        yield from (fact for kid in given for fact in of_filter(kid, path))
    else:
        weight = Weight.CLAIMED if tree.op in ("local", "name") else Weight.SURE
        test = _by_object(tree) if tree.op == "kw" else tree
        yield Fact("filter", "filter", "", Tree("kw", path, [test]) if path else test, tree, weight)


def of_join(call: Tree) -> Iterator[Fact]:
    """Which rows a query's join keeps, where they have no partner."""
    kind = _JOINS.get(folded(call.last).removesuffix("andselect"))
    if kind and len(call.kids) > 1 and (table := call.kids[1].last or call.kids[1].value):
        link = call.placed(Span(call.kids[1].line, f".{call.last}({call.kids[1].quote})"))
        yield Fact("value", "filter", f"joined/{folded(table)}", Tree("bool", kind), link, Weight.CHANGED)


def _joins(tree: Tree) -> bool:
    """`a & b`, `and_(a, b)`, or a struct of columns such as `sq.Eq{...}`."""
    if tree.op != "call":
        return tree.op == "bin" and tree.value in ("&", "and")
    name = folded(tree.last)
    return (name == "and" and tree.kids[0].op == "name") or (
        name == "eq" and tree.kids[-1].op in ("kw", "map")
    )


def _by_object(named: Tree) -> Tree:
    """`user_id=user.id` is `user=user`, and `pk` is `id`."""
    key, value = named.value, named.kids[0]
    if key.endswith(("_id", "__pk")) and value.op == "attr" and value.value in ("id", "pk"):
        return Tree("kw", key[:-2].rstrip("_"), value.kids, named.at)
    return Tree("kw", "id", named.kids, named.at) if key == "pk" else named


def is_criteria(tree: Tree) -> bool:
    keys = {folded(kid.value) for kid in tree.kids}
    return tree.op == "map" and keys.isdisjoint(words.FILTER_SLOTS | words.QUERY_OPTIONS)


def is_clause(tree: Tree) -> bool:
    """`("state", "!=", "draft")`, in a domain of Odoo, Tryton or Frappe."""
    ops = [kid.op for kid in tree.kids]
    return tree.op == "list" and len(ops) == 3 and ops[:2] == ["str", "str"] and tree.kids[1].value in _SIGNS
