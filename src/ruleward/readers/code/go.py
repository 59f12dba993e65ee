"""Go. A returned error is a throw, and passing one on is no decision."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ruleward.readers.code import lowering as common
from ruleward.readers.code.lowering import Definition, Import, Lowering, name_of, of_type, parts
from ruleward.readers.code.tree import FAILED, NOTHING, Span, Tree, call
from ruleward.readers.code.words import words_of
from ruleward.readers.common.syntax import line_of, text_of, walk

_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")
_RULE_TAGS = ("validate", "binding", "valid")


def _define(node: Node) -> Iterable[Definition | Node] | None:
    if node.type in _FUNCTIONS:
        owner = [common.type_name(item.child_by_field_name("type")).value for item in _receiver(node)]
        return [
            Definition(".".join([*owner, name_of(node)]), "function", node, lambda low: _function(low, node))
        ]
    if node.type == "const_declaration":
        return _constants(node)
    if node.type in ("var_declaration", "var_spec_list", "type_declaration"):
        return parts(node)
    if node.type == "var_spec":
        return [_constant(node, at) for at in range(len(of_type(node, "identifier")))]
    if node.type == "type_spec":
        fields = [field for held in parts(node.child_by_field_name("type")) for field in parts(held)]
        return [Definition(name_of(node), "class", node, lambda low: NOTHING, fields)]
    if node.type == "field_declaration":
        return [
            Definition(text_of(name), "field", node, lambda low: _tags(node)) for name in _field_names(node)
        ]
    return []


def _constants(node: Node) -> Iterator[Definition]:
    """A named type's constants are its enum. A line with no value repeats the line above."""
    kind = ""
    for spec in of_type(node, "const_spec"):
        kind = name_of(spec, "type") if spec.child_by_field_name("value") else kind
        for at in range(len(of_type(spec, "identifier"))):
            yield _constant(spec, at)._replace(of=kind if kind[:1].isupper() and "." not in kind else "")


def _constant(spec: Node, at: int) -> Definition:
    name, values = text_of(of_type(spec, "identifier")[at]), parts(spec.child_by_field_name("value"))
    value = values[at] if at < len(values) and text_of(values[at]) != "iota" else None
    return Definition(name, "constant", spec, lambda low: common.holder(name, [], low(value), spec))


def _field_names(node: Node) -> list[Node]:
    return of_type(node, "field_identifier")


def _tags(node: Node) -> Tree:
    """`validate:"required,max=5"` as the marks `required()` and `max(5)`."""
    marks = []
    pieces = name_of(node, "tag")[1:-1].split('"')
    for key, rules in zip(pieces[::2], pieces[1::2], strict=False):
        tag = key.strip(" :")
        for rule, name, value in _rules(tag, rules):
            given = [
                Tree("num" if word.replace(".", "").isdigit() else "str", word) for word in value.split()
            ]
            at = Span(line_of(node), f'{name_of(node)} {tag}:"{rule}"')
            marks.append(Tree("mark", "", [call(name, *given, at=at)], at))
    return Tree("block", "", marks, node)


def _rules(tag: str, rules: str) -> Iterator[tuple[str, str, str]]:
    """Each as it is written, its name and its value. Most of the tag of a column or a setting is no rule."""
    if words_of(tag)[-1:] == ("default",):
        yield rules, "default", rules
        return
    separator, equals = ";:" if tag == "gorm" else ",="
    for rule in rules.split(separator):
        name, _, value = rule.strip().partition(equals)
        if tag in _RULE_TAGS or name in ("default", "required", "unique", "uniqueIndex"):
            is_key = name == "uniqueIndex"
            yield rule, "unique" if is_key else name, "" if is_key else value


def _imports(root: Node) -> Iterator[Import]:
    for node in of_type(root, "import_declaration"):
        for spec in (child for child in walk(node) if child.type == "import_spec"):
            module = name_of(spec, "path")[1:-1]
            yield name_of(spec) or module.rpartition("/")[2], module, ""


