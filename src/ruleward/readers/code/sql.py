"""SQL in files, templates and strings.

Procedures, templates and fragments are what no SQL parser takes whole. So the clauses that decide something
are found by their tokens, and only then parsed, one at a time.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.readers.code.notes import Passage
from ruleward.readers.code.scan import likely_ids
from ruleward.readers.code.sql_tokens import Token, closes_of, pattern, split, tokens_of
from ruleward.readers.code.tree import Op, Span, Tree

_DYNAMIC = r"(?s)\s*+(?:SELECT|UPDATE|DELETE|WITH|WHERE|AND|OR|HAVING)\s.*?(?:[<>=]| NULL\b| IN ?\()"
_PREDICATES = frozenset(
    {"where", "having", "qualify", "on", "when", "if", "elsif", "elseif", "check", "using"}
)
_VALUES = frozenset({"select", "set", "then", "else", "return", "values", "default", "limit", "top"})
_JOINS = frozenset({"left", "right", "full", "inner", "cross"})
_ENDS = (
    _PREDICATES
    | _VALUES
    | frozenset(
        "from join group order offset fetch union except intersect returning window for end begin do into "
        "insert update delete declare exec go option with constraint create alter commit raiserror "
        "throw".split()
    )
)
_AFTER_DEFAULT = frozenset({"not", "primary", "references", "unique", "comment", "after", "collate", "add"})
_NO_PREDICATE = frozenset({"delete", "update", "conflict", "duplicate", "commit", "matched"})
_DEFINED = frozenset({"table", "view", "procedure", "proc", "function", "trigger", "policy", "type"})
_AGGREGATES = frozenset(
    {"sum", "avg", "min", "max", "round", "floor", "ceil", "trunc", "coalesce", "isnull", "ifnull"}
)
_TABLE_FOLLOWS = frozenset({"from", "join", "update"})
_LEAVES: dict[str, Op] = {"number": "num", "string": "str"}
_BEFORE_VARIABLE = _ENDS | {",", "(", ";", "as", "loop", "and", "or"}
_LONGEST_TYPE = 10  # tokens, with the name before it
_LONGEST_CLAUSE = 2000  # tokens


class Statement(NamedTuple):
    name: str  # of what it defines, or stands in
    lines: tuple[int, int]
    text: str


def statements(text: str) -> Iterator[Statement]:
    breaks = [match.start() for match in re.finditer("\n", text)]
    name, lasting = "", False
    for tokens in split(tokens_of(text), ";", "go"):
        if tokens[0].text in ("create", "alter") and not (lasting and tokens[0].text == "alter"):
            name, lasting = _defined(tokens, text)
        elif not lasting:
            name = ""
        start, end = tokens[0].start, tokens[-1].end
        yield Statement(name, (bisect_left(breaks, start) + 1, bisect_left(breaks, end) + 1), text[start:end])


def comments(text: str) -> Iterator[Passage]:
    line, done = 1, 0
    for match in pattern().finditer(text):
        if match.lastgroup == "comment" and any(likely_ids(match[0])):
            line, done = line + text.count("\n", done, match.start()), match.start()
            beside = text[text.rfind("\n", 0, done) + 1 : done].strip()
            below = re.compile(r"(?:[ \t]*+\n[ \t]*+--[^\n]*+)*+[ \t]*+\n?[ \t]*+\S").match(text, match.end())
            above = line + text.count("\n", done, below.end()) if below and not beside else 0
            yield Passage(match[0], line, above)


def lower(statement: Statement) -> Tree:
    """A block of the decisions in a statement or a fragment of one."""
    return Tree("block", "", list(_Query(statement).decisions()))


class _Query:
    def __init__(self, statement: Statement) -> None:
        self.text, self.first_line = statement.text, statement.lines[0]
        self.breaks = [match.start() for match in re.finditer("\n", self.text)]
        self.tokens = tokens_of(self.text)
        self.closes = closes_of(self.tokens)
        self.tables = _aliases(self.tokens)

    def decisions(self) -> Iterator[Tree]:
        words = [token.text for token in self.tokens]
        if words[:1] in (["grant"], ["revoke"]):
            yield self._plain("permission", "", self.tokens)
            return
        # ON names a table or a setting in these, and IF only asks whether something exists.
        upkeep = words[:1] in (["drop"], ["set"], ["comment"]) or "index" in words[:4]
        for at, word in enumerate(words):
            after = words[at + 1] if at + 1 < len(words) else ""
            if word in _PREDICATES or (at == 0 and word in ("and", "or")):
                if not (upkeep and word != "where") and _opens_predicate(words, at):
                    yield from self._predicates(word, self._clause(at + 1))
            elif word in _VALUES and words[at - 1 : at + 1] != ["delete", "set"]:
                yield from self._values(word, at)
            elif word in ("join", "unique", "enum", "value") or (word, after) == ("order", "by"):
                yield from self._shape(words, at)
            elif self.tokens[at].kind == "string":
                yield from self._dynamic(self.tokens[at])
            elif word in ("=", ":="):
                yield from self._variable(words, at)
            yield from self._setting(words, at)

    def _variable(self, words: list[str], at: int) -> Iterator[Tree]:
        """`fee := total * 2`, `fee CONSTANT numeric := 5`, and T-SQL's `@fee money = 5`."""
        start = next((n for n in (at - 3, at - 5) if n > 0 and words[n] == "(" and words[at - 1] == ")"), at)
        while start > max(0, at - _LONGEST_TYPE) and words[start - 1] not in _BEFORE_VARIABLE:
            start -= 1
            if words[start] == "?":
                break
        is_declared = words[start] == "?" and at - start > 1 and self.tokens[start + 1].kind == "word"
        if start < at and (words[at] == ":=" or is_declared) and words[start - 1 : start] != ["set"]:
            name, value = self.tokens[start], next(split(self._clause(at + 1, frozenset({"as"})), ","), [])
            label = self.text[name.start : name.end].lstrip("@").lower()
            source = self._span([name, *value])
            yield from (tree.placed(source) for tree in self._value(label, value))

    def _setting(self, words: list[str], at: int) -> Iterator[Tree]:
        """The code of an error, and whether rows are secured."""
        word, after = words[at], words[at + 1 : at + 4]
        if word in ("throw", "errcode", "sqlstate"):
            given = self.tokens[at : at + 2 + (after[:1] == ["="])]
            if given[-1].kind in _LEAVES:
                yield self._plain("reason-code", word, given[-1:]).placed(self._span(given))
        elif word in ("enable", "disable", "force") and after == ["row", "level", "security"]:
            yield self._plain("permission", "", self.tokens[at : at + 4])

    def _dynamic(self, string: Token) -> Iterator[Tree]:
        """A procedure may put a query together from strings."""
        text = string.text[1:-1].replace("''", "'")
        if re.match(_DYNAMIC, text):
            line = self._span([string]).line
            yield from _Query(Statement("", (line, line), text)).decisions()

    def _predicates(self, word: str, clause: list[Token]) -> Iterator[Tree]:
        kind = "permission" if word == "using" else "guard" if word in ("when", "if", "check") else "filter"
        for conjunct in _conjuncts(clause):
            yield self._decision(kind, word, conjunct)

    def _values(self, word: str, at: int) -> Iterator[Tree]:
        items = list(split(self._clause(at + 1, _AFTER_DEFAULT if word == "default" else frozenset()), ","))
        if word == "values":
            cells = [cell for row in items for cell in split(row[1:-1], ",")]
            yield from (self._plain("constant", word, cell) for cell in cells if cell[-1].kind == "number")
        elif word not in ("limit", "top", "default"):
            yield from (tree for item in items for tree in self._value(word, item))
        elif items and items[0][0].text != "null":
            label = self._column(at) if word == "default" else word
            tree = self._decision(
                "default" if word == "default" else "threshold",
                label,
                items[0][: 1 if word == "top" else None],
            )
            head = (
                [label] * (word == "default") + ["SET"] * (self.tokens[at - 1].text == "set") + [word.upper()]
            )
            yield tree.placed(Span(tree.line, " ".join([*head, tree.quote])))

    def _value(self, word: str, item: list[Token]) -> Iterator[Tree]:
        """A column that is computed, or set to a literal."""
        label, source = "", self._span(item)
        equals = next((at for at, token in enumerate(item) if token.text in ("=", ":=")), 0)
        if word == "set" and equals:
            label, item = item[equals - 1].text, item[equals + 1 :]
        elif len(item) > 2 and item[-2].text == "as":
            label, item = item[-1].text, item[:-2]
        signs = {
            token.text
            for token in item[1:-1]
            if token.text != "*" or len(item) > 4 or "(" not in item[1].text
        }
        counts = len(item) > 3 and item[0].text == "count" and item[2].kind in ("word", "quoted")
        if item and (signs & {"+", "-", "*", "/", "%"} or item[0].text in _AGGREGATES or counts):
            yield self._decision("formula", label, item).placed(source)
        elif word != "select" and item and len(item) < 3 and item[-1].kind in ("number", "string"):
            yield self._decision("constant", label or word, item).placed(source)

    def _shape(self, words: list[str], at: int) -> Iterator[Tree]:
        """What narrows a result without a predicate: a join, a unique key, an enum, the first of an order."""
        if words[at] == "join":
            side = next((word for word in words[max(0, at - 2) : at] if word in _JOINS), "inner")
            at_source = self._span(self.tokens[max(0, at - (side in words[at - 2 : at])) : at + 2])
            yield Tree(
                "sql", "join", [Tree("str", "".join(words[at + 1 : at + 2])), Tree("str", side)], at_source
            )
        elif words[at] == "order" and {"limit", "top", "fetch", "over"} & set(words):
            yield self._plain("order", "order", [t for t in self._clause(at + 2) if t.text != "asc"])
        elif words[at] == "unique":
            opening = next((n for n in range(at, min(at + 12, len(words))) if words[n] in "(,"), at)
            columns = self.tokens[opening : self.closes.get(opening, opening - 1) + 1]
            yield self._plain("guard", "unique", [self.tokens[at], *columns])
        elif words[at] == "enum" or words[max(0, at - 1) : at + 1] == ["add", "value"]:
            members = [token for token in self._clause(at + 1, _AFTER_DEFAULT) if token.kind == "string"]
            yield from (self._plain("status", "enum", [member]) for member in members)

    def _clause(self, start: int, ends: frozenset[str] = frozenset()) -> list[Token]:
        """Up to the next keyword. A subquery or a CASE is one token here, since its own clauses are read."""
        clause: list[Token] = []
        at, depth = start, 0
        while at < len(self.tokens) and len(clause) < _LONGEST_CLAUSE:
            token, after = self.tokens[at], self.tokens[min(at + 1, len(self.tokens) - 1)].text
            if at in self.closes and (token.text == "case" or after in ("select", "with")):
                at = self.closes[at]
                token = Token("query", token.text, token.start, self.tokens[at].end)
            elif not depth and _ends_clause(token, after, ends, self.tokens[at - 1].text):
                break
            elif token.kind == "sign":
                depth += (token.text == "(") - (token.text == ")")
            clause.append(token)
            at += 1
        return clause

    def _column(self, at: int) -> str:
        """The column whose definition a token stands in."""
        depth = 0
        for before in range(at - 1, max(-1, at - 40), -1):
            text = self.tokens[before].text
            depth += (text == ")") - (text == "(")
            if depth < 0 or (not depth and text in (",", "column", "add", "alter")):
                return self.tokens[before + 1].text
        return "default"

    def _decision(self, kind: str, label: str, tokens: Sequence[Token]) -> Tree:
        from ruleward.readers.code.sql_terms import parse_term

        spelt = [
            "subquery_" if t.kind == "query" and t.text == "case" else "(select 1)" if t.kind == "query" else
            f'"{t.text}"' if t.kind == "quoted" else t.text
            for t in tokens
        ]  # fmt: skip
        term = parse_term(" ".join(spelt), self.tables)
        if term is None:
            return self._plain(kind, label, tokens)
        return Tree("sql", kind, [Tree("str", label), term], self._span(tokens))

    def _plain(self, kind: str, label: str, tokens: Sequence[Token]) -> Tree:
        words = [Tree(_LEAVES.get(token.kind, "name"), token.text.strip("'")) for token in tokens]
        return Tree("sql", kind, [Tree("str", label), Tree("other", "sql", words)], self._span(tokens))

    def _span(self, tokens: Sequence[Token]) -> Span:
        start, end = (tokens[0].start, tokens[-1].end) if tokens else (0, 0)
        return Span(
            self.first_line + bisect_left(self.breaks, start), self.text[start : min(end, start + 2000)]
        )


