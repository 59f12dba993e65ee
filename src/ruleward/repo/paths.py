"""Repository paths and the globs that select them."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterable
from functools import cache

# Folders of other people's code, whose documents and tests are not this project's.
VENDORED = frozenset(
    {".git", ".hg", ".nox", ".terraform", ".tox", ".venv", ".yarn", "__pycache__", "bower_components"}
    | {"node_modules", "site-packages", "third-party", "third_party", "vendored", "venv"}
)
_OWN = frozenset("app doc docs features prd requirements spec specs src test tests".split())
_MOST_CHOICES = 1000  # patterns that one glob's braces may stand for

Matcher = Callable[[str], object]


def is_vendored(path: str) -> bool:
    """`vendor` is also a business word, and is read as one below a folder of the project's own."""
    folders = path.lower().split("/")[:-1]
    if "vendor" in folders and _OWN.isdisjoint(folders[: folders.index("vendor")]):
        return True
    return not VENDORED.isdisjoint(folders)


def asks_for_vendored(path: str, globs: Iterable[str]) -> bool:
    """Whether a glob that matches the file spells out the vendored folder that it is in."""
    folders = (VENDORED | {"vendor"}).intersection(path.lower().split("/"))
    return any(folders.issubset(glob.lower().split("/")) and matches(path, [glob]) for glob in globs)


def folder_of(path: str) -> str:
    """With a final slash; "" for the root."""
    return path[: path.rfind("/") + 1]


def matches(path: str, globs: Iterable[str]) -> bool:
    """Whether a glob names the file, or a folder above it, in any letter case."""
    return any(_leads_to(steps, path.split("/")) for glob in globs for steps in _compile(glob))


def literal(path: str) -> str:
    """A glob for this path, even if it has a folder named `[locale]`."""
    return re.sub(r"[*{\[]", "?", path)


@cache
def _compile(glob: str) -> list[list[Matcher | None]]:
    """For each way of choosing among its braces, a matcher for each name, and None for `**`."""
    patterns = [glob.rstrip("/")]
    expanded: list[list[Matcher | None]] = []
    while patterns and len(expanded) < _MOST_CHOICES:
        pattern = patterns.pop()
        if braces := re.search(r"\{([^{}]*)\}", pattern):
            patterns += (
                pattern[: braces.start()] + one + pattern[braces.end() :] for one in braces[1].split(",")
            )
        else:
            expanded.append([None if name == "**" else _matcher(name) for name in pattern.split("/")])
    return expanded


def _matcher(name: str) -> Matcher:
    return re.compile(fnmatch.translate(name), re.I).match  # its translation never backtracks


def _leads_to(steps: list[Matcher | None], names: list[str]) -> bool:
    reached: Collection[int] = [0]  # how many names the steps so far can have taken
    for step in steps:
        if step is None:
            reached = range(min(reached), len(names))
        else:
            reached = [depth + 1 for depth in reached if depth < len(names) and step(names[depth])]
        if not reached:
            return False
    return True
