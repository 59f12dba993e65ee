"""Edits that change no logic give nothing, even where a rule claims the code."""

# ruff: noqa: E501  (one case a line)

import re

import pytest

from tests.review.programs import PROGRAMS, decisions, differences, edited

CODE = [path for path in PROGRAMS if not path.endswith(".sql")]
EVERYWHERE = [
    ("fee", "charge"),
    ("amount", "requested"),
    ("needs an approval", "must be approved first", "is not paid yet", "has no payment"),
    ("refunded", "gave back"),
    ("SELECT", "select", "WHERE i.", "where  i."),
    ("i.", "inv.", " i ", " inv "),
]
EDITS = {
    "refunds.py": [
        ("import logging\n", "import logging\nimport os\n", "Refunds part", "Gives back part"),
        ("def refund(order, amount, notify=True)", "def refund(order: Order, amount: Decimal, notify: bool = True) -> Decimal"),
        ("WINDOW_DAYS", "REFUND_WINDOW"),
        ("WINDOW_DAYS = 30", "WINDOW_DAYS: Final[int] = 30"),
        ("def refund(", "def give_back("),
        ("Status", "OrderState"),
        ("SHIPPED", "SENT"),
        ("> 500", "> LIMIT", "RATES =", "LIMIT = 500\nRATES ="),
        ("> WINDOW_DAYS", "> 30"),
        ("amount > 500 and not order.approved", "not (order.approved or 500 >= amount)"),
        ("not in (Status.PAID, Status.SHIPPED)", "!= Status.SHIPPED and order.status != Status.PAID"),
        ("    if amount > 500 and not order.approved:\n", "    large = amount > 500\n    if large and not order.approved:\n"),
        ("500 and not order.approved:\n  ", "500:\n      if not order.approved:\n    "),
        ("amount > 500 and", "is_large(amount) and", "def overdue", "def is_large(total):\n    return total > 500\n\ndef overdue"),
        (
            *("    if amount > 500 and not order.approved:\n", "    _approve(order, amount)\n"),
            *('        raise Rejected("TOO_LARGE", f"{amount} needs an approval")\n', ""),
            *("def overdue", "def _approve(o, n):\n    if n <= 500 or o.approved:\n        return\n    raise Rejected('TOO_LARGE')\n\ndef overdue"),
        ),
        ('amount * Decimal("0.02") + 1', "fee_on(amount)", "def overdue", 'def fee_on(n):\n    part = Decimal("0.020") * n\n    return 1 + part\n\ndef overdue'),
        ('    fee = amount * Decimal("0.02") + 1\n', "", "amount - fee", 'amount - (amount * Decimal("0.02") + 1)'),
        ("order.balance -= amount", "order.balance = order.balance - amount"),
        ("    order.status = Status.PAID\n", "", "    order.balance -=", "    order.status = Status.PAID\n    order.balance -="),
        ('    log.info("refunded %s", amount)\n', '    if amount > 9:\n        share = amount / 3\n        log.debug("big %s", share)\n'),
        ("tenant=tenant, total__gte=100)", "total__gte=100).filter(tenant=tenant)"),
        ('"DE": 0.19, "FR": 0.2', "'FR': 0.20,\n    'DE': 0.19,\n"),
        ('db.execute("SELECT', 'db.execute(LATE)\n\nLATE = ("SELECT'),
        ("id FROM invoices i WHERE i.paid_at IS NULL AND i.days > 14", 'id, days FROM invoices "\n  "WHERE 14 < days AND paid_at IS NULL'),
    ],
    "refunds.ts": [
        ("amount: number,", "amount: Cents,", "order.age", "(order as Aged).age!"),
        ("const fee", "let fee", "return 0;", "{\n // too late\n return 0 }"),
        ("Refunds", "RefundService", "async refund", "async giveBack"),
        ("    if (![", "    const { status, approved } = order;\n    if (![", "(order.status)", "(status)", "!order.approved", "!approved"),
        ('!["paid", "shipped"].includes(order.status)', 'order.status !== "paid" && order.status !== "shipped"'),
        ('["paid", "shipped"].includes', "OPEN.has", "export type", 'const OPEN = new Set(["shipped", "paid"]);\nexport type'),
        ("amount * 0.02 + 1", "this.feeOn(amount)", "  overdue()", "  private feeOn(n: number) { return n * 0.02 + 1; }\n  overdue()"),
        ("amount > 500", "isLarge(amount)", "export class", "const isLarge = (n: number): boolean => n > 500;\nexport class"),
        ("console.log(", "this.logger.verbose("),
        ("{ tenantId, total: { gte: 100 } }", "{ total: { gte: 1e2 }, tenantId: tenantId }"),
        ("return db.order.findMany({ where: { tenantId, total: { gte: 100 } },", "const where = { tenantId, total: { gte: 100 } };\nreturn db.order.findMany({ where,"),
        ('export type Status = "paid" | "shipped"', "export type Status =\n | 'shipped'\n | 'paid'"),
    ],
    "Refunds.java": [
        ("BigDecimal fee", "final var fee", "(Order order,", "(@Nonnull final Order order,"),
        ("public BigDecimal", "@Override\n@Transactional\npublic BigDecimal"),
        ('new BigDecimal("500")', "LIMIT", "    enum", "    static final BigDecimal LIMIT = BigDecimal.valueOf(500);\n    enum"),
        ("case PAID:\n            case SHIPPED:\n                break;\n            default:", "case PAID, SHIPPED -> {}\n default ->"),
        ("o -> o.getTotal() >= 100", "this::isLarge", "    @Query", "    private boolean isLarge(Order x) { return x.getTotal() >= 100; }\n    @Query"),
        ("return all.stream().filter(o -> o.getTotal() >= 100).toList();", "var kept = new ArrayList<Order>();\nfor (Order each : all) { if (each.getTotal() >= 100) kept.add(each); }\nreturn kept;"),
        ('"SELECT i FROM Invoice i " + "WHERE i.paidAt IS NULL AND i.days > 14"', '"""\n SELECT i FROM Invoice i\n WHERE i.paidAt IS NULL\n AND i.days > 14"""'),
        ("WINDOW_DAYS)", "Refunds.WINDOW_DAYS)"),
    ],
    "refunds.go": [
        ("(s *Refunds)", "(r *Refunds)", "!s.", "!r.", " s.repo", " r.repo", "s.db", "r.db", "&s.", "&r."),
        ("return 0, err\n", 'return 0, fmt.Errorf("saving: %w", err)\n'),
        ("Refund(order", "Refund(ctx context.Context, order", "Save(order)", "Save(ctx, order)"),
        ('errors.New("the order is not paid yet")', 'fmt.Errorf("order %v is not paid yet", order.ID)'),
        (
            *("if amount > 500 && !order.Approved {\n\t\treturn 0, ErrTooLarge", "if err := approve(order, amount); err != nil {\n\t\treturn 0, err"),
            *("const overdue", "func approve(o *Order, n float64) error {\n if n > 500 && !o.Approved {\n return ErrTooLarge\n }\n return nil\n}\n\nconst overdue"),
        ),
        ("if order.Status != StatusPaid && order.Status != StatusShipped {", "switch order.Status {\ncase StatusPaid, StatusShipped:\ndefault:"),
        ('json:"amount"', 'json:"amount,omitempty"'),
    ],
    "Refunds.cs": [
        ("var fee", "decimal fee", "using System;", "using System;\nusing System.Linq;"),
        ("is not (Status.Paid or Status.Shipped)", "!= Status.Paid && order.Status != Status.Shipped"),
        ("o => o.TenantId == tenant && o.Total >= 100", "x => x.TenantId == tenant).Where(x => x.Total >= 100"),
        ("_db.Orders.Where(o => o.TenantId == tenant && o.Total >= 100)", "from o in _db.Orders where o.TenantId == tenant && o.Total >= 100 select o"),
        ("order.Tier switch { Tier.Gold => 0.1m, _ => 0m }", "order.Tier == Tier.Gold ? 0.10m : 0"),
        ("=> order.Tier switch { Tier.Gold => 0.1m, _ => 0m };", "{ if (order.Tier != Tier.Gold) { return 0m; } return 0.1m; }"),
        ("namespace Shop;", "namespace Shop.Core {", '14");\n}', '14");\n}}'),
        ("public decimal Refund(", "public async Task<decimal> RefundAsync("),
    ],
    "report.sql": [
        ("o.", "ord.", "orders o", "orders AS ord"),
        ("WHERE", "-- only these\nwhere", "LEFT JOIN", "left outer join"),
        ("('paid', 'shipped') AND", "('shipped', 'paid')\nAND"),
        ("o.age BETWEEN 1 AND 30", "(30 >= o.age AND o.age >= 1)"),
        ("p.order_id = o.id", 'o.id = p."order_id"'),
        ("{{ tenant }}", "{{ tenant_id }}", "AS gross", "AS with_tax"),
        ("SELECT o.id,", "SELECT o.id, o.note,", "GRANT", "CREATE INDEX ix ON orders (age);\nGRANT"),
    ],
}  # fmt: skip
CASES = [
    (path, *edit) for path in CODE for edit in EVERYWHERE if all(old in PROGRAMS[path] for old in edit[::2])
]
CASES += [(path, *edit) for path, edits in EDITS.items() for edit in edits]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]} {case[1][:30]!r} {case[2][:30]!r}")
def test_neither_the_edit_nor_its_undoing_is_a_change(case):
    path, *edits = case
    before, after = {path: PROGRAMS[path]}, {path: edited(path, *edits)}
    assert differences(before, after) == []
    assert differences(after, before) == []


