"""What a change alters in meaning, and which rules claim the code where it does."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ruleward.catalog.code import SCAN, definition, outline_job, references
from ruleward.catalog.code_claims import Claim, claims_on
from ruleward.catalog.tables import RULES
from ruleward.catalog.view import Change, View
from ruleward.checks.meaning.layers import layer_of
from ruleward.checks.meaning.risks import risks_in
from ruleward.model.code import Comparison, Difference, MeaningChange, Review, Spot, Unread, code_language
from ruleward.model.source import Source
from ruleward.repo.facts import Job, Reader, Refused

Sides = tuple[Source | None, Source | None]

_COMPARISON = Reader("checks.meaning.compare:read_change", Comparison)
# Files are compared together so that moves cancel out. More than this many are split up, to use all cores.
_TOGETHER = 400
_BATCH = 8


class Claimed(NamedTuple):
    difference: Difference
    claims: tuple[Claim, ...]  # those of the head first
    spot: Spot


def meaning_changes(change: Change) -> tuple[MeaningChange, ...]:
    return review(change).changes


def review(change: Change) -> Review:
    """Decisions anywhere, and any logic at all in code that a rule claims."""
    found, unread = claimed_differences(change)
    listed = {
        _listed(change, item): None for item in found if item.claims or item.difference.standing != "logic"
    }
    return Review(tuple(listed), unread, len(_changed_code(change)))


def claimed_differences(change: Change) -> tuple[list[Claimed], tuple[Unread, ...]]:
    batches = _batches(_changed_code(change))
    change.head.facts.read_ahead(map(_job, batches))
    comparisons = [_compared(change, batch) for batch in batches]
    found = [
        Claimed(difference, _claims(change, difference), spot)
        for comparison in comparisons
        for difference in comparison.differences
        if (spot := difference.new or difference.old) and not _is_same_value(change, difference)
    ]
    found.sort(key=lambda item: item.spot[:2])
    return found, tuple(problem for comparison in comparisons for problem in comparison.unread)


def _changed_code(change: Change) -> list[Sides]:
    """Fixtures are often taken for tests, and can hide a rule all the same."""
    pairs = [
        tuple(side if side and _is_code(side) else None for side in pair)
        for pair in change.files("code", "test")
    ]
    # A file that is only excluded, or no longer excluded, has not changed.
    same = {old.path for old, new in change.files() if old and new and old.oid == new.oid}
    return [(old, new) for old, new in pairs if (side := old or new) and side.path not in same]


def _is_code(source: Source) -> bool:
    if source.kind == "test":
        return code_language(source.path) is not None and layer_of(source.path) == "fixture"
    return source.kind == "code"


def _batches(pairs: list[Sides]) -> list[list[Sides]]:
    if len(pairs) <= _TOGETHER:
        return [pairs] if pairs else []
    named: dict[str, list[Sides]] = {}  # a file that moved keeps its name
    for old, new in pairs:
        source = old or new
        assert source
        named.setdefault(source.path.rpartition("/")[2], []).append((old, new))
    groups = list(named.values())
    return [list(chain(*groups[start : start + _BATCH])) for start in range(0, len(groups), _BATCH)]


def _job(pairs: Sequence[Sides]) -> Job[Comparison]:
    sources = [
        (sign + side.path, side) for pair in pairs for sign, side in zip("-+", pair, strict=True) if side
    ]
    return _COMPARISON.on(sources[0][1], includes=sources)


def _compared(change: Change, pairs: Sequence[Sides]) -> Comparison:
    try:
        return change.head.read(_job(pairs))
    except Refused as refusal:
        if len(pairs) == 1:
            return Comparison((), (Unread(refusal.source.path, refusal.line, refusal.cause, refusal.fix),))
    # One file that cannot even be fetched must not hide the changes in the others.
    readable = [pair for pair in pairs if _is_readable(change.head, pair)]
    groups = [[pair] for pair in pairs if pair not in readable or len(readable) == len(pairs)]
    parts = [_compared(change, group) for group in [*groups, readable] if 0 < len(group) < len(pairs)]
    return Comparison(*(sum(field, ()) for field in zip(*parts, strict=True)))


def _is_readable(view: View, pair: Sides) -> bool:
    try:
        return all(view.read(SCAN.on(side)) for side in pair if side)
    except Refused:
        return False


def _claims(change: Change, difference: Difference) -> tuple[Claim, ...]:
    """Taking a claim away in the same change does not free the code."""
    before = claims_on(change.base, difference.old) if difference.old else []
    after = claims_on(change.head, difference.new) if difference.new else []
    return tuple({(claim.family, claim.rule): claim for claim in [*before, *after]}.values())


def _is_same_value(change: Change, difference: Difference) -> bool:
    """Whether literals only gave way to constants of the same value from other files, or the reverse."""
    return bool(difference.unless) and all(
        form
        in _values(change.head if is_new else change.base, difference.new if is_new else difference.old, name)
        for is_new, name, form in difference.unless
    )


def _values(view: View, spot: Spot | None, name: str) -> Iterator[str]:
    source = view.source(spot.path) if spot else None
    if source and name.rpartition(".")[2][:1].isupper():
        for reference in references(view.read(outline_job(source)), name):
            if name.endswith(reference.name) and (found := definition(view, source, reference)):
                yield found[2].value


def _listed(change: Change, item: Claimed) -> MeaningChange:
    difference, spot = item.difference, item.spot
    rules = [rule for c in item.claims for rule in change.head.get(RULES, c.family) if rule.id == c.rule]
    return MeaningChange(
        path=spot.path,
        line=spot.line,
        kind=difference.kind,
        before=difference.before,
        after=difference.after,
        rules=tuple(sorted({claim.rule for claim in item.claims})),
        symbol=spot.symbol,
        risks=risks_in(*difference.risks, *(rule.statement for rule in rules)),
        layer=difference.layer,
    )
