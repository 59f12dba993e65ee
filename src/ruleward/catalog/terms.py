"""The words of tests, by which one is suggested for a rule that nothing cites."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ruleward.catalog.names import has_ids
from ruleward.catalog.test_files import tests_in
from ruleward.catalog.view import Row, Table, View, files_of
from ruleward.model.outcomes import ACCEPTING, REJECTING
from ruleward.model.tests import TestCase, TestFile
from ruleward.model.words import stem, table, words

_FILLER = table(
    """a about after all also an and any are as at be been before being but by can could describe do does each
    every expect for from given has have if in into is it its may must of on or s shall should so spec such
    system t test tests than that the their them then there these they this those to via was were when where
    which while who will with would"""
)
_LONGEST_TEXT = 400


class FileTerms(NamedTuple):
    """Enough to tell which files are worth opening."""

    scope: str
    tests: int
    terms: str  # with a space between two
    counts: tuple[int, ...]  # of the tests that have each


TERMS = Table("terms", FileTerms)  # by path


def index_file(view: View, path: str) -> Iterator[Row]:
    for source in view.get(files_of("test"), path) or view.get(files_of("feature"), path):
        file = tests_in(view, source) if has_ids(view, source.scope) else TestFile(())
        tests = [test for test in file.tests if test.status == "live"]
        if counts := Counter(term for test in tests for term in named_by(test) | said_of(test)):
            terms = sorted(counts)
            having = tuple([counts[term] for term in terms])
            yield TERMS.row(path, FileTerms(source.scope, len(tests), " ".join(terms), having))


def named_by(test: TestCase) -> frozenset[str]:
    return terms_of(f"{test.name} {test.title}")


def said_of(test: TestCase) -> frozenset[str]:
    """The words of its suites and of the comments on it."""
    comments = [mention.text for mention in test.mentions if mention.place == "comment"]
    return frozenset().union(*map(terms_of, (*test.suite, *comments)))


def used_by(test: TestCase) -> frozenset[str]:
    """The words of its code."""
    texts = [*test.calls, *[mention.text for mention in test.mentions if mention.place in ("string", "tag")]]
    for assertion in test.assertions:
        texts += (assertion.subject, assertion.expected or "", assertion.operation)
    texts += [f"{value.name} {value.value}" for value in test.inputs]
    return frozenset().union(*map(terms_of, texts))


@lru_cache(maxsize=4096)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(_term, words(text[:_LONGEST_TEXT]))))


@lru_cache(maxsize=16384)
def _term(word: str) -> str:
    """A rule says "reject" where its test says "fails" or "throws"."""
    if word in _FILLER:
        return ""
    return "reject" if word in REJECTING else "accept" if word in ACCEPTING else stem(word)
