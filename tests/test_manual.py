"""The README and the docs say what the product does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ruleward.cli.main import COMMANDS
from ruleward.model.categories import CATEGORIES
from tests.support import PROJECT, Repo, ruleward

README = (PROJECT / "README.md").read_text()
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def test_the_first_command_installs_it_and_the_hook_prints_the_sample(tmp_path, monkeypatch):
    clone = tmp_path / "clone"
    for name in ("src", "examples/bank"):
        shutil.copytree(PROJECT / name, clone / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, clone)
    Repo(clone).git("init", "-q")
    Repo(clone).commit()
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PIP_NO_COMPILE", "false")  # pip reads this as --no-compile, which halves the wait
    done = subprocess.run(["sh", "-c", blocks(README, "sh")[0]], cwd=clone, capture_output=True, text=True)
    assert done.stdout.startswith("APPROVED  0 blockers, 0 to review, 0 warnings"), done.stdout + done.stderr

    monkeypatch.setenv("PATH", f"{clone / '.venv/bin'}{os.pathsep}{os.environ['PATH']}")
    bank = Repo.create(tmp_path / "bank")
    shutil.copytree(clone / "examples/bank", bank.root, dirs_exist_ok=True)
    bank.commit().git("config", "core.hooksPath", str(PROJECT / "hooks"))
    bank.write({"tests/test_bank.py": ("amount=500) == 400", "amount=600) == 300")})
    commit = bank.git("commit", "-am", "Pay out more", check=False)
    assert (commit.returncode, commit.stderr) == (1, blocks(README, "console")[0].partition("\n")[2])


def test_the_second_command_is_what_ci_runs():
    assert blocks(README, "sh")[1].strip() in (PROJECT / ".ci/run").read_text()


def test_the_examples_own_tests_pass():
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=PROJECT / "examples/bank", capture_output=True, text=True)
    assert "6 passed" in done.stdout


def test_the_api_sample_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(PROJECT / "examples/bank", tmp_path / "examples/bank")
    monkeypatch.chdir(tmp_path)
    exec(blocks((PROJECT / "docs/api.md").read_text(), "python")[0], {})
    assert capsys.readouterr().out == "APPROVED 5 of 5\n"


def test_the_sample_config_is_valid():
    from ruleward.repo.config_schema import read_config

    sample = blocks((PROJECT / "docs/configuration.md").read_text(), "yaml")[0]
    assert [hint.rule for hint in read_config(sample.encode(), "ruleward.yaml").hints] == ["BR-0007", "PAY-9"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_in_the_manual(command):
    assert ruleward(command, "--help").out.startswith(f"usage: ruleward {command}")
    assert f"`{command}" in (PROJECT / "docs/commands.md").read_text()


@pytest.mark.parametrize("name", ["config", "bindings", "glossary", "semantics", "pack"])
def test_every_schema_prints(name):
    assert ruleward("schema", name).json["properties"]


def test_every_category_is_in_the_manual():
    page = (PROJECT / "docs/findings.md").read_text()
    assert [category for category in CATEGORIES if f"`{category}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
