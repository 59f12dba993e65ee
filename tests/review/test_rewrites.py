"""Code that is put in another shape is no change, and hides none."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import differences
from tests.review.test_libraries import sides

# The language or file, two shapes of the same code, and edits to the second that change its meaning.
REWRITES = [
    ("py", "found = None\nfor i in items:\n    if i.paid:\n        found = i.price\n        break\nreturn found", "return next((i.price for i in items if i.paid), None)", ["i.paid", "not i.paid", "None", "5"]),
    ("cs", "var w = repo.Find(user);\nif (w == null) throw new Missing();\nw.Balance -= order.Total;", "var w = repo.Find(user) ?? throw new Missing();\nw.Balance -= order.Total;", ["Missing", "Denied", "-=", "+=", "throw new Missing()", "new Wallet()"]),
    ("cs", "if (order == null) throw new ArgumentNullException();\n_order = order;", "_order = order ?? throw new ArgumentNullException();", []),
    ("java", "var found = repo.find(user);\nif (found.isEmpty()) throw new Missing();\nOrder o = found.get();\no.setStatus(Status.PAID);", "Order o = repo.find(user).orElseThrow(() -> new Missing());\no.setStatus(Status.PAID);", ["Missing", "Denied", "PAID", "VOID", "orElseThrow(() -> new Missing())", "orElse(order)"]),
    ("java", 'if (order.total <= 0) throw new IllegalArgumentException("bad");\nship(order);', 'checkArgument(order.total > 0, "too low");\nship(order);', ["> 0", ">= 0", "> 0", "<= 0", "Argument", "State"]),
    ("cs", "if (order.Total > 500) throw new ArgumentOutOfRangeException();\nShip(order);", "ArgumentOutOfRangeException.ThrowIfGreaterThan(order.Total, 500);\nShip(order);", ["Than", "ThanOrEqual", "500", "50"]),
    ("java", "var m = repo.find(user);\nif (m.isPresent()) { m.get().setPoints(order.total * 2); }", "repo.find(user).ifPresent(member -> member.setPoints(order.total * 2));", ["* 2", "* 3"]),
    ("py", "fee = order.total * 0.05\nif fee > 50:\n    fee = 50\nreturn fee", "return min(order.total * 0.05, 50)", ["min", "max", "50", "60", "0.05", "0.5"]),
    ("ts", "if (order.due < 0) return 0;\nreturn order.due;", "return Math.max(order.due, 0);", ["max", "min", "0", "1", "due", "paid"]),
    ("cs", "order.Fee = order.Net >= user.Cap ? user.Cap : order.Net;", "order.Fee = Math.Min(order.Net, user.Cap);", ["Min", "Max", "Cap", "Floor"]),
    ("py", "if user.tier in items:\n    return items[user.tier]\nreturn 500", "return items.get(user.tier, 500)", ["500", "50", "tier", "plan"]),
    ("ts", "const ids = [];\nfor (const i of items) { if (i.paid) continue; if (i.age > 30) ids.push(i.id); }\nreturn ids;", "return items.filter(x => !x.paid && x.age > 30).map(x => x.id);", ["!x", "x", "&&", "||", "30", "60", "x.id", "x.code", "!x.paid && ", "", "id)", "id).slice(1)", "items", "order.lines"]),
    ("java", "List<Item> late = new ArrayList<>();\nfor (Item i : items) { if (i.getAge() > 30) late.add(i); }\nreturn late;", "return items.stream().filter(i -> i.getAge() > 30).collect(Collectors.toList());", ["> 30", "<= 30", ".collect", ".limit(5).collect", ".collect", ".distinct().collect", "toList", "toSet"]),
    ("java", "BigDecimal sum = BigDecimal.ZERO;\nfor (Item i : items) { if (i.isDue()) sum = sum.add(i.getNet()); }\nreturn sum;", "return items.stream().filter(Item::isDue).map(Item::getNet).reduce(BigDecimal.ZERO, BigDecimal::add);", ["getNet", "getGross", "ZERO", "ONE", "::add", "::max", ".filter(Item::isDue)", ""]),
    ("cs", "decimal t = 0;\nforeach (var i in items) { var net = i.Price * i.Qty; if (!i.Free) t += net; }\nreturn t;", "return items.Where(x => !x.Free).Sum(x => x.Price * x.Qty);", ["Sum", "Average", "!x", "x", " * x.Qty", ""]),
    ("ts", "let t = 0;\nfor (let i = 0; i < items.length; i++) t += items[i].price;\nreturn t;", "return items.reduce((sum, x) => sum + x.price, 0);", ["+", "-", "0)", "5)", "price", "cost"]),
    ("cs", "int n = 0;\nforeach (var i in items) if (i.Late) n++;\nreturn n > 2;", "return items.Count(x => x.Late) > 2;", ["x.Late", "!x.Late", "2", "3"]),
    ("py", "out = []\nfor i in items:\n    if i.state == 'open':\n        out.append(i)\nreturn out", "return list(filter(lambda x: x.state == 'open', items))", ["==", "!=", "open", "paid"]),
    ("java", "boolean ok = false;\nfor (Item i : items) { if (i.age > 5) { ok = true; break; } }\nif (!ok) throw new No();", "if (items.stream().noneMatch(i -> i.age > 5)) throw new No();", ["none", "any", "none", "all", "> 5", "<= 5"]),
    ("ts", "for (const i of items) { if (!i.paid) return false; }\nreturn true;", "return items.every(i => i.paid);", ["every", "some", "i.paid", "!i.paid"]),
    ("a.go", 'package a\nfunc May(u User) bool {\nfor _, r := range u.Roles { if r == "admin" { return true } }\nreturn false\n}', 'package a\nfunc May(u User) bool {\nreturn slices.Contains(u.Roles, "admin")\n}', ["admin", "clerk", "slices", "!slices"]),
    ("py", "for i in items:\n    if i.age > 5:\n        return i\nreturn None", "return next((i for i in items if i.age > 5), None)", ["> 5", "<= 5", "None", "order"]),
    ("ts", "for (const i of items) { if (i.free) continue; i.price *= 2; }", "items.forEach(i => { if (i.free) return; i.price *= 2; });", ["(i.free", "(!i.free", "2", "3"]),
    ("java", "for (Item i : items) { if (i.isDue()) charge(i); }", "items.stream().filter(Item::isDue).forEach(x -> charge(x));", ["Item::isDue", "i -> !i.isDue()", "charge", "refund"]),
    ("cs", "return items.Where(i => i.Team == user.Team && i.Open).ToList();", "var q = items.Where(i => i.Team == user.Team);\nq = q.Where(i => i.Open);\nreturn q.ToList();", ["q = q.", "q = items.", "i.Open", "!i.Open"]),
    ("a.py", "def run(subs):\n    for s in subs:\n        if s.free:\n            continue\n        s.due += s.price\n", "def bill(s):\n    if s.free:\n        return\n    s.due += s.price\n\ndef run(subs):\n    for s in subs:\n        bill(s)\n", ["if s", "if not s", "+=", "-="]),
    ("a.ts", "function share(price, days, period) { return price * days / period; }\nfunction run(plan, n) { return share(plan.price, n, 30); }", "function share({ days, period, price }) { return price * days / period; }\nfunction run(plan, n) { return share({ period: 30, price: plan.price, days: n }); }", ["30", "31", "period: 30, price: plan.price, days: n", "period: n, price: plan.price, days: 30"]),
    ("py", "if user.tier == 'gold':\n    return 0.2\nelif user.tier == 'silver':\n    return 0.1\nreturn 0", "return {'gold': 0.2, 'silver': 0.1}.get(user.tier, 0)", ["0.2", "0.3", "silver", "bronze", ", 'silver': 0.1", "", "0.2, 'silver': 0.1", "0.1, 'silver': 0.2", "0)", "1)", "tier", "plan", "}", ", 'new': 0.5}"]),
    ("A.java", "class A { int fee(Kind k) { switch (k) { case FAST: return 15; case SLOW: return 5; default: return 0; } } }", "class A { static final Map<Kind, Integer> FEES = Map.of(Kind.FAST, 15, Kind.SLOW, 5); int fee(Kind k) { return FEES.getOrDefault(k, 0); } }", ["15", "16", "SLOW", "FREE"]),
    ("java", "if (order instanceof Gift) { Gift g = (Gift) order; return g.net * 0.2; }\nreturn 0;", "if (order instanceof Gift g) { return g.net * 0.2; }\nreturn 0;", ["0.2", "0.3", "Gift", "Loan"]),
    ("cs", "if (order is Gift) return ((Gift)order).Net * 0.2m;\nreturn 0;", "if (order is Gift g) return g.Net * 0.2m;\nreturn 0;", ["Net", "Gross"]),
    ("ts", "return Object.assign({}, order, { status: 'paid' });", "return { ...order, status: 'paid' };", ["paid", "void"]),
    ("a.ts", "app.post('/pay', login, requireRole('admin'), pay);", "const admins = [login, requireRole('admin')];\napp.post('/pay', ...admins, pay);", ["'admin'", "'clerk'"]),
    ("a.ts", "export function fee(o) { return o.total >= 50 ? 0 : 5; }", "const FEES = { free: 50, flat: 5 };\nexport function fee(o) { return o.total >= FEES.free ? 0 : FEES.flat; }", ["50", "60", "FEES.flat", "FEES.free"]),
    ("py", "for i in items:\n    i.status = 'void'", "n = 0\nfor i in items:\n    i.status = 'void'\n    n += 1\nlog.info(n)", ["log.info(n)", "log.info(n)\norder.fee = n * 2"]),
    ("cs", 'if (order.Paid) throw new No("Is paid");\nreturn StatusCode(400);', 'if (order.Paid) throw new No(_localizer["IsPaid"]);\nreturn BadRequest();', ["BadRequest", "NotFound"]),
    ("ts", "for (const i of items) { if (i.late) { order.late = true; } }", "for (const i of items) { if (i.late) { order.late = true; break; } }", []),
    ("ts", "for (const i of items) { if (i.free) { skip(i); continue; } charge(i); }", "items.forEach(i => { if (i.free) return skip(i); charge(i); });", []),
    ("ts", "for (let i = 0; i < 9; i++) charge(i);", "for (let i = 0; i < 9; i += 1) charge(i);", []),
    ("java", "return order.due.isBefore(LocalDate.now());", "return order.due.isBefore(LocalDate.now(clock));", []),
    ("cs", "return (from i in items orderby i.Price, i.Age select i).First();", "return (from x in items orderby x.Price, x.Age select x).First();", ["x.Price, x.Age", "x.Age, x.Price"]),
    ("go", "return store.Save(order)", 'return errors.Wrap(store.Save(order), "save")', ["Save", "Delete"]),
    ("py", "was = order.total\nif user.vip:\n    order.total = 0\n    return 0\nreturn was * 2", "if user.vip:\n    order.total = 0\n    return 0\nreturn order.total * 2", []),
    ("py", "was = order.total\norder.total = 0\nreturn was * 2", "paid = order.total\norder.total = 0\nreturn paid * 2", ["paid * 2", "order.total * 2"]),
    ("py", "net = order.total\norder.total = net * 2\norder.fee = 0", "order.total = order.total * 2\norder.fee = 0", []),
    ("java", "Set<Long> ids = new HashSet<>();\nfor (Item i : items) { if (i.isDue()) ids.add(i.getId()); }\nreturn ids;", "return items.stream().filter(Item::isDue).map(Item::getId).collect(Collectors.toSet());", ["toSet", "toList"]),
    ("cs", "var ids = new HashSet<int>();\nforeach (var i in items) ids.Add(i.Id);\nreturn ids;", "return items.Select(i => i.Id).ToHashSet();", ["ToHashSet", "ToList"]),
]  # fmt: skip
# Rewrites that look like those above, and behave otherwise.
LOOKALIKES = [
    ("ts", "for (const i of items) { await validateItem(i); }\nship(order);", "items.forEach(async i => { await validateItem(i); });\nship(order);"),
    ("ts", "for (const i of items) { if (await isBlocked(i)) return true; }\nreturn false;", "return items.some(async i => await isBlocked(i));"),
    ("ts", "const due = [];\nfor (const i of items) { if (await isDue(i)) due.push(i); }\nreturn due;", "return items.filter(async i => await isDue(i));"),
    ("ts", "for (const i of items) { if (i.blocked) return false; }\nreturn true;", "items.forEach(i => { if (i.blocked) return false; });\nreturn true;"),
    ("ts", "for (const i of items) { switch (i.kind) { case 'gift': return; } charge(i); }", "items.forEach(i => { switch (i.kind) { case 'gift': return; } charge(i); });"),
    ("java", "for (Item i : items) { try { if (i.blocked) return; charge(i); } finally { done(i); } }", "items.forEach(i -> { try { if (i.blocked) return; charge(i); } finally { done(i); } });"),
    ("ts", "for (const i of items) { if (i.price <= user.credit) user.credit -= i.price; }", "items.filter(i => i.price <= user.credit).forEach(i => { user.credit -= i.price; });"),
    ("ts", "for (const i of items) { if (i.due) { charge(i); break; } }", "items.filter(i => i.due).forEach(i => charge(i));"),
    ("ts", "for (const i of items) { if (i.due) { order.fee = i.fee; break; } }", "for (const i of items) { if (i.due) { order.fee = i.fee; } }"),
    ("ts", "let t = 0;\nfor (const i of items) t += i.price;\nreturn t;", "return items.reduce((sum, x) => x.price, 0);"),
    ("ts", "for (const i in items) { if (i == user.id) return true; }\nreturn false;", "return items.includes(user.id);"),
    ("go", "for i := range order.Days { if i == user.Day { return true } }\nreturn false", "return slices.Contains(order.Days, user.Day)"),
    ("cs", "foreach (var i in items) { if (i.Due) return true; }\nreturn false;", "return items.Select(i => i.Due).Any();"),
    ("py", "t = 0\nfor i in items:\n    t += i.price\nreturn t", "return sum({i.price for i in items})"),
    ("java", "if (user.vip) { Assert.isTrue(order.total > 0, ErrorCode.LOW); }", "Assert.isTrue(!user.vip || order.total > 0, ErrorCode.DENIED);"),
    ("py", "if user.tier == 'gold':\n    return refund(order)\nif user.tier == 'new':\n    return charge(order)\nreturn 0", "return {'gold': refund(order), 'new': charge(order)}.get(user.tier, 0)"),
    ("cs", "return order.ClockIn.DateTime > order.Start;", "return order.ClockOut.DateTime > order.Start;"),
    ("java", "return order.due.isBefore(LocalDate.now(ZoneOffset.UTC));", "return order.due.isBefore(LocalDateTime.now(ZoneOffset.UTC));"),
    ("py", "return order.due < datetime.now(UTC)", "return order.due < datetime.now(UTC if user.vip else user.zone)"),
    ("ts", "return items.sort((a, b) => a.price - b.price).slice(0, 3);", "return items.sort((a, b) => a.price - b.price).slice(3);"),
    ("cs", "return items.OrderBy(i => i.Price).Skip(1).First();", "return items.OrderBy(i => i.Price).First();"),
    ("cs", "return items.OrderBy(i => i.Price).ThenBy(i => i.Age).First();", "return items.OrderBy(i => i.Price).OrderBy(i => i.Age).First();"),
    ("ts", "return share({ part: order.net, whole: order.gross });", "return share({ part: order.gross, whole: order.net });"),
    ("a.sql", "SELECT id FROM billed EXCEPT SELECT id FROM paid;", "SELECT id FROM paid EXCEPT SELECT id FROM billed;"),
    *((where, "for (int i = 0; i < 9; i++) charge(i);", "for (int i = 0; i < 9; i += 2) charge(i);") for where in ("java", "cs")),
    ("ts", "for (let i = 0; i < 9; i++) charge(i);", "for (let i = 0; i < 9; i += 2) charge(i);"),
    ("go", "for i := 0; i < 9; i++ { charge(i) }", "for i := 0; i < 9; i += 2 { charge(i) }"),
    ("ts", "const was = order.status;\norder.status = 'paid';\nif (was === 'open') ship(order);", "order.status = 'paid';\nif (order.status === 'open') ship(order);"),
    ("java", "int fee = order.getTotal() * 2;\norder.setTotal(0);\nreturn fee;", "order.setTotal(0);\nreturn order.getTotal() * 2;"),
    ("py", "return sum(i.price for i in items)", "return sum({i.price for i in items})"),
    ("py", "t = 0\nfor i in items:\n    t = i.price\nreturn t", "return sum(i.price for i in items)"),
    ("py", "t = 0\nfor i in items:\n    t += i.price\n    break\nreturn t", "return sum(i.price for i in items)"),
    ("py", "fee = order.total * 2\nfee = min(fee, 50)\nreturn fee", "fee = order.total * 2\nmin(fee, 50)\nreturn fee"),
]  # fmt: skip
SLIPS = [(*case[:3], *edit) for case in REWRITES for edit in zip(case[3][::2], case[3][1::2], strict=True)]


@pytest.mark.parametrize(("where", "before", "after"), [case[:3] for case in REWRITES])
def test_neither_the_rewrite_nor_its_undoing_is_a_change(where, before, after):
    pair = sides(where, before, before, after)
    assert differences(*pair) == differences(*pair[::-1]) == []


@pytest.mark.parametrize(("where", "before", "after", "old", "new"), SLIPS)
def test_a_slip_in_the_rewrite_is_found(where, before, after, old, new):
    assert old in after
    pair = sides(where, before, before, after.replace(old, new))
    assert differences(*pair)
    assert differences(*pair[::-1])


@pytest.mark.parametrize(("where", "before", "after"), LOOKALIKES)
def test_a_rewrite_that_behaves_otherwise_is_found(where, before, after):
    pair = sides(where, before, before, after)
    assert differences(*pair)
    assert differences(*pair[::-1])


def test_a_return_from_an_extracted_body_does_not_end_the_loop():
    where, before, after, _ = next(case for case in REWRITES if "def bill" in case[2])
    assert differences({where: before.replace("continue", "break")}, {where: after})


@pytest.mark.parametrize("name", ["flags", "FLAGS"])
def test_code_behind_a_flag_that_starts_off_is_still_compared(name):
    code = f"const {name} = {{ on: false }};\nexport function fee(o) {{ if ({name}.on) return o.total * 2; }}"
    assert differences(*sides("a.ts", code, "* 2", "* 3"))


@pytest.mark.parametrize(
    ("where", "value"),
    [
        ("ts", "(items[" * 24 + "user.tier" + "] ?? 0)" * 24),
        ("ts", "items" + ".get(user.tier, 0)" * 35),
        ("java", "order" + ".ifPresent(x -> x.ship())" * 30),
        ("java", "order" + ".orElseThrow(() -> new No())" * 30),
        ("ts", "({ gold: 'a', silver: 'b' })[" * 20 + "user.tier" + "]" * 20),
    ],
    ids=["default", "get", "ifPresent", "orElseThrow", "table"],
)
def test_a_rewrite_does_not_double_with_each_level(where, value):
    assert differences(
        *sides(where, f"return {value};", "return", 'if (user.tier == "gold") throw new No();\nreturn')
    )


def test_the_last_match_is_not_the_first():
    loop = "found = None\nfor i in items:\n    if i.paid:\n        found = i.price\nreturn found"
    (found,) = differences(*sides("py", loop, loop, "return next((i.price for i in items if i.paid), None)"))
    assert found.before == "return found (with last)"
    assert found.after.endswith("(with first)")
