"""Rust: the built-in harness, async runtimes' test attributes, rstest and test-case."""

import re
from itertools import pairwise

from tree_sitter import Node

from ruleward.model.limits import NESTING
from ruleward.model.words import table
from ruleward.readers.common.syntax import parse, text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import NOTHING, UNKNOWN, Code, arguments, name_of
from ruleward.readers.tests.dialect import Dialect, Lookup, Row, Rows
from ruleward.readers.tests.lowering import Lowering, child, children

_TEST_MARKS = table("test rstest test_case wasm_bindgen_test quickcheck")
# The parts of a pattern that an expression cannot hold.
_WILDCARD = re.compile(r"\.\.(?= ?[})])|\b_\b")
_LONGEST_MACRO = 100_000
_DEEPEST_MACRO = 8


def _is_test(function: Code, owner: Code | None) -> bool:
    return any(name_of(mark) in _TEST_MARKS for mark in function.kids[2].kids)


def _table(mark: Code, lookup: Lookup) -> Rows | None:
    return [Row(arguments(mark), mark)] if name_of(mark) in ("case", "test_case") else None


def _items(low: Lowering, node: Node) -> Code:
    """An attribute is a sibling of the item that it marks."""
    items: list[Code] = []
    marks: list[Node] = []
    for kid in children(node):
        if kid.type == "attribute_item":
            marks.append(kid)
            continue
        code = low(kid)
        if marks and code.kind in ("func", "class"):
            code.kids = (*code.kids[:2], Code("list", "", [_mark(low, child(m, 0) or m) for m in marks]))
            code.line = low.line(marks[0])
        items.append(code)
        marks = []
    return low.make("block", node, "", items)


def _mark(low: Lowering, node: Node) -> Code:
    path = text_of(child(node, 0)).split("::")
    value = child(node, "value")
    args = [low(value)] if value else _tokens(low, child(node, "arguments"))
    args = [Code("pair", arg.kids[0].text, arg.kids[1:]) if arg.kind == "assign" else arg for arg in args]
    if path[0] == "case" and len(path) > 1:  # #[case::its_name(1, 2)]
        return low.make(
            "call", node, "", [Code("name", "case"), *args, low.make("pair", node, path[1], [UNKNOWN])]
        )
    return low.make("call", node, "", [Code("name", path[-1]), *args])


def _tokens(low: Lowering, tree: Node | None) -> list[Code]:
    """The grammar leaves a macro's arguments as tokens, so they are parsed again, as a call's."""
    text = text_of(tree)[1:-1]
    if tree is None or not text or len(text) > _LONGEST_MACRO or low.reparsing >= _DEEPEST_MACRO:
        return []
    text = _WILDCARD.sub(lambda match: "x" if match[0] == "_" else "", text)
    root, _ = parse(f"fn f(){{f({text}\n);}}".encode(), "rust")
    first_line, low.first_line = low.first_line, low.line(tree)
    low.reparsing += 1
    args = root.named_descendant_for_byte_range(8, 9)
    values = low.each(args) if args is not None and args.type == "arguments" else [UNKNOWN]
    low.reparsing -= 1
    low.first_line = first_line
    return values


def _macro(low: Lowering, node: Node) -> Code:
    name, args = text_of(child(node, "macro")).rpartition("::")[2], _tokens(low, to.first(node, "token_tree"))
    if name == "vec":
        return low.make("list", node, "", args)
    if name in low.records:  # one of the file's own macros that assert
        name = f"assert_{name}"
    name = name.removeprefix("prop_").removeprefix("debug_")
    return low.make("call", node, "", [Code("name", "assert_true" if name == "assert" else name), *args])


def _definition(low: Lowering, node: Node) -> Code:
    if "assert" in text_of(node) or "panic!" in text_of(node):
        low.records[text_of(child(node, "name"))] = []
    return NOTHING


def _function(low: Lowering, node: Node) -> Code:
    listed = children(child(node, "parameters"))
    cases = [kid for before, kid in pairwise(listed) if text_of(before) == "#[case]"]
    params = [low(kid) for kid in cases or listed if kid.type != "attribute_item"]
    return low.function(node, text_of(child(node, "name")), params, low.part(node, "body"))


