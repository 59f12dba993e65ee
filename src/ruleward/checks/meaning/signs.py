"""What can be told about a difference: its shape, and the words in and around it.

`weights` is fitted to these. Fit it again after changing them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ruleward.checks.meaning import shapes, vocabulary
from ruleward.checks.meaning.alike import callees, differences
from ruleward.checks.meaning.echoes import Echoes, of_renaming
from ruleward.checks.meaning.edits import Edit
from ruleward.checks.meaning.facts import Fact
from ruleward.checks.meaning.flow import Flow
from ruleward.checks.meaning.sides import Pair, Piece, Side, tokens
from ruleward.checks.meaning.usage import Usage
from ruleward.model.code import Difference
from ruleward.model.words import singular
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import words_of

Places = dict[str, frozenset[str]]  # words, by where they stand

_NAMED = frozenset({"name", "local", "attr", "kw", "str", "param"})
_MOST_NAMES = 400
_PLACE = 0.7  # what the words of one place count for
_TOPICS = {
    "money": vocabulary.MONEY,
    "permission": vocabulary.PERMISSION,
    "tenancy": vocabulary.TENANCY,
    "status": vocabulary.STATUS,
    "business": vocabulary.BUSINESS,
    "machinery": vocabulary.TECHNICAL,
    "wording": vocabulary.WORDING,
    "checks": vocabulary.CHECKS,
    "effects": vocabulary.EFFECTS,
}


class Signs(NamedTuple):
    shapes: frozenset[str]
    # How much each word counts: the more, the fewer others stand beside it.
    words: dict[str, float]  # of the difference and its statement
    around: dict[str, float]  # of its function, class and path


class Scene:
    """One unit on both sides, as what its differences have around them.

    The size of the rest of the change is no sign, or a decision could hide in a large one.
    """

    def __init__(
        self, pair: Pair, sides: Sequence[Side], flows: Sequence[Flow], edits: Sequence[Edit]
    ) -> None:
        self._pair, self._sides, self._flows, self._edits = pair, sides, flows, edits
        self._echoes = Echoes(sides, 0), Echoes(sides, 1)

    def of_whole(self, found: Difference, origin: str) -> Signs:
        """For a difference that is no edit of one fact."""
        before, after = (_stems(text or "") for text in (found.before, found.after))
        way = "removed" if not found.after else "added" if not found.before else "replaced"
        places = {"changed": before ^ after, "quote": before | after}
        seen = [f"{origin} {found.kind} {way}", "in place"]
        seen += [f"{origin} of {'the same' if before == after else 'other'} words"]
        return self._signs(found, origin, seen, places)

    def of_edit(self, found: Difference, origin: str, edit: Edit) -> Signs:
        side = 0 if edit.is_loss else 1
        fact, was = edit[side] or edit.either, edit.before if edit.is_replacement else None
        way = "replaced" if was else (("removed", "added") if None in edit else ("leaves", "joins"))[side]
        step, guarded = self._usages[side].around(fact), self._usages[side].guarded_by(fact)
        parts = differences(was.tree, fact.tree)[:2] if was else []
        seen = [*shapes.of_fact(fact, way, found, origin), *self._setting(fact, way, side)]
        seen += [*shapes.of_replacement(was.tree, fact.tree, parts), *self._renames(parts)] if was else ()
        seen += of_renaming(was.tree, fact.tree, self._sides) if was else ()
        seen += self._echoed(edit, way)
        edited = {"gone": [old for old, _ in parts], "come": [new for _, new in parts]}
        for role, trees in edited.items() if was else [("lone", [fact.tree])]:
            at = side if role == "lone" else role == "come"
            balance = self._echoes[at].balance(trees)
            seen += [f"{role} {balance}", f"{role} {balance} {fact.sort} {way}"]
            known = self._bodies[not at]
            seen += [f"{role} with {shapes.how_many([it not in known for it in _words(trees)])} new words"]
        near = [step.source for step in guarded] or [test for test, _ in (step.under[-2:] if step else ())]
        places = {
            "changed": _words(edited["gone"]) ^ _words(edited["come"]) if was else _words([fact.tree]),
            "quote": _stems(f"{fact.source.quote} {was.source.quote if was else ''}"),
            "slot": _stems(f"{fact.slot} {fact.tree.last}"),
            "guarded": _stems(" ".join(tree.quote for tree in near)),
            "statement": _stems(step.source.quote if step else ""),
        }
        return self._signs(found, origin, seen, places)

    def _signs(self, found: Difference, origin: str, seen: list[str], places: Places) -> Signs:
        unit_shapes, unit_words = self._unit
        seen += [f"from {origin}", f"kind {found.kind}", f"layer {found.layer}", f"seems {found.standing}"]
        seen += _topics({place: places[place] for place in places if place != "statement"})
        return Signs(frozenset(filter(None, [*seen, *unit_shapes])), _shares(places), unit_words)

    @cached_property
    def _unit(self) -> tuple[list[str], dict[str, float]]:
        piece = self._pair.either
        folders, _, name = piece.file.path.rpartition("/")
        before, after = (set(_names(side.tree)) if side else set() for side in self._pair)
        places = {
            "unit": _stems(piece.unit.bare),
            "class": _stems(piece.unit.owner),
            "file": _stems(name.rpartition(".")[0]),
            "folder": _stems(folders),
            "body": self._bodies[self._pair.now is not None],
            "fresh": _stems(" ".join(sorted(before ^ after)[:_MOST_NAMES])),
        }
        return [*self._of_unit(), *_topics({"unit": places["unit"]})], _shares(places)

    def _of_unit(self) -> Iterator[str]:
        (was, now), piece = self._pair, self._pair.either
        lone = [(edit.either.sort, edit.is_loss) for edit in self._edits if None in edit]
        gone = sum(is_loss for _, is_loss in lone)
        yield f"file {piece.file.path.rpartition('.')[2].lower()}"
        yield f"{'new' if not was else 'old' if not now else 'changed'} {piece.unit.kind}"
        yield f"edits {shapes.few(len(self._edits))}"
        yield f"gone {min(gone, 2)} come {min(len(lone) - gone, 2)}"
        yield f"size {shapes.few(piece.tree.size // 40)}"
        yield from (
            f"{sort} comes and goes" for sort, is_loss in {*lone} if is_loss and (sort, False) in lone
        )
        yield "markup" * any(part.op == "markup" for part in piece.tree.walk())
        if not (was and now):
            yield from self._of_lone_unit()
        else:
            old, new = (flow.parameters for flow in self._flows)
            yield "renamed" * (was.unit.bare != now.unit.bare)
            yield ("more parameters" if len(new) > len(old) else "other parameters") * (old != new)
            yield from self._of_trade(was, now)

    def _of_trade(self, *pieces: Piece) -> Iterator[str]:
        """What the unit loses and gains, and whether that has only moved from or to another."""
        counts = [Counter(tokens(piece.tree)) for piece in pieces]
        for side, way in enumerate(("loses", "gains")):
            echoes, own = self._echoes[side], counts[side] - counts[1 - side]
            names = set(pieces[side].names) - set(pieces[1 - side].names)
            yield f"{way} {shapes.how_many([echoes.surplus(it) > 0 for it in own]) if own else 'nothing'}"
            called = callees(pieces[side].tree) - callees(pieces[1 - side].tree)
            yield f"{way} callees {min(len(called), 3)}"
            yield f"{way} a definition" * any(echoes.definition(name) == "own" for name in names)

    def _of_lone_unit(self) -> Iterator[str]:
        """One that nothing else names, and no decorator registers, may be dead."""
        piece = self._pair.either
        age, unit = "new" if piece.is_new else "old", piece.unit
        is_used = self._sides[piece.is_new].mentions(unit.bare) > 1
        is_marked = any(kid.op == "mark" for kid in piece.tree.kids)
        yield f"{age} {'used' if is_used else 'unused'} {'marked' if is_marked else 'unmarked'}"
        yield f"{age} private" * (unit.bare.startswith("_") or b"private " in unit.text[:200])
        yield f"{age} file" * (piece.file.path not in self._sides[not piece.is_new].paths)

    @cached_property
    def _bodies(self) -> list[frozenset[str]]:
        return [_words([piece.tree] if piece else []) for piece in self._pair]

    @cached_property
    def _usages(self) -> list[Usage]:
        return list(map(Usage, self._flows))

    def _setting(self, fact: Fact, way: str, side: int) -> Iterator[str]:
        here, there = self._usages[side], self._usages[1 - side]
        step, guarded = here.around(fact), here.guarded_by(fact)
        yield f"{self._novelty(fact, side)} {way} {fact.sort}"
        if step:
            yield from shapes.of_step(step, here)
            yield f"{fact.sort} {way} in {'old' if there.takes(step) else 'new'} step"
        if fact.sort != "test":
            yield f"in {step.role if step else 'head'}"
            return
        yield from (*shapes.of_test(fact, way, guarded), *shapes.of_presence(fact, way, here, there))
        # A test that is put around steps changes when they happen. One that comes with its own may not.
        yield f"{way} over {shapes.how_many(list(map(there.takes, guarded))) if guarded else 'no'} old steps"

    def _echoed(self, edit: Edit, way: str) -> Iterator[str]:
        for fact, echoes, age in zip(edit, self._echoes, ("old", "new"), strict=True):
            if fact and not fact.is_absent:
                text = echoes.text(fact.tree.quote)
                yield from (f"{age} text {text}", f"{age} text {text} {fact.sort} {way}")
                callee = fact.slot.rpartition("/")[0] or (fact.tree.last if fact.tree.op == "call" else "")
                yield f"callee {echoes.callee(callee)} {fact.sort}" * bool(callee)

    def _renames(self, parts: Iterable[tuple[Tree, Tree]]) -> Iterator[str]:
        """A name that vanishes for one that was not there has likely been renamed in another file."""
        old, new = self._sides
        for was, now in parts:
            yield "same words" * (_words([was]) == _words([now]))
            if was.last and now.last and was.last != now.last:
                fate = "stays" if new.mentions(was.last) else "gone"
                yield f"name {fate} for {'known' if old.mentions(now.last) else 'new'}"

    def _novelty(self, fact: Fact, side: int) -> str:
        names = filter(str.isidentifier, islice(_names(fact.tree), 8))
        return "known" if all(map(self._sides[1 - side].mentions, names)) else "unknown"


def _topics(places: Places) -> list[str]:
    return [f"{topic} in {at}" for at in places for topic, table in _TOPICS.items() if table & places[at]]


def _shares(places: Places) -> dict[str, float]:
    shares: dict[str, float] = {}
    for words in places.values():
        for word in sorted(words):
            shares[word] = shares.get(word, 0) + _PLACE / (len(words) + 1) ** 0.5
    return shares


def _stems(text: str) -> frozenset[str]:
    return frozenset(singular(word) for word in words_of(text) if len(word) > 1)


def _names(tree: Tree) -> Iterator[str]:
    return (
        part.quote if part.op == "local" else part.value[:200] for part in tree.walk() if part.op in _NAMED
    )


def _words(trees: Iterable[Tree]) -> frozenset[str]:
    return _stems(" ".join(name for tree in trees for name in islice(_names(tree), _MOST_NAMES)))
