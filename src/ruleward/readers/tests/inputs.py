"""What an assertion is about, and the literals that went into it."""

import re
from typing import NamedTuple

from ruleward.model.outcomes import ACCEPTING, REJECTING
from ruleward.model.tests import Input
from ruleward.model.words import table, words
from ruleward.readers.tests.code import LITERALS, Code, arguments, bare, name_of
from ruleward.readers.tests.lowering import plain

# Words of calls that hand a value on unchanged: `Decimal("5")`, `BigDecimal.valueOf(5)`, `Some(5)`.
_CARRIERS = table(
    """decimal big bigint dec d money int integer long float double number str string value of from new parse
    some to into must require duration timedelta span time period json stringify dumps dict map u i f ptr"""
)
_ACCESSORS = table(
    """get is has to as json text body data value unwrap expect build await result first last status code
    message reason size length count len content and then return block join"""
)
_WRAPPERS = table("_ len str int bool list sorted count string number boolean float")
# Keys that complete the name above them: `age=timedelta(days=31)`.
_MEASURES = table("value cents days hours minutes seconds milliseconds weeks months years")
# Links that only finish a request, whose operation is the link before.
_SENDERS = table("send set query json type auth field attach body content contentType header param with")
_KEYED = table("param queryParam put set field append setenv Setenv stubEnv setattr setProperty setField")
_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,10})?")
_MOST_INPUTS = 12
_MOST_STEPS = 150
_LONGEST_TEXT = 80


class Trail(NamedTuple):
    names: list[str]  # from the subject's last name back to the operation's
    variables: list[str]
    operation: Code | None


def trail_of(subject: Code) -> Trail:
    """Follows `result.error.code` back to the call that gave `result`."""
    names: list[str] = []
    variables: list[str] = []
    code = subject
    for _ in range(_MOST_STEPS):
        if code.kind == "bound":
            variables += [] if names else [code.text]
        elif code.kind in ("attr", "name"):
            names.append(code.text)
        elif code.kind == "call":
            source = _accessed(code, names)
            if source is None:
                return Trail([*names, name_of(code)], variables, code)
            code = source
            continue
        elif code.kind not in ("after", "index", "ran"):
            break
        if not code.kids:
            break
        code = code.kids[0]
    return Trail(names, variables, None)


def describe(operation: Code | None, inputs: tuple[Input, ...]) -> str:
    """As in "client.post /withdrawals"."""
    if operation is None:
        return ""
    callee = operation.kids[0]
    while callee.kind == "attr" and callee.text in _SENDERS and callee.kids[0].kind == "call":
        callee = callee.kids[0].kids[0]
    owner = callee.kids[0] if callee.kind == "attr" else None
    receiver = "" if owner is None else owner.text if owner.kind == "bound" else name_of(owner)
    route = next((i.value for i in inputs if not i.numeric and i.value.startswith(("/", "http"))), "")
    return f"{receiver + '.' if receiver else ''}{name_of(callee)} {route}".rstrip()


def inputs_of(operation: Code | None) -> tuple[Input, ...]:
    """The literals in a call's arguments and receiver, each under the name that carries it."""
    if operation is None:
        return ()
    if operation.inputs is None:
        operation.inputs = _gather(operation)
    inputs: tuple[Input, ...] = operation.inputs
    return inputs


def _gather(operation: Code) -> tuple[Input, ...]:
    found: dict[Input, None] = {}
    stack = [(operation, "", "")]
    for _ in range(_MOST_STEPS):
        if not stack or len(found) == _MOST_INPUTS:
            break
        code, name, callee = stack.pop()
        if code.kind in LITERALS or code.kind in ("name", "template") or _is_enum(code):
            if callee:
                found[_input(code, name, callee)] = None
        elif code.kind == "call":
            stack += reversed(_call_parts(code, name, callee))
        else:
            stack += [(kid, label, callee) for kid, label in reversed(_parts(code, name))]
    return tuple(found)


def number_in(code: Code) -> str | None:
    code = bare(code)
    if code.kind == "str" and _NUMBER.fullmatch(code.text) and not re.match(r"0\d", code.text):
        return plain(float(code.text))
    if code.kind == "call" and len(code.kids) == 2 and _CARRIERS.issuperset(words(name_of(code))):
        return number_in(code.kids[1]) if bare(code.kids[1]).kind in LITERALS else None
    return code.text if code.kind == "num" else None


