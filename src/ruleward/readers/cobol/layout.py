"""Source format: from lines as written to bare code, line for line."""

import re
from itertools import dropwhile
from typing import NamedTuple
from unicodedata import east_asian_width

from ruleward.readers.cobol.encoding import decode_cobol

LONGEST_LINE = 1000  # characters that are kept for quoting
_MARGIN = 72
_AREA = _MARGIN - 7
_INDICATORS = " */-Dd$"
_RULER = "----+----1"  # an editor's line of column numbers, whose column 7 would continue the line before
_COMMENT_ENTRIES = ("AUTHOR", "INSTALLATION", "DATE-WRITTEN", "DATE-COMPILED", "SECURITY", "REMARKS")

_HEADER = re.compile(
    r"(?:ID|IDENTIFICATION|ENVIRONMENT|DATA|PROCEDURE)\s+DIVISION|(?:PROGRAM|FUNCTION)-ID", re.I
)
# A comment, or ASCII code that has no `*` and starts like no header, card, directive or listing control.
_PLAIN = re.compile(r"[\w ]{6}(?:\*.*| ( *+(?!(?i:ID|PRO|FUN|EJE|SKI|TIT|CBL))\w[ -)+-~]*))", re.ASCII)
_OPTIONS = re.compile(r"[\d\s]*(?:CBL|PROCESS)\s", re.I)
_LISTING = re.compile(r"""(?:EJECT|SKIP[123]|TITLE\s+(?:'[^']*'|"[^"]*"))\s*\.?$""", re.I)
_LIBRARIAN = re.compile(r"\s*(?:\+\+INCLUDE|-INC)\s+([\w#@$-]+)", re.I)
_FORMAT = re.compile(r"(?:>>\s*SOURCE|SOURCE-?FORMAT)\W+(?:FORMAT\s+)?(?:IS\s+)?(FREE|FIXED|VARIABLE)", re.I)
_STARTS_LEFT = re.compile(
    r" {0,5}(?:\*>|\d\d {1,4}[A-Za-z]|(?i:IF|MOVE|ELSE|ADD|COPY|EXEC|END-IF) ?\b(?!  ))"
)
_FIXED_MARK = re.compile(r" {6}(?:\*(?!>)|[/-])|(?=.{0,5}\d)[\w*#@]{3}[\w*#@ ]{3}[ */-]")
_LITERAL_OR_COMMENT = re.compile(r"""'[^']*'?|"[^"]*"?|\*>""")
_TAG = re.compile(r"(?=.*\d)[A-Za-z\d#@$*]{1,8}|\S{7}[^\s.'\")]")


class Layout(NamedTuple):
    lines: list[str]  # as written
    code: list[str]  # the same lines without margins and comments; a continuation joins the line it continues
    format: str  # fixed, variable (fixed with no right margin) or free
    comments: int
    entries: dict[str, str]  # AUTHOR, DATE-WRITTEN and the like
    continued: dict[int, int]  # a continued line's number, and that of its last continuation
    skipped: list[tuple[int, str]]  # lines that were not understood, and why


def read_layout(data: bytes) -> Layout:
    text = decode_cobol(data).removesuffix("\n")
    lines = [line[:LONGEST_LINE] for line in text.split("\n")]
    spaced = [
        line.rstrip() for line in text.expandtabs(8).replace("\xa0", " ").replace("\f", " ").split("\n")
    ]
    reader = _Reader(_detect(spaced), _debugs(text))
    for line in spaced:
        reader.read(line)
    for number, pieces in reader.pieces.items():
        reader.code[number - 1] = "".join(pieces)
    return Layout(
        lines,
        reader.code,
        reader.first_format,
        reader.comments,
        reader.entries,
        reader.continued,
        reader.skipped,
    )


def _debugs(text: str) -> bool:
    """WITH DEBUGGING MODE turns the lines marked D into code."""
    upper = text.upper()
    lines = (line for line in upper.split("\n") if "DEBUGGING MODE" in " ".join(line.split()))
    return "DEBUGGING" in upper and any("*" not in line.partition("DEBUGGING")[0] for line in lines)


def _detect(lines: list[str]) -> str:
    """Column 7 alone cannot tell: `    ADD` has a D there, and a fixed program may have no comment."""
    written = list(dropwhile(_OPTIONS.match, filter(None, lines)))
    head = written[:200]
    if any(len(line) - len(text := line.lstrip()) < 6 and _HEADER.match(text) for line in head):
        return "free"
    misfits = sum(
        not line[:6].isdigit() and (line[6:7] not in _INDICATORS or bool(_STARTS_LEFT.match(line)))
        for line in head
    )
    if misfits * 4 > len(head) or (misfits and not any(map(_FIXED_MARK.match, head))):
        return "free"
    long = [
        at
        for at, line in enumerate(written)
        if len(line) > _MARGIN and line[6] not in "*/" and "*>" not in line[:_MARGIN]
    ]
    spills = sum(_spills(written[at], written[at + 1] if at + 1 < len(written) else "") for at in long)
    return "variable" if spills * 2 >= len(long) > 0 else "fixed"


def _spills(line: str, following: str) -> bool:
    """Whether code runs on past column 72, as against a tag or a remark that stands there."""
    code, rest = line[:_MARGIN], line[_MARGIN:]
    if following[6:7] == "-" or _TAG.fullmatch(rest):
        return False
    if _open_quote(code[7:]):
        return True
    return "  " not in line[_MARGIN - 2 : _MARGIN + 2] and not code.rstrip().endswith(".")


