"""A few globs for some files, wide enough to take in the next file of the same kind."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator

from ruleward.catalog.discovery import looks_like_requirements
from ruleward.repo.paths import literal, matches

_TEST_WORD = re.compile(r"(?i)tests?|specs?|e2e")


def globs_for_documents(wanted: Collection[str], unwanted: Collection[str]) -> list[str]:
    return _cover(wanted, unwanted, lambda path: _for_document(path, wanted))


def globs_for_tests(wanted: Collection[str], unwanted: Collection[str]) -> list[str]:
    return _cover(wanted, unwanted, _for_test)


def _cover(
    wanted: Iterable[str], unwanted: Collection[str], widest_first: Callable[[str], Iterable[str]]
) -> list[str]:
    globs: list[str] = []
    too_wide: set[str] = set()
    for path in sorted(wanted):
        if matches(path, globs):
            continue
        for glob in widest_first(path):
            if glob not in too_wide and not any(matches(other, [glob]) for other in unwanted):
                globs.append(glob)
                break
            too_wide.add(glob)
        else:
            globs.append(literal(path).replace("!", "?"))
    return globs


def _for_document(path: str, wanted: Collection[str]) -> Iterator[str]:
    """One document in `docs/` does not make the next file there a document; two do, and so does `prd/`."""
    *folders, name = literal(path).split("/")
    ending = name.rpartition(".")[2]
    for depth in range(1, len(folders) + 1):
        above = "/".join(folders[:depth])
        if looks_like_requirements(f"{above}/x.md"):
            yield f"{above}/**/*.{ending}"
    if not folders:
        return
    in_folder, by_name = "/".join((*folders, f"*.{ending}")), "/".join((*folders[:-1], "*", name))
    if folders[-2:-1] == ["specs"] and name.lower() == "spec.md":
        yield by_name
    yield from (glob for glob in (in_folder, by_name) if sum(matches(other, [glob]) for other in wanted) > 1)


def _for_test(path: str) -> Iterator[str]:
    *folders, name = literal(path).split("/")
    stem, _, ending = name.rpartition(".")
    for word in _TEST_WORD.finditer(stem):
        if word.start() == 0 and word.end() < len(stem):
            yield f"**/{stem[: word.end() + (stem[word.end()] in '_-')]}*.{ending}"
        elif word.end() == len(stem) and word.start():
            yield f"**/*{stem[word.start() - (stem[word.start() - 1] in '._-') :]}.{ending}"
    for depth in range(1, len(folders) + 1):
        if depth == len(folders) or ending == "rs" or _TEST_WORD.search(folders[depth - 1]):
            yield "/".join((*folders[:depth], "**", f"*.{ending}"))
