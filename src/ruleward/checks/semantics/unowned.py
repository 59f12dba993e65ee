"""`unowned`: a high-risk rule changed and has no owner."""

from collections.abc import Iterator

from ruleward.catalog.semantics import record_of, semantics_of
from ruleward.catalog.view import Change, View
from ruleward.checks.meaning.risks import risks_in
from ruleward.checks.semantics.context import or_ack
from ruleward.checks.semantics.touched import Touched
from ruleward.model.code import MeaningChange, Risk
from ruleward.model.findings import Finding, found
from ruleward.model.rules import Rule


def unowned(change: Change, touched: Touched) -> Iterator[Finding]:
    rule = touched.rule
    # The change that brings in the semantics file and its documents is not asked for every owner at once.
    adopting = touched.before is None and not change.base.settings(rule.scope).semantics
    if not touched.altered or adopting or owner_of(change.head, rule):
        return
    if risks := risks_of(change, touched):
        yield found(
            "unowned",
            "review",
            f"{touched.what} {'changed' if touched.before else 'is new'}, "
            f"and this high-risk rule ({', '.join(risks)}) has no owner",
            evidence=touched.evidence,
            fix=or_ack(
                f"Under `rules` in {change.head.settings(rule.scope).semantics}, "
                f"give {rule.id} the `owner` who approves changes to it.",
                rule.id,
            ),
            basis=touched.basis,
            rule=rule.id,
        )


def owner_of(view: View, rule: Rule) -> str:
    record = record_of(view, rule)
    return record.owner if record else semantics_of(view, rule.scope).owner


def risks_of(change: Change, touched: Touched) -> list[str]:
    """From both sides, so that a change cannot lower the risk by which it is judged."""
    sides = [rule for rule in (touched.rule, touched.before) if rule]
    records = filter(None, (record_of(view, touched.rule) for view in change))
    risks = [
        *risks_in(*(rule.statement for rule in sides)),
        *(risk for item in touched.code for risk in _of_code(item)),
        *(risk for record in records for risk in record.risks),
    ]
    return list(dict.fromkeys(risks))


def _of_code(item: MeaningChange) -> tuple[Risk, ...]:
    """Code that several rules share carries the risks of all their sentences, which are not this rule's."""
    return risks_in(item.kind, item.before or "", item.after or "") if item.rules[1:] else item.risks
