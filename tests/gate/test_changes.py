import pytest

from tests.gate.samples import AT_LIMIT_TEST, LIMIT, LIMIT_TEST, PRD, found

REWORDED = {"docs/prd.md": ("log each withdrawal", "log each withdrawal and deposit")}
DEMOTED = {"docs/prd.md": ("(P0)", "(P3)")}
WEAKENINGS = {
    "demoted": DEMOTED,
    "hinted": {"ruleward.yaml": "priorities: {WD-1: {priority: P2, why: hotfix, until: 2999-01-01}}\n"},
    "drafted": {"docs/prd.md": "---\nruleward: draft\n---\n" + PRD},
    "struck out": {"docs/prd.md": (LIMIT, f"~~{LIMIT}~~")},
    "commented out": {"docs/prd.md": (f"- **WD-1** (P0) {LIMIT}", f"<!-- {LIMIT} -->")},
    "moved out of sight": {"docs/prd.md": (f"- **WD-1** (P0) {LIMIT}\n", ""), "docs/misc.rst": LIMIT},
    "renumbered": {"docs/prd.md": ("**WD-1** (P0)", "**WD-1b** (P2)")},
}


def test_a_reworded_rule_with_untouched_tests_is_stale(bank):
    run = bank.stage(REWORDED).check("--staged")
    assert (run.verdict, found(run)) == ("NEEDS_REVISION", ["stale WD-2"])
    new, old = (item["quote"] for item in run.finding("stale")["evidence"][:2])
    assert "deposit" in new and "deposit" not in old
    assert found(bank.check()) == []


@pytest.mark.parametrize(
    "change",
    [
        {"docs/prd.md": ("MUST reject a", "**MUST**\n  reject   a")},
        {"docs/prd.md": ("reject a withdrawal", "reject the withdrawal")},
        {"docs/prd.md": None, "requirements/cash.md": PRD},
        {"tests/test_limit.py": None, "tests/test_moved.py": LIMIT_TEST},
        {"docs/prd.md": ("500 EUR", "800 EUR"), "tests/test_limit.py": ("501", "801")},
    ],
)
def test_harmless_changes_need_no_review(bank, change):
    assert found(bank.stage(change).check("--staged")) == []


def test_a_lost_test_needs_review_while_another_still_covers(bank):
    bank.commit({"tests/test_limit.py": LIMIT_TEST + AT_LIMIT_TEST})
    run = bank.stage({"tests/test_limit.py": LIMIT_TEST + AT_LIMIT_TEST.replace("assert not ", "")}).check(
        "--staged"
    )
    assert found(run) == ["test-weakened WD-1"]


@pytest.mark.parametrize("how", WEAKENINGS)
def test_a_change_cannot_exempt_itself(bank, how):
    run = bank.stage(WEAKENINGS[how]).check("--staged")
    assert "gate-weakened WD-1" in run.found
    assert run.verdict == ("BLOCKED" if how == "renumbered" else "NEEDS_REVISION")
    run = bank.stage({"tests/test_limit.py": None}).check("--staged")
    assert (run.verdict, run.json["criticalGaps"], len(found(run, "uncovered"))) == ("BLOCKED", 1, 1)
    assert bank.run("ack", "WD-1", "--why", "agreed with risk").code == 0
    run = bank.stage().check("--staged")
    assert (run.verdict, run.json["acknowledged"][0]["why"]) == ("APPROVED", "agreed with risk")


def test_removing_a_p0_rule_with_its_test_needs_review_only(bank):
    run = bank.stage({"docs/prd.md": (f"- **WD-1** (P0) {LIMIT}\n", ""), "tests/test_limit.py": None}).check(
        "--staged"
    )
    assert (run.verdict, found(run)) == ("NEEDS_REVISION", ["gate-weakened WD-1"])
    assert [(c["before"]["id"], c["after"]) for c in run.json["changes"]] == [("WD-1", None)]


def test_excluding_a_document_keeps_its_p0_rules_gated(bank):
    bank.commit({"b-prd.md": "Members MAY borrow books."})
    run = bank.stage({"ruleward.yaml": "exclude: [docs]\n", "tests/test_limit.py": None}).check("--staged")
    assert (run.verdict, found(run, "gate-weakened")) == ("BLOCKED", ["gate-weakened", "gate-weakened WD-1"])


def test_a_loosened_config_applies_only_once_acknowledged(bank):
    bank.commit({"tests/test_limit.py": None}).stage({"ruleward.yaml": "inherited: warn\n"})
    assert bank.check("--staged").verdict == "BLOCKED"
    bank.run("ack", "ruleward.yaml", "--why", "adopting the gate")
    assert bank.stage().check("--staged").verdict == "APPROVED"


