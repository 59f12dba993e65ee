"""What `read_code` says that a file defines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleward.catalog.code import find_symbol
from ruleward.checks.meaning.compare import compare
from ruleward.model.code import code_language
from ruleward.readers.code.reader import read_code
from tests.review.programs import PROGRAMS


def read(path):
    return read_code(PROGRAMS[path].encode(), code_language(path))


@pytest.mark.parametrize(
    ("path", "name", "line", "members", "reasons"),
    [
        ("refunds.py", "refund", 15, ["PAID", "SHIPPED"], ["NOT_PAID", "TOO_LARGE"]),
        ("refunds.ts", "Refunds.refund", 8, ["paid", "shipped"], ["NOT_PAID", "TOO_LARGE"]),
        ("Refunds.java", "Refunds.refund", 9, ["PAID", "SHIPPED"], ["NOT_PAID", "TOO_LARGE"]),
        (
            "refunds.go",
            "Refunds.Refund",
            18,
            ["StatusPaid", "StatusShipped"],
            ["ErrForbidden", "ErrTooLarge"],
        ),
        ("Refunds.cs", "Refunds.Refund", 12, ["Paid", "Shipped"], ["NotPaid", "TooLarge"]),
        ("report.sql", "due", 3, ["paid", "shipped"], []),
    ],
)
def test_symbols_enums_and_reason_codes(path, name, line, members, reasons):
    code = read(path)
    symbol = find_symbol(code, name.rpartition(".")[2])
    assert (symbol.name, symbol.line) == (name, line)
    assert [[member.name for member in enum.members] for enum in code.enums] == [members]
    assert [reason.code for reason in code.reasons] == reasons
    assert code.broken_at == 0


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", 'State = Literal["open", "shut"]'),
        ("python", 'class DoorState:\n    OPEN = "open"\n    SHUT = "shut"'),
        (
            "python",
            'class State(models.TextChoices):\n    OPEN = "open", "Is open"\n    SHUT = "shut", "Is shut"',
        ),
        ("typescript", 'enum State { Open = "open", Shut = "shut" }'),
        ("typescript", 'const STATES = ["open", "shut"] as const;'),
        ("javascript", 'const State = Object.freeze({ OPEN: "open", SHUT: "shut" });'),
    ],
)
def test_the_ways_to_write_an_enum(language, source):
    (enum,) = read_code(source.encode(), language).enums
    assert [member.value for member in enum.members] == ["open", "shut"]


def test_every_named_type_is_a_symbol():
    source = b"interface A { a: 1 }\ntype B = A | null;\ntype C = { c: 1 };"
    assert {"A", "B", "C"} <= {symbol.name for symbol in read_code(source, "typescript").symbols}


@pytest.mark.parametrize(
    ("path", "language"), [("a.SQL", "sql"), ("a.sql.j2", "sql"), ("a.j2", None), ("a.rb", None)]
)
def test_languages(path, language):
    assert code_language(path) == language


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(sorted(PROGRAMS)),
    st.integers(0, 1500),
    st.integers(0, 60),
    st.text("(){}[];,.'\"=<>:\n a1", max_size=3),
)
def test_half_written_code_is_read_and_compared(path, start, length, typed):
    text = PROGRAMS[path]
    broken = (text[:start] + typed + text[start + length :]).encode()
    lines = broken.count(b"\n") + 1
    assert all(1 <= symbol.line <= lines for symbol in read_code(broken, code_language(path)).symbols)
    found = compare({path: text.encode()}, {path: broken}).differences
    assert all(item.before is not None or item.after is not None for item in found)
