"""Which files hold tests: those named by convention, and others whose tests cite a rule."""

import re
from collections import Counter
from typing import NamedTuple

from ruleward.catalog.links import link_tests
from ruleward.catalog.tables import CITATIONS
from ruleward.catalog.test_files import tests_in
from ruleward.catalog.view import FILES, View
from ruleward.generate.setup.globs import globs_for_tests
from ruleward.model.languages import language_of
from ruleward.model.source import Source
from ruleward.repo.facts import Refused
from ruleward.repo.paths import is_vendored

# Parsing all of a product's code would take too long, and a test that proves something has one of these.
_ASSERTS = re.compile(r"\b(?:[aA]ssert|expect\s*[({]|should[A-Z.]|Should\(|raises\()")


class TestFiles(NamedTuple):
    """Paths start at the config's folder."""

    languages: tuple[tuple[str, int], ...]  # the number of files named by convention, most first
    added: tuple[str, ...]
    globs: tuple[str, ...]  # empty when the conventions find everything


def find_tests(view: View, scope: str) -> TestFiles:
    sources = [source for (source,) in view.scan(FILES).values() if source.scope == scope]
    named = [source for source in sources if source.kind in ("test", "feature")]
    code = [s for s in sources if s.kind != "test" and language_of(s.path) and not is_vendored(s.path)]
    added = [source.path.removeprefix(scope) for source in code if _cites_a_rule(view, source)]
    wanted = {*added, *(source.path.removeprefix(scope) for source in named if source.kind == "test")}
    unwanted = {s.path.removeprefix(scope) for s in code if not s.path.endswith("__init__.py")} - wanted
    return TestFiles(
        tuple(Counter(language_of(source.path) or "gherkin" for source in named).most_common()),
        tuple(added),
        tuple(globs_for_tests(wanted, unwanted)) if added else (),
    )


def _cites_a_rule(view: View, source: Source) -> bool:
    as_test = source._replace(kind="test", oid=view.facts.blobs.identify(source.oid))
    try:
        if not _ASSERTS.search(view.text(as_test)):
            return False
    except Refused:
        return False
    return any(table is CITATIONS for table, _, _ in link_tests(view, as_test, tests_in(view, as_test)))
