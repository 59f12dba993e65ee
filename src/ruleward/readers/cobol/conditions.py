"""Conditions and WHEN objects, with abbreviations written out."""

from dataclasses import dataclass, field
from functools import lru_cache

from ruleward.model.errors import Unreadable
from ruleward.model.limits import COBOL_NESTING
from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.keywords import CLASSES, FIGURATIVES, OPERATORS, RELATIONS, SIGNS
from ruleward.readers.cobol.operands import Cursor, NotUnderstood, Scope, Value
from ruleward.readers.cobol.phrasing import meaning
from ruleward.readers.cobol.predicates import (
    OPPOSITES,
    Predicate,
    Text,
    Wording,
    atom,
    between,
    join,
    negate,
    relation,
)
from ruleward.readers.cobol.tokens import is_name, spell

_SPELLINGS = {
    "=": "==",
    "EQUAL": "==",
    "EQUALS": "==",
    "<>": "!=",
    "UNEQUAL": "!=",
    "GREATER": ">",
    "EXCEEDS": ">",
    "LESS": "<",
}
_TESTS = RELATIONS | CLASSES.keys() | SIGNS.keys()


def read_condition(words: list[str], scope: Scope) -> Predicate:
    return _parsed(tuple(words), scope)


@lru_cache(maxsize=64)  # a program asks the same few questions again and again
def _parsed(words: tuple[str, ...], scope: Scope) -> Predicate:
    return _Parser(list(words), scope).parse()


def as_written(words: list[str], scope: Scope) -> Predicate:
    """Stands for a condition that was not understood."""
    text = spell(words)
    items = tuple(scope.data.find(word) for word in words if word in scope.data.items)
    return atom(f"AS_WRITTEN({text})", f'"{text}" holds', f'"{text}" does not hold', items)


def read_choice(subject: list[str], choice: list[str], scope: Scope) -> Predicate | None:
    """One object of a WHEN against its subject; None when it always matches."""
    if choice == ["ANY"] or (subject == choice and choice in (["TRUE"], ["FALSE"])):
        return None
    for truth, other in ((subject, choice), (choice, subject)):
        if truth in (["TRUE"], ["FALSE"]):
            found = read_condition(other, scope)
            return found if truth == ["TRUE"] else negate(found)
    if not choice:
        raise NotUnderstood
    negated = choice[0] == "NOT"
    rest = choice[negated:]
    if "THRU" in rest or "THROUGH" in rest:
        cursor = Cursor([*subject, "THRU", *rest], scope)
        value, _, low = cursor.expression(), cursor.expect("THRU"), cursor.expression()
        _, high = cursor.expect("THRU", "THROUGH"), cursor.expression()
        cursor.finish()
        return negate(between(value, low, high)) if negated else between(value, low, high)
    if rest and scope.data.find(rest[0]).level == 88:
        return read_condition(choice, scope)
    if rest and (rest[0] == "IS" or (rest[0] in _TESTS and rest[0] not in FIGURATIVES)):
        return read_condition(subject + choice, scope)  # a partial expression: WHEN > 5
    return read_condition([*subject, *choice[:negated], "=", *rest], scope)


def condition_name(value: Value, scope: Scope) -> Predicate:
    """An 88-level: by its meaning in words, by its name in code, and by its values in full."""
    named = atom(value.text, *spoken(value, scope), value.items)
    full = spelled_out(value.items[0], scope, _subscript(value))
    if not full:
        return named
    return Predicate(
        Wording(Text(value.text), full.yes.exact, named.yes.words),
        Wording(named.no.code, full.no.exact, named.no.words),
        value.items + full.items,
        full.choice,
    )


def spoken(value: Value, scope: Scope) -> tuple[str, str]:
    """What an 88-level says when it holds, and when it does not."""
    yes, no = meaning(value.items[0].name, scope.glossary.get(value.items[0].name))
    index = _subscript(value)
    return (f"{yes} for {index}", f"{no} for {index}") if index else (yes, no)


def _subscript(value: Value) -> str:
    return "".join(value.text.partition("(")[1:])


@lru_cache(maxsize=256)  # one may list hundreds of values, and be tested all over the program
def spelled_out(item: Item, scope: Scope, index: str = "") -> Predicate | None:
    """What an 88-level tests of its item."""
    holder = item.parent
    if not (holder and item.values):
        return None
    name = holder.name
    if name == "FILLER":
        name = f"FILLER OF {item.name}"
    elif len(scope.data.items.get(name, ())) > 1:
        name = " OF ".join(each.name for each in holder.lineage() if each.name != "FILLER")
    tested = Value(
        name + index, scope.term(holder.name) + index, () if name.startswith("FILLER ") else (holder,), "item"
    )
    tests = [
        between(tested, _literal(low), _literal(high)) if high else relation(tested, "==", _literal(low))
        for low, high in item.values
    ]
    return join("||", tests)


def _literal(text: str) -> Value:
    return Value(text, FIGURATIVES[text][1] if text in FIGURATIVES else text)


