"""COPY, EXEC SQL INCLUDE and REPLACE: a program and its copybooks as one run of located text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ruleward.model.cobol import Copy, Note
from ruleward.model.errors import Unreadable
from ruleward.model.limits import COBOL_BYTES
from ruleward.readers.cobol.layout import Layout, read_layout
from ruleward.readers.cobol.replacing import TOO_LARGE, Replacement, TextWords, replace

_DEPTH = 100
_SMALL = 200_000  # bytes
_LEAST_COST = 256  # of one COPY, so that empty copybooks cannot multiply without end
_DIRECTIVE = re.compile(
    r"""'[^'\n]*'?|"[^"\n]*"?|(?<![^\s.,;])(?:(COPY)\s|(EXEC)\s+(SQL\s+INCLUDE\s)?"""
    r"|(REPLACE)\s+(?===|OFF|LEADING|TRAILING|ALSO|LAST))",
    re.I,
)
_HINT = re.compile(b"copy|exec|replace")  # far quicker to search for than a directive
_END_EXEC = re.compile(r"END-EXEC|\Z", re.I)


class Chunk(NamedTuple):
    text: str
    line: int  # of its first line, in its own file
    member: str  # "" for the program itself
    copied_at: int  # the line of the program that brought it in


class Expansion(NamedTuple):
    chunks: list[Chunk]
    copies: list[Copy]
    layouts: dict[str, Layout]  # by member; "" is the program
    notes: list[Note]


class _Directive(NamedTuple):
    verb: str  # COPY, or REPLACE, REPLACE ALSO or REPLACE LAST
    start: int
    end: int
    member: str
    replacements: list[Replacement]


_Scanned = tuple[Layout, str, list[_Directive]]


def copy_names(data: bytes) -> tuple[str, ...]:
    """The members that a file asks for, in upper case; `LIB/NAME` for `COPY NAME OF LIB`."""
    return tuple(sorted({found.member for found in _scan(data)[2] if found.member}))


def expand(data: bytes, includes: Mapping[str, bytes]) -> Expansion:
    expander = _Expander(includes)
    expander.add(data, ("",), 0, [])
    return expander.result


class _Expander:
    def __init__(self, includes: Mapping[str, bytes]) -> None:
        self.includes = includes
        self.result = Expansion([], [], {}, [])
        self._replacing: list[list[Replacement]] = []
        self._size = 0

    def add(
        self, data: bytes, chain: tuple[str, ...], copied_at: int, replacements: list[Replacement]
    ) -> None:
        member = chain[-1]
        layout, text, directives = _scan(data)
        if member not in self.result.layouts:
            self.result.layouts[member] = layout
            for number, why in layout.skipped:
                where = f" (line {number} of {member})" if member else ""
                self.result.notes.append(Note("W-LINE-SKIPPED", why + where, copied_at or number))
        done, line = 0, 1
        for found in directives:
            self._text(Chunk(text[done : found.start], line, member, copied_at), replacements)
            line += text.count("\n", done, found.start)
            if found.verb == "COPY":
                self._copy(found, chain, copied_at or line, replacements)
            else:
                self._replace(found)
            done, line = found.end, line + text.count("\n", found.start, found.end)
        self._text(Chunk(text[done:], line, member, copied_at), replacements)

    def _text(self, chunk: Chunk, replacements: list[Replacement]) -> None:
        active = [each for statement in reversed(self._replacing) for each in statement]
        text = replace(replace(chunk.text, replacements), active)
        self._size += len(text) + (_LEAST_COST if chunk.member else 0)
        if self._size > COBOL_BYTES:
            raise TOO_LARGE
        self.result.chunks.append(chunk._replace(text=text))

    def _replace(self, found: _Directive) -> None:
        if found.verb == "REPLACE LAST":
            del self._replacing[-1:]
        elif found.verb == "REPLACE ALSO":
            self._replacing.append(found.replacements)
        else:
            self._replacing = [found.replacements]

    def _copy(self, found: _Directive, chain: tuple[str, ...], line: int, outer: list[Replacement]) -> None:
        member, data = found.member, self.includes.get(found.member)
        if len(chain) == 1:
            self.result.copies.append(Copy(member, line, tuple(each.written for each in found.replacements)))
        if data is None:
            self.result.notes.append(Note("W-COPY-UNRESOLVED", member, line))
        elif member in chain:
            self.result.notes.append(Note("W-COPY-RECURSIVE", member, line))
        elif len(chain) > _DEPTH:
            raise Unreadable(f"copybooks nest deeper than the limit of {_DEPTH}", "Flatten them.", line)
        else:
            try:
                _scan(data)
            except Unreadable as error:
                raise Unreadable(f"copybook {member}: {error.cause}", error.fix, line) from None
            self.add(data, (*chain, member), line, found.replacements + outer)


def _scan(data: bytes) -> _Scanned:
    """Each file is asked twice, and an estate's programs share their copybooks."""
    return (_scan_small if len(data) < _SMALL else _scan_large)(data)


def _scan_anew(data: bytes) -> _Scanned:
    layout = read_layout(data)
    text = "\n".join(layout.code)
    return layout, text, list(_directives(text))


_scan_small, _scan_large = lru_cache(128)(_scan_anew), lru_cache(2)(_scan_anew)


def _directives(text: str) -> Iterator[_Directive]:
    at, folded = 0, text.encode("ascii", "replace").lower()  # of the same length, unlike text.lower()
    while match := _next_directive(text, folded, at):
        at = match.end()
        _, embedded, include, replacing = match.groups()
        if embedded and not include:  # COPY and REPLACE are words of SQL and CICS too
            at = next(_END_EXEC.finditer(text, at)).end()
        else:
            words = TextWords(text, at)
            try:
                verb, member, replacements = (
                    _replace_statement(words) if replacing else _copy_statement(words)
                )
            except Unreadable as error:
                raise Unreadable(error.cause, error.fix, text.count("\n", 0, at) + 1) from None
            # A period after END-EXEC ends the sentence; the one after COPY is the statement's own.
            words.skip("SUPPRESS")
            words.skip("END-EXEC" if include else ".")
            at = words.end
            yield _Directive(verb, match.start(), at, member, replacements)


def _next_directive(text: str, folded: bytes, at: int) -> re.Match[str] | None:
    """Reads from the start of a hint's line, so that a literal around the hint is seen as one."""
    while hint := _HINT.search(folded, at):
        for match in _DIRECTIVE.finditer(text, max(at, text.rfind("\n", at, hint.start()))):
            at = match.end()
            if match.lastindex:
                return match
            if at > hint.start():
                break
        else:
            return None
    return None


def _copy_statement(words: TextWords) -> tuple[str, str, list[Replacement]]:
    member = words.take().strip("'\"")
    if words.skip("OF", "IN"):
        member = words.take().strip("'\"") + "/" + member
    words.skip("SUPPRESS")
    words.skip("PRINTING")
    return "COPY", member.upper().replace("\\", "/"), words.replacements() if words.skip("REPLACING") else []


def _replace_statement(words: TextWords) -> tuple[str, str, list[Replacement]]:
    verb = f"REPLACE {words.skip('ALSO', 'LAST')}".strip()
    return verb, "", [] if words.skip("OFF") else words.replacements()
