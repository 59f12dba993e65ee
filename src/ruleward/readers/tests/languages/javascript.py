"""JavaScript and TypeScript: Vitest, Jest, Mocha, Jasmine, node:test, Playwright, Cypress and Deno."""

from tree_sitter import Node

from ruleward.model.words import table
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import ANY_ERROR, NOTHING, Code
from ruleward.readers.tests.dialect import Dialect
from ruleward.readers.tests.lowering import Lowering, child


def _call(low: Lowering, node: Node) -> Code:
    callee, args = low.part(node, 0), child(node, "arguments")
    if args is not None and args.type == "template_string":
        values = [_tagged_table(low, args) if callee.text == "each" else low(args)]
    else:
        values = low.each(args)
    return low.make("call", node, "", [callee, *values])


def _tagged_table(low: Lowering, node: Node) -> Code:
    """The table of "it.each`a | b`", as the list of objects that it stands for."""
    names = [name.strip() for name in text_of(node).partition("${")[0].strip("` \n\t").split("|")]
    cells = [low(cell) for cell in to.typed(node, "template_substitution")]
    rows = []
    for start in range(0, len(cells), len(names)):
        row = zip(names, cells[start : start + len(names)], strict=False)
        rows.append(Code("list", "", [Code("pair", name, (cell,)) for name, cell in row], cells[start].line))
    return Code("list", "", rows)


def _function(low: Lowering, node: Node) -> Code:
    single = child(node, "parameter")
    params = [low(single)] if single else low.each(child(node, "parameters"))
    name = text_of(child(node, "name")) if node.type == "function_declaration" else ""
    return low.function(node, name, params, low.part(node, "body"))


def _parameter(low: Lowering, node: Node) -> Code:
    kids = [low(kid) for kid in to.children(node) if kid.type != "type_annotation"]
    return low.make("assign", node, "let", kids) if len(kids) == 2 else kids[0] if kids else NOTHING


def _shorthand(low: Lowering, node: Node) -> Code:
    return low.make("pair", node, text_of(node), [to.name(low, node)])


def _defaulted(low: Lowering, node: Node) -> Code:
    name = text_of(child(node, "left"))
    return low.make(
        "pair", node, name, [Code("assign", "let", (Code("name", name), low.part(node, "right")))]
    )


def _catch(low: Lowering, node: Node) -> Code:
    return low.make("catch", node, "", (low.part(node, "parameter"), ANY_ERROR, low.part(node, -1)))


def _regex(low: Lowering, node: Node) -> Code:
    return low.make("str", node, text_of(child(node, "pattern")))


def _for(low: Lowering, node: Node) -> Code:
    if text_of(child(node, "operator")) != "of":
        return to.repeat(low, node)
    return to.parts("loop", "left", "right", "body")(low, node)


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "import_statement empty_statement type_annotation type_arguments": to.ignored,
            "interface_declaration type_alias_declaration class_declaration": to.ignored,
            "identifier this": to.name,
            "number": to.number,
            "string template_string": to.string,
            "regex": _regex,
            "true false null undefined": to.constant,
            "parenthesized_expression await_expression": to.inner(),
            "expression_statement template_substitution": to.inner(),
            "as_expression satisfies_expression non_null_expression else_clause finally_clause": to.inner(),
            "type_assertion export_statement": to.inner(-1),
            "member_expression": to.member("object", "property"),
            "subscript_expression": to.parts("index", "object", "index"),
            "call_expression new_expression": _call,
            "pair pair_pattern": to.pair("key", "value"),
            "shorthand_property_identifier shorthand_property_identifier_pattern": _shorthand,
            "object_assignment_pattern": _defaulted,
            "array object array_pattern object_pattern": to.sequence("list"),
            "unary_expression": to.unary,
            "binary_expression": to.binary,
            "variable_declarator": to.assignment("name", "value", "let"),
            "assignment_expression augmented_assignment_expression": to.assignment("left", "right"),
            "update_expression": to.update,
            "arrow_function function_expression function_declaration method_definition": _function,
            "required_parameter optional_parameter assignment_pattern": _parameter,
            "statement_block lexical_declaration variable_declaration ERROR": to.block,
            "if_statement ternary_expression": to.conditional,
            "switch_body": to.sequence("maybe"),
            "for_in_statement": _for,
            "for_statement while_statement do_statement": to.repeat,
            "try_statement": to.sequence("try"),
            "catch_clause": _catch,
            "throw_statement": to.sequence("throw"),
            "return_statement": to.sequence("return"),
            "continue_statement break_statement": to.sequence("continue"),
        }
    ),
    test_calls=table("it test specify"),
    suite_calls=table("describe context suite"),
    bare_stops=table("pending skip"),
    indexes_loops=True,
)
