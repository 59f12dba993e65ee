"""The PROCEDURE DIVISION as paragraphs of nested statements. Operands are left as tokens."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from ruleward.model.errors import Unreadable
from ruleward.model.limits import COBOL_NESTING
from ruleward.readers.cobol.data import Data
from ruleward.readers.cobol.keywords import (
    DIALECT_VERBS,
    FIGURATIVES,
    KEYWORDS,
    OPERATORS,
    PHRASE_WORDS,
    PHRASES,
    TERMINATORS,
    VERBS,
)
from ruleward.readers.cobol.tokens import Tokens, is_name

UNKNOWN = "?"
_AREA_A = 4
_PHRASE_STARTS = frozenset(["NOT", "ON", "AT", "SIZE", "NO", "WITH", *PHRASE_WORDS])
_LOOP_WORDS = ("UNTIL", "VARYING", "WITH", "TEST", "FOREVER")
_OPERAND_FOLLOWS = KEYWORDS | {*OPERATORS, "(", "&", ":", "FUNCTION"}
_OPERAND_STARTS = KEYWORDS | {*FIGURATIVES, "FUNCTION", "LENGTH", "ADDRESS", "DFHRESP", "DFHVALUE"}
_NOT_VERBS = (("TO", "ENTRY"), ("UNTIL", "EXIT"))
# Verbs whose first operand may itself be a verb: EXIT PERFORM, XML GENERATE.
_TWO_WORDS = {"EXIT": "PERFORM", "XML": "GENERATE", "JSON": "GENERATE"}


@dataclass(slots=True, eq=False)
class Branch:
    label: str  # THEN, ELSE, WHEN, OTHER, LOOP, or a phrase such as NOT AT END
    first: int
    head_last: int
    last: int
    choices: list[list[str]] = field(default_factory=list)  # the objects of stacked WHENs
    body: "list[Statement]" = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Statement:
    """`first`, `head_last` and `last` index its tokens: the verb, its last operand, and its very end."""

    verb: str
    words: list[str]
    first: int
    head_last: int
    last: int
    branches: list[Branch] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, or what a section or the division holds before its first paragraph."""

    name: str
    section: str | None
    first: int
    last: int
    is_section: bool = False
    declarative: bool = False
    sentences: list[list[Statement]] = field(default_factory=list)


def read_procedure(tokens: Tokens, start: int, end: int, data: Data, complete: bool) -> list[Block]:
    """`complete` says that every copybook was found, so that an undeclared word cannot be a data item."""
    return _Parser(tokens, start, end, data, complete).parse()


