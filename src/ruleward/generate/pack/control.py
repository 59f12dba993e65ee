"""The control record: why the pack was needed, what it holds in brief, and who acts next."""

from ruleward.generate.pack.evidence import UNKNOWN, Json
from ruleward.generate.pack.task import Task, spoken

_HIDING_PLACES = ("sql", "controller", "view", "mapper", "fixture")


def control_record(task: Task, pack: Json, golden_gap: bool, workflow_gap: bool) -> Json:
    context, rules, checks = pack["context_control"], pack["business_rules"], pack["validation_map"]
    risks = [f"{rule['rule_id']}: {risk}" for rule in rules for risk in rule["residual_risk"]]
    return {
        "mode_selected": _mode(task),
        "stage_fit": "code review",
        "triggers": _triggers(task, pack, golden_gap, workflow_gap),
        "scope": f"this change alone, as recorded in {pack['pack_id']}",
        "objects": [_pick(item, "object_id", "name", "owner") for item in pack["business_objects"]],
        "rules": [
            _pick(rule, "rule_id", "owner", "enforcement_layer", "reason_codes", "tests") for rule in rules
        ],
        "workflows": [
            {
                "workflow_id": flow["workflow_id"],
                "allowed": _steps(flow, True),
                "forbidden": _steps(flow, False),
            }
            for flow in pack["workflows"]
        ],
        "memory": pack["memory_projection"],
        "graph": {
            "selected_edges": [
                *pack["code_mapping"]["rule_to_enforcement"],
                *(f"{rule['rule_id']} -> {test}" for rule in rules for test in rule["tests"]),
            ],
            "evidence_limit": "Links select what to read. None is a fact.",
        },
        "golden_cases": [item["claim_id"] for item in checks if item["claim_type"] == "golden_case"],
        "validation": [_pick(item, "claim_id", "validation_target", "status") for item in checks],
        "selected_references": context["selected_references"],
        "skipped_references": context["skipped_references"],
        "evidence_limits": context["evidence_limits"],
        "residual_risk": [*risks, *context["residual_context_risk"]],
        "handoff": _handoff(pack, len(risks) + len(context["residual_context_risk"])),
    }


def _mode(task: Task) -> str:
    if task.meanings:
        return "semantic review"
    if task.touched or task.removed:
        return "rule authority mapping"
    if any(file.workflows for file in task.files):
        return "workflow/state mapping"
    return (
        "golden case mapping"
        if any(file.golden_cases for file in task.files)
        else "vocabulary/object alignment"
    )


def _triggers(task: Task, pack: Json, golden_gap: bool, workflow_gap: bool) -> list[str]:
    layers = {item.layer for item in task.unclaimed if item.after}
    said = "".join(
        spoken(text)
        for text in (*(m.after or "" for m in task.meanings), *(t.rule.statement for t in task.touched))
    )
    rejected = (word for file in task.files for term in file.terms for word in term.rejected)
    moves = any(item.kind == "status" for item in task.meanings)
    triggers = {
        "business context missing": pack["task_business_intent"]["business_outcome"] == UNKNOWN,
        "business vocabulary ambiguous": any(spoken(word) in said for word in rejected),
        "business object ownership unclear": any(
            item["owner"] == UNKNOWN for item in pack["business_objects"]
        ),
        "business rule authority unknown": any(rule["owner"] == UNKNOWN for rule in pack["business_rules"]),
        "business workflow state unclear": workflow_gap or (moves and not pack["workflows"]),
        "business invariant changed": bool(task.removed) or any(item.altered for item in task.touched),
        "business rule hidden in SQL/controller/UI/test": not layers.isdisjoint(_HIDING_PLACES),
        "DTO used as business object": "transport" in layers,
        "business memory affects decision": any(pack["memory_projection"].values()),
        "business golden case missing": golden_gap,
        "technical refactor may change business semantics": any(
            t.code and not t.reworded for t in task.touched
        ),
        "business semantic review required": True,
    }
    return [name for name, holds in triggers.items() if holds]


def _handoff(pack: Json, risks: int) -> Json:
    owned = (*pack["business_rules"], *pack["workflows"], *pack["business_objects"])
    statuses = [item["status"] for item in pack["validation_map"]]
    return {
        "validation_evidence": {status: statuses.count(status) for status in sorted(set(statuses))},
        "rollback_note": "Reverting the change restores the earlier logic and rules. "
        "Whether data written in between needs repair is an open question.",
        "residual_risk": f"{risks} listed under residual_risk",
        "next_owners": list(dict.fromkeys(item["owner"] for item in owned)) or [UNKNOWN],
        "next_gate": "ruleward check",
    }


def _steps(flow: Json, allowed: bool) -> list[str]:
    return [f"{step['from']}->{step['to']}" for step in flow["transitions"] if step["allowed"] == allowed]


def _pick(item: Json, *keys: str) -> Json:
    return {key: item[key] for key in keys}
