"""Which argument of a call goes to which parameter, whether by its place, its name or an options object."""

from collections.abc import Callable, Iterator, Sequence

from ruleward.checks.meaning.alike import alike, given_to
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded


class Calls:
    """The calls that the other side makes, as they are written."""

    def __init__(self, other: Tree) -> None:
        calls = [part for part in other.walk() if part.op == "call" and part.size > 2]
        self._forms = {call.form for call in calls}
        self._like = {(call.last, len(_spread(call).kids)): call for call in calls}

    def aligned(self, call: Tree, parameters_of: Callable[[str], Sequence[str]]) -> Tree:
        """Where the other side hands as many over in another way: with a name for each, if that is known."""
        spread = _spread(call)
        there = self._like.get((call.last, len(spread.kids)))
        if there is None or call.form in self._forms:
            return call
        if _by_place(call) == _by_place(there) and _key(call) != _key(there):
            return call
        parameters, places = parameters_of(call.last), _by_place(spread)
        names = {kid.value for side in (spread, _spread(there)) for kid in side.kids if kid.op == "kw"}
        if len(places) > len(parameters) or not names <= {*parameters}:
            return spread if len(_by_place(there)) > len(_by_place(call)) else call
        kids = list(spread.kids)
        for name, at in zip(parameters, places, strict=False):
            kids[at] = Tree("kw", name, [kids[at]], kids[at].at)
        return call.with_kids(kids)


def traded(old: Sequence[Tree], new: Sequence[Tree]) -> Iterator[tuple[Tree, Tree]]:
    """Calls that are handed the same values as before, for other parameters."""
    spread = (map(_spread, calls) for calls in (old, new))
    before, after = ({call.form: call for call in calls if len(call.kids) > 2} for calls in spread)
    fresh = {_key(call): call for form, call in after.items() if form not in before}
    for was in (call for form, call in before.items() if form not in after):
        now = fresh.get(_key(was))
        if now and not _is_renamed(was, now) and not alike(was, now.with_kids([was.kids[0], *now.kids[1:]])):
            yield was, now


def _is_renamed(was: Tree, now: Tree) -> bool:
    before, after = ({kid.value for kid in call.kids if kid.op == "kw"} for call in (was, now))
    return bool(before - after and after - before)


def _key(call: Tree) -> tuple[str, ...]:
    return folded(call.last), *sorted(value.form for value in given_to(call))


def _by_place(call: Tree) -> list[int]:
    return [at for at, kid in enumerate(call.kids) if at and kid.op != "kw"]


def _spread(call: Tree) -> Tree:
    """`f(a, {b: 1})` as `f(a, b=1)`."""
    last = call.kids[-1]
    is_options = last.op == "map" and last.kids and all(kid.op == "kw" for kid in last.kids)
    return call.with_kids([*call.kids[:-1], *last.kids]) if is_options else call
