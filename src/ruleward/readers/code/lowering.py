"""What the languages share in turning a syntax tree into a `Tree`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from ruleward.model.digest import digest
from ruleward.readers.code.tree import NOTHING, TRUE, Op, Tree, call, flat, number
from ruleward.readers.common.syntax import text_of

Handler = Callable[["Lowering", Node], Tree]
Import = tuple[str, str, str]  # the local name, the module, and the name there

# Every later pass recurses, so what lies deeper is compared as text.
_DEPTH = 80
_OPERATORS = {"&&": "and", "||": "or", "===": "==", "!==": "!=", "<>": "!=", "is": "==", "is not": "!="}
_WHOLE = frozenset({"int", "long", "short", "uint", "ulong", "Int32", "Int64"})
_CHAINED = frozenset({"+", "and", "or"})


class Definition(NamedTuple):
    """Something that a file or a class defines."""

    name: str
    kind: Literal["function", "class", "enum", "constant", "field"]
    node: Node  # with its decorators
    lower: Callable[["Lowering"], Tree]  # a lambda for a function; else a block of its marks and values
    members: Sequence[Node] = ()
    first: Node | None = None  # where its decorators are siblings, the first of them
    of: str = ""  # the enum that a constant belongs to, where it stands outside it


class Language(NamedTuple):
    handlers: Mapping[str, Handler]
    # What a child of a file or a class defines; None for a statement that simply runs.
    define: Callable[[Node], Iterable[Definition | Node] | None]
    imports: Callable[[Node], Iterable[Import]]


class Lowering:
    def __init__(self, language: Language) -> None:
        self._handlers, self._depth = language.handlers, 0
        self.subject = NOTHING  # what a pattern, or the rest of `a?.b`, applies to
        self.bound: list[Tree] = []  # the variables that patterns have declared: `p is Card card`
        self.receiver = ""  # the name that a Go method gives to `this`

    def __call__(self, node: Node | None) -> Tree:
        if node is None or (node.is_extra and not node.is_error):
            return NOTHING
        if self._depth > _DEPTH:
            return Tree("other", "deep:" + digest(*text_of(node).split()), at=node)
        self._depth += 1
        try:
            return self._handlers.get(node.type, other)(self, node)
        finally:
            self._depth -= 1

    def field(self, node: Node, name: str) -> Tree:
        return self(node.child_by_field_name(name))

    def all(self, nodes: Iterable[Node]) -> list[Tree]:
        return [tree for node in nodes if (tree := self(node)) is not NOTHING]

    def kids(self, node: Node | None) -> list[Tree]:
        return self.all(node.named_children) if node else []

    def against(self, subject: Tree, node: Node | None) -> Tree:
        outer, self.subject = self.subject, subject
        tree = self(node)
        self.subject = outer
        return tree


def parts(node: Node | None) -> list[Node]:
    """Named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def of_type(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.named_children if child.type in types] if node else []


def name_of(node: Node, field: str = "name") -> str:
    return text_of(node.child_by_field_name(field))


def type_name(node: Node | None) -> Tree:
    """`a.b.List<int>` as the name `List`."""
    text = text_of(node).partition("<")[0].partition("[")[0]
    return Tree("name", text.rpartition(".")[2].strip("*&? "), at=node)


def other(low: Lowering, node: Node) -> Tree:
    return Tree("other", node.type, low.kids(node), node)


def ignored(low: Lowering, node: Node) -> Tree:
    return NOTHING


def inner(low: Lowering, node: Node) -> Tree:
    """Brackets, casts that trail and the like."""
    children = parts(node)
    return low(children[0]) if children else NOTHING


def awaited(low: Lowering, node: Node) -> Tree:
    """Only its place in the source shows that a call is waited for."""
    value = inner(low, node)
    return value.placed(node) if value.op == "call" else value


def trailing(low: Lowering, node: Node) -> Tree:
    children = parts(node)
    return low(children[-1]) if children else NOTHING


def only(field: str) -> Handler:
    return lambda low, node: low.field(node, field)


def cast(low: Lowering, node: Node) -> Tree:
    """One to a whole number is kept where it may drop a fraction."""
    value = low.field(node, "value")
    may_cut = name_of(node, "type").rstrip("?") in _WHOLE and value.op in ("bin", "cond", "call", "name")
    return Tree("other", "whole", [value], node) if may_cut else value


def leaf(op: Op) -> Handler:
    return lambda low, node: Tree(op, text_of(node), at=node)


def fixed(op: Op, value: str = "") -> Handler:
    return lambda low, node: Tree(op, value, at=node)


def holding(op: Op) -> Handler:
    return lambda low, node: Tree(op, "", low.kids(node), node)


