"""Which ids are in use, and what tells apart the files that share one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.tables import PINS
from ruleward.catalog.view import Row, Table, View, scoped
from ruleward.model.ids import bare, family_of, id_key


class Definition(NamedTuple):
    path: str
    meaning: str  # of the whole family


DEFINITIONS = Table("definition", Definition)  # by scoped id key of a parent
# By scoped first word of an id: the families of rule ids that start with it, and "" for ids of other things.
# Under the empty word: the first words of ids that have no number.
FAMILIES = Table("family", str)
_ANNOUNCED = Table("announced", str)  # the same, a file at a time
IDS = Table("ids", str)  # by scoped family: the ids in it, for naming the nearest

_GENERIC = frozenset("doc docs index prd readme requirements spec specs src srs".split())


def announce(scope: str, ids: Iterable[str], rules: bool) -> Iterator[Row]:
    """Makes citations of these ids worth looking up."""
    for family in sorted({family_of(id_key(bare(name))) for name in ids}):
        word = family.partition("-")[0]
        yield _ANNOUNCED.row(scoped(scope, word), family if rules else "")
        if family.endswith("*"):
            yield _ANNOUNCED.row(scoped(scope, ""), word)


def gather_families(view: View, key: str) -> Iterator[Row]:
    """Drops the repeats, so that one more file in a family does not make every test be linked again."""
    return (FAMILIES.row(key, family) for family in sorted(set(view.get(_ANNOUNCED, key))))


def qualify(view: View, scope: str, parent: str, path: str) -> str:
    """The prefix that an id needs in this file: "" unless other files give it to other rules."""
    definitions = view.get(DEFINITIONS, scoped(scope, id_key(parent)))
    if len(definitions) < 2:
        return ""
    meaning = next(definition.meaning for definition in definitions if definition.path == path)
    first_copy = next(definition.path for definition in definitions if definition.meaning == meaning)
    others = [
        definition.path
        for definition in definitions
        if definition.meaning != meaning and definition.path != path
    ]
    if not others:
        return ""
    return _distinguish(first_copy.removeprefix(scope), [other.removeprefix(scope) for other in others]) + "/"


def first_holder(view: View, scope: str, parent: str) -> str | None:
    """The file that had a shared id first, by the lock or the base."""
    key = scoped(scope, id_key(parent))
    definitions = view.get(DEFINITIONS, key)
    if len({definition.meaning for definition in definitions}) == 1:
        return definitions[0].path
    holders = [definition for definition in definitions if _pinned_first(view, definition.path, parent)]
    if len({holder.meaning for holder in holders}) == 1:
        return holders[0].path
    if view.before and (earlier := first_holder(view.before, scope, parent)):
        then = next(
            definition for definition in view.before.get(DEFINITIONS, key) if definition.path == earlier
        )
        stayed = [definition.path for definition in definitions if definition.path == earlier]
        moved = [definition.path for definition in definitions if definition.meaning == then.meaning]
        return next(iter(stayed + moved), None)
    return None


def _pinned_first(view: View, path: str, parent: str) -> bool:
    return any(
        not pin.shared and not pin.retired and (pin.id == parent or pin.id.startswith(f"{parent}."))
        for pin in view.get(PINS, path)
    )


def _distinguish(path: str, others: Sequence[str]) -> str:
    taken = {name.lower() for other in others for name in _names(other)}
    own = [name for name in reversed(_names(path)) if name.lower() not in taken]
    return next(
        (name for name in own if name.lower() not in _GENERIC), own[0] if own else "/".join(_names(path))
    )


def _names(path: str) -> list[str]:
    return "-".join(path.rpartition(".")[0].split()).split("/")
