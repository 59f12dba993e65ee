"""Reduces a claim to its simplest parts, and says of each whether it accepts or rejects."""

from collections.abc import Iterator
from functools import lru_cache

from ruleward.model.outcomes import ACCEPTING, NEGATIONS, REJECTING, STATUS_CODES, opposite, outcome_of_status
from ruleward.model.tests import Assertion, Outcome
from ruleward.model.words import table, words
from ruleward.readers.tests.code import LITERALS, TRUE, ZERO, Code, bare, name_of
from ruleward.readers.tests.inputs import describe, inputs_of, number_in, trail_of
from ruleward.readers.tests.matchers import Claim, fixedness
from ruleward.readers.tests.values import truth

_ERRORS = table("error errors err errs exception exc excinfo ex violation violations failure failures thrown")
_ERROR_PARTS = table("message messages msg code codes type value info list")
_SIZES = table("len length size count")
_STATUSES = table("status code")
_STATUS_NOISE = table("http status code sc is be")
_COMPARISONS = table("< <= > >=")
_MEMBERSHIP = table("includes contains include has any some startswith")
_ALSO_STATES = table("accepted created ok conflict gone")
_DONE = table("confirmed created")
# That one of these is not raised leaves open whether a refusal is.
_CRASHES = table("TypeError ReferenceError NoMethodError NullPointerException NullReferenceException")
_MOST_PARTS = 40
_LONGEST = 120


def simplify(claim: Claim, acted: bool) -> Iterator[Claim]:
    """`not (a and b == 1)` becomes claims on `a` and `b`. A claim on a constant is dropped.

    Once the test has `acted`, by calling anything, a variable that held a constant may have changed.
    """
    stack = [claim]
    for _ in range(_MOST_PARTS):
        if not stack:
            return
        claim = stack.pop()
        simpler = _of_truth(claim) if claim.relation == "true" else _of_equality(claim)
        if simpler is not None:
            stack += reversed(simpler)
        elif _cannot_fail(claim):
            continue
        elif not _is_constant(claim) or (acted and _holds_variable(claim)):
            yield claim
    yield from stack


def assertion_of(claim: Claim, line: int, quote: str) -> Assertion:
    trail = trail_of(claim.subject)
    names, relation, negated = trail.names, claim.relation, claim.negated
    expected = _literal(claim.expected)
    if len(names) > 1 and names[0].lower() in _SIZES and relation in ("equal", "compare"):
        if expected == "0":
            negated = negated != (relation == "compare")
            relation, expected = "empty", None
        names = names[1:] if relation == "empty" or _is_error(names[1]) else names
    telling = [name for name in trail.variables if _polarity(name) != "other" or _is_status(name)]
    names = names if names and _polarity(names[0]) != "other" else telling[:1] + names
    if names and _is_status(names[0]) and relation == "equal":
        expected = _status(expected) or expected if _means_http(names[0], claim.expected) else expected
    elif names and relation == "true" and _status(names[0]) and "status" in map(str.lower, names[1:2]):
        names, relation, expected = names[1:], "equal", _status(names[0])  # status().isForbidden()
    inputs = inputs_of(trail.operation)
    assertion = Assertion(
        line,
        quote,
        " ".join(claim.subject.source[: 4 * _LONGEST].split())[:_LONGEST],
        "other",
        expected,
        inputs,
        relation=relation,
        negated=negated,
        aspect=names[0] if names else "",
        operation=describe(trail.operation, inputs),
    )
    outcome, tentative = _outcome(assertion, names[:-1] if trail.operation and names[1:] else names)
    return assertion._replace(outcome=outcome, tentative=tentative and outcome == "accept")


def _is_constant(claim: Claim) -> bool:
    if claim.relation in ("raises", "helper") or bare(claim.subject).kind not in LITERALS:
        return False
    return claim.expected is None or bare(claim.expected).kind in LITERALS


