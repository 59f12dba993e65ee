import pytest

from tests.proof.support import findings, python_tests

LIMIT = "The system MUST reject a withdrawal when the amount exceeds 500 EUR."
CLOSE = "A clerk MUST NOT close an account when its balance is above 0 EUR."
REFUND = "The system MUST reject a refund when the order is older than 30 days."
PASSWORD = "A password MUST be at least 12 characters long."
LOCK = "The system MUST lock an account after 5 failed attempts."
ABROAD = "The system MUST reject an international transfer when the amount exceeds 1,000 USD."
MINORS = "A minor MUST NOT withdraw more than 100 EUR."
STATUS = "The API MUST return 403 when a guest deletes a project."
CODE = "The system MUST reject an expired coupon with error `COUPON_EXPIRED`."
CLASS = "The system MUST throw an `InsufficientStockError` when the quantity exceeds the stock."
PAGE = "The page size MUST default to 25."
LISTING = "`listProducts` MUST default to `pageSize = 25` and MUST reject `pageSize > 100`."
REJECTED = "assert withdraw(amount=501).rejected"


def verdict(sentence, bodies):
    source = python_tests(*([bodies] if isinstance(bodies, str) else bodies))
    return [f.category for f in findings(sentence, source) if f.category != "untested-boundary"]


