import json

import pytest

from tests.semantics.packs import document

CODE, TESTS, FILE, PRD = "shop/orders.py", "tests/test_orders.py", "business.yaml", "docs/prd.md"
OURS = ("workflow-gap", "golden-gap", "stale-claim", "unowned", "invalid-pack")
SKIP = ("def test_ord_1", "@pytest.mark.skip\ndef test_ord_1")
REFUND_CASE = (
    "golden_cases:\n  big-refund: {rules: ORD-2, test: tests/test_orders.py::test_ord_2_large_refund}\n"
)


def ours(run):
    return [found for found in run.found if found.startswith(OURS)]


def said(run, category):
    return [finding["finding"] for finding in run.json["findings"] if finding["category"] == category]


def test_the_example_is_approved(shop):
    run = shop.check()
    assert (run.verdict, ours(run)) == ("APPROVED", [])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({FILE: None}, "business.yaml does not exist"),
        ({FILE: ("    layer: domain", "    layr: domain")}, "business.yaml:16: unknown key"),
        ({FILE: ("version: 1", "version: [1")}, "business.yaml:3: not valid YAML"),
    ],
)
def test_a_missing_or_broken_file_stops_the_check(shop, change, words):
    run = shop.stage(change).check("--staged")
    assert (run.code, run.out) == (2, "")
    assert words in run.err
    assert "fix:" in run.err


def test_the_change_that_mends_the_file_is_judged(shop):
    shop.commit({FILE: ("version: 1", "version: [1")})
    run = shop.stage({FILE: ("version: [1", "version: 1"), CODE: ("= 500", "= 900")}).check("--staged")
    assert ours(run) == ["golden-gap ORD-2", "unowned ORD-2"]


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("shop/orders.py:24", "two colons"),
        ("shop/orders.py#L24", "two colons"),
        ("shop/orders.py:Order.cancel", "two colons"),
        ("POST /orders/cancel", 'quote: "/orders/cancel"'),
    ],
)
def test_a_place_in_another_notation_is_told_the_right_one(shop, place, words):
    run = shop.write({FILE: ("entry_points: shop/orders.py::Order.cancel", f"entry_points: {place}")}).check()
    assert words in run.finding("stale-claim")["mitigation"]


def test_a_state_matches_however_its_accents_are_encoded(shop):
    flow = "version: 1\nworkflows:\n  w:\n    enum: s.ts::Status\n    allowed: ouvert -> paye\u0301\n"
    run = shop.write({"s.ts": "export type Status = 'ouvert' | 'pay\u00e9';", FILE: flow}).check()
    assert said(run, "workflow-gap") == ["the workflow `w` forbids no transition"]


def test_a_new_state_needs_transitions(shop):
    run = shop.stage({CODE: ('    PAID = "paid"\n', '    PAID = "paid"\n    ON_HOLD = "on hold"\n')}).check(
        "--staged"
    )
    finding = run.finding("workflow-gap")
    assert (run.verdict, finding["path"], finding["line"]) == ("NEEDS_REVISION", CODE, 9)
    assert "Status.ON_HOLD has no transition" in finding["finding"]
    for mended in ("      - PAID -> on-hold\n      - PAID -> SHIPPED", "      - PAID -> SHIPPED"):
        shop.git("restore", "--staged", "--worktree", FILE)
        ignore = "" if "hold" in mended else "    ignore: ON_HOLD\n"
        shop.stage({FILE: ("      - PAID -> SHIPPED", mended)}).stage(
            {FILE: ("    initial", f"{ignore}    initial")}
        )
        assert ours(shop.check("--staged")) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({CODE: ('    PAID = "paid"\n', "")}, "has the state PAID, and Status does not"),
        ({FILE: ("\n        test: tests/test_orders.py::test_ord_1_shipped_order_stays", "")}, "has no test"),
        ({TESTS: ("shipped_order_stays", "stays")}, "has no test `test_ord_1_shipped_order_stays`"),
        ({TESTS: SKIP}, "is skipped"),
        ({FILE: ("    forbidden:\n", "")}, "forbids no transition"),
        ({FILE: ("orders.py::Status", "orders.py::Order")}, "is not an enum"),
    ],
)
def test_a_workflow_gap(shop, change, words):
    assert words in shop.write(change).check().finding("workflow-gap")["finding"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("s.ts", "export enum Status { Open, OnHold, Lost }"),
        ("s.ts", "export type Status = 'open' | 'on_hold' | 'lost';"),
        ("s.js", "export const Status = Object.freeze({OPEN: 'open', ON_HOLD: 'on_hold', LOST: 'lost'});"),
        ("S.java", "class Order { enum Status { OPEN, ON_HOLD, LOST } }"),
        ("S.cs", "namespace Shop; public enum Status { Open = 1, OnHold = 2, Lost = 3 }"),
        (
            "s.go",
            "package s\ntype Status int\nconst (\nStatusOpen Status = iota\nStatusOnHold\nStatusLost\n)\n",
        ),
    ],
)
def test_an_enum_in_each_language(shop, path, source):
    flow = f"version: 1\nworkflows:\n  w:\n    enum: {path}::Status\n    allowed: [OPEN -> ON_HOLD]\n"
    gaps = said(shop.write({path: source, FILE: flow}).check(), "workflow-gap")
    assert ["lost has no transition" in gap.lower() for gap in gaps if "forbids" not in gap] == [True]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({CODE: ("def refund", "def refunds")}, "has no symbol `Order.refund`"),
        ({CODE: ("finance desk", "manager")}, 'does not say "Larger refunds go through the finance desk"'),
        ({CODE: ("A confirmed", "An unconfirmed")}, "the term `order` is out of date"),
        ({CODE: ('"REFUND_OVER_LIMIT"', '"REFUND_OVER_LIMIT_2"')}, "reason code REFUND_OVER_LIMIT is not in"),
        ({FILE: ("code: shop/orders.py", "code: shop/order.py")}, "there is no file shop/order.py"),
        ({FILE: ("  ORD-2:", "  ORD-20:")}, "no rule has the id ORD-20"),
        ({FILE: ("guards: ORD-1}", "guards: ORD-9}")}, "no rule has the id ORD-9"),
        ({FILE: ("reason_code: ALREADY_SHIPPED", "reason_code: GONE")}, "reason code GONE is not in"),
        ({TESTS: ("shipped_order_stays", "stays")}, "the golden case `shipped-order-stays` is out of date"),
    ],
)
def test_a_stale_claim(shop, change, words):
    finding = shop.write(change).check().finding("stale-claim")
    assert words in finding["finding"]
    assert finding["evidence"][0]["quote"] == shop.read(FILE).split("\n")[finding["line"] - 1]


