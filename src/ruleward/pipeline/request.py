"""What to judge, and the two snapshots that this comes to."""

import os
from typing import NamedTuple

from ruleward.model.errors import CannotCheck
from ruleward.model.lock import LOCK_NAME
from ruleward.repo import snapshots
from ruleward.repo.config import VIBEFLOW_INPUTS
from ruleward.repo.git import Git, find_repository
from ruleward.repo.roots import CONFIG_NAMES, config_top, is_within
from ruleward.repo.snapshots import Delta


class Request(NamedTuple):
    """With no other field set: the work tree, under the full contract."""

    folder: str = "."  # inside a part of a monorepo, it limits the verdict to that part
    staged: bool = False  # the index, as a change to HEAD
    base: str | None = None  # `head`, as a change to its merge base with this
    head: str | None = None  # a commit; HEAD when only `base` is given
    exact_base: bool = False  # take `base` itself, not a merge base
    work_tree: bool = False  # the work tree, as a change to HEAD or to `base`
    paths: tuple[str, ...] = ()  # in place of the discovered rule sources
    junit: tuple[str, ...] = ()  # globs of test results, from `folder`
    cache: bool = True
    cache_dir: str | None = None  # in place of git's common directory
    only_rules: bool = False  # with `paths`, leave tests and code unread

    @property
    def judges_change(self) -> bool:
        return self.staged or self.work_tree or self.base is not None


class Target(NamedTuple):
    git: Git
    base_tree: str  # "" outside git
    delta: Delta  # from the base to the head
    folder: str  # from the root, with a final slash
    paths: tuple[str, ...]  # from the root
    untracked: tuple[str, ...] | None = None  # None when the disk has no bearing on what is judged


def locate(request: Request) -> Target:
    folder = os.path.realpath(request.folder)
    paths = [os.path.realpath(os.path.join(folder, path)) for path in request.paths]
    git = find_repository(folder)
    root = git.root if git else config_top(folder) or folder
    if not all(is_within(path, root) for path in paths):
        folder = os.path.commonpath(
            [path if os.path.isdir(path) else os.path.dirname(path) for path in paths]
        )
        git = find_repository(folder)
        root = git.root if git else config_top(folder) or folder
    relative = tuple(_relative(path, root) for path in paths)
    prefix = "" if paths or folder == root else _relative(folder, root) + "/"
    if git:
        return _in_git(request, Target(git, git.head_tree or git.empty_tree, {}, prefix, relative))
    if request.judges_change or request.head:
        fix = "Run it inside a git repository, or run plain `ruleward check`."
        raise CannotCheck("this is not a git repository, so there is no change to judge", fix, folder)
    if request.only_rules and paths:
        inputs = {
            name: snapshots.disk_entry(root, name) for name in (*CONFIG_NAMES, LOCK_NAME, *VIBEFLOW_INPUTS)
        }
        return Target(Git(root), "", inputs | _named_files(root, relative, folders=True), prefix, relative)
    return Target(Git(root), "", snapshots.of_folder(root) | _named_files(root, relative), prefix, relative)


def _in_git(request: Request, target: Target) -> Target:
    git, head = target.git, request.head or "HEAD"
    if request.base is not None:
        base = git.commit(request.base) if request.exact_base else git.merge_base(request.base, head)
        target = target._replace(base_tree=git.tree(base))
    elif request.head:
        target = target._replace(base_tree=git.tree(git.commit(head)))
    if request.staged:
        return target._replace(delta=snapshots.to_index(git, target.base_tree), untracked=())
    if (request.base is not None or request.head) and not request.work_tree:
        return target._replace(
            delta=snapshots.between_trees(git, target.base_tree, git.tree(git.commit(head)))
        )
    delta, untracked = snapshots.to_work_tree(git, target.base_tree)
    return target._replace(delta=delta | _named_files(git.root, target.paths), untracked=tuple(untracked))


def _named_files(root: str, paths: tuple[str, ...], folders: bool = False) -> Delta:
    """A file that is asked for by name is read even if git ignores it."""
    delta: Delta = {}
    for path in paths:
        if entry := snapshots.disk_entry(root, path):
            delta[path] = entry
        elif folders and os.path.isdir(os.path.join(root, path)):
            delta |= snapshots.of_folder(root, path)
    return delta


def _relative(path: str, root: str) -> str:
    return "" if path == root else os.path.relpath(path, root).replace(os.sep, "/")