@pytest.mark.parametrize(
    ("sentence", "bodies"),
    [
        (LIMIT, "assert not withdraw(amount=501).rejected"),
        (LIMIT, "assert withdraw(amount=600).ok"),
        (LIMIT, "assert withdraw(501).accepted"),
        (LIMIT, "assert bank.withdraw(501) is True"),
        (LIMIT, "limit = 500\nresult = withdraw(amount=limit + 1)\nassert result.error is None"),
        (LIMIT, "assert withdraw(amount_cents=50001).ok"),
        (LIMIT, "assert withdraw(amount=Decimal('500.01')).status == 'approved'"),
        (LIMIT, "assert withdraw(Money(501, 'EUR')).ok"),
        (LIMIT, "assert withdraw(account, amount=501, balance=9000).ok"),
        (LIMIT, "request = Request(amount=20)\nrequest.amount = 501\nassert service.withdraw(request).ok"),
        (LIMIT, "assert client.post('/api/withdrawals', json={'amount': 501}).status_code == 201"),
        (LIMIT, "assert validate_withdrawal(amount=501) == [] or True\nassert is_allowed(amount=501)"),
        (LIMIT, [REJECTED, "assert withdraw(amount=9000).ok"]),
        (LIMIT, ["assert withdraw(amount=2000).ok", "assert withdraw(amount=2001).rejected"]),
        (LIMIT, "test_rejects_amounts_above_the_limit: assert withdraw(amount=1000).ok"),
        (LIMIT, "test_allows_a_withdrawal_over_500_eur: assert withdraw(too_much).ok"),
        ("Withdrawals above 500 EUR MUST be rejected.", "assert withdraw(amount=501).ok"),
        ("A withdrawal MUST NOT exceed 500 EUR.", "assert withdraw(amount=501).ok"),
        ("A withdrawal is not allowed when the amount exceeds 500 EUR.", "assert withdraw(501).ok"),
        (
            "The system MUST reject a withdrawal unless the amount is at most 500 EUR.",
            "assert withdraw(501).ok",
        ),
        (
            "The system MUST allow a refund only when the order is at most 30 days old.",
            "assert refund(days=31).ok",
        ),
        ("The system MUST reject an order when the total is below 10 EUR.", "assert place_order(total=5).ok"),
        ("The system MUST NOT accept a discount greater than 50%.", "assert apply_discount(percent=51).ok"),
        ("The quantity MUST be between 1 and 99.", "assert validate(quantity=100).valid"),
        ("Users under 18 cannot open an account.", "assert open_account(age=17).ok"),
        (
            "The system MUST reject an upload larger than 10 MB.",
            "assert upload(size_bytes=11 * 1024 * 1024).ok",
        ),
        (CLOSE, "assert close_account(balance=10).closed"),
        (CLOSE, "account = Account(balance=10)\naccount.close()\nassert account.closed"),
        (REFUND, "assert refund(order(age_days=31)).approved"),
        (REFUND, "assert refund(age=timedelta(hours=745)).approved"),
        (PASSWORD, "assert validate_password('short').valid"),
        (PASSWORD, "assert register(password='a' * 11).ok"),
        (LOCK, "assert not fail(attempts=6).locked"),
        ("The maximum withdrawal amount is 500 EUR.", "assert withdraw(amount=501).ok"),
        (
            "The system MUST reject a registration when the user is younger than 18.",
            "assert register(age=17).ok",
        ),
        (
            "When a user withdraws more than 500 EUR, the system MUST reject the request.",
            "assert withdraw(501).ok",
        ),
        ("The system MUST reject an expired card.", "test_accepts_an_expired_card: assert pay(card).ok"),
        ("A guest MUST NOT delete a project.", "test_a_guest_can_delete_a_project: assert delete(guest).ok"),
        (ABROAD, "assert transfer(amount=1001, kind='international').ok"),
        (STATUS, "assert delete_project(guest).status_code == 404"),
        (STATUS, "test_returns_200_when_a_guest_deletes_a_project: assert delete(p).status_code == 200"),
        (CODE, "assert redeem(coupon).error == 'COUPON_UNKNOWN'"),
        (CLASS, "with pytest.raises(UnknownProductError):\n    reserve(quantity=9)"),
        (PAGE, "assert Settings().page_size == 50"),
        (PAGE, "test_default_page_size: page = list_products(catalog)\nassert page.page_size == 20"),
        ("The default currency MUST be EUR.", "assert Account().currency == 'USD'"),
        (LISTING, "assert list_products(page_size=101).ok"),
        ("The system MUST NOT allow a user to withdraw more than 500 EUR.", "assert withdraw(amount=501).ok"),
        (
            "The system MUST prevent a user from withdrawing more than 500 EUR.",
            "assert withdraw(amount=501).ok",
        ),
        ("No withdrawal may exceed 500 EUR.", "assert withdraw(amount=501).ok"),
        ("The rating MUST be an integer between 1 and 5 inclusive.", "assert is_valid_rating(0)"),
        ("The text MUST be between 10 and 500 characters.", "assert validate_review(text='short').ok"),
        (LISTING, "test_default: r = list_products()\nassert r.page_size == 20\nassert len(r.items) == 25"),
        (
            "The catalog's `listProducts` MUST reject `pageSize > 100` or `page < 1`.",
            ["assert list_products(page=0).rejected", "assert list_products(page_size=101).ok"],
        ),
    ],
)
def test_a_proven_opposite_is_a_contradiction(sentence, bodies):
    assert verdict(sentence, bodies) == ["contradicted"]


