"""The two branches that a merge, rebase, cherry-pick or squash has brought together."""

import os
import re
from typing import NamedTuple

from ruleward.repo.git import Git


class Sides(NamedTuple):
    keeps: str  # the commit whose ids stand
    yields: str
    ancestor: str | None
    whole: bool  # all of both is in the work tree already


def merge_sides(git: Git, path: str) -> Sides | None:
    """Those of what is under way, else of the last merge that touched the file."""
    head = git.commit("HEAD")
    rebase = next(filter(all, (_rebase_ends(git, kind) for kind in ("rebase-merge", "rebase-apply"))), None)
    picked = git.find_commit("CHERRY_PICK_HEAD")
    if rebase:
        ours, theirs = rebase
    elif other := git.find_commit("MERGE_HEAD") or picked or _named_in(git, "SQUASH_MSG"):
        ours, theirs = head, other
    elif merge := git.ask("rev-list", "--merges", "--max-count=1", "HEAD", "--", f":(literal){path}"):
        ours, theirs = git.commit(f"{merge}^1"), git.commit(f"{merge}^2")
    else:
        return None
    # Ids on the default branch are public, so they stand even when it is merged into another.
    if _is_published(git, theirs) and not _is_published(git, ours):
        ours, theirs = theirs, ours
    return Sides(ours, theirs, git.ask("merge-base", ours, theirs), whole=not (rebase or picked))


def _rebase_ends(git: Git, folder: str) -> tuple[str, str]:
    return _named_in(git, f"{folder}/onto"), _named_in(git, f"{folder}/orig-head")


def _named_in(git: Git, name: str) -> str:
    """The first commit in one of git's own state files; "" if there is none."""
    try:
        with open(os.path.join(git.root, git.ask("rev-parse", "--git-path", name) or ""), "rb") as file:
            found = re.search(rb"\b[0-9a-f]{40,64}\b", file.read(4096))
    except OSError:
        return ""
    return (found and git.find_commit(found[0].decode())) or ""


def _is_published(git: Git, commit: str) -> bool:
    main = git.default_branch()
    return main is not None and git.ask("merge-base", "--is-ancestor", commit, main) is not None
