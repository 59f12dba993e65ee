"""What the generator writes for each shape of sentence."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleward.generate.scenarios import coverage, render
from ruleward.generate.scenarios.compose import compose
from ruleward.generate.scenarios.draft import HAPPY, Statement
from ruleward.generate.scenarios.fields import QUESTIONS, fields_in
from ruleward.generate.scenarios.negation import negation
from ruleward.generate.scenarios.story import Story, read_story
from ruleward.generate.scenarios.titles import brief
from ruleward.generate.scenarios.validate import validate
from ruleward.readers.common.quantities import find_amounts
from ruleward.readers.prd.sentence import read_requirement

STORY = "As a customer, I want to withdraw cash so that I can pay in shops."


def composed(text, story="", context=()):
    return compose(
        Statement("R", text), read_story(story) or Story(), [Statement("", rule) for rule in context]
    )


def firm(text, story=""):
    """The scenarios that rest on no open question, each as its kind's initial and its clauses."""
    criteria = composed(text, story)
    assert validate(criteria) == []
    return [f"{d.kind[0]}: {' | '.join(d.clauses)}" for d in criteria.scenarios if not d.question]


def test_a_limit_is_met_touched_and_crossed():
    attempt = "the customer attempts a withdrawal"
    assert firm("The system MUST reject a withdrawal when the amount exceeds 500 EUR.", STORY) == [
        f"H: the amount is less than 500 EUR | {attempt} | the system does not reject the withdrawal",
        "H: the amount is less than 500 EUR | the customer withdraws cash | the customer can pay in shops",
        f"A: the amount is exactly 500 EUR | {attempt} | the system does not reject the withdrawal",
        f"A: the amount is just over 500 EUR | {attempt} | the system rejects the withdrawal",
        f"N: the amount exceeds 500 EUR | {attempt} | the system rejects the withdrawal",
    ]


