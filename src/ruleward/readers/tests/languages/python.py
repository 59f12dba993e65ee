"""Python: pytest and unittest."""

from collections.abc import Sequence

from tree_sitter import Node

from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import ANY_ERROR, NOTHING, Code, arguments, bare, name_of, named, positional
from ruleward.readers.tests.dialect import Dialect, Lookup, Row, Rows
from ruleward.readers.tests.groups import rows_of
from ruleward.readers.tests.lowering import Lowering, child, children
from ruleward.readers.tests.values import items_of

_RAISING = ("raises", "assertRaises", "assert_raises")


def _is_test(function: Code, owner: Code | None) -> bool:
    if not function.text.startswith("test") or any(name_of(m) == "fixture" for m in function.kids[2].kids):
        return False
    # A class with bases may be a TestCase, and a mixin's tests run in its subclasses.
    return (
        owner is None or bool(owner.kids[0].kids) or any(w in owner.text for w in ("Test", "Mixin", "Base"))
    )


def _table(mark: Code, lookup: Lookup) -> Rows | None:
    args = arguments(mark)
    given = positional(args)
    if name_of(mark) == "expand" and given:
        return rows_of(given[0])
    if name_of(mark) != "parametrize":
        return None
    header = named(args, "argnames") or (bare(given[0]) if given else NOTHING)
    values = named(args, "argvalues") or (given[1] if len(given) > 1 else NOTHING)
    names = header.text.split(",") if header.kind == "str" else [bare(kid).text for kid in header.kids]
    names = [name.strip() for name in names if name.strip()]
    if named(args, "indirect"):  # The values go to a fixture, which may make anything of them.
        return []
    if values.kind == "list" and not values.kids:
        return [Row((), values, [Code("name", "skip")])]
    labels = items_of(named(args, "ids") or NOTHING) or ()
    return [_row(names, item, labels[n : n + 1]) for n, item in enumerate(items_of(values) or ())]


def _row(names: list[str], item: Code, label: Sequence[Code]) -> Row:
    value = bare(item)
    is_param = value.kind == "call" and name_of(value) == "param"
    cells = positional(items_of(value) or ()) if is_param or len(names) > 1 else [item]
    marks = named(arguments(value), "marks") if is_param else None
    pairs = [Code("pair", name, (cell,)) for name, cell in zip(names, cells, strict=False)]
    written = Code("list", "", (item, *label), value.line, value.node)
    return Row(pairs, written, () if marks is None else items_of(marks) or (marks,))


def _definition(low: Lowering, node: Node) -> Code:
    decorators = to.typed(node, "decorator") if node.type == "decorated_definition" else []
    inner = child(node, "definition") or node if decorators else node
    marks = [low.part(decorator, 0) for decorator in decorators]
    name, body = text_of(child(inner, "name")), low.part(inner, "body")
    if inner.type == "class_definition":
        return low.type(node, name, low.each(child(inner, "superclasses")), body, marks)
    return low.function(node, name, low.each(child(inner, "parameters")), body, marks)


def _statement(low: Lowering, node: Node) -> Code:
    code = low.part(node, 0)
    if code.kind == "str":
        code.kind = "doc"
    return code


def _with(low: Lowering, node: Node) -> Code:
    body = low.part(node, "body")
    for item in reversed(children(child(node, 0))):
        value = child(item, "value")
        aliased = value is not None and value.type == "as_pattern"
        manager = low.part(value, 0) if value is not None and aliased else low(value)
        if manager.kind == "name" or name_of(manager).startswith(_RAISING):
            manager, body = low.make("with", item, "", (manager, body)), NOTHING
        if value is not None and aliased:
            manager = low.assign(item, "=", low.part(value, "alias"), manager)
        body = low.make("block", node, "", (manager, body))
    return body


def _except(low: Lowering, node: Node) -> Code:
    kids = children(node)
    caught = kids[0] if len(kids) > 1 else None
    variable = NOTHING
    if caught is not None and caught.type == "as_pattern":
        variable, caught = low.part(caught, "alias"), child(caught, 0)
    wide = caught is None or text_of(caught) in ("Exception", "BaseException")
    return low.make("catch", node, "", (variable, ANY_ERROR if wide else low(caught), low.part(node, -1)))


def _lambda(low: Lowering, node: Node) -> Code:
    return low.function(node, "", low.each(child(node, "parameters")), low.part(node, "body"))


def _default(low: Lowering, node: Node) -> Code:
    return low.make("assign", node, "let", (low.part(node, "name"), low.part(node, "value")))


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "import_statement import_from_statement future_import_statement pass_statement type": to.ignored,
            "identifier": to.name,
            "integer float": to.number,
            "string concatenated_string": to.string,
            "true false none": to.constant,
            "parenthesized_expression await interpolation as_pattern_target typed_parameter": to.inner(),
            "else_clause finally_clause": to.inner(-1),
            "attribute": to.member("object", "attribute"),
            "subscript": to.parts("index", "value", "subscript"),
            "call": to.call("function", "arguments"),
            "keyword_argument": to.pair("name", "value"),
            "pair": to.pair("key", "value"),
            "list tuple set dictionary expression_list pattern_list tuple_pattern": to.sequence("list"),
            "not_operator unary_operator": to.unary,
            "comparison_operator boolean_operator binary_operator": to.binary,
            "assignment augmented_assignment": to.assignment("left", "right"),
            "named_expression": to.assignment("name", "value"),
            "default_parameter typed_default_parameter": _default,
            "function_definition class_definition decorated_definition": _definition,
            "lambda": _lambda,
            "expression_statement": _statement,
            "block ERROR": to.block,
            "if_statement": to.branches,
            "conditional_expression": to.parts("if", 1, 0, 2),
            "match_statement": lambda low, node: low.make("maybe", node, "", low.each(child(node, "body"))),
            "for_statement": to.parts("loop", "left", "right", "body"),
            "while_statement": to.repeat,
            "with_statement": _with,
            "try_statement": to.sequence("try"),
            "except_clause": _except,
            "assert_statement": to.sequence("assert"),
            "raise_statement": to.sequence("throw"),
            "return_statement": to.sequence("return"),
            "continue_statement break_statement": to.sequence("continue"),
        }
    ),
    comment_marks=(b"#",),
    is_test=_is_test,
    table=_table,
    tables_multiply=True,
    shadows=True,
    declaring_stores=1,
)