class _Parser:
    """Keeps the open statements on a stack, since a period or an ELSE can close any number of them."""

    def __init__(self, tokens: Tokens, start: int, end: int, data: Data, complete: bool) -> None:
        self.words, self.places = tokens
        self.at, self.end, self.data, self.complete = start, end, data, complete
        self.verbs = VERBS | {verb for verb in DIALECT_VERBS if not data.knows(verb)}
        self.stops = self.verbs | TERMINATORS | {".", "ELSE", "WHEN"}
        self.blocks = [Block("", None, start, start)]
        self.open: list[Statement] = []
        self.sentence: list[Statement] = []
        self.declarative = False

    def parse(self) -> list[Block]:
        while self.at < self.end:
            word = self.words[self.at]
            if word == ".":
                self._end_sentence()
                self.at += 1
            elif self._header():
                continue
            elif word in self.verbs or (word == "NEXT" and self._peek(1) == "SENTENCE"):
                self._statement(word)
            elif not self._joins_open_statement(word):
                self._statement(UNKNOWN)
            self.blocks[-1].last = self.at - 1
        self._end_sentence()
        return self.blocks

    def _peek(self, ahead: int) -> str:
        return self.words[self.at + ahead] if self.at + ahead < self.end else "."

    def _header(self) -> bool:
        word, following = self.words[self.at], self._peek(1)
        if following not in (".", "SECTION", "DECLARATIVES") or word in VERBS or word in TERMINATORS:
            return False
        # Compilers assume a missing period before a name in area A, and so tell COMMIT from a paragraph.
        in_area_a = self.places[self.at].indent < _AREA_A and self._starts_line(self.at)
        if word in ("ELSE", "WHEN") or not (is_name(word) or word.isdigit()):
            return False
        if (self.sentence or word in self.verbs) and not in_area_a:
            return False
        if not in_area_a and following == "." and self._is_lone_verb(word):
            return False
        self._end_sentence()
        if "DECLARATIVES" in (word, following):
            self.declarative = word != "END"
            self.blocks.append(Block("", None, self.at, self.at, declarative=self.declarative))
        else:
            section = word if following == "SECTION" else self.blocks[-1].section
            self.blocks.append(
                Block(word, section, self.at, self.at, following == "SECTION", self.declarative)
            )
        self.at += 1 if following == "." else 2
        self.at += following == "SECTION" and self._peek(0).isdigit()
        self.at += self._peek(0) == "."
        return True

    def _is_lone_verb(self, word: str) -> bool:
        """Where paragraphs start in area A, an indented name that nothing refers to is an unknown statement."""
        latest = self.blocks[-1]
        return (
            word.isalpha()
            and bool(latest.name)
            and self.places[latest.first].indent < _AREA_A
            and self._uses[word] == 1
        )

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(self.words)

    def _end_sentence(self) -> None:
        self._close(0)
        if self.sentence:
            self.blocks[-1].sentences.append(self.sentence)
            self.sentence = []

    def _close(self, keep: int) -> None:
        for statement in self.open[keep:]:
            statement.last = self.at - 1
            if statement.branches:
                statement.branches[-1].last = self.at - 1
        del self.open[keep:]

    def _statement(self, verb: str) -> None:
        if self.open and not self.open[-1].branches:
            self._close(len(self.open) - 1)
        first = self.at
        self.at += 1
        if verb == "EXEC" and self._ahead("END-EXEC") is None:
            verb = UNKNOWN
        words = self._operands(verb, first)
        statement = Statement(verb, words, first, self.at - 1, self.at - 1)
        (self.open[-1].branches[-1].body if self.open else self.sentence).append(statement)
        self.open.append(statement)
        if verb == "IF" or (verb == "PERFORM" and _is_inline(words)):
            statement.branches.append(Branch("THEN" if verb == "IF" else "LOOP", first, self.at - 1, first))
        # An EVALUATE or a phrase opens its branch later, and is counted with the first statement in it.
        if len(self.open) - (not statement.branches) > COBOL_NESTING:
            cause = f"statements nest deeper than the limit of {COBOL_NESTING:,}"
            raise Unreadable(cause, "Split the paragraph.", self.places[first].line)

    def _operands(self, verb: str, first: int) -> list[str]:
        if verb in ("EXEC", "USE"):
            end = self._ahead("END-EXEC" if verb == "EXEC" else ".") or self.at
            self.at = end + (verb == "EXEC")
            return self.words[first + 1 : end]
        if verb == "NEXT" or (_TWO_WORDS.get(verb) == self._peek(0) and not self._starts_line(self.at)):
            self.at += 1
        self._skip_operands(verb)
        words = self.words[first + (verb != UNKNOWN) : self.at]
        return words[:-1] if words[-1:] == ["THEN"] else words

    def _ahead(self, closer: str) -> int | None:
        """Where the closing token is, if it comes before the next EXEC or USE."""
        at = self.at
        while at < self.end and self.words[at] not in (closer, "EXEC", "USE" if closer == "." else ""):
            at += 1
        return at if at < self.end and self.words[at] == closer else None

    def _skip_operands(self, verb: str) -> None:
        words, places, start = self.words, self.places, self.at
        while self.at < self.end:
            word = words[self.at]
            if word in self.stops and (words[self.at - 1], word) not in _NOT_VERBS:
                return
            if (word == "NEXT" and self._peek(1) == "SENTENCE") or (
                word in _PHRASE_STARTS and self._phrase()
            ):
                return
            if places[self.at] is not places[self.at - 1] and verb != UNKNOWN and self._is_stray(verb, start):
                return
            self.at += 1

    def _is_stray(self, verb: str, start: int) -> bool:
        """Whether the word that starts this line is an unknown verb, or a paragraph after a lost period."""
        word, before = self.words[self.at], self.words[self.at - 1]
        if word in _OPERAND_STARTS or not is_name(word) or self.data.knows(word):
            return False
        if self.at == start:
            return verb in ("EXIT", "GOBACK", "CONTINUE") and word not in ("PROGRAM", "PARAGRAPH", "SECTION")
        if before in _OPERAND_FOLLOWS or verb in ("GO", "ALTER"):
            return False
        if self.places[self.at].indent < _AREA_A and self._peek(1) in (".", "SECTION"):
            return word != "RUN"
        aligned = self.places[self.at].indent <= self.places[start - 1].indent
        deciding = verb in ("IF", "WHEN")
        return (aligned or deciding) and (self.complete or deciding or word.isalpha())

    def _starts_line(self, at: int) -> bool:
        return self.places[at] is not self.places[at - 1]

    def _phrase(self) -> tuple[str, int] | None:
        """The conditional phrase that starts here, and its length."""
        negated = self._peek(0) == "NOT"
        at = negated + (self._peek(negated) in ("ON", "AT"))
        word, following = self._peek(at), self._peek(at + 1)
        if (word, following) in (("SIZE", "ERROR"), ("NO", "DATA"), ("WITH", "DATA")):
            label, at, negated = (
                "SIZE ERROR" if word == "SIZE" else "NO DATA",
                at + 2,
                negated or word == "WITH",
            )
        elif word in PHRASE_WORDS and not self.data.knows(word):
            label, at = PHRASE_WORDS[word], at + 1 + ((word, following) == ("INVALID", "KEY"))
        else:
            return None
        return ("NOT " if negated else "") + label, at

    def _joins_open_statement(self, word: str) -> bool:
        """Takes an ELSE, a WHEN, a phrase or an END-verb, if an open statement has a use for it."""
        phrase = self._phrase() if word in _PHRASE_STARTS else None
        label, length = phrase or (word, 1)
        if not (phrase or word in TERMINATORS or word in ("ELSE", "WHEN")):
            return False
        depth = next((at for at in reversed(range(len(self.open))) if _takes(self.open[at], label)), None)
        if depth is None:
            return False
        statement, first = self.open[depth], self.at
        self._close(depth + 1)
        if statement.branches:
            statement.branches[-1].last = first - 1
        self.at += length
        if word in TERMINATORS:
            self.open.pop().last = first
        elif word == "WHEN":
            self._when(statement, first)
        else:
            statement.branches.append(Branch(label, first, self.at - 1, first))
        return True

    def _when(self, statement: Statement, first: int) -> None:
        self._skip_operands("WHEN")
        words = [word for word in self.words[first + 1 : self.at] if word != "THEN"]
        earlier = statement.branches[-1] if statement.branches else None
        stacked = earlier and earlier.label == "WHEN" and not earlier.body
        if words == ["OTHER"]:
            if stacked:  # it shares the default's statements, so it decides nothing
                statement.branches.pop()
            statement.branches.append(Branch("OTHER", first, self.at - 1, first))
        elif earlier and stacked:
            earlier.choices.append(words)
            earlier.head_last = self.at - 1
        else:
            statement.branches.append(Branch("WHEN", first, self.at - 1, first, [words]))


def _takes(statement: Statement, label: str) -> bool:
    verb, branches = statement.verb, statement.branches
    if label in TERMINATORS:
        return label == f"END-{verb}" and (verb != "PERFORM" or bool(branches))
    if label == "WHEN":
        return verb in ("EVALUATE", "SEARCH") and not (branches and branches[-1].label == "OTHER")
    takers = ("IF",) if label == "ELSE" else PHRASES[label.removeprefix("NOT ")]
    return verb in takers and all(branch.label != label for branch in branches)


def _is_inline(words: list[str]) -> bool:
    """`PERFORM N TIMES` has one operand before TIMES, where `PERFORM PARA N TIMES` has two."""
    if not words or words[0] in _LOOP_WORDS:
        return True
    if words[-1] != "TIMES":
        return False
    at = 1 + (words[0] in ("FUNCTION", "LENGTH") and words[1] != "OF")
    while at + 2 < len(words) and words[at] in ("OF", "IN"):
        at += 2
    return words[at] in ("TIMES", "(")
