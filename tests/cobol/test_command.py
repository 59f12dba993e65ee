"""`ruleward cobol profile` and `ruleward cobol rules`."""

import hashlib
import json
import shutil

import pytest

from ruleward.checks.cobol_output import hard_faults, page_faults, soft_faults
from tests.cobol.programs import source
from tests.support import PROJECT, Repo

OUTPUTS = ("program-profile.json", "business-rules.json", "business-rules.md")


@pytest.fixture
def folder(tmp_path):
    return Repo(shutil.copytree(PROJECT / "examples/cobol", tmp_path / "work"))


def load(folder, name="business-rules.json"):
    return json.loads(folder.read(name))


def test_the_profile(folder):
    assert (
        folder.run("cobol", "profile", "BILLING.cbl").out
        == "BILLING: 3 paragraphs; wrote program-profile.json\n"
    )
    profile = load(folder, "program-profile.json")
    assert (
        profile["source"]["sha256"] == hashlib.sha256((folder.root / "BILLING.cbl").read_bytes()).hexdigest()
    )
    assert list(profile["environment"]["files"][0].values()) == [
        "CUSTOMERS",
        "CUSTIN",
        "SEQUENTIAL",
        "SEQUENTIAL",
        None,
        "WS-FILE-STATUS",
    ]
    assert profile["data"]["fileSection"][0] == {"fd": "CUSTOMERS", "record01": "CUSTOMER-RECORD"}
    assert profile["data"]["workingStorage"][2] == {"name": "WS-BASE-AMT", "flags": ["COMP-3"]}
    assert profile["data"]["copybooks"] == [
        {"member": "CUSTREC", "resolvedPath": "copy/CUSTREC.cpy", "replacing": [], "includedAtLine": 13}
    ]
    spans = [
        (p["name"], p["startLine"], p["endLine"], p["fanIn"]) for p in profile["procedure"]["paragraphs"]
    ]
    assert spans == [("000-MAIN", 26, 35, 0), ("100-PRICE", 36, 48, 1), ("200-BILL", 49, 54, 1)]
    assert profile["metrics"]["cyclomatic"] == 6 and profile["metrics"]["loc"] == {
        "total": 54,
        "code": 53,
        "comment": 1,
    }


def test_rules_are_the_same_bytes_on_every_run(folder):
    for out in ("one", "two"):
        assert (
            folder.run("cobol", "rules", "BILLING.cbl", "--glossary", "glossary.yaml", "--out", out).code == 0
        )
    assert all(folder.read(f"one/{name}") == folder.read(f"two/{name}") for name in OUTPUTS)
    catalog = load(folder, "one/business-rules.json")
    assert (catalog["warnings"], catalog["programExit"]) == (
        [],
        {"kind": "GOBACK", "paragraph": "000-MAIN", "line": 35},
    )
    lines = folder.read("BILLING.cbl").split("\n")
    assert all(
        r["sourceSnippet"] == "\n".join(lines[r["startLine"] - 1 : r["endLine"]]) for r in catalog["rules"]
    )


def test_the_page_shows_a_table_and_puts_plumbing_last(folder):
    folder.run("cobol", "rules", "BILLING.cbl", "--glossary", "glossary.yaml")
    page = folder.read("business-rules.md")
    assert (
        "| BR-100-PRICE-004 | the plan is Pro | the base amount is computed as (usage × 0.10) + 9.99 |"
        in page
    )
    assert "| BR-100-PRICE-006 | otherwise |" in page
    assert page.index("BR-200-BILL-001") < page.index("BR-000-MAIN-001") < page.index("## Warnings")


def test_a_long_program_fits_the_page_with_its_calculation(folder):
    folder.write({"LONG.cbl": source("MOVE A TO B\n" * 300 + "COMPUTE DUE = A * 3\nMOVE '<b>' TO PLAN.")})
    folder.run("cobol", "rules", "LONG.cbl")
    page = folder.read("business-rules.md")
    assert page.count("\n") <= 120 and "DUE is computed as A × 3" in page and "set to '\\<b\\>'" in page
    assert f"{302 - page.count('**BR-')} rules are only in the JSON" in page
    assert load(folder)["warnings"] == ["W-NO-GLOSSARY"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"program-profile.json": ('"1.0"', '"2.0"')}, "E-PROFILE-SCHEMA"),
        ({"program-profile.json": "[]"}, "E-PROFILE-SCHEMA"),
        ({"program-profile.json": ('"sha256"', '"sha"')}, "E-PROFILE-SCHEMA"),
        ({"BILLING.cbl": ("0.15", "0.16")}, "E-SOURCE-DRIFT"),
        ({"program-profile.json": ('"endLine": 48', '"endLine": 40')}, "V2"),
    ],
)
def test_a_profile_is_verified(folder, change, says):
    folder.run("cobol", "profile", "BILLING.cbl")
    command = ("cobol", "rules", "BILLING.cbl", "--profile", "program-profile.json", "--verbose")
    assert "profile=ok programId=BILLING" in folder.run(*command, "--out", "good").err
    run = folder.write(change).run(*command)
    assert run.code == 2 and says in run.err and not (folder.root / "business-rules.json").exists()


