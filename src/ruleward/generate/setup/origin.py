"""The git repository that Ruleward itself comes from, which the hook entry and the workflow name."""

import json
import re
from importlib import metadata
from typing import NamedTuple

_ON_GITHUB = re.compile(r"(?:\w+://)?(?:git@)?github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?")
_CREDENTIALS = re.compile(r"(?<=://)(?!git@)[^/]*@")


class Origin(NamedTuple):
    url: str
    rev: str

    @property
    def action(self) -> str | None:
        """What `uses` takes. Only a repository on GitHub can be an action."""
        found = _ON_GITHUB.fullmatch(self.url)
        return f"{found[1]}@{self.rev}" if found else None


def origin_at(url: str, rev: str) -> Origin:
    """The URL is going to be committed, so it loses any user name and token."""
    return Origin(_CREDENTIALS.sub("", url.removeprefix("git+")), rev)


def installed_origin() -> Origin | None:
    """Installers record it in direct_url.json. A folder or a local clone is of no use on another machine."""
    try:
        record = json.loads(metadata.distribution("ruleward").read_text("direct_url.json") or "{}")
        url, source = record["url"], record["vcs_info"]
        shared = source["vcs"] == "git" and not url.startswith("file:") and "subdirectory" not in record
        return origin_at(url, source["commit_id"]) if shared else None
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        return None
