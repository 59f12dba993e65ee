"""Which file a COPY means. A name is only ever looked up among known files, never opened as a path."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import TypeVar

from ruleward.model.cobol_logic import PROGRAM_ENDINGS

File = TypeVar("File")

_COPYBOOK_ENDINGS = (".cpy", ".copy", ".cbk", ".cpb", ".cblcopy", ".dcl", ".inc")
_COPYBOOK_FOLDERS = ("copy", "cpy", "dcl", "cobcopy")  # how their names start


def is_program(path: str) -> bool:
    return path.lower().endswith(PROGRAM_ENDINGS)


def is_copybook(path: str, folders: Sequence[str]) -> bool:
    """Members taken off a mainframe often have no ending, or `.txt`."""
    folder, _, name = path.lower().rpartition("/")
    if name.endswith(_COPYBOOK_ENDINGS) or _rank_of_folder(path, folders) < len(folders):
        return True
    return ("." not in name or name.endswith(".txt")) and is_copybook_folder(folder.rpartition("/")[2])


def is_copybook_folder(name: str) -> bool:
    return name.lower().startswith(_COPYBOOK_FOLDERS)


def member_key(name: str) -> str:
    """The same for a path and for every way to COPY it."""
    base = name.rpartition("/")[2]
    return (base.rpartition(".")[0] or base).upper()


def choose(name: str, candidates: Iterable[str], program: str, folders: Sequence[str]) -> str | None:
    """Named folders in their order, then the path that COPY spells, a copybook before a program, the nearest."""
    here = program.split("/")[:-1]

    def rank(path: str) -> tuple[int, bool, bool, int, int, str]:
        spelt = f"/{name}" in f"/{path.upper()}"
        shared = len(list(takewhile(bool, map(str.__eq__, here, path.split("/")[:-1]))))
        return _rank_of_folder(path, folders), not spelt, is_program(path), -shared, path.count("/"), path

    return min((path for path in candidates if path != program), key=rank, default=None)


def closure(
    names: Iterable[str], find: Callable[[str], File | None], names_in: Callable[[File], Iterable[str]]
) -> dict[str, File]:
    """The members that `names` lead to, directly or through each other."""
    found: dict[str, File | None] = {}
    todo = list(names)
    while todo:
        if (name := todo.pop()) not in found:
            file = found[name] = find(name)
            todo += () if file is None else names_in(file)
    return {name: file for name, file in sorted(found.items()) if file is not None}


def _rank_of_folder(path: str, folders: Sequence[str]) -> int:
    inside = (
        at
        for at, folder in enumerate(folders)
        if folder in ("", ".") or path.startswith(folder.rstrip("/") + "/")
    )
    return next(inside, len(folders))