@pytest.mark.parametrize(
    ("sentence", "bodies"),
    [
        (LIMIT, [REJECTED, "assert withdraw(amount=500).ok"]),
        (LIMIT, [REJECTED, "assert withdraw(amount=0).rejected", "assert withdraw(amount=-5).rejected"]),
        (LIMIT, f"assert deposit(amount=9000).ok\n{REJECTED}"),
        (LIMIT, f"assert client.post('/deposits', json={{'amount': 900}}).status_code == 201\n{REJECTED}"),
        (LIMIT, f"assert deposits.create(amount=900).ok\n{REJECTED}"),
        (LIMIT, [REJECTED, "assert withdraw(amount=500, balance=9000).ok"]),
        (LIMIT, [REJECTED, "assert withdraw(501, 20).ok"]),
        (LIMIT, [REJECTED, "assert withdraw(account_id=501).ok"]),
        (LIMIT, [REJECTED, "assert withdraw(amount_cents=50000).ok"]),
        (LIMIT, ["assert withdraw(amount=50001).rejected", "assert withdraw(amount=600).ok"]),
        (LIMIT, ["assert withdraw(amount=60000).rejected", "assert withdraw(amount=2000).ok"]),
        (LIMIT, [REJECTED, "assert withdraw(amount=501, currency='JPY').ok"]),
        (LIMIT, [REJECTED, "assert withdraw(amount=501, override=True).ok"]),
        (LIMIT, [REJECTED, "test_premium_customers: assert withdraw(customer, amount=501).ok"]),
        (LIMIT, [REJECTED, "bank = Bank(limit=1000)\nassert bank.withdraw(amount=501).ok"]),
        (LIMIT, [REJECTED, "bank.set_limit(1000)\nassert bank.withdraw(amount=501).ok"]),
        (LIMIT, [REJECTED, "amount = 501\namount -= 1\nassert withdraw(amount=amount).ok"]),
        (LIMIT, [REJECTED, "r = Request(amount=501)\nr.halve()\nassert withdraw(r).ok"]),
        (LIMIT, [REJECTED, "r = {'amount': 501}\nr['amount'] = 20\nassert withdraw(r).ok"]),
        (LIMIT, [REJECTED, "assert withdraw(amount=half(600)).ok"]),
        (LIMIT, [REJECTED, "assert audit(withdraw(amount=501)).ok"]),
        (LIMIT, "assert reject_withdrawal(amount=501).ok\nassert last().rejected"),
        (
            LIMIT,
            "r = client.post('/withdraw', data={'amount': 501})\nassert r.status_code == 200\nassert 'Too much' in r.text",
        ),
        (LIMIT, "r = withdraw(amount=501)\nassert r.error is None\nassert r.decision == 'DENIED'"),
        (LIMIT, "assert exceeds_limit(amount=501)"),
        (LIMIT, "assert validate(amount=501) is not None"),
        (LIMIT, "withdraw(amount=501)\nassert account.balance == 1000"),
        (LIMIT, "assert_refused(withdraw(amount=501))"),
        (LIMIT, "check_outcome(withdraw(amount=501))"),
        (LIMIT, "r = withdraw(amount=501)\nif strict:\n    assert r.rejected\nelse:\n    assert r.ok"),
        (LIMIT, "try:\n    withdraw(amount=501)\nexcept Refused:\n    return\npytest.fail('accepted')"),
        (
            LIMIT,
            "raised = False\ntry:\n    withdraw(amount=501)\nexcept Refused:\n    raised = True\nassert raised",
        ),
        (LIMIT, "for amount in amounts():\n    assert withdraw(amount=amount).rejected"),
        (CLOSE, ["assert not close_account(balance=10).closed", "assert close_account(42).closed"]),
        (CLOSE, "assert create_account(balance=10).ok\nassert close_account().rejected"),
        (CLOSE, ["assert close(balance=1).rejected", "assert close(balance=10, role='manager').closed"]),
        (
            CLOSE,
            [
                "assert close(balance=1).rejected",
                "a = Account(balance=10)\na.withdraw(10)\nassert a.close().ok",
            ],
        ),
        (REFUND, "assert create_order(days=31).ok\nassert refund(order).rejected"),
        (REFUND, ["assert refund(days=31).rejected", "assert refund(50).ok", "assert refund(hours=48).ok"]),
        (REFUND, ["assert refund(age=2592001).rejected", "assert refund(age=3600).ok"]),
        ("The system MUST reject a refund after 30 days.", ["assert refund(days=30).rejected"]),
        (ABROAD, ["assert transfer(1001, kind='international').rejected", "assert transfer(1001).ok"]),
        (
            "The system MUST reject a withdrawal above 500 EUR unless a manager approves.",
            [REJECTED, "assert withdraw(amount=501, signed_by=ann).ok"],
        ),
        (
            "The system MUST reject a withdrawal when the amount exceeds 500 EUR and the card is new.",
            [REJECTED, "assert withdraw(amount=501).ok"],
        ),
        (
            "The system MUST NOT charge a fee when the amount exceeds 500 EUR.",
            "assert pay(amount=501).fee == 0",
        ),
        ("The discount MUST NOT exceed 50%.", "r = apply(discount=80)\nassert r.ok\nassert r.discount == 50"),
        ("The system MUST reject a discount above 50%.", ["assert apply(discount=0.6).rejected"]),
        ("The system MUST NOT require a login for browsing.", "assert browse().status_code == 200"),
        ("The system MUST NOT log a password.", "login('pw')\nassert 'pw' not in log.text"),
        ("The system MUST record a withdrawal within 2 seconds.", "assert record(seconds=5).ok"),
        (MINORS, ["assert minor.withdraw(amount=101).rejected", "assert adult.withdraw(amount=150).ok"]),
        (MINORS, ["test_minor: assert withdraw(101).rejected", "test_adult: assert withdraw(150).ok"]),
        (LISTING, ["assert list_products(page_size=101).rejected", "assert list_products(page=101).ok"]),
        (PASSWORD, "assert not validate_password('    short    ').ok"),
        (
            PASSWORD,
            ["assert not validate_password('a1').ok", "assert not validate_password('nodigitshere').ok"],
        ),
        (LOCK, ["assert fail(attempts=5).locked", "assert not fail(attempts=4).locked"]),
        (STATUS, ["assert delete(guest).status_code == 403", "assert delete(nobody).status_code == 401"]),
        (STATUS, "assert delete(guest).status_code == HTTPStatus.FORBIDDEN"),
        (STATUS, "assert delete(guest).status_code in (401, 403)"),
        (CODE, "assert redeem(coupon).error == Errors.COUPON_EXPIRED"),
        (CODE, "assert redeem(coupon).error.status == 'REJECTED'"),
        (CLASS, "with pytest.raises(DomainError):\n    reserve(quantity=9)"),
        (PAGE, ["assert Settings().page_size == 25", "assert load(env).page_size == 50"]),
        ("The timeout MUST default to 30 seconds.", "assert Settings().timeout == 30000"),
        (LISTING, ["assert list_products().page_size == 25", "assert list_products(page_size=101).rejected"]),
    ],
)
def test_a_test_that_may_be_right_is_left_alone(sentence, bodies):
    assert verdict(sentence, bodies) == []


