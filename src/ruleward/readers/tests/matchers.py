"""Reads any framework's assertion as claims. Frameworks differ in grammar far more than in words."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ruleward.model.tests import Relation
from ruleward.model.words import table, words
from ruleward.readers.tests import matcher_words as known
from ruleward.readers.tests.code import (
    FALSE,
    LITERALS,
    TRUE,
    UNKNOWN,
    Code,
    Step,
    bare,
    name_of,
    named,
    positional,
    steps_of,
    within,
)


class Claim(NamedTuple):
    subject: Code
    relation: Relation
    expected: Code | None = None
    negated: bool = False


Evaluate = Callable[[Code], Code]
_HANDLES = table("t tb b tt")  # Go's *testing.T, as a first argument


def asserting_step(steps: list[Step]) -> int | None:
    """Where in a chain its assertion starts, if it holds one."""
    for position, (name, args) in enumerate(steps):
        role = _role(name)
        last = position == len(steps) - 1
        if role == "namespace" and args is None and not last:
            return position if steps[position + 1][0] not in known.NOT_ASSERTIONS else None
        if role == "postfix" and position and (args is not None or not last):
            return position
        if name in ("verify", "Verify") and last and not position:  # Mockito's is followed by a call.
            return None
        if (
            role in ("namespace", "prefix")
            and name != "require"
            and (args is not None or name == "is_expected")
        ):
            return position
    return None


def claims_of(code: Code, steps: list[Step], start: int, evaluate: Evaluate) -> list[Claim]:
    """`code` is the whole chain, of which `steps[start]` is the first asserting link."""
    name, args = steps[start]
    rest = steps[start + 1 :]
    owner = _prefix(code, len(steps) - start)
    if _role(name) == "namespace" and args is None:  # assert.equal(a, b)
        if name == "expect" and rest[0][0] in ("soft", "poll", "element"):
            return _fluent(_subject(rest[0][1], evaluate), rest[1:], evaluate)
        return _classic(rest[0][0], rest[0][1] or (), rest[1:], evaluate)
    if name == "is_expected":
        return _fluent(evaluate(Code("name", "subject", (), code.line)), rest, evaluate)
    if owner is not None and not _is_own(steps[:start]) and name not in known.OPENERS:
        return _fluent(evaluate(owner), steps[start:], evaluate)
    if name == "expect" and owner is not None and (steps[start - 1][1] is not None or not rest):
        return _fluent(evaluate(owner), steps[start:], evaluate)  # request(app).get("/").expect(400)
    return _classic(name, args or (), rest, evaluate)


def foreign_assertion(call: Code) -> Claim | None:
    """For a call whose result is dropped: whether it looks like an assertion that is defined elsewhere."""
    name, args = name_of(call), [arg.kids[0] if arg.kind == "pair" else arg for arg in call.kids[1:]]
    said = words(name)
    callee = call.kids[0]
    if not said or name in known.NOT_ASSERTIONS:
        return None
    own = callee.kind == "name" or callee.kids[0].text in known.SELVES
    given_result = any(bare(arg).kind in ("call", "after", "attr") for arg in args)
    if said[0] in ("should", "must") and not own:
        return _unknown(name, [callee.kids[0], *args])
    verifies = "verify" in said and (own or not args)
    checks = (
        said[0] in ("expect", "throws")
        or "assert" in said
        or (own and said[0] in known.CHECKING and given_result)
    )
    handed_test = bool(args) and _is_handle(args[0]) and said[0] not in known.PREPARING
    return (
        _unknown(name, args) if verifies or checks or handed_test or name.startswith(known.QUERIES) else None
    )


@lru_cache(maxsize=2048)
def _role(name: str) -> str:
    said = words(name)
    if not said or name in known.NOT_ASSERTIONS:
        return ""
    if name in known.NAMESPACES:
        return "namespace"
    if name in known.OPENERS or name in known.EXPECTING or said[0] in ("assert", "refute"):
        return "prefix"
    if said[0] in ("should", "must", "wont"):
        return "prefix" if _meaning(name)[0] == "raises" else "postfix" if _is_matcher(name) else ""
    return "postfix" if name.removesuffix("WithAnyArgs") in known.POSTFIX else ""


def _is_matcher(name: str) -> bool:
    """`shouldBe` and `must_equal` assert; `shouldRetry` and `MustParse` are the application's."""
    said = words(name)
    return len(said) == 1 or said[1] in ("be", "not", "have") or _meaning(name)[0] is not None


