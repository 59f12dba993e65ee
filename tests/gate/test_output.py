from tests.gate.samples import LIMIT, PRD


def test_a_finding_reads_like_a_compilers(bank):
    out = bank.write({"tests/test_limit.py": ("WD-1", "WD-10")}).run("check").out
    assert out.startswith("blocker[uncovered]: no test cites WD-1 (P0)\n  --> docs/prd.md:5\n   5 | ")
    assert (
        "warning[orphan]: a test cites WD-10, which no document defines\n"
        "  --> tests/test_limit.py:2\n"
        "   2 | WD-10\n"
        "     | ^^^^^\n"
        "  fix: Cite the rule that was meant (the nearest is WD-1), or remove the citation if the rule is gone.\n"
    ) in out
    assert out.endswith("\nBLOCKED  1 blocker, 0 to review, 1 warning   1 of 2 rules covered, P0 0 of 1\n")


def test_a_passing_hook_prints_one_line(bank):
    out = bank.stage({"tests/test_log.py": None}).run("hook").out
    assert out == "APPROVED  0 blockers, 0 to review, 1 warning   1 of 2 rules covered, P0 1 of 1\n"


def test_long_lists_are_cut_unless_asked_for(repo):
    repo.write({"prd.md": "".join(f"- **A-{n}** (P2) The desk MUST stamp form {n}.\n" for n in range(1, 31))})
    assert "25 uncovered" in repo.run("check").out
    assert repo.run("check", "--verbose").out.count("fix:") == 30


def test_repository_text_cannot_drive_the_terminal(repo):
    repo.write(
        {"\n::error::x prd.md": "- **A-1** (P0) The desk MUST print \x1b[2J\u202e ##[error]x on 2 forms.\n"}
    )
    for command in ("check", "rules"):
        out = repo.run(command).out
        assert "A-1" in out and not any(raw in out for raw in ("\x1b", "\u202e", "##[", "\n::"))


def test_explain_shows_a_rules_priority_tests_findings_and_history(bank):
    bank.write({"docs/prd.md": ("500 EUR", "400 EUR")}).git("commit", "-qam", "Lower the limit")
    bank.write(
        {"docs/prd.md": ("# Cash", "# Cash\n\nBackground."), "tests/test_limit.py": ("def ", "@skip\ndef ")}
    )
    out = bank.run("explain", "wd-1").out
    assert "docs/prd.md:7" in out and "P0, from a tag in the document" in out
    assert "test_over_the_limit (skipped)" in out and "blocker[uncovered]" in out and "Lower the limit" in out


def test_explain_shows_a_category_or_names_the_nearest(bank):
    assert "severity  review" in bank.run("explain", "stale").out
    assert "nearest is WD-" in bank.run("explain", "WD-11").err


def test_explain_says_why_a_line_was_or_was_not_taken(bank):
    bank.write({"docs/prd.md": f"{PRD}\n## Out of scope\n\n{LIMIT}\n", "notes.md": LIMIT})
    assert "In the catalog as WD-1 (P0)" in bank.run("explain", "docs/prd.md:5").out
    left = bank.run("explain", "docs/prd.md:10").out
    assert "not a rule" in left and "scope" in left.lower()
    assert "add it to `documents`" in bank.run("explain", "notes.md:1").out
    assert all("has no line" in bank.run("explain", f"docs/prd.md:{line}").err for line in (0, 99))
