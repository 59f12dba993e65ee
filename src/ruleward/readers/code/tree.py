"""The one tree that every language is lowered to. Types, comments and layout have no place in it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Literal, NamedTuple

from ruleward.model.digest import digest
from ruleward.model.words import clip
from ruleward.readers.code.words import folded

if TYPE_CHECKING:
    from tree_sitter import Node

Op = Literal[
    "num",
    "str",
    "bool",
    "null",
    "name",
    "local",  # a name that the comparison found to be a parameter or variable
    "attr",  # value: the member; kids: the object
    "index",  # kids: the object, the key
    "call",  # value: "new" for a constructor; kids: the callee, then the arguments
    "kw",  # a named argument or entry. value: the name; kids: the value
    "pair",  # an entry whose key is computed
    "list",
    "map",
    "text",  # a string put together from parts
    "bin",  # value: the operator, as Python spells it, or "??"; kids: two or more operands
    "not",
    "cond",  # kids: the test and two values
    "lambda",  # kids: parameters and marks, then the body
    "param",  # value: the name; kids: marks, then the default if it has one
    "mark",  # a decorator, annotation, attribute or struct tag. kids: a call
    "markup",  # kids: the expressions in it
    "inline",  # a body that stands where a value does: what it returns is the value
    "block",
    "if",  # kids: the test and two blocks
    "switch",  # what `break` leaves. kids: a chain of ifs
    "loop",  # kids: the variable, what it runs over, the test, the body
    "try",  # kids: the body, the handlers, what always runs
    "assign",  # value: "let" where it declares its target; kids: the target, the value
    "return",
    "throw",
    "jump",  # value: "break" or "continue"
    "sql",  # one decision of a query. value: its kind; kids: a label for its place, the expression
    "other",
]
LITERALS = frozenset({"num", "str", "bool", "null"})
UNNAMED = "_"  # the value of a "local" that the other side of a change does not have
_NAMED = frozenset({"name", "local", "attr", "kw", "param"})
_LONGEST_FORM = 400
_LONGEST_QUOTE = 200


class Span(NamedTuple):
    """The source of a tree that no grammar node stands for."""

    line: int
    text: str


class Tree:
    __slots__ = ("_form", "at", "kids", "op", "size", "value")

    def __init__(
        self, op: Op, value: str = "", kids: Sequence["Tree"] = (), at: "Node | Span | None" = None
    ) -> None:
        self.op, self.value, self.kids, self.at = op, value, kids, at
        self.size: int = 1 + sum([kid.size for kid in kids]) if kids else 1
        self._form = ""

    def __repr__(self) -> str:
        return self.form

    @property
    def form(self) -> str:
        """Equal for trees that say the same."""
        if not self._form:
            value = folded(self.value) if self.op in _NAMED else "" if self.op == "call" else self.value
            form = f"{self.op}:{value}({','.join([kid.form for kid in self.kids])})"
            self._form = form if len(form) <= _LONGEST_FORM else digest(form)
        return self._form

    @property
    def line(self) -> int:
        if self.at is None:
            return self.kids[0].line if self.kids else 0
        return self.at.line if isinstance(self.at, Span) else self.at.start_point[0] + 1

    @property
    def start(self) -> tuple[int, int]:
        """Sorts trees as they are written."""
        return self.line, 0 if self.at is None or isinstance(self.at, Span) else self.at.start_byte

    @property
    def quote(self) -> str:
        """The source, on one line."""
        if self.at is None and self.op == "bin" and self.value in ("and", "or"):
            return clip(f" {self.value} ".join(kid.quote for kid in self.kids), _LONGEST_QUOTE)
        if self.at is None:
            return self.kids[0].quote if self.kids else self.value
        source = self.at.text or ""
        text = source if isinstance(source, str) else source[: 20 * _LONGEST_QUOTE].decode(errors="replace")
        text = " ".join(text.split()).rstrip(";,")
        return clip(text, _LONGEST_QUOTE)

    @property
    def last(self) -> str:
        """The name that it ends in: `total` for `order.total`, `order.total()` and `order["total"]`."""
        tree = self
        while tree.op in ("call", "mark"):
            tree = tree.kids[0]
        if tree.op == "index" and tree.kids[1].op == "str":
            return tree.kids[1].value
        return tree.value if tree.op in _NAMED else ""

    @property
    def parameters(self) -> list["Tree"]:
        return [kid for kid in self.kids if kid.op == "param"]

    @property
    def parameter_names(self) -> list[str]:
        return [kid.value for kid in self.parameters]

    @property
    def is_awaited(self) -> bool:
        return not isinstance(self.at, Span | None) and self.at.type in ("await", "await_expression")

    @property
    def is_destructured(self) -> bool:
        around = None if isinstance(self.at, Span | None) else self.at.parent
        return around is not None and around.type.endswith("_pattern")

    def with_kids(self, kids: Sequence["Tree"]) -> "Tree":
        return Tree(self.op, self.value, kids, self.at)

    def placed(self, at: "Node | Span | None") -> "Tree":
        return Tree(self.op, self.value, self.kids, at)

    def walk(self) -> Iterator["Tree"]:
        stack = [self]
        while stack:
            tree = stack.pop()
            yield tree
            if tree.kids:
                stack.extend(reversed(tree.kids))


NOTHING = Tree("block")
NULL = Tree("null")
TRUE = Tree("bool", "true")
FALSE = Tree("bool", "false")
FAILED = Tree("other", "failed")  # Go's `err != nil`: false on the paths that are followed


def number(text: str, at: "Node | Span | None" = None) -> Tree:
    """`1_000`, `1e3`, `1000.0m` and `0x3E8` are one number."""
    plain = text.replace("_", "").lower()
    try:
        if plain[:2] in ("0x", "0b", "0o"):
            return Tree("num", str(int(plain.rstrip("lun"), 0)), at=at)
        value = Decimal(plain.rstrip("lufdmn"))
        if value.is_finite() and abs(value.adjusted()) < 60:
            plain = f"{value:f}"
            plain = plain.rstrip("0").rstrip(".") if "." in plain else plain
    except (ValueError, InvalidOperation):
        pass
    return Tree("num", plain, at=at)


def flat(tree: Tree) -> list[Tree]:
    """The steps of a block, out of the blocks in it."""
    return [step for kid in tree.kids for step in flat(kid)] if tree.op == "block" else [tree]


def call(name: str, *arguments: Tree, at: "Node | Span | None" = None) -> Tree:
    return Tree("call", "", [Tree("name", name), *arguments], at)
