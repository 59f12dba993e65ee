"""One unit on both sides of a change, and how its logic differs."""

from collections.abc import Iterator, Sequence

from ruleward.checks.meaning.alike import differences
from ruleward.checks.meaning.declared import overriding
from ruleward.checks.meaning.edits import Edit, cancel, edits
from ruleward.checks.meaning.facts import Fact, Weight, verb_of
from ruleward.checks.meaning.flow import Flow
from ruleward.checks.meaning.hints import Hints
from ruleward.checks.meaning.paths import rerouted
from ruleward.checks.meaning.rewrite import Rewriter
from ruleward.checks.meaning.risks import risks_in
from ruleward.checks.meaning.score import Candidate
from ruleward.checks.meaning.sides import Pair, Piece, Side
from ruleward.checks.meaning.signs import Scene
from ruleward.checks.meaning.vocabulary import EFFECTS, terms
from ruleward.checks.meaning.weigh import kind_of, member_kind, standing_in, standing_of
from ruleward.model.code import Difference, Kind, Standing
from ruleward.readers.code.reader import dotted, value_of
from ruleward.readers.code.tree import LITERALS, NOTHING

_GUARD_LINES = 6  # how far below its test the outcome of a guard may stand


class Match:
    def __init__(self, pair: Pair, old: Side, new: Side, borrowed: frozenset[str] = frozenset()) -> None:
        (self.was, self.now), self.piece = pair, pair.either
        self.inlined: list[Piece] = []
        self._sides = old, new
        self._old = self._flow(pair.was, pair.now, old, borrowed)
        self._new = self._flow(pair.now, pair.was, new, borrowed)
        # The facts that only one side has. Those that turn up in another unit are taken out too.
        self.before, self.after = list(self._old.facts), list(self._new.facts)
        self._kept = cancel(self.before, self.after)
        self.shares_logic = False

    @property
    def is_unchanged(self) -> bool:
        """Whether nothing but hints is left."""
        changed, _ = edits(list(self.before), list(self.after), self._kept)
        return not any(standing_of(edit, self.piece) for edit in changed) and not any(self._rerouted())

    def candidates(self) -> list[Candidate]:
        changed, repeats = edits(list(self.before), list(self.after), self._kept)
        changed += _hinted(self._old.on_failure, self._new.on_failure)
        changed += (edit for edit in _hinted(self._old.ranges, self._new.ranges) if edit.is_replacement)
        scene = Scene(Pair(self.was, self.now), self._sides, (self._old, self._new), changed)
        weighed = [(edit, standing_of(edit, self.piece)) for edit in changed]
        guards = [edit for edit, standing in weighed if standing and _is_whole_guard(edit)]
        offered = [(edit, standing, "edit" if standing else "hint") for edit, standing in weighed]
        offered += [
            (edit, standing_of(edit, self.piece), "repeat")
            for edit in repeats
            if edit.either.sort != "call" or verb_of(edit.either.tree) in EFFECTS
        ]
        hints, found = Hints(self.piece, [*changed, *repeats]), []
        for edit, standing, origin in offered:
            if (origin == "edit" or edit in hints) and not _follows(edit, guards):
                difference = self._edited(edit, standing or "logic")
                found.append(Candidate(difference, scene.of_edit(difference, origin, edit), origin != "edit"))
        is_explained = any(item.seems_to_decide for item in found)
        if self.was and self.now and not self.shares_logic:
            found += (Candidate(item, scene.of_whole(item, "route")) for item in self._rerouted(is_explained))
        found += (Candidate(item, scene.of_whole(item, "member")) for item in self._member())
        found += () if found or self.shares_logic else self._override(scene)
        is_alone = len({item.difference[1:3] for item in found if not item.is_hint}) == 1
        return [item._replace(is_alone=is_alone) for item in found]

    def _flow(self, piece: Piece | None, other: Piece | None, side: Side, borrowed: frozenset[str]) -> Flow:
        if piece is None or (piece.alone and _is_data(piece)):  # that counts where it is read
            return Flow(NOTHING, "")
        rewriter = Rewriter(side, other.tree if other else NOTHING, borrowed)
        tree = rewriter.unit(piece)
        self.inlined += rewriter.inlined
        return Flow(tree, piece.unit.kind if piece.unit.kind in ("constant", "field") else "")

    def _edited(self, edit: Edit, standing: Standing) -> Difference:
        texts = _quotes(edit)
        enum = self.piece.unit.enum
        kind = member_kind(enum) if enum and edit.either.tree.op == "str" else kind_of(edit)
        found = self._difference(kind, texts, [fact.source.line if fact else 0 for fact in edit], standing)
        entry = _entry(edit, self.piece)
        old, new = (spot and spot._replace(entry=entry) for spot in (found.old, found.new))
        layer = "sql" if edit.either.in_sql else found.layer
        return found._replace(old=old, new=new, layer=layer, unless=_same_if(edit))

    def _rerouted(self, is_explained: bool = False) -> Iterator[Difference]:
        same = {now.tree.form: was.tree.form for was, now in self._kept if now.sort == "test"}
        for found in rerouted(self._old, self._new, same, is_explained):
            standing = standing_in(terms(f"{found.before} {found.after}"), self.piece)
            yield self._difference(found.kind, found[1:3], found[3:], standing)

    def _member(self) -> Iterator[Difference]:
        unit = self.piece.unit
        if self.piece.alone and unit.enum and not self.piece.with_its_enum:
            standing = standing_in(terms(unit.enum), self.piece)
            texts = [f"{unit.enum}.{unit.bare}" if side else None for side in (self.was, self.now)]
            kind = member_kind(unit.enum)
            yield self._difference(kind, texts, (0, 0), "logic" if standing == "logic" else "decision")

    def _override(self, scene: Scene) -> Iterator[Candidate]:
        """A member that says nothing by itself, but may take the place of an inherited one."""
        piece = self.piece
        if piece.joins_a_class and (found := overriding(piece.unit.bare, piece.tree)):
            texts = [found.source.quote if side else None for side in (self.was, self.now)]
            is_hint = found.weight == Weight.HINT
            standing = "logic" if is_hint else standing_in(terms(piece.unit.bare), piece)
            difference = self._difference(found.kind, texts, (0, 0), standing)
            yield Candidate(difference, scene.of_whole(difference, "override"), is_hint)

    def _difference(
        self, kind: Kind, texts: Sequence[str | None], lines: Sequence[int], standing: Standing
    ) -> Difference:
        unit, (old_line, line) = self.piece.unit, lines
        if self.was and old_line and not line:  # about where the removed line was
            line = min(unit.line + max(0, old_line - self.was.unit.line), unit.end_line)
        return Difference(
            kind=kind,
            before=texts[0],
            after=texts[1],
            old=self.was.spot(old_line) if self.was else None,
            new=self.now.spot(line) if self.now else None,
            layer=self.piece.layer,
            risks=risks_in(*filter(None, texts), unit.bare, unit.enum, kind),
            standing=standing,
        )


def _hinted(*sides: Sequence[Fact]) -> list[Edit]:
    """How an error is passed on and what a loop runs over are rewritten all the time, so these are only hints."""
    before, after = ([fact._replace(weight=Weight.HINT) for fact in facts] for facts in sides)
    return edits(before, after, cancel(before, after))[0]


def _quotes(edit: Edit) -> list[str | None]:
    """With the part that differs, where that is behind a variable or a constant."""
    was, now = edit
    if not (was and now and (parts := differences(was.tree, now.tree))):
        return [fact.source.quote if fact else None for fact in edit]
    texts, shown = [was.source.quote, now.source.quote], [part.quote for part in parts[0]]
    if shown[0] == shown[1] or was.in_sql:
        shown = [part.value or part.quote for part in parts[0]]
    if all(part.op == "name" for part in parts[0]):  # `pipelines` makes some up
        shown = [name.removeprefix("#") for name in shown]
    is_hidden = not was.in_sql and all(part not in text for part, text in zip(shown, texts, strict=True))
    if texts[0] == texts[1] or is_hidden:
        return [f"{text} (with {part})" for text, part in zip(texts, shown, strict=True)]
    return list(texts)


def _is_data(piece: Piece) -> bool:
    is_code = any(part.op == "lambda" for part in value_of(piece.unit).walk())
    return piece.unit.kind == "constant" and not is_code


def _entry(edit: Edit, piece: Piece) -> str:
    """The key of a table under which both sides of an edit stand."""
    keys = set()
    for fact in filter(None, edit):
        table, key, *_ = *fact.slot.split("."), ""
        keys.add(key if table == piece.unit.bare and key.isidentifier() and fact.source.op == "kw" else "")
    return keys.pop() if len(keys) == 1 else ""


def _is_whole_guard(edit: Edit) -> bool:
    return None in edit and edit.either.sort == "test" and edit.either.weight == Weight.SURE


def _follows(edit: Edit, guards: Sequence[Edit]) -> bool:
    """The error that a new or removed guard raises is part of that guard."""
    fact = edit.either
    is_outcome = fact.sort in ("exit", "call") or fact.kind == "reason-code" or fact.weight < Weight.SURE
    return (None in edit and fact.sort != "test" and is_outcome) and any(
        (guard.after is None) == (edit.after is None)
        and 0 <= fact.source.line - guard.either.source.line <= _GUARD_LINES
        for guard in guards
    )


def _same_if(edit: Edit) -> tuple[tuple[bool, str, str], ...]:
    """Where only literals and constants trade places: the values of those that would make it no change."""
    if not (edit.before and edit.after):
        return ()
    conditions = []
    for was, now in differences(edit.before.tree, edit.after.tree):
        literal, name = (was, now) if was.op in LITERALS else (now, was)
        if literal.op not in LITERALS or not dotted(name):
            return ()
        conditions.append((name is now, dotted(name), literal.form))
    return tuple(conditions)
