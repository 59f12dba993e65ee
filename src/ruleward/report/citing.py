"""A citing test as a reader wants to see it: its assertions whole, and how it fared."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from ruleward.catalog.view import View
from ruleward.checks.results.join import Outcomes, key_of
from ruleward.model.tests import Link
from ruleward.repo.facts import Refused

_LINES = 10  # of one assertion
_RESULTS = {"absent": "not run"}


class Citing(NamedTuple):
    link: Link
    state: str  # its result where there are results and it is live, otherwise its status
    lines: tuple[tuple[int, str], ...]  # those of its assertions, with their numbers


class Tests:
    def __init__(self, view: View, outcomes: Outcomes | None) -> None:
        self._view, self._outcomes = view, outcomes
        self._files: dict[str, list[str]] = {}

    def citing(self, links: Sequence[Link]) -> tuple[Citing, ...]:
        """Tests that count come first."""
        found = (Citing(link, self._state(link, links), tuple(self._lines(link))) for link in links)
        return tuple(sorted(found, key=lambda citing: citing.link.test.status != "live"))

    def _state(self, link: Link, links: Sequence[Link]) -> str:
        # For a header, `link.test` only stands in for its file.
        if self._outcomes is None or link.test.status != "live" or link.via == "header":
            return link.test.status
        among = {key_of(other.path, other.test) for other in links}
        state = self._outcomes.standing(link.path, link.test, among).state
        return _RESULTS.get(state, state)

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
                self._files[path] = re.split(r"\r\n?|\n", self._view.text(source)) if source else []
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
