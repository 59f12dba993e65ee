"""One shape for what can be written as several steps or as one: a guard, a clamp, a lookup or a loop.

A small edit can make such a pattern fit one side only. So a unit is compared like this only as a second try.
"""

import re
from collections.abc import Sequence

from ruleward.checks.meaning.facts import checks
from ruleward.checks.meaning.idioms import is_fixed, simplified
from ruleward.checks.meaning.pipelines import gathered, mentions, piped, replaced, searched
from ruleward.model.words import table
from ruleward.readers.code.tree import NOTHING, NULL, Tree, call, flat
from ruleward.readers.code.words import folded

_LARGEST = 200  # nodes of a value that is put into the next step, or written twice
_IMPATIENT = table("foreach filter some every find findindex")  # they do not wait for their lambda
# What a library's guard throws, unless its first argument holds.
_GUARDS = {
    "checkargument": "IllegalArgumentException",
    "istrue": "IllegalArgumentException",
    "checkstate": "IllegalStateException",
    "validstate": "IllegalStateException",
}
# The comparison for which `ArgumentOutOfRangeException.ThrowIf...` throws: with zero, or its second argument.
_RANGES = {"negative": "<", "negativeorzero": "<=", "zero": "=="}
_LIMITS = {"lessthan": "<", "lessthanorequal": "<=", "greaterthan": ">", "greaterthanorequal": ">="}


def restated(unit: Tree) -> Tree:
    """Of a tree as it was read."""
    unwrapped = (part.kids[0].kids[0] for part in unit.walk() if _unwraps(part))
    return _restated(unit, {optional.form for optional in unwrapped})


def _restated(tree: Tree, optionals: set[str]) -> Tree:
    if not tree.kids:
        return tree
    tree = tree.with_kids([_restated(kid, optionals) for kid in tree.kids])
    if tree.op == "block":
        return tree.with_kids(_steps(flat(tree)))
    if tree.op == "call":
        plain = _optional(tree, optionals) or _guard(tree) or _each(tree) or _lookup(tree) or piped(tree)
        return Tree("other", "unawaited", [plain or tree], tree.at) if _runs_ahead(tree) else plain or tree
    if tree.op == "cond":
        return _choice(*tree.kids) or tree
    return (_branches(tree) if tree.op == "if" else _lookup(tree)) or tree


def _runs_ahead(tree: Tree) -> bool:
    """Given an async lambda, `filter` takes each promise for true, and `forEach` lets no check stop anything."""
    name = folded(tree.last)
    parts = list(tree.kids[-1].walk()) if name in _IMPATIENT and tree.kids[-1].op == "lambda" else []
    refuses = (part.op == "throw" or (part.op == "call" and checks(part.last)) for part in parts)
    return any(part.is_awaited for part in parts) and (name != "foreach" or any(refuses))


def _steps(steps: Sequence[Tree]) -> list[Tree]:
    done: list[Tree] = []
    for step in steps:
        while done and (both := _joined(done[-1], step)):
            done.pop()
            step = both
        done.append(step)
    return done


def _joined(first: Tree, second: Tree) -> Tree | None:
    """Two steps as one."""
    if first.op == "assign" and first.size < _LARGEST:
        if second.op == "loop" and (loop := _by_element(first, second)):
            return loop
        value = gathered(first, second) if second.op == "loop" else _refined(first, second)
        return value and first.with_kids([first.kids[0], value])
    if (second.op, len(second.kids)) != ("return", 1):
        return None
    if first.op == "loop":
        value = searched(first, second.kids[0])
        return value and second.with_kids([value])
    is_open = first.op == "if" and not flat(first.kids[2])
    return _branches(first.with_kids([*first.kids[:2], second])) if is_open else None


def _refined(first: Tree, second: Tree) -> Tree | None:
    """The value of a variable after a step that narrows it down, or makes sure that it is there."""
    target, value = first.kids
    if second.op == "assign" and second.kids[0].form == target.form and value is not NOTHING:
        narrows = second.kids[1].op == "call" and folded(second.kids[1].last) in ("min", "max", "filter")
        is_once = narrows and mentions(second.kids[1], target) == 1
        return replaced(second.kids[1], target, value) if is_once else None
    if second.op != "if" or flat(second.kids[2]) or value.op == "cond":
        return None
    failure, test = flat(second.kids[1]), simplified(second.kids[0])
    is_missing = test.form == simplified(Tree("bin", "==", [target, NULL])).form
    if is_missing and [step.op for step in failure] == ["throw"]:
        return Tree("cond", "", [Tree("bin", "==", [value, NULL], test.at), failure[0], value], value.at)
    return None


def _branches(tree: Tree) -> Tree | None:
    """An `if` that only chooses what is returned or assigned."""
    yes, no = flat(tree.kids[1]), flat(tree.kids[2])
    if len(yes) != 1 or len(no) > 1 or yes[0].op not in ("return", "assign") or not yes[0].kids:
        return None
    *target, value = yes[0].kids
    other = no[0] if no else yes[0].with_kids([*target, *target])  # a variable keeps its value
    if other.op != yes[0].op or not other.kids or [*map(repr, other.kids[:-1])] != [*map(repr, target)]:
        return None
    chosen = _choice(tree.kids[0], value, other.kids[-1])
    return chosen and yes[0].with_kids([*target, chosen])


def _choice(test: Tree, yes: Tree, no: Tree) -> Tree | None:
    """The lesser or the greater of two values."""
    plain = simplified(test)
    if plain.op == "not":
        plain, yes, no = simplified(plain.kids[0]), no, yes
    forms = [kid.form for kid in plain.kids]
    if (plain.op, plain.value) == ("bin", "<") and {*forms} == {yes.form, no.form}:
        return call("#min" if forms[0] == yes.form else "#max", yes, no, at=test.at)
    return None


