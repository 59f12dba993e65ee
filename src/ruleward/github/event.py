"""What started the workflow run, from the variables and the payload that GitHub gives a step."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ruleward.model.errors import CannotCheck
from ruleward.repo.files import read_file

_LARGEST_PAYLOAD = 64 * 1024 * 1024
_OUTSIDE = "`ruleward github` is a step of GitHub Actions. Anywhere else, run `ruleward check`."


class Event(NamedTuple):
    name: str
    repository: str  # owner/name
    server_url: str
    api_url: str
    run_id: str
    sha: str  # GITHUB_SHA: on `pull_request`, the test merge commit
    head: str  # the commit that gets the status
    base: str = ""  # where the payload says that the change starts
    branch: str = ""  # the branch that is pushed, run or to be merged into; "" for a tag
    default_branch: str = ""
    number: int = 0  # of the pull request
    forced: bool = False
    deleted: bool = False
    from_fork: bool = False

    @property
    def api_path(self) -> str:
        return f"/repos/{self.repository}"

    @property
    def run_url(self) -> str:
        return f"{self.server_url}/{self.repository}/actions/runs/{self.run_id}"


def read_event(environ: Mapping[str, str]) -> Event:
    path = _variable(environ, "GITHUB_EVENT_PATH")
    ref = environ.get("GITHUB_REF", "")
    try:
        sha = _commit(_variable(environ, "GITHUB_SHA"))
        event = Event(
            name=_variable(environ, "GITHUB_EVENT_NAME"),
            repository=_variable(environ, "GITHUB_REPOSITORY"),
            server_url=environ.get("GITHUB_SERVER_URL", "").rstrip("/"),
            api_url=environ.get("GITHUB_API_URL", ""),
            run_id=environ.get("GITHUB_RUN_ID", ""),
            sha=sha,
            head=sha,
            branch=_branch(ref),
        )
        return _with_payload(event, json.loads(read_file(path, _LARGEST_PAYLOAD)))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"lacks {error}" if isinstance(error, KeyError) else f"is not as GitHub writes it: {error}"
        raise CannotCheck(f"the event {cause}", _OUTSIDE, path) from None


def _with_payload(event: Event, payload: dict[str, Any]) -> Event:
    event = event._replace(default_branch=(payload.get("repository") or {}).get("default_branch") or "")
    if event.name.startswith("pull_request"):
        pull = payload["pull_request"]
        source = (pull["head"].get("repo") or {}).get("full_name", event.repository)
        return event._replace(
            head=_commit(pull["head"]["sha"]),
            base=_commit(pull["base"]["sha"]),
            branch=pull["base"].get("ref", ""),
            number=int(pull.get("number") or payload["number"]),
            from_fork=source != event.repository,
        )
    if event.name == "merge_group":
        group = payload["merge_group"]
        return event._replace(
            head=_commit(group["head_sha"]),
            base=_commit(group["base_sha"]),
            branch=_branch(group.get("base_ref", "")),
        )
    if event.name == "push":
        before, after = _commit(payload["before"]), _commit(payload["after"])
        return event._replace(
            head=after if event.branch else event.sha,  # for an annotated tag, `after` is not a commit
            base=before if before.strip("0") else "",
            forced=bool(payload.get("forced")),
            deleted=bool(payload.get("deleted")) or not after.strip("0"),
        )
    if event.name in ("issue_comment", "workflow_run"):
        raise CannotCheck(
            f"`{event.name}` runs on the default branch, so the verdict would not be on the change",
            "Run Ruleward on `pull_request`, `merge_group` or `push`.",
        )
    return event


def _variable(environ: Mapping[str, str], name: str) -> str:
    if not environ.get(name):
        raise CannotCheck(f"{name} is not set", _OUTSIDE)
    return environ[name]


def _commit(value: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", value):
        raise ValueError(f"{value[:80]!r} is not a commit id")
    return value


def _branch(ref: str) -> str:
    return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else ""
