import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleward.model.errors import Unreadable
from ruleward.model.limits import FILE_BYTES
from ruleward.readers.grl.rules import read_grl


def read(text):
    return read_grl(text.encode())


def doing(statement):
    return f"rule Fee {{ when Cart.Open then {statement} }}"


@pytest.mark.parametrize(
    "text",
    [
        " // nothing here\n/* nor here */",
        "Rule Fee 'it''s \\z' SALIENCE - 010 { When False Then Done(); }",
        "rule Fee salience -2147483648 {when 1then 2;}rule fee{when nil then x=1;}",
        "rule 送料 { when Größe.ü_1 then é·x = 1; }",
        doing('Cart.Add(/* a */ 1, // b\n "two\nlines");'),
        doing("Cart.Lines[0][Key()].Price *= -.5e-3 + 0X.8P1 - 017 % 0xfF & 2 | 1;"),
        doing("x = !(a || !!b) && !c.D()[1] != (((1)));"),
        doing("x = -9223372036854775808; x = 1e-999; x = E5 + e - 1 + pe-1;"),
        doing(r"""x = "\t\\\"\x41\101\u00e9\U0001F600'" + '\'"';"""),
        doing('"text".Len(); 1.e3; !Cart.Open;'),
    ],
)
def test_what_grule_loads_is_accepted(text):
    assert read(text).fault is None


@pytest.mark.parametrize(
    ("text", "mark", "says"),
    [
        ("package shop", "package", "only rules and comments"),
        ("rule late-fee { when true then x; }", "-", "letters, digits"),
        ("rule Then { when true then x; }", "Then", "keyword"),
        ("rule Fee salience 0x80000000 { when true then x; }", "0x80000000", "int32"),
        ("rule Fee salience +1 { when true then x; }", "+", "whole number"),
        ("rule Fee { when a = 1 then x; }", "=", "`==`"),
        ("rule Fee { when a or b then x; }", "or", "`||`"),
        ("rule Fee { when a; then x; }", ";", "Remove the `;`"),
        ("rule Fee { when a then }", "}", "Add a statement"),
        (doing("Cart.nil = 1;"), "nil", "keyword"),
        (doing("Cart.Add(1,);"), ")", "trailing comma"),
        (doing("Cart.Line().Price = 1;"), "=", "assigned to"),
        (doing("!x = 1;"), "=", "assigned to"),
        (doing("x = !!(a);"), "(", "expected a value"),
        (doing("x = -y;"), "-", "0 - x"),
        (doing("x = Cart.E-10;"), "E-10", "E - 10"),
        (doing("x = 09;"), "09", "not a number"),
        (doing("x = 2.;"), "2.", "not a number"),
        (doing("x = 1_000;"), "_", "separators"),
        (doing("x = 0x8000000000000000;"), "0x8000000000000000", "int64"),
        (doing(f"x = {'9' * 5000};"), "9" * 80, "int64"),
        (doing("x = 0x1p9999;"), "0x1p9999", "float64"),
        (doing(r'x = "a\w";'), r"\w", r"\\w"),
        (doing(r'x = "\400";'), r"\4", "escape"),
        (doing(r'x = "\ud800";'), r"\ud800", "escape"),
        (doing("x = 'it''s';"), "''", "doubled"),
        (doing("x = “a”;"), "“", "straight quotes"),
        (doing("x =\u00a01;"), "\u00a0", "U+00A0"),
        (doing("# note\n x;"), "#", "`//`"),
        (doing('x = "open;'), '"', "never closed"),
        (doing("x; /* open"), "/*", "never closed"),
    ],
    ids=lambda value: value[:50],
)
def test_what_grule_refuses_gets_a_place_a_cause_and_a_fix(text, mark, says):
    fault = read(text).fault
    assert fault.mark == mark
    assert text.split("\n")[fault.line - 1][fault.column - 1 :].startswith(mark)
    assert says in f"{fault.cause} {fault.fix}"


def test_a_missing_semicolon_is_placed_where_it_belongs():
    fault = read("rule Fee {\n when true\n then\n  Log('a')\n\n  Log('b');\n}").fault
    assert (fault.line, fault.column, fault.quote, fault.fix) == (4, 11, "Log('a')", "Add `;` here.")


