"""The types in which each kind of source says what it takes and what runs on it."""

from collections.abc import Callable
from typing import NamedTuple

from ruleward.model.settings import Settings


class Kind(NamedTuple):
    """Files that one reader takes. Each goes to the first kind that wants it, unless it is excluded."""

    name: str  # also the name of the table that lists them by path
    takes: Callable[[str, Settings], bool]  # runs on every changed path, so it imports nothing heavy
    rule_source: bool = False  # PATHs on the command line replace these


class ChangeCheck(NamedTuple):
    """Runs when a change is judged and has touched one of the tables in `over`."""

    function: str  # "package.module:name" of `(change) -> Iterable[Finding]`
    over: tuple[str, ...]
