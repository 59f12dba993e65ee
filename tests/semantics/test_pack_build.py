import json

import pytest
import yaml

CODE, FILE, PRD = "shop/orders.py", "business.yaml", "docs/prd.md"
CANCEL = {CODE: ("== Status.SHIPPED", "in (Status.SHIPPED, Status.PAID)")}


def build(repo, *args):
    """The pack and its control record, once `pack check` has accepted both."""
    run = repo.run("pack", "build", "--format", "json", *args)
    assert run.code == 0, run.err
    paths = run.json["pack"], run.json["controlRecord"]
    checked = repo.run("pack", "check", *paths)
    assert checked.code == 0, checked.out
    return [next(iter(yaml.safe_load(repo.read(path)).values())) for path in paths]


def facts(value):
    if isinstance(value, dict) and value.get("evidence_class") == "FACT":
        return [value]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [fact for item in inner for fact in facts(item)]


def status(pack, claim):
    (entry,) = [entry for entry in pack["validation_map"] if entry["claim_id"] == claim]
    return entry["status"]


def test_a_pack_holds_the_change_alone(shop):
    pack, control = build(shop.stage(CANCEL), "--staged")
    (rule,) = pack["business_rules"]
    assert {key: rule[key] for key in ("rule_id", "owner", "enforcement_layer", "reason_codes", "tests")} == {
        "rule_id": "ORD-1",
        "owner": "Orders team",
        "enforcement_layer": "domain",
        "reason_codes": ["ALREADY_SHIPPED"],
        "tests": ["tests/test_orders.py::test_ord_1_shipped_order_stays"],
    }
    assert rule["effective_dating"]["effective_from"] == "2026-01-01"
    assert any("Status.PAID" in fact["summary"] for fact in facts(rule))
    assert [term["term"] for term in pack["business_vocabulary"]] == ["order"]
    assert pack["code_mapping"]["rule_to_enforcement"] == ["ORD-1 -> shop/orders.py::Order.cancel"]
    assert control["workflows"][0]["forbidden"] == ["SHIPPED->CANCELLED"]
    assert control["golden_cases"] == ["shipped-order-stays"]
    assert control["handoff"]["next_owners"] == ["Orders team"]
    assert len(control) == 16


def test_a_change_with_no_meaning_writes_nothing(shop):
    shop.stage({CODE: ("amount", "sum_"), "README.md": "Hello", FILE: ("\nrules:", "\n# Rules\nrules:")})
    run = shop.run("pack", "build", "--staged")
    assert (run.code, "no business meaning" in run.out) == (0, True)
    assert not (shop.root / ".ruleward").exists()
    assert shop.run("pack", "build", "--format", "json").json["pack"] is None


def test_a_test_with_no_result_is_only_a_link(shop):
    pack, _ = build(shop.write(CANCEL))
    assert status(pack, "ORD-1") == "not_run"
    assert {fact["source_kind"] for fact in facts(pack)} == {"current_source"}


@pytest.mark.parametrize(
    ("result", "expected"), [("", "mapped"), ("<failure/>", "not_verified"), ("<skipped/>", "not_run")]
)
def test_a_result_is_a_fact_and_only_a_pass_maps_the_claim(shop, result, expected):
    case = (
        f'<testcase classname="tests.test_orders" name="test_ord_1_shipped_order_stays">{result}</testcase>'
    )
    pack, _ = build(shop.write({**CANCEL, "out.xml": f"<testsuite>{case}</testsuite>"}), "--junit", "out.xml")
    assert status(pack, "ORD-1") == status(pack, "ORDER:SHIPPED->CANCELLED") == expected
    assert ("validation_result" in {fact["source_kind"] for fact in facts(pack)}) == (expected != "not_run")


def test_results_of_other_tests_are_warned_of(shop):
    shop.write({**CANCEL, "out.xml": '<testsuite><testcase classname="a" name="test_b"/></testsuite>'})
    assert "None of the test results belongs" in shop.run("pack", "build", "--junit", "out.xml").err


def test_results_that_are_not_there_give_no_pack(shop):
    run = shop.write(CANCEL).run("pack", "build", "--junit", "gone/*.xml")
    assert (run.code, "gone/*.xml" in run.err, (shop.root / ".ruleward").exists()) == (2, True, False)


def test_an_owners_review_is_a_fact_and_an_intent_is_not(shop):
    pack, _ = build(shop.write(CANCEL), "--reviewed", "ORD-1=review 12", "--intent", "Fewer returns.")
    assert status(pack, "ORD-1") == "mapped"
    assert ["review 12"] in [
        fact["source_refs"] for fact in facts(pack) if fact["source_kind"] == "owner_review"
    ]
    assert pack["task_business_intent"]["business_outcome"] == "Fewer returns."
    assert facts(pack["task_business_intent"]) == []


@pytest.mark.parametrize("review", ["ORD-1", "ORD-1=", "ORD-2=x", "NOPE-1=x"])
def test_a_review_must_name_a_rule_of_the_change(shop, review):
    run = shop.write(CANCEL).run("pack", "build", "--reviewed", review)
    assert (run.code, "--reviewed" in run.err) == (2, True)
    assert not (shop.root / ".ruleward").exists()


