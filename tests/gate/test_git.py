import os

import pytest

from ruleward import gate
from ruleward.model.errors import Unreadable
from ruleward.readers.common.text import decode
from tests.gate.samples import BANK, LIMIT_TEST, PRD, found
from tests.support import Repo, ruleward

UNTESTED = {"tests/test_limit.py": None}
NEW_RULE = "- **NX-1** (P0) The bank MUST freeze a card after 3 wrong PINs.\n"


def test_each_mode_judges_its_own_snapshot(bank):
    bank.stage({"tests/test_limit.py": ("WD-1", "the limit")}).write({"tests/test_limit.py": LIMIT_TEST})
    assert [bank.check(*mode).code for mode in ([], ["--staged"], ["--base", "HEAD"])] == [0, 1, 0]


def test_untracked_files_count_in_the_work_tree_and_ignored_ones_do_not(bank):
    assert bank.write({"next-prd.md": NEW_RULE}).check().verdict == "BLOCKED"
    assert bank.check("--staged").verdict == "APPROVED"
    assert bank.write({".gitignore": "next-*\n"}).check().verdict == "APPROVED"
    assert bank.check("next-prd.md").verdict == "BLOCKED"


def test_intent_to_add_is_not_staged(bank):
    bank.write({"next-prd.md": NEW_RULE}).git("add", "-N", "next-prd.md")
    assert (bank.check("--staged").verdict, bank.check().verdict) == ("APPROVED", "BLOCKED")


def test_base_is_the_merge_base_and_head_needs_no_checkout(bank):
    bank.commit({"ruleward.yaml": "inherited: warn\n"}).git("checkout", "-qb", "work")
    bank.commit({"NOTES.txt": "x"}).git("checkout", "-q", "main")
    bank.commit({"next-prd.md": NEW_RULE})
    assert found(bank.check("--base", "main", "--head", "work")) == []
    assert found(bank.check("--base", "work")) == ["uncovered NX-1"]


@pytest.mark.parametrize("name", ["no-such-branch", "--output=x", ""])
def test_an_unknown_base_is_not_a_pass(bank, name):
    run = bank.check(f"--base={name}")
    assert run.code == 2 and f"`{name}`" in run.err


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_a_first_commit(tmp_path, object_format):
    repo = Repo.create(tmp_path / "new", f"--object-format={object_format}").stage(BANK)
    assert repo.check("--staged").verdict == repo.check().verdict == "APPROVED"
    assert repo.commit().stage(UNTESTED).check("--staged").verdict == "BLOCKED"


@pytest.mark.parametrize(
    "name", ["a b prd.md", 'quo"te\tprd.md', "new\nline prd.md", "Café PRD.MD", "-prd.md", "\udce9prd.md"]
)
def test_odd_file_names(bank, name):
    bank.stage({name: NEW_RULE})
    assert bank.check("--staged").finding("uncovered")["path"] == name
    assert (
        bank.commit().check().finding("uncovered")["path"]
        == bank.check().finding("uncovered")["path"]
        == name
    )
    assert bank.run("sync").code == 0 and bank.run("sync", "--check").code == 0


def test_no_diff_setting_changes_the_answer(bank):
    expected = bank.stage({"docs/prd.md": PRD + NEW_RULE}).check("--staged").out
    bank.write({".git/info/attributes": "*.md -diff\n"})
    for setting in "noprefix=true relative=true renames=copies external=false mnemonicPrefix=true".split():
        bank.git("config", *f"diff.{setting}".split("="))
    bank.git("config", "color.ui", "always")
    assert (
        ruleward("check", "--staged", "--no-cache", "--format", "json", cwd=bank.root / "tests").out
        == expected
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_a_document_saved_on_windows_reads_the_same(bank, encoding):
    text = PRD.replace("# Cash", "# Café")
    expected = bank.commit({"docs/prd.md": text}).run("rules", "--format", "json").out
    bank.stage({"docs/prd.md": text.replace("\n", "\r\n").encode(encoding)})
    assert bank.run("rules", "--format", "json").out == expected
    assert found(bank.check("--staged")) == []


def test_a_stray_windows_byte_leaves_the_rest_of_a_file_alone():
    assert decode("≤ 5 €, ".encode() + "“quoted”".encode("cp1252")) == "≤ 5 €, “quoted”"
    with pytest.raises(Unreadable, match="not UTF-8"):
        decode(("Сумма не превышает лимит. " * 3).encode("cp1251"))


def test_a_sparse_checkout_is_judged_whole(bank):
    bank.git("sparse-checkout", "set", "--cone", "--sparse-index", "tests")
    assert not (bank.root / "docs").exists() and bank.check().verdict == "APPROVED"
    assert bank.stage(UNTESTED).check("--staged").verdict == bank.check().verdict == "BLOCKED"


def test_a_linked_work_tree_shares_the_cache(bank, tmp_path):
    bank.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert Repo(tmp_path / "linked").stage(UNTESTED).check("--staged").verdict == "BLOCKED"
    assert (
        list((bank.root / ".git/ruleward").glob("*.sqlite")) and bank.check("--staged").verdict == "APPROVED"
    )


def test_a_submodule_is_another_repository(bank, tmp_path):
    inner = Repo.create(tmp_path / "inner").commit({"prd.md": NEW_RULE})
    bank.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.root), "lib")
    assert bank.check("--staged").verdict == bank.commit().check().verdict == "APPROVED"
    assert ruleward("check", cwd=bank.root / "lib").code == 1


