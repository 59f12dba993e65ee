"""The commits that touched a rule."""

from typing import NamedTuple

from git import Git, GitCommandError

from ruleward.model.errors import CannotCheck
from ruleward.model.rules import Place

_MARK = "\x1e"
_MOST = 10


class Commit(NamedTuple):
    name: str
    day: str
    author: str
    subject: str


def rule_log(root: str, place: Place) -> list[Commit]:
    """Newest first, following the lines that the rule has in HEAD through edits and renames."""
    try:
        log = Git(root).log(
            f"-L{place.line},{place.end_line}:{place.path}",
            f"--max-count={_MOST}",
            f"--format={_MARK}%h%x00%as%x00%an%x00%s",
            "--no-patch",
            "--no-show-signature",
            "--no-color",
            "HEAD",
        )
    except GitCommandError as error:
        cause = f"`git log` failed: {' '.join(str(error.stderr).split())}"
        raise CannotCheck(cause, "`git fsck` shows what is wrong with the repository.", place.path) from None
    return [Commit(*line[1:].split("\0", 3)) for line in log.split("\n") if line.startswith(_MARK)]