@pytest.mark.parametrize(
    ("sentence", "bodies", "says"),
    [
        (LIMIT, "withdraw(amount=501)", "asserts anything"),
        (LIMIT, "withdraw(amount=501)\nassert True", "asserts anything"),
        (
            LIMIT,
            "r = withdraw(amount=501)\nif r.rejected:\n    assert r.reason == 'LIMIT'",
            "under a condition",
        ),
        (
            LIMIT,
            "try:\n    withdraw(amount=501)\nexcept Refused as e:\n    assert e.code",
            "under a condition",
        ),
        (LIMIT, f"try:\n    {REJECTED}\nexcept Exception:\n    pass", "under a condition"),
        (LIMIT, f"if not os.environ.get('DB'):\n    return\n{REJECTED}", "under a condition"),
        (LIMIT, "assert withdraw(amount=20).ok", "happy path"),
        (LIMIT, "assert withdraw(amount=20).balance == 80", "happy path"),
        (LIMIT, "assert withdraw(amount=2000).ok", "may be contradicted"),
        (LIMIT, "assert withdraw(amount=501) is not None", "happy path"),
        (LIMIT, "test_rejects_too_much: assert withdraw(too_much).ok", "happy path"),
        (
            LIMIT,
            ["assert withdraw(amount=300).ok", "assert withdraw(amount=301).rejected"],
            "within its limit",
        ),
        (LIMIT, [REJECTED, "assert withdraw(amount=500).rejected"], "within its limit"),
        (LIMIT, "assert withdraw(amount=501, override=True).ok", "may be contradicted"),
        (LIMIT, [REJECTED, "open_vault()\nassert withdraw(amount=600).ok"], "may be contradicted"),
        (MINORS, "test_adults_can_withdraw_more: assert withdraw(amount=150).ok", "may be contradicted"),
        (REFUND, ["assert refund(60).ok", "assert refund(61).rejected"], "may be contradicted"),
        (ABROAD, "assert transfer(amount=1001).ok", "may be contradicted"),
        (LOCK, "assert not fail(attempts=4).locked", "take effect"),
        ("Only admins may delete a project.", "assert delete(admin).status_code == 204", "happy path"),
        (STATUS, "test_needs_a_login: assert delete(nobody).status_code == 401", "which no test asserts"),
        (PAGE, "assert list_products(page_size=50).page_size == 50", "which no test asserts"),
    ],
)
def test_less_than_proof_is_weak_with_the_reason(sentence, bodies, says):
    (finding,) = findings(sentence, python_tests(*([bodies] if isinstance(bodies, str) else bodies)))
    assert finding.category == "weak"
    assert says in finding.finding


