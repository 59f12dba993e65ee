"""Puts the ten sections together."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleward.checks.semantics.touched import Touched
from ruleward.generate.pack import evidence, proof
from ruleward.generate.pack.context import context_control
from ruleward.generate.pack.control import control_record
from ruleward.generate.pack.domain import Domain
from ruleward.generate.pack.evidence import UNKNOWN, Json
from ruleward.generate.pack.limits import Ids, fit, most
from ruleward.generate.pack.rules import Described, catalog_rule, unclaimed_rule
from ruleward.generate.pack.task import Given, Task
from ruleward.model.code import MeaningChange
from ruleward.model.digest import digest

_WRONG_HOMES = ("controller", "view", "mapper", "fixture", "transport")


class Built(NamedTuple):
    pack: Json
    control_record: Json


def build_pack(task: Task, given: Given) -> Built:
    ids = Ids()
    rules, left_out = _rules(task, given, ids)
    domain = Domain(task, given, ids)
    risks = [
        *left_out,
        *domain.left_out,
        *task.unread,
        *(f'{rule.id} is removed from {rule.source.path}: "{rule.statement}"' for rule in task.removed),
        *(f"The semantics file loses its entry: {name}." for name in task.dropped),
        *_empty_sections(task, domain),
        *domain.gaps,
    ]
    pack = {
        "schema_version": 1,
        "pack_id": f"bsp_{_name(task)}",
        "pack_version": "1",
        "created_at": given.created_at,
        "task_business_intent": _intent(given, rules),
        "business_vocabulary": domain.terms,
        "business_objects": domain.objects,
        "business_rules": [item.rule for item in rules],
        "workflows": domain.workflows,
        "data_and_signal_semantics": _signals(task),
        "code_mapping": _code_mapping(task, rules, domain),
        "memory_projection": _memory(task),
        "validation_map": [
            *(item.validation for item in rules),
            *domain.tested,
            evidence.for_review("intent", "INTENT", "", "The outcome is not confirmed by an owner."),
            *domain.to_review,
            evidence.validation(
                "data_signal", "SIGNALS", "none", "residual_risk", ["Consumers were not traced."]
            ),
            evidence.validation(
                "code_mapping", "CODE", "none", "residual_risk", ["Callers were not traced."]
            ),
        ],
        "context_control": context_control(task, risks),
    }
    pack = fit(pack)
    golden_gap = any(item.golden_gap for item in rules)
    record = control_record(task, pack, golden_gap, bool(domain.gaps))
    return Built(pack, record)


def _name(task: Task) -> str:
    """The same for the same change in meaning, whether it is staged or committed."""
    code = (f"{item.path} {item.before} {item.after}" for item in task.meanings)
    rules = (f"{rule.id} {rule.meaning}" for rule in (*(item.rule for item in task.touched), *task.removed))
    files = (task.change.head.source(file.path) for file in task.files)
    return digest(*code, *rules, *(source.oid for source in files if source))[:12]


def _rules(task: Task, given: Given, ids: Ids) -> tuple[list[Described], list[str]]:
    """Where only some fit: changed rules, then the riskiest unclaimed decisions, then unchanged guards."""
    by_symbol: dict[tuple[str, str], list[MeaningChange]] = {}
    for item in task.unclaimed:
        by_symbol.setdefault((item.path, item.symbol), []).append(item)
    wanted: list[Touched | list[MeaningChange]] = [
        *sorted(task.touched, key=lambda item: item.rule.priority),
        *sorted(by_symbol.values(), key=lambda group: not any(item.risks for item in group)),
        *(Touched(rule, rule) for rule in task.guards),
    ]
    limit = most("business_rules")
    rules = [
        catalog_rule(task, given, ids, item)
        if isinstance(item, Touched)
        else unclaimed_rule(task.change.head, ids, item)
        for item in wanted[:limit]
    ]
    extra = f"The format's limit leaves out {len(wanted) - limit:,} of `business_rules`; split the change."
    return rules, [extra] if wanted[limit:] else []


def _intent(given: Given, rules: list[Described]) -> Json:
    tests = list(dict.fromkeys(test for item in rules for test in item.rule["tests"]))
    said = evidence.stated("Given when the pack was built.")
    asked = evidence.question("What outcome is this change for? A diff does not say.")
    return {
        "business_outcome": given.intent or UNKNOWN,
        "non_goals": [],
        "success_signals": [f"{test} passes" for test in tests],
        "failure_signals": [f"{test} fails" for test in tests],
        "evidence": [
            said if given.intent else asked,
            *(
                [evidence.inferred("The signals are the tests linked to its rules.", "repository_graph")]
                if tests
                else []
            ),
            evidence.question(
                "What is it not meant to change, and which business measures would show failure?"
            ),
        ],
    }


def _signals(task: Task) -> Json:
    queries = [item for item in task.meanings if item.kind == "filter" or item.layer == "sql"]
    said = [evidence.inferred("A changed query or filter alters which records count.")] if queries else []
    return {
        "data_sources": _once(f"{item.path}: {item.after or item.before}" for item in queries),
        "events": [],
        "metrics": [],
        "evidence": [
            *said,
            evidence.question("Which events, metrics and stored records does the change affect?"),
        ],
    }


def _code_mapping(task: Task, rules: list[Described], domain: Domain) -> Json:
    present = _once(item.path for item in task.meanings if task.change.head.source(item.path))
    misplaced = _once(
        f"{item.path}:{item.line} decides in the {item.layer} layer, which must not own a rule"
        for item in task.unclaimed
        if item.layer in _WRONG_HOMES and item.after
    )
    return {
        "object_to_files": domain.object_files,
        "rule_to_enforcement": [line for item in rules for line in item.enforcement],
        "workflow_to_state_machine": domain.state_machines,
        "forbidden_placements": misplaced,
        "evidence": [
            *([evidence.in_source("The change alters logic in these files.", *present)] if present else []),
            evidence.inferred(
                "Rules are tied to code by ids in comments and by the semantics file.", "repository_graph"
            ),
            *(
                [evidence.inferred("A layer is told from a file's path and annotations.")]
                if misplaced
                else []
            ),
        ],
    }


def _memory(task: Task) -> Json:
    verdicts: Json = {"accepted": [], "rejected": [], "stale": [], "not_verified": []}
    notes = {proof.note_id(note): note for file in task.files for note in file.notes}
    for name, note in notes.items():
        verdicts[proof.note_verdict(task.change.head, note)].append(f"{name}: {note.text}")
    return verdicts


def _empty_sections(task: Task, domain: Domain) -> Iterator[str]:
    if not domain.terms:
        yield "Open question: which business terms does the change use? No vocabulary entry fits it."
    if not domain.objects:
        yield "Open question: which business objects does the change affect? No object entry fits it."
    if not domain.workflows:
        moves = any(item.kind == "status" for item in task.meanings)
        yield (
            "Open question: a status changed, so which transitions are allowed and forbidden now?"
            if moves
            else "Open question: does a workflow depend on this change? No workflow entry fits it."
        )


def _once(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
