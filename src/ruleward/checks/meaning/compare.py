"""Compares the two sides of a change.

`pairing` pairs the units. For each pair, `rewrite` undoes refactorings, `flow` collects facts, `edits` finds
those that differ, `weigh` says which seem to matter and `hints` which others may; `paths` compares conditions
and order. Where steps have another shape, `restate` allows a second try. `score` then tells the business from
the machinery, by the `signs` of each difference.
"""

from collections.abc import Mapping, Sequence

from ruleward.checks.meaning.match import Match
from ruleward.checks.meaning.moves import cancel_moves, layer_change
from ruleward.checks.meaning.pairing import pair_up
from ruleward.checks.meaning.parameters import reordered
from ruleward.checks.meaning.score import Candidate, settle
from ruleward.checks.meaning.sides import File, Pair, Piece, Side
from ruleward.model.code import Comparison, Difference, Unread, code_language
from ruleward.model.errors import Unreadable
from ruleward.readers.code.module import read_module
from ruleward.readers.code.scan import is_generated


def read_change(_: bytes, includes: Mapping[str, bytes]) -> Comparison:
    """`compare` as a reader, so that it is cached. Each name is a path after "-" for the old side or "+"."""
    old, new = ({name[1:]: data for name, data in includes.items() if name[0] == sign} for sign in "-+")
    return compare(old, new)


def compare(before: Mapping[str, bytes], after: Mapping[str, bytes]) -> Comparison:
    """The differences in logic between two versions of some files, which are given by path."""
    units, moves, unread = candidates(before, after)
    found = [difference for unit in units for difference in settle(unit)]
    return Comparison(tuple(dict.fromkeys([*moves, *found])), unread)


def candidates(
    before: Mapping[str, bytes], after: Mapping[str, bytes]
) -> tuple[list[list[Candidate]], list[Difference], tuple[Unread, ...]]:
    """What is still to be scored, unit by unit; the moves of logic and of parameters; and what could not be read."""
    old, new, unread = _sides(before, after)
    pairs, moved = pair_up(old, new)
    matches = _matches(pairs, old, new)
    moves = cancel_moves(matches)
    moves += (move for was, now in [*moved, *pairs] if was and now for move in layer_change(was, now))
    moves += (move for was, now in pairs if was and now for move in reordered(was, now, old, new))
    return [match.candidates() for match in matches], moves, unread


def _sides(before: Mapping[str, bytes], after: Mapping[str, bytes]) -> tuple[Side, Side, tuple[Unread, ...]]:
    old, new, unread = [], [], []
    # A header that the change itself adds does not excuse a file.
    for path in sorted(path for path, data in {**after, **before}.items() if not is_generated(data)):
        try:
            now = _read(path, after)
        except Unreadable as refusal:
            unread.append(Unread(path, refusal.line, refusal.cause, refusal.fix))
            continue
        try:
            old += _read(path, before)
        except Unreadable as refusal:  # this change repairs it, or removes it
            cause = f"the old version cannot be read: {refusal.cause}"
            unread.append(Unread(path, 1, cause, "Read this file's change yourself.", partly=True))
            continue
        new += now
        if line := sum(file.module.broken_at for file in now):
            fix = "Correct the syntax there, or read that part of the change yourself."
            unread.append(Unread(path, line, "part of the file does not parse", fix, partly=True))
    return Side(old), Side(new), tuple(unread)


def _read(path: str, files: Mapping[str, bytes]) -> list[File]:
    return [File(path, read_module(files[path], code_language(path) or ""))] if path in files else []


def _matches(pairs: Sequence[Pair], old: Side, new: Side) -> list[Match]:
    """Callers come first: a function that has been put in where it is called is not compared again."""
    matches: list[Match] = []
    inlined: set[Piece] = set()
    called = {name for pair in pairs if pair.either.alone for name in pair.either.names}
    for pair in sorted(pairs, key=lambda pair: (pair.either.alone, pair.either.unit.bare in called)):
        if pair.either.changed or (pair.either.alone and pair.either not in inlined):
            matches.append(_match(pair, old, new))
            inlined.update(matches[-1].inlined)
    return matches


def _match(pair: Pair, old: Side, new: Side) -> Match:
    """Code may have given way to a call of a function that was there all along, or the reverse."""
    match = Match(pair, old, new)
    if pair.was and pair.now and (match.before or match.after or _trades_a_loop(pair.was, pair.now)):
        match = _reshaped(match, pair.was, pair.now, old, new)
    if pair.was and pair.now and any(fact.sort != "value" for fact in [*match.before, *match.after]):
        was, now = set(pair.was.names), set(pair.now.names)
        borrowed = [name for name in was - now if old.function(pair.was, name, borrowed=True)]
        borrowed += [name for name in now - was if new.function(pair.now, name, borrowed=True)]
        other = Match(pair, old, new, frozenset(borrowed)) if borrowed else None
        if other and other.is_unchanged:
            return other
    return match


def _reshaped(match: Match, was: Piece, now: Piece, old: Side, new: Side) -> Match:
    """Steps may have been put in another shape. If so, restating them leaves less that differs."""
    if not any(_growth(was, now).values()):
        return match
    is_traded = _trades_a_loop(was, now)
    was, now = was.restated(), now.restated()
    other = Match(Pair(was, now), old, new)
    is_piped = is_traded and not _growth(was, now)["loop"]
    savings = len(match.before) - len(other.before), len(match.after) - len(other.after)
    is_closer = min(savings) >= 0 and max(savings) > 0 and bool(match.before and match.after)
    return other if is_piped or is_closer or (other.is_unchanged and not match.is_unchanged) else match


def _trades_a_loop(was: Piece, now: Piece) -> bool:
    """A loop and a pipeline can have the same facts, and yet do something else with them."""
    growth = _growth(was, now)
    return growth["loop"] * growth["lambda"] < 0


def _growth(was: Piece, now: Piece) -> dict[str, int]:
    return {op: now.features[op] - was.features[op] for op in ("if", "loop", "cond", "lambda", "index")}