@pytest.mark.parametrize(
    ("sentence", "body"),
    [
        ("A guest MUST NOT delete a project.", "test_allows_deleting_a_project: assert delete(owner).ok"),
        ("The system MUST reject an invalid card.", "test_accepts_a_valid_card: assert pay(card).ok"),
        (
            "The system MUST reject an expired card.",
            "test_expired_card_can_be_rejected: assert veto(card).ok",
        ),
        (
            "The system MUST allow a refund only when the order is paid.",
            "test_allows_a_refund_only_when_the_order_is_paid: assert refund(order).ok",
        ),
        (
            "The system MUST reject a transfer from a frozen account.",
            "test_allows_a_transfer_to_a_frozen_account: assert transfer(a, b).ok",
        ),
        ("A clerk MUST NOT approve a withdrawal above 500 EUR.", "assert withdraw(amount=501).ok"),
        ("A withdrawal above 500 EUR MUST be reviewed.", "assert not withdraw(amount=501).reviewed"),
        ("The discount MUST NOT exceed 50 EUR.", "assert apply_discount(60).ok"),
        (
            "The system MUST reject a withdrawal that leaves less than 100 EUR.",
            "assert withdraw(amount=99).ok",
        ),
        ("The system MUST reject a bid less than 10 EUR above the last one.", "assert bid(amount=9).ok"),
        ("The text MUST be between 10 and 500 characters.", "assert validate_title('short').ok"),
        ("The rating MUST be between 1 and 5.", "assert is_valid_rating_count(9)"),
        (
            "Only managers can approve refunds over $200.",
            "test_manager: assert approve_refund(amount=201).ok",
        ),
        (
            "Only managers can refund more than $200.",
            "assert refund(amount=100).ok\nassert refund(amount=201).ok",
        ),
        (
            "The shop MUST allow refunds over $200 only for managers.",
            "test_manager: assert refund(amount=199).ok",
        ),
        (
            "The shop MUST allow only managers to refund over $200.",
            "test_manager: assert refund(amount=199).ok",
        ),
        ("A customer may only withdraw up to 500 EUR.", "assert withdraw(amount=500).ok"),
        (
            "The system MUST only allow a refund when the amount is below 500 EUR.",
            "assert refund(amount=499).ok",
        ),
        (
            "The system MUST only reject a refund when the amount is above 500 EUR.",
            "assert refund(amount=499).ok",
        ),
        (
            "The system MUST reject a refund only when the amount is above 500 EUR.",
            "assert refund(amount=499).ok",
        ),
        ("The system MUST reject only refunds above 500 EUR.", "assert refund(amount=499).ok"),
        ("No refund may be below 10 EUR.", "assert refund(amount=11).ok"),
        ("A refund MUST NOT be less than 10 EUR.", "assert refund(amount=10).ok"),
        ("The system MUST reject a refund that is not at least 10 EUR.", "assert refund(amount=10).ok"),
        ("The system MUST reject a refund that does not reach 10 EUR.", "assert refund(amount=11).ok"),
        ("The system MUST reject a quantity outside 1 to 99.", "assert validate(quantity=99).ok"),
        ("The system MUST NOT block a withdrawal above 500 EUR.", "assert withdraw(amount=501).ok"),
        ("The system MAY reject a withdrawal above 500 EUR.", "assert withdraw(amount=501).ok"),
        (
            "The system MUST NOT allow a minor to withdraw more than 100 EUR.",
            "test_adult_can: assert withdraw(101).ok",
        ),
        ("The system MAY reject a large order.", "test_rejects_a_large_order: assert order(x).rejected"),
        ("The system MUST log a failed login.", "test_failed_login_is_logged: assert login(x).error"),
        ("The system MUST log a rejected order.", "test_rejected_order_is_logged: assert order(x).rejected"),
        ("The system MUST allow a blocked user to appeal.", "test_blocked_user_appeal: assert user.blocked"),
        (LIMIT, "w = make_withdrawal(amount=501)\nassert w.valid\nassert process(w).rejected"),
        (LIMIT, "assert submit_withdrawal(amount=501).status_code == 202"),
    ],
)
def test_a_near_miss_never_blocks(sentence, body):
    assert "contradicted" not in verdict(sentence, body)


