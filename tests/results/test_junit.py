import codecs
import os
from xml.sax.saxutils import quoteattr

import pytest

from ruleward.readers.junit import RESULT_BYTES
from tests.support import ruleward

PRD = """# Withdrawals

- **WD-1** (P0) The system MUST reject a withdrawal when the amount exceeds 500 EUR.
- **WD-2** (P0) The system MUST reject a withdrawal when the card is frozen.
"""
TESTS = """def test_wd_1():
    assert withdraw(amount=501).rejected


def test_wd_2():
    assert withdraw(card=frozen_card()).rejected
"""
FAILED, SKIPPED = '<failure message="assert False&#10;more"/>', "<skipped/>"


def case(name, inside="", classname="tests.test_bank"):
    return f"<testcase classname={quoteattr(classname)} name={quoteattr(name)}>{inside}</testcase>"


def suite(*cases):
    return f"<testsuite>{''.join(cases)}</testsuite>"


def jest(title, inside=""):
    return case(title, inside, classname=title)


def script(*tests):
    body = "expect(withdraw({ amount: 501, card: frozenCard() }).rejected).toBe(true)"
    return "".join(f'// {cites}\nit("{title}", () => {{ {body}; }});\n' for cites, title in tests)


GREEN = suite(case("test_wd_1"), case("test_wd_2"))


@pytest.fixture
def bank(repo):
    return repo.commit({"docs/prd.md": PRD, "tests/test_bank.py": TESTS, ".gitignore": "*.xml\n"})


def judged(repo, *cases, args=()):
    return repo.write({"junit.xml": suite(*cases)}).check("--junit", "junit.xml", *args)


def gaps(run):
    return [finding for finding in run.found if finding.startswith(("uncovered", "not-run"))]


def test_a_failure_is_quoted_and_leaves_the_tally(bank):
    run = judged(bank, case("test_wd_1", FAILED), case("test_wd_2"))
    assert (run.verdict, run.json["criticalGaps"], run.found) == ("BLOCKED", 1, ["uncovered WD-1"])
    text = bank.run("check", "--junit", "junit.xml").out
    assert "`test_wd_1` failed in junit.xml: assert False\n" in text
    assert "1 of 2 rules covered, P0 1 of 2" in text


def test_one_failure_outweighs_a_pass_and_a_pass_outweighs_a_skip(bank):
    rows = [
        case("test_wd_1[a]"),
        case("test_wd_1[b]", "<error/>"),
        case("test_wd_2", SKIPPED),
        case("test_wd_2"),
    ]
    assert judged(bank, *rows).found == ["uncovered WD-1"]


def test_only_a_p0_rule_can_be_not_run(bank):
    bank.commit({"docs/prd.md": ("WD-2** (P0)", "WD-2** (P1)")})
    run = judged(bank)
    assert (run.verdict, run.found) == ("NEEDS_REVISION", ["not-run WD-1"])
    assert "None of the test results belongs" in bank.run("check", "--junit", "junit.xml").out


def test_a_file_that_did_not_load_is_pointed_out(bank):
    assert judged(bank, case("tests.test_bank", "<error/>", "")).found == ["not-run WD-1", "not-run WD-2"]
    assert (
        "`tests.test_bank` in junit.xml belongs to no test" in bank.run("check", "--junit", "junit.xml").out
    )


def test_not_run_can_be_acknowledged(bank):
    assert judged(bank, case("test_wd_1")).found == ["not-run WD-2"]
    assert bank.run("ack", "WD-2", "--junit", "junit.xml", "--why", "runs nightly").code == 0
    assert bank.stage().check("--junit", "junit.xml").verdict == "APPROVED"


def test_the_ratchet_lets_no_failure_through(bank):
    bank.commit({"ruleward.yaml": "inherited: warn\n"})
    assert judged(bank, case("test_wd_1", FAILED), case("test_wd_2"), args=["--staged"]).verdict == "BLOCKED"


