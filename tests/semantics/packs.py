"""Small valid documents, for tests to break one value at a time."""

import copy

RULE = "LOAN.RENEW-1"


def fact(**changes):
    return {
        "evidence_class": "FACT",
        "source_kind": "current_source",
        "summary": "Loan.renew refuses an overdue loan.",
        "source_paths": ["library/loan.py"],
        "freshness": "current",
        "verification_status": "verified",
    } | changes


def _step(source, allowed):
    who = {"trigger": "renew", "actor": "reader", "guard_rule_ids": [RULE]}
    return {"from": source, "to": "RENEWED", "allowed": allowed, "evidence": [fact()]} | who


_RULE = {
    "rule_id": RULE,
    "rule_name": "No late renewal",
    "owner": "Circulation",
    "rule_statement": "An overdue loan cannot be renewed.",
    "enforcement_layer": "domain",
    "reason_codes": ["OVERDUE"],
    "entry_points": ["Loan.renew"],
    "effective_dating": {"effective_from": "2026-01-01", "effective_to": None, "timezone_or_calendar": "UTC"},
    "tests": ["tests/test_loan.py::test_overdue"],
    "residual_risk": [],
}
_PACK = {
    "pack_id": "renewals",
    "pack_version": "1",
    "created_at": "2026-03-01T10:00:00Z",
    "task_business_intent": {
        "business_outcome": "Overdue books come back.",
        "non_goals": [],
        "success_signals": [],
        "failure_signals": [],
        "evidence": [fact()],
    },
    "business_vocabulary": [
        {"term": "loan", "meaning": "A book that is out.", "owning_context": "desk", "evidence": [fact()]}
    ],
    "business_objects": [
        {
            "object_id": "LOAN",
            "name": "Loan",
            "category": "entity",
            "owner": "Circulation",
            "identity": "its number",
            "lifecycle": "out to returned",
            "evidence": [fact()],
        }
    ],
    "business_rules": [
        _RULE | {"authoritative_enforcement_paths": ["library/loan.py"], "evidence": [fact()]}
    ],
    "workflows": [
        {
            "workflow_id": "LENDING",
            "name": "Lending",
            "owner": "Circulation",
            "states": ["OUT", "OVERDUE", "RENEWED"],
            "transitions": [_step("OUT", True), _step("OVERDUE", False)],
            "evidence": [fact()],
        }
    ],
    "data_and_signal_semantics": {"data_sources": [], "events": [], "metrics": [], "evidence": [fact()]},
    "code_mapping": {
        "object_to_files": [],
        "rule_to_enforcement": [],
        "workflow_to_state_machine": [],
        "forbidden_placements": [],
        "evidence": [fact()],
    },
    "memory_projection": {"accepted": ["mem_a"], "rejected": [], "stale": [], "not_verified": []},
    "validation_map": [
        {
            "claim_id": RULE,
            "claim_type": "rule",
            "validation_target": "tests/test_loan.py::test_overdue",
            "status": "mapped",
            "residual_risk": [],
            "evidence": [fact()],
        }
    ],
    "context_control": {
        "budget_mode": "minimal",
        "selected_references": [
            {"reference": "loan.py", "reason": "It changed.", "evidence_limit": "Not run."}
        ],
        "skipped_references": [],
        "evidence_limits": [],
        "residual_context_risk": [],
    },
}
DOCUMENTS = {
    "business_semantic_pack": _PACK,
    "business_rule_record": _RULE
    | {"evidence": [{"evidence_class": "FACT", "source_kind": "current_source", "summary": "Read."}]},
    "business_golden_case": {
        "case_id": "overdue-loan-stays",
        "business_claim_ids": [],
        "given": [],
        "when": "the reader renews",
        "then": [],
        "expected_outcome": "It is refused.",
        "validation_target": "tests/test_loan.py::test_overdue",
        "residual_risk": [],
    },
    "business_memory_event": {
        "event_id": "mem_a",
        "event_type": "business_rule_changed",
        "verdict": "accepted",
        "summary": "Renewal got stricter.",
        "bounded_paths": ["library/loan.py"],
        "source_check_required": True,
        "source_confirmation": {
            "status": "confirmed",
            "current_source_paths": ["library/loan.py"],
            "residual_risk": [],
        },
    },
}
DROP, REPEAT = object(), object()


def document(kind="business_semantic_pack", at="", value=None):
    """The valid document of a kind, with the value at a dotted location set, dropped or repeated."""
    body = {"schema_version": 1} | copy.deepcopy(DOCUMENTS[kind])
    if at:
        *steps, last = [int(step) if step.isdigit() else step for step in at.split(".")]
        parent = body
        for step in steps:
            parent = parent[step]
        if value is DROP:
            del parent[last]
        elif value is REPEAT:
            parent.append(parent[last])
        else:
            parent[last] = value
    return {kind: body}
