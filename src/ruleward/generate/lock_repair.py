"""Repairs a lock after two branches gave the same number to different sentences."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ruleward.catalog.documents import read_clauses
from ruleward.catalog.numbering import series_of, spell
from ruleward.catalog.pins import clashing, pins_of, read_lock_of
from ruleward.catalog.tables import STATED
from ruleward.catalog.view import View, files_of
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.ids import bare, id_key
from ruleward.model.limits import FILE_BYTES
from ruleward.model.lock import LOCK_NAME, Lock, Pin
from ruleward.repo.facts import Refused
from ruleward.repo.files import read_file
from ruleward.repo.git import Git
from ruleward.repo.lock import read_lock
from ruleward.repo.merges import Sides, merge_sides
from ruleward.repo.snapshots import between_trees


class Repair(NamedTuple):
    scope: str
    lock: Lock
    renumbered: tuple[str, ...]  # in words
    files: dict[str, tuple[bytes, str]]  # by path: its new content, and what changed


def plan_repair(view: View, git: Git, scope: str) -> Repair:
    lock = read_lock_of(view, scope)
    _require_readable(view, lock)
    sides = merge_sides(git, scope + LOCK_NAME) if git.head_tree else None
    clashes = {(pin.id, pin.meaning) for group in clashing(lock.pins) for pin in group}
    if sides and not all(clashes & _pins_at(git, commit, scope) for commit in sides[:2]):
        sides = None  # that merge is not where the clash came from
    kept, common = (
        _pins_at(git, commit, scope) for commit in ((sides.keeps, sides.ancestor) if sides else (None, None))
    )
    present = {pin.meaning for rules in view.scan(STATED).values() for pin in pins_of(rules)}
    pins = list(lock.pins)
    moves: dict[str, str] = {}
    for group in clashing(lock.pins):
        first, *others = sorted(
            group, key=lambda pin: ((pin.id, pin.meaning) not in kept, pin.meaning not in present)
        )
        both_new = sides is not None and not any(first.id == old for old, _ in common)
        for pin in others:
            copies = [copy for copy in pins if (copy.id, copy.meaning) == (pin.id, pin.meaning)]
            if both_new or {first.meaning, pin.meaning} <= present:
                moves[pin.id] = _next_id(pin, pins)
                pins += [copy._replace(id=moves[pin.id]) for copy in copies]
            elif pin.meaning in present:  # one rule that both reworded: keep the wording that won
                copies = [first]
            pins = [each for each in pins if each not in copies]
    words = [f"{old} of the other branch is now {new}" for old, new in moves.items()]
    if moves and not sides:
        words.append("no merge shows which citations came with it, so check those yourself")
    elif moves and sides and not sides.whole:
        words.append("commits that are still to be applied may cite the old id, so check those yourself")
    files = dict(_citations(view, git, scope, sides, moves)) if sides and moves else {}
    return Repair(scope, Lock(tuple(pins), lock.acknowledgements), tuple(words), files)


def _require_readable(view: View, lock: Lock) -> None:
    for path in sorted({pin.path for group in clashing(lock.pins) for pin in group}):
        try:
            for source in view.get(files_of("document"), path):
                read_clauses(view, source)
        except Refused as refusal:
            raise CannotCheck(
                refusal.cause, f"{refusal.fix} Then run `ruleward sync`.", path, refusal.line
            ) from None


def _pins_at(git: Git, commit: str | None, scope: str) -> set[tuple[str, str]]:
    try:
        return {(pin.id, pin.meaning) for pin in read_lock(_content(git, commit, scope + LOCK_NAME)).pins}
    except Unreadable:
        return set()


def _next_id(pin: Pin, pins: Sequence[Pin]) -> str:
    series = series_of(pin.id)
    spelt = re.compile(rf"{re.escape(series)}[-.]([0-9]{{1,9}})")
    used = (int(match[1]) for other in pins if (match := spelt.fullmatch(other.id)))
    return spell(series, max(used) + 1)


def _citations(
    view: View, git: Git, scope: str, sides: Sides, moves: Mapping[str, str]
) -> Iterator[tuple[str, tuple[bytes, str]]]:
    """Rewrites the lines that came with the yielding branch, in whatever file and spelling."""
    new_ids = {id_key(bare(old)): new for old, new in moves.items()}
    spellings = "|".join("[-_.]?".join(map(re.escape, key.split("-"))) for key in new_ids)
    pattern = re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=[a-z])(?=[A-Z]))(?i:{spellings})(?![0-9])".encode())

    def renumber(match: re.Match[bytes]) -> bytes:
        digits = re.split(r"[-.]", new_ids[id_key(match[0].decode())])[-1]
        return match[0].rstrip(b"0123456789") + digits.encode()

    for path in between_trees(git, sides.ancestor or sides.keeps, sides.yields):
        on_disk = os.path.join(git.root, path)
        if view.layout.scope_of(path) != scope or path.endswith(LOCK_NAME) or not _is_plain_file(on_disk):
            continue
        data = read_file(on_disk)
        if b"\0" in data or not pattern.search(data):
            continue
        lines = data.splitlines(keepends=True)
        theirs = _lines_from(lines, _content(git, sides.yields, path), _content(git, sides.keeps, path))
        changed = [number for number in theirs if pattern.search(lines[number])]
        for number in changed:
            lines[number] = pattern.sub(renumber, lines[number])
        if changed:
            yield (
                path,
                (
                    b"".join(lines),
                    f"renumbered the citation on line {', '.join(str(n + 1) for n in changed)}",
                ),
            )


def _lines_from(merged: Sequence[bytes], yielding: bytes, keeping: bytes) -> list[int]:
    """The numbers of the lines that are in the yielding side's version, and are not the other side's."""
    lines = [line.rstrip() for line in merged]
    own = {line.rstrip() for line in yielding.splitlines()}
    blocks = SequenceMatcher(None, lines, [line.rstrip() for line in keeping.splitlines()], autojunk=False)
    others = {start + step for start, _, size in blocks.get_matching_blocks() for step in range(size)}
    return [number for number, line in enumerate(lines) if line in own and number not in others]


def _content(git: Git, commit: str | None, path: str) -> bytes:
    return git.attempt("cat-file", "blob", f"{commit}:{path}")[1] if commit else b""


def _is_plain_file(path: str) -> bool:
    return os.path.isfile(path) and os.path.realpath(path) == path and os.path.getsize(path) <= FILE_BYTES
