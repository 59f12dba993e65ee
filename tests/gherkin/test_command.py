import subprocess
import sys
from collections import Counter

import pytest

from ruleward.generate.scenarios.context import read_context
from tests.gherkin.test_gate import PRD
from tests.gherkin.test_wording import STORY

REQUIREMENT = "RF-01: The system must reject a withdrawal when the amount exceeds 500 EUR."
CONTEXT = "- BR-7: The account must not be frozen.\n- Blog posts must be signed by an editor.\n"
OUT = "features/wd-1.feature"


@pytest.fixture
def generate(repo):
    def run(*more, requirement=REQUIREMENT, story=STORY, context="rules.md"):
        given = {"--requirement": requirement, "--story": story, "--context": context}
        options = [each for pair in given.items() if pair[1] is not None for each in pair]
        return repo.run("scenarios", *options, *more)

    repo.write({"rules.md": CONTEXT})
    return run


@pytest.fixture
def written(repo):
    assert repo.commit({"docs/prd.md": PRD}).run("scenarios", "WD-1", "--out", "features").code == 0
    return repo


def test_the_handoff(generate):
    run = generate("--format", "json")
    scenarios = run.json["gherkin_scenarios"]
    assert (run.code, run.json["rf_id"], run.json["validation_status"]) == (0, "RF-01", "Success")
    assert Counter(each["type"] for each in scenarios) == {
        "Happy Path": 3,
        "Alternative Path": 4,
        "Negative Path": 4,
    }
    for each in scenarios:
        assert {"@BR-7" if each["context_rule"] else "@RF-01", "@pending"} <= set(each["tags"])
        assert ("@needs-confirmation" in each["tags"]) == bool(each["open_question"])
    assert [each["steps"][1] for each in scenarios if "@BR-7" in each["tags"]] == [
        "And the account is not frozen",
        "And the account is frozen",
    ]
    assert [(q["field"], q["pattern"]) for q in run.json["validation_refinement_questions"]] == [
        ("amount", "Currency")
    ]
    assert [part["kind"] for part in run.json["coverage"]["parts"]] == ["condition", "threshold", "outcome"]
    assert run.json["coverage"]["percent"] == 100
    assert "Blog" not in run.out
    assert "Blog" in run.err


