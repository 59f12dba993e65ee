"""C#: xUnit, NUnit and MSTest, with FluentAssertions or Shouldly."""

from tree_sitter import Node

from ruleward.model.words import table
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import (
    ANY_ERROR,
    NOTHING,
    UNKNOWN,
    Code,
    arguments,
    bare,
    name_of,
    positional,
)
from ruleward.readers.tests.dialect import Dialect, Lookup, Row, Rows
from ruleward.readers.tests.groups import rows_of
from ruleward.readers.tests.lowering import Lowering, child, children

_TEST_MARKS = ("Fact", "Theory", "Test", "TestMethod", "TestCase", "TestCaseSource")
_ROWS = table("InlineData TestCase DataRow")
_SOURCES = table("MemberData TestCaseSource DynamicData ClassData")


def _is_test(function: Code, owner: Code | None) -> bool:
    return any(name_of(mark).endswith(_TEST_MARKS) for mark in function.kids[2].kids)


def _table(mark: Code, lookup: Lookup) -> Rows | None:
    name, args = name_of(mark), arguments(mark)
    if name in _ROWS:
        return [Row(positional(args), mark, [arg for arg in args if arg.kind == "pair"])]
    if name in _SOURCES:
        return rows_of(lookup(bare(args[0]).text)) if args else []
    return None


def _simple(node: Node | None) -> str:
    return text_of(node).partition("<")[0].rpartition(".")[2].strip()


def _member(low: Lowering, node: Node) -> Code:
    return low.make("attr", node, _simple(child(node, "name")), [low.part(node, "expression")])


def _optional(low: Lowering, node: Node) -> Code:
    """In `a?.B()` the grammar hangs `.B()` on nothing; put `a` there."""
    owner, access = low.part(node, 0), low.part(node, -1)
    link = access
    while link.kind in ("call", "attr", "index") and link.kids[0] is not NOTHING:
        link = link.kids[0]
    if link.kind == "attr":
        link.kids = (owner,)
    return access


def _call(low: Lowering, node: Node) -> Code:
    function = child(node, "function")
    callee, args = low(function), low.each(child(node, "arguments"))
    if callee.text == "nameof" and args:
        return low.make("str", node, args[0].text)
    if "Throw" in callee.text and text_of(function).endswith(">"):
        args.insert(0, Code("name", _simple_type(text_of(function))))
    return low.make("call", node, "", [callee, *args])


def _simple_type(generic: str) -> str:
    return generic.rpartition("<")[2].rstrip(">").rpartition(".")[2]


def _new(low: Lowering, node: Node) -> Code:
    args = low.each(to.first(node, "argument_list"))
    fields = low(to.first(node, "initializer_expression"))
    if fields.kids and not args and positional(fields.kids):  # a collection
        return fields
    return low.make(
        "call", node, "", [Code("name", _simple(child(node, "type")) or "new"), *args, *fields.kids]
    )


def _initializer(low: Lowering, node: Node) -> Code:
    field = to.pair("left", "right")
    items = [field(low, kid) if kid.type == "assignment_expression" else low(kid) for kid in children(node)]
    return low.make("list", node, "", items)


def _anonymous(low: Lowering, node: Node) -> Code:
    """`new { amount = 5, user }`"""
    fields, key = [], ""
    for kid in children(node):
        if kid.next_sibling is not None and kid.next_sibling.type == "=":
            key = text_of(kid)
        else:
            fields.append(low.make("pair", kid, key or _simple(kid), [low(kid)]))
            key = ""
    return low.make("list", node, "", fields)


def _marks(low: Lowering, node: Node) -> list[Code]:
    marks = []
    for mark in (mark for group in to.typed(node, "attribute_list") for mark in to.typed(group, "attribute")):
        name = Code("name", _simple(child(mark, "name")).removesuffix("Attribute"))
        marks.append(low.make("call", mark, "", [name, *low.each(to.first(mark, "attribute_argument_list"))]))
    return marks


def _option(low: Lowering, node: Node) -> Code:
    inner = to.first(node, "assignment_expression")
    return to.pair("left", "right")(low, inner) if inner else to.argument(low, node)


