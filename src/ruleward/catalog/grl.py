"""GRL rules in the catalog, and what each rule set holds."""

from collections.abc import Iterator

from ruleward.catalog.rules import declare
from ruleward.catalog.view import Row, Table, View, files_of, scoped
from ruleward.model.findings import Evidence
from ruleward.model.grl import GrlFile, GrlRule, rule_id
from ruleward.model.rules import Place, Rule
from ruleward.model.source import Source
from ruleward.repo.facts import Job, Reader, Refused
from ruleward.repo.rule_sets import set_of

READER = Reader("readers.grl.rules:read_grl", GrlFile)

SCOPES = Table("grl-scope", bool)  # by scope: it has GRL files
MEMBERS = Table("grl-member", Source)  # by set
BROKEN = Table("grl-broken", bool)  # by set: it has a file whose rules are not all known
DEFINED = Table("grl-defined", Evidence)  # by set and name: the heading of each rule of that name
ASSIGNED = Table("grl-assigned", bool)  # by set and name: a rule assigns that variable


def jobs(view: View, path: str) -> list[Job[GrlFile]]:
    return [READER.on(source) for source in view.get(files_of("grl"), path)]


def state(view: View, path: str) -> Iterator[Row]:
    for job in jobs(view, path):
        source, key = job.source, set_key(view, job.source)
        yield SCOPES.row(source.scope, True)
        try:
            file = view.read(job)
        except Refused:
            yield BROKEN.row(key, True)
            raise
        yield from declare(source, [_catalogued(source, rule) for rule in file.rules])
        if file.fault:
            yield BROKEN.row(key, True)
            continue
        yield MEMBERS.row(key, source)
        for rule in file.rules:
            yield DEFINED.row(scoped(key, rule.name), rule.heading(path))
        for name in sorted({name for rule in file.rules for name in rule.variables}):
            yield ASSIGNED.row(scoped(key, name), True)


def set_key(view: View, source: Source) -> str:
    return scoped(source.scope, "\0".join(set_of(source.path, view.settings(source.scope))))


def _catalogued(source: Source, rule: GrlRule) -> Rule:
    return Rule(
        id=rule_id(rule.name),
        parent=rule_id(rule.name),
        statement=rule.text,
        normalized=f"{rule.name}: when {rule.condition} then {rule.action}",
        meaning=rule.meaning,
        source=Place(source.path, rule.line, rule.line + rule.text.count("\n"), rule.description),
        scope=source.scope,
        origin="grl",
        actor="the rule engine",
        action=rule.action,
        condition=rule.condition,
        author_id=rule_id(rule.name),
    )
