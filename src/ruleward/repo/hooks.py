"""What git and the pre-commit framework are asking a hook to judge."""

import os
from collections.abc import Iterable, Iterator

from ruleward.repo import snapshots
from ruleward.repo.git import Git

Range = tuple[str | None, str]  # a base, or None for a first commit, and a head


def framework_range(git: Git) -> Range | None:
    """What `--from-ref/--to-ref` or a push covers; None at the commit stage."""
    base, head = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if base and head:
        return git.ask("merge-base", git.commit(base), git.commit(head)) or git.commit(base), head
    # A push that includes the root commit has no base: pre-commit then names only the branch.
    head = head or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return (git.find_commit(f"{git.commit(head)}^"), head) if head else None


def pushed_ranges(git: Git, lines: Iterable[str]) -> Iterator[Range]:
    """From what git writes to a pre-push hook: one range for each ref that is not being deleted."""
    for fields in map(str.split, lines):
        if len(fields) >= 4 and (head := git.find_commit(fields[-3])):
            remote = git.find_commit(fields[-1])
            yield (remote and git.ask("merge-base", remote, head)) or _fork_point(git, head), head


def judges_index(git: Git) -> bool:
    """Whether the index is what is being asked about, and not the work tree (`--all-files`, `--files`)."""
    if "GIT_INDEX_FILE" in os.environ:  # git itself is committing, if only to amend a message
        return True
    if not snapshots.to_index(git, git.head_tree or git.empty_tree):
        return False
    # For a run on staged files the framework stashes everything else, so any edit left means another kind of run.
    return (
        "PRE_COMMIT" not in os.environ
        or git.ask("diff", "--quiet", "--no-ext-diff", "--ignore-submodules") is not None
    )


def _fork_point(git: Git, head: str) -> str | None:
    """The newest ancestor that a remote has, else the commit's parent."""
    listing = git.run("rev-list", "--topo-order", "--boundary", head, "--not", "--remotes").decode().split()
    return next((name[1:] for name in listing if name[0] == "-"), None) or git.find_commit(f"{head}^")
