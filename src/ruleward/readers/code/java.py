"""Java."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ruleward.readers.code import lowering as common
from ruleward.readers.code.lowering import Definition, Import, Lowering, name_of, of_type, parts
from ruleward.readers.code.tree import NOTHING, Span, Tree, call
from ruleward.readers.common.syntax import line_of, text_of

_CLASSES = ("class_declaration", "interface_declaration", "record_declaration", "enum_declaration")
_METHODS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
_NUMBERS = ("decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal")
_SILENT = ("package_declaration", "import_declaration", "annotation_type_declaration", "module_declaration")
# A switch that stands in one of these is a statement, and anywhere else a value.
_HOLD_STATEMENTS = (
    "block",
    "constructor_body",
    "switch_block_statement_group",
    "labeled_statement",
    "if_statement",
)


def _define(node: Node) -> Iterable[Definition | Node] | None:
    name = name_of(node)
    if node.type in _CLASSES:
        members = [*parts(node.child_by_field_name("parameters")), *parts(node.child_by_field_name("body"))]
        defined = Definition(name, "class", node, lambda low: Tree("block", "", _marks(low, node)), members)
        return [defined._replace(kind="enum") if node.type == "enum_declaration" else defined]
    if node.type in _METHODS:
        return [Definition(name, "function", node, lambda low: _function(low, node))]
    if node.type in ("field_declaration", "constant_declaration"):
        return [_field(node, item) for item in node.children_by_field_name("declarator")]
    if node.type == "formal_parameter":  # of a record
        return [_field(node, node)]
    if node.type == "enum_constant":
        return [Definition(name, "constant", node, lambda low: _enum_constant(low, node))]
    if node.type == "enum_body_declarations":
        return parts(node)
    return [] if node.type in _SILENT else None


def _field(node: Node, declarator: Node) -> Definition:
    name = name_of(declarator)
    static = any(child.type == "static" for held in of_type(node, "modifiers") for child in held.children)

    def lower(low: Lowering) -> Tree:
        return common.holder(name, _marks(low, node), low.field(declarator, "value"), declarator)

    return Definition(
        name, "constant" if static or node.type == "constant_declaration" else "field", node, lower
    )


def _enum_constant(low: Lowering, node: Node) -> Tree:
    values = [*low.kids(node.child_by_field_name("arguments")), *low.kids(node.child_by_field_name("body"))]
    value = (
        NOTHING if not values else values[0] if len(values) == 1 else call(name_of(node), *values, at=node)
    )
    return common.holder(name_of(node), [], value, node)


def _imports(root: Node) -> Iterator[Import]:
    for node in of_type(root, "import_declaration"):
        path = text_of(parts(node)[0])
        module, _, name = (path, "", "*") if of_type(node, "asterisk") else path.rpartition(".")
        yield name, module, name


def _marks(low: Lowering, node: Node) -> list[Tree]:
    held = [item for modifiers in of_type(node, "modifiers") for item in parts(modifiers)]
    return [common.mark(low(item), item) for item in held]


def _annotation(low: Lowering, node: Node) -> Tree:
    arguments = low.kids(node.child_by_field_name("arguments"))
    # `@Max(5)` is short for `@Max(value = 5)`.
    arguments = [tree.kids[0] if (tree.op, tree.value) == ("kw", "value") else tree for tree in arguments]
    return Tree("call", "", [common.type_name(node.child_by_field_name("name")), *arguments], node)


def _function(low: Lowering, node: Node) -> Tree:
    given = node.child_by_field_name("parameters")
    names = [given] if given and given.type == "identifier" else parts(given)
    head = [Tree("param", name_of(item) or text_of(item), _marks(low, item), item) for item in names]
    return common.function([*_marks(low, node), *head], low.field(node, "body"), node)


def _invocation(low: Lowering, node: Node) -> Tree:
    owner, name = node.child_by_field_name("object"), node.child_by_field_name("name")
    callee = Tree("attr", text_of(name), [low(owner)], name) if owner else low(name)
    return Tree("call", "", [callee, *low.kids(node.child_by_field_name("arguments"))], node)


def _creation(low: Lowering, node: Node) -> Tree:
    methods = [tree for body in of_type(node, "class_body") for tree in low.kids(body)]
    arguments = low.kids(node.child_by_field_name("arguments"))
    return Tree(
        "call", "new", [common.type_name(node.child_by_field_name("type")), *arguments, *methods], node
    )


def _reference(low: Lowering, node: Node) -> Tree:
    """`Order::isPaid` is `it -> it.isPaid()`, and `this::accepts` is `it -> this.accepts(it)`."""
    owner, name, it = common.inner(low, node), text_of(node).rpartition(":")[2].strip(), Tree("name", "it")
    on_each = owner.last[:1].isupper() and not owner.last.isupper()
    invoked = [Tree("attr", name, [it])] if on_each else [Tree("attr", name, [owner]), it]
    return common.function([Tree("param", "it")], Tree("call", "", invoked, node), node)


def _switch(low: Lowering, node: Node) -> Tree:
    subject, groups = low.field(node, "condition"), parts(node.child_by_field_name("body"))
    cases = [
        (
            _label(low, subject, group),
            low.all(child for child in parts(group) if child.type != "switch_label"),
        )
        for group in groups
    ]
    falls = any(group.type != "switch_rule" for group in groups)
    if node.parent and node.parent.type in _HOLD_STATEMENTS:
        return common.switch(cases, node, falls)
    if not falls:
        cases = [(test, [common.function([], step, node).kids[0] for step in body]) for test, body in cases]
    return Tree("inline", "", [common.switch(cases, node, falls)], node)


def _label(low: Lowering, subject: Tree, group: Node) -> Tree | None:
    labels = of_type(group, "switch_label")
    tests = [
        Tree("bin", "==", [subject, low(value)], Span(line_of(value), f"case {text_of(value)}"))
        for label in labels
        for value in parts(label)
        if value.type != "guard"
    ]
    guards = [common.inner(low, guard) for label in labels for guard in of_type(label, "guard")]
    return common.any_of("and", [common.any_of("or", tests), *guards]) if tests else None


def _for(low: Lowering, node: Node) -> Tree:
    if node.type == "enhanced_for_statement":
        return common.loop(node, low.field(node, "body"), low.field(node, "name"), low.field(node, "value"))
    return Tree("block", "", [low.field(node, "init"), common.repeating(low, node)], node)


def _try(low: Lowering, node: Node) -> Tree:
    handlers = [clause.child_by_field_name("body") for clause in of_type(node, "catch_clause")]
    opened = low.kids(node.child_by_field_name("resources"))
    return Tree("block", "", [*opened, common.attempt(low, node, handlers, of_type(node, "finally_clause"))])


def _declarator(low: Lowering, node: Node) -> Tree:
    return common.declared(low.field(node, "name"), low.field(node, "value"), node)


def _locals(low: Lowering, node: Node) -> Tree:
    return Tree("block", "", low.all(node.children_by_field_name("declarator")), node)


def _instance_of(low: Lowering, node: Node) -> Tree:
    kind = common.type_name(node.child_by_field_name("right"))
    subject = low.field(node, "left")
    common.binding(low, node, subject)
    return Tree("bin", "instanceof", [subject, kind], node)


_HANDLERS: dict[str, common.Handler] = {
    **common.COMMON,
    **dict.fromkeys(_NUMBERS, common.numeral),
    **dict.fromkeys((*_METHODS, "lambda_expression"), _function),
    **dict.fromkeys(
        ("constructor_body", "static_initializer", "synchronized_statement"), common.holding("block")
    ),
    **dict.fromkeys(("array_initializer", "element_value_array_initializer"), common.holding("list")),
    **dict.fromkeys(("type_identifier", "generic_type", "class_literal"), lambda low, n: _type(n)),
    "string_literal": common.quoted,
    "character_literal": common.quoted,
    "super": common.leaf("name"),
    "field_access": common.member("object", "field"),
    "array_access": common.indexed("array", "index"),
    "array_creation_expression": common.only("value"),
    "method_invocation": _invocation,
    "method_reference": _reference,
    "object_creation_expression": _creation,
    "annotation": _annotation,
    "marker_annotation": _annotation,
    "element_value_pair": lambda low, node: Tree(
        "kw", name_of(node, "key"), [low.field(node, "value")], node
    ),
    "instanceof_expression": _instance_of,
    "local_variable_declaration": _locals,
    "field_declaration": _locals,
    "variable_declarator": _declarator,
    "resource": _declarator,
    "switch_expression": _switch,
    "yield_statement": common.holding("return"),
    "for_statement": _for,
    "enhanced_for_statement": _for,
    "try_statement": _try,
    "try_with_resources_statement": _try,
    "assert_statement": common.assertion,
}


def _type(node: Node) -> Tree:
    return common.type_name(parts(node)[0] if node.type == "class_literal" else node)


LANGUAGE = common.Language(_HANDLERS, _define, _imports)
