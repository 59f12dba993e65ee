"""Joins the config files of a snapshot into the settings of each of its parts."""

import time
from collections.abc import Iterable

from ruleward.model.errors import Problem
from ruleward.model.settings import Layout, Settings
from ruleward.model.source import Source
from ruleward.repo.facts import Facts, Reader, Refused
from ruleward.repo.paths import folder_of, is_vendored, matches
from ruleward.repo.roots import CONFIG_NAMES

CONFIG_NAME = CONFIG_NAMES[0]
HINTS_FILE = ".vibeflow/artifacts/priority-hints.json"
VIBEFLOW_FILE = "vibeflow.config.json"
QUALITY_FILE = ".vibeflow/reports/prd-quality-report.md"
SCENARIO_FILE = ".vibeflow/reports/scenario-set.md"
VIBEFLOW_INPUTS = (VIBEFLOW_FILE, HINTS_FILE, QUALITY_FILE, SCENARIO_FILE)

_CONFIG = Reader("repo.config_schema:read_config", Settings)
_READERS = {
    **dict.fromkeys(CONFIG_NAMES, _CONFIG),
    VIBEFLOW_FILE: Reader("repo.config_schema:read_vibeflow", Settings),
    HINTS_FILE: Reader("repo.config_schema:read_hints", Settings),
}
_ENDINGS = tuple(f"/{name}" for name in _READERS)


def is_config(path: str) -> bool:
    name = f"/{path.lower()}"
    return name.endswith(_ENDINGS) and "/.github/workflows/" not in name and not is_vendored(path)


def load_layout(facts: Facts, sources: Iterable[Source], paths: tuple[str, ...]) -> Layout:
    scopes: dict[str, Settings] = {"": Settings()}
    problems = []
    # Parts come first, outermost first, since a part's `exclude` hides the config files below it.
    for source in sorted(sources, key=lambda s: (_reader(s) is not _CONFIG, s.path.count("/"), s.path)):
        scope = max((scope for scope in scopes if source.path.startswith(scope)), key=len)
        if matches(source.path, scopes[scope].exclude):
            continue
        try:
            read = facts.read(_reader(source).on(source, source.path))
        except Refused as refusal:
            problems.append(Problem(refusal.cause, refusal.fix, source.path, refusal.line))
            read = Settings(path=source.path)
        if _reader(source) is not _CONFIG:
            scopes[scope] = _extended(scopes[scope], read)
        elif twin := scopes.get(folder_of(source.path), Settings()).path:
            problems.append(
                Problem(f"{twin} configures the same folder", "Keep one of the two.", source.path)
            )
        else:
            scopes[folder_of(source.path)] = read
    today = time.strftime("%Y-%m-%d")
    deepest_first = sorted(scopes, key=lambda scope: (-len(scope), scope))
    return Layout(
        tuple((scope, _on(today, scopes[scope])) for scope in deepest_first), paths, tuple(problems)
    )


def _reader(source: Source) -> Reader[Settings]:
    return next(reader for name, reader in _READERS.items() if source.path.lower().endswith(name))


def _extended(settings: Settings, extra: Settings) -> Settings:
    """Adds a VibeFlow input. The hints of ruleward.yaml come first, and so win."""
    return settings._replace(hints=settings.hints + extra.hints, domains=extra.domains + settings.domains)


def _on(today: str, settings: Settings) -> Settings:
    expired = tuple(hint for hint in settings.hints if hint.until and hint.until < today)
    return settings._replace(
        hints=tuple(hint for hint in settings.hints if hint not in expired), expired=expired
    )
