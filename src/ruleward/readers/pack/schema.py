"""Schema version 1 of the Business Semantic Pack and its companion records. Every object is closed.

These models hold each value's shape. What relates one value to another is in `quality.py`.
"""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from ruleward.model.semantics import Layer, ObjectCategory


def _date_as_text(value: Any) -> Any:
    """YAML turns an unquoted date into an object."""
    return value.isoformat() if isinstance(value, date) else value


def _not_a_flag(value: Any) -> Any:
    """In Python `true` equals 1."""
    return str(value).lower() if isinstance(value, bool) else value


def _text(most: int, **more: Any) -> Any:
    return Field(min_length=1, max_length=most, **more)


Version = Annotated[Literal[1], BeforeValidator(_not_a_flag)]
Item = Annotated[str, _text(300)]
Items = Annotated[list[Item], Field(max_length=50)]
SomeItems = Annotated[list[Item], Field(min_length=1, max_length=50)]
Paths = Annotated[list[Annotated[str, _text(220)]], Field(max_length=50)]
Day = Annotated[Annotated[str, Field(max_length=80)] | None, BeforeValidator(_date_as_text)]
BudgetMode = Literal["minimal", "single-stage", "staged-plan", "full"]


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class RecordEvidence(Closed):
    evidence_class: Literal["FACT", "INFERENCE", "ASSUMPTION", "OPEN_QUESTION", "MEMORY_SIGNAL"]
    source_kind: Literal[
        "current_source",
        "user_provided_source",
        "owner_review",
        "validation_result",
        "repository_graph",
        "memory_projection",
        "agent_inference",
    ]
    summary: str = _text(500)
    source_paths: Paths = []
    freshness: Literal["current", "stale", "unknown", "not_applicable"] = "unknown"


class PackEvidence(RecordEvidence):
    source_refs: Items = []
    confidence: Literal["high", "medium", "low", "unknown"] = "unknown"
    verification_status: Literal["verified", "not_verified", "rejected", "stale", "partial"] = "not_verified"


Evidences = Annotated[list[PackEvidence], Field(min_length=1, max_length=20)]


class Intent(Closed):
    business_outcome: str = _text(800)
    non_goals: Items
    success_signals: Items
    failure_signals: Items
    evidence: Evidences


class Term(Closed):
    term: str = _text(160)
    meaning: str = _text(700)
    owning_context: str = _text(160)
    aliases_or_conflicts: Items = []
    evidence: Evidences


class BusinessObject(Closed):
    object_id: str = _text(120)
    name: str = _text(160)
    category: ObjectCategory
    owner: str = _text(160)
    identity: str = _text(500)
    lifecycle: str = _text(500)
    evidence: Evidences


class Dating(Closed):
    effective_from: Day
    effective_to: Day
    timezone_or_calendar: str = _text(120)


class AnyRule(Closed):
    rule_id: str = _text(120, pattern=r"^[A-Z0-9][A-Z0-9_.-]*$")
    rule_name: str = _text(200)
    owner: str = _text(200)
    rule_statement: str = _text(1000)
    enforcement_layer: Layer
    reason_codes: SomeItems
    entry_points: SomeItems
    effective_dating: Dating
    tests: Items
    residual_risk: Items


class PackRule(AnyRule):
    authoritative_enforcement_paths: Paths = []
    preview_paths: Paths = []
    defense_paths: Paths = []
    audit_paths: Paths = []
    evidence: Evidences


class RuleRecord(AnyRule):
    schema_version: Version
    evidence: list[RecordEvidence] = Field(min_length=1, max_length=20)


class Transition(Closed):
    source: str = _text(120, alias="from")
    to: str = _text(120)
    trigger: str = _text(200)
    actor: str = _text(160)
    guard_rule_ids: Items
    allowed: bool
    reason_code: str = Field("", max_length=160)
    evidence: Evidences


class Workflow(Closed):
    workflow_id: str = _text(120)
    name: str = _text(160)
    owner: str = _text(160)
    states: Items
    transitions: list[Transition] = Field(min_length=1, max_length=100)
    evidence: Evidences


class Signals(Closed):
    data_sources: Items
    events: Items
    metrics: Items
    evidence: Evidences


