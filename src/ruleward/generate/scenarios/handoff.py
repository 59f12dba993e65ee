"""Acceptance criteria as the JSON that the next tool takes."""

from collections.abc import Sequence

from ruleward.generate.scenarios import coverage, render
from ruleward.generate.scenarios.compose import Criteria
from ruleward.model.errors import CannotCheck


def document(criteria: Criteria, failures: Sequence[str]) -> dict[str, object]:
    return {
        "rf_id": criteria.requirement.id,
        "original_requirement": criteria.requirement.text,
        "gherkin_scenarios": [
            {
                "type": draft.kind,
                "scenario_name": draft.title,
                "steps": draft.steps,
                "tags": render.tags(criteria, draft),
                "open_question": draft.question or None,
                "context_rule": draft.source.text if draft.source else None,
            }
            for draft in criteria.scenarios
        ],
        "validation_refinement_questions": [
            {
                "type": "Input Validation",
                "field": each.name,
                "pattern": each.pattern,
                "questions": each.questions,
            }
            for each in criteria.fields
        ],
        "open_questions": criteria.questions,
        "coverage": {
            "percent": coverage.percent(criteria.coverage),
            "parts": [
                {"kind": part.kind, "text": part.text, "covered_by": part.scenarios}
                for part in criteria.coverage
            ],
        },
        "validation_status": "Failed" if failures else "Success",
        **({"error_message": "; ".join(failures)} if failures else {}),
    }


def failure(error: CannotCheck) -> dict[str, object]:
    return {
        "status": "failed",
        "reason": "Skill 'behavioral-translation' input validation failed",
        "failure_details": error.cause,
        "validation_status": "Failed",
        "error_message": f"{error.path + ': ' if error.path else ''}{error.cause}. {error.fix}",
    }
