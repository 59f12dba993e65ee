"""Compares the two sides of a change: pair the units, rewrite each, follow its flow, and weigh what differs."""

from collections.abc import Iterator, Mapping, Sequence

from ruleward.checks.meaning.alike import differences
from ruleward.checks.meaning.edits import Edit, cancel, edits
from ruleward.checks.meaning.facts import Fact, Weight
from ruleward.checks.meaning.flow import Flow
from ruleward.checks.meaning.paths import rerouted
from ruleward.checks.meaning.rewrite import Rewriter
from ruleward.checks.meaning.risks import risks_in
from ruleward.checks.meaning.sides import File, Pair, Piece, Side, pair_up
from ruleward.checks.meaning.vocabulary import terms
from ruleward.checks.meaning.weigh import kind_of, standing_in, standing_of
from ruleward.model.code import Comparison, Difference, Kind, Spot, Standing, Unread, code_language
from ruleward.model.errors import Unreadable
from ruleward.readers.code.module import read_module
from ruleward.readers.code.reader import dotted, value_of
from ruleward.readers.code.reasons import holds_reasons
from ruleward.readers.code.scan import is_generated
from ruleward.readers.code.tree import LITERALS, NOTHING


def read_change(_: bytes, includes: Mapping[str, bytes]) -> Comparison:
    """`compare` as a reader, so that it is cached. Each name is a path after "-" for the old side or "+"."""
    old, new = ({name[1:]: data for name, data in includes.items() if name[0] == sign} for sign in "-+")
    return compare(old, new)


def compare(before: Mapping[str, bytes], after: Mapping[str, bytes]) -> Comparison:
    """The differences in logic between two versions of some files, which are given by path."""
    unread: dict[str, Unread] = {}
    # A header that the change itself adds does not excuse the file.
    written = {path for path, data in {**after, **before}.items() if not is_generated(data)}
    before, after = ({path: side[path] for path in written & side.keys()} for side in (before, after))
    files = _read(before, unread, is_new=False), _read(after, unread, is_new=True)
    refused = {path for path, problem in unread.items() if not problem.partly}
    old, new = (Side(file for file in side if file.path not in refused) for side in files)
    pairs, moved = pair_up(old, new)
    matches = _matches(pairs, old, new)
    found = [*_moves(matches), *(difference for match in matches for difference in match.differences())]
    found += (move for was, now in [*moved, *pairs] if was and now for move in _layer_change(was, now))
    return Comparison(tuple(dict.fromkeys(found)), tuple(unread.values()))


class _Match:
    """One unit on both sides, and the facts that only one of them has."""

    def __init__(self, pair: Pair, sides: Sequence[Side], borrowed: frozenset[str] = frozenset()) -> None:
        self.was, self.now = pair
        self.inlined: list[Piece] = []
        self._flows = [
            self._flow(piece, other, side, borrowed)
            for piece, other, side in zip(pair, pair[::-1], sides, strict=True)
        ]
        self.before, self.after = (list(flow.facts) for flow in self._flows)
        self._kept = cancel(self.before, self.after)
        self.lost_logic = False  # some of its facts moved to or from another unit

    def differences(self) -> list[Difference]:
        found = []
        changed = edits(list(self.before), list(self.after), self._kept)
        for edit in changed:
            piece = self.now if edit.after and self.now else self.was
            assert piece
            if (standing := standing_of(edit, piece)) and not _follows(edit, changed):
                found.append(self._edited(edit, standing))
        if self.was and self.now and not self.lost_logic and all(item.standing == "logic" for item in found):
            found += self._rerouted(self.now)
        return [*found, *self._member()]

    def _flow(self, piece: Piece | None, other: Piece | None, side: Side, borrowed: frozenset[str]) -> Flow:
        # A constant that is new or gone counts where it is read.
        if piece is None or (piece.alone and piece.unit.kind == "constant" and not _has_logic(piece)):
            return Flow(NOTHING, "")
        rewriter = Rewriter(side, other.tree if other else NOTHING, borrowed)
        tree = rewriter.unit(piece)
        self.inlined += rewriter.inlined
        return Flow(tree, piece.unit.kind if piece.unit.kind in ("constant", "field") else "")

    def _edited(self, edit: Edit, standing: Standing) -> Difference:
        was, now = edit
        texts = [fact.source.quote if fact else None for fact in edit]
        if was and now and texts[0] == texts[1] and (parts := differences(was.tree, now.tree)):
            texts = [f"{texts[0]} ({part.value or part.quote})" for part in parts[0]]
        lines = [fact.source.line if fact else 0 for fact in edit]
        unit = (self.now or self.was).unit  # type: ignore[union-attr]
        kind = _member_kind(unit.enum) if unit.enum and (now or was).tree.op != "num" else kind_of(edit)  # type: ignore[union-attr]
        found = self._difference(kind, texts, lines, standing)
        in_sql = any(fact.in_sql for fact in edit if fact)
        return found._replace(layer="sql" if in_sql else found.layer, unless=_same_if(edit))

    def _rerouted(self, piece: Piece) -> Iterator[Difference]:
        same = {now.tree.form: was.tree.form for was, now in self._kept if now.sort == "test"}
        if found := rerouted(self._flows[0], self._flows[1], same):
            standing = standing_in(terms(f"{found.before} {found.after}"), piece)
            yield self._difference(
                found.kind, [found.before, found.after], [found.old_line, found.line], standing
            )

    def _member(self) -> Iterator[Difference]:
        piece = self.now or self.was
        if piece and piece.alone and piece.unit.enum and not piece.with_its_enum:
            standing = standing_in(terms(piece.unit.enum), piece)
            texts = [side and f"{side.unit.enum}.{side.unit.bare}" for side in (self.was, self.now)]
            yield self._difference(_member_kind(piece.unit.enum), texts, [0, 0], standing)

    def _difference(
        self, kind: Kind, texts: Sequence[str | None], lines: Sequence[int], standing: Standing
    ) -> Difference:
        piece = self.now or self.was
        assert piece
        old, new = (
            side and _spot(side, line) for side, line in zip((self.was, self.now), lines, strict=True)
        )
        if new and not lines[1] and self.was and lines[0]:  # about where the removed line was
            new = new._replace(
                line=min(piece.unit.line + max(0, lines[0] - self.was.unit.line), piece.unit.end_line)
            )
        risks = risks_in(*filter(None, texts), piece.unit.bare, piece.unit.enum, kind)
        return Difference(kind, texts[0], texts[1], old, new, piece.layer, risks, standing)


