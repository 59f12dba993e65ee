import pytest

from ruleward.model.errors import Unreadable
from tests.prd.reading import fields, read, rules

RULE = "The door MUST lock"


@pytest.mark.parametrize(
    ("line", "rule_id", "tag"),
    [
        ("**FR-001**: {}.", "FR-001", None),
        ("**FR1:** {}.", "FR1", None),
        ("[FR-1] {}.", "FR-1", None),
        ("EC-1: {}.", "EC-1", None),
        ("(R1) {}.", "R1", None),
        ("`REQ-AUTH-001` {}.", "REQ-AUTH-001", None),
        ("**INV-DOOR-SHUT** — {}.", "INV-DOOR-SHUT", None),
        ("[x] FR-1.2. {}.", "FR-1.2", None),
        ("{} (FR-7).", "FR-7", None),
        ("**WD-1** (P0) {}.", "WD-1", "P0"),
        ("[P2] **WD-1** {}.", "WD-1", "P2"),
        ("**WD-1 [Should]:** {}.", "WD-1", "P1"),
        ("**P0**: {}.", None, "P0"),
        ("{}. (Priority: Medium)", None, "P2"),
        ("{} — **Priority: Critical**", None, "P0"),
        ("{} [Could have]", None, "P2"),
        ("{}.\n  - Priority: Low", None, "P3"),
    ],
)
def test_ids_and_tags_are_no_part_of_the_rule(line, rule_id, tag):
    assert fields("- " + line.format(RULE), "author_id", "tag", "normalized") == [(rule_id, tag, RULE)]


@pytest.mark.parametrize(
    "line",
    [
        "SHA-256 MUST be used",
        "FR-1 and FR-2 MUST both hold",
        "FR1-FR6: Each MUST hold",
        "FR-1 requires that a door MUST lock",
        "A new order MUST be in its first state (Draft)",
        "B2B: An order MUST have a buyer",
        "S3 Buckets MUST be private",
        "It MUST show the level (high)",
        "It MUST offer levels (High, Low)",
        "It MUST lock (Phase 1)",
    ],
)
def test_what_only_looks_like_an_id_or_a_tag(line):
    assert fields(f"- {line}.", "author_id", "tag", "normalized") == [(None, None, line)]


def test_a_sentence_may_start_in_lower_case_and_end_in_a_priority():
    assert fields("- FR-1 iOS tickets MUST default to `P2`.", "author_id", "tag", "normalized") == [
        ("FR-1", None, "iOS tickets MUST default to P2")
    ]


def test_a_tag_after_a_title():
    text = "- **FR-1 Door (P1):** The door MUST lock."
    assert fields(text, "tag", "normalized", "actor") == [("P1", f"Door: {RULE}", "The door")]


def test_the_nearest_tag_wins():
    text = """
        ---
        priority: low
        ---
        A MUST a.
        ## Must have
        - B MUST b.
        - (P2) C MUST c.
        ## Doors (REQUIRED)
        D MUST d.
    """
    assert fields(text, "tag") == ["P3", "P0", "P2", "P3"]


def test_the_parts_of_an_item_share_a_unit_and_those_of_a_heading_do_not():
    text = """
        ## UC-7: Cancel (P0)
        - A MUST a. B MUST b.
        - C MUST c.
        - **WD-1** D MUST d and MUST e.
          - F MUST f.
    """
    assert fields(text, "unit", "author_id", "grouped") == [
        *[(0, "UC-7", True)] * 2,
        (1, "UC-7", True),
        *[(2, "WD-1", False)] * 3,
    ]


def test_an_id_in_the_front_matter_names_the_document():
    document = read('---\nid: "UC-9"\ntitle: Doors\ntags:\n  - a\n---\nIt MUST lock.')
    assert (document.own_id, document.title) == ("UC-9", "Doors")
    assert [(c.author_id, c.grouped, c.line) for c in document.clauses] == [("UC-9", True, 7)]


