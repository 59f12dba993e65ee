"""The tables that every kind of source shares. A key marked `scoped` is made by `view.scoped`."""

from typing import NamedTuple

from ruleward.catalog.view import Row, Table
from ruleward.model.errors import Problem
from ruleward.model.findings import Finding
from ruleward.model.lock import Pin
from ruleward.model.rules import Rule
from ruleward.model.source import Source
from ruleward.model.tests import Link
from ruleward.model.verdict import Acknowledgement


class Name(NamedTuple):
    """One meaning of an id."""

    id: str  # qualified where several files define it
    path: str  # the file that defines it
    targets: tuple[tuple[str, str], ...] = ()  # the parent and id of each rule that citing it cites
    whole: bool = False  # it names several rules
    pinned: bool = True
    retired: bool = False
    carried: bool = False  # a bare citation goes to it only because the base had it first
    rival: bool = False  # no rule now, but citations meant for this file must not go to another's


class Citation(NamedTuple):
    """One test's link to some rules of one family."""

    rules: tuple[str, ...]
    link: Link
    pinned: bool  # false if it relies on a generated id that the lock does not hold
    carried: bool = False  # as `Name.carried`


class Stray(NamedTuple):
    """A citation that links nothing."""

    outcome: str  # "ambiguous", "orphan" or "unread"
    text: str
    key: str
    names: tuple[Name, ...]
    line: int
    quote: str
    source: Source


SCOPES = Table("scope", str)  # by scope: itself, so that a stage can run once for each
FINDINGS = Table("finding", Finding)  # by category
PROBLEMS = Table("problem", Problem)  # under "": reasons for exit code 2
NOTES = Table("note", str)  # by scope: sentences for the report that are not findings

PINS = Table("pin", Pin)  # by path: the lock's entries for a file
ACKS = Table("ack", Acknowledgement)  # by scope

STATED = Table("stated", Rule)  # by path: a file's rules before qualifying, merging and hints
OWN_IDS = Table("own-id", str)  # by path: the id of a document itself
RULES = Table("rule", Rule)  # by scoped parent id: a family, draft, retired and filtered rules too
NAMES = Table("name", Name)  # by scoped `ids.id_key`
CITATIONS = Table("citation", Citation)  # by scoped parent id
STRAYS = Table("stray", Stray)  # by path
SCENARIOS = Table("scenario", tuple[str, str])  # by scoped parent id: a rule's id and a scenario's


def report(finding: Finding) -> Row:
    return FINDINGS.row(finding.category, finding)
