"""Which unit of a change became which, and which names were renamed with them."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from ruleward.checks.meaning.nuances import NOT_IN_TREES
from ruleward.checks.meaning.sides import File, Pair, Piece, Side
from ruleward.readers.code.module import Unit
from ruleward.readers.code.reader import value_of
from ruleward.readers.code.tree import NOTHING, Tree
from ruleward.readers.code.words import folded, words_of

_MOST_COMPARED = 10_000  # pairs of units, when looking for the ones that were renamed
_ALIKE = 0.6


def pair_up(old: Side, new: Side) -> tuple[list[Pair], list[Pair]]:
    """The units that changed, with None for a missing side; and those that only moved to another file."""
    before, after = list(old.pieces), list(new.pieces)
    _match(before, after, lambda piece: (piece.file.path, piece.unit.name, piece.unit.text))
    staying = {*map(_place, before)} & {*map(_place, after)}
    moved = _match(before, after, lambda piece: piece if _place(piece) in staying else _wording(piece))
    before, after = _merged(before), _merged(after)
    old.edited, new.edited = list(before), list(after)
    pairs = _match(
        before, after, lambda piece: (piece.file.path, piece.unit.name, _family(piece), _arity(piece))
    )
    pairs += _match(before, after, lambda piece: (piece.file.path, piece.unit.name, _family(piece)))
    pairs += _match(before, after, lambda piece: (piece.unit.name, _family(piece)))
    renamed = _by_likeness(before, after, pairs)
    for was, now in [*pairs, *renamed]:
        assert was and now
        was.changed = now.changed = _gist(was.unit) != _gist(now.unit)
    old.renames, new.renames = _renames(pairs, renamed, new)
    for pieces, other in ((before, new), (after, old)):
        enums = {piece.unit.enum for piece in other.pieces}
        classes = {(piece.file.path, piece.unit.name) for piece in other.pieces if piece.unit.kind == "class"}
        for piece in pieces:
            path, unit = piece.file.path, piece.unit
            # The top of a file is like a function that gains or loses a step.
            piece.changed = unit.kind == "statement" and path in other.paths and piece.layer != "sql"
            piece.alone, piece.is_new = not piece.changed, other is old
            piece.with_its_enum = unit.enum not in enums
            piece.joins_a_class = (path, unit.name.partition(".")[0]) in classes
    return [
        *pairs,
        *renamed,
        *(Pair(piece, None) for piece in before),
        *(Pair(None, piece) for piece in after),
    ], moved


def _place(piece: Piece) -> Hashable:
    """A field that is still in its place has not moved, though another class may now have its like."""
    return (piece.file.path, piece.unit.name) if piece.unit.kind == "field" else piece


def _wording(piece: Piece) -> Hashable:
    return piece.unit.bare, piece.unit.text


def _gist(unit: Unit) -> tuple[str | int, ...]:
    return unit.tree.form, *map(unit.text.count, NOT_IN_TREES)


def _match(before: list[Piece], after: list[Piece], key: Callable[[Piece], Hashable]) -> list[Pair]:
    """Takes the pieces that share a key out of both lists."""
    waiting: dict[Hashable, list[Piece]] = {}
    for piece in reversed(after):
        waiting.setdefault(key(piece), []).append(piece)
    pairs = [Pair(piece, found.pop()) for piece in before if (found := waiting.get(key(piece)))]
    _remove(pairs, before, after)
    return pairs


def _remove(pairs: Sequence[Pair], *lists: list[Piece]) -> None:
    taken = {piece for pair in pairs for piece in pair}
    for pieces in lists:
        pieces[:] = [piece for piece in pieces if piece not in taken]


def _merged(pieces: list[Piece]) -> list[Piece]:
    """Statements have no names to be matched by, so the changed ones of a file or class are one unit."""
    loose: dict[tuple[File, str], list[Unit]] = {}
    for piece in pieces:
        if piece.unit.kind == "statement":
            loose.setdefault((piece.file, piece.unit.name), []).append(piece.unit)
    merged = [Piece(file, _joined(units)) for (file, _), units in loose.items()]
    return [*(piece for piece in pieces if piece.unit.kind != "statement"), *merged]


def _joined(units: list[Unit]) -> Unit:
    lines = units[0].line, units[-1].end_line
    return Unit(
        units[0].name, "statement", lines, b"", lambda: Tree("block", "", [unit.tree for unit in units])
    )


def _family(piece: Piece) -> str:
    return {"constant": "field", "enum": "class"}.get(piece.unit.kind, piece.unit.kind)


def _arity(piece: Piece) -> int:
    """Tells overloads apart."""
    return piece.unit.text.partition(b"{")[0].count(b",") if piece.unit.kind == "function" else 0


def _by_likeness(before: list[Piece], after: list[Piece], pairs: list[Pair]) -> list[Pair]:
    """Pairs the units that were renamed, or moved to another class."""
    if len(before) * len(after) > _MOST_COMPARED:
        moved = _match(before, after, lambda piece: (piece.unit.bare, _family(piece)))
        return moved + _match(before, after, _nameless)
    swaps = _swaps(pairs) if before and after else Counter()
    scored = [
        (score, -first, -second)
        for first, was in enumerate(before)
        for second, now in enumerate(after)
        if _family(was) == _family(now) and (score := _likeness(was, now, swaps)) >= _ALIKE
    ]
    found: list[Pair] = []
    taken: set[Piece | None] = set()
    for _, first, second in sorted(scored, reverse=True):
        if taken.isdisjoint(pair := Pair(before[-first], after[-second])):
            found.append(pair)
            taken.update(pair)
    _remove(found, before, after)
    return found


def _nameless(piece: Piece) -> Hashable:
    unit = piece.unit
    return unit.text.replace(unit.bare.encode(), b"", 1) if unit.kind == "function" else piece


def _likeness(was: Piece, now: Piece, swaps: Counter[tuple[str, str]]) -> float:
    names = was.unit.bare, now.unit.bare
    hint = (folded(names[0]) == folded(names[1])) + bool(swaps[names])
    if was.unit.enum or now.unit.enum:  # a member is known by its value, or by standing where the other did
        values = value_of(was.unit), value_of(now.unit)
        kept = values[0].form == values[1].form and (values[0].op == "str" or hint)
        is_renamed = _is_respelt(*names) or (hint and _is_lengthened(*names))
        kept = kept or (values[0].op != "num" and is_renamed)
        return float(
            bool(was.unit.enum and now.unit.enum and kept and (was.unit.enum == now.unit.enum or hint))
        )
    if was.unit.kind == "class" or _family(was) == "field":
        return hint or float(was.unit.text.replace(names[0].encode(), names[1].encode()) == now.unit.text)
    shared = (was.features & now.features).total()
    likeness = 2 * shared / max(1, was.features.total() + now.features.total())
    # A small function is like too many others to be told by its shape.
    return hint / 2 + (likeness if shared > 8 or likeness == 1 else likeness / 2)


def _is_respelt(old: str, new: str) -> bool:
    """`CANCELED` for `CANCELLED`, but not `UNPAID` for `PAID`, `EMPLOYER` for `EMPLOYEE` or `TIER_3` for `TIER_2`."""
    from rapidfuzz.distance import Indel

    before, after = ([*words_of(name), *filter(str.isdigit, name)] for name in (old, new))
    return len(before) == len(after) > 0 and all(
        (was[:3], was[-1]) == (now[:3], now[-1]) and Indel.normalized_similarity(was, now) > 0.89
        for was, now in zip(before, after, strict=True)
    )


def _is_lengthened(old: str, new: str) -> bool:
    """`SURVEY_OPEN` for `SURVEY`. A word in front may say the opposite: `NOT_PAID`."""
    short, long = sorted((words_of(old), words_of(new)), key=len)
    return bool(short) and short == long[:-1]


def _swaps(pairs: Sequence[Pair]) -> Counter[tuple[str, str]]:
    """How often one name stands where another stood."""
    swaps: Counter[tuple[str, str]] = Counter()
    for was, now in pairs:
        if was and now:
            shared = set(was.names) & set(now.names)
            gone, fresh = ([name for name in side.names if name not in shared] for side in (was, now))
            swaps.update(zip(gone, fresh, strict=True) if len(gone) == len(fresh) else ())
    return swaps


def _renames(
    pairs: Sequence[Pair], renamed: Sequence[Pair], new: Side
) -> tuple[dict[str, str], dict[str, str]]:
    """A name is renamed if its definition is, and another takes its place throughout the change.

    Where one name has become several, the new side takes them all as one again.
    """
    both = [(was, now) for was, now in [*pairs, *renamed] if was and now]
    found = [
        (was.unit.bare, now.unit.bare)
        for was, now in both
        if was.unit.bare != now.unit.bare and not _is_named_query(now)
    ]
    latest = dict(found)
    merged = {now: latest[was] for was, now in found if now != latest[was] and not new.defines(was)}
    if swaps := _swaps([*pairs, *renamed]):
        defined = {name for was, _ in both for name in _defined(was.tree)}
        before, after = ({name for pair in both for name in pair[side].names} for side in (0, 1))
        commonest_last = sorted(swaps, key=swaps.__getitem__)
        found[:0] = [
            (was, now) for was, now in commonest_last if was in defined - after and now not in before
        ]
    return {was: now for was, now in found if not new.defines(was)}, merged


def _is_named_query(piece: Piece) -> bool:
    """Spring Data derives a query from the name of a method that has no body, so another name is another query."""
    is_bare = piece.tree.op == "lambda" and all(
        kid.op == "param" or kid is NOTHING for kid in piece.tree.kids
    )
    return is_bare and piece.file.path.endswith("Repository.java") and "By" in piece.unit.bare


def _defined(tree: Tree) -> list[str]:
    """A function's parameters, which callers may name, and the fields that it sets on its own object."""
    targets = [part.kids[0] for part in tree.walk() if part.op == "assign"]
    fields = [target.value for target in targets if target.op == "attr" and target.kids[0].value == "this"]
    return [*fields, *tree.parameter_names]
