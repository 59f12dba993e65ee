"""What a call in a test is: a declaration, an assertion, a skip, a helper, or the code under test."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ruleward.model.tests import Status
from ruleward.model.words import table, words
from ruleward.readers.tests import declare, flow
from ruleward.readers.tests.code import (
    LITERALS,
    NOTHING,
    UNKNOWN,
    Code,
    Step,
    bare,
    name_of,
    positional,
    steps_of,
    within,
)
from ruleward.readers.tests.groups import declared_by, status_of
from ruleward.readers.tests.matchers import Claim, asserting_step, claims_of
from ruleward.readers.tests.values import combine, truth

if TYPE_CHECKING:
    from ruleward.readers.tests.run import Run

# Calls that end a test, by their own name in lower case, on no receiver or on one of these.
_STOPS: dict[str, Status] = {
    **dict.fromkeys(
        table("skip skipf skipnow skiptest marktestskipped ignore inconclusive fixme abort"), "skipped"
    ),
    **dict.fromkeys(table("todo unimplemented marktestincomplete"), "todo"),
    **dict.fromkeys(table("xfail pending"), "xfail"),
}
_RUNNERS = table("t tb T self this $this static pytest test ctx context Assert testInfo s suite")
_ASSUMPTIONS = {"assumeTrue": False, "assumeFalse": True}
# Calls that exercise nothing.
_IDLE = table("print println log Log Logf Println Printf puts WriteLine echo Parallel Helper sleep dbg")
_LOOPS = table("forEach each each_pair for_each ForEach each_with_index map forAll")
_HANDLERS = table("catch on once mockImplementation addEventListener fn")
_REQUESTS = table("get post put patch delete")
_DEEPEST_HELPER = 4


def call(run: Run, code: Code) -> Code:
    start, steps = steps_of(code)
    if start is None:
        declaration = declare.runner_of(run, steps)
        if declaration is not None and declare.by_call(run, code, *declaration):
            return NOTHING
        if _stops(run, steps) or (run.group.kind != "test" and declare.fixture(run, code, steps)):
            return NOTHING
    elif start.kind == "str" and declare.by_string(run, code, start, steps):
        return NOTHING
    helper = _helper(run, steps) if start is None else None
    if helper is not None and _purpose(run, helper):
        return _follow(run, code, helper)
    chain = steps if start is None else [("", None), *steps]
    position = asserting_step(chain)
    if position is not None and helper is None:
        return _asserting(run, code, chain, position)
    return _ordinary(run, code, helper)


def property_assertion(run: Run, code: Code) -> Code | None:
    """Chai's `expect(x).to.be.true` ends without a call."""
    if code.kids[0].kind != "attr" or code.kids[0].text not in ("be", "to", "not", "is", "been", "should"):
        return None
    start, steps = steps_of(code)
    chain = steps if start is None else [("", None), *steps]
    position = asserting_step(chain)
    return None if position is None else _asserting(run, code, chain, position)


def bare_word(run: Run, code: Code) -> Code:
    """A name that the file never defines. Ruby calls a method that way."""
    if not run.file.dialect.bare_calls or not code.text[:1].islower() or _stops(run, [(code.text, ())]):
        return code
    if code.text in ("response", "last_response") and run.calls:  # of the request just made
        request = next((made for made in reversed(run.calls) if name_of(made) in _REQUESTS), UNKNOWN)
        return Code("after", "", (request,), code.line, code.node)
    run.calls.append(Code("call", "", (code,), code.line, code.node))
    return code


def force(run: Run, use: Code, lazy: Code) -> Code:
    """RSpec's `let` is worked out on first use, with the variables of the example that uses it."""
    run.scope.names[use.text] = use
    if len(run.callers) >= 2 * _DEEPEST_HELPER:
        return use
    run.callers.append(use)
    value = run.enter(lazy.kids[0].holding(lazy.kids[0].kids), ())
    run.callers.pop()
    run.scope.names[use.text] = value
    return value


def setting(key: str, value: Code) -> Code:
    """`config.limit = 5`, as the call that it amounts to."""
    return Code("call", "", (Code("name", "="), Code("pair", key, (value,))))


def set_field(run: Run, owner: Code, key: str, value: Code) -> None:
    held = bare(run.value(owner))
    if held.kind in ("list", "call") and len(held.kids) < 50:
        kept = [kid for kid in held.kids if kid.kind != "pair" or kid.text.lower() != key.lower()]
        if held.kind == "call":  # Which positional argument is replaced is unknown.
            kept = [kept[0], *[kid for kid in kept[1:] if kid.kind == "pair"]]
        run.store(owner.text, held.holding([*kept, Code("pair", key, (value,))]))