class _Reader:
    def __init__(self, source_format: str, debugging: bool) -> None:
        self.format = self.first_format = source_format
        self.code: list[str] = []
        self.comments = 0
        self.entries: dict[str, str] = {}
        self.continued: dict[int, int] = {}
        self.pieces: dict[int, list[str]] = {}
        self.skipped: list[tuple[int, str]] = []
        self._last = 0  # the number of the last line that held code
        self._tail = ""  # the code of the line before, which a continuation carries on
        self._identifying, self._debugging = False, debugging
        self._entry, self._entry_indent = "", 0

    def read(self, line: str) -> None:
        # Nearly every line is plain code or a comment, and takes this short way.
        if self.format == "fixed" and not self._identifying and (plain := _PLAIN.fullmatch(line, 0, _MARGIN)):
            self.code.append(plain[1].rstrip() if plain[1] else "")
            if plain[1]:
                self._tail, self._last = self.code[-1], len(self.code)
            else:
                self.comments += 1
            return
        self.code.append("")
        if not line or (not self._last and _OPTIONS.match(line)):
            return
        if line.startswith(_RULER):
            self.comments += 1
            return
        if ("-INC" in line or "++" in line) and (member := _LIBRARIAN.match(line)):
            self._keep(f"    COPY {member[1]}.")
            return
        indicator, text = self._split(line)
        if indicator in "*/" or (indicator in "Dd" and not self._debugging):
            self.comments += 1
        elif indicator == "-" and self._last and not self._entry:
            self._continue(text)
        elif indicator == "?":
            self.skipped.append((len(self.code), f"column 7 holds `{line[6]}`, so the line is left out"))
        elif text:
            self._code(text)

    def _split(self, line: str) -> tuple[str, str]:
        if self.format == "free" or line.lstrip().startswith((">>", "$", "*>")):
            return ("*" if line[0] == "*" and line[:3] != "** " else " "), line
        if self.format == "fixed":
            line = line[:_MARGIN].rstrip() if line.isascii() else _cut(line)
        indicator = line[6:7] or " "
        if indicator in " */-Dd":
            return indicator, line[7:]
        return ("?", "") if line[7:8] in " " else (" ", line[6:])

    def _code(self, text: str) -> None:
        if "*>" in text:
            text = _without_comment(text)
            self.comments += not text
        bare = text.lstrip()
        if bare.startswith((">>", "$")):
            self._directive(bare)
        elif bare and not _LISTING.match(bare) and not self._is_comment_entry(text, bare):
            self._keep(text)

    def _keep(self, text: str) -> None:
        self.code[-1] = self._tail = text
        self._last = len(self.code)

    def _directive(self, text: str) -> None:
        if chosen := _FORMAT.search(text):
            self.format = chosen[1].lower()
            if not self._last:
                self.first_format = self.format
        elif text.lstrip(">$ ").upper().startswith(("IF ", "EVALUATE ")):
            self.skipped.append(
                (len(self.code), "conditional compilation is not applied: every branch is read")
            )

    def _is_comment_entry(self, text: str, bare: str) -> bool:
        """AUTHOR and its like hold free text, up to the next line that starts in area A."""
        indent = len(text) - len(bare)
        if (header := _HEADER.match(bare)) and not (self._entry and indent >= self._entry_indent + 4):
            self._identifying, self._entry = header[0][0] in "IiFf" or "-" in header[0], ""
            return False
        if not self._identifying:
            return False
        name, _, value = bare.partition(".")
        if name.upper().strip() in _COMMENT_ENTRIES:
            self._entry, self._entry_indent = name.upper().strip(), indent
        elif self._entry and (
            text.startswith("    ") or not bare.upper().startswith(("COPY", "REPLACE", "END"))
        ):
            value = bare
        else:
            self._entry = ""
            return False
        if not self.entries.get(self._entry):
            self.entries[self._entry] = value.strip().removesuffix(".")
        return True

    def _continue(self, text: str) -> None:
        pieces = self.pieces.setdefault(self._last, [self.code[self._last - 1]])
        bare = _without_comment(text).lstrip()
        padding = " " * (_AREA - len(self._tail))
        if quote := _open_quote(self._tail):
            pieces.append(padding + bare.removeprefix(quote))
        elif bare[:1] in ("'", '"') and self._tail.endswith(bare[0]):
            # A doubled quote can be split at the margin; otherwise a new literal starts here.
            split = not padding and bare[1:2] == bare[0]
            pieces.append(bare[1:] if split else " " + bare)
            text = text.replace(bare[0], " ", split)
        else:
            pieces.append(bare)
        self._tail = text
        self.continued[self._last] = len(self.code)


def _cut(line: str) -> str:
    """A double-byte character takes two columns."""
    columns = 0
    for at, char in enumerate(line):
        columns += 2 if east_asian_width(char) in "WF" else 1
        if columns > _MARGIN:
            return line[:at].rstrip()
    return line


def _without_comment(text: str) -> str:
    for match in _LITERAL_OR_COMMENT.finditer(text):
        if match[0] == "*>":
            return text[: match.start()].rstrip()
    return text


def _open_quote(text: str) -> str:
    last = (_LITERAL_OR_COMMENT.findall(text) or ["*>"])[-1]
    return last[0] if last != "*>" and (len(last) == 1 or last[-1] != last[0]) else ""
