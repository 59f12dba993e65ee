import re

import pytest
import yaml

PRD = """# Withdrawals

- **WD-1** (P0) The system MUST reject a withdrawal when the amount exceeds 500 EUR.
- **WD-2** (P0) The system MUST reject a withdrawal when the card is frozen.
"""
SUITES = {"pytest": "tests/test_br_suite.py", "vitest": "tests/br-test-suite.test.ts"}
SUITE = SUITES["pytest"]
CALL = {"call": "withdraw(value)", "rejected": "result.rejected"}


def config(rules, framework="pytest", **more):
    return {"ruleward.yaml": yaml.safe_dump({"generate": {"framework": framework, "rules": rules, **more}})}


def one_rule(sentence):
    return {"docs/prd.md": f"- **WD-1** (P0) {sentence}\n"}


@pytest.fixture
def bank(repo):
    repo.write({"docs/prd.md": PRD, **config({"WD-1": CALL})}).run("tests")
    return repo


def test_without_config_every_case_is_skipped_and_covers_nothing(repo):
    scenarios = "## SC-042 Over the limit\n\nMaps to: WD-1\n"
    repo.write({"docs/prd.md": PRD, ".vibeflow/reports/scenario-set.md": scenarios, "src/bank.ts": ""})
    assert "7 of 7 generated cases are skipped as awaiting test-data" in repo.run("tests").out
    suite = repo.read("src/br-test-suite.test.ts")
    assert suite.startswith("// @generated-by ruleward")
    assert re.findall(r'it\.skip\("(WD-\d(?: / SC-042)?): (\w+)', suite) == [
        *[("WD-1 / SC-042", kind) for kind in ("happy", "negative", "boundary", "boundary", "boundary")],
        *[("WD-2", kind) for kind in ("happy", "negative")],
    ]
    assert len(re.findall(r"// trace: docs/prd.md § Withdrawals.*\n  }\);", suite)) == 7
    assert repo.stage().check().found == ["uncovered WD-1", "uncovered WD-2"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A withdrawal MUST NOT exceed 1,000 EUR.", "+999 +1000 -1001"),
        ("The system MUST reject a withdrawal when the amount is 500 EUR or more.", "+499 -500 -501"),
        ("The system MUST reject a withdrawal unless the amount is at least 0.05 EUR.", "-0.04 +0.05 +0.06"),
        ("The amount MUST be at least 10 EUR and at most 20 EUR.", "-9 +10 +11 +19 +20 -21"),
        (
            "The system MUST reject a withdrawal when the amount is between 10 and 20 EUR.",
            "+9 -10 -11 -19 -20 +21",
        ),
        ("Withdrawals above 500 EUR MUST be rejected.", "+499 +500 -501"),
        ("The system MUST accept a withdrawal when the amount is at most 500 EUR.", "+499 +500 -501"),
        ("A PIN MUST have exactly 4 digits.", "-3 +4 -5"),
        ("The system MUST reject a login after 5 failed attempts.", "+4 -5 -6"),
        ("The system MUST reject a refund after 30 days.", "+29 -31"),
    ],
)
@pytest.mark.parametrize("framework", SUITES)
def test_boundaries_are_the_rules_own_and_satisfy_the_gate(repo, framework, sentence, expected):
    repo.write({**one_rule(sentence), **config({"WD-1": CALL}, framework)}).run("tests")
    cases = re.findall(r"boundary, [a-z ]+: (accepts|rejects) ([\d.]+)", repo.read(SUITES[framework]))
    assert " ".join("+-"[verb == "rejects"] + value for verb, value in cases) == expected
    assert repo.stage().check("--no-cache").found == []


@pytest.mark.parametrize(
    ("framework", "outcome"),
    [
        ("pytest", {"rejected": "not result.ok"}),
        ("pytest", {"rejected": "result is None"}),
        ("pytest", {"rejected": "result.status_code == 422", "accepted": "result.status_code == 201"}),
        ("pytest", {"accepted": "result.allowed"}),
        ("pytest", {"raises": "ValueError"}),
        ("vitest", {"rejected": "result.ok === false"}),
        ("vitest", {"rejected": "result.status === 403"}),
        ("vitest", {"rejected": "!result"}),
        ("vitest", {"raises": "/limit/"}),
    ],
    ids=str,
)
def test_any_shape_of_rejection_satisfies_the_gate(repo, framework, outcome):
    rules = {
        "WD-1": {"call": "withdraw(value)"},
        "WD-2": {"happy_call": "withdraw(activeCard())", "negative_call": "withdraw(frozenCard())"},
    }
    assert repo.write({"docs/prd.md": PRD, **config(rules, framework, **outcome)}).run("tests").code == 0
    assert repo.stage().check("--no-cache").found == []


@pytest.mark.parametrize("framework", SUITES)
def test_a_live_case_covers_no_rule_but_its_own(repo, framework):
    text = """# UC-7 Withdrawals

- (P0) The system MUST reject a withdrawal when the card is frozen, as WD-2 and WD-9 describe.
- (P0) The system MUST print a receipt for each withdrawal.

# Logging

- **WD-2** (P0) The system MUST log each frozen card.
"""
    rules = {"UC-7.1": {"happy_call": "withdraw(active())", "negative_call": "withdraw(frozen())"}}
    repo.write({"docs/prd/UC-7.md": text, **config(rules, framework, rejected="result.rejected")})
    assert "ruleward sync" in repo.run("tests").out
    repo.run("sync")
    assert repo.stage().check().found == ["uncovered UC-7.2", "uncovered WD-2"]


