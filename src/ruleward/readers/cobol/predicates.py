"""Conditions as values that can be negated and joined.

Each carries its own wording, and that of its opposite, so that no tree is left to walk.
"""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.operands import Value

OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_VERBS = {
    "==": "is",
    "!=": "is not",
    "<": "is less than",
    "<=": "is at most",
    ">": "is greater than",
    ">=": "is at least",
}

# Db2's SQLCODE as numbers, and FILE STATUS as text.
_STATUS_CODES = {
    "0": "success",
    "ZERO": "success",
    "100": "no row found",
    "-803": "duplicate key",
    "-811": "more than one row",
    "-911": "deadlock or timeout",
    "'00'": "success",
    "'10'": "end of file",
    "'22'": "duplicate key",
    "'23'": "record not found",
    "'35'": "file not found",
}


class Text(NamedTuple):
    text: str
    joiner: str = ""  # the operator at its top, which decides whether it needs brackets
    subject: str = ""  # in words, the opening that a neighbour need not repeat


class Wording(NamedTuple):
    code: Text  # with 88-levels by name
    exact: Text  # with 88-levels spelled out
    words: Text


class Predicate(NamedTuple):
    yes: Wording
    no: Wording
    items: tuple[Item, ...] = ()
    # Set when it only asks whether one subject has one of some fixed values.
    choice: tuple[str, frozenset[str]] | None = None


def atom(code: str, yes: str, no: str, items: tuple[Item, ...] = (), about: str = "") -> Predicate:
    holds, fails = Text(code), Text(f"!({code})" if " " in code else f"!{code}")
    return Predicate(
        Wording(holds, holds, Text(yes, "", about)), Wording(fails, fails, Text(no, "", about)), items
    )


def relation(left: Value, operator: str, right: Value) -> Predicate:
    coded = left.text == "SQLCODE" or (left.items and left.items[0].status and right.text[0] == "'")
    if coded and (gloss := _STATUS_CODES.get(right.text.lstrip("+"))):
        right = right._replace(words=f"{right.words} ({gloss})")
    sides = []
    for each in (operator, OPPOSITES[operator]):
        code = Text(f"{left.text} {each} {right.text}")
        sides.append(Wording(code, code, Text(f"{left.words} {_VERBS[each]} {right.words}", "", left.words)))
    fixed = operator == "==" and right.kind == "literal" and not right.text.startswith(("ALL ", "X'"))
    choice = (left.text, frozenset([_value_key(right.text)])) if fixed else None
    return Predicate(sides[0], sides[1], left.items + right.items, choice)


def between(value: Value, low: Value, high: Value) -> Predicate:
    both = join("&&", [relation(value, ">=", low), relation(value, "<=", high)])
    span = f"between {low.words} and {high.words}"
    return reworded(both, f"{value.words} is {span}", f"{value.words} is not {span}", value.words)


def reworded(predicate: Predicate, yes: str, no: str, about: str = "") -> Predicate:
    return predicate._replace(
        yes=predicate.yes._replace(words=Text(yes, "", about)),
        no=predicate.no._replace(words=Text(no, "", about)),
    )


def negate(predicate: Predicate) -> Predicate:
    return Predicate(predicate.no, predicate.yes, predicate.items)


def join(operator: str, parts: Sequence[Predicate]) -> Predicate:
    if len(parts) == 1:
        return parts[0]
    code = _code(operator, [part.yes.code for part in parts])
    exact = _code(operator, [part.yes.exact for part in parts])
    word, opposite = ("and", "or") if operator == "&&" else ("or", "and")
    return Predicate(
        Wording(code, exact, join_words(word, [part.yes.words for part in parts])),
        Wording(
            Text(f"!({code.text})"),
            Text(f"!({exact.text})"),
            join_words(opposite, [part.no.words for part in parts]),
        ),
        tuple(dict.fromkeys(chain.from_iterable(part.items for part in parts))),
        _either_choice(parts) if operator == "||" else None,
    )


def join_words(conjunction: str, parts: Sequence[Text]) -> Text:
    """ "A is 1 or A is 2" becomes "A is 1 or 2", and "A is 1 and A is not 2" loses its second A."""
    pieces: list[str] = []
    before = Text("")
    for part in parts:
        text = part.text
        if part.joiner not in ("", conjunction):
            text, part = f"({text})", Text("")
        elif part.subject and part.subject == before.subject:
            text = text.removeprefix(part.subject + " ")
            if conjunction == "or" and _is_plain(part) and _is_plain(before):
                text = text.removeprefix("is ")
        pieces.append(text)
        before = part
    return parts[0] if len(parts) == 1 else Text(f" {conjunction} ".join(pieces), conjunction)


def _is_plain(part: Text) -> bool:
    return not part.text.startswith(("is not ", "is less ", "is greater ", "is at "), len(part.subject) + 1)


def _code(operator: str, parts: Sequence[Text]) -> Text:
    pieces = (part.text if part.joiner in ("", operator) else f"({part.text})" for part in parts)
    return Text(f" {operator} ".join(pieces), operator)


def _either_choice(parts: Sequence[Predicate]) -> tuple[str, frozenset[str]] | None:
    choices = [part.choice for part in parts if part.choice]
    if len(choices) < len(parts) or len({subject for subject, _ in choices}) > 1:
        return None
    return choices[0][0], frozenset(chain.from_iterable(values for _, values in choices))


@lru_cache(maxsize=1024)
def _value_key(literal: str) -> str:
    """The same for any two literals that one item could equal at once."""
    bare = {"ZERO": "0", "SPACES": "", "DFHRESP(NORMAL)": "0"}.get(literal, literal.strip("'").rstrip())
    try:
        return (
            f"{Decimal(bare).normalize():f}"
            if len(bare) < 40 and bare[-1:].isdigit() and "E" not in bare
            else bare
        )
    except InvalidOperation:
        return bare
