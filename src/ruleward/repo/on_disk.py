"""Files under paths from the command line, in or outside git, for commands that need no snapshot."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.settings import Settings
from ruleward.repo.files import read_file
from ruleward.repo.git import Git
from ruleward.repo.paths import is_vendored, matches
from ruleward.repo.snapshots import of_folder

_CONFIG_NAMES = ("ruleward.yml", "ruleward.yaml")


class Home(NamedTuple):
    """The project that a folder is in."""

    root: str  # the settings' paths start here
    settings: Settings

    def relative(self, path: str) -> str:
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def holds(self, path: str) -> bool:
        """False if a symbolic link leads out."""
        return _is_within(os.path.realpath(path), os.path.realpath(self.root))

    def locate(self, relative: str) -> str:
        """Where to open a file that the project names."""
        path = os.path.join(self.root, relative)
        if not self.holds(path):
            raise CannotCheck(
                "it leads out of the project", "Put the file itself here, not a link.", shown(path)
            )
        return shown(path)


def home_of(folder: str) -> Home:
    """Outside git, a project starts at its config, or else just above where the command was pointed from."""
    top = _git_root(folder)
    folders = [above for above in _upward(folder) if top is None or _is_within(above, top)]
    candidates = (os.path.join(above, name) for above in reversed(folders) for name in _CONFIG_NAMES)
    configs = list(filter(os.path.isfile, candidates))
    root = top or os.path.dirname(configs[0] if configs else os.path.commonpath([folder, os.getcwd()]))
    home = Home(root, Settings())
    for config in configs:  # The innermost holds, unless one above it excludes it.
        if not matches(home.relative(config), home.settings.exclude):
            home = Home(root, _settings(home, home.relative(config)))
    return home


def find_files(paths: Sequence[str], ending: str) -> list[str]:
    """Absolute paths. A folder gives its files with this ending, but not ignored or vendored ones."""
    found = set()
    for path in paths:
        if os.path.isdir(path):
            found.update(_below(os.path.abspath(path), ending))
        elif os.path.exists(path):
            found.add(os.path.abspath(path))
        else:
            raise CannotCheck("there is no such file or folder", "Check the path.", path)
    return sorted(found)


def shown(path: str) -> str:
    """From the working folder, if the path is below it."""
    return os.path.relpath(path).replace(os.sep, "/") if _is_within(path, os.getcwd()) else path


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _below(folder: str, ending: str) -> list[str]:
    names = []
    if _git_root(folder):
        code, out, _ = Git(folder).attempt("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        names = (
            [] if code else [name for name in os.fsdecode(out).split("\0") if name.lower().endswith(ending)]
        )
    # A folder that is named although git ignores it, such as generated rules, is still meant.
    names = names or [name for name in of_folder(folder) if name.lower().endswith(ending)]
    paths = (os.path.normpath(os.path.join(folder, name)) for name in names if not is_vendored(name))
    return [path for path in paths if os.path.islink(path) or os.path.isfile(path)]


def _settings(home: Home, config: str) -> Settings:
    from ruleward.repo.config_schema import read_config

    try:
        return read_config(read_file(home.locate(config)), config)
    except Unreadable as error:
        raise error.at(home.locate(config)) from None


def _git_root(folder: str) -> str | None:
    return next((above for above in _upward(folder) if os.path.lexists(os.path.join(above, ".git"))), None)


def _upward(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder
