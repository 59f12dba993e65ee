"""Looks for what a pointer names, in the snapshot's own source."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from ruleward.catalog.code import code_of, find_symbol
from ruleward.catalog.test_files import tests_in
from ruleward.catalog.view import View
from ruleward.model.code import CodeFile, Enumeration, code_language
from ruleward.model.semantics import Pointer, state_key
from ruleward.model.source import Source
from ruleward.model.tests import TestCase
from ruleward.readers.common.nearest import nearest
from ruleward.repo.facts import Refused

# Marks that wrap a sentence over several lines of a comment, or style it, without being part of it.
_DECORATION = str.maketrans("‘’“”‑–", "''\"\"--", "`*#")
_LINE_OPENERS = re.compile(r"^[ \t]*(?://+|--|>)", re.M)
_ROUTE = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE) (/.*)")


class Gone(NamedTuple):
    """Why a pointer does not hold."""

    cause: str
    fix: str
    meant: str = ""  # the nearest name that the file does have


def missing(view: View, pointer: Pointer) -> Gone | None:
    """Checks the file, then the symbol, then the quote."""
    source = view.source(pointer.path)
    if source is None:
        return _no_file(view, pointer)
    try:
        span = _symbol_span(view, source, pointer.symbol) if pointer.symbol else slice(None)
        return span if isinstance(span, Gone) else _unquoted(view, source, pointer, span)
    except Refused as refusal:
        return Gone(f"{pointer.path} cannot be read: {refusal.cause}", refusal.fix)


def tests_at(view: View, pointer: Pointer) -> tuple[TestCase, ...] | Gone:
    """The tests that it names, live or not. A suite or a file names all of its own."""
    source = view.source(pointer.path)
    if source is None:
        return _no_file(view, pointer)
    if source.kind not in ("test", "feature"):
        fix = "Point at a test, or make `tests` in ruleward.yaml take this file."
        return Gone(f"{pointer.path} is not read as a test file", fix)
    every = tests_in(view, source).tests
    tests = tuple(test for test in every if _is_called(test, pointer.symbol))
    if not tests:
        return _no_name(pointer.path, "test", pointer.symbol, {test.name for test in every})
    span = slice(min(test.line for test in tests) - 1, max(test.end_line for test in tests))
    return _unquoted(view, source, pointer, span) or tests


def live_tests(view: View, pointers: Iterable[Pointer]) -> list[tuple[str, TestCase]]:
    found = ((pointer.path, tests_at(view, pointer)) for pointer in pointers)
    return [
        (path, test)
        for path, tests in found
        if not isinstance(tests, Gone)
        for test in tests
        if test.status == "live"
    ]


def enum_at(view: View, pointer: Pointer) -> Enumeration | None:
    """With no name, the file's only enum."""
    code = code_at(view, pointer.path)
    name = _dotted(pointer.symbol)
    exact = [enum for enum in code.enums if enum.name == name]
    enums = exact or [enum for enum in code.enums if not name or enum.name.endswith(f".{name}")]
    return enums[0] if len(enums) == 1 or exact else None


def code_at(view: View, path: str) -> CodeFile:
    """Empty for a file that is gone, refused, or in a language that is not parsed."""
    source = view.source(path)
    try:
        return code_of(view, source) if source and code_language(path) else CodeFile()
    except Refused:
        return CodeFile()


def occurs(view: View, word: str, paths: Iterable[str]) -> bool:
    """Whether it stands whole in one of the files."""
    pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    for source in filter(None, map(view.source, dict.fromkeys(paths))):
        try:
            if pattern.search(view.text(source)):
                return True
        except Refused:
            continue  # the pointer to that file is reported
    return False


def _symbol_span(view: View, source: Source, name: str) -> slice | Gone:
    language, name = code_language(source.path), _dotted(name)
    code = code_of(view, source) if language else CodeFile()
    if symbol := find_symbol(code, name):
        # The comments above a symbol speak for it too.
        first = min([symbol.line, *(note.line for note in code.notes if note.symbol == symbol.name)])
        return slice(first - 1, symbol.end_line)
    members = (f".{enum.name}.{member.name}" for enum in code.enums for member in enum.members)
    if any(member.endswith(f".{name}") for member in members):
        return slice(None)
    # Without a full list of the file's symbols, only a name that is nowhere in it is surely gone.
    listed = language not in (None, "sql") and not code.broken_at
    if not listed and occurs(view, name.rpartition(".")[2], [source.path]):
        return slice(None)
    return _no_name(source.path, "symbol", name, {symbol.name for symbol in code.symbols})


def _unquoted(view: View, source: Source, pointer: Pointer, span: slice) -> Gone | None:
    if not pointer.quote:
        return None
    quote = _plain(pointer.quote)
    text = "\n".join(view.text(source).split("\n")[span])
    # Neither end may run on: "limit 500" is not in "limit 5000" or "limit 500.5".
    start, end = r"(?<!\w)" * quote[:1].isalnum(), r"(?!\w|(?<=\d)[.,]\d)" * quote[-1:].isalnum()
    pattern = re.compile(start + re.escape(quote) + end)
    if pattern.search(_plain(text)) or pattern.search(_plain(_LINE_OPENERS.sub(" ", text))):
        return None
    fix = "Check that the claim still holds, then quote what stands there now or remove the claim."
    return Gone(f'{pointer} does not say "{pointer.quote}"', fix)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_DECORATION).casefold().split())


def _dotted(symbol: str) -> str:
    return symbol.replace("::", ".").replace("#", ".").removesuffix("()")


def _is_called(test: TestCase, wanted: str) -> bool:
    """Runners join a suite and a name with `::`, a dot, `>` or a space, so separators are not compared."""
    if not wanted:
        return True
    spellings = {state_key(wanted), state_key(wanted.partition("[")[0])}  # pytest's parameters
    for name in filter(None, (test.name, test.title)):
        parts = [state_key(part) for part in (*test.suite, name)]
        runs = ("".join(parts[i:j]) for j in range(1, len(parts) + 1) for i in range(j))
        if not spellings.isdisjoint(runs):
            return True
    return False


def _no_file(view: View, pointer: Pointer) -> Gone:
    file = re.split("[:#]", pointer.path)[0]
    if view.source(file):
        fix = "Write `path::Name`, with two colons. A line number would not follow the code as it moves."
    elif route := _ROUTE.search(pointer.path):
        fix = f'Name the file that serves the route, as `{{at: path, quote: "{route[1]}"}}`.'
    else:
        fix = (
            "Point at where it is now, as `path` or `path::Name` from the folder of ruleward.yaml, "
            "or remove it."
        )
    return Gone(f"there is no file {pointer.path}", fix)


def _no_name(path: str, noun: str, name: str, known: set[str]) -> Gone:
    meant = nearest(name, known)
    fix = f"Write `{meant}` if that is its name now" if meant else "Point at where it is now"
    return Gone(
        f"{path} has no {noun}" + (f" `{name}`" if name else ""), f"{fix}, or remove the claim.", meant or ""
    )