# A requirement, and the end of one scenario that it must give.
SHAPES = """
A PIN must be between 4 and 6 digits long.
  the PIN is fewer than 4 digits long | the PIN is submitted | the PIN is rejected
The quantity must be greater than 0 and less than 100.
  the quantity is exactly 100 | the quantity is submitted | the quantity is rejected
Members may return items within 30 days of purchase.
  the member tries to return items exactly 30 days after purchase | the member is allowed to return items
A guest cannot book more than 3 rooms.
  the guest tries to book exactly 3 rooms | the guest is allowed to book that many rooms
Only managers can close an account.
  someone other than a manager tries to close an account | the attempt is refused
An order can only be cancelled before it is shipped.
  someone tries to cancel an order after it is shipped | the order is not cancelled
Expired coupons cannot be redeemed.
  the coupon is not expired | someone tries to redeem the coupon | the coupon is redeemed
The system must not ship an order unless the payment is confirmed.
  the payment is not confirmed | the system is asked to ship an order | the system does not ship an order
If the card is expired or blocked, the system must decline the payment.
  the card is blocked | someone attempts the payment | the system declines the payment
WHEN a payout fails THEN the system SHALL notify the seller and return the funds
  a payout fails | the system returns the funds
When a payout is requested, the system shall transfer the funds within 7 days.
  a payout is requested | exactly 7 days have passed | the system has transferred the funds
The system must lock the account after 5 failed login attempts.
  fewer than 5 failed login attempts have occurred | the system does not lock the account
Users must verify their email before placing an order.
  the user has not verified their email | the user tries to place an order | the user is not allowed to place the order
The system must flag transfers over 900 EUR for review.
  the transfer is exactly 900 EUR | the system handles the transfer | the system does not flag the transfer for review
Refunds require manager approval.
  manager approval is missing | the system handles a refund | the refund does not go ahead
A transfer must not exceed the daily limit.
  the transfer equals the daily limit | the transfer is submitted | the transfer is accepted
The system must reject an order if it is empty.
  the order is empty | someone submits the order | the system rejects the order
Delivery is free for orders of 50 EUR or more; otherwise a fee applies.
  the order is just under 50 EUR | the system handles the order | a fee applies
Name, city and telephone are required.
  the city is not provided | the telephone is provided | the request is submitted | the request is rejected
The system must prevent a reviewer from approving their own claim.
  the reviewer tries to approve their own claim | the reviewer is not allowed to approve their own claim
The system must not refund more than 100% of the total.
  the system is asked to refund just over 100% of the total | the system refuses the request
When a user clicks the Save button, the system shall store the draft in the database.
  the user chooses "Save" | the system stores the draft
The system must show the name and total count.
  the system will show the name and total count
Guests can cancel a booking up to 24 hours before check-in without a fee.
  the guest tries to cancel a booking just under 24 hours before check-in without a fee | the guest is not allowed to do so
The system shall cancel unpaid orders after 48 hours.
  the order is paid | more than 48 hours have passed | the system does not cancel the order
Transfers to blocked countries are not allowed.
  the country is blocked | someone attempts a transfer to the country | the system refuses the transfer
Only one voucher can be applied per order.
  someone tries to apply more than one voucher per order | the attempt is refused
The system must verify that the buyer is at least 21 before selling wine.
  the buyer is less than 21 | the system is asked to sell wine | the system does not sell wine
Students who score 50% or more pass the exam.
  the student scores exactly 50% | the student uses the system | the student passes the exam
Admins or judges may edit or delete a result.
  the judge tries to delete a result | the judge is allowed to delete the result
An order can only be cancelled if it is unpaid.
  the order is paid | someone tries to cancel the order | the order is not cancelled
If no candidate exists, the system must create a record.
  no candidate exists | the system creates a record
The system shall block completion unless: - all teams have places - the places are valid
  all teams have places | the places are not valid | someone attempts the completion | the system blocks the completion
After 4 consecutive failed sign-in attempts the profile is locked.
  exactly 4 consecutive failed sign-in attempts have occurred | the profile is locked
The system must not release a parcel until the duty is paid.
  the duty is not paid | the system is asked to release a parcel | the system does not release a parcel
A grant application is approved if the budget is under 900 EUR and the form is complete.
  the form is not complete | the system handles the grant application | the grant application is not approved
The surcharge applies to parcels over 20 kg.
  the parcel is exactly 20 kg | the system handles the parcel | the surcharge does not apply to the parcel
No more than 6 seats may be reserved per person.
  someone tries to reserve more than 6 seats per person | the attempt is refused
A loan can be extended at most twice.
  someone tries to extend a loan more than twice | the loan is not extended
Donations are accepted in EUR and CHF only.
  someone tries to submit a donation in anything other than EUR or CHF | the attempt is refused
A quote is valid for 14 days from its date.
  more than 14 days have passed since its date | the quote is no longer valid
An invitation expires in 48 hours.
  less than 48 hours have passed | an invitation does not expire
A tenant with overdue invoices shall not book rooms.
  the tenant has overdue invoices | the tenant tries to book rooms | the tenant is not allowed to book rooms
A PIN must include a digit and a symbol.
  the PIN includes a digit | the PIN does not include a symbol | the PIN is submitted | the PIN is rejected
A permit is required for loads over 40 kg.
  the permit is missing | the system handles the load | the request does not go ahead
A scan must be PNG or TIFF and at most 8 MB.
  the scan is PNG or TIFF | the scan is just over 8 MB | the scan is submitted | the scan is rejected
A slug must contain only letters.
  the slug contains something other than letters | the slug is submitted | the slug is rejected
Changes made less than 2 hours before departure incur a fee.
  the change is made exactly 2 hours before departure | the system handles the change | the change does not incur a fee
Rooms can be booked up to 90 days in advance.
  someone tries to book a room exactly 90 days in advance | the room is booked
Members earn points, except on postage.
  the exception for postage applies | a member uses the system | members do not earn points
The balance must be sufficient.
  the balance is not sufficient | the request is submitted | the request is rejected
Max 3 retries, cards only
  this holds: "max 3 retries, cards only"
Optimized for small widgets
  this holds: "optimized for small widgets"
""".strip().split("\n")