def member(owner: str, name: str) -> Handler:
    return lambda low, node: Tree("attr", name_of(node, name), [low.field(node, owner)], node)


def indexed(owner: str, key: str) -> Handler:
    return lambda low, node: Tree("index", "", [low.field(node, owner), low.field(node, key)], node)


def numeral(low: Lowering, node: Node) -> Tree:
    return number(text_of(node), node)


def quoted(low: Lowering, node: Node) -> Tree:
    text = text_of(node).lstrip("@")
    marks = 3 if text.startswith('"""') and len(text) >= 6 else 1
    return Tree("str", unescaped(text[marks:-marks]), at=node)


def unescaped(text: str) -> str:
    """Changing the style of quotes changes which of them are escaped, and nothing else."""
    return text.replace("\\'", "'").replace('\\"', '"') if "\\" in text else text


def joined(pieces: Sequence[Tree], node: Node) -> Tree:
    if all(piece.op == "str" for piece in pieces):
        return Tree("str", "".join(piece.value for piece in pieces), at=node)
    return Tree("text", "", pieces, node)


def binary(low: Lowering, node: Node) -> Tree:
    """A long chain of `+`, `and` or `or` is one tree, so that its length costs no depth."""
    operator = name_of(node, "operator")
    canonical = _OPERATORS.get(operator, operator)
    operands, left = [node.child_by_field_name("right")], node.child_by_field_name("left")
    while canonical in _CHAINED and left and left.type == node.type and name_of(left, "operator") == operator:
        operands.append(left.child_by_field_name("right"))
        left = left.child_by_field_name("left")
    return operation(operator, [low(left), *map(low, reversed(operands))], node)


def operation(operator: str, operands: Sequence[Tree], node: Node | None = None) -> Tree:
    if operator == "not in":
        return Tree("not", "", [Tree("bin", "in", operands, node)], node)
    return Tree("bin", _OPERATORS.get(operator, operator), operands, node)


def any_of(operator: str, tests: Sequence[Tree], node: Node | None = None) -> Tree:
    return tests[0] if len(tests) == 1 else Tree("bin", operator, tests, node) if tests else TRUE


def unary(low: Lowering, node: Node) -> Tree:
    signs = [child.type for child in node.children if not child.is_named]
    operand, sign = trailing(low, node), signs[0] if signs else ""
    if sign in ("!", "not") and not node.children[0].is_named:  # a `!` that trails only asserts a type
        return Tree("not", "", [operand], node)
    if sign in ("++", "--"):
        return assignment(operand, sign[0] + "=", Tree("num", "1"), node)
    if sign == "-":
        negative = operand.op == "num" and not operand.value.startswith("-")
        return (
            number("-" + operand.value, node) if negative else operation("*", [number("-1"), operand], node)
        )
    return call(sign, operand, at=node) if sign in ("typeof", "delete", "~", "^") else operand


def assigning(low: Lowering, node: Node) -> Tree:
    operator = name_of(node, "operator") or "="
    return assignment(low.field(node, "left"), operator, low.field(node, "right"), node)


def assignment(target: Tree, operator: str, value: Tree, node: Node) -> Tree:
    if operator not in ("=", ":="):
        value = operation(operator[:-1], [target, value], node)
    return Tree("assign", "let" if operator == ":=" else "", [target, value], node)


def declared(name: Tree, value: Tree, node: Node) -> Tree:
    return Tree("assign", "let", [name, value], node)


def branching(op: Op) -> Handler:
    fields = ("condition", "consequence", "alternative")
    return lambda low, node: Tree(op, "", [low.field(node, field) for field in fields], node)


def conditional(low: Lowering, node: Node) -> Tree:
    """An `if`, after the variables that its patterns declare."""
    low.bound = []
    test, bound = low.field(node, "condition"), low.bound
    low.bound = []
    tree = Tree("if", "", [test, low.field(node, "consequence"), low.field(node, "alternative")], node)
    return Tree("block", "", [*bound, tree], node) if bound else tree


def binding(low: Lowering, node: Node, subject: Tree) -> None:
    low.bound += (declared(low(name), subject, node) for name in node.children_by_field_name("name"))


def loop(
    node: Node, body: Tree, variable: Tree = NOTHING, over: Tree = NOTHING, test: Tree = NOTHING
) -> Tree:
    return Tree("loop", "", [variable, over, test, body], node)


def repeating(low: Lowering, node: Node) -> Tree:
    return loop(node, striding(low, node, low.field(node, "body")), test=low.field(node, "condition"))


