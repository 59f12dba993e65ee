"""Names the tests that most likely exercise an uncovered rule. A suggestion never covers."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.entries import entries
from ruleward.catalog.links import rules_named
from ruleward.catalog.resolve import named
from ruleward.catalog.terms import TERMS, named_by, said_of, terms_of, used_by
from ruleward.catalog.test_files import tests_in
from ruleward.catalog.view import View, scoped
from ruleward.model.findings import Evidence, Finding
from ruleward.model.rules import Rule
from ruleward.model.tests import Link, TestCase

_SHOWN = 3
_FILES_A_RULE = 6
_FILES_IN_ALL = 300
# What a word of the rule is worth, by where the test has it.
_IN_NAME, _AROUND, _IN_CODE = 1.0, 0.7, 0.4
_LIKELY = 0.35  # the least score that is shown
_RIVAL = 0.7  # the least share of the best score that is shown beside it
_ANY_RULE = frozenset({"reject", "accept", "not", "no", "only"})  # alone, these tie a test to no rule


class Suggestion(NamedTuple):
    score: float
    path: str
    test: TestCase


class _Test(NamedTuple):
    test: TestCase
    name: frozenset[str]
    worth: dict[str, float]


def with_suggestions(view: View, findings: Sequence[Finding], wanted: Iterable[int]) -> list[Finding]:
    """Adds them to the `uncovered` findings at these indexes."""
    asked = {at: rules for at in wanted if (rules := _untested_rules(view, findings[at]))}
    result = list(findings)
    for at, likely in zip(asked, suggest(view, list(asked.values())), strict=True):
        if likely:
            result[at] = _with_tests(findings[at], likely)
    return result


def suggest(view: View, families: Sequence[Sequence[Rule]]) -> list[list[Suggestion]]:
    """For each rule, given as its parts: the likely tests, best first."""
    queries = [(parts[0].scope, frozenset().union(*map(_terms_of_rule, parts))) for parts in families]
    index = _Index(view, frozenset().union(*[terms for _, terms in queries])) if queries else None
    return [index.likely(scope, terms) for scope, terms in queries if index]


class _Index:
    """A word counts for more the fewer tests have it."""

    def __init__(self, view: View, wanted: Collection[str]) -> None:
        self._view = view
        self._totals: Counter[str] = Counter()
        self._files: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        self._opened: dict[str, list[_Test]] = {}
        for path, (file,) in view.scan(TERMS).items():
            self._totals[file.scope] += file.tests
            for term, count in zip(file.terms.split(), file.counts, strict=True):
                if term in wanted:
                    self._files[file.scope, term][path] = count
        self._having = {key: sum(counts.values()) for key, counts in self._files.items()}

    def likely(self, scope: str, terms: Collection[str]) -> list[Suggestion]:
        weights = {term: self._weight(scope, term) for term in sorted(terms)}
        files: dict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            for path in self._files.get((scope, term), ()):
                files[path] += weight
        best_files = sorted(files, key=lambda path: (-files[path], path))[:_FILES_A_RULE]
        scored = {
            (path, test.test.line): Suggestion(score, path, test.test)
            for path in best_files
            for test in self._open(path)
            if (score := _score(weights, test)) >= _LIKELY
        }
        ranked = sorted(scored.values(), key=lambda found: (-found.score, found.path, found.test.line))
        return [found for found in ranked[:_SHOWN] if found.score >= _RIVAL * ranked[0].score]

    def _weight(self, scope: str, term: str) -> float:
        """A word that no test has is the document's own way of speaking, and says little against a test."""
        having = self._having.get((scope, term), 0)
        weight = math.log(1 + self._totals[scope] / (having or 1))
        return weight if having else weight / 2

    def _open(self, path: str) -> list[_Test]:
        if path not in self._opened and len(self._opened) < _FILES_IN_ALL:
            source = self._view.source(path)
            tests = tests_in(self._view, source).tests if source else ()
            self._opened[path] = [_weighed(path, test) for test in tests if test.status == "live"]
        return self._opened.get(path, [])


def _weighed(path: str, test: TestCase) -> _Test:
    name = named_by(test)
    worth = dict.fromkeys(used_by(test), _IN_CODE)
    worth |= dict.fromkeys(said_of(test) | terms_of(path.rpartition("/")[2].partition(".")[0]), _AROUND)
    return _Test(test, name, worth | dict.fromkeys(name, _IN_NAME))


def _score(weights: dict[str, float], test: _Test) -> float:
    """How much of the rule the test speaks of, lowered if its name speaks of much else."""
    shared = [term for term in weights if term in test.worth]
    if len(shared) < 2 or _ANY_RULE.issuperset(shared):
        return 0.0
    recall = sum(weights[term] * test.worth[term] for term in shared) / sum(weights.values())
    precision = (1 + len(test.name.intersection(shared))) / (1 + len(test.name))
    return round(math.sqrt(recall * math.sqrt(recall * precision)), 6)


def _terms_of_rule(rule: Rule) -> frozenset[str]:
    name = rule.id.removeprefix("grl:") if rule.origin == "grl" else ""
    return terms_of(f"{name} {rule.normalized}")


def _untested_rules(view: View, finding: Finding) -> list[Rule]:
    """None for a rule whose own test failed or is switched off: the fix is to mend that test."""
    scope = view.layout.scope_of(finding.path)
    rules = rules_named(view, scope, named(view, scope, finding.rule or ""))
    family = entries(view, scoped(scope, rules[0].parent)) if rules else []
    return [entry.rule for entry in family if entry.rule in rules and not any(map(_is_written, entry.links))]


def _is_written(link: Link) -> bool:
    """A placeholder may well stand beside an older test that does the work."""
    return link.test.status in ("live", "skipped", "xfail")


def _with_tests(finding: Finding, likely: Sequence[Suggestion]) -> Finding:
    first, *others = likely
    which = f"{_title(first.test)} at {first.path}:{first.test.line}"
    more = f" (or {'one of the others' if others[1:] else 'the other'} above)" if others else ""
    otherwise = finding.mitigation[0].lower() + finding.mitigation[1:]
    return finding._replace(
        evidence=(*finding.evidence, *_quotes(finding, likely)),
        mitigation=f"If {which}{more} tests this, cite {finding.rule} in it. Otherwise {otherwise}",
    )


def _quotes(finding: Finding, likely: Sequence[Suggestion]) -> Iterator[Evidence]:
    for found in likely:
        quote = found.test.title or found.test.name
        yield Evidence(
            found.path, found.test.line, quote, note=f"may test {finding.rule}, but does not cite it"
        )


def _title(test: TestCase) -> str:
    return f"`{test.name}`" if test.name else "the test"
