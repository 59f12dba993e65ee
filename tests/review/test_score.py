"""The same edit is a decision in the business, and none in the machinery."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import decisions, differences
from tests.review.test_libraries import sides

GUARDED = "def {0}({1}):\n    prepare({1})\n    {2}({1})\n"
GUARD = "    if {}:\n        return\n    prepare"


@pytest.mark.parametrize(
    ("path", "names", "condition", "is_listed"),
    [
        ("members/renewal.py", ("renew", "membership", "extend"), "membership.lapsed", True),
        ("benefits/appeals.py", ("lodge", "appeal", "accept"), "appeal.applicant.exempt", True),
        ("core/cache.py", ("warm", "cache", "prefetch"), "cache.backend.primed", False),
        ("core/sockets.py", ("reconnect", "websocket", "ping"), "websocket.buffering", False),
    ],
)
def test_a_guard_is_judged_by_the_words_around_it(path, names, condition, is_listed):
    pair = sides(path, GUARDED.format(*names), "    prepare", GUARD.format(condition))
    assert differences(*pair)  # so claimed code drifts either way
    assert bool(decisions(*pair)) == is_listed


@pytest.mark.parametrize(
    ("code", "old", "new", "shown"),
    [
        ("def refund_due(order):\n    return issue_refund(order.total)\n", "total", "paid_amount", "issue_refund(order.paid_amount)"),
        ("def validate_voucher(voucher):\n    return check_eligibility(voucher)\n", "(voucher)\n", "(voucher, allow_expired=True)\n", "allow_expired=True"),
    ],
)  # fmt: skip
def test_what_is_often_plumbing_is_listed_once_in_the_business(code, old, new, shown):
    assert [found.after for found in decisions(*sides("billing/refunds.py", code, old, new))] == [shown]


@pytest.mark.parametrize(
    ("path", "code", "old", "new", "shown"),
    [
        ("billing/cart.js", "function applyDiscount(cart, input) {\n  cart.discountPercent = parseInt(input);\n}", "parseInt", "parseFloat", "cart.discountPercent = parseFloat(input)"),
        ("billing/Trial.java", "class Trial { Date expiryDate(Date start) { return addDays(start, 1); } }", "Days", "Months", "return addMonths(start, 1)"),
    ],
)  # fmt: skip
def test_so_is_a_call_of_another_function(path, code, old, new, shown):
    assert [found.after for found in decisions(*sides(path, code, old, new))] == [shown]


def test_an_error_in_go_that_starts_to_fail_a_payment():
    code = "package pay\nfunc SettlePayment(payment *Payment) error {\nif err := capture(payment); err != nil {\nreturn err\n}\nreturn nil\n}\n"
    branch = "if errors.Is(err, ErrInsufficientFunds) {\npayment.Status = StatusDeclined\n}\nreturn err"
    assert "errors.Is(err, ErrInsufficientFunds)" in [found.after for found in decisions(*sides("billing/pay.go", code, "return err", branch))]  # fmt: skip


def test_a_new_guard_asks_what_the_function_already_asked():
    code = "def validate_refund(order):\n    if order.cancelled:\n        notify(order)\n"
    guard = "    if order.cancelled:\n        revoke_voucher(order)\n"
    found = decisions({"refunds.py": code}, {"refunds.py": code + guard})
    assert {item.new.line: item.after for item in found} == {4: "order.cancelled", 5: "revoke_voucher(order)"}


def test_a_handler_that_starts_to_refuse_with_a_code():
    code = "def validate_payment(order):\n    try:\n        charge(order)\n    except Declined:\n        {}\n"
    refusal = "raise PaymentRejected(Reason.CARD_DECLINED)"
    (found,) = decisions(*sides("billing/payments.py", code, "{}", refusal))
    assert (found.kind, found.after) == ("reason-code", refusal)


@pytest.mark.parametrize(
    ("old", "new"),
    [("(request.path)", "(request.url)"), ("(request.path)", "(request.path, compress=True)")],
)
def test_in_the_machinery_it_is_no_difference_at_all(old, new):
    assert (
        differences(*sides("http/cache.py", "def fetch(request):\n    return load(request.path)\n", old, new))
        == []
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("get_refund_amount", "fetch_refund_amount"),
        ('"refund.denied"', '"refund.not_allowed"'),
        ("order):\n", "order, payment_gateway):\n    self.payment_gateway = payment_gateway\n"),
        ("(order)\n", "(order, tax_service)\n"),
    ],
)
def test_no_words_make_a_decision_of_a_rename_a_message_or_a_dependency(old, new):
    code = 'def validate_refund(self, order):\n    amount = get_refund_amount(order)\n    return approve(amount, text("refund.denied"))\n'
    assert decisions(*sides("billing/refunds.py", code, old, new)) == []


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [("def f(n):\n    return n * 2\n", "2", "3"), ("def f(a, b):\n    return a < b\n", "<", "<="), ("MAX_ITEMS = 10\n", "10", "20")],
)  # fmt: skip
def test_a_plain_edit_needs_no_words_of_the_business(code, old, new):
    assert len(decisions(*sides("a.py", code, old, new))) == 1


def test_a_limit_of_the_machinery_is_not_listed():
    code = "def cached(key, load):\n    if len(_cache) > 1000:\n        _cache.clear()\n    return _cache.setdefault(key, load(key))\n"
    pair = sides("cache.py", code, "1000", "5000")
    assert differences(*pair)
    assert decisions(*pair) == []


def test_a_refusal_needs_no_words_of_the_business():
    pair = sides("a.py", "def f(x):\n    g(x)\n", "    g", "    if x.locked:\n        raise Locked()\n    g")
    assert [found.after for found in decisions(*pair)] == ["x.locked"]
    assert [found.before for found in decisions(*pair[::-1])] == ["x.locked"]


def test_a_decision_does_not_hide_in_a_large_change():
    before, after = sides("members/renewal.py", GUARDED.format("renew", "member", "extend"), "    prepare", GUARD.format("member.lapsed"))  # fmt: skip
    alone = decisions(before, after)
    for at in range(60):
        code = f"def warm{at}(cache):\n    cache.load{at}()\n"
        before[f"core/cache{at}.py"], after[f"core/cache{at}.py"] = code, code + "    cache.flush()\n"
    assert decisions(before, after) == alone != []


def test_a_literal_is_shown_with_the_long_call_that_it_is_handed_to():
    code = "def refund(order):\n    return issue_refund(order.customer, order.payment_method, order.billing_address, order.total, True)\n"
    (found,) = decisions(*sides("billing/refunds.py", code, "True", "False"))
    assert (found.before, found.after) == ("issue_refund(... True ...)", "issue_refund(... False ...)")
