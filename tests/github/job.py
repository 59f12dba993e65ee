"""The runner's side of a job: its variables, its files, and how it reads a step's log."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.github.server import REPOSITORY, TOKEN
from tests.support import Repo, ruleward

ZERO = "0" * 40


class Command(NamedTuple):
    name: str
    properties: dict
    message: str


class Step(NamedTuple):
    code: int
    log: str
    outputs: dict
    summary: str

    def commands(self, name):
        return [each for each in commands_in(self.log) if each.name == name]

    @property
    def found(self):
        report = json.loads(Path(self.outputs["report-path"]).read_text())
        return sorted(f"{each['category']} {each['rule'] or ''}".strip() for each in report["findings"])


class Job:
    """A repository on the forge, and one event after another in a fresh checkout of it."""

    def __init__(self, folder, github):
        self.folder, self.github = folder, github
        self.origin = Repo.create(folder / "origin")
        self.origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self._runs = 0

    def commit(self, files=None, *, branch="main", start="main"):
        if self.origin.git("branch", "--show-current") != branch:
            exists = self.origin.git("branch", "--list", branch)
            self.origin.git("switch", "-q", *([branch] if exists else ["-c", branch, start]))
        sha = self.origin.commit(files).git("rev-parse", "HEAD")
        if branch == "main":
            self.github.history.insert(0, sha)
        return sha

    def tip(self, ref):
        return self.origin.git("rev-parse", ref)

    def pull_request(self, name="pull_request", *, merge=True, fork=False, checkout=None):
        """Merges the branch `change` into main under refs/pull, as GitHub does."""
        head, base = self.tip("change"), self.tip("main")
        if merge:
            tree = self.origin.git("merge-tree", "--write-tree", base, head)
            merged = self.origin.git("commit-tree", "-p", base, "-p", head, "-m", "merge", tree)
            self.origin.git("update-ref", "refs/pull/7/merge", merged)
        self.github.pull_head = head
        pull = {
            "number": 7,
            "head": {
                "sha": head,
                "ref": "change",
                "repo": {"full_name": "other/shop" if fork else REPOSITORY},
            },
            # GitHub's own value lags like this: it is where main stood when the branch was pushed.
            "base": {"sha": self.origin.git("merge-base", base, head), "ref": "main"},
        }
        ref = "refs/heads/main" if name == "pull_request_target" else "refs/pull/7/merge"
        return self.event(name, ref, {"number": 7, "pull_request": pull}, checkout=checkout)

    def push(self, before, branch="main", **flags):
        payload = {"before": before, "after": self.tip(branch), **flags}
        return self.event("push", f"refs/heads/{branch}", payload)

    def event(self, name, ref, payload, *, checkout=None):
        """Clones as actions/checkout does by default: one commit, by its id."""
        self._runs += 1
        run, sha = self.folder / f"run{self._runs}", self.tip(f"{ref}^{{commit}}")
        self.clone = Repo.create(run / "shop")
        self.clone.git("remote", "add", "origin", self.origin.root.as_uri())
        self.clone.git("fetch", "-q", "--no-tags", "--depth=1", "origin", checkout or sha)
        self.clone.git("checkout", "-q", "--detach", "FETCH_HEAD")
        (run / "temp").mkdir()
        (run / "event.json").write_text(json.dumps({"repository": {"default_branch": "main"}, **payload}))
        self.variables = {
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.github.url,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(run / "event.json"),
            "GITHUB_OUTPUT": str(run / "output"),
            "GITHUB_REF": ref,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": str(self._runs),
            "GITHUB_SERVER_URL": self.github.server.url,
            "GITHUB_SHA": sha,
            "GITHUB_STEP_SUMMARY": str(run / "summary"),
            "GITHUB_WORKSPACE": str(self.clone.root),
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(run / "temp"),
        }
        return self

    def run(self, *args, token=TOKEN):
        """`ruleward github` in this process, which is much quicker than the steps of action.yml."""
        with pytest.MonkeyPatch.context() as patch:
            for name, value in {**self.variables, "GITHUB_TOKEN": token}.items():
                patch.setenv(name, value)
            done = ruleward("github", *args, cwd=self.clone.root)
        return self.finish(done.code, done.out + done.err)

    def finish(self, code, log):
        """Takes the step's files away, as the runner does."""
        outputs, summary = (_take(self.variables[name]) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"))
        assert len(summary.encode()) <= 1024 * 1024
        assert TOKEN not in log + outputs + summary
        return Step(code, log, _read_outputs(outputs), summary)


def commands_in(log):
    """The workflow commands that the runner would obey."""
    commands, resume = [], None
    for line in re.split(r"\r\n?|\n", log):
        found = re.match(r"\s*::([^ :]+) ?(.*?)::(.*)", line) or re.search(
            r"##\[([^ \]]+) ?(.*?)\](.*)", line
        )
        if not found:
            continue
        if resume:
            resume = None if found[1] == resume else resume
        elif found[1] == "stop-commands":
            resume = found[3]
        else:
            pairs = (pair.split("=", 1) for pair in found[2].split(",") if pair)
            properties = {
                key: _unescape(value.replace("%3A", ":").replace("%2C", ",")) for key, value in pairs
            }
            commands.append(Command(found[1], properties, _unescape(found[3])))
    assert not resume, "commands were never resumed"
    return commands


def _unescape(text):
    return text.replace("%0D", "\r").replace("%0A", "\n").replace("%25", "%")


def _read_outputs(text):
    outputs, lines = {}, iter(text.splitlines())
    for line in lines:
        name, separator, value = re.fullmatch(r"([\w-]+)(=|<<)(.*)", line).groups()
        outputs[name] = value if separator == "=" else "\n".join(iter(lines.__next__, value))
    return outputs


def _take(name):
    path = Path(name)
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    path.unlink(missing_ok=True)
    return text
