import pytest

from tests.gherkin.test_gate import PATH, PRD, REFUSED, feature


@pytest.fixture
def linted(repo):
    def lint(text, files=None):
        run = repo.write({"docs/prd.md": PRD, PATH: text, **(files or {})}).run(
            "scenarios", "lint", "--format", "json"
        )
        assert run.code == 0
        return [finding["finding"] for finding in run.json["findings"]]

    return lint


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("When I pay\nGiven a card\nThen it works", "step order: a Given comes after the action"),
        ("Then it works\nWhen I pay", "step order: a When comes after the outcome"),
        ("And I pay\nThen it works", "step order: the first step starts with `And`"),
        ("When I pay", "step order: the scenario has no Then"),
        ("Given a card\n" + "And more\n" * 8 + "Then it works", "length: the scenario has 10 steps"),
        ("When I click Pay\nThen it works", "UI mechanics: the step speaks of `click`"),
        ("When I pay\nThen the database has a row", "infrastructure: the step speaks of `database`"),
        (
            "When I pay\nThen it works\nWhen I leave\nThen it ends",
            "mixed concerns: a second When starts another behaviour",
        ),
        (
            "When I pay\nThen it works\nAnd the response time is short",
            "mixed concerns: the scenario checks performance as well as behaviour",
        ),
        ("When I withdraw 750 EUR\nThen it is refused", "value: `750 EUR` is not in WD-1"),
        (
            "When I withdraw <a>\nThen it is refused\nExamples:\n|a|\n|501|\n|900|",
            "value: `900` is not in WD-1",
        ),
    ],
)
def test_each_kind_of_remark(linted, steps, said):
    assert linted(feature(steps)) == [said]


@pytest.mark.parametrize(
    "steps",
    [
        REFUSED,
        "When I withdraw 500.01 EUR\nThen it is refused",
        'When I buy the book "Click and SQL"\nThen it is mine',
        "Given a card\n" + "And more\n" * 7 + "Then it works",
        "* I pay\n* it works",
    ],
)
def test_good_scenarios_get_none(linted, steps):
    assert linted(feature(steps)) == []


def test_values_are_free_where_no_rule_is_cited(linted):
    assert linted(feature("When I withdraw 750 EUR\nThen it is refused", tags="")) == []


def test_duplicate_titles(linted):
    assert linted(feature(REFUSED) + f"Scenario: at the  machine\n{REFUSED}") == [
        "duplicate title: line 3 has the same title"
    ]


def test_rejected_synonyms(linted):
    files = {
        "ruleward.yaml": "semantics: business.yaml\n",
        "business.yaml": "version: 1\nvocabulary:\n  order: {meaning: A sale., rejected: [purchase]}\n"
        "  purchase limit: A cap.\n",
    }
    text = feature("Given a purchase limit\nWhen I make purchases\nThen it works")
    assert linted(text, files) == ["synonym: the vocabulary rejects `purchases`"]


def test_exit_codes_in_a_folder_with_no_rules(repo):
    repo.write({"a.feature": feature("When I click Pay\nThen it works"), "b/broken.feature": "nonsense"})
    assert repo.run("scenarios", "lint", "a.feature").code == 0
    assert repo.run("scenarios", "lint", "a.feature", "--strict").code == 1
    broken = repo.run("scenarios", "lint", "b")
    assert broken.code == 1
    assert broken.out.startswith("warning[gherkin-syntax]: b/broken.feature does not parse")


@pytest.mark.parametrize("paths", [(), ("missing.feature",)])
def test_nothing_to_lint_is_an_error(repo, paths):
    assert repo.run("scenarios", "lint", *paths).code == 2
