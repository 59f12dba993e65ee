"""The hook entry and the workflow that `ruleward init` writes."""

import json
import re

import pytest
import yaml
from pre_commit.clientlib import load_config

from ruleward.generate.setup.hook import HOOK_FILE, hook_step
from ruleward.generate.setup.origin import Origin, installed_origin
from tests.support import PROJECT

RULES = {"prd.md": "- **LIB-1** The system MUST reject a sixth book.\n"}
OTHER = "- repo: local  # ours\n  hooks: [{id: lint, name: lint, entry: lint, language: system}]\n"
WORKFLOW = ".github/workflows/rules.yml"


def indented(text, spaces):
    return "".join(" " * spaces + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize(
    "old",
    [
        f"repos:\n{OTHER}".encode(),
        f"# hooks\nfail_fast: true\nrepos:\n{indented(OTHER, 4)}# the end".encode(),
        f"---\nrepos:\n{indented(OTHER, 2)}".replace("\n", "\r\n").encode("utf-8-sig"),
        b"repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n",
        b"repos:\n",
        b"fail_fast: true\n",
        b"",
    ],
)
def test_an_existing_config_is_only_appended_to(tmp_path, old):
    (path := tmp_path / HOOK_FILE).write_bytes(old)
    step = hook_step(str(tmp_path), None)
    assert step.action == "append" and step.content.startswith(old)
    assert step.content.count(b"\r\n") == step.content.count(b"\n") * (b"\r" in old)
    path.write_bytes(step.content)
    assert load_config(str(path))["repos"][-1]["hooks"][0]["entry"] == "ruleward hook"
    assert hook_step(str(tmp_path), None).action == "keep"


@pytest.mark.parametrize(
    "old",
    [
        f"repos:\n{OTHER}ci:\n  autofix_prs: false\n".encode(),
        f"repos:\n{OTHER}default_stages:\n- manual\n".encode(),
        f"repos:\n{OTHER}...\n".encode(),
        f"repos:\n{OTHER}".encode("utf-16"),
        b"repos: []\n",
        b"repos: [\n",
    ],
)
def test_where_appending_would_be_wrong_it_prints_what_to_paste(repo, old):
    done = repo.commit(RULES | {HOOK_FILE: old}).run("init")
    assert (repo.root / HOOK_FILE).read_bytes() == old
    assert done.code == 0 and "    - repo: local\n" in done.out and "Paste the text" in done.out


def test_the_local_hook_runs_as_the_published_one_does(tmp_path):
    (local,) = yaml.safe_load(hook_step(str(tmp_path), None).content)["repos"][0]["hooks"]
    published = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())[0]
    assert local == {key: published[key] for key in local} | {"language": "system"}


def test_the_workflow_is_the_documented_one_and_its_placeholder_is_pointed_out(repo):
    out = repo.commit(RULES).run("init").out
    (documented,) = re.findall(
        r"```yaml\n# \S*/rules.yml\n(.*?)```", (PROJECT / "docs/github.md").read_text(), re.S
    )
    assert yaml.safe_load(repo.read(WORKFLOW)) == yaml.safe_load(documented)
    assert "replace `OWNER/ruleward@main`" in out


def test_a_repository_fills_in_both_and_the_workflow_watches_the_default_branch(repo):
    repo.commit(RULES).git("branch", "-m", "trunk")
    out = repo.run("init", "--repo", "https://me:secret@github.com/acme/gate.git", "--rev", "1.10").out
    (entry,) = load_config(str(repo.root / HOOK_FILE))["repos"]
    assert (entry["repo"], entry["rev"]) == ("https://github.com/acme/gate.git", "1.10")
    assert "- uses: acme/gate@1.10\n" in repo.read(WORKFLOW) and '["trunk"]' in repo.read(WORKFLOW)
    assert "OWNER" not in out and "secret" not in out
    assert f"kept {WORKFLOW}" in repo.run("init").out


@pytest.mark.parametrize(
    ("record", "origin"),
    [
        (
            {"url": "ssh://git@git.test/a/b", "vcs_info": {"vcs": "git", "commit_id": "c0"}},
            ("ssh://git@git.test/a/b", "c0"),
        ),
        ({"url": "file:///clone", "vcs_info": {"vcs": "git", "commit_id": "c0"}}, None),
        ({"url": "file:///folder", "dir_info": {}}, None),
    ],
)
def test_the_url_that_it_was_installed_from_is_used_if_others_can_reach_it(
    tmp_path, monkeypatch, record, origin
):
    (folder := tmp_path / "ruleward-0.1.0.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: ruleward\nVersion: 0.1.0\n")
    (folder / "direct_url.json").write_text(json.dumps(record))
    monkeypatch.syspath_prepend(tmp_path)
    assert installed_origin() == (origin and Origin(*origin))


def test_another_workflow_of_that_name_is_left_alone(repo):
    repo.commit(RULES | {WORKFLOW: "name: Lint rules\n"}).run("init", "--action", "acme/ruleward@v1")
    assert repo.read(WORKFLOW) == "name: Lint rules\n"
    assert "acme/ruleward@v1" in repo.read(".github/workflows/business-rules.yml")


def test_a_workflow_that_runs_the_gate_is_enough(repo):
    ours = {".github/workflows/ruleward.yml": "jobs:\n  a:\n    steps:\n      - run: ruleward check\n"}
    assert "kept .github/workflows/ruleward.yml" in repo.commit(RULES | ours).run("init").out
    assert not (repo.root / WORKFLOW).exists()


def test_no_link_is_followed_or_replaced(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / ".github").symlink_to(outside)
    (repo.root / HOOK_FILE).symlink_to(outside / "hooks.yaml")
    assert repo.commit(RULES).run("init").out.count("did not change") == 2
    assert not list(outside.iterdir()) and (repo.root / HOOK_FILE).is_symlink()


def test_another_hook_manager_gets_its_own_advice(repo):
    out = repo.commit(RULES | {".husky/pre-commit": "npm test\n"}).run("init").out
    assert "`ruleward hook` to .husky/pre-commit" in out and "pre-commit install" not in out
