"""Changes of meaning in values: the members of tables, strings, named filters, and the object of a step."""

# ruff: noqa: E501  (one case a line)

import pytest

from tests.review.programs import differences, offered
from tests.review.test_libraries import sides

MOVES = "MOVES = {\n  Phase.NEW.value: [Phase.OPEN.value, Phase.VOID.value],\n  Phase.OPEN.value: [Phase.DONE.value],\n}\n"
STEPS = "ASKED = 'review asked'\nHELD = 'on hold'\nDONE = 'd'\nNEXT = {\n  ASKED: [DONE, HELD],\n  HELD: [DONE],\n}\n"
MENU = "export const menu = [\n  { path: 'till', roles: [Role.Clerk, Role.Owner] },\n  { path: 'safe', roles: [Role.Owner] },\n];\n"
ZONES = "BARRED = ['Free port', 'Zone n/a', 'High seas']\n"


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        # Members of lists and tables
        ("a.py", MOVES, "[Phase.DONE.value]", "[Phase.DONE.value, Phase.VOID.value]"),
        ("a.py", STEPS, "HELD: [DONE]", "HELD: [DONE, HELD]"),
        ("a.ts", MENU, "[Role.Owner]", "[Role.Clerk, Role.Owner]"),
        ("a.py", ZONES, "'High seas'", "'High seas', 'Lands under the care of two states'"),
        ("a.py", "LOCKED_FIELDS = ['iban', 'owner']\n", ", 'owner'", ", 'owner', 'town'"),
        ("a.py", "LEVELS = {'loan/term': 'A'}\n", "'A'", "'C'"),
        ("A.java", 'class A { static final List<String> MANDATORY = asList("town", "zip"); }', '"zip"', '"zip", "street"'),
        ("ts", "return start({ trial: { depots: ['AB', 'CD'] } });", "'CD'", "'CD', 'EF'"),
        # Strings and flags
        ("py", "return CheckConstraint('opens_at < closes_at')", "<", "<="),
        ("go", 'return db.Where("retired IS FALSE").Find(&order).Error', "FALSE", "TRUE"),
        ("ts", "const wanted = `${order.column} eq null`;\nreturn ask(wanted);", "eq null", "ne null"),
        ("ts", "if (!/^[A-Z0-9 ]+$/.test(order.zip)) throw new Refused();", "0-9", "1-9"),
        ("java", 'return Cash.parse("2.50");', "2.50", "2.75"),
        ("a.py", "ALLOW_EMPTY_NAME = False\n", "False", "True"),
        ("java", "items.put(PHASE, OPENED.toString());\nreturn items;", "OPENED", "SEALED"),
        ("py", "user.must_change_password = True\nreturn user", "user.must_change_password = True", "pass"),
        # Filters and operators
        ("cs", "return _db.Courses.Count();", ".Count", ".FilterOpenToAll().Count"),
        ("ts", "return Shed.query().select('id').first();", ".first", ".whereNotRetired().first"),
        ("ts", "return { tags: { $in: items } };", "$in", "$all"),
        ("ts", "return { oneOf: [{ required: ['a'] }, { required: ['b'] }] };", "oneOf", "anyOf"),
        ("py", "return order.revisions.first()", "first", "last"),
        ("cs", "return Keep(items.First());", ".First", ".OrderBy(x => x.Version).First"),
        # The object of a step or a formula
        ("java", "order.setGrade(grade());\nreturn join(order, user);", "order.set", "user.set"),
        ("py", "order.freeze()\nreturn order, user", "order.freeze", "user.freeze"),
        ("cs", "return _opened.AddDays(order.Term);", "_opened", "_delivered"),
        # Checks
        ("go", 'r.POST("/tills", api.addTill)\nreturn nil', "api.add", "guards.Admin, api.add"),
        ("ts", "app.use(cors());\napp.use(requireLogin);", "app.use(requireLogin);", ""),
        ("go", 'validator.String("town", order.Town).Exists().NotEmpty()\nreturn nil', ".Exists()", ""),
    ],
)  # fmt: skip
def test_it_is_a_difference(where, code, old, new):
    assert any(not candidate.is_hint for candidate in offered(*sides(where, code, old, new)))


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("py", "seat_taken.send(order)", "taken", "freed"),
        ("py", "return filter_lots(size=order.size, town=order.town)", ", town=order.town", ""),
        ("py", "return today()", "today()", "today().replace(day=order.day)"),
        ("py", "return assign(order, Job.CLERK if user else None, [1], boss=user.boss)", "user.boss", "Job.StoreManager"),
    ],
)  # fmt: skip
def test_it_is_scored(where, code, old, new):
    assert offered(*sides(where, code, old, new))


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("a.ts", MENU, "path: 'safe'", "path: 'safe', icon: icon"),
        ("a.py", "TIPS = ['Bring a pen.', 'Come early.']\n", "a pen", "a pencil"),
        ("py", "return ['Please bring a pen with you', 'Please come ten minutes early']", "ten", "some"),
        ("py", "return tell('Home > Orders')", "Orders", "Your orders"),
        ("java", 'return Arrays.asList("a", "b");', "Arrays.", ""),
        ("py", "draft = load()\ndraft.total = 5\ndraft.freeze()", "draft", "quote"),
        ("py", "order_repo.save(order)", "order_repo", "store"),
    ],
)  # fmt: skip
def test_it_is_no_difference(where, code, old, new):
    assert all(candidate.is_hint for candidate in offered(*sides(where, code, old, new)))


@pytest.mark.parametrize(
    ("where", "code"),
    [
        ("ts", 'if (order.note.includes("paid in full")) ship(order);'),
        ("py", 'if order.note.startswith("paid in full"):\n    ship(order)'),
        ("java", 'if ("paid in full".equalsIgnoreCase(order.note)) ship(order);'),
        ("go", 'if strings.Contains(order.Note, "paid in full") {\nship(order)\n}'),
    ],
)
def test_a_phrase_that_is_looked_for_is_no_message(where, code):
    (found,) = differences(*sides(where, code, "in full", "in part"))
    assert "paid in part" in found.after


@pytest.mark.parametrize(
    ("where", "code"),
    [
        ("java", 'if (order.late) throw new NotEligible("TOO_LATE", "It is too late");'),
        ("py", 'if order.late:\n    raise Problem(409, "TOO_LATE")'),
        ("ts", 'if (order.late) throw conflict("TOO_LATE");'),
    ],
)
def test_the_code_of_an_error_counts_whatever_the_error_is_called(where, code):
    (found,) = differences(*sides(where, code, "TOO_LATE", "EXPIRED"))
    assert found.kind == "reason-code"


@pytest.mark.parametrize(
    ("where", "code", "old", "new"),
    [
        ("go", 'db.Where("paid = ?", true).Not("status = ?", "void").Find(&items)', "Not(", "Or("),
        ("go", 'db.Where("paid = ?", true).Not("status = ?", "void").Find(&items)', "Not(", "Where("),
        ("ts", 'return query.where("o.paid = true").andWhere("o.total > 100").getMany();', "andWhere", "orWhere"),
    ],
)  # fmt: skip
def test_a_link_that_negates_or_widens_a_filter_in_sql(where, code, old, new):
    assert {found.kind for found in differences(*sides(where, code, old, new))} == {"filter"}
