"""What a run of the gate answers."""

from typing import Literal, NamedTuple

from ruleward.model.findings import Finding
from ruleward.model.rules import Rule
from ruleward.model.settings import Hint
from ruleward.model.tests import Link

Verdict = Literal["APPROVED", "NEEDS_REVISION", "BLOCKED"]
FailOn = Literal["blocked", "needs-revision"]


class Tally(NamedTuple):
    """Gated rules, and how many of them a live test cites."""

    rules: int = 0
    covered: int = 0
    p0: int = 0
    p0_covered: int = 0


class RuleChange(NamedTuple):
    """Added when `before` is None, removed when `after` is."""

    before: Rule | None
    after: Rule | None


class Acknowledgement(NamedTuple):
    fingerprint: str
    category: str
    subject: str  # the rule's id, or the path for a finding on a file
    why: str


class Report(NamedTuple):
    verdict: Verdict
    critical_gaps: int
    findings: tuple[Finding, ...]  # blockers first, then by path and line
    tally: Tally
    changes: tuple[RuleChange, ...] = ()
    acknowledged: tuple[Acknowledgement, ...] = ()  # those that this change adds
    excuses: tuple[Hint, ...] = ()  # hints with a reason and an end date
    notes: tuple[str, ...] = ()  # what the verdict does not say, such as that nothing can block yet

    def fails(self, fail_on: FailOn = "blocked") -> bool:
        return self.verdict == "BLOCKED" or (self.verdict == "NEEDS_REVISION" and fail_on == "needs-revision")


class Entry(NamedTuple):
    rule: Rule
    links: tuple[Link, ...] = ()  # every citing test, live or not
    scenarios: tuple[str, ...] = ()  # the ids of the scenarios that map to it


class Catalog(NamedTuple):
    entries: tuple[Entry, ...]  # by path and line; drafts too
    filtered: tuple[Rule, ...]  # set aside as ambiguous, or because their document is unready
    problems: tuple[Finding, ...] = ()  # rule sources that were refused
