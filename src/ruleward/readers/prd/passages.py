"""Walks a document, and gives each paragraph, item and row the context that it stands in."""

import re
from collections.abc import Container

from ruleward.model.rules import Priority
from ruleward.readers.prd import leadins
from ruleward.readers.prd.habits import with_habits
from ruleward.readers.prd.heads import OTHER_FAMILIES, RULE_FAMILIES, family
from ruleward.readers.prd.inline import Inline
from ruleward.readers.prd.layout import Block, arrange, hoist_marks
from ruleward.readers.prd.outline import Node, Outline
from ruleward.readers.prd.passage import Form, Passage
from ruleward.readers.prd.priorities import as_tag, in_prose
from ruleward.readers.prd.scope import FIELDS, Scope
from ruleward.readers.prd.sections import Zone, heading_tag, is_topic, names_entity, zone_of, zone_of_lead

_RULE_LABELS = ("rules", "business rules", "acceptance criteria", "constraint", "constraints")
_RANKING_TITLES = ("description and priority", "description & priority", "description and priority:")
_VACANT = ("reserved", "removed", "deleted", "withdrawn", "n/a")
_NOTES = ("note", "notes", "warning", "important", "caution")
_STORY = r"(?is)as an? .{1,120}?\bI(?:'d)? (?:want|need|can|would|should|like)"


def passages(outline: Outline) -> tuple[Scope, list[Passage]]:
    root = Scope()
    for name, value, line in outline.front:
        if name == "ruleward":
            root.apply_mark(value, line)
        elif name == "title":
            root.title = value
        else:
            root.set_field(FIELDS.get(name.replace("_", " ").replace("-", " "), ""), value, line)
    hoist_marks(outline.root)
    top = arrange(outline.root, outline.references)
    walk = _Walk(outline.references, top)
    for comment, line in top.marks:
        root.apply_comment(comment, line)
    walk.siblings(top.children, root)
    return root, with_habits(walk.found)