def _receiver(node: Node) -> list[Node]:
    return parts(node.child_by_field_name("receiver"))


def _function(low: Lowering, node: Node) -> Tree:
    for item in _receiver(node):
        low.receiver = name_of(item)
    given = parts(node.child_by_field_name("parameters"))
    head = [Tree("param", text_of(name), at=name) for item in given for name in of_type(item, "identifier")]
    return common.function(head, low.field(node, "body"), node)


def _name(low: Lowering, node: Node) -> Tree:
    name = text_of(node)
    return Tree("name", "this" if name == low.receiver else name, at=node)


def _is_error(tree: Tree) -> bool:
    return tree.op == "name" and words_of(tree.value)[-1:] in (("err",), ("error",))


def _binary(low: Lowering, node: Node) -> Tree:
    tree = common.binary(low, node)
    if tree.value in ("==", "!=") and _is_error(tree.kids[0]) and tree.kids[1].op == "null":
        return Tree("not", "", [FAILED], node) if tree.value == "==" else FAILED.placed(node)
    return tree


def _return(low: Lowering, node: Node) -> Tree:
    values = [tree for held in parts(node) for tree in low.kids(held)]
    if values and _result(node).endswith("error"):
        error = _unwrapped(values[-1])
        if error.op == "attr" and error.value == "Error" and error.kids[0].op == "call":  # GORM's result
            return Tree("block", "", [error.kids[0], _give(values[:-1], node)], node)
        if error.op != "null" and (len(values) > 1 or _makes_error(error)):
            return Tree("throw", "", [error], node)
        if error.op == "call" and _result(node) == "error":  # as if its error were tested and passed on
            return Tree("block", "", [error, _give([], node)], node)
        values = values[:-1] if error.op == "null" else values
    return _give(values, node)


def _unwrapped(error: Tree) -> Tree:
    """`errors.Wrap(save(x), "why")` is nil where the call's error is."""
    wraps = error.op == "call" and error.last in ("Wrap", "Wrapf", "WithStack") and len(error.kids) > 1
    return error.kids[1] if wraps and error.kids[1].op == "call" else error


def _give(values: list[Tree], node: Node) -> Tree:
    return Tree("return", "", [Tree("list", "", values, node)] if len(values) > 1 else values, node)


def _result(node: Node | None) -> str:
    """What the function around it returns, as far as it is written, in lower case."""
    while node and node.type not in _FUNCTIONS:
        node = node.parent
    return name_of(node, "result").rstrip(") \n\t,").lower() if node else ""


def _makes_error(tree: Tree) -> bool:
    """`return repo.Save(x)` only hands a result on."""
    while tree.op in ("call", "attr"):
        if any(word.startswith("err") or word.endswith("err") for word in words_of(tree.last)):
            return True
        tree = tree.kids[0]
    return any("err" in word for word in words_of(tree.value))


def _assignment(low: Lowering, node: Node) -> Tree:
    targets = low.kids(node.child_by_field_name("left")) or low.all(of_type(node, "identifier"))
    values = low.kids(node.child_by_field_name("right") or node.child_by_field_name("value"))
    sign = name_of(node, "operator") or ":="
    if len(values) == 1 and (len(targets) > 1 or _is_error(targets[0])):
        kept = [target for target in targets if not _is_error(target) and target.value != "_"]
        if not kept:
            return values[0]
        targets = kept if len(kept) == 1 else [Tree("list", "", kept)]
    values = values or [NOTHING] * len(targets)
    pairs = zip(targets, values, strict=False)
    return Tree("block", "", [common.assignment(target, sign, value, node) for target, value in pairs], node)


def _call(low: Lowering, node: Node) -> Tree:
    tree = Tree(
        "call", "", [low.field(node, "function"), *low.kids(node.child_by_field_name("arguments"))], node
    )
    if tree.last in ("Fatal", "Fatalf", "Fatalln"):  # `log.Fatal` ends the program
        return Tree("throw", "", [call("Errorf")], node)
    return Tree("throw", "", tree.kids[1:], node) if tree.kids[0].value == "panic" else tree


