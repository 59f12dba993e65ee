"""Tells apart the files that give one id to different rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.tables import PINS
from ruleward.catalog.view import Row, Table, View, scoped, unscoped
from ruleward.model.ids import id_key


class Definition(NamedTuple):
    path: str
    parent: str
    meaning: str  # of the whole family


DEFINITIONS = Table("definition", Definition)  # by scoped id key of a parent
_PREFIXES = Table("prefix", tuple[str, str])  # by path: each shared parent id, and what goes before it
_HOLDERS = Table("holder", str)  # by scoped id key of a shared parent: who had it first

GENERIC_NAMES = frozenset("doc docs index prd readme requirements spec specs src srs".split())


def prefixes_in(view: View, path: str) -> dict[str, str]:
    """The qualifier and slash of each parent id that needs one in this file."""
    return dict(view.get(_PREFIXES, path))


def first_holder(view: View, scope: str, parent: str) -> str | None:
    """The file that had a shared id first, by the lock or the base."""
    return view.one(_HOLDERS, scoped(scope, id_key(parent)))


def qualify_shared_id(view: View, key: str) -> Iterator[Row]:
    definitions = view.get(DEFINITIONS, key)
    if not _is_shared(definitions):
        return
    scope = unscoped(key)[0]
    owners: dict[str, set[str]] = {}  # the meanings that each file or folder name leads to
    for definition in definitions:
        for name in _names(definition.path.removeprefix(scope)):
            owners.setdefault(name.lower(), set()).add(definition.meaning)
    chosen: dict[str, str] = {}  # copies of one rule go by the first one's name
    for definition in definitions:
        if definition.meaning not in chosen:
            chosen[definition.meaning] = _distinguish(_names(definition.path.removeprefix(scope)), owners)
        yield _PREFIXES.row(definition.path, (definition.parent, f"{chosen[definition.meaning]}/"))
    if holder := _by_the_lock(view, definitions) or _by_the_base(view, key, definitions):
        yield _HOLDERS.row(key, holder.path)


def _is_shared(definitions: Sequence[Definition]) -> bool:
    if len(definitions) < 2:
        return False
    return len({each.path for each in definitions}) > 1 and len({each.meaning for each in definitions}) > 1


def _by_the_lock(view: View, definitions: Sequence[Definition]) -> Definition | None:
    holders = [
        definition
        for definition in definitions
        for pin in view.get(PINS, definition.path)
        if not pin.shared and not pin.retired and f"{pin.id}.".startswith(f"{definition.parent}.")
    ]
    return holders[0] if len({holder.meaning for holder in holders}) == 1 else None


def _by_the_base(view: View, key: str, definitions: Sequence[Definition]) -> Definition | None:
    earlier = view.before.get(DEFINITIONS, key) if view.before else ()
    if view.before and _is_shared(earlier):
        earlier = tuple(then for then in earlier if then.path in view.before.get(_HOLDERS, key))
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
