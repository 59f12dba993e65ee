"""Identifiers, literals and arithmetic expressions, each read as normalized text and as words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ruleward.readers.cobol.data import Data, Item
from ruleward.readers.cobol.keywords import FIGURATIVES, INTRINSICS, KEYWORDS, OPERATORS
from ruleward.readers.cobol.tokens import is_name, is_number, is_text, spell

_FUNCTION_DEPTH = 6  # arguments nested deeper are quoted as written
_FUNCTIONS = {
    ("ABS", 1): "the absolute value of {}",
    ("CURRENT-DATE", 0): "the current date and time",
    ("DATE-OF-INTEGER", 1): "the date of day number {}",
    ("INTEGER", 1): "{} rounded down",
    ("INTEGER-OF-DATE", 1): "the day number of {}",
    ("INTEGER-PART", 1): "the whole part of {}",
    ("LENGTH", 1): "the length of {}",
    ("LOWER-CASE", 1): "{} in lower case",
    ("MAX", 2): "the greater of {} and {}",
    ("MIN", 2): "the lesser of {} and {}",
    ("MOD", 2): "{} modulo {}",
    ("NUMVAL", 1): "the number in {}",
    ("NUMVAL-C", 1): "the amount in {}",
    ("REM", 2): "the remainder of {} ÷ {}",
    ("SQRT", 1): "the square root of {}",
    ("TEST-NUMVAL", 1): "the position of the first fault in the number {}",
    ("TEST-NUMVAL-C", 1): "the position of the first fault in the amount {}",
    ("TRIM", 1): "trimmed {}",
    ("UPPER-CASE", 1): "{} in upper case",
}


class NotUnderstood(Exception):
    """The tokens do not make the statement or the condition that they should."""


@dataclass(frozen=True, slots=True, eq=False)
class Scope:
    data: Data
    glossary: Mapping[str, str]  # display names, by upper-case data name

    def term(self, name: str) -> str:
        return self.glossary.get(name, name)


class Value(NamedTuple):
    text: str
    words: str
    items: tuple[Item, ...] = ()  # for an identifier, its own item comes first
    kind: str = "literal"  # literal, item, function or expression


class Cursor:
    def __init__(self, words: list[str], scope: Scope, depth: int = 0) -> None:
        self.words, self.scope, self.depth = words.copy(), scope, depth
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        try:
            return self.words[self.at + ahead]
        except IndexError:
            return ""

    def take(self) -> str:
        word = self.peek()
        if not word:
            raise NotUnderstood
        self.at += 1
        return word

    def skip(self, *words: str) -> str:
        return self.take() if self.peek() in words else ""

    def expect(self, *words: str) -> str:
        if self.peek() not in words:
            raise NotUnderstood
        return self.take()

    def finish(self) -> None:
        if self.peek():
            raise NotUnderstood

    def at_operand(self) -> bool:
        word = self.peek()
        if word in self.scope.data.items:
            return True
        if word in KEYWORDS:
            following = self.peek(1)
            return word == "ALL" and (
                is_text(following) or following in FIGURATIVES or following in self.scope.data.items
            )
        return bool(word) and (is_name(word) or is_text(word) or is_number(word))

    def operands(self) -> list[Value]:
        found = [self.operand()]
        while self.at_operand():
            found.append(self.operand())
        return found

    def phrases(self) -> list[tuple[str, Value | None]]:
        """The rest of a statement, as each keyword with None and each operand with the keyword before it."""
        found: list[tuple[str, Value | None]] = []
        keyword = ""
        while word := self.peek():
            if word in KEYWORDS and word not in self.scope.data.items:
                keyword = keyword if word in ("IS", "ON", "IN") else word
                found.append((self.take(), None))
            else:
                found.append((keyword, self.operand()))
        return found

    def operand(self) -> Value:
        if not self.at_operand():
            raise NotUnderstood
        word = self.take()
        if word in self.scope.data.items:
            return self._identifier(word)
        if word in FIGURATIVES and self.peek() != "&":
            return Value(*FIGURATIVES[word])
        if word in FIGURATIVES or not is_name(word):
            return self._literal(word)
        if word == "ALL":
            word = self.take()
            return Value(*FIGURATIVES[word]) if word in FIGURATIVES else Value(f"ALL {word}", f"all {word}")
        if word == "FUNCTION" or (word in INTRINSICS and self.peek() == "("):
            return self._function(self.take() if word == "FUNCTION" else word)
        if word in ("LENGTH", "ADDRESS"):
            self.skip("OF")
            of = self._identifier(self.take())
            return Value(f"{word} OF {of.text}", f"the {word.lower()} of {of.words}", of.items, "function")
        if word in ("DFHRESP", "DFHVALUE"):
            name = spell(self._bracketed())
            return Value(f"{word}({name})", name)
        return self._identifier(word)

    def expression(self, listed: bool = False) -> Value:
        """In a list of arguments, `A -1` is two of them; elsewhere it can only be a subtraction."""
        pieces: list[tuple[str, str]] = []  # as text and as words
        items: list[Item] = []
        depth = 0
        while True:
            while opener := self.skip("(", "+", "-"):
                pieces.append((opener, opener))
                depth += opener == "("
            value = self.operand()
            pieces.append((value.text, _grouped(value, len(pieces), self.peek())))
            items += value.items
            while depth and self.skip(")"):
                pieces.append((")", ")"))
                depth -= 1
            operator = self._operator(listed)
            if not operator:
                break
            pieces.append((f" {operator} ", f" {OPERATORS[operator]} "))
        if depth:
            raise NotUnderstood
        if len(pieces) == 1:
            return value
        text, words = map("".join, zip(*pieces, strict=True))
        return Value(text, words, tuple(items), "expression")

    def _literal(self, word: str) -> Value:
        parts = [word]
        while self.peek() == "&" or (is_text(word) and self.peek() == "-" and is_text(self.peek(1))):
            self.take()
            parts.append(self.take())
        text = " & ".join(parts)
        return Value(text, text)

    def _operator(self, listed: bool) -> str:
        word = self.peek()
        if word in OPERATORS:
            return self.take()
        if not listed and word[:1] in ("+", "-") and is_number(word):
            self.words[self.at] = word[1:]
            return word[0]
        return ""

    def _identifier(self, name: str) -> Value:
        qualifiers = []
        while self.peek() in ("OF", "IN") and is_name(self.peek(1)):
            self.at += 1
            qualifiers.append(self.take())
        item = self.scope.data.find(name, qualifiers)
        if not qualifiers and self.peek() != "(":
            return Value(name, self.scope.term(name), (item,), "item")
        names = [name, *qualifiers]
        unique = len(self.scope.data.items.get(name, ())) == 1
        words = " of ".join(map(self.scope.term, [name] if unique else names))
        return self._indexed(Value(" OF ".join(names), words, (item,), "item"))

    def _indexed(self, value: Value) -> Value:
        """Adds subscripts and reference modification."""
        text, words, items, kind = value
        while self.peek() == "(":
            inner = self._bracketed()
            text += f"({spell(inner)})"
            items += self._items_in(inner)
            if len(inner) == 3 and inner[1] == ":" and inner[0].isdecimal() and inner[2].isdecimal():
                first, last = int(inner[0][:9]), int(inner[0][:9]) + int(inner[2][:9]) - 1
                span = f"character {first}" if first == last else f"the text at positions {first}–{last}"
                words = f"{span} of {words}"
            else:
                words += f"({spell(map(self.scope.term, inner))})"
        return Value(text, words, items, kind)

    def _function(self, name: str) -> Value:
        start = self.at
        inner = self._bracketed() if self.peek() == "(" else []
        arguments = self._arguments(inner)
        if arguments is None:  # TRIM(X LEADING), or no arguments but a reference modification
            self.at = start
            return self._indexed(Value(name, name, (), "function"))
        listed = ", ".join(argument.text for argument in arguments)
        if template := _FUNCTIONS.get((name, len(arguments))):
            words = template.format(
                *(f"({a.words})" if a.kind == "expression" else a.words for a in arguments)
            )
        else:
            words = f"{name}({', '.join(argument.words for argument in arguments)})"
        return self._indexed(Value(f"{name}({listed})", words, items_of(arguments), "function"))

    def _arguments(self, inner: list[str]) -> list[Value] | None:
        if self.depth >= _FUNCTION_DEPTH:
            return None
        cursor, arguments = Cursor(inner, self.scope, self.depth + 1), []
        try:
            while cursor.peek():
                arguments.append(cursor.expression(listed=True))
        except NotUnderstood:
            return None
        return arguments

    def _bracketed(self) -> list[str]:
        self.expect("(")
        start, depth = self.at, 1
        while depth:
            word = self.take()
            depth += (word == "(") - (word == ")")
        return self.words[start : self.at - 1]

    def _items_in(self, words: list[str]) -> tuple[Item, ...]:
        return tuple(
            self.scope.data.find(word)
            for before, word in zip(["", *words], words, strict=False)
            if is_name(word) and before != "FUNCTION" and word not in KEYWORDS and word not in FIGURATIVES
            if word not in ("FUNCTION", "LENGTH")
        )


def items_of(values: Iterable[Value]) -> tuple[Item, ...]:
    return tuple([item for value in values for item in value.items])


def _grouped(value: Value, position: int, following: str) -> str:
    """ "The greater of A and B * 2" would be misread."""
    if value.kind == "function" and " " in value.words and (position or following in OPERATORS):
        return f"({value.words})"
    return value.words
