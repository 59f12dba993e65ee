"""The commit status, the check run and the comment. None of them decides the verdict."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from ruleward.github.client import ApiError, Client
from ruleward.github.event import Event
from ruleward.model.digest import digest
from ruleward.model.findings import Finding
from ruleward.model.words import clip
from ruleward.report.plain import printable
from ruleward.report.wording import explanation, title

# Twenty requests, well under GitHub's limit of 80 writes a minute.
MOST_ANNOTATIONS = 1000
_BATCH = 50
_LEVELS = {"blocker": "failure", "review": "warning", "warning": "warning", "info": "notice"}


class Post(NamedTuple):
    name: str  # tells this gate from that of another event or another part of a monorepo
    state: str  # of the commit status
    conclusion: str  # of the check run
    headline: str
    body: str  # Markdown


def post_status(client: Client, event: Event, post: Post) -> None:
    # GitHub refuses a description of over 140 characters, or with an emoji.
    description = clip(printable(post.headline).encode("ascii", "replace").decode(), 140)
    status = {
        "state": post.state,
        "context": post.name,
        "description": description,
        "target_url": event.run_url,
    }
    client.send("POST", f"{event.api_path}/statuses/{event.head}", status)


def post_check_run(client: Client, event: Event, post: Post, findings: Sequence[Finding]) -> str:
    """Returns its path. Created as completed, so that a failure half way leaves none running for ever."""
    name, mark = f"{post.name} findings", secrets.token_hex(8)
    annotations = list(map(_annotation, findings))
    output = {"title": clip(printable(post.headline), 200), "summary": post.body}

    def created() -> Any:
        listed = client.get(
            f"{event.api_path}/commits/{event.head}/check-runs?check_name={quote(name, safe='')}"
        )
        return next((run for run in listed["check_runs"] if run["external_id"] == mark), None)

    run = {
        "name": name,
        "head_sha": event.head,
        "external_id": mark,
        "details_url": event.run_url,
        "status": "completed",
        "conclusion": post.conclusion,
        "output": {**output, "annotations": annotations[:_BATCH]},
    }
    path = f"{event.api_path}/check-runs"
    path += f"/{int(client.send('POST', path, run, created)['id'])}"
    for start in range(_BATCH, len(annotations), _BATCH):

        def appended(before: int = start) -> Any:
            return client.get(path)["output"]["annotations_count"] > before

        batch = annotations[start : start + _BATCH]
        client.send("PATCH", path, {"output": {**output, "annotations": batch}}, appended)
    return path


def post_comment(client: Client, event: Event, post: Post, *, create: bool) -> None:
    """Keeps one comment, since each new one notifies everybody."""
    if client.get(f"{event.api_path}/pulls/{event.number}")["head"]["sha"] != event.head:
        return  # a slow run must not overwrite the verdict on a later push
    marker = f"<!-- ruleward {digest(post.name)} -->\n"
    path, comment = f"{event.api_path}/issues/{event.number}/comments", {"body": marker + post.body}

    def find() -> Any:
        marked = (each for each in client.pages(path) if (each.get("body") or "").startswith(marker.strip()))
        return next((each for each in marked if _is_ours(client, each["user"] or {})), None)

    if existing := find():
        client.send("PATCH", f"{event.api_path}/issues/comments/{int(existing['id'])}", comment)
    elif create:
        client.send("POST", path, comment, find)


def _is_ours(client: Client, author: dict[str, Any]) -> bool:
    """Anyone can paste the marker, and could then edit the verdict in what is their own comment."""
    if author.get("type") == "Bot":
        return True
    try:
        return bool(client.get("/user")["login"] == author.get("login"))
    except ApiError as error:
        if error.refused:  # the token of a workflow or an app is no user's
            return False
        raise


def _annotation(finding: Finding) -> dict[str, object]:
    return {
        "path": finding.path.encode(errors="replace").decode(),
        "start_line": finding.line,
        "end_line": finding.line,
        "annotation_level": _LEVELS[finding.severity],
        "title": title(finding),
        "message": explanation(finding),
    }
