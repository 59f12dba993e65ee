"""Turns a tree-sitter tree into `Code`, by a language's table of shapes."""

import re
from collections.abc import Callable, Iterable, Mapping

from tree_sitter import Node

from ruleward.model.errors import Unreadable
from ruleward.model.limits import NESTING
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests.code import NOTHING, SELVES, UNKNOWN, Code

Shape = Callable[["Lowering", Node], Code]
Part = str | int  # a field's name, or a position among the named children

_CONSTANTS = {"true": "true", "false": "false", "none": "null", "null": "null", "nil": "null"}
_OPERATORS = {"===": "==", "!==": "!=", "is": "==", "is not": "!=", "<>": "!=", "&&": "and", "||": "or"}
_DECIMAL = re.compile(r"(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})([eE][-+]?\d{1,2})?(?:[uif]\d+|[a-zA-Z]{0,5})")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MOST_BRANCHES = 50
# Several levels of syntax make up one level of nesting, as a reader counts it.
_DEEPEST = 3 * NESTING


class Lowering:
    def __init__(self, shapes: Mapping[str, Shape]) -> None:
        self.shapes = shapes
        self.first_line = 1
        self.stores: dict[str, int] = {}  # how often each name is given a value; a declaration counts 0
        self.records: dict[str, list[str]] = {}  # the types and macros that the file declares, with fields
        self.reparsing = 0  # how many macros, parsed apart from the file, stand around this node
        self._depth = 0

    def __call__(self, node: Node | None) -> Code:
        if node is None:
            return NOTHING
        self._depth += 1
        if self._depth > _DEEPEST:
            cause = f"the code nests deeper than the limit of {NESTING}"
            raise Unreadable(cause, "Flatten it, or list it under `exclude`.", self.line(node))
        code = self.shapes.get(node.type, other)(self, node)
        self._depth -= 1
        return code

    def line(self, node: Node) -> int:
        return node.start_point[0] + self.first_line

    def make(self, kind: str, node: Node, text: str = "", kids: Iterable[Code] = ()) -> Code:
        return Code(kind, text, tuple(kids), node.start_point[0] + self.first_line, node)

    def part(self, node: Node, part: Part) -> Code:
        return self(node.child_by_field_name(part) if isinstance(part, str) else child(node, part))

    def each(self, node: Node | None) -> list[Code]:
        return [self(kid) for kid in children(node)]

    def assign(self, node: Node, how: str, target: Code, value: Code) -> Code:
        for name in target.kids if target.kind == "list" else (target,):
            if name.kind == "name" or (name.kind == "attr" and name.kids[0].text in SELVES):
                self.stores[name.text] = self.stores.get(name.text, 0) + {"let": 0, "=": 1}.get(how, 2)
        return self.make("assign", node, how, (target, value))

    def function(
        self, node: Node, name: str, params: Iterable[Code], body: Code, marks: Iterable[Code] = ()
    ) -> Code:
        parts = (Code("list", "", tuple(params)), body, Code("list", "", tuple(marks)))
        return self.make("func", node, name, parts)

    def type(
        self, node: Node, name: str, bases: Iterable[Code], body: Code, marks: Iterable[Code] = ()
    ) -> Code:
        code = self.function(node, name, bases, body, marks)
        code.kind = "class"
        return code


def children(node: Node | None) -> list[Node]:
    """Named children, without comments. What did not parse stays, as it may hold whole tests."""
    return [kid for kid in node.named_children if not kid.is_extra or kid.is_error] if node else []


def child(node: Node, part: Part) -> Node | None:
    if isinstance(part, str):
        return node.child_by_field_name(part)
    kids = children(node)
    return kids[part] if -len(kids) <= part < len(kids) else None


def typed(node: Node | None, *types: str) -> list[Node]:
    return [kid for kid in node.named_children if kid.type in types] if node else []


def first(node: Node | None, *types: str) -> Node | None:
    return next(iter(typed(node, *types)), None)


def shapes(table: Mapping[str, Shape]) -> dict[str, Shape]:
    """Expands keys that list several node types."""
    return {kind: shape for kinds, shape in table.items() for kind in kinds.split()}


def other(low: Lowering, node: Node) -> Code:
    kids = low.each(node)
    return low.make("other", node, "" if kids else text_of(node), kids)


def ignored(low: Lowering, node: Node) -> Code:
    return NOTHING


def name(low: Lowering, node: Node) -> Code:
    return Code("name", (node.text or b"").decode(), (), node.start_point[0] + low.first_line, node)


def constant(low: Lowering, node: Node) -> Code:
    return low.make("const", node, _CONSTANTS.get(text_of(node).lower(), "null"))


def number(low: Lowering, node: Node) -> Code:
    text = text_of(node)
    if not text.isdigit() or len(text) > 30:
        match = _DECIMAL.fullmatch(text.replace("_", "")) if text[:2].lower() not in ("0x", "0b") else None
        if not match:
            return low.make("other", node, text)
        text = plain(float(match[1] + (match[2] or "")))
    return low.make("num", node, text)


def plain(value: float) -> str:
    return f"{value:.10f}".rstrip("0").rstrip(".") if value % 1 else str(int(value))


