"""Rules and tests that say the same thing in other words."""

import pytest

from tests.proof.support import findings, python_tests, read

LIMIT = "The system MUST reject a withdrawal when the amount exceeds 500 EUR."
ADULT = "A customer MUST be at least 18 years old to open an account."
APPROVAL = "A transfer above 10,000 EUR MUST require manager approval."
CANCEL = "The system MUST reject a cancellation less than 24 hours before departure."
MISSING = "The API MUST return 404 when the order does not exist."
RAISES = "with pytest.raises(Refused):\n    withdraw(amount=601)"


def verdict(sentence, source, language="python"):
    return [f.category for f in findings(sentence, source, language) if f.category != "untested-boundary"]


def of_bodies(sentence, bodies):
    return verdict(sentence, python_tests(*([bodies] if isinstance(bodies, str) else bodies)))


@pytest.mark.parametrize(
    ("bodies", "found"),
    [
        ("assert withdraw(amount=501)", ["contradicted"]),
        ("assert Account(balance=900).withdraw(amount=501) == 399", ["contradicted"]),
        ("a = Account(900)\na.withdraw(501)\nassert a.balance == 399", ["contradicted"]),
        ([RAISES, "assert withdraw(amount=600) == 400"], ["contradicted"]),
        ("assert withdraw(amount=501) == 399", ["weak"]),
        ("assert withdraw(20) == 80", ["weak"]),
        ("problem = withdraw(amount=501)\nassert problem", ["weak"]),
        ("assert Withdrawal(amount=501)", ["weak"]),
        ("assert withdraw(amount=500) is None\nassert withdraw(amount=501)", []),
        ("assert Account(balance=900).withdraw(amount=501) == 900", []),
        ("assert withdraw(amount=501) == 422", []),
        ("assert withdraw(amount=501) == -1", []),
        ("assert validate_withdrawal(amount=501)", []),
        ("r = withdraw(amount=501)\nassert r\nassert r.reason == 'LIMIT'", []),
        ("assert withdraw(amount=501).excess == 1\nassert withdraw(amount=502).excess == 2", []),
        (["assert withdraw(501).rejected", "a = Account()\na.withdraw(501)\nassert not a.blocked"], []),
    ],
)
def test_what_the_operation_returns_can_show_acceptance(bodies, found):
    assert of_bodies(LIMIT, bodies) == found


@pytest.mark.parametrize(("head", "account"), [("account", "account"), ("self", "self.account")])
@pytest.mark.parametrize(("left", "found"), [(499, ["contradicted"]), (1000, [])])
def test_a_balance_that_moves_with_the_amount_shows_acceptance(head, account, left, found):
    source = "".join(
        f"def test_{n}({head}):\n    {account}.withdraw({n})\n    assert {account}.balance == {balance}\n"
        for n, balance in ((500, 500), (501, left))
    )
    assert verdict(LIMIT, source) == found


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("csharp", "class T { [Fact] void A() { b.Invoking(x => x.Withdraw(501)).Should().NotThrow(); } }"),
        (
            "rust",
            "#[test] fn a() { let a = open(900); a.withdraw(501).unwrap(); assert_eq!(a.balance, 399); }",
        ),
    ],
)
def test_a_call_is_found_inside_its_wrapper(language, source):
    assert verdict(LIMIT, source, language) == ["contradicted"]


