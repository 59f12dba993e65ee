import pytest


def conflicts(repo, first, second, between=""):
    repo.write({"docs/prd.md": f"# Bank\n\n- **WD-1** {first}.\n{between}- **WD-2** {second}.\n"})
    return [
        finding for finding in repo.check().json["findings"] if finding["category"] == "conflicting-rules"
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A clerk MUST close an empty account", "Clerks must never close empty accounts"),
        ("A guest MAY post a review", "A guest cannot post a review"),
        ("The bank MUST accept a cheque", "The bank MUST reject cheques"),
        (
            "The bank MUST pay when the sum exceeds 500 EUR",
            "The bank MUST NOT pay if the sum is above 300 EUR",
        ),
        ("The bank MUST allow loans up to 900 EUR", "The bank MUST reject loans above 500 EUR"),
        ("A PIN MUST be at least 8 digits", "A PIN MUST NOT exceed 6 digits"),
        ("The page size MUST default to 25", "The page size MUST default to 50"),
        ("A session MUST expire after 15 minutes", "A session MUST expire after 1 hour"),
        ("The monthly fee is 5 EUR", "The monthly fee is 6 EUR"),
    ],
)
def test_rules_that_cannot_both_hold(repo, first, second):
    (finding,) = conflicts(repo, first, second)
    assert (finding["severity"], finding["rule"]) == ("review", "WD-2")
    assert [place["line"] for place in finding["evidence"]] == [4, 3]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A clerk MUST close an account", "A guest MUST NOT close an account"),
        (
            "The bank MUST pay when the sum exceeds 500 EUR",
            "The bank MUST NOT pay when the sum is at most 500 EUR",
        ),
        (
            "The bank MUST pay unless the sum exceeds 5 EUR",
            "The bank MUST NOT pay unless the sum is below 9 EUR",
        ),
        ("The bank MUST allow loans up to 500 EUR", "The bank MUST reject loans above 500 EUR"),
        ("A PIN MUST be at least 4 digits", "A PIN MUST be at most 6 digits"),
        ("A session MUST expire after 60 minutes", "A session MUST expire after 1 hour"),
        ("The fee MUST be 5 EUR", "The fee MUST be 6 USD"),
        ("Gold: the fee MUST be 5 EUR", "Basic: the fee MUST be 6 EUR"),
        ("The bank MUST send a reminder after 1 day", "The bank MUST send a reminder after 7 days"),
        ("Only a clerk MAY close an account", "A clerk MUST NOT close an account at night"),
        ("The fee MUST be 5 EUR", "The fee MUST be 6 EUR <!-- ruleward: superseded -->"),
    ],
)
def test_rules_that_can(repo, first, second):
    assert conflicts(repo, first, second) == []


def test_a_subject_that_depends_on_its_heading_is_compared_only_under_it(repo):
    pair = ("The limit MUST be 5 EUR", "The limit MUST be 9 EUR")
    assert conflicts(repo, *pair)
    assert not conflicts(repo, *pair, between="\n## Gold plan\n\n")