def test_a_rerun_changes_nothing(bank):
    before = bank.read(SUITE)
    assert bank.run("tests", "--check").code == 0
    assert bank.run("tests").out.startswith(f"{SUITE} is up to date")
    assert bank.read(SUITE) == before


def test_untouched_blocks_follow_their_rules_and_the_rest_stays(bank):
    mine = "\n\ndef test_mine():\n    assert fee(1) == 0\n"
    bank.write({SUITE: bank.read(SUITE).replace('"""', "'''") + mine})  # as a formatter might
    bank.write({"docs/prd.md": PRD.replace("500", "600").replace("WD-2", "WD-3").replace("frozen", "stolen")})
    assert bank.run("tests", "--check").code == 1
    assert "(rules: 1 added, 1 updated, 1 removed)" in bank.run("tests").out
    suite = bank.read(SUITE)
    assert mine in suite and "value = 601" in suite and "value = 501" not in suite and "WD-2" not in suite


def test_an_edited_block_survives_every_rerun(bank):
    bank.write({SUITE: ("    value = 499\n", "    value = 499\n    top_up(value)\n")})
    edited = bank.read(SUITE)
    assert "1 kept as edited" in bank.run("tests").out
    bank.write({"docs/prd.md": ("500", "600")})
    assert "WD-1 or its config has changed, but its block was edited" in bank.run("tests").out
    assert (bank.read(SUITE), bank.run("tests", "--check").code) == (edited, 1)

    bank.write({SUITE: re.sub(r"(start 0\w+) \w+", r"\1", edited, count=1)}).run("tests")
    assert bank.run("tests", "--check").code == 0
    bank.write({"docs/prd.md": PRD.replace("- **WD-1**", "- **WD-7**"), **config({})})
    assert "this block's rule is gone" in bank.run("tests").out
    assert "top_up(value)" in bank.read(SUITE)


def test_new_imports_join_edited_ones(bank):
    bank.write({SUITE: ("import pytest\n", "import os\nimport pytest\n")})
    bank.write(config({"WD-1": CALL}, imports=["from bank import withdraw"])).run("tests")
    assert "import os\nimport pytest\nfrom bank import withdraw\n# @generated-end imports" in bank.read(SUITE)


def test_a_moved_file_keeps_its_place_and_its_line_endings(bank):
    saved = bank.read(SUITE).replace("\n", "\r\n").encode("utf-8-sig")
    bank.write({SUITE: None, "qa/test_br_suite.py": saved, "docs/prd.md": ("frozen", "stolen")}).run("tests")
    now = (bank.root / "qa/test_br_suite.py").read_bytes()
    assert now[:3] == saved[:3] and b"stolen" in now and now.count(b"\n") == now.count(b"\r\n")


def test_ids_and_uncovered_select_rules_and_remove_none(repo):
    covering = "def test_wd_1():\n    assert withdraw(501).rejected\n"
    repo.write({"docs/prd.md": PRD, "tests/test_bank.py": covering}).run("tests", "--uncovered")
    assert "WD-1" not in repo.read(SUITE)
    repo.run("tests", "WD-1")
    assert "WD-1" in repo.read(SUITE) and "WD-2" in repo.read(SUITE)
    assert "Did you mean WD-1?" in repo.run("tests", "WD-11").err


def test_each_part_of_a_monorepo_gets_its_own_suite(repo):
    for part, code in (("api", "main.py"), ("web", "src/main.ts")):
        repo.write({f"{part}/ruleward.yaml": "", f"{part}/prd.md": PRD, f"{part}/{code}": ""})
    written = re.findall(r"wrote (\S+)", repo.run("tests").out)
    assert written == ["api/tests/test_br_suite.py", "web/src/br-test-suite.test.ts"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({SUITE: ("# @generated-end imports\n", "")}, "has no `@generated-end`"),
        ({SUITE: "def test_mine(): ...\n"}, "was not written by `ruleward tests`"),
        ({"docs/prd.md": b"\xff\xfe\x00\xd8"}, "cannot be read"),
        (config({"WD-11": CALL}), "Did you mean WD-1?"),
        (config({"WD-2": CALL}), "states no threshold"),
        (config({"WD-1": {"call": "withdraw(value)"}}), "what a rejection looks like"),
        (config({"WD-1": {**CALL, "call": "withdraw(501)"}}), "must use `value`"),
        (config({"WD-1": {**CALL, "limit": 50}}), "no threshold of 50"),
        (config({"WD-1": {**CALL, "rejcted": "x"}}), "rejected"),
        (config({}, out="../test_elsewhere.py"), "leads out of the work tree"),
        (config({}, out="suite.ts"), "pytest would not read"),
        (one_rule("The system MUST charge a fee when the amount exceeds 500 EUR."), "Give `applies`"),
        (
            one_rule("The system MUST reject a loan when the amount exceeds 9 EUR and the age is under 18."),
            "9, 18",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(bank, change, says):
    before = bank.write(change).read(SUITE)
    run = bank.run("tests")
    assert (run.code, bank.read(SUITE)) == (2, before)
    assert says in run.err and "fix:" in run.err
