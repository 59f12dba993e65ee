"""The time that a written file states: never the clock's while there is a commit, so that runs agree."""

import os
from datetime import UTC, datetime

from ruleward.model.errors import CannotCheck
from ruleward.repo.git import find_repository


def timestamp(folder: str = ".", commit: str | None = None) -> str:
    """`SOURCE_DATE_EPOCH`, or else when the commit (HEAD) was made, in UTC."""
    seconds = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    if not seconds and (git := find_repository(folder)) and (found := git.find_commit(commit or "HEAD")):
        seconds = git.run("rev-list", "--timestamp", "--max-count=1", found, "--").decode().split()[0]
    try:
        moment = datetime.fromtimestamp(int(seconds), UTC) if seconds else datetime.now(UTC)
    except (ValueError, OverflowError, OSError):
        fix = "Set SOURCE_DATE_EPOCH to a whole number of seconds since 1970."
        raise CannotCheck(f"`{seconds}` is not a time", fix) from None
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
