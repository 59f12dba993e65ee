import pytest

from tests.gate.samples import BANK, LIMIT, LIMIT_TEST, PRD, found
from tests.support import ruleward


def test_a_covered_catalog_is_approved(bank):
    run = bank.check()
    assert (run.code, run.verdict, found(run)) == (0, "APPROVED", [])
    assert run.json["summary"] == {"rules": 2, "covered": 2, "p0": 1, "p0Covered": 1}


def test_an_untested_p0_rule_blocks_and_says_how_to_fix_it(bank):
    run = bank.write({"tests/test_limit.py": None}).check()
    finding = run.finding("uncovered")
    assert (run.code, run.verdict, run.json["criticalGaps"]) == (1, "BLOCKED", 1)
    assert (finding["rule"], finding["path"], finding["line"]) == ("WD-1", "docs/prd.md", 5)
    assert LIMIT in finding["evidence"][0]["quote"]
    assert "cites WD-1" in finding["mitigation"] and "500 EUR" in finding["mitigation"]
    assert finding["why"] and finding["impact"] and finding["confidence"] == 1


@pytest.mark.parametrize("tag, severity", [("P1", "warning"), ("P2", "info"), ("P3", "info")])
def test_lower_priorities_never_block(repo, tag, severity):
    run = repo.write({"prd.md": f"- **WD-1** ({tag}) {LIMIT}\n"}).check()
    assert (run.verdict, run.finding("uncovered")["severity"]) == ("APPROVED", severity)
    assert "cannot block yet" in run.json["notes"][0]


def test_a_skipped_test_is_named_as_the_thing_to_mend(bank):
    run = bank.write({"tests/test_limit.py": "import pytest\n@pytest.mark.skip\n" + LIMIT_TEST}).check()
    assert run.verdict == "BLOCKED"
    assert "Let `test_over_the_limit` run again" in run.finding("uncovered")["mitigation"]


@pytest.mark.parametrize("tolerance, allowed", [("low", 0), ("medium", 3), ("high", 6)])
def test_the_budget(bank, tolerance, allowed):
    def with_orphans(count):
        cited = " ".join(f"WD-{90 + number}" for number in range(count))
        return bank.write({"tests/test_limit.py": LIMIT_TEST.replace("WD-1", f"WD-1 {cited}")})

    bank.write({"ruleward.yaml": f"risk_tolerance: {tolerance}\n"})
    assert with_orphans(allowed).check().verdict == "APPROVED"
    over = with_orphans(allowed + 1)
    assert (over.check().verdict, over.check().code) == ("NEEDS_REVISION", 0)
    assert over.check("--fail-on", "needs-revision").code == 1


def test_old_debt_blocks_unless_the_ratchet_is_on(bank):
    bank.commit({"tests/test_limit.py": None}).stage({"NOTES.txt": "x"})
    assert bank.check("--staged").verdict == "BLOCKED"
    run = bank.commit({"ruleward.yaml": "inherited: warn\n"}).stage({"NOTES.txt": "y"}).check("--staged")
    finding = run.finding("uncovered")
    assert (run.verdict, run.json["criticalGaps"]) == ("APPROVED", 0)
    assert (finding["severity"], finding["inherited"]) == ("warning", True)


def test_plain_check_applies_the_full_contract_and_says_what_the_ratchet_lets_through(bank):
    run = bank.commit({"tests/test_limit.py": None, "ruleward.yaml": "inherited: warn\n"}).check()
    assert run.verdict == "BLOCKED"
    assert "ratchet" in run.json["notes"][0]


@pytest.mark.parametrize(
    "change, verdict",
    [
        (("## Rules\n", "## Rules\n\nSome background.\n"), "APPROVED"),
        (("500 EUR", "900 EUR"), "BLOCKED"),
        (("(P1)", "(P0)"), "BLOCKED"),
    ],
)
def test_debt_is_inherited_only_while_the_rule_stays_as_it_was(repo, change, verdict):
    repo.commit({"docs/prd.md": PRD, "ruleward.yaml": "inherited: warn\n"}).stage({"docs/prd.md": change})
    assert repo.check("--staged").verdict == verdict


def test_an_unreadable_document_is_never_inherited(bank):
    bank.commit({"ruleward.yaml": "inherited: warn\n", "docs/b-prd.md": b"\x00\x81\x8d\xff"})
    assert bank.stage({"NOTES.txt": "x"}).check("--staged").verdict == "BLOCKED"


