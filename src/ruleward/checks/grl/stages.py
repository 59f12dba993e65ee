"""The GRL checks as stages of the gate."""

from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache

from ruleward.catalog.grl import ASSIGNED, BROKEN, DEFINED, MEMBERS, READER, jobs, set_key
from ruleward.catalog.tables import NOTES, report
from ruleward.catalog.view import Row, View, scoped
from ruleward.checks.grl.calls import Surroundings
from ruleward.checks.grl.lint import lint_file, missing_bindings, unchecked_note
from ruleward.checks.grl.values import Types
from ruleward.model.findings import Evidence
from ruleward.model.grl import Bindings
from ruleward.model.source import Source
from ruleward.repo.facts import Reader, Refused
from ruleward.repo.rule_sets import set_of

BINDINGS = Reader("readers.grl.bindings:read_bindings", Bindings)

_types = lru_cache(maxsize=4)(Types)  # every file of a scope has the same


def check_bindings(view: View, scope: str) -> Iterator[Row]:
    settings = view.settings(scope)
    if not settings.grl.bindings:
        yield NOTES.row(scope, unchecked_note(settings.grl.deep, scope))
    elif source := view.source(settings.grl.bindings):
        view.require(BINDINGS.on(source))
    else:
        raise missing_bindings(settings)


def check_file(view: View, path: str) -> Iterator[Row]:
    for job in jobs(view, path):
        settings = view.settings(job.source.scope).grl
        source = view.source(settings.bindings) if settings.bindings else None
        try:
            file, bindings = view.read(job), view.read(BINDINGS.on(source)) if source else Bindings()
        except Refused:  # each has a stage that reports it
            return
        around = Surroundings(_types(bindings), settings.deep, _Siblings(view, job.source))
        for diagnostic in lint_file(job.source, file, around):
            yield report(diagnostic.finding)


class _Siblings:
    """Looks names up one by one, so that editing a file rechecks only those that share a name with it."""

    def __init__(self, view: View, source: Source) -> None:
        self._view, self._source, self._key = view, source, set_key(view, source)

    def first_use(self, name: str) -> Evidence | None:
        uses = self._view.get(DEFINED, scoped(self._key, name))
        if len(uses) > 1 and self._view.before:  # a change is at fault for the use that it adds
            earlier = {use.path for use in self._view.before.get(DEFINED, scoped(self._key, name))}
            return min(uses, key=lambda use: use.path not in earlier)
        return uses[0] if uses else None

    def assigns(self, name: str) -> bool:
        return bool(self._view.get(ASSIGNED, scoped(self._key, name)))

    def rule_names(self) -> Collection[str] | None:
        return self._names

    @cached_property
    def _names(self) -> set[str] | None:
        if self._view.get(BROKEN, self._key) or self._is_cut_short():
            return None
        files = (self._view.read(READER.on(source)) for source in self._view.get(MEMBERS, self._key))
        return {rule.name for file in files for rule in file.rules}

    def _is_cut_short(self) -> bool:
        """Whether the PATHs on the command line may have left out a file of the set."""
        paths = self._view.layout.paths
        rule_set = set_of(self._source.path, self._view.settings(self._source.scope))
        return bool(paths) and not any(
            not path or f"{rule_set.folder}/".startswith(f"{path}/") for path in paths
        )