def test_a_symbolic_link_is_never_followed(bank, tmp_path):
    (tmp_path / "outside.md").write_text(NEW_RULE)
    (bank.root / "next-prd.md").symlink_to(tmp_path / "outside.md")
    assert found(bank.check()) == found(bank.stage().check("--staged")) == ["unreadable"]


def test_a_link_to_a_document_that_is_read_is_harmless(bank):
    (bank.root / "PRD.md").symlink_to("docs/prd.md")
    assert found(bank.check()) == found(bank.commit().check()) == []


def test_line_endings_that_git_converts_are_no_change(bank):
    bank.commit({"ruleward.yaml": "inherited: warn\n", "tests/test_limit.py": ("WD-1", "WD-1 WD-9")})
    bank.git("config", "core.autocrlf", "true")
    bank.write({"tests/test_limit.py": ("\n", "\r\n")})
    assert gate.check(gate.Request(str(bank.root), work_tree=True)).findings[0].inherited


def test_an_unresolved_merge_blocks(bank):
    bank.git("branch", "other")
    bank.commit({"docs/prd.md": ("2 seconds", "3 seconds")}).git("checkout", "-q", "other")
    bank.commit({"docs/prd.md": ("2 seconds", "4 seconds")}).git("merge", "main", check=False)
    assert bank.check().found == bank.check("--staged").found == ["unreadable"]


@pytest.mark.parametrize(
    "content, says", [(b"a" * (8 * 2**20 + 1), "8 MiB"), (b"\x81\xff\x00", "UTF-8")], ids=["huge", "binary"]
)
def test_an_unreadable_document_blocks_with_one_finding(bank, content, says):
    bank.write({"a-prd.md": content, "b-prd.md": "Members MAY borrow books."})
    for run in (bank.check(), bank.stage().check("--staged")):
        finding = run.finding("unreadable")
        assert (run.verdict, finding["path"]) == ("BLOCKED", "a-prd.md")
        assert says in finding["finding"] + finding["mitigation"]


def test_checking_writes_nothing(bank):
    os.utime(bank.root / "docs/prd.md", (1, 1))  # git would like to refresh the index now
    index = (bank.root / ".git/index").read_bytes()
    assert [bank.check(*mode).code for mode in ([], ["--staged"], ["--base", "HEAD"])] == [0, 0, 0]
    assert (bank.root / ".git/index").read_bytes() == index
    assert bank.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("broken", ["index", "HEAD", "refs/heads/main", "config"])
def test_a_failing_git_is_never_a_pass(bank, broken):
    run = bank.write({f".git/{broken}": "[rubbish"}).check("--staged")
    assert (run.code, run.out) == (2, "") and "git" in run.err


def test_a_missing_object_is_never_a_pass(bank):
    oid = bank.git("rev-parse", "HEAD:docs/prd.md")
    run = bank.write({f".git/objects/{oid[:2]}/{oid[2:]}": None}).check("--staged")
    assert run.code == 2 and oid in run.err


def test_without_git_it_says_to_install_it(bank, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Install git" in bank.check().err


@pytest.mark.parametrize("folder", ["", "cash"])
def test_a_git_failure_is_no_pass_in_a_part_and_is_not_remembered(repo, folder):
    repo.commit({f"cash/{name}": text for name, text in BANK.items()} | {"cash/ruleward.yaml": ""})
    oid = repo.commit({"cash/next-prd.md": NEW_RULE}).git("rev-parse", "HEAD:cash/next-prd.md")
    repo.write({f".git/objects/{oid[:2]}/{oid[2:]}": None})
    run = ruleward("check", "--staged", cwd=repo.root / folder)
    assert run.code == 2 and oid in run.err
    repo.git("hash-object", "-w", "cash/next-prd.md")
    assert ruleward("check", "--staged", cwd=repo.root / folder).code == 1