def test_each_check_can_fail(folder):
    folder.run("cobol", "rules", "BILLING.cbl")
    catalog = load(folder)
    by_id = {rule["id"]: rule for rule in catalog["rules"]}
    ranges = {rule["paragraph"]: [(1, 99)] for rule in catalog["rules"]}
    assert [fault[:2] for fault in hard_faults({}, ranges, [])] == ["V1"]
    assert [fault[:2] for fault in hard_faults(catalog, ranges, ["other"])] == ["V3"]
    by_id["BR-100-PRICE-003"].update(expression="", type="CALCULATION")
    by_id["BR-200-BILL-001"]["dataItems"]["writes"][0]["pic"] = None
    catalog["rules"].remove(by_id["BR-100-PRICE-006"])
    faults = sorted(soft_faults(catalog, ["G-100-PRICE-001"]))
    assert faults == ["W-V4:BILL-AMOUNT", "W-V5:BR-100-PRICE-003", "W-V6", "W-V7:G-100-PRICE-001"]
    assert list(page_faults("x.json\n" * 121, "x.json")) == ["W-V8"]


def test_a_folder_gives_each_program_its_own_and_goes_on_past_a_bad_file(folder):
    program = source("ADD 1 TO A.")
    folder.write(
        {
            "a/X.cbl": program,
            "b/x.cob": program,
            "b/REC.cob": "       01 R PIC X.\n",
            "BAD.cbl": "Dear all, hello",
        }
    )
    run = folder.run("cobol", "rules", ".", "--out", "out")
    assert (
        run.code == 2 and "BAD.cbl: the text is not COBOL" in run.err and "b/REC.cob: a copybook" in run.err
    )
    assert sorted(path.name for path in (folder.root / "out").iterdir()) == [
        "BILLING",
        "a--X.cbl",
        "b--x.cob",
    ]


def test_a_named_copybook_folder_wins_and_a_copy_never_leaves_the_project(folder, tmp_path):
    (tmp_path / "secret.cpy").write_text("       ADD 7 TO A.\n")
    (folder.root / "copy/LINKED.cpy").symlink_to(tmp_path / "secret.cpy")
    text = source("COPY '../secret.cpy'.\nCOPY LINKED.\nCOPY STEP.")
    folder.write(
        {
            "ruleward.yaml": "",
            "P.cbl": text,
            "STEP.cpy": "       ADD 1 TO A.",
            "lib/step": "       ADD 2 TO A.",
        }
    )
    folder.run("cobol", "rules", "P.cbl", "--copybook-dir", "lib")
    (rule,) = load(folder)["rules"]
    assert (rule["expression"], rule["copybook"]["path"]) == ("A = A + 2", "lib/step")


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["NONE.cbl"], "NONE.cbl: there is no such file"),
        (["copy/CUSTREC.cpy"], "not a COBOL program"),
        (["copy"], "no file that ends in .cbl"),
        (["BILLING.cbl", "--glossary", "bad.yaml"], "bad.yaml:2: "),
        ([".", "--profile", "glossary.yaml"], "a profile describes one program"),
    ],
)
def test_bad_input_is_named(folder, args, says):
    run = folder.write({"bad.yaml": "terms:\n  A: {displayname: x}\n"}).run("cobol", "rules", *args)
    assert run.code == 2 and says in run.err and "fix:" in run.err


def test_missing_helpers_are_logged_and_stop_nothing(folder):
    run = folder.run("cobol", "rules", "BILLING.cbl", "--copybook-dir", "nowhere", "--glossary", "none.yaml")
    assert run.code == 0 and "nowhere: warning" in run.err and "none.yaml: warning" in run.err
    assert load(folder)["warnings"] == ["W-NO-GLOSSARY"]


def test_a_style_profile_is_recorded(folder):
    folder.write({"style.json": "{}"}).run("cobol", "rules", "BILLING.cbl", "--style-profile", "style.json")
    assert load(folder)["chaining"] == {"styleProfileSeen": True, "profileSchemaVersion": "1.0"}


def test_the_page_says_a_decision_and_its_only_statement_once(folder):
    folder.run("cobol", "rules", "BILLING.cbl")
    (line,) = [line for line in folder.read("business-rules.md").split("\n") if "decreased by 5" in line]
    assert "**BR-100-PRICE-009** (BRANCHING" in line and "**BR-100-PRICE-010** (CALCULATION" in line
