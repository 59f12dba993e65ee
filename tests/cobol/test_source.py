"""Source format, encodings, COPY and REPLACE."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleward.model.errors import Unreadable
from ruleward.readers.cobol.copying import copy_names
from ruleward.readers.cobol.logic import read_logic
from ruleward.readers.cobol.program import read_programs
from tests.cobol.programs import DATA, fixed, lift, line_of, notes, read, source
from tests.support import PROJECT

PLAIN = source("IF PLAN-IS-PRO AND A > 5\n    COMPUTE DUE = A * 0.10 + 9.99\nEND-IF\nGOBACK.")
LINES = PLAIN.splitlines()


def each_line(change):
    return "".join(change(number, line) + "\n" for number, line in enumerate(LINES, 1))


SAVED_AS = {
    "sequence numbers": each_line(lambda n, line: f"{n:06}{line[6:]}"),
    "tags on both sides": each_line(lambda n, line: f"CHG{n:03}{line[6:]:66}DEMO{n:04}"),
    "remarks past column 72": each_line(lambda _, line: f"{line:72}changed by request"),
    "free format": each_line(lambda _, line: line[7:]),
    "free format with comments": each_line(lambda _, line: line[7:] + " *> it's a note"),
    "code past column 72": PLAIN.replace("COMPUTE", " " * 36 + "COMPUTE"),
    "tabs": PLAIN.replace("\n           ", "\n\t   "),
    "lower case": PLAIN.lower().replace("'pro' 'max'", "'PRO' 'MAX'"),
    "double quotes": PLAIN.replace("'", '"'),
    "other spellings": PLAIN.replace("A > 5", "(A IS GREATER THAN 5) THEN").replace("0.10", ".1"),
    "no-break spaces": PLAIN.replace("A * ", "A\xa0* "),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "Latin-1": (PLAIN + "      * tarif d'\xe9t\xe9 \x8d\n").encode("latin-1"),
    "a NUL in a comment": PLAIN + "      * \0\n",
    "EUC-JP": (PLAIN + "      * 料金の計算\n").encode("euc_jp"),
    "EBCDIC cards": "".join(line.ljust(80) for line in LINES).encode("cp037"),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_the_way_a_file_is_saved_changes_no_logic_and_no_line(name):
    def logic(text):
        rules = read_logic(text if isinstance(text, bytes) else text.encode(), includes={}).rules
        return [(rule.id, rule.mark, rule.line) for rule in rules]

    assert logic(SAVED_AS[name]) == logic(PLAIN)
    assert len(logic(PLAIN)) == 2


def test_cards_directives_and_comment_entries_are_not_code():
    entry = "       AUTHOR. O'NEIL.\n           MAY COPY THE DATA DIVISION.\n       DATE-WRITTEN. 1/2/99.\n"
    text = "CBL APOST\n" + PLAIN.replace("DEMO.\n", f"DEMO.\n{entry}").replace(
        "END-IF", "END-IF\n       EJECT"
    )
    program = read(text)
    assert (program.author, program.date_written, program.format) == ("O'NEIL", "1/2/99", "fixed")
    assert not program.notes and len(program.rules) == 2


def test_a_directive_switches_the_format():
    program = read("       >>SOURCE FORMAT IS FREE\n" + SAVED_AS["free format"])
    assert (program.format, program.dialect, len(program.rules)) == ("free", "gnucobol", 2)


def test_a_free_copybook_that_is_mostly_indented_keeps_its_long_lines():
    items = "".join(f"        05 F{n} PIC X.\n" for n in range(9))
    copybook = f"    01 REC.\n{items}{'        05 RATE':74}PIC V99.\n".encode()
    (program,) = read_programs(source("ADD RATE TO DUE.", DATA + "    COPY R.").encode(), {"R": copybook}, {})
    assert program.rules[0].reads[1].pic == "V99"


def test_debug_lines_count_only_in_debugging_mode():
    mode = "ENVIRONMENT DIVISION.\nCONFIGURATION SECTION.\nSOURCE-COMPUTER. X WITH DEBUGGING MODE."
    for environment, rules in (("", 0), (mode, 1)):
        text = source("ADD 1 TO A\nGOBACK.", DATA, environment).replace("           ADD", "      D    ADD")
        assert len(read(text).rules) == rules


def test_continued_literals_and_words_are_joined():
    opening = "           MOVE 'AB".ljust(70)
    text = source("GOBACK.").replace(
        "           GOBACK.", f"{opening}\n      -    'CD' TO WS-MES\n      -    SAGE."
    )
    (rule,) = read(text).rules
    assert rule.expression == f"WS-MESSAGE = 'AB{' ' * 53}CD'"
    assert (rule.end_line - rule.line, rule.snippet.count("\n")) == (2, 2)


def test_decimal_comma_and_a_literal_before_a_period():
    comma = "ENVIRONMENT DIVISION.\nSPECIAL-NAMES. DECIMAL-POINT IS COMMA."
    assert lift("COMPUTE DUE = A * 0,15.", DATA, comma).rules[0].expression == "DUE = A * 0.15"
    assert lift("COMPUTE DUE = A * .5.").rules[0].expression == "DUE = A * .5"


def test_japanese_names_take_two_columns_and_get_an_id():
    text = source("計算.\n    ADD 1 TO 金額.", "01 金額 PIC 9.").replace(
        "金額.\n", "金額." + " " * 47 + "TAG00001\n"
    )
    program = read(text.encode("cp932"))
    assert program.rules[0].expression == "金額 = 金額 + 1" and not program.notes
    assert program.rules[0].id.isascii()


def test_copy_names_are_found_outside_comments_literals_and_sql():
    text = source(
        "COPY one OF lib.\nDISPLAY 'COPY NOT'\nEXEC SQL\n  INCLUDE\n  TWO END-EXEC\nCOPY \"dir/three.cpy\"."
    )
    assert copy_names(f"{text}      * COPY NEVER.\n".encode()) == ("DIR/THREE.CPY", "LIB/ONE", "TWO")


def test_a_copied_rule_cites_both_places_and_later_lines_stay_put():
    text = source(
        "COPY FEE REPLACING ==:T:== BY ==WS== RATE BY 0.25.\nADD 1 TO B.", DATA + "    01 WS-FEE PIC 9."
    )
    copied, after = read(text, {"FEE": "*> the fee\n    COMPUTE :T:-FEE = A * RATE\n"}).rules
    assert (copied.expression, copied.line) == ("WS-FEE = A * 0.25", line_of(text, "COPY FEE"))
    assert (copied.copied, copied.snippet.strip()) == (("FEE", 2, 2), "COMPUTE :T:-FEE = A * RATE")
    assert after.line == line_of(text, "ADD 1")


@pytest.mark.parametrize(
    ("replacing", "expression"),
    [
        ("LEADING ==IN-== BY ==OUT-==", "OUT-AMT = OUT-AMT + 1"),
        ("TRAILING ==-AMT== BY ==-SUM==", "IN-SUM = IN-SUM + 1"),
        ("==1 TO\n  IN-AMT== BY ==2 TO A==", "A = A + 2"),
        ("IN-AMT BY B", "B = B + 1"),
        ("==AMT== BY ==B==", "IN-AMT = IN-AMT + 1"),
    ],
)
def test_replacing(replacing, expression):
    (rule,) = lift(f"COPY STEP REPLACING {replacing}.", copybooks={"STEP": "ADD 1 TO IN-AMT."}).rules
    assert rule.expression == expression


def test_replace_holds_until_it_is_switched_off():
    rules = lift("REPLACE ==A== BY ==B==.\nADD 1 TO A.\nREPLACE OFF.\nADD 1 TO A.").rules
    assert [rule.expression for rule in rules] == ["B = B + 1", "A = A + 1"]


def test_a_missing_copybook_lowers_confidence_and_stops_nothing():
    text = source("COMPUTE DUE = RATE * 2.", DATA + "    COPY RATES.")
    with_it, without = read(text, {"RATES": "01 RATE PIC V99."}), read(text)
    assert with_it.rules[0].reads[0] == ("RATE", "V99", 1, "COPY:RATES")
    assert (with_it.rules[0].confidence, without.rules[0].confidence) == (0.9, 0.7)
    assert [note[:2] for note in without.notes] == [
        ("W-COPY-UNRESOLVED", "RATES"),
        ("W-FIELD-UNRESOLVED", "RATE"),
    ]


def test_recursive_copy_ends():
    program = lift("COPY X.", copybooks={"X": "ADD 1 TO A.\nCOPY Y.", "Y": "COPY X."})
    assert len(program.rules) == 1 and notes(program, "W-COPY-RECURSIVE")


def test_copybooks_that_multiply_are_refused():
    copybooks = {f"C{n}": f"COPY C{n + 1}. " * 4 for n in range(20)} | {"C20": "DISPLAY 'x'\n" * 5000}
    with pytest.raises(Unreadable, match="past the limit of 32 MiB"):
        lift("COPY C0.", copybooks=copybooks)


def test_nesting_is_read_up_to_its_limit():
    assert len(lift("IF A > 1\n" * 1000 + "ADD 1 TO B.").rules) == 1001
    with pytest.raises(Unreadable, match="limit of 1,000"):
        lift("IF A > 1\n" * 1001 + "ADD 1 TO B.")
    with pytest.raises(Unreadable, match="limit of 1,000"):
        lift("IF\n" + "(\n" * 1001 + "A > 1\n" + ")\n" * 1001 + "ADD 1 TO B.")


@pytest.mark.parametrize(
    "text",
    [
        "Dear team,\nplease add the new rates to the billing program by Friday, if you can. Thanks.\n",
        "import os\n\nfor name in os.listdir():\n    if name:\n        print(name)\n",
        "<html><body>404 not found</body></html>",
        '{"program-id": "X"}',
    ],
)
def test_text_that_is_not_cobol_is_refused(text):
    with pytest.raises(Unreadable, match="not COBOL"):
        read_programs(text.encode(), {}, {})


@pytest.mark.parametrize("text", ["01 RATE PIC V99.", "CALC.\n    ADD 1 TO A.", "*> nothing yet", "05 NAME."])
def test_a_copybook_holds_no_program(text):
    assert read_programs(fixed(text).encode(), {}, {}) == ()


WORDS = (PROJECT / "examples/cobol/BILLING.cbl").read_text().partition("PROCEDURE DIVISION.")[2].split()
MORE = (
    "EXEC SQL CICS END-EXEC ( ) : . GO ALTER SEARCH ALL ALSO SECTION CALL STRING INTO SORT FUNCTION OF ELSE"
)


@given(st.lists(st.sampled_from(WORDS + MORE.split() * 2), max_size=60))
def test_any_run_of_words_is_read(words):
    logic = read_logic(source("\n".join(["CONTINUE", *words])).encode(), includes={})
    assert len({rule.id for rule in logic.rules}) == len(logic.rules)


@pytest.mark.parametrize("opening", ["EVALUATE A WHEN 1", "ADD 1 TO A ON SIZE ERROR"])
def test_arms_and_phrases_count_toward_the_nesting_limit(opening):
    with pytest.raises(Unreadable, match="nest deeper"):
        read(source(f"{opening}\n" * 1001 + "MOVE 1 TO A."))
