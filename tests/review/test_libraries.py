"""Decisions, and harmless edits, as common libraries and linters spell them."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import decisions, differences

FUNCTIONS = {
    "py": "def run(order, user, items):\n    {}\n",
    "ts": "export function run(order, user, items) {{\n{}\n}}\n",
    "java": "class Shop {{ Object run(Order order, User user, List<Item> items) {{\n{}\n}} }}\n",
    "go": "package shop\nfunc Run(order *Order, user *User) error {{\n{}\n}}\n",
}
FUNCTIONS["cs"] = FUNCTIONS["java"]
LOOP = "for i in items:\n    if i.free:\n        continue\n    order.total += i.price"


def sides(where, code, old, new):
    """`where` is a file's name, or only its ending if the code is the body of a function."""
    assert old in code
    texts = [code, code.replace(old, new)]
    if where in FUNCTIONS:
        where, texts = f"a.{where}", [FUNCTIONS[where].format(text.replace("\n", "\n    ")) for text in texts]
    return [{where: text} for text in texts]


@pytest.mark.parametrize(
    ("kind", "where", "code", "old", "new"),
    [
        ("filter", "go", 'return db.Where("total > 5").Find(&order).Error', "5", "6"),
        ("filter", "go", 'return q.Where(sq.Eq{"id": order.ID})', "ID}", 'ID, "org_id": user.Org}'),
        ("filter", "ts", "return q.where(and(eq(o.team, user.team), isNull(o.deletedAt)))", ", isNull(o.deletedAt)", ""),
        ("filter", "ts", "return Order.findOne({ ref: order.ref })", " }", ", team: user.team }"),
        ("filter", "java", "return repo.findByUser(user);", "ByUser", "ByUserAndActiveTrue"),
        ("guard", "py", LOOP, "continue", "break"),
        ("guard", "py", LOOP, "continue", "return"),
        ("order", "py", "return items.order_by('created').first()", "'created", "'-created"),
        ("order", "py", "return items.order_by('created').first()", "first", "last"),
        ("order", "cs", "return items.OrderBy(x => x.Price).First();", "OrderBy", "OrderByDescending"),
        ("formula", "cs", "return items.SumAsync(x => x.Price);", "Sum", "Max"),
        ("constant", "py", "order.total = order.net", "net", "gross"),
        ("constant", "py", "user.save()", "user.save", "user.is_active = False\nuser.save"),
        ("reason-code", "cs", "return Forbid();", "Forbid", "NotFound"),
        ("reason-code", "py", "return Reply(status=404)", "404", "status.HTTP_403_FORBIDDEN"),
        ("permission", "java", 'http.antMatchers("/a").permitAll();', '"/a"', '"/a", "/b"'),
        ("permission", "a.ts", "export const r = router({ pay: publicProcedure.mutation(pay) });", "public", "protected"),
        ("guard", "a.ts", "const inviteSchema = z.object({ phone: z.string().optional() });", ".optional()", ""),
        ("threshold", "a.ts", "const inviteSchema = z.object({ phone: z.string().max(9) });", "9", "12"),
        ("constant", "a.ts", 'const s = z.object({ kind: z.enum(["a", "b"]) });', '"b"', '"b", "c"'),
        ("guard", "cs", "RuleFor(x => x.Phone).MaximumLength(9);", ".Max", ".NotEmpty().Max"),
        ("guard", "A.java", "class A { String phone; }", "String", "@NotNull String"),
        ("guard", "a.py", "class A(Model):\n    phone = CharField(max_length=9)\n", "9", "9, unique=True"),
        ("constant", "a.py", "EDITABLE_FIELDS = ['a', 'b']\n", "'b'", "'b', 'c'"),
        ("guard", "py", "ship(order)", "ship", "assert order.refund is None\nship"),
        ("permission", "java", "return EnumSet.of(Role.OWNER);", "OWNER", "OWNER, Role.SPONSOR"),
        ("order", "a.py", "class A:\n    def run(self):\n        self.set_fee()\n        self.validate_total()\n", "set_fee()\n        self.validate_total", "validate_total()\n        self.set_fee"),
        ("filter", "java", 'return db.run("select l from Loan l where l.open = 1 and l.branch.id = :b");', " and l.branch.id = :b", ""),
        ("operator", "ts", "if (items.indexOf(order.id) >= 0) ship(order);", ">= 0", "< 0"),
        ("guard", "java", 'if ("early".equalsIgnoreCase(order.plan)) ship(order);', "early", "late"),
        ("filter", "go", "q := `(o.status IS NULL OR o.code IN ('A', 'B'))`\nreturn db.Run(q)", "'B'", "'B', 'C'"),
        ("filter", "java", 'sql.append("fee + (select sum(c.amount) from charge c where c.kind = 1) as fees,");', "= 1", "= 2"),
        ("filter", "a.sql", "CREATE FUNCTION f() AS $$ BEGIN q := 'SELECT id FROM loans WHERE status = ''late'''; END $$;", "late", "lost"),
        ("formula", "a.sql", "SELECT COUNT(DISTINCT order_id) AS orders FROM payments;", "DISTINCT ", ""),
        ("constant", "A.java", 'class A { static final List<String> PLANS = newArrayList("A", "B"); }', '"B"', '"B", "C"'),
        ("guard", "a.go", 'package a\ntype Claim struct {\n\tPayment ID `valid:"requiredUUID"`\n}\n', "requiredUUID", "-"),
        ("guard", "a.ts", "const planSchema = z.object({ tier: z.string().optional() });", "optional()", "optional().default(FREE)"),
        ("guard", "go", 'if order.Total > 5 {\nlog.Fatal("too large")\n}\nreturn ship(order)', "log.Fatal", "log.Print"),
        ("status", "A.java", "enum Status { NEW, PAID }", "PAID", "UNPAID"),
        ("status", "java", "order.setStatus(ItemStatus.ON_ORDER.value());", "ON_ORDER", "IN_PROCESS"),
        ("status", "py", "order.status = Status.PAID.value", "PAID", "SHIPPED"),
        ("status", "py", "if order.status == Status.PAID.name:\n    ship(order)", "PAID", "SHIPPED"),
        ("status", "A.java", "enum Status { NEW, PAYMENT_AUTHORIZED }", "_AUTH", "_UNAUTH"),
        ("constant", "A.java", "enum Plan { FREE, PREMIUM_PLAN_A }", "_A", "_B"),
        ("status", "go", "if err := check(order); err == nil {\norder.Status = StatusApproved\n}\nreturn nil", "==", "!="),
        ("formula", "go", 'order.Due = fmt.Sprintf("%.2f EUR", order.Total*1.2)\nreturn nil', "1.2", "1.3"),
        ("formula", "go", "order.Premium = FatalityRate(order, 3) * 2\nreturn nil", "3", "5"),
        ("guard", "ts", "if (order.tenant && order.tenant === user.tenant) approve(order);", "order.tenant && ", ""),
        ("constant", "a.py", "PRICE_CHOICES = [('a', money(5)), ('b', money(7))]\n", "7", "8"),
        ("guard", "java", "return load(order).next(Rules::refuseWhenUserIsInactive);", ".next(Rules::refuseWhenUserIsInactive)", ""),
        ("guard", "java", "return rejectIfOverdue(load(order));", "rejectIfOverdue(load(order))", "load(order)"),
        ("guard", "java", "return invalidCard(order) || invalidAddress(order);", " || invalidAddress(order)", ""),
        ("permission", "go", "r.With(AnyRoleMiddleware(auth, data.OwnerRole)).Get(show)\nreturn nil", "OwnerRole", "OwnerRole, data.ClerkRole"),
        ("filter", "ts", "return Vouchers.updateOne({ code: order.code }, { $set: { used: true } });", "code }", "code, expired: false }"),
        ("constant", "ts", "return Vouchers.updateOne({ code: order.code }, { $set: { used: true } });", "true", "false"),
        ("filter", "py", "return Plan.objects.active().first()", ".active()", ""),
        ("filter", "Pages/Index.cs", "class IndexPage { int Render() => cache.Pages.Where(t => t.Status == Status.Open).Count(); }", "Open", "Paid"),
        ("reason-code", "ts", "if (order.taken) throw new AppError('ROOM_TAKEN');", "ROOM_TAKEN", "SOLD_OUT"),
        ("permission", "a.py", "def refund(user: Annotated[User, Depends(require_admin)]):\n    pay(user)\n", "require_admin", "require_staff"),
        ("constant", "a.sql", "CREATE FUNCTION gross(n numeric) AS $$ DECLARE vat_rate CONSTANT numeric(4, 2) := 0.20; BEGIN RETURN n; END $$;", "0.20", "0.25"),
        ("formula", "a.sql", "CREATE FUNCTION fee(amount numeric) AS $$ BEGIN total := amount * 2; RETURN total; END $$;", "* 2", "* 3"),
        ("constant", "a.sql", "CREATE PROCEDURE charge AS DECLARE @fee money = 25; SELECT @fee;", "25", "35"),
        ("constant", "a.sql", "CREATE PROCEDURE overdue @days int = 30 AS SELECT id FROM loans;", "30", "45"),
        ("reason-code", "a.sql", "CREATE PROCEDURE refund AS THROW 50001, 'Too late to refund', 1;", "50001", "50002"),
        ("reason-code", "a.sql", "CREATE FUNCTION refund() AS $$ BEGIN RAISE 'Too late' USING ERRCODE = 'P0001'; END $$;", "P0001", "P0002"),
        ("permission", "a.sql", "ALTER TABLE invoices ENABLE ROW LEVEL SECURITY;", "ENABLE", "DISABLE"),
        ("permission", "java", 'http.authorizeRequests().antMatchers("/reports").authenticated();', "authenticated", "permitAll"),
        ("default", "A.java", 'class Loans { Quote quote(@RequestParam(defaultValue = "12") int termMonths) { return q(termMonths); } }', "12", "24"),
        ("default", "a.ts", "const signupSchema = z.object({ tier: z.string().default('free') });", "free", "pro"),
        ("operator", "a.ts", "export const mayRefund = traced(async (paid, asked) => paid < asked);", "paid < asked", "asked < paid"),
        ("filter", "ts", 'return db.from("orders").select().eq("team", user.team);', ");", ').eq("archived", false);'),
        ("filter", "ts", 'return db.from("orders").select().gte("total", 100).limit(5);', "gte", "gt"),
        ("filter", "py", "return Invoice.search([('party', '=', user)])", "user)", "user), ('state', 'not in', ['draft'])"),
        ("filter", "py", "return Invoice.search([('total', '>', order.total)])", "'>'", "'>='"),
        ("permission", "a.py", "@method_decorator(staff_required, name='dispatch')\nclass Payouts(View):\n    pass\n", "staff", "login"),
        ("permission", "a.ts", "class Orders {\n@Delete()\nremove(id) { return drop(id); }\n}", "@Delete", "@Public()\n@Delete"),
        ("guard", "a.ts", "class Applicant {\n@Validate(AnyNumber, {message: 'a'})\nphone: string;\n}", "AnyNumber", "UkPhone"),
        ("status", "A.java", 'class A { static final String OPEN_STATUS = "status==(Paid OR Ongoing)"; }', "Ongoing", "Ongoing OR Void"),
        ("constant", "ts", "return fetchAll(`due eq ${order.due} and cancelled eq null`);", " and cancelled eq null", ""),
        ("constant", "a.go", "package a\nvar validPayee = regexp.MustCompile(`[^ a-z]`)\n", "a-z", "a-z0-9"),
    ],
)  # fmt: skip
def test_a_decision_changes(kind, where, code, old, new):
    pair = sides(where, code, old, new)
    assert kind in {found.kind for found in decisions(*pair)}
    assert decisions(*pair[::-1])


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("ts", "if (items.indexOf(order.id) !== -1) ship(order);", "indexOf(order.id) !== -1", "includes(order.id)"),
        ("ts", "if (items.indexOf(order.id) > -1) ship(order);", "indexOf(order.id) > -1", "includes(order.id)"),
        ("ts", "if (items.indexOf(order.id) < 0) ship(order);", "items.indexOf(order.id) < 0", "!items.includes(order.id)"),
        ("ts", "if (isNil(order.fee)) throw new No();", "isNil(order.fee)", "order.fee === null || order.fee === undefined"),
        ("ts", "if (parseInt(order.qty) > 5) ship(order);", "qty", "qty, 10"),
        ("ts", "return order.rate ** 2;", "order.rate ** 2", "Math.pow(order.rate, 2)"),
        ("ts", "if (items.some(i => i.paid)) ship(order);", "some(i => i.paid)", "filter(i => i.paid).length > 0"),
        ("ts", "if (order.due < Date.now()) ship(order);", "Date.now()", "new Date().getTime()"),
        ("ts", "switch (order.kind) { case 'a': return 1; }", "1;", "1; default: assertNever(order.kind);"),
        ("ts", "return q.from(Order).where('paid = 1').getMany();", ".where", ".select(['paid']).where"),
        ("py", "if items.filter(paid=True).exists():\n    ship(order)", "exists()", "count() > 0"),
        ("py", "if order.id in items.keys():\n    ship(order)", ".keys()", ""),
        ("py", "if order.due < datetime.utcnow():\n    ship(order)", "utcnow()", "now(timezone.utc)"),
        ("py", "raise No('Some items')", "'Some items'", "'One item' if order.qty == 1 else 'Some items'"),
        ("py", "ship(order)", "ship", "assert order.customer is not None\nassert isinstance(user, User)\nship"),
        ("py", "return Reply(status=404)", "404", "status.HTTP_404_NOT_FOUND"),
        ("py", "raise Refused(403)", "403", "HTTPStatus.FORBIDDEN"),
        ("py", "return q.filter_by(paid=True)", "filter_by(paid=True)", "where(Order.paid == True)"),
        ("py", "return q.filter(user=user, id=order.id)", "user=user, id", "user_id=user.id, pk"),
        ("py", "return q.filter(ref__in=items)", "=items", "=list(items)"),
        ("cs", "if (order.Due < DateTime.UtcNow) Ship(order);", "DateTime.UtcNow", "_clock.GetUtcNow()"),
        ("cs", "ArgumentNullException.ThrowIfNull(order);", "ArgumentNullException.ThrowIfNull(order)", "if (order == null) throw new ArgumentNullException()"),
        ("cs", "return items.OrderBy(x => x.Name).ToList();", "OrderBy", "OrderByDescending"),
        ("java", "if (user.name == null || user.name.isEmpty()) throw new No();", "user.name == null || user.name.isEmpty()", "StringUtils.isEmpty(user.name)"),
        ("java", "if (Boolean.TRUE.equals(order.paid)) ship(order);", "Boolean.TRUE.equals(order.paid)", "order.paid != null && order.paid"),
        ("java", "if (order.total.signum() > 0) ship(order);", "signum()", "compareTo(BigDecimal.ZERO)"),
        ("java", "return order.total.setScale(2, BigDecimal.ROUND_UP);", "BigDecimal.ROUND_", "RoundingMode."),
        ("java", "return repo.find(user).orElseThrow(() -> new No());", "return repo.find(user).orElseThrow(() -> new No())", "var o = repo.find(user); if (o == null) throw new No(); return o"),
        ("go", "if err := pay(order); err == ErrLimit { return nil }\nreturn ship(order)", "err == ErrLimit", "errors.Is(err, ErrLimit)"),
        ("go", "c.JSON(404, nil)\nreturn nil", "404", "http.StatusNotFound"),
        ("go", 'return fmt.Errorf("too high")', 'high"', 'high: %d", 5'),
        ("a.ts", "const ROLE_LABELS = { admin: { short: 'Boss' } };", "Boss", "Chief"),
        ("a.ts", "const s = z.object({ a: z.string() });", " }", ", b: z.string().optional() }"),
        ("a.py", "class A(ModelAdmin):\n    list_filter = ['a']\n", "'a'", "'a', 'status'"),
        ("py", "order.remark = 'Paid against loan ' + order.loan", "'Paid against loan '", "_('Repaid against loan:') + ' '"),
        ("py", "refuse('No more than {}'.format(order.total))", "'No more than {}'", "_('At most {0}')"),
        ("java", "return order.plan != null && order.plan.equals(GOLD);", "order.plan != null && order.plan.equals(", "Objects.equals(order.plan, "),
        ("A.java", "enum Status { NEW, CANCELED }", "CANCELED", "CANCELLED"),
        ("go", "return repo.Save(order)", "return repo.Save(order)", "if err := repo.Save(order); err != nil {\nreturn err\n}\nreturn nil"),
        ("ts", "toast('Your plan (select one from the list)');", "Your", "The"),
        ("py", "return 'Status must be IN (1, 2)'", "must", "has to"),
        ("py", "if GATEWAY.is_blocked(order):\n    raise No()", "GATEWAY", "PAYMENTS"),
        ("a.sql", "CREATE PROCEDURE p AS RAISERROR('UPDATE failed when total is too high', 16, 1);", "is too high", "exceeds the limit"),
        ("a.py", "STATUS_CHOICES = [(PAID, 'Paid'), ('due', _('Due'))]\n", "'Paid'", "'Settled'"),
        ("py", "return q.where(Order.paid.is_(True))", ".is_(True)", ""),
        ("java", "if (user.vip.booleanValue()) ship(order);", ".booleanValue()", ""),
        ("java", "if (items.keySet().contains(order)) ship(order);", "keySet().contains", "containsKey"),
        ("cs", "if (order.Due < DateTime.UtcNow) Ship(order);", "UtcNow", "Now.ToUniversalTime()"),
        ("go", "return ship(order)", "return", 'sublogger.Error().Msg("order is not paid")\nreturn'),
        ("A.java", "class A { @Access(AccessType.FIELD) int fee; }", "@Access(AccessType.FIELD)", '@AdminPresentation(name = "Fee")'),
        ("a.jsx", "Order.propTypes = { status: oneOf([Status.PAID]) };", "PAID", "PAID, Status.LOST"),
        ("a.py", "def refund(user: User = Depends(require_admin)):\n    pay(user)\n", "User = Depends(require_admin)", "Annotated[User, Depends(require_admin)]"),
        ("py", "if items.filter(paid=True).exists():\n    ship(order)", "items.filter(paid=True).exists", "await items.filter(paid=True).aexists"),
        ("py", "return late_fee(order, 0.02, 5)", "0.02, 5", "rate=0.02, grace_days=5"),
        ("py", "ship(order)", "ship", "LOANS_REJECTED.labels(reason='credit_score').inc()\nship"),
        ("py", "return order.due < datetime.now()", "datetime", "clock"),
        ("py", "overdue = []\nfor i in items:\n    if i.overdue:\n        overdue.append(i)\nreturn overdue", "overdue = []\nfor i in items:\n    if i.overdue:\n        overdue.append(i)\nreturn overdue", "return [i for i in items if i.overdue]"),
        ("py", "total = 0\nfor i in items:\n    total += i.salary + i.bonus\nreturn total", "total = 0\nfor i in items:\n    total += i.salary + i.bonus\nreturn total", "return sum(i.salary + i.bonus for i in items)"),
        ("cs", "return order.Discount.HasValue ? order.Discount.Value : 0m;", ".HasValue ? order.Discount.Value :", " ??"),
        ("cs", 'if (order.Days > 5) return Result.Fail("Not enough leave"); return Approve(order);', '"Not enough leave"', "Resources.LeaveAllowanceExceeded"),
        ("java", "return order.score >= 650;", "order.score >= 650", "CompletableFuture.completedFuture(order.score >= 650)"),
        ("A.java", "class Payments { int fee; }", "class", "@RequiredArgsConstructor class"),
        ("cs", "var (net, tax) = Split(order); if (tax == null) throw new No();", "tax", "vat"),
        ("cs", "if (!(order.Result is Refund)) Ship(order);", "!(order.Result is Refund)", "order.Result is not Refund"),
        ("cs", "return await items.Where(i => i.Paid).ToListAsync();", "ToListAsync()", "AsNoTracking().ToArrayAsync().ConfigureAwait(false)"),
        ("java", "return items.stream().filter(Item::isPaid).collect(Collectors.toList());", "collect(Collectors.toList())", "toList()"),
        ("A.java", 'class A { static final List<String> PLANS = Collections.unmodifiableList(Arrays.asList("A", "B")); }', '"A", "B"', '"B", "A"'),
        ("py", "if len(order.refunds):\n    raise No()", "len(order.refunds)", "order.refunds"),
        ("py", "if order.duration == 'repeating':\n    renew(order)", "'repeating'", "Duration.repeating"),
        ("ts", "order.status = 'REVOKED_BY_USER';", "'REVOKED_BY_USER'", "Status.REVOKEDBYUSER"),
        ("a.ts", "export const mayRefund = traced(async (paid, asked) => paid < asked);", "asked", "wanted"),
        ("a.ts", "class Applicant {\n@Validate(UkPhone, {message: 'bad'})\nphone: string;\n}", ", {message: 'bad'}", ""),
        ("go", "if err := pay(order); err != nil {\nreturn err\n}\nreturn nil", "return err", 'return fmt.Errorf("cannot pay: %w", err)'),
    ],
)  # fmt: skip
def test_another_spelling_is_no_difference(where, code, old, new):
    pair = sides(where, code, old, new)
    assert differences(*pair) == differences(*pair[::-1]) == []


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("py", "return q.filter(id=user).first()", "filter(id=user).first()", "find(user)"),
        ("py", "ship(order)", "ship", "if sys.version_info < (3,):\n    return\nship"),
        ("go", "register(Tasks.Pay, Tasks.Refund)", "Pay,", "Pay, Tasks.Charge,"),
        ("java", "return items.get(user);", "return", "if (items == null) return null; return"),
        (
            "logging.py",
            "def tidy(event):\n    return event\n",
            "return event",
            "if event.level == 'critical':\n        return 0\n    return event",
        ),
        ("setup.py", "REQUIRES = ['django>=3']\n", "3", "4"),
    ],
)
def test_plumbing_is_no_decision(where, code, old, new):
    assert not decisions(*sides(where, code, old, new))