@pytest.mark.parametrize(
    ("path", "text", "place", "holds"),
    [
        (
            "a.py",
            "# Keep it\n# under the limit.\nx = 1\n",
            "{at: a.py, quote: keep it under the limit}",
            True,
        ),
        ("a.go", "package a\n// Keep it\n// low.\n", "{at: a.go, quote: Keep it low}", True),
        ("a.py", "# Cafe\u0301 orders\n", "{at: a.py, quote: caf\u00e9 orders}", True),
        ("a.py", "LIMIT = 5000\n", "{at: a.py, quote: LIMIT = 500}", False),
        ("a.py", "LIMIT = 500.5\n", "{at: a.py, quote: LIMIT = 500}", False),
        (
            "a.py",
            "def f():\n    return 1\ndef g():\n    return 2\n",
            "{at: 'a.py::f', quote: return 2}",
            False,
        ),
        ("a.py", "def g():\n    return f()\n", "a.py::f", False),
        ("a.ts", "export interface Order { id: string }\n", "a.ts::Order", True),
        ("a.rb", "class Order\n  def cancel; end\nend\n", "a.rb::Order#cancel", True),
        ("a.rb", "class Order\n  def cancelled?; end\nend\n", "a.rb::Order#cancel", False),
        ("a.sql", "ALTER TABLE t ADD CONSTRAINT low CHECK (n < 5);\n", "a.sql::low", True),
    ],
)
def test_what_a_place_must_hold(shop, path, text, place, holds):
    shop.write({path: text, FILE: f"version: 1\nnotes:\n  - text: x\n    source: {place}\n"})
    assert ours(shop.check()) == ([] if holds else ["stale-claim"])


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("tests/test_a.py", "class TestA:\n    def test_b(self):\n        assert f()\n", "TestA::test_b[1]"),
        (
            "a.test.ts",
            "describe('Order', () => { it('stays put', () => { expect(f()).toBe(1) }) })",
            "Order > stays put",
        ),
        ("a.feature", "Feature: F\n  Scenario: It stays\n    When it ships\n    Then it stays\n", "It stays"),
    ],
)
def test_a_test_is_named_as_its_runner_names_it(shop, path, text, name):
    case = "version: 1\ngolden_cases:\n  a:\n    test: {}::{}\n"
    assert ours(shop.write({path: text, FILE: case.format(path, name)}).check()) == []
    assert ours(shop.write({FILE: case.format(path, "other")}).check()) == ["stale-claim"]


@pytest.mark.parametrize("change", [{CODE: ("= 500", "= 900")}, {PRD: ("500 EUR", "900 EUR")}])
def test_a_changed_money_rule_needs_an_owner_and_a_golden_case(shop, change):
    assert ours(shop.stage(change).check("--staged")) == ["golden-gap ORD-2", "unowned ORD-2"]
    shop.stage({FILE: ("golden_cases:\n", REFUND_CASE)})
    assert ours(shop.check("--staged")) == ["unowned ORD-2"]
    shop.stage({FILE: ("version: 1", "version: 1\nowner: Finance")})
    assert ours(shop.check("--staged")) == []


