"""Finds and reads test results. They are never committed, so they come from the disk."""

import os
import re
from collections.abc import Iterable, Iterator

from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.limits import MIB
from ruleward.model.results import Result
from ruleward.readers.junit import RESULT_BYTES, NotJunit, read_junit
from ruleward.repo.files import read_file
from ruleward.repo.paths import VENDORED, matches

_WILDCARD = re.compile(r"[*?\[{]")


def load_results(folder: str, patterns: Iterable[str]) -> list[Result]:
    """Each pattern must give a report. It may also catch other XML, as runners write that beside theirs."""
    reports: dict[str, tuple[Result, ...]] = {}
    for pattern in patterns:
        names = sorted(_find(folder, pattern))
        if not names:
            fix = "Run the tests first with a JUnit reporter, or correct the pattern: it starts at the working folder."
            raise CannotCheck(f"no test results match `{pattern}`", fix)
        others = []
        for name in names:
            try:
                reports[name] = reports.get(name) or _read(os.path.join(folder, name))
            except NotJunit as refusal:
                others.append(refusal.at(name))
            except Unreadable as refusal:
                raise refusal.at(name) from None
        if len(others) == len(names):
            raise others[0]
    return [result._replace(report=name) for name in sorted(reports) for result in reports[name]]


def _read(path: str) -> tuple[Result, ...]:
    if os.path.getsize(path) > RESULT_BYTES:
        fix = "Leave the tests' output out of the report, or have the runner write several."
        raise Unreadable(f"the report is over the limit of {RESULT_BYTES // MIB} MiB", fix)
    return read_junit(read_file(path, RESULT_BYTES))


def _find(folder: str, pattern: str) -> Iterator[str]:
    """A folder stands for the XML files below it. No wildcard follows a link or enters installed packages."""
    pattern = os.path.normpath(pattern).replace("\\", "/") if pattern else "\0"
    named = os.path.join(folder, pattern)
    if os.path.isfile(named):
        yield pattern
        return
    if os.path.isdir(named):
        start, glob = f"{pattern}/".removeprefix("./"), "**/*.xml"
    elif wildcard := _WILDCARD.search(pattern):
        start = pattern[: pattern.rfind("/", 0, wildcard.start()) + 1]
        glob = pattern.removeprefix(start)
    else:
        return
    for name in _files_below(os.path.join(folder, start), None if "**" in glob else glob.count("/")):
        if matches(name, [glob]) and (name.lower().endswith(".xml") or _names_its_ending(glob, name)):
            yield start + name


def _names_its_ending(glob: str, name: str) -> bool:
    ending = os.path.splitext(name)[1]
    return bool(ending) and glob.endswith(ending)


def _files_below(top: str, depth: int | None) -> Iterator[str]:
    for parent, folders, files in os.walk(top):
        below = os.path.relpath(parent, top).replace(os.sep, "/") + "/"
        below = "" if below == "./" else below
        folders[:] = [name for name in folders if name not in VENDORED and below.count("/") != depth]
        for name in files:
            if os.path.isfile(path := os.path.join(parent, name)) and not os.path.islink(path):
                yield below + name