def test_a_name_used_twice_in_a_file_names_the_first_use():
    fault = read(f"{doing('x;')}\n\n{doing('y;')}").fault
    assert (fault.line, fault.cause) == (3, "the rule name Fee is already used on line 1")


def test_a_broken_file_keeps_the_names_of_its_rules():
    file = read("rule A { when true then x }\nrule B { when true then x;\nrule C { when true then x; }")
    assert ([rule.name for rule in file.rules], file.fault.rule) == (["A", "B", "C"], "A")


@pytest.mark.parametrize(
    "text",
    [
        ';; one rule per room\nrule "Lights on" { when a then b; }\nrule "Lights off" { when c then d; }',
        "rule Lights salience 5 no-loop { when a then b; }",
        "defmodule ROOMS { export: all }",
    ],
)
def test_another_dialect_is_named_as_such(text):
    fault = read(text).fault
    assert "another engine's dialect" in fault.cause
    assert "`exclude`" in fault.fix


def test_one_quoted_name_among_bare_ones_is_no_dialect():
    assert "expected the rule's name" in read(doing("x;") + ' rule "B" { when a then b; }').fault.cause


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_change_nothing(ending):
    text = "// fees\nrule Fee {\n when true\n then Log('a');\n}\n"
    assert read(text.replace("\n", ending)) == read(text)


@pytest.mark.parametrize(("encoding", "says"), [("utf-8-sig", "byte order mark"), ("utf-16", "UTF-16")])
def test_an_encoding_that_grule_refuses_is_a_fault(encoding, says):
    file = read_grl(doing("x;").encode(encoding))
    assert says in file.fault.cause
    assert [rule.name for rule in file.rules] == ["Fee"]


def test_windows_1252_loads_as_it_does_in_grule():
    assert read_grl(doing("Log('café');").encode("cp1252")).fault is None


def test_meaning_ignores_layout_comments_and_description():
    def meaning(text):
        return read(text).rules[0].meaning

    plain = meaning("rule A { when x > 1 then y; }")
    assert plain == meaning('RULE A "new words" {\n WHEN x>1 // why\n THEN y ; }')
    assert plain != meaning("rule A { when x > 2 then y; }")
    assert plain != meaning("rule A salience 1 { when x > 1 then y; }")


def test_nesting_up_to_the_limit_and_long_chains_are_read():
    assert read(doing("f(" * 200 + "1" + ")" * 200 + ";")).fault is None
    assert read(doing("x = " + "!" * 5000 + "a" + ".b" * 5000 + " + 1" * 5000 + ";")).fault is None


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (doing("x = " + "(" * 5000).encode(), "nests deeper"),
        (b" " * (FILE_BYTES + 1), "over the limit"),
        (b"<<<<<<< ours\nrule A\n=======\nrule B\n>>>>>>> theirs\n", "conflict"),
        (b"\x7fELF\x02\x01\x01\x00\x00\x00\x03", "not text"),
    ],
    ids=["deep", "large", "conflict", "binary"],
)
def test_input_that_cannot_be_judged_is_refused(data, says):
    with pytest.raises(Unreadable, match=says):
        read_grl(data)


@given(st.data())
def test_any_damage_gives_a_fault_inside_the_file_or_none(data):
    text = 'rule A "d" salience 1 {\n when !(a.B(1, "x")[0] > -2.5)\n then c.D += e; }'
    start = data.draw(st.integers(0, len(text)))
    text = (
        text[:start]
        + data.draw(st.text("\"'\\/*.(){};-e0 \né", max_size=3))
        + text[start + data.draw(st.integers(0, 80)) :]
    )
    if fault := read(text).fault:
        assert 1 <= fault.column <= len(text.split("\n")[fault.line - 1]) + 1
        assert fault.quote and fault.fix


def test_a_large_file_is_refused_for_nesting_only_outside_strings():
    brackets = "(" * 400_000
    assert not read_grl(f'rule R {{ when true then Log("{brackets}"); }}'.encode()).fault
    with pytest.raises(Unreadable, match="nests deeper"):
        read_grl(f"rule R {{ when {brackets}".encode())
