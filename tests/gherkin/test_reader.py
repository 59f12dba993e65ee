import codecs

import pytest

from ruleward.readers.gherkin.document import read_feature
from ruleward.readers.gherkin.feature import read_feature_tests
from ruleward.readers.gherkin.steps import operation_of

FEATURE = """\
# Owned by payments
@bank
Feature: Withdrawals
  Cash from a machine.

  Background:
    Given an account with a balance of 2,000 EUR

  @WD-1
  Rule: Limits

    # proves WD-2
    @slow
    Scenario: Over the limit
      When the customer withdraws 501 EUR
      Then the withdrawal is rejected
      And the balance is 2,000 EUR
"""


def cases(text):
    return read_feature_tests(text.encode()).tests


def only(steps, tags=""):
    (case,) = cases(f"Feature: F\n{tags}\nScenario: S\n{steps}\n")
    return case


def tags(case):
    return [mention.text for mention in case.mentions if mention.place == "tag"]


def test_a_scenario_is_a_test_with_what_it_inherits():
    file = read_feature_tests(FEATURE.encode())
    (case,) = file.tests
    assert (case.name, case.suite, case.line, case.end_line) == (
        "Over the limit",
        ("Withdrawals", "Limits"),
        14,
        17,
    )
    assert tags(case) == ["slow", "WD-1", "bank"]
    assert ("comment", 12, "proves WD-2") in case.mentions
    assert sorted((m.line, m.text) for m in file.header) == [
        (1, "Owned by payments"),
        (4, "Cash from a machine."),
    ]


def test_then_steps_assert_on_the_values_before_them():
    rejected, balance = cases(FEATURE)[0].assertions
    assert (rejected.outcome, rejected.operation) == ("reject", "withdraws")
    assert [(i.name, i.value, i.unit) for i in rejected.inputs] == [
        ("balance", "2000", "EUR"),
        ("", "501", "EUR"),
    ]
    assert (balance.outcome, balance.aspect, balance.expected) == ("other", "balance", "2000")


def test_each_then_answers_its_own_when():
    case = only("When I withdraw 600 EUR\nThen it is refused\nWhen I withdraw 100 EUR\nThen it is accepted")
    assert [(a.outcome, [i.value for i in a.inputs]) for a in case.assertions] == [
        ("reject", ["600"]),
        ("accept", ["100"]),
    ]


@pytest.mark.parametrize(
    ("words", "bound"),
    [
        ("more than 500", ">"),
        ("just over 500", ">"),
        ("at most 500", "<="),
        ("exactly 500", "=="),
        ("500", "=="),
    ],
)
def test_a_bound_is_not_taken_for_its_value(words, bound):
    (given,) = only(f"When I withdraw {words} EUR\nThen it is refused").assertions[0].inputs
    assert (given.name, given.value, given.bound) == ("", "500", bound)


@pytest.mark.parametrize(
    ("step", "outcome"),
    [
        ("the withdrawal is not rejected", "accept"),
        ("I should not be able to withdraw", "reject"),
        ('I see "Limit error"', "reject"),
        ("the response status is 422", "reject"),
        ("the approved limit is unchanged", "other"),
        ("the number of failed attempts is reset", "other"),
    ],
)
def test_outcomes(step, outcome):
    assert only(f"When I pay\nThen {step}").assertions[0].outcome == outcome


@pytest.mark.parametrize(
    ("step", "operation"),
    [
        ("I withdraw 5 EUR", "withdraw"),
        ("the customer tries to place an order", "place_order"),
        ("Alice makes a withdrawal of 5 EUR", "withdrawal"),
        ("a withdrawal of 5 EUR is requested", "withdrawal"),
        ("the system is asked to refund more than 5 EUR", "refund"),
    ],
)
def test_operations(step, operation):
    assert operation_of(step) == operation


@pytest.mark.parametrize(
    "tag", ["pending", "wip", "skip", "ignore", "manual", "needs-confirmation", "WIP", "skip(flaky)"]
)
def test_tags_that_are_not_live(tag):
    assert only("Then it works", f"@{tag}").status != "live"
    assert cases(f"@{tag}\nFeature: F\nRule: R\nScenario: S\nThen it works")[0].status != "live"


def test_a_longer_tag_is_live():
    assert only("Then it works", "@skip-intro @pending-orders").status == "live"


def test_what_cannot_run_is_empty():
    assert only("").status == "empty"
    assert only("Then <a>\nExamples:\n| a |").status == "empty"


def test_examples_keep_their_tags_and_rows_to_themselves():
    first, second = cases(
        "Feature: F\nScenario Outline: S\nWhen I withdraw <amount> EUR\nThen it is <result>\n"
        "@WD-1\nExamples:\n|amount|result|\n|501|rejected|\n|500|accepted|\n"
        "@WD-2 @wip\nExamples:\n|amount|result|\n|9|accepted|\n"
    )
    assert (tags(first), first.status, tags(second), second.status) == (
        ["WD-1"],
        "live",
        ["WD-2", "wip"],
        "todo",
    )
    assert [(a.outcome, a.inputs[0].name, a.inputs[0].value) for a in first.assertions] == [
        ("reject", "amount", "501"),
        ("accept", "amount", "500"),
    ]


def test_a_table_of_one_record_gives_inputs():
    for table in ("| amount | note |\n| 501 | x |", "| amount | 501 |\n| note | x |\n| kind | y |"):
        (given,) = only(f"When I withdraw:\n{table}\nThen it is refused").assertions[0].inputs
        assert (given.name, given.value) == ("amount", "501")


def test_commented_out_scenarios_and_to_dos_cite_nothing():
    file = read_feature_tests(
        b"Feature: F\n# @WD-1\n# Scenario: WD-1\n# TODO WD-1\nScenario: S\nThen it works\n"
    )
    assert "WD-1" not in repr(file)


def test_the_body_follows_the_steps_and_not_their_layout():
    body = cases(FEATURE)[0].body
    assert cases(FEATURE.replace("    ", "\t").replace("# proves WD-2", ""))[0].body == body
    assert cases(FEATURE.replace("501", "502"))[0].body != body


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + FEATURE.encode(),
        FEATURE.replace("\n", "\r\n").encode(),
        FEATURE.encode("utf-16"),
        FEATURE.replace("When ", "When\u00a0").encode("cp1252"),
    ],
)
def test_files_as_people_save_them(data):
    assert read_feature_tests(data) == read_feature_tests(FEATURE.encode())


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        ("Feature: F\nScenario: S\nGiven a\nThn b", 4, "Write `Then` for `Thn`"),
        ("Scenario: S\nGiven a", 1, "Start the file with `Feature:`"),
        ("# language: xx\nFeature: F", 1, "language codes"),
        ('Feature: F\nScenario: S\nGiven a\n"""\ntext\n', 5, "Close it"),
        ("Feature: F\nScenario: S\nGiven a\n|a|b|\n|c|", 5, "as many cells"),
        ("Feature: F\n@two words\nScenario: S", 2, "Join the tag's words"),
        ("Feature: F\n<<<<<<< ours\na\n=======\n>>>>>>> theirs\n", 2, "Resolve the conflict"),
        ("Feature: F\n\0", 2, "UTF-8"),
    ],
)
def test_a_broken_file_says_where_and_how_to_fix_it(text, line, fix):
    feature = read_feature(text.encode())
    assert not feature.scenarios
    assert feature.problems[0].line == line
    assert fix in feature.problems[0].fix
