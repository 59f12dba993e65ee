"""COBOL in the gate: drift, and ids that stay on their logic."""

import json

import pytest

from ruleward.readers.cobol import logic
from tests.cobol.programs import fixed, source

PROGRAM, RATES = "src/BILL.cbl", "copy/RATES.cpy"
COPYBOOK = fixed("""
    01 PLAN PIC X(3).
       88 PLAN-IS-PRO VALUE 'PRO'.
    01 TAX PIC V99 VALUE .19.
""")
BILL = source(
    """
    MAIN.
        PERFORM PRICE
        IF SQLCODE NOT = 0 DISPLAY 'FAILED' END-IF
        GOBACK.
    PRICE.
        IF PLAN-IS-PRO
            COMPUTE DUE = UNITS * 0.10
            MOVE 'Your price is ready' TO OUT-MSG
        END-IF
        EVALUATE TRUE
            WHEN UNITS > 900 MOVE 5 TO REBATE
            WHEN UNITS > 100 MOVE 2 TO REBATE
        END-EVALUATE
        SUBTRACT REBATE FROM DUE
        COMPUTE DUE = DUE * (1 + TAX)
        MOVE DUE TO SHOWN.
    """,
    "COPY RATES.\n01 UNITS PIC 9(5).\n01 DUE PIC 9(5)V99.\n01 REBATE PIC 9.\n01 SHOWN PIC Z9.\n01 OUT-MSG PIC X(30).",
    name="BILL",
)
NEXT = "\n           "


def citing(rule, value=10):
    return {"tests/test_bill.py": f"# {rule}\ndef test_price():\n    assert bill(100) == {value}\n"}


@pytest.fixture
def billing(repo):
    return repo.commit({PROGRAM: BILL, RATES: COPYBOOK})


def drift(repo, files):
    findings = repo.stage(files).check("--staged").json["findings"]
    return [finding for finding in findings if finding["category"] == "drift"]


def catalog(repo):
    return {rule["id"]: rule["statement"] for rule in repo.run("rules", "--format", "json").json["rules"]}


@pytest.mark.parametrize(
    ("path", "old", "new", "rule", "says"),
    [
        (
            PROGRAM,
            "0.10",
            "0.12",
            "002",
            ["Before: When plan is pro, DUE is computed as UNITS × 0.10.", "× 0.12."],
        ),
        (
            PROGRAM,
            "IF PLAN",
            "IF NOT PLAN",
            "001",
            ["After: When plan is not pro", "also affects BR-PRICE-002"],
        ),
        (PROGRAM, "> 900", ">= 900", "004", ["greater than 900", "at least 900"]),
        (PROGRAM, "MOVE 2", "MOVE 3", "006", ["REBATE is set to 2", "REBATE is set to 3"]),
        (PROGRAM, "DUE = DUE", "DUE ROUNDED = DUE", "009", ["rounded to scale 2"]),
        (
            PROGRAM,
            "9(5)V99",
            "9(5)",
            "002",
            ["DUE is PIC 9(5)V99", "also affects BR-PRICE-008, BR-PRICE-009"],
        ),
        (RATES, "'PRO'", "'MAX'", "001", ["PLAN is 'PRO'", "PLAN is 'MAX'"]),
        (RATES, ".19", ".21", "009", ["TAX has the value .19", "TAX has the value .21"]),
        (PROGRAM, "SUBTRACT REBATE FROM DUE", "", "008", ["is gone", "DUE is decreased by REBATE"]),
        (PROGRAM, "MOVE DUE", "ADD 1 TO DUE MOVE DUE", "010", ["is new", "DUE is increased by 1"]),
        (PROGRAM, "PERFORM PRICE", "CONTINUE", "001", ["can no longer be reached"]),
    ],
)
def test_one_edit_is_one_finding_in_words(billing, path, old, new, rule, says):
    (finding,) = drift(billing, {path: (old, new)})
    assert (finding["rule"], finding["severity"]) == (f"BR-PRICE-{rule}", "review")
    assert all(text in finding["finding"] for text in says), finding["finding"]
    assert path in [quote["path"] for quote in finding["evidence"]]


@pytest.mark.parametrize(
    ("first", "second", "says"),
    [
        ("SUBTRACT REBATE FROM DUE", "COMPUTE DUE = DUE * (1 + TAX)", "now runs after"),
        ("WHEN UNITS > 900 MOVE 5 TO REBATE", "WHEN UNITS > 100 MOVE 2 TO REBATE", "other conditions"),
    ],
)
def test_moving_logic_is_drift(billing, first, second, says):
    text = BILL.replace(first, "@").replace(second, first).replace("@", second)
    assert says in drift(billing, {PROGRAM: text})[0]["finding"]


def test_editing_one_of_two_like_statements_names_that_one(repo):
    repo.commit({PROGRAM: source("ADD 1 TO A.\nADD 1 TO A.")})
    (finding,) = drift(repo, {PROGRAM: source("ADD 2 TO A.\nADD 1 TO A.")})
    assert finding["rule"] == "BR-MAIN-001"


