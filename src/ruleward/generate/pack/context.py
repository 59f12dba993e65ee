"""The pack's `context_control`: what was read for it, what was not, and what that cannot show."""

from ruleward.generate.pack.evidence import Json
from ruleward.generate.pack.task import Task

_LIMITS = (
    "The source was read, never run: that a place exists does not show that it enforces the rule.",
    "Owners, layers, dates and transitions are as the semantics file states them.",
    "Notes and the links from rules to tests and code only select what to read.",
    "Unchanged callers, stored data, generated code and outside consumers were not inspected.",
)


def context_control(task: Task, risks: list[str]) -> Json:
    rules = [*(item.rule for item in task.touched), *task.removed, *task.guards]
    selected = {
        **{
            item.path: (
                "The change alters a decision in it.",
                "Shows what the code says, not what was meant.",
            )
            for item in task.meanings
        },
        **{
            rule.source.path: (
                "It states a rule of this change.",
                "Shows the rule, not that the code keeps it.",
            )
            for rule in rules
        },
        **{
            file.path: ("It is the semantics file.", "Only its files, symbols, quotes and enums are checked.")
            for file in task.files
        },
    }
    skipped = {
        source.path: _why_skipped(source.kind)
        for old, new in task.change.files()
        if (source := new or old) and source.path not in selected and source.kind != "pack"
        if not source.path.endswith(".control.json")
    }
    return {
        "budget_mode": "single-stage",
        "selected_references": _decisions(selected),
        "skipped_references": _decisions(skipped),
        "evidence_limits": list(_LIMITS),
        "residual_context_risk": risks,
    }


def _why_skipped(kind: str) -> tuple[str, str]:
    if kind in ("test", "feature"):
        return "A changed test is evidence of a rule, not a source of one.", "Only its citations were read."
    if kind and kind != "markdown":
        return "It changed, but no rule or decision in it did.", "Judged by its syntax alone."
    return "It changed, but it is excluded or of a kind that is not read.", "It may hold a business decision."


def _decisions(references: dict[str, tuple[str, str]]) -> list[Json]:
    return [
        {"reference": path, "reason": reason, "evidence_limit": limit, "residual_risk": []}
        for path, (reason, limit) in references.items()
    ]
