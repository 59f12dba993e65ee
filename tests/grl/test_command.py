import subprocess
import sys

import pytest

from tests.support import PROJECT, Repo

CONFIG = {
    "ruleward.yaml": "grl: {bindings: rules/bindings.yaml}\n",
    "rules/bindings.yaml": "bindings:\n  log:\n    Say: {args: 1}\n    Put: {args: 1, deprecated: log.Say}\n",
}


def rule(name, statements="Complete();"):
    return f"rule {name} {{\n  when true\n  then\n    {statements}\n}}\n"


@pytest.fixture
def folder(tmp_path):
    """Outside git."""
    return Repo(tmp_path)


def test_scopes_that_load_are_listed(folder):
    files = {"rules/fees/a.grl": rule("A"), "rules/fees/late/b.GRL": rule("B"), "rules/tax/a.grl": rule("A")}
    run = folder.write(CONFIG | files).run("grl", "check")
    assert run.code == 0
    assert run.out == (
        "rules: 2 folder scope(s), 0 static scope(s): they load\n"
        "  fees                     folder, 2 rule file(s)\n"
        "  tax                      folder, 1 rule file(s)\n"
    )


def test_the_three_parts_come_in_the_order_in_which_they_matter(folder):
    files = {
        "rules/fees/a.grl": rule("A", "log.Put(1); log.Put(2);\n    log.Say();"),
        "rules/fees/z.grl": rule("Z", "log.Nope()"),
    }
    run = folder.write(CONFIG | files).run("grl", "check")
    assert run.code == 1
    assert run.out == (
        "1 file(s) did not parse at all (excluded below):\n"
        "  rules/fees/z.grl: line 4, column 15: expected `;`, found `}`\n"
        "      log.Nope()\n"
        "    fix: Add `;` here.\n\n"
        "A:5: error: log.Say takes 1 argument(s), called with 0\n"
        "    log.Say();\n"
        "  --> rules/fees/a.grl:5:9\n"
        "  fix: Pass 1 argument(s).\n\n"
        "3 diagnostic(s): 1 error(s), 2 warning(s)\n\n"
        "Warnings by kind:\n"
        "      2  log.Put\n"
        "           log.Put is deprecated; use log.Say\n\n"
        "rules: 1 folder scope(s), 0 static scope(s): 1 do(es) not validate\n"
        "  fees                     folder, 2 rule file(s): does not validate\n"
    )


@pytest.mark.parametrize(
    ("statements", "codes"), [("log.Say();", [1, 0, 1]), ("log.Say(", [1, 0, 1]), ("log.Put(1);", [0, 0, 0])]
)
def test_exit_codes(folder, statements, codes):
    folder.write(CONFIG | {"a.grl": rule("A", statements)})
    options = [[], ["--validate"], ["--validate", "--strict"]]
    assert [folder.run("grl", "check", *each).code for each in options] == codes


def test_validate_lists_each_warning(folder):
    folder.write(CONFIG | {"a.grl": rule("A", "log.Put(1);")})
    assert "--> a.grl:4:9, in A" in folder.run("grl", "check", "--validate").out


def test_without_bindings_it_says_that_calls_were_not_checked(folder):
    folder.write({"a.grl": rule("A", "log.Nope();")})
    assert "calls were not checked" in folder.run("grl", "check").out
    assert folder.run("grl", "check", "--format", "json").json["callsChecked"] is False


def test_scope_picks_one_set(folder):
    folder.write({"rules/fees/a.grl": rule("A"), "rules/tax/a.grl": "broken"})
    assert [folder.run("grl", "check", "--scope", name).code for name in ("fees", "rules/tax/")] == [0, 1]
    typo = folder.run("grl", "check", "--scope", "feez")
    assert (typo.code, "Did you mean fees?" in typo.err) == (2, True)


def test_a_set_is_the_same_from_inside_its_folder(repo):
    repo.write({"rules/fees/a.grl": rule("A"), "rules/fees/late/b.grl": rule("A")})
    (clash,) = Repo(repo.root / "rules/fees").run("grl", "check", "--format", "json").json["unparsed"]
    assert (clash["path"], clash["message"]) == (
        "late/b.grl",
        "the rule name A is already used in this set, in a.grl",
    )