def _module(low: Lowering, node: Node) -> Code:
    return low.type(node, text_of(child(node, "name")), (), low.part(node, "body"))


def _question(low: Lowering, node: Node) -> Code:
    """In a test, `f()?` fails as `f().unwrap()` does."""
    return low.make("call", node, "", [low.make("attr", node, "unwrap", [low.part(node, 0)])])


def _pattern(low: Lowering, node: Node) -> Code:
    return low.make("call", node, "", low.each(node))


def _let(low: Lowering, node: Node) -> Code:
    otherwise = child(node, "alternative")
    if otherwise is None:
        return to.assignment("pattern", "value", "let")(low, node)
    return low.make("if", node, "", (_matches(low, node), NOTHING, low(otherwise)))


def _matches(low: Lowering, node: Node) -> Code:
    return low.make("op", node, "instanceof", (low.part(node, "value"), low.part(node, "pattern")))


def _match(low: Lowering, node: Node) -> Code:
    arms = to.typed(child(node, "body"), "match_arm")
    if not arms or len(arms) > NESTING // 10:
        return low.make(
            "maybe", node, "", [low.part(node, "value"), *[low.part(arm, "value") for arm in arms]]
        )
    subject, rest = (
        Code("name", "match", (), low.line(node), child(node, "value")),
        low.part(arms[-1], "value"),
    )
    for arm in reversed(arms[:-1]):
        test = low.make("op", arm, "instanceof", (subject, low.part(arm, "pattern")))
        rest = low.make("if", arm, "", (test, low.part(arm, "value"), rest))
    return low.make("block", node, "", (low.assign(node, "let", subject, low.part(node, "value")), rest))


def _struct(low: Lowering, node: Node) -> Code:
    return low.make("call", node, "", [low.part(node, "name"), *low.each(child(node, "body"))])


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "use_declaration impl_item trait_item struct_item enum_item": to.ignored,
            "macro_definition": _definition,
            "identifier self type_identifier": to.name,
            "integer_literal float_literal": to.number,
            "string_literal raw_string_literal": to.string,
            "boolean_literal": to.constant,
            "parenthesized_expression expression_statement await_expression type_cast_expression": to.inner(),
            "generic_function else_clause match_pattern async_block unsafe_block": to.inner(),
            "reference_expression reference_pattern mut_pattern": to.inner(-1),
            "parameter": to.inner("pattern"),
            "field_expression": to.member("value", "field"),
            "scoped_identifier scoped_type_identifier": to.member("path", "name"),
            "index_expression": to.parts("index", 0, 1),
            "call_expression": to.call("function", "arguments"),
            "macro_invocation": _macro,
            "try_expression": _question,
            "struct_expression": _struct,
            "tuple_struct_pattern struct_pattern": _pattern,
            "field_initializer": to.pair("field", "value"),
            "shorthand_field_initializer": to.pair(0, 0),
            "array_expression tuple_expression tuple_pattern": to.sequence("list"),
            "unary_expression": to.unary,
            "binary_expression": to.binary,
            "let_condition": _matches,
            "let_declaration": _let,
            "const_item static_item": to.assignment("name", "value", "let"),
            "assignment_expression compound_assignment_expr": to.assignment("left", "right"),
            "function_item closure_expression": _function,
            "mod_item": _module,
            "source_file declaration_list ERROR": _items,
            "block": to.block,
            "if_expression": to.conditional,
            "match_expression": _match,
            "for_expression": to.parts("loop", "pattern", "value", "body"),
            "while_expression loop_expression": to.repeat,
            "return_expression": to.sequence("return"),
            "continue_expression break_expression": to.sequence("continue"),
        }
    ),
    is_test=_is_test,
    table=_table,
    bare_stops=table("todo unimplemented"),
    needs=re.compile(rb"#\[[\w:]{0,40}(?:test|quickcheck)"),
)
