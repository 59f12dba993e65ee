"""A test and what it asserts, the same in every language."""

from typing import Literal, NamedTuple

from ruleward.model.rules import Comparison

Status = Literal["live", "skipped", "todo", "xfail", "pending", "empty"]
Outcome = Literal["accept", "reject", "other"]
# "helper" is a call to an assertion that is defined in another file.
Relation = Literal["true", "equal", "null", "empty", "raises", "contains", "compare", "helper", "other"]


class Mention(NamedTuple):
    """Text in which a test may cite a rule. The catalog finds the ids in it."""

    place: Literal["name", "title", "tag", "comment", "string", "header"]  # "name" is an identifier
    line: int  # of the text's first line
    text: str  # without quotes or comment marks; line breaks are kept


class Input(NamedTuple):
    """A literal that a test hands to the code."""

    name: str  # the parameter, field, variable or column that carries it; "" when there is none
    value: str  # a number as a plain decimal, else the text
    numeric: bool = True
    callee: str = ""
    unit: str = ""  # where the test states one, spelt as Threshold.unit is; "character" for a string
    bound: Comparison = "=="  # ">" for a step that says "more than 500"


class Assertion(NamedTuple):
    line: int
    quote: str  # the source line
    subject: str  # what is asserted on: "withdraw(amount=501).rejected"
    outcome: Outcome
    expected: str | None = None  # the literal or error that the subject is held equal to
    inputs: tuple[Input, ...] = ()
    conditional: bool = False  # it runs only under an `if`
    relation: Relation = "other"
    negated: bool = False
    aspect: str = ""  # the last name in the subject: "rejected"
    operation: str = ""  # the call whose result is asserted on, with its route: "post /withdrawals"
    tentative: bool = False  # it shows only that nothing went wrong, as no exception or status 200 does
    varies: bool = False  # it runs in a loop or over a table whose values are not in the file


class TestCase(NamedTuple):
    name: str  # the function's name or the title, as the runner reports it
    suite: tuple[str, ...]  # enclosing classes or suites, outermost first
    line: int
    end_line: int
    status: Status
    mentions: tuple[Mention, ...]  # its own, then those of its suites from the inside out
    assertions: tuple[Assertion, ...]
    body: str  # a digest of its code, blind to comments and layout
    calls: tuple[str, ...] = ()  # the names of what it calls
    title: str = ""  # its display name, where that differs from `name`
    inputs: tuple[Input, ...] = ()  # the numbers that it and its set-up hand to any call


class TestFile(NamedTuple):
    tests: tuple[TestCase, ...]
    header: tuple[Mention, ...] = ()  # comments and docstrings that belong to no test or suite
    broken_at: int = 0  # the first line that does not parse; 0 when all of it does


class Link(NamedTuple):
    """A test's citation of one rule."""

    rule: str
    path: str
    test: TestCase
    via: Literal["id", "parent", "text", "scenario", "header", "range"]
    line: int  # of the citation
    quote: str
    shared: int = 1  # how many different ids the test cites
