"""Blocks, conditions, loops and handlers: which assertions are sure to run, and which are hand-written."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleward.model.words import table, words
from ruleward.readers.tests import declare
from ruleward.readers.tests.code import (
    ANY_ERROR,
    FALSE,
    NOTHING,
    SELVES,
    UNKNOWN,
    Code,
    bare,
    name_of,
    steps_of,
    within,
)
from ruleward.readers.tests.matchers import Claim, foreign_assertion
from ruleward.readers.tests.values import Scope, items_of, truth

if TYPE_CHECKING:
    from ruleward.readers.tests.run import Run

_FAILING = table("fail Fail flunk panic unreachable")
_FAIL_OWNERS = table("self this $this pytest assert Assert Assertions expect require t done s suite")
_GO_FAILING = table("Fatal Fatalf Error Errorf FailNow")
_GO_OWNERS = table("t tb b tt st T")
_MOST_ROWS = 500


def block(run: Run, code: Code) -> Code:
    if run.group.kind != "test" and not run.callers:
        declare.members(run, code)
    doubts, last = run.doubts, NOTHING
    for statement in code.kids:
        if statement.kind == "call" and fails(statement):
            if not run.calls and not run.assertions and not run.callers and not run.entered:
                run.stop("todo")  # It fails before it does anything.
            continue
        last = run.value(statement)
        if statement.kind == "call":
            _note_change(run, statement, last)
            if last is run.foreign and (claim := foreign_assertion(last)):
                run.claim(claim, statement.line)
        if run.ended:
            break
    run.doubts = doubts
    return last


def maybe(run: Run, code: Code) -> Code:
    """The cases of a switch: as with `if` and `else`, one of several asserting cases is taken to run."""
    counts = [_uncertain(run, case) for case in code.kids]
    if sum(count > 0 for count in counts) > 1:
        _one_of(run, sum(counts))
    run.forget(code)
    return UNKNOWN


def branch(run: Run, code: Code) -> Code:
    condition, then, otherwise = run.value(code.kids[0]), code.kids[1], code.kids[2]
    known = truth(condition)
    if known is not None and not (fails(then if known else otherwise) and run.calls):
        return run.value(then if known else otherwise)
    if known is not None:  # A test does not set out to fail, so something has changed these values.
        condition = Code("other", "", (), code.line, code.kids[0].node)
    if fails(then) or fails(otherwise):  # `if err == nil { t.Fatal() }` asserts
        failing, rest = (then, otherwise) if fails(then) else (otherwise, then)
        run.claim(Claim(condition, "true", None, failing is then), code.line)
        run.strings += [part for part in within(failing, 50) if part.kind == "str"]
        return run.value(rest)
    counts = [_uncertain(run, then), _uncertain(run, otherwise)]
    if all(counts) or (any(counts) and _leaves(then if counts[0] else otherwise)):
        _one_of(run, sum(counts))
    elif _leaves(then) or _leaves(otherwise):
        run.doubts += 1  # until the block ends
    run.forget(code)
    # `online ? describe : describe.skip` is a conditional skip.
    runners = run.file.dialect.test_calls | run.file.dialect.suite_calls
    return next((arm for arm in (then, otherwise) if arm.kind == "name" and arm.text in runners), UNKNOWN)


def loop(run: Run, code: Code) -> Code:
    each(run, code.kids[:1], run.value(code.kids[1]), code.kids[2], keyed=code.text == "keyed")
    return NOTHING


def each(run: Run, targets: Sequence[Code], source: Code, body: Code, keyed: bool = False) -> None:
    """Follows the body once for each item of a literal collection, or else once, with the item unknown."""
    items = items_of(source)
    pattern = targets[0] if len(targets) == 1 else Code("list", "", targets)
    outer = run.scope
    rest = list(items or ())[::-1]
    done = 0
    while rest and done < _MOST_ROWS and run.file.budget > 0 and run.ended != "return":
        item = rest.pop()
        value = Code("list", "", (Code("num", str(done)), item)) if keyed and item.kind != "pair" else item
        run.rows.append(item)
        _once(run, outer, pattern, value, body)
        run.rows.pop()
        done += 1
    if (rest or not items) and not run.ended:
        run.forget(body)
        run.unknown_loops += 1
        run.rows.append(Code("list", "", rest))
        _once(run, outer, pattern, Code("index", "", (source, UNKNOWN)) if items is None else UNKNOWN, body)
        run.rows.pop()
        run.unknown_loops -= 1
        run.ended = ""
    run.scope = outer


def attempt(run: Run, code: Code) -> Code:
    body, handlers = code.kids[0], [kid for kid in code.kids[1:] if kid.kind == "catch"]
    rest = [kid for kid in code.kids[1:] if kid.kind != "catch"]
    statements = body.kids if body.kind == "block" else (body,)
    ends_failing = bool(statements) and fails(statements[-1])
    must_raise = bool(handlers) and (ends_failing or any(map(fails, rest)) or run.counted)
    before, asserted = len(run.calls), len(run.assertions)
    result = run.value(Code("block", "", statements[:-1]) if handlers and ends_failing else body)
    action = run.calls[-1] if len(run.calls) > before else UNKNOWN
    if must_raise:
        run.claim(Claim(action, "raises", handlers[0].kids[1]), code.line)
    elif handlers and all(fails(handler.kids[2]) for handler in handlers):
        run.claim(Claim(action, "raises", None, True), code.line)
    elif any(map(_swallows, handlers)):
        run.assertions[asserted:] = [a._replace(conditional=True) for a in run.assertions[asserted:]]
    for handler in handlers:
        run.bind(handler.kids[0], Code("attr", "error", (action,)))
        if must_raise:
            run.value(handler.kids[2])
        elif not fails(handler.kids[2]):
            _uncertain(run, handler.kids[2])
            run.forget(handler)
    run.ended = "" if handlers else run.ended
    for part in rest:
        if not fails(part):
            run.value(part)
    return result


def expecting(run: Run, code: Code) -> Code:
    """`with raises(E):`, or `with expectation:` where a table gives `raises(E)` or `nullcontext()`."""
    outer, run.raises = run.raises, None
    manager = run.value(code.kids[0])
    error = run.raises or (bare(manager).kids[0] if bare(manager).kind == "expects" else None)
    run.raises, before = outer, len(run.calls)
    run.value(code.kids[1])
    action = run.calls[-1] if len(run.calls) > before else UNKNOWN
    if error is not None:
        run.ended = ""
        run.claim(Claim(action, "raises", error), code.line)
    elif name_of(manager) in ("nullcontext", "does_not_raise"):
        run.claim(Claim(action, "raises", None, True), code.line)
    elif words(manager.text)[:1] in (("expectation",), ("expected",), ("raises",)):
        run.claim(Claim(action, "helper"), code.line)
    return Code("attr", "error", (action,)) if error is not None else UNKNOWN


def throw(run: Run, code: Code) -> Code:
    error = run.value(code.kids[0]) if code.kids else UNKNOWN
    if name_of(error).startswith("NotImplemented") and not run.callers:
        run.stop("todo")
    elif name_of(error).startswith("Skip"):
        run.stop("skipped")
    run.ended = "fail"
    return NOTHING


def leave(run: Run, code: Code) -> Code:
    value = run.value(code.kids[0]) if code.kids else UNKNOWN
    run.returned = value if run.returned is NOTHING and not run.doubts else UNKNOWN
    run.ended = code.kind
    return NOTHING


def fails(code: Code) -> bool:
    """Whether the code does nothing but fail the test."""
    if code.kind == "block":
        return any(map(fails, code.kids[:3]))
    if code.kind == "if":
        return fails(code.kids[1]) and fails(code.kids[2])
    if code.kind == "throw":
        return not (code.kids and name_of(code.kids[0]).startswith("Skip"))
    if code.kind == "assert":
        return code.kids[0].kind == "const" and code.kids[0].text == FALSE.text
    name = name_of(code) if code.kind in ("call", "name") else ""
    if name not in _FAILING and name not in _GO_FAILING:
        return False
    if any(arg.kind in ("num", "pair") for arg in code.kids[1:2]):  # The application's own `fail(3)`.
        return False
    owner = [link for link, _ in steps_of(code)[1][-2:-1]]
    if name in _GO_FAILING:
        return bool(owner) and (owner[0] in _GO_OWNERS or name == "FailNow")
    return not owner or owner[0] in _FAIL_OWNERS


def _once(run: Run, outer: Scope, pattern: Code, value: Code, body: Code) -> None:
    run.scope = Scope(outer, run.token)
    run.scope.names["<row>"] = value
    run.bind(pattern, value)
    run.value(body)
    run.ended = "" if run.ended != "return" else run.ended


def _uncertain(run: Run, code: Code) -> int:
    """Follows code that may not run, and gives the number of assertions in it."""
    before = len(run.assertions)
    run.doubts += 1
    run.value(code)
    run.doubts -= 1
    run.ended = ""
    return len(run.assertions) - before


def _one_of(run: Run, count: int) -> None:
    """One of the last assertions is sure to run, but which, and for which values, is unknown."""
    run.assertions[-count:] = [
        assertion._replace(conditional=run.doubts > 0, inputs=(), expected=None, varies=True)
        for assertion in run.assertions[-count:]
    ]


def _leaves(code: Code) -> bool:
    last = code.kids[-1] if code.kind == "block" and code.kids else code
    return last.kind in ("return", "continue")


def _swallows(handler: Code) -> bool:
    """An empty handler that is wide enough to catch a failed assertion."""
    wide = name_of(handler.kids[1]) in ("AssertionError", ANY_ERROR.text)
    return wide and not any(part.kind in ("call", "throw", "assert") for part in within(handler.kids[2]))


def _note_change(run: Run, statement: Code, result: Code) -> None:
    """A call made for its effect may change its receiver and its arguments."""
    if result.kind != "call":
        return
    callee = statement.kids[0]
    if callee.kind == "attr" and callee.text == "unwrap" and callee.kids[0].kind == "call":
        for inner in result.kids[0].kids[:1]:
            _note_change(run, callee.kids[0], inner)
        return
    if callee.kind == "attr" and run.group.kind == "test" and not _sets(callee):
        owner = callee.kids[0]
        own = owner.kind == "attr" and owner.kids[0].text in SELVES
        held = run.scope.get(owner.text) if owner.kind == "name" else None
        # A fixture, or a field that the set-up fills. A name that the file never binds is a module.
        if own or (held is not None and held.kind == "name" and owner.text not in SELVES):
            run.store(owner.text, Code("after", "", (result,)))
    for part in (*(callee.kids if callee.kind == "attr" else ()), *statement.kids[1:]):
        held = run.scope.get(part.text) if part.kind == "name" else None
        if held is not None and bare(held).kind in ("call", "list", "after") and not _sets(callee):
            run.store(part.text, Code("after", "", (result,)))


def _sets(callee: Code) -> bool:
    return callee.text[:3].lower() == "set" and len(callee.text) > 3
