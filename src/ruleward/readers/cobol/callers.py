"""Which paragraphs PERFORM the logic of which, so that a dropped or doubled step can be seen."""

from collections import deque
from collections.abc import Iterator, Mapping

from ruleward.model.cobol import LiftedRule
from ruleward.model.cobol_logic import Performed
from ruleward.readers.cobol.drafts import Draft
from ruleward.readers.cobol.parsing import Parsed


def performed(parsed: Parsed, rules: Mapping[Draft, LiftedRule]) -> Iterator[Performed]:
    """One entry for each PERFORM and each paragraph in its range that leads to more than plumbing."""
    first = _first_rules(parsed, rules)
    for site in parsed.found.sites:
        decided = site.owner is not None and rules[site.owner].role == "decision"
        for block in site.blocks:
            if block in first:
                yield Performed(
                    parsed.names[site.block], parsed.names[block], site.line, first[block], decided
                )


def _first_rules(parsed: Parsed, rules: Mapping[Draft, LiftedRule]) -> dict[int, str]:
    """By block: the id of its own first rule, or else of the nearest one that it performs."""
    first: dict[int, str] = {}
    for draft, rule in rules.items():
        if rule.role != "plumbing":
            first.setdefault(draft.block, rule.id)
    callers: dict[int, list[int]] = {}
    for site in parsed.found.sites:
        for block in site.blocks:
            callers.setdefault(block, []).append(site.block)
    todo = deque(first)
    while todo:
        block = todo.popleft()
        for caller in callers.get(block, ()):
            if caller not in first:
                first[caller] = first[block]
                todo.append(caller)
    return first
