"""Which test files a result can have come from, going by its file, class or package."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ruleward.model.languages import language_of
from ruleward.model.results import Result
from ruleward.model.tests import TestCase
from ruleward.readers.tests.conventions import is_test_file

Segments = tuple[str, ...]

# Their runners always name the module or package, so a result that does not is not theirs.
_ALWAYS_PLACED = ("python", "go")
CLASS_BASED = ("python", "java", "kotlin", "csharp", "php")
_SCRIPTS = ("javascript", "typescript", "tsx")
_SEPARATOR = re.compile(r"[./\\:$+]+")


def dialect_of(path: str) -> str:
    language = "gherkin" if path.lower().endswith(".feature") else language_of(path) or ""
    return "javascript" if language in _SCRIPTS else language


def rust_modules(path: str) -> Segments:
    """The modules that a file's place in its crate puts before its tests."""
    inside = _split_crate(path)[1]
    return inside[:-1] if inside[-1] in ("mod", "lib", "main") else inside


class Homes:
    """The files that one result names, by dialect, with how many segments of their paths agree."""

    def __init__(self, best: Mapping[str, tuple[int, set[str]]], certain: bool) -> None:
        self._best, self._certain = best, certain
        # The only files to look in, if the result gives a path.
        self.only = sorted(path for _, paths in best.values() for path in paths) if certain else None

    def depth(self, path: str, dialect: str) -> int | None:
        """None if the result is from somewhere else, and 0 if it does not say."""
        if dialect in self._best:
            depth, paths = self._best[dialect]
            return depth if path in paths else None
        return None if self._certain or dialect in _ALWAYS_PLACED else 0

    def paths(self, dialect: str) -> set[str]:
        return self._best[dialect][1] if dialect in self._best else set()


class _Nowhere(Homes):
    def depth(self, path: str, dialect: str) -> int | None:
        return 0


class Places:
    def __init__(self, files: Mapping[str, Sequence[TestCase]], packages: Mapping[str, str]) -> None:
        """`packages` gives the import path of each Go file's package."""
        self._by_stem: dict[str, list[tuple[str, Segments]]] = defaultdict(list)
        self._by_name: dict[str, list[tuple[str, Segments]]] = defaultdict(list)
        self._known: dict[tuple[str, str, Segments], Homes] = {}
        # With no go.mod, a package at the root may have any import path.
        self._unplaced = [p for p in files if p.endswith(".go") and "/" not in p and p not in packages]
        for path, tests in files.items():
            steps = _steps(path)
            self._by_stem[steps[-1]].append((path, steps))
            for address in filter(None, _addresses(path, tests, packages)):
                self._by_name[address[-1]].append((path, address))

    def of(self, result: Result) -> Homes:
        # jest-junit repeats the title as the class.
        key = (result.file, "" if result.classname == result.name else result.classname, result.suites)
        if key not in self._known:
            self._known[key] = (
                self._find(*key) if key[0] or key[1] or result.classname else _Nowhere({}, False)
            )
        return self._known[key]

    def _find(self, file: str, classname: str, suites: Segments) -> Homes:
        for name in (file, classname, *reversed(suites)):
            steps = _steps(name)
            # A suite may be titled "utils.js" after the file that it tests.
            if dialect_of(name) and (name == file or steps[-1] in self._by_stem or is_test_file(name)):
                alike = self._by_stem.get(steps[-1], ())
                return _best(
                    [(p, _agree(own, steps)) for p, own in alike if dialect_of(p) == dialect_of(name)], True
                )
        named = _segments(classname)
        # The first go-junit-report gives a package's whole path only as the suite's name.
        package = max(
            (s for s in map(_segments, suites) if s[-len(named) :] == named), key=len, default=named
        )
        found = [
            (path, _agree(address, package if path.endswith(".go") else named[: end + 1]))
            for end, segment in enumerate(named)
            for path, address in self._by_name.get(segment, ())
            if end == len(named) - 1 or not path.endswith(".go")
        ]
        return _best([*found, *[(path, 1) for path in self._unplaced]], False)


def _best(found: Iterable[tuple[str, int]], certain: bool) -> Homes:
    best: dict[str, tuple[int, set[str]]] = {}
    for path, depth in found:
        most, paths = best.get(dialect := dialect_of(path), (0, set()))
        if depth >= most:
            best[dialect] = depth, {path} if depth > most else paths | {path}
    return Homes(best, certain)


def _agree(address: Segments, named: Segments) -> int:
    """Twice the segments that agree from the end, and one more if either is used up without a difference."""
    pairs = list(zip(reversed(address), reversed(named), strict=False))
    return next((2 * same for same, (own, said) in enumerate(pairs) if own != said), 2 * len(pairs) + 1)


def _addresses(path: str, tests: Sequence[TestCase], packages: Mapping[str, str]) -> set[Segments]:
    dialect, folder = dialect_of(path), _segments(posixpath.dirname(path))
    if dialect == "javascript":
        return set()
    if dialect == "go":
        return {_segments(packages[path]) if path in packages else folder}
    if dialect == "rust":
        return {_split_crate(path)[0][-1:]}
    classes = {
        test.suite[0] for test in tests if test.suite and dialect in CLASS_BASED and dialect != "python"
    }
    return {(*folder, *_segments(name)) for name in (_steps(path)[-1], *classes)}


def _split_crate(path: str) -> tuple[Segments, Segments]:
    steps = _steps(path.replace("-", "_"))
    roots = [at for at, step in enumerate(steps[:-1]) if step == "src"]
    roots = roots or [at for at, step in enumerate(steps[:-1]) if step in ("tests", "benches", "examples")]
    return (steps[: roots[-1]], steps[roots[-1] + 1 :]) if roots else ((), steps[-1:])


def _steps(path: str) -> Segments:
    """Folders and the file's name, less its ending: compiled TypeScript runs as JavaScript."""
    steps = posixpath.splitext(path.replace("\\", "/").lower())[0].split("/")
    return tuple(step for step in steps if step not in (".", "..")) or ("",)


def _segments(name: str) -> Segments:
    return tuple(filter(None, _SEPARATOR.split(name.lower().replace("-", "_"))))
