"""Pairs the rules of the base with what the change made of them."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from ruleward.catalog.entries import entries
from ruleward.catalog.tables import CITATIONS, RULES
from ruleward.catalog.view import Change
from ruleward.model.ids import bare
from ruleward.model.rules import Rule
from ruleward.model.verdict import Entry, RuleChange

Family = list[Entry]


class FamilyChange(NamedTuple):
    """Either side is empty for a family that was added or removed."""

    before: Family
    after: Family


def _meanings(family: Family) -> Hashable:
    return frozenset(entry.rule.meaning for entry in family)


def _id(family: Family) -> Hashable:
    return family[0].rule.scope, family[0].rule.parent


# From the surest sign of being the same family to the least sure. An id gains or loses its qualifier as other
# documents come and go, and a rule keeps its meaning when it is renumbered.
_IDENTITIES: tuple[Callable[[Family], Hashable], ...] = (
    lambda family: (_id(family), _meanings(family)),
    _meanings,
    lambda family: (family[0].rule.source.path, bare(family[0].rule.parent)),
    _id,
)


def family_changes(change: Change) -> list[FamilyChange]:
    """Families whose rules or citations differ, if only by a line number."""
    keys = sorted({*change.keys(RULES), *change.keys(CITATIONS)})
    old = [family for key in keys if (family := entries(change.base, key))]
    new = [family for key in keys if (family := entries(change.head, key))]
    pairs = []
    for identity in _IDENTITIES:
        waiting: dict[Hashable, list[Family]] = {}
        for family in old:
            waiting.setdefault(identity(family), []).append(family)
        unpaired = []
        for family in new:
            if earlier := waiting.get(identity(family)):
                pairs.append(FamilyChange(earlier.pop(0), family))
            else:
                unpaired.append(family)
        old, new = [family for group in waiting.values() for family in group], unpaired
    return pairs + [FamilyChange(family, []) for family in old] + [FamilyChange([], family) for family in new]


def paired_entries(family: FamilyChange) -> Iterator[tuple[Entry | None, Entry | None]]:
    """Parts that kept their meaning, then reworded ones with the likest old wording, then the rest."""
    old = {entry.rule.meaning: entry for entry in family.before}
    new = []
    for entry in family.after:
        if entry.rule.meaning in old:
            yield old.pop(entry.rule.meaning), entry
        else:
            new.append(entry)
    gone = dict(enumerate(old.values()))
    likest: dict[int, Entry] = {}
    if len(gone) > 1 or (gone and new[1:]):
        from ruleward.catalog.similar import alike

        pairs = alike([e.rule.normalized for e in new], [e.rule.normalized for e in gone.values()], 0)
        for _, number, other in sorted(pairs, key=lambda pair: (-pair[0], pair[1:])):
            if number not in likest and other in gone:
                likest[number] = gone.pop(other)
    rest = iter(gone.values())
    for number, entry in enumerate(new):
        yield likest.get(number) or next(rest, None), entry
    yield from ((entry, None) for entry in rest)


def rule_changes(change: Change) -> tuple[RuleChange, ...]:
    """Rules that were added, removed, reworded, reprioritised, drafted or set aside."""
    if not change.keys(RULES):
        return ()
    changes = [
        RuleChange(old.rule if old else None, new.rule if new else None)
        for family in family_changes(change)
        for old, new in paired_entries(family)
        if not old or not new or _standing(old.rule) != _standing(new.rule)
    ]
    return tuple(sorted(changes, key=lambda pair: next(rule.source for rule in reversed(pair) if rule)))


def _standing(rule: Rule) -> tuple[object, ...]:
    return rule.meaning, rule.priority, rule.gated
