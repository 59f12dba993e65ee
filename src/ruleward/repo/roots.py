"""Where the project around a folder starts: at the top of its work tree or, outside git, at its config."""

import os
from collections.abc import Iterator

CONFIG_NAMES = ("ruleward.yaml", "ruleward.yml")


def git_top(folder: str) -> str | None:
    """Found without starting git, and no higher than git itself would look."""
    ceilings = os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)
    for above in upward(folder):
        if above != folder and above in ceilings:
            break
        if os.path.lexists(os.path.join(above, ".git")):
            return above
    return None


def config_top(folder: str) -> str | None:
    return next(filter(configs_in, upward(folder)), None)


def configs_in(folder: str) -> list[str]:
    return list(filter(os.path.isfile, (os.path.join(folder, name) for name in CONFIG_NAMES)))


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def upward(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder
