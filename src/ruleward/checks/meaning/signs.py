"""What can be told about a difference: its shape, and the words in and around it.

`weights` is fitted to these. Fit it again after changing them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ruleward.checks.meaning import shapes, vocabulary
from ruleward.checks.meaning.alike import differences
from ruleward.checks.meaning.edits import Edit
from ruleward.checks.meaning.facts import Fact
from ruleward.checks.meaning.flow import Flow, Step
from ruleward.checks.meaning.paths import roughly
from ruleward.checks.meaning.sides import Pair, Side
from ruleward.model.code import Difference
from ruleward.readers.code.tree import Tree
from ruleward.readers.code.words import words_of

Places = dict[str, frozenset[str]]  # words, by where they stand

_NAMED = frozenset({"name", "local", "attr", "kw", "str", "param"})
_MOST_NAMES = 400
_MOST_GUARDED = 6
_STATEMENT_LINES = 30  # how far above a fact its statement may start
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
    words: dict[str, float]  # how much each counts: the more, the fewer others stand beside it


class _Steps:
    """The steps of one side, to be looked up."""

    def __init__(self, flow: Flow) -> None:
        steps = [step for step in flow.steps if step.role != "test"]
        self.forms = set(map(roughly, steps))
        self._lines = {step.source.line: step for step in steps}
        self._under: dict[int, list[Step]] = {}
        for step in steps:
            for condition, _ in step.under:
                self._under.setdefault(id(condition), []).append(step)

    def around(self, fact: Fact) -> Step | None:
        lines = range(fact.source.line, fact.source.line - _STATEMENT_LINES, -1)
        return next((self._lines[line] for line in lines if line in self._lines), None)

    def guarded_by(self, fact: Fact) -> list[Step]:
        return self._under.get(id(fact.source), [])[:_MOST_GUARDED] if fact.sort == "test" else []


class Scene:
    """One unit on both sides, as what its differences have around them.

    The size of the rest of the change is no sign, or a decision could hide in a large one.
    """

    def __init__(
        self, pair: Pair, sides: Sequence[Side], flows: Sequence[Flow], edits: Sequence[Edit]
    ) -> None:
        self._pair, self._sides, self._flows, self._edits = pair, sides, flows, edits

    def of_whole(self, found: Difference, origin: str) -> Signs:
        """For a difference that is no edit of one fact."""
        before, after = (_stems(text or "") for text in (found.before, found.after))
        way = "removed" if not found.after else "added" if not found.before else "replaced"
        places = {"changed": before ^ after, "quote": before | after}
        seen = [f"{origin} {found.kind} {way}", shapes.IN_PLACE]
        return self._signs(found, origin, seen, places)

    def of_edit(self, found: Difference, origin: str, edit: Edit) -> Signs:
        side = 0 if edit.is_loss else 1
        fact, was = edit[side] or edit.either, edit.before if edit.is_replacement else None
        way = "replaced" if was else (("removed", "added") if None in edit else ("leaves", "joins"))[side]
        step, guarded = self._steps[side].around(fact), self._steps[side].guarded_by(fact)
        seen = [*shapes.of_fact(fact, way, found, origin), f"{self._novelty(fact, side)} {way} {fact.sort}"]
        seen.append("in lambda" * bool(step and step.lambdas > 1))
        if fact.sort == "test":
            seen += [*shapes.of_test(fact, way, guarded), f"{way} over {self._age(guarded, side)} steps"]
        else:
            seen.append(f"in {step.role if step else 'head'}")
        parts = differences(was.tree, fact.tree)[:2] if was else []
        seen += [*shapes.of_replacement(was.tree, fact.tree, parts), *self._renames(parts)] if was else ()
        near = [step.source for step in guarded] or [test for test, _ in (step.under[-2:] if step else ())]
        changed = _words(old for old, _ in parts) ^ _words(new for _, new in parts)
        places = {
            "changed": changed if was else _words([fact.tree]),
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
        return Signs(frozenset(filter(None, [*seen, *unit_shapes])), _shares(places, unit_words))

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
            "body": _words([piece.tree]),
            "fresh": _stems(" ".join(sorted(before ^ after)[:_MOST_NAMES])),
        }
        return [*self._of_unit(), *_topics({"unit": places["unit"]})], _shares(places, {})

    def _of_unit(self) -> Iterator[str]:
        (was, now), piece = self._pair, self._pair.either
        lone = [(edit.either.sort, edit.is_loss) for edit in self._edits if None in edit]
        gone = sum(is_loss for _, is_loss in lone)
        yield f"file {piece.file.path.rpartition('.')[2].lower()}"
        yield f"{'new' if not was else 'old' if not now else 'changed'} {piece.unit.kind}"
        yield f"edits {_few(len(self._edits))}"
        yield f"gone {min(gone, 2)} come {min(len(lone) - gone, 2)}"
        yield f"size {_few(piece.tree.size // 40)}"
        yield from (
            f"{sort} comes and goes" for sort, is_loss in {*lone} if is_loss and (sort, False) in lone
        )
        yield "markup" * any(part.op == "markup" for part in piece.tree.walk())
        if was and now:
            old, new = (flow.parameters for flow in self._flows)
            yield "renamed" * (was.unit.bare != now.unit.bare)
            yield ("more parameters" if len(new) > len(old) else "other parameters") * (old != new)

    @cached_property
    def _steps(self) -> list[_Steps]:
        return list(map(_Steps, self._flows))

    def _age(self, steps: Sequence[Step], side: int) -> str:
        """A test that is put around steps changes when they happen. One that comes with its own may not."""
        known = [roughly(step) in self._steps[1 - side].forms for step in steps]
        return "no" if not known else "old" if all(known) else "some old" if any(known) else "new"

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


def _shares(places: Places, others: dict[str, float]) -> dict[str, float]:
    shares = dict(others)
    for words in places.values():
        for word in sorted(words):
            shares[word] = shares.get(word, 0) + _PLACE / (len(words) + 1) ** 0.5
    return shares


def _stems(text: str) -> frozenset[str]:
    return frozenset(_singular(word) for word in words_of(text) if len(word) > 1)


def _singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def _names(tree: Tree) -> Iterator[str]:
    return (
        part.quote if part.op == "local" else part.value[:200] for part in tree.walk() if part.op in _NAMED
    )


def _words(trees: Iterable[Tree]) -> frozenset[str]:
    return _stems(" ".join(name for tree in trees for name in islice(_names(tree), _MOST_NAMES)))


def _few(count: int) -> str:
    return str(count) if count < 3 else "few" if count < 5 else "several" if count < 10 else "many"
