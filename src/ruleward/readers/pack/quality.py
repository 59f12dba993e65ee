"""The quality gate: what must hold between the values of a file whose shape is right."""

import posixpath
from collections.abc import Collection, Hashable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from pydantic import BaseModel

from ruleward.readers.common.nearest import nearest
from ruleward.readers.common.structured import Location
from ruleward.readers.pack import schema

SELECTORS = ("repository_graph", "memory_projection", "agent_inference")
PROOF_OF_FACT = {
    "current_source": "source_paths",
    "owner_review": "source_refs",
    "validation_result": "source_refs",
}
LAYERS_WITHOUT_CODE = ("manual_owner_review", "not_decided")


class Fault(NamedTuple):
    at: Location
    cause: str
    fix: str


def faults(value: Any, at: Location = ()) -> Iterator[Fault]:
    """Visits every value that the file gives. The models do not nest themselves, so the depth is small."""
    if isinstance(value, str) and value.isspace():
        yield Fault(at, "is blank", "Write the value, or record that it is an open question.")
    elif isinstance(value, list):
        for number, item in enumerate(value):
            if not isinstance(item, list):
                yield from faults(item, (*at, number))
    elif isinstance(value, BaseModel):
        for kind, check in _CHECKS:
            if isinstance(value, kind):
                yield from (fault._replace(at=(*at, *fault.at)) for fault in check(value))
        for name, field in type(value).model_fields.items():
            if name.endswith("_paths"):
                yield from _paths(getattr(value, name), (*at, name))
            yield from faults(getattr(value, name), (*at, field.alias or name))


def _paths(paths: list[str], at: Location) -> Iterator[Fault]:
    for number, path in enumerate(paths):
        plain = path.strip().replace("\\", "/")
        climbs = posixpath.normpath(plain).partition("/")[0] == ".."
        if climbs or plain.startswith(("/", "~", "..")) or plain[1:3] == ":/" or "://" in plain:
            fix = "Give the path from the repository's root."
            yield Fault((*at, number), f"`{path}` is outside the repository", fix)


def _evidence(evidence: schema.RecordEvidence) -> Iterator[Fault]:
    if evidence.evidence_class != "FACT":
        return
    source = evidence.source_kind
    if source in SELECTORS:
        fix = "Confirm it in the current source, or class it as INFERENCE or MEMORY_SIGNAL."
        yield Fault(("source_kind",), f"{source} can select what to read, but cannot prove a FACT", fix)
    if not isinstance(evidence, schema.PackEvidence) or source not in PROOF_OF_FACT:
        return
    fix = "Verify the claim and say so, or class it as INFERENCE or ASSUMPTION."
    if not getattr(evidence, PROOF_OF_FACT[source]):
        yield Fault((PROOF_OF_FACT[source],), f"a FACT from {source} needs at least one entry here", fix)
    for key, needed in (("freshness", "current"), ("verification_status", "verified")):
        if getattr(evidence, key) != needed:
            yield Fault((key,), f"a FACT from {source} must be `{needed}`", fix)


def _rule(rule: schema.AnyRule) -> Iterator[Fault]:
    if not rule.tests and not rule.residual_risk:
        fix = "Name a test, or say under `residual_risk` that it is untested."
        yield Fault(("tests",), f"{rule.rule_id} has neither tests nor a residual risk", fix)


def _enforcement(rule: schema.PackRule) -> Iterator[Fault]:
    if rule.enforcement_layer not in LAYERS_WITHOUT_CODE and not rule.authoritative_enforcement_paths:
        yield Fault(
            ("authoritative_enforcement_paths",),
            f"{rule.rule_id} is enforced in the {rule.enforcement_layer} layer, but names no file",
            "Name the file that enforces it, or set `enforcement_layer` to not_decided.",
        )


def _dating(dating: schema.Dating) -> Iterator[Fault]:
    yield from _date(dating.effective_from, "effective_from")
    yield from _date(dating.effective_to, "effective_to")
    start, end = _moment(dating.effective_from), _moment(dating.effective_to)
    # A bare day lasts until its end.
    whole_day = len(dating.effective_to or "") <= len("YYYY-MM-DD")
    if start and end and (start.date() > end.date() if whole_day else start > end):
        yield Fault(("effective_to",), "the rule ends before it starts", "Correct one of the two dates.")


def _date(text: str | None, key: str) -> Iterator[Fault]:
    if text is not None and not _moment(text):
        yield Fault((key,), f"`{text}` is not a date", "Write it as 2026-06-30 or 2026-06-30T09:00:00Z.")


