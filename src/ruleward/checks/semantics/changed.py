"""The checks on a change, in the scopes that have a semantics file."""

from collections.abc import Iterator

from ruleward.catalog.tables import SCOPES
from ruleward.catalog.view import Change
from ruleward.model.code import MeaningChange
from ruleward.model.findings import Finding


def check(change: Change) -> Iterator[Finding]:
    scopes = {scope for scope in change.head.scan(SCOPES) if change.head.settings(scope).semantics}
    if not scopes or change.head.layout.paths:  # most runs, which then pay for none of the imports below
        return
    from ruleward.checks.semantics import golden_gap, touched, unowned

    meanings: tuple[MeaningChange, ...] = ()
    if change.files("code"):
        from ruleward.checks.meaning.changes import meaning_changes

        meanings = meaning_changes(change)
    for item in touched.touched_rules(change, meanings):
        if item.rule.scope in scopes and item.rule.state == "active":
            yield from golden_gap.gaps(change, item)
            yield from unowned.unowned(change, item)