def test_demoting_a_rule_does_not_excuse_its_failure(bank):
    bank.stage({"docs/prd.md": ("WD-1** (P0)", "WD-1** (P3)")})
    run = judged(bank, case("test_wd_1", FAILED), case("test_wd_2"), args=["--staged"])
    assert (run.verdict, run.found) == ("BLOCKED", ["gate-weakened WD-1", "uncovered WD-1"])


def test_a_result_of_another_module_is_not_ours(bank):
    others = [case("test_wd_1", FAILED, "tests.test_cash"), case("test_wd_2", "", "tests.test_cash")]
    assert judged(bank, *others).found == ["not-run WD-1", "not-run WD-2"]


def test_a_test_that_cites_nothing_keeps_its_own_failure(bank):
    bank.commit({"tests/old/test_bank.py": "def test_limit():\n    assert limit() == 3\n"})
    bank.commit({"tests/test_bank.py": ("def test_wd_1", "# WD-1\ndef test_limit")})
    run = judged(
        bank, case("test_limit"), case("test_limit", FAILED, "tests.old.test_bank"), case("test_wd_2")
    )
    assert run.found == []


@pytest.mark.parametrize(
    ("cites", "endings", "expected"),
    [
        ("WD-2", ["", ""], []),
        ("WD-2", ["", FAILED], ["not-run WD-1", "not-run WD-2"]),
        ("WD-2", [""], ["not-run WD-1", "not-run WD-2"]),
        ("nothing", ["", FAILED], ["not-run WD-1", "uncovered WD-2"]),
        ("WD-1 WD-2", ["", FAILED], ["not-run WD-2", "uncovered WD-1"]),
    ],
)
def test_twins_block_only_a_rule_that_both_cite(repo, cites, endings, expected):
    twins = {"a.test.js": script(("WD-1", "refuses")), "b.test.js": script((cites, "refuses"))}
    repo.write({"docs/prd.md": PRD, **twins})
    assert gaps(judged(repo, *[jest(" refuses", ending) for ending in endings])) == expected


def test_titles_that_differ_in_a_sign_are_told_apart(repo):
    repo.write({"docs/prd.md": PRD, "a.test.js": script(("WD-1", "amount > 500"), ("WD-2", "amount < 500"))})
    assert gaps(judged(repo, jest("amount > 500"), jest("amount < 500", FAILED))) == ["uncovered WD-2"]


def test_a_longer_title_is_another_test(repo):
    repo.write({"docs/prd.md": PRD, "a.test.js": script(("WD-1 WD-2", "refuses"))})
    others = [jest("never refuses", FAILED), jest("refuses (twice)", FAILED), jest("refuses")]
    assert gaps(judged(repo, *others)) == []


def test_an_inherited_test_counts_under_its_subclass(repo):
    base = "abstract class BaseTest {\n// WD-1 WD-2\n@Test void limit() { assertFalse(withdraw(501).ok()); }\n}\n"
    repo.write({"docs/prd.md": PRD, "src/test/java/BaseTest.java": base})
    repo.write({"src/test/java/CardTest.java": "class CardTest extends BaseTest {}\n"})
    assert gaps(judged(repo, case("limit", "", "CardTest"))) == []
    assert gaps(judged(repo, case("limit", FAILED, "CardTest"))) == ["not-run WD-1", "not-run WD-2"]


def test_go_packages_are_told_apart_by_import_path_and_retries_count(repo):
    test = 'package bank\n\n// {}\nfunc TestLimit(t *testing.T) {{\n\tif Withdraw(501) == nil {{ t.Fatal("") }}\n}}\n'
    repo.write({"docs/prd.md": PRD, "go.mod": "module example.com/bank\n"})
    repo.write({"a_test.go": test.format("WD-1"), "bank/a_test.go": test.format("WD-2")})
    root, inner = "example.com/bank", "example.com/bank/bank"
    attempts = [
        case("TestLimit", FAILED, root),
        case("TestLimit", FAILED, inner),
        case("TestLimit", "", root),
    ]
    assert gaps(judged(repo, *attempts)) == ["uncovered WD-2"]


