"""The structure that authors mean and Markdown does not record.

A paragraph may be several fields, a bold line may be a heading, and a list belongs to its lead-in.
"""

import re
from collections.abc import Container, Iterator

from ruleward.model.words import table
from ruleward.readers.prd.heads import Head, family, read_head
from ruleward.readers.prd.inline import Inline, render
from ruleward.readers.prd.outline import Node
from ruleward.readers.prd.priorities import as_priority
from ruleward.readers.prd.scope import FIELDS
from ruleward.readers.prd.sections import is_fact_sheet, zone_of

_BOLD_LABEL = r"(\*\*|__)[^*_\n]{1,60}(?::\1|\1\s?:)"
_OWN_LINE = r"[•◦▪]|\d+(?:\.\d+)+\.?\s+[A-Z*]|\d{1,2}: [A-Z]|\(?[a-z]\)\s|[a-z]\. [A-Z]"
# In "**Status:** New | **Priority:** High", what stands before each further label.
_NEXT_FIELD = (
    r"(?: [|·•–—/]|[,;.])? +(?=[*_]{1,2}[A-Z][\w /]{1,30}(?::[*_ ]|[*_]+:))"
    r"| [|·•] +(?=[A-Z][\w ]{1,30}:)"
)
_LOOSE_PRIORITY = r"Priority(?: [=–—-])? +(?=[^a-z])"  # without a colon
_LONGEST_FIELDS = 400
_OPEN_ENDS = table(
    "to not include includes contain support provide display show for of with be are if when unless"
)
_VERBAL = table("must shall should may can cannot will is are")
_CONSTRAINING = table(
    "must shall should cannot required optional mandatory unique max min maximum minimum at"
)
_COMMENTARY = ("rationale", "why", "why this priority", "independent test", "note", "notes")
_VALUES = ("id", "priority", "status")
_LONGEST_TITLE = 10


class Block:
    """A node with its text rendered and its head read."""

    __slots__ = ("children", "field", "head", "inline", "is_title", "kind", "marks", "node", "text")

    def __init__(self, node: Node, references: Container[str]) -> None:
        self.node, self.kind = node, node.kind
        self.inline: Inline = render("" if node.kind in ("code", "comment") else node.raw, references)
        self.head: Head = read_head(self.inline, heading=node.kind == "heading")
        if not self.head.label and self.inline.plain.startswith("Priority ", self.head.start):
            self.head = _with_loose_label(self.head, self.inline.plain)
        self.text = self.inline.plain[self.head.start : self.head.end]
        self.children: list[Block] = []
        self.is_title = self._is_title()
        self.field = self._role()
        self.marks = [(comment, node.line) for comment in self.inline.comments]

    @property
    def value(self) -> str:
        own = self.inline.plain[self.head.after_label :] if self.head.label else ""
        return " ".join(own.split() or (self.children[0].inline.plain.split() if self.children else ()))

    def _role(self) -> str:
        """The role of a line such as "**Priority:** High", or of a title with its value below it."""
        if self.head.id:
            return ""
        if self.kind == "heading" or (not self.head.label and self.inline.bold and self.is_title):
            role = FIELDS.get(self.text.lower().rstrip(":"), "")
            return role if self.kind != "heading" or (role in _VALUES and len(self.node.children) < 3) else ""
        role = FIELDS.get(self.head.label, "")
        # In "Name: must be unique" the label is a field of the product's, and the subject of a rule.
        constrains = (
            role in ("about", "statement")
            and self.value.partition(" ")[0].lower().rstrip(",;.") in _CONSTRAINING
        )
        return "" if constrains and self.head.label not in _COMMENTARY else role

    def _is_title(self) -> bool:
        """Whether it names what follows: "**Limits**", "Out of scope:", "**FR-1: Sign in**"."""
        text = self.text
        if len(text) > 100 or text.count(" ") >= _LONGEST_TITLE or self.kind not in ("text", "item"):
            return False
        if not _VERBAL.isdisjoint(text.lower().rstrip(":").split()[1:]):
            return bool(zone_of(text)) and text.endswith(":") and text.count(" ") < 4
        bold = self.inline.bold >= self.head.end - 1 > 0
        if self.head.id or self.head.tag:
            return not text.endswith(".") and (bold or text.count(" ") < 5)
        runs_on = text.count(" ") > 2 and text.endswith((" with:", " for:", " of:"))
        return (bold and not text.endswith(".")) or (
            text.endswith(":") and text.count(" ") < 5 and not runs_on
        )


