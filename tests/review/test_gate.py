"""`drift`, `hidden-rule` and `dto-as-domain`, through the real gate."""

# ruff: noqa: E501  (one case a line)

import pytest

PRD = """# Withdrawals

- **WD-1** (P0) The system MUST reject a withdrawal when the amount exceeds 500 EUR.
- **WD-2** (P2) The system MUST charge a fee of 2 EUR on each withdrawal.
"""
TEST = "from bank import withdraw\n\ndef test_wd_1():\n    assert withdraw(amount=501).rejected\n"
BANK = """LIMIT = 500


# WD-1
def withdraw(amount):
    if amount > LIMIT:
        return Result(rejected=True)
    return Result(rejected=False)


def deposit(amount):
    return Result(rejected=amount > 9000)
"""
LOOSER = {"bank.py": ("> LIMIT", ">= LIMIT")}
CODE_FINDINGS = ("drift", "hidden-rule", "dto-as-domain")


def judged(repo, files, change):
    repo.commit({"docs/prd.md": PRD, "tests/test_bank.py": TEST, **files}).stage(change)
    return [found for found in repo.check("--staged").found if found.split()[0] in CODE_FINDINGS]


def test_drift_quotes_the_code_the_rule_and_the_test(repo):
    assert judged(repo, {"bank.py": BANK}, LOOSER) == ["drift WD-1"]
    run = repo.check("--staged")
    finding = run.finding("drift")
    assert run.verdict == "NEEDS_REVISION"
    assert "`amount > LIMIT` became `amount >= LIMIT` (higher risk: money)" in finding["finding"]
    assert [(item["path"], item["line"]) for item in finding["evidence"]] == [
        ("bank.py", 6),
        ("docs/prd.md", 3),
        ("tests/test_bank.py", 3),
    ]
    assert run.out == repo.check("--staged", "--no-cache").out


def test_an_acknowledgement_holds_for_that_change_alone(repo):
    judged(repo, {"bank.py": BANK}, LOOSER)
    assert repo.run("ack", "WD-1", "--why", "agreed with finance").code == 0
    assert (
        "drift WD-1" not in repo.stage({"bank.py": ("LIMIT = 500", "\nLIMIT = 500")}).check("--staged").found
    )
    assert "drift WD-1" in repo.stage({"bank.py": ("LIMIT = 500", "LIMIT = 900")}).check("--staged").found


@pytest.mark.parametrize(
    ("also", "expected"),
    [
        ({"tests/test_bank.py": ("501", "500")}, []),
        ({"docs/prd.md": ("exceeds 500", "is at least 500")}, []),
        ({"tests/test_bank.py": ("def test", "# a remark\ndef test")}, ["drift WD-1"]),
        ({"docs/prd.md": ("fee of 2", "fee of 3")}, ["drift WD-1"]),
        ({"bank.py": BANK.replace("# WD-1\n", "").replace("> LIMIT", ">= LIMIT")}, ["drift WD-1"]),
    ],
    ids=["its test", "its rule", "a comment in its test", "another rule", "the claim is removed"],
)
def test_only_a_change_to_the_rule_or_its_tests_answers_for_the_code(repo, also, expected):
    assert judged(repo, {"bank.py": BANK}, LOOSER | also) == expected


@pytest.mark.parametrize(
    ("path", "code", "claims"),
    [
        ("a.py", 'def f(n):\n    """Implements WD-1."""\n    return n > 500\n', True),
        ("a.py", '@rule("WD-1")\ndef f(n):\n    return n > 500\n', True),
        ("a.py", "def f(n):\n    return n > 500  # wd-1\n", True),
        ("a.py", "class A:\n    # é, WD-1\n    def f(self, n):\n        return n > 500\n", True),
        ("a.py", '"""WD-1"""\nimport os\n\ndef f(n):\n    return n > 500\n', True),
        ("a.py", "# WD-1\nMOST = 500\n", True),
        ("a.ts", "class A {\n  /** @rule WD-1 */\n  @Get()\n  f(n: number) { return n > 500; }\n}\n", True),
        ("A.java", '@Rule({"WD-1"})\nclass A {\n  boolean f(int n) { return n > 500; }\n}\n', True),
        ("a.go", "package a\n\n// F implements WD-1.\nfunc F(n int) bool { return n > 500 }\n", True),
        ("A.cs", 'class A {\n  [Rule("WD-1")]\n  bool F(int n) => n > 500;\n}\n', True),
        ("a.sql", "SELECT 1;\n-- WD-1\nSELECT id FROM t WHERE n > 500;\n", True),
        ("a.py", "# WD-10\ndef f(n):\n    return n > 500\n", False),
        ("a.py", "# TODO: WD-1\ndef f(n):\n    return n > 500\n", False),
        ("a.py", 'def f(n):\n    name = "WD-1"\n    return n > 500\n', False),
        ("a.py", "# WD-1\ndef g(n):\n    return n\n\ndef f(n):\n    return n > 500\n", False),
        ("a.py", "class A:\n    # WD-1\n    def g(self):\n        pass\n    def f(self, n):\n        return n > 500\n", False),
        ("a.py", "def g(n):\n    return n\n    # WD-1\n\ndef f(n):\n    return n > 500\n", False),
    ],
)  # fmt: skip
def test_what_claims_code(repo, path, code, claims):
    assert judged(repo, {path: code}, {path: ("500", "600")}) == ["drift WD-1"] * claims


def test_comments_in_one_function_each_claim_their_own_lines(repo):
    code = "def f(n):\n    # WD-1\n    if n > 500:\n        raise No()\n    # WD-2\n    return n - 2.5\n"
    assert judged(repo, {"a.py": code}, {"a.py": ("2.5", "3.5")}) == ["drift WD-2"]


def test_the_semantics_file_claims_code(repo):
    files = {
        "bank.py": BANK.replace("# WD-1\n", ""),
        "ruleward.yaml": "semantics: business.yaml\n",
        "business.yaml": "version: 1\nrules:\n  WD-1:\n    owner: Payments\n    enforced_at: bank.py::withdraw\n",
    }
    assert judged(repo, files, {"bank.py": ("= 500", "= 600")}) == ["drift WD-1"]


READERS = {
    "python": ("app/a.py", "from app.limits import MOST\n# WD-1\ndef f(n):\n    return n > MOST\n", "app/limits.py", "MOST = 500\nOTHER = 7\n"),
    "python alias": ("app/a.py", "from .limits import MOST as M\n# WD-1\ndef f(n):\n    return n > M\n", "app/limits.py", "MOST = 500\nOTHER = 7\n"),
    "python module": ("a.py", "from app import limits\n# WD-1\ndef f(n):\n    return n > limits.most\n", "app/limits.py", "most = 500\nOTHER = 7\n"),
    "python derived": ("a.py", "from limits import *\n# WD-1\ndef f(n):\n    return n > MOST\n", "limits.py", "BASE = 500\nMOST = BASE * 2\nOTHER = 7\n"),
    "typescript": ("src/a.ts", 'import { most } from "@/limits";\n// WD-1\nconst f = (n) => n > most;\n', "src/limits/index.ts", "export const most = 500, other = 7;\n"),
    "commonjs": ("a.js", 'const { MOST } = require("./limits");\n// WD-1\nconst f = (n) => n > MOST;\n', "limits.js", "exports.MOST = 500;\nexports.OTHER = 7;\n"),
    "commonjs object": ("a.js", 'const limits = require("./limits");\n// WD-1\nconst f = (n) => n > limits.MOST;\n', "limits.js", "module.exports = { MOST: 500, OTHER: 7 };\n"),
    "java": ("A.java", "class A {\n// WD-1\nboolean f(int n) { return n > Limits.MOST; }\n}", "Limits.java", "class Limits { static final int MOST = 500, OTHER = 7; }"),
    "java static": ("A.java", "import static p.Limits.MOST;\nclass A {\n// WD-1\nboolean f(int n) { return n > MOST; }\n}", "p/Limits.java", "class Limits { static final int MOST = 500, OTHER = 7; }"),
    "go": ("bank/a.go", "package bank\n// WD-1\nfunc F(n int) bool { return n > most }\n", "bank/limits.go", "package bank\nconst most = 500\nconst other = 7\n"),
    "go package": ("a.go", 'package a\nimport "x.io/m/limits"\n// WD-1\nfunc F(n int) bool { return n > limits.Most }\n', "limits/all.go", "package limits\nconst Most = 500\nconst Other = 7\n"),
    "csharp": ("A.cs", "class A {\n// WD-1\nbool F(int n) => n > Limits.Most;\n}", "Constants.cs", "static class Limits { public const int Most = 500, Other = 7; }"),
}  # fmt: skip


@pytest.mark.parametrize("name", READERS)
def test_a_constant_in_another_file_is_claimed_through_its_reader(repo, name):
    reader, code, path, constants = READERS[name]
    assert judged(repo, {reader: code, path: constants}, {path: ("7", "8")}) == []
    assert "drift WD-1" in repo.stage({path: ("500", "600")}).check("--staged").found


def test_a_constant_is_followed_through_a_third_file_and_not_confused_with_its_namesake(repo):
    files = {
        "a.py": "from bank.limits import MOST\n# WD-1\ndef f(n):\n    return n > MOST\n",
        "bank/limits.py": "from base import UNIT\nMOST = 5 * UNIT\n",
        "shop/limits.py": "MOST = 3\n",
        "base.py": "UNIT = 100\n",
    }
    assert judged(repo, files, {"shop/limits.py": ("3", "4")}) == []
    assert "drift WD-1" in repo.stage({"base.py": ("100", "200")}).check("--staged").found


@pytest.mark.parametrize(("value", "expected"), [("5 * 100", []), ("600", ["drift WD-1"])])
def test_a_literal_gives_way_to_a_constant_of_an_unchanged_file(repo, value, expected):
    files = {"a.py": "# WD-1\ndef f(n):\n    return n > 500\n", "limits.py": f"MOST = {value}\n"}
    change = {"a.py": "from limits import MOST\n# WD-1\ndef f(n):\n    return n > MOST\n"}
    assert judged(repo, files, change) == expected


@pytest.mark.parametrize(("to", "expected"), [("api/controllers.py", ["drift WD-1"]), ("cash.py", [])])
def test_a_move_is_drift_only_into_another_layer(repo, to, expected):
    assert judged(repo, {"bank.py": BANK}, {"bank.py": None, to: BANK}) == expected


def test_a_guard_that_moves_up_into_the_controller_is_drift(repo):
    guard = "    if amount > 500:\n        raise No()\n"
    domain, view = (
        "# WD-1\ndef withdraw(amount):\n{}    pay(amount)\n",
        "def post(amount):\n{}    withdraw(amount)\n",
    )
    before = {"bank.py": domain.format(guard), "views.py": view.format("")}
    assert judged(repo, before, {"bank.py": domain.format(""), "views.py": view.format(guard)}) == [
        "drift WD-1"
    ]
    assert "is now in the controller layer" in repo.check("--staged").finding("drift")["finding"]


def test_the_first_code_for_a_rule_is_no_drift_and_deleting_it_is(repo):
    assert judged(repo, {}, {"bank.py": BANK}) == []
    assert "drift WD-1" in repo.commit().stage({"bank.py": None}).check("--staged").found


def test_claimed_code_that_can_no_longer_be_read_needs_review(repo):
    assert judged(repo, {"bank.py": BANK}, {"bank.py": BANK.encode() + b"\0"}) == ["drift WD-1"]


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("q.sql", "SELECT id FROM accounts WHERE balance >= 100;", "hidden-rule"),
        ("store.py", "def f(db):\n    return db.run('SELECT id FROM accounts WHERE balance >= 100')", "hidden-rule"),
        ("web/OrderController.java", "class OrderController { void f(int n) { if (n > 50) throw new No(); } }", "hidden-rule"),
        ("app.py", "@app.post('/pay')\ndef f(user):\n    if user.age < 18:\n        raise No()", "hidden-rule"),
        ("Cart.tsx", "const Cart = ({ total }) => <p>{total > 100 && <FreeShipping />}</p>;", "hidden-rule"),
        ("order_mapper.go", "package m\nfunc To(o O) D { return D{Price: o.Price * 0.9} }", "hidden-rule"),
        ("tests/conftest.py", "def customer(total):\n    return C(vip=total > 1000)", "hidden-rule"),
        ("OrderDto.cs", "class OrderDto { public bool IsLarge => Total > 1000; }", "dto-as-domain"),
        ("q.sql", "-- WD-2\nSELECT id FROM accounts WHERE balance >= 100;", None),
        ("q.sql", "SELECT a.id FROM accounts a JOIN users u ON u.id = a.user_id WHERE a.id = :id;", None),
        ("bank.py", "def f(user):\n    if user.age < 18:\n        raise No()", None),
        ("views.py", "@login_required\ndef f(id):\n    order = find(id)\n    if order is None:\n        return Reply(status=404)\n    return Reply(order, status=200)", None),
        ("List.tsx", "const List = ({ rows }) => <p>{rows.length > 0 && <Table />}</p>;", None),
        ("tests/conftest.py", "def order():\n    return Order(total=1000, status='paid')", None),
        ("OrderDto.java", "class OrderDto { @NotNull Long total; boolean paid = false; }", None),
    ],
)  # fmt: skip
def test_where_a_new_decision_hides(repo, path, code, expected):
    assert judged(repo, {}, {path: code + "\n"}) == ([expected] if expected else [])
    assert repo.check("--staged").verdict == "APPROVED"


@pytest.mark.parametrize(
    ("read", "changed", "expected"),
    [
        ("LIMITS['daily']", "500", ["drift WD-1"]),
        ("LIMITS['daily']", "20", []),
        ("LIMITS.daily", "20", []),
        ("LIMITS[kind]", "20", ["drift WD-1"]),
        ("LIMITS.get(kind)", "20", ["drift WD-1"]),
        ("LIMITS['daily'] + max(LIMITS)", "20", ["drift WD-1"]),
    ],
)
def test_a_claim_extends_only_to_the_entries_that_are_read(repo, read, changed, expected):
    files = {
        "limits.py": "LIMITS = {'daily': 500, 'cards': 20}\n",
        "bank.py": f"from limits import LIMITS\n\n# WD-1\ndef refuses(amount, kind):\n    return amount > {read}\n",
    }
    assert judged(repo, files, {"limits.py": (changed, "7")}) == expected


def test_a_static_property_is_a_constant(repo):
    files = {
        "Caps.cs": "static class Caps { public static decimal Top => 500m; }\n",
        "Bank.cs": 'class Bank {\n    [Rule("WD-1")]\n    bool Ok(decimal n) => n <= Caps.Top;\n}\n',
    }
    assert judged(repo, files, {"Caps.cs": ("500", "600")}) == ["drift WD-1"]