def _is_own(receiver: list[Step]) -> bool:
    return all(name in known.SELVES for name, _ in receiver)


def _prefix(code: Code, dropped: int) -> Code | None:
    """The chain without its last links."""
    for _ in range(dropped):
        code = code.kids[0] if code.kind == "call" else code
        if code.kind == "attr":
            code = code.kids[0]
        elif code.kind != "call":
            return None
    return code


@lru_cache(maxsize=2048)
def _meaning(name: str) -> tuple[str | None, bool, str]:
    """The relation that a matcher's name stands for, whether it is negated, and its telling words."""
    said = words(name)
    negated = sum(word in known.NEGATIONS for word in said) % 2 == 1
    core = [word for word in said if word not in known.FILLERS and word not in known.NEGATIONS]
    key = "".join(core)
    relation = known.RELATIONS.get(key) or (known.RAISING.intersection(core[:1]) and "raises") or None
    if key in known.INVERTED:
        relation, negated = known.INVERTED[key], not negated
    return relation, negated, "_".join(core)


def _member(subject: Code, name: str) -> Code:
    return Code("attr", name, (subject,), subject.line, subject.node)


def _subject(args: Sequence[Code] | None, evaluate: Evaluate) -> Code:
    return evaluate(args[0]) if args else UNKNOWN


def _classic(name: str, raw: Sequence[Code], rest: list[Step], evaluate: Evaluate) -> list[Claim]:
    """An assertion that takes its subject as an argument."""
    raw = raw[1:] if len(raw) > 1 and _is_handle(raw[0]) else raw
    relation, negated, core = _meaning(name)
    if relation == "raises":
        args = [evaluate(arg) for arg in (*raw, *[a for _, more in rest for a in more or ()])]
        return [_raising(args, negated)]
    if name in known.OPENERS and raw:
        raw = raw[1:] if len(raw) == 3 and raw[0].kind == "str" else raw
        constraint = steps_of(raw[1])[1] if len(raw) > 1 and raw[1].kind in ("call", "attr") else []
        if rest or constraint:
            return _fluent(evaluate(raw[0]), rest or constraint, evaluate)
        if name != "That":  # `expect(x)` alone checks nothing.
            subject = evaluate(raw[0])
            return [Claim(subject, "helper")] if name.lower().startswith("verify") else []
    values = [evaluate(arg) for arg in raw]
    args = positional(values) or [value.kids[0] for value in values]
    if core in known.STATUS_MATCHERS and len(args) == 1:  # Rails: assert_response :forbidden
        return _matched(evaluate(Code("name", "response")), name, None, core, args, negated)
    if core == "predicate" and len(args) > 1:
        return _matched(args[0], name, None, bare(args[1]).text, [], negated)
    if core == "fail":
        return [Claim(FALSE, "true")]
    if not args or (core and relation is None):
        return [_unknown(name, args)]
    return _plain(relation or "truthy", args, negated)


def _is_handle(code: Code) -> bool:
    return (code.kind == "name" and code.text in _HANDLES) or (code.kind == "call" and name_of(code) == "T")


def _unknown(name: str, args: list[Code]) -> Claim:
    """`assert_rejected(result)` is defined elsewhere, but its name says what it claims."""
    _, negated, core = _meaning(name)
    subject = next((arg for arg in args if bare(arg).kind not in LITERALS), UNKNOWN)
    expected = next((arg for arg in args if bare(arg).kind in LITERALS), None)
    return Claim(_member(subject, core or name), "helper", expected, negated)


def _plain(relation: str, args: list[Code], negated: bool) -> list[Claim]:
    binary = relation in ("equal", "contains", "compare", "same", "type", "errorIs")
    if len(args) > 1 + binary and bare(args[0]).kind == "str" and bare(args[-1]).kind != "str":
        args = args[1:]  # JUnit 4 puts the message first.
    if not binary or len(args) < 2:
        return _claim(args[0], relation, None, negated)
    subject, expected = sorted(args[:2], key=fixedness)
    return _claim(subject, relation, expected, negated)


def fixedness(code: Code) -> int:
    """Frameworks disagree on which argument is the expected one, so take the more constant."""
    value = bare(code)
    if value.kind in LITERALS:
        return 4
    if value.kind == "list":
        return 3
    if value.kind == "call" and (name_of(value)[:1].isupper() and value.kids[0].kind == "name"):
        return 1 if code.kind != "bound" and name_of(value) in ("Err", "Ok", "Some") else 0
    return 0 if any(part.kind in ("call", "after") for part in within(value, 40)) else 2


