"""A repository with a rule in every state."""

PRD = """\
# Cash

## Withdrawals

- **WD-1** (P0) The system MUST reject a withdrawal when the amount exceeds 500 EUR.
- **WD-2** (P0) The system MUST reject a deposit when the amount exceeds 9000 EUR.
- **WD-3** (P0) The system MUST lock the card after 3 failed attempts.
- **WD-4** (P1) The system MUST print a receipt at the café.
- **WD-5** (P0) The system MUST reject a transfer to a frozen account.
- **WD-6** The system MUST be user-friendly.
- **WD-7** (P0) The system MUST keep an audit log for 7 years.
- **WD-10** (P1) The system MUST offer 5 languages. <!-- ruleward: draft -->

## Receipts

The system MUST print a receipt at the café.
"""

TESTS = """\
import pytest


def test_wd_1_refuses_a_large_withdrawal():
    result = withdraw(amount=501)
    assert result.rejected, (
        "over the limit"
    )
    cleanup()


def test_wd_2_takes_a_large_deposit():
    assert not deposit(amount=9001).rejected


@pytest.mark.skip
def test_wd_3_locks_the_card():
    assert fail(times=3).locked


def test_wd_5_transfers():
    transfer(frozen_account())


def test_overdraft():
    # WD-99
    assert overdraft().rejected
"""

CONFIG = """\
priorities:
  WD-7: {priority: P2, why: checked by the auditor, until: 2999-01-31}
"""

BANK = {"docs/prd.md": PRD, "tests/test_cash.py": TESTS, "ruleward.yaml": CONFIG}

JUNIT = """\
<testsuite name="pytest">
  <testcase classname="tests.test_cash" name="test_wd_1_refuses_a_large_withdrawal"><failure message="no"/></testcase>
  <testcase classname="tests.test_cash" name="test_wd_2_takes_a_large_deposit"/>
</testsuite>
"""

MARKUP = "</script><img src=x onerror=window.ran=1> | [a](b) {{ 7*7 }} <!--"
HOSTILE = {
    "docs/=prd <i>.md": f"# Notes\n\n- **X-1** (P0) The system MUST print `{MARKUP}` on 1 line.\n"
    "- **X-2** (P0) The system MUST log a;=2+2 on 1 line.\n",
    "tests/x.test.js": f'test("@SUM(1) X-1 {MARKUP}", () => {{\n  expect(print()).toBe("{MARKUP}\u202e");\n}});\n',
    "ruleward.yaml": f"priorities:\n  X-1: {{priority: P1, why: '{MARKUP}'}}\n",
}
