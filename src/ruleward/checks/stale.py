"""A rule and its tests that did not change together: `stale` and `test-weakened`."""

import re
from collections.abc import Iterator

from ruleward.catalog.changes import FamilyChange, family_changes, paired_entries
from ruleward.catalog.entries import live
from ruleward.catalog.view import Change
from ruleward.model.findings import Evidence, Finding, found, quote_rule
from ruleward.model.rules import Rule
from ruleward.model.verdict import Entry

_ARTICLES = frozenset({"a", "an", "the"})


def check(change: Change) -> Iterator[Finding]:
    findings = (finding for family in family_changes(change) for finding in _check_family(family))
    yield from {finding.fingerprint: finding for finding in findings}.values()


def _check_family(family: FamilyChange) -> Iterator[Finding]:
    tests_before = {link.test.body for entry in family.before for link in live(entry)}
    stale = []
    for old, new in paired_entries(family):
        if not (new and new.rule.gated and live(new) and tests_before):
            continue
        tests = {link.test.body for link in live(new)}
        if old and _wording(old.rule) == _wording(new.rule):
            if live(old) and tests != {link.test.body for link in live(old)}:
                from ruleward.checks.test_weakened import weakened

                yield from weakened(new.rule, live(old), live(new))
        elif tests <= tests_before and new.rule.origin != "cobol":  # there it is `drift`
            stale.append((old, new))
    if stale:
        yield _stale(stale)


def _wording(rule: Rule) -> object:
    """Articles, commas and quotes change no meaning; numbers and operators do."""
    if rule.origin != "prose":
        return rule.meaning
    words = re.findall(
        r"-?\d+(?:[.,]\d+)*|\w+|[^\w\s,.;:'\"`‘’“”–—-]", rule.normalized.replace(" A ", " A_ ").lower()
    )
    return [word for word in words if word not in _ARTICLES]


def _stale(pairs: list[tuple[Entry | None, Entry]]) -> Finding:
    old, new = pairs[0]
    name = new.rule.parent if pairs[1:] else new.rule.id
    evidence = [quote_rule(new.rule, note="it now says this" if old else "this part is new")]
    if old:
        evidence.append(quote_rule(old.rule, note="before the change it said this"))
    tests = list({(link.path, link.line): link for link in live(new)}.values())[:3]
    evidence += [Evidence(link.path, link.test.line, link.test.name, note="unchanged") for link in tests]
    return found(
        "stale",
        "review",
        f"{name} changed, and none of its tests did",
        rule=name,
        evidence=evidence,
        fix=f"Update `{tests[0].test.name}` to the new wording. If it still proves the rule, run "
        f'`ruleward ack {name} --why "..."`.',
        basis=sorted({entry.rule.meaning for _, entry in pairs} | {link.test.body for link in live(new)}),
    )