def test_a_draft_is_listed_and_not_gated(repo):
    repo.write({"prd.md": f"---\nruleward: draft\n---\n- **WD-1** (P0) {LIMIT}\n"})
    assert (repo.check().verdict, repo.check().found) == ("APPROVED", [])
    assert repo.run("rules", "--format", "json").json["rules"][0]["state"] == "draft"


def test_a_status_column_can_draft_and_retire(repo):
    rows = [
        f"| WD-{n} | The bank MUST refuse loan type {n}. | P0 | {s} |"
        for n, s in enumerate(["Idea", "Gone"], 1)
    ]
    repo.write({"prd.md": "\n".join(["| ID | Requirement | Priority | Status |", "|-|-|-|-|", *rows])})
    assert found(repo.check()) == ["uncovered WD-1", "uncovered WD-2"]
    repo.stage({"ruleward.yaml": "statuses: {draft: [idea], superseded: [GONE]}\n", "test_a.py": LIMIT_TEST})
    run = repo.write({"test_a.py": ("WD-1", "WD-2")}).check()
    assert found(run) == ["orphan WD-2"] and "retired" in run.finding("orphan")["finding"]


SLOGANS = "# App\n\nThe app MUST be fast.\n\nThe app MUST be intuitive.\n\nErrors SHOULD be handled appropriately.\n"


def test_a_document_of_slogans_is_refused_with_one_finding(repo):
    run = repo.write({"prd.md": SLOGANS}).check()
    assert (run.verdict, run.found) == ("BLOCKED", ["unready-prd"])
    listing = repo.run("rules", "--format", "json").json
    assert (len(listing["rules"]), len(listing["filtered"])) == (0, 3)


def test_a_vague_p0_rule_needs_review(bank):
    run = bank.write({"docs/prd.md": PRD + "- **WD-3** (P0) The system MUST be fast.\n"}).check()
    assert (run.verdict, found(run)) == ("NEEDS_REVISION", ["ambiguous-rule WD-3"])
    assert '"fast"' in run.finding("ambiguous-rule")["mitigation"]


@pytest.mark.parametrize(
    "named, verdict", [("", "BLOCKED"), ("docs/prd.md", "BLOCKED"), ("x/prd.md", "APPROVED")]
)
def test_an_outside_quality_report_refuses_the_document_that_it_names(bank, named, verdict):
    header = f"- **PRD path**: `{named}`\n" if named else ""
    bank.commit(
        {".vibeflow/reports/prd-quality-report.md": f"# Report\n\n{header}- Testability Score: 41/100\n"}
    )
    assert bank.check().verdict == verdict


def test_one_id_defined_twice_needs_review(bank):
    run = bank.write(
        {"docs/prd.md": PRD + "- **WD-2** The bank MUST close an empty account after 2 years.\n"}
    ).check()
    assert run.verdict == "NEEDS_REVISION"
    assert [item["line"] for item in run.finding("duplicate-id")["evidence"]] == [7, 6]


def test_rules_that_cannot_both_hold_are_found_across_documents(repo):
    repo.write(
        {
            "a-prd.md": "A clerk MUST close a dormant account.",
            "b-prd.md": "A clerk MUST NOT close a dormant account.",
        }
    )
    assert len(found(repo.check(), "conflicting-rules")) == 1


def test_it_works_outside_git(tmp_path):
    for name, text in BANK.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert ruleward("check", cwd=tmp_path).code == 0
    (tmp_path / "tests/test_limit.py").unlink()
    assert ruleward("check", cwd=tmp_path).code == 1
    assert "not a git repository" in ruleward("check", "--staged", cwd=tmp_path).err


def test_paths_replace_the_discovered_documents(bank):
    bank.commit({"notes/limits.md": "- **NX-1** (P0) The bank MUST freeze a card after 3 wrong PINs.\n"})
    assert found(bank.check("notes/limits.md")) == found(bank.check("notes")) == ["uncovered NX-1"]
    assert bank.check().verdict == "APPROVED"
    assert "missing.md" in bank.check("docs/prd.md", "missing.md").err


def test_rules_reads_a_lone_file_from_anywhere(bank, tmp_path):
    (tmp_path / "lone.md").write_text(PRD)
    rule = bank.run("rules", tmp_path / "lone.md", "--format", "json").json["rules"][0]
    assert (rule["id"], rule["authorId"], rule["priority"], rule["priorityFrom"]) == (
        "WD-1",
        "WD-1",
        "P0",
        "tag",
    )
    assert (rule["source"]["path"], rule["source"]["lineHint"], rule["source"]["endLine"]) == (
        "lone.md",
        5,
        5,
    )
