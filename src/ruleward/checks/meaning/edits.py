"""Which facts of a unit stayed, which took another's place, and which came or went."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from ruleward.checks.meaning.alike import alike, closeness
from ruleward.checks.meaning.facts import Fact, last_of

_MOST_COMPARED = 40_000  # pairs of facts
_CLOSE = 0.3
_ANYWHERE = frozenset({"", "_", "return", "value"})  # slots that a refactoring trades for one another


class Edit(NamedTuple):
    before: Fact | None
    after: Fact | None

    @property
    def either(self) -> Fact:
        fact = self.after or self.before
        assert fact
        return fact


def cancel(before: list[Fact], after: list[Fact], moved: bool = False) -> list[tuple[Fact, Fact]]:
    """Takes the facts that say the same out of both lists, and returns them in pairs."""
    slots = {fact.slot for fact in before}, {fact.slot for fact in after}

    def same(was: Fact, now: Fact) -> bool:
        sorts_fit = was.sort == now.sort or {was.sort, now.sort} == {"test", "filter"}
        return sorts_fit and _slots_fit(was, now, slots) and alike(was.tree, now.tree, moved)

    pairs = _take(before, after, lambda fact: (fact.sort, fact.slot, fact.tree.form, fact.source.quote))
    pairs += _take(before, after, lambda fact: (fact.sort, fact.slot, fact.tree.form))
    return pairs + _take_best(before, after, lambda was, now: same(was, now) * (1 + (was.slot == now.slot)))


def edits(before: list[Fact], after: list[Fact], kept: list[tuple[Fact, Fact]]) -> list[Edit]:
    """Pairs what is left. A fact that is only said more or less often than before is no edit."""
    found = [Edit(*pair) for pair in _take_best(before, after, _replaces)]
    stayed = {(fact.sort, fact.slot, fact.tree.form) for pair in kept for fact in pair}
    values = {(fact.sort, fact.tree.form) for pair in kept for fact in pair}
    for facts, side in ((before, 0), (after, 1)):
        for fact in facts:
            repeated = (fact.sort, fact.slot, fact.tree.form) in stayed or (
                fact.sort != "value" and (fact.sort, fact.tree.form) in values
            )
            if fact.sort in ("filter", "mark") or not repeated:
                beside = _beside(fact, side, kept)
                found.append(Edit(beside, fact) if side else Edit(fact, beside))
    return found


def _beside(fact: Fact, side: int, kept: Iterable[tuple[Fact, Fact]]) -> Fact | None:
    """Where a test or a member joins or leaves others, those others as the other side has them."""
    for pair in kept:
        here, there = pair[side], pair[1 - side]
        if here.source is fact.source and there.source.quote != fact.source.quote:
            return fact._replace(source=there.source)
    return None


def _slots_fit(was: Fact, now: Fact, slots: tuple[set[str], set[str]]) -> bool:
    if was.slot == now.slot or was.sort == "formula":
        return True
    (callee, _, place), (new_callee, _, new_place) = was.slot.rpartition("/"), now.slot.rpartition("/")
    if callee and callee == new_callee:  # an argument may gain a name, or be moved along by another
        return place.isdigit() != new_place.isdigit() or (place.isdigit() and now.slot not in slots[0])
    if _last(was.slot) == _last(now.slot):
        return True
    traded = was.slot.removesuffix("[]") in _ANYWHERE or now.slot.removesuffix("[]") in _ANYWHERE
    return traded or (was.slot not in slots[1] and now.slot not in slots[0] and was.kind == now.kind)


def _last(slot: str) -> str:
    return last_of(slot).replace("_", "").lower().rstrip("=?")


def _replaces(was: Fact, now: Fact) -> float:
    near = 1 / (100 + abs(was.source.line - now.source.line))
    if {was.sort, now.sort} <= {"value", "formula"} and was.slot == now.slot and was.slot:
        return 1 + closeness(was.tree, now.tree) + near
    if was.sort != now.sort or was.sort in ("value", "call"):
        return 0
    close = closeness(was.tree, now.tree)
    return close + near if close >= _CLOSE or (was.sort in ("exit", "mark") and was.kind == now.kind) else 0


def _take(before: list[Fact], after: list[Fact], key: Callable[[Fact], Hashable]) -> list[tuple[Fact, Fact]]:
    waiting: dict[Hashable, list[Fact]] = {}
    for fact in reversed(after):
        waiting.setdefault(key(fact), []).append(fact)
    return _without(
        [(fact, found.pop()) for fact in before if (found := waiting.get(key(fact)))], before, after
    )


def _take_best(
    before: list[Fact], after: list[Fact], score: Callable[[Fact, Fact], float]
) -> list[tuple[Fact, Fact]]:
    if len(before) * len(after) > _MOST_COMPARED:
        return []
    scored = [
        (-score(was, now), one, other) for one, was in enumerate(before) for other, now in enumerate(after)
    ]
    chosen: dict[int, int] = {}
    for _, one, other in sorted(item for item in scored if item[0]):
        if one not in chosen and other not in chosen.values():
            chosen[one] = other
    return _without([(before[one], after[other]) for one, other in sorted(chosen.items())], before, after)


def _without(pairs: list[tuple[Fact, Fact]], *lists: list[Fact]) -> list[tuple[Fact, Fact]]:
    taken = {id(fact) for pair in pairs for fact in pair}
    for facts in lists:
        facts[:] = [fact for fact in facts if id(fact) not in taken]
    return pairs
