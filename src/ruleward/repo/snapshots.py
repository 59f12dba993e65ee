"""The index, a commit and the work tree, each as its difference from a tree.

Only plumbing is used, with NUL-separated output, so no `diff.*` setting or file name changes the answer.
"""

import os
import stat
from collections.abc import Iterator

from ruleward.repo.blobs import CONFLICT, LINK, ON_DISK
from ruleward.repo.git import Git
from ruleward.repo.paths import VENDORED

Delta = dict[str, str | None]  # a path, and its new oid or None when it is gone

_RAW = ("-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=dirty")


def between_trees(git: Git, old: str, new: str) -> Delta:
    return {} if old == new else _parse(git.run("diff-tree", "-r", *_RAW, old, new))


def to_index(git: Git, tree: str) -> Delta:
    # An entry made by `git add --intent-to-add` is not part of the commit.
    return _parse(git.run("diff-index", "--cached", "--ita-invisible-in-index", *_RAW, tree, "--"))


def to_work_tree(git: Git, tree: str) -> tuple[Delta, list[str]]:
    """The difference, untracked files included, and the names of those."""
    delta = _parse(git.run("diff-index", *_RAW, tree, "--"), on_disk=git.root)
    listing = os.fsdecode(git.run("ls-files", "-z", "--others", "--exclude-standard"))
    untracked = [
        path for path in listing.split("\0")[:-1] if not path.endswith("/")
    ]  # not nested repositories
    return delta | {path: disk_entry(git.root, path) for path in untracked}, untracked


def of_folder(root: str, below: str = "") -> Delta:
    """Every file of a folder, as a difference from nothing."""
    return {path: disk_entry(root, path) for path in _walk(root, below)}


def disk_entry(root: str, path: str) -> str | None:
    try:
        mode = os.lstat(os.path.join(root, path)).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    return LINK + ON_DISK + path if stat.S_ISLNK(mode) else ON_DISK + path if stat.S_ISREG(mode) else None


def _parse(raw: bytes, on_disk: str = "") -> Delta:
    fields = os.fsdecode(raw).split("\0")
    delta: Delta = {}
    for header, path in zip(fields[:-1:2], fields[1::2], strict=True):
        _, mode, _, oid, status = header.split(" ")
        if status == "U":
            delta[path] = disk_entry(on_disk, path) if on_disk else CONFLICT
        elif mode == "120000":
            delta[path] = LINK + (oid if oid.strip("0") else ON_DISK + path)
        elif not mode.startswith("100"):  # deleted, or a submodule: another repository, with its own gate
            delta[path] = None
        else:
            delta[path] = oid if oid.strip("0") else disk_entry(on_disk, path)
    return delta


def _walk(root: str, below: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, folders, files in os.walk(os.path.join(root, below), onerror=refuse):
        folders[:] = [name for name in folders if name.lower() not in VENDORED]
        prefix = os.path.relpath(folder, root).replace(os.sep, "/") + "/"
        yield from (prefix.removeprefix("./") + name for name in files)
