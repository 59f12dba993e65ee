"""Comments, docstrings and annotations that may name a rule, and the code that each speaks for."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ruleward.model.code import WHOLE_FILE, Note
from ruleward.readers.code.scan import likely_ids

if TYPE_CHECKING:
    from tree_sitter import Node

_MARKS = frozenset({"decorator", "annotation", "attribute_list"})
_NOT_YET = ("TODO", "FIXME", "XXX")
_MARK_DEPTH = 8  # from a string, through a list and a named argument, up to its annotation


class Passage(NamedTuple):
    text: str
    line: int
    above: int  # the line of the code that it stands right above or beside; 0 when there is none


def passages(root: "Node", text: str) -> Iterator[Passage]:
    """Starts from the few words that look like ids, rather than from every node."""
    seen: set[int] = set()
    done = offset = 0
    for start, _ in sorted(likely_ids(text)):
        offset, done = offset + len(text[done:start].encode()), start
        node = _holder(root.descendant_for_byte_range(offset, offset + 1))
        if node and node.id not in seen:
            seen.add(node.id)
            yield Passage((node.text or b"").decode(errors="replace"), node.start_point[0] + 1, _above(node))


def attach(found: Iterable[Passage], units: Sequence[tuple[str, int, int]]) -> tuple[Note, ...]:
    """A passage speaks for the unit below it, else for the one around it, else for the file."""
    ordered = sorted(units, key=lambda unit: (unit[1], -unit[2]))
    starts = [unit[1] for unit in ordered]
    notes = []
    for text, line, above in found:
        kept = "\n".join(row for row in text.split("\n") if not any(word in row for word in _NOT_YET))
        at = bisect_right(starts, max(line, above))
        around = next((ordered[n] for n in range(at - 1, -1, -1) if ordered[n][2] >= max(line, above)), None)
        if around is None and at:  # a heading between definitions speaks for the next one
            around = ordered[min(at, len(ordered) - 1)]
        name, first, last = around or ("", 1, WHOLE_FILE)
        notes.append(
            Note(kept, line, first, last, name, line > first and text.startswith(("#", "//", "/*", "--")))
        )
    return tuple(note for note in notes if note.text)


def _holder(node: "Node | None") -> "Node | None":
    for _ in range(_MARK_DEPTH):
        if node is None or "comment" in node.type or node.type in _MARKS:
            return node
        if node.type == "string" and node.parent and node.parent.type == "expression_statement":
            return node
        node = node.parent
    return None


def _above(node: "Node") -> int:
    before = node.prev_sibling
    if "comment" not in node.type or (
        before and before.end_point[0] == node.start_point[0] and before.end_point[1]
    ):
        return 0
    after = node.next_sibling
    while after and "comment" in after.type and after.start_point[0] <= node.end_point[0] + 1:
        node, after = after, after.next_sibling
    # Inside a class, a blank line does not part a comment from the member below it.
    inside = node.parent is not None and node.parent.parent is not None
    return (
        after.start_point[0] + 1 if after and (inside or after.start_point[0] <= node.end_point[0] + 1) else 0
    )
