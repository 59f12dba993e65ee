"""A conversion to a whole number is only a type, unless it cuts the fraction off an amount that was worked out."""

from collections.abc import Container

from ruleward.model.words import table
from ruleward.readers.code.tree import Tree, call
from ruleward.readers.code.words import folded

_TO_WHOLE = table(
    "int int32 int64 uint uint32 uint64 parseint toint32 toint64 intvalue longvalue intpart tobiginteger"
)
_KEEP_FRACTIONS = table("min max abs sum")


def truncation(tree: Tree, fractions: Container[str]) -> Tree:
    """`fractions` names the variables that may hold one."""
    operand = _converted(tree)
    if operand and has_fraction(operand, fractions):
        return call("trunc", operand, at=tree.at)
    return operand if operand and tree.op == "other" else tree


def has_fraction(value: Tree, fractions: Container[str]) -> bool:
    if value.op == "bin" and value.value in ("*", "/", "**"):
        return True
    if value.op in ("bin", "cond") or (value.op == "call" and folded(value.last) in _KEEP_FRACTIONS):
        return any(
            has_fraction(kid, fractions) or (kid.op == "num" and "." in kid.value) for kid in value.kids
        )
    if value.op == "call":
        return folded(value.last) in ("multiply", "divide")
    return value.op == "local" and value.quote in fractions


def _converted(tree: Tree) -> Tree | None:
    if (tree.op, tree.value) == ("other", "whole"):
        return tree.kids[0]
    if (tree.op, tree.value) == ("bin", "|") and tree.kids[1].form == "num:0()":
        return tree.kids[0]
    if tree.op == "call" and folded(tree.last) in _TO_WHOLE:
        return next(iter([*tree.kids[1:], *tree.kids[0].kids]), None)
    return None
