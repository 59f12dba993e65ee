"""Decisions in decorators, tags and overrides, and on paths that are easy to lose."""

import pytest

from tests.review.programs import differences, offered
from tests.review.test_libraries import sides

FIELD = "class Trip {\n%s\nstart: Date;\n}"
STRUCT = "package a\ntype Terms struct {\n\tDays int `%s`\n}\n"
ADMIN = "class ReceiptAdmin(Admin):\n    model = Receipt\n"
LATEST = "SELECT DISTINCT ON (account) id FROM payments ORDER BY account, made_at DESC;"
FALLS_BACK = """\
def fee(n):
    try:
        return quoted(n)
    except Down:
        pass
    if n > 50:
        return 0
"""
RETRIES = """\
package a
func F(n int) int {
	v, err := Get(n)
	if err == nil {
		return v
	}
	if n > 50 {
		return 0
	}
	return 1
}
"""
CALLS_BACK = "function f(id) { Card.findOne({id: id}, (err, card) => { if (card.age > 50) block(card); }); }"
REMINDS = """\
def f(o):
    if o.late:
        remind(o)
    if o.large:
        o.flag()
"""
REMINDS_TWICE = """\
def f(o):
    if o.late:
        remind(o)
    elif o.large:
        remind(o)
"""

CHANGES = [
    ("permission", "A.cs", "[Authorize]\nclass Payouts {}", "Authorize", "Authorize(Roles = Staff.Roles.Clerk)"),
    ("permission", "A.cs", '[Authorize(Roles = Clerk + "," + Auditor)]\nclass Payouts {}', "Auditor", "Guest"),
    ("permission", "A.java", "class A { @Authorisation(roles = {CLERK}) void pay() {} }", "CLERK", "CLERK, GUEST"),
    ("permission", "a.py", "@transition(permission=is_clerk)\ndef ship(order):\n    order.ship()\n", "clerk", "guest"),
    ("guard", "A.java", "@Table()\nclass Card {}", "()", '(uniqueConstraints = @UniqueConstraint(columnNames = "pan"))'),
    ("guard", "a.ts", FIELD % "@Expose()", "@Expose()", "@Expose() @OnWeekday({message: 'Pick a weekday'})"),
    ("guard", "a.ts", FIELD % "@ValidateIf(trip => trip.kind === 'long')", "'long'", "'long' && trip.seats > 2"),
    ("default", "a.go", STRUCT % 'env:"DAYS,default=14"', "14", "21"),
    ("default", "a.go", STRUCT % 'envDefault:"14"', "14", "21"),
    ("guard", "a.go", STRUCT % 'gorm:"not null"', "null", "null;uniqueIndex:days"),
    ("permission", "a.py", ADMIN, "Receipt\n", "Receipt\n    def has_add_permission(self, request): return False\n"),
    ("guard", "A.java", "class Gift extends Sale { int n; }", "int n;", "int n; @Override void checkCredit() {}"),
    ("threshold", "a.py", FALLS_BACK, "50", "60"),
    ("threshold", "a.go", RETRIES, "50", "60"),
    ("threshold", "a.js", CALLS_BACK, "50", "60"),
    ("status", "a.ts", "function f(o) { return [Status.PAID, Status.SENT].some(s => o.has(s)); }", ", Status.SENT", ""),
    ("guard", "a.py", REMINDS, "o.flag()", "o.flag()\n        remind(o)"),
    ("permission", "a.sql", "INSERT INTO group_roles (team, may) VALUES ('sales', 'read');", "read", "write"),
    ("filter", "a.sql", LATEST, " DESC", ""),
    ("filter", "a.sql", "INSERT INTO reports VALUES ('select id from loans where days > 30');", "30", "60"),
    ("filter", "a.py", "def f(q):\n    return q.filter(live=True)\n", "True", "True, deprecated=False"),
    ("filter", "a.py", "def f(q, why):\n    return q.filter(live=True)\n", "True", "True, deprecation_reason=why"),
    ("reason-code", "a.py", "def f(drug):\n    drug.retire(deprecation_reason=Reason.UNSAFE)\n", "UNSAFE", "COSTLY"),
]  # fmt: skip
HINTS = [
    ("a.py", ADMIN, "Receipt\n", "Receipt\n    class Meta:\n        extra_kwargs = {'total': {'required': True}}\n"),
    ("a.py", ADMIN, "(Admin)", "(OpenSeasonMixin, Admin)"),
    ("a.py", "def f(o):\n    for line in o.lines():\n        bill(line)\n", "o.lines", "o.open_lines"),
    ("a.js", "app.use(json);\napp.listen(80);\n", "app.listen", "app.use(paywall);\napp.listen"),
]  # fmt: skip
SAME = [
    ("a.ts", FIELD % "@OnWeekday({message: trip => trip.a ? 'One' : 'Two'})", "trip.a", "trip.b"),
    ("a.py", "@permission_required('pay')\ndef f(o):\n    o.pay()\n", "'pay'", "perm='pay'"),
    ("a.go", STRUCT % 'json:"days" gorm:"column:days;uniqueIndex:a"', "days;uniqueIndex:a", "d;uniqueIndex:b"),
    ("a.py", REMINDS_TWICE, ":\n        remind(o)\n    elif", " or"),
    ("a.py", "class Trip:\n    fee = Field(int, required=True)\n", "True", "True, deprecation_reason=USE_RATE"),
    ("a.py", "class Trip:\n    fee = Field(int, deprecation_reason=USE_RATE)\n", "USE_RATE", "'Use the rate.'"),
    ("a.py", "@deprecated(reason=USE_RATE)\ndef fee(n):\n    return n * 2\n", "USE_RATE", "USE_TARIFF"),
    ("a.ts", FIELD % "@Field({deprecationReason: USE_DAY})", "USE_DAY", "USE_TIME"),
    ("A.java", "class A { int fee(int n) { return n * 2; } }", "int fee", "@Deprecated(forRemoval = true) int fee"),
    ("A.cs", "class A { int Fee(int n) => n * 2; }", "int Fee", "[GraphQLDeprecated(Reason = Notes.Fee)] int Fee"),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "path", "code", "old", "new"), CHANGES)
