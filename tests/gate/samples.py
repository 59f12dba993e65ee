"""Two small projects: one whose author gave ids, and one in plain sentences."""

LIMIT = "The system MUST reject a withdrawal when the amount exceeds 500 EUR."
PRD = f"""# Cash

## Rules

- **WD-1** (P0) {LIMIT}
- **WD-2** (P1) The system MUST log each withdrawal within 2 seconds.
"""
LIMIT_TEST = 'def test_over_the_limit():\n    """WD-1"""\n    assert withdraw(amount=501).rejected\n'
AT_LIMIT_TEST = '\n\ndef test_at_the_limit():\n    """WD-1"""\n    assert not withdraw(amount=500).rejected\n'
BANK = {
    "docs/prd.md": PRD,
    "tests/test_limit.py": LIMIT_TEST,
    "tests/test_log.py": "def test_wd_2_logs_it():\n    withdraw(amount=20)\n    assert log()[-1].amount == 20\n",
}

RENEWAL = "The library MUST refuse a renewal when the loan is older than 60 days."
REMINDER = "The library MUST send a reminder within 3 days of the due date."
FINE = "A librarian MUST NOT waive a fine above 20 EUR."
LIBRARY = {
    "ruleward.yaml": "domain: financial\n",
    "docs/prd.md": f"# Loans\n\n## Rules\n\n{RENEWAL}\n\n{REMINDER}\n",
    "src/loans.test.ts": """describe("BR-0001", () => {
  it("refuses a late renewal", () => {
    expect(() => renew({ days: 61 })).toThrow();
  });
});

it("BR-0002: sends a reminder", () => {
  remind();
  expect(sentReminders()).toHaveLength(1);
});
""",
}


def citing(text, name="test_it"):
    """A live test whose docstring is `text`."""
    return f'def {name}():\n    """{text}"""\n    assert run().rejected\n'


def found(run, *categories):
    """The findings of these categories, or all but the remarks on how well a test proves its rule."""
    left_out = ("weak", "untested-boundary")
    return [
        f for f in run.found if (f.split()[0] in categories if categories else f.split()[0] not in left_out)
    ]


def ids(repo, *args):
    """Each rule's statement, by its id."""
    return {
        rule["id"]: rule["statement"] for rule in repo.run("rules", "--format", "json", *args).json["rules"]
    }
