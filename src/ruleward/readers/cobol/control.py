"""Statements that move control: PERFORM, GO TO and the ways out."""

from typing import NamedTuple

from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.conditions import read_condition
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Scope, Value, items_of
from ruleward.readers.cobol.phrasing import listed
from ruleward.readers.cobol.predicates import Predicate
from ruleward.readers.cobol.tokens import spell

Label = tuple[str, str]  # a paragraph or a section, and the section that qualifies it or ""

_EXITS = {
    "PERFORM": ("LOOP", "the loop ends"),
    "PERFORM CYCLE": ("LOOP", "the loop goes to its next round"),
    "PARAGRAPH": ("PARAGRAPH", "the paragraph ends"),
    "SECTION": ("SECTION", "the section ends"),
    "PROGRAM": ("PROGRAM", "the program returns"),
    "FUNCTION": ("PROGRAM", "the function returns"),
    "METHOD": ("PROGRAM", "the method returns"),
}


class Perform(NamedTuple):
    first: Label | None  # None for an inline PERFORM
    last: Label | None
    kind: str  # SIMPLE, THRU, TIMES, UNTIL or VARYING
    action: Action  # its clause lacks the statements of an inline body
    until: Predicate | None = None
    written: str | None = None  # the UNTIL condition
    tests_first: bool = True
    times: str = ""


def read_perform(words: list[str], inline: bool, scope: Scope) -> Perform:
    cursor = Cursor(words, scope)
    first = None if inline else label(cursor)
    last = label(cursor) if first and cursor.skip("THRU", "THROUGH") else None
    span = " THRU ".join(each[0] for each in (first, last) if each)
    done = f"{span.replace(' THRU ', ' through ')} is performed" if first else "the steps are repeated"
    action = Action(done, expression=span, logic=f"PERFORM {span}")
    if not cursor.peek() or cursor.skip("FOREVER") or cursor.words[cursor.at :] == ["UNTIL", "EXIT"]:
        return Perform(first, last, "THRU" if last else "SIMPLE", action)
    if words[-1] == "TIMES":
        count = cursor.expression()
        cursor.expect("TIMES")
        logic = f"{action.logic} {count.text} TIMES"
        action = action._replace(clause=f"{done} {count.words} times", reads=count.items, logic=logic)
        return Perform(first, last, "TIMES", action, times=count.text)
    return _loop(cursor, Perform(first, last, "UNTIL", action))


def label(cursor: Cursor) -> Label:
    name = cursor.take()
    return name, cursor.take() if cursor.skip("OF", "IN") else ""


def read_go(cursor: Cursor) -> tuple[Action, list[Label]]:
    cursor.skip("TO")
    targets = []
    while cursor.peek() not in ("", "DEPENDING"):
        targets.append(label(cursor))
    names = [name for name, _ in targets]
    if cursor.skip("DEPENDING"):
        cursor.skip("ON")
        by = cursor.operand()
        cursor.finish()
        cases = listed([f"{name} if it is {number}" for number, name in enumerate(names, 1)], "or")
        clause = f"control goes, by {by.words}, to {cases}"
        logic = f"GO {by.text}: {', '.join(names)}"
        return Action(
            clause, "BRANCHING", by.items, expression=", ".join(names), logic=logic, about=by.text
        ), targets
    if len(targets) > 1:
        raise NotUnderstood
    clause = f"control goes to {names[0] if names else 'where ALTER has pointed it'}"
    return Action(clause, logic=f"GO {''.join(names)}", leaves="PARAGRAPH"), targets


def read_alter(cursor: Cursor) -> list[tuple[Label, Label]]:
    pairs: list[tuple[Label, Label]] = []
    while not pairs or cursor.peek():
        altered, _ = label(cursor), cursor.expect("TO")
        if cursor.skip("PROCEED"):
            cursor.expect("TO")
        pairs.append((altered, label(cursor)))
    return pairs


def sort_procedures(cursor: Cursor) -> list[tuple[Label, Label | None]]:
    found = []
    while cursor.peek():
        if cursor.take() == "PROCEDURE":
            cursor.skip("IS")
            found.append((label(cursor), label(cursor) if cursor.skip("THRU", "THROUGH") else None))
    return found


def leave(verb: str, cursor: Cursor) -> Action:
    what = " ".join(cursor.words[:2] if cursor.peek(1) == "CYCLE" else cursor.words[:1])
    if verb == "NEXT":
        return Action("the rest of the sentence is skipped", logic=verb, leaves="SENTENCE")
    if verb == "GOBACK" or (verb, what) == ("STOP", "RUN"):
        return Action("the program ends", leaves="PROGRAM")
    if verb == "STOP":
        return Action("the program pauses for the operator")
    if verb == "EXIT" and what in _EXITS:
        return Action(_EXITS[what][1], leaves=_EXITS[what][0])
    if not cursor.skip("AFTER"):  # CONTINUE AFTER 5 SECONDS
        cursor.finish()
    return Action("")


def _loop(cursor: Cursor, perform: Perform) -> Perform:
    cursor.skip("WITH")
    tests_first = not cursor.skip("TEST") or cursor.expect("BEFORE", "AFTER") == "BEFORE"
    action, counters, bounds, tests = perform.action, [], [], []
    clauses, logic, written = [], [action.logic, str(tests_first)], []
    while cursor.peek():
        counting = ""
        if cursor.skip("VARYING", "AFTER"):
            counter, _, start = cursor.operand(), cursor.expect("FROM"), cursor.expression()
            step = cursor.expression() if cursor.skip("BY") else Value("1", "1")
            counters.append(counter)
            bounds += [start, step]
            counting = f"for {counter.words} from {start.words} in steps of {step.words} "
            logic += [counter.text, start.text, step.text]
        cursor.expect("UNTIL")
        rest = cursor.words[cursor.at :]
        condition = rest[: rest.index("AFTER")] if "AFTER" in rest else rest
        cursor.at += len(condition)
        tests.append(read_condition(condition, cursor.scope))
        written.append(spell(condition))
        clauses.append(f"{counting}until {tests[-1].yes.words.text}")
        logic.append(tests[-1].yes.exact.text)
    if not tests:
        raise NotUnderstood
    action = action._replace(
        clause=f"{action.clause} {'' if tests_first else 'at least once, '}{', and within that '.join(clauses)}",
        reads=items_of(bounds) + tuple(item for test in tests for item in test.items),
        writes=tuple(item for counter in counters for item in counter.items[:1]),
        logic=" ".join(logic),
    )
    kind = "VARYING" if counters else "UNTIL"
    return perform._replace(
        kind=kind, action=action, until=tests[0], written=written[0], tests_first=tests_first
    )
