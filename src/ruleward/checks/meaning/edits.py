"""Which facts of a unit stayed, which took another's place, and which came or went."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from ruleward.checks.meaning.alike import adds_up, alike, closeness, leaves
from ruleward.checks.meaning.facts import Fact, is_filter
from ruleward.checks.meaning.values import last_of
from ruleward.readers.code.tree import Tree

_MOST_COMPARED = 40_000  # pairs of facts
_CLOSE = 0.3
_SUMMED = {("value", "return")}  # what the lambda of a sum gives
_ANYWHERE = frozenset({"", "_", "return", "value"})  # slots that a refactoring trades for one another


class Edit(NamedTuple):
    before: Fact | None
    after: Fact | None

    @property
    def either(self) -> Fact:
        fact = self.after or self.before
        assert fact
        return fact

    @property
    def is_replacement(self) -> bool:
        return bool(self.before and self.after and self.before.tree is not self.after.tree)

    @property
    def is_loss(self) -> bool:
        return self.after is None or self.after.is_absent


def cancel(before: list[Fact], after: list[Fact], moved: bool = False) -> list[tuple[Fact, Fact]]:
    """Takes the facts that say the same out of both lists, and returns them in pairs."""
    slots = {fact.slot for fact in before}, {fact.slot for fact in after}

    def same(was: Fact, now: Fact) -> bool:
        sorts_fit = was.sort == now.sort or {was.sort, now.sort} == {"test", "filter"}
        are_terms = {was.sort, now.sort} == {"formula"} or {
            (was.sort, was.slot),
            (now.sort, now.slot),
        } > _SUMMED
        if are_terms and (adds_up(was.tree, now.tree) or adds_up(now.tree, was.tree)):
            return True
        if not (sorts_fit and _slots_fit(was, now, slots) and alike(was.tree, now.tree, moved)):
            return False
        # Variables that keep their names are not to trade places: `a < b` has not moved to `b < a`.
        return not moved or leaves(was.tree) != leaves(now.tree) or alike(was.tree, now.tree)

    pairs = _take(before, after, lambda fact: (fact.sort, fact.slot, fact.tree.form, fact.source.quote))
    pairs += _take(before, after, lambda fact: (fact.sort, fact.slot, fact.tree.form))
    return pairs + _take_best(before, after, lambda was, now: same(was, now) * (1 + (was.slot == now.slot)))


def edits(
    before: list[Fact], after: list[Fact], kept: list[tuple[Fact, Fact]]
) -> tuple[list[Edit], list[Edit]]:
    """Pairs what is left. Gives apart what the unit says once more or once less than it did."""
    replaced = _take_best(before, after, _replaces)
    stayed = {_said(fact) for pair in kept for fact in pair}
    found = [Edit(*pair) for pair in replaced]
    repeats: list[Edit] = []
    for side, facts in enumerate((before, after)):
        # `a AND b` that became `a OR b` is one edit.
        grown = [pair[1 - side].tree.form for pair in replaced if pair[side].sort == "filter"]
        for fact in facts:
            # A filter or a bound applies to one query or field. Anything else may be said once or twice.
            is_repeat = fact.sort not in ("filter", "mark") and _said(fact) in stayed
            if fact.sort != "filter" or not any(fact.tree.form in form for form in grown):
                beside = _beside(fact, side, kept)
                (repeats if is_repeat else found).append(Edit(beside, fact) if side else Edit(fact, beside))
    inner = [fact for edit in found for fact in edit if fact and fact.kind == "filter"]
    filters = {tree for fact in inner for tree in (fact.tree, fact.source)}
    return [edit for edit in found if not (filters and _only_refiltered(edit, filters))], repeats


def _only_refiltered(edit: Edit, filters: set[Tree]) -> bool:
    """A test or a formula differs wherever a filter in it does, which is an edit of its own."""
    was, now = edit
    if not (was and now and was.sort == now.sort and now.sort in ("test", "formula")):
        return False
    inner = (part for fact in (was, now) for kid in fact.tree.kids for part in kid.walk())
    return not filters.isdisjoint(inner) and alike(_unfiltered(was.tree), _unfiltered(now.tree))


def _unfiltered(tree: Tree) -> Tree:
    if is_filter(tree) and tree.kids[0].op == "attr":
        return _unfiltered(tree.kids[0].kids[0])
    return tree.with_kids([_unfiltered(kid) for kid in tree.kids]) if tree.kids else tree


def _said(fact: Fact) -> tuple[str, str, str]:
    """A step is known by its name alone, but only repeats one with the same object and arguments."""
    tree = fact.source if fact.sort == "call" else fact.tree
    return fact.sort, fact.slot if fact.sort == "value" else "", tree.form


def _beside(fact: Fact, side: int, kept: Iterable[tuple[Fact, Fact]]) -> Fact | None:
    """Where a test or a member joins or leaves others, those others as the other side has them."""
    for pair in kept if fact.sort != "call" else ():
        here, there = pair[side], pair[1 - side]
        if here.source is fact.source and there.source.quote != fact.source.quote:
            return fact._replace(source=there.source, is_absent=True)
    return None


def _slots_fit(was: Fact, now: Fact, slots: tuple[set[str], set[str]]) -> bool:
    if was.slot == now.slot or was.sort == "formula":
        return True
    callee, slash, place = was.slot.rpartition("/")  # that of C#'s `new(...)` has no name
    new_place = now.slot.rpartition("/")[2]
    if slash and now.slot == f"{callee}/{new_place}":  # an argument may gain a name, or be moved along
        before, after = ({slot for slot in side if slot.startswith(f"{callee}/")} for side in slots)
        is_shifted = now.slot not in before or len(before) != len(after)
        return place.isdigit() != new_place.isdigit() or (place.isdigit() and is_shifted)
    if _last(was.slot) == _last(now.slot):
        return True
    traded = was.slot.removesuffix("[]") in _ANYWHERE or now.slot.removesuffix("[]") in _ANYWHERE
    return traded or (was.slot not in slots[1] and now.slot not in slots[0] and was.kind == now.kind)


def _last(slot: str) -> str:
    return last_of(slot).replace("_", "").lower().rstrip("=?")


def _replaces(was: Fact, now: Fact) -> float:
    """How likely one is to have taken the other's place; 0 if it cannot have."""
    close = closeness(was.tree, now.tree) + 1 / (100 + abs(was.source.line - now.source.line))
    if {was.sort, now.sort} <= {"value", "formula"} and was.slot == now.slot and was.slot:
        return 1 + close
    if was.sort != now.sort:
        return 0
    if was.sort == "value":
        return close * (was.kind == now.kind == "threshold" and was.source.line == now.source.line)
    if was.sort == "call":
        return close * (was.tree.last == now.tree.last)
    is_sole = was.sort in ("exit", "mark") or was.kind == "permission"
    return close * (close >= _CLOSE or (is_sole and was.kind == now.kind))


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
