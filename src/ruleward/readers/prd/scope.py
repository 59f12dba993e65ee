"""What a passage inherits from the headings, items, fields and comments around it."""

import re

from ruleward.model.errors import Unreadable
from ruleward.model.rules import Priority, State
from ruleward.model.words import phrases
from ruleward.readers.prd.heads import OTHER_FAMILIES, as_id, family
from ruleward.readers.prd.priorities import LETTERS, as_priority
from ruleward.readers.prd.sections import Zone, is_fact_sheet

_MARKS = {
    "rule": "rule",
    **dict.fromkeys(("ignore", "none", "not-a-rule", "skip"), "ignore"),
    "draft": "draft",
    **dict.fromkeys(("superseded", "retired"), "retired"),
}
_FIELDS = {
    "id": """id, identifier, requirement id, req id, rule id, use case id, uc id, story id, feature id,
    document id, unique id, uid, requirement number, use case number""",
    "priority": """priority, prio, importance, criticality, moscow, priority level, moscow priority, strength,
    priority (moscow), business priority, requirement priority, feature priority, use case priority,
    priority/severity, priority rating""",
    "status": "status, state, requirement status",
    "story": "user story, story",
    "statement": """description, desc, statement, requirement, requirement statement, rule, rule statement,
        requirement text, text, business rule, specification, note, notes, warning, important, caution""",
    "about": """actor, actors, primary actor, secondary actor, secondary actors, author, authors, owner,
    version, date, created, updated, last updated, feature branch, title, name, use case name, type, category,
    level, rat, dep, dependencies, depends on, source, related, related requirements, traces to, traceability,
    epic, project, verification, verification method, verified by, tests, implementation, implemented in,
    enforced by, complexity, effort, estimate, story points, phase, frequency, frequency of use, goal,
    stakeholders, purpose, rationale, reason, why, why this priority, independent test, input, fit criterion,
    see, see also, business value, business impact, business need, sprint, module, release""",
}
FIELDS = {name: role for role, names in _FIELDS.items() for name in phrases(names)}


class Scope:
    """Filled in as the document is walked, and read only afterwards: a field may follow its rules."""

    __slots__ = (
        *(
            "above",
            "cause",
            "distance",
            "form",
            "has_list",
            "id",
            "id_line",
            "letter",
            "mark",
            "parent",
            "section",
            "state",
            "status",
            "story",
            "tag",
        ),
        *("title", "zone"),
    )

    def __init__(self, parent: "Scope | None" = None, form: str = "heading") -> None:
        self.parent, self.form = parent, form
        self.above: tuple[Scope, ...] = parent.chain() if parent else ()
        self.zone: Zone = parent.zone if parent else "plain"
        self.cause: str = parent.cause if parent else ""  # the heading or label that set the zone
        self.distance: int = parent.distance + (form == "heading") if parent else 0  # in headings, from there
        self.section: str = parent.section if parent else ""
        self.id: str | None = None
        self.id_line = 0
        self.has_list = False  # its rules are likely in that list, and its paragraphs lead up to them
        self.tag: Priority | None = None
        self.state: State = "active"
        self.title = self.status = self.story = self.mark = self.letter = ""

    @property
    def defines_rule(self) -> bool:
        can_hold_rules = self.zone in ("plain", "features", "rules")
        return self.id is not None and can_hold_rules and family(self.id) not in OTHER_FAMILIES

    @property
    def is_requirement(self) -> bool:
        """A heading such as "Requirement: Sign in", which names one requirement and gives it no id."""
        return self.zone == "rules" and self.title.lower().startswith(("requirement:", "rule:"))

    @property
    def described(self) -> "Scope":
        """A field in a list describes the item above it; one under "Overview", what that is a part of."""
        if self.parent and (self.form == "list" or (not self.id and is_fact_sheet(self.title))):
            return self.parent
        return self

    def chain(self) -> tuple["Scope", ...]:
        """Itself and what it stands in, nearest first."""
        return (self, *self.above)

    def enter(self, zone: Zone | None, cause: str) -> None:
        """Nothing reopens a closed section, and notes or an overview do not open one that was set aside."""
        if zone == "rules" and self.zone == "aside" and _sums_up(cause.lower()):
            zone = "intro"
        elif zone == "intro" and self.zone in ("aside", "steps"):
            return
        if zone and self.zone != "closed" and (zone, self.zone) != ("features", "rules"):
            self.zone, self.cause, self.distance = zone, cause, 0

    def set_status(self, status: str) -> None:
        self.status = status or self.status
        if status.lower().startswith("superseded"):
            self.state = "retired"

    def set_field(self, role: str, value: str, line: int) -> bool:
        """False if the value is not of the field's kind, as in "Status: MUST be open or closed"."""
        if role == "id" and (rule_id := as_id(value)):
            self.id, self.id_line = rule_id, line if rule_id != self.id else self.id_line
        elif (
            role == "priority"
            and value not in LETTERS
            and (tag := as_priority(value))
            and not _is_sentence(value)
            and not _is_list(value)
        ):
            self.tag = tag
        elif role == "priority" and value in LETTERS:
            self.tag, self.letter = as_priority(value), value
        elif role == "priority" and value and not any(map(str.isalpha, value)):
            pass  # numbers and stars do not say which end of their scale is the top
        elif role == "status" and len(value.split()) < 6 and not _is_sentence(value):
            self.set_status(value.strip("` ."))
        elif role == "story":
            self.story = value
        else:
            return False
        return True

    def apply_comment(self, comment: str, line: int) -> None:
        name, colon, value = comment.strip().partition(":")
        if colon and name.strip().lower() == "ruleward":
            self.apply_mark(value, line)

    def apply_mark(self, value: str, line: int) -> None:
        """Words after the mark are the author's reason."""
        word = re.sub(r"^not a rule", "not-a-rule", value.strip().lower()).partition(" ")[0].strip(".,:;")
        mark = _MARKS.get(word.partition("\n")[0])
        if mark is None:
            cause = f"`ruleward: {word[:40]}` is not a mark that Ruleward knows"
            raise Unreadable(cause, "Write `rule`, `ignore`, `draft` or `superseded` there.", line)
        if mark in ("rule", "ignore"):
            self.mark = mark
        else:
            self.state = "draft" if mark == "draft" else "retired"


def _sums_up(title: str) -> bool:
    """Inside a story or a goal, "Journey requirements" lists needs that real requirements meet later."""
    return bool(re.search(r"[a-z] requirements", title)) and "functional" not in title


def _is_list(value: str) -> bool:
    """A product may have priorities of its own: "Priority: low, medium or high"."""
    choices = re.split(r",|/|\||\bor\b|\bof\b", re.sub(r"\([^()]*\)", "", value[:200]).partition(" - ")[0])
    short = [choice for choice in choices if choice.strip().count(" ") < 2]
    several = len(short) > 2 or len({as_priority(choice) for choice in short} - {None}) > 1
    return several and not re.match(r"\W*P\d / [A-Za-z]{3}", value)


def _is_sentence(value: str) -> bool:
    return bool(re.match(r"(?i)(?:\w+ ){0,3}(?:must|shall|should) (?!have\b)[a-z]+ \S", value))
