"""A document's blocks as a tree: sections hold their content, and list items their sub-items."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ruleward.model.errors import Unreadable
from ruleward.model.limits import NESTING

Kind = Literal["heading", "text", "item", "quote", "table", "row", "code", "comment", "break"]

_CONTAINERS: dict[str, Kind] = {
    "list_item": "item",
    "blockquote": "quote",
    "table": "table",
    "tr": "row",
}
# markdown-it tries each of its rules on each line, so a rule that cannot match is left out.
_RULE_SIGNS = {
    "table": "|",
    "fence": ("```", "~~~"),
    "blockquote": ">",
    "html_block": "<",
    "reference": ("]:",),
    "hr": ("--", "- -", "__", "_ _", "***", "* *"),
    "lheading": ("=", "-\n", "- \n", "-  ", "-\t"),
}
_MOST_REPAIRS = 3


class Node:
    __slots__ = ("cells", "children", "end", "kind", "level", "line", "marker", "raw")

    def __init__(self, kind: Kind, line: int, end: int, raw: str = "", level: int = 0) -> None:
        self.kind, self.line, self.end, self.raw, self.level = kind, line, end, raw, level
        self.children: list[Node] = []
        self.cells: list[str] = []
        self.marker = ""  # of a list item: "-" or "2."


class Field(NamedTuple):
    name: str
    value: str
    line: int


class Outline(NamedTuple):
    root: Node
    front: tuple[Field, ...]
    front_end: int  # the last line of the front matter; 0 when there is none
    references: frozenset[str]


def outline(text: str) -> Outline:
    lines = text.split("\n")
    front, front_end = _front_matter(lines)
    lines[:front_end] = [""] * front_end
    _refuse_deep_lines(lines)
    for _ in range(_MOST_REPAIRS):
        env: dict[str, Any] = {}
        tokens: list[Token] = []
        source = "\n".join(lines).replace("\u00a0", " ") + "\n"
        parser = _parser(
            tuple(name for name, signs in _RULE_SIGNS.items() if not any(s in source for s in signs))
        )
        parser.block.parse(source, parser, env, tokens)
        if not _reopen(tokens, lines):
            break
    return Outline(_sections(_blocks(tokens)), front, front_end, frozenset(env.get("references", ())))


def _refuse_deep_lines(lines: list[str]) -> None:
    """markdown-it would first scan such a line once for each level."""
    for number, line in enumerate(lines, 1):
        if len(line) > 10 * NESTING and re.match(
            rf"(?: {{0,3}}(?:[-*+] |\d{{1,9}}[.)] |>)){{{NESTING + 1}}}.*\w", line
        ):
            raise _too_deep(number)


def _too_deep(line: int) -> Unreadable:
    return Unreadable(f"the file nests deeper than the limit of {NESTING}", "Flatten it.", line)


@cache
def _parser(unused: tuple[str, ...]) -> MarkdownIt:
    # A list costs markdown-it two levels, and it drops what is deeper than its limit without a word.
    return MarkdownIt("commonmark", {"maxNesting": 2 * NESTING + 10}).enable("table").disable(unused)


def _reopen(tokens: list[Token], lines: list[str]) -> bool:
    """Takes out a fence or comment that is never closed, which would hide every rule after it."""
    last = tokens[-1] if tokens else None
    if last is None or last.map is None:
        return False
    first, end = last.map
    if last.type == "fence" and last.content.count("\n") == end - first - 1:
        lines[first] = ""
    elif last.type == "html_block" and last.content.lstrip().startswith("<!--") and "-->" not in last.content:
        lines[first] = lines[first].replace("<!--", "", 1)
    else:
        return False
    return True


def _front_matter(lines: list[str]) -> tuple[tuple[Field, ...], int]:
    """Only top-level scalars matter here, which is not worth the import of a YAML parser."""
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    fence = lines[first].strip()
    if fence not in ("---", "+++"):
        return (), 0
    fields: list[Field] = []
    for number, line in enumerate(lines[first + 1 :], first + 2):
        if line.rstrip() in (fence, "..."):
            return (tuple(fields), number) if fields else ((), 0)
        name, colon, value = line.replace("\u00a0", " ").partition(":" if fence == "---" else "=")
        if colon and (line[0].isalpha() or line[0] in "\"'"):
            value = value.partition(" #")[0].strip().strip("\"'“”‘’")
            fields.append(Field(name.strip("\"' ").lower(), value, number))
        elif line[:1].isalpha() or (line.strip() and not fields and line[0] != "#"):
            break  # prose between two horizontal rules
    return (), 0


def _blocks(tokens: list[Token]) -> list[Node]:
    stack = [Node("quote", 0, 0)]
    for index, token in enumerate(tokens):
        if token.type in ("paragraph_open", "paragraph_close"):
            continue
        name, parent = token.type.rpartition("_")[0], stack[-1]
        line, end = (token.map[0] + 1, token.map[1]) if token.map else (0, 0)
        if name in _CONTAINERS and token.nesting < 0:
            stack.pop()
        elif name in _CONTAINERS:
            node = Node(_CONTAINERS[name], line, line)
            node.marker = token.info + token.markup
            parent.children.append(node)
            stack.append(node)
            if len(stack) > NESTING + 1:
                raise _too_deep(line)
        elif token.type == "inline":
            _add_text(parent, tokens[index - 1], token.content, line)
        elif token.type == "html_block":
            for node in _html(token.content.rstrip(), line):
                _add(parent, node)
        elif token.type in ("fence", "code_block", "hr"):
            parent.children.append(Node("break" if token.type == "hr" else "code", line, end, token.content))
    return stack[0].children


def _add_text(parent: Node, opener: Token, raw: str, line: int) -> None:
    end = line + raw.count("\n")
    if parent.kind == "row":
        parent.cells.append(raw)
    elif opener.type == "heading_open" and not (opener.markup == "-" and raw.endswith(".")):
        # A sentence straight above `---` is a heading to Markdown, and a sentence to its author.
        parent.children.append(Node("heading", line, end, raw, int(opener.tag[1])))
    else:
        _add(parent, Node("text", line, end, raw))


def _add(parent: Node, node: Node) -> None:
    if parent.kind == "item" and node.kind == "text" and not parent.raw and not parent.children:
        parent.raw, parent.line, parent.end = node.raw, node.line, node.end
    else:
        parent.children.append(node)


def _html(raw: str, line: int) -> Iterator[Node]:
    """A block of HTML is a comment, code, a table, or text with tags in it."""
    end, start = line + raw.count("\n"), raw.lstrip().lower()
    if start.startswith("<!--") and start.endswith("-->") and start.count("-->") == 1:
        yield Node("comment", line, end, raw.strip()[4:-3])
    elif start.startswith(("<pre", "<script", "<style", "<svg", "<?", "<![")):
        yield Node("code", line, end, raw)
    elif "<tr" in start and "<!--" not in start:
        table = Node("table", line, end)
        for number, piece in enumerate(re.split(r"(?i)<tr\b[^<>]*>", raw)):
            if number:
                table.children.append(Node("row", line, line + piece.rstrip().count("\n")))
                table.children[-1].cells = [
                    cell.partition("</t")[0].strip() for cell in re.split(r"(?i)<t[dh]\b[^<>]*>", piece)[1:]
                ]
            line += piece.count("\n")
        yield table
    else:
        yield Node("text", line, end, raw)


def _sections(blocks: list[Node]) -> Node:
    stack = [Node("heading", 0, 0)]
    for node in blocks:
        while node.kind == "heading" and stack[-1].level >= node.level:
            stack.pop()
        stack[-1].children.append(node)
        if node.kind == "heading":
            stack.append(node)
    return stack[0]
