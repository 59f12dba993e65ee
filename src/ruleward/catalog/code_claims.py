"""Which code each rule claims, and which constants that code reads."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ruleward.catalog.code import (
    CODE_CLAIMS,
    SCAN,
    Reference,
    definition,
    is_named,
    may_mean,
    outline_job,
    references,
)
from ruleward.catalog.links import cited_rules, rules_named
from ruleward.catalog.names import FAMILIES, has_ids
from ruleward.catalog.resolve import named
from ruleward.catalog.view import Row, Table, View, files_of, scoped
from ruleward.model.code import WHOLE_FILE, CodeFile, Note, Spot, Symbol
from ruleward.model.ids import id_key
from ruleward.model.rules import Rule
from ruleward.model.source import Source
from ruleward.repo.facts import Job, Refused


class Claim(NamedTuple):
    rule: str
    family: str  # the rule's scoped parent id
    symbol: str  # "" where it claims the whole file, or only some lines of a function
    first: int
    last: int
    path: str  # where it is made
    line: int


class Reading(NamedTuple):
    claim: Claim
    reader: str  # the path of the code that reads the constant
    reference: Reference
    defined: tuple[str, str] | None = None  # the constant's path and symbol, where they are known


CLAIMS = Table("claim", Claim)  # by the path of the code
READINGS = Table("claimed-read", Reading)  # by the constant's own name

_CITING = Table("code-citing", bool)  # by path
_CODE = files_of("code")
_LONGEST_CHAIN = 8  # of constants that are worked out from one another


def claims_on(view: View, spot: Spot) -> list[Claim]:
    """The claims on the code at a spot; for a constant, also those on the code that reads it."""
    claims = [claim for claim in view.get(CLAIMS, spot.path) if _covers(claim, spot)]
    for reading in view.get(READINGS, spot.symbol.rpartition(".")[2]) if spot.is_constant else ():
        if spot.entry and reading.reference.entry not in ("", spot.entry):
            continue
        if reading.defined == (spot.path, spot.symbol) or (
            reading.defined is None and may_mean(reading.reference, reading.reader, spot.path, spot.symbol)
        ):
            claims.append(reading.claim)
    return claims


def scan_jobs(view: View, path: str) -> list[Job[Any]]:
    return [SCAN.on(source) for source in view.get(_CODE, path) if has_ids(view, source.scope)]


def sift(view: View, path: str) -> Iterator[Row]:
    """Passes on the few files that mention an id of a family in use. Only those are parsed."""
    for job in scan_jobs(view, path):
        try:
            words = {id_key(name).partition("-")[0] for name in view.read(job).ids}
        except Refused:
            continue
        if any(view.get(FAMILIES, scoped(job.source.scope, word)) for word in sorted(words)):
            yield _CITING.row(path, True)


def code_jobs(view: View, path: str) -> list[Job[CodeFile]]:
    claimed = sorted({made.symbol for made in view.get(CODE_CLAIMS, path)})
    return [outline_job(source, *claimed) for source in view.get(_CODE, path)]


def claim(view: View, path: str) -> Iterator[Row]:
    for job in code_jobs(view, path):
        try:
            source, code = job.source, view.read(job)
        except Refused:  # code is no rule source, so this blocks nothing until the file is changed
            continue
        for made in dict.fromkeys([*_by_notes(view, source, code), *_by_semantics(view, source, code)]):
            yield CLAIMS.row(path, made)
            claimed = [s for s in code.symbols if s.line <= made.last and made.first <= s.end_line]
            inner = [symbol for symbol in claimed if symbol.kind not in ("class", "enum")]
            readings = dict.fromkeys(_readings(view, source, code, inner, made, 0))
            yield from (READINGS.row(reading.reference.name, reading) for reading in readings)


def _covers(made: Claim, spot: Spot) -> bool:
    """A line outside its symbol is in a function that the change extracted from it, or inlined into it."""
    return made.first <= spot.line <= made.last or (made.symbol == spot.symbol != "" and spot.is_borrowed)


def _by_notes(view: View, source: Source, code: CodeFile) -> Iterator[Claim]:
    citing = [(note, rules) for note in code.notes if (rules := cited_rules(view, source, note.text))]
    inner: dict[tuple[int, int], list[int]] = {}
    for note, _ in citing:
        if _is_inside(note, code):
            inner.setdefault((note.first, note.last), []).append(note.line)
    for note, rules in citing:
        first, last = _share(note, inner.get((note.first, note.last), []))
        symbol = note.symbol if (first, last) == (note.first, note.last) else ""
        yield from (_claim(rule, symbol, first, last, source.path, note.line) for rule in rules)


def _is_inside(note: Note, code: CodeFile) -> bool:
    return note.among_statements and any(s.name == note.symbol and s.kind != "class" for s in code.symbols)


def _share(note: Note, lines: Sequence[int]) -> tuple[int, int]:
    """Where several comments in one body name rules, each speaks for the lines down to the next."""
    if note.line not in lines:
        return note.first, note.last
    starts = sorted(line for line in lines if line - 1 not in lines)
    start = max(line for line in starts if line <= note.line)
    later = [line for line in starts if line > start]
    return note.first if start == starts[0] else start, later[0] - 1 if later else note.last


def _by_semantics(view: View, source: Source, code: CodeFile) -> Iterator[Claim]:
    for made in view.get(CODE_CLAIMS, source.path):
        scope = view.layout.scope_of(made.source)
        names = named(view, scope, made.rule)
        exact = [symbol for symbol in code.symbols if symbol.name == made.symbol]
        symbols = exact or [symbol for symbol in code.symbols if is_named(symbol.name, made.symbol)]
        spans = [(s.name, s.line, s.end_line) for s in symbols] if made.symbol else [("", 1, WHOLE_FILE)]
        for rule in rules_named(view, scope, names) if len(names) == 1 else ():
            yield from (_claim(rule, *span, made.source, made.line) for span in spans)


def _claim(rule: Rule, symbol: str, first: int, last: int, path: str, line: int) -> Claim:
    return Claim(rule.id, scoped(rule.scope, rule.parent), symbol, first, last, path, line)


def _readings(
    view: View, source: Source, code: CodeFile, symbols: Sequence[Symbol], made: Claim, depth: int
) -> Iterator[Reading]:
    """The constants that some symbols read, and those that these are worked out from."""
    if depth > _LONGEST_CHAIN:
        return
    own: dict[str, list[Symbol]] = {}
    for symbol in code.symbols if symbols else ():
        own.setdefault(symbol.name.rpartition(".")[2], []).append(symbol)
    reads = {reference for symbol in symbols for read in symbol.reads for reference in references(code, read)}
    further: dict[Symbol, None] = {}
    for reference in sorted(reads):
        here = [
            s
            for s in own.get(reference.name, ())
            if not reference.owner or is_named(s.name, ".".join(reference[1::-1]))
        ]
        for symbol in (symbol for symbol in here if symbol.kind in ("constant", "field")):
            further.update({} if symbol in symbols else {symbol: None})
            yield Reading(made, source.path, reference, (source.path, symbol.name))
        if here:
            continue
        # Only what is spelt as a constant is worth parsing another file for.
        if reference.name.isupper() and (found := definition(view, source, reference)):
            yield Reading(made, source.path, reference, (found[0].path, found[2].name))
            yield from _readings(view, found[0], found[1], [found[2]], made, depth + 2)
        elif reference.module or reference.owner or source.path.endswith(".go"):
            yield Reading(made, source.path, reference)
    if further:
        yield from _readings(view, source, code, list(further), made, depth + 1)
