"""Gives each test of a snapshot its results."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ruleward.catalog.test_files import tests_in
from ruleward.catalog.view import View, files_of
from ruleward.checks.results.fits import Fit, Located, Tests
from ruleward.checks.results.places import dialect_of
from ruleward.model.results import Result
from ruleward.model.tests import TestCase
from ruleward.repo.facts import Refused

Key = tuple[str, int, str, tuple[str, ...], str]
State = Literal["passed", "failed", "skipped", "unclear", "absent"]

_JVM = ("java", "kotlin")
_MANY_RUNS = re.compile(r"\b(?:ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b")
_USUAL_NAMES = {"[": "ParameterizedTest", "repetition ": "RepeatedTest"}
_GO_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.M)


class Standing(NamedTuple):
    state: State
    result: Result | None = None  # the one that decided


class _Share(NamedTuple):
    """The results that fit the same tests equally well."""

    tests: frozenset[Key]
    firm: bool


def key_of(path: str, test: TestCase) -> Key:
    return path, test.line, test.name, test.suite, test.body + repr(test.mentions)


class Outcomes:
    def __init__(self, view: View, results: Sequence[Result]) -> None:
        sources = [source for kind in ("test", "feature") for (source,) in view.scan(files_of(kind)).values()]
        self.files = {source.path: tests_in(view, source).tests for source in sources}
        tests = Tests(self.files, dict(_go_packages(view, self.files)))
        fits = [(result, tests.fitting(result)) for result in results]
        self._results: dict[_Share, list[Result]] = defaultdict(list)
        self._shares: dict[Key, list[_Share]] = defaultdict(list)
        self._add(_without_retried(fits))
        self._add(list(self._unnamed(view, tests, [result for result, fit in fits if not fit.tests])))
        self.joined = bool(self._results)
        claimed = {result for results in self._results.values() for result in results}
        self.stray_failures = [
            r for r, fit in fits if r.ending == "failed" and not fit.tests and r not in claimed
        ]

    def standing(self, path: str, test: TestCase, among: Collection[Key] = ()) -> Standing:
        """A result that fits several tests decides only if all of them are `among` those of the same rule."""
        key = key_of(path, test)
        found = []
        for share in self._shares.get(key, ()):
            results = self._results[share]
            ours = all(other == key or other in among for other in share.tests)
            all_passed = len(results) >= len(share.tests) and all(r.ending == "passed" for r in results)
            for result in results:
                sure = (ours or all_passed) if result.ending == "passed" else ours and share.firm
                found.append(Standing(result.ending if sure else "unclear", result))
        return min(found, key=_weight, default=Standing("absent"))

    def result(self, path: str, test: TestCase) -> Literal["passed", "failed", "not run"]:
        state = self.standing(path, test).state
        return "passed" if state == "passed" else "failed" if state == "failed" else "not run"

    def _add(self, fits: Iterable[tuple[Result, Fit]]) -> None:
        for result, fit in fits:
            share = _Share(frozenset(key_of(*test) for test in fit.tests), fit.firm)
            if share not in self._results:
                for key in share.tests:
                    self._shares[key].append(share)
            self._results[share].append(result)

    def _unnamed(self, view: View, tests: Tests, strays: Iterable[Result]) -> Iterator[tuple[Result, Fit]]:
        """Gradle names a parameterized run "[1] 501" and drops the method, which leaves only its class."""
        nameless: dict[str, list[tuple[str, TestCase]]] = {}
        for result in strays:
            usual = next((mark for start, mark in _USUAL_NAMES.items() if result.name.startswith(start)), "")
            inner = re.split(r"[.$]", result.classname)[-1]
            fitting: list[Located] = []
            for path in sorted(path for dialect in _JVM for path in tests.places.of(result).paths(dialect)):
                if path not in nameless:
                    nameless[path] = list(self._without_a_name(view, path))
                fitting += [
                    (path, test)
                    for mark, test in nameless[path]
                    if test.suite[-1:] == (inner,) and usual in ("", mark)
                ]
            if fitting:
                yield result, Fit(tuple(fitting), firm=bool(usual))

    def _without_a_name(self, view: View, path: str) -> Iterator[tuple[str, TestCase]]:
        lines = _text(view, path).split("\n")
        for test in self.files[path]:
            mark = _MANY_RUNS.search("\n".join(lines[test.line - 1 : test.end_line]))
            if mark and key_of(path, test) not in self._shares:
                yield mark[0], test


def is_suspect(standing: Standing) -> bool:
    """A failure that may be this test's."""
    return standing.state == "unclear" and standing.result is not None and standing.result.ending == "failed"


def _weight(standing: Standing) -> int:
    order = ("failed", "suspect", "passed", "unclear", "skipped")
    return order.index("suspect" if is_suspect(standing) else standing.state)


def _without_retried(fits: Sequence[tuple[Result, Fit]]) -> Iterator[tuple[Result, Fit]]:
    """gotestsum and Gradle list each attempt. Elsewhere two results of one name may be two rows of a table."""
    passed = {
        result[:4] + result[-1:]: at for at, (result, _) in enumerate(fits) if result.ending == "passed"
    }
    for at, (result, fit) in enumerate(fits):
        if fit.tests:
            dialect = dialect_of(fit.tests[0][0])
            unique = dialect == "go" or (dialect in _JVM and result.name.endswith("()"))
            if not (unique and result.ending == "failed" and passed.get(result[:4] + result[-1:], 0) > at):
                yield result, fit


def _go_packages(view: View, files: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    modules: dict[str, re.Match[str] | None] = {}
    for path in (path for path in files if path.endswith(".go")):
        folder = root = posixpath.dirname(path)
        while root and not view.source(f"{root}/go.mod"):
            root = posixpath.dirname(root)
        if root not in modules:
            modules[root] = _GO_MODULE.search(_text(view, posixpath.join(root, "go.mod")))
        if module := modules[root]:
            yield path, f"{module[1]}/{folder.removeprefix(root)}"


def _text(view: View, path: str) -> str:
    try:
        return view.text(source) if (source := view.source(path)) else ""
    except Refused:
        return ""
