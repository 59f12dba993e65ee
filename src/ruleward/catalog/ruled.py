"""Whether a scope has any rule source, so that files which could only cite rules are otherwise left unread."""

from collections.abc import Iterator

from ruleward.catalog.view import Row, Table, View

RULED = Table("scope-ruled", bool)  # by scope, once

_STATING = Table("scope-stating", bool)  # by scope, once for each rule source


def note_rules(view: View, path: str) -> Iterator[Row]:
    yield _STATING.row(view.layout.scope_of(path), True)


def note_scope(view: View, scope: str) -> Iterator[Row]:
    """One row however many rule sources there are, so that adding one has nothing read again."""
    yield RULED.row(scope, True)
