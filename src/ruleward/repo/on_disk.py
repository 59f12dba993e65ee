"""Files under paths from the command line, in or outside git, for commands that need no snapshot."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.settings import Settings
from ruleward.repo.files import read_file
from ruleward.repo.git import Git
from ruleward.repo.paths import is_vendored, matches
from ruleward.repo.roots import config_top, configs_in, git_top, is_within, upward
from ruleward.repo.snapshots import of_folder


class Home(NamedTuple):
    """The project that a folder is in."""

    root: str  # the settings' paths start here
    settings: Settings

    def relative(self, path: str) -> str:
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def holds(self, path: str) -> bool:
        """False if a symbolic link leads out."""
        return is_within(os.path.realpath(path), os.path.realpath(self.root))

    def locate(self, relative: str) -> str:
        """Where to open a file that the project names."""
        path = os.path.join(self.root, relative)
        if not self.holds(path):
            raise CannotCheck(
                "it leads out of the project", "Put the file itself here, not a link.", shown(path)
            )
        return shown(path)


def home_of(folder: str) -> Home:
    """With neither git nor a config, a project starts just above where the command was pointed from."""
    root = git_top(folder) or config_top(folder) or os.path.dirname(os.path.commonpath([folder, os.getcwd()]))
    home = Home(root, Settings())
    # The innermost config holds, unless one above it excludes it.
    for above in reversed([above for above in upward(folder) if is_within(above, root)]):
        configs = [home.relative(path) for path in configs_in(above)]
        configs = [
            path for path in configs if not (is_vendored(path) or matches(path, home.settings.exclude))
        ]
        if len(configs) > 1:
            raise CannotCheck(f"{configs[0]} configures the same folder", "Keep one of the two.", configs[1])
        if configs:
            home = Home(root, _settings(home, configs[0]))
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
    return os.path.relpath(path).replace(os.sep, "/") if is_within(path, os.getcwd()) else path


def _below(folder: str, ending: str) -> list[str]:
    names = []
    if git_top(folder):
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
