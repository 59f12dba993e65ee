"""A loop that collects, adds up or searches, and each library's pipeline, in terms of `filter` and `map`.

The functions that are made up here start with "#", so that no variable hides them.
"""

from collections.abc import Sequence

from ruleward.checks.meaning.idioms import result_of, simplified
from ruleward.model.words import table
from ruleward.readers.code.tree import NOTHING, Tree, call, flat
from ruleward.readers.code.words import folded

_LARGEST = 400  # nodes of a loop
_MAPS = table("map select maptoint maptolong maptodouble maptoobj")
_ANY = table("any some anymatch containsfunc")
_ALL = table("all every allmatch")
_FIRST = table("find findfirst firstordefault")
_LISTS = table("list arraylist linkedlist")
_COLLECTORS = table("toSet toUnmodifiableSet toImmutableSet toCollection")


def piped(tree: Tree) -> Tree | None:
    """A call, whose arguments and owner are piped already."""
    callee, *given = tree.kids
    name = folded(callee.last)
    if callee.op == "name" and name in ("filter", "map") and len(given) == 2:
        given.reverse()
    elif callee.op == "attr" and callee.kids[0].last != "slices":
        given.insert(0, callee.kids[0])
    if not given:
        return None
    over, *rest = given
    if name == "reduce" and len(rest) == 2:
        return _reduced(over, *sorted(rest, key=lambda kid: kid.op == "lambda"))
    if len(rest) == 1 and rest[0].op == "lambda":
        return _with_function(name, over, rest[0])
    if name == "collect" and [kid.last for kid in rest] == ["toList"]:
        return over
    if name == "collect" and len(rest) == 1 and rest[0].last in _COLLECTORS and "Set" in rest[0].quote:
        return _set(over)
    if name == "next" and len(rest) == 1 and over.last in ("map", "filter"):
        return _picked("#first", over, rest[0])
    if name == "orelse" and [kid.op for kid in rest] == ["null"]:
        return over
    if name in ("any", "all") and callee.op == "name" and not rest and _is_map(over):
        return _with_function(name, over.kids[0].kids[0], over.kids[-1])  # Python's `any(x.late for x in xs)`
    return None if rest else _without_function(name, over)


def gathered(start: Tree, loop: Tree) -> Tree | None:
    """The value of a variable that is set, and then filled by a loop."""
    (target, value), (kept, steps) = start.kids, _kept(loop)
    if not steps or mentions(kept, target):
        return None
    step, *rest = steps
    if step.op == "assign" and step.kids[0].form == target.form:
        if {value.form, step.kids[1].form} == {"bool:true()", "bool:false()"}:
            return _found(kept, value) if [kid.op for kid in rest] in ([], ["jump"]) else None
        term = _added(step.kids[1], target)
        if term and [kid.form for kid in rest] in ([], ["jump:break()"]):
            terms = _map(kept, _function(loop, term))
            return _sum(call("#first", terms, at=terms.at) if rest else terms, value)
        if mentions(step.kids[1], target) or [kid.form for kid in rest] not in ([], ["jump:break()"]):
            return None
        return _picked("#first" if rest else "#last", _map(kept, _function(loop, step.kids[1])), value)
    is_set = folded(value.last) == "hashset"
    is_made = value.size == 2 and (is_set or folded(value.last) in _LISTS)
    is_empty = not value.kids if value.op == "list" else is_made
    adds = step.op == "call" and folded(step.last) in ("append", "push", "add") and len(step.kids) == 2
    if is_empty and adds and not rest and [kid.form for kid in step.kids[0].kids] == [target.form]:
        added = _map(kept, _function(loop, step.kids[1]))
        return None if mentions(step.kids[1], target) else _set(added) if is_set else added
    return None


def searched(loop: Tree, otherwise: Tree) -> Tree | None:
    """What is returned by a loop that returns at a match, and by the step after it."""
    kept, steps = _kept(loop)
    if [(step.op, len(step.kids)) for step in steps] != [("return", 1)] or kept is loop.kids[1]:
        return None
    result = steps[0].kids[0]
    if result.op == otherwise.op == "bool":
        return _found(kept, otherwise) if result.value != otherwise.value else None
    return _picked("#first", _map(kept, _function(loop, result)), otherwise)


def mentions(tree: Tree, part: Tree) -> int:
    return sum(kid.op == part.op and kid.form == part.form for kid in tree.walk())


def replaced(tree: Tree, part: Tree, value: Tree) -> Tree:
    if tree.op == part.op and tree.form == part.form:
        return value
    return tree.with_kids([replaced(kid, part, value) for kid in tree.kids]) if tree.kids else tree


def _with_function(name: str, over: Tree, function: Tree) -> Tree | None:
    if name in _MAPS or name == "sum":
        return _sum(_map(over, function)) if name == "sum" else _map(over, function)
    if name in ("filter", "where"):
        return _link(over, "filter", function)
    if name in _ALL and (test := result_of(function)):
        return _not(_any(_link(over, "filter", _returning(function.kids[:-1], _not(test)))))
    if name in _ALL or not (name in _ANY | _FIRST or name in ("nonematch", "count")):
        return None
    kept = _link(over, "filter", function)
    return _not(_any(kept)) if name == "nonematch" else _without_function(name, kept)


