"""Which commit to judge, and against which base, for each kind of event."""

import contextlib
import os
from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

from ruleward.github.event import Event
from ruleward.model.errors import CannotCheck
from ruleward.repo.history import FetchFailed, History


class Span(NamedTuple):
    commit: str
    base: str | None = None  # None: there is no change to judge, only the full contract
    note: str = ""


def find_span(event: Event, history: History) -> Span:
    """Commits are named by the event, never by HEAD, so checking out another one approves nothing."""
    try:
        history.need(event.head)
        if event.number:
            return _test_merge(event, history) or _pull_request_head(event, history)
        if event.name == "push" and (event.forced or not event.base):
            return _new_history(event, history)
        if event.base:
            history.need(event.base)
        return Span(event.head, event.base or None)
    except FetchFailed as error:
        raise CannotCheck(
            f"the checkout lacks commits that the verdict needs, and fetching them failed: {error}",
            "Give the job `contents: read`, or set `fetch-depth: 0` on actions/checkout.",
        ) from None


@contextlib.contextmanager
def open_history(folder: str, server_url: str, token: str) -> Iterator[History]:
    """Inside, git can fetch even after `persist-credentials: false`, for the gate's partial clones too."""
    # In a container job the checkout belongs to another user.
    with _git_settings({"safe.directory": _checkout_of(folder)}):
        history = History(folder)
        # After a redirect, git would send the token to the new host.
        settings = {"http.followRedirects": "false", "http.lowSpeedLimit": "1", "http.lowSpeedTime": "60"}
        # The checkout's own header is known to work, and GitHub refuses two.
        if token and server_url and not history.sends_credentials(server_url):
            basic = b64encode(f"x-access-token:{token}".encode()).decode()
            settings[f"http.{server_url}/.extraheader"] = f"AUTHORIZATION: basic {basic}"
        with _git_settings(settings):
            yield history


def _test_merge(event: Event, history: History) -> Span | None:
    """GitHub's merge of the pull request: what would ship. The payload's base can lag its first parent."""
    if history.commit("HEAD") == event.head:  # the workflow chose the head, and its test results are for that
        return None
    try:
        target = event.name == "pull_request_target"
        merge = history.tip(f"refs/pull/{event.number}/merge") if target else event.sha
        history.need(merge)
    except FetchFailed:  # conflicts, or a later push has replaced it
        return None
    parents = history.parents(merge)
    if parents[1:] != [event.head]:
        return None
    history.need(parents[0])
    return Span(merge, parents[0])


def _pull_request_head(event: Event, history: History) -> Span:
    base = None
    with contextlib.suppress(FetchFailed):
        base = history.merge_base(history.tip(f"refs/heads/{event.branch}"), event.head)
    if base in (None, event.head):  # the branch is gone, or has merged the pull request since
        history.need(event.base)
        base = history.merge_base(event.base, event.head)
    return (
        Span(event.head, base) if base else _without_base(event, "it shares no history with its base branch")
    )


def _new_history(event: Event, history: History) -> Span:
    """A push of a new branch or tag, or a forced one."""
    if event.default_branch and event.branch != event.default_branch:
        base = history.merge_base(history.tip(f"refs/heads/{event.default_branch}"), event.head)
        return (
            Span(event.head, base)
            if base
            else _without_base(event, "it shares no history with the default branch")
        )
    if not event.base:
        return _without_base(event, "this is the branch's first push")
    try:  # What the default branch held before is the base, so that rewinding it drops no rule unseen.
        history.need(event.base)
    except FetchFailed:
        return _without_base(event, "the commit that the force push replaced is gone")
    return Span(event.head, event.base)


def _without_base(event: Event, reason: str) -> Span:
    return Span(event.head, None, f"The commit was judged under the full contract, with no base: {reason}.")


@contextlib.contextmanager
def _git_settings(settings: dict[str, str]) -> Iterator[None]:
    """Through the environment, so that they reach no file and no command line."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    added = {"GIT_CONFIG_COUNT": str(first + len(settings)), "GIT_TERMINAL_PROMPT": "0"}
    for number, (key, value) in enumerate(settings.items(), first):
        added |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    before = {name: os.environ[name] for name in added if name in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
        os.environ.update(before)


def _checkout_of(folder: str) -> str:
    path = os.path.realpath(folder)
    while not os.path.exists(os.path.join(path, ".git")) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path.replace(os.sep, "/")
