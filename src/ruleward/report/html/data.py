"""The rules, tests and findings that the page's script lists.

Rows are arrays under one list of field names, and a text that repeats is stored once, to keep the page small.
"""

import json
from collections.abc import Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from ruleward.model.findings import Finding
from ruleward.model.words import clip
from ruleward.report.citing import Citing
from ruleward.report.dossier import STANDINGS, Dossier, Profile
from ruleward.report.plain import printable

T = TypeVar("T", bound=Hashable)

_LINES = 16  # of one test's assertions; a table-driven one may have thousands
_WIDTH = 300  # characters of one line of code


class _Rule(NamedTuple):
    id: str
    priority: str
    standing: str
    text: str
    quote: str
    path: int
    line: int
    section: int
    actor: int
    action: str
    condition: str
    why: int
    owner: int
    aliases: list[str]
    places: list[str]
    scenarios: list[str]
    tests: list[tuple[int, str]]  # a test's position, and how it cites the rule
    findings: tuple[int, ...]


class _Test(NamedTuple):
    name: str
    suite: int
    path: int
    line: int
    state: str
    assertions: tuple[tuple[int, str], ...]
    more: int


class _Finding(NamedTuple):
    severity: str
    category: str
    rule: str
    text: str
    why: int
    impact: int
    fix: str
    confidence: float
    inherited: bool
    evidence: list[tuple[str, int, str, str, str]]


class _Pool(Generic[T]):
    def __init__(self) -> None:
        self.positions: dict[T, int] = {}

    def add(self, value: T) -> int:
        return self.positions.setdefault(value, len(self.positions))


def page_data(dossier: Dossier) -> str:
    """JSON with no `<` in it, so that no text can end the element that holds it."""
    texts, tests = _Pool[str](), _Pool[_Test]()
    rules = [_rule(profile, texts, tests) for profile in dossier.profiles]
    findings = [_finding(finding, texts) for finding in dossier.report.findings]
    data = {
        "standings": STANDINGS,
        "rules": _table(_Rule._fields, ("path", "section", "actor", "why", "owner"), rules),
        "tests": _table(_Test._fields, ("suite", "path"), tests.positions),
        "findings": _table(_Finding._fields, ("why", "impact"), findings),
        "texts": list(map(printable, texts.positions)),
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _table(fields: Iterable[str], pooled: Iterable[str], rows: Iterable[object]) -> dict[str, object]:
    return {"fields": fields, "pooled": pooled, "rows": list(rows)}


def _rule(profile: Profile, texts: _Pool[str], tests: _Pool[_Test]) -> _Rule:
    rule, _, scenarios = profile.entry
    return _Rule(
        id=printable(rule.id),
        priority=rule.priority,
        standing=profile.standing,
        text=printable(rule.normalized),
        quote=printable(rule.statement),
        path=texts.add(rule.source.path),
        line=rule.source.line,
        section=texts.add(rule.source.section),
        actor=texts.add(rule.actor),
        action=printable(rule.action),
        condition=printable(rule.condition),
        why=texts.add(rule.priority_why),
        owner=texts.add(profile.owner),
        aliases=list(map(printable, rule.aliases)),
        places=[printable(f"{place.path}:{place.line}") for place in rule.also_at],
        scenarios=list(map(printable, scenarios)),
        tests=list(dict.fromkeys((tests.add(_test(test, texts)), test.link.via) for test in profile.tests)),
        findings=profile.findings,
    )


def _test(citing: Citing, texts: _Pool[str]) -> _Test:
    link, name, line, state, lines = citing
    return _Test(
        name=printable(name),
        suite=texts.add(" › ".join(link.test.suite)),
        path=texts.add(link.path),
        line=line,
        state=state,
        assertions=tuple((number, printable(clip(code, _WIDTH))) for number, code in lines[:_LINES]),
        more=len(lines[_LINES:]),
    )


def _finding(finding: Finding, texts: _Pool[str]) -> _Finding:
    return _Finding(
        severity=finding.severity,
        category=finding.category,
        rule=printable(finding.rule or ""),
        text=printable(finding.finding),
        why=texts.add(finding.why),
        impact=texts.add(finding.impact),
        fix=printable(finding.mitigation),
        confidence=finding.confidence,
        inherited=finding.inherited,
        evidence=[
            (printable(path), line, printable(quote.strip()), printable(mark), printable(note))
            for path, line, quote, mark, note in finding.evidence
        ],
    )
