"""Parameters that trade places in a definition, while a call hands its arguments over as before."""

from collections.abc import Iterator

from ruleward.checks.meaning.risks import risks_in
from ruleward.checks.meaning.sides import Piece, Side
from ruleward.checks.meaning.vocabulary import terms
from ruleward.checks.meaning.weigh import standing_in
from ruleward.model.code import Difference


def reordered(was: Piece, now: Piece, old: Side, new: Side) -> Iterator[Difference]:
    """Callers outside the changed files are not in sight, so it takes one inside them."""
    before, after = _parameters(was), _parameters(now)
    if before == after or sorted(before) != sorted(after):
        return
    moved = [at for at, name in enumerate(before) if name != after[at]]
    kept = _calls(was, old) & _calls(now, new)
    if any(len({given[at] if at < len(given) else "" for at in moved}) > 1 for _, given in kept):
        texts = [f"{now.unit.bare}({', '.join(names)})" for names in (before, after)]
        yield Difference(
            kind="order",
            before=texts[0],
            after=f"{texts[1]} (called as before)",
            old=was.spot(),
            new=now.spot(),
            layer=now.layer,
            risks=risks_in(texts[1]),
            standing=standing_in(terms(texts[1]), now),
        )


def _parameters(piece: Piece) -> list[str]:
    """None where one is picked out of an object, as then they do not line up with the arguments."""
    return [] if any(kid.is_destructured for kid in piece.tree.parameters) else piece.tree.parameter_names


def _calls(function: Piece, side: Side) -> set[tuple[str, tuple[str, ...]]]:
    """Each caller, with what it hands over by place."""
    name, parameters = function.unit.bare, _parameters(function)
    callers = (piece for piece in side.pieces if name.encode() in piece.unit.text)
    return {
        (caller.unit.name, tuple(kid.form for kid in part.kids[1:] if kid.op != "kw"))
        for caller in callers
        if side.parameters(caller, name) == parameters
        for part in caller.tree.walk()
        if part.op == "call" and part.last == name and len(part.kids) <= len(parameters) + 1
    }
