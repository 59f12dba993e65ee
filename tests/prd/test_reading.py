"""Layout, encodings and bad input."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleward.model.errors import Unreadable
from ruleward.readers.prd.document import explain_lines, read_document
from tests.prd.reading import fields, rules

TEXT = '# Café\n\n- **WD-1** (P0) A clerk can\'t pay "cash" when the total exceeds 500 EUR.\n'


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("'", "’").replace('"cash"', "“cash”").encode("cp1252"),
        TEXT.replace(" ", "\u00a0").encode(),
        TEXT.replace("WD-1", "WD\u20111").replace("clerk", "cl\u200berk").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(data):
    (clause,), (clean,) = read_document(data).clauses, read_document(TEXT.encode()).clauses
    assert clause._replace(statement="") == clean._replace(statement="")


SENTENCE = "The system MUST NOT refund an order when it is older than 30 days, unless a clerk agrees".split()


@given(
    st.lists(
        st.tuples(st.sampled_from(["{}", "**{}**", "*{}*", "_{}_", "[{}](x_y)"]), st.booleans()),
        min_size=len(SENTENCE),
    )
)
def test_reflowing_and_emphasis_change_nothing(styles):
    text = "".join(
        form.format(word) + ("\n" if wrap else "  ")
        for word, (form, wrap) in zip(SENTENCE, styles, strict=False)
    )
    assert rules(text) == rules(" ".join(SENTENCE))


def test_the_quote_is_exact_and_the_normal_form_is_plain():
    text = "- **FR-1:** It **MUST** keep `a_b*c`\n  and [CAT-*](x) &lt; 2*3. Then it MAY stop."
    assert fields(text, "statement", "normalized", "line", "end_line")[0] == (
        "It **MUST** keep `a_b*c` and [CAT-*](x) &lt; 2*3.",
        "It MUST keep a_b*c and CAT-* < 2*3",
        1,
        2,
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> other\n", "conflict"),
        (b"\x81\x8d\x00\xff\xfe\x00", "text"),
        (b"- " * 201 + b"It MUST lock.", "limit of 200"),
        (b"> " * 50_000 + b"It MUST lock.", "limit of 200"),
    ],
    ids=["conflict", "binary", "list", "quote"],
)
def test_refusals(data, cause):
    with pytest.raises(Unreadable) as refusal:
        read_document(data)
    assert cause in refusal.value.cause


def test_a_rule_at_the_limit_of_nesting_is_read():
    assert rules("- " * 200 + "It MUST lock.") == ["It MUST lock"]


def test_each_line_is_explained():
    text = (
        "---\ntitle: A\n---\n## Goals\nIt must grow.\n## Rules\nIt MUST lock. Why?\n```\nx\n```\n<!-- y -->\n"
    )
    assert [(d.line, d.taken, d.reason) for d in explain_lines(text.encode())] == [
        (1, False, "it is front matter"),
        (4, False, "it is a heading"),
        (5, False, 'it stands under "Goals", a section that holds no rules, and has no requirement keyword'),
        (6, False, "it is a heading"),
        (7, True, "it has an upper-case requirement keyword"),
        (7, False, "it is a question"),
        (8, False, "it is code"),
        (11, False, "it is a comment"),
    ]


SCRAPS = [
    *(
        "\n",
        "\n",
        "\n\n",
        "\n- ",
        "\n  - ",
        "\n1. ",
        "\n## ",
        "\n> ",
        "\n|-|-|\n",
        "\n---\n",
        "\n```\n",
        "  \n",
    ),
    *'| | ** * _ ~~ ` " ( ) [ ] : ; , . ? — <br> <tr> <td> <table> <!-- --> \\ & é'.split(),
    *"FR-1 UC-2 (P0) Priority: High ID: Rules Scenario: Goals Description Given 5 $10 1,5 -".split(),
    *"The system it MUST not can shall and but when if then only no is to exceeds fast following".split(),
    "<!-- ruleward: draft -->",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SCRAPS), max_size=30).map(" ".join))
def test_any_text_is_read_and_explained_alike(text):
    clauses = read_document(text.encode()).clauses
    taken = {(d.line, d.end_line, d.text) for d in explain_lines(text.encode()) if d.taken}
    assert {(c.line, c.end_line, c.statement) for c in clauses} == taken
    assert all(1 <= c.line <= c.end_line <= text.count("\n") + 1 for c in clauses)


@pytest.mark.parametrize("note", ["✅", "Added in v2.", "(Legal, 2024)"])
def test_a_note_after_a_rule_is_no_second_rule(note):
    assert rules(f"- **A-1** (P0) The shop MUST reject a late order. {note}") == [
        "The shop MUST reject a late order"
    ]


def test_a_line_of_endless_list_markers_is_refused():
    with pytest.raises(Unreadable, match="limit of 200"):
        rules("- " * 500_000 + "It MUST lock.")