def _read(files: Mapping[str, bytes], unread: dict[str, Unread], is_new: bool) -> list[File]:
    read = []
    for path, data in sorted(files.items()):
        try:
            read.append(File(path, read_module(data, code_language(path) or "")))
        except Unreadable as refusal:
            unread[path] = Unread(path, refusal.line, refusal.cause, refusal.fix)
            continue
        if is_new and (line := read[-1].module.broken_at):
            fix = "Correct the syntax there, or read that part of the change yourself."
            unread.setdefault(path, Unread(path, line, "part of the file does not parse", fix, partly=True))
    return read


def _matches(pairs: Sequence[Pair], old: Side, new: Side) -> list[_Match]:
    """A function that has been put in where it is called is not compared again by itself."""
    matches: list[_Match] = []
    inlined: set[Piece | None] = set()
    called = {name for pair in pairs for piece in pair if piece and None in pair for name in piece.names}
    for pair in sorted(pairs, key=lambda pair: (None in pair, (pair[0] or pair[1]).unit.bare in called)):  # type: ignore[union-attr]
        was, now = pair
        if (None in pair and inlined & {was, now}) or (was and now and not now.changed):
            continue
        match = _Match(pair, (old, new))
        if was and now and (match.before or match.after):
            # Code may have been replaced by a call to a function that was there all along.
            borrowed = frozenset(
                name for name in {*was.names} ^ {*now.names} if old.defines(name) or new.defines(name)
            )
            other = _Match(pair, (old, new), borrowed) if borrowed else match
            match = other if other is not match and not other.differences() else match
        matches.append(match)
        inlined.update(match.inlined)
    return matches


def _moves(matches: Sequence[_Match]) -> Iterator[Difference]:
    """Cancels logic that left one unit for a related one, and reports it if it crossed layers."""
    for match in matches:
        for piece in match.inlined:
            yield from _helper_move(match, piece)
    targets = [match for match in matches if match.after]
    for source in [match for match in matches if match.before][:200]:
        for target in targets[:200]:
            if source is target or not (source.was and target.now and _related(source, target)):
                continue
            moved = [
                pair
                for pair in cancel(source.before, target.after, moved=True)
                if pair[0].weight == Weight.SURE
            ]
            if moved:
                source.lost_logic = target.lost_logic = True
                yield from _layer_change(source.was, target.now, moved[0])


def _helper_move(match: _Match, helper: Piece) -> Iterator[Difference]:
    if match.was and match.now and helper.alone and helper.file is not match.was.file:
        is_new = helper.is_new
        yield from _layer_change(*((match.was, helper) if is_new else (helper, match.now)))


def _related(source: _Match, target: _Match) -> bool:
    assert source.was and target.now
    if source.now is None or target.was is None:
        return True
    return (
        target.now.unit.bare in {*source.now.names, source.now.unit.bare}
        or source.now.unit.bare in target.now.names
    )


def _layer_change(was: Piece, now: Piece, facts: tuple[Fact, Fact] | None = None) -> Iterator[Difference]:
    if was.layer != now.layer and was.unit.kind == "function":
        lines = [fact.source.line for fact in facts] if facts else [0, 0]
        what = [fact.source.quote for fact in facts] if facts else [was.unit.bare, now.unit.bare]
        before, after = (
            f"{text} in the {piece.layer} layer" for text, piece in zip(what, (was, now), strict=True)
        )
        spots = _spot(was, lines[0]), _spot(now, lines[1])
        yield Difference("layer", before, after, *spots, now.layer, risks_in(*what), "logic")


def _spot(piece: Piece, line: int) -> Spot:
    unit = piece.unit
    line, is_constant = line or unit.line, unit.kind in ("constant", "field")
    return Spot(piece.file.path, line, unit.name, is_constant, not unit.line <= line <= unit.end_line)


def _has_logic(piece: Piece) -> bool:
    return not piece.unit.enum and any(part.op == "lambda" for part in value_of(piece.unit).walk())


def _follows(edit: Edit, others: Sequence[Edit]) -> bool:
    """The error that a new or removed guard raises is part of that guard."""
    side = 0 if edit.after is None else 1
    fact = edit[side]
    if fact is None or edit[1 - side] is not None or fact.sort == "test":
        return False
    guards = (
        test for other in others if other[1 - side] is None and (test := other[side]) and test.sort == "test"
    )
    is_outcome = fact.sort in ("exit", "call") or fact.kind == "reason-code" or fact.weight < Weight.SURE
    return is_outcome and any(
        0 <= fact.source.line - test.source.line <= 6 and test.weight == Weight.SURE for test in guards
    )


def _member_kind(enum: str) -> Kind:
    about = terms(enum)
    if holds_reasons(enum) or "code" in about:
        return "reason-code"
    return "permission" if about & {"role", "permission"} else "status"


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
