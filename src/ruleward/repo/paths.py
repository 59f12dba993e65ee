"""Repository paths and the globs that select them."""

import re
from collections.abc import Iterable
from functools import cache

# Folders of other people's code, whose documents and tests are not this project's.
VENDORED = frozenset(
    {".git", ".hg", ".nox", ".terraform", ".tox", ".venv", ".yarn", "__pycache__", "bower_components"}
    | {"node_modules", "site-packages", "third-party", "third_party", "vendored", "venv"}
)
_OWN = frozenset("app doc docs features prd requirements spec specs src test tests".split())
_GLOB_PARTS = re.compile(r"\*\*/|\*+|\?|\[!?[^\]\[]+\]|\{[^{}]*\}|.", re.S)
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}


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
    return any(_compile(glob).fullmatch(path) for glob in globs)


def literal(path: str) -> str:
    """A glob for this path, even if it has a folder named `[locale]`."""
    return re.sub(r"[*{\[]", "?", path)


@cache
def _compile(glob: str) -> re.Pattern[str]:
    return re.compile(_translate(re.sub(r"(\*\*/)+", "**/", glob.rstrip("/"))) + "(?:/.*)?", re.I | re.S)


def _translate(glob: str) -> str:
    return "".join(map(_translate_part, _GLOB_PARTS.findall(glob)))


def _translate_part(part: str) -> str:
    if part in _WILDCARDS:
        return _WILDCARDS[part]
    if part[0] == "*":
        return ".*"
    if len(part) == 1:
        return re.escape(part)
    if part[0] == "{":
        return f"(?:{'|'.join(map(_translate, part[1:-1].split(',')))})"
    members = re.escape(part[1:-1].removeprefix("!"))
    ranges = re.sub(r"(\w)\\-(\w)", lambda m: f"{m[1]}-{m[2]}" if m[1] <= m[2] else m[0], members)
    return f"[{'^' if part[1] == '!' else ''}{ranges}]" if ranges else re.escape(part)
