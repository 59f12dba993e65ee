"""Sees to it that an id has a rule, and that only one place defines it."""

from typing import NamedTuple

from ruleward.readers.prd.judge import Decision, Style, Verdict
from ruleward.readers.prd.scope import Scope

_SPARE_CONFIDENCE = 0.6


class _Definition(NamedTuple):
    """The greater of two is the fuller."""

    has_modal: bool
    is_sentence: bool
    is_prose: bool  # and not a row of a table
    is_section: bool
    words: tuple[str, ...]


def with_spares(decisions: list[Decision], style: Style) -> list[Decision]:
    """An id with no rule under it takes its flow's steps, or else its own title: tests will cite it."""
    served: set[Scope] = set()
    listed: set[Scope] = set()  # served by mere phrases, such as the names of a use case's inputs
    spares: dict[Scope, list[int]] = {}
    for index, decision in enumerate(decisions):
        scope = decision.passage.scope
        if decision.verdict.taken and scope.zone != "steps":
            (listed if decision.parts[0].cue == "phrase" else served).update(scope.chain())
        elif decision.verdict.spare and (holder := _holder(scope, style)):
            spares.setdefault(holder, []).append(index)
    for holder, spare in reversed(spares.items()):
        indexes = [i for i in spare if holder not in listed or decisions[i].passage.scope.zone == "steps"]
        if indexes and holder not in served:
            name = holder.id or holder.title or "the document"
            verdict = Verdict(True, f"{name} states no other rule", _SPARE_CONFIDENCE)
            for index in [i for i in indexes if decisions[i].passage.scope is not holder] or indexes:
                decisions[index] = decisions[index]._replace(verdict=verdict)
            served.update(holder.chain())
    return decisions


def without_references(decisions: list[Decision]) -> list[Decision]:
    """A summary or a coverage list repeats ids from elsewhere. Only the fullest place defines one."""
    owned: dict[str, dict[Scope, list[int]]] = {}
    for index, decision in enumerate(decisions):
        owner = next((scope for scope in decision.passage.scope.chain() if scope.id), None)
        if decision.verdict.taken and owner and owner.id:
            owned.setdefault(owner.id, {}).setdefault(owner, []).append(index)
    for places in (places for places in owned.values() if len(places) > 1):
        found = {scope: _definition(scope, [decisions[i] for i in places[scope]]) for scope in places}
        best = max(found, key=lambda scope: found[scope][:4])
        verdict = Verdict(False, f"it repeats {best.id}, which line {best.id_line} defines")
        for scope, indexes in places.items():
            apart = scope.section != best.section or scope.form != best.form
            if apart and _restates(found[scope], found[best]):
                for index in indexes:
                    decisions[index] = decisions[index]._replace(verdict=verdict)
    return decisions


def _holder(scope: Scope, style: Style) -> Scope | None:
    chain = scope.chain()
    if any(outer.mark for outer in chain):
        return None
    named = next((outer for outer in chain if outer.defines_rule or outer.is_requirement), None)
    if scope.tag == "P0" and scope.form == "heading" and scope.zone in ("plain", "features", "rules"):
        return named or scope
    if named or style == "numbered" or scope.zone not in ("steps", "rules"):
        return named
    return next((outer for outer in chain if outer.zone != "steps" and outer.form == "heading"), None)


def _definition(scope: Scope, decisions: list[Decision]) -> _Definition:
    parts = [part for decision in decisions for part in decision.parts]
    stated = any(decision.verdict.confidence != _SPARE_CONFIDENCE for decision in decisions)
    return _Definition(
        any(part.cue in ("keyword", "obligation", "advice") for part in parts),
        stated and any(part.cue not in ("phrase", "command", "value") for part in parts),
        scope.form != "row",
        scope.form in ("heading", "title"),
        tuple(word for part in parts for word in part.normalized.lower().split()),
    )


def _restates(other: _Definition, best: _Definition) -> bool:
    """Two sentences that say different things under one id are both kept, for `duplicate-id` to report."""
    if other.words == best.words:
        return True
    if other[:4] == best[:4]:
        return False
    new = set(other.words) - set(best.words)
    differs = 2 * len(new) > len(set(other.words)) or any(word[0].isdigit() for word in new)
    return not other.is_sentence or not (differs and (other.has_modal or other.is_prose))
