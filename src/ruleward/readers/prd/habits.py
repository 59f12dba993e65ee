"""Ids and priorities that only the whole document can show to be such."""

from collections import Counter

from ruleward.readers.prd.heads import RULE_FAMILIES, family, title_id, trailing_id
from ruleward.readers.prd.passage import Passage
from ruleward.readers.prd.priorities import letter_scale


def with_habits(found: list[Passage]) -> list[Passage]:
    _read_inner_ids(found)
    _read_letters(found)
    return found


def _read_inner_ids(found: list[Passage]) -> None:
    """ "... (FR-7)" refers to a rule, unless that is how the whole document gives its ids."""
    if sum(bool(passage.scope.id) for passage in found) > 1:  # one may be the document's own
        return
    named = {index: inner for index, passage in enumerate(found) if (inner := _inner_id(passage))}
    uses = Counter(rule_id for rule_id, _ in named.values())
    for index, (rule_id, passage) in named.items():
        if uses[rule_id] == 1 and (len(named) > 1 or family(rule_id) in RULE_FAMILIES):
            passage.scope.id, found[index] = rule_id, passage


def _inner_id(passage: Passage) -> tuple[str, Passage] | None:
    """The id after a passage's title or at its end, and the passage without it."""
    if passage.form not in ("item", "text"):
        return None
    if end := trailing_id(passage.inline.plain[: passage.end]):
        return end[0], passage._replace(end=end[1])
    title = title_id(passage.inline.plain, passage.start)
    return (title[0], passage._replace(gap=title[1])) if title else None


def _read_letters(found: list[Passage]) -> None:
    lettered = [passage.scope for passage in found if passage.scope.letter]
    scale = letter_scale({scope.letter for scope in lettered})
    for scope in lettered:
        scope.tag = scale.get(scope.letter, scope.tag)
