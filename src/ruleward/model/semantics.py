"""The semantics file: what a team says about its business, and where the code and tests bear it out."""

import unicodedata
from typing import Literal, NamedTuple

Layer = Literal[
    "domain",
    "application_service",
    "policy",
    "database_constraint",
    "contract",
    "workflow",
    "manual_owner_review",
    "not_decided",
]
ObjectCategory = Literal[
    "entity",
    "value_object",
    "aggregate_root",
    "child_entity",
    "policy",
    "domain_service",
    "resource",
    "read_model",
    "unknown",
]
Role = Literal["enforced", "previewed", "defended", "audited"]


class Pointer(NamedTuple):
    """A file, a symbol or test in it, or words that it holds."""

    path: str  # from the repository's root
    symbol: str  # "Order.cancel", or a test's name; "" for the whole file
    quote: str
    line: int  # in the semantics file

    def __str__(self) -> str:
        return "::".join(filter(None, (self.path, self.symbol)))


class Named(NamedTuple):
    """A rule id, state or reason code, and the line of the semantics file that names it."""

    name: str
    line: int


class Term(NamedTuple):
    term: str
    meaning: str
    rejected: tuple[str, ...] = ()  # synonyms that the team has decided not to use
    context: str = ""
    source: Pointer | None = None
    line: int = 1


class BusinessObject(NamedTuple):
    name: str
    category: ObjectCategory = "unknown"
    owner: str = ""
    identity: str = ""
    lifecycle: str = ""
    code: tuple[Pointer, ...] = ()
    line: int = 1


class RuleRecord(NamedTuple):
    """What the semantics file adds to a rule of the catalog."""

    rule: str  # the id as the file spells it
    owner: str = ""
    layer: Layer = "not_decided"
    places: tuple[tuple[Role, Pointer], ...] = ()
    entry_points: tuple[Pointer, ...] = ()
    reason_codes: tuple[Named, ...] = ()
    effective_from: str = ""
    effective_to: str = ""
    timezone: str = ""
    risks: tuple[str, ...] = ()
    residual_risk: tuple[str, ...] = ()
    line: int = 1


class Transition(NamedTuple):
    source: str
    target: str
    allowed: bool
    trigger: str = ""
    actor: str = ""
    guards: tuple[str, ...] = ()  # rule ids
    reason_code: str = ""
    tests: tuple[Pointer, ...] = ()
    line: int = 1


class Workflow(NamedTuple):
    name: str
    transitions: tuple[Transition, ...]
    states: tuple[str, ...]  # every state that the file names, in order of first mention
    initial: str = ""
    enum: Pointer | None = None
    owner: str = ""
    line: int = 1
    ignored: tuple[str, ...] = ()  # members of the enum that are no states


class GoldenCase(NamedTuple):
    name: str
    tests: tuple[Pointer, ...]
    rules: tuple[Named, ...] = ()
    reason_codes: tuple[Named, ...] = ()
    given: tuple[str, ...] = ()
    when: str = ""
    then: tuple[str, ...] = ()
    line: int = 1


class Note(NamedTuple):
    """Something remembered. It says where to look, and proves nothing."""

    text: str
    rules: tuple[Named, ...] = ()
    source: Pointer | None = None
    rejected: bool = False
    line: int = 1


class Semantics(NamedTuple):
    vocabulary: tuple[Term, ...] = ()
    objects: tuple[BusinessObject, ...] = ()
    rules: tuple[RuleRecord, ...] = ()
    workflows: tuple[Workflow, ...] = ()
    golden_cases: tuple[GoldenCase, ...] = ()
    notes: tuple[Note, ...] = ()
    owner: str = ""  # of whatever names no other
    path: str = ""  # "" when the scope has no semantics file
    lines: tuple[str, ...] = ()  # its text, for findings to quote


def state_key(name: str) -> str:
    """The same for `ON_HOLD`, `OnHold` and `on-hold`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold())) or name
