"""Other spellings of the same code are no change, and a likely rename has signs that say so."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import differences, offered
from tests.review.test_libraries import sides

# The language or file, two spellings of the same code, and edits to the second that change its meaning.
SPELLINGS = [
    ("java", "return repo.find(user).get().net * 2;", "return repo.find(user).orElseThrow().net * 2;", ["net", "gross"]),
    ("java", "if (!repo.find(user).isPresent() && order.total > 5) throw new No();", "if (repo.find(user).isEmpty() && order.total > 5) throw new No();", ["(repo", "(!repo"]),
    ("java", 'if (order.plan.equalsIgnoreCase("early")) throw new No();', 'if ("early".equalsIgnoreCase(order.plan)) throw new No();', ["early", "late", "plan", "tier", "IgnoreCase", ""]),
    ("java", "if (order.plan != null && (order.plan.equals(EARLY) || order.plan.equals(LATE))) throw new No();", "if (EARLY.equals(order.plan) || LATE.equals(order.plan)) throw new No();", ["LATE.", "!LATE.", "LATE.", "FREE."]),
    ("java", "if (order.plan == null || !order.plan.equals(EARLY)) throw new No();", "if (!EARLY.equals(order.plan)) throw new No();", ["!", "", "!", "order.plan != null && !"]),
    ("java", "if (order.code == HttpStatus.SC_FORBIDDEN) throw new No();", "if (order.code == HttpStatus.FORBIDDEN_403) throw new No();", ["FORBIDDEN_403", "CONFLICT_409"]),
    ("cs", "if (order.State == OrderStatus.Paid) throw new No();", "if (order.State == Order.Status.Paid) throw new No();", ["Paid", "Void"]),
    ("cs", "return new(order.Id, order.Approved, order.Status, order.Total);", "return new(order.Approved, order.Status, order.Total);", []),
    ("py", "return q.filter(Order.paid_at == None, Order.team != None)", "return q.filter(Order.paid_at.is_(None), Order.team.is_not(None))", ["is_not", "is_", "is_(", "isnot(", "paid_at", "sent_at"]),
    ("py", "if not order.get(user.key, None):\n    raise No()", "if not order.get(user.key):\n    raise No()", ["key)", "key, 5)"]),
    ("a.py", "@permission_required(REFUND, message='refund an order')\ndef run(order):\n    pay(order)\n", "@permission_required(REFUND, message='pay an order back')\ndef run(order):\n    pay(order)\n", ["REFUND", "VIEW"]),
    ("ts", "order.due = user.hours * 60 * 60 * 1000;", "const hour = 60 * 60 * 1000;\norder.due = user.hours * hour;", ["1000", "100", "* hour", "/ hour"]),
    ("java", "var m = repo.find(user);\nif (m.isPresent()) { m.orElseThrow().setPoints(order.total * 2); }", "repo.find(user).ifPresent(member -> member.setPoints(order.total * 2));", ["* 2", "* 3"]),
]  # fmt: skip


@pytest.mark.parametrize(("where", "old", "new", "edits"), SPELLINGS)
def test_another_spelling_is_no_change_and_hides_none(where, old, new, edits):
    assert not differences(*sides(where, old, old, new))
    assert not differences(*sides(where, new, new, old))
    for part, other in zip(edits[::2], edits[1::2], strict=True):
        assert differences(*sides(where, old, old, new.replace(part, other))), other


def test_a_null_check_counts_where_the_other_value_may_be_null_too():
    code = "if (order.Owner == null || order.Owner != Session.Owner) throw new No();"
    assert differences(*sides("cs", code, "order.Owner == null || ", ""))


def ledger(parameters, arguments):
    return {
        "Ledger.java": f"interface Ledger {{ void move({parameters}); }}",
        "Books.java": f"class Books implements Ledger {{ public void move({parameters}) {{ payer.pay(payee); }} }}",
        "Shop.java": f"class Shop {{ void run(Order order) {{ ledger.move({arguments}); }} }}",
    }


def test_arguments_may_follow_the_parameters_of_an_interface():
    before, turned = (
        ledger("User payer, User payee", "order.buyer, order.seller"),
        "order.seller, order.buyer",
    )
    assert not differences(before, ledger("User payee, User payer", turned))
    assert differences(before, ledger("User payer, User payee", turned))


def shapes(before, after):
    return offered(before, after)[0].signs.shapes


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("is_late_fee", "only names of the same words"),
        ("is_fee_late_now", "only names lengthened"),
        ("is_fee_not_late", "only names opposed"),
        ("is_fee_latte", "only names respelt"),
        ("is_fee_waived", "only names related"),
        ("approved", "only names unrelated"),
    ],
)
def test_a_sign_says_how_two_names_are_related(name, sign):
    assert sign in shapes(*sides("py", "if order.is_fee_late:\n    raise No()", "is_fee_late", name))


def test_a_sign_says_whether_a_name_is_traded_throughout():
    code = "if order.overdue:\n    raise No()\nsend(user.overdue)"
    assert "traded 2 throughout" in shapes(*sides("py", code, "overdue", "late"))
    assert "traded 1 in places" in shapes(*sides("py", code, "order.overdue", "order.late"))


def test_unrelated_edits_leave_the_signs_as_they_are():
    before, after = sides("py", "if order.overdue:\n    raise No()", "overdue", "late")
    drawing = "".join(f"def draw{number}(pen):\n    pen.stroke(WIDE)\n" for number in range(30))
    assert shapes(before, after) == shapes(
        before | {"b.py": drawing}, after | {"b.py": drawing.replace("WIDE", "THIN")}
    )
