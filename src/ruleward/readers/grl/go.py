"""A Go file: its declarations, and the facts that it adds to a data context."""

from collections import defaultdict

from tree_sitter import Node

from ruleward.model.go import GoFile, GoMethod, GoType, Move, Origin, Registration
from ruleward.readers.common.syntax import line_of, parse, text_of, walk
from ruleward.readers.grl.go_types import declared_function, declared_type, parameters, parts, spelling

_FUNCTIONS = frozenset({"function_declaration", "method_declaration", "func_literal"})
_SCOPES = _FUNCTIONS | {
    "block",
    "for_statement",
    "if_statement",
    "expression_switch_statement",
    "type_switch_statement",
    "expression_case",
    "type_case",
    "communication_case",
    "default_case",
}
_UNARY: dict[str, Move] = {"&": "address", "*": "deref"}
_LONGEST = 32


def read_go(data: bytes) -> GoFile:
    root, _ = parse(data, "go")
    package, imports = "", []
    types: list[GoType] = []
    methods: list[GoMethod] = []
    values = _Values()
    for node in walk(root):
        values.visit(node)
        if node.type == "package_clause":
            package = "".join(map(text_of, parts(node)))
        elif node.type == "import_spec":
            field = node.child_by_field_name
            imports.append((text_of(field("name")), text_of(field("path"))[1:-1]))
        elif node.type in ("type_spec", "type_alias"):
            declared, listed = declared_type(node)
            types.append(declared)
            methods += listed
        elif node.type in ("function_declaration", "method_declaration"):
            methods.append(declared_function(node))
    variables, registrations = tuple(values.globals), tuple(values.registrations)
    return GoFile(
        package, tuple(imports), tuple(types), tuple(methods), variables, registrations, root.has_error
    )


class _Values:
    """Follows local names through Go's scopes, as the nodes of a file go by in source order."""

    def __init__(self) -> None:
        self.globals: list[tuple[str, Origin]] = []
        self.registrations: list[Registration] = []
        self._scope_ends: list[int] = []
        self._locals: dict[str, list[tuple[int, int, Origin]]] = defaultdict(list)  # visible from, until

    def visit(self, node: Node) -> None:
        while self._scope_ends and self._scope_ends[-1] <= node.start_byte:
            self._scope_ends.pop()
        if node.type in _SCOPES:
            self._scope_ends.append(node.end_byte)
        if node.type == "call_expression":
            self._registration(node)
        elif node.type in _FUNCTIONS:
            lists = map(node.child_by_field_name, ("receiver", "parameters", "result"))
            for name, type_ in (
                p for each in lists if each and each.type == "parameter_list" for p in parameters(each)
            ):
                self._declare(name, (("type", type_.replace("...", "[]")),), node.start_byte)
        else:
            for name, origin in self._declarations(node):
                self._declare(name, origin, node.start_byte if node.type in _SCOPES else node.end_byte)

    def _declarations(self, node: Node) -> list[tuple[str, Origin]]:
        field = node.child_by_field_name
        if node.type in ("var_spec", "const_spec"):
            names = [name for name in node.children_by_field_name("name") if name.is_named]
            if node.type == "var_spec" and field("type"):
                return [(text_of(name), (("type", spelling(field("type"))),)) for name in names]
            return self._paired(names, parts(field("value")))
        if node.type == "short_var_declaration":
            return self._paired(parts(field("left")), parts(field("right")))
        if node.type == "range_clause" and any(child.type == ":=" for child in node.children):
            item = _then(self._origin(field("right")), "item")
            return [(text_of(name), item if n else ()) for n, name in enumerate(parts(field("left")))]
        if node.type in ("type_switch_statement", "receive_statement"):
            return [(text_of(name), ()) for name in parts(field("alias") or field("left"))]
        return []

    def _paired(self, names: list[Node], values: list[Node]) -> list[tuple[str, Origin]]:
        origins = [self._origin(value) for value in values]
        if len(values) == 1 and origins[0] and values[0].type == "call_expression" and len(names) > 1:
            origins = [(*origins[0][:-1], ("call", str(result))) for result in range(len(names))]
        return [(text_of(name), origins[n] if n < len(origins) else ()) for n, name in enumerate(names)]

    def _declare(self, name: str, origin: Origin, start: int) -> None:
        if self._scope_ends:
            self._locals[name].append((start, self._scope_ends[-1], origin))
        else:
            self.globals.append((name, origin))

    def _registration(self, call: Node) -> None:
        function, args = call.child_by_field_name("function"), parts(call.child_by_field_name("arguments"))
        method = text_of(function.child_by_field_name("field")) if function else ""
        if function and method in ("Add", "AddJSON") and len(args) == 2:
            receiver = function.child_by_field_name("operand")
            value = self._origin(args[1]) if method == "Add" else ()
            context, name = self._origin(receiver), self._origin(args[0])
            self.registrations.append(
                Registration(text_of(receiver)[-80:], context, name, value, line_of(call))
            )

    def _origin(self, node: Node | None, depth: int = 0) -> Origin:
        if node is None or depth > _LONGEST:
            return ()
        field = node.child_by_field_name
        if node.type == "identifier":
            return self._named(text_of(node), node.start_byte)
        if node.type in ("interpreted_string_literal", "raw_string_literal"):
            return (("text", text_of(node)[1:-1]),)
        if node.type in ("composite_literal", "type_assertion_expression", "type_conversion_expression"):
            return (("type", spelling(field("type"))),)
        if node.type == "parenthesized_expression":
            return self._origin(next(iter(parts(node)), None), depth + 1)
        if node.type == "call_expression":
            args = parts(field("arguments"))
            if (maker := text_of(field("function"))) in ("new", "make") and args:
                return (("type", ("*" if maker == "new" else "") + spelling(args[0])),)
            return _then(self._origin(field("function"), depth + 1), "call", "0")
        operand = self._origin(field("operand"), depth + 1)
        if node.type == "selector_expression":
            return _then(operand, "member", text_of(field("field")))
        move = "item" if node.type == "index_expression" else _UNARY.get(text_of(field("operator")))
        return _then(operand, move) if move else ()

    def _named(self, name: str, at: int) -> Origin:
        declared = reversed(self._locals.get(name, ()))
        return next((origin for start, end, origin in declared if start <= at < end), (("name", name),))


def _then(origin: Origin, move: Move, detail: str = "") -> Origin:
    return (*origin, (move, detail)) if 0 < len(origin) < _LONGEST else ()