def test_the_change_and_its_undoing_are_differences(kind, path, code, old, new):
    pair = sides(path, code, old, new)
    assert kind in {found.kind for found in differences(*pair)}
    assert differences(*pair[::-1])


@pytest.mark.parametrize(("path", "code", "old", "new"), HINTS)
def test_the_change_is_scored(path, code, old, new):
    assert offered(*sides(path, code, old, new))


@pytest.mark.parametrize(("path", "code", "old", "new"), SAME)
def test_the_meaning_stays(path, code, old, new):
    assert not differences(*sides(path, code, old, new))


def test_a_new_decorator_counts_where_it_is_put_on():
    view = "def payout(request):\n    return pay(request)\n"
    decorator = "def admin_only(view):\n    return wrap(view)\n"
    found = differences({"a.py": view}, {"a.py": f"{decorator}@admin_only\n{view}"})
    assert ("permission", "@admin_only") in {(item.kind, item.after) for item in found}


def test_the_same_edit_in_two_classes_is_no_move():
    code = "class %s:\n    def allow(self, owns, edits):\n        if owns:\n            return grant()\n"
    before = {f"{name}.py": code % name for name in ("Loan", "Lease")}
    after = {path: text.replace("if owns", "if edits") for path, text in before.items()}
    assert len(differences(before, after)) >= 2


@pytest.mark.parametrize(
    ("code", "old", "new", "changed"),
    [
        ("class Loan:\n    LEAST, MOST = (5, 500)\n", "500", "900", {"Loan.MOST"}),
        ("LOW, MID, HIGH = range(3)\n", "MID, HIGH", "HIGH, MID", {"MID", "HIGH"}),
        ("LEAST, MOST = 5, 500\n", ", MOST = 5, 500", " = 5\nMOST = 500", set()),
    ],
)
def test_constants_that_are_set_together_are_each_a_constant(code, old, new, changed):
    found = differences({"loans.py": code}, {"loans.py": code.replace(old, new)})
    assert {item.new.symbol for item in found} == changed
