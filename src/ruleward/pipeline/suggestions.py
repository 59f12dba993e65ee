"""Suggests existing tests for uncovered rules."""

from collections.abc import Sequence

from ruleward.catalog.engine import Phase, Stage
from ruleward.catalog.view import View
from ruleward.model.findings import Finding

STAGES = (Stage("catalog.terms:index_file", ("test", "feature"), Phase.CHECK),)

# The most urgent findings get suggestions. A hook has less time than a survey of the whole repository.
_MOST_IN_A_CHANGE = 50
_MOST = 500


def suggested(view: View, findings: list[Finding], in_change: bool) -> Sequence[Finding]:
    """A change is not slowed down for old gaps that do not block it."""
    wanted = [
        at
        for at, finding in enumerate(findings)
        if finding.category == "uncovered"
        and not (in_change and finding.inherited and finding.severity != "blocker")
    ]
    if not wanted:
        return findings
    from ruleward.checks.suggestions import with_suggestions

    return with_suggestions(view, findings, wanted[: _MOST_IN_A_CHANGE if in_change else _MOST])
