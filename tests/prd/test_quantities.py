import pytest

from ruleward.readers.common.quantities import find_amounts, find_thresholds, in_base_unit, parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,000", "1000"), ("1.000,50", "1000.50"), ("10,000.00", "10000.00"), ("1\u00a0000", "1000"),
        ("1'000", "1000"), ("1,00,000", "100000"), ("2,5", "2.5"), ("0,125", "0.125"), ("1.500", "1.500"),
        ("1.000.000", "1000000"), ("-5", "-5"), ("Five", "5"), ("twenty-one", "21"), ("007", "7"),
        ("1.2.3", None), ("one-time", None), ("", None), ("9" * 99, None),
    ],
)  # fmt: skip
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("the amount exceeds 500 EUR", [("amount", ">", "500", "EUR")]),
        ("the amount exceeds 500\u00a0€", [("amount", ">", "500", "EUR")]),
        ("the total is not greater than $1,000.50", [("total", "<=", "1000.50", "USD")]),
        ("the fee does not exceed 2%", [("fee", "<=", "2", "%")]),
        ("refund more than 100% of it", [("", ">", "100", "%")]),
        ("`pageSize > 100` or `page < 1`", [("pageSize", ">", "100", ""), ("page", "<", "1", "")]),
        ("book in ≤ 5 steps", [("", "<=", "5", "step")]),
        ("limited to five holds", [("", "<=", "5", "hold")]),
        ("within five (5) business days", [("", "<=", "5", "business day")]),
        ("between 8 and 64 chars", [("", ">=", "8", "character"), ("", "<=", "64", "character")]),
        ("the age is 18 or older", [("age", ">=", "18", "")]),
        ("after 30 days", [("", ">", "30", "day")]),
        ("after 5 failed attempts", [("", ">=", "5", "attempt")]),
        ("the maximum size is 10MB", [("maximum size", "<=", "10", "mb")]),
        ("at least 5k users", [("", ">=", "5000", "user")]),
        ("at least one history entry exists", [("", ">=", "1", "entry")]),
        ("use SHA-256 and TLS 1.3 from 2024-01-02 at 10:30", []),
    ],
)
def test_limits(text, limits):
    found = find_thresholds(text, "action")
    assert [limit[:4] for limit in found] == limits
    assert all(limit.text in text for limit in found)


def test_amounts_keep_their_place():
    text = "pay $10 in a 30-day window"
    assert [(a.value, a.unit, text[a.start : a.end]) for a in find_amounts(text)] == [
        ("10", "USD", "$10"),
        ("30", "day", "30-day"),
    ]


def test_only_fixed_rates_are_converted():
    assert in_base_unit("2", "minute") == in_base_unit("120", "second")
    assert in_base_unit("1", "month") == (1, "month")
