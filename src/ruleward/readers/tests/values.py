"""Variables, and the arithmetic and logic that can be worked out without running anything."""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ruleward.readers.tests.code import (
    FALSE,
    LITERALS,
    TRUE,
    UNKNOWN,
    ZERO,
    Code,
    arguments,
    bare,
    name_of,
    positional,
)
from ruleward.readers.tests.lowering import plain

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_ORDER: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_FALSY = frozenset({("const", "false"), ("const", "null"), ("const", "zero"), ("num", "0"), ("str", "")})
_LONGEST_STRING = 100_000
_LARGEST_NUMBER = 1e30

# Calls that only gather their arguments.
_COLLECTIONS = frozenset(
    {"of", "listOf", "arrayOf", "setOf", "intArrayOf", "asList", "arguments", "row", "vec", "Pair", "Triple"}
    | {"TestCaseData", "param", "argumentSet"}
)
# Methods that give the same items again.
_VIEWS = frozenset({"iter", "into_iter", "stream", "copied", "cloned", "freeze", "items", "entries"})


class Scope:
    __slots__ = ("names", "owner", "parent")

    def __init__(self, parent: "Scope | None", owner: object) -> None:
        self.names: dict[str, Code] = {}
        self.parent = parent
        self.owner = owner  # the run of a body in which its variables take their values in order

    def holder(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope

    def get(self, name: str) -> Code | None:
        scope = self.holder(name)
        return scope.names[name] if scope else None


def truth(code: Code) -> bool | None:
    """None when it cannot be known."""
    code = bare(code)
    return (code.kind, code.text) not in _FALSY if code.kind in LITERALS else None


def items_of(code: Code) -> Sequence[Code] | None:
    """The items of a literal collection."""
    code = bare(code)
    while code.kind == "call" and name_of(code) in _VIEWS and code.kids[0].kind == "attr":
        code = bare(code.kids[-1] if len(code.kids) > 1 else code.kids[0].kids[0])
    if code.kind == "list":
        return code.kids
    return arguments(code) if code.kind == "call" and name_of(code) in _COLLECTIONS else None


def field(owner: Code, key: str, written: Code) -> Code:
    """`owner.key`: the value if a literal gives one, else the access itself."""
    value = bare(owner)
    if value.kind == "list" and value.text != "lent":
        for item in reversed(value.kids):
            if item.kind == "pair" and item.text == key:
                return Code("bound", key, item.kids, written.line, written.node)
        if value.text == "row":
            return ZERO
    return Code("attr", key, (owner,), written.line, written.node)


def element(owner: Code, key: Code, written: Code) -> Code:
    value, key = bare(owner), bare(key)
    if key.kind == "str":
        return field(owner, key.text, written)
    if value.kind == "list" and value.text != "lent" and key.kind == "num" and key.text.isdigit():
        return next(iter(value.kids[int(key.text) :][:1]), written.holding((owner, key)))
    return written.holding((owner, key))


def unpack(target: Code, value: Code) -> Iterator[tuple[Code, Code]]:
    """Pairs each variable of a pattern with its part of the value."""
    if target.kind != "list":
        yield target, value
        return
    entry = bare(value)
    items = (
        (Code("str", entry.text, (), entry.line), *entry.kids) if entry.kind == "pair" else items_of(value)
    )
    values = positional(items or ())
    for position, part in enumerate(target.kids):
        if part.kind == "pair":
            record = Code("list", "row", entry.kids) if entry.kind == "list" and not values else value
            yield from unpack(part.kids[0], field(record, part.text, part))
        else:  # Each of a call's several results comes from that call.
            yield from unpack(
                part, value if items is None else [*values[position : position + 1], UNKNOWN][0]
            )


def negate(operand: Code, written: Code) -> Code:
    known = truth(operand)
    return Code("not", "", (operand,), written.line, written.node) if known is None else _boolean(not known)


def combine(written: Code, left: Code, right: Code) -> Code:
    sign, a, b = written.text, bare(left), bare(right)
    if sign in ("and", "or"):
        for known, rest in ((truth(a), right), (truth(b), left)):
            if known is not None:
                return rest if known == (sign == "and") else a if rest is right else b
    elif a.kind in LITERALS and b.kind in LITERALS:
        value = _compute(sign, a, b)
        if value is not None:
            return (
                value
                if value.kind == "const"
                else Code(value.kind, value.text, (), written.line, written.node)
            )
    return written.holding((left, right))


def interpolate(written: Code, parts: Sequence[Code]) -> Code:
    """What is not known stays as it is written, in braces."""
    pieces = [
        bare(part).text if bare(part).kind in LITERALS else "{" + raw.source[:40] + "}"
        for raw, part in zip(written.kids, parts, strict=True)
    ]
    known = all(bare(part).kind in LITERALS for part in parts)
    text = "".join(pieces)[:_LONGEST_STRING]
    return Code("str" if known else "template", text, (), written.line, written.node)


def _compute(sign: str, a: Code, b: Code) -> Code | None:
    if sign in ("==", "!="):
        same = not truth(a) and not truth(b) if ZERO in (a, b) else (a.kind, a.text) == (b.kind, b.text)
        return _boolean(same == (sign == "=="))
    x, y = (float(v.text) if v.kind == "num" else 0.0 if v is ZERO else None for v in (a, b))
    if x is not None and y is not None:
        if sign in _ORDER:
            return _boolean(_ORDER[sign](x, y))
        value = _ARITHMETIC[sign](x, y) if sign in _ARITHMETIC else _LARGEST_NUMBER
        return Code("num", plain(value)) if abs(value) < _LARGEST_NUMBER else None
    if a.kind == "str" and sign in ("+", ".") and len(a.text) + len(b.text) <= _LONGEST_STRING:
        return Code("str", a.text + b.text)
    if a.kind == "str" and sign == "*" and y is not None and len(a.text) * y <= _LONGEST_STRING:
        return Code("str", a.text * int(max(y, 0)))
    return None


def _boolean(value: bool) -> Code:
    return TRUE if value else FALSE
