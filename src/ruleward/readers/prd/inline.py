"""Inline Markdown as plain text that remembers where each piece came from.

markdown-it's inline tokens carry no offsets, and a rule needs its exact quote and lines.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container
from html import unescape
from typing import NamedTuple

from ruleward.model.words import table

_SPECIAL = re.compile(r"[\\`<\[&*_~{]")
_MARKUP = re.compile(
    r"\\[^\w ]|\\_|`+|<!--|</?([a-zA-Z]\w*)(?:\s[^<>]*)?/?>|&#?\w{1,30};|\*+|_+|~~|\{% [^%]{1,200}%\}"
    r"|(!?)\[([^\[\]]*)\](?:(\([^()]*(?:\([^()]*\)[^()]*)?\))|\[([^\[\]]*)\])?"
)
_TYPOGRAPHY = str.maketrans("‘’“”„\u00a0\u202f\u2009\u2011\t", '\'\'"""   - ')
_INVISIBLE = "[\u200b\u00ad\ufeff\u2060]"
# Anything else in angle brackets is the author's text: `List<String>`, `<amount>`.
_TAGS = table(
    """a abbr b big blockquote center code details em font i img ins kbd mark ol small span strong sub sup
    table tbody td th thead tr tt u ul figure figcaption section hr dl"""
)
_BREAKS = table("br li p div summary h1 h2 h3 h4 h5 h6 dt dd")
_EDGE_BREAKS = r"^(?:</?(?:br|li|ul|ol|p) ?/?> ?)+| ?</?(?:br|li|p) ?/?>$"
_STRIKES = table("del s strike")
LINE_BREAK = "\u2028"  # stands for <br> in plain text


class Inline(NamedTuple):
    """`plain` keeps its line breaks, and the backticks that keep code from being read as words."""

    raw: str
    plain: str
    starts: tuple[int, ...] = (0,)  # where each piece starts in `plain`
    origins: tuple[int, ...] = (0,)  # and in `raw`
    bold: int = 0  # how much of `plain`, from its start, is bold
    struck: tuple[tuple[int, int], ...] = ()
    comments: tuple[str, ...] = ()

    def origin(self, offset: int) -> int:
        piece = bisect_right(self.starts, offset) - 1
        return self.origins[piece] + offset - self.starts[piece]

    def quote(self, start: int, end: int) -> str:
        """The source of plain[start:end] on one line, with the markup that opens and closes inside it."""
        if self.raw is self.plain:
            return " ".join(self.raw[start:end].split())
        first = self.origin(start - 1) + 1 if start else 0
        last = self.origin(end) if end < len(self.plain) else len(self.raw)
        quote = " ".join(self.raw[first:last].split())
        quote = re.sub(_EDGE_BREAKS, "", quote) if "<" in quote else quote
        while quote.endswith("-->") and "<!--" in quote:
            quote = quote[: quote.rfind("<!--")].rstrip()
        if quote.startswith("<!--"):
            quote = quote.partition("-->")[2].lstrip()
        for mark in ("**", "__", "~~", "*", "_"):
            if quote.count(mark) % 2:
                quote = quote.removeprefix(mark) if quote.startswith(mark) else quote.removesuffix(mark)
        return quote

    def unstruck(self, start: int, end: int) -> str:
        kept = []
        for index in range(max(bisect_left(self.struck, (start,)) - 1, 0), len(self.struck)):
            low, high = self.struck[index]
            if low >= end:
                break
            if high > start:
                kept.append(self.plain[start:low])
                start = high
        return "".join(kept) + self.plain[start:end]


class _Edit(NamedTuple):
    start: int
    end: int
    text: str = ""
    role: str = ""  # "bold", "strike" or "comment"