def test_what_is_not_known_is_an_open_question(repo):
    repo.commit({"api/controllers/pay.py": "def pay(amount):\n    return charge(amount)\n"})
    guard = "    if amount > 900:\n        raise Refused('TOO_MUCH')\n    return"
    pack, control = build(repo.write({"api/controllers/pay.py": ("    return", guard)}))
    (rule,) = pack["business_rules"]
    assert (rule["owner"], rule["enforcement_layer"]) == ("unknown (open question)", "not_decided")
    assert "amount > 900" in rule["rule_statement"]
    assert "OPEN_QUESTION" in [item["evidence_class"] for item in rule["evidence"]]
    assert status(pack, rule["rule_id"]) == "owner_review_required"
    assert len(pack["code_mapping"]["forbidden_placements"]) >= 1
    assert "business rule hidden in SQL/controller/UI/test" in control["triggers"]
    assert pack["workflows"] == pack["business_objects"] == []


def test_a_comment_ties_a_reworded_rule_to_its_code(shop):
    shop.commit({"ruleward.yaml": "", CODE: ("    def refund", "    # ORD-2\n    def refund")})
    pack, _ = build(shop.write({PRD: ("500 EUR", "900 EUR")}))
    assert pack["code_mapping"]["rule_to_enforcement"] == ["ORD-2 -> shop/orders.py::Order.refund"]
    assert pack["business_rules"][0]["reason_codes"] == ["REFUND_OVER_LIMIT"]


def test_a_new_state_belongs_to_its_workflow(shop):
    pack, control = build(
        shop.write({CODE: ('    PAID = "paid"\n', '    PAID = "paid"\n    LOST = "lost"\n')})
    )
    assert [rule["rule_id"] for rule in pack["business_rules"]] == ["ORD-1"]
    assert "Status.LOST has no transition" in "".join(control["residual_risk"])


@pytest.mark.parametrize("path", [PRD, CODE])
def test_a_changed_file_that_cannot_be_read_gives_no_pack(shop, path):
    run = shop.write({path: b"a\0b"}).run("pack", "build")
    assert (run.code, run.out, path in run.err) == (2, "", True)


def test_a_note_is_never_a_fact_and_goes_stale_with_its_quote(shop):
    pack, _ = build(shop.write({CODE: ("= 500", "= 900")}))
    assert [len(notes) for notes in pack["memory_projection"].values()] == [1, 0, 0, 0]
    assert "by hand" not in json.dumps(facts(pack))
    pack, _ = build(shop.write({CODE: ("finance desk", "manager")}))
    assert [len(notes) for notes in pack["memory_projection"].values()] == [0, 0, 1, 0]


def test_a_place_that_is_gone_proves_nothing(shop):
    shop.commit({FILE: ("enforced_at: shop/orders.py::Order.refund", "enforced_at: shop/gone.py")})
    (rule,) = build(shop.write({PRD: ("500 EUR", "900 EUR")}))[0]["business_rules"]
    assert (rule["enforcement_layer"], rule["authoritative_enforcement_paths"]) == ("not_decided", [])
    assert "gone.py" not in json.dumps(facts(rule))
    assert "500 EUR" in facts(rule)[0]["summary"]


def test_no_forbidden_transition_is_made_up(shop):
    pack, _ = build(shop.write({FILE: ("    forbidden:\n", "")}))
    assert pack["workflows"] == []
    assert "`order` is left out" in pack["context_control"]["residual_context_risk"][0]


def test_a_removed_rule_is_recorded(shop):
    pack, _ = build(shop.write({PRD: "".join(shop.read(PRD).splitlines(keepends=True)[:-1])}))
    assert "ORD-2 is removed" in pack["context_control"]["residual_context_risk"][0]


def test_a_large_change_with_odd_ids_fits_and_says_what_it_left_out(repo):
    rules = "".join(f"- **FR{n}a** The shop MUST keep {n} copies of {'x' * 1200}.\n" for n in range(1, 106))
    pack, _ = build(repo.commit().write({"~specs/prd.md": f"# Rules\n\n{rules}"}))
    assert (len(pack["business_rules"]), pack["business_rules"][0]["rule_id"]) == (100, "FR1A")
    assert "leaves out 5 of `business_rules`" in "".join(pack["context_control"]["residual_context_risk"])


def test_a_commit_gives_the_same_pack_each_time_and_the_gate_accepts_it(shop, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2026-03-04T05:06:07+00:00")
    shop.commit(CANCEL).write({CODE: "broken in the work tree only ("})
    pack, _ = build(shop, "--base", "HEAD~", "--out", "packs/a.bsp.yaml")
    assert pack["created_at"] == "2026-03-04T05:06:07Z"
    assert build(shop, "--base", "HEAD~", "--no-cache", "--out", "other")[0] == pack
    shop.git("add", "packs", "other")
    assert shop.check("--staged").verdict == "APPROVED"
