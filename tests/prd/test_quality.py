import pytest

from ruleward.model.errors import Unreadable
from ruleward.readers.prd.companions import read_quality_report, read_scenario_set
from tests.prd.reading import read


@pytest.mark.parametrize(
    ("sentence", "phrases", "ambiguous"),
    [
        ("It MUST be fast and user-friendly", ["fast", "user-friendly"], True),
        ("It MUST respond quickly to a search", ["quickly"], True),
        ("It MUST handle many users, etc", ["many", "etc"], True),
        ("Errors SHOULD be handled appropriately", ["appropriately"], True),
        ("It MUST keep 3 copies for TBD", ["TBD"], True),
        ("It MUST return an appropriate HTTP status code", ["appropriate"], False),
        ("It MUST respond quickly, within 200 ms", [], False),
        ("It MUST show how many seats are left", [], False),
        ("It MUST open as soon as the rent is paid", [], False),
        ('It MUST show "Good morning"', [], False),
    ],
)
def test_vague_phrases(sentence, phrases, ambiguous):
    (clause,) = read(sentence).clauses
    assert ([vague.phrase for vague in clause.vague], clause.ambiguous) == (phrases, ambiguous)


def test_the_score_explains_itself():
    document = read(
        "It MUST be fast.\n\nIt MUST lock.\n\nIt MUST log names, dates, sums, etc.\n\nIt MUST beep."
    )
    assert document.testability == 70
    assert document.testability_notes == (
        "1 of 4 rules is too vague to test",
        "1 of 4 rules is testable, with a vague phrase",
        'line 1: "fast": give a time, such as "within 2 seconds"',
        'line 5: "etc": list every case',
    )


def test_drafts_do_not_lower_the_score():
    assert read("It MUST be fast. <!-- ruleward: draft -->\n\nIt MUST lock.").testability == 100


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("- Testability Score: 41/100", 41),
        ("**Testability score:** **59.9** / 100", 59),
        ("Testability Score: 7/10", 70),
        ("## Testability score\n\n**52**/100", 52),
        ("| Name | Value | Bar |\n|-|-|-|\n| `testabilityScore` | **87** | ≥ 60 |", 87),
        ("A testability score < 60 blocks.\n\nTestability Score: 75", 75),
        ("```\nTestability Score: 1/100\n```", None),
    ],
)
def test_an_outside_score(text, score):
    assert read_quality_report(text.encode()).score == score


def test_an_impossible_score_is_refused():
    with pytest.raises(Unreadable, match="between 0 and 100"):
        read_quality_report(b"Testability Score: 410/100")


def test_an_outside_report_names_its_document_and_its_findings():
    report = read_quality_report(
        b"- **PRD path**: `docs/My PRD.md`\n- Ambiguities Found: 2\n\n### Ambiguities\n"
        b'- AMB-1, WD-2: "promptly". Suggestion: "within 2 seconds", like WD-1\n'
        b'- "a fair fee" has no number\n\n### Conflicts\n- WD-3 and WD-4\n'
    )
    assert report.document == "docs/My PRD.md"
    assert report.flagged == (("promptly", "WD-2", 5), ("a fair fee", "", 6))


def test_a_report_may_name_its_document_in_its_title():
    assert read_quality_report("# PRD Quality Report — docs/prd.md".encode()).document == "docs/prd.md"
    assert read_quality_report("# PRD Quality Report — shop".encode()).document == ""


def test_a_clean_report_flags_nothing():
    assert read_quality_report(b"## Ambiguity filter (0 findings)\n\nNone. WD-1 is clear.").flagged == ()


def test_scenarios():
    text = """# Set
### SC-042 - Over the limit
- **Maps to**: WD-1, `002-refunds/FR-001` + INV-DOOR-SHUT
### SC-043: Unmapped
## Notes
Maps to: WD-9
"""
    assert read_scenario_set(text.encode()) == (
        ("SC-042", ("WD-1", "002-refunds/FR-001", "INV-DOOR-SHUT"), 2),
        ("SC-043", (), 4),
    )
