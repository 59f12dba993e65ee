"""Reads and links the test files of the programming languages."""

from collections.abc import Iterator

from ruleward.catalog.links import link_tests
from ruleward.catalog.names import has_ids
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
    if source.kind not in ("test", "feature"):
        return TestFile(())
    try:
        return view.read(job_for(source))
    except Refused as refusal:
        return TestFile((), broken_at=refusal.line or 1)


def job_for(source: Source) -> Job[TestFile]:
    if source.kind == "feature":
        return _FEATURES.on(source)
    return _READER.on(source, language_of(source.path) or "")


def test_jobs(view: View, path: str) -> list[Job[TestFile]]:
    """None where there is nothing to cite. Before the documents are read, there is taken to be."""
    sources = view.get(files_of("test"), path)
    return [
        job_for(source) for source in sources if "document" in view.changed or has_ids(view, source.scope)
    ]


def link_test_file(view: View, path: str) -> Iterator[Row]:
    (source,) = view.get(files_of("test"), path)
    if has_ids(view, source.scope):
        try:
            file = view.read(job_for(source))
        except Refused as refusal:
            cause = f"none of its tests counts, because {refusal.cause}"
            yield report(_unread(source, refusal.line, cause, refusal.fix))
            return
        rows = list(link_tests(view, source, file))
        yield from rows
        if file.broken_at and rows:
            cause = "it does not parse here, so tests may have been missed"
            yield report(_unread(source, file.broken_at, cause, "Correct the syntax on this line."))


def _unread(source: Source, line: int, cause: str, fix: str) -> Finding:
    evidence = [Evidence(source.path, line or 1, cause)]
    message = f"{source.path}: {cause}"
    return found(
        "unread-input", "warning", message, evidence=evidence, fix=fix, basis=(source.path, source.oid)
    )