class CodeMapping(Closed):
    object_to_files: Items
    rule_to_enforcement: Items
    workflow_to_state_machine: Items
    forbidden_placements: Items
    evidence: Evidences


class Memory(Closed):
    accepted: Items
    rejected: Items
    stale: Items
    not_verified: Items


class Validation(Closed):
    claim_id: str = _text(120)
    claim_type: Literal[
        "intent", "term", "object", "rule", "workflow", "data_signal", "code_mapping", "golden_case"
    ]
    validation_target: str = _text(300)
    status: Literal["mapped", "not_run", "not_verified", "owner_review_required", "residual_risk"]
    residual_risk: Items
    evidence: Evidences = Field(default_factory=list)


class Reference(Closed):
    reference: str = _text(220)
    reason: str = _text(500)
    evidence_limit: str = _text(500)
    budget_mode: BudgetMode = "minimal"
    residual_risk: Items = []


class ContextControl(Closed):
    budget_mode: BudgetMode
    selected_references: list[Reference] = Field(max_length=30)
    skipped_references: list[Reference] = Field(max_length=30)
    evidence_limits: Items
    residual_context_risk: Items


class Pack(Closed):
    schema_version: Version
    pack_id: str = _text(160)
    pack_version: str = _text(80)
    created_at: Annotated[str, _text(80), BeforeValidator(_date_as_text)]
    task_business_intent: Intent
    business_vocabulary: list[Term] = Field(max_length=80)
    business_objects: list[BusinessObject] = Field(max_length=80)
    business_rules: list[PackRule] = Field(max_length=100)
    workflows: list[Workflow] = Field(max_length=50)
    data_and_signal_semantics: Signals
    code_mapping: CodeMapping
    memory_projection: Memory
    validation_map: list[Validation] = Field(max_length=120)
    context_control: ContextControl


class GoldenCase(Closed):
    schema_version: Version
    case_id: str = _text(160, pattern=r"^[a-z0-9]+(?:-[a-z0-9]+)*$")
    business_claim_ids: Items
    business_object_ids: Items = []
    business_rule_ids: Items = []
    workflow_transition_ids: Items = []
    given: Items
    when: str = _text(500)
    then: Items
    expected_outcome: str = _text(500)
    negative_cases: Items = []
    validation_target: str = _text(300)
    owner_review: str = Field("", max_length=300)
    residual_risk: Items


class Confirmation(Closed):
    status: Literal["confirmed", "rejected", "stale", "not_verified"]
    current_source_paths: Paths
    residual_risk: Items


class MemoryEvent(Closed):
    schema_version: Version
    event_id: str = _text(300, pattern="^mem_")
    event_type: Literal[
        "business_rule_changed",
        "business_rule_rejected",
        "business_object_ownership_changed",
        "business_term_ambiguous",
        "workflow_transition_bug",
        "missing_entry_point_bug",
        "hidden_sql_rule_bug",
        "stale_business_context",
        "golden_case_added",
        "golden_case_failed",
        "owner_decision_superseded",
    ]
    verdict: Literal["accepted", "rejected", "stale", "not_verified"]
    summary: str = _text(240)
    bounded_paths: Paths
    related_rule_ids: Items = []
    related_object_ids: Items = []
    related_workflow_ids: Items = []
    source_check_required: bool = Field(json_schema_extra={"const": True})
    source_confirmation: Confirmation


class ControlRecord(Closed):
    """The format names these keys, and gives a shape only to the references."""

    mode_selected: str = _text(300)
    stage_fit: str = _text(300)
    triggers: list[str]
    scope: Any
    objects: list[Any]
    rules: list[Any]
    workflows: list[Any]
    memory: Memory
    graph: Any
    golden_cases: list[Any]
    validation: list[Any]
    selected_references: list[Reference]
    skipped_references: list[Reference]
    evidence_limits: list[str]
    residual_risk: list[str]
    handoff: Any


class PackDocument(Closed):
    """A Business Semantic Pack, rule record, golden case, memory event or control record."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1, "maxProperties": 1})

    business_semantic_pack: Pack | None = None
    business_rule_record: RuleRecord | None = None
    business_golden_case: GoldenCase | None = None
    business_memory_event: MemoryEvent | None = None
    business_semantic_control_record: ControlRecord | None = None
