"""The cache travels from the default branch to pull requests, and never the other way."""

import io
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.github.job import ZERO
from tests.github.samples import SHOP, UNTESTED

NOW = datetime.now(UTC)
RESTORED = "restored the default branch's cache"


@pytest.fixture
def saved(job):
    """The name and the archive that a push to main saves."""
    job.commit(SHOP)
    outputs = job.push(ZERO).run().outputs
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file in Path(outputs["cache-path"]).iterdir():
            archive.write(file, file.name)
    job.commit(UNTESTED, branch="change")
    return outputs["cache-name"], data.getvalue()


def test_a_pull_request_starts_from_mains_cache_gets_the_same_report_and_saves_none(job, github, saved):
    cold = job.pull_request().run()
    github.add_artifact(*saved, sha=job.tip("main"), created=NOW)
    warm = job.run()
    assert (RESTORED in cold.log, RESTORED in warm.log) == (False, True)
    assert Path(warm.outputs["report-path"]).read_bytes() == Path(cold.outputs["report-path"]).read_bytes()
    assert "cache-name" not in cold.outputs | warm.outputs
    assert "authorization" not in github.storage.requests[0].headers
    assert not list((job.clone.root / ".git").rglob("*.sqlite"))


def test_a_shallow_clone_gets_the_commit_that_the_cache_describes(job, github, saved):
    known = job.tip("main")
    github.add_artifact(*saved, sha=known, created=NOW)
    job.commit({"README.md": "Later.\n"})
    job.pull_request().run()
    assert job.clone.git("cat-file", "-t", f"{known}^{{tree}}") == "tree"


def test_an_artifact_that_unmerged_code_could_have_made_is_never_downloaded(job, github, saved):
    origins = [
        {"event": "pull_request"},  # from main into another branch, whose workflow runs
        {"event": "pull_request_target"},
        {"event": "workflow_run"},
        {"event": "workflow_dispatch"},
        {"fork": True},  # a fork's branch named main
        {"branch": "change"},
        {"sha": "3" * 40},  # a tag named main
    ]
    github.add_artifact(*saved, sha=job.tip("main"), created=NOW - timedelta(hours=1))
    for origin in origins:
        github.add_artifact(saved[0], b"forged", **{"sha": job.tip("main"), "created": NOW, **origin})
    assert RESTORED in job.pull_request().run().log
    assert [request.path for request in github.storage.requests] == ["/0"]


@pytest.mark.parametrize(("hours", "saves"), [(1, False), (30, True)])
def test_main_saves_at_most_once_a_day(job, github, saved, hours, saves):
    before = job.tip("main")
    github.add_artifact(*saved, sha=before, created=NOW - timedelta(hours=hours))
    job.commit()
    assert ("cache-name" in job.push(before).run().outputs) == saves


def test_no_other_branch_or_event_saves(job, saved):
    assert "cache-name" not in job.push(ZERO, "change").run().outputs
    assert "cache-name" not in job.pull_request("pull_request_target").run().outputs


def test_a_damaged_artifact_costs_only_time(job, github, saved):
    name, data = saved
    github.add_artifact(name, data[:100] + b"damage" + data[106:], sha=job.tip("main"), created=NOW)
    step = job.pull_request().run()
    assert (step.found, RESTORED in step.log) == (["uncovered WD-2"], False)
