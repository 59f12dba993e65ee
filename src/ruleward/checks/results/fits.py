"""Finds the tests that fit one result best."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ruleward.checks.results import names
from ruleward.checks.results.names import Pattern, Spelling
from ruleward.checks.results.places import CLASS_BASED, Homes, Places, dialect_of, rust_modules
from ruleward.model.results import Result
from ruleward.model.tests import TestCase

Located = tuple[str, TestCase]

_NEVER_RUN = ("skipped", "todo", "pending")
_COMPUTED = re.compile(r"[A-Za-z_$][\w$]*(?:\.\w+)+|[A-Z][A-Z0-9]*_\w+|[\w.]+\(.*\)")  # describe(Card.name)
_ROW_NUMBER = re.compile(r"[@#]\d+(?:\.\d+)?|\)\[\d+\]|^\[\d+\]|case_\d+")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")


class Fit(NamedTuple):
    tests: tuple[Located, ...]  # several if the result does not tell them apart
    firm: bool  # false where the name fits and the class or suite does not, as with an inherited test


class _Known(NamedTuple):
    """One way in which a runner may name a test."""

    path: str
    test: TestCase
    dialect: str
    title: str
    own: Pattern
    whole: Pattern  # with its suites


class _Rank(NamedTuple):
    firm: bool
    depth: int  # of the agreement on its file
    letters: int  # that the test spells out, in its name and suites
    exact: bool  # punctuation and case agree too
    plausible: bool  # it was skipped if, and only if, the source says so


_Index = dict[str, dict[str, list[_Known]]]  # by a name or a word of it, then by path


class Tests:
    """Every test of a snapshot: one that cites nothing must still claim its own result."""

    def __init__(self, files: Mapping[str, Sequence[TestCase]], packages: Mapping[str, str]) -> None:
        self.places = Places(files, packages)
        self._literal: _Index = defaultdict(dict)
        self._templates: _Index = defaultdict(dict)
        for path, tests in files.items():
            for known in (known for test in tests for known in _namings(path, test)):
                index, key = (
                    (self._templates, names.key_word(known.title))
                    if known.own[1:]
                    else (self._literal, known.own[0])
                )
                index[key].setdefault(path, []).append(known)

    def fitting(self, result: Result) -> Fit:
        homes, leads = self.places.of(result), names.leads(result)
        templates = list(_look_up(self._templates, dict.fromkeys(["", *names.words(result.name)]), homes))
        ranked = [
            (rank, known)
            for spelling in names.spellings(result)
            for known in (*_look_up(self._literal, spelling.endings(), homes), *templates)
            if (rank := _rank(known, result, spelling, leads, homes))
        ]
        if not ranked:
            return Fit((), False)
        best = max(rank for rank, _ in ranked)
        tied = {id(known.test): (known.path, known.test) for rank, known in ranked if rank == best}
        return Fit(_by_row(list(tied.values()), result), best.firm)


def _look_up(index: _Index, keys: Iterable[str], homes: Homes) -> Iterator[_Known]:
    for files in filter(None, map(index.get, keys)):
        for path in files if homes.only is None else homes.only:
            yield from files.get(path, ())


def _namings(path: str, test: TestCase) -> Iterator[_Known]:
    dialect = dialect_of(path)
    chains = [test.suite]
    if dialect == "rust":
        chains = [(*rust_modules(path), *test.suite)]
    elif dialect == "gherkin" and test.suite[1:]:  # behave leaves out the Rule
        chains.append(test.suite[:1])
    for chain in chains:
        suites = [_suite_pattern(suite, dialect) for suite in chain]
        for title in (test.name, test.title) if test.title else (test.name,):
            own = names.pattern_of(title)
            yield _Known(path, test, dialect, title, own, names.joined([*suites, own]))


def _suite_pattern(title: str, dialect: str) -> Pattern:
    computed = dialect == "javascript" and _COMPUTED.fullmatch(title)
    return names.ANYTHING if computed else names.pattern_of(title)


def _rank(known: _Known, result: Result, said: Spelling, leads: Sequence[str], homes: Homes) -> _Rank | None:
    depth = homes.depth(known.path, known.dialect)
    may_be_inherited = known.dialect in CLASS_BASED and known.test.suite and homes.paths(known.dialect)
    if (depth is None and not may_be_inherited) or not _may_add(said.addition, known):
        return None
    start = names.start_of(known.own, said.text)
    letters = sum(map(len, known.whole))
    if start is None or not (letters or depth):
        return None
    firm = depth is not None and any(
        (at := names.start_of(known.whole, lead + said.text)) is not None and said.starts_at(at - len(lead))
        for lead in leads
    )
    if not firm and not ((depth or may_be_inherited) and any(known.own) and said.starts_at(start)):
        return None
    plausible = (result.ending == "skipped") == (known.test.status in _NEVER_RUN)
    counted = letters if firm else sum(map(len, known.own))
    return _Rank(firm, depth or 0, counted, known.title in said.name, plausible)


def _may_add(addition: str, known: _Known) -> bool:
    """A function's name may be followed by anything that a runner adds; a title is all that there is."""
    if not addition or known.dialect not in ("javascript", "ruby", "gherkin"):
        return True
    return addition.startswith((" - ", " -- @", " #") if known.dialect == "gherkin" else " @")


def _by_row(tied: Sequence[Located], result: Result) -> tuple[Located, ...]:
    """Rows of one table that cite different rules are told apart by their labels, or else by their numbers."""
    if len(tied) == 1 or len({(path, test.line) for path, test in tied}) > 1:
        return tuple(sorted(tied, key=lambda found: (found[0], found[1].line)))
    common = set.intersection(*[set(test.mentions) for _, test in tied])
    said = f" {' '.join(names.words(result.name))} "
    labelled = [
        (path, test)
        for path, test in tied
        if any(f" {' '.join(names.words(m.text))} " in said for m in test.mentions if m not in common)
    ]
    numbers = set(_NUMBER.findall(_ROW_NUMBER.sub(" ", result.name))) - set(_NUMBER.findall(tied[0][1].name))
    valued = [(path, test) for path, test in tied if numbers and numbers <= _values(test)]
    return tuple(labelled or valued or tied)


def _values(test: TestCase) -> set[str]:
    given = [*test.inputs, *[value for assertion in test.assertions for value in assertion.inputs]]
    values = [*[value.value for value in given], *[assertion.expected or "" for assertion in test.assertions]]
    return {value.lstrip("-") for value in values}
