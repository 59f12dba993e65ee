"""Reads and links the test files of the programming languages."""

from collections.abc import Iterator

from ruleward.catalog.links import link_tests
from ruleward.catalog.tables import report
from ruleward.catalog.view import Row, View, files_of
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.languages import language_of
from ruleward.model.source import Source
from ruleward.model.tests import TestFile
from ruleward.repo.facts import Job, Reader, Refused

_READER = Reader("readers.tests.reader:read_tests", TestFile)
_FEATURES = Reader("readers.gherkin.feature:read_feature_tests", TestFile)


def tests_in(view: View, source: Source) -> TestFile:
    """The tests of a file of any kind: none if it holds none, or cannot be read."""
    try:
        if source.kind == "feature":
            return view.read(_FEATURES.on(source))
        return view.read(_job(source)) if source.kind == "test" else TestFile(())
    except Refused:
        return TestFile(())


def test_jobs(view: View, path: str) -> list[Job[TestFile]]:
    return [_job(source) for source in view.get(files_of("test"), path)]


def link_test_file(view: View, path: str) -> Iterator[Row]:
    for job in test_jobs(view, path):
        try:
            file = view.read(job)
        except Refused as refusal:
            cause = f"none of its tests counts, because {refusal.cause}"
            yield report(_unread(job.source, refusal.line, cause, refusal.fix))
            return
        rows = list(link_tests(view, job.source, file))
        yield from rows
        if file.broken_at and rows:
            cause = "it does not parse here, so tests may have been missed"
            yield report(_unread(job.source, file.broken_at, cause, "Correct the syntax on this line."))


def _job(source: Source) -> Job[TestFile]:
    return _READER.on(source, language_of(source.path) or "")


def _unread(source: Source, line: int, cause: str, fix: str) -> Finding:
    evidence = [Evidence(source.path, line or 1, cause)]
    message = f"{source.path}: {cause}"
    return found(
        "unread-input", "warning", message, evidence=evidence, fix=fix, basis=(source.path, source.oid)
    )