def _class(low: Lowering, node: Node) -> Code:
    return low.type(node, text_of(child(node, "name")), (), low.part(node, "body"), _marks(low, node))


def _function(low: Lowering, node: Node) -> Code:
    listed = child(node, "parameters")
    single = listed is not None and listed.type == "implicit_parameter"
    params = [low(listed)] if single else low.each(listed)
    body = low(child(node, "body") or child(node, "value"))
    name = "SetUp" if node.type == "constructor_declaration" else text_of(child(node, "name"))
    return low.function(node, name, params, body, _marks(low, node))


def _declarator(low: Lowering, node: Node) -> Code:
    kids = children(node)
    return low.assign(node, "let", low.part(node, 0), low(kids[-1]) if len(kids) > 1 else UNKNOWN)


def _property(low: Lowering, node: Node) -> Code:
    value = child(node, "value")
    return low.assign(node, "let", low.part(node, "name"), low(value) if value else UNKNOWN)


def _catch(low: Lowering, node: Node) -> Code:
    caught = to.first(node, "catch_declaration") or node
    error = _simple(child(caught, "type")) or "Exception"
    name = ANY_ERROR if error == "Exception" else Code("name", error)
    return low.make("catch", node, "", (low.part(caught, "name"), name, low.part(node, "body")))


def _is(low: Lowering, node: Node) -> Code:
    pattern = child(node, -1)
    negated = pattern is not None and pattern.type == "negated_pattern"
    value = low.part(pattern, 0) if pattern is not None and negated else low(pattern)
    return low.make("op", node, "!=" if negated else "==", (low.part(node, 0), value))


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "using_directive interpolation_brace modifier": to.ignored,
            "identifier this implicit_parameter predefined_type": to.name,
            "generic_name": lambda low, node: low.make("name", node, _simple(node)),
            "integer_literal real_literal": to.number,
            "string_literal verbatim_string_literal raw_string_literal": to.string,
            "interpolated_string_expression": to.string,
            "boolean_literal null_literal": to.constant,
            "parenthesized_expression expression_statement await_expression": to.inner(),
            "arrow_expression_clause": to.inner(),
            "collection_element expression_element constant_pattern typeof_expression": to.inner(),
            "finally_clause local_declaration_statement field_declaration namespace_declaration": to.inner(
                -1
            ),
            "cast_expression array_creation_expression implicit_array_creation_expression": to.inner(-1),
            "interpolation": to.inner(1),
            "parameter": to.inner("name"),
            "member_access_expression member_binding_expression": _member,
            "conditional_access_expression": _optional,
            "element_access_expression": to.parts("index", "expression", "subscript"),
            "bracketed_argument_list": to.inner(),
            "invocation_expression": _call,
            "object_creation_expression implicit_object_creation_expression": _new,
            "anonymous_object_creation_expression": _anonymous,
            "initializer_expression": _initializer,
            "argument": to.argument,
            "attribute_argument": _option,
            "collection_expression tuple_expression tuple_pattern": to.sequence("list"),
            "prefix_unary_expression postfix_unary_expression": to.unary,
            "binary_expression": to.binary,
            "is_pattern_expression": _is,
            "variable_declarator": _declarator,
            "property_declaration": _property,
            "assignment_expression": to.assignment("left", "right"),
            "class_declaration record_declaration": _class,
            "method_declaration local_function_statement constructor_declaration": _function,
            "lambda_expression": _function,
            "block declaration_list file_scoped_namespace_declaration preproc_if ERROR": to.block,
            "if_statement conditional_expression": to.conditional,
            "switch_body": to.sequence("maybe"),
            "foreach_statement": to.parts("loop", "left", "right", "body"),
            "for_statement while_statement do_statement": to.repeat,
            "try_statement": to.sequence("try"),
            "catch_clause": _catch,
            "throw_statement throw_expression": to.sequence("throw"),
            "return_statement": to.sequence("return"),
            "yield_statement": to.sequence("yield"),
            "continue_statement break_statement": to.sequence("continue"),
        }
    ),
    is_test=_is_test,
    table=_table,
)