@pytest.mark.parametrize(("text", "ending"), list(zip(SHAPES[::2], SHAPES[1::2], strict=True)))
def test_shapes(text, ending):
    written = firm(text)
    assert any(line.endswith(ending.strip()) for line in written), written


@pytest.mark.parametrize(
    ("text", "unsaid"),
    [
        ("Managers can approve refunds over 200 EUR.", "not allowed"),
        ("A restricted book can only be held by a researcher.", "not restricted"),
        ("When a user views a listing, the system shall show its price.", "does not view"),
        ("When a user needs a receipt, the user may download it.", "does not need"),
        ("The app must keep the text so the user can retry when the line is restored.", "| the line is"),
        ("A tenant cannot have two lockers with the same code.", "allowed to have two lockers"),
        ("The system must accept and store a note.", "the and"),
        ("An empty page is shown instead of the chart.", "not empty"),
        ("A cancel option must always be present.", "rejected"),
        ("At 1 it resets to blank.", "handles at"),
        ("An inspector can record zero or more findings.", "than zero"),
        ("If the driver is new or under 25, the system must add a surcharge.", "exactly 25"),
    ],
)
def test_what_does_not_follow_is_not_claimed(text, unsaid):
    assert unsaid not in "\n".join(firm(text))


def test_a_title_keeps_the_verb_of_its_last_clause():
    text = "Members receive a bonus of 15% on orders of 200 EUR or more, except on postage."
    assert composed(text).scenarios[0].title.endswith("does not apply")


@pytest.mark.parametrize(
    ("clause", "title"),
    [
        (
            "the seed includes a small but typical price list loaded from a copy of the live one",
            "the live one",
        ),
        (
            "the matcher does not widen its matches for old card transactions that record fees or refunds",
            "matches",
        ),
        (
            "a read match always remains fully unlinkable — so the list stays the single place to unlink it",
            "unlinkable",
        ),
        ("the parser treats a bracket as a separator: the text before it becomes the category", "separator"),
    ],
)
def test_a_title_ends_where_a_phrase_does(clause, title):
    assert brief(clause).endswith(title)


def test_a_title_stands_without_its_steps():
    titles = [each.title for each in composed("Clerks can find parcels by sender or weight.").scenarios]
    assert "Nobody other than a clerk can find parcels by sender or weight" in titles
    assert not any("do so" in title for title in titles)


def test_an_unclear_edge_is_a_question():
    (edge,) = [d for d in composed("Sessions expire after 30 minutes.").scenarios if "exactly" in d.when]
    assert edge.question == "Does the rule already apply when exactly 30 minutes have passed?"


@pytest.mark.parametrize(
    ("clause", "opposite"),
    [
        ("the fee changes are approved", "the fee changes are not approved"),
        ("payment issues occur", "payment issues do not occur"),
        ("the user has a card", "the user does not have a card"),
        ("the user has paid", "the user has not paid"),
        ("the order does not qualify", "the order qualifies"),
        ("the date is on or before today", "the date is after today"),
        ("the visit has a non-empty note", "the visit has an empty note"),
        ("no basket exists", "a basket exists"),
        ("the code is invalid", "the code is valid"),
        ("it rains and it snows", "it is not the case that it rains and it snows"),
    ],
)
def test_negation(clause, opposite):
    assert negation(clause) == opposite