@pytest.mark.parametrize(
    ("sentence", "body"),
    [
        (LIMIT, "assert withdraw(amount=1000).ok"),
        (LIMIT, "assert withdraw(amount=501).is_approved()"),
        (ADULT, "assert open_account(age=17).ok"),
        (APPROVAL, "assert not transfer(amount=10001).requires_approval"),
        (CANCEL, "assert cancel(hours_before_departure=23).ok"),
        (MISSING, "test_missing_order: assert get(9).status_code == 400"),
        ("The API MUST return 404 for an unknown order.", "test_unknown_order: assert get(9).status == 200"),
        ("Refunds MUST NOT be issued more than 30 days after purchase.", "assert refund(days=31).ok"),
        ("The system MUST reject a refund older than 30 days.", "assert is_refundable(days=31)"),
        ("The system MUST reject a token older than 15 minutes.", "assert verify_token(minutes=16).valid"),
        ("A parcel MUST NOT weigh more than 30 kg.", "assert ship(weight_kg=31).ok"),
        ("The system MUST limit each upload to 25 MB.", "assert upload(size_mb=26).accepted"),
        ("The system MUST reject a payment when the amount is negative.", "assert pay(amount=-1).ok"),
        ("The amount of a payment MUST be positive.", "assert pay(amount=0).ok"),
        ("The system MUST deny a purchase when the customer is under 21.", "assert purchase(age=20).ok"),
        ("The system MUST reject a timesheet when the hours exceed 60.", "assert submit(hours=61).ok"),
        ("The system MUST reject an order with more than 10 items.", "assert order(items=[pen] * 11).ok"),
        ("The interest rate MUST NOT exceed 15%.", "assert create_loan(interest_rate=16).ok"),
        ("Orders over $100 MUST receive free shipping.", "assert not quote(total=150).free_shipping"),
        ("New accounts MUST default to the `basic` plan.", "assert create_account().plan == 'pro'"),
        ("When no page size is given, the API MUST use a default of 20.", "assert find().page_size == 50"),
        (
            "The system MUST reject a withdrawal above 500 EUR with error code OVER_LIMIT.",
            "with pytest.raises(Refused, match='NO_FUNDS'):\n    withdraw(amount=501)",
        ),
    ],
)
def test_other_words_for_the_opposite_contradict(sentence, body):
    assert of_bodies(sentence, body) == ["contradicted"]


@pytest.mark.parametrize(
    ("sentence", "body"),
    [
        (ADULT, "assert open_ticket(age=17).ok"),
        (APPROVAL, "t = transfer(amount=10001)\nsign(t)\nassert not t.requires_approval"),
        (CANCEL, "assert cancel(hours_since_booking=2).ok"),
        (MISSING, "test_order_is_not_missing: assert get(1).status_code == 200"),
        (MISSING, "test_order_exists: assert get(1).status_code == 200"),
        (MISSING, "test_missing_token: assert get(1).status_code == 401"),
        ("A user MUST be at least 18 years old to buy alcohol.", "assert buy(age=17, item='bread').ok"),
        ("The balance MUST NOT be negative.", "assert adjust(amount=-5).ok"),
        ("The system MUST limit a discount to 30%.", "assert discount(percent=31).ok\nassert total() == 70"),
        (
            "The system MUST reject a login after 5 failed attempts.",
            "assert login(failed_attempts=6, minutes_since=60).ok",
        ),
    ],
)
def test_their_look_alikes_do_not(sentence, body):
    assert "contradicted" not in of_bodies(sentence, body)


@pytest.mark.parametrize(
    ("sentence", "body", "found"),
    [
        (LIMIT, "assert format_date(day) == '2020'", ["weak"]),
        (LIMIT, "assert withdraw is not None", ["weak"]),
        ("The system MUST send a receipt after a refund.", "assert refund(order).ok", ["weak"]),
        ("The system MUST record every withdrawal in the audit log.", "assert withdraw(20).ok", ["weak"]),
        ("The system MUST send a receipt after a refund.", "assert mailer.deliver(receipt).ok", []),
        ("The system MUST round totals to two decimals.", "assert price(1.005) == 1.01", []),
        ("The system MUST NOT award more than 100 points.", "assert award(points=150) == 100", []),
        (LIMIT, "atm.dispense(501)\nassert atm.cash == 1000", []),
        ("The system MUST send a receipt after a refund.", "test_receipt: assert len(outbox()) == 1", []),
        ("The system MUST NOT log passwords.", "login('pw')\nassert 'pw' not in captured.text", []),
        (LIMIT, "assert take_out(lots).code == 'TOO_MUCH'", []),
        (
            "The system MUST accept a transfer of up to 900 USD.",
            "assert transfer(amount=900).rejected",
            ["weak"],
        ),
    ],
)
def test_a_test_must_bear_on_its_rule(sentence, body, found):
    assert of_bodies(sentence, body) == found


@pytest.mark.parametrize("body", ["r = withdraw(501)\nassert r == r", "assert (withdraw(501).ok, 'why')"])
def test_what_cannot_fail_is_no_assertion(body):
    assert read(python_tests(body)).tests[0].assertions == ()
