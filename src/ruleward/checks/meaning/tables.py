"""A lookup in a table, as the chain of tests that the other side makes instead."""

from collections.abc import Set

from ruleward.checks.meaning.facts import acts
from ruleward.checks.meaning.idioms import is_fixed, simplified
from ruleward.readers.code.tree import NOTHING, Tree
from ruleward.readers.code.words import folded

_LARGEST = 100  # nodes of a key, which each test repeats


def tested(unit: Tree) -> set[str]:
    """The names of the constants that something is compared with."""
    tests = (part for part in unit.walk() if (part.op, part.value) == ("bin", "=="))
    return {_name(kid) for test in tests for kid in test.kids if is_fixed(kid)}


def spelt_out(tree: Tree, cases: Set[str]) -> Tree:
    """`cases` are those that only the other side tests for."""
    if not cases:
        return tree
    if (tree.op, tree.value) == ("bin", "??"):
        found = spelt_out(tree.kids[0], cases)
        is_table = (found.op, found.value) == ("inline", "table")
        return _choice([*found.kids[0].kids, _give(tree.kids[1])], tree) if is_table else tree
    if tree.op == "call" and folded(tree.last) == "get" and len(tree.kids) == 2 and tree.kids[0].kids:
        table, subject = tree.kids[0].kids[0], tree.kids[1]
    elif tree.op == "index" or (tree.op, tree.value) == ("bin", "in"):
        table, subject = tree.kids if tree.op == "index" else tree.kids[::-1]
    else:
        return tree
    entries = _entries(table)
    if subject.size > _LARGEST or cases.isdisjoint(_name(key) for key, _ in entries):
        return tree
    if any(acts(row.kids[-1]) for _, row in entries):  # a table does them all, whatever the key
        return tree
    tests = [simplified(Tree("bin", "==", [subject, key], row.at)) for key, row in entries]
    if tree.op == "bin":
        return Tree("bin", "or", tests, tree.at)
    arms = zip(tests, entries, strict=True)
    return _choice([Tree("if", "", [test, _give(row.kids[-1]), NOTHING]) for test, (_, row) in arms], tree)


def _entries(table: Tree) -> list[tuple[Tree, Tree]]:
    """Each key with its row."""
    rows = table.kids if table.op == "map" else table.kids[1:] if table.value == "new" else ()
    if any(row.op not in ("kw", "pair") for row in rows):
        return []
    return [(Tree("str", row.value) if row.op == "kw" else row.kids[0], row) for row in rows]


def _name(key: Tree) -> str:
    return folded(key.value)


def _give(value: Tree) -> Tree:
    return Tree("return", "", [value], value.at)


def _choice(steps: list[Tree], like: Tree) -> Tree:
    return Tree("inline", "table", [Tree("block", "", steps)], like.at)
