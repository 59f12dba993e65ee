"""Statements that put values in data items."""

from itertools import pairwise

from ruleward.readers.cobol.action import Action, assigning
from ruleward.readers.cobol.conditions import spoken
from ruleward.readers.cobol.keywords import KEYWORDS
from ruleward.readers.cobol.naming import is_flag, is_message
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Value
from ruleward.readers.cobol.phrasing import listed, subject
from ruleward.readers.cobol.tokens import is_text, spell

_CLOCK = {
    "DATE": "today's date",
    "DAY": "the day of the year",
    "DAY-OF-WEEK": "the weekday",
    "TIME": "the time",
}


def move(verb: str, cursor: Cursor) -> Action:
    matching = cursor.skip("CORRESPONDING", "CORR")
    source = cursor.operand()
    cursor.expect("TO")
    targets = cursor.operands()
    cursor.finish()
    if any(not target.items for target in targets):
        raise NotUnderstood
    if matching:
        source = source._replace(
            text=f"CORRESPONDING({source.text})", words=f"the matching fields of {source.words}"
        )
    flag = source.kind == "literal" and any(is_flag(target.items[0]) for target in targets)
    action = _set_to(source, targets, "FLAG-MUTATION" if flag else "MAPPING")
    wording = is_text(source.text) and " " in source.text.strip("' ")
    if wording and all(is_message(target.items[0]) for target in targets):  # rewording decides nothing
        return action._replace(logic=action.expression.replace(source.text, "TEXT"))
    return action


def set_items(verb: str, cursor: Cursor) -> Action:
    targets = cursor.operands()
    if direction := cursor.skip("UP", "DOWN"):
        cursor.expect("BY")
        step = cursor.expression()
        sign, change = ("+", "increased") if direction == "UP" else ("-", "decreased")
        expression = "; ".join(f"{each.text} = {each.text} {sign} {step.text}" for each in targets)
        clause = f"{_subject(targets)} {change} by {step.words}"
        return assigning(clause, "MAPPING", [*targets, step], targets, expression)
    cursor.expect("TO")
    if truth := cursor.skip("TRUE", "FALSE"):
        cursor.finish()
        return _set_conditions(targets, truth, cursor)
    if cursor.peek() in ("ON", "OFF"):
        return Action(f"switches are set: {spell(cursor.words)}", "FLAG-MUTATION")
    cursor.skip("ENTRY")
    source = cursor.expression()
    cursor.finish()
    return _set_to(source, targets, "MAPPING")


def initialize(verb: str, cursor: Cursor) -> Action:
    targets = cursor.operands()
    sources = [value for _, value in cursor.phrases() if value]
    values = f" to {listed([source.words for source in sources])}" if sources else ""
    return assigning(f"{_subject(targets)} reset{values}", "MAPPING", sources, targets)


def string(verb: str, cursor: Cursor) -> Action:
    parts: list[Value] = []
    delimiters = []
    while not cursor.skip("INTO"):
        if cursor.skip("DELIMITED"):
            cursor.skip("BY")
            delimiters += [] if cursor.skip("SIZE") else [cursor.operand()]
        else:
            parts.append(cursor.operand())
    target, *pointer = [value for _, value in cursor.phrases() if value] or [cursor.operand()]
    clause = f"{target.words} is put together from {listed([part.words for part in parts], most=8)}"
    action = assigning(clause, "MAPPING", parts + delimiters, [target, *pointer])._replace(about=target.words)
    return (
        action._replace(logic=f"{target.text} = TEXT")
        if target.items and is_message(target.items[0])
        else action
    )


def unstring(verb: str, cursor: Cursor) -> Action:
    source, phrases = cursor.operand(), cursor.phrases()
    delimiters = _after(phrases, "DELIMITED", "BY", "OR", "ALL")
    targets = _after(phrases, "INTO", "DELIMITER", "COUNT", "POINTER", "TALLYING")
    if not targets:
        raise NotUnderstood
    at = f" at {listed([each.words for each in delimiters], 'or')}" if delimiters else ""
    clause = f"{source.words} is split{at} into {listed([each.words for each in targets], most=8)}"
    return assigning(clause, "MAPPING", [source, *delimiters], targets)._replace(about=source.words)


def inspect(verb: str, cursor: Cursor) -> Action:
    source, start, phrases = cursor.operand(), cursor.at, cursor.phrases()
    counters = [value for (_, value), after in pairwise(phrases) if value and after[0] == "FOR"]
    values = [value for _, value in phrases if value]
    changed = "REPLACING" in cursor.words or "CONVERTING" in cursor.words
    if not (changed or counters or verb != "INSPECT"):
        raise NotUnderstood
    how = spell(
        word.lower() if word in KEYWORDS else cursor.scope.term(word) for word in cursor.words[start:]
    )
    clause = f"{source.words} is {'edited' if changed else 'scanned'}, {how}"
    return assigning(clause, "MAPPING", [source, *values], counters + [source] * changed)


def accept(verb: str, cursor: Cursor) -> Action:
    if cursor.skip("OMITTED"):
        return Action("the program waits for a key")
    target = cursor.operand()
    origin = cursor.take() if cursor.skip("FROM") else ""
    clause = f"set to {_CLOCK[origin]}" if origin in _CLOCK else f"read from {origin or 'the input'}"
    return assigning(f"{target.words} is {clause}", "IO-EFFECT", [], [target])._replace(about=target.words)


def _set_conditions(targets: list[Value], truth: str, cursor: Cursor) -> Action:
    if any(target.kind != "item" for target in targets):
        raise NotUnderstood
    said = listed([spoken(target, cursor.scope)[truth == "FALSE"] for target in targets])
    expression = "; ".join(f"{target.text} = {truth}" for target in targets)
    action = assigning(f"it is recorded that {said}", "FLAG-MUTATION", [], targets, expression)
    holders = tuple(item.parent for item in action.writes if item.parent and item.parent.name != "FILLER")
    return action._replace(writes=action.writes + holders)


def _set_to(source: Value, targets: list[Value], rule_type: str) -> Action:
    expression = "; ".join(f"{target.text} = {source.text}" for target in targets)
    return assigning(f"{_subject(targets)} set to {source.words}", rule_type, [source], targets, expression)


def _subject(targets: list[Value]) -> str:
    return subject([target.words for target in targets])


def _after(phrases: list[tuple[str, Value | None]], *keywords: str) -> list[Value]:
    return [value for keyword, value in phrases if value and keyword in keywords]
