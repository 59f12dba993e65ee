"""One run of the Action: find the change, judge it, and say so."""

import os
from pathlib import Path
from typing import NamedTuple

from ruleward import gate
from ruleward.github import artifact, runner
from ruleward.github.announce import Announcer, Channels
from ruleward.github.client import Client
from ruleward.github.commits import Span, find_span, open_history
from ruleward.github.event import Event, read_event
from ruleward.github.places import Places
from ruleward.model.errors import CannotCheck
from ruleward.model.verdict import FailOn, Report
from ruleward.repo.files import write_file
from ruleward.repo.history import History
from ruleward.report import json, sarif, text


class Inputs(NamedTuple):
    token: str
    fail_on: FailOn
    folder: str
    junit: tuple[str, ...]
    sarif: str
    cache: bool
    channels: Channels


def run_action(inputs: Inputs) -> int:
    """The exit code. A failure is announced like a verdict, then raised."""
    runner.set_outputs({"verdict": "ERROR"})  # stands unless a verdict replaces it
    event = read_event(os.environ)
    if event.deleted:
        runner.progress("the push deleted a branch or a tag, so there is nothing to check")
        runner.set_outputs({"verdict": "SKIPPED"})
        return 0
    client = Client(event.api_url, inputs.token) if inputs.token and event.api_url else None
    announcer = Announcer(event, client, inputs.channels, _part(inputs.folder))
    try:
        _refuse_links(inputs.folder, "working-directory")
        if not os.path.isdir(inputs.folder):
            raise CannotCheck(
                "there is no such folder", "Correct the `working-directory` input.", inputs.folder
            )
        with open_history(inputs.folder, event.server_url, inputs.token) as history:
            return _judge(event, inputs, history, announcer)
    except CannotCheck as error:
        announcer.error(error)
        raise
    except Exception as error:  # an earlier run's success must not stay on the commit
        announcer.error(CannotCheck(f"{type(error).__name__}: {error}", "Read the step's log."))
        raise


def _judge(event: Event, inputs: Inputs, history: History, announcer: Announcer) -> int:
    span = find_span(event, history)
    runner.progress(
        f"judging {span.commit[:12]}" + (f" as a change to {span.base[:12]}" if span.base else "")
    )
    scratch = Path(runner.scratch_folder())
    cache, report_path = scratch / "cache", scratch / "report.json"
    to_save = _restore_cache(event, inputs, span, announcer, cache)
    artifact.fetch_known_commit(cache, history)
    report = gate.check(
        gate.Request(
            folder=inputs.folder,
            base=span.base,
            head=span.commit,
            exact_base=True,
            junit=inputs.junit,
            # Never the default place: the checkout's .git may have outlived another pull request's job.
            cache_dir=str(cache),
        )
    )
    if span.note:
        report = report._replace(notes=(span.note, *report.notes))
    _write_reports(report, inputs, report_path)
    runner.log(text.render(report))
    announcer.verdict(report, Places(event, span, history), inputs.fail_on)
    runner.set_outputs(
        {"verdict": report.verdict, "critical-gaps": report.critical_gaps, "report-path": report_path}
    )
    if to_save:
        artifact.note_known_commit(cache, span.base or span.commit)
        runner.set_outputs({"cache-name": to_save, "cache-path": cache})
    return int(report.fails(inputs.fail_on))


def _restore_cache(event: Event, inputs: Inputs, span: Span, announcer: Announcer, folder: Path) -> str:
    """The name under which this run is to save the cache, or "" if it is not to."""
    if not (inputs.cache and artifact.has_artifacts(event)):
        return ""
    name = artifact.artifact_name(_part(inputs.folder))
    fresh = announcer.attempt(
        "restore the cache",
        "actions: read",
        lambda client: artifact.restore(client, event, name, span.base or span.commit, folder),
        optional=True,
    )
    runner.progress("restored the default branch's cache" if folder.exists() else "starting with no cache")
    return name if fresh is False and artifact.may_save(event) else ""


def _write_reports(report: Report, inputs: Inputs, path: Path) -> None:
    write_file(path, json.render(report))
    if inputs.sarif:
        _refuse_links(os.path.dirname(inputs.sarif), "sarif")
        write_file(inputs.sarif, sarif.render(report))
        runner.progress(f"wrote {inputs.sarif}")


def _part(folder: str) -> str:
    """The working directory, from the workspace: "" for the workspace itself."""
    part = os.path.relpath(folder, os.environ.get("GITHUB_WORKSPACE") or ".").replace(os.sep, "/")
    return "" if part == "." else part


def _refuse_links(folder: str, name: str) -> None:
    """A pull request can turn a folder of the checkout into a link to any other."""
    path, workspace = Path(os.path.abspath(folder)), Path.cwd()
    for step in (path, *path.parents):
        if workspace in step.parents and step.is_symlink():
            fix = f"Restore the folder, or point the `{name}` input at a real one."
            raise CannotCheck("the folder is a symbolic link", fix, step.relative_to(workspace).as_posix())
