"""From findings to a verdict: acknowledgements, the ratchet and the budget."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ruleward.model.findings import SEVERITIES, Finding
from ruleward.model.settings import Layout, RiskTolerance
from ruleward.model.verdict import Verdict

BUDGETS: dict[RiskTolerance, int] = {"low": 0, "medium": 3, "high": 6}
_BUDGETED = ("weak", "orphan")


def mark_inherited(findings: Iterable[Finding], base: Iterable[Finding]) -> list[Finding]:
    """Occurrences are counted, so that a second copy of an old fault is new."""
    had = Counter((f.category, f.severity, f.basis) for f in base if f.category != "unreadable")
    marked = []
    for finding in in_order(findings):
        had[key := (finding.category, finding.severity, finding.basis)] -= 1
        marked.append(finding._replace(inherited=True) if had[key] >= 0 else finding)
    return marked


def ratchet(findings: Iterable[Finding], layout: Layout) -> list[Finding]:
    """Shows what `inherited: warn` lets through as warnings."""
    return in_order(
        finding._replace(severity="warning")
        if finding.severity in ("blocker", "review") and _let_through(finding, layout)
        else finding
        for finding in findings
    )


def overspent(findings: Iterable[Finding], layout: Layout) -> Mapping[str, int]:
    """The number of weak and orphan findings in each scope that is over its budget."""
    spent = Counter(
        layout.scope_of(f.path) for f in findings if f.category in _BUDGETED and not _let_through(f, layout)
    )
    return {
        scope: n for scope, n in sorted(spent.items()) if n > BUDGETS[layout.settings(scope).risk_tolerance]
    }


def decide(findings: Sequence[Finding], layout: Layout) -> Verdict:
    severities = {finding.severity for finding in findings}
    if "blocker" in severities:
        return "BLOCKED"
    return "NEEDS_REVISION" if "review" in severities or overspent(findings, layout) else "APPROVED"


def critical_gaps(findings: Iterable[Finding]) -> int:
    gaps = (f for f in findings if f.severity == "blocker" and f.category in ("uncovered", "contradicted"))
    return len({(f.rule, f.path if f.category == "uncovered" else "") for f in gaps})


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda f: (SEVERITIES.index(f.severity), f.path, f.line, f.category, f.finding, f.basis)
    )


def _let_through(finding: Finding, layout: Layout) -> bool:
    return finding.inherited and layout.settings(finding.path).inherited == "warn"