def test_a_tightened_config_needs_no_review(bank):
    assert found(bank.stage({"ruleward.yaml": "risk_tolerance: low\n"}).check("--staged")) == []


def test_an_acknowledgement_survives_a_rebase_but_not_another_edit(bank):
    bank.git("checkout", "-qb", "work")
    bank.commit(REWORDED).run("ack", "WD-2", "--why", "deposits share the code")
    bank.commit().git("checkout", "-q", "main")
    bank.commit({"docs/prd.md": ("# Cash\n", "# Cash\n\nMore background.\n")}).git("rebase", "main", "work")
    assert bank.check("--base", "main").verdict == "APPROVED"
    assert found(bank.commit({"docs/prd.md": ("2 seconds", "9 seconds")}).check("--base", "main")) == [
        "stale WD-2"
    ]


def test_an_old_acknowledgement_does_not_excuse_a_second_demotion(bank):
    bank.stage(DEMOTED).run("ack", "WD-1", "--why", "once")
    bank.commit().commit({"docs/prd.md": PRD})
    assert found(bank.stage(DEMOTED).check("--staged")) == ["gate-weakened WD-1"]


def test_nothing_acknowledges_a_blocker(bank):
    run = bank.stage({"tests/test_limit.py": None}).run("ack", "WD-1", "--why", "later")
    assert run.code == 2 and "only a `review` finding" in run.err
    assert not (bank.root / "ruleward.lock").exists()


def test_ack_takes_one_finding_unless_told_otherwise(bank):
    bank.commit({"docs/prd.md": ("(P1)", "(P0)")}).stage(DEMOTED)
    assert "fits 2 findings" in bank.run("ack", "gate-weakened", "--why", "x").err
    assert bank.run("ack", "gate-weakened", "--all", "--why", "x").out.count("accepted") == 2
    bank.run("sync")
    assert bank.stage().check("--staged").verdict == "APPROVED"


EXCUSE = "priorities:\n  WD-1: {priority: P1, why: hotfix, until: 2999-01-01}\n"


@pytest.mark.parametrize(
    "before, after",
    [
        (EXCUSE, EXCUSE.replace("2999", "3999")),
        (EXCUSE, "priorities: {WD-1: P3}"),
        ("domain: financial", "domain: general"),
        ("risk_tolerance: low", ""),
    ],
)
def test_other_ways_of_loosening_the_config(bank, before, after):
    bank.commit({"ruleward.yaml": before}).stage({"ruleward.yaml": after})
    assert found(bank.check("--staged")) == ["gate-weakened"]


@pytest.mark.parametrize("hint, verdict", [("priorities: {WD-1: P3}", "BLOCKED"), (EXCUSE, "APPROVED")])
def test_a_new_p0_rule_is_excused_only_with_a_reason_and_an_end(repo, hint, verdict):
    repo.commit({"a-prd.md": "Members MAY borrow books."}).stage({"prd.md": PRD, "ruleward.yaml": hint})
    assert repo.check("--staged").verdict == verdict


def test_an_excuse_ends_under_the_ratchet_too(bank):
    bank.commit({"tests/test_limit.py": None, "ruleward.yaml": f"inherited: warn\n{EXCUSE}"})
    assert "hotfix" in bank.run("check", "--format", "github").out
    assert bank.commit({"ruleward.yaml": ("2999", "2001")}).check("--staged").verdict == "BLOCKED"


def test_deleting_a_part_or_mending_a_config_loosens_nothing(bank):
    part = {"p/ruleward.yaml": "", "p/prd.md": "Members MAY borrow books."}
    bank.commit(part | {"tests/test_limit.py": None, "ruleward.yaml": "inherited: warn\ndomian: general\n"})
    assert bank.stage({"ruleward.yaml": ("domian", "domain")}).check("--staged").verdict == "APPROVED"
    assert bank.commit().stage(dict.fromkeys(part)).check("--staged").verdict == "APPROVED"


def test_a_demotion_needs_its_own_acknowledgement(bank):
    bank.commit({"docs/prd.md": ("(P1)", "(P0)")}).stage(
        {"docs/prd.md": ("(P0) The system MUST log", "(P2) We MUST log")}
    )
    assert "remains" in bank.run("ack", "WD-2", "--why", "the test still fits").out
    assert found(bank.stage().check("--staged")) == ["gate-weakened WD-2"]
