import sys

PRD = """# Withdrawals

- **WD-1** (P0) The system MUST reject a withdrawal when the card is frozen.
- **WD-2** (P1) The system MUST print a receipt in the customer's language.
"""
TESTS = """def test_deposit_raises_the_balance():
    assert deposit(5).balance == 5


def test_withdrawal_fails_for_frozen_cards():
    assert withdraw(card=frozen()).rejected


def test_transfer_fails_without_a_payee():
    assert transfer(payee=None).rejected
"""
SUGGESTED = "If `test_withdrawal_fails_for_frozen_cards` at tests/test_bank.py:5 tests this, cite WD-1 in it."


def fixes(run):
    return {f["rule"]: f["mitigation"] for f in run.json["findings"] if f["category"] == "uncovered"}


def test_the_likely_test_is_named_and_covers_nothing(repo):
    run = repo.write({"docs/prd.md": PRD, "tests/test_bank.py": TESTS}).check()
    assert (run.verdict, run.found) == ("BLOCKED", ["uncovered WD-1", "uncovered WD-2"])
    assert fixes(run)["WD-1"].startswith(f"{SUGGESTED} Otherwise write a test that cites WD-1")
    assert fixes(run)["WD-2"].startswith("Write a test")
    places = [(item["path"], item["line"]) for item in run.json["findings"][0]["evidence"]]
    assert places == [("docs/prd.md", 3), ("tests/test_bank.py", 5)]


def test_a_scenario_is_suggested_too(repo):
    feature = (
        "Feature: Cards\n  Scenario: A withdrawal with a frozen card is refused\n    When I withdraw 5 EUR\n"
    )
    run = repo.write({"docs/prd.md": PRD, "features/a.feature": feature + "    Then it is refused\n"}).check()
    assert "at features/a.feature:2 tests this" in fixes(run)["WD-1"]


def test_neither_a_skipped_test_nor_one_of_another_part_is_suggested(repo):
    skipped = TESTS.replace("def test_with", "@pytest.mark.skip\ndef test_with")
    repo.write({"docs/prd.md": PRD, "tests/test_bank.py": skipped})
    repo.write({"shop/ruleward.yaml": "", "shop/docs/prd.md": PRD, "shop/tests/test_bank.py": TESTS})
    own = [f for f in repo.check().json["findings"] if f["rule"] == "WD-1" and f["path"] == "docs/prd.md"]
    assert [f["mitigation"][:12] for f in own] == ["Write a test"]


def test_the_cache_follows_the_tests(repo):
    repo.commit({"docs/prd.md": PRD, "tests/test_bank.py": TESTS, "tests/test_old.py": TESTS}).check()
    for change in ({"tests/test_old.py": None}, {"tests/test_bank.py": ("frozen_cards", "a_frozen_card")}):
        assert repo.stage(change).check("--staged").out == repo.check("--staged", "--no-cache").out
        repo.commit()
    assert "`test_withdrawal_fails_for_a_frozen_card`" in fixes(repo.check())["WD-1"]


def test_a_change_does_no_work_for_old_gaps_that_do_not_block(repo, monkeypatch):
    repo.commit({"docs/prd.md": PRD, "tests/test_bank.py": TESTS})
    assert SUGGESTED in fixes(repo.check("--staged"))["WD-1"]
    repo.commit({"ruleward.yaml": "inherited: warn\n"})
    monkeypatch.setitem(sys.modules, "ruleward.checks.suggestions", None)
    assert fixes(repo.check("--staged"))["WD-1"].startswith("Write a test")


def test_a_rule_whose_test_is_skipped_gets_no_suggestion_but_one_with_a_placeholder_does(repo):
    skipped = "\n\n@pytest.mark.skip\ndef test_wd_1():\n    assert withdraw(card=frozen()).rejected\n"
    repo.write({"docs/prd.md": PRD, "tests/test_bank.py": TESTS + skipped})
    assert SUGGESTED not in fixes(repo.check())["WD-1"]
    repo.write({"tests/test_bank.py": TESTS + "\n\ndef test_wd_1():\n    pass\n"})
    assert SUGGESTED in fixes(repo.check())["WD-1"]


def test_a_rule_whose_test_failed_gets_no_suggestion(repo):
    cited = TESTS + "\n\ndef test_wd_1():\n    assert withdraw(card=frozen()).rejected\n"
    report = '<testsuite><testcase classname="test_bank" name="test_wd_1"><failure/></testcase></testsuite>'
    repo.write({"docs/prd.md": PRD, "tests/test_bank.py": cited, "r.xml": report})
    assert fixes(repo.check("--junit", "r.xml"))["WD-1"].startswith("Make `test_wd_1` pass")