def _without_function(name: str, over: Tree) -> Tree | None:
    is_piped = over.op == "call" and over.last in ("map", "filter") and over.kids[-1].op == "lambda"
    if (name in ("stream", "tolist") and over.last != "Collectors") or (name == "list" and is_piped):
        return over
    if name in ("hashset", "tohashset"):
        return _set(over)
    if not is_piped:
        return None
    if name in _ANY or name in _FIRST:
        return _any(over) if name in _ANY else call("#first", over, at=over.at)
    return _sum(over) if name == "sum" else call("len", over, at=over.at) if name == "count" else None


def _reduced(over: Tree, start: Tree, function: Tree) -> Tree | None:
    if not (result := result_of(function)):
        return None
    if "::" in function.quote and result.last in ("add", "sum") and len(function.kids) == 2:
        return _sum(over, start)
    term = _added(result, Tree("name", function.kids[0].value)) if len(function.kids) == 3 else None
    return term and _sum(_map(over, _returning(function.kids[1:2], term)), start)


def _kept(loop: Tree) -> tuple[Tree, list[Tree]]:
    """The elements that get past the tests of a loop, and what is then done with each."""
    kept, steps = loop.kids[1], flat(loop.kids[3])
    if kept is NOTHING or loop.size > _LARGEST or _takes_keys(loop):
        return kept, []
    while steps and sum(step.size for step in steps) <= _LARGEST:
        step, *rest = steps
        if (step.op, step.value) == ("assign", "let") and rest and _is_read_only(step.kids[0], rest):
            steps = [replaced(kid, *step.kids) for kid in rest]
        elif step.op != "if" or flat(step.kids[2]):
            break
        elif not rest:
            kept, steps = _link(kept, "filter", _function(loop, step.kids[0])), flat(step.kids[1])
        elif [kid.form for kid in flat(step.kids[1])] == ["jump:continue()"]:
            kept, steps = _link(kept, "filter", _function(loop, _not(step.kids[0]))), rest
        else:
            break
    return kept, steps


def _takes_keys(loop: Tree) -> bool:
    """Go's `for i := range xs` and JavaScript's `for (const i in xs)` do not give the elements."""
    return (loop.kids[0].op, len(loop.kids[0].kids)) == ("list", 1)


def _is_read_only(variable: Tree, steps: Sequence[Tree]) -> bool:
    body = Tree("block", "", steps)
    is_set = any(part.op == "assign" and mentions(part.kids[0], variable) for part in body.walk())
    return variable.op == "name" and mentions(body, variable) > 0 and not is_set


def _added(value: Tree, total: Tree) -> Tree | None:
    """What `total + x` or `total.add(x)` adds."""
    operands = [*value.kids[0].kids, *value.kids[1:]] if value.op == "call" else list(value.kids)
    is_sum = folded(value.last) in ("add", "plus") if value.op == "call" else value.value == "+"
    terms = [kid for kid in operands if kid.form != total.form]
    if not is_sum or not 0 < len(terms) == len(operands) - 1 or mentions(value, total) > 1:
        return None
    return terms[0] if len(terms) == 1 else Tree("bin", "+", terms, value.at)


def _sum(over: Tree, start: Tree | None = None) -> Tree:
    term = result_of(over.kids[-1]) if _is_map(over) else None
    counts = term and term.form == "num:1()"
    total = call("len", over.kids[0].kids[0], at=over.at) if counts else call("#sum", over, at=over.at)
    is_plain = start is None or simplified(start).form == "num:0()"
    return total if is_plain or start is None else Tree("bin", "+", [start, total], over.at)


def _set(over: Tree) -> Tree:
    return call("#set", over, at=over.at)


def _found(kept: Tree, otherwise: Tree) -> Tree:
    return _any(kept) if otherwise.value == "false" else _not(_any(kept))


def _any(kept: Tree) -> Tree:
    """Whether any equals a value is whether the value is among them."""
    function = kept.kids[-1] if kept.op == "call" and kept.last == "filter" else NOTHING
    if (test := result_of(function)) and (test.op, test.value) == ("bin", "=="):
        element = Tree("name", function.kids[0].value)
        others = [kid for kid in test.kids if kid.form != element.form]
        if len(others) == mentions(test, element) == 1:
            return Tree("bin", "in", [others[0], kept.kids[0].kids[0]], test.at)
    return call("#any", kept, at=kept.at)


def _picked(which: str, over: Tree, otherwise: Tree) -> Tree:
    picked = call(which, over, at=over.at)
    return picked if otherwise.op == "null" else Tree("bin", "??", [picked, otherwise], over.at)


def _is_map(tree: Tree) -> bool:
    return tree.op == "call" and (tree.kids[0].op, tree.last, tree.kids[-1].op) == ("attr", "map", "lambda")


def _map(over: Tree, function: Tree) -> Tree:
    result = result_of(function)
    is_same = result and result.op == "name" and [kid.value for kid in function.kids[:-1]] == [result.value]
    return over if is_same else _link(over, "map", function)


def _link(over: Tree, verb: str, function: Tree) -> Tree:
    return Tree("call", "", [Tree("attr", verb, [over]), function], function.at)


def _function(loop: Tree, result: Tree) -> Tree:
    names = [part.value for part in loop.kids[0].walk() if part.op == "name" and part.value != "_"]
    return _returning([Tree("param", name) for name in names], result)


def _returning(parameters: Sequence[Tree], result: Tree) -> Tree:
    body = Tree("block", "", [Tree("return", "", [result], result.at)])
    return Tree("lambda", "", [*parameters, body], result.at)


def _not(test: Tree) -> Tree:
    return Tree("not", "", [test], test.at)
