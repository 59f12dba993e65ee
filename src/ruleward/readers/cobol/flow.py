"""Which paragraphs can run: by PERFORM, by GO TO, and by falling through."""

from dataclasses import dataclass, field

from ruleward.readers.cobol.control import Label
from ruleward.readers.cobol.statements import Block

_CONTEXTS = 8  # a paragraph met within more PERFORM ranges than this is taken to run on without limit


@dataclass(slots=True)
class Edges:
    """How control leaves one block. Targets are indexes of blocks."""

    performs: list[tuple[int, int]] = field(default_factory=list)
    always_performs: list[tuple[int, int]] = field(default_factory=list)
    gotos: list[int] = field(default_factory=list)
    falls_through: bool = True
    ends_program: bool = False
    may_return: bool = False  # by EXIT PARAGRAPH or EXIT SECTION
    is_entry: bool = False


class Labels:
    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks
        self._first: dict[tuple[str, str | None], int] = {}
        self._section_ends = {block.section: at for at, block in enumerate(blocks)}
        for at, block in enumerate(blocks):
            self._first.setdefault((block.name, block.section), at)
            self._first.setdefault((block.name, ""), at)

    def find(self, label: Label, within: int) -> int | None:
        """An unqualified name means the paragraph of the same section, if there is one."""
        name, section = label
        own = self._first.get((name, section or self._blocks[within].section))
        return self._first.get((name, "")) if own is None else own

    def span(self, first: Label, last: Label | None, within: int) -> tuple[int, int] | None:
        start, end = self.find(first, within), self.find(last or first, within)
        if start is None or end is None:
            return None
        return start, self.section_end(end) if self._blocks[end].is_section else end

    def section_end(self, at: int) -> int:
        return self._section_ends[self._blocks[at].section]


def reachable(blocks: list[Block], edges: list[Edges]) -> set[int]:
    """Walks pairs of a block and the block at which its PERFORM returns, so that ranges end where they should."""
    unbounded = len(blocks)
    starts = [
        at for at, block in enumerate(blocks) if not block.declarative and (block.name or block.sentences)
    ]
    entries = starts[:1] + [at for at, each in enumerate(edges) if each.is_entry]
    todo = [(at, unbounded) for at in entries] + [
        (at, at) for at, block in enumerate(blocks) if block.declarative
    ]
    seen: dict[int, set[int]] = {}
    while todo:
        at, end = todo.pop()
        ends = seen.setdefault(at, set())
        end = unbounded if len(ends) >= _CONTEXTS else end
        if end in ends:
            continue
        if not ends:
            todo += edges[at].performs
        ends.add(end)
        todo += [(target, end) for target in edges[at].gotos]
        if at != end and at + 1 < unbounded and _falls_through(edges, at):
            todo.append((at + 1, end))
    return set(seen)


def _falls_through(edges: list[Edges], at: int) -> bool:
    own = edges[at]
    if own.may_return:
        return True
    final = (edges[first] for first, _ in own.always_performs)
    return own.falls_through and not any(
        each.ends_program and not (each.gotos or each.may_return) for each in final
    )