def test_the_config_can_join_and_part_sets(folder):
    files = dict.fromkeys(["eu/a.grl", "eu/b.grl", "us/a.grl"], rule("A"))
    folder.write(files | {"ruleward.yaml": "grl: {sets: {live: ['*/a.grl']}}\n"})
    report = folder.run("grl", "check", "--format", "json").json
    assert [(scope["name"], scope["kind"]) for scope in report["scopes"]] == [
        ("live", "static"),
        ("eu", "folder"),
    ]
    assert [each["path"] for each in report["unparsed"]] == ["us/a.grl"]


@pytest.mark.parametrize(("one", "other"), [("a.grl", "b.grl"), ("rules/x/a.grl", "rules/x/more/b.grl")])
def test_one_file_can_retract_a_rule_of_another_that_was_not_asked_for(folder, one, other):
    folder.write({one: rule("A", "Retract('B');"), other: rule("B"), "elsewhere/b.grl": rule("B")})
    assert folder.run("grl", "check", "--deep", one).code == 0
    assert folder.write({other: rule("C")}).run("grl", "check", "--deep", one).code == 1


def test_ignored_vendored_and_excluded_files_are_left_out_unless_named(repo):
    broken = dict.fromkeys(["build/a.grl", "vendor/a.grl", "rust/a.grl"], "broken")
    repo.write(broken | {"a.grl": rule("A"), ".gitignore": "build\n", "ruleward.yaml": "exclude: [rust]\n"})
    assert repo.run("grl", "check").code == 0
    assert [repo.run("grl", "check", path).code for path in ("build", "vendor", "rust/a.grl")] == [1, 1, 1]


def test_a_link_out_of_the_repository_is_reported_and_not_read(repo, tmp_path):
    (tmp_path / "outside.txt").write_text("private words")
    (repo.root / "a.grl").symlink_to(tmp_path / "outside.txt")
    run = repo.run("grl", "check")
    assert (run.code, "symbolic link" in run.out, "private" in run.out) == (1, True, False)


def test_rule_text_cannot_drive_the_terminal(folder):
    run = folder.write(CONFIG | {"a.grl": rule("A", "log.Say('\x1b[2J', 2);")}).run("grl", "check")
    assert "\\x1b[2J" in run.out
    assert "\x1b" not in run.out


@pytest.mark.parametrize(("path", "says"), [("empty", "no GRL file"), ("absent", "no such file")])
def test_nothing_to_check_is_never_a_pass(folder, path, says):
    run = folder.write({"empty/notes.txt": ""}).run("grl", "check", "--validate", path)
    assert (run.code, says in run.err) == (2, True)


@pytest.mark.parametrize(
    ("bindings", "says"),
    [
        (None, "`grl.bindings` names rules/bindings.yaml"),
        ("", "`bindings` is missing"),
        (
            "bindings:\n  log:\n    Say: {arg: 1}",
            "bindings.yaml:3: unknown key `bindings.log.Say.arg` (the nearest is `args`)",
        ),
        ("bindings: {log: {Say: {args: [2, 1]}}}", "should be a count"),
        ("bindings: {log: {Say: {args: true}}}", "should be a count"),
        ("bindings: {log: {Say: {args: 2, params: [string]}}}", "does not fit `args`"),
        ("bindings: {log: {}}\nopen: [lag]", "`lag` is not listed"),
    ],
)
def test_bad_bindings_stop_the_check(folder, bindings, says):
    run = (
        folder.write(CONFIG | {"a.grl": rule("A")})
        .write({"rules/bindings.yaml": bindings})
        .run("grl", "check")
    )
    assert run.code == 2
    assert says in run.err


def test_with_no_config_nothing_heavy_is_imported(folder):
    folder.write({"a.grl": rule("A")})
    script = "import sys; from ruleward.cli.main import main; main(['grl', 'check']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=folder.root, capture_output=True, text=True)
    assert "they load" in done.stdout
    assert not {"pydantic", "yaml", "tree_sitter", "rapidfuzz"} & set(done.stdout.split())


def test_the_example_is_clean_and_its_bindings_are_current():
    example = Repo(PROJECT / "examples/grl")
    report = example.run("grl", "check", "--format", "json").json
    assert (report["valid"], report["callsChecked"], report["diagnostics"]) == (True, True, [])
    assert example.run("grl", "bindings", "--check").code == 0


def test_two_configs_in_a_folder_are_refused_as_in_the_gate(repo):
    repo.commit({"a.grl": "rule A { when true then Complete(); }", "ruleward.yaml": "", "ruleward.yml": ""})
    for run in (repo.run("grl", "check"), repo.check()):
        assert run.code == 2 and "configures the same folder" in run.err