def _lookup(tree: Tree) -> Tree | None:
    """An entry with a default, as the test of whether it is there."""
    if (tree.op, tree.value) == ("bin", "??") and tree.kids[0].op == "index":
        (held, key), (entry, default) = tree.kids[0].kids, tree.kids
    elif tree.op == "call" and tree.last in ("get", "getOrDefault") and len(tree.kids) == 3:
        callee, key, default = tree.kids
        if callee.op != "attr" or not is_fixed(default):
            return None
        held = callee.kids[0]
        parts = [held, key] if tree.last == "get" else [Tree("attr", "get", [held]), key]
        entry = Tree("index" if tree.last == "get" else "call", "", parts, tree.at)
    else:
        return None
    if entry.size > _LARGEST:
        return None
    return Tree("cond", "", [Tree("bin", "in", [key, held], tree.at), entry, default], tree.at)


def _unwraps(tree: Tree) -> bool:
    is_bare = tree.op == "call" and len(tree.kids) == 1 and tree.kids[0].op == "attr"
    return is_bare and tree.last in ("get", "orElseThrow")


def _optional(tree: Tree, optionals: set[str]) -> Tree | None:
    """Java's `Optional` is a value that may be null."""
    callee, *given = tree.kids
    if callee.op != "attr":
        return None
    held = callee.kids[0]
    if not given and callee.value in ("isPresent", "isEmpty") and held.form in optionals:
        return Tree("bin", "==" if callee.value == "isEmpty" else "!=", [held, NULL], tree.at)
    if callee.value == "ifPresent" and held.size < _LARGEST and (action := _action(given)):
        body = Tree("block", "", [Tree("assign", "let", [action[0], held], held.at), action[1]])
        returns = any(part.op == "return" for part in body.walk())
        return None if returns else Tree("if", "", [Tree("bin", "!=", [held, NULL], held.at), body, NOTHING])
    return held if _unwraps(tree) else None


def _guard(tree: Tree) -> Tree | None:
    callee, *given = tree.kids
    name = folded(callee.last)
    if name in _GUARDS and given and (name != "istrue" or len(given) > 1):
        failure = Tree("throw", "", [call(_GUARDS[name], *given[1:])], tree.at)
        return Tree("if", "", [given[0], NOTHING, failure], tree.at)
    test = name.removeprefix("throwif")
    if test == name or not (given if test in _RANGES else given[1:] and test in _LIMITS):
        return None
    operands = [given[0], Tree("num", "0") if test in _RANGES else given[1]]
    failure = Tree("throw", "", [call("ArgumentOutOfRangeException")], tree.at)
    return Tree(
        "if", "", [Tree("bin", (_RANGES | _LIMITS)[test], operands, tree.at), failure, NOTHING], tree.at
    )


def _each(tree: Tree) -> Tree | None:
    """`forEach` is a loop, and a filter before it is a test in that loop."""
    callee, *given = tree.kids
    if callee.op != "attr" or folded(callee.value) != "foreach" or not (action := _action(given)):
        return None
    over, variable, body = callee.kids[0], action[0], _continuing(action[1])
    while (
        over.op == "call" and over.last == "filter" and over.kids[0].kids and (test := _action(over.kids[1:]))
    ):
        holds = replaced(test[1], test[0], variable)
        if _alters(body, holds, variable):  # the filter has seen every element before the first round
            break
        body = Tree("if", "", [holds, body, NOTHING])
        over = over.kids[0].kids[0]
    return Tree("loop", "", [variable, over, NOTHING, body], tree.at)


def _alters(body: Tree, test: Tree, element: Tree) -> bool:
    targets = (part.kids[0] for part in body.walk() if part.op == "assign")
    return any(mentions(test, target) and not mentions(target, element) for target in targets)


def _action(given: Sequence[Tree]) -> tuple[Tree, Tree] | None:
    """The parameter and the body of a lambda."""
    if [(kid.op, len(kid.kids)) for kid in given] != [("lambda", 2)]:
        return None
    parameter, body = given[0].kids
    is_short = [(step.op, len(step.kids)) for step in flat(body)] == [("return", 1)]
    return Tree("name", parameter.value, at=parameter.at), flat(body)[0].kids[0] if is_short else body


def _continuing(step: Tree) -> Tree:
    """A `return` only ends the round, and nothing gets its value."""
    if step.op == "return":
        return Tree("block", "", [*step.kids, Tree("jump", "continue", at=step.at)])
    has_steps = step.op in ("block", "if", "switch", "try", "loop") and step.kids
    return step.with_kids([*map(_continuing, step.kids)]) if has_steps else step


def _by_element(start: Tree, loop: Tree) -> Tree | None:
    """`for (i = 0; i < xs.length; i++)`, where `i` only serves to read `xs[i]`."""
    (counter, first), (_, _, test, body) = start.kids, loop.kids
    takes_each = re.search(rf"; ?{re.escape(counter.value)}\+\+ ?[){{]", loop.quote)
    if first.form != "num:0()" or test.value != "<" or not takes_each:
        return None
    size = simplified(test.kids[1])
    if test.kids[0].form != counter.form or (size.op, size.last, len(size.kids)) != ("call", "len", 2):
        return None
    over, element = size.kids[1], Tree("name", "#element")
    for read in (
        Tree("index", "", [over, counter]),
        Tree("call", "", [Tree("attr", "get", [over]), counter]),
    ):
        body = replaced(body, read, element)
    return None if mentions(body, counter) else loop.with_kids([element, over, NOTHING, body])
