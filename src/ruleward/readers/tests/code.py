"""The small syntax that every language is reduced to, so that one reading serves them all.

    name, num, str, const  text: the identifier, a plain decimal, the string, or true/false/null/zero
    doc                    text: a docstring
    template               the parts of an interpolated string
    attr                   text: the member; [object]
    index                  [object, key]
    call                   [callee, *arguments]
    pair                   text: the key of a named argument or of a map's entry; [value]
    list                   items, or pairs for a map; text: its type, where it has one
    not, op                [operand]; text: the operator, [left, right]
    func, class            text: its name; [parameters or bases, body, marks]
    assign                 text: "let" declares, "=" stores, "+=" updates; [target, value]
    if, loop               [condition, then, else]; [target, items, body]
    try, catch             [body, *handlers and the rest]; [variable, type, body]
    last                   [statement, the value that follows it]
    with                   [what may expect an error, body]
    assert, throw, yield   [value]
    return, continue       [value]; nothing
    block, maybe, other    statements; statements that may not run; parts with no meaning here

Following a body adds `bound` (text: the variable that held [value]), `after` (an object, once [call] may have
changed it), `ran` (a function given to an assertion, as [its last call]), `expects` ([an error]) and `lazy`.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from tree_sitter import Node

from ruleward.readers.common.syntax import text_of

LITERALS = frozenset({"num", "str", "const"})
SELVES = frozenset({"self", "this", "$this", "cls", "static"})


class Code:
    __slots__ = ("inputs", "kids", "kind", "line", "node", "scope", "text")

    def __init__(
        self, kind: str, text: str = "", kids: Sequence["Code"] = (), line: int = 0, node: Node | None = None
    ) -> None:
        self.kind, self.text, self.kids, self.line, self.node = kind, text, kids, line, node
        self.scope: Any = None  # of a function: the variables that it sees
        self.inputs: Any = None  # of a call: its literals, once they are gathered

    def holding(self, kids: Sequence["Code"]) -> "Code":
        return Code(self.kind, self.text, kids, self.line, self.node)

    @property
    def end_line(self) -> int:
        if self.node is None:
            return self.line
        if self.kind in ("func", "class"):  # It may start above its node, at its first mark.
            return self.node.end_point[0] + 1
        return self.line + self.node.end_point[0] - self.node.start_point[0]

    @property
    def source(self) -> str:
        return text_of(self.node) or self.text


NOTHING = Code("block")
UNKNOWN = Code("other")
TRUE, FALSE, NULL = (Code("const", text) for text in ("true", "false", "null"))
ANY_ERROR = Code("name", "Throwable")  # what a handler catches if it catches a failed assertion too
ZERO = Code("const", "zero")  # a field that a table's row leaves out

# One link of a chain such as `expect(x).not.toBe(1)`: a name, and its arguments if it is called.
Step = tuple[str, Sequence[Code] | None]


def bare(code: Code) -> Code:
    """The value itself, whichever variables it passed through."""
    while code.kind == "bound":
        code = code.kids[0]
    return code


def name_of(code: Code) -> str:
    """The last name of `a.b.c` or `a.b.c(...)`."""
    while code.kind in ("call", "bound"):
        code = code.kids[0]
    return code.text if code.kind in ("name", "attr") else ""


def arguments(code: Code) -> Sequence[Code]:
    return code.kids[1:] if code.kind == "call" else ()


def named(items: Sequence[Code], *keys: str) -> Code | None:
    """The value of the last pair among `items` whose key, in lower case, is one of `keys`."""
    for item in reversed(items):
        if item.kind == "pair" and item.text.lower() in keys:
            return bare(item.kids[0])
    return None


def positional(items: Sequence[Code]) -> list[Code]:
    return [item for item in items if item.kind != "pair"]


def steps_of(code: Code) -> tuple[Code | None, list[Step]]:
    """A chain's links in source order, and what it starts from unless that is a name."""
    steps: list[Step] = []
    args: Sequence[Code] | None = None
    while True:
        if code.kind == "call":
            if args is not None:  # the result of a call is called
                steps.append(("", args))
            args, code = code.kids[1:], code.kids[0]
        elif code.kind == "attr":
            steps.append((code.text, args))
            args, code = None, code.kids[0]
        elif code.kind == "name":
            steps.append((code.text, args))
            return None, steps[::-1]
        else:
            return code, ([("", args)] if args is not None else []) + steps[::-1]


def within(code: Code, limit: int = 1 << 30) -> Iterator[Code]:
    """Values share their parts, so a walk of one needs the `limit` to stay linear."""
    stack = [code]
    while stack and limit:
        code = stack.pop()
        limit -= 1
        yield code
        if code.kids:
            stack += reversed(code.kids)
