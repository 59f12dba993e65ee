"""Edits that come close to another spelling of the same code, beside those that are one."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import differences
from tests.review.test_libraries import sides

CHECK = "function validateLimit(o) { if (o.total > 5) throw new No(); }\nasync function run(o) { validateLimit(o); }"

# fmt: off
CHANGES = [
    ("cs", "if (order.Plan?.Active == false) throw new No();", "== false", "!= true"),
    ("py", "if order.paid is not False:\n    ship(order)", "is not False", "is True"),
    ("ts", "if (order.plan?.active === false) throw new No();", "order.plan?.active === false", "!order.plan?.active"),
    ("ts", "if (order?.lines?.length === 0) throw new No();", "order?.lines?.length === 0", "!order?.lines"),
    ("ts", "if (!items || !items.length) throw new No();", " || !items.length", ""),
    ("py", "bonus = lookup(user)\nshow(bonus)\nif order.bonus:\n    pay(user)", "order.bonus", "bonus"),
    ("ts", "while (order.due.isSameOrBefore(user.end)) bill(order);", "user.end", "user.end, order.period"),
    ("py", "if usage(user) > 5:\n    raise No()", "(user)", "(user, order.team)"),
    ("ts", "await validateLimit(order);\nship(order);", "await ", ""),
    ("ts", "if (!await hasCredit(user)) throw new No();", "await ", ""),
    ("py", "if await user.may_pay():\n    ship(order)", "await ", ""),
    ("cs", "await EnsureCredit(user);\nShip(order);", "await ", ""),
    ("java", "order.setRate(user.bestOffer().orElse(null));", "bestOffer", "firstOffer"),
    ("ts", "order.rate = user.rate ?? 0;", "user.rate", "user.floor"),
    ("java", "if (order.billing().country == HOME) throw new No();", "billing", "shipping"),
    ("java", "if (billing().isAbroad()) throw new No();", "billing", "shipping"),
    ("java", "ageRule.validate(user);\ndebtRule.validate(user);", "debtRule.validate(user);", ""),
    ("java", 'rejectIfEmpty(order, "buyer");\nrejectIfEmpty(order, "payer");', 'rejectIfEmpty(order, "payer");', ""),
    ("cs", "RuleFor(x => x.City).NotEmpty();\nRuleFor(x => x.Zip).NotEmpty();", "RuleFor(x => x.Zip).NotEmpty();", ""),
    ("cs", "RuleFor(x => x.City).NotEmpty();", "City", "Zip"),
    ("cs", "RuleFor(x => x.City).Must(BeServed).NotEmpty();", ".Must(BeServed)", ""),
    ("ts", "return field(/[0-9]{5}/, user);", "{5}", "{4}"),
    ("py", "return re.fullmatch(r'[A-Z]+', user.code)", "A-Z", "A-F"),
    ("a.py", "NAME_PATTERN = '^[a-z]{3}$'", "3", "4"),
    ("a.py", "CODES = '([A-Z]+, ?)+ ?'", "A-Z", "A-F"),
    ("ts", "return q.innerJoin('o.payer', 'p').leftJoin('o.agent', 'a').getMany();", "innerJoin", "leftJoin"),
    ("py", "return q.join(Payer).all()", "join", "outerjoin"),
    ("A.java", "class A { @NotNull String id; }\nclass B { String id; }", "@NotNull String id; }\nclass B {", "String id; }\nclass B { @NotNull"),
    ("A.java", "class A { @NotNull String fax; String phone; }", "@NotNull String fax;", "@NotNull"),
    ("a.go", 'package a\ntype A struct {\nKind string `validate:"required"`\n}\n', "required", "required,eq=card"),
    ("ts", "items.sort((a, b) => { if (a.due < b.due) return -1; return a.id - b.id; });", "if (a.due < b.due) return -1;", ""),
    ("java", "order.setLocked(Stream.of(PRICE, BUYER).map(this::name));", ", BUYER", ""),
    ("java", "addLateFee(order);\nship(order);", "addLateFee(order);", ""),
    ("A.java", "enum S { PAID(1, 2), OPEN(3, 4) }\nclass A { boolean f(S s) { return s == S.PAID; } }", "PAID", "NOT_PAID"),
    ("a.py", "kind = fields.Selection([('a', 'By Post'), ('b', 'By Hand')])", "'b'", "'c'"),
    ("py", "if order.step in ('Paid fully', 'Written off'):\n    close(order)", "fully", "partly"),
    ("A.java", 'class A { static final Set<String> CLOSING = Set.of("Paid fully", "Written off"); }', 'off"', 'off", "Sent back"'),
    ("java", "ageRule.validate(user);", "ageRule", "debtRule"),
    ("java", 'rejectIfEmpty(order, "buyer");', "buyer", "payer"),
    ("ts", "if (can(user, await relation(order))) ship(order);", "await ", ""),
    ("ts", "const ok = await hasCredit(user);\nif (!ok) throw new No();", "await ", ""),
    ("ts", "if (order.paid) await validateLimit(order);", "await ", ""),
    ("py", "return sum(i.price for i in items)", "i.price", "order.price"),
    ("ts", "return items.filter(i => i.price > 5);", "i.price", "order.price"),
    ("ts", "for (const o of items) { for (const i of o.lines) { if (i.price > 5) ship(i); } }", "i.price", "o.price"),
    ("ts", "return items.filter(o => o.lines.some(i => i.price > 5));", "i.price", "o.price"),
    ("ts", "return { ...order, ...user };", "...order, ...user", "...user, ...order"),
    ("ts", "save({ ...order, status: 'paid' });", "...order, status: 'paid'", "status: 'paid', ...order"),
    ("py", "return {**order, **user}", "**order, **user", "**user, **order"),
    ("ts", "for (const i of items) { charge(i); }", " of ", " in "),
    ("go", "for _, i := range items { charge(i) }", "_, i", "i"),
    ("java", "return (double) order.paid / order.total;", "(double) ", ""),
    ("cs", "if (order.Paid / (decimal)order.Total > user.Share) Ship(order);", "(decimal)", ""),
]
REFACTORINGS = [
    ("A.java", "class A { Rule rule; void run(User u) { rule.validate(u); } }", "rule", "ageRule"),
    ("cs", "if (order.Kind == nameof(Kind.Gift)) throw new No();", "nameof(Kind.Gift)", '"Gift"'),
    ("a.py", "MESSAGES = ['Not found', 'Too late']", "Too late", "Far too late"),
    ("py", "raise No(['Not found', 'Too late'])", "Too late", "Far too late"),
    ("cs", "if (order.Active == false) throw new No();", "order.Active == false", "!order.Active"),
    ("ts", "if (order.plan?.active !== true) throw new No();", "order.plan?.active !== true", "!order.plan?.active"),
    ("ts", "if (items && items.length > 0) ship(order);", "items && items.length > 0", "items?.length"),
    ("ts", "if (!items || items.length === 0) throw new No();", "items.length === 0", "isEmpty(items)"),
    ("py", "bonus = order.bonus\nshow(bonus)\nif order.bonus:\n    pay(user)", "if order.bonus", "if bonus"),
    ("go", "if isLate(order) { return ErrLate }\nreturn nil", "(order)", "(ctx, order)"),
    ("a.ts", CHECK, CHECK, "async " + CHECK.replace("{ validate", "{ await validate")),
    ("ts", "await refresh(order);", "await ", ""),
    ("java", "if (order.loadPayer().blocked) throw new No();", "loadPayer", "findPayer"),
    ("java", "validate(order);\nship(order);\nvalidate(order);", "ship(order);\nvalidate(order);", "ship(order);"),
    ("cs", "RuleFor(x => x.City).NotEmpty();", "NotEmpty()", 'NotEmpty().WithMessage("Say where")'),
    ("java", "if (!user.isEnabled()) throw new No();", "isEnabled", "enabled"),
    ("java", "return order.code != null && order.code.equals(user.code);", "order.code != null && order.code.equals(", "Objects.equals(order.code, "),
    ("java", "if (TRUE.equals(user.isVip())) ship(order);", "TRUE.equals(user.isVip())", "user.isVip()"),
    ("java", 'if (order.get("id") == user.id) ship(order);', '"id"', "ID"),
    ("A.java", 'enum S { REVIEW("In review"), OPEN("Open") }\nclass A { boolean f(S s) { return s == S.REVIEW; } }', "REVIEW", "REVIEW_STAGE"),
    ("a.py", "kind = fields.Selection([('a', 'By Post'), ('b', 'By Hand')])", "By Hand", "In Person"),
    ("java", "if (order.due.isAfter(DateTime.now())) throw new No();", "DateTime.now()", "Clocks.getClock().getDateTime()"),
    ("java", "if (order.due.isAfter(Instant.now())) throw new No();", "Instant.now()", "clock.instant()"),
    ("ts", "if (order.due < new Date()) throw new No();", "new Date()", "this.clock.now()"),
    ("ts", "if (items.includes(user.id)) throw new No();", "items.includes", "new Set(items).has"),
    ("py", "return super(Cart, self).total(order)", "Cart, self", ""),
    ("cs", 'if (order.Total < 0) throw new ArgumentException("Too low", "order");', '"order"', "nameof(order)"),
    ("cs", 'if (order.Total < 0) throw new ArgumentException("Too low", nameof(order));', "nameof(order)", "nameof(Order.Total)"),
    ("cs", "_order = order ?? throw new ArgumentNullException(nameof(order));", "_order = order ?? throw new ArgumentNullException(nameof(order))", "ArgumentNullException.ThrowIfNull(order);\n_order = order"),
    ("ts", "for (const o of items) { for (const i of o.lines) { if (i.price > 5) ship(i); } }", "i of o.lines) { if (i.price > 5) ship(i)", "line of o.lines) { if (line.price > 5) ship(line)"),
    ("ts", "return { ...order, net: 1, gross: 2 };", "net: 1, gross: 2", "gross: 2, net: 1"),
    ("go", "for i := range items { charge(i) }", "i :=", "i, _ :="),
    ("java", "return (double) order.paid / order.total;", "(double) order.paid / ", "order.paid / (double) "),
    ("java", "return (double) order.paid / 100.0;", "(double) ", ""),
]
# fmt: on


@pytest.mark.parametrize(("where", "code", "old", "new"), CHANGES)
def test_the_change_and_its_undoing_are_found(where, code, old, new):
    pair = sides(where, code, old, new)
    assert differences(*pair)
    assert differences(*pair[::-1])


@pytest.mark.parametrize(("where", "code", "old", "new"), REFACTORINGS)
def test_neither_the_refactoring_nor_its_undoing_is_a_change(where, code, old, new):
    pair = sides(where, code, old, new)
    assert differences(*pair) == differences(*pair[::-1]) == []
