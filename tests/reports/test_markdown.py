"""business-rules.md and semantic-gaps.md."""

import re
import shutil

import cmarkgfm
import pytest

from tests.reports.samples import BANK, HOSTILE, JUNIT
from tests.support import PROJECT


@pytest.fixture(autouse=True)
def fixed_time(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")


def written(repo, *args):
    done = repo.run("report", "--out", "out", *args)
    assert done.code == 0, done.err
    return repo.read("out/business-rules.md"), repo.read("out/semantic-gaps.md")


def section(text, title):
    return text.split(f"\n## {title}\n")[1].split("\n## ")[0]


def test_the_catalog_has_a_summary_a_table_and_details(repo):
    catalog, _ = written(repo.commit(BANK))
    assert catalog.startswith(
        "# Business Rules Catalog — 2023-11-14T22:13:20Z\n\n<!-- @generated-by ruleward -->\n"
    )
    assert section(catalog, "Summary").splitlines() == [
        "- PRD: docs/prd.md",
        "- Rules extracted: 7",
        "- P0: 4  P1: 2  P2: 1  P3: 0",
        "- Duplicates merged: 1",
        "- Ambiguity-filtered: 1",
        "- Drafts, listed but not gated: 1",
    ]
    rows = section(catalog, "Rules").splitlines()
    assert rows[0] == "| id | priority | normalized | source |"
    assert rows[2].startswith(
        "| WD-1 | P0 | The system MUST reject a withdrawal WHEN the amount exceeds 500 EUR | §"
    )
    assert rows[5].count("§") == 2, "a merged rule has both its places"
    assert rows[-1].startswith("| WD-10 | P1 (draft) |")
    detail = dict(re.findall(r"- \*\*(.+?)\*\*: (.*)", catalog.split("### WD-1 — ")[1].split("###")[0]))
    assert list(detail)[:6] == ["Statement", "Actor", "Action", "Condition", "Evidence", "Related scenarios"]
    assert detail["Condition"] == "the amount exceeds 500 EUR"
    assert detail["Tests"] == "`test_wd_1_refuses_a_large_withdrawal` (tests/test_cash.py:4, live)"
    assert re.search(r'docs/prd.md:10: .*\n  - "user-friendly": \w+', section(catalog, "Filtered"))


def test_the_gaps_explain_every_finding_that_check_has(repo):
    _, gaps = written(repo.commit(BANK))
    assert gaps.startswith(
        "# Semantic Gap Report — 2023-11-14T22:13:20Z\n\n<!-- @generated-by ruleward -->\n"
    )
    assert section(gaps, "Summary").splitlines()[:4] == [
        "- Verdict: BLOCKED",
        "- criticalGaps: 2",
        "- uncovered P0: 1  |  contradicted: 1",
        "- weak: 1  |  orphan: 1",
    ]
    assert re.findall("#### (.*)", section(gaps, "Critical Gaps (gate-blocking)")) == [
        "blocker: WD-3",
        "blocker: WD-2",
    ]
    rest = section(gaps, "Weak / Orphan / Uncovered (non-blocking)")
    assert re.findall("^### (.*)", rest, re.M) == ["weak (1)", "orphan (1)", "uncovered (2)"]
    fields = ["finding", "why", "impact", "confidence", "evidence", "mitigation"]
    assert re.findall(r"^- \*\*(\w+)\*\*: \S", gaps, re.M) == fields * len(repo.check().found)


def test_both_show_an_excused_rule(repo):
    for text in written(repo.commit(BANK)):
        assert "| WD-7 | P2 | checked by the auditor | 2999-01-31 |" in section(text, "Excused")


def test_repository_text_stays_text(repo):
    for text in written(repo.commit(HOSTILE)):
        html = cmarkgfm.github_flavored_markdown_to_html(text, cmarkgfm.Options.CMARK_OPT_UNSAFE)
        assert "&lt;/script&gt;&lt;img src=x onerror=window.ran=1&gt; | [a](b)" in html
        assert not {"img", "a", "i", "script"} & set(re.findall(r"<(\w+)", html))
        assert {row.count("<td") for row in html.split("<tr>")[1:]} == {0, 4}


def test_results_show_beside_the_rule(repo):
    catalog, gaps = written(repo.commit(BANK).write({"junit.xml": JUNIT}), "--junit", "junit.xml")
    assert "**Status**: Not covered\n- **Tests**: `test_wd_1_refuses_a_large_withdrawal`" in catalog
    assert re.findall(r"test_cash.py:\d+, ([\w ]+)\)", catalog) == ["failed", "passed", "skipped", "not run"]
    assert "WD-5" in section(gaps, "Needs Review")


def test_a_change_shows_what_it_inherited_and_what_it_accepts(repo):
    repo.commit(BANK).stage({"ruleward.yaml": ("priorities:", "inherited: warn\npriorities:")})
    assert repo.run("ack", "ruleward.yaml", "--why", "old debt").code == 0
    _, gaps = written(repo.stage(), "--staged")
    assert section(gaps, "Critical Gaps (gate-blocking)") == "None.\n"
    assert "#### warning: WD-3 (inherited)" in gaps
    assert section(gaps, "Acknowledged in This Change") == "- `gate-weakened` for ruleward.yaml: old debt\n"


def test_parts_that_share_an_id_keep_their_own_status(repo):
    rule = "- **A-1** The system MUST reject a refund when the amount exceeds 5 EUR.\n"
    files = {
        f"{part}/{name}": text for part in "ab" for name, text in (("ruleward.yaml", ""), ("prd.md", rule))
    }
    test = "def test_a_1():\n    assert refund(amount=6).rejected\n"
    catalog, _ = written(repo.commit(files | {"b/test_b.py": test}))
    assert re.findall(r"\*\*Status\*\*: (.*)", catalog) == ["Not covered", "Covered"]


def test_a_semantics_file_adds_owners_and_diagrams(repo):
    shutil.copytree(PROJECT / "examples/semantics", repo.root, dirs_exist_ok=True)
    catalog, _ = written(repo.commit())
    assert "- **Owner**: " in section(catalog, "Detail")
    assert "```mermaid\nstateDiagram-v2\n" in section(catalog, "Workflows")


def test_a_refused_document_is_reported_though_there_are_no_rules(repo):
    catalog, gaps = written(
        repo.commit({"prd.md": "<<<<<<< ours\nA MUST b.\n=======\nA MUST c.\n>>>>>>> theirs\n"})
    )
    assert "- Rules extracted: 0" in catalog
    assert "### unreadable (1)" in section(gaps, "Critical Gaps (gate-blocking)")


def test_a_header_is_not_passed_off_as_one_of_the_files_tests(repo):
    header = {
        "tests/test_print.py": '"""Printing.\n\nCovers WD-4."""\n\n\ndef test_ink():\n    assert ink().full\n'
    }
    catalog, _ = written(repo.commit(BANK | header))
    assert "Weakly covered\n- **Tests**: `test_print.py` (tests/test_print.py:3, live)" in catalog


def test_a_source_names_its_document_when_there_are_several(repo):
    rule = "# Limits\n\nThe system MUST reject a refund above 500 EUR.\n"
    repo.commit({"a-prd.md": rule, "b-prd.md": rule}).run("report", "--out", "out")
    assert "| a-prd.md §Limits ¶1; b-prd.md §Limits ¶1 |" in repo.read("out/business-rules.md")
