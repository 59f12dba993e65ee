"""One finding type for every check."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ruleward.model.categories import CATEGORIES
from ruleward.model.digest import digest
from ruleward.model.rules import Rule

Severity = Literal["blocker", "review", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("blocker", "review", "warning", "info")


class Evidence(NamedTuple):
    path: str
    line: int
    quote: str
    mark: str = ""  # the part of the quote to underline
    note: str = ""  # what to say under it


class Finding(NamedTuple):
    category: str
    severity: Severity
    rule: str | None
    path: str
    line: int
    finding: str
    why: str
    impact: str
    confidence: float
    evidence: tuple[Evidence, ...]
    mitigation: str
    basis: str  # names the content that it rests on, never a line or a commit
    inherited: bool = False

    @property
    def fingerprint(self) -> str:
        """The same for as long as the content is: what `ack` records, and what the base must share."""
        return digest(self.category, self.basis)


def found(
    category: str,
    severity: Severity,
    message: str,
    *,
    evidence: Iterable[Evidence],
    fix: str,
    basis: Iterable[str],
    rule: str | None = None,
    confidence: float = 1.0,
    why: str = "",
) -> Finding:
    """Builds a finding that stands at its first piece of evidence.

    `basis` is the rule's meaning for a finding on a rule, or the file's path and oid for one on a file,
    plus whatever tells it from its neighbours.
    """
    quotes, about = tuple(evidence), CATEGORIES[category]
    return Finding(
        category=category,
        severity=severity,
        rule=rule,
        path=quotes[0].path,
        line=quotes[0].line,
        finding=message,
        why=why or about.why,
        impact=about.impact,
        confidence=confidence,
        evidence=quotes,
        mitigation=fix,
        basis=digest(*basis),
    )


def quote_rule(rule: Rule, mark: str = "", note: str = "") -> Evidence:
    return Evidence(rule.source.path, rule.source.line, rule.statement, mark, note)
