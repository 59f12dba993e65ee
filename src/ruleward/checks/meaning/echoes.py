"""What the rest of a change says of one difference: a refactoring renames and moves, and leaves echoes elsewhere.

Each sign is about the difference's own names and text, so none grows with edits that have nothing to do with it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ruleward.checks.meaning.shapes import few, how_many
from ruleward.checks.meaning.sides import Side, tokens
from ruleward.model.words import singular
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import folded, words_of

_MOST_TOKENS = 40
_TELLING = 20  # characters; a shorter text is in any large change by chance
_NAMED = frozenset({"name", "local", "attr", "kw", "str"})
_NEGATIONS = frozenset("not no non never without except".split())


class Echoes:
    """Of one side of a change. `side` is 0 for the old one."""

    def __init__(self, sides: Sequence[Side], side: int) -> None:
        self._here, self._there = sides[side], sides[1 - side]

    def balance(self, trees: Iterable[Tree]) -> str:
        """How many of their tokens this side has more of. A refactoring only moves them about."""
        found = {token for tree in trees for token in islice(tokens(tree), _MOST_TOKENS)}
        return how_many([self.surplus(token) > 0 for token in found])

    def surplus(self, name: str) -> int:
        return self._here.tally[folded(name)] - self._there.tally[folded(name)]

    def text(self, quote: str) -> str:
        """Whether the other side has the same text, in this unit or another."""
        written = "".join(quote.split())
        here, there = (side.edited_text.count(written) for side in (self._here, self._there))
        if not (written and here):
            return "unseen"
        return "kept" if here <= there else "copied" if there and len(written) > _TELLING else "own"

    def definition(self, name: str) -> str:
        if not self._here.defines(name):
            return "undefined"
        return "shared" if self._there.defines(name) else "own"

    def callee(self, name: str) -> str:
        """The arguments of a function whose parameters change mostly follow suit."""
        here, there = (side.edited_parameters.get(folded(name)) for side in (self._here, self._there))
        if here is None or there is None:
            return "unedited" if here is there else "comes or goes"
        return "edited" if here == there else "takes others"


def of_renaming(was: Tree, now: Tree, sides: Sequence[Side]) -> Iterator[str]:
    """For a replacement: whether it only trades names, and how likely they are to stand for the same."""
    before, after = (Counter(_names(tree)) for tree in (was, now))
    gone, come = list(before - after), list(after - before)
    is_name_only = _outline(was) == _outline(now)
    yield f"names gone {min(len(gone), 2)} come {min(len(come), 2)}{' only' * is_name_only}"
    if not (gone and come):
        return
    kinship = _kinship(" ".join(gone), " ".join(come))
    yield from (f"names {kinship}", f"only names {kinship}" * is_name_only)
    if len(gone) == len(come) == 1:
        old, new = Echoes(sides, 0), Echoes(sides, 1)
        lost, gained = old.surplus(gone[0]), new.surplus(come[0])
        is_whole = not (sides[1].tally[folded(gone[0])] or sides[0].tally[folded(come[0])])
        extent = "throughout" if is_whole else "in places"
        yield f"traded {few(max(0, min(lost, gained)))} {extent}"
        yield from (f"traded {'evenly' if lost == gained else 'unevenly'}", f"traded {extent} {kinship}")
        yield f"definition {old.definition(gone[0])} for {new.definition(come[0])}"


def _kinship(old: str, new: str) -> str:
    from rapidfuzz.distance import Indel

    before, after = _stems(old), _stems(new)
    if not (before and after) or _NEGATIONS & (before ^ after):
        return "opposed" if before and after else "wordless"
    if before == after:
        return "of the same words"
    if before < after or after < before:
        return "lengthened" if before < after else "shortened"
    if (
        Indel.normalized_similarity(*("".join(sorted(rest)) for rest in (before - after, after - before)))
        > 0.75
    ):
        return "respelt"
    return "related" if before & after else "unrelated"


def _names(tree: Tree) -> Iterator[str]:
    parts = islice((part for part in tree.walk() if part.op in _NAMED), _MOST_TOKENS)
    return (part.quote if part.op == "local" else part.value[:200] for part in parts)


def _outline(tree: Tree) -> list[str]:
    """Its parts without their names, in an order that no name decides."""
    return sorted("" if part.op in _NAMED else part.op + part.value for part in tree.walk())


def _stems(text: str) -> set[str]:
    return set(map(singular, words_of(text)))
