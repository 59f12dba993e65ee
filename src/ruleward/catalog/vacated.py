"""Authors' ids that the lock has for a document which no longer defines them.

Either the rule moved to another file, or it is gone, and then its tests must not pass to another document's
rule of the same id.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.discovery import is_markdown
from ruleward.catalog.tables import PINS, STATED
from ruleward.catalog.view import Row, Table, View, scoped
from ruleward.model.ids import id_key
from ruleward.model.lock import Pin


class Vacated(NamedTuple):
    path: str
    parent: str
    text: str
    first: bool  # it had the id before any other file
    retired: bool  # false if the file is only unread at the moment


VACATED = Table("vacated", Vacated)  # by scoped id key of a parent

# The share of its words that a rule keeps when it moves: to a file that the lock has not seen, and to any other.
_MOVED, _COPIED = 0.5, 0.8


def note_vacated(view: View, path: str) -> Iterator[Row]:
    if not is_markdown(path):
        return
    stated = view.get(STATED, path)
    defined = {rule.parent for rule in stated}
    families: dict[str, list[Pin]] = {}
    for pin in view.get(PINS, path):
        if pin.parent not in defined and not (pin.numbered and pin.parent == pin.id):
            families.setdefault(pin.parent, []).append(pin)
    for parent, pins in families.items():
        retired = pins[0].retired or bool(stated) or view.source(path) is None
        vacated = Vacated(path, parent, " ".join(pin.text for pin in pins), not pins[0].shared, retired)
        yield VACATED.row(scoped(view.layout.scope_of(path), id_key(parent)), vacated)


def moved_to(view: View, vacated: Vacated, paths: Sequence[str]) -> str | None:
    """Which of the files that define the id now has this rule."""
    from ruleward.catalog.similar import alike

    key = id_key(vacated.parent)
    texts = [
        " ".join(rule.statement for rule in view.get(STATED, path) if id_key(rule.parent) == key)
        for path in paths
    ]
    for share, _, number in sorted(alike([vacated.text], texts, _MOVED), reverse=True):
        if share >= _COPIED or not any(id_key(pin.parent) == key for pin in view.get(PINS, paths[number])):
            return paths[number]
    return None