def striding(low: Lowering, head: Node, body: Tree) -> Tree:
    """The body of a `for`, after its update if that goes by other than one."""
    updates = low.all([*head.children_by_field_name("update"), *head.children_by_field_name("increment")])
    steps = (step for update in updates for step in flat(update) if step.op == "assign")
    strides = [step for step in steps if step.kids[1].op == "bin" and step.kids[1].kids[-1].form != "num:1()"]
    return Tree("block", "", [*strides, body], body.at) if strides else body


def attempt(low: Lowering, node: Node, handlers: Iterable[Node | None], always: Iterable[Node]) -> Tree:
    caught = Tree("block", "", [low(handler) for handler in handlers])
    return Tree("try", "", [low.field(node, "body"), caught, Tree("block", "", low.all(always))], node)


def function(head: Sequence[Tree], body: Tree, node: Node) -> Tree:
    """A body that is one expression returns it."""
    if body.op not in ("block", "assign", "throw"):
        body = Tree("block", "", [Tree("return", "", [body], body.at)])
    return Tree("lambda", "", [*head, body], node)


def mark(callee: Tree, node: Node) -> Tree:
    return Tree("mark", "", [callee if callee.op == "call" else Tree("call", "", [callee], node)], node)


def holder(name: str, marks: Sequence[Tree], value: Tree, node: Node) -> Tree:
    """The tree of a constant or a field."""
    assigned = [] if value is NOTHING else [Tree("assign", "", [Tree("name", name), value], node)]
    return Tree("block", "", [*marks, *assigned], node)


def entry(key: Tree, value: Tree, node: Node) -> Tree:
    return Tree("kw", key.value, [value], node) if key.op == "str" else Tree("pair", "", [key, value], node)


def assertion(low: Lowering, node: Node) -> Tree:
    failure = Tree("throw", "", [call("AssertionError")], node)
    return Tree("if", "", [inner(low, node), NOTHING, failure], node)


def each(over: Tree, verb: str, variable: Tree, body: Tree, node: Node) -> Tree:
    """One clause of a comprehension or a query expression, as the call that it stands for."""
    names = [Tree("param", tree.value) for tree in variable.walk() if tree.op == "name"]
    return Tree("call", "", [Tree("attr", verb, [over]), function(names, body, node)], node)


def switch(cases: Sequence[tuple[Tree | None, Sequence[Tree]]], node: Node, falls: bool = False) -> Tree:
    """Cases as a chain of ifs. The default's test is None."""
    merged: list[tuple[list[Tree | None], list[Tree]]] = []
    for test, body in reversed(cases):
        if falls and merged and not body:
            merged[-1][0].insert(0, test)
        else:
            runs_on = falls and merged and not _leaves(body)
            merged.append(([test], [*body, *merged[-1][1][:_DEPTH]] if runs_on else list(body)))
    arms: list[Tree] = []
    for tests, body in reversed(merged):
        if known := [test for test in tests if test is not None]:
            arms.append(Tree("if", "", [any_of("or", known), Tree("block", "", [*body, _BREAK]), NOTHING]))
    default = next((body for tests, body in merged if None in tests), [])
    return Tree("switch", "", [*arms, *default], node)


def choice(arms: Sequence[tuple[Tree, Tree]], node: Node) -> Tree:
    """A switch that gives a value. An arm's value may be a block that returns one."""
    gives = [(test, function([], value, node).kids[0]) for test, value in arms]
    steps = [Tree("if", "", [test, body, NOTHING], test.at) for test, body in gives]
    return Tree("inline", "", [Tree("block", "", steps)], node)


_BREAK = Tree("jump", "break")


def _leaves(body: Sequence[Tree]) -> bool:
    while body and body[-1].op == "block":
        body = body[-1].kids
    return bool(body) and body[-1].op in ("jump", "return", "throw")


# Node types that mean the same in every grammar that has them.
COMMON: dict[str, Handler] = {
    "identifier": leaf("name"),
    "true": fixed("bool", "true"),
    "false": fixed("bool", "false"),
    "null_literal": fixed("null"),
    "this": fixed("name", "this"),
    "block": holding("block"),
    "expression_statement": inner,
    "parenthesized_expression": inner,
    "await_expression": awaited,
    "binary_expression": binary,
    "unary_expression": unary,
    "update_expression": unary,
    "assignment_expression": assigning,
    "ternary_expression": branching("cond"),
    "if_statement": conditional,
    "while_statement": repeating,
    "do_statement": repeating,
    "return_statement": holding("return"),
    "throw_statement": holding("throw"),
    "break_statement": fixed("jump", "break"),
    "continue_statement": fixed("jump", "continue"),
    "labeled_statement": trailing,
    "finally_clause": trailing,
    "empty_statement": ignored,
    "cast_expression": cast,
}