def _conjuncts(clause: list[Token]) -> list[list[Token]]:
    clause = next(split(clause, ","), [])
    if len(list(split(clause, "or"))) > 1:
        return [clause]
    pieces: list[list[Token]] = []
    waiting = False  # for the AND of a BETWEEN
    for piece in split(clause, "and"):
        if waiting:
            pieces[-1] += [Token("word", "and", 0, 0), *piece]
        else:
            pieces.append(piece)
        waiting = not waiting and len(list(split(piece, "between"))) > 1
    return pieces


def _opens_predicate(words: list[str], at: int) -> bool:
    word, after = words[at], words[at + 1 : at + 4]
    if not after or after[0] in _NO_PREDICATE or words[at - 1] == "distinct":
        return False
    if word == "if":
        asks_schema = ("exists" in after[:2] and "(" not in after) or {"object_id", "col_length"} & set(after)
        return not asks_schema
    return (
        "policy" in words[:4] and after[0] == "("
        if word == "using"
        else word != "on" or "policy" not in words[:4]
    )


def _ends_clause(token: Token, after: str, ends: frozenset[str], before: str) -> bool:
    if token.kind != "word" or before == ".":
        return token.kind == "sign" and token.text in ");"
    if token.text in ("group", "order"):
        return after == "by"
    return token.text in _ENDS or token.text in ends or (token.text in _JOINS and after != "(")


def _aliases(tokens: Sequence[Token]) -> dict[str, str]:
    words, tables = [token.text for token in tokens] + [""] * 5, {}
    for at in (at for at, word in enumerate(words) if word in _TABLE_FOLLOWS):
        at += 3 if words[at + 2] == "." else 1
        alias = words[at + 2] if words[at + 1] == "as" else words[at + 1]
        tables[alias] = words[at]
    return tables


def _defined(tokens: Sequence[Token], text: str) -> tuple[str, bool]:
    """The name of what a statement defines, and whether the statements after it are its body."""
    at = next((at for at, token in enumerate(tokens[:6]) if token.text in _DEFINED), None)
    if at is None:
        return "", False
    rest = [token for token in tokens[at + 1 : at + 9] if token.text not in ("if", "not", "exists", "only")]
    while len(rest) > 2 and rest[1].text == ".":
        rest = rest[2:]
    name = text[rest[0].start : rest[0].end].strip('"`[]') if rest else ""
    return name, tokens[at].text in ("procedure", "proc", "function", "trigger")
