"""Kotlin: JUnit, TestNG, kotlin.test and Kotest."""

from tree_sitter import Node

from ruleward.model.words import table
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import NOTHING, UNKNOWN, Code, arguments, name_of
from ruleward.readers.tests.dialect import Dialect
from ruleward.readers.tests.languages import java
from ruleward.readers.tests.lowering import Lowering, child, children


def _identifier(low: Lowering, node: Node) -> Code:
    text = text_of(node)
    return low.make("const" if text in ("true", "false", "null") else "name", node, text.strip("`"))


def _type(low: Lowering, node: Node) -> Code:
    return low.make("name", node, text_of(node).partition("<")[0].rpartition(".")[2])


def _navigation(low: Lowering, node: Node) -> Code:
    owner, name = low.part(node, 0), text_of(child(node, -1))
    return owner if name in ("class", "java") else low.make("attr", node, name.strip("`"), [owner])


def _call(low: Lowering, node: Node) -> Code:
    callee = low.part(node, 0)
    values, block = to.first(node, "value_arguments"), to.first(node, "annotated_lambda")
    args = low.each(values) + ([low.part(block, -1)] if block else [])
    if callee.kind == "call" and values is None:  # f(a) { ... }
        return low.make("call", node, "", [*callee.kids, *args])
    return low.make("call", node, "", [callee, *_error_type(callee, to.first(node, "type_arguments")), *args])


def _error_type(callee: Code, types: Node | None) -> list[Code]:
    raises = types is not None and ("Throw" in callee.text or "Fails" in callee.text)
    return [Code("name", text_of(types).strip("<>").rpartition(".")[2])] if raises else []


def _binary(low: Lowering, node: Node) -> Code:
    """The grammar reads `assertThrows<E> { ... }` as two comparisons."""
    left, right = child(node, 0), child(node, -1)
    if left is None or right is None or (left.type, right.type) != ("binary_expression", "lambda_literal"):
        return to.binary(low, node)
    callee = low.part(left, 0)
    return low.make("call", node, "", [callee, *_error_type(callee, child(left, -1)), low(right)])


def _infix(low: Lowering, node: Node) -> Code:
    left, name, right = low.part(node, 0), text_of(child(node, 1)), low.part(node, -1)
    if name == "to":
        return low.make("list", node, "", (left, right))
    return low.make("call", node, "", [low.make("attr", node, name, [left]), right])


def _marks(low: Lowering, node: Node) -> list[Code]:
    return [low.part(mark, -1) for mark in to.typed(to.first(node, "modifiers"), "annotation")]


def _class(low: Lowering, node: Node) -> Code:
    bases = [low.part(base, 0) for base in children(to.first(node, "delegation_specifiers"))]
    members = [arg.kids[1] for base in bases for arg in arguments(base) if arg.kind == "func"]  # Kotest
    for member in children(to.first(node, "class_body")):
        shared = member.type == "companion_object"
        members += low.each(to.first(member, "class_body")) if shared else [low(member)]
    names = [Code("name", name_of(base)) for base in bases]
    body = low.make("block", node, "", members)
    return low.type(node, text_of(child(node, "name")).strip("`"), names, body, _marks(low, node))


def _function(low: Lowering, node: Node) -> Code:
    params = [low.part(kid, 0) for kid in to.typed(to.first(node, "function_value_parameters"), "parameter")]
    body = low(to.first(node, "function_body"))
    return low.function(node, text_of(child(node, "name")).strip("`"), params, body, _marks(low, node))


def _lambda(low: Lowering, node: Node) -> Code:
    statements = [low(kid) for kid in children(node) if kid.type != "lambda_parameters"]
    params = low.each(to.first(node, "lambda_parameters"))
    return low.function(node, "", params, low.make("block", node, "", statements))


def _property(low: Lowering, node: Node) -> Code:
    target = to.first(node, "variable_declaration", "multi_variable_declaration")
    last = child(node, -1)
    return low.assign(node, "let", low(target), UNKNOWN if last == target else low(last))


def _catch(low: Lowering, node: Node) -> Code:
    return low.make(
        "catch", node, "", (low(to.first(node, "identifier")), low.part(node, -2), low.part(node, -1))
    )


def _when(low: Lowering, node: Node) -> Code:
    cases = low.make("maybe", node, "", [low.part(entry, -1) for entry in to.typed(node, "when_entry")])
    subject = to.first(node, "when_subject")
    return low.make("block", node, "", (low.part(subject, -1) if subject else NOTHING, cases))


def _is(low: Lowering, node: Node) -> Code:
    test = low.make("op", node, "instanceof", (low.part(node, 0), low.part(node, -1)))
    return low.make("not", node, "", [test]) if any(kid.type == "!is" for kid in node.children) else test


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "import package_header": to.ignored,
            "identifier": _identifier,
            "this_expression": to.name,
            "user_type": _type,
            "number_literal float_literal": to.number,
            "string_literal multiline_string_literal": to.string,
            "character_literal": lambda low, node: low.make("str", node, text_of(node)[1:-1]),
            "parenthesized_expression interpolation as_expression variable_declaration": to.inner(),
            "function_body anonymous_initializer finally_block annotated_expression": to.inner(-1),
            "navigation_expression": _navigation,
            "index_expression": to.parts("index", 0, 1),
            "call_expression constructor_invocation": _call,
            "infix_expression": _infix,
            "value_argument": to.argument,
            "collection_literal multi_variable_declaration": to.sequence("list"),
            "unary_expression": to.unary,
            "binary_expression": _binary,
            "is_expression": _is,
            "property_declaration": _property,
            "assignment": to.assignment("left", "right"),
            "class_declaration object_declaration": _class,
            "function_declaration": _function,
            "lambda_literal": _lambda,
            "block ERROR": to.block,
            "if_expression": to.parts("if", 0, 1, 2),
            "when_expression": _when,
            "for_statement": to.parts("loop", 0, 1, -1),
            "while_statement do_while_statement": to.repeat,
            "try_expression": to.sequence("try"),
            "catch_block": _catch,
            "throw_expression": to.sequence("throw"),
            "return_expression": to.sequence("return"),
        }
    ),
    is_test=java.is_test,
    table=java.table_of,
    test_calls=table("test it should scenario Then then"),
    suite_calls=table("describe context feature Given given When when And"),
    bare_stops=table("todo"),
)
