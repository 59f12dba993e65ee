"""Links tests to the rules that they cite."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from ruleward.catalog import tokens
from ruleward.catalog.companions import SCENARIO_SET
from ruleward.catalog.names import FAMILIES
from ruleward.catalog.resolve import Resolved, named, resolve
from ruleward.catalog.rules import SAYINGS
from ruleward.catalog.tables import CITATIONS, NAMES, RULES, SCENARIOS, STRAYS, Citation, Name, Stray
from ruleward.catalog.view import Row, View, files_of, scoped
from ruleward.model.digest import text_digest
from ruleward.model.ids import bare, id_key
from ruleward.model.rules import Rule
from ruleward.model.source import Source
from ruleward.model.tests import Link, Mention, TestCase, TestFile

Via = Literal["id", "parent", "text", "scenario", "header", "range"]
_STRONGEST_FIRST: tuple[Via, ...] = ("id", "text", "parent", "scenario", "range", "header")
_MODALS = ("must", "shall", "should", "may")
_LINES_BELOW = 20
_REMARKS_ABOVE = 60


class _Cited(NamedTuple):
    via: Via
    name: Name
    line: int
    quote: str


def link_tests(view: View, source: Source, file: TestFile) -> Iterator[Row]:
    finder = _Finder(view, source, file)
    reached: set[tuple[str, str]] = set()
    for test in file.tests:
        cited = [found for mention in test.mentions for found in finder.cited(mention, test)]
        reached.update(target for found in cited if test.status == "live" for target in found.name.targets)
        yield from _citations(source, test, cited)
    # The header speaks for the file as a whole, so one test stands for it.
    spokesman = min(file.tests, key=lambda test: (test.status != "live", not test.assertions), default=None)
    header = [
        found._replace(via="header") for mention in file.header for found in finder.cited(mention, None)
    ]
    if spokesman:
        yield from _citations(
            source, spokesman, [h for h in header if not reached.issuperset(h.name.targets)]
        )
    yield from (STRAYS.row(source.path, stray) for stray in finder.strays.values())


def cited_rules(view: View, source: Source, text: str) -> list[Rule]:
    """The rules that a comment or annotation in this file cites by id."""
    cited = _Finder(view, source, TestFile(())).cited(Mention("comment", 1, text), None)
    return rules_named(view, source.scope, [found.name for found in cited if found.via in ("id", "parent")])


def rules_named(view: View, scope: str, names: Iterable[Name]) -> list[Rule]:
    targets = dict.fromkeys(target for name in names for target in name.targets)
    return [
        rule for parent, part in targets for rule in view.get(RULES, scoped(scope, parent)) if rule.id == part
    ]


def link_scenarios(view: View, path: str) -> Iterator[Row]:
    for source in view.get(files_of("scenario-set"), path):
        for scenario in view.read(SCENARIO_SET.on(source)):
            for name in (name for rule in scenario.maps_to for name in named(view, source.scope, rule)):
                for parent, part in name.targets:
                    yield SCENARIOS.row(scoped(source.scope, parent), (part, scenario.id))


def _citations(source: Source, test: TestCase, cited: Sequence[_Cited]) -> Iterator[Row]:
    shared = len({found.name.targets[0][0] for found in cited})
    linked: set[tuple[str, str]] = set()
    for found in sorted(cited, key=lambda found: _STRONGEST_FIRST.index(found.via)):
        families: dict[str, list[str]] = {}
        for parent, part in found.name.targets:
            if (parent, part) not in linked:
                families.setdefault(parent, []).append(part)
        linked.update(found.name.targets)
        link = Link("", source.path, test, found.via, found.line, found.quote, shared)
        for parent, parts in families.items():
            pinned = found.name.pinned or found.via == "text"
            yield CITATIONS.row(
                scoped(source.scope, parent), Citation(tuple(parts), link, pinned, found.name.carried)
            )


class _Finder:
    """Reads the citations of one file, and keeps those that lead nowhere."""

    def __init__(self, view: View, source: Source, file: TestFile) -> None:
        self._view, self._source, self._file = view, source, file
        self._wordy = view.get(FAMILIES, scoped(source.scope, ""))
        self._tokens: dict[Mention, list[tokens.Token]] = {}  # a suite's mentions repeat in each of its tests
        self.strays: dict[tuple[str, str], Stray] = {}

    def cited(self, mention: Mention, test: TestCase | None) -> Iterator[_Cited]:
        taken_to = 0
        for token in self._find(mention):
            if mention.place == "name" and token.start < taken_to:
                continue
            context = self._context(mention, token, test)
            resolved = resolve(self._view, self._source.scope, token, mention.text, context)
            if resolved is None:
                continue
            taken_to = token.start + len(resolved.key.replace("-", ""))
            line, quote = _locate(mention, token.start)
            if resolved.outcome in ("rule", "scenario"):
                yield from (_Cited(_via(token, resolved, name), name, line, quote) for name in resolved.names)
            elif resolved.outcome != "other" and not (
                mention.place == "string" and token.text == mention.text
            ):
                stray = Stray(
                    resolved.outcome, token.text, resolved.key, resolved.names, line, quote, self._source
                )
                self.strays.setdefault((resolved.outcome, resolved.key), stray)
        if mention.place != "name":
            yield from self._quoted(mention)

    def _find(self, mention: Mention) -> list[tokens.Token]:
        if mention not in self._tokens:
            self._tokens[mention] = list(
                tokens.in_name(mention.text, self._wordy)
                if mention.place == "name"
                else tokens.in_text(mention.text, self._wordy, strict=mention.place == "string")
            )
        return self._tokens[mention]

    def _quoted(self, mention: Mention) -> Iterator[_Cited]:
        """A rule's whole sentence cites it."""
        lines = mention.text.split("\n")
        alone = [line for line in lines if lines[1:] and any(modal in line.lower() for modal in _MODALS)]
        for text in (mention.text, *alone):
            if 3 <= text.count(" ") < 200:
                for saying in self._view.get(SAYINGS, scoped(self._source.scope, text_digest(text)))[:1]:
                    names = self._view.get(NAMES, scoped(self._source.scope, id_key(bare(saying.id))))
                    place = _locate(mention, max(0, mention.text.find(text.lstrip())))
                    yield from (
                        _Cited("text", n, *place) for n in names if n.path == saying.path and n.targets
                    )

    def _context(self, mention: Mention, token: tokens.Token, test: TestCase | None) -> Iterator[str]:
        """Lazily, since only a shared id needs it: the test, the header, the path, then the file's other tests."""
        yield from (other.text for other in (test.mentions if test else ()) if other.place != "string")
        line = _locate(mention, token.start)[0]
        yield from _by_distance(self._header, line)
        yield from reversed(self._source.path.split("/"))
        yield from _by_distance(self._remarks, line)

    @cached_property
    def _header(self) -> list[tuple[int, str]]:
        return sorted((mention.line, mention.text) for mention in self._file.header)

    @cached_property
    def _remarks(self) -> list[tuple[int, str]]:
        return sorted(
            {(m.line, m.text) for test in self._file.tests for m in test.mentions if m.place != "string"}
        )


def _by_distance(remarks: list[tuple[int, str]], line: int) -> list[str]:
    """A remark speaks for what follows it, so one far below says nothing about this line."""
    here, end = bisect(remarks, (line + 1,)), bisect(remarks, (line + 1 + _LINES_BELOW,))
    above = remarks[max(0, here - _REMARKS_ABOVE) : here]
    return [text for _, text in (*reversed(above), *remarks[: min(here, 1)], *remarks[here:end])]


def _via(token: tokens.Token, resolved: Resolved, name: Name) -> Via:
    if token.ranged:
        return "range"
    return (
        "scenario" if resolved.outcome == "scenario" and not name.whole else "parent" if name.whole else "id"
    )


def _locate(mention: Mention, offset: int) -> tuple[int, str]:
    """The line of an offset, and what stands around it there."""
    starts = _line_starts(mention.text)
    row = bisect(starts, offset) - 1
    around = mention.text[max(starts[row], offset - 200) : offset + 200]
    return mention.line + row, around.partition("\n")[0].strip()


@lru_cache(maxsize=4)
def _line_starts(text: str) -> list[int]:
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
