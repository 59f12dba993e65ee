"""Names for the shape of a fact and of what it becomes, whatever its words."""

from collections.abc import Iterator, Sequence

from ruleward.checks.meaning.alike import callees, closeness
from ruleward.checks.meaning.facts import Fact, acts, has_limit, is_presence
from ruleward.checks.meaning.flow import Step
from ruleward.checks.meaning.idioms import asks, is_fixed
from ruleward.model.code import Difference
from ruleward.readers.code.tree import Tree

IN_PLACE = "in place"  # it alters what was there
REFUSES = "refuses"  # a test that leads to an error
LIMIT = "limit"  # a condition or a formula now has a number of its own

_SLOTS = {"[]": "item", "?": "fallback", "=": "parameter", "/rules": "rules"}


def of_fact(fact: Fact, way: str, found: Difference, origin: str) -> Iterator[str]:
    yield from (way, fact.sort, f"{fact.sort} {way}", f"{fact.sort} {way} {fact.weight.name.lower()}")
    yield f"{fact.sort} {_shape(fact.tree)}"
    yield f"{fact.sort} {found.kind} {way}"
    yield f"{fact.sort} from {origin}"
    yield f"{fact.sort} seems {found.standing}"
    yield f"{fact.sort} in sql" * fact.in_sql
    yield IN_PLACE * (way not in ("added", "removed"))
    yield LIMIT * (bool(found.after) and fact.sort in ("test", "filter", "formula") and has_limit(fact.tree))
    if fact.sort in ("value", "formula"):
        slot = _slot(fact.slot)
        yield from (f"as {slot}", f"as {slot} {way}", f"as {slot} {way} {_shape(fact.tree)}")


def of_test(fact: Fact, way: str, guarded: Sequence[Step]) -> Iterator[str]:
    tree, asking = fact.tree, "presence" if is_presence(fact.tree) else "comparison"
    subject = tree.kids[0] if tree.op == "bin" else tree
    reads = (part.form for step in guarded if step.role != "throw" for part in step.value.walk())
    yield f"{asking} {way}"
    yield f"{asking} of {subject.op}"
    yield f"{asking} of what it guards" * (subject.form in reads)
    yield REFUSES * fact.refuses
    yield "asks" * asks(tree)
    yield "guards an action" * any(acts(step.value) for step in guarded)
    yield from (f"guards {step.role}" for step in guarded)
    yield from (f"guards {step.role} {_shape(step.value)}" for step in guarded[:2])


def of_replacement(was: Tree, now: Tree, parts: Sequence[tuple[Tree, Tree]]) -> Iterator[str]:
    """`parts` are the smallest in which the two differ."""
    yield f"closeness {int(3 * closeness(was, now))}"
    yield "other callee" * (callees(was) != callees(now))
    for old, new in parts:
        yield f"{_shape(old)} to {_shape(new)}"
        yield "same shape" * (_shape(old) == _shape(new))
        yield "wrapped" * (old.form in new.form)
        yield "unwrapped" * (new.form in old.form)
        yield "other text" * any(part.op in ("str", "text") for part in (*old.walk(), *new.walk()))


def _slot(slot: str) -> str:
    if name := next((name for ending, name in _SLOTS.items() if slot.endswith(ending)), ""):
        return name
    if "/" in slot:
        return "argument" if slot[-1].isdigit() else "named argument"
    return slot if slot in ("return", "value", "loop") else "entry" if "." in slot else "variable"


def _shape(tree: Tree) -> str:
    if tree.op == "bin":
        return tree.value + (
            "null" if tree.kids[-1].op == "null" else "fixed" * any(map(is_fixed, tree.kids))
        )
    if tree.op in ("name", "attr") and is_fixed(tree):
        return "constant"
    if tree.op == "num":
        return "unit" if tree.value in ("0", "1", "-1") else "num"
    return "new" if (tree.op, tree.value) == ("call", "new") else tree.op
