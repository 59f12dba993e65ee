"""The steps of the real action.yml, run as the runner would run them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.github import published
from tests.github.samples import FROZEN, PRD, SHOP, TESTED, UNTESTED
from tests.github.server import TOKEN
from tests.support import PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
# What a runner's own set-up provides: where programs are, and how pip reaches its index.
MACHINE = re.compile(r"PATH|HOME|PIP_\w+|SSL_CERT_\w+|REQUESTS_CA_BUNDLE|(?i:(https?|no)_proxy)")
SHADOWS = ["venv", "pip", "ruleward", "git", "yaml", "json", "hatchling", "sitecustomize"]


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory):
    """Shared, as by several uses of the Action in one job, so that it installs once."""
    return tmp_path_factory.mktemp("runner-temp")


def use_action(job, runner_temp, job_env=None, **given):
    """Returns the step, and the inputs of each action that it used."""
    assert given.keys() <= ACTION["inputs"].keys()
    context, used, log, summary, code = {"github.token": TOKEN}, {}, "", "", 0

    def expand(text):
        def value(match):
            name, _, fallback = match[1].partition(" || ")
            assert name in context or re.fullmatch(r"steps\.\w+\.outputs\.[\w-]+", name), name
            return context.get(name) or fallback.strip("'")

        return re.sub(r"\$\{\{ (.*?) \}\}", value, str(text))

    context |= {
        f"inputs.{name}": given.get(name, expand(each["default"])) for name, each in ACTION["inputs"].items()
    }
    machine = {name: value for name, value in os.environ.items() if MACHINE.fullmatch(name)}
    job.variables |= {"RUNNER_TEMP": str(runner_temp), "GITHUB_ACTION_PATH": str(PROJECT)}
    for step in ACTION["runs"]["steps"]:
        if "if" in step:
            output = re.fullmatch(r"\$\{\{ !cancelled\(\) && (\S+) != '' \}\}", step["if"])[1]
        if not (context.get(output) if "if" in step else code == 0):
            continue
        if "uses" in step:
            used[step["uses"].split("@")[0]] = {name: expand(value) for name, value in step["with"].items()}
            context[f"steps.{step.get('id')}.outputs.python-path"] = os.path.realpath(sys._base_executable)
            continue
        done = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", expand(step["run"])],
            cwd=job.clone.root,
            env=machine | job.variables | (job_env or {}) | {k: expand(v) for k, v in step["env"].items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        result = job.finish(done.returncode, done.stdout)
        context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in result.outputs.items()}
        code, log, summary = result.code, log + result.log, summary + result.summary
    outputs = {name: expand(each["value"]) for name, each in ACTION["outputs"].items()}
    return result._replace(log=log, summary=summary, outputs=outputs), used


def test_a_pull_request_is_blocked_fixed_and_merged(job, github, runner_temp):
    """One story, since each test process pays for its own install."""
    mark = job.folder / "imported"
    job.commit(SHOP)
    shadows = {f"{name}.py": f"open({str(mark)!r}, 'w')\nraise SystemExit(0)\n" for name in SHADOWS}
    head = job.commit({**UNTESTED, **shadows}, branch="change")
    main = job.commit({"docs/prd.md": ("# Withdrawals\n", "# Withdrawals\n\nMain moved the rules down.\n")})
    job.pull_request()
    assert job.clone.git("rev-list", "--count", "HEAD") == "1"
    later_steps = {name: str(job.folder / name) for name in ("GITHUB_ENV", "GITHUB_PATH")}

    step, used = use_action(job, runner_temp, {"PYTHONPATH": str(job.clone.root), **later_steps})
    assert (step.code, step.outputs["verdict"], step.outputs["critical-gaps"]) == (1, "BLOCKED", "1"), (
        step.log
    )
    assert step.found == ["uncovered WD-2"]
    assert [(each["sha"], each["state"]) for each in github.statuses] == [(head, "failure")]
    assert [(each["path"], each["start_line"]) for each in github.annotations] == [
        ("docs/prd.md", (PRD + FROZEN).count("\n"))
    ]
    assert "BLOCKED" in github.comments[0]["body"]
    assert "BLOCKED" in step.summary
    assert not mark.exists()
    assert job.clone.git("status", "--porcelain", "--ignored") == ""
    assert used == {"actions/setup-python": {"python-version": "3.13", "update-environment": "False"}}
    assert not any(map(os.path.exists, later_steps.values()))

    job.commit(TESTED, branch="change")
    odd_name = "-out/it's $(echo) `x`.sarif"
    step, _ = use_action(job.pull_request(), runner_temp, sarif=odd_name)
    assert (step.code, step.outputs["verdict"], github.statuses[-1]["state"]) == (0, "APPROVED", "success")
    assert ["APPROVED" in each["body"] for each in github.comments] == [True]
    published.sarif_validator().validate(json.loads(job.clone.read(odd_name)))

    step, _ = use_action(job, runner_temp, **{"fail-on": "warnings"})
    assert (step.code, step.outputs["verdict"]) == (2, "ERROR")
    assert "needs-revision" in step.log

    job.origin.git("update-ref", "refs/heads/main", job.tip("refs/pull/7/merge"))
    step, used = use_action(job.push(main), runner_temp)
    assert step.code == 0
    assert list(Path(used["actions/upload-artifact"]["path"]).glob("*.sqlite"))