class _Walk:
    def __init__(self, references: Container[str], top: Block) -> None:
        self.references = references
        self.found: list[Passage] = []
        self.paragraph = 0
        self.neighbours: dict[Scope, list[str]] = {}  # the headings straight under each heading
        headings = [block for block in top.children if block.kind == "heading"]
        self.title = headings[0] if len(headings) == 1 or (headings and headings[0].node.level == 1) else None

    def siblings(self, blocks: list[Block], scope: Scope, lead: str = "") -> None:
        """A field governs its section. One that comes again governs its own stretch of the section."""
        roles = [block.field for block in blocks]
        repeated = next((role for role in ("id", "priority") if roles.count(role) > 1), None)
        leading = repeated == "id" or (repeated and not any(map(_is_prose, blocks[: roles.index(repeated)])))
        scope.has_list = any(block.kind in ("item", "table", "heading") for block in blocks)
        current = last = scope
        for block, role in zip(blocks, roles, strict=True):
            if role == repeated and leading:
                current = Scope(scope)
            elif block.kind == "heading" and not role:
                current = scope
            target = last if role == repeated and not leading else current.described if role else current
            if role and target.set_field(role, block.value, block.node.line) and not _demands(block.value):
                self._add(block, "other", target, skip=f"it gives the {role} of the rules near it")
                if role == "id":
                    _open_rule(target)
                self.siblings(block.children, _aside(current, block) if block.kind == "heading" else current)
            elif block is blocks[0] and scope.title and (tag := _lone_tag(block)):
                scope.tag = scope.tag or tag
                self._add(block, "other", scope, skip="it gives the priority of the rules near it")
            else:
                inner = self._block(block, current, lead)
                last = inner if _is_prose(block) else last

    def _block(self, block: Block, outer: Scope, lead: str) -> Scope:
        scope = Scope(outer, "heading" if block.kind == "heading" else "item")
        for comment, line in block.marks:
            scope.apply_comment(comment, line)
        if block.kind == "heading":
            self._heading(block, scope)
        elif block.kind == "table":
            self._table(block, scope, outer)
        elif block.kind in ("code", "comment"):
            self._add(block, "other", scope, skip="it is code" if block.kind == "code" else "it is a comment")
        elif block.kind != "break":
            self._text(block, scope, lead)
        return scope

    def _heading(self, block: Block, scope: Scope) -> None:
        scope.title = " ".join(block.inline.plain.replace("`", "").split())
        scope.section, self.paragraph = scope.title, 0
        self._name(block, scope)
        zone = zone_of(block.text)
        if zone and self._is_topic(block, scope):
            zone = None
        if block is self.title:
            zone = _title_zone(zone, block.text)
        elif zone == "closed" and block.node.level == 1 and "history" in block.text.lower():
            zone = "plain"  # many templates go on with lower headings after "# Revision History"
        scope.enter(zone, scope.title)
        scope.tag = scope.tag or heading_tag(block.text)
        if block is not self.title:
            _open_rule(scope)
        self.found.append(self._passage(block, "heading", scope))
        self.neighbours[scope] = [child.text for child in block.children if child.kind == "heading"]
        self.siblings(block.children, scope, leadins.title_lead(block))

    def _is_topic(self, block: Block, scope: Scope) -> bool:
        if block.node.level > 2 and scope.parent and scope.zone == "plain":
            return names_entity(block.text, self.neighbours.get(scope.parent, []))
        return self._among_rules(scope) and is_topic(block.text)

    def _among_rules(self, scope: Scope) -> bool:
        """Under a heading of rules; not under the document's title, nor under one requirement's."""
        outer = [above for above in scope.chain() if above is not scope and above.title]
        if scope.zone != "rules" or not outer or any(above.id or above.is_requirement for above in outer[:2]):
            return False
        return self.title is None or scope.cause != outer[-1].title

    def _text(self, block: Block, scope: Scope, lead: str) -> None:
        self._name(block, scope)
        head, role = block.head, block.field
        if block.text[:4].lower() == "as a" and re.match(_STORY, block.text) and scope.parent:
            (scope if block.children or head.id else scope.parent).story = " ".join(block.text.split())
        if scope.parent and (head.label or scope.parent.title.lower()).endswith(_RANKING_TITLES):
            feature = scope.parent.described
            feature.tag = head.tag or in_prose(block.text) or feature.tag
        if block.is_title and (block.children or not head.id):
            self._title(block, scope, lead)
            return
        zone = _label_zone(block, scope)
        if zone:
            scope.enter(zone, block.inline.plain[head.start : head.after_label].strip())
        shape = leadins.shape(block)
        form: Form = "item" if block.kind == "item" or head.id else "text"
        self.paragraph += 1
        passage = Passage(
            form,
            scope,
            block.node.line,
            block.node.end,
            self.paragraph,
            block.inline,
            start=head.after_label if role == "statement" or head.label in _RULE_LABELS else head.start,
            end=head.end,
            lead=leadins.lead_for(block, lead) if block.kind == "item" else "",
            values=shape.values,
            introduces=shape.introduces,
            gap=head.gap,
            stated=zone == "rules" or (role == "statement" and head.label not in _NOTES),
        )
        self.found.append(passage)
        if rest := block.children[len(shape.values) :]:
            below = Scope(scope, "list")
            below.enter(shape.zone, " ".join(block.text.split())[-60:])
            self.siblings(rest, below, leadins.nested(lead, shape.lead))

    def _title(self, block: Block, scope: Scope, lead: str) -> None:
        scope.distance += 1
        scope.form, scope.title = "heading" if not block.head.id else "title", block.text.rstrip(":")
        if block.field == "about":
            scope.enter("aside", scope.title)
        elif block.kind == "item" and scope.zone == "rules" and _may_be_topic(block.text):
            scope.enter("intro", scope.title)
        elif block.field != "statement":
            scope.enter(zone_of(block.text) or zone_of_lead(scope.title.lower().split()[:2]), scope.title)
        scope.tag = scope.tag or heading_tag(block.text)
        _open_rule(scope)
        self._add(block, "title", scope)
        inner = leadins.title_lead(block)
        self.siblings(block.children, scope, leadins.nested(lead, inner) if inner.endswith(",") else inner)

    def _table(self, block: Block, scope: Scope, outer: Scope) -> None:
        from ruleward.readers.prd import tables  # many documents have none, and a hook counts milliseconds

        self.paragraph += 1
        for row in tables.rows([child.node for child in block.children], scope, outer, self.references):
            node, inline = row.node, row.inline
            if row.opens:
                _open_rule(row.scope)
            self.found.append(
                Passage(
                    "row",
                    row.scope,
                    node.line,
                    node.end,
                    self.paragraph,
                    inline,
                    *row.span,
                    row.skip,
                    row.lead,
                    row.tail,
                    stated=row.stated,
                )
            )

    def _name(self, block: Block, scope: Scope) -> None:
        head, struck = block.head, block.inline.struck
        restated = head.id and any(outer.id == head.id for outer in scope.chain())
        scope.id, scope.id_line, scope.tag = None if restated else head.id, block.node.line, head.tag
        scope.letter = head.letter
        scope.set_status(head.status)
        whole = block.kind == "heading" or block.is_title or bool(block.children)
        id_struck = struck and head.id and struck[0][0] <= block.inline.plain.find(head.id[0])
        if (
            id_struck
            or (head.id and block.text.lower().strip("()[]. ") in _VACANT)
            or (struck and whole and not block.inline.unstruck(head.start, head.end).strip(" .:"))
        ):
            scope.state = "retired"

    def _add(self, block: Block, form: Form, scope: Scope, skip: str = "") -> Passage:
        self.paragraph += block.kind in ("text", "item")
        self.found.append(self._passage(block, form, scope, skip))
        return self.found[-1]

    def _passage(self, block: Block, form: Form, scope: Scope, skip: str = "") -> Passage:
        node: Node = block.node
        inline = Inline(node.raw, node.raw) if block.kind in ("code", "comment") else block.inline
        return Passage(form, scope, node.line, node.end, self.paragraph, inline, *block.head[:2], skip)


