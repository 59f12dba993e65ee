"""The five classes of evidence. Only the first three functions make a FACT."""

from collections.abc import Iterable, Mapping
from typing import Any

Json = dict[str, Any]

UNKNOWN = "unknown (open question)"  # where the format needs a value and nothing gives one
_PATH_LENGTH = 220
_VERIFIED = {"freshness": "current", "confidence": "high", "verification_status": "verified"}


def in_source(summary: str, *paths: str) -> Json:
    return _evidence("FACT", "current_source", summary, source_paths=as_paths(paths), **_VERIFIED)


def in_results(summary: str, tests: Iterable[str]) -> Json:
    return _evidence("FACT", "validation_result", summary, source_refs=list(tests), **_VERIFIED)


def in_review(summary: str, reference: str) -> Json:
    return _evidence("FACT", "owner_review", summary, source_refs=[reference], **_VERIFIED)


def inferred(summary: str, source_kind: str = "agent_inference") -> Json:
    return _evidence(
        "INFERENCE", source_kind, summary, confidence="medium", verification_status="not_verified"
    )


def stated(summary: str, *paths: str) -> Json:
    """What people wrote down, and no source or test bears out."""
    where = {"source_paths": as_paths(paths)} if paths else {}
    return _evidence(
        "ASSUMPTION", "user_provided_source", summary, **where, verification_status="not_verified"
    )


def question(summary: str) -> Json:
    return _evidence("OPEN_QUESTION", "agent_inference", summary, verification_status="not_verified")


def unknown(fields: Mapping[str, object]) -> list[Json]:
    """One question for all the fields that have no value."""
    names = [name for name, value in fields.items() if not value]
    return [question(f"Nothing gives its {', '.join(names)}.")] if names else []


def remembered(summary: str, verdict: str) -> Json:
    status = "partial" if verdict == "accepted" else verdict
    return _evidence("MEMORY_SIGNAL", "memory_projection", summary, verification_status=status)


def validation(
    claim_type: str, claim_id: str, target: str, status: str, risks: Iterable[str], *proof: Json
) -> Json:
    """An entry of the validation map."""
    entry = {"claim_id": claim_id, "claim_type": claim_type, "validation_target": target, "status": status}
    return entry | {"residual_risk": list(risks)} | ({"evidence": list(proof)} if proof else {})


def for_review(claim_type: str, claim_id: str, owner: str, *risks: str) -> Json:
    target = f"review by {owner or 'an owner, who is not named yet'}"
    return validation(claim_type, claim_id, target, "owner_review_required", risks)


def as_paths(paths: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(_as_path, paths)))


def _as_path(path: str) -> str:
    """A path that is too long becomes its folder, since a clipped path is a wrong one."""
    if path.startswith(("~", "..", " ")) or path[1:2] == ":":
        path = f"./{path}"
    return path if len(path) <= _PATH_LENGTH else path[:_PATH_LENGTH].rpartition("/")[0] or "."


def _evidence(evidence_class: str, source_kind: str, summary: str, **more: Any) -> Json:
    return {"evidence_class": evidence_class, "source_kind": source_kind, "summary": summary, **more}
