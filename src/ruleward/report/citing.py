"""A citing test as a reader wants to see it: its assertions whole, and how it fared."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from ruleward.catalog.view import View
from ruleward.checks.results.join import Key, Outcomes, key_of
from ruleward.model.tests import Link
from ruleward.repo.facts import Refused

_LINES = 10  # of one assertion


class Citing(NamedTuple):
    link: Link
    name: str
    line: int
    state: str  # its result where there are results and it is live, otherwise its status
    lines: tuple[tuple[int, str], ...]  # those of its assertions, with their numbers


class Tests:
    def __init__(self, view: View, outcomes: Outcomes | None) -> None:
        self._view, self._outcomes = view, outcomes
        self._files: dict[str, list[str]] = {}

    def citing(self, links: Sequence[Link]) -> tuple[Citing, ...]:
        """Tests that count come first."""
        among = (
            {key_of(link.path, link.test) for link in links if link.via != "header"}
            if self._outcomes
            else set()
        )
        ordered = sorted(links, key=lambda link: (link.test.status != "live", link.via == "header"))
        return tuple(self._citing(link, among) for link in ordered)

    def _citing(self, link: Link, among: set[Key]) -> Citing:
        test = link.test
        if link.via == "header":  # the test only stands in for its file, and may be about something else
            return Citing(link, link.path.rpartition("/")[2], link.line, test.status, ())
        state: str = test.status
        if self._outcomes and state == "live":
            state = self._outcomes.standing(link.path, test, among).state.replace("absent", "not run")
        return Citing(link, test.title or test.name, test.line, state, tuple(self._lines(link)))

    def _lines(self, link: Link) -> Iterator[tuple[int, str]]:
        """The facts hold an assertion's first line, which may say no more than `expect(() =>`."""
        last = 0
        for line, quote in sorted({(found.line, found.quote.strip()) for found in link.test.assertions}):
            if line > last:
                whole = line == link.test.end_line or (quote.endswith(";") and _is_closed(quote))
                lines = [quote] if whole else _statement(self._file(link.path), line) or [quote]
                yield from enumerate(lines, line)
                last = line + len(lines) - 1

    def _file(self, path: str) -> list[str]:
        if path not in self._files:
            source = self._view.source(path)
            try:
                self._files[path] = self._view.text(source).split("\n") if source else []
            except Refused:
                self._files[path] = []
        return self._files[path]


def _statement(file: Sequence[str], line: int) -> list[str]:
    """A line, those indented below it, and the one that closes their brackets."""
    lines = [text.expandtabs(4).rstrip() for text in file[line - 1 : line - 1 + _LINES]]
    if not lines:
        return []
    margin = len(lines[0]) - len(lines[0].lstrip())
    taken = [lines[0], *takewhile(lambda text: text[: margin + 1].isspace(), lines[1:])]
    if (
        lines[len(taken) :]
        and not _is_closed("".join(taken))
        and lines[len(taken)][margin:].startswith(tuple(")]}"))
    ):
        taken.append(lines[len(taken)])
    return [text[margin:] for text in taken]


def _is_closed(code: str) -> bool:
    return sum(map(code.count, "([{")) <= sum(map(code.count, ")]}"))