def _cannot_fail(claim: Claim) -> bool:
    """`assert r == r`, and `assert (ok, "message")`, whose tuple is always true."""
    subject, expected = claim.subject, claim.expected
    if claim.negated:
        return False
    if claim.relation == "true":
        return subject.kind == "list" and len(subject.kids) == 2 and subject.kids[1].kind == "str"
    if claim.relation != "equal" or expected is None:
        return False
    return (
        subject.kind == expected.kind == "bound"
        and subject.text == expected.text
        and subject.source == expected.source
        and bare(subject) is bare(expected)
    )


def _holds_variable(claim: Claim) -> bool:
    return claim.subject.kind == "bound" or (claim.expected is not None and claim.expected.kind == "bound")


def _of_truth(claim: Claim) -> list[Claim] | None:
    code, negated = bare(claim.subject), claim.negated
    if code.kind == "not":
        return [claim._replace(subject=code.kids[0], negated=not negated)]
    if code.kind == "call" and len(code.kids) > 1:
        return _of_predicate(code, negated)
    if code.kind != "op":
        return None
    left, right = code.kids
    if code.text == ("or" if negated else "and"):
        return [claim._replace(subject=left), claim._replace(subject=right)]
    if code.text in ("==", "!=", "instanceof"):
        left, right = (left, right) if code.text == "instanceof" else sorted(code.kids, key=fixedness)
        return [Claim(left, "equal", right, negated != (code.text == "!="))]
    if code.text in ("in", "not in"):
        subject, expected = sorted(code.kids, key=fixedness)
        return [Claim(subject, "contains", expected, negated != (code.text == "not in"))]
    if code.text in _COMPARISONS:
        subject, expected = sorted(code.kids, key=fixedness)
        exceeds = code.text[0] == (">" if subject is left else "<")
        return [Claim(subject, "compare", expected, negated == exceeds)]  # negated: it is at most that
    return None


def _of_predicate(call: Code, negated: bool) -> list[Claim] | None:
    callee, args = call.kids[0], call.kids[1:]
    name = name_of(call)
    if name in ("isinstance", "matches", "Is", "As", "DeepEqual", "Equal") and len(args) == 2:
        subject, expected = sorted(args, key=fixedness) if "Equal" in name else args
        return [Claim(subject, "equal", expected, negated)]
    if name.lower() in _MEMBERSHIP and callee.kind == "attr":
        subject, expected = args if len(args) == 2 else (callee.kids[0], args[0])
        return [Claim(subject, "contains", expected, negated)]
    return None


def _of_equality(claim: Claim) -> list[Claim] | None:
    if claim.relation != "equal" or claim.expected is None:
        return None
    value = bare(claim.expected)
    if value is ZERO and bare(claim.subject).kind in ("op", "not"):
        return [Claim(claim.subject, "true", TRUE, not claim.negated)]
    if value.kind == "const" and value.text in ("true", "false"):
        return [Claim(claim.subject, "true", TRUE, claim.negated == truth(value))]
    if value.kind == "const":
        return [Claim(claim.subject, "null", None, claim.negated)]
    if (value.kind == "list" and not value.kids) or (value.kind == "str" and not value.text):
        return [Claim(claim.subject, "empty", None, claim.negated)]
    if value.kind == "list" and not claim.negated and all(kid.kind == "pair" for kid in value.kids):
        owner = claim.subject
        return [
            Claim(Code("attr", kid.text, (owner,), 0, owner.node), "equal", kid.kids[0]) for kid in value.kids
        ]
    return None


def _literal(code: Code | None) -> str | None:
    """A literal's value, or the name of a constant, an error type or a variant."""
    if code is None:
        return None
    value = bare(code)
    if value.kind in LITERALS:
        return value.text[:_LONGEST]
    name = number_in(value) or name_of(value)
    if name in ("Err", "Ok", "Some") and len(value.kids) == 2:
        detail = bare(value.kids[1])
        return f"{name}({(detail.text if detail.kind in LITERALS else name_of(detail))[:_LONGEST]})"
    return name if name and not name[0].islower() and name != "_" else None


