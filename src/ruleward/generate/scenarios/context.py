"""The business rules of a context file."""

import os
import re
from collections.abc import Iterator

from ruleward.generate.scenarios import english, tidy
from ruleward.generate.scenarios.draft import Statement
from ruleward.generate.scenarios.lexicon import MODALS, table
from ruleward.model.errors import Unreadable
from ruleward.readers.common.text import decode, refuse_conflicts
from ruleward.readers.prd.sentence import read_requirement

EXECUTABLE_ENDINGS = table(
    """exe com bat cmd sh bash zsh fish ksh csh ps1 psm1 js mjs cjs jsx ts tsx vbs vbe wsf hta py pyc pyw rb pl
    php lua jar class dll so dylib bin msi app apk scr run command wasm go rs java cs c cpp"""
)
_EXECUTABLE_STARTS = (b"\x7fELF", b"MZ\x90", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe", b"\0asm")
_SCRIPT_STARTS = ("#!", "@echo off", "<?php", "<script")
_TEXT_KEYS = ("statement", "text", "rule", "description", "requirement", "content")
_ID_KEYS = ("id", "rule_id", "ruleid", "code")
_DEMANDING = table(
    """require requires required need needs only mandatory unique not no never allowed permitted forbidden
    prohibited accepted rejected refused declined blocked"""
)
_MARKER = re.compile(r"\s*(?:>\s*)*(?:[-*+•]|\d+[.)])\s+")


def read_context(data: bytes, name: str) -> list[Statement]:
    ending = os.path.splitext(name)[1].lower().lstrip(".")
    refusal = Unreadable(
        "a script or executable is never read", "Give the rules as plain text, Markdown or JSON."
    )
    if ending in EXECUTABLE_ENDINGS or data.startswith(_EXECUTABLE_STARTS):
        raise refusal
    text = decode(data)
    if text.lstrip().lower().startswith(_SCRIPT_STARTS):
        raise refusal
    refuse_conflicts(text)
    if ending == "json" or re.match(r'\s*(?:\{\s*"|\[\s*[{"])', text):
        from ruleward.readers.common.structured import load_json

        passages = list(_in_json(load_json(data).value))
    else:
        passages = list(_in_text(text))
    rules = list(dict.fromkeys(rule for passage in passages for rule in _rules(passage)))
    if not rules:
        raise Unreadable("it states no business rule", "Write at least one rule in it, as a sentence.")
    return rules


def _rules(passage: Statement) -> Iterator[Statement]:
    """One for each sentence that demands something. An id marks all of its passage as doing so."""
    for clause in read_requirement(tidy.plain(passage.text)):
        name, words = passage.id or clause.author_id or "", set(map(english.bare, clause.statement.split()))
        demands = (
            clause.modal or clause.thresholds or clause.condition != "always" or clause.polarity == "forbid"
        )
        worded = words & (MODALS | _DEMANDING)
        if (
            name
            or demands
            or worded
            or (clause.actor and clause.action)
            or any(map(str.isdigit, clause.statement))
        ):
            yield Statement(name, tidy.plain(clause.statement))


def _in_text(text: str) -> Iterator[Statement]:
    """Items, rows and paragraphs. Plain text often has one rule a line, so only a lower-case start continues one."""
    passages: list[str] = []
    fenced, open_ended, lead_in = False, False, ""
    lines = re.sub(r"(?s)\A---\n.*?\n---\n", "", text).split("\n")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        marker, stripped = _MARKER.match(line), line.strip().lstrip("> ")
        ruled = bool(re.fullmatch(r"[-=|: ]{3,}", below.strip()))
        if (
            fenced
            or ruled
            or not re.search(r"\w", stripped)
            or stripped.startswith(("#", "<!--", "```", "~~~"))
        ):
            open_ended = False
            continue
        if stripped.startswith("|"):
            passages.append(_row(stripped))
        elif marker and lead_in and not english.split_clause(line[marker.end() :]):
            passages[-1] += ("" if passages[-1].endswith(":") else ",") + " " + line[marker.end() :].strip()
        elif not marker and open_ended and (stripped[0].islower() or stripped[0].isdigit() or line[0] == " "):
            passages[-1] += f" {stripped}"
        else:
            passages.append(line[marker.end() :].strip() if marker else stripped)
            lead_in = stripped if stripped.endswith(":") and MODALS & set(stripped.lower().split()) else ""
        open_ended = not stripped.endswith((".", "|", ":"))
    return (Statement("", passage) for passage in passages if not passage.rstrip("* ").endswith(":"))


def _row(line: str) -> str:
    cells = [cell.strip() for cell in line.strip("|").split("|")]
    longest = max(cells, key=len)
    if re.fullmatch(r"\W*[A-Z]+[-\w]*\d\w*\W*", cells[0]) and longest != cells[0]:
        return f"{cells[0]}: {longest}"
    return f"{cells[0]}: {cells[1]}" if len(cells) == 2 and not english.split_clause(longest) else longest


def _in_json(root: object) -> Iterator[Statement]:
    """Sentences wherever they stand, and settings such as `"max_amount": 500`."""
    stack: list[tuple[str, object]] = [("", root)]
    while stack:
        key, value = stack.pop()
        if isinstance(value, dict):
            named = {str(name).lower(): each for name, each in value.items() if isinstance(each, str)}
            if text := next((named[name] for name in _TEXT_KEYS if name in named), ""):
                yield Statement(next((named[name] for name in _ID_KEYS if name in named), _as_id(key)), text)
            rest = [
                (str(name), each) for name, each in value.items() if not text or isinstance(each, list | dict)
            ]
            stack += reversed(rest)
        elif isinstance(value, list):
            stack += (("", each) for each in reversed(value))
        elif isinstance(value, str) and value.count(" ") > 1:
            yield Statement(_as_id(key), value)
        elif key and not isinstance(value, bool) and re.match(r"[$€£]?\d", str(value)):
            name = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", key).lower()
            if re.search(r"\b(?:max|min|maximum|minimum|limit)\b", name):
                yield Statement("", f"The {name} is {value}.")


def _as_id(key: str) -> str:
    return key if re.fullmatch(r"[A-Z]+[-_A-Z]*\d+[a-z]?", key) else ""
