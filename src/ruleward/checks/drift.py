"""Code that a rule claims changed its logic or its layer, and neither the rule nor its tests did."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.changes import family_changes
from ruleward.catalog.code_claims import CLAIMS, READINGS, Claim
from ruleward.catalog.entries import entries, live
from ruleward.catalog.view import Change, scoped
from ruleward.checks.meaning.changes import Claimed, claimed_differences
from ruleward.checks.meaning.evidence import quote_difference, risk_note, summary
from ruleward.checks.meaning.risks import risks_in
from ruleward.model.code import Difference, Spot, Unread
from ruleward.model.findings import Evidence, Finding, found, quote_rule
from ruleward.model.verdict import Entry

_SHOWN = 3


def check(change: Change) -> Iterator[Finding]:
    differences, unread = claimed_differences(change)
    families: dict[str, list[Claimed]] = {}
    by_path = {problem.path: problem for problem in unread if not problem.partly}
    for item in [*differences, *(item for problem in unread for item in _unread(change, problem))]:
        for family in dict.fromkeys(
            claim.family for claim in item.claims if _was_claimed(change, item, claim)
        ):
            families.setdefault(family, []).append(item)
    answered = _answered(change) if families else set()
    for family, items in sorted(families.items()):
        claimed = {claim.rule for item in items for claim in item.claims if claim.family == family}
        parts = [
            entry for entry in entries(change.head, family) if entry.rule.id in claimed and entry.rule.gated
        ]
        if parts and family not in answered:
            yield _drift(parts, items, by_path.get(items[0].spot.path))


def _was_claimed(change: Change, item: Claimed, claim: Claim) -> bool:
    """The first code to be written for a rule has nothing to drift from."""
    earlier = change.base.get(CLAIMS, item.spot.path)
    return item.difference.old is not None or any(other.family == claim.family for other in earlier)


def _answered(change: Change) -> set[str]:
    """The families whose wording or tests changed too."""
    return {
        scoped(family.after[0].rule.scope, family.after[0].rule.parent)
        for family in family_changes(change)
        if family.after and _content(family.before) != _content(family.after)
    }


def _content(family: Sequence[Entry]) -> tuple[set[str], set[str]]:
    return {entry.rule.meaning for entry in family}, {
        link.test.body for entry in family for link in live(entry)
    }


def _unread(change: Change, problem: Unread) -> Iterator[Claimed]:
    """Claimed code that can no longer be read is not known to be unchanged."""
    before, after = change.base.source(problem.path), change.head.source(problem.path)
    if problem.partly or not (before and after):
        return
    readings = (reading for rows in change.base.scan(READINGS).values() for reading in rows)
    read = [reading.claim for reading in readings if reading.defined and reading.defined[0] == problem.path]
    spot = Spot(problem.path, problem.line or 1, "")
    text = f"cannot be compared: {problem.cause} (content {after.oid[:7]})"
    difference = Difference("guard", None, text, spot, spot, "domain", (), "logic")
    yield Claimed(difference, (*change.base.get(CLAIMS, problem.path), *read), spot)


def _drift(parts: Sequence[Entry], items: Sequence[Claimed], unread: Unread | None) -> Finding:
    rule, first = parts[0].rule, items[0]
    name = rule.parent if parts[1:] else rule.id
    tests = list({(link.path, link.line): link for entry in parts for link in live(entry)}.values())
    risks = risks_in(rule.statement, *(risk for item in items for risk in item.difference.risks))
    more = f", and {len(items) - 1} more" if items[1:] else ""
    evidence = [quote_difference(item.difference, item.spot) for item in items[:_SHOWN]]
    evidence += [quote_rule(rule, note="unchanged")]
    evidence += [Evidence(link.path, link.line, link.quote, note="unchanged") for link in tests[:1]]
    prove = f"update `{tests[0].test.name}`" if tests else "write a test for it"
    what = summary(first.difference)
    fix = f"If the behaviour should change, reword {name} and {prove}; if not, restore the code."
    if unread:
        what, fix = f"{unread.path} cannot be compared, as {unread.cause}", unread.fix
    return found(
        "drift",
        "review",
        f"the code behind {name} changed, and neither the rule nor its tests did: "
        f"{what}{more}{risk_note(risks)}",
        rule=name,
        evidence=evidence,
        fix=f'{fix} If the rule still holds, run `ruleward ack {name} --why "..."`.',
        basis=[
            *sorted(entry.rule.meaning for entry in parts),
            *sorted(repr((item.spot.symbol, *item.difference[:3])) for item in items),
        ],
    )