def arrange(node: Node, references: Container[str]) -> Block:
    pieces = list(_pieces(node)) if node.kind == "item" and "\n" in node.raw else [node]
    block = Block(pieces[0], references)
    if len(pieces) == 1 and not node.children:
        return block
    nodes = [part for piece in pieces[1:] for part in _fields_of(piece)]
    nodes += [part for child in node.children for part in _flattened(child)]
    children = [arrange(child, references) for child in nodes]
    block.children = _adopt(_place_marks(block, children))
    return block


def opens_list(text: str) -> bool:
    """Whether a list after this text would belong to it. Not every author ends a lead-in with a colon."""
    if text.endswith(":"):
        return True
    last = text[-200:].rpartition(". ")[2].lower()
    strong = " must " in last or " shall " in last
    return strong and ("the following" in last or last.rpartition(" ")[2] in _OPEN_ENDS)


def _flattened(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        node = stack.pop()
        if node.kind == "quote":
            stack += reversed(node.children)
        else:
            for piece in _pieces(node) if node.kind == "text" else [node]:
                yield from _fields_of(piece)


def _fields_of(node: Node) -> list[Node]:
    """Cuts a line of several fields, if one of them is a priority."""
    is_line = node.kind in ("text", "item") and not node.children and len(node.raw) < _LONGEST_FIELDS
    if not is_line or "Priority" not in node.raw or "\n" in node.raw:
        return [node]
    first, *others = re.split(_NEXT_FIELD, node.raw)
    head = read_head(render(first))
    if not others or head.id or not head.label or (head.label not in FIELDS and first.count(" ") > 5):
        return [node]
    return [Node(node.kind, node.line, node.end, raw) for raw in (first, *others)]


def _with_loose_label(head: Head, text: str) -> Head:
    label = re.compile(_LOOSE_PRIORITY).match(text, head.start)
    named = label and text.count(" ") < 6 and as_priority(text[label.end() :]) and text[label.end()].isalpha()
    return head._replace(label="priority", after_label=label.end()) if label and named else head


def _pieces(node: Node) -> Iterator[Node]:
    """Cuts a paragraph before each line that starts with an id or a field of its own."""
    if "\n" not in node.raw:
        yield node
        return
    lines, start = node.raw.split("\n"), 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or _starts_piece(
            lines[index].lstrip(), lines[index - 1].strip(), index - start
        ):
            listed = re.match(_OWN_LINE, lines[start].lstrip())
            kind = "item" if listed else "text" if start else node.kind
            piece = Node(kind, node.line + start, node.line + index - 1, "\n".join(lines[start:index]))
            piece.marker = "" if start else node.marker
            yield piece
            start = index


def _starts_piece(line: str, previous: str, lines_before: int) -> bool:
    if line[:1].islower() and line[1:2] not in (")", "."):
        return False
    if re.match(_BOLD_LABEL, line):
        return True
    inline = render(line[:200])
    head = read_head(inline)
    unfinished = previous[-1:] == "," or previous.rpartition(" ")[2] in (
        "see",
        "in",
        "by",
        "per",
        "and",
        "of",
        "to",
    )
    if head.id:
        return not unfinished and (
            inline.bold > 0 or ":" in line[: head.start] or not previous[-1:].isalpha()
        )
    if re.match(_OWN_LINE, line) or (head.label in FIELDS and not unfinished):
        return True
    return lines_before == 1 and previous.startswith("**") and _is_title_line(previous[:200], line)


def _is_title_line(line: str, following: str) -> bool:
    """All bold, and more than an id or a label that the next line completes."""
    block, word = Block(Node("text", 0, 0, line), ()), following.lstrip("*_[").partition(" ")[0].strip("*_")
    if word[:1].islower() or word.lower() in _VERBAL:
        return False
    return block.is_title and block.inline.bold >= block.head.end and bool(block.text) and not block.field


def _place_marks(parent: Block, blocks: list[Block]) -> list[Block]:
    """A comment on a line of its own marks the heading straight above it, or else the block next to it."""
    previous = None
    for index, block in enumerate(blocks):
        if block.kind != "comment":
            previous = block
            continue
        if "ruleward" not in block.node.raw.lower():
            continue
        following = next((later for later in blocks[index + 1 : index + 20] if later.kind != "comment"), None)
        above = previous or parent
        touches_above = block.node.line == _last_line(above) + 1 and above.node.line > 0
        touches_below = following is not None and following.node.line == block.node.end + 1
        if previous is None and (touches_above or not touches_below):
            target = parent
        else:
            target = above if following is None or (touches_above and not touches_below) else following
        target.marks.append((block.node.raw, block.node.line))
    return blocks


def hoist_marks(root: Node) -> None:
    """A comment that ends one section and touches the next heading is meant for that heading."""
    order: list[tuple[Node, Node]] = []
    stack = [(root, root)]
    while stack:
        parent, node = stack.pop()
        order.append((parent, node))
        if node.kind == "heading":
            stack += [(node, child) for child in reversed(node.children)]
    for index in range(len(order) - 2, 0, -1):
        (parent, node), (_, following) = order[index], order[index + 1]
        if node.kind == "comment" and following.kind == "heading" and parent.children[-1:] == [node]:
            before = order[index - 1][1]
            if following.line == node.end + 1 or (before is not parent and node.line > before.end + 1):
                following.children.insert(0, parent.children.pop())


def _last_line(block: Block) -> int:
    while block.kind != "heading" and block.children:
        block = block.children[-1]
    return block.node.end


def _adopt(blocks: list[Block]) -> list[Block]:
    """Hangs a list under the paragraph that introduces it, and a rule's fields under the rule."""
    roots: list[Block] = []
    owner: Block | None = None  # a paragraph with an id
    lead: Block | None = None  # a paragraph that introduces a list
    for block in blocks:
        if block.kind in ("heading", "break") or (block.kind == "text" and block.head.id):
            owner = lead = None
        elif lead and (block.kind in ("item", "table", "comment") or _is_labelled_text(lead, block)):
            lead.children.append(block)
            continue
        elif owner and not _belongs(owner, block):
            owner = None
        (owner.children if owner else roots).append(block)
        introduces = block.kind == "text" and (
            opens_list(block.text) or block.is_title or bool(block.head.tag)
        )
        lead = block if introduces else None
        if block.kind == "text" and block.head.id:
            owner, lead = block, None
    return roots


def _is_labelled_text(lead: Block, block: Block) -> bool:
    named = lead.is_title and (lead.field or zone_of(lead.text) or is_fact_sheet(lead.text))
    bare_label = named and not lead.children
    return bool(bare_label) and block.kind == "text" and not block.is_title and not block.field


def _belongs(owner: Block, block: Block) -> bool:
    own, other = owner.head.id or "", block.head.id
    if other and family(other) == family(own) and not other.startswith(own):
        return False  # the next rule, not a part of this one
    named = bool(block.field or (block.head.label and zone_of(block.head.label)))
    if block.kind != "text" or named:
        return not (
            block.kind == "item" and block.head.id and not owner.is_title and not owner.text.endswith(":")
        )
    if block.is_title:
        return bool(zone_of(block.text)) or block.text.endswith(":")
    return owner.is_title