def _open_rule(scope: Scope) -> None:
    """The text under a requirement's id is that requirement."""
    kind = family(scope.id or "")
    set_aside = scope.zone == "steps" or (scope.zone == "aside" and kind not in RULE_FAMILIES | {"UC"})
    if scope.id and scope.parent and not set_aside:
        scope.enter("plain" if kind in OTHER_FAMILIES | {"UC"} else "rules", scope.id)


def _label_zone(block: Block, scope: Scope) -> Zone | None:
    """A label is mostly a topic, which says less about its text than a heading would."""
    label = block.head.label
    if block.field == "about":
        return None if label == "input" and scope.zone == "rules" else "aside"
    zone = zone_of(label) if label and not block.head.id and block.field != "statement" else None
    if zone == "rules":
        return zone if scope.zone != "aside" or _is_rule_list(label) else None
    topic = zone == "features" or (
        scope.zone == "rules" and zone in ("intro", "aside") and block.kind == "item"
    )
    return None if topic else zone


def _may_be_topic(title: str) -> bool:
    """In a list of rules, "References:" or "Dependencies:" may group rules about those things."""
    return zone_of(title) == "aside" and not title.lower().startswith("example")


def _aside(scope: Scope, block: Block) -> Scope:
    inner = Scope(scope)
    inner.enter("aside", block.text)
    return inner


def _demands(value: str) -> bool:
    """A field may go on to state a rule: "Priority: High. The door MUST lock"."""
    return bool(re.search(r"[a-z] (?:MUST|SHALL)(?: NOT)? (?!have\b)[a-z]", value))


def _lone_tag(block: Block) -> Priority | None:
    """A line that is only a tag. If a list hangs from it, it is that list's title."""
    if block.kind != "text" or block.children or block.head.id or block.inline.plain.count(" ") > 3:
        return None
    return as_tag(block.text) or (block.head.tag if block.text[:1] in ("", "`", "[") else None)


def _is_prose(block: Block) -> bool:
    return block.kind in ("text", "item") and block.field in ("", "statement") and not block.is_title


def _title_zone(zone: Zone | None, title: str) -> Zone | None:
    """A file of what is out of scope is closed; "Roadmap" or "Changelog" may name a product."""
    if zone == "closed" and re.search(r"(?i)scope|goal|question|future|won't", title):
        return zone
    if zone in ("closed", "aside"):
        return "aside"
    return zone if zone == "intro" or (zone == "rules" and _is_rule_list(title)) else None


def _is_rule_list(title: str) -> bool:
    """A document called "Business rules" is all rules; one called "Shop requirements" has other parts."""
    return bool(re.search(r"(?i)\b(?:rules|functional requirements|criteria|invariants)\b", title))
