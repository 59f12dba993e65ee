"""Reports and repositories for the tests of this folder."""

from ruleward.model.findings import Evidence, found
from ruleward.model.verdict import Report, Tally

LIMIT = "- **WD-1** (P0) The system MUST reject a withdrawal when the amount exceeds 500 EUR.\n"
FROZEN = "- **WD-2** (P0) The system MUST reject a transfer when the account is frozen.\n"
LIMIT_TEST = "def test_wd_1_rejects_over_the_limit():\n    assert withdraw(amount=501).rejected\n"
FROZEN_TEST = "def test_wd_2_rejects_when_frozen():\n    assert transfer(account=frozen()).rejected\n"
PRD = "# Withdrawals\n\nFor the counter and the app.\n\n## Rules\n\n" + LIMIT
SHOP = {"docs/prd.md": PRD, "tests/test_limit.py": LIMIT_TEST}
UNTESTED = {"docs/prd.md": PRD + FROZEN}
TESTED = {**UNTESTED, "tests/test_frozen.py": FROZEN_TEST}


def finding(
    severity="blocker", text="no test cites WD-1", *, category="uncovered", path="docs/prd.md", line=5
):
    evidence = [Evidence(path, line, text, note=text)]
    return found(category, severity, text, evidence=evidence, fix=text, basis=[text], rule="WD-1")


def report(*findings, **more):
    return Report("BLOCKED", 1, findings, Tally(4, 3, 2, 1), **more)
