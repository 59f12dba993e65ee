import pytest

from ruleward.catalog import tokens
from tests.gate.samples import LIMIT, citing, found

SPEC = f"- **WD-1** (P0) {LIMIT}\n"
LOGIN = "# Login\n\n- **FR-001** (P0): System MUST lock an account after 5 failed attempts.\n"
REFUNDS = "# Refunds\n\n- **FR-001** (P0): System MUST reject a refund after 30 days.\n"
TWO_SPECS = {"specs/001-login/spec.md": LOGIN, "specs/002-refunds/spec.md": REFUNDS}


def keys(text, **options):
    return [token.keys[-1] + "*" * token.ranged for token in tokens.in_text(text, {"INV"}, **options)]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("see WD-1, WD-10 and NFR-011.", ["WD-1", "WD-10", "NFR-011"]),
        ("rule:WD-1-rejects @wd-2 WD_3 WD‑4", ["WD-1", "WD-2", "WD-3", "WD-4"]),
        ("SC-WD-1 UC-7.2 FR22a", ["SC-WD-1", "UC-7-2", "FR-22-A"]),
        ("FR-008/009 FR-010/FR-011", ["FR-008", "FR-009", "FR-010", "FR-011"]),
        ("FR-001..003", ["FR-001*", "FR-002*", "FR-003*"]),
        ("FR1-FR2 and FR8 to FR9", ["FR-1*", "FR-2*", "FR-8*", "FR-9*"]),
        ("WD-1 - 500 EUR; WD-2 to 3 users; WD-3 — 404 is returned", ["WD-1", "WD-2", "WD-3"]),
        ("INV-MONEY-INTEGER is read-only, like p1", ["INV-MONEY-INTEGER"]),
    ],
)
def test_ids_match_whole(text, expected):
    assert keys(text) == expected


def test_data_is_no_citation_in_lower_case():
    assert keys("wd-1 WD-2", strict=True) == ["WD-2"]


@pytest.mark.parametrize(
    "test",
    [
        citing("", "test_wd_1_over_the_limit"),
        citing("", "test_rejects_wd1"),
        "# WD-1\n" + citing(""),
        '@pytest.mark.rule("WD-1")\n' + citing(""),
        "class TestWD1Limits:\n    def test_it(self):\n        assert run().rejected\n",
        citing(LIMIT),
        citing(f"Over the limit.\n\n    {LIMIT.lower()}\n    "),
    ],
)
def test_where_a_citation_may_stand(repo, test):
    assert found(repo.write({"prd.md": SPEC, "test_a.py": test}).check()) == []


@pytest.mark.parametrize("text", ["WD-10", "XWD-1", "SC-WD-1", "WD-1.2", LIMIT.replace("500", "900")])
def test_a_near_miss_covers_nothing(repo, text):
    assert repo.write({"prd.md": SPEC, "test_a.py": citing(text)}).check().verdict == "BLOCKED"


@pytest.mark.parametrize("test", ['"""WD-1"""\nimport bank\n\n\n' + citing(""), citing("WD-1..WD-3")])
def test_a_header_or_a_range_is_weak_coverage(repo, test):
    run = repo.write({"prd.md": SPEC, "test_a.py": test}).check()
    assert (run.verdict, found(run, "weak", "uncovered", "orphan")) == ("APPROVED", ["weak WD-1"])


def test_an_orphan_names_the_nearest_id_and_other_tokens_are_left_alone(repo):
    run = repo.write({"prd.md": SPEC, "test_a.py": citing("WD-1 WD-001 UTF-8 JIRA-4411 SHA-256")}).check()
    assert found(run) == ["orphan WD-001"]
    assert "nearest is WD-1" in run.finding("orphan")["mitigation"]


def test_a_scenario_id_covers_the_rule_that_it_maps_to(repo):
    scenarios = "### SC-042 - Over the limit\n- **Maps to**: WD-1\n"
    repo.commit(
        {"prd.md": SPEC, "test_a.py": citing("SC-042"), ".vibeflow/reports/scenario-set.md": scenarios}
    )
    assert found(repo.check()) == []
    assert repo.run("rules", "--format", "json").json["rules"][0]["relatedScenarios"] == ["SC-042"]


def test_citing_a_file_that_is_not_read_is_pointed_out(repo):
    repo.write(
        {"prd.md": SPEC, "limits.md": "- **CD-1** A card MUST expire.\n", "test_a.py": citing("WD-1 CD-1")}
    )
    assert "Add limits.md to `documents`" in repo.check().finding("unread-input")["mitigation"]


@pytest.mark.parametrize(
    "path, test",
    [
        ("test_a.py", citing("001-login/FR-001")),
        ("test_a.py", citing("specs/001-login/spec.md#FR-001")),
        ("test_a.py", citing("Feature 001 (FR-001)")),
        ("test_a.py", citing("unlike refunds, login FR-001")),
        ("test_a.py", '"""Spec 1"""\nimport app\n\n\n' + citing("FR-001")),
        ("tests/login/test_a.py", citing("FR-001")),
    ],
)
def test_a_shared_id_goes_to_the_nearest_document_mentioned(repo, path, test):
    assert found(repo.write({**TWO_SPECS, path: test}).check()) == ["uncovered 002-refunds/FR-001"]


def test_a_shared_id_with_no_clue_covers_neither(repo):
    run = repo.commit({**TWO_SPECS, "test_a.py": citing("FR-001") + citing("FR-001", "test_b")}).check()
    assert found(run) == ["ambiguous-citation", "uncovered 001-login/FR-001", "uncovered 002-refunds/FR-001"]


