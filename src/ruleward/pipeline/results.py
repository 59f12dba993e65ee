"""Holds coverage to the results of a test run. It is imported only with `--junit`."""

from collections.abc import Collection, Iterator, Sequence

from ruleward.catalog.view import View
from ruleward.checks.results.findings import judge_results
from ruleward.checks.results.join import Outcomes
from ruleward.model.findings import Finding
from ruleward.model.verdict import Tally
from ruleward.pipeline.request import Request
from ruleward.repo.results import load_results

NOTHING_JOINED = (
    "None of the test results belongs to a test that was read. "
    "Check that they come from this commit, and that `tests` and `exclude` in ruleward.yaml keep those tests."
)


def outcomes_of(request: Request, view: View) -> Outcomes:
    return Outcomes(view, load_results(request.folder, request.junit))


def with_results(
    request: Request, view: View, scopes: Collection[str], standing: Sequence[Finding], totals: Tally
) -> tuple[list[Finding], Tally, list[str]]:
    """The findings and notes to add to those `standing`, and the tally without the rules that failed."""
    outcomes = outcomes_of(request, view)
    held = {(view.layout.scope_of(f.path), f.rule or "") for f in standing if f.category == "gate-weakened"}
    findings, totals = judge_results(view, outcomes, scopes, held, totals)
    return findings, totals, list(_notes(outcomes))


def _notes(outcomes: Outcomes) -> Iterator[str]:
    if not outcomes.joined:
        yield NOTHING_JOINED
    if strays := outcomes.stray_failures:
        more = f", nor do {len(strays) - 1:,} more" if strays[1:] else ""
        yield (
            f"The failed result `{strays[0].name[:200]}` in {strays[0].report} belongs to no test that was read{more}. "
            "If a file did not load, its tests have not run."
        )
