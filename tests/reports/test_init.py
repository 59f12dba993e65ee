"""What `ruleward init` proposes, and that the commit which adopts the gate goes through it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from ruleward.generate.setup.domain import guess_domain
from ruleward.pipeline.judgement import NOTHING_IS_P0
from tests.support import PROJECT, ruleward

LOANS = """\
# Lending

- **LN-1** The bank MUST reject a loan when the amount exceeds 5000 EUR.
- **LN-2** The bank MUST reject a withdrawal from a frozen account.
- **LN-3** The bank MUST charge interest on an overdraft every 30 days.
"""
LIBRARY = "# Library\n\n- **LIB-1** The system MUST reject a sixth book.\n"
LOAN_TEST = {"tests/test_loans.py": "def test_ln_1():\n    assert lend(amount=5001).rejected\n"}
WRITTEN = [".github/workflows/rules.yml", ".pre-commit-config.yaml", "ruleward.lock", "ruleward.yaml"]


def init(repo, *args):
    done = repo.run("init", *args)
    assert done.code == 0, done.err
    return done.out


def config(repo):
    return yaml.safe_load(repo.read("ruleward.yaml")) or {}


def changed(repo):
    return sorted(repo.git("ls-files", "--others", "--modified").split("\n"))


def rule_ids(repo):
    return sorted(rule["id"] for rule in repo.run("rules", "--format", "json").json["rules"])


def test_it_writes_four_files_once(repo):
    out = init(repo.commit({"docs/prd.md": LIBRARY}))
    assert changed(repo) == WRITTEN
    assert all(f"wrote {path}: " in out for path in WRITTEN)
    assert config(repo) == {"domain": "general"}
    assert NOTHING_IS_P0 in out and "ratchet" not in out
    assert repo.run("sync", "--check").code == 0
    again = init(repo.commit())
    assert changed(repo) == [""]
    assert all(f"kept {path}: " in again for path in WRITTEN)


def test_a_dry_run_writes_nothing_and_shows_the_config(repo):
    out = init(repo.commit({"docs/prd.md": LOANS}), "--dry-run")
    assert changed(repo) == [""]
    assert all(f"would write {path}: " in out for path in WRITTEN)
    init(repo)
    assert all(line in out for line in repo.read("ruleward.yaml").splitlines())


@pytest.mark.parametrize(
    ("old", "hook"),
    [
        ({"docs/prd.md": LIBRARY.replace("** The", "** (P0) The")}, "plain"),
        ({"docs/prd.md": LOANS, **LOAN_TEST}, "pre-commit"),
        ({"docs/lending.md": LOANS, **LOAN_TEST}, "plain"),
    ],
    ids=["tagged", "raised by the domain", "in a document that was not read"],
)
def test_old_debt_passes_the_real_hook_and_new_debt_does_not(repo, old, hook, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    out = init(repo.commit(old))
    assert "the ratchet is on" in out and "uncovered P0" in out and "would block" not in out
    assert repo.check().verdict == "BLOCKED"
    if hook == "plain":
        (repo.root / ".git/hooks").mkdir()
        shutil.copy(PROJECT / "hooks/pre-commit", repo.root / ".git/hooks")
    else:
        subprocess.run(["pre-commit", "install"], cwd=repo.root, check=True, capture_output=True)
    (command,) = [line.partition(". ")[2] for line in out.splitlines() if "git commit" in line]
    adopted = subprocess.run(command, shell=True, cwd=repo.root, capture_output=True, text=True)
    assert adopted.returncode == 0 and "APPROVED" in adopted.stderr, adopted.stderr
    assert repo.check("--base", "HEAD^").verdict == "APPROVED", "nor does the pull request block"
    path, text = next(iter(old.items()))
    repo.stage({path: f"{text}- **NEW-1** (P0) The system MUST reject an expired card.\n"})
    refused = repo.git("commit", "-m", "more", check=False)
    assert refused.returncode and "no test cites NEW-1" in refused.stderr


def test_debt_that_is_not_committed_is_named(repo):
    repo.commit({"docs/prd.md": LOANS}).write(
        {"docs/prd.md": f"{LOANS}- **LN-4** The bank MUST log each loan.\n"}
    )
    named = init(repo).split("would block the next commit:")[1]
    assert "LN-4" in named and "LN-2" not in named


def test_before_the_first_commit_and_outside_git(repo, tmp_path):
    init(repo.write({"prd.md": LIBRARY}))
    assert changed(repo) == sorted([*WRITTEN, "prd.md"])
    (plain := tmp_path / "plain").mkdir()
    (plain / "prd.md").write_text(LOANS)
    assert "git init" in ruleward("init", cwd=plain).out
    assert sorted(os.listdir(plain)) == ["prd.md", "ruleward.lock", "ruleward.yaml"]


def test_documents_that_discovery_misses_are_added_with_a_reason(repo):
    files = {
        "specs/001-books/spec.md": LIBRARY,
        "docs/product/lending.md": LOANS,
        "docs/product/fees.md": "- **FEE-1** A late fee must not exceed 10 EUR.\n",
        "tests/test_fees.py": "def test_fee_1():\n    assert fee(days=99) == 10\n",
        "docs/setup.md": "# Setup\n\nInstall it, and run it.\n",
        "docs/plan.md": LOANS.replace("LN-", "T-"),
        "CONTRIBUTING.md": LOANS.replace("LN-", "C-"),
        "docs/archive/old.md": LOANS.replace("LN-", "OLD-"),
    }
    out = init(repo.commit(files))
    assert "docs/product/fees.md: tests cite its FEE-1" in out
    assert "docs/plan.md" in out.split("left out")[1] and "CONTRIBUTING" not in out
    assert config(repo)["documents"] == ["docs/product/*.md", "specs/*/spec.md"]
    assert rule_ids(repo) == ["FEE-1", "LIB-1", "LN-1", "LN-2", "LN-3"]
    assert repo.stage().check("--staged").verdict == "APPROVED"


def test_a_file_that_restates_known_ids_is_not_added(repo):
    init(
        repo.commit({"docs/prd.md": LOANS, "docs/story.md": f"{LOANS}- **AC-1** It MUST log in 2 seconds.\n"})
    )
    assert "documents" not in config(repo)


@pytest.mark.parametrize("name", ["README.md", "docs/règles [v2] #1.md", "!rules.md"])
def test_a_lone_document_is_taken_whatever_its_name(repo, name):
    init(repo.commit({name: LIBRARY}))
    assert rule_ids(repo) == ["LIB-1"]


def test_tests_that_no_convention_finds_are_added_and_the_others_kept(repo):
    unusual = {"checks/frozen.py": "def test_ln_2():\n    assert withdraw(frozen()).rejected\n"}
    code = {"bank.py": "def lend(amount):\n    # LN-3\n    assert amount\n"}
    out = init(repo.commit({"prd.md": LOANS} | LOAN_TEST | unusual | code))
    assert config(repo)["tests"] == ["checks/**/*.py", "**/test_*.py"]
    assert "2 of 3 covered" in out


@pytest.mark.parametrize(
    ("sentences", "domain"),
    [
        (["A loan MUST have a borrower", "Withdrawals MUST be logged"], "financial"),
        (["A nurse MUST confirm each dose", "Patients MAY see their allergies"], "healthcare"),
        (["A cart MUST hold one coupon", "The user MUST sign in"], "e-commerce"),
        (["A member MUST return a loan", "A loan lasts 14 days"], "general"),
        (["Deposits go to the bank", *["An order MUST have an account"] * 9], "general"),
        ([], "general"),
    ],
)
def test_the_domain_follows_the_rules_words(sentences, domain):
    assert guess_domain(sentences)[0] == domain


def test_options_and_vibeflow_come_before_a_guess(repo):
    repo.commit({"a/notes.md": LOANS, "prd.md": LIBRARY, "vibeflow.config.json": '{"domain": "healthcare"}'})
    assert "\n    domain:" not in init(repo, "--dry-run")
    init(repo, "--domain", "general", "--documents", "a/*.md", "--no-hook", "--no-workflow")
    assert config(repo) == {"domain": "general", "documents": ["a/*.md"]}
    assert changed(repo) == ["ruleward.lock", "ruleward.yaml"]


def test_a_config_and_a_lock_that_exist_are_kept(repo):
    repo.commit({"prd.md": LOANS, "ruleward.yml": "domain: financial # ours\n"}).run("sync")
    repo.commit({"prd.md": f"{LOANS}- The bank MUST log each loan.\n"})
    out = init(repo)
    assert changed(repo) == WRITTEN[:2]
    assert "With `inherited: warn`" in out
    assert "never changes one" in repo.run("init", "--domain", "general").err


def test_a_part_of_a_monorepo_gets_its_own_config(repo):
    init(repo.commit({"loans/docs/lending.md": LOANS, "library/prd.md": LIBRARY}), "loans")
    assert changed(repo) == [*WRITTEN[:2], "loans/ruleward.lock", "loans/ruleward.yaml"]
    assert yaml.safe_load(repo.read("loans/ruleward.yaml"))["documents"] == ["docs/lending.md"]
    assert repo.stage().check("--staged").verdict == "APPROVED"


def test_an_ignored_lock_is_added_by_force(repo):
    assert "git add -f ruleward.yaml ruleward.lock" in init(
        repo.commit({"prd.md": LOANS, ".gitignore": "*.lock\n"})
    )


@pytest.mark.parametrize(
    ("files", "args", "says"),
    [
        ({"README.md": "# Hello\n"}, [], "no rules were found"),
        ({"prd.md": LOANS}, ["--documents", "nowhere/*.md"], "matches no Markdown file"),
        ({"prd.md": LOANS, "ruleward.yaml": "domian: general\n"}, [], "domain"),
        ({"prd.md": LOANS, ".gitignore": "*.yaml\n"}, [], "git ignores"),
        ({"prd.md": LOANS}, ["--repo", "../ruleward"], "--rev"),
        ({"prd.md": LOANS}, ["--action", "ruleward"], "OWNER/REPO@REF"),
        ({"prd.md": LOANS}, ["missing"], "no such folder"),
    ],
)
def test_what_it_cannot_set_up_leaves_nothing_behind(repo, files, args, says):
    done = repo.commit(files).run("init", *args)
    assert done.code == 2 and says in done.err
    assert changed(repo) == [""]