def string(low: Lowering, node: Node) -> Code:
    """Any grammar's string: its pieces of text, and between them whatever is interpolated."""
    parts: list[Code] = []
    for kid in node.named_children:
        kind = kid.type
        if kind.endswith(("content", "fragment")):
            parts.append(Code("str", text_of(kid)))
        elif kind == "escape_sequence":
            parts.append(Code("str", _ESCAPES.get(text_of(kid)[1:], text_of(kid)[1:])))
        elif not kind.endswith(("_start", "_end", "_quote")) and not kid.is_extra:
            parts.append(low(kid))
    if all(part.kind == "str" for part in parts):
        return low.make("str", node, "".join([part.text for part in parts]))
    return low.make("template", node, "", parts)


def inner(part: Part = 0) -> Shape:
    """For brackets, casts, `await` and the like, which stand for their operand."""
    return lambda low, node: low.part(node, part)


def sequence(kind: str) -> Shape:
    return lambda low, node: low.make(kind, node, "", low.each(node))


def parts(kind: str, *which: Part) -> Shape:
    return lambda low, node: low.make(kind, node, "", [low.part(node, part) for part in which])


def member(target: Part, field: Part) -> Shape:
    return lambda low, node: low.make("attr", node, text_of(child(node, field)), [low.part(node, target)])


def call(callee: Part, args: Part) -> Shape:
    return lambda low, node: low.make(
        "call", node, "", [low.part(node, callee), *low.each(child(node, args))]
    )


def method(target: str, field: str, args: str) -> Shape:
    """For grammars in which one node holds the receiver, the name and the arguments."""

    def shape(low: Lowering, node: Node) -> Code:
        receiver, title = child(node, target), text_of(child(node, field))
        callee = low.make("attr", node, title, [low(receiver)]) if receiver else low.make("name", node, title)
        return low.make("call", node, "", [callee, *low.each(child(node, args))])

    return shape


def pair(key: Part, value: Part) -> Shape:
    return lambda low, node: low.make("pair", node, key_text(child(node, key)), [low.part(node, value)])


def argument(low: Lowering, node: Node) -> Code:
    """A value, or a name and a value."""
    kids = children(node)
    return low.make("pair", node, key_text(kids[0]), [low(kids[-1])]) if len(kids) > 1 else low.part(node, 0)


def key_text(node: Node | None) -> str:
    return text_of(node).strip("\"'`:")


def assignment(target: Part, value: Part, how: str = "=") -> Shape:
    def shape(low: Lowering, node: Node) -> Code:
        updates = text_of(node.child_by_field_name("operator")) not in ("", "=")
        given = child(node, value)
        result = low(given) if given else UNKNOWN
        return low.assign(node, "+=" if updates else how, low.part(node, target), result)

    return shape


def update(low: Lowering, node: Node) -> Code:
    """`i++`"""
    return low.assign(node, "+=", low.part(node, 0), UNKNOWN)


def unary(low: Lowering, node: Node) -> Code:
    operand, sign = low.part(node, -1), node.children[0].type if node.child_count else ""
    if sign in ("!", "not"):
        return low.make("not", node, "", [operand])
    if sign == "-":
        return low.make("op", node, "-", [Code("num", "0"), operand])
    if any(kid.type in ("++", "--") for kid in node.children):
        return low.assign(node, "+=", operand, UNKNOWN)
    return low.make("other", node, sign, [operand]) if sign in ("typeof", "~", "delete") else operand


def binary(low: Lowering, node: Node) -> Code:
    """Follows the left operands in a loop: a long concatenation is not deep nesting."""
    spine = [node]
    while (left := child(spine[-1], 0)) is not None and left.type == node.type:
        spine.append(left)
    code = low(left)
    for link in reversed(spine):
        sign = " ".join([kid.type for kid in link.children if not kid.is_named])
        kind = "op" if len(spine) < NESTING else "other"
        operands = (code, *[low(kid) for kid in children(link)[1:]])
        if kind == "other" and code.kind == "other" and isinstance(code.kids, list):
            code.kids += operands[1:]
        elif kind == "other":
            code = Code(kind, sign, list(operands), low.line(node), node)
        else:
            code = low.make(
                kind if len(operands) == 2 else "other", link, _OPERATORS.get(sign, sign), operands
            )
    return code


def branches(low: Lowering, node: Node) -> Code:
    """An `if` whose `elif` and `else` clauses are all its own children."""
    clauses, rest = node.children_by_field_name("alternative"), NOTHING
    if len(clauses) > _MOST_BRANCHES:
        return low.make("maybe", node, "", low.each(node))
    for clause in reversed(clauses):
        condition = clause.child_by_field_name("condition")
        body = low.part(clause, -1)
        rest = low.make("if", clause, "", (low(condition), body, rest)) if condition else body
    then = child(node, "consequence") or child(node, "body")
    return low.make("if", node, "", (low.part(node, "condition"), low(then), rest))


def repeat(low: Lowering, node: Node) -> Code:
    """A loop that names no items, such as `while`."""
    return low.make("loop", node, "", (NOTHING, UNKNOWN, low.make("block", node, "", low.each(node))))


conditional = parts("if", "condition", "consequence", "alternative")
block = sequence("block")