def _outcome(assertion: Assertion, names: list[str]) -> tuple[Outcome, bool]:
    """The outcome, and whether an acceptance is only the absence of trouble."""
    relation, negated, aspect = assertion.relation, assertion.negated, assertion.aspect
    if relation == "raises":
        return (
            ("other" if assertion.expected in _CRASHES else "accept", True) if negated else ("reject", False)
        )
    if relation in ("null", "empty"):
        absent = _is_error(aspect) or aspect.lower().endswith(("rejection", "rejectionreason"))
        return ("reject" if negated else "accept") if absent else "other", True
    if relation == "true" or (relation == "helper" and assertion.expected is None):
        said = _polarity(aspect)
        of_transport = aspect in ("is_ok", "isOk") or (aspect == "ok" and "/" in assertion.operation)
        return opposite(said) if negated else said, of_transport or _is_error(aspect)
    said, tentative = _of_value(assertion)
    if said == "other" and any(map(_is_error, names)) and not negated and assertion.expected != "0":
        return "reject", False
    if negated:  # Not "approved" is a refusal; not 403 may be any other refusal.
        plain = said == "reject" and (assertion.expected or "").lower() in REJECTING
        return ("reject" if said == "accept" else "accept" if plain else "other"), True
    return said, tentative


def _of_value(assertion: Assertion) -> tuple[Outcome, bool]:
    expected = assertion.expected or ""
    if assertion.relation == "compare" or not expected:
        return "other", False
    if expected.isdigit():
        code = int(expected) if _is_status(assertion.aspect) else 0
        return outcome_of_status(code), code == 200
    if expected.startswith(("Ok(", "Err(")) or expected == "Ok":
        return ("accept", True) if expected[0] == "O" else ("reject", False)
    said = words(expected)
    if any(word in REJECTING for word in said):
        return "reject" if NEGATIONS.isdisjoint(said) else "other", False
    return _polarity(expected) if len(said) == 1 or said[:1] == ("not",) else "other", False


@lru_cache(maxsize=2048)
def _polarity(name: str) -> Outcome:
    """What it means when something so named is true: `isValid`, `has_errors`, `can_withdraw`."""
    said = words(name)
    if not said:
        return "other"
    outcome: Outcome = "other"
    if said[-1] in REJECTING or _is_error(name):
        outcome = "reject"
    elif (
        said[-1] in ACCEPTING
        or said[-1] in _DONE
        or said[0] in ("can", "may", "allows", "accepts", "permits")
    ):
        outcome = "accept"
    elif said[0] == "is" and len(said) > 2 and (said[1] in ACCEPTING or said[1] in REJECTING):
        outcome = "accept" if said[1] in ACCEPTING else "reject"
    elif (
        said[-1] != "conflict" and "".join(word for word in said if word not in _STATUS_NOISE) in STATUS_CODES
    ):
        code = _status(name)
        return "reject" if code and int(code) >= 400 else "other"
    return outcome if NEGATIONS.isdisjoint(said) else opposite(outcome)


@lru_cache(maxsize=2048)
def _is_error(name: str) -> bool:
    said = [word for word in words(name) if word not in _ERROR_PARTS]
    return bool(said) and said[-1] in _ERRORS


def _is_status(name: str) -> bool:
    said = words(name)
    return bool(said) and said[-1] in _STATUSES and (said[-1] == "status" or not _is_error(name))


def _means_http(aspect: str, expected: Code | None) -> bool:
    """An order's status may be "accepted" or "created" too."""
    said = words(f"{aspect} {bare(expected).source[:80] if expected else ''}")
    return "http" in said or "code" in said or _ALSO_STATES.isdisjoint(said)


def _status(name: str | None) -> str | None:
    """The code that `HttpStatus.FORBIDDEN`, `StatusNotFound` or `HTTP_403_FORBIDDEN` names."""
    said = words(name or "")
    if "http" in said or "status" in said or not (name or "").islower() or "_" in (name or ""):
        digits = [word for word in said if len(word) == 3 and word.isdigit()]
        if digits and said[0] in _STATUS_NOISE:
            return digits[0]
    code = STATUS_CODES.get("".join(word for word in said if word not in _STATUS_NOISE))
    return str(code) if code else None