def test_fields_of_one_name_are_renamed_apart():
    shape = "type {0} struct {{\n\t{1} int\n}}\nfunc (r {0}) Ok() bool {{ return r.{1} > 5 }}\n"
    before, after = (
        {"a.go": "package a\n" + shape.format("Tax", one) + shape.format("Fee", other)}
        for one, other in (("Rate", "Rate"), ("TaxRate", "FeeRate"))
    )
    assert differences(before, after) == []


def test_a_check_that_moves_to_another_layer_word_for_word_is_only_a_move():
    check = "    if form.start >= form.end:\n        raise No()\n"
    edit, clean = "def edit(form):\n{}    show(form)\n", "def clean(form):\n{}    tidy(form)\n"
    before = {"views.py": edit.format(check), "forms.py": clean.format("")}
    after = {"views.py": edit.format(""), "forms.py": clean.format(check)}
    assert [(found.kind, found.standing) for found in differences(before, after)] == [("layer", "logic")]


def test_the_same_edit_in_two_functions_of_one_name_is_no_move():
    program = "def check(start, end):\n    if end {} start:\n        raise No()\n"
    before, after = ({path: program.format(sign) for path in ("a.py", "b.py")} for sign in ("<=", "<"))
    assert [found.new.path for found in decisions(before, after)] == ["a.py", "b.py"]