@pytest.mark.parametrize("path", PROGRAMS)
def test_layout_and_a_new_name_for_the_file(path):
    spaced = re.sub(r"\n", "  \r\n\r\n", PROGRAMS[path])
    assert differences({path: PROGRAMS[path]}, {f"moved/{path}": "\ufeff" + spaced}) == []


def test_a_function_and_its_constant_move_to_another_file():
    before = {"a.py": "LIMIT = 500\n\ndef pay(n):\n    if n > LIMIT:\n        raise No()\n    send(n)\n"}
    after = {
        "a.py": "from checks import check as within\n\ndef pay(n):\n    within(n)\n    send(n)\n",
        "checks.py": "MOST = 500\n\ndef check(amount):\n    if amount > MOST:\n        raise No()\n",
    }
    assert differences(before, after) == differences(after, before) == []


def test_a_field_is_renamed_with_its_uses():
    before = "class A:\n    def __init__(self, cap):\n        self.cap = cap\n\n    def f(self, n):\n        return n > self.cap\n"
    assert differences({"a.py": before}, {"a.py": before.replace("cap", "ceiling")}) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("if n == 1:\n    return 5\nif n == 2:\n    return 9", "if n == 2:\n    return 9\nif n == 1:\n    return 5"),
        ("if n > 9:\n    return 5\nif n < 2:\n    return 9", "if n < 2:\n    return 9\nif n > 9:\n    return 5"),
        ("if n > 9:\n    return True\nelse:\n    return False", "return n > 9"),
        ("rate = 0.1\nif n > 9:\n    rate = 0.2\nreturn rate", "return 0.2 if n > 9 else 0.1"),
        ("rate = 0.1\nif n > 9:\n    rate = 0.2\nreturn n * rate", "rate = 0.2 if n > 9 else 0.1\nreturn n * rate"),
        ("for x in n:\n    if x.late:\n        return True\nreturn False", "return any(x.late for x in n)"),
        ("for x in n:\n    if x.paid:\n        ship(x)", "for y in n:\n    if not y.paid:\n        continue\n    ship(y)"),
        ("if len(n) == 0:\n    raise No()", "if not n:\n    raise No()"),
        ("if n.status == 'paid':\n    ship(n)", "if n.status == Status.PAID:\n    ship(n)"),
        ("a = n * 2\nb = n * 3\nreturn a - b", "b = n * 3\na = n * 2\nreturn a - b"),
        ("if n == 1:\n    return 5\nelif n == 2:\n    return 9", "match n:\n    case 1:\n        return 5\n    case 2:\n        return 9"),
        ("t = 0\nfor x in n:\n    t += x.price * x.qty\nreturn t", "return sum(x.price * x.qty for x in n)"),
        ("if n.c and n.c.age > 5:\n    raise No()", "if n.c.age > 5:\n    raise No()"),
        ("if n > 5:\n    raise No()", "large = lambda k: k > 5\nif large(n):\n    raise No()"),
        ("return Order.objects.all()", "analytics.track('listed')\nreturn Order.objects.all()"),
        ("return expire(n, 5)", "return expire(n, days=5)"),
        ("if n > 1 and n < 9:\n    raise No()", "if 1 < n < 9:\n    raise No()"),
    ],
)  # fmt: skip
def test_flow(before, after):
    sides = [{"a.py": "def f(n):\n    " + body.replace("\n", "\n    ") + "\n"} for body in (before, after)]
    assert differences(*sides) == differences(*sides[::-1]) == []


def test_code_gives_way_to_a_function_that_was_already_there():
    program = "def large(n):\n    return n > 500\n\ndef pay(amount):\n    if {}:\n        raise No()\n"
    assert (
        differences({"a.py": program.format("amount > 500")}, {"a.py": program.format("large(amount)")}) == []
    )


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "def pool_size(cores):\n    return cores * 2\n", "def pool_size(cores):\n    return cores * 4\n"),
        ("a.py", "HTTP_TIMEOUT = 5\n", "HTTP_TIMEOUT = 9\n"),
        ("a.tsx", "const A = () => <p>{open && <b/>}</p>", "const A = () => <p>{open && n > 2 && <b/>}</p>"),
    ],
)  # fmt: skip
def test_machinery_is_logic_but_no_decision(path, before, after):
    assert differences({path: before}, {path: after})
    assert not decisions({path: before}, {path: after})


def test_very_many_functions_are_renamed_at_once():
    before = "".join(f"def fee{k}(amount):\n    return amount > {k}\n" for k in range(120))
    assert differences({"a.py": before}, {"a.py": before.replace("fee", "charge")}) == []
