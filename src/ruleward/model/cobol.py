"""A COBOL program as read: its structure, and every rule lifted from it."""

from typing import Literal, NamedTuple

SCHEMA_VERSION = "1.0"
PAGE_LINES = 120
SUPPLIED_COPYBOOKS = ("SQLCA", "SQLDA", "DFH", "CMQ")  # how the names of those from Db2, CICS and MQ start
RULE_TYPES = (
    "CALCULATION",
    "VALIDATION",
    "BRANCHING",
    "LOOKUP",
    "MAPPING",
    "FLAG-MUTATION",
    "IO-EFFECT",
    "ERROR-HANDLING",
)

# A setting gives a fixed number to an item that a decision or a calculation reads.
Role = Literal["decision", "calculation", "setting", "plumbing"]
Ranges = dict[str, list[tuple[int, int]]]  # the first and last line of the paragraphs of each name


class Note(NamedTuple):
    code: str
    detail: str = ""
    line: int = 0


class Copy(NamedTuple):
    member: str
    line: int
    replacing: tuple[tuple[str, str], ...]


class File(NamedTuple):
    name: str
    assigned_to: str
    organization: str
    access: str
    key: str | None
    status: str | None


class Record(NamedTuple):
    """A level-01 item."""

    name: str
    section: str
    file: str
    flags: tuple[str, ...]


class Field(NamedTuple):
    name: str
    pic: str | None  # with its usage; GROUP for a group item; None when the name is not declared
    level: int | None
    source: str | None


class Paragraph(NamedTuple):
    name: str
    section: str | None
    line: int
    end_line: int
    depth: int
    reachable: bool
    implicit: bool  # it has no header: the statements that open a division
    member: str  # the copybook that holds its header; "" for the program


class Jump(NamedTuple):
    """A PERFORM or a GO TO."""

    source: str
    target: str
    kind: str
    condition: str | None
    line: int


class Call(NamedTuple):
    source: str
    target: str
    dynamic: bool
    line: int
    using: tuple[str, ...]


class Embedded(NamedTuple):
    """An EXEC block."""

    language: str
    verb: str
    line: int
    tables: tuple[str, ...] = ()
    host_variables: tuple[str, ...] = ()
    options: tuple[tuple[str, str | None], ...] = ()


class Exit(NamedTuple):
    kind: str
    paragraph: str
    line: int


class Trigger(NamedTuple):
    head: str
    arm: str
    priority: int | None
    condition: str  # all that must hold, with 88-levels spelled out and earlier arms ruled out


class Copied(NamedTuple):
    member: str
    line: int
    end_line: int


class Row(NamedTuple):
    """A WHEN arm as a row of its decision table."""

    context: str
    subjects: tuple[str, ...]
    cells: tuple[str, ...]
    outcome: str


class LiftedRule(NamedTuple):
    id: str
    group: str | None
    parent: str | None  # the decision or handler that it stands in
    paragraph: str
    section: str | None
    line: int
    end_line: int
    copied: Copied | None
    type: str
    role: Role
    statement: str
    trigger: Trigger | None
    expression: str | None
    reads: tuple[Field, ...]
    writes: tuple[Field, ...]
    terms: tuple[str, ...]
    snippet: str  # as written, in the file that holds it
    code: tuple[str, ...]  # its first lines, without margins and comments
    confidence: float
    reachable: bool
    row: Row | None


class Program(NamedTuple):
    name: str
    author: str | None
    date_written: str | None
    format: str
    dialect: str
    lines: tuple[int, int, int]  # total, code, comment
    files: tuple[File, ...]
    records: tuple[Record, ...]
    copies: tuple[Copy, ...]
    paragraphs: tuple[Paragraph, ...]
    performs: tuple[Jump, ...]
    gotos: tuple[Jump, ...]
    calls: tuple[Call, ...]
    embedded: tuple[Embedded, ...]
    exits: tuple[Exit, ...]
    cyclomatic: int
    statements: int
    rules: tuple[LiftedRule, ...]
    defaults: tuple[str, ...]  # the groups whose EVALUATE has a WHEN OTHER
    paths: tuple[tuple[str, str], ...]  # conditions too long to repeat, by the name that triggers use
    notes: tuple[Note, ...]
