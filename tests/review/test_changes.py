"""Each edit changes one decision, which is reported once and as the right kind."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import PROGRAMS, decisions, edited

CODE = [path for path in PROGRAMS if not path.endswith(".sql")]
EVERYWHERE = [
    ("constant", " = 30", " = 60"),
    ("threshold", "500", "5000"),
    ("operator", "> W", ">= W"),
    ("formula", "0.02", "0.03"),
    ("filter", "100", "250"),
    ("filter", "i.days > 14", "i.days > 21"),
    ("filter", " AND i.days > 14", ""),
    ("filter", "IS NULL", "IS NOT NULL"),
]
EDITS = {
    "refunds.py": [
        ("operator", "500 and not", "500 or not"),
        ("operator", "and not order.approved", "and order.approved"),
        ("operator", "order.status not in", "order.status in"),
        ("guard", " and not order.approved", ""),
        ("guard", "    fee =", "    if order.frozen:\n        raise Rejected('FROZEN')\n    fee ="),
        ("guard", "    if order.age > WINDOW_DAYS:\n        return None\n", ""),
        ("guard", "    audit.record(order)\n", ""),
        ("guard", "    audit.record(order)\n", "    audit.record(order)\n    check_limits(order)\n"),
        ("formula", "amount - fee", "amount + fee"),
        ("formula", "CENT, ROUND_HALF_UP", "CENT, ROUND_DOWN"),
        ("formula", "order.balance -= amount", "order.balance += amount"),
        ("constant", '"FR": 0.2', '"FR": 0.21'),
        ("constant", '"FR": 0.2', '"FR": 0.2, "IT": 0.22'),
        ("default", "notify=True", "notify=False"),
        ("default", '"count", 20', '"count", 50'),
        ("permission", "orders.refund", "orders.view"),
        ("permission", '@permission_required("orders.refund")\n', ""),
        ("filter", "tenant=tenant, ", ""),
        ("filter", "total__gte", "total__gt"),
        ("filter", ".exclude(", ".filter("),
        ("status", '    SHIPPED = "shipped"\n', '    SHIPPED = "shipped"\n    LOST = "lost"\n'),
        ("status", "(Status.PAID, Status.SHIPPED)", "(Status.PAID,)"),
        ("status", "order.status = Status.PAID", "order.status = Status.SHIPPED"),
        ("reason-code", "TOO_LARGE", "OVER_LIMIT"),
        (
            "order",
            "    order.balance -= amount\n    order.credit = order.balance * 2\n",
            "    order.credit = order.balance * 2\n    order.balance -= amount\n",
        ),
        (
            "order",
            *("    order.balance -= amount\n", ""),
            *("    if order.age", "    order.balance -= amount\n    if order.age"),
        ),
    ],
    "refunds.ts": [
        ("operator", "500 && !", "500 || !"),
        ("threshold", "max(900)", "max(990)"),
        ("threshold", ".min(1)", ""),
        ("formula", "Math.round", "Math.floor"),
        ("default", "notify = true", "notify = false"),
        ("default", "?? 20", "?? 50"),
        ("permission", '"admin"', '"admin", "clerk"'),
        ("filter", "tenantId, total", "total"),
        ("filter", "gte:", "gt:"),
        ("status", '= "paid" | "shipped"', '= "paid" | "shipped" | "lost"'),
        ("status", '["paid", "shipped"]', '["paid", "shipped", "lost"]'),
        ("status", 'order.status = "paid"', 'order.status = "refunded"'),
        ("reason-code", "TOO_LARGE", "OVER_LIMIT"),
        ("constant", "return 0;", "return 5;"),
    ],
    "Refunds.java": [
        ("operator", ")) > 0", ")) >= 0"),
        ("formula", "HALF_UP", "HALF_EVEN"),
        ("formula", "amount.subtract(fee)", "amount.add(fee)"),
        ("permission", "'ADMIN'", "'CLERK'"),
        ("status", "PAID, SHIPPED }", "PAID, SHIPPED, LOST }"),
        ("status", "            case SHIPPED:\n", ""),
        ("status", "setStatus(Status.PAID)", "setStatus(Status.SHIPPED)"),
        ("reason-code", "Reason.TOO_LARGE", "Reason.OVER_LIMIT"),
        (
            "order",
            *("        order.setCredit(order.getBalance().multiply(TWO));\n", ""),
            *(
                "        order.setBalance",
                "        order.setCredit(order.getBalance().multiply(TWO));\n        order.setBalance",
            ),
        ),
    ],
    "refunds.go": [
        ("operator", "500 && !", "500 || !"),
        ("threshold", "max=900", "max=990"),
        ("permission", '"admin"', '"clerk"'),
        ("filter", "tenant_id = ? AND ", ""),
        ("status", '"shipped"\n', '"shipped"\n\tStatusLost Status = "lost"\n'),
        ("status", "order.Status = StatusPaid", "order.Status = StatusShipped"),
        ("reason-code", "ErrTooLarge", "ErrOverLimit"),
        ("reason-code", "\t\treturn 0, nil\n", "\t\treturn 0, ErrTooLate\n"),
    ],
    "Refunds.cs": [
        ("operator", "tenant && o", "tenant || o"),
        ("default", "} = 20", "} = 50"),
        ("default", "notify = true", "notify = false"),
        ("permission", '"Admin"', '"Admin,Clerk"'),
        ("permission", '[Authorize(Roles = "Admin")]', "[AllowAnonymous]"),
        ("filter", "o.TenantId == tenant && ", ""),
        ("status", "Paid, Shipped }", "Paid, Shipped, Lost }"),
        ("status", "(Status.Paid or Status.Shipped)", "Status.Paid"),
        ("reason-code", "Reason.TooLarge", "Reason.OverLimit"),
        ("constant", "0.1m", "0.15m"),
        ("formula", "fee, 2)", "fee, 0)"),
    ],
    "report.sql": [
        ("status", "ENUM ('paid', 'shipped')", "ENUM ('paid', 'shipped', 'lost')"),
        ("default", "DEFAULT 100", "DEFAULT 0"),
        ("operator", "total > 0", "total >= 0"),
        ("formula", "1.19", "1.2"),
        ("threshold", "> 500", "> 900"),
        ("constant", "'large'", "'huge'"),
        ("filter", "LEFT JOIN", "JOIN"),
        ("filter", "IN ('paid', 'shipped')", "IN ('paid')"),
        ("filter", "AND 30", "AND 60"),
        ("filter", "AND o.tenant_id = {{ tenant }}", ""),
        ("filter", "NOT EXISTS", "EXISTS"),
        ("filter", "r.amount > 0", "r.amount > 10"),
        ("filter", "age > 90", "age > 90 OR total = 0"),
        ("status", "'closed'", "'void'"),
        ("permission", "TO clerk", "TO public"),
    ],
}
CASES = [(path, *edit) for path in CODE for edit in EVERYWHERE]
CASES += [(path, *edit) for path, edits in EDITS.items() for edit in edits]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[2][:30]!r} {case[-1][:30]!r}")
def test_the_edit_is_one_change(case):
    path, kind, *edits = case
    found = decisions({path: PROGRAMS[path]}, {path: edited(path, *edits)})
    assert list({(item.kind, item.before, item.after): item.kind for item in found}.values()) == [kind], found
    assert found[0].before != found[0].after


@pytest.mark.parametrize("path", CODE)
def test_a_change_quotes_both_sides_and_gives_its_line(path):
    after = edited(path, "500", "5000")
    (found,) = decisions({path: PROGRAMS[path]}, {path: "\n\n" + after})
    assert found.before.replace("500", "5000") == found.after
    assert found.after in ("\n\n" + after).split("\n")[found.new.line - 1]
    assert found.new.line == found.old.line + 2
    assert "money" in found.risks


def test_a_query_in_a_long_string_has_its_own_lines():
    before = 'def late(db):\n    return db.run("""\n        SELECT id FROM loans\n        WHERE days > 14\n    """)\n'
    (found,) = decisions({"a.py": before}, {"a.py": before.replace("14", "21")})
    assert (found.new.line, found.before, found.after, found.layer) == (4, "days > 14", "days > 21", "sql")


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("if vip:\n    rate = 5\nelse:\n    rate = 9\nreturn rate", "if vip:\n    rate = 9\nelse:\n    rate = 5\nreturn rate", "guard"),
        ("if n > 100:\n    return 9\nif n > 10:\n    return 5", "if n > 10:\n    return 5\nif n > 100:\n    return 9", "order"),
        ("n -= coupon\nn *= 1.2\nreturn n", "n *= 1.2\nn -= coupon\nreturn n", "order"),
        ("n = apply_coupon(n)\nn = add_tax(n)\nreturn n", "n = add_tax(n)\nn = apply_coupon(n)\nreturn n", "order"),
        ("reserve(n)\ncharge(n)", "charge(n)\nreserve(n)", "order"),
        ("if vip:\n    ship(n)\n    charge(n)", "if vip:\n    ship(n)\ncharge(n)", "guard"),
        ("return n.subtotal * 2", "return n.total * 2", "formula"),
        ("return now() + timedelta(days=30)", "return now() + timedelta(hours=30)", "formula"),
        ("return expire(n, days=30)", "return expire(n, days=14)", "constant"),
        ("return any(x.paid for x in n)", "return all(x.paid for x in n)", "operator"),
        ("return [x for x in n if x.paid]", "return [x for x in n if not x.paid]", "operator"),
        ("return vip or n.paid", "return vip and n.paid", "operator"),
        ("if vip:\n    return True\nreturn False", "if vip:\n    return False\nreturn True", "guard"),
        ("if n.sender.blocked:\n    raise No()", "if n.receiver.blocked:\n    raise No()", "guard"),
        ("if n > 5:\n    raise No()", "if n > 5:\n    log.warning('too many')", "guard"),
        ("if n > 5:\n    raise No()", "if False and n > 5:\n    raise No()", "reason-code"),
        ("return tax(discount(n))", "return discount(tax(n))", "order"),
        ("transfer(n, vip)", "transfer(vip, n)", "order"),
        ("for x in n:\n    ship(x)\n    charge(vip)", "for x in n:\n    ship(x)\ncharge(vip)", "order"),
        ("return n.is_admin()", "return n.is_staff()", "permission"),
        ("return n.count or 5", "return n.count if n.count is not None else 5", "default"),
        ("return n in 'AT BE DE FR NL'.split()", "return n in 'AT BE DE FR NL PL'.split()", "guard"),
        ("return re.compile('^[A-Z]{3}$')", "return re.compile('^[A-Z]{4}$')", "constant"),
        ("raise Http(status_code=403)", "raise Http(status_code=404)", "reason-code"),
        ("app.post('/pay', require_auth, lambda: pay())", "app.post('/pay', lambda: pay())", "permission"),
        ("return [x for x in n]", "return [x for x in n if x.token]", "filter"),
        ("return n.save()", "n.voucher.used -= 1\nreturn n.save()", "formula"),
        ("if vip:\n    n = 5\nreturn n", "if not vip:\n    n = 5\nreturn n", "operator"),
        ("require(n > 5, 'Too few of them')", "require(n > 6, 'Too few of them')", "threshold"),
        ("if n > 5:\n    raise No()", "if too_many(n):\n    raise No()\ndef too_many(k):\n    return k >= 5", "operator"),
    ],
)  # fmt: skip
def test_flow(before, after, kind):
    def function(body):
        head, _, helper = body.partition("\ndef ")
        return {
            "a.py": "def f(n, vip):\n    "
            + head.replace("\n", "\n    ")
            + "\n"
            + (helper and "def " + helper)
        }

    assert [found.kind for found in decisions(function(before), function(after))] == [kind]


def test_a_change_is_seen_through_a_rename_and_a_move():
    after = edited("refunds.py", "def refund(", "def give_back(", "amount", "sum_", "> 500", "> 600")
    (found,) = decisions({"refunds.py": PROGRAMS["refunds.py"]}, {"money/back.py": after})
    assert (found.kind, found.old.symbol, found.new.symbol) == ("threshold", "refund", "give_back")


def test_a_guard_that_one_function_loses_and_an_unrelated_one_gains_is_two_changes():
    guard = "    if amount > 500:\n        raise No()\n"
    program = "def withdraw(amount):\n{}    out(amount)\n\ndef deposit(amount):\n{}    into(amount)\n"
    assert len(decisions({"a.py": program.format(guard, "")}, {"a.py": program.format("", guard)})) == 2


@pytest.mark.parametrize(
    ("edit", "risk"),
    [
        (("orders.refund", "orders.view"), "permission"),
        (("tenant=tenant, ", ""), "tenancy"),
        (("= Status.PAID\n", "= Status.SHIPPED\n"), "status"),
        (("    audit.record(order)\n", ""), "audit"),
        (("0.02", "0.03"), "money"),
    ],
)
def test_risks(edit, risk):
    (found,) = decisions({"refunds.py": PROGRAMS["refunds.py"]}, {"refunds.py": edited("refunds.py", *edit)})
    assert risk in found.risks