def test_a_header_is_failed_only_by_all_of_its_file(repo):
    body = "():\n    assert withdraw(amount=501).rejected\n"
    repo.write(
        {"docs/prd.md": PRD, "tests/test_bank.py": f'"""WD-1"""\n\ndef test_a{body}\ndef test_wd_2{body}'}
    )
    assert gaps(judged(repo, case("test_a", FAILED), case("test_wd_2"))) == []
    assert len(gaps(judged(repo, case("test_a", FAILED), case("test_wd_2", FAILED)))) == 2


@pytest.mark.parametrize(
    "pattern", ["out/a/*.xml", "**/*.xml", "./out", "out/**", "*/{a,b}/r.xml", "out\\a\\r.xml"]
)
def test_patterns_pass_over_other_files(bank, pattern):
    bank.write({"out/a/r.xml": GREEN, "out/a/coverage.xml": "<coverage/>", "out/a/log.txt": "x"})
    bank.write({"node_modules/a/r.xml": "<"})
    assert bank.check("--junit", pattern).verdict == "APPROVED"


def test_patterns_start_at_the_working_folder(bank):
    bank.write({"tests/r.xml": GREEN})
    assert ruleward("check", "--junit", "*.xml", cwd=bank.root / "tests").code == 0
    assert bank.run("check", "--junit", "*.xml").code == 2
    assert bank.run("check", "--junit", bank.root / "tests" / "*.xml").code == 0


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + GREEN.encode(),
        f'<?xml version="1.0" encoding="utf-8"?>\r\n{GREEN}'.encode("utf-16"),
        f'\n<?xml version="1.0" encoding="windows-1252"?><!-- é -->{GREEN}'.encode("cp1252"),
    ],
    ids=["bom", "redirected by PowerShell", "windows-1252"],
)
def test_a_report_is_read_however_it_was_saved(bank, saved):
    assert bank.write({"r.xml": saved}).check("--junit", "r.xml").verdict == "APPROVED"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "it is empty"),
        (GREEN[:-5], "not well-formed"),
        ("<TestRun/>", "its root is <TestRun>"),
        ('<!DOCTYPE a [<!ENTITY x "y">]><testsuite name="&x;"/>', "defines entities"),
        ("<testsuite>" * 300, "nests deeper"),
    ],
    ids=["empty", "cut short", "trx", "entities", "deep"],
)
def test_a_bad_report_is_never_a_pass(bank, content, says):
    run = bank.write({"good.xml": GREEN, "bad.xml": content}).run(
        "check", "--junit=good.xml", "--junit=bad.xml"
    )
    assert (run.code, run.out) == (2, "")
    assert "bad.xml" in run.err and says in run.err and "fix:" in run.err


def test_a_huge_report_is_refused_unread(bank):
    bank.write({"big.xml": GREEN})
    os.truncate(bank.root / "big.xml", RESULT_BYTES + 1)
    assert "over the limit of 128 MiB" in bank.run("check", "--junit", "big.xml").err


def test_every_pattern_must_match(bank):
    run = bank.write({"r.xml": GREEN}).run("check", "--junit", "r.xml", "--junit", "e2e/*.xml")
    assert run.code == 2 and "no test results match `e2e/*.xml`" in run.err


def test_a_go_package_at_the_root_needs_no_module_file_to_claim_its_results(repo):
    test = "package bank\n\n// WD-1\nfunc TestOver(t *testing.T) { require.Error(t, Withdraw(501)) }\n"
    report = (
        '<testsuite><testcase classname="example.com/bank" name="TestOver"><failure/></testcase></testsuite>'
    )
    rule = "# Bank\n\n- **WD-1** (P0) The system MUST reject a withdrawal above 500 EUR.\n"
    repo.write({"docs/prd.md": rule, "bank_test.go": test, "r.xml": report})
    assert repo.check("--junit", "r.xml").found == ["uncovered WD-1"]
