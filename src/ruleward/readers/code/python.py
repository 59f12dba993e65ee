"""Python."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from tree_sitter import Node

from ruleward.readers.code import lowering as common
from ruleward.readers.code.lowering import Definition, Import, Lowering, name_of, of_type, parts
from ruleward.readers.code.tree import NOTHING, TRUE, Span, Tree, call
from ruleward.readers.code.words import is_shouted
from ruleward.readers.common.syntax import line_of, text_of, walk

_ARMS = 30
_ENUM_BASES = ("Enum", "Flag", "Choices")
_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")


def _define(node: Node) -> Iterable[Definition | Node] | None:
    defined = node.child_by_field_name("definition") or node
    if defined.type == "function_definition":
        return [Definition(name_of(defined), "function", node, lambda low: _function(low, defined))]
    if defined.type == "class_definition":
        return [_class(node, defined)]
    if node.type in _IMPORTS:
        return []
    if node.type == "string":  # of a Literal
        name = text_of(node).strip("'\"")
        return [Definition(name, "constant", node, lambda low: common.holder(name, [], low(node), node))]
    statement = parts(node)[0] if node.type == "expression_statement" else node
    target = statement.child_by_field_name("left")
    if statement.type in ("assignment", "type_alias_statement") and target and text_of(target).isidentifier():
        return [_variable(node, statement, text_of(target))]
    if statement.type == "assignment" and target and target.type in ("pattern_list", "tuple_pattern"):
        return _unpacked(node, parts(target), statement.child_by_field_name("right"))
    return [] if statement.type in ("string", "pass_statement", "ellipsis") else None


def _class(node: Node, defined: Node) -> Definition:
    bases = parts(defined.child_by_field_name("superclasses"))
    is_enum = any(text_of(base).endswith(_ENUM_BASES) for base in bases)

    def lower(low: Lowering) -> Tree:
        inherited = [common.mark(low(base), base) for base in bases]
        return Tree("block", "", [*_marks(low, defined), *inherited], node)

    members = parts(defined.child_by_field_name("body"))
    return Definition(name_of(defined), "enum" if is_enum else "class", node, lower, members)


def _variable(node: Node, statement: Node, name: str) -> Definition:
    value = statement.child_by_field_name("right")
    if text_of(value).removeprefix("typing.").startswith("Literal[") and value:
        members = [child for child in walk(value) if child.type == "string"]
        return Definition(name, "enum", node, lambda low: NOTHING, members)

    def lower(low: Lowering) -> Tree:
        return common.holder(name, _annotated(low, statement), low(value), statement)

    top = node.parent is not None and node.parent.type == "module"
    return Definition(name, "constant" if top or is_shouted(name) else "field", node, lower)


def _unpacked(node: Node, targets: Sequence[Node], value: Node | None) -> list[Definition] | None:
    """`OPEN, PAID = "open", "paid"`, or `= range(2)`."""
    if not (value and all(target.type == "identifier" and is_shouted(text_of(target)) for target in targets)):
        return None
    is_listed = value.type in ("tuple", "expression_list", "list") and len(parts(value)) == len(targets)

    def lower(at: int, low: Lowering) -> Tree:
        place = Tree("num", str(at))
        own = low(parts(value)[at]) if is_listed else Tree("index", "", [low(value), place], value)
        return common.holder(text_of(targets[at]), [], own, node)

    return [
        Definition(text_of(target), "constant", node, partial(lower, at)) for at, target in enumerate(targets)
    ]


def _annotated(low: Lowering, node: Node) -> list[Tree]:
    """`Annotated[int, Field(le=5)]` and `Annotated[User, Depends(require_admin)]` are more than types."""
    annotation = node.child_by_field_name("type")
    calls = [child for child in walk(annotation) if child.type == "call"] if annotation else []
    return [common.mark(low(child), child) for child in calls]


def _imports(root: Node) -> Iterator[Import]:
    for node in of_type(root, *_IMPORTS):
        module = name_of(node, "module_name")
        if of_type(node, "wildcard_import"):
            yield "*", module, "*"
        for item in node.children_by_field_name("name"):
            name = name_of(item) or text_of(item)
            local = name_of(item, "alias") or name
            yield (local, module, name) if module else (local, name, "")


def _marks(low: Lowering, defined: Node) -> list[Tree]:
    outer = defined.parent if defined.parent and defined.parent.type == "decorated_definition" else None
    return [common.mark(common.inner(low, node), node) for node in of_type(outer, "decorator")]


def _function(low: Lowering, node: Node) -> Tree:
    head = [_parameter(low, child) for child in parts(node.child_by_field_name("parameters"))]
    head = [tree for tree in head if tree.value not in ("self", "cls", "")]
    return common.function([*_marks(low, node), *head], low.field(node, "body"), node)


def _parameter(low: Lowering, node: Node) -> Tree:
    name = node.child_by_field_name("name") or next((n for n in walk(node) if n.type == "identifier"), None)
    default = low.all(node.children_by_field_name("value"))
    return Tree("param", text_of(name), [*_annotated(low, node), *default], node)


def _name(low: Lowering, node: Node) -> Tree:
    name = text_of(node)
    return Tree("name", "this" if name in ("self", "cls") else name, at=node)


def _string(low: Lowering, node: Node) -> Tree:
    pieces = [
        low.field(child, "expression")
        if child.type == "interpolation"
        else Tree("str", common.unescaped(text_of(child)), at=child)
        for child in of_type(node, "string_content", "interpolation")
    ]
    return common.joined(pieces, node)


def _statement(low: Lowering, node: Node) -> Tree:
    tree = common.inner(low, node)
    return NOTHING if tree.op == "str" else tree


def _call(low: Lowering, node: Node) -> Tree:
    given = node.child_by_field_name("arguments")
    arguments = low.kids(given) if given and given.type == "argument_list" else [low(given)]
    return Tree("call", "", [low.field(node, "function"), *arguments], node)


def _comparison(low: Lowering, node: Node) -> Tree:
    operands = [low(child) for child in parts(node)]
    signs = [" ".join(text_of(sign).split()) for sign in node.children_by_field_name("operators")]
    tests = [common.operation(sign, operands[at : at + 2], node) for at, sign in enumerate(signs)]
    return common.any_of("and", tests, node)


def _if(low: Lowering, node: Node) -> Tree:
    arms = [
        (low.field(arm, "condition"), low.field(arm, "consequence"))
        if arm.type != "else_clause"
        else (TRUE, low(arm))
        for arm in [node, *node.children_by_field_name("alternative")]
    ]
    return _chain(arms)


def _chain(arms: Sequence[tuple[Tree, Tree]]) -> Tree:
    """Past `_ARMS`, a chain starts afresh: its tests and bodies are still compared, at a bounded depth."""
    chains = []
    for start in range(0, len(arms), _ARMS):
        tree = NOTHING
        for test, body in reversed(arms[start : start + _ARMS]):
            tree = body if test is TRUE else Tree("if", "", [test, body, tree], test.at)
        chains.append(tree)
    return Tree("block", "", chains)


def _conditional(low: Lowering, node: Node) -> Tree:
    value, test, otherwise = [*map(low, parts(node)), NOTHING, NOTHING][:3]
    return Tree("cond", "", [test, value, otherwise], node)


def _for(low: Lowering, node: Node) -> Tree:
    each = common.loop(node, low.field(node, "body"), low.field(node, "left"), low.field(node, "right"))
    return Tree("block", "", [each, low.field(node, "alternative")], node)


def _try(low: Lowering, node: Node) -> Tree:
    handlers = [block for clause in of_type(node, "except_clause") for block in of_type(clause, "block")]
    return common.attempt(low, node, handlers, of_type(node, "else_clause", "finally_clause"))


def _match(low: Lowering, node: Node) -> Tree:
    subject, arms = low.field(node, "subject"), []
    for case in of_type(node.child_by_field_name("body"), "case_clause"):
        tests = [_pattern(low, subject, pattern) for pattern in of_type(case, "case_pattern")]
        test = common.any_of("and", [*tests, *low.all(case.children_by_field_name("guard"))])
        arms.append((test, low.field(case, "consequence")))
    return _chain(arms)


def _pattern(low: Lowering, subject: Tree, node: Node) -> Tree:
    if node.type in ("case_pattern", "union_pattern"):
        return common.any_of("or", [_pattern(low, subject, child) for child in parts(node)], node)
    if node.type == "dotted_name" and len(parts(node)) == 1:  # a bare name captures
        return TRUE
    return Tree("bin", "==", [subject, low(node)], Span(line_of(node), f"case {text_of(node)}"))


def _dotted(low: Lowering, node: Node) -> Tree:
    first, *rest = parts(node)
    tree = low(first)
    for child in rest:
        tree = Tree("attr", text_of(child), [tree], node)
    return tree


def _comprehension(low: Lowering, node: Node) -> Tree:
    tree = NOTHING
    names: list[Tree] = []
    for clause in of_type(node, "for_in_clause", "if_clause"):
        if clause.type == "if_clause":
            tree = common.each(tree, "filter", Tree("list", "", names), low(clause), clause)
            continue
        over = low.field(clause, "right")
        tree = common.each(tree, "flatMap", Tree("list", "", names), over, clause) if names else over
        names = [*names, low.field(clause, "left")]
    tree = common.each(tree, "map", Tree("list", "", names), low.field(node, "body"), node)
    return call("set", tree, at=node) if node.type == "set_comprehension" and _is_totalled(node) else tree


def _is_totalled(node: Node) -> bool:
    """Here it matters that a set drops duplicates."""
    around = node.parent and node.parent.parent
    return around is not None and around.type == "call" and name_of(around, "function") in ("sum", "len")


def _assignment(low: Lowering, node: Node) -> Tree:
    value = low.field(node, "right")
    return NOTHING if value is NOTHING else common.declared(low.field(node, "left"), value, node)


def _slice(low: Lowering, node: Node) -> Tree:
    """`[:3]` is `[0:3]`, and not `[3:]`."""
    start = [Tree("num", "0")] if node.children[0].type == ":" else []
    return Tree("other", "slice", [*start, *low.kids(node)], node)


def _named(low: Lowering, node: Node) -> Tree:
    name = node.child_by_field_name("name")
    return common.declared(low(name), low.field(node, "value"), node)


def _nested(low: Lowering, node: Node) -> Tree:
    return common.declared(Tree("name", name_of(node)), _function(low, node), node)


_HANDLERS: dict[str, common.Handler] = {
    **common.COMMON,
    **dict.fromkeys((*_IMPORTS, "pass_statement", "global_statement", "nonlocal_statement"), common.ignored),
    **dict.fromkeys(("list", "tuple", "set", "expression_list", "pattern_list"), common.holding("list")),
    **dict.fromkeys(("list_comprehension", "set_comprehension", "generator_expression"), _comprehension),
    **dict.fromkeys(("if_clause", "list_splat", "dictionary_splat", "as_pattern"), common.inner),
    "await": common.awaited,
    **dict.fromkeys(("with_statement", "with_clause", "with_item"), common.holding("block")),
    "dictionary_comprehension": _comprehension,
    "tuple_pattern": common.holding("list"),
    "identifier": _name,
    "dotted_name": _dotted,
    "integer": common.numeral,
    "float": common.numeral,
    "none": common.fixed("null"),
    "string": _string,
    "concatenated_string": lambda low, node: Tree("text", "", low.kids(node), node),
    "attribute": common.member("object", "attribute"),
    "subscript": common.indexed("value", "subscript"),
    "slice": _slice,
    "call": _call,
    "keyword_argument": lambda low, node: Tree("kw", name_of(node), [low.field(node, "value")], node),
    "dictionary": common.holding("map"),
    "pair": lambda low, node: common.entry(low.field(node, "key"), low.field(node, "value"), node),
    "binary_operator": common.binary,
    "boolean_operator": common.binary,
    "comparison_operator": _comparison,
    "not_operator": common.unary,
    "unary_operator": common.unary,
    "conditional_expression": _conditional,
    "lambda": _function,
    "named_expression": _named,
    "assignment": _assignment,
    "augmented_assignment": common.assigning,
    "expression_statement": _statement,
    "if_statement": _if,
    "else_clause": common.only("body"),
    "match_statement": _match,
    "for_statement": _for,
    "try_statement": _try,
    "raise_statement": lambda low, node: Tree("throw", "", low.kids(node)[:1], node),
    "assert_statement": common.assertion,
    "delete_statement": lambda low, node: call("delete", *low.kids(node), at=node),
    "function_definition": _nested,
    "decorated_definition": common.only("definition"),
    "class_definition": common.only("body"),
}

LANGUAGE = common.Language(_HANDLERS, _define, _imports)
