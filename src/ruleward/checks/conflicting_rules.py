"""Brings together the rules that could conflict, so that none is compared with all the others."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.tables import RULES, report
from ruleward.catalog.view import Row, Table, View, scoped
from ruleward.checks.conflicts import conflict_bucket, conflicts
from ruleward.model.rules import Rule

_BUCKETS = Table("bucket", tuple[str, str])  # by scoped bucket: a family's key and a rule's id


def sort_into_buckets(key: str, family: Sequence[Rule]) -> Iterator[Row]:
    for rule in family:
        if rule.gated and rule.origin == "prose" and (bucket := conflict_bucket(rule)):
            yield _BUCKETS.row(scoped(rule.scope, bucket), (key, rule.id))


def check_bucket(view: View, key: str) -> Iterator[Row]:
    members = view.get(_BUCKETS, key)
    if len(members) > 1:
        rules = [rule for family, part in members for rule in view.get(RULES, family) if rule.id == part]
        yield from map(report, conflicts(sorted(rules, key=lambda rule: rule.source)))