def test_a_qualifier_of_another_spec_covers_nothing(repo):
    repo.write({"specs/001-login/spec.md": LOGIN, "test_a.py": citing("002-refunds/FR-001")})
    assert found(repo.check()) == ["orphan FR-001", "uncovered FR-001"]


def test_adding_a_document_breaks_no_citation_or_hint(repo):
    repo.commit({"specs/002-refunds/spec.md": REFUNDS.replace(" (P0)", ""), "test_a.py": citing("FR-001")})
    repo.commit({"ruleward.yaml": "priorities: {FR-001: P0}\n"})
    repo.stage({"specs/001-login/spec.md": LOGIN.replace("P0", "P2")})
    run = repo.check("--staged")
    assert found(run) == ["uncovered 001-login/FR-001", "unpinned-id 002-refunds/FR-001"]
    assert repo.run("hook").out.endswith("run `ruleward sync`\n") and run.verdict == "APPROVED"
    repo.run("sync")
    repo.commit().git("mv", "specs/002-refunds", "specs/003-returns")
    assert found(repo.commit().check()) == ["uncovered 001-login/FR-001"]
    repo.run("sync")
    run = repo.commit().check()
    assert (run.verdict, found(run), run.json["summary"]["p0"]) == (
        "APPROVED",
        ["uncovered 001-login/FR-001"],
        1,
    )


def test_a_copy_of_a_document_shares_its_rules(repo):
    repo.write({"prd.md": SPEC, "prd/limits.md": SPEC, "test_a.py": citing("WD-1")})
    assert found(repo.check()) == []
    (rule,) = repo.run("rules", "--format", "json").json["rules"]
    assert (rule["id"], [place["path"] for place in rule["alsoAt"]]) == ("WD-1", ["prd/limits.md"])


def test_merged_duplicates_keep_every_id_and_the_highest_priority(repo):
    repo.write({"a-prd.md": SPEC.replace("P0", "P2"), "b-prd.md": SPEC.replace("WD-1", "LIM-4")})
    assert (repo.check().verdict, found(repo.check())) == ("BLOCKED", ["uncovered WD-1"])
    assert found(repo.write({"test_a.py": citing("LIM-4")}).check()) == []


GROUP = "## UC-7: Cancel (P0)\n\n- The shop MUST refund within 5 days.\n- The shop MUST release the stock.\n"


@pytest.mark.parametrize(
    "cited, left", [("nothing", ["uncovered UC-7"]), ("UC-7", []), ("UC-7.1", ["uncovered UC-7.2"])]
)
def test_a_group_is_cited_whole_or_by_part(repo, cited, left):
    assert found(repo.write({"prd.md": GROUP, "test_a.py": citing(cited)}).check(), "uncovered") == left


def test_an_id_that_restarts_under_each_story_is_told_apart(repo):
    story = "## US-{0}: Story\n\n- **AC-1** (P0) The shop MUST refuse coupon type {0}.\n\n"
    repo.write({"prd.md": story.format(1) + story.format(2), "test_a.py": citing("US-2 AC-1")})
    assert found(repo.check()) == ["uncovered US-1/AC-1"]


def test_a_remark_far_below_does_not_say_which_spec_is_meant(repo):
    later = "\n" * 40 + citing("Feature 002", "test_later")
    assert (
        "ambiguous-citation" in repo.write({**TWO_SPECS, "test_a.py": citing("FR-001") + later}).check().found
    )


def test_an_id_that_is_no_rule_in_the_spec_that_is_meant_covers_nothing(repo):
    repo.write(
        TWO_SPECS
        | {"specs/002-refunds/spec.md": "# Refunds\n\n## Out of scope\n\n- **FR-001**: Refunds in cash.\n"}
    )
    assert repo.write({"test_a.py": citing("Feature 002, FR-001")}).check().verdict == "BLOCKED"
    assert repo.write({"test_a.py": citing("FR-001")}).check().verdict == "APPROVED"


@pytest.mark.parametrize("synced", [False, True])
def test_the_tests_of_a_removed_rule_do_not_pass_to_its_namesake(repo, synced):
    repo.write({**TWO_SPECS, "tests/login/test_a.py": citing("FR-001")}).run("sync")
    repo.commit().write({"specs/001-login/spec.md": ("FR-001", "FR-002")})
    if synced:
        repo.run("sync")
    assert found(repo.commit().check()) == [
        "orphan FR-001",
        "uncovered 002-refunds/FR-001",
        "uncovered FR-002",
    ]


@pytest.mark.parametrize(
    "path, text", [("tests/login/test_a.py", "FR-001"), ("test_a.py", "login-prd/FR-001")]
)
def test_a_named_document_does_not_borrow_anothers_tests(repo, path, text):
    repo.commit(
        {
            "login/prd.md" if "/" in path else "login-prd.md": LOGIN,
            "refunds-prd.md": REFUNDS,
            path: citing(text),
        }
    )
    assert found(repo.check("refunds-prd.md")) == ["uncovered FR-001"]


def test_a_hint_on_one_copy_does_not_lower_the_other(repo):
    repo.write({"prd.md": SPEC + SPEC.replace("WD-1", "AA-1"), "ruleward.yaml": "priorities: {AA-1: P3}"})
    assert repo.check().verdict == "BLOCKED"