def test_a_repository_method_without_a_body_is_its_query():
    files = {
        "LoanRepository.java": "interface LoanRepository { List<Loan> findByStatusAndDueBefore(Status s, Date d); }",
        "Loans.java": "class Loans { List<Loan> late() { return loans.findByStatusAndDueBefore(OPEN, today); } }",
    }
    after = {path: text.replace("DueBefore", "DueAfter") for path, text in files.items()}
    assert [found.kind for found in decisions(files, after)] == ["filter"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("not user.is_admin", "user.is_admin"), ("age > 18", "age <= 18"), ("paid and", "paid or")],
)
def test_a_condition_that_is_turned_round_does_not_hide_behind_another_edit(old, new):
    code = "if not user.is_admin:\n    raise No()\nif user.age > 18:\n    charge(user)\nif order.paid and order.packed:\n    ship(order)\nreturn order.rate * 40"
    before, after = sides("py", code, old, new)
    found = decisions(before, {"a.py": after["a.py"].replace("40", "38")})
    assert sorted((item.kind, new in item.after) for item in found) == [
        ("formula", False),
        ("operator", True),
    ]


@pytest.mark.parametrize(
    ("code", "edited", "kinds"),
    [
        ("if not user.is_admin:\n    return 5\nreturn 0", "if user.is_admin:\n    return 6\nreturn 0", ["constant", "operator"]),
        ("order.fee = 3\nif user.vip:\n    ship(order)\ncharge(order)", "order.fee = 4\nif user.vip:\n    ship(order)\n    charge(order)", ["constant", "guard"]),
    ],
)  # fmt: skip
def test_nor_behind_an_edit_of_its_branch_nor_does_a_step_that_enters_one(code, edited, kinds):
    assert sorted(found.kind for found in decisions(*sides("py", code, code, edited))) == kinds


