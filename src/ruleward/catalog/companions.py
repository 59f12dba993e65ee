"""Markdown that is read beside the documents: quality reports, scenario sets, and the rest for its ids."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleward.catalog.names import announce
from ruleward.catalog.view import Row, Table, View, files_of, scoped
from ruleward.model.documents import MappedScenario, QualityReport
from ruleward.model.ids import id_key
from ruleward.model.source import Source
from ruleward.repo.config import QUALITY_FILE
from ruleward.repo.facts import Job, Reader, Refused


class Assessment(NamedTuple):
    source: Source
    report: QualityReport


MAPPED = Table("mapped", MappedScenario)  # by scoped id key of a scenario
UNREAD = Table("unread", tuple[str, int])  # by scoped id key: where Markdown that is not read defines it
_ASSESSMENTS = Table("assessment", Assessment)  # by scope

SCENARIO_SET = Reader("readers.prd.companions:read_scenario_set", tuple[MappedScenario, ...])
_QUALITY = Reader("readers.prd.companions:read_quality_report", QualityReport)
_DEFINED_IDS = Reader("readers.defined_ids:read_defined_ids", tuple[tuple[str, int], ...])


def assessment_of(view: View, document: Source) -> Assessment | None:
    """The nearest outside report on this document."""
    for assessment in sorted(view.get(_ASSESSMENTS, document.scope), key=lambda a: -len(a.source.path)):
        folder = assessment.source.path[: -len(QUALITY_FILE)]
        named = assessment.report.document.replace("\\", "/").removeprefix("./").lower()
        if document.path.startswith(folder) and (
            not named or f"/{document.path.lower()}".endswith(f"/{named}")
        ):
            return assessment
    return None


def index_quality_report(view: View, path: str) -> Iterator[Row]:
    for source in view.get(files_of("quality-report"), path):
        yield _ASSESSMENTS.row(source.scope, Assessment(source, view.require(_QUALITY.on(source))))


def index_scenario_set(view: View, path: str) -> Iterator[Row]:
    for source in view.get(files_of("scenario-set"), path):
        scenarios = view.require(SCENARIO_SET.on(source))
        yield from announce(source.scope, [scenario.id for scenario in scenarios], rules=False)
        yield from (MAPPED.row(scoped(source.scope, id_key(scenario.id)), scenario) for scenario in scenarios)


def markdown_jobs(view: View, path: str) -> list[Job[tuple[tuple[str, int], ...]]]:
    return [_DEFINED_IDS.on(source) for source in view.get(files_of("markdown"), path)]


def index_markdown(view: View, path: str) -> Iterator[Row]:
    for job in markdown_jobs(view, path):
        try:
            defined = view.read(job)
        except Refused:  # nobody asked for it to be read
            return
        yield from announce(job.source.scope, [name for name, _ in defined], rules=False)
        yield from (
            UNREAD.row(scoped(job.source.scope, id_key(name)), (path, line)) for name, line in defined
        )
