"""Which context rules are used, and whose id their scenarios carry."""

import pytest

from ruleward.generate.scenarios import render
from ruleward.generate.scenarios.bearing import bearing_on
from ruleward.generate.scenarios.compose import compose
from ruleward.generate.scenarios.context import read_context
from ruleward.generate.scenarios.draft import NEGATIVE, Statement
from ruleward.generate.scenarios.story import read_story
from tests.gherkin.test_wording import STORY

RULES = [
    Statement("card", "An expired card must be rejected."),
    Statement("tries", "A card is blocked after 3 failed payment attempts."),
    Statement("refund", "Refunds over $200 require approval."),
    Statement("review", "Guests cannot leave product reviews."),
    Statement("price", "A product price must be positive."),
    Statement("secret", "Passwords must be at least 12 characters long."),
    Statement("lock", "An account is locked after 5 failed login attempts."),
    Statement("email", "An email address may be registered only once."),
]


@pytest.mark.parametrize(
    ("subject", "used"),
    [
        ("The system must process payments", "card tries"),
        ("Customers may request a refund of a payment", "card tries refund"),
        ("Guests can browse products", "price"),
        ("Users can sign in", "secret lock"),
        ("Visitors can create an account", "secret email"),
        ("Registered users can reset their password by email", "secret"),
        ("The system must apply vouchers at checkout", ""),
        ("The system must print labels", ""),
    ],
)
def test_only_rules_that_bear_on_the_requirement_are_used(subject, used):
    assert [rule.id for rule in bearing_on(subject, RULES)] == used.split()


def test_a_ban_with_no_modal_is_a_rule():
    ban = "Transfers from frozen accounts are not allowed."
    assert read_context(ban.encode(), "a.txt") == [("", ban)]


LIMIT = "The system must reject a withdrawal when the amount exceeds 500 EUR."
FROZEN = "The account must not be frozen."


def refusal(requirement, rule):
    criteria = compose(Statement("R-1", requirement), read_story(STORY), [rule])
    draft = next(each for each in criteria.scenarios if each.source and each.kind == NEGATIVE)
    return draft, render.tags(criteria, draft)[:-2]


@pytest.mark.parametrize(
    ("requirement", "rule", "ids"),
    [
        (LIMIT, Statement("R-2", FROZEN), "@R-1 @R-2"),
        (LIMIT, Statement("", FROZEN), "@R-1 @context"),
        ("The system must let customers withdraw cash.", Statement("R-2", FROZEN), "@R-1 @R-2"),
        (LIMIT, Statement("", "Only tellers can close an account."), "@R-1 @context"),
    ],
)
def test_a_scenario_from_the_context_carries_both_ids(requirement, rule, ids):
    assert refusal(requirement, rule)[1] == ids.split()


def test_a_context_rule_is_tried_while_the_requirement_is_met():
    assert refusal(LIMIT, Statement("", FROZEN))[0].given == (
        "the amount is less than 500 EUR",
        "the account is frozen",
    )
    other = Statement("", "A withdrawal must not exceed 900 EUR.")
    assert refusal(LIMIT, other)[0].given == ("the withdrawal exceeds 900 EUR",)
