"""Tells apart the files that give one id to different rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.tables import NAMES, PINS, Name
from ruleward.catalog.vacated import VACATED, moved_to
from ruleward.catalog.view import Row, Table, View, scoped, unscoped
from ruleward.model.ids import id_key


class Definition(NamedTuple):
    path: str
    parent: str
    meaning: str  # of the whole family


class Holder(NamedTuple):
    path: str
    pinned: bool  # by the lock, and not only by the base


DEFINITIONS = Table("definition", Definition)  # by `definition_key`
MOVED = Table("moved", str)  # by path: parent ids in the lock whose rules are now in another file
_PREFIXES = Table("prefix", tuple[str, str])  # by path: each shared parent id, and what goes before it
_HOLDERS = Table("holder", Holder)  # likewise: who had a shared id first

GENERIC_NAMES = frozenset("doc docs index prd readme requirements spec specs src srs".split())


def definition_key(scope: str, parent: str) -> str:
    """In GRL, letter case tells rules apart."""
    return scoped(scope, parent if parent.startswith("grl:") else id_key(parent))


def prefixes_in(view: View, path: str) -> dict[str, str]:
    """The qualifier and slash of each parent id that needs one in this file."""
    return dict(view.get(_PREFIXES, path))


def first_holder(view: View, scope: str, parent: str) -> Holder | None:
    """The file that had a shared id first, by the lock or the base."""
    return view.one(_HOLDERS, definition_key(scope, parent))


def qualify_shared_id(view: View, key: str) -> Iterator[Row]:
    live, vacated = view.get(DEFINITIONS, key), view.get(VACATED, key)
    if not live or not (vacated or live[1:]):
        return
    heirs = {old: moved_to(view, old, [definition.path for definition in live]) for old in vacated}
    yield from (MOVED.row(old.path, old.parent) for old, heir in heirs.items() if heir)
    gone = {
        Definition(old.path, old.parent, f"gone from {old.path}"): old
        for old, heir in heirs.items()
        if not heir
    }
    if not _is_shared([*live, *gone]):
        return
    for definition, prefix in _prefixes([*live, *gone], unscoped(key)[0]):
        if definition in gone:
            name = Name(
                prefix + definition.parent, definition.path, retired=gone[definition].retired, rival=True
            )
            yield NAMES.row(key, name)
        else:
            yield _PREFIXES.row(definition.path, (definition.parent, prefix))
    first = [heir or old.path for old, heir in heirs.items() if old.first]
    if path := _by_the_lock(view, [*live, *gone], first):
        yield _HOLDERS.row(key, Holder(path, pinned=True))
    elif carried := _by_the_base(view, key, live):
        yield _HOLDERS.row(key, Holder(carried.path, pinned=False))


def _prefixes(definitions: Sequence[Definition], scope: str) -> Iterator[tuple[Definition, str]]:
    owners: dict[str, set[str]] = {}  # the meanings that each file or folder name leads to
    for definition in definitions:
        for name in _names(definition.path.removeprefix(scope)):
            owners.setdefault(name.lower(), set()).add(definition.meaning)
    chosen: dict[str, str] = {}  # copies of one rule go by the first one's name
    for definition in definitions:
        if definition.meaning not in chosen:
            chosen[definition.meaning] = _distinguish(_names(definition.path.removeprefix(scope)), owners)
        yield definition, f"{chosen[definition.meaning]}/"


def _is_shared(definitions: Sequence[Definition]) -> bool:
    if len(definitions) < 2:
        return False
    return len({each.path for each in definitions}) > 1 and len({each.meaning for each in definitions}) > 1


def _by_the_lock(view: View, definitions: Sequence[Definition], first: Sequence[str]) -> str | None:
    holders = [
        definition
        for definition in definitions
        if definition.path in first
        or any(not pin.shared and pin.parent == definition.parent for pin in view.get(PINS, definition.path))
    ]
    return holders[0].path if len({holder.meaning for holder in holders}) == 1 else None


def _by_the_base(view: View, key: str, definitions: Sequence[Definition]) -> Definition | None:
    earlier = view.before.get(DEFINITIONS, key) if view.before else ()
    if view.before and _is_shared(earlier):
        held = [holder.path for holder in view.before.get(_HOLDERS, key)]
        earlier = tuple(then for then in earlier if then.path in held)
    stayed = (now for now in definitions for then in earlier if now.path == then.path)
    moved = (now for now in definitions for then in earlier if now.meaning == then.meaning)
    return next(stayed, None) or next(moved, None)


def _distinguish(names: Sequence[str], owners: dict[str, set[str]]) -> str:
    own = [name for name in reversed(names) if len(owners[name.lower()]) == 1]
    return next(
        (name for name in own if name.lower() not in GENERIC_NAMES), own[0] if own else "/".join(names)
    )


def _names(path: str) -> list[str]:
    return "-".join(path.rpartition(".")[0].split()).split("/")
