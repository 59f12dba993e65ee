"""`gate-weakened` for P0 rules, and the coverage that they are held to until it is acknowledged."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.changes import FamilyChange, family_changes, paired_entries
from ruleward.catalog.entries import entries
from ruleward.catalog.remains import Remains
from ruleward.catalog.resolve import named
from ruleward.catalog.rules import SAYINGS
from ruleward.catalog.tables import FINDINGS, STATED
from ruleward.catalog.view import Change, View, scoped
from ruleward.checks.coverage import judge_coverage
from ruleward.model.categories import REFUSALS
from ruleward.model.findings import Evidence, Finding, found, quote_rule
from ruleward.model.ids import bare, is_called
from ruleward.model.rules import Rule
from ruleward.model.verdict import Entry


class Weakening(NamedTuple):
    finding: Finding
    held: tuple[Finding, ...]  # what the rule draws when it is still judged as P0


def weakened_rules(change: Change) -> Iterator[Weakening]:
    refused = {f.path for category in REFUSALS for f in change.head.get(FINDINGS, category)}
    remains = Remains(change)
    for family in family_changes(change):
        family = family._replace(before=family.before or _born_exempt(change, family))
        lost = [
            (old, new)
            for old, new in _successors(change.head, family)
            if not (new and _is_critical(new.rule))
        ]
        if not lost or lost[0][0].rule.source.path in refused:  # that file is a blocker already
            continue
        surviving = [
            Entry(_as_critical(new.rule), new.links) if new else Entry(old.rule, remains.links_to(old))
            for old, new in lost
            if new or remains.hold(old.rule)
        ]
        whole = len(lost) == len(family.before)
        yield Weakening(_finding(change.head, lost, whole, bool(surviving)), tuple(judge_coverage(surviving)))


def _born_exempt(change: Change, family: FamilyChange) -> list[Entry]:
    """A new P0 rule that a new hint lowers at once, with no reason and no end, as it would have been without."""
    exempt = []
    for rule, _, _ in family.after:
        if rule.gated and rule.priority_from == "hint" and rule.priority != "P0":
            old = {(hint.rule, hint.priority) for hint in change.base.settings(rule.scope).hints}
            hints = [hint for hint in change.head.settings(rule.scope).hints if is_called(rule.id, hint.rule)]
            stated = (each for each in change.head.get(STATED, rule.source.path) if each.id == bare(rule.id))
            bare_and_new = hints and not any(
                hint.until or (hint.rule, hint.priority) in old for hint in hints
            )
            if bare_and_new and any(map(_is_critical, stated)):
                exempt.append(Entry(_as_critical(rule)))
    return exempt


def _successors(head: View, family: FamilyChange) -> Iterator[tuple[Entry, Entry | None]]:
    for old, new in paired_entries(family):
        if old and _is_critical(old.rule):
            same = new if new and new.rule.meaning == old.rule.meaning else _merged_into(head, old.rule)
            yield old, same or new


def _merged_into(head: View, rule: Rule) -> Entry | None:
    """The sentence may live on under another id."""
    scope = head.layout.scope_of(rule.source.path)
    sayings = head.get(SAYINGS, scoped(scope, rule.meaning))
    parents = (
        parent for saying in sayings for name in named(head, scope, saying.id) for parent, _ in name.targets
    )
    candidates = (entry for parent in parents for entry in entries(head, scoped(scope, parent)))
    return next((entry for entry in candidates if entry.rule.meaning == rule.meaning), None)


def _is_critical(rule: Rule) -> bool:
    return rule.gated and rule.priority == "P0"


def _as_critical(rule: Rule) -> Rule:
    return rule._replace(priority="P0", state="active", filtered="")


def _finding(head: View, lost: Sequence[tuple[Entry, Entry | None]], whole: bool, survives: bool) -> Finding:
    old, new = lost[0][0].rule, lost[0][1].rule if lost[0][1] else None
    name = old.parent if whole or lost[1:] else old.id
    what = _what_happened(new, survives)
    evidence = [quote_rule(new or old, note="" if new else "before the change")]
    if new and new.priority_from == "hint":
        hints = [hint for hint in head.settings(new.scope).hints if is_called(new.id, hint.rule)]
        evidence += [Evidence(hint.path, hint.line, f"{hint.rule}: {hint.priority}") for hint in hints[:1]]
    until = "; until then it needs a test as before" if survives else ""
    return found(
        "gate-weakened",
        "review",
        f"{name} was P0, and {what}",
        rule=name,
        evidence=evidence,
        fix=f'Undo that, or record the reason with `ruleward ack {name} --why "..."`{until}.',
        basis=[
            what,
            new.priority_why if new else "",
            *sorted((new or old).rule.meaning for old, new in lost),
        ],
    )


def _what_happened(new: Rule | None, survives: bool) -> str:
    if new is None:
        return "is no longer read as a rule" if survives else "is removed"
    if new.state == "draft":
        return "is now a draft"
    return "is now too vague to gate" if new.filtered else f"is now {new.priority}"