def _composite(low: Lowering, node: Node) -> Tree:
    kind, value = node.child_by_field_name("type"), low.field(node, "body")
    if kind is None or kind.type in ("slice_type", "array_type", "map_type", "implicit_length_array_type"):
        return value
    return Tree("call", "new", [common.type_name(kind), *value.kids], node)


def _elements(low: Lowering, node: Node) -> Tree:
    return Tree("map" if of_type(node, "keyed_element") else "list", "", low.kids(node), node)


def _keyed(low: Lowering, node: Node) -> Tree:
    key, value = [*low.kids(node), NOTHING, NOTHING][:2]
    return common.entry(Tree("str", key.value) if key.op == "name" else key, value, node)


def _if(low: Lowering, node: Node) -> Tree:
    return Tree("block", "", [low.field(node, "initializer"), common.branching("if")(low, node)], node)


def _switch(low: Lowering, node: Node) -> Tree:
    subject, cases = low.field(node, "value"), []
    for case in of_type(node, "expression_case", "type_case", "default_case", "communication_case"):
        values = parts(case.child_by_field_name("value"))
        tests = [
            low(value)
            if subject is NOTHING
            else Tree("bin", "==", [subject, low(value)], Span(line_of(value), f"case {text_of(value)}"))
            for value in values
        ]
        kinds = case.children_by_field_name("type")
        tests += [Tree("bin", "instanceof", [subject, common.type_name(kind)], kind) for kind in kinds]
        tests += low.all(case.children_by_field_name("communication"))
        body = low.all(child for child in parts(case) if child.type.endswith(("statement", "statement_list")))
        cases.append((common.any_of("or", tests) if tests else None, body))
    return Tree("block", "", [low.field(node, "initializer"), common.switch(cases, node)], node)


def _for(low: Lowering, node: Node) -> Tree:
    body, *clause = reversed(parts(node))
    if not clause or clause[0].type not in ("range_clause", "for_clause"):
        return common.loop(node, low(body), test=low(clause[0] if clause else None))
    if clause[0].type == "range_clause":
        return common.loop(node, low(body), low.field(clause[0], "left"), low.field(clause[0], "right"))
    steps = common.striding(low, clause[0], low(body))
    repeated = common.loop(node, steps, test=low.field(clause[0], "condition"))
    return Tree("block", "", [low.field(clause[0], "initializer"), repeated], node)


_HANDLERS: dict[str, common.Handler] = {
    **common.COMMON,
    **dict.fromkeys(("interpreted_string_literal", "raw_string_literal", "rune_literal"), common.quoted),
    **dict.fromkeys(("short_var_declaration", "assignment_statement", "var_spec", "const_spec"), _assignment),
    **dict.fromkeys(("statement_list", "var_declaration", "var_spec_list"), common.holding("block")),
    **dict.fromkeys(
        ("literal_element", "variadic_argument", "defer_statement", "go_statement"), common.inner
    ),
    **dict.fromkeys(("type_assertion_expression", "type_conversion_expression"), common.only("operand")),
    **dict.fromkeys(("expression_switch_statement", "type_switch_statement", "select_statement"), _switch),
    "const_declaration": common.holding("block"),
    "type_declaration": common.ignored,
    "identifier": _name,
    "int_literal": common.numeral,
    "float_literal": common.numeral,
    "nil": common.fixed("null"),
    "expression_list": common.holding("list"),
    "selector_expression": common.member("operand", "field"),
    "index_expression": common.indexed("operand", "index"),
    "call_expression": _call,
    "composite_literal": _composite,
    "literal_value": _elements,
    "keyed_element": _keyed,
    "func_literal": _function,
    "binary_expression": _binary,
    "inc_statement": common.unary,
    "dec_statement": common.unary,
    "return_statement": _return,
    "if_statement": _if,
    "for_statement": _for,
}

LANGUAGE = common.Language(_HANDLERS, _define, _imports)
