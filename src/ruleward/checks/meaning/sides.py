"""The changed files as they were and as they are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

from ruleward.checks.meaning.layers import layer_of
from ruleward.checks.meaning.noise import without_noise
from ruleward.checks.meaning.restate import restated
from ruleward.model.code import Layer, Spot
from ruleward.readers.code.module import Module, Unit
from ruleward.readers.code.tree import NOTHING, Tree
from ruleward.readers.code.words import folded


class File:
    def __init__(self, path: str, module: Module) -> None:
        self.path, self.module = path, module
        self.aliases = {local: name for local, _, name in module.imports if name and name != local}


class Piece:
    """A unit in its file."""

    def __init__(self, file: File, unit: Unit) -> None:
        self.file, self.unit = file, unit
        self.alone = False  # the other side has nothing like it
        self.changed = False
        self.is_new = False
        self.is_restated = False
        self.with_its_enum = False  # it is a member, and came or went with the whole enum
        self.joins_a_class = False  # it came or went, and its class stayed

    def restated(self) -> "Piece":
        """The same piece, with its steps in one shape."""
        other = copy(self)
        vars(other).pop("features", None)
        other.tree, other.is_restated = restated(self.tree), True
        return other

    def spot(self, line: int = 0) -> Spot:
        unit, line = self.unit, line or self.unit.line
        is_constant, is_own = unit.kind in ("constant", "field"), unit.line <= line <= unit.end_line
        return Spot(self.file.path, line, unit.name, is_constant, is_borrowed=not is_own)

    @cached_property
    def tree(self) -> Tree:
        return without_noise(self.unit.tree)

    @cached_property
    def layer(self) -> Layer:
        return layer_of(self.file.path, self.unit.name, self.unit.text)

    @cached_property
    def names(self) -> list[str]:
        return [part.value for part in self.tree.walk() if part.op in ("name", "attr", "kw")]

    @cached_property
    def decorators(self) -> set[str]:
        return {kid.last for kid in self.tree.kids if kid.op == "mark"}

    @cached_property
    def features(self) -> Counter[str]:
        parts = (part for part in self.tree.walk() if part.op != "block")
        return Counter(part.op + ("" if part.op in ("name", "param") else part.value) for part in parts)


class Pair(NamedTuple):
    was: Piece | None
    now: Piece | None

    @property
    def either(self) -> Piece:
        piece = self.now or self.was
        assert piece
        return piece


class Side:
    def __init__(self, files: Sequence[File]) -> None:
        self.paths = {file.path for file in files}
        self.pieces = [Piece(file, unit) for file in files for unit in file.module.units]
        self.renames: dict[str, str] = {}  # to the names of the other side
        self.edited: list[Piece] = []  # those that the other side does not have word for word
        self._named: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            self._named.setdefault(piece.unit.bare, []).append(piece)

    def constant(self, reader: Piece, name: str, owner: str) -> Piece | None:
        """The constant that a name stands for, unless its own change is what should be reported."""
        name = reader.file.aliases.get(name, name)
        fits = [
            piece
            for piece in self._named.get(name, ())
            if _is_fixed(piece.unit) and _owns(piece, owner, reader)
        ]
        piece = _nearest(fits, reader)
        return piece if piece and (piece.alone or not (piece.changed or piece.unit.enum)) else None

    def function(self, caller: Piece, name: str, borrowed: bool) -> Piece | None:
        """The function of that name, if only this side has it."""
        if name in caller.decorators:  # its body does not run where it stands
            return None
        fits = [piece for piece in self._named.get(name, ()) if piece.unit.kind == "function"]
        piece = _nearest([piece for piece in fits if piece.unit.tree.kids[-1] is not NOTHING], caller)
        return piece if piece and (piece.alone or borrowed) else None

    def parameters(self, caller: Piece, name: str) -> list[str]:
        """Those of the function of that name, if the changed files define it."""
        fits = [piece for piece in self._named.get(name, ()) if piece.unit.kind == "function"]
        piece = _nearest(fits, caller)
        return piece.unit.tree.parameter_names if piece else []

    def mentions(self, name: str) -> int:
        return self._names[name]

    @cached_property
    def _names(self) -> Counter[str]:
        text = b" ".join(piece.unit.text for piece in self.pieces).decode(errors="replace")
        return Counter(re.findall(r"\w+", text))

    @cached_property
    def tally(self) -> Counter[str]:
        """How often each name, literal and operator stands in the edited units."""
        return Counter(token for piece in self.edited for token in tokens(piece.tree))

    @cached_property
    def edited_names(self) -> set[str]:
        return {piece.unit.bare for piece in self.edited}

    @cached_property
    def edited_text(self) -> str:
        """Without white space."""
        return b"".join(b"".join(piece.unit.text.split()) for piece in self.edited).decode(errors="replace")

    @cached_property
    def edited_parameters(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for piece in (piece for piece in self.edited if piece.unit.kind == "function"):
            found.setdefault(folded(piece.unit.bare), []).extend(piece.tree.parameter_names)
        return found

    def defines(self, name: str) -> bool:
        return name in self._named


def tokens(tree: Tree) -> Iterator[str]:
    parts = (part for part in tree.walk() if part.op in ("name", "local", "attr", "kw", "num", "str", "bin"))
    return (folded(part.quote if part.op == "local" else part.value) for part in parts)


def _is_fixed(unit: Unit) -> bool:
    return unit.kind == "constant" or (
        unit.kind == "field" and bool({b"final", b"readonly"} & {*unit.text.split()})
    )


def _owns(piece: Piece, owner: str, reader: Piece) -> bool:
    holder = piece.unit.owner.rpartition(".")[2]
    if owner in ("", "this"):
        return (
            piece.file is reader.file
            or not holder
            or any(n in (piece.unit.bare, "*") for n, *_ in reader.file.module.imports)
        )
    return owner == holder or (not holder and any(local == owner for local, *_ in reader.file.module.imports))


def _nearest(pieces: list[Piece], to: Piece) -> Piece | None:
    """The one in the same class, else in the same file, else anywhere; None where that leaves several."""
    near = [piece for piece in pieces if piece.file is to.file] or pieces
    near = [piece for piece in near if piece.unit.owner == to.unit.owner] or near
    return near[0] if len(near) == 1 else None
