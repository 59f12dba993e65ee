"""Ruby: RSpec, minitest and Rails' own tests."""

from tree_sitter import Node

from ruleward.model.words import table
from ruleward.readers.common.syntax import text_of
from ruleward.readers.tests import lowering as to
from ruleward.readers.tests.code import Code
from ruleward.readers.tests.dialect import Dialect
from ruleward.readers.tests.lowering import Lowering, child, children

_INCLUDING = table("it_behaves_like it_should_behave_like include_examples")


def _call(low: Lowering, node: Node) -> Code:
    code = to.method("receiver", "method", "arguments")(low, node)
    block = child(node, "block")
    if code.kids[0].kind == "name" and code.kids[0].text == "raise":
        return low.make("throw", node, "", code.kids[1:])
    if code.kids[0].text in _INCLUDING and code.kids[1:]:  # a test whose body is elsewhere
        return low.make("call", node, "", (Code("name", "it"), code.kids[1], Code("name", "shared examples")))
    if block is not None:
        code.kids = (*code.kids, low(block))
    elif len(code.kids) == 1 and code.kids[0].kind == "attr" and child(node, "arguments") is None:
        owner = code.kids[0].kids[0]
        return code.kids[0] if owner.kind == "num" else code  # 31.days
    return code


def _function(low: Lowering, node: Node) -> Code:
    params = low.each(child(node, "parameters"))
    return low.function(node, text_of(child(node, "name")), params, low.part(node, "body"))


def _lambda(low: Lowering, node: Node) -> Code:
    return low.function(
        node, "", low.each(child(node, "parameters")), low.part(child(node, "body") or node, "body")
    )


def _class(low: Lowering, node: Node) -> Code:
    return low.type(node, text_of(child(node, "name")), (), low.part(node, "body"))


def _body(low: Lowering, node: Node) -> Code:
    """Any body may end with `rescue`, `else` and `ensure`."""
    kids = children(node)
    end = next((n for n, kid in enumerate(kids) if kid.type in ("rescue", "ensure")), len(kids))
    body = low.make("block", node, "", [low(kid) for kid in kids[:end]])
    return low.make("try", node, "", [body, *[low(kid) for kid in kids[end:]]]) if kids[end:] else body


def _rescue(low: Lowering, node: Node) -> Code:
    return low.make("catch", node, "", [low.part(node, part) for part in ("variable", "exceptions", "body")])


def _if(low: Lowering, node: Node) -> Code:
    then, otherwise = low(child(node, "consequence") or child(node, "body")), low.part(node, "alternative")
    arms = (otherwise, then) if node.type.startswith("unless") else (then, otherwise)
    return low.make("if", node, "", (low.part(node, "condition"), *arms))


def _symbol(low: Lowering, node: Node) -> Code:
    return low.make("str", node, text_of(node).lstrip(":"))


def _pair(low: Lowering, node: Node) -> Code:
    key, value = to.key_text(child(node, "key")), child(node, "value")
    return low.make("pair", node, key, [low(value) if value else low.make("name", node, key)])


def _default(low: Lowering, node: Node) -> Code:
    value = child(node, "value")
    return (
        low.make("assign", node, "let", (low.part(node, "name"), low(value)))
        if value
        else low.part(node, "name")
    )


DIALECT = Dialect(
    shapes=to.shapes(
        {
            "identifier constant instance_variable self": to.name,
            "integer float": to.number,
            "string bare_string bare_symbol delimited_symbol regex heredoc_body": to.string,
            "simple_symbol": _symbol,
            "true false nil": to.constant,
            "interpolation exceptions exception_variable in argument_list": to.inner(),
            "scope_resolution": to.member("scope", "name"),
            "element_reference": to.parts("index", 0, 1),
            "call": _call,
            "pair": _pair,
            "array hash string_array symbol_array left_assignment_list": to.sequence("list"),
            "right_assignment_list destructured_parameter": to.sequence("list"),
            "unary": to.unary,
            "binary": to.binary,
            "assignment operator_assignment": to.assignment("left", "right"),
            "optional_parameter keyword_parameter": _default,
            "class module": _class,
            "method block do_block": _function,
            "lambda": _lambda,
            "body_statement begin": _body,
            "block_body then else ensure do parenthesized_statements ERROR": to.block,
            "if unless elsif if_modifier unless_modifier conditional": _if,
            "case": to.sequence("maybe"),
            "for": to.parts("loop", "pattern", "value", "body"),
            "while until while_modifier until_modifier": to.repeat,
            "rescue": _rescue,
            "return": to.sequence("return"),
            "next break": to.sequence("continue"),
        }
    ),
    comment_marks=(b"#", b"=begin"),
    is_test=lambda function, owner: function.text.startswith("test_"),
    test_calls=table("it specify example scenario test should its"),
    suite_calls=table("describe context feature shared_examples shared_examples_for"),
    shadows=True,
    declaring_stores=1,
    bare_stops=table("skip pending"),
    bare_calls=True,
)
