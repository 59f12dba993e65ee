"""Works out a suite from the catalog and the config."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.entries import entries, live
from ruleward.catalog.links import rules_named
from ruleward.catalog.resolve import named
from ruleward.catalog.tables import RULES
from ruleward.catalog.view import View, unscoped
from ruleward.generate.suites.block import Block, block_of
from ruleward.generate.suites.cases import BadBinding
from ruleward.generate.suites.target import Target, target_of
from ruleward.model.errors import CannotCheck
from ruleward.model.verdict import Entry
from ruleward.readers.common.nearest import nearest
from ruleward.repo.config_generate import Binding, Framework, Generate


class Options(NamedTuple):
    ids: tuple[str, ...] = ()  # only these rules
    uncovered: bool = False  # only the rules that no test outside the suite covers
    framework: Framework | None = None
    out: str = ""  # from the repository's root


class Suite(NamedTuple):
    target: Target
    imports: tuple[str, ...]
    blocks: dict[str, Block]  # by rule id
    known: frozenset[str]  # the ids of the whole catalog: their blocks stay, asked for or not
    unpinned: bool


def plan(view: View, scope: str, options: Options) -> Suite:
    settings = view.settings(scope)
    config = Generate.model_validate_json(settings.generate or "{}")
    out = options.out or (
        config.out and posixpath.normpath(scope + config.out.replace("\\", "/").lstrip("/"))
    )
    target = target_of(view, scope, options.framework or config.framework, out)
    catalog = catalog_of(view, scope)
    bindings = dict(_bindings(view, scope, config, catalog))
    asked = {rule.id for name in options.ids for rule in rules_named(view, scope, named(view, scope, name))}
    blocks = {}
    for entry in catalog:
        rule = entry.rule
        # Programs and rule files state rules by the thousand, so only those that someone singled out count.
        usual = rule.gated and (rule.origin == "prose" or rule.priority != "P3")
        wanted = rule.id in asked if options.ids else usual or rule.id in bindings
        if wanted and not (options.uncovered and any(link.path != target.path for link in live(entry))):
            try:
                blocks[rule.id] = block_of(view, entry, bindings.get(rule.id))
            except BadBinding as error:
                raise CannotCheck(
                    f"`generate.rules.{rule.id}`: {error.cause}", error.fix, settings.path
                ) from None
    unpinned = any(not entry.rule.pinned for entry in catalog if entry.rule.id in blocks)
    return Suite(target, tuple(config.imports), blocks, frozenset(e.rule.id for e in catalog), unpinned)


def catalog_of(view: View, scope: str) -> list[Entry]:
    keys = sorted(key for key in view.keys(RULES.name) if unscoped(key)[0] == scope)
    listed = [entry for key in keys for entry in entries(view, key) if entry.rule.state != "retired"]
    return sorted(listed, key=lambda entry: entry.rule.source[:2])


def unknown_rule(name: str, catalog: Sequence[Entry], path: str = "") -> CannotCheck:
    near = nearest(name, [entry.rule.id for entry in catalog])
    fix = f"Did you mean {near}?" if near else "`ruleward rules` lists the ids."
    return CannotCheck(f"no rule has the id `{name}`", fix, path)


def _bindings(
    view: View, scope: str, config: Generate, catalog: Sequence[Entry]
) -> Iterator[tuple[str, Binding]]:
    path = view.settings(scope).path
    for name, binding in config.rules.items():
        rules = rules_named(view, scope, named(view, scope, name))
        if not rules:
            raise unknown_rule(name, catalog, path)
        if rules[1:]:
            fix = f"One call tests one rule: name {' or '.join(rule.id for rule in rules[:5])}."
            raise CannotCheck(f"`generate.rules.{name}` names {len(rules)} rules", fix, path)
        judges = binding.rejected or binding.raises or binding.accepted or binding.applies
        outcome = {} if judges else config.model_dump(include={"rejected", "raises", "accepted"})
        shared = {
            "arrange": config.arrange + binding.arrange,
            "fixtures": list(dict.fromkeys(config.fixtures + binding.fixtures)),
        }
        yield rules[0].id, binding.model_copy(update=outcome | shared)
