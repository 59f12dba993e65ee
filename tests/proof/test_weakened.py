import pytest

from ruleward.checks.test_weakened import weakened
from tests.proof.support import links, python_tests, rules

SENTENCE = "The system MUST reject a withdrawal when the amount exceeds 500 EUR."
OVER = "r = withdraw(amount=501)\nassert r.rejected\nassert r.reason == 'LIMIT'"
AT = "assert not withdraw(amount=500).rejected"
HELPER = "def refused(result, why):\n    assert result.rejected\n    assert result.reason == why\n"
TABLE = """
@pytest.mark.parametrize("amount, rejected", [(500, False), (501, True)])
def test_limit(amount, rejected):
    outcome = withdraw(amount=amount)
    assert outcome.rejected is rejected
    if rejected:
        assert outcome.reason == "LIMIT"
"""


def said(after, before=None):
    (rule,) = rules(SENTENCE)
    old = links(rule, before or python_tests(OVER, AT))
    return [finding.finding for finding in weakened(rule, old, links(rule, after))]


@pytest.mark.parametrize(
    ("after", "what"),
    [
        (python_tests(OVER.rpartition("\n")[0], AT), "lost an assertion"),
        (python_tests(OVER), "lost an assertion"),
        (python_tests(AT), "lost its assertion of a refusal"),
        (python_tests("withdraw(amount=501)", "withdraw(amount=500)"), "lost its assertion of a refusal"),
        (python_tests(OVER.replace("assert r.rej", "assert not r.rej"), AT), "flipped an assertion"),
        (python_tests(OVER.replace("==", "!="), AT), "flipped an assertion"),
        (python_tests(OVER.replace("== 'LIMIT'", "is not None"), AT), "loosened an assertion"),
        (
            python_tests(OVER.replace("assert r.reason", "if r.reason: assert r.reason"), AT),
            "put an assertion under a condition",
        ),
        (TABLE.replace("(500, False), ", ""), "lost an assertion"),
    ],
)
def test_a_weaker_test_needs_review(after, what):
    assert said(after) == [f"a test of R-1 {what}"]


@pytest.mark.parametrize(
    "after",
    [
        python_tests(f"test_renamed: {AT}", OVER.replace("r ", "result ").replace(" r.", " result.")),
        python_tests(f"{OVER}\n{AT}"),
        python_tests(OVER.replace("\nassert r.reason", " and r.reason"), AT),
        python_tests(OVER.replace("withdraw", "take_out").replace("rejected", "refused"), AT),
        python_tests(OVER.replace("501", "502"), AT),
        python_tests(OVER, AT, "assert withdraw(amount=1).ok"),
        python_tests("assert_refused(withdraw(amount=501), 'LIMIT')", AT),
        python_tests("assert withdraw(amount=501) == Result(True, 'LIMIT')", AT),
        python_tests("with pytest.raises(Refused, match='LIMIT'):\n    withdraw(amount=501)", AT),
        HELPER + python_tests("refused(withdraw(amount=501), 'LIMIT')", AT),
        TABLE,
        TABLE.replace("[(500, False), (501, True)]", "load_cases()"),
    ],
)
def test_a_refactored_test_does_not(after):
    assert said(after) == []


RAISES = "with pytest.raises(Refused):\n    withdraw(too_much)"


@pytest.mark.parametrize(
    ("body", "weaker"),
    [
        ("assert withdraw(too_much)", True),
        ("assert withdraw(too_much) == 399", True),
        ("assert withdraw(too_much).state == 'done'", True),
        ("withdraw(too_much)\nassert balance() == 399", True),
        ("assert withdraw(too_much) is None", False),
        ("assert not withdraw(too_much)", False),
        ("assert withdraw(too_much).reason == 'NO'", False),
        ("assert withdraw(too_much) == Outcome.OVER_LIMIT", False),
    ],
)
def test_an_expected_error_may_give_way_only_to_another_refusal(body, weaker):
    assert bool(said(python_tests(body), before=python_tests(RAISES))) == weaker


def test_that_there_is_a_result_replaces_no_assertion():
    after = python_tests(OVER.replace("r.reason == 'LIMIT'", "r is not None"), AT)
    assert said(after) == ["a test of R-1 lost an assertion"]


def test_removing_a_duplicate_loses_nothing():
    assert said(python_tests(OVER, AT), before=python_tests(OVER, AT, OVER)) == []


def test_the_gate_asks_for_review_of_a_lost_assertion_and_blocks_a_flipped_one(repo):
    test = python_tests(f"test_wd_1: {OVER}")
    repo.commit({"docs/prd.md": f"# Bank\n\n- **WD-1** (P0) {SENTENCE}\n", "test_bank.py": test})
    lost = repo.stage({"test_bank.py": ("    assert r.reason == 'LIMIT'\n", "")}).check("--staged")
    assert (lost.verdict, lost.found) == ("NEEDS_REVISION", ["test-weakened WD-1"])
    flipped = repo.stage({"test_bank.py": ("assert r", "assert not r")}).check("--staged")
    assert (flipped.verdict, flipped.found) == ("BLOCKED", ["contradicted WD-1", "test-weakened WD-1"])