def _moment(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat((text or "").upper())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _workflow(workflow: schema.Workflow) -> Iterator[Fault]:
    yield from _repeats("states", workflow.states)
    for allowed, word in ((True, "allowed"), (False, "forbidden")):
        if all(step.allowed != allowed for step in workflow.transitions):
            fix = f"Add a transition with `allowed: {str(allowed).lower()}`."
            yield Fault(("transitions",), f"{workflow.workflow_id} has no {word} transition", fix)
    verdicts: dict[tuple[str, ...], bool] = {}
    for number, step in enumerate(workflow.transitions):
        for key, state in (("from", step.source), ("to", step.to)):
            yield from _known(("transitions", number, key), state, workflow.states, "states")
        # One actor may take a step that another may not, so those two do not conflict.
        same = (step.source, step.to, step.trigger.casefold(), step.actor.casefold())
        if verdicts.setdefault(same, step.allowed) != step.allowed:
            yield Fault(
                ("transitions", number, "allowed"),
                f"{step.source} -> {step.to} is both allowed and forbidden",
                "Keep one of the two, or tell them apart by actor or trigger.",
            )


def _validation(entry: schema.Validation) -> Iterator[Fault]:
    if entry.status == "mapped" and all(item.evidence_class == "MEMORY_SIGNAL" for item in entry.evidence):
        fix = "Add evidence from a test or a review, or set `status` to not_verified."
        yield Fault(("evidence",), "a mapped claim needs evidence that is more than a MEMORY_SIGNAL", fix)
    if entry.status == "residual_risk" and not entry.residual_risk:
        yield Fault(("residual_risk",), "the status is residual_risk, but none is given", "Say what it is.")


def _memory(memory: schema.Memory) -> Iterator[Fault]:
    verdicts: dict[str, str] = {}
    for verdict, names in memory:
        for number, name in enumerate(names):
            if verdicts.setdefault(name, verdict) != verdict:
                cause = f"`{name}` is both {verdicts[name]} and {verdict}"
                yield Fault((verdict, number), cause, "Keep one verdict.")


def _memory_event(event: schema.MemoryEvent) -> Iterator[Fault]:
    confirmation = event.source_confirmation
    if not event.source_check_required:
        yield Fault(("source_check_required",), "memory always needs a source check", "Set it to true.")
    if event.verdict == "accepted" and confirmation.status != "confirmed":
        fix = "Confirm it in the current source, or set `verdict` to not_verified."
        yield Fault(("verdict",), f"it is accepted, but its source check is {confirmation.status}", fix)
    if confirmation.status == "confirmed" and not confirmation.current_source_paths:
        at = ("source_confirmation", "current_source_paths")
        yield Fault(at, "it is confirmed, but by no file", "Name the file that confirms it.")


def _pack(pack: schema.Pack) -> Iterator[Fault]:
    yield from _date(pack.created_at, "created_at")
    terms, objects = pack.business_vocabulary, pack.business_objects
    rules = [rule.rule_id for rule in pack.business_rules]
    yield from _repeats("business_rules", rules)
    yield from _repeats("business_objects", [item.object_id for item in objects])
    yield from _repeats("workflows", [flow.workflow_id for flow in pack.workflows])
    # One word may mean different things in two contexts.
    senses = [(term.term.strip().casefold(), term.owning_context.strip().casefold()) for term in terms]
    yield from _repeats("business_vocabulary", [term.term for term in terms], senses)
    for flow_number, flow in enumerate(pack.workflows):
        for step_number, step in enumerate(flow.transitions):
            for number, guard in enumerate(step.guard_rule_ids):
                at = ("workflows", flow_number, "transitions", step_number, "guard_rule_ids", number)
                yield from _known(at, guard, rules, "business_rules")
    yield from _claims(pack)


def _claims(pack: schema.Pack) -> Iterator[Fault]:
    """The other types of claim have no section with ids, so their ids are free."""
    steps = [f"{w.workflow_id}:{t.source}->{t.to}" for w in pack.workflows for t in w.transitions]
    sections = {
        "rule": ("business_rules", {rule.rule_id for rule in pack.business_rules}),
        "term": ("business_vocabulary", {term.term for term in pack.business_vocabulary}),
        "object": ("business_objects", {item.object_id for item in pack.business_objects}),
        "workflow": ("workflows", {*(flow.workflow_id for flow in pack.workflows), *steps}),
    }
    for number, entry in enumerate(pack.validation_map):
        if entry.claim_type in sections:
            section, ids = sections[entry.claim_type]
            yield from _known(("validation_map", number, "claim_id"), entry.claim_id, ids, section)


def _known(at: Location, name: str, known: Collection[str], section: str) -> Iterator[Fault]:
    if name not in known:
        meant = nearest(name, known)
        fix = f"Add it to `{section}`" + (f", or write `{meant}`." if meant else ", or correct it.")
        yield Fault(at, f"`{name}` is not in `{section}`", fix)


def _repeats(section: str, names: list[str], keys: Iterable[Hashable] = ()) -> Iterator[Fault]:
    first: dict[Hashable, int] = {}
    for number, key in enumerate(keys or names):
        if first.setdefault(key, number) != number:
            yield Fault((section, number), f"`{names[number]}` is defined twice", "Merge the two entries.")


_CHECKS: tuple[tuple[type[BaseModel], Any], ...] = (
    (schema.RecordEvidence, _evidence),
    (schema.AnyRule, _rule),
    (schema.PackRule, _enforcement),
    (schema.Dating, _dating),
    (schema.Workflow, _workflow),
    (schema.Validation, _validation),
    (schema.Memory, _memory),
    (schema.MemoryEvent, _memory_event),
    (schema.Pack, _pack),
)
