"""action.yml, this repository's workflows and those in the docs, checked by the tools made for them."""

import re
import subprocess

import pytest
import yaml

from tests.github import published
from tests.support import PROJECT

ACTION = PROJECT / "action.yml"
WORKFLOWS = sorted((PROJECT / ".github/workflows").glob("*.yml"))
PAGE = PROJECT / "docs/github.md"


def passes(tool, *args):
    done = subprocess.run([published.tool(tool), *map(str, args)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def example(name, folder):
    """The YAML block of the docs whose first line names this file."""
    (text,) = re.findall(rf"```yaml\n# \S*{re.escape(name)}\n(.*?)```", PAGE.read_text(), re.S)
    (folder / name).write_text(text)
    return folder / name


def test_zizmor_finds_nothing():
    passes("zizmor", "--offline", "--strict-collection", "--persona=pedantic", ACTION, *WORKFLOWS)


def test_the_action_fits_its_schema():
    passes("check-jsonschema", "--builtin-schema=vendor.github-actions", ACTION)


def test_the_workflows_fit_their_schemas(tmp_path):
    passes(
        "check-jsonschema",
        "--builtin-schema=vendor.github-workflows",
        example("rules.yml", tmp_path),
        *WORKFLOWS,
    )
    passes("check-jsonschema", "--builtin-schema=vendor.gitlab-ci", example(".gitlab-ci.yml", tmp_path))


@pytest.mark.parametrize("section", ["inputs", "outputs"])
def test_the_docs_list_exactly_what_the_action_has(section):
    table = PAGE.read_text().split(f"## {section.title()}\n")[1].split("\n## ")[0]
    assert re.findall(r"^\| `([\w-]+)` \|", table, re.M) == list(yaml.safe_load(ACTION.read_text())[section])