@dataclass(slots=True)
class _Group:
    negated: bool = False
    alternatives: list[list[Predicate]] = field(default_factory=lambda: [[]])

    def close(self) -> Predicate:
        whole = join("||", [join("&&", parts) for parts in self.alternatives])
        return negate(whole) if self.negated else whole


class _Parser:
    def __init__(self, words: list[str], scope: Scope) -> None:
        self.cursor, self.scope = Cursor(words, scope), scope
        self.closers, self.logical = _brackets(words)
        # What an abbreviated relation leaves out.
        self.subject: Value | None = None
        self.operator = ""
        self.names_objects = False

    def parse(self) -> Predicate:
        cursor, groups, negated = self.cursor, [_Group()], False
        while True:
            while cursor.peek() == "NOT" and cursor.peek(1) not in RELATIONS:
                negated = not negated
                cursor.take()
            simple = None if self._opens_group() else self._simple()
            if simple is None:
                cursor.expect("(")
                groups.append(_Group(negated))
                negated = False
                continue
            groups[-1].alternatives[-1].append(negate(simple) if negated else simple)
            negated = False
            while len(groups) > 1 and cursor.skip(")"):
                closed = groups.pop().close()
                groups[-1].alternatives[-1].append(closed)
            if not cursor.peek() and len(groups) == 1:
                return groups[0].close()
            if cursor.expect("AND", "OR") == "OR":
                groups[-1].alternatives.append([])

    def _opens_group(self) -> bool:
        """A bracket is arithmetic when an operator or a test follows its partner."""
        if self.cursor.peek() != "(":
            return False
        following = self.cursor.peek(self.closers[self.cursor.at] - self.cursor.at + 1)
        return not (following in OPERATORS or following in _TESTS or following in ("IS", "NOT"))

    def _simple(self) -> Predicate | None:
        """None when a bracket follows that shares the subject: `A = (1 OR 2)`, `A NOT (< 1)`."""
        cursor = self.cursor
        abbreviated = cursor.peek() in ("IS", "NOT") or (cursor.peek() in _TESTS and not cursor.at_operand())
        value = self.subject if abbreviated else cursor.expression()
        if value is None:
            raise NotUnderstood
        if cursor.peek() in ("", "AND", "OR", ")"):
            return self._lone(value)
        self.subject = value
        cursor.skip("IS")
        negated = bool(cursor.skip("NOT"))
        cursor.skip("IS")
        if cursor.peek() not in RELATIONS:
            test = self._class_or_sign(value)
            return negate(test) if negated else test
        operator = self._operator()
        self.operator = OPPOSITES[operator] if negated else operator
        if cursor.at in self.logical and cursor.peek() == "(":
            return None
        other = cursor.expression()
        self.names_objects = other.kind == "item"
        return relation(value, self.operator, other)

    def _lone(self, value: Value) -> Predicate:
        """A name alone is an 88-level, or the object of an abbreviated relation."""
        if value.kind == "item":
            level = value.items[0].level
            # An undeclared name is taken to be of a kind with the object before it.
            if level == 88 or (level is None and not (self.operator and self.names_objects)):
                return condition_name(value, self.scope)
        if not (self.subject and self.operator):
            raise NotUnderstood
        return relation(self.subject, self.operator, value)

    def _operator(self) -> str:
        cursor = self.cursor
        word = cursor.take()
        operator = _SPELLINGS.get(word, word)
        cursor.skip("THAN", "TO")
        if operator in ("<", ">") and cursor.peek() == "OR" and cursor.peek(1) in ("EQUAL", "="):
            cursor.take()
        if operator in ("<", ">") and cursor.skip("EQUAL", "="):
            cursor.skip("TO")
            operator += "="
        return operator

    def _class_or_sign(self, value: Value) -> Predicate:
        word = self.cursor.take()
        if word in SIGNS:
            return relation(value, SIGNS[word], Value("0", "zero"))
        if word not in CLASSES and not (is_name(word) and word in self.scope.data.special_names):
            raise NotUnderstood
        kind = CLASSES.get(word, f"of class {word}")
        code = f"IS_{word.replace('-', '_')}({value.text})"
        return atom(
            code, f"{value.words} is {kind}", f"{value.words} is not {kind}", value.items, value.words
        )


def _brackets(words: list[str]) -> tuple[dict[int, int], set[int]]:
    """Each opening bracket's partner, and the brackets that hold an AND or an OR."""
    closers, logical = {}, set()
    opened: list[int] = []
    for at, word in enumerate(words):
        if word == "(":
            opened.append(at)
            if len(opened) > COBOL_NESTING:
                raise Unreadable(
                    f"brackets nest deeper than the limit of {COBOL_NESTING:,}", "Split the condition."
                )
        elif word == ")" and opened:
            start = opened.pop()
            closers[start] = at
            if start in logical and opened:
                logical.add(opened[-1])
        elif word in ("AND", "OR") and opened:
            logical.add(opened[-1])
    if opened:
        raise NotUnderstood
    return closers, logical
