"""The GitHub workflow. A test holds its text to the one in docs/github.md."""

import json
import os
import re

from ruleward.generate.setup.steps import Step, is_linked
from ruleward.repo.files import read_file
from ruleward.repo.git import Git

PLACEHOLDER = "OWNER/ruleward@main"

_FOLDER = ".github/workflows"
_NAMES = ("rules.yml", "business-rules.yml")
_WORKFLOW = """\
name: Rules
on:
  pull_request:
  merge_group:
  push:
    branches: [{branch}]
permissions:
  contents: read
  pull-requests: write # the comment
  statuses: write # the commit status
  checks: write # every annotation, not only the first ten
  actions: read # the catalog cache
jobs:
  rules:
    name: Business rules
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: {action}
"""
_TO_FILL_IN = " # replace with the repository that holds Ruleward, and a commit id"
_RUNS_THE_GATE = re.compile(
    # The job's name tells our own file, whatever the Action's repository is called.
    rb"^[^#\n]*(?:uses:[^#\n]*ruleward|name: Business rules\s+runs-on|\bruleward (?:check|github|hook)\b)",
    re.MULTILINE | re.IGNORECASE,
)


def workflow_step(git: Git, action: str | None) -> Step:
    folder = os.path.join(git.root, _FOLDER)
    linked = is_linked(git.root, _FOLDER)
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) and not linked else ():
        path = f"{_FOLDER}/{name}"
        if name.endswith((".yml", ".yaml")) and not is_linked(git.root, path):
            content = read_file(os.path.join(folder, name))
            if _RUNS_THE_GATE.search(content) or (action and action.encode() in content):
                return Step(path, "keep", "it runs Ruleward already", content)
    text = _WORKFLOW.format(branch=_default_branch(git), action=action or PLACEHOLDER + _TO_FILL_IN).encode()
    free = [name for name in _NAMES if not os.path.lexists(os.path.join(folder, name))]
    if linked or not free:
        cause = "its folder is behind a symbolic link" if linked else "it is another workflow"
        return Step(f"{_FOLDER}/{_NAMES[0]}", "paste", f"{cause}; save this as a workflow of its own", text)
    return Step(f"{_FOLDER}/{free[0]}", "write", "judges each pull request", text)


def _default_branch(git: Git) -> str:
    name = git.default_branch() or "HEAD"
    if name.endswith("HEAD"):
        name = (
            git.ask("symbolic-ref", "--short", "HEAD" if name == "HEAD" else "refs/remotes/origin/HEAD")
            or "main"
        )
    name = name.removeprefix("origin/")
    return name if name in ("main", "master") else json.dumps(name)
