"""A draft's type, and whether it is business logic or plumbing."""

from collections.abc import Sequence

from ruleward.model.cobol import Role
from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.drafts import Draft
from ruleward.readers.cobol.naming import is_message, is_result, is_status, is_technical, rejects
from ruleward.readers.cobol.phrasing import scale
from ruleward.readers.cobol.tokens import is_number


def rule_type(draft: Draft) -> str:
    if not _is_choice(draft):
        return draft.action.type
    if _tests_status(draft):
        return "ERROR-HANDLING"
    return "VALIDATION" if _validates(draft) else "BRANCHING"


def mark_relays(drafts: Sequence[Draft]) -> None:
    """Marks as a status each result code that only passes one on, as many shops do after every read."""
    relays: dict[Item, list[bool | None]] = {}
    for draft in drafts:
        for item in draft.action.writes:
            if item.level != 88 and is_result(item):
                relays.setdefault(item, []).append(_relays(draft))
    for item, verdicts in relays.items():
        item.status |= True in verdicts and False not in verdicts


def roles(drafts: Sequence[Draft]) -> list[Role]:
    found = {draft: _role(draft) for draft in drafts}
    used = {item for draft, role in found.items() if role != "plumbing" for item in draft.action.reads}
    for draft, role in found.items():
        in_decision = draft.parent and found[draft.parent] == "decision"  # then it is part of that outcome
        if role == "plumbing" and not in_decision and _is_setting(draft, used):
            found[draft] = "setting"
    return list(found.values())


def _is_choice(draft: Draft) -> bool:
    """An IF or a WHEN."""
    return (
        draft.action.type == "BRANCHING"
        and bool(draft.test)
        and not draft.action.logic.startswith("PERFORM ")
    )


def _tests_status(draft: Draft) -> bool:
    return any(map(is_status, draft.action.reads)) or bool(
        draft.test and "DFHRESP(" in draft.test.yes.exact.text
    )


def _relays(draft: Draft) -> bool | None:
    """Whether this assignment passes a status on; None for a mere initial value."""
    sources = [item for item in draft.action.reads if item not in draft.action.writes]
    if sources:
        return all(map(is_status, sources))
    if draft.parent is None:
        return None
    return draft.parent.action.type == "ERROR-HANDLING" or _tests_status(draft.parent)


def _role(draft: Draft) -> Role:
    action = draft.action
    if action.type == "CALCULATION":
        return "plumbing" if all(map(is_status, action.reads + action.writes)) else "calculation"
    if action.decides or (action.type == "BRANCHING" and action.logic.startswith("GO ")):
        return "decision"
    if action.type == "ERROR-HANDLING":
        return "decision" if "SIZE_ERROR" in action.logic else "plumbing"
    if action.type != "BRANCHING" or not (draft.test or action.logic.endswith(" TIMES")):
        return "plumbing"
    holders = {item.parent for item in action.reads if item.level == 88}
    tested = {item for item in action.reads if item not in holders}
    technical = (len(tested) == 1 and _tests_status(draft)) or (tested and all(map(is_technical, tested)))
    return "plumbing" if technical else "decision"


def _is_setting(draft: Draft, used: set[Item]) -> bool:
    """It moves a fixed number to an amount, or to an item that a decision or a calculation reads."""
    action = draft.action
    if action.type not in ("MAPPING", "FLAG-MUTATION"):
        return False
    constants = [value for item in action.reads[:1] for value, _ in item.values]
    value = constants[0] if constants else action.expression.rpartition(" = ")[2]
    fixed = is_number(value) and value.strip("+-0.")
    counts_from_one = value == "1" and all(item.usage == "INDEX" for item in action.writes)
    return (
        bool(fixed)
        and not counts_from_one
        and any(item in used or scale(item.picture) for item in action.writes)
    )


def _validates(draft: Draft) -> bool:
    """It tests the form of a value, or its outcome passes or fails the input."""
    if "IS_" in draft.action.logic:
        return True
    for _, step in draft.steps:
        if any(rejects(item.name) for item in step.writes):
            return True
        if any(map(is_message, step.writes)) and draft.test and " SPACES" in draft.test.yes.exact.text:
            return True
        if step.logic.startswith(("PERFORM ", "GO ")) and rejects(step.logic.split()[-1]):
            return True
    return False
