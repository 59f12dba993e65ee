"""The GRL checks on files from the command line, with no snapshot and no cache."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property

from ruleward.checks.grl.calls import Surroundings
from ruleward.checks.grl.lint import lint_file, missing_bindings, unchecked_note, unreadable_file
from ruleward.checks.grl.values import Types
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.findings import Evidence
from ruleward.model.grl import Bindings, Diagnostic, GrlFile, GrlRule, RuleSet, SetResult
from ruleward.model.limits import FILE_BYTES
from ruleward.model.source import Source
from ruleward.readers.common.nearest import nearest
from ruleward.readers.grl.rules import read_grl
from ruleward.repo.files import read_file
from ruleward.repo.on_disk import Home, find_files, home_of, shown
from ruleward.repo.paths import matches
from ruleward.repo.rule_sets import set_of, spans_subfolders

_Sets = dict[tuple[Home, RuleSet], list[str]]


def lint_paths(
    paths: Sequence[str], scope: str | None, bindings: str | None, deep: bool | None
) -> tuple[list[SetResult], list[str]]:
    """Each set's result, and notes on what was not checked. `bindings` and `deep` override the config."""
    named = set(map(os.path.abspath, paths))
    sets = _sets(paths, named)
    if not sets:
        fix = "Name a .grl file or a folder that has some, and see that `exclude` leaves them in."
        raise CannotCheck("there is no GRL file here", fix, ", ".join(paths))
    types = cache(lambda path: Types(load_bindings(path) if path else Bindings()))
    results, notes = [], []
    for (home, rule_set), files in (_only(scope, sets) if scope else sets).items():
        is_deep = home.settings.grl.deep if deep is None else deep
        bindings_file = bindings or _bindings_of(home)
        siblings = _Siblings(home, rule_set, files, named)
        around = Surroundings(types(bindings_file), is_deep, siblings)
        diagnostics = [each for path in files for each in _lint(path, siblings.files[path], around)]
        rules = [rule for file in siblings.files.values() if isinstance(file, GrlFile) for rule in file.rules]
        located = rule_set._replace(folder=_folder(home, rule_set))
        results.append(
            SetResult(located, tuple(map(shown, files)), len(rules), tuple(diagnostics), bindings_file)
        )
        notes += _open_notes(rules, around.types) if bindings_file else [unchecked_note(is_deep)]
    return results, sorted(set(notes))


def load_bindings(path: str) -> Bindings:
    from ruleward.readers.grl.bindings import read_bindings

    try:
        return read_bindings(read_file(path))
    except Unreadable as error:
        raise error.at(path) from None


class _Siblings:
    """Names clash only among the files that were asked for, but any file of the set can define one."""

    def __init__(self, home: Home, rule_set: RuleSet, paths: list[str], named: Collection[str]) -> None:
        self._home, self._set = home, rule_set
        self.files = {path: _read(path, None if path in named else home) for path in paths}
        self._first: dict[str, Evidence] = {}
        for path, file in self.files.items():
            name = shown(path)
            for rule in file.rules if isinstance(file, GrlFile) and not file.fault else ():
                self._first.setdefault(rule.name, rule.heading(name))

    def first_use(self, name: str) -> Evidence | None:
        return self._first.get(name)

    def assigns(self, name: str) -> bool:
        return name in self._whole_set[1]

    def rule_names(self) -> Collection[str] | None:
        return self._whole_set[0]

    @cached_property
    def _whole_set(self) -> tuple[set[str] | None, set[str]]:
        members = _sets(_places(self._home, self._set), named=())
        others = [path for path in members.get((self._home, self._set), ()) if path not in self.files]
        files = [*self.files.values(), *(_read(path, self._home) for path in others)]
        loaded = [file for file in files if isinstance(file, GrlFile) and not file.fault]
        rules = [rule for file in loaded for rule in file.rules]
        names = {rule.name for rule in rules} if len(loaded) == len(files) else None
        return names, {name for rule in rules for name in rule.variables}


def _places(home: Home, rule_set: RuleSet) -> list[str]:
    """Where a set's files can be. A lone file in a large folder must not start a search of all below it."""
    folder = _folder(home, rule_set)
    if rule_set.kind == "static":
        return [os.path.dirname(folder) or "."]
    if spans_subfolders(rule_set):
        return [folder]
    return [
        entry.path for entry in os.scandir(folder) if entry.name.lower().endswith(".grl") and entry.is_file()
    ]


def _sets(paths: Sequence[str], named: Collection[str]) -> _Sets:
    """A file that is named outright is taken even if the config excludes it."""
    homes = cache(home_of)
    sets: _Sets = defaultdict(list)
    for path in find_files(paths, ".grl"):
        home = homes(os.path.dirname(path))
        inside = home.relative(path)
        if path in named or not matches(inside, home.settings.exclude):
            sets[home, set_of(inside, home.settings)].append(path)
    return sets


def _only(scope: str, sets: _Sets) -> _Sets:
    wanted = scope.removesuffix("/**").rstrip("/")
    chosen = {key: files for key, files in sets.items() if wanted in (key[1].name, _folder(*key))}
    if not chosen:
        names = sorted({rule_set.name for _, rule_set in sets})
        meant = nearest(wanted, names)
        fix = f"Did you mean {meant}?" if meant else f"Choose one of: {', '.join(names[:20])}."
        raise CannotCheck(f"there is no rule set named {scope}", fix)
    return chosen


def _open_notes(rules: list[GrlRule], types: Types) -> list[str]:
    used = {chain.steps[0].name for rule in rules for chain in rule.chains}
    names = (name for name, fact in types.facts.items() if fact.open and name in used)
    return [f"{name} is open in the bindings, so a member that it lacks is not reported." for name in names]


def _folder(home: Home, rule_set: RuleSet) -> str:
    return shown(os.path.normpath(os.path.join(home.root, rule_set.folder)))


def _bindings_of(home: Home) -> str:
    if not home.settings.grl.bindings:
        return ""
    if not os.path.isfile(path := home.locate(home.settings.grl.bindings)):
        raise missing_bindings(home.settings)
    return path


def _read(path: str, within: Home | None) -> GrlFile | Unreadable:
    if within and not within.holds(path):
        return Unreadable("it is a symbolic link that leads out of the project", "Put the file itself here.")
    try:
        with open(path, "rb") as file:
            return read_grl(file.read(FILE_BYTES + 1))
    except Unreadable as refusal:
        return refusal


def _lint(path: str, file: GrlFile | Unreadable, around: Surroundings) -> list[Diagnostic]:
    source = Source(shown(path), oid="")
    return (
        [unreadable_file(source, file)] if isinstance(file, Unreadable) else lint_file(source, file, around)
    )
