"""COMPUTE, ADD, SUBTRACT, MULTIPLY and DIVIDE, each as assignments in infix form."""

from typing import NamedTuple

from ruleward.readers.cobol.action import Action, assigning
from ruleward.readers.cobol.keywords import OPERATORS
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Value, items_of
from ruleward.readers.cobol.phrasing import listed, scale

_FORMS = {
    ("ADD", "TO"): ("+", "increased by"),
    ("SUBTRACT", "FROM"): ("-", "decreased by"),
    ("MULTIPLY", "BY"): ("*", "multiplied by"),
    ("DIVIDE", "INTO"): ("/", "divided by"),
}


class _Target(NamedTuple):
    value: Value
    rounding: str  # "", "ROUNDED", or "ROUNDED NEAREST-EVEN" and the like


def compute(verb: str, cursor: Cursor) -> Action:
    targets = _targets(cursor)
    cursor.expect("=", "EQUAL", "EQUALS")
    result = cursor.expression()
    cursor.finish()
    return _action([(target, result, f"computed as {result.words}") for target in targets])


def arithmetic(verb: str, cursor: Cursor) -> Action:
    matching = cursor.skip("CORRESPONDING", "CORR")
    sources = cursor.operands()
    link = cursor.skip("TO", "FROM", "BY", "INTO")
    others = _targets(cursor) if link else []
    if cursor.skip("GIVING"):
        return _giving(verb, link, sources, [other.value for other in others], cursor)
    cursor.finish()
    if (verb, link) not in _FORMS:
        raise NotUnderstood
    operator, change = _FORMS[verb, link]
    amount = " + ".join(source.words for source in sources)
    if matching:
        amount = f"the matching fields of {amount}"
        sources = [sources[0]._replace(text=f"CORRESPONDING({sources[0].text})")]
    return _action(
        [(each, _chain(operator, [each.value, *sources]), f"{change} {amount}") for each in others]
    )


def _giving(verb: str, link: str, sources: list[Value], others: list[Value], cursor: Cursor) -> Action:
    if (verb, link) in (("ADD", ""), ("ADD", "TO"), ("MULTIPLY", "BY"), ("DIVIDE", "BY")):
        operands = sources + others
    elif (verb, link) in _FORMS:
        operands = others + sources
    else:
        raise NotUnderstood
    result = _chain({"ADD": "+", "SUBTRACT": "-", "MULTIPLY": "*", "DIVIDE": "/"}[verb], operands)
    steps = [(target, result, f"computed as {result.words}") for target in _targets(cursor)]
    if cursor.skip("REMAINDER"):
        rest = result._replace(text=f"REMAINDER({result.text})")
        steps.append((_Target(cursor.operand(), ""), rest, "set to the remainder"))
    cursor.finish()
    return _action(steps)


def _targets(cursor: Cursor) -> list[_Target]:
    targets: list[_Target] = []
    while not targets or cursor.at_operand():
        value, rounding = cursor.operand(), cursor.skip("ROUNDED")
        if rounding and cursor.skip("MODE"):
            cursor.skip("IS")
            rounding += " " + cursor.take()
        targets.append(_Target(value, rounding))
    return targets


def _chain(operator: str, operands: list[Value]) -> Value:
    text = f" {operator} ".join(operand.text for operand in operands)
    words = f" {OPERATORS[operator]} ".join(operand.words for operand in operands)
    return Value(text, words, items_of(operands), "expression")


def _action(steps: list[tuple[_Target, Value, str]]) -> Action:
    clause = listed([f"{target.value.words} is {change}{_rounded(target)}" for target, _, change in steps])
    expression = "; ".join(f"{target.value.text} = {result.text}" for target, result, _ in steps)
    sources, targets = [step[1] for step in steps], [step[0].value for step in steps]
    action = assigning(clause, "CALCULATION", sources, targets, expression)
    roundings = "".join(f";{target.rounding}" for target, _, _ in steps)
    return action._replace(logic=expression + roundings, about=targets[0].words)


def _rounded(target: _Target) -> str:
    if not target.rounding:
        return ""
    places = scale(target.value.items[0].picture) if target.value.items else None
    mode = target.rounding.partition(" ")[2].lower().replace("-", " ")
    return ", rounded" + ("" if places is None else f" to scale {places}") + (f" ({mode})" if mode else "")
