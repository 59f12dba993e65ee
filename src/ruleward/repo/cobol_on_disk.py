"""COBOL programs named on the command line, with the copybooks, settings and pins of the project around them."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ruleward.model.cobol_logic import PROGRAM_ENDINGS
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.limits import COBOL_BYTES, LOCK_BYTES
from ruleward.model.lock import LOCK_NAME, Pin
from ruleward.readers.cobol.copying import copy_names
from ruleward.repo.cobol_members import (
    choose,
    closure,
    is_copybook,
    is_copybook_folder,
    is_program,
    member_key,
)
from ruleward.repo.files import read_file
from ruleward.repo.lock import read_lock
from ruleward.repo.on_disk import Home, find_files, home_of, shown
from ruleward.repo.paths import folder_of, matches
from ruleward.repo.roots import git_top


class Library(NamedTuple):
    """The files that a COPY may mean. Paths are absolute."""

    members: dict[str, list[str]]  # by member key
    folders: tuple[str, ...]  # searched first


class Located(NamedTuple):
    path: str  # absolute
    named: bool  # given by itself, not found in a folder
    library: Library
    glossary: str  # the one that the config names
    pins: tuple[Pin, ...]


def locate(paths: Sequence[str], copybook_dirs: Sequence[str]) -> list[Located]:
    located: dict[str, Located] = {}
    projects: dict[tuple[Home, str], tuple[Library, dict[str, list[Pin]]]] = {}
    for given in paths:
        named = not os.path.isdir(given)
        files = [file for file in find_files([given], "") if named or is_program(file)]
        if not files:
            raise CannotCheck(
                f"the folder has no file that ends in {', '.join(PROGRAM_ENDINGS)}", "Check the path.", given
            )
        start = os.path.dirname(files[0]) if named else os.path.abspath(given)
        homes = {folder: home_of(folder) for folder in set(map(os.path.dirname, files))}
        for file in files:
            home = homes[os.path.dirname(file)]
            if not named and (matches(home.relative(file), home.settings.exclude) or not home.holds(file)):
                continue
            if (home, start) not in projects:
                projects[home, start] = (
                    _library(home, _around(home, start, not named), copybook_dirs),
                    _pins(home),
                )
            library, pins = projects[home, start]
            glossary = home.settings.cobol.glossary and home.locate(home.settings.cobol.glossary)
            located[file] = Located(file, named, library, glossary, tuple(pins.get(home.relative(file), ())))
    return [located[file] for file in sorted(located)]


def read_copybooks(data: bytes, program: str, library: Library) -> dict[str, tuple[str, bytes]]:
    """The path and content of each member that the program needs."""

    def find(name: str) -> tuple[str, bytes] | None:
        path = choose(name, library.members.get(member_key(name), ()), _slashed(program), library.folders)
        return (shown(path), read_file(path, COBOL_BYTES)) if path else None

    def names_in(file: tuple[str, bytes]) -> tuple[str, ...]:
        try:
            return copy_names(file[1])
        except Unreadable as error:
            raise error.at(file[0]) from None

    return closure(copy_names(data), find, names_in)


def _library(home: Home, around: Sequence[str], copybook_dirs: Sequence[str]) -> Library:
    configured = [os.path.join(home.root, folder) for folder in home.settings.cobol.copybook_dirs]
    folders = tuple(_slashed(os.path.abspath(folder)) for folder in (*copybook_dirs, *configured))
    files = set(find_files(copybook_dirs, ""))
    nearby = find_files([*around, *filter(os.path.isdir, configured)], "")
    files.update(
        file
        for file in nearby
        if (is_program(file) or is_copybook(_slashed(file), folders)) and home.holds(file)
    )
    members: dict[str, list[str]] = {}
    for file in sorted(map(_slashed, files)):
        members.setdefault(member_key(file), []).append(file)
    return Library(members, folders)


def _around(home: Home, start: str, whole: bool) -> list[str]:
    """The whole project. Without one: what was named, and the copybook folders in it and beside it."""
    if home.settings.path or git_top(home.root):
        return [home.root, *([start] if whole else _entries(start, os.path.isfile))]
    near = _entries(start, os.path.isdir) + _entries(os.path.dirname(start), os.path.isdir)
    books = [folder for folder in near if is_copybook_folder(os.path.basename(folder))]
    return books + ([start] if whole else _entries(start, os.path.isfile))


def _entries(folder: str, wanted: Callable[[str], bool]) -> list[str]:
    names = os.listdir(folder) if os.access(folder, os.R_OK) else []
    return list(filter(wanted, (os.path.join(folder, name) for name in names)))


def _pins(home: Home) -> dict[str, list[Pin]]:
    scope = folder_of(home.settings.path)
    pins: dict[str, list[Pin]] = {}
    if os.path.isfile(os.path.join(home.root, scope + LOCK_NAME)):
        path = home.locate(scope + LOCK_NAME)
        try:
            for pin in read_lock(read_file(path, LOCK_BYTES)).pins:
                pins.setdefault(scope + pin.path, []).append(pin)
        except Unreadable as error:
            raise error.at(path) from None
    return pins


def _slashed(path: str) -> str:
    return path.replace(os.sep, "/")
