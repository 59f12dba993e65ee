"""What the head still has of a rule that has left the catalog: its sentence, and tests that cite it."""

from functools import cached_property

from ruleward.catalog.links import link_tests
from ruleward.catalog.tables import CITATIONS, Citation
from ruleward.catalog.test_files import tests_in
from ruleward.catalog.view import Change, scoped
from ruleward.model.ids import id_key
from ruleward.model.rules import Rule
from ruleward.model.tests import Link
from ruleward.model.verdict import Entry
from ruleward.repo.facts import Refused


class Remains:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._words: dict[str, str] = {}
        self._linked: set[str] = set()
        self._citations: dict[str, list[Citation]] = {}

    def hold(self, rule: Rule) -> bool:
        """Whether it is still written down: moved to another file, commented out, struck through or excluded."""
        if rule.origin != "prose":
            source = self._change.head.source(rule.source.path)
            return source is not None and not source.kind
        words = id_key(rule.statement)
        return words in self._words_of(rule.source.path) or words in self._changed_prose

    def links_to(self, old: Entry) -> tuple[Link, ...]:
        """The head's tests, read against the base's catalog, where the rule still has its id."""
        base, head = self._change
        for path in sorted(self._changed_tests.union(link.path for link in old.links) - self._linked):
            self._linked.add(path)
            if source := head.source(path):
                scope = base.layout.scope_of(path)
                for table, key, row in link_tests(base, source._replace(scope=scope), tests_in(head, source)):
                    if table is CITATIONS:
                        self._citations.setdefault(key, []).append(row)
        citations = self._citations.get(scoped(old.rule.scope, old.rule.parent), ())
        return tuple(each.link._replace(rule=old.rule.id) for each in citations if old.rule.id in each.rules)

    @cached_property
    def _changed_tests(self) -> set[str]:
        return {new.path for _, new in self._change.files("test", "feature") if new}

    @cached_property
    def _changed_prose(self) -> str:
        changed = (new for _, new in self._change.files("", "markdown", "document") if new)
        return " ".join(self._words_of(source.path) for source in changed)

    def _words_of(self, path: str) -> str:
        if path not in self._words:
            source = self._change.head.source(path)
            try:
                self._words[path] = id_key(self._change.head.text(source)) if source else ""
            except Refused:
                self._words[path] = ""
        return self._words[path]
