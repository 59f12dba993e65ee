"""Test files that hold fixtures, which can hide a rule as application code can."""

from collections.abc import Iterator

from ruleward.catalog.view import Row, View, files_of

FIXTURES = files_of("fixture")

_SIGNS = ("fixture", "conftest", "seed", "testdata")


def index(view: View, path: str) -> Iterator[Row]:
    if any(sign in path.lower() for sign in _SIGNS):
        yield from (FIXTURES.row(path, source) for source in view.get(files_of("test"), path))