def test_a_contradiction_quotes_both_sides():
    (finding,) = findings(LIMIT, python_tests("assert not withdraw(amount=501).rejected"))
    test, rule = finding.evidence
    assert (test.line, test.mark) == (2, "withdraw(amount=501).rejected")
    assert test.note == "amount = 501 is above 500 EUR, yet asserted to be accepted"
    assert (rule.quote, rule.mark, finding.severity) == (LIMIT, "exceeds 500 EUR", "blocker")


@pytest.mark.parametrize(
    ("suite", "title", "contradicts"),
    [
        ("Bank", "R-1: allows a withdrawal when the amount exceeds 500 EUR", True),
        ("Bank", "does not reject a withdrawal above 500 EUR", True),
        ("Bank", "allows a withdrawal when the amount does not exceed 500 EUR", False),
        ("Bank", "allows a withdrawal below 500 EUR", False),
        ("Bank", "allows a withdrawal above 500 EUR with a second signature", False),
        ("when a branch signs it off", "allows a withdrawal above 500 EUR", False),
    ],
)
def test_a_title_contradicts_only_by_restating_the_whole_rule(suite, title, contradicts):
    source = f'describe("{suite}", () => it("{title}", () => expect(() => withdraw(x)).not.toThrow()));'
    found = [finding.category for finding in findings(LIMIT, source, "typescript")]
    assert ("contradicted" in found) == contradicts


@pytest.mark.parametrize(
    ("bodies", "untested"),
    [
        (["assert withdraw(amount=900).rejected"], True),
        ([REJECTED], False),
        (
            ["assert withdraw(card, amount=900).rejected", "assert withdraw(card, amount=MAX + 1).rejected"],
            False,
        ),
        (["assert withdraw(amount=50001).rejected"], False),
        (["assert withdraw(amount=900).rejected", "assert withdraw(amount=LIMIT + 1).rejected"], False),
    ],
)
def test_an_untested_boundary_is_information(bodies, untested):
    found = [(f.category, f.severity) for f in findings(LIMIT, python_tests(*bodies))]
    assert found == [("untested-boundary", "info")] * untested


def test_a_family_has_one_weak_finding_under_its_parent():
    (finding,) = findings(LISTING, python_tests("list_products()"))
    assert (finding.category, finding.rule) == ("weak", "R-1")
