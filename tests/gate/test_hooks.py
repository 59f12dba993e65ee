"""Real commits and pushes, through plain git and through the pre-commit framework."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.gate.samples import BANK, FINE, LIBRARY
from tests.support import PROJECT, Repo

UNCITED = {"tests/test_limit.py": ("WD-1", "the limit")}


@pytest.fixture(autouse=True)
def tools_on_path(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def install_plain(repo, *names):
    (repo.root / ".git/hooks").mkdir(exist_ok=True)
    for name in names:
        shutil.copy(PROJECT / "hooks" / name.replace("-merge", ""), repo.root / ".git/hooks" / name)
    return repo


def pre_commit(repo, *args):
    return subprocess.run(["pre-commit", *args], cwd=repo.root, capture_output=True, text=True)


def install_framework(repo, *ids):
    """The published manifest, run from this environment so that nothing has to be installed."""
    manifest = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    hooks = [hook | {"language": "system"} for name in ids for hook in manifest if hook["id"] == name]
    repo.commit({".pre-commit-config.yaml": yaml.dump({"repos": [{"repo": "local", "hooks": hooks}]})})
    assert pre_commit(repo, "install", "-t", "pre-commit", "-t", "pre-push").returncode == 0
    return repo


@pytest.fixture(params=["plain", "framework"])
def hooked(request, bank):
    if request.param == "plain":
        return install_plain(bank, "pre-commit", "pre-push")
    return install_framework(bank, "ruleward")


def attempt(repo, *args):
    """ "APPROVED" or "BLOCKED", after checking that git obeyed."""
    done = repo.git(*args, check=False)
    said = done.stdout + done.stderr
    verdict = "BLOCKED" if done.returncode else "APPROVED"
    assert verdict in said, said
    return verdict


def test_a_commit_that_only_deletes_a_test_is_stopped(hooked):
    before = hooked.git("rev-parse", "HEAD")
    assert attempt(hooked.stage({"tests/test_limit.py": None}), "commit", "-m", "x") == "BLOCKED"
    assert hooked.git("rev-parse", "HEAD") == before


def test_each_way_of_committing_is_judged_on_what_it_commits(hooked):
    hooked.write(UNCITED | {"docs/prd.md": ("# Cash", "# Money")})
    assert attempt(hooked, "commit", "-am", "x") == "BLOCKED"
    assert attempt(hooked, "commit", "--amend", "-m", "only the message") == "APPROVED"
    assert attempt(hooked.stage(), "commit", "-m", "x", "docs/prd.md") == "APPROVED"
    assert attempt(hooked, "commit", "--amend", "-m", "x") == "BLOCKED"


def test_a_commit_from_a_subfolder_of_a_linked_work_tree(hooked, tmp_path):
    hooked.git("worktree", "add", "-q", str(tmp_path / "linked"))
    Repo(tmp_path / "linked").write(UNCITED)
    assert attempt(Repo(tmp_path / "linked/docs"), "commit", "-am", "x") == "BLOCKED"


def test_a_push_is_judged_on_its_commits(hooked, tmp_path):
    hooked.git("remote", "add", "origin", str(Repo.create(tmp_path / "remote", "--bare").root))
    assert attempt(hooked, "push", "origin", "main") == "APPROVED"
    hooked.git("checkout", "-qb", "work")
    hooked.write(UNCITED).git("commit", "--no-verify", "-qam", "x")
    hooked.git("checkout", "-q", "main")
    assert attempt(hooked, "push", "origin", "work") == "BLOCKED"
    assert attempt(hooked, "push", "origin", "work:main") == "BLOCKED"


def test_a_first_commit_and_a_merge(repo):
    install_plain(repo, "pre-commit", "pre-merge-commit")
    assert attempt(repo.stage(BANK), "commit", "-m", "x") == "APPROVED"
    repo.git("checkout", "-qb", "work")
    repo.write(UNCITED).git("commit", "--no-verify", "-qam", "x")
    repo.git("checkout", "-q", "main")
    assert attempt(repo, "merge", "--no-ff", "work") == "BLOCKED"


def test_all_files_judges_the_work_tree_and_refs_judge_commits(bank):
    install_framework(bank, "ruleward").write(UNCITED)
    assert "BLOCKED" in pre_commit(bank, "run", "--all-files").stdout
    bank.write({"NOTES.txt": "x"}).git("add", "NOTES.txt")
    assert pre_commit(bank, "run", "--all-files").returncode == 1
    assert pre_commit(bank, "run").returncode == 0
    bank.git("commit", "--no-verify", "-qam", "x")
    assert pre_commit(bank, "run", "--from-ref", "HEAD^", "--to-ref", "HEAD").returncode == 1
    assert pre_commit(bank, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD^").returncode == 0


def test_file_names_never_select_rule_sources(bank):
    bank.stage(UNCITED | {"notes.md": "Members MAY borrow books."})
    assert bank.run("hook", "notes.md").code == 1


@pytest.mark.parametrize("way", ["plain", "framework"])
def test_the_sync_hook_stops_the_commit_once_to_pin_a_new_rule(repo, way):
    repo.commit(LIBRARY | {"ruleward.yaml": ""}).git("config", "ruleward.sync", "true")
    install_plain(repo, "pre-commit") if way == "plain" else install_framework(
        repo, "ruleward-sync", "ruleward"
    )
    first = repo.stage({"b-prd.md": FINE}).git("commit", "-m", "x", check=False)
    assert first.returncode and "wrote ruleward.lock" in first.stdout + first.stderr
    assert attempt(repo.stage(), "commit", "-m", "x") == "APPROVED"
    assert "BR-0003 b-prd.md" in repo.git("show", "HEAD:ruleward.lock")


def test_the_manifest_is_valid(repo):
    assert pre_commit(repo, "validate-manifest", str(PROJECT / ".pre-commit-hooks.yaml")).returncode == 0
