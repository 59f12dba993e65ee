"""Judges one family of rules against the tests that cite it."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.entries import entries, live
from ruleward.catalog.tables import CITATIONS, report
from ruleward.catalog.tally import tally_rows
from ruleward.catalog.view import Row, View
from ruleward.checks.ambiguous_rule import ambiguous_rules
from ruleward.checks.conflicting_rules import sort_into_buckets
from ruleward.checks.proof.judge import judge
from ruleward.checks.uncovered import uncovered
from ruleward.checks.unpinned_id import unpinned_id
from ruleward.model.findings import Finding
from ruleward.model.verdict import Entry


def check_family(view: View, key: str) -> Iterator[Row]:
    family = entries(view, key)
    yield from tally_rows(family)
    yield from sort_into_buckets(key, [entry.rule for entry in family])
    yield from map(report, ambiguous_rules([entry.rule for entry in family]))
    yield from map(report, unpinned_id(family, view.get(CITATIONS, key)))
    yield from map(report, judge_coverage([entry for entry in family if entry.rule.gated]))


def judge_coverage(family: Sequence[Entry]) -> Iterator[Finding]:
    yield from uncovered(family)
    if cited := [entry._replace(links=links) for entry in family if (links := live(entry))]:
        yield from judge(cited)
