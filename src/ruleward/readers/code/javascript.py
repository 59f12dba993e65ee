"""JavaScript and TypeScript, with JSX."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ruleward.readers.code import lowering as common
from ruleward.readers.code.lowering import Definition, Import, Lowering, name_of, of_type, parts
from ruleward.readers.code.tree import NOTHING, Span, Tree
from ruleward.readers.code.words import is_shouted
from ruleward.readers.common.syntax import line_of, text_of, walk

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration", "method_definition")
_CLASSES = ("class_declaration", "abstract_class_declaration", "class", "interface_declaration")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_SILENT = ("import_statement", "decorator", "ambient_declaration", "function_signature", "method_signature")
# Attributes that only say how an element looks.
_LOOKS = frozenset({"className", "class", "style", "sx", "key", "variant", "color", "size", "icon"})


def _define(node: Node) -> Iterable[Definition | Node] | None:
    exported = node.child_by_field_name("declaration") or node.child_by_field_name("value")
    defined = (exported or node) if node.type == "export_statement" else node
    kind, name = defined.type, name_of(defined) or name_of(defined, "property") or "default"
    if kind in _SILENT or kind == "export_statement":
        return []
    if kind in _DECLARED_FUNCTIONS or kind in _FUNCTIONS:
        first = next(iter(_decorators(node)), None)
        return [Definition(name, "function", node, lambda low: _function(low, defined), first=first)]
    if kind in _CLASSES:
        members = parts(defined.child_by_field_name("body"))
        return [Definition(name, "class", node, lambda low: _head(low, node, defined), members)]
    if kind in ("enum_declaration", "type_alias_declaration"):
        return _type(node, defined, name)
    if kind in _FIELDS or kind == "pair":
        return [_variable(name_of(node, "key").strip("'\"") or name, node, node)]
    if kind in ("enum_assignment", "property_identifier", "string"):
        return [_member(node)]
    declarators = of_type(defined, "variable_declarator") if kind in _VARIABLES else []
    if declarators and all(map(_required, declarators)):
        return []
    if declarators and all(name_of(item).replace("$", "_").isidentifier() for item in declarators):
        return [
            _variable(name_of(item), node if len(declarators) == 1 else item, item) for item in declarators
        ]
    space = parts(defined)[0] if kind == "expression_statement" and parts(defined) else defined
    return parts(space.child_by_field_name("body")) if space.type == "internal_module" else _exported(defined)


def _exported(node: Node) -> Iterable[Definition | Node] | None:
    """CommonJS: `exports.LIMIT = 500`, or `module.exports = { LIMIT: 500 }`."""
    statement = parts(node)[0] if node.type == "expression_statement" else node
    target, value = name_of(statement, "left"), statement.child_by_field_name("right")
    owner, _, name = target.rpartition(".")
    if statement.type != "assignment_expression" or value is None:
        return None
    if target == "module.exports" and value.type == "object":
        return of_type(value, "pair", "method_definition", "spread_element")
    return [_variable(name, node, statement)] if owner in ("exports", "module.exports") else None


def _type(node: Node, defined: Node, name: str) -> list[Definition]:
    value = defined.child_by_field_name("value")
    if value is None:
        return [
            Definition(name, "enum", node, lambda low: NOTHING, parts(defined.child_by_field_name("body")))
        ]
    if value.type == "object_type":
        return [Definition(name, "class", node, lambda low: NOTHING, of_type(value, *_FIELDS))]
    inside = [child for child in walk(value) if not child.is_extra]
    strings = [child for child in inside if child.type == "string"]
    if value.type != "union_type" or not strings or any(child.type == "object_type" for child in inside):
        return [Definition(name, "class", node, lambda low: NOTHING)]
    return [Definition(name, "enum", node, lambda low: NOTHING, strings)]


def _member(node: Node) -> Definition:
    name = (name_of(node) or text_of(node)).strip("'\"")
    value = node if node.type == "string" else node.child_by_field_name("value")
    return Definition(name, "constant", node, lambda low: common.holder(name, [], low(value), node))


def _variable(name: str, node: Node, declarator: Node) -> Definition:
    value = declarator.child_by_field_name("value") or declarator.child_by_field_name("right")
    if value and value.type in _FUNCTIONS:
        return Definition(name, "function", node, lambda low: low(value))
    fixed = (
        declarator.type not in _FIELDS or is_shouted(name) or any(c.type == "static" for c in node.children)
    )

    def lower(low: Lowering) -> Tree:
        return common.holder(name, _marks(low, of_type(declarator, "decorator")), low(value), declarator)

    return Definition(name, "constant" if fixed else "field", node, lower)


def _imports(root: Node) -> Iterator[Import]:
    for declarator in (
        item for node in of_type(root, *_VARIABLES) for item in parts(node) if _required(item)
    ):
        target, module = parts(declarator)[0], _required(declarator)
        yield from [(text_of(target), module, "")] if target.type == "identifier" else ()
        for item in parts(target):
            yield name_of(item, "value") or text_of(item), module, name_of(item, "key") or text_of(item)
    for node in of_type(root, "import_statement", "export_statement"):
        module = name_of(node, "source")[1:-1]
        for item in walk(node) if module else ():
            if item.type in ("import_specifier", "export_specifier"):
                yield name_of(item, "alias") or name_of(item), module, name_of(item)
            elif item.type in ("import_clause", "namespace_import"):
                yield from ((text_of(local), module, "") for local in of_type(item, "identifier"))


def _required(declarator: Node) -> str:
    """The module in `= require("module")`."""
    value = name_of(declarator, "value")
    return (
        value[9:-2] if value.startswith("require(") and value.count(")") == 1 == value.endswith(")") else ""
    )


def _decorators(node: Node) -> list[Node]:
    """TypeScript's grammar puts a method's decorators beside it."""
    found: list[Node] = []
    before = node.prev_named_sibling if node.type == "method_definition" else None
    while before and (before.type == "decorator" or before.is_extra):
        found += [] if before.is_extra else [before]
        before = before.prev_named_sibling
    return [*reversed(found), *of_type(node, "decorator")]


def _marks(low: Lowering, decorators: Iterable[Node]) -> list[Tree]:
    return [common.mark(common.inner(low, node), node) for node in decorators]


def _head(low: Lowering, node: Node, defined: Node) -> Tree:
    outer = [] if node == defined else of_type(node, "decorator")
    return Tree("block", "", _marks(low, [*outer, *of_type(defined, "decorator")]), node)


def _function(low: Lowering, node: Node) -> Tree:
    given = parts(node.child_by_field_name("parameters")) or node.children_by_field_name("parameter")
    head = [tree for child in given for tree in _parameters(low, child)]
    return common.function([*_marks(low, _decorators(node)), *head], low.field(node, "body"), node)


def _parameters(low: Lowering, node: Node) -> list[Tree]:
    """Each name that a parameter binds is a parameter."""
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
    if pattern.type in ("object_pattern", "array_pattern", "rest_pattern"):
        return [tree for child in parts(pattern) for tree in _parameters(low, child)]
    if pattern.type == "pair_pattern":
        return [tree for child in pattern.children_by_field_name("value") for tree in _parameters(low, child)]
    default = node.children_by_field_name("value") or node.children_by_field_name("right")
    return [
        Tree("param", text_of(pattern), [*_marks(low, of_type(node, "decorator")), *low.all(default)], node)
    ]


def _declarator(low: Lowering, node: Node) -> Tree:
    target, value = node.child_by_field_name("name"), low.field(node, "value")
    if target is None or target.type != "object_pattern":
        return common.declared(low(target), value, node)
    return Tree("block", "", [_picked(low, item, value) for item in parts(target)], node)


def _picked(low: Lowering, item: Node, source: Tree) -> Tree:
    """`{a: b = 1} = c` is `b = c.a ?? 1`."""
    bound = item.child_by_field_name("value") or item
    target = bound.child_by_field_name("left") or bound
    value = Tree("attr", name_of(item, "key") or text_of(target), [source], item)
    if default := bound.child_by_field_name("right"):
        value = Tree("bin", "??", [value, low(default)], item)
    return common.declared(low(target), value, item)


def _call(low: Lowering, node: Node) -> Tree:
    given = node.child_by_field_name("arguments")
    arguments = [low(given)] if given and given.type == "template_string" else low.kids(given)
    callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    return Tree("call", "new" if node.type == "new_expression" else "", [low(callee), *arguments], node)


def _template(low: Lowering, node: Node) -> Tree:
    pieces = [
        common.inner(low, child)
        if child.type == "template_substitution"
        else Tree("str", text_of(child), at=child)
        for child in parts(node)
    ]
    return common.joined(pieces, node)


def _pair(low: Lowering, node: Node) -> Tree:
    key = node.child_by_field_name("key")
    named = key is not None and key.type == "property_identifier"
    return common.entry(Tree("str", text_of(key)) if named else low(key), low.field(node, "value"), node)


def _shorthand(low: Lowering, node: Node) -> Tree:
    return Tree("kw", text_of(node), [Tree("name", text_of(node), at=node)], node)


def _switch(low: Lowering, node: Node) -> Tree:
    subject = low.field(node, "value")
    cases = []
    for case in parts(node.child_by_field_name("body")):
        value = case.child_by_field_name("value")
        test = value and Tree(
            "bin", "==", [subject, low(value)], Span(line_of(case), f"case {text_of(value)}")
        )
        cases.append((test, low.all(case.children_by_field_name("body"))))
    return common.switch(cases, node, falls=True)


def _for(low: Lowering, node: Node) -> Tree:
    if node.type == "for_in_statement":
        variable = low.field(node, "left")
        if name_of(node, "operator") == "in":  # the key alone, as in Go's `for key := range`
            variable = Tree("list", "", [variable], variable.at)
        return common.loop(node, low.field(node, "body"), variable, low.field(node, "right"))
    return Tree("block", "", [low.field(node, "initializer"), common.repeating(low, node)], node)


def _try(low: Lowering, node: Node) -> Tree:
    handlers = [clause.child_by_field_name("body") for clause in of_type(node, "catch_clause")]
    return common.attempt(low, node, handlers, of_type(node, "finally_clause"))


def _attribute(low: Lowering, node: Node) -> Tree:
    name, *value = parts(node)
    if text_of(name) in _LOOKS or not value or value[0].type == "string":
        return NOTHING
    return Tree("kw", text_of(name), [low(value[0])], node)


def _markup(low: Lowering, node: Node) -> Tree:
    tag = node.child_by_field_name("name")
    return Tree("markup", "", low.all(child for child in node.named_children if child != tag), node)


def _nested(low: Lowering, node: Node) -> Tree:
    return common.declared(Tree("name", name_of(node)), _function(low, node), node)


_HANDLERS: dict[str, common.Handler] = {
    **common.COMMON,
    **dict.fromkeys(_FUNCTIONS, _function),
    **dict.fromkeys((*_VARIABLES, "statement_block", "export_statement"), common.holding("block")),
    **dict.fromkeys((*_SILENT, "type_alias_declaration", "interface_declaration"), common.ignored),
    **dict.fromkeys(("jsx_text", "jsx_closing_element", "html_character_reference"), common.ignored),
    **dict.fromkeys(("jsx_element", "jsx_opening_element", "jsx_self_closing_element"), _markup),
    **dict.fromkeys(("as_expression", "satisfies_expression", "non_null_expression"), common.inner),
    **dict.fromkeys(
        ("else_clause", "spread_element", "computed_property_name", "jsx_expression"), common.inner
    ),
    **dict.fromkeys(("array", "array_pattern", "object_pattern"), common.holding("list")),
    **dict.fromkeys(("type_annotation", "type_arguments", "type_parameters"), common.ignored),
    "type_assertion": common.trailing,
    "shorthand_property_identifier_pattern": common.leaf("name"),
    "shorthand_property_identifier": _shorthand,
    "number": common.numeral,
    "null": common.fixed("null"),
    "undefined": common.fixed("null"),
    "string": common.quoted,
    "regex": lambda low, node: Tree("call", "", [Tree("name", "RegExp"), Tree("str", text_of(node))], node),
    "template_string": _template,
    "member_expression": common.member("object", "property"),
    "subscript_expression": common.indexed("object", "index"),
    "call_expression": _call,
    "new_expression": _call,
    "object": common.holding("map"),
    "pair": _pair,
    "method_definition": lambda low, node: Tree("kw", name_of(node), [_function(low, node)], node),
    "augmented_assignment_expression": common.assigning,
    "variable_declarator": _declarator,
    "function_declaration": _nested,
    "switch_statement": _switch,
    "for_statement": _for,
    "for_in_statement": _for,
    "try_statement": _try,
    "jsx_attribute": _attribute,
}

LANGUAGE = common.Language(_HANDLERS, _define, _imports)
