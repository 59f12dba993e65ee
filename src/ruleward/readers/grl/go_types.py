"""Go's type and function declarations."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from ruleward.model.go import UNKNOWN, GoField, GoMethod, GoType
from ruleward.model.grl import Method
from ruleward.readers.common.syntax import text_of, walk

_DEEPEST = 20
_WRAPPERS = {"pointer_type": "*", "slice_type": "[]", "parenthesized_type": ""}
_SPELLINGS = {"byte": "uint8", "rune": "int32"}
_DEPRECATED = re.compile(r"^(?://)?\s*Deprecated:(.*)", re.M | re.S)
_REPLACEMENT = re.compile(r"\b[Uu]se\s+\[?((?:\w+\.)?[A-Z]\w*)")


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def spelling(node: Node | None, generics: Collection[str] = (), depth: int = 0) -> str:
    if node is None or depth > _DEEPEST:
        return UNKNOWN

    def inner(child: Node | None) -> str:
        return spelling(child, generics, depth + 1)

    field = node.child_by_field_name
    if node.type in ("type_identifier", "identifier"):
        return UNKNOWN if text_of(node) in generics else _SPELLINGS.get(text_of(node), text_of(node))
    if node.type in ("qualified_type", "selector_expression"):
        return "".join(text_of(node).split())
    if node.type in _WRAPPERS and parts(node):
        return _WRAPPERS[node.type] + inner(parts(node)[-1])
    if node.type in ("array_type", "implicit_length_array_type"):
        return f"[{UNKNOWN}]{inner(field('element'))}"
    if node.type == "map_type":
        return f"map[{inner(field('key'))}]{inner(field('value'))}"
    if node.type == "generic_type":
        return inner(field("type"))
    return "any" if node.type == "interface_type" and not parts(node) else UNKNOWN


def declared_type(spec: Node) -> tuple[GoType, list[GoMethod]]:
    """A `type_spec` or `type_alias`, with its methods if it is an interface."""
    name, body = text_of(spec.child_by_field_name("name")), spec.child_by_field_name("type")
    generics = _generics(spec)
    if body and body.type == "struct_type":
        declarations = [field for fields in parts(body) for field in parts(fields)]
        return GoType(name, "struct", tuple(f for node in declarations for f in _fields(node, generics))), []
    if body and body.type == "interface_type":
        listed = [node for node in parts(body) if node.type == "method_elem"]
        others = [next(iter(parts(node)), None) for node in parts(body) if node.type != "method_elem"]
        embedded = tuple(GoField("", spelling(node, generics), embedded=True) for node in others)
        return GoType(name, "interface", embedded), [_signature(node, name, generics) for node in listed]
    return GoType(name, "alias" if spec.type == "type_alias" else "defined", (), spelling(body, generics)), []


def declared_function(node: Node) -> GoMethod:
    """A `function_declaration` or `method_declaration`."""
    receivers = parts(node.child_by_field_name("receiver"))
    receiver = receivers[0].child_by_field_name("type") if receivers else None
    if receiver is None:
        return _signature(node, "", _generics(node))
    written = spelling(receiver)
    generics = [text_of(part) for part in walk(receiver) if part.type == "type_identifier"][1:]
    return _signature(node, written.lstrip("*"), generics, pointer=written.startswith("*"))


def parameters(node: Node | None, generics: Collection[str] = ()) -> Iterator[tuple[str, str]]:
    """Each name, or "", with its type."""
    for declaration in parts(node):
        dots = "..." if declaration.type == "variadic_parameter_declaration" else ""
        type_ = dots + spelling(declaration.child_by_field_name("type"), generics)
        for name in _names(declaration) or [""]:
            yield name, type_


def _signature(node: Node, receiver: str, generics: Collection[str], pointer: bool = False) -> GoMethod:
    params = tuple(type_ for _, type_ in parameters(node.child_by_field_name("parameters"), generics))
    repeats = bool(params) and params[-1].startswith("...")
    result = node.child_by_field_name("result")
    if result and result.type != "parameter_list":
        results: tuple[str, ...] = (spelling(result, generics),)
    else:
        results = tuple(type_ for _, type_ in parameters(result, generics))
    name, most = text_of(node.child_by_field_name("name")), None if repeats else len(params)
    method = Method(name, len(params) - repeats, most, params, deprecated=_deprecation(node), pointer=pointer)
    return GoMethod(receiver, method, results)


def _deprecation(node: Node) -> str | None:
    """Go's convention is a paragraph of the comment above that starts with `Deprecated:`."""
    comments: list[str] = []
    while (above := node.prev_named_sibling) and above.type == "comment":
        if above.end_point[0] + 1 != node.start_point[0]:
            break
        comments.append(text_of(above).removeprefix("//"))
        node = above
    notice = _DEPRECATED.search("\n".join(line.strip() for line in reversed(comments) if line.strip()))
    if not notice:
        return None
    replacement = _REPLACEMENT.search(notice[1])
    return replacement[1] if replacement else ""


def _fields(node: Node, generics: Collection[str]) -> list[GoField]:
    type_ = spelling(node.child_by_field_name("type"), generics)
    if names := _names(node):
        return [GoField(name, type_) for name in names]
    star = "*" if node.children and node.children[0].type == "*" else ""
    return [GoField(type_.rpartition(".")[2], star + type_, embedded=True)]


def _generics(node: Node) -> list[str]:
    return [name for part in parts(node.child_by_field_name("type_parameters")) for name in _names(part)]


def _names(node: Node) -> list[str]:
    return [text_of(name) for name in node.children_by_field_name("name") if name.is_named]
