"""Selects what belongs in the pack of one change. Selecting proves nothing: each claim is then checked."""

import re
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from ruleward.catalog.changes import rule_changes
from ruleward.catalog.code_claims import CLAIMS
from ruleward.catalog.semantics import PARTS, record_of, rules_called, semantics_of
from ruleward.catalog.tables import FINDINGS, SCOPES
from ruleward.catalog.view import Change, View, scoped, unscoped
from ruleward.checks.meaning.changes import review
from ruleward.checks.semantics.places import enum_at
from ruleward.checks.semantics.touched import Touched, in_catalog, touched_rules, without_lines
from ruleward.model.categories import REFUSALS
from ruleward.model.code import MeaningChange, Unread
from ruleward.model.errors import CannotCheck
from ruleward.model.rules import Rule
from ruleward.model.semantics import BusinessObject, GoldenCase, Note, Pointer, Semantics, Term, Workflow
from ruleward.model.tests import TestCase

Result = Literal["passed", "failed", "not run"]


class Given(NamedTuple):
    """What the person who builds the pack adds to the repository's own evidence."""

    created_at: str
    intent: str
    reviews: Mapping[str, str]  # a rule's id, and where its owner approved the change
    result: Callable[[str, TestCase], Result]  # of a test in a file


class Selected(NamedTuple):
    """The entries of one semantics file that bear on the change."""

    scope: str
    path: str
    terms: list[Term]
    objects: list[BusinessObject]
    workflows: list[Workflow]
    golden_cases: list[GoldenCase]
    notes: list[Note]


class Task(NamedTuple):
    change: Change
    meanings: tuple[MeaningChange, ...]
    touched: list[Touched]
    guards: list[Rule]  # unchanged rules that guard a selected workflow
    removed: list[Rule]
    files: list[Selected]
    dropped: list[str]  # entries that the change takes out of a semantics file
    cited: dict[tuple[str, str], list[Pointer]]  # by scope and id: the code whose comments name a rule
    unread: list[str]  # what could be compared only in part

    @property
    def has_meaning(self) -> bool:
        entries = any(any(file[2:]) for file in self.files)
        return bool(self.meanings or self.touched or self.removed or self.dropped or entries)

    @property
    def unclaimed(self) -> list[MeaningChange]:
        claimed = {item for touched in self.touched for item in touched.code}
        enums = [flow.enum for file in self.files for flow in file.workflows if flow.enum]
        return [
            item
            for item in self.meanings
            if item not in claimed
            and not any(_within(enum, item.path, item.symbol) for enum in enums if enum.symbol)
        ]


def select(change: Change) -> Task:
    meanings, unread, _ = review(change)
    _require_readable(change, unread)
    touched = touched_rules(change, meanings)
    files = [
        _Selector(change, scope, meanings, touched).select(semantics)
        for scope in change.head.scan(SCOPES)
        if (semantics := semantics_of(change.head, scope)).path
    ]
    guards = {
        rule: None
        for file in files
        for flow in file.workflows
        for step in flow.transitions
        for guard in step.guards
        for rule in rules_called(change.head, file.scope, guard)
    }
    changed = {item.rule for item in touched}
    dropped = [unscoped(key)[1] for key in change.keys(PARTS) if not change.head.get(PARTS, key)]
    unchanged = [rule for rule in guards if rule not in changed]
    removed = [old for old, new in rule_changes(change) if old and in_catalog(old) and not in_catalog(new)]
    partly = [f"{item.path}:{item.line}: {item.cause}" for item in unread]
    return Task(change, meanings, touched, unchanged, removed, files, dropped, _cited(change.head), partly)


def spoken(text: str) -> str:
    """Its words in the singular, so that "order line" is found in `orderLines` and in "Order lines"."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text).casefold())
    return f" {' '.join(word.removesuffix('s') for word in words)} "


def _require_readable(change: Change, unread: tuple[Unread, ...]) -> None:
    """A changed file that cannot be read would pass for one with no meaning, or with its rules removed."""
    for problem in (problem for problem in unread if not problem.partly):
        raise CannotCheck(problem.cause, problem.fix, problem.path, problem.line)
    changed = {new.path for _, new in change.files() if new}
    for category in REFUSALS:
        for finding in (
            finding for finding in change.head.get(FINDINGS, category) if finding.path in changed
        ):
            raise CannotCheck(finding.finding, finding.mitigation, finding.path, finding.line)


def _cited(view: View) -> dict[tuple[str, str], list[Pointer]]:
    cited: dict[tuple[str, str], list[Pointer]] = {}
    for path, claims in view.scan(CLAIMS).items():
        for claim in (claim for claim in claims if claim.path == path):
            key = unscoped(claim.family)[0], claim.rule
            cited.setdefault(key, []).append(Pointer(path, claim.symbol, "", 0))
    return cited


def _within(place: Pointer, path: str, symbol: str) -> bool:
    return place.path == path and (not place.symbol or f".{place.symbol}." in f".{symbol}.")


class _Selector:
    def __init__(
        self, change: Change, scope: str, meanings: tuple[MeaningChange, ...], touched: list[Touched]
    ):
        self._change, self._scope = change, scope
        self._code = [item for item in meanings if item.path.startswith(scope)]
        self._rules = {item.rule for item in touched if item.rule.scope == scope}
        texts = [f"{item.symbol} {item.before or ''} {item.after or ''}" for item in self._code]
        self._words = "".join(map(spoken, [*texts, *(rule.statement for rule in self._rules)]))

    def select(self, file: Semantics) -> Selected:
        paths = {item.path for item in self._code}
        return Selected(
            self._scope,
            file.path,
            [t for t in file.vocabulary if self._edited("vocabulary", t) or self._says(t.term, *t.rejected)],
            [o for o in file.objects if self._edited("objects", o) or self._says(o.name) or self._holds(o)],
            [flow for flow in file.workflows if self._edited("workflows", flow) or self._moves(flow)],
            [
                case
                for case in file.golden_cases
                if self._edited("golden_cases", case) or self._about(*(rule.name for rule in case.rules))
            ],
            [
                note
                for note in file.notes
                if self._about(*(rule.name for rule in note.rules))
                or (not note.rules and note.source and note.source.path in paths)
            ],
        )

    def _edited(self, section: str, entry: tuple[Any, ...]) -> bool:
        key = scoped(self._scope, f"{section} {entry[0]}")
        old, new = ([getattr(part, section) for part in view.get(PARTS, key)] for view in self._change)
        return bool(without_lines(tuple(old)) != without_lines(tuple(new)))

    def _says(self, *names: str) -> bool:
        return any(spoken(name) in self._words for name in names if spoken(name).strip())

    def _about(self, *ids: str) -> bool:
        head = self._change.head
        return any(rule in self._rules for name in ids for rule in rules_called(head, self._scope, name))

    def _holds(self, item: BusinessObject) -> bool:
        records = filter(None, (record_of(self._change.head, rule) for rule in self._rules))
        spots = [(code.path, code.symbol) for code in self._code]
        spots += [(at.path, at.symbol) for record in records for _, at in record.places]
        return any(_within(place, *spot) for place in item.code for spot in spots)

    def _moves(self, flow: Workflow) -> bool:
        if self._about(*(guard for step in flow.transitions for guard in step.guards)):
            return True
        if flow.enum:
            old, new = (without_lines(enum_at(view, flow.enum)) for view in self._change)
            if old != new:
                return True
        status = (item for item in self._code if item.kind == "status" or "status" in item.risks)
        words = "".join(spoken(f"{item.before or ''} {item.after or ''}") for item in status)
        return any(spoken(state) in words for state in flow.states)