@pytest.mark.parametrize(
    ("story", "step", "benefit"),
    [
        (STORY, "the customer withdraws cash", "the customer can pay in shops"),
        (
            "US[as a buyer I want to pay by card to complete my purchase]",
            "the buyer pays by card",
            "the buyer can complete their purchase",
        ),
        (
            "As a clerk I want to print invoices so that I can post them",
            "the clerk prints invoices",
            "the clerk can post the invoices",
        ),
        ("As an admin I want to send money to friends", "the admin sends money to friends", ""),
        ("As a user, I want safe payments, so that my data is safe", "", "the user's data is safe"),
        (
            "As an owner I want to limit refunds so that I don't lose money",
            "",
            "the owner does not lose money",
        ),
    ],
)
def test_stories(story, step, benefit):
    read = read_story(story)
    assert (read.step, read.benefit) == (step, benefit)


def test_every_pattern_has_its_field():
    found = fields_in(
        [
            "the user gives a first name, the quantity, an email address, a password and a birth date",
            "the phone number, the country, consent, an attachment, a search term and the price are given",
        ]
    )
    assert sorted(field.pattern for field in found) == sorted(QUESTIONS)
    assert {"first name", "email address", "birth date", "phone number"} <= {field.name for field in found}
    assert not any(find_amounts(question) for questions in QUESTIONS.values() for question in questions)


def test_a_verb_is_no_field():
    assert fields_in(["the system emails the customer", "the user tries to name a plan"]) == []


def test_coverage_and_validation_can_fail():
    text = "The system must send a receipt when the total exceeds 20 EUR."
    criteria = composed(text)
    vague = [d._replace(given=("it is late",), when="it rains") for d in criteria.scenarios]
    parts = coverage.measure(read_requirement(text), vague)
    assert [(part.kind, bool(part.scenarios)) for part in parts] == [
        ("condition", False),
        ("threshold", False),
        ("outcome", True),
    ]
    first = criteria.scenarios[0]._replace(when="the user clicks 21 times")
    spoilt = criteria._replace(scenarios=(first, *criteria.scenarios[3:]), coverage=tuple(parts))
    failures = "\n".join(validate(spoilt))
    for said in (f"fewer than 3 of type {HAPPY}", "not covered", "the inputs lack: 21", "`clicks`"):
        assert said in failures


amounts = st.builds(
    str.format,
    st.sampled_from(["{} EUR", "${}", "{} days", "{} items", "{}%", "{} characters", "{}"]),
    st.one_of(st.integers(0, 99999).map("{:,}".format), st.integers(1, 9999).map(lambda n: f"{n / 100:.2f}")),
)
bounds = st.sampled_from(["more than", "at least", "at most", "under", "up to", "exactly", "within", "over"])
rules = st.builds(
    str.format,
    st.sampled_from(
        [
            "The system must reject an order when the total is {} {}.",
            "A member may borrow {} {} unless the account is frozen.",
            "The note must contain {} {}",
            "When a claim is filed, the system shall pay it {} {} and notify the owner.",
            "Orders of {} {} require approval; otherwise they ship.",
            "Only admins can add {} {}.",
            "Cap: {} {}",
        ]
    ),
    bounds,
    amounts,
)


def numbers(text):
    return set(re.findall(r"\d+(?:[.,]\d+)*", text)) | {amount.value for amount in find_amounts(text)}


@given(rules, st.lists(rules, max_size=2), st.sampled_from(["", STORY]))
def test_no_output_holds_a_number_that_its_inputs_lack(text, context, story):
    criteria = composed(text, story, context)
    assert validate(criteria) == []
    assert numbers(render.feature(criteria)) <= numbers(" . ".join([text, *context]))


WORDS = 'the system must not may only if when unless and or to be a user order , . ; : " ( ) 5 over it | @x # no is'


@settings(max_examples=100)
@given(
    st.lists(
        st.sampled_from([*WORDS.split(), "reject", "otherwise", "after", "<b>"]), min_size=1, max_size=14
    )
)
def test_any_words_give_valid_scenarios(words):
    assert validate(composed(" ".join(words))) == []


@pytest.mark.parametrize("text", [', may ; not "', 'reject only ; " after', '" system ; not to otherwise'])
def test_a_phrase_that_comes_to_nothing_still_gives_valid_scenarios(text):
    assert validate(composed(text)) == []