def render(raw: str, references: Container[str] = ()) -> Inline:
    """`references` are the document's link labels, in upper case."""
    text = raw if raw.isascii() and "\t" not in raw else raw.translate(_TYPOGRAPHY)
    edits = _Scan(text, references).edits() if _SPECIAL.search(text) else []
    if not text.isascii():
        edits += [_Edit(*hidden.span()) for hidden in re.finditer(_INVISIBLE, text)]
    if not edits:
        return Inline(raw, text)
    pieces, starts, origins, comments = [], [0], [0], []
    edges: dict[str, list[int]] = {"bold": [], "strike": [], "": [], "comment": []}
    done = size = 0
    for start, end, replacement, role in sorted(edits):
        if start < done:
            continue
        pieces += [text[done:start], replacement]
        size += start - done + len(replacement)
        done = end
        starts.append(size)
        origins.append(end)
        edges[role].append(size)
        if role == "comment":
            comments.append(text[start + 4 : end - 3])
    plain = "".join(pieces) + text[done:]
    bold, strikes = edges["bold"], edges["strike"]
    leads = len(bold) > 1 and not any(letter.isalpha() for letter in plain[: bold[0]])
    struck = tuple(zip(strikes[::2], strikes[1::2], strict=False))
    return Inline(raw, plain, tuple(starts), tuple(origins), bold[1] if leads else 0, struck, tuple(comments))


class _Scan:
    def __init__(self, text: str, references: Container[str]) -> None:
        self.text, self.references = text, references
        self.found: list[_Edit] = []
        self.open: dict[str, _Edit] = {}
        self.unclosed: set[str] = set()  # so that each is searched for in vain only once
        self.jump = (0, 0)  # a link's destination, which is not text

    def edits(self) -> list[_Edit]:
        position = 0
        while match := _MARKUP.search(self.text, position):
            in_destination = self.jump[0] <= match.start() < self.jump[1]
            position = self.jump[1] if in_destination else self._take(match)
        return self.found + [edit._replace(role="") for mark, edit in self.open.items() if mark == "**"]

    def _take(self, match: re.Match[str]) -> int:
        mark, (start, end) = match[0], match.span()
        if mark[0] in "*_~":
            self._emphasis(mark, start, end)
        elif mark[0] == "`" or mark == "<!--":
            return self._enclosed(mark, start, end)
        elif mark[0] == "\\":
            self.found.append(_Edit(start, end, LINE_BREAK if mark[1] == "\n" else mark[1].replace("`", "'")))
        elif mark[0] == "{":  # a site generator's tag
            self.found.append(_Edit(start, end))
        elif mark[0] == "&":
            self.found.append(_Edit(start, end, unescape(mark).translate(_TYPOGRAPHY)))
        elif mark[0] == "<":
            self._tag(match[1].lower(), start, end)
        else:
            return self._link(match)
        return end

    def _enclosed(self, mark: str, start: int, end: int) -> int:
        closer = "-->" if mark == "<!--" else mark
        close = -1 if mark in self.unclosed else self.text.find(closer, end)
        if close < 0:
            self.unclosed.add(mark)
            return end
        stop = close + len(closer)
        if mark == "<!--":
            self.found.append(_Edit(start, stop, role="comment"))
        elif len(mark) > 1:
            self.found.append(_Edit(start, stop, "`" + self.text[end:close].strip().replace("`", "'") + "`"))
        return stop

    def _emphasis(self, mark: str, start: int, end: int) -> None:
        before, after = self.text[start - 1 : start] or " ", self.text[end : end + 1] or " "
        single = len(mark) == 1 or mark[0] == "_"
        if (before.isspace() and after.isspace() and single) or (before.isalnum() and after.isalnum()):
            return
        role = "strike" if mark == "~~" else "bold" if len(mark) > 1 else ""
        key = "**" if role == "bold" and mark[0] == "*" else mark
        if key in self.open and not (single and (before.isspace() or after.isalnum())):
            self.found += [self.open.pop(key), _Edit(start, end, role=role)]
        elif not (single and (after.isspace() or before.isalnum() or before in "-/.")):
            self.open[key] = _Edit(start, end, role=role)

    def _tag(self, name: str, start: int, end: int) -> None:
        if name in _BREAKS:
            self.found.append(_Edit(start, end, LINE_BREAK))
        elif name in _STRIKES:
            self.found.append(_Edit(start, end, role="strike"))
        elif name in _TAGS:
            role = "bold" if name in ("b", "strong") else ""
            self.found.append(_Edit(start, end, "`" if name == "code" else "", role))

    def _link(self, match: re.Match[str]) -> int:
        image, label, target, reference = match.group(2, 3, 4, 5)
        if (image and target) or label.startswith("^"):
            self.found.append(_Edit(*match.span()))
            return match.end()
        if target or (reference is not None and (reference or label).upper() in self.references):
            self.jump = (match.end(3), match.end())
            self.found += [_Edit(match.start(), match.start(3)), _Edit(*self.jump)]
        return match.start(3)
