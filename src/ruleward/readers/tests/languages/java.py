"""Java: JUnit 3 to 5 and TestNG, with AssertJ, Hamcrest or Truth."""

import csv

from tree_sitter import Node

from ruleward.model.words import table
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import NULL, Code, arguments, bare, name_of, named, positional
from ruleward.readers.tests.dialect import Dialect, Lookup, Row, Rows
from ruleward.readers.tests.groups import rows_of
from ruleward.readers.tests.inputs import number_in
from ruleward.readers.tests.lowering import Lowering, child
from ruleward.readers.tests.values import items_of

_TEST_MARKS = table("Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property Example")
_OTHER_TABLES = table("EnumSource CsvFileSource ArgumentsSource NullSource EmptySource NullAndEmptySource")


def is_test(function: Code, owner: Code | None) -> bool:
    marks = [name_of(mark) for mark in function.kids[2].kids]
    if any(mark in _TEST_MARKS or mark.endswith("Test") for mark in marks):  # A team's own, too.
        return True
    if owner is None or marks not in ([], ["public"]):
        return False
    of_testng = marks == ["public"] and any(name_of(mark) == "Test" for mark in owner.kids[2].kids)
    return of_testng or (
        function.text.startswith("test") and any("TestCase" in b.text for b in owner.kids[0].kids)
    )


def table_of(mark: Code, lookup: Lookup) -> Rows | None:
    name, args = name_of(mark), arguments(mark)
    given = named(args, "value", "textblock") or next(iter(positional(args)), None)
    if name == "ValueSource" and args:
        values = args[0].kids[0] if args[0].kind == "pair" else args[0]
        return rows_of(values, spread=False) or [Row((values,), values)]
    if name == "CsvSource" and given is not None:
        separator = named(args, "delimiter", "delimiterstring")
        lines = items_of(given) or positional(args) or [given]
        return [row for line in lines for row in _csv(bare(line), separator.text[:1] if separator else ",")]
    if name in ("MethodSource", "FieldSource", "dataProvider"):
        return rows_of(lookup(bare(given).text)) if given is not None else []
    return [] if name in _OTHER_TABLES else None


def _csv(text: Code, separator: str) -> Rows:
    rows = []
    for offset, line in enumerate(text.text.split("\n")):
        if line.strip() and not line.lstrip().startswith("#") and separator not in ("", "'", " ", "\n", "\r"):
            cells = next(
                csv.reader([line.strip()[:10_000]], delimiter=separator, quotechar="'", skipinitialspace=True)
            )
            values = [_cell(cell.strip(), text.line + offset) for cell in cells]
            rows.append(Row(values, Code("list", "", values, text.line + offset)))
    return rows


def _cell(text: str, line: int) -> Code:
    number = number_in(Code("str", text))
    kind = "num" if number else "const" if text in ("true", "false") else "str"
    return Code(kind, number or text, (), line) if text else NULL


def _marks(low: Lowering, node: Node) -> list[Code]:
    modifiers = to.first(node, "modifiers")
    marks = [
        low.make("call", mark, "", [_last_name(child(mark, "name")), *low.each(child(mark, "arguments"))])
        for mark in to.typed(modifiers, "annotation", "marker_annotation")
    ]
    providers = [named(arguments(mark), "dataprovider") for mark in marks]
    marks += [Code("call", "", (Code("name", "dataProvider"), name)) for name in providers if name]
    public = not marks and modifiers is not None and "public" in text_of(modifiers)
    return [Code("name", "public")] if public else marks


def _last_name(node: Node | None) -> Code:
    return Code("name", text_of(node).partition("<")[0].rpartition(".")[2])


def _class(low: Lowering, node: Node) -> Code:
    parent = child(node, "superclass")
    bases = [Code("name", text_of(parent))] if parent else []
    return low.type(node, text_of(child(node, "name")), bases, low.part(node, "body"), _marks(low, node))


def _method(low: Lowering, node: Node) -> Code:
    params = low.each(child(node, "parameters"))
    return low.function(node, text_of(child(node, "name")), params, low.part(node, "body"), _marks(low, node))


def _lambda(low: Lowering, node: Node) -> Code:
    params = child(node, "parameters")
    names = [low(params)] if params is not None and params.type == "identifier" else low.each(params)
    return low.function(node, "", names, low.part(node, "body"))


def _reference(low: Lowering, node: Node) -> Code:
    """`account::close` is `() -> account.close()`."""
    callee = low.make("attr", node, text_of(node).rpartition("::")[2], [low.part(node, 0)])
    return low.function(node, "", (), low.make("call", node, "", [callee]))


def _new(low: Lowering, node: Node) -> Code:
    return low.make("call", node, "", [_last_name(child(node, "type")), *low.each(child(node, "arguments"))])


def _declarations(low: Lowering, node: Node) -> Code:
    return low.make("block", node, "", [low(kid) for kid in node.children_by_field_name("declarator")])


def _try(low: Lowering, node: Node) -> Code:
    rest = [low(kid) for kid in to.typed(node, "catch_clause", "finally_clause")]
    attempt = low.make("try", node, "", [low.part(node, "body"), *rest])
    return low.make("block", node, "", [*low.each(child(node, "resources")), attempt])


def _catch(low: Lowering, node: Node) -> Code:
    caught = child(node, 0) or node
    error = _last_name(to.first(caught, "catch_type"))
    return low.make("catch", node, "", (low.part(caught, "name"), error, low.part(node, "body")))


def _instance(low: Lowering, node: Node) -> Code:
    return low.make("op", node, "instanceof", (low.part(node, "left"), _last_name(child(node, "right"))))


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "import_declaration package_declaration constructor_declaration": to.ignored,
            "identifier this type_identifier": to.name,
            "decimal_integer_literal decimal_floating_point_literal": to.number,
            "string_literal": to.string,
            "character_literal": lambda low, node: low.make("str", node, text_of(node)[1:-1]),
            "true false null_literal": to.constant,
            "parenthesized_expression expression_statement class_literal finally_clause": to.inner(),
            "cast_expression array_creation_expression": to.inner("value"),
            "formal_parameter": to.inner("name"),
            "field_access": to.member("object", "field"),
            "array_access": to.parts("index", "array", "index"),
            "method_invocation": to.method("object", "name", "arguments"),
            "object_creation_expression": _new,
            "method_reference": _reference,
            "element_value_pair": to.pair("key", "value"),
            "array_initializer element_value_array_initializer": to.sequence("list"),
            "unary_expression": to.unary,
            "binary_expression": to.binary,
            "instanceof_expression": _instance,
            "variable_declarator resource": to.assignment("name", "value", "let"),
            "local_variable_declaration field_declaration": _declarations,
            "assignment_expression": to.assignment("left", "right"),
            "update_expression": to.update,
            "class_declaration interface_declaration": _class,
            "record_declaration enum_declaration": to.ignored,
            "method_declaration": _method,
            "lambda_expression": _lambda,
            "block class_body interface_body ERROR": to.block,
            "if_statement ternary_expression": to.conditional,
            "switch_block": to.sequence("maybe"),
            "enhanced_for_statement": to.parts("loop", "name", "value", "body"),
            "for_statement while_statement do_statement": to.repeat,
            "try_statement try_with_resources_statement": _try,
            "catch_clause": _catch,
            "assert_statement": to.sequence("assert"),
            "throw_statement": to.sequence("throw"),
            "return_statement": to.sequence("return"),
            "continue_statement break_statement": to.sequence("continue"),
        }
    ),
    is_test=is_test,
    table=table_of,
    bare_stops=table("abort"),
)
