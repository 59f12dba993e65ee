"""Applies git's delta to a view: sorts the files into kinds, and runs the stages."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ruleward.catalog.discovery import is_markdown, is_set_aside
from ruleward.catalog.engine import Engine, Stage
from ruleward.catalog.tables import SCOPES
from ruleward.catalog.view import FILES, Row, Table, View, files_of
from ruleward.model.settings import Layout
from ruleward.model.source import Source
from ruleward.pipeline import FEATURES
from ruleward.pipeline.plan import ChangeCheck, Kind
from ruleward.repo.blobs import LINK, ON_DISK
from ruleward.repo.config import is_config, load_layout
from ruleward.repo.paths import asks_for_vendored, is_vendored, matches
from ruleward.repo.snapshots import Delta


def _gather(name: str) -> list[Any]:
    return [
        item
        for feature in FEATURES
        for item in getattr(import_module(f"ruleward.pipeline.{feature}"), name, ())
    ]


KINDS: list[Kind] = _gather("KINDS")
STAGES: list[Stage] = sorted(_gather("STAGES"), key=lambda stage: stage.phase)
CHANGE_CHECKS: list[ChangeCheck] = _gather("CHANGE_CHECKS")

_LAYOUT = Table("layout", Layout)
_CONFIGS = Table("config", Source)  # under "": few enough to read on every run
_RULE_SOURCES = frozenset(kind.name for kind in KINDS if kind.rule_source)
_NOT_RULES = frozenset({"test", "feature", "code", "markdown"})


def advance(view: View, delta: Delta, paths: tuple[str, ...] = (), only_rules: bool = False) -> None:
    engine = Engine(view, STAGES)
    earlier = view.one(_LAYOUT, "")
    view.layout = layout = load_layout(view.facts, _configs(view, delta), paths)
    if layout != earlier:
        delta = {path: sources[0].oid for path, sources in view.scan(FILES).items()} | delta
        engine.give(
            "\0", [_LAYOUT.row("", layout), *(SCOPES.row(scope, scope) for scope, _ in layout.scopes)]
        )
        engine.forget_results()
    for path, oid in delta.items():
        engine.give(path, _file_rows(view, path, oid, only_rules) if oid else ())
    engine.run()


def is_rule_source(source: Source) -> bool:
    return source.kind in _RULE_SOURCES


def _configs(view: View, delta: Delta) -> list[Source]:
    kept = [source for source in view.get(_CONFIGS, "") if source.path not in delta]
    return kept + [
        Source(path, view.facts.blobs.identify(oid)) for path, oid in delta.items() if oid and is_config(path)
    ]


def _file_rows(view: View, path: str, oid: str, only_rules: bool) -> Iterator[Row]:
    kind = "" if is_config(path) else _kind_of(path, view.layout)
    if oid.startswith(LINK):
        kind = "link" if kind in _RULE_SOURCES else ""
    elif only_rules and kind in _NOT_RULES:
        kind = ""
    # Other files of the work tree stay unread: they may be many, or huge.
    if oid.startswith(ON_DISK) and (kind or is_config(path)):
        committed = view.before and view.before.source(path)
        oid = view.facts.blobs.identify(oid, committed.oid if committed else "")
    source = Source(path, oid, view.layout.scope_of(path), kind)
    yield FILES.row(path, source)
    if kind:
        yield files_of(kind).row(path, source)
    elif is_config(path):
        yield _CONFIGS.row("", source)


def _kind_of(path: str, layout: Layout) -> str:
    settings = layout.settings(path)
    named = path in layout.paths
    asked_for = (*(settings.documents or ()), *(settings.tests or ()))
    vendored = is_vendored(path) and not asks_for_vendored(path, asked_for)
    if not named and (vendored or matches(path, settings.exclude)):
        return ""
    kind = next((kind.name for kind in KINDS if kind.takes(path, settings)), "")
    if not layout.paths:
        return kind
    if not named and not any(path.startswith(f"{folder}/") or not folder for folder in layout.paths):
        return kind if kind not in _RULE_SOURCES else "markdown" if is_markdown(path) else ""
    is_prose = (kind == "markdown" and (named or not is_set_aside(path))) or (
        named and path.lower().endswith(".txt")
    )
    return "document" if is_prose else kind