@pytest.mark.parametrize(
    ("given", "details"),
    [
        ({"requirement": None}, "Missing IEEE Requirement"),
        ({"story": " "}, "Missing User Story"),
        ({"context": None}, "Missing Project Context Snippet"),
        ({"context": "gone.md"}, "Missing Project Context Snippet: cannot read it"),
        (
            {"requirement": "The system must work."},
            "Malformed IEEE Requirement: it does not start with an id",
        ),
        ({"requirement": "RF-01: payments"}, "Malformed IEEE Requirement: it does not say"),
        (
            {"requirement": "RF-01: The system must " + "run " * 2000},
            "Malformed IEEE Requirement: it is over",
        ),
        ({"story": "I like cash"}, "Malformed User Story"),
    ],
)
def test_a_bad_input_is_named(generate, given, details):
    run = generate(**given)
    assert (run.code, run.json["status"], run.json["validation_status"]) == (2, "failed", "Failed")
    assert run.json["failure_details"].startswith(details)
    assert "fix:" in run.err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("rules.PY", CONTEXT, "script or executable"),
        ("rules.txt", "#!/bin/sh\n" + CONTEXT, "script or executable"),
        ("rules", b"\x7fELF\0", "script or executable"),
        ("rules.json", '{"rules": [', "not valid JSON"),
        ("rules.md", "# Rules\n", "no business rule"),
    ],
)
def test_a_bad_context_is_refused(repo, generate, name, content, cause):
    repo.write({name: content})
    run = generate(context=name)
    assert run.code == 2
    assert run.json["failure_details"].startswith("Malformed Project Context Snippet")
    assert cause in run.json["failure_details"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "BR-1: A card must be active.\nThe max amount is 90."),
        (
            "a.md",
            "# Rules\n\n1. **BR-1**: A card must\n   be active.\n2. The max amount is 90.\n\n```\nx must y\n```",
        ),
        ("a.md", "| Id | Rule |\n|---|---|\n| BR-1 | A card must be active. |\n\nThe max amount is 90."),
        (
            "a.json",
            '{"rules": [{"id": "BR-1", "text": "A card must be active."}], "maxAmount": 90, "version": 2}',
        ),
        ("a", '{"BR-1": "A card must be active.", "more": ["The max amount is 90."]}'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_forms_of_context(name, text, encoding):
    assert read_context(text.replace("\n", "\r\n").encode(encoding), name) == [
        ("BR-1", "A card must be active."),
        ("", "The max amount is 90."),
    ]


def test_the_catalog_gives_the_story_and_the_related_rules(repo):
    more = (
        "- **WD-2** The system MUST reject a withdrawal when the account is frozen.\n"
        "- **WD-3** A nickname MUST NOT exceed 20 characters.\n"
    )
    repo.write({"docs/prd.md": PRD.replace("\n\n", f"\n\n**User Story:** {STORY}\n\n") + more})
    run = repo.run("scenarios", "wd-1")
    assert "Then the customer can pay in shops" in run.out
    assert "  @WD-1 @WD-2 @negative-path @pending" in run.out
    assert "WD-3" not in run.out


def test_a_rule_from_code_is_quoted(repo):
    repo.write({"a.grl": 'rule Gold "Gold" { when Order.Tier == "GOLD" then Order.Discount = 5; }\n'})
    out = repo.run("scenarios", "grl:Gold").out
    assert """the condition "Order.Tier == 'GOLD'" does not hold\n""" in out
    assert 'Then the system applies "Order.Discount = 5"' in out


def test_a_parent_id_takes_all_its_parts(repo):
    repo.write({"docs/prd.md": "- **WD-2** The system MUST print a receipt and MUST update the balance.\n"})
    assert "Then the system updates the balance" in repo.run("scenarios", "WD-2").out
    assert "receipt" not in repo.run("scenarios", "WD-2b").out


def test_an_unknown_id_names_the_nearest(written):
    run = written.run("scenarios", "WD-11")
    assert (run.code, run.json["status"]) == (2, "failed")
    assert "Did you mean WD-1?" in run.err


def test_scenarios_cover_nothing_until_a_person_says_so(written):
    assert written.check().found == ["uncovered WD-1"]
    assert written.write({OUT: (" @pending", "")}).check().found == []
    assert written.run("scenarios", "lint", "--strict").code == 0


def test_a_rerun_changes_nothing(written):
    before = written.read(OUT)
    assert written.run("scenarios", "WD-1", "--out", OUT).out == f"left {OUT}: 11 unchanged\n"
    assert written.read(OUT) == before == written.run("scenarios", "WD-1").out


def test_a_rerun_keeps_edits_and_follows_the_rule(written):
    head, adopted, deleted, *rest = written.read(OUT).split("\n\n")
    adopted = adopted.replace(" @pending", "").replace("someone", "Ada")
    own = "  # ours\n  Scenario: By hand\n    Then it holds"
    written.write({OUT: "\n\n".join([head, adopted, own, *rest]), "docs/prd.md": ("500", "600")})
    run = written.run("scenarios", "WD-1", "--out", OUT)
    after = written.read(OUT)
    assert "2 kept as people left them" in run.out
    assert f"\n\n{adopted}\n\n{own}\n\n" in after
    assert deleted.split("\n")[1] not in after
    assert "500" not in after.replace(adopted, "")
    assert "Given the amount is exactly 600 EUR" in after
    assert "\n\n\n" not in after
    assert written.run("scenarios", "WD-1", "--out", OUT).out.startswith("left")


def test_scenarios_join_a_file_that_people_wrote(written):
    start, rule = (
        "Feature: Ours\r\n\r\n  Scenario: A\r\n    Then a\r\n",
        "\r\n  @wip\r\n  Rule: R\r\n    Scenario: B\r\n",
    )
    written.write({"ours.feature": (start + rule).encode()})
    assert "11 added" in written.run("scenarios", "WD-1", "--out", "ours.feature").out
    after = (written.root / "ours.feature").read_bytes().decode()
    assert after.startswith(start)
    assert after.index(rule) > after.rindex("@pending")
    assert "\n" not in after.replace("\r\n", "")


@pytest.mark.parametrize(
    "text",
    [
        "Featur: broken\n",
        "# language: de\nFunktionalität: F\n",
        "Feature: F\n# ruleward wrote WD-2 head:aa\n",
    ],
)
def test_a_file_that_cannot_be_merged_is_left_alone(written, text):
    assert written.write({OUT: text}).run("scenarios", "WD-1", "--out", OUT).code == 2
    assert written.read(OUT) == text


STEPS = """\
from behave import given, then, when

AMOUNTS = {"is less than": 100, "is exactly": 500, "is just over": 500.01, "exceeds": 900}


@given("the amount {relation} 500 EUR")
def amount(context, relation):
    context.amount = AMOUNTS[relation]


@when("someone attempts a withdrawal")
def withdraw(context):
    context.rejected = context.amount %s 500


@then("the system {verdict} the withdrawal")
def outcome(context, verdict):
    assert context.rejected == (verdict == "rejects")
"""


@pytest.mark.parametrize(
    ("operator", "summary"), [(">", "4 scenarios passed, 0 failed"), (">=", "3 scenarios passed, 1 failed")]
)
def test_behave_runs_the_scenarios_and_they_catch_an_off_by_one(written, operator, summary):
    written.write({"features/steps/bank.py": STEPS % operator})
    command = [sys.executable, "-m", "behave", "--tags", "not @needs-confirmation", "--format", "null"]
    done = subprocess.run(command, cwd=written.root, capture_output=True, text=True)
    assert summary in done.stdout, done.stdout + done.stderr
