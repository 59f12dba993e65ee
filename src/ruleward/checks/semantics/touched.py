"""The rules whose sentence, claimed code or entry in the semantics file a change alters."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ruleward.catalog.changes import rule_changes
from ruleward.catalog.semantics import RECORDS, rules_called
from ruleward.catalog.view import Change, unscoped
from ruleward.model.code import MeaningChange
from ruleward.model.findings import Evidence, quote_rule
from ruleward.model.rules import Rule


class Touched(NamedTuple):
    rule: Rule
    before: Rule | None  # None when it is new
    code: tuple[MeaningChange, ...] = ()

    @property
    def reworded(self) -> bool:
        return self.before is None or self.before.meaning != self.rule.meaning

    @property
    def altered(self) -> bool:
        """False when only its entry in the semantics file changed."""
        return self.reworded or bool(self.code)

    @property
    def what(self) -> str:
        return self.rule.id if self.reworded else f"the code of {self.rule.id}"

    @property
    def evidence(self) -> list[Evidence]:
        """What changed comes first."""
        code = [
            Evidence(item.path, item.line, item.after or item.before or "", note=_was(item))
            for item in self.code[:3]
        ]
        return [quote_rule(self.rule), *code] if self.reworded else [*code, quote_rule(self.rule)]

    @property
    def basis(self) -> tuple[str, ...]:
        code = (f"{item.path} {item.before} {item.after}" for item in self.code)
        return (self.rule.scope, self.rule.id, self.rule.meaning, *code)


def touched_rules(change: Change, meanings: Iterable[MeaningChange]) -> list[Touched]:
    """The rules of the head's catalog, by path and line."""
    head = change.head
    earlier = {after: before for before, after in rule_changes(change) if after}
    code: dict[Rule, list[MeaningChange]] = {}
    for item in meanings:
        source = head.source(item.path) or change.base.source(item.path)
        for name in item.rules:
            for rule in rules_called(head, source.scope if source else "", name):
                code.setdefault(rule, []).append(item)
    redescribed = {
        rule
        for key in change.keys(RECORDS)
        if without_lines(change.base.get(RECORDS, key)) != without_lines(head.get(RECORDS, key))
        for rule in rules_called(head, *unscoped(key))
    }
    touched = (
        Touched(rule, earlier.get(rule, rule), tuple(code.get(rule, ())))
        for rule in sorted({*earlier, *code, *redescribed}, key=lambda rule: (rule.source, rule.id))
        if in_catalog(rule)
    )
    return [item for item in touched if item.altered or item.rule in redescribed]


def in_catalog(rule: Rule | None) -> bool:
    return rule is not None and rule.state != "retired" and not rule.filtered


def without_lines(value: Any) -> Any:
    """Entries compare equal wherever they stand in the file."""
    if not isinstance(value, tuple):
        return value
    fields = getattr(value, "_fields", None) or [""] * len(value)
    return [without_lines(item) for field, item in zip(fields, value, strict=True) if field != "line"]


def _was(item: MeaningChange) -> str:
    if item.after is None:
        return "before the change; now removed"
    return "new" if item.before is None else f"was: {item.before}"
