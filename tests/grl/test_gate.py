import pytest

FEES = """rule LateFee "A late payment costs 5" {
  when Bill.DaysLate() > 30
  then
    Bill.Charge(5.0);
    Retract("LateFee");
}
"""
FILES = {
    "ruleward.yaml": "grl: {bindings: bindings.yaml}\n",
    "bindings.yaml": "bindings:\n  Bill:\n    DaysLate: {args: 0}\n    Charge: {args: 1}\n",
    "rules/billing/fees.grl": FEES,
}
P0 = {"ruleward.yaml": FILES["ruleward.yaml"] + "priorities: {'grl:LateFee': P0}\n"}


@pytest.fixture
def billing(repo):
    assert repo.commit(FILES).check().verdict == "APPROVED"  # and the cache is warm
    return repo


def blockers(run):
    return [(f["category"], f["path"], f["line"]) for f in run.json["findings"] if f["severity"] == "blocker"]


def test_a_rule_is_in_the_catalog(billing):
    (rule,) = billing.run("rules", "--format", "json").json["rules"]
    assert (rule["id"], rule["priority"], rule["condition"]) == ("grl:LateFee", "P3", "Bill.DaysLate() > 30")
    assert (rule["source"]["lineHint"], rule["source"]["endLine"]) == (1, 6)


def test_a_hint_gates_a_rule_and_a_test_covers_it(billing):
    assert blockers(billing.write(P0).check()) == [("uncovered", "rules/billing/fees.grl", 1)]
    test = "// grl:LateFee\nfunc TestLate(t *testing.T) {\n\tassert.Equal(t, 5.0, run(31).Charged)\n}\n"
    assert billing.write({"fees_test.go": f"package billing\n\n{test}"}).check().verdict == "APPROVED"


def test_without_bindings_syntax_is_checked_and_a_note_says_that_calls_are_not(repo):
    run = repo.commit({"fees.grl": FEES}).run("check")
    assert (run.code, "calls were not checked" in run.out) == (0, True)
    assert blockers(repo.write({"fees.grl": ("5.0);", "5.0)")}).check()) == [("grl-syntax", "fees.grl", 4)]


def test_changed_bindings_recheck_callers_without_parsing_them_again(billing, monkeypatch):
    billing.stage({"bindings.yaml": ("Charge: {args: 1}", "Charge: {args: 2}")})
    uncached = billing.check("--staged", "--no-cache")
    assert blockers(uncached) == [("wrong-arity", "rules/billing/fees.grl", 4)]
    billing.git("stash", "-q")
    billing.check("--staged")
    billing.git("stash", "pop", "-q", "--index")
    monkeypatch.delattr("ruleward.readers.grl.rules.read_grl")
    assert billing.check("--staged").out == uncached.out


@pytest.mark.parametrize("path", ["rules/billing/a.grl", "rules/billing/sub/z.grl"])
def test_the_file_that_reintroduces_a_name_is_the_one_that_fails(billing, path):
    run = billing.stage({path: FEES}).check("--staged")
    assert blockers(run) == [("grl-syntax", path, 1)]
    assert run.out == billing.check("--staged", "--no-cache").out


def test_a_name_can_recur_in_another_set_or_letter_case(billing):
    billing.stage({"rules/dunning/fees.grl": FEES + FEES.replace("LateFee", "Latefee")})
    assert billing.check("--staged").verdict == "APPROVED"
    assert len({rule["id"] for rule in billing.run("rules", "--format", "json").json["rules"]}) == 3


def test_removing_a_rule_fails_the_unchanged_file_that_retracts_it(billing):
    waive = {"rules/billing/waive.grl": 'rule Waive { when true then Retract("LateFee"); }'}
    billing.commit(waive | {"ruleward.yaml": ("}", ", deep: true}")})
    assert billing.check("--staged").verdict == "APPROVED"
    run = billing.stage({"rules/billing/fees.grl": None}).check("--staged")
    assert blockers(run) == [("unknown-method", "rules/billing/waive.grl", 1)]


def test_a_retract_is_judged_only_when_the_paths_hold_its_whole_set(billing):
    waive = "rules/billing/waive.grl"
    billing.write({waive: 'rule Waive { when true then Retract("LateFee"); Retract("Gone"); }'})
    billing.write({"ruleward.yaml": ("}", ", deep: true}")})
    assert blockers(billing.check(waive)) == []
    assert blockers(billing.check("rules")) == [("unknown-method", waive, 1)]


def test_an_old_error_is_inherited_and_a_new_one_is_not(billing):
    billing.commit({"rules/billing/fees.grl": ("Charge", "Chrage")})
    billing.stage({"rules/billing/fees.grl": ("}\n", "}\nrule New { when true then Bill.Chrage(1); }\n")})
    findings = billing.check("--staged").json["findings"]
    assert [f["inherited"] for f in findings if f["category"] == "unknown-method"] == [True, False]


@pytest.mark.parametrize("bindings", [None, "bindings: [1]\n"])
def test_missing_or_invalid_bindings_give_no_verdict(billing, bindings):
    run = billing.stage({"bindings.yaml": bindings}).check("--staged")
    assert (run.code, "bindings.yaml" in run.err) == (2, True)


def test_a_file_in_conflict_is_one_unreadable_finding(billing):
    billing.write({"rules/billing/more.grl": "<<<<<<< ours\n=======\n>>>>>>> theirs\n"})
    assert blockers(billing.check()) == [("unreadable", "rules/billing/more.grl", 1)]


def test_another_dialect_can_be_excluded_as_its_message_says(billing):
    billing.write({"rust/a.grl": 'rule "Late fee" no-loop { when a then b; }'})
    assert "`exclude`" in billing.check().finding("grl-syntax")["mitigation"]
    assert (
        billing.write({"ruleward.yaml": FILES["ruleward.yaml"] + "exclude: [rust]\n"}).check().verdict
        == "APPROVED"
    )
