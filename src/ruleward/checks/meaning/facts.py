"""A fact is one decision, with how sure it is to be one. Here are those of tests and exits."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from ruleward.checks.meaning import vocabulary as words
from ruleward.checks.meaning.idioms import ARITHMETIC, QUANTIFIERS, asks, is_fixed, result_of
from ruleward.checks.meaning.vocabulary import terms
from ruleward.model.code import Kind
from ruleward.readers.code.reasons import reason_codes, refuses
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, words_of

Sort = Literal["test", "filter", "formula", "value", "mark", "call", "exit"]

Ending = Literal["", "answer", "work", "exit", "error"]  # what a test leads to

_SMALL = 200  # nodes of a branch

_ACTS = words.EFFECTS | words.CHECKS


class Weight(IntEnum):
    HINT = -1  # counts only where its score says so
    CLAIMED = 0  # counts only in code that a rule claims
    CHANGED = 1  # counts where it takes the place of another like it
    SURE = 2  # counts where it is added or removed too


class Fact(NamedTuple):
    sort: Sort  # facts of one sort can take each other's place
    kind: Kind
    slot: str  # where a value goes: a variable, a field, "return", "callee/argument"
    tree: Tree  # what is compared
    source: Tree  # what is shown
    weight: Weight
    in_sql: bool = False
    refuses: bool = False  # a test that leads to an error
    is_absent: bool = False  # it only shows the place that the other side's fact joins or leaves


def test(tree: Tree, whole: Tree, ends: Ending, filtering: bool) -> Fact:
    """Asking whether something is there is plumbing, unless an exit, a sum or an action hangs on the answer."""
    subject = subject_of(tree)
    idle = is_presence(tree) and (not ends or (ends == "answer" and subject.op == "local"))
    kind: Kind = "filter" if filtering else "guard"
    weight = Weight.CLAIMED if idle else Weight.SURE
    return Fact("test", kind, "", tree, whole if whole.quote else tree, weight, refuses=ends == "error")


def subject_of(test: Tree) -> Tree:
    return test.kids[0] if test.op == "bin" else test


def is_presence(tree: Tree) -> bool:
    if tree.op == "bin":
        typed = tree.value == "instanceof" or any(kid.last == "typeof" for kid in tree.kids)
        return typed or (tree.value == "==" and tree.kids[1].op == "null")
    if tree.op == "call":
        return verb_of(tree) in words.LOOKUPS or folded(tree.last) in words.TYPE_TESTS
    return not asks(tree)


def has_limit(tree: Tree) -> bool:
    return any(part.op == "num" and part.value not in ("0", "1", "-1") for part in tree.walk())


def protects(tree: Tree, whole: Tree) -> bool:
    """Whether a test only makes sure that the rest of its condition can be read: `a.b && a.b.c > 5`."""
    subject = subject_of(tree)
    reads = [part.kids[0] for part in whole.walk() if part.op == "attr"]
    # What equals a constant is there, and so is what is asked whether it `equals` something.
    equal = (kid for kid in whole.kids if (kid.op, kid.value) == ("bin", "==") and not is_presence(kid))
    reads += (side for kid in equal if is_fixed(kid.kids[1]) or ".equals(" in kid.quote for side in kid.kids)
    return is_presence(tree) and whole.value == "and" and any(owner.form == subject.form for owner in reads)


def is_http(tree: Tree, slot: str = "") -> bool:
    """Whether a status is that of a response, rather than of anything in the business."""
    parts = list(tree.walk())
    about = terms(" ".join([slot, *(part.value for part in parts)]))
    is_code = any(part.op == "num" and len(part.value) == 3 and part.value.isdigit() for part in parts)
    return "status" in about and (is_code or bool(about & {"http", "code"}))


def searched(tree: Tree) -> tuple[Tree, Fact] | None:
    """`any(x.late for x in xs)` tests what the `if` in a loop over them would. Gives that, and its quantifier."""
    name = "any" if folded(tree.last) == "filter" else folded(tree.last)  # tested for whether it keeps any
    if tree.op != "call" or name not in QUANTIFIERS or any(map(is_filter, list(tree.walk())[1:])):
        return None
    given = tree.kids[-1]
    result = result_of(given.kids[-1] if given.op == "call" and given.last == "map" else given)
    quantifier = Tree("bool", QUANTIFIERS[name])
    fact = Fact("value", "operator", "quantifier/", quantifier, tree, Weight.CHANGED)
    return None if result is None else (result, fact)


def bound(tree: Tree) -> Fact:
    return Fact("value", "threshold", "loop", tree, tree, Weight.CHANGED)


def refusal(value: Tree, source: Tree) -> Fact:
    """An error is its type, its reason codes and its numbers, but not its message."""
    root = value
    while root.op == "call" and root.kids[0].op == "attr" and root.kids[0].kids[0].op == "call":
        root = root.kids[0].kids[0]
    given = [kid.kids[0] if kid.op == "kw" else kid for kid in root.kids[1:]]
    codes = [
        *reason_codes(Tree("throw", "", [value])),
        *filter(is_fixed, [root]),
        *(kid for kid in given if kid.op != "str" and is_fixed(kid)),
    ]
    # `errors.New` and `fmt.Errorf` make no error in particular.
    name = "error" if folded(root.last) in ("new", "errorf", "wrap", "wrapf") or is_fixed(root) else root.last
    if name == "error" and not is_fixed(root):  # what else they are given is part of the message
        codes = [code for code in codes if code.op != "num"]
    parts = [Tree("name", name), *sorted({code.form: code for code in codes}.values(), key=repr)]
    is_handed_on = value.op in ("local", "null") or (value.op, value.value) == ("name", "err")
    is_stub = (
        terms(root.last) & {"unreachable", "implemented"} or root.last == "UnsupportedOperationException"
    )
    is_idle = is_handed_on or is_stub
    weight = Weight.CLAIMED if is_idle else Weight.SURE
    return Fact("exit", "reason-code", "", Tree("list", "", parts), source, weight)


def ending(branches: Sequence[Tree]) -> Ending:
    """How the branches of an `if` end."""
    last = []
    for branch in branches:
        while branch.op == "block" and branch.kids:
            branch = branch.kids[-1]
        last.append(branch.kids[0] if branch.op == "return" and branch.kids else branch)
        last.append(branch)
    if any(tree.op == "throw" or (tree.op == "call" and refuses(tree.last)) for tree in last):
        return "error"
    if any(tree.op in ("return", "jump") for tree in last):
        return "exit"
    parts = (part for branch in branches if branch.size < _SMALL for part in branch.walk())
    return (
        "work" if any(acts(part) or (part.op == "bin" and part.value in ARITHMETIC) for part in parts) else ""
    )


def acts(tree: Tree) -> bool:
    return tree.op == "call" and tree.value != "new" and verb_of(tree) in _ACTS


def is_filter(tree: Tree) -> bool:
    if tree.op != "call":
        return False
    callee = tree.kids[0]
    through_manager = callee.op == "attr" and callee.value == "get" and callee.kids[0].last == "objects"
    is_gorms = callee.op == "attr" and callee.value in ("Not", "Or") and is_filter(callee.kids[0])
    return folded(tree.last) in words.FILTERS or through_manager or is_gorms


def selects(tree: Tree) -> bool:
    return is_filter(tree) or folded(tree.last).removesuffix("async") in words.SEARCHES


def checks(name: str) -> bool:
    """Whether a function is named for refusing what is wrong."""
    verb, then, *_ = *words_of(name), "", ""
    return verb in words.CHECKS or (verb in words.REFUSING and then in ("if", "when", "unless"))


def verb_of(call: Tree) -> str:
    return next(iter(words_of(call.last)), "")
