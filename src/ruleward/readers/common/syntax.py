"""Tree-sitter parsers, each loaded on first use."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from ruleward.readers.common.text import decode

# A grammar's package and loader, where they are not `tree_sitter_<name>.language`.
_GRAMMARS = {
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
    "csharp": ("c_sharp", "language"),
    "php": ("php", "language_php"),
}


def parse(data: bytes, language: str) -> tuple[Node, str]:
    """The root node of a file in one of `model.languages.LANGUAGES`, and its decoded text."""
    text = decode(data)
    return _parser(language).parse(text.encode()).root_node, text


@cache
def grammar(language: str) -> Language:
    package, loader = _GRAMMARS.get(language, (language, "language"))
    return Language(getattr(import_module(f"tree_sitter_{package}"), loader)())


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node is not None and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def walk(node: Node) -> Iterator[Node]:
    """Named nodes in source order, without recursion, so depth costs no stack."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(node.named_children))


@cache
def _parser(language: str) -> Parser:
    return Parser(grammar(language))
