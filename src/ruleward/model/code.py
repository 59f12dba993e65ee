"""What application code defines and decides, and how a change alters that."""

from typing import Literal, NamedTuple

from ruleward.model.languages import language_of

Kind = Literal[
    "threshold",  # a number that something is compared with
    "constant",
    "operator",
    "guard",  # a condition, or what happens when it holds
    "formula",
    "default",
    "permission",
    "filter",  # of a query, in SQL or through an ORM
    "status",
    "reason-code",
    "order",  # of steps that depend on each other
    "layer",  # the same logic, moved to another layer
]
Risk = Literal["money", "permission", "tenancy", "status", "audit"]
Layer = Literal[
    "domain", "service", "repository", "sql", "controller", "view", "mapper", "fixture", "transport"
]
Standing = Literal[
    "logic",  # machinery, which matters only where a rule claims it
    "decision",
    "business",  # a decision that is in the words of the business
]

WHOLE_FILE = 10**9  # as the last line of what a note speaks for


class Symbol(NamedTuple):
    name: str  # qualified within its file: "Order.cancel", "LIMIT", a Go method as "Order.Cancel"
    kind: Literal[
        "function", "class", "enum", "constant", "field", "statement"
    ]  # the last is code outside them
    line: int  # of its first decorator or annotation
    end_line: int
    reads: tuple[str, ...] = ()  # of constants and claimed code, the names other than locals: "limits.MAX"
    value: str = ""  # the form of a constant's value, where that is a literal


class Member(NamedTuple):
    name: str  # for a union of strings, the string
    value: str  # the literal without quotes; "" when it has none
    line: int


class Enumeration(NamedTuple):
    """An enum, a union of string literals, a frozen object of them, or a Go type's constants."""

    name: str  # qualified, as its Symbol's is
    line: int
    members: tuple[Member, ...]


class ReasonCode(NamedTuple):
    code: str  # "LIMIT_EXCEEDED", without quotes or the enum that holds it
    line: int
    symbol: str


class Note(NamedTuple):
    """A comment, docstring or annotation that may name a rule. The catalog finds the ids in it."""

    text: str
    line: int
    first: int  # the lines of code that it speaks for
    last: int
    symbol: str  # what it is attached to or stands in; "" at the top level
    among_statements: bool = False  # a comment inside the symbol, rather than at its head


class CodeFile(NamedTuple):
    symbols: tuple[Symbol, ...] = ()
    enums: tuple[Enumeration, ...] = ()
    reasons: tuple[ReasonCode, ...] = ()
    notes: tuple[Note, ...] = ()
    imports: tuple[tuple[str, str, str], ...] = ()  # the local name, the module, and the name there
    broken_at: int = 0  # the first line that does not parse; 0 when all of it does


class Scan(NamedTuple):
    ids: tuple[str, ...]  # whatever in the file may be a rule's id


class CodeClaim(NamedTuple):
    """A rule's claim on code, made outside that code: in the semantics file."""

    rule: str  # the id as it is written there
    path: str
    symbol: str  # qualified or not; "" claims the whole file
    source: str  # the file that makes the claim
    line: int


class Spot(NamedTuple):
    path: str
    line: int
    symbol: str
    is_constant: bool = False  # so code elsewhere may read it
    is_borrowed: bool = False  # the line is in a function that the symbol calls
    entry: str = ""  # the key, where the constant is a table and only that entry differs


class Difference(NamedTuple):
    """A difference in logic, before it is known whether a rule claims the code."""

    kind: Kind
    before: str | None
    after: str | None
    old: Spot | None
    new: Spot | None
    layer: Layer
    risks: tuple[Risk, ...]
    standing: Standing
    # It is none if constants from other files have these values: on the new side or not, a name, a form.
    unless: tuple[tuple[bool, str, str], ...] = ()


class Unread(NamedTuple):
    path: str
    line: int
    cause: str
    fix: str
    partly: bool = False  # the rest of the file was compared


class Comparison(NamedTuple):
    differences: tuple[Difference, ...]
    unread: tuple[Unread, ...]


class MeaningChange(NamedTuple):
    path: str
    line: int  # in the new file; in the old one when the file is gone
    kind: Kind
    before: str | None  # None for new logic
    after: str | None  # None for logic that was removed
    rules: tuple[str, ...] = ()  # the ids of the rules that claim it
    symbol: str = ""
    risks: tuple[Risk, ...] = ()
    layer: Layer = "domain"


class Review(NamedTuple):
    changes: tuple[MeaningChange, ...]
    unread: tuple[Unread, ...]
    files: int  # how many files of code changed


_READ = frozenset({"python", "javascript", "typescript", "tsx", "java", "go", "csharp"})
# What may follow `.sql` in the name of a query template.
_TEMPLATES = frozenset({"j2", "jinja", "jinja2", "tmpl", "tpl", "template", "mustache", "hbs", "erb", "ftl"})


def code_language(path: str) -> str | None:
    """The language in which `read_code` takes the file, if it does."""
    stem, _, ending = path.lower().rpartition(".")
    if ending == "sql" or (ending in _TEMPLATES and stem.endswith(".sql")):
        return "sql"
    language = language_of(path)
    return language if language in _READ else None
