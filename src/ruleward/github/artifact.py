"""The catalog cache, carried between runs as an artifact whose origin can be proved.

The cache is trusted data. `actions/cache` would hand a pull request whatever its own earlier runs saved,
and unpack it to any path. An artifact has an id that is never reused, and GitHub records which run made it.
"""

import contextlib
import io
import shutil
import zipfile
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ruleward.github.client import ApiError, Client
from ruleward.github.event import Event
from ruleward.model.digest import digest
from ruleward.repo.files import write_file
from ruleward.repo.history import FetchFailed, History
from ruleward.repo.version import code_version

# Every other event that runs on the default branch, a manual one too, is in use to run pull requests' code.
_TRUSTED_EVENT = "push"
# Artifacts count toward the owner's storage, and a day's changes are quick to read.
_REFRESH_AFTER = timedelta(days=1)
_UNPACKED_BYTES = 2 << 30
_MOST_RUNS = 10  # looked up, at one request each
_COMMIT_FILE = "commit"


def artifact_name(part: str) -> str:
    return f"ruleward-cache-{digest(code_version(), part)}"


def has_artifacts(event: Event) -> bool:
    """The current actions/upload-artifact does not run on Enterprise Server, whose API has a path."""
    return not urlsplit(event.api_url).path.rstrip("/").endswith("/api/v3")


def may_save(event: Event) -> bool:
    return event.name == _TRUSTED_EVENT and bool(event.branch) and event.branch == event.default_branch


def restore(client: Client, event: Event, name: str, base: str, folder: Path) -> bool:
    """Fills `folder` from the newest trusted artifact, if there is one. True if that one is still fresh."""
    listed = client.get(f"{event.api_path}/actions/artifacts?name={name}&per_page=100")["artifacts"]
    candidates = [each for each in listed if _claims_default_branch(event, each)]
    if not candidates:
        return False
    # A tag can take the branch's name, but cannot put its commit into the base's history.
    history = {commit["sha"] for commit in client.get(f"{event.api_path}/commits?sha={base}&per_page=100")}
    candidates = [each for each in candidates if each["workflow_run"]["head_sha"] in history]
    for artifact in sorted(candidates, key=lambda each: each["created_at"], reverse=True)[:_MOST_RUNS]:
        run = client.get(f"{event.api_path}/actions/runs/{int(artifact['workflow_run']['id'])}")
        if run["event"] == _TRUSTED_EVENT:
            _unpack(client.download(f"{event.api_path}/actions/artifacts/{int(artifact['id'])}/zip"), folder)
            return datetime.now(UTC) - datetime.fromisoformat(artifact["created_at"]) < _REFRESH_AFTER
    return False


def note_known_commit(folder: Path, commit: str) -> None:
    write_file(folder / _COMMIT_FILE, commit)


def fetch_known_commit(folder: Path, history: History) -> None:
    """The cache's joined catalog is moved on by a diff from its own commit, which a shallow clone lacks."""
    with contextlib.suppress(OSError, ValueError, FetchFailed):
        if (commit := (folder / _COMMIT_FILE).read_text()).isalnum():
            history.need(commit)


def _claims_default_branch(event: Event, artifact: dict[str, Any]) -> bool:
    run = artifact.get("workflow_run") or {}
    return (
        not artifact["expired"]
        and run.get("head_branch") == event.default_branch
        and run["head_repository_id"] == run["repository_id"]
    )


def _unpack(data: bytes, folder: Path) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _UNPACKED_BYTES:
                raise ApiError("the artifact unpacks to over 2 GiB")
            archive.extractall(folder)  # which makes no links, and drops `..` and drives from names
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise ApiError(f"the artifact cannot be unpacked: {error}") from None
