"""Reads feature files, and links their scenarios to the rules that they cite."""

from collections.abc import Iterator

from ruleward.catalog.links import link_tests
from ruleward.catalog.test_files import job_for, tests_in
from ruleward.catalog.view import Row, View, files_of
from ruleward.model.gherkin import Feature, SyntaxProblem
from ruleward.model.source import Source
from ruleward.model.tests import TestFile
from ruleward.repo.facts import Job, Reader, Refused

_DOCUMENT = Reader("readers.gherkin.document:read_feature", Feature)


def jobs(view: View, path: str) -> list[Job[TestFile]]:
    return [job_for(source) for source in view.get(files_of("feature"), path)]


def link(view: View, path: str) -> Iterator[Row]:
    for job in jobs(view, path):
        yield from link_tests(view, job.source, tests_in(view, job.source))


def feature_of(view: View, source: Source) -> Feature:
    """The whole file, step by step. Linking needs less, so this is read only for a finding."""
    try:
        return view.read(_DOCUMENT.on(source))
    except Refused as refusal:
        return Feature(
            problems=(SyntaxProblem(refusal.line or 1, refusal.cause, refusal.cause, refusal.fix),)
        )
