import gc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleward.model.errors import Unreadable
from ruleward.readers.tests.reader import read_tests
from tests.proof.support import read
from tests.proof.test_assertions import PAIRS, WRAPPERS

SOURCE = 'import a\n# WD-1: für Café\ndef test_a():\n    """WD-2"""\n    assert w(501).rejected\n'


@pytest.mark.parametrize(
    "data",
    [
        SOURCE.encode("utf-8-sig"),
        SOURCE.encode("utf-16"),
        SOURCE.encode("cp1252"),
        SOURCE.replace("\n", "\r\n").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    assert read_tests(data, "python") == read(SOURCE)


def test_tests_that_parse_are_kept_beside_a_syntax_error():
    file = read(f"{SOURCE}\ndef broken(:\n")
    assert (file.broken_at, file.tests[0].status) == (7, "live")


def test_conflict_markers_are_refused_unless_they_are_data():
    conflict = "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> other\n"
    with pytest.raises(Unreadable, match="conflict"):
        read(SOURCE + conflict)
    assert read(f'{SOURCE}TEXT = """\n{conflict}"""\n').tests


@pytest.mark.parametrize("language", WRAPPERS)
def test_deep_nesting_is_refused_by_name(language):
    with pytest.raises(Unreadable, match="limit of 200"):
        read(WRAPPERS[language] % ("f(" * 1000 + ")" * 1000 + ";"), language)


def test_a_long_sum_is_not_deep_nesting():
    assert read(WRAPPERS["python"] % ("assert f(" + " + ".join(["a"] * 3000) + ")")).tests[0].assertions


def test_helpers_and_tables_cannot_multiply_without_end():
    rows = list(range(300))
    loops = (
        f"for a in {rows}:\n        for b in {rows}:\n            for c in {rows}:\n                again(a)"
    )
    source = "def again(n):\n    assert f(n)\n" + "    again(n)\n" * 30 + WRAPPERS["python"] % loops
    (test,) = read(source).tests
    assert test.status == "live"


def test_a_suite_that_declares_itself_ends():
    source = 'function s() { describe("a", s); describe("b", s); it("x", () => f()); }\ns();'
    assert {test.name for test in read(source, "javascript").tests} == {"x"}


def test_reading_leaves_no_cycles_for_the_collector():
    read(SOURCE)
    gc.collect()
    read(SOURCE)
    assert gc.collect() == 0


def test_every_row_of_a_huge_table_lends_its_id():
    rows = [f"WD-{number}" for number in range(700)]
    tests = read(f"@pytest.mark.parametrize('a', {rows})\ndef test_a(a):\n    assert f(a)\n").tests
    assert set(rows) <= {mention.text for test in tests for mention in test.mentions}


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(PAIRS),
    st.integers(0, 150),
    st.integers(0, 20),
    st.text("(){}[]<>,.;:=!'\"# \n", max_size=3),
)
def test_damaged_code_is_read_without_a_crash(pair, start, length, junk):
    language, rejects, accepts = pair
    source = WRAPPERS[language] % f"{rejects}\n    {accepts}"
    damaged = source[:start] + junk + source[start + length :]
    assert all(0 < test.line <= test.end_line for test in read_tests(damaged.encode(), language).tests)