def _input(code: Code, name: str, callee: str) -> Input:
    value = number_in(code)
    if value is not None:
        return Input(name, value, True, callee)
    if code.kind == "str" and len(code.text) > _LONGEST_TEXT:
        return Input(name, str(len(code.text)), True, callee, "character")
    if code.kind in LITERALS:
        return Input(name, code.text, False, callee, "character" if code.kind == "str" else "")
    return Input(name, code.text[:_LONGEST_TEXT], False, callee)


def _is_enum(code: Code) -> bool:
    return code.kind == "attr" and code.kids[0].kind == "name" and code.text[:1].isupper()


def _is_repeated_item(items: Code, times: Code) -> bool:
    """`[item] * 11`"""
    return items.kind == "list" and len(items.kids) == 1 and times.kind == "num"


def _parts(code: Code, name: str) -> list[tuple[Code, str]]:
    if code.kind == "pair":
        nested = name and code.text.lower() in _MEASURES
        return [(code.kids[0], f"{name} {code.text}" if nested else code.text)]
    if code.kind == "bound":
        scalar = number_in(code) is not None or bare(code).kind in LITERALS
        return [(code.kids[0], name or (code.text if scalar else ""))]
    if code.kind == "list":  # An item is not the quantity that the list's name stands for.
        keys = {kid.text: kid for kid in code.kids if kid.kind == "pair"}  # A later store replaces a field.
        items = [(kid, "item") for kid in code.kids[:_MOST_INPUTS] if kid.kind != "pair"]
        return items + [(kid, name) for kid in keys.values()]
    if code.kind == "attr" and bare(code.kids[0]).kind == "num":  # 31.days
        return [(code.kids[0], f"{name} {code.text}".strip())]
    if code.kind == "op" and code.text == "*" and bare(code.kids[0]).kind == "num" and name_of(code.kids[1]):
        return [(code.kids[0], f"{name} {name_of(code.kids[1])}".strip())]  # 5 * time.Second
    if code.kind == "op" and code.text == "*" and name and _is_repeated_item(*map(bare, code.kids)):
        return [(bare(code.kids[1]), f"{name} count")]
    if code.kind == "op" and name:  # `LIMIT + 1`: the name is given some value that is not known here.
        return [(Code("name", code.source[:_LONGEST_TEXT]), name)]
    return []


def _call_parts(code: Code, name: str, outer: str) -> list[tuple[Code, str, str]]:
    callee, args = name_of(code), arguments(code)
    receiver = code.kids[0].kids[0] if code.kids[0].kind == "attr" else None
    said = words(callee)
    if outer and _CARRIERS.issuperset(said):
        chained = [(receiver, name, outer)] if receiver and receiver.kind != "name" else []
        money = "money" in said or (receiver is not None and receiver.text == "Money")
        label = "amount" if money and not name else name
        return chained + [(arg, label, outer) for arg in args]
    if callee == "repeat" and name:
        return [(Code("name", code.source[:_LONGEST_TEXT]), name, outer)]
    label = ""
    if callee in _KEYED and len(args) >= 2 and bare(args[-2]).kind == "str":  # param("amount", "501")
        args = (Code("pair", bare(args[-2]).text, args[-1:]),)
    if outer and len(args) == 1 and args[0].kind != "pair" and bare(args[0]).kind in LITERALS:
        label = f"{name} {callee}".strip()  # eur(5), withAmount(5), ofDays(5)
    elif outer and receiver is not None and not args and bare(receiver).kind == "num":
        return [(receiver, f"{name} {callee}".strip(), outer)]
    parts = [(arg, label, callee or "call") for arg in args]
    if receiver is not None and bare(receiver).kind != "name":
        parts.append((receiver, "", "new"))  # What built the receiver is no argument of this call.
    return parts


def _accessed(call: Code, names: list[str]) -> Code | None:
    """What a call only reads from, noting the name that it reads; None if the call does work."""
    callee, args = call.kids[0], arguments(call)
    said = words(name_of(call))
    if callee.kind == "name":
        if len(args) != 1 or callee.text.lower() not in _WRAPPERS:
            return None
        names += ["len"] if callee.text in ("len", "count") else []
        return args[0]
    if callee.kind != "attr" or not said:
        return None
    if len(args) == 1 and callee.text in ("get", "getString", "path") and bare(args[0]).kind == "str":
        if "/" in bare(args[0]).text:
            return None
        names.append(bare(args[0]).text)
        return callee.kids[0]
    reads = said[0] in _ACCESSORS or said[-1] in ACCEPTING or said[-1] in REJECTING
    if (not args or callee.text == "expect") and (reads or not names):
        derived = bare(callee.kids[0]).kind in ("call", "attr", "after", "index", "list")
        if derived or reads:
            names.append(callee.text)
            return callee.kids[0]
    return None
