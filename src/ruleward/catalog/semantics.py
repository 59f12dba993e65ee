"""Joins a scope's semantics file to the catalog."""

from collections.abc import Iterator

from ruleward.catalog.code import CODE_CLAIMS
from ruleward.catalog.view import Row, Table, View, scoped, unscoped
from ruleward.model.code import CodeClaim
from ruleward.model.errors import CannotCheck
from ruleward.model.rules import Rule
from ruleward.model.semantics import GoldenCase, RuleRecord, Semantics
from ruleward.repo.facts import Reader

READER = Reader("readers.semantics.reader:read_semantics", Semantics)

# Each entry of the file as a file of its own, so that a change rechecks only the entries that it touches.
PARTS = Table("semantics-part", Semantics)  # by scoped section and name
RECORDS = Table("rule-record", RuleRecord)  # by scoped id of a rule of the catalog
CASES = Table("golden-case", GoldenCase)  # likewise
CASES_BY_CODE = Table("golden-reason", GoldenCase)  # by scoped reason code

_SECTIONS = ("vocabulary", "objects", "rules", "workflows", "golden_cases", "notes")


def semantics_of(view: View, scope: str) -> Semantics:
    """The scope's semantics file. It is empty, with no `path`, where there is none."""
    settings = view.settings(scope)
    if not settings.semantics:
        return Semantics()
    source = view.source(settings.semantics)
    if source is None:
        fix = "Create the file and `git add` it, or correct or remove `semantics`."
        raise CannotCheck(f"the semantics file {settings.semantics} does not exist", fix, settings.path)
    return view.require(READER.on(source, scope))._replace(path=source.path)


def rules_called(view: View, scope: str, rule_id: str) -> list[Rule]:
    """A parent's id gives all its parts. Retired rules, and an id that fits several, give none."""
    # Imported here, since a repository with no semantics file loads this module too.
    from ruleward.catalog.links import rules_named
    from ruleward.catalog.resolve import named

    names = named(view, scope, rule_id)
    rules = rules_named(view, scope, names) if len(names) == 1 else []
    return [rule for rule in rules if rule.state != "retired"]


def record_of(view: View, rule: Rule) -> RuleRecord | None:
    """A part's own entry comes before its parent's."""
    records = view.get(RECORDS, scoped(rule.scope, rule.id))
    return max(records, key=lambda record: len(record.rule), default=None)


def split(view: View, scope: str) -> Iterator[Row]:
    if view.layout.paths:  # against part of the catalog, the other rules would all seem to be gone
        return
    semantics = semantics_of(view, scope)
    for section in _SECTIONS:
        for entry in getattr(semantics, section):
            part = Semantics(path=semantics.path)._replace(**{section: (entry,)})  # type: ignore[arg-type]
            yield PARTS.row(scoped(scope, f"{section} {entry[0]}"), part)
    for record in semantics.rules:
        for _, place in record.places:
            claim = CodeClaim(record.rule, place.path, place.symbol, semantics.path, place.line)
            yield CODE_CLAIMS.row(place.path, claim)


def link(view: View, key: str) -> Iterator[Row]:
    scope = unscoped(key)[0]
    for part in view.get(PARTS, key):
        for record in part.rules:
            for rule in rules_called(view, scope, record.rule):
                yield RECORDS.row(scoped(scope, rule.id), record)
        for case in part.golden_cases:
            for rule in (rule for named in case.rules for rule in rules_called(view, scope, named.name)):
                yield CASES.row(scoped(scope, rule.id), case)
            yield from (CASES_BY_CODE.row(scoped(scope, code.name), case) for code in case.reason_codes)