def _asserting(run: Run, code: Code, steps: list[Step], position: int) -> Code:
    def evaluate(written: Code) -> Code:
        value = run.value(written)
        if bare(value).kind != "func" or len(run.callers) > _DEEPEST_HELPER:
            return value
        return Code("ran", "", (_enter_block(run, bare(value), (), written),), value.line, bare(value).node)

    claims = claims_of(code, steps, position, evaluate)
    result = NOTHING
    for claim in claims:
        if claim.relation == "raises" and claim.subject is UNKNOWN and not claim.negated:
            run.raises = run.raises or claim.expected or UNKNOWN  # What must raise comes after.
            return Code("expects", "", (claim.expected or UNKNOWN,))
        if claim.relation == "raises" and claim.subject.kind == "call" and claim.subject.node is None:
            run.calls.append(claim.subject)
        run.claim(claim, code.line)
        if claim.relation == "raises":
            result = claim.subject if claim.negated else Code("attr", "error", (claim.subject,))
    return result


def _stops(run: Run, steps: list[Step]) -> bool:
    name, args = steps[-1]
    key = name.lower()
    if name in ("assertions", "hasAssertions") and steps[0][0] == "expect":
        run.counted = True
        return True
    if name in _ASSUMPTIONS and args:
        if truth(run.value(args[0])) == _ASSUMPTIONS[name]:
            run.stop("skipped")
        return True
    if len(steps) == 2 and (steps[0][0], name) == ("test", "fail"):
        key = "xfail"
    if key not in _STOPS or any(link not in _RUNNERS for link, _ in steps[:-1]):
        return False
    if len(steps) == 1 and (run.scope.holder(name) or key not in run.file.dialect.bare_stops):
        return False
    values = [run.value(arg) for arg in args or ()]
    conditional = (
        steps[0][0] in ("test", "testInfo", "ctx", "context") and status_of("skip", values, True) is None
    )
    if not conditional:
        run.stop(_STOPS[key], " ".join(bare(value).text for value in values))
    return True


def _helper(run: Run, steps: list[Step]) -> Code | None:
    if len(steps) > 2 or (len(steps) == 2 and (steps[0][0] not in _RUNNERS or steps[0][1] is not None)):
        return None
    found = bare(run.scope.get(steps[-1][0]) or NOTHING)
    return found if found.kind == "func" and found.text != "<overloaded>" else None


def _purpose(run: Run, function: Code) -> str:
    """ "checks" or "builds"; "" for a function with logic of its own, which may be the code under test."""
    key = id(function.kids[1])
    if key not in run.file.kinds:
        run.file.kinds[key] = ""
        parts = list(within(function.kids[1], 3000))
        nested = function.scope is not None and function.scope.parent.parent is not None
        own = nested or run.file.top_level_tests or not run.file.dialect.needs
        if own and (any(_checks(run, part) for part in parts) or _is_guard(function, parts)):
            run.file.kinds[key] = "checks"
        elif own and parts[1:] and not any(part.kind in ("if", "loop", "maybe", "throw") for part in parts):
            run.file.kinds[key] = "builds" if any(part.kind in ("call", "list") for part in parts) else ""
    return run.file.kinds[key]


def _checks(run: Run, part: Code) -> bool:
    if part.kind != "call":
        return part.kind == "assert"
    start, steps = steps_of(part)
    if asserting_step(steps if start is None else [("", None), *steps]) is not None or flow.fails(part):
        return True
    if start is None and (steps[-1][0].lower() in _STOPS or declared_by(steps, run.file.dialect)):
        return True
    helper = _helper(run, steps) if start is None and len(run.file.kinds) < 200 else None
    return helper is not None and _purpose(run, helper) == "checks"


def _is_guard(function: Code, parts: list[Code]) -> bool:
    verb = words(function.text)[:1]
    return verb in (("assert",), ("expect",), ("must",)) and any(part.kind == "throw" for part in parts)


def _follow(run: Run, code: Code, helper: Code) -> Code:
    args = [run.value(arg) for arg in code.kids[1:]]
    written = code.holding([Code("name", name_of(code)), *args])
    if len(run.callers) >= _DEEPEST_HELPER or run.file.budget <= 0:
        run.calls.append(written)
        if _purpose(run, helper) == "checks":
            run.claim(Claim(written, "helper"), code.line)
        return written
    run.callers.append(code)
    before = len(run.calls)
    result = run.enter(helper, args)
    run.callers.pop()
    if _purpose(run, helper) == "builds" and len(run.calls) == before:
        run.calls.append(written)
    return written if bare(result).kind in ("block", "other", "const") else result