def test_a_lost_end_if_is_drift(billing):
    findings = drift(billing, {PROGRAM: (f"END-IF{NEXT}EVALUATE", "EVALUATE")})
    assert any("After: When plan is pro, DUE is decreased by REBATE" in each["finding"] for each in findings)


@pytest.mark.parametrize(
    "text",
    [
        BILL.replace("       PRICE.", "      * A NOTE\n\n       PRICE."),
        "".join(f"{n:06}{line[6:]:66}BILL{n:04}\n" for n, line in enumerate(BILL.splitlines())),
        BILL.replace("UNITS * 0.10", f"UNITS{NEXT}* 0.10").replace("> 900", "GREATER 900").lower(),
        BILL.replace("       PRICE.", f"       PRICE.{NEXT}MOVE 0 TO SHOWN DISPLAY 'PRICING'"),
        BILL.replace("is ready", "is here").replace("NOT = 0", "< 0").replace("9(5)V99", "99999V9(2) COMP-3"),
    ],
    ids=["comment", "sequence numbers", "layout", "plumbing", "wording and storage"],
)
def test_what_changes_no_logic_is_no_drift(billing, text):
    assert not drift(billing, {PROGRAM: text})


def test_a_changed_test_or_an_acknowledgement_answers_drift(billing):
    billing.write(citing("BR-PRICE-002")).run("sync")
    billing.commit()
    assert "Update `test_price`" in drift(billing, {PROGRAM: ("0.10", "0.12")})[0]["mitigation"]
    assert not drift(billing, citing("BR-PRICE-002", 12))
    billing.stage(citing("BR-PRICE-002"))
    assert billing.run("ack", "BR-PRICE-002", "--why", "agreed").code == 0
    assert billing.stage().check("--staged").verdict == "APPROVED"


@pytest.mark.parametrize("cited", ["BR-PRICE-002", "BR-PRICE-010"], ids=["calculation", "plumbing"])
def test_a_cited_id_stays_on_its_logic(billing, cited):
    billing.write({**citing(cited), "ruleward.yaml": "cobol: {copybook_dirs: [copy]}"}).run("sync")
    before = catalog(billing.commit())[cited]
    inserted = f"       PRICE.{NEXT}MOVE UNITS TO SHOWN{NEXT}COMPUTE DUE = UNITS * 2"
    assert [found["rule"] != cited for found in drift(billing, {PROGRAM: ("       PRICE.", inserted)})] == [
        True
    ]
    assert catalog(billing.commit())[cited] == before
    billing.run("cobol", "rules", PROGRAM, "--out", ".git/out")
    written = json.loads(billing.read(".git/out/business-rules.json"))["rules"]
    assert catalog(billing).items() <= {rule["id"]: rule["statement"] for rule in written}.items()
    billing.git("mv", PROGRAM, "BILL.cbl")
    assert not drift(billing, {}) and catalog(billing)[cited] == before


def test_a_test_written_before_any_program_can_cite_plumbing(repo):
    repo.commit({**citing("BR-PRICE-010"), "docs/prd.md": "- **WD-1** A refund MUST be logged.\n"}).check(
        "--staged"
    )
    assert "BR-PRICE-010" in catalog(repo.commit({PROGRAM: BILL, RATES: COPYBOOK}))


def test_without_a_lock_ids_are_carried_from_the_base(billing):
    billing.commit(citing("BR-PRICE-002"))
    edited = BILL.replace("       PRICE.", f"       PRICE.{NEXT}MOVE 0 TO SHOWN").replace("0.10", "0.12")
    assert [found["rule"] for found in drift(billing, {PROGRAM: edited})] == ["BR-PRICE-002"]


def test_plumbing_is_in_neither_the_catalog_nor_the_lock(billing):
    billing.run("sync")
    assert [name[-3:] for name in catalog(billing)] == ["001", "002", "004", "006", "008", "009"]
    assert billing.read("ruleward.lock").count("\nrule ") <= 6


def test_a_p0_hint_needs_a_test_and_shared_ids_are_qualified(billing):
    billing.commit({"src/COPY2.cbl": BILL, "ruleward.yaml": "priorities: {BILL/BR-PRICE-002: P0}"})
    blockers = [f["rule"] for f in billing.check().json["findings"] if f["severity"] == "blocker"]
    assert blockers == ["BILL/BR-PRICE-002"]
    assert billing.commit(citing("BILL/BR-PRICE-002")).check().verdict != "BLOCKED"


def test_a_changed_copybook_rereads_only_its_programs(billing, monkeypatch):
    billing.commit({"src/OTHER.cbl": source("ADD 1 TO A."), "far/away/RATES.cpy": COPYBOOK}).check("--staged")
    read, real = [], logic.read_logic
    monkeypatch.setattr(logic, "read_logic", lambda data, *a, **k: read.append(data) or real(data, *a, **k))
    assert not drift(billing, {"far/away/RATES.cpy": (".19", ".25")}) and not read
    assert drift(billing, {RATES: (".19", ".21")}) and read == [BILL.encode()]