def test_but_one_that_turns_with_its_branches_is_no_second_change():
    before, after = (
        {"a.py": FUNCTIONS["py"].format(body.replace("\n", "\n    "))}
        for body in ("if user.is_admin:\n    return order.rate * 40\nraise No()", "if not user.is_admin:\n    raise No()\nreturn order.rate * 38")
    )  # fmt: skip
    assert [found.kind for found in differences(before, after)] == ["formula"]


def test_an_edit_behind_a_renamed_variable_is_shown():
    before, after = sides(
        "py", "w = max(order.kg, order.volume / 5000)\nreturn w * order.price", "5000", "6000"
    )
    (found,) = decisions(before, {"a.py": after["a.py"].replace("w ", "billable ")})
    assert (found.before, found.after) == ("return w * order.price (with 5000)", "return billable * order.price (with 6000)")  # fmt: skip


def test_a_case_that_gains_a_value_shows_it():
    (found,) = decisions(*sides("go", "switch order.Status {\ncase Paid:\nreturn refund(order)\n}\nreturn nil", "Paid", "Paid, Shipped"))  # fmt: skip
    assert (found.before, found.after) == ("case Paid", "case Paid or case Shipped")


def test_a_pattern_is_quoted_with_its_subject():
    (found,) = decisions(*sides("cs", "Ship(order);", "Ship", "if (order.Refund is not null) return 0; Ship"))
    assert found.after == "order.Refund is not null"
