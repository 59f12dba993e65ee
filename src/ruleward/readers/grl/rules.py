"""A `.grl` file: its rules, their call sites, and whether Grule loads it."""

import codecs
import re

from ruleward.model.digest import digest
from ruleward.model.grl import Fault, GrlFile, GrlRule
from ruleward.model.limits import FILE_BYTES, NESTING
from ruleward.readers.common.text import decode, refuse_conflicts, too_large
from ruleward.readers.grl.dialects import other_dialect
from ruleward.readers.grl.faults import Refusal
from ruleward.readers.grl.lexer import KEYWORDS, Lines, Tokens
from ruleward.readers.grl.parser import RuleParser

_LARGE = 300_000  # bytes; a smaller file is read whole in well under a second


def read_grl(data: bytes) -> GrlFile:
    """Unlike other readers, this one forgives no encoding that the engine refuses."""
    if len(data) > FILE_BYTES:
        raise too_large(FILE_BYTES)
    # As in Go, a byte that is not UTF-8 becomes U+FFFD, which is harmless in a string or comment.
    seen_by_grule = data.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    if len(data) > _LARGE and (end := _too_deep(seen_by_grule)):
        _read(seen_by_grule[:end])  # raises without reading on, unless those brackets were in a string
    file = _read(seen_by_grule)
    if not file.fault:
        return file
    text = decode(data)
    refuse_conflicts(text)
    if text == seen_by_grule:
        return file
    intended = _read(text)
    if data.startswith(codecs.BOM_UTF8) or b"\0" in data:
        cause = "is UTF-16 or UTF-32" if b"\0" in data else "starts with a byte order mark"
        fix = "Save it as UTF-8 without a byte order mark."
        quote = Lines(text).quote(0) or "(the start of the file)"
        return intended._replace(
            fault=Fault(f"the file {cause}, which Grule does not load", fix, 1, 1, quote)
        )
    return intended if intended.fault else file


def _too_deep(text: str) -> int:
    """The offset just after the first bracket that seems to nest past the limit, or 0."""
    depth = 0
    for bracket in re.finditer(r"[()\[\]]", text):
        depth = depth + 1 if bracket[0] in "([" else max(depth - 1, 0)
        if depth > NESTING + 1:
            return bracket.end()
    return 0


def _read(text: str) -> GrlFile:
    tokens, lines = Tokens(text), Lines(text)
    rules: dict[str, GrlRule] = {}
    fault, start = None, 0
    while tokens.kinds[start] != "end":
        parser, refusal = RuleParser(tokens, start), None
        try:
            parser.parse()
        except Refusal as error:
            refusal = error if fault else other_dialect(tokens, error) or error
        end = _next_rule(tokens, max(parser.at, start + 1)) if refusal else parser.at
        if parser.name in rules:
            cause = f"the rule name {parser.name} is already used on line {rules[parser.name].line}"
            twice = Refusal(cause, "Rename or remove one of the two.", tokens.offsets[start + 1], parser.name)
            refusal = refusal or twice
        elif parser.name:
            rules[parser.name] = _rule(parser, lines, start, end)
        if refusal and not fault:
            place, quote = lines.place(refusal.offset), lines.quote(refusal.offset)
            fault = Fault(refusal.cause, refusal.fix, *place, quote, refusal.mark[:80], parser.name)
        start = end
    return GrlFile(tuple(rules.values()), fault)


def _rule(parser: RuleParser, lines: Lines, start: int, end: int) -> GrlRule:
    tokens = parser.tokens
    body = zip(tokens.kinds[parser.header : end], tokens.words[parser.header : end], strict=True)
    whole = parser.then > start
    return GrlRule(
        parser.name,
        parser.description,
        *lines.place(parser.origin),
        text=tokens.text[parser.origin : tokens.end(end - 1)],
        condition=_one_line(tokens, parser.when + 1, parser.then) if whole else "",
        action=_one_line(tokens, parser.then + 1, end - 1) if whole else "",
        meaning=digest(parser.name, *[kind if kind in KEYWORDS else word for kind, word in body]),
        chains=tuple(parser.chains),
        variables=tuple(parser.variables),
    )


def _one_line(tokens: Tokens, start: int, end: int) -> str:
    """The tokens, with one space for each run of blanks and comments between them."""
    words, offsets = tokens.words, tokens.offsets
    spaced = [
        words[index] if offsets[index] + len(words[index]) == offsets[index + 1] else words[index] + " "
        for index in range(start, end)
    ]
    return "".join(spaced).rstrip()


def _next_rule(tokens: Tokens, index: int) -> int:
    """Where to go on after a refusal."""
    kinds = tokens.kinds
    while kinds[index] != "end" and not (kinds[index] == "rule" and kinds[index - 1] in ("}", ";")):
        index += 1
    return index