def _ordinary(run: Run, code: Code, helper: Code | None) -> Code:
    written = code.kids[0]
    receiver = run.value(written.kids[0]) if written.kind == "attr" else None
    callee = (
        written.holding([receiver]) if receiver else written if written.kind == "name" else run.value(written)
    )
    args = [run.value(arg) for arg in code.kids[1:]]
    name = callee.text
    if name == "repeat" and len(operands := [*([receiver] if receiver else []), *args][-2:]) == 2:
        repeated = combine(Code("op", "*", (), code.line, code.node), *operands)
        if repeated.kind == "str":
            return repeated
    result = code.holding([callee, *(_with_names(helper, args) if helper else args)])
    blocks = [bare(arg) for arg in (callee, *args) if bare(arg).kind == "func"]
    if receiver is not None and name in _LOOPS and blocks:
        targets = blocks[0].kids[0].kids or (Code("name", "it"),)
        single = name in ("forEach", "each_with_index", "map") and run.file.dialect.indexes_loops
        flow.each(run, targets[:1] if single else targets, receiver, blocks[0].kids[1])
        run.ended = ""
        return result
    if name not in _IDLE:
        run.calls.append(result)
    _lend(run, (*written.kids[:1], *code.kids[1:]))
    _effects(run, written, result)
    run.foreign = _callbacks(run, result, blocks)
    return run.foreign


def _with_names(function: Code, args: list[Code]) -> list[Code]:
    """The function is in this file, so its parameters name the arguments."""
    names = [p.text for p in function.kids[0].kids if p.kind == "name" and p.text not in ("self", "cls")]
    if len(names) != len(positional(args)) or len(names) != len(args):
        return args
    return [Code("pair", name, (arg,)) for name, arg in zip(names, args, strict=True)]


def _lend(run: Run, given: Sequence[Code]) -> None:
    """A callee may change an object that it is given, so its fields are no longer known. A row is safe."""
    for part in given:
        holder = run.scope.holder(part.text) if part.kind == "name" else None
        if holder is not None and "<row>" not in holder.names:
            held = bare(holder.names[part.text])
            if held.kind == "list" and held.text != "row":
                run.store(part.text, Code("list", "lent", held.kids, held.line, held.node))


def _effects(run: Run, callee: Code, result: Code) -> None:
    name = callee.text
    if callee.kind != "attr":
        return
    if name in ("unwrap", "unwrap_err", "expect_err"):
        run.claim(Claim(result.kids[0].kids[0], "raises", None, name == "unwrap"), result.line)
    elif name[:3].lower() == "set" and len(result.kids) == 2 and callee.kids[0].kind == "name":
        set_field(run, callee.kids[0], name[3:].lstrip("_"), result.kids[1])


def _enter_block(run: Run, function: Code, args: Sequence[Code], use: Code) -> Code:
    """A function that is written elsewhere counts as a helper, as it may lead back to itself."""
    elsewhere = not use.line <= function.line <= use.end_line or function.kids[1] in run.entered
    if elsewhere and (run.file.budget <= 0 or (function.text and not _purpose(run, function))):
        return Code("call", "", (Code("name", function.text),), use.line)
    depth = len(run.callers)
    run.callers += [use] if elsewhere else []
    run.entered.append(function.kids[1])
    result = run.enter(function, args, last_call=True)
    run.entered.pop()
    del run.callers[depth:]
    run.forget(function)
    return result


def _callbacks(run: Run, result: Code, blocks: Sequence[Code]) -> Code:
    """Most callbacks in a test are run at once: `waitFor`, `runTest`, `assertAll`, `then`."""
    name = name_of(result)
    for function in blocks:
        if len(run.callers) > _DEEPEST_HELPER:
            break
        source = result.kids[0].kids[:1] if name == "then" else ()
        doubtful = name in _HANDLERS
        run.doubts += doubtful
        inner = _enter_block(run, function, source, result)
        run.doubts -= doubtful
        if name in ("Invoking", "Awaiting") and bare(inner).kind == "call":  # FluentAssertions
            return inner
        if name in ("catchThrowable", "Exception", "ExceptionAsync") and bare(inner).kind not in LITERALS:
            return Code("attr", "error", (inner,), result.line, result.node)
    return result