def test_a_glossary_rewords_drift_and_causes_none(billing):
    files = {
        "ruleward.yaml": "cobol: {glossary: terms.yaml}",
        "terms.yaml": "terms: {due: {displayName: the price}}",
    }
    assert not drift(billing, files)
    assert "the price is computed" in drift(billing, {PROGRAM: ("0.10", "0.12")})[0]["finding"]
    run = billing.stage({"terms.yaml": None}).check("--staged")
    assert run.code == 2 and "terms.yaml" in run.err


def test_gaps_warn_and_what_is_not_cobol_blocks(billing):
    run = billing.commit({PROGRAM: ("MOVE DUE", "FROB DUE"), RATES: None, "src/REC.cob": COPYBOOK}).check()
    assert (
        run.verdict == "APPROVED"
        and "`FROB DUE TO SHOWN` is not understood" in run.finding("unread-input")["finding"]
    )
    run = billing.stage({PROGRAM: "Moved to the other repository, sorry."}).check("--staged")
    assert (run.verdict, run.found) == ("BLOCKED", ["unreadable"])


def test_the_review_page_is_not_read_back_as_requirements(billing):
    before = catalog(billing)
    billing.run("cobol", "rules", PROGRAM)
    assert catalog(billing) == before and billing.check().verdict == "APPROVED"


def test_a_deleted_program_is_one_finding(billing):
    billing.commit({"src/OTHER.cbl": source("ADD 1 TO A.")})
    (finding,) = drift(billing, {PROGRAM: None})
    assert finding["finding"] == "program BILL is no longer read, and its 6 rules with it"


STEPS = source("""
    MAIN.
        PERFORM OPENING
        PERFORM CHARGES
        PERFORM MONTH-END
        GOBACK.
    OPENING.
        DISPLAY 'START'.
    MONTH-END.
        PERFORM FEE.
    CHARGES.
        MOVE A TO B
        PERFORM FEE
        PERFORM INTEREST.
    FEE.
        ADD 5 TO DUE.
    INTEREST.
        COMPUTE DUE = DUE * 1.01.
""")
FEE_STEP = f"MOVE A TO B{NEXT}PERFORM FEE"


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (FEE_STEP, "MOVE A TO B", "runs less often: CHARGES no longer performs FEE."),
        (FEE_STEP, f"{FEE_STEP} PERFORM FEE", "runs more often: CHARGES now performs FEE 2 times."),
        ("PERFORM MONTH-END", "CONTINUE", "runs less often: MAIN no longer performs MONTH-END."),
    ],
)
def test_a_dropped_or_doubled_step_is_drift_until_accepted(repo, old, new, says):
    (finding,) = drift(repo.commit({PROGRAM: STEPS}), {PROGRAM: (old, new)})
    assert finding["finding"] == f"BR-FEE-001 {says} The rule: DUE is increased by 5."
    assert repo.run("ack", "BR-FEE-001", "--why", "agreed").code == 0
    assert not drift(repo, {})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FEE_STEP, "PERFORM EXTRACTED"),
        ("FEE", "LEVY"),
        ("PERFORM OPENING", "CONTINUE"),
        (f"PERFORM FEE{NEXT}PERFORM INTEREST", "PERFORM FEE THRU INTEREST"),
    ],
    ids=["extracted", "renamed", "plumbing", "as a range"],
)
def test_the_same_steps_by_another_route_are_no_drift(repo, old, new):
    text = STEPS.replace(old, new) + fixed("EXTRACTED.\n    PERFORM FEE.") * ("EXTRACTED" in new)
    assert not drift(repo.commit({PROGRAM: STEPS}), {PROGRAM: text})


@pytest.mark.parametrize(
    ("before", "old", "new"),
    [
        (STEPS, f"PERFORM CHARGES{NEXT}PERFORM MONTH-END", "CONTINUE"),
        (STEPS, "DUE", "OWED"),
        (source("IF SQLCODE = 100 GOBACK END-IF\nADD 1 TO A\nADD 2 TO B."), "= 100", "< 0"),
        (
            source(
                "IF PLAN-IS-PRO ADD 1 TO A.\nEVALUATE TRUE WHEN PLAN-IS-PRO ADD 2 TO B\nWHEN OTHER ADD 3 TO C."
            ),
            " 'MAX'",
            "",
        ),
    ],
    ids=["dead paragraphs", "renamed item", "status test", "88-level"],
)
def test_an_edit_that_reaches_many_rules_is_one_finding(repo, before, old, new):
    (finding,) = drift(repo.commit({PROGRAM: before}), {PROGRAM: (old, new)})
    assert "It also affects" in finding["finding"]


def test_a_lost_copybook_of_data_is_one_finding(billing):
    (finding,) = drift(billing, {RATES: None})
    assert "Before: PLAN-IS-PRO means that PLAN is 'PRO'. After: not so." in finding["finding"]


def test_a_tagged_copybook_with_a_program_ending_does_not_block(billing):
    record = fixed("01 :P:-REC.\n" + "".join(f"   05 :P:-{name} PIC 99.\n" for name in "ABCDEF"))
    assert billing.commit({"copy/TAGGED.cbl": record}).check().verdict == "APPROVED"
