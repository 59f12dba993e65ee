"""Which families of ids are in use, so that `UTF-8` is never looked up or called an orphan."""

from collections.abc import Iterable, Iterator

from ruleward.catalog.view import Row, Table, View, scoped
from ruleward.model.ids import bare, family_of, id_key

# By scoped first word of an id: the families of rule ids that start with it, and "" for ids of other things.
# Under the empty word: the first words of ids that have no number, and "" for all other ids.
FAMILIES = Table("family", str)
_ANNOUNCED = Table("announced", str)  # the same, a file at a time
IDS = Table("ids", str)  # by scoped family: the ids in it, for naming the nearest


def announce(scope: str, ids: Iterable[str], rules: bool) -> Iterator[Row]:
    """Makes citations of these ids worth looking up."""
    for family in sorted({family_of(id_key(bare(name))) for name in ids}):
        word = family.partition("-")[0]
        yield _ANNOUNCED.row(scoped(scope, word), family if rules else "")
        yield _ANNOUNCED.row(scoped(scope, ""), word if family.endswith("*") else "")


def has_ids(view: View, scope: str) -> bool:
    return bool(view.get(FAMILIES, scoped(scope, "")))


def gather_families(view: View, key: str) -> Iterator[Row]:
    """Drops the repeats, so that one more file in a family does not make every test be linked again."""
    return (FAMILIES.row(key, family) for family in sorted(set(view.get(_ANNOUNCED, key))))
