"""Rules in the making, and all else that a walk over a program's statements collects."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ruleward.model.cobol import Call, Embedded, Exit, Jump, Note, Row, Trigger
from ruleward.readers.cobol.action import Action
from ruleward.readers.cobol.flow import Edges
from ruleward.readers.cobol.paths import Path, Paths
from ruleward.readers.cobol.predicates import Predicate


@dataclass(slots=True, eq=False)
class Draft:
    block: int
    first: int  # token indexes, as in a Statement
    head_last: int
    last: int
    action: Action  # for a decision, the clause is its outcome and the logic its own condition
    outer: Path  # what must hold to get to it
    parent: "Draft | None"
    branch: str  # the label of the parent's branch that holds it
    live: bool  # false after a statement that always leaves the paragraph
    path: Path  # `outer` and its own condition
    trigger: Trigger | None = None
    test: Predicate | None = None
    group: object = None  # rules of a group share this object
    row: Row | None = None
    steps: list[tuple[str, Action]] = field(default_factory=list)  # in its branches, each with the label
    preface: str = ""  # what its sentence opens with
    understood: bool = True


class Site(NamedTuple):
    """A PERFORM of paragraphs."""

    block: int
    line: int
    blocks: range
    owner: Draft | None  # its own rule, or else the one that holds it


@dataclass(slots=True)
class Collected:
    edges: list[Edges]
    depths: list[int]
    paths: Paths = field(default_factory=Paths)
    drafts: list[Draft] = field(default_factory=list)
    performs: list[Jump] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    gotos: list[Jump] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    embedded: list[Embedded] = field(default_factory=list)
    exits: list[Exit] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    defaults: dict[object, None] = field(default_factory=dict)  # the groups that have a WHEN OTHER
    branches: int = 0
    statements: int = 0