def _raising(args: list[Code], negated: bool) -> Claim:
    values = positional(args)
    action = next((arg for arg in reversed(values) if arg.kind == "ran"), None)
    if action is None and len(values) > 1 and name_of(values[0])[:1].isupper():
        action = Code("call", "", args[1:], values[1].line)  # assertRaises(Refused, withdraw, 501)
        values = values[:1]
    elif action is None:
        action = next((arg for arg in values if bare(arg).kind == "call"), UNKNOWN)
    error = named(args, "match", "code") or next((arg for arg in values if arg is not action), None)
    return Claim(action, "raises", error, negated)


def _fluent(subject: Code, steps: list[Step], evaluate: Evaluate) -> list[Claim]:
    """An assertion that names its subject, and then what must hold of it."""
    claims: list[Claim] = []
    negated = False
    pending = steps[::-1]
    while pending:
        name, raw = pending.pop()
        relation, flips, core = _meaning(name)
        negated ^= flips
        if raw and not core and raw[0].kind in ("call", "attr", "name") and name in known.CONNECTORS:
            pending += steps_of(raw[0])[1][::-1]  # .to eq(1), is(not(1)), .andExpect(status().isOk())
            continue
        if name == "and" and raw and raw[0].kind != "func" and pending:
            subject = evaluate(raw[0])  # Pest
            continue
        if name in known.ASIDES or (not core and not raw):
            continue
        args = [evaluate(arg) for arg in raw or ()]
        if name in ("resolves", "rejects") or (core in ("status", "json_path", "status_code") and pending):
            subject, made = _narrowed(subject, name, args, negated)
            claims += made
            continue
        claims += _matched(subject, name, relation, core, args, negated)
        if relation == "raises" and pending and pending[-1][0] == "Nothing":
            return [*claims[:-1], claims[-1]._replace(negated=True)]
        subject = _member(subject, "error") if relation == "raises" else subject
        negated = False
    return claims


def _narrowed(subject: Code, name: str, args: list[Code], negated: bool) -> tuple[Code, list[Claim]]:
    if name in ("resolves", "rejects"):
        claim = Claim(subject, "raises", None, negated != (name == "resolves"))
        return (subject if name == "resolves" else _member(subject, "error")), [claim]
    if args and bare(args[0]).kind == "num":
        return subject, [Claim(_member(subject, "status"), "equal", args[0], negated)]
    key = bare(args[0]).text.rpartition(".")[2] if args else "status"
    return _member(subject, key), []


def _matched(
    subject: Code, name: str, relation: str | None, core: str, args: list[Code], negated: bool
) -> list[Claim]:
    expected = args[0] if args else None
    if expected is not None and expected.kind == "pair":
        expected = Code("list", "", args)
    if name == "ok":  # Chai's, unlike a response's `isOk`
        relation = "truthy"
    elif core == "ok":
        relation = None
    if name == "expect" and expected is not None and bare(expected).kind == "str" and len(args) == 1:
        return [Claim(subject, "raises", None, True)]  # Rust
    if core in known.STATUS_MATCHERS or (name == "expect" and args and bare(args[0]).kind == "num"):
        return [Claim(_member(subject, "status"), "equal", expected, negated)]
    if core == "property" and len(args) == 2 and bare(args[0]).kind == "str":
        return [Claim(_member(subject, bare(args[0]).text), "equal", args[1], negated)]
    if relation is None and not args:  # be_valid, isForbidden(), toBeVisible()
        return [Claim(_member(subject, core), "true", TRUE, negated)]
    if relation is None and not core:
        relation = "equal"  # toBe(1), shouldBe 1
    if relation is None:
        return [Claim(_member(subject, core), "other", expected, negated)]
    return _claim(subject, relation, expected, negated)


def _claim(subject: Code, relation: str, expected: Code | None, negated: bool) -> list[Claim]:
    if relation in ("error", "errorIs"):
        owner = _member(subject, "error")
        return [
            Claim(owner, "equal", expected, negated) if expected else Claim(owner, "null", None, not negated)
        ]
    if relation in ("true", "truthy"):
        return [Claim(subject, "true", TRUE if relation == "true" else None, negated)]
    if relation == "length":
        return [Claim(_member(subject, "len"), "equal", expected, negated)]
    return [Claim(subject, known.AS_RELATION[relation], expected, negated)]
