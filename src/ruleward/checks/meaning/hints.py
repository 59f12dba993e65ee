"""Edits that are plumbing as a rule, and still change a decision often enough to be scored."""

from ruleward.checks.meaning.alike import callees, differences
from ruleward.checks.meaning.edits import Edit
from ruleward.checks.meaning.facts import Fact
from ruleward.checks.meaning.idioms import is_fixed
from ruleward.checks.meaning.sides import Piece
from ruleward.checks.meaning.weigh import is_wording
from ruleward.readers.code.tree import LITERALS, Tree

_LARGEST = 25  # nodes; the parts of a larger value are facts of their own


def is_hint(edit: Edit, piece: Piece) -> bool:
    """Wording, renames and dependencies are none, however much of the business there is in their names."""
    fact = edit.either
    if piece.alone or fact.sort == "call":
        return False
    if fact.sort != "value":
        return True
    if is_wording(fact, piece) or fact.tree.op == "null":
        return False
    if edit.before and edit.is_replacement:
        return _comes_from_elsewhere(edit.before.tree, fact.tree)
    return is_fixed(fact.tree) and _is_setting(fact) and (not edit.is_loss or fact.slot.endswith("[]"))


def _is_setting(fact: Fact) -> bool:
    if fact.tree.op == "bool":  # an answer's conditions are compared, and so are a quantifier's
        return fact.slot != "return" and fact.tree.value in ("true", "false")
    is_handed_on = "/" in fact.slot and fact.slot[-1].isdigit() and fact.tree.op in ("name", "attr")
    return not (is_handed_on and fact.kind == "constant")


def _comes_from_elsewhere(was: Tree, now: Tree) -> bool:
    """`order.due` for `order.total`, or `rounded(fee)` for `fee`."""
    before, after = callees(was), callees(now)
    if now.size > _LARGEST or (before - after and after - before):
        return False
    changed = [tree for pair in differences(was, now) for tree in pair]
    if all(tree.op in LITERALS for tree in changed):  # those are facts of their own
        return False
    return all(part.op not in ("str", "text") for tree in changed for part in tree.walk())
