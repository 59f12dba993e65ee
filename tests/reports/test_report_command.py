"""Where `ruleward report` writes, what it leaves alone, and that the gate never reads it back."""

import pytest

from tests.reports.samples import BANK
from tests.support import ruleward

NAMES = ("business-rules.md", "index.html", "semantic-gaps.md")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name in NAMES}


@pytest.mark.parametrize(
    ("extra", "folder"),
    [({}, ".ruleward/reports"), ({".vibeflow/reports/notes.txt": ""}, ".vibeflow/reports")],
)
def test_the_default_folder_is_at_the_root(repo, extra, folder):
    done = ruleward("report", cwd=repo.commit(BANK | extra).root / "docs")
    assert done.code == 0, "it reports a BLOCKED verdict, and does not enforce it"
    assert sorted(contents(repo.root / folder)) == list(NAMES)
    assert all(f"wrote ../{folder}/{name}\n" in done.out for name in NAMES)
    assert done.out.splitlines()[-1].startswith("BLOCKED")


def test_the_same_input_gives_the_same_bytes_at_the_time_of_the_commit(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-05-06T07:08:09+02:00")
    repo.commit(BANK).git("clone", "-q", ".", str(tmp_path / "clone"))
    repo.run("report", "--out", tmp_path / "cold")
    repo.run("report", "--out", tmp_path / "warm")
    ruleward("report", "--no-cache", "--out", tmp_path / "cloned", cwd=tmp_path / "clone")
    assert contents(tmp_path / "cold") == contents(tmp_path / "warm") == contents(tmp_path / "cloned")
    assert [b"2024-05-06T05:08:09Z" in data for data in contents(tmp_path / "cold").values()] == [True] * 3


@pytest.mark.parametrize("documents", ["", 'documents: ["**/*.md"]\n'])
@pytest.mark.parametrize("out", [".", "docs/requirements", ".ruleward/reports"])
def test_a_report_is_never_read_back(repo, out, documents):
    repo.commit(BANK | {"ruleward.yaml": documents})
    gone = {"docs/prd.md": ("- **WD-1** (P0) The system MUST reject a withdrawal when", "Once,")}

    def judged():
        repo.write(gone)
        seen = repo.check().out, repo.check(".").out, repo.run("rules", "--format", "json").out
        repo.git("checkout", "docs/prd.md")
        return seen

    before = judged()
    assert '"orphan"' in before[0]
    repo.run("report", "--out", out)
    first = contents(repo.root / out)
    assert judged() == before
    assert repo.run("report", "--out", out).code == 0
    assert contents(repo.root / out) == first


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("index.html", "<!doctype html>\n<title>Our site</title>\n"),
        ("semantic-gaps.md", "# Semantic Gap Report\n\nMy notes.\n"),
        ("business-rules.md", "# Business rules of BILLING\n\n<!-- @generated-by ruleward -->\n"),
    ],
)
def test_somebody_elses_file_is_replaced_only_by_force(repo, name, text):
    done = repo.commit(BANK).write({f"site/{name}": text}).run("report", "--out", "site")
    assert (done.code, done.out) == (2, "")
    assert f"site/{name}" in done.err and "--force" in done.err
    assert contents(repo.root / "site") == {name: text.encode()}
    assert repo.run("report", "--out", "site", "--force").code == 0
    assert repo.read(f"site/{name}") != text


def test_the_default_folder_is_not_reached_through_a_link(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (repo.commit(BANK).root / ".ruleward").symlink_to(tmp_path / "elsewhere")
    done = repo.run("report")
    assert done.code == 2 and "symbolic link" in done.err
    assert not list((tmp_path / "elsewhere").iterdir())


def test_nothing_is_written_without_a_catalog_or_a_folder(repo):
    assert repo.commit({"README.md": "# Hello\n"}).run("report").code == 2
    assert not (repo.root / ".ruleward").exists()
    assert "README.md: it is not a folder" in repo.commit(BANK).run("report", "--out", "README.md").err


def test_a_lone_file_outside_git(tmp_path):
    (tmp_path / "notes.md").write_text(BANK["docs/prd.md"], encoding="utf-8")
    assert ruleward("report", "notes.md", cwd=tmp_path).code == 0
    assert b"- PRD: notes.md" in contents(tmp_path / ".ruleward/reports")["business-rules.md"]


def test_a_report_too_large_to_be_recognised_stays_out_of_the_gates_way(repo, monkeypatch):
    monkeypatch.setattr("ruleward.cli.report.FILE_BYTES", 1000)
    done = repo.commit(BANK).run("report", "--out", "docs")
    assert done.code == 2 and "docs/business-rules.md" in done.err and "`exclude`" in done.err
    assert not contents(repo.root / "docs")
    assert repo.run("report").code == 0
    assert (
        repo.write({"ruleward.yaml": "exclude: docs/business-rules.md\n"}).run("report", "--out", "docs").code
        == 0
    )
