"""C#."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ruleward.readers.code import lowering as common
from ruleward.readers.code.lowering import Definition, Import, Lowering, name_of, of_type, parts
from ruleward.readers.code.tree import NOTHING, TRUE, Span, Tree
from ruleward.readers.code.words import is_shouted
from ruleward.readers.common.syntax import line_of, text_of

_CLASSES = ("class_declaration", "struct_declaration", "record_declaration", "interface_declaration")
_METHODS = ("method_declaration", "constructor_declaration", "operator_declaration")
_SPACES = ("namespace_declaration", "file_scoped_namespace_declaration", "preproc_if", "preproc_else")
_STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal", "character_literal")
_SILENT = ("using_directive", "identifier", "qualified_name", "global_attribute", "delegate_declaration")


def _define(node: Node) -> Iterable[Definition | Node] | None:
    name, body = name_of(node), node.child_by_field_name("body")
    if node.type in _SPACES:
        return parts(body or node)
    if node.type in _CLASSES:
        members = [*(item for held in of_type(node, "parameter_list") for item in parts(held)), *parts(body)]
        return [
            Definition(name, "class", node, lambda low: Tree("block", "", _marks(low, node), node), members)
        ]
    if node.type == "enum_declaration":
        return [Definition(name, "enum", node, lambda low: NOTHING, parts(body))]
    if node.type == "property_declaration" and _fixed_value(node):
        return [_field(node, node)]
    if node.type in _METHODS or (node.type == "property_declaration" and _bodies(node)):
        return [
            Definition(name or name_of(node, "operator"), "function", node, lambda low: _function(low, node))
        ]
    if node.type == "field_declaration":
        declared = of_type(of_type(node, "variable_declaration")[0], "variable_declarator")
        return [_field(node, item) for item in declared]
    if node.type in ("property_declaration", "parameter", "enum_member_declaration"):
        return [_field(node, node)]
    return [] if node.type in _SILENT else None


def _field(node: Node, declarator: Node) -> Definition:
    name, modifiers = name_of(declarator), {text_of(item) for item in of_type(node, "modifier")}
    fixed = node.type == "enum_member_declaration" or bool(modifiers & {"const", "static"})

    def lower(low: Lowering) -> Tree:
        value = _after_equals(declarator) or _fixed_value(node)
        return common.holder(name, _marks(low, node), low(value), declarator)

    return Definition(name, "constant" if fixed else "field", node, lower)


def _after_equals(node: Node) -> Node | None:
    return parts(node)[-1] if any(child.type == "=" for child in node.children) else None


def _fixed_value(node: Node) -> Node | None:
    """`static decimal Limit => 500m;` is a constant."""
    is_static = any(text_of(item) == "static" for item in of_type(node, "modifier"))
    given = [value for arrow in of_type(node, "arrow_expression_clause") for value in parts(arrow)]
    return given[0] if is_static and given and given[0].type.endswith("_literal") else None


def _bodies(node: Node) -> list[Node]:
    """The code of a computed property."""
    accessors = parts(node.child_by_field_name("accessors"))
    written = [body for accessor in accessors if (body := accessor.child_by_field_name("body"))]
    return written or of_type(node, "arrow_expression_clause")


def _imports(root: Node) -> Iterator[Import]:
    for node in of_type(root, "using_directive"):
        module, _, last = text_of(parts(node)[-1]).rpartition(".")
        yield (name_of(node), module, last) if name_of(node) else ("*", text_of(parts(node)[-1]), "*")


def _marks(low: Lowering, node: Node) -> list[Tree]:
    held = [
        item for attributes in of_type(node, "attribute_list") for item in of_type(attributes, "attribute")
    ]
    return [common.mark(_creation(low, item), item) for item in held]


def _function(low: Lowering, node: Node) -> Tree:
    given = node.child_by_field_name("parameters")
    names = [given] if given and given.type == "implicit_parameter" else parts(given)
    head = [
        Tree("param", name_of(item) or text_of(item), [*_marks(low, item), *low.all(_default(item))], item)
        for item in names
    ]
    bodies = low.all(node.children_by_field_name("body") or _bodies(node) or of_type(node, "block"))
    if len(bodies) > 1:  # a getter and a setter
        bodies = [Tree("block", "", [common.function([], body, node) for body in bodies])]
    return common.function([*_marks(low, node), *head], bodies[0] if bodies else NOTHING, node)


def _default(parameter: Node) -> list[Node]:
    value = _after_equals(parameter)
    return [value] if value else []


def _argument(low: Lowering, node: Node) -> Tree:
    value, name = common.trailing(low, node), name_of(node)
    if value.op == "assign" and node.type == "attribute_argument":
        return Tree("kw", value.kids[0].value, value.kids[1:], node)
    return Tree("kw", name, [value], node) if name else value


def _invocation(low: Lowering, node: Node) -> Tree:
    callee, arguments = low.field(node, "function"), low.kids(node.child_by_field_name("arguments"))
    return Tree("call", "", [callee, *arguments], node)


def _creation(low: Lowering, node: Node) -> Tree:
    kind = common.type_name(node.child_by_field_name("type") or node.child_by_field_name("name"))
    arguments = [
        tree for held in of_type(node, "argument_list", "attribute_argument_list") for tree in low.kids(held)
    ]
    filled = low.all(of_type(node, "initializer_expression"))
    if filled and not arguments and filled[0].op == "list":
        return filled[0]
    return Tree("call", "new", [kind, *arguments, *(tree for held in filled for tree in held.kids)], node)


def _assignment(low: Lowering, node: Node) -> Tree:
    tree = common.assigning(low, node)
    declares = of_type(node, "declaration_expression")  # `var (net, tax) = Split(total)`
    return common.declared(tree.kids[0], tree.kids[1], node) if declares else tree


def _initializer(low: Lowering, node: Node) -> Tree:
    entries = [_entry(tree) if tree.op == "assign" else tree for tree in low.kids(node)]
    return Tree("map" if any(tree.op in ("kw", "pair") for tree in entries) else "list", "", entries, node)


def _entry(assigned: Tree) -> Tree:
    key, value = assigned.kids
    key = key.kids[1] if key.op == "index" else Tree("str", key.value)
    return (
        Tree("kw", key.value, [value], assigned.at)
        if key.op == "str"
        else Tree("pair", "", [key, value], assigned.at)
    )


def _anonymous(low: Lowering, node: Node) -> Tree:
    entries, name = [], ""
    for child in parts(node):
        if child.next_sibling and child.next_sibling.type == "=":
            name = text_of(child)
        else:
            value = low(child)
            entries.append(
                Tree("kw", name or value.last, [value], Span(line_of(child), f"{name} = {value.quote}"))
            )
            name = ""
    return Tree("map", "", entries, node)


def _member(low: Lowering, node: Node) -> Tree:
    owner = low.subject if node.type == "member_binding_expression" else low.field(node, "expression")
    return Tree("attr", name_of(node).partition("<")[0], [owner], node)


def _element(low: Lowering, node: Node) -> Tree:
    keys = low.kids(node.child_by_field_name("subscript") or node)
    owner = low.subject if node.type == "element_binding_expression" else low.field(node, "expression")
    return Tree("index", "", [owner, keys[0] if keys else NOTHING], node)


def _conditional_access(low: Lowering, node: Node) -> Tree:
    return low.against(common.inner(low, node), parts(node)[-1]).placed(node)


def _interpolated(low: Lowering, node: Node) -> Tree:
    pieces = [
        Tree("str", common.unescaped(text_of(child)), at=child)
        if child.type == "string_content"
        else low(next((item for item in parts(child) if not item.type.startswith("interpolation_")), None))
        for child in of_type(node, "string_content", "interpolation")
    ]
    return common.joined(pieces, node)


def _compared(low: Lowering, node: Node) -> Tree:
    sign = node.children[0].type if node.type == "relational_pattern" else "=="
    named = parts(node)[0] if node.parent and node.parent.type == "negated_pattern" else node
    if named.type == "identifier" and not is_shouted(text_of(named)):  # `is not Refund`
        return Tree("bin", "instanceof", [low.subject, common.type_name(named)], node)
    at = Span(line_of(node), f"{low.subject.quote} is {text_of(node)}")
    return Tree("bin", sign, [low.subject, common.inner(low, node)], at)


def _typed(low: Lowering, node: Node) -> Tree:
    kind = node.child_by_field_name("type")
    common.binding(low, node, low.subject)
    tests = [Tree("bin", "instanceof", [low.subject, common.type_name(kind)], node)] if kind else []
    for item in (item for clause in of_type(node, "property_pattern_clause") for item in parts(clause)):
        name, pattern = text_of(parts(item)[0]), parts(item)[-1]
        tests.append(low.against(Tree("attr", name, [low.subject], Span(line_of(item), name)), pattern))
    return common.any_of("and", tests or [Tree("bin", "!=", [low.subject, Tree("null")], node)], node)


def _case(low: Lowering, subject: Tree, nodes: Iterable[Node]) -> Tree | None:
    tests = [low.against(subject, node) for node in nodes if node.type.endswith(("pattern", "when_clause"))]
    return common.any_of("and", tests) if tests else None


def _switch(low: Lowering, node: Node) -> Tree:
    subject = low.field(node, "value")
    cases = [
        (
            _case(low, subject, parts(section)),
            low.all(c for c in parts(section) if c.type.endswith(("statement", "block"))),
        )
        for section in parts(node.child_by_field_name("body"))
    ]
    return common.switch(cases, node, falls=True)


def _switch_expression(low: Lowering, node: Node) -> Tree:
    subject = common.inner(low, node)
    arms = [parts(arm) for arm in of_type(node, "switch_expression_arm")]
    return common.choice([(_case(low, subject, arm[:-1]) or TRUE, low(arm[-1])) for arm in arms], node)


def _query(low: Lowering, node: Node) -> Tree:
    tree = NOTHING
    names: list[Tree] = []
    for clause in parts(node):
        names = [*names, *low.all(clause.children_by_field_name("name"))]
        if clause.type == "order_by_clause":
            for at, key in enumerate(parts(clause)):
                descends = key.next_sibling is not None and key.next_sibling.type == "descending"
                verb = ("ThenBy" if at else "OrderBy") + "Descending" * descends
                tree = common.each(tree, verb, Tree("list", "", names), low(key), clause)
            continue
        verb = "filter" if clause.type == "where_clause" else "map"
        body = common.trailing(low, clause)
        tree = body if tree is NOTHING else common.each(tree, verb, Tree("list", "", names), body, clause)
    return tree


def _for(low: Lowering, node: Node) -> Tree:
    if node.type == "foreach_statement":
        return common.loop(node, low.field(node, "body"), low.field(node, "left"), low.field(node, "right"))
    return Tree("block", "", [low.field(node, "initializer"), common.repeating(low, node)], node)


def _try(low: Lowering, node: Node) -> Tree:
    handlers = [clause.child_by_field_name("body") for clause in of_type(node, "catch_clause")]
    return common.attempt(low, node, handlers, of_type(node, "finally_clause"))


_HANDLERS: dict[str, common.Handler] = {
    **common.COMMON,
    **dict.fromkeys(_STRINGS, common.quoted),
    **dict.fromkeys(("integer_literal", "real_literal"), common.numeral),
    **dict.fromkeys(("prefix_unary_expression", "postfix_unary_expression"), common.unary),
    **dict.fromkeys(("argument", "attribute_argument"), _argument),
    **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), _creation),
    **dict.fromkeys(("member_access_expression", "member_binding_expression"), _member),
    **dict.fromkeys(("element_access_expression", "element_binding_expression"), _element),
    **dict.fromkeys(("lambda_expression", "anonymous_method_expression"), _function),
    **dict.fromkeys(
        ("generic_name", "predefined_type", "qualified_name"), lambda low, n: common.type_name(n)
    ),
    **dict.fromkeys(("collection_expression", "tuple_expression", "tuple_pattern"), common.holding("list")),
    **dict.fromkeys(
        ("collection_element", "expression_element", "spread_element", "when_clause"), common.inner
    ),
    **dict.fromkeys(("arrow_expression_clause", "as_expression", "parenthesized_pattern"), common.inner),
    **dict.fromkeys(("array_creation_expression", "implicit_array_creation_expression"), common.trailing),
    **dict.fromkeys(
        ("global_statement", "local_declaration_statement", "declaration_expression"), common.trailing
    ),
    **dict.fromkeys(("using_statement", "lock_statement", "checked_statement"), common.holding("block")),
    **dict.fromkeys(("constant_pattern", "relational_pattern"), _compared),
    **dict.fromkeys(("declaration_pattern", "recursive_pattern", "type_pattern"), _typed),
    **dict.fromkeys(("and_pattern", "or_pattern"), common.binary),
    "negated_pattern": common.holding("not"),
    "discard": common.fixed("bool", "true"),
    "is_pattern_expression": _conditional_access,
    "is_expression": lambda low, node: Tree("bin", "instanceof", low.kids(node), node),
    "boolean_literal": common.leaf("bool"),
    "interpolated_string_expression": _interpolated,
    "assignment_expression": _assignment,
    "invocation_expression": _invocation,
    "initializer_expression": _initializer,
    "anonymous_object_creation_expression": _anonymous,
    "conditional_access_expression": _conditional_access,
    "conditional_expression": common.branching("cond"),
    "throw_expression": common.holding("throw"),
    "variable_declaration": lambda low, node: Tree(
        "block", "", low.all(of_type(node, "variable_declarator"))
    ),
    "variable_declarator": lambda low, n: common.declared(common.inner(low, n), low(_after_equals(n)), n),
    "local_function_statement": lambda low, n: common.declared(low.field(n, "name"), _function(low, n), n),
    "switch_statement": _switch,
    "switch_expression": _switch_expression,
    "query_expression": _query,
    "for_statement": _for,
    "foreach_statement": _for,
    "try_statement": _try,
}

LANGUAGE = common.Language(_HANDLERS, _define, _imports)
