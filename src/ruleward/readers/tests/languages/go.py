"""Go: the testing package with subtests and tables, testify, and Ginkgo."""

import re

from tree_sitter import Node

from ruleward.model.words import table
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import NOTHING, UNKNOWN, Code, name_of
from ruleward.readers.tests.dialect import Dialect
from ruleward.readers.tests.lowering import Lowering, child, children

_TESTIFY = table(
    """Equal NotEqual EqualValues True False Nil NotNil Error NoError ErrorIs ErrorAs ErrorContains EqualError
    Empty NotEmpty Len Contains NotContains Zero NotZero Panics NotPanics Greater Less NoErr Fail"""
)
# What suites and `assert.New(t)` are commonly called.
_ASSERTERS = table("assert require s suite ts is r a as Require Assert")


def _is_test(function: Code, owner: Code | None) -> bool:
    name = function.text
    return name.startswith(("Test", "Fuzz")) and not name[4:5].islower() and name != "TestMain"


def _file(low: Lowering, node: Node) -> Code:
    ignored = any(text_of(comment).strip() == "//go:build ignore" for comment in to.typed(node, "comment"))
    skip = [Code("call", "", (Code("name", "Skip"),))] if ignored else []
    return low.make("block", node, "", [*low.each(node), *skip])


def _call(low: Lowering, node: Node) -> Code:
    callee, args = low.part(node, "function"), low.each(child(node, "arguments"))
    owner = name_of(callee.kids[0]) if callee.kind == "attr" else ""
    if callee.text == "Run" and len(args) == 2 and (owner in ("t", "s", "suite") or _takes_t(args[1])):
        callee, args[0] = Code("name", "t.Run"), low.make("template", node, "", args[:1])
    elif owner in _ASSERTERS and args and callee.text.removesuffix("f") in _TESTIFY:
        name = callee.text.removesuffix("f")
        if name != "Equal" or len(args) > 1:  # `a.Equal(b)` compares
            callee = Code("attr", name, (Code("name", "assert"),))
    return low.make("call", node, "", [callee, *args])


def _defer(low: Lowering, node: Node) -> Code:
    """`defer func() { if recover() == nil { t.Fatal() } }()` expects a panic."""
    deferred = low.part(node, 0)
    if "recover()" in text_of(node) and re.search(r"(?:recover\(\)|\br|err) == nil", text_of(node)):
        return low.make("call", node, "", [Code("name", "raises")])
    return deferred if deferred.kind == "call" and deferred.kids[0].kind == "func" else NOTHING


def _takes_t(code: Code) -> bool:
    return code.kind == "func" and "testing.T" in text_of(code.node and child(code.node, "parameters"))


def _function(low: Lowering, node: Node) -> Code:
    declared = children(child(node, "parameters"))
    params = [low(name) for param in declared for name in param.children_by_field_name("name")]
    return low.function(node, text_of(child(node, "name")), params, low.part(node, "body"))


def _fields(low: Lowering, kind: Node | None) -> list[str]:
    while kind is not None and kind.type == "pointer_type":
        kind = child(kind, 0)
    if kind is None or kind.type != "struct_type":
        return (
            low.records.get(text_of(kind), []) if kind is not None and kind.type == "type_identifier" else []
        )
    fields = children(child(kind, 0))
    return [text_of(name) for field in fields for name in field.children_by_field_name("name")]


def _type(low: Lowering, node: Node) -> Code:
    low.records[text_of(child(node, "name"))] = _fields(low, child(node, "type"))
    return NOTHING


def _composite(low: Lowering, node: Node) -> Code:
    """The rows of a table get their fields' names, whether or not they spell them out."""
    kind = child(node, "type") or node
    value = low.part(node, "body")
    fields = _fields(low, child(kind, "element") or child(kind, "value"))
    for item in value.kids if fields else ():
        row = item.kids[0] if item.kind == "pair" else item
        if row.kind == "list":
            row.text, row.kids = "row", _keyed(fields, row)
    return low.make("list", node, "", _keyed(_fields(low, kind), value))


def _keyed(fields: list[str], value: Code) -> list[Code]:
    if len(fields) != len(value.kids) or any(kid.kind == "pair" for kid in value.kids):
        return list(value.kids)
    return [Code("pair", name, (kid,)) for name, kid in zip(fields, value.kids, strict=True)]


def _several(low: Lowering, node: Node) -> Code:
    values = low.each(node)
    return values[0] if len(values) == 1 else low.make("list", node, "", values)


def _specification(low: Lowering, node: Node) -> Code:
    names = [low(name) for name in node.children_by_field_name("name") if name.is_named]
    value = low.part(node, "value") if child(node, "value") else UNKNOWN
    return low.assign(node, "let", names[0] if len(names) == 1 else Code("list", "", names), value)


def _if(low: Lowering, node: Node) -> Code:
    branch = to.conditional(low, node)
    start = child(node, "initializer")
    if start is not None:  # Not a block, whose end would also end the doubt that an early return leaves.
        branch.kids = (low.make("last", node, "", (low(start), branch.kids[0])), *branch.kids[1:])
    return branch


def _for(low: Lowering, node: Node) -> Code:
    clause = to.first(node, "range_clause")
    if clause is None:
        return to.repeat(low, node)
    target = low.part(clause, "left")
    pattern = target if target.kind == "list" else Code("list", "", (target,))
    return low.make("loop", node, "keyed", (pattern, low.part(clause, "right"), low.part(node, "body")))


def _block(low: Lowering, node: Node) -> Code:
    return low.make("block", node, "", low.each(to.first(node, "statement_list") or node))


def _switch(low: Lowering, node: Node) -> Code:
    """A switch on nothing is a chain of `if`."""
    cases = to.typed(node, "expression_case", "default_case")
    if child(node, "value") is not None or len(cases) > 20:
        return low.make("maybe", node, "", [low(kid) for kid in children(node)])
    rest = NOTHING
    for case in reversed(cases):
        test = child(case, "value")
        body = low(to.first(case, "statement_list"))
        rest = low.make("if", case, "", (low(test), body, rest)) if test else body
    return low.make("block", node, "", (low.part(node, "initializer"), rest))


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "import_declaration package_clause": to.ignored,
            "identifier": to.name,
            "int_literal float_literal": to.number,
            "interpreted_string_literal raw_string_literal": to.string,
            "true false nil": to.constant,
            "parenthesized_expression expression_statement literal_element": to.inner(),
            "type_assertion_expression": to.inner(),
            "selector_expression": to.member("operand", "field"),
            "index_expression": to.parts("index", "operand", "index"),
            "call_expression": _call,
            "defer_statement": _defer,
            "keyed_element": to.pair(0, 1),
            "literal_value": to.sequence("list"),
            "composite_literal": _composite,
            "expression_list": _several,
            "type_spec": _type,
            "unary_expression": to.unary,
            "binary_expression": to.binary,
            "short_var_declaration": to.assignment("left", "right", "let"),
            "assignment_statement": to.assignment("left", "right"),
            "var_spec const_spec": _specification,
            "inc_statement dec_statement": to.update,
            "function_declaration method_declaration func_literal": _function,
            "source_file": _file,
            "block": _block,
            "statement_list ERROR": to.block,
            "if_statement": _if,
            "expression_switch_statement": _switch,
            "type_switch_statement select_statement": to.sequence("maybe"),
            "for_statement": _for,
            "return_statement": to.sequence("return"),
            "continue_statement break_statement": to.sequence("continue"),
        }
    ),
    is_test=_is_test,
    test_calls=table("t.Run It Specify"),
    suite_calls=table("Describe Context When"),
    bare_stops=table("skip"),
)
