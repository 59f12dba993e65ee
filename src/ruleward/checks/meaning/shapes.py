"""Names for the shape of a fact and of what it becomes, whatever its words."""

from collections.abc import Iterator, Sequence

from ruleward.checks.meaning.alike import callees, closeness
from ruleward.checks.meaning.facts import Fact, acts, has_limit, is_presence, subject_of
from ruleward.checks.meaning.flow import Step
from ruleward.checks.meaning.idioms import asks, is_fixed
from ruleward.checks.meaning.usage import Usage
from ruleward.model.code import Difference
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import words_of

TOO_DEEP = "formula other"  # code that nests too deep to be read, and so to be dismissed
EXACT = ("num to num", "unit to num", "num to unit", "constant to constant")  # one fixed value for another

_SLOTS = {"[]": "item", "?": "fallback", "=": "parameter", "/rules": "rules"}


def of_fact(fact: Fact, way: str, found: Difference, origin: str) -> Iterator[str]:
    yield from (way, fact.sort, f"{fact.sort} {way}", f"{fact.sort} {way} {fact.weight.name.lower()}")
    yield f"{fact.sort} {_shape(fact.tree)}"
    yield f"{fact.sort} {found.kind} {way}"
    yield f"{fact.sort} from {origin}"
    yield from (f"{origin} {fact.sort} {way}", f"{origin} {fact.sort} {way} {_shape(fact.tree)}")
    yield from (f"{fact.sort} ends in {word}" for word in words_of(fact.tree.last)[-1:])
    yield f"{fact.sort} seems {found.standing}"
    yield f"{fact.sort} in sql" * fact.in_sql
    yield "in place" * (way not in ("added", "removed"))
    yield "limit" * (
        bool(found.after) and fact.sort in ("test", "filter", "formula") and has_limit(fact.tree)
    )
    if fact.sort in ("value", "formula"):
        slot = _slot(fact.slot)
        yield from (f"as {slot}", f"as {slot} {way}", f"as {slot} {way} {_shape(fact.tree)}")
        yield from (f"slot ends in {word}" for word in words_of(fact.slot)[-1:])


def of_step(step: Step, here: Usage) -> Iterator[str]:
    yield f"step {step.role} {step.target.op} {_shape(step.value)}"
    yield f"under {min(len(step.under), 2)}"
    yield "in lambda" * (step.lambdas > 1)
    if step.target.op == "local":
        yield "feeds a test" * (step.target.quote in here.tested)
        yield "feeds a formula" * (step.target.quote in here.reckoned)


def of_presence(fact: Fact, way: str, here: Usage, there: Usage) -> Iterator[str]:
    """A test of what the other side reads a member of without asking only averts a crash."""
    if is_presence(fact.tree):
        for side, usage in (("here", here), ("there", there)):
            uses = usage.uses(subject_of(fact.tree))
            yield f"{way} and used {side}" * bool(uses)
            yield f"{way} and read into {side}" * bool(uses & {"attr", "index"})


def of_test(fact: Fact, way: str, guarded: Sequence[Step]) -> Iterator[str]:
    tree, asking = fact.tree, "presence" if is_presence(fact.tree) else "comparison"
    subject, whole = subject_of(tree), fact.source
    reads = (part.form for step in guarded if step.role != "throw" for part in step.value.walk())
    yield f"{asking} {way}"
    yield f"{asking} of {subject.op}"
    yield f"{asking} of what it guards" * (subject.form in reads)
    yield "refuses" * fact.refuses
    yield "asks" * asks(tree)
    yield "guards an action" * any(acts(step.value) for step in guarded)
    yield from (f"guards {step.role}" for step in guarded)
    yield from (f"guards {step.role} {_shape(step.value)}" for step in guarded[:2])
    yield from (f"guards setting {step.target.op}" for step in guarded[:3] if step.role == "assign")
    yield f"guards {few(len(guarded))} {way}"
    yield "guards only text" * (bool(guarded) and all(_has_text(step.value) for step in guarded))
    yield f"members {min(3, sum(part.op == 'attr' for part in tree.walk()))}"
    yield f"test with {'arguments' if len(tree.kids) > 1 else 'none'}" * (tree.op == "call")
    joined = f"{whole.value} of {min(3, len(whole.kids))}" if whole.value in ("and", "or") else "alone"
    yield f"{joined} {way}"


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
        for bare, whole in ((old, new), (new, old)):
            if whole.op == "bin" and whole.value in ("or", "??") and whole.kids[0].form == bare.form:
                yield f"falls back on {_shape(whole.kids[-1])}"


def few(count: int) -> str:
    return str(count) if count < 3 else "few" if count < 5 else "several" if count < 10 else "many"


def how_many(hold: Sequence[bool]) -> str:
    return (
        "none" if not any(hold) else "all" if all(hold) else "most" if 2 * sum(hold) > len(hold) else "some"
    )


def _has_text(tree: Tree) -> bool:
    return any(part.op in ("text", "markup") for part in tree.walk())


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
