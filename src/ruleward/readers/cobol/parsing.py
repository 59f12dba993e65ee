"""Runs the stages over a file, once for each program in it."""

import gc
from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import NamedTuple, ParamSpec, TypeVar

from ruleward.model.cobol import SUPPLIED_COPYBOOKS, Note
from ruleward.model.errors import Unreadable
from ruleward.readers.cobol.classify import mark_relays
from ruleward.readers.cobol.copying import Expansion, expand
from ruleward.readers.cobol.data import Data, read_data
from ruleward.readers.cobol.drafts import Collected
from ruleward.readers.cobol.flow import reachable
from ruleward.readers.cobol.keywords import ARITHMETIC, DATA_CLAUSES, VERBS
from ruleward.readers.cobol.numbering import paragraph_names
from ruleward.readers.cobol.operands import Scope
from ruleward.readers.cobol.statements import Block, read_procedure
from ruleward.readers.cobol.tokens import Place, Tokens, is_name, tokenize
from ruleward.readers.cobol.walk import walk

_IDS = ("PROGRAM-ID", "FUNCTION-ID", "METHOD-ID")
_MARKS = frozenset([*_IDS, "DIVISION", "END"])
_FRAGMENT_WORDS = VERBS | DATA_CLAUSES | {"SELECT", "FD", "SD", "SECTION", "DIVISION", "LABEL"}

_P = ParamSpec("_P")
_R = TypeVar("_R")


class Parsed(NamedTuple):
    name: str
    source: Expansion
    places: list[Place]
    scope: Scope
    blocks: list[Block]
    names: list[str]
    found: Collected
    reached: set[int]
    notes: list[Note]


class _Span(NamedTuple):
    name: str
    start: int
    procedure: int  # where the statements start; `end` when there are none
    end: int
    outer: int | None  # the index of the program that contains it


def parse(data: bytes, includes: Mapping[str, bytes], glossary: Mapping[str, str]) -> list[Parsed]:
    """The programs of a file; none for a copybook."""
    source = expand(data, includes)
    tokens = tokenize(source.chunks)
    spans = list(_spans(tokens))
    if not spans and not source.copies and not _is_fragment(tokens):
        fix = "Give a COBOL program, or list the file under `exclude` in ruleward.yaml."
        raise Unreadable("the text is not COBOL: it has no PROGRAM-ID, PROCEDURE DIVISION or data items", fix)
    complete = all(
        note.detail.startswith(SUPPLIED_COPYBOOKS)
        for note in source.notes
        if note.code == "W-COPY-UNRESOLVED"
    )
    programs: list[Parsed] = []
    for span in spans:
        outer: Data | None = None if span.outer is None else programs[span.outer].scope.data
        scope = Scope(read_data(tokens, span.start, span.procedure, outer), glossary)
        blocks = read_procedure(tokens, span.procedure, span.end, scope.data, complete)
        names = paragraph_names(blocks)
        found = walk(blocks, names, tokens.places, scope)
        mark_relays(found.drafts)
        notes = found.notes + ([] if programs else source.notes)
        if not found.statements:
            notes.append(Note("W-NO-STATEMENTS", span.name, tokens.places[span.start].line))
        reached = reachable(blocks, found.edges)
        programs.append(Parsed(span.name, source, tokens.places, scope, blocks, names, found, reached, notes))
    return programs


def without_collector(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """A parse makes millions of objects and no garbage, so scanning them for cycles only takes time."""

    @wraps(function)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        enabled = gc.isenabled()
        gc.disable()
        try:
            return function(*args, **kwargs)
        finally:
            if enabled:
                gc.enable()

    return run


def _spans(tokens: Tokens) -> Iterator[_Span]:
    words = tokens.words
    marks = [at for at, word in enumerate(words) if word in _MARKS]
    name, start, procedure, count = "", None, None, 0
    opened: list[int] = []
    for at in [*marks, len(words)]:
        word, before = (words[at] if at < len(words) else ""), words[at - 1] if at else ""
        closes = word == "END" and words[at + 1 : at + 2] in (["PROGRAM"], ["FUNCTION"], ["METHOD"])
        opens = word == "DIVISION" and before in ("ID", "IDENTIFICATION")
        if start is not None and (closes or opens or word in _IDS or not word):
            end = at - opens
            yield _Span(name, start, min(procedure or end, end), end, opened[-1] if opened else None)
            opened.append(count)
            name, start, procedure, count = "", None, None, count + 1
        if closes:
            del opened[-1:]
        elif word in _IDS:
            name, start = next((each for each in words[at + 1 : at + 3] if each != "."), "").strip("'"), at
        elif (before, word) == ("PROCEDURE", "DIVISION") and procedure is None:
            start = (0 if count == 0 else at) if start is None else start
            procedure = next(
                (end for end in range(at, len(words)) if words[end] == "." or words[end] in VERBS), at
            )


def _is_fragment(tokens: Tokens) -> bool:
    """Whether text with no program in it starts as a copybook would: prose soon runs out of COBOL's words."""
    head = tokens.words[:40]
    starts = dict(zip(reversed(tokens.places[:40]), reversed(head), strict=True)).values()
    if "TO" in head and sum(word in ARITHMETIC or word == "MOVE" for word in starts) * 2 >= len(starts):
        return True
    known = sum(
        word in _FRAGMENT_WORDS or word.startswith("PIC ") or ("-" in word and is_name(word)) for word in head
    )
    # Tags such as `:P:-NAME` make many tokens of one name, so a record is also known by its first picture.
    pictured = any(word.startswith("PIC ") for word in head)
    return known * 8 >= len(head) or (head[0].isdigit() and (pictured or "." in head[:4]))
