"""Grule's grammar, by recursive descent. Precedence changes no verdict, so operators are not ranked."""

from ruleward.model.errors import Unreadable
from ruleward.model.grl import Argument, Chain, Step
from ruleward.model.limits import NESTING
from ruleward.readers.grl.faults import Refusal, out_of_range, unexpected, wrong_escape
from ruleward.readers.grl.lexer import ASSIGNMENTS, OPERATORS, Tokens
from ruleward.readers.grl.literals import bad_escape, float_fits, integer_fits

_COMPUTED = Argument("")
_WORD_LITERALS = {"true": "bool", "false": "bool", "nil": "nil"}


class RuleParser:
    """Reads the one rule that starts at a token, and keeps as much as it got before a `Refusal`."""

    def __init__(self, tokens: Tokens, start: int) -> None:
        self.tokens, self.kinds, self.words, self.offsets = tokens, tokens.kinds, tokens.words, tokens.offsets
        self.at, self.origin = start, tokens.offsets[start]
        self.name = self.description = ""
        self.header = self.when = self.then = start  # where the salience, `when` and `then` start
        self.chains: list[Chain] = []
        self.variables: list[str] = []

    def parse(self) -> None:
        self._header()
        self.when = self._take("when", "`when`")
        self._expression(0)
        self.then = self._take("then", "an operator or `then`")
        if self.kinds[self.at] == "}":
            raise unexpected(self.tokens, self.at, "a statement")
        while self.kinds[self.at] != "}":
            if self.kinds[self.at] in ("rule", "end"):
                raise unexpected(self.tokens, self.at, "`}`")
            self._statement()
        self.at += 1

    def _header(self) -> None:
        self._take("rule", "`rule`")
        self.name = self.words[self._take("name", "the rule's name")]
        if self.kinds[self.at] == "string":
            self.description = self.words[self.at][1:-1]
            self.at += 1
        self.header = self.at
        if self.kinds[self.at] == "salience":
            negative = self.kinds[self.at + 1] == "-"
            self.at += 1 + negative
            number = self._take("int64", "a whole number")
            if not integer_fits(self.words[number], negative, 32):
                raise out_of_range(self.tokens, number, "a salience, which is an int32")
        self._take("{", "`{`")

    def _statement(self) -> None:
        start = self.at
        target = self._atom(0, "a statement")
        if self.kinds[self.at] in ASSIGNMENTS:
            steps = self.chains[target.chain].steps if self.kinds[start] == "name" else ()
            if not steps or any(step.args is not None for step in steps):
                cause = "only a name, a field or an indexed item can be assigned to"
                fix = "Assign to a field that is reached without a call, or call a method that sets it."
                raise Refusal(cause, fix, self.offsets[self.at], self.words[self.at])
            self.at += 1
            value = self._expression(0)
            if len(steps) == 1:
                self.variables.append(steps[0].name)
                if value.chain >= 0:
                    self.chains[value.chain] = self.chains[value.chain]._replace(stored_in=steps[0].name)
        self._take(";", "`;`")

    def _expression(self, depth: int) -> Argument:
        if depth > NESTING:
            line = self.tokens.text.count("\n", 0, self.offsets[self.at]) + 1
            raise Unreadable(f"an expression nests deeper than the limit of {NESTING}", "Split it.", line)
        kinds, alone = self.kinds, True
        while True:
            negated = kinds[self.at] == "!"
            if kinds[self.at + negated] == "(":
                self.at += 1 + negated
                value = self._expression(depth + 1)
                self._take(")", "`)`")
            else:
                value = self._atom(depth, "a value")
            if kinds[self.at] not in OPERATORS:
                return value if alone and not negated else _COMPUTED
            self.at += 1
            alone = False

    def _atom(self, depth: int, wanted: str) -> Argument:
        kinds, words, offsets, origin = self.kinds, self.words, self.offsets, self.origin
        while kinds[self.at] == "!":
            self.at += 1
        start, literal = self.at, ""
        if kinds[start] == "name":
            self.at += 1
            args = self._arguments(depth) if kinds[self.at] == "(" else None
            steps = [Step(words[start], offsets[start] - origin, args)]
        else:
            literal, text = self._literal(wanted)
            if kinds[self.at] not in (".", "[") and literal != "nil":
                return Argument(literal, text)
            steps = [Step(text, offsets[start] - origin)]
        while (kind := kinds[self.at]) == "." or kind == "[":
            self.at += 1
            if kind == "[":
                steps.append(Step("", offsets[self.at - 1] - origin))
                self._expression(depth + 1)
                self._take("]", "`]`")
            else:
                name = self._take("name", "a field or method name")
                args = self._arguments(depth) if kinds[self.at] == "(" else None
                steps.append(Step(words[name], offsets[name] - origin, args))
        self.chains.append(Chain(tuple(steps), literal))
        return Argument("", "", len(self.chains) - 1)

    def _arguments(self, depth: int) -> tuple[Argument, ...]:
        self.at += 1
        args = [] if self.kinds[self.at] == ")" else [self._expression(depth + 1)]
        while self.kinds[self.at] == ",":
            self.at += 1
            args.append(self._expression(depth + 1))
        self._take(")", "`,` or `)`")
        return tuple(args)

    def _literal(self, wanted: str) -> tuple[str, str]:
        """Its type and its text."""
        negative = self.kinds[self.at] == "-" and self.kinds[self.at + 1] in ("int64", "float64")
        index = self.at + negative
        kind, word = self.kinds[index], self.words[index]
        if kind == "string":
            if escape := bad_escape(word):
                raise wrong_escape(self.offsets[index] + escape[0], escape[1])
        elif kind == "int64":
            if not integer_fits(word, negative, 64):
                raise out_of_range(self.tokens, index, "an int64")
        elif kind == "float64":
            if not float_fits(word):
                raise out_of_range(self.tokens, index, "a float64")
        elif kind not in _WORD_LITERALS:
            raise unexpected(self.tokens, index, wanted)
        self.at = index + 1
        return _WORD_LITERALS.get(kind, kind), "-" + word if negative else word

    def _take(self, kind: str, wanted: str) -> int:
        if self.kinds[self.at] != kind:
            raise unexpected(self.tokens, self.at, wanted)
        self.at += 1
        return self.at - 1
