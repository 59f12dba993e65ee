"""What one Markdown document says, before the catalog gives out ids and priorities."""

from typing import Literal, NamedTuple

from ruleward.model.rules import Polarity, Priority, State, Threshold


class Vague(NamedTuple):
    phrase: str
    better: str  # how to put it so that a test can check it


class Clause(NamedTuple):
    """One obligation. A list item, row or sentence with several gives one clause for each."""

    statement: str  # the exact quote of its sentence
    normalized: str
    actor: str
    action: str
    condition: str  # "always" when there is none
    modal: str  # MUST, MUST NOT, SHOULD, SHOULD NOT or MAY; "" when the sentence has none
    polarity: Polarity
    signal: Literal["keyword", "modal", "other"]  # upper-case keyword; lower-case modal or conditional
    thresholds: tuple[Threshold, ...]
    confidence: float
    section: str
    paragraph: int
    line: int
    end_line: int
    unit: int  # clauses with the same number are parts of one item, row or paragraph sentence
    author_id: str | None = None  # its own, else that of the nearest heading or the front matter
    grouped: bool = False  # the id is a heading's or the front matter's
    id_line: int = 0  # where that id is defined
    tag: Priority | None = None
    state: State = "active"
    status: str = ""  # its status column or field as written, for the config to map
    vague: tuple[Vague, ...] = ()
    ambiguous: bool = False  # too vague to become a rule
    story: str = ""
    within: str | None = None  # the next id above its own: UC-003 for that use case's BR-001


class Document(NamedTuple):
    title: str
    own_id: str | None  # the id of the document itself: UC-003
    clauses: tuple[Clause, ...]
    testability: int  # 0 to 100
    testability_notes: tuple[str, ...] = ()  # what lowered the score
    template: bool = False  # an unfilled template or a report, which default discovery passes over
    other_ids: tuple[str, ...] = ()  # ids that it defines for things that are not rules: SC-001


class LineDecision(NamedTuple):
    """Why a passage was or was not taken as a rule."""

    line: int
    end_line: int
    text: str
    taken: bool
    reason: str


class Flagged(NamedTuple):
    """A passage that an outside quality report calls ambiguous."""

    quote: str
    rule: str  # the id that the report names; "" when it only quotes
    line: int


class QualityReport(NamedTuple):
    score: int | None
    score_line: int
    score_quote: str
    document: str  # the PRD whose path it names; "" for every document
    flagged: tuple[Flagged, ...]


class MappedScenario(NamedTuple):
    id: str
    maps_to: tuple[str, ...]
    line: int
