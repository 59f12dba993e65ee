"""Takes out logging, with what serves nothing else, deprecation notices, and checks that stand in for types."""

from collections import Counter
from collections.abc import Callable

from ruleward.checks.meaning.vocabulary import (
    AUDIT,
    CONTRACT_CALLS,
    CONTRACTS,
    LOG_LEVELS,
    LOGGERS,
    PRINTERS,
    terms,
)
from ruleward.readers.code.tree import NOTHING, Tree
from ruleward.readers.code.words import folded, is_shouted, words_of

_WRITERS = PRINTERS | LOG_LEVELS
_METERS = frozenset({"inc", "dec", "add", "set", "observe"})
_DEPRECATIONS = frozenset({"deprecated", "obsolete", "graphqldeprecated"})


def without_noise(tree: Tree) -> Tree:
    quiet = _without(tree, lambda step: _logs(step) or _is_contract(step))
    if quiet is tree:
        return tree
    before, after = (
        Counter(part.value for part in side.walk() if part.op == "name") for side in (tree, quiet)
    )
    # A call may do more than give a value.
    steps = [part for part in quiet.walk() if part.op == "assign" and part.kids[1].op != "call"]
    declared = {step.kids[0].value for step in steps if step.value == "let" and step.kids[0].op == "name"}
    own = Counter(  # as in `count = 0` and `count += 1`
        part.value
        for step in steps
        for part in step.walk()
        if part.op == "name" and part.form == step.kids[0].form
    )

    def is_only_logged(step: Tree) -> bool:
        name = step.kids[0].value if step.op == "assign" and step.kids[0].op == "name" else ""
        return name in declared and own[name] == after[name] < before[name]

    return _without(quiet, is_only_logged)


def _without(tree: Tree, is_noise: Callable[[Tree], bool]) -> Tree:
    """The same object where there is nothing to take out."""
    if not tree.kids:
        return NOTHING if tree.op == "block" else tree
    kids = [_without(kid, is_noise) for kid in tree.kids if not _deprecates(kid)]
    if (tree.op, tree.value) == ("bin", "??") and _breaks_contract(kids[-1]):
        return kids[0]
    if tree.op in ("block", "switch"):
        kids = [kid for kid in kids if kid is not NOTHING and not is_noise(kid)]
        if not kids:
            return NOTHING
    elif tree.op in ("if", "loop"):
        branches = 1 if tree.op == "if" else 3
        kids[branches:] = [NOTHING if is_noise(kid) else kid for kid in kids[branches:]]
        if all(kid is NOTHING for kid in kids[branches:]):
            return NOTHING
    return tree if kids == list(tree.kids) else tree.with_kids(kids)


def _deprecates(part: Tree) -> bool:
    """Tells programmers that code is to go. `deprecated=False` and `Reason.UNSAFE` may be about a product."""
    if part.op == "mark":
        return folded(part.last) in _DEPRECATIONS
    if part.op != "kw" or folded(part.value) != "deprecationreason":
        return False
    given = part.kids[0]
    return given.op == "text" or (given.op == "name" and is_shouted(given.value))


def _is_contract(step: Tree) -> bool:
    """`assert x is not None`, `ThrowIfNull(x)`, React's `propTypes`, and what marks a branch that cannot be reached."""
    if step.op == "call":
        return folded(step.last) in CONTRACT_CALLS
    if step.op == "assign":
        return step.kids[0].last == "propTypes"
    if step.op == "throw":
        return bool(step.kids) and "unreachable" in words_of(step.kids[0].last)
    if step.op != "if" or NOTHING not in step.kids[1:]:
        return False
    test, fails_if = step.kids[0], step.kids[2] is NOTHING
    failure = step.kids[1 if fails_if else 2]
    while failure.op == "block" and len(failure.kids) == 1:
        failure = failure.kids[0]
    if not _breaks_contract(failure):
        return False
    while test.op == "not":
        test, fails_if = test.kids[0], not fails_if
    is_null = test.op == "bin" and test.value == ("==" if fails_if else "!=") and test.kids[-1].op == "null"
    return is_null or (test.last == "isinstance" and not fails_if)


def _breaks_contract(step: Tree) -> bool:
    return step.op == "throw" and bool(step.kids) and folded(step.kids[0].last) in CONTRACTS


def _logs(tree: Tree) -> bool:
    if tree.op != "call":
        return False
    names = []  # from the method to the object
    while tree.op in ("call", "attr"):
        tree = tree.kids[0]
        names.append(tree.last)
    if not AUDIT.isdisjoint(terms(" ".join(names))):
        return False
    if names[0].lower() in _METERS and {"labels", "WithLabelValues"} & {*names}:  # Prometheus
        return True
    first, *rest = words_of(names[0]) or ("",)
    if names[0].lower() in _WRITERS or (first == "log" and rest[:1] not in (["in"], ["out"])):
        return True
    owners = [name for name in names if name != names[0]]
    return not LOGGERS.isdisjoint(word.removesuffix("s") for name in owners for word in words_of(name)[-1:])
