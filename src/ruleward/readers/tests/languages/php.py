"""PHP: PHPUnit, Pest and phpspec."""

import re

from tree_sitter import Node

from ruleward.model.words import table
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import NOTHING, Code, arguments, bare, name_of
from ruleward.readers.tests.dialect import Dialect, Lookup, Row, Rows
from ruleward.readers.tests.groups import rows_of
from ruleward.readers.tests.lowering import Lowering, child, children
from ruleward.readers.tests.values import items_of

_ANNOTATION = re.compile(r"@(test|dataProvider|before)\b[ \t]*(\w*)")


def _is_test(function: Code, owner: Code | None) -> bool:
    marks = [name_of(mark).lower() for mark in function.kids[2].kids]
    if owner is None or "hidden" in marks:
        return False
    prefixes = ("it_", "its_") if owner.text.endswith("Spec") else ("test",)
    return function.text.startswith(prefixes) or "test" in marks


def _table(mark: Code, lookup: Lookup) -> Rows | None:
    name, args = name_of(mark).lower(), arguments(mark)
    if name == "testwith" and args:
        return [Row(items_of(args[0]) or (), mark)]
    return rows_of(lookup(bare(args[0]).text)) if name == "dataprovider" and args else None


def _name(low: Lowering, node: Node) -> Code:
    return low.make("name", node, text_of(node).rpartition("\\")[2])


def _constant(low: Lowering, node: Node) -> Code:
    owner, name = low.part(node, 0), text_of(child(node, -1))
    return owner if name == "class" else low.make("attr", node, name, [owner])


def _new(low: Lowering, node: Node) -> Code:
    return low.make("call", node, "", [low.part(node, 0), *low.each(to.first(node, "arguments"))])


def _marks(low: Lowering, node: Node) -> list[Code]:
    marks = [_new(low, mark) for group in children(child(node, "attributes")) for mark in children(group)]
    above = node.prev_named_sibling
    for name, value in _ANNOTATION.findall(text_of(above) if above and above.type == "comment" else ""):
        marks.append(Code("call", "", (Code("name", name), Code("str", value))))
    hidden = text_of(to.first(node, "visibility_modifier")) in ("private", "protected")
    return [*marks, Code("name", "hidden")] if hidden else marks


def _class(low: Lowering, node: Node) -> Code:
    return low.type(node, text_of(child(node, "name")), (), low.part(node, "body"), _marks(low, node))


def _function(low: Lowering, node: Node) -> Code:
    params = low.each(child(node, "parameters"))
    return low.function(node, text_of(child(node, "name")), params, low.part(node, "body"), _marks(low, node))


def _foreach(low: Lowering, node: Node) -> Code:
    target = child(node, 1)
    keyed = target is not None and target.type == "pair"
    pattern = low.make("list", node, "", low.each(target)) if keyed else low(target)
    return low.make("loop", node, "keyed" if keyed else "", (pattern, low.part(node, 0), low.part(node, -1)))


def _catch(low: Lowering, node: Node) -> Code:
    error = _name(low, child(node, "type") or node) if child(node, "type") else NOTHING
    return low.make("catch", node, "", (low.part(node, "name"), error, low.part(node, "body")))


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "php_tag namespace_use_declaration property_declaration declare_statement": to.ignored,
            "name qualified_name variable_name relative_scope": _name,
            "integer float": to.number,
            "string encapsed_string": to.string,
            "boolean null": to.constant,
            "parenthesized_expression expression_statement": to.inner(),
            "cast_expression finally_clause namespace_definition": to.inner(-1),
            "simple_parameter": to.inner("name"),
            "member_access_expression nullsafe_member_access_expression": to.member("object", "name"),
            "class_constant_access_expression": _constant,
            "subscript_expression": to.parts("index", 0, 1),
            "function_call_expression": to.call("function", "arguments"),
            "member_call_expression nullsafe_member_call_expression": to.method(
                "object", "name", "arguments"
            ),
            "scoped_call_expression": to.method("scope", "name", "arguments"),
            "object_creation_expression": _new,
            "argument array_element_initializer": to.argument,
            "array_creation_expression list_literal": to.sequence("list"),
            "unary_op_expression": to.unary,
            "binary_expression": to.binary,
            "assignment_expression augmented_assignment_expression": to.assignment("left", "right"),
            "const_element": to.assignment(0, 1, "let"),
            "update_expression": to.update,
            "class_declaration trait_declaration": _class,
            "method_declaration function_definition anonymous_function arrow_function": _function,
            "compound_statement declaration_list ERROR": to.block,
            "if_statement": to.branches,
            "conditional_expression": to.parts("if", "condition", "body", "alternative"),
            "switch_block match_block": to.sequence("maybe"),
            "foreach_statement": _foreach,
            "for_statement while_statement do_statement": to.repeat,
            "try_statement": to.sequence("try"),
            "catch_clause": _catch,
            "throw_expression": to.sequence("throw"),
            "return_statement": to.sequence("return"),
            "yield_expression": to.sequence("yield"),
            "continue_statement break_statement": to.sequence("continue"),
        }
    ),
    comment_marks=(b"//", b"/*", b"#"),
    is_test=_is_test,
    table=_table,
    test_calls=table("it test todo"),
    suite_calls=table("describe"),
    declaring_stores=1,
)
