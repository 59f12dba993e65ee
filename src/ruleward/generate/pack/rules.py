"""The pack's `business_rules`, each with its entry in the validation map."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleward.catalog.code import is_named
from ruleward.catalog.entries import entries, live
from ruleward.catalog.semantics import CASES, record_of, rules_called
from ruleward.catalog.view import View, scoped
from ruleward.checks.semantics.golden_gap import running
from ruleward.checks.semantics.places import code_at, live_tests, occurs
from ruleward.checks.semantics.stale_claim import files_of_record
from ruleward.checks.semantics.touched import Touched
from ruleward.checks.semantics.unowned import owner_of, risks_of
from ruleward.generate.pack import evidence, proof
from ruleward.generate.pack.evidence import UNKNOWN, Json
from ruleward.generate.pack.limits import Ids
from ruleward.generate.pack.task import Given, Task
from ruleward.model.code import MeaningChange
from ruleward.model.digest import digest
from ruleward.model.rules import Rule
from ruleward.model.semantics import Pointer, RuleRecord
from ruleward.model.tests import TestCase

_PATH_KEYS = {
    "enforced": "authoritative_enforcement_paths",
    "previewed": "preview_paths",
    "defended": "defense_paths",
    "audited": "audit_paths",
}
_QUOTED_CHANGES = 6


class Described(NamedTuple):
    rule: Json
    validation: Json
    enforcement: list[str]  # its lines of `code_mapping`
    golden_gap: bool = False


def rule_id(ids: Ids, rule: Rule) -> str:
    return ids.of((rule.scope, rule.id), rule.id)


def catalog_rule(task: Task, given: Given, ids: Ids, touched: Touched) -> Described:
    view, rule = task.change.head, touched.rule
    record = record_of(view, rule) or RuleRecord(rule.id, owner_of(view, rule))
    name, file = rule_id(ids, rule), view.settings(rule.scope).semantics
    places, place_proof = _places(view, record)
    entry_points, entry_proof = proof.located(view, "an entry point", record.entry_points)
    places["enforced"] = places["enforced"] or list(dict.fromkeys(task.cited.get((rule.scope, rule.id), ())))
    paths = {
        _PATH_KEYS[role]: evidence.as_paths(place.path for place in found) for role, found in places.items()
    }
    layer = record.layer if places["enforced"] or record.layer == "manual_owner_review" else "not_decided"
    codes, code_proof = _reason_codes(view, record, places["enforced"])
    tests = _tests(view, rule)
    review = next(
        (ref for said, ref in given.reviews.items() if rule in rules_called(view, rule.scope, said)), ""
    )
    checked = proof.validated(given, "rule", name, tests, review)
    golden_gap = touched.altered and not running(view, view.get(CASES, scoped(rule.scope, rule.id)))
    known = {
        "owner": record.owner,
        "enforcement layer": layer != "not_decided",
        "reason codes": codes,
        "entry points": entry_points,
        "effective dates": record.effective_from or record.effective_to,
    }
    declared = [key for key, value in known.items() if value and key != "reason codes"]
    described = _shell(name, rule.id, record, layer, rule.statement, codes, [str(p) for p in entry_points])
    described |= paths | {"tests": proof.test_ids(tests)}
    described["residual_risk"] = [
        *record.residual_risk,
        *_risks(task, touched, review),
        *(["No golden case shows the agreed outcome."] if golden_gap else []),
        *checked["residual_risk"],
    ]
    described["evidence"] = [
        _statement(touched),
        *evidence.unknown(known),
        *([evidence.stated(f"{file} gives its {', '.join(declared)}.", file)] if declared else []),
        *(item for item in checked.get("evidence", ()) if item["evidence_class"] == "FACT"),
        *_changes(view, touched.code),
        *_notes(task, rule),
        *code_proof,
        *place_proof,
        *entry_proof,
    ]
    return Described(described, checked, [f"{name} -> {place}" for place in places["enforced"]], golden_gap)


def unclaimed_rule(view: View, ids: Ids, changes: Sequence[MeaningChange]) -> Described:
    """The decisions of one symbol that no rule claims. Their statement is the code, never a guess at it."""
    path, symbol = changes[0].path, changes[0].symbol
    place = Pointer(path, symbol, "", 0)
    name = ids.of((path, symbol), f"UNCLAIMED.{digest(path, symbol)[:8]}")
    record = RuleRecord(name)
    codes, code_proof = _reason_codes(view, record, [place])
    logic = "; ".join(f"`{item.after}`" if item.after else f"no longer `{item.before}`" for item in changes)
    statement = f"No document states this rule. The code decides: {logic}"
    risks = ["No rule claims this decision, so no test is known to cover it."]
    if marks := dict.fromkeys(risk for item in changes for risk in item.risks):
        risks.append(f"High risk ({', '.join(marks)}), and no owner's review was given.")
    described = _shell(name, f"Unclaimed decision in {place}", record, "not_decided", statement, codes, [])
    kinds = ", ".join(dict.fromkeys(item.kind for item in changes))
    described |= {
        _PATH_KEYS["enforced"]: evidence.as_paths([path] if view.source(path) else []),
        "tests": [],
        "residual_risk": risks,
        "evidence": [
            *_changes(view, changes),
            evidence.inferred(
                f"By its syntax this is a business decision ({kinds}), in the {changes[0].layer} layer."
            ),
            evidence.question("Which rule does it carry out, and who owns that rule?"),
            *evidence.unknown({"reason codes": codes, "entry points": None, "effective dates": None}),
            *code_proof,
        ],
    }
    return Described(described, evidence.for_review("rule", name, "", *risks), [f"{name} -> {place}"])


def _shell(
    name: str,
    title: str,
    record: RuleRecord,
    layer: str,
    statement: str,
    codes: list[str],
    entry_points: list[str],
) -> Json:
    return {
        "rule_id": name,
        "rule_name": title,
        "rule_statement": statement,
        "owner": record.owner or UNKNOWN,
        "enforcement_layer": layer,
        "reason_codes": codes or [UNKNOWN],
        "entry_points": entry_points or [UNKNOWN],
        "effective_dating": {
            "effective_from": record.effective_from or None,
            "effective_to": record.effective_to or None,
            "timezone_or_calendar": record.timezone or UNKNOWN,
        },
    }


def _statement(touched: Touched) -> Json:
    source = touched.rule.source
    if touched.before is None:
        history = "This change adds it."
    elif touched.reworded:
        history = f'Before this change it read: "{touched.before.statement}"'
    else:
        history = "This change leaves its meaning there as it was."
    return evidence.in_source(f"{source.path}:{source.line} states it. {history}", source.path)


def _changes(view: View, changes: Sequence[MeaningChange]) -> list[Json]:
    said = []
    for item in changes[:_QUOTED_CHANGES]:
        old, new = (f"`{text}`" if text else "nothing" for text in (item.before, item.after))
        summary = f"{item.path}:{item.line}: {old} became {new}."
        # A deleted file is no current source.
        exists = view.source(item.path)
        said.append(evidence.in_source(summary, item.path) if exists else evidence.inferred(summary))
    if more := changes[_QUOTED_CHANGES:]:
        said.append(evidence.inferred(f"`ruleward review` lists {len(more)} more changes to this code."))
    return said


def _places(view: View, record: RuleRecord) -> tuple[dict[str, list[Pointer]], list[Json]]:
    places, said = {}, []
    for role in _PATH_KEYS:
        pointers = [pointer for given, pointer in record.places if given == role]
        places[role], found = proof.located(view, f"a place where it is {role}", pointers)
        said += found
    return places, said


def _reason_codes(view: View, record: RuleRecord, places: list[Pointer]) -> tuple[list[str], list[Json]]:
    """Those of its entry that the source still has, and those that the functions which enforce it give."""
    paths: dict[str, str] = {}
    said = []
    for code, _ in record.reason_codes:
        if path := next((path for path in files_of_record(record) if occurs(view, code, [path])), ""):
            paths[code] = path
        else:
            said.append(evidence.question(f"What replaces the reason code {code}? None of its files has it."))
    for place in (place for place in places if place.symbol):
        given = (
            reason for reason in code_at(view, place.path).reasons if is_named(reason.symbol, place.symbol)
        )
        paths |= {reason.code: place.path for reason in given if reason.code.strip()}
    if paths:
        said.append(
            evidence.in_source(f"The source has the reason codes {', '.join(paths)}.", *paths.values())
        )
    return list(paths), said


def _tests(view: View, rule: Rule) -> list[tuple[str, TestCase]]:
    family = entries(view, scoped(rule.scope, rule.parent))
    citing = [(link.path, link.test) for entry in family if entry.rule == rule for link in live(entry)]
    cases = view.get(CASES, scoped(rule.scope, rule.id))
    return list(dict.fromkeys(citing + live_tests(view, (test for case in cases for test in case.tests))))


def _risks(task: Task, touched: Touched, review: str) -> list[str]:
    risks = []
    if touched.code and not touched.reworded:
        risks.append("Its code changed and its sentence did not.")
    if touched.altered and not review and (marks := risks_of(task.change, touched)):
        risks.append(f"High risk ({', '.join(marks)}), and no owner's review was given.")
    return risks


def _notes(task: Task, rule: Rule) -> list[Json]:
    view = task.change.head
    return [
        evidence.remembered(f"{proof.note_id(note)}: {note.text}", proof.note_verdict(view, note))
        for file in task.files
        for note in file.notes
        if any(rule in rules_called(view, file.scope, named.name) for named in note.rules)
    ]