def test_the_semantics_file_claims_code_for_drift(shop):
    assert (
        "drift ORD-2" in shop.stage({CODE: ("amount > REFUND", "amount >= REFUND")}).check("--staged").found
    )


def test_a_refactoring_or_a_reflow_asks_for_nothing(shop):
    shop.stage(
        {
            CODE: ("amount", "sum_"),
            PRD: ("# Orders\n", "# Orders\n\nAbout.\n"),
            FILE: ("\nrules:", "\n\nrules:"),
        }
    )
    assert shop.check("--staged").verdict == "APPROVED"


def test_a_rule_of_low_risk_needs_no_owner_unless_the_file_says_so(shop):
    shop.commit({PRD: ("# Orders\n\n", "# Orders\n\n- **UI-1** The list MUST show at most 20 rows.\n")})
    assert ours(shop.stage({PRD: ("20 rows", "50 rows")}).check("--staged")) == ["golden-gap UI-1"]
    shop.stage({FILE: ("\nrules:\n", "\nrules:\n  UI-1: {risk: compliance}\n")})
    assert "(compliance)" in shop.check("--staged").finding("unowned")["finding"]


def test_a_new_reason_code_needs_its_own_golden_case(shop):
    last = "        self.status = Status.C"
    guard = '        if self.refunded:\n            raise Rejected("ALREADY_REFUNDED")\n'
    run = shop.stage({CODE: (last, guard + last)}).check("--staged")
    assert "new reason code ALREADY_REFUNDED" in run.finding("golden-gap")["finding"]
    shop.stage({FILE: ("ALREADY_SHIPPED\n    given", "[ALREADY_SHIPPED, ALREADY_REFUNDED]\n    given")})
    assert ours(shop.check("--staged")) == []


def test_a_golden_case_that_is_skipped_shows_nothing(shop):
    run = shop.stage({TESTS: SKIP, CODE: ("== Status.SHIPPED", "!= Status.PLACED")}).check("--staged")
    assert ours(run) == ["golden-gap", "golden-gap ORD-1", "workflow-gap"]


def test_adopting_the_file_asks_for_no_owner_but_a_later_rule_does(repo, example):
    assert ours(repo.commit().stage(example).check("--staged")) == []
    repo.commit().stage(
        {PRD: ("# Orders\n\n", "# Orders\n\n- **ORD-3** The system MUST charge a fee of 2 EUR.\n")}
    )
    assert ours(repo.check("--staged")) == ["unowned ORD-3"]


def test_without_a_semantics_file_none_of_this_applies(shop):
    shop.commit({"ruleward.yaml": "domain: e-commerce\n"})
    assert ours(shop.stage({PRD: ("500 EUR", "900 EUR")}).check("--staged")) == []


def test_paths_start_at_the_config_and_the_cache_changes_nothing(repo, example):
    repo.commit({f"apps/shop/{path}": content for path, content in example.items()})
    assert ours(repo.check()) == []
    repo.stage({f"apps/shop/{CODE}": ("def cancel", "def stop")}).stage(
        {f"apps/shop/{CODE}": ("= 500", "= 9")}
    )
    cached = repo.check("--staged")
    assert {"stale-claim ORD-1", "unowned ORD-2"} <= set(cached.found)
    assert cached.out == repo.check("--staged", "--no-cache").out


def test_a_generated_id_must_be_pinned(shop):
    shop.write({"docs/fees-prd.md": "# Fees\n\nThe shop MUST NOT add a fee to a gift card.\n"})
    shop.write({FILE: ("\nrules:\n", "\nrules:\n  BR-0001: {owner: Finance}\n")})
    assert shop.check().finding("unpinned-id")["path"] == FILE
    shop.run("sync")
    assert "unpinned-id BR-0001" not in shop.check().found


def test_a_finding_accepted_in_the_work_tree_stays_accepted_when_staged(shop):
    shop.write({FILE: ("code: shop/orders.py", "code: shop/gone.py")})
    assert shop.run("ack", FILE, "--why", "It moves next week.").code == 0
    assert shop.stage().check("--staged").verdict == "APPROVED"


def test_one_document_alone_is_not_held_to_the_file(shop):
    shop.write({"docs/ui-prd.md": "# UI\n\n- **UI-1** The list MUST show at most 20 rows.\n"})
    assert ours(shop.check("docs/ui-prd.md")) == []


def test_a_committed_pack_must_be_valid(shop):
    assert shop.commit({"packs/a.bsp.json": json.dumps(document())}).check().verdict == "APPROVED"
    broken = json.dumps(document(at="created_at", value="soon"), indent=1)
    run = shop.stage({"packs/a.bsp.json": broken, "packs/B.BSP.YAML": "a: [", "a.json": broken}).check(
        "--staged"
    )
    assert (run.verdict, ours(run)) == ("BLOCKED", ["invalid-pack", "invalid-pack"])
    assert "`soon` is not a date" in "".join(said(run, "invalid-pack"))
