"""Logic that leaves one unit for another is no change, unless it crosses into another layer."""

from collections.abc import Iterator, Sequence

from ruleward.checks.meaning.edits import cancel
from ruleward.checks.meaning.facts import Fact, Weight, is_presence
from ruleward.checks.meaning.match import Match
from ruleward.checks.meaning.risks import risks_in
from ruleward.checks.meaning.sides import Piece
from ruleward.model.code import Difference
from ruleward.readers.code.words import folded

_MOST_UNITS = 200  # on each side, that are compared two by two


def cancel_moves(matches: Sequence[Match]) -> list[Difference]:
    """Takes moved facts out of the matches, and returns the moves between layers."""
    found = [move for match in matches for helper in match.inlined for move in _helper_move(match, helper)]
    targets = [match for match in matches if match.after][:_MOST_UNITS]
    for source in [match for match in matches if match.before][:_MOST_UNITS]:
        for target in targets:
            if source is target or not (source.was and target.now):
                continue
            if not (_related(source, target) or _hands_over(source, target)) or _are_twins(source, target):
                continue
            moved = cancel(source.before, target.after, moved=True)
            if sure := [pair for pair in moved if pair[0].weight == Weight.SURE]:
                source.shares_logic = target.shares_logic = True
                found += layer_change(source.was, target.now, sure[0])
    return found


def layer_change(was: Piece, now: Piece, facts: tuple[Fact, Fact] | None = None) -> Iterator[Difference]:
    if was.layer == now.layer or was.unit.kind != "function" or _class_is_renamed(was, now):
        return
    lines = [fact.source.line for fact in facts] if facts else [0, 0]
    old, new = [fact.source.quote for fact in facts] if facts else [was.unit.bare, now.unit.bare]
    before, after = f"{old} in the {was.layer} layer", f"{new} in the {now.layer} layer"
    spots = was.spot(lines[0]), now.spot(lines[1])
    yield Difference("layer", before, after, *spots, now.layer, risks_in(old, new), "logic")


def _helper_move(match: Match, helper: Piece) -> Iterator[Difference]:
    """A test or a formula that was extracted into another layer, or inlined from one."""
    decides = any(part.op in ("if", "bin") for part in helper.tree.walk())
    is_same = all(fact.weight < Weight.SURE for fact in [*match.before, *match.after])
    if match.was and match.now and helper.alone and decides and is_same:
        yield from layer_change(match.was, helper) if helper.is_new else layer_change(helper, match.now)


def _related(source: Match, target: Match) -> bool:
    """One of them is new or gone, or one calls the other."""
    one, other = source.piece, target.piece
    stay = [source.now is not None, target.was is not None]
    if one.unit.kind == other.unit.kind == "field" and any(stay):  # a field's rule holds for that field alone
        return not all(stay) and folded(one.unit.bare) == folded(other.unit.bare)
    if not all(stay):
        return True
    return other.unit.bare in {*one.names, one.unit.bare} or one.unit.bare in other.names


def _are_twins(source: Match, target: Match) -> bool:
    """The same edit in two units is no trade between them."""
    one, other = (
        [[fact.tree.form for fact in facts] for facts in (match.before, match.after)]
        for match in (source, target)
    )
    return one == other


def _hands_over(source: Match, target: Match) -> bool:
    """A test leaves one layer for another word for word, as when a controller's goes to a validator."""
    gone, come = (
        {fact.source.quote for fact in facts if fact.sort == "test" and not is_presence(fact.tree)}
        for facts in (source.before, target.after)
    )
    return source.piece.layer != target.piece.layer and bool(gone & come)


def _class_is_renamed(was: Piece, now: Piece) -> bool:
    stays = was.file.path == now.file.path and bool(was.unit.owner and now.unit.owner)
    return stays and all(unit.name != was.unit.owner for unit in now.file.module.units)
