"""The checks that need no change to judge: each entry of the semantics file, against the snapshot."""

from collections.abc import Iterator

from ruleward.catalog.semantics import PARTS
from ruleward.catalog.tables import report
from ruleward.catalog.view import Row, View, unscoped
from ruleward.checks.semantics import golden_gap, stale_claim, workflow_gap
from ruleward.checks.semantics.context import Context


def check(view: View, key: str) -> Iterator[Row]:
    context = Context(view, unscoped(key)[0])
    for part in view.get(PARTS, key):
        findings = list(stale_claim.claims(context, part))
        findings += (gap for flow in part.workflows for gap in workflow_gap.gaps(context, flow))
        findings += (gap for case in part.golden_cases for gap in golden_gap.not_run(context, case))
        # Transitions that share an entry share its claims.
        yield from map(report, dict.fromkeys(findings))