@pytest.mark.parametrize(
    ("second", "lines"),
    [
        ("- **FR-1** The door MUST beep.", [2, 3]),
        ("## More\n- **FR-1** The door MUST lock after 6 seconds.", [2, 4]),
        ("## More\n| ID | Rule |\n|-|-|\n| FR-1 | Rent MUST be paid daily. |", [2, 6]),
        ("## Recap\n| ID | Rule |\n|-|-|\n| FR-1 | Door locking |", [2]),
        ("## Recap\n- FR-1: Epic 2", [2]),
        ("## Recap\n- FR-1: The door MUST lock after 5 seconds.", [2]),
    ],
)
def test_only_a_second_definition_gives_an_id_a_second_line(second, lines):
    assert fields(f"## Doors\n- **FR-1** The door MUST lock after 5 seconds.\n{second}", "id_line") == lines


def states(text):
    return {clause.actor: clause.state for clause in read(text).clauses}


@pytest.mark.parametrize(
    ("text", "drafts"),
    [
        ("---\nruleward: draft\n---\nA MUST a.\n\nB MUST b.", "AB"),
        ("**Status**: Draft\n\nA MUST a.\n\nB MUST b.", ""),
        ("- A MUST a. <!-- ruleward: draft -->\n- B MUST b.", "A"),
        ("- A MUST a.\n  <!-- ruleward: draft -->\n- B MUST b.", "A"),
        ("- A MUST a.\n<!-- ruleward: draft -->\n- B MUST b.\n- C MUST c.", "B"),
        ("A MUST a.\n<!-- Ruleward: Draft, until May -->\n\nB MUST b.", "A"),
        ("## One <!-- ruleward: draft -->\nA MUST a.\n### Deep\nB MUST b.\n## Two\nC MUST c.", "AB"),
        ("## One\n<!-- ruleward: draft -->\n- A MUST a.\n- B MUST b.\n## Two\nC MUST c.", "AB"),
        ("## One\nA MUST a.\n\n<!-- ruleward: draft -->\n## Two\nB MUST b.", "B"),
        ("| Rule |\n|-|\n| A MUST a. <!-- ruleward: draft --> |\n| B MUST b. |", "A"),
        ("A MUST show `<!-- ruleward: draft -->`.", ""),
    ],
)
def test_what_a_mark_governs(text, drafts):
    found = states(text)
    assert len(found) == text.count("MUST")
    assert "".join(actor for actor, state in found.items() if state == "draft") == drafts


@pytest.mark.parametrize(
    "text",
    [
        "- ~~A MUST a.~~",
        "- **WD-1** ~~A MUST a.~~ Dropped in May.",
        "- ~~WD-1~~ A MUST a.",
        "- <del>A MUST a.</del>",
        "- **WD-1** (superseded by WD-2) A MUST a.",
        "A MUST a. <!-- ruleward: superseded -->",
        "---\nstatus: superseded\n---\nA MUST a.",
        "## ~~Old~~\nA MUST a.",
    ],
)
def test_retired(text):
    assert states(text) == {"A": "retired"}


def test_struck_words_leave_a_live_rule():
    assert fields("It MUST cap at ~~500~~ 300 EUR.", "normalized", "state") == [
        ("It MUST cap at 300 EUR", "active")
    ]


def test_an_author_has_the_last_word():
    text = "## Out of scope\nTuesday is free. <!-- ruleward: rule -->\n\n## Rules\nA MUST a. <!-- ruleward: ignore -->"
    assert fields(text, "statement", "confidence") == [("Tuesday is free.", 1.0)]
    assert rules("<!-- ruleward: not a rule -->\nA MUST a.") == []


def test_a_misspelt_mark_is_refused_with_its_line():
    with pytest.raises(Unreadable) as refusal:
        read("# A\n\nA MUST a. <!-- ruleward: drat -->")
    assert (refusal.value.line, "drat" in refusal.value.cause, "draft" in refusal.value.fix) == (
        3,
        True,
        True,
    )
