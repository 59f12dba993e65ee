"""`gherkin-syntax`: a feature file that does not parse."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.gherkin import feature_of
from ruleward.catalog.tables import report
from ruleward.catalog.test_files import tests_in
from ruleward.catalog.view import Row, View, files_of
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.gherkin import SyntaxProblem
from ruleward.model.source import Source

_SHOWN = 3  # after a few errors, the parser mostly reports the echo of the first


def check(view: View, path: str) -> Iterator[Row]:
    for source in view.get(files_of("feature"), path):
        if tests_in(view, source).broken_at:
            yield report(syntax_finding(source, feature_of(view, source).problems))


def syntax_finding(source: Source, problems: Sequence[SyntaxProblem]) -> Finding:
    return found(
        "gherkin-syntax",
        "warning",
        f"{source.path} does not parse, so none of its scenarios counts: {problems[0].cause}",
        evidence=[
            Evidence(source.path, each.line, each.quote, note=each.cause) for each in problems[:_SHOWN]
        ],
        fix=problems[0].fix,
        basis=(source.path, source.oid),
    )
