"""Repository text, made safe for Markdown: one line, with no markup, link or mention in it."""

import re

from ruleward.report.plain import printable

# Forges look for mentions, references, emoji and formulas after Markdown is rendered, when backslashes
# are gone. Only an invisible character in the middle stops them.
_JOINER = "&#8288;"
_FOUND_AFTER_RENDERING = re.compile(
    r"(?<=@)(?=\w)|(?<=[#!])(?=\d)|(?<=GH-)(?=\d)|(?<=:)(?!\d\d:)(?=[\w+-]{1,40}:)", re.IGNORECASE
)
_MARKUP = re.compile(
    r"[\\`*\[\]<>|~$]|&(?=[#\w])"
    r"|(?<![^\W_])_|_(?![^\W_])"  # inside a word it is not emphasis
    r"|:(?=//)|(?<=www)\."  # bare links
    r"|^[#+=/:-]|#$",  # a heading, a list, a rule or a GitLab quick action
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?= |$)")
_CODE_SPAN = re.compile(r"(?<!`)`([^`]+)`(?!`)")


def escape(text: str) -> str:
    """Text that shows as it is, in a paragraph, a heading, a list item or a table cell."""
    return _escape(printable(text).strip())


def code(text: str, *, cell: bool = False) -> str:
    """A code span. Pass `cell` inside a table, where a bar ends the cell even in code."""
    text = printable(text).strip()
    if not text:
        return ""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    if len(fence) > 8:  # GitHub takes a very long run of backticks for text
        return _escape(text)
    padding = " " if len(fence) > 1 else ""
    span = f"{fence}{padding}{text}{padding}{fence}"
    return span.replace("|", "\\|") if cell else span


def prose(text: str, *, cell: bool = False) -> str:
    """Like `escape`, but what stands in backticks is code, as in a finding's message and fix."""
    parts = _CODE_SPAN.split(printable(text).strip())
    return "".join(code(part, cell=cell) if index % 2 else _escape(part) for index, part in enumerate(parts))


def unmention(text: str) -> str:
    """For plain-text fields that a forge may show in a comment."""
    return re.sub(r"@(?=\w)", "@\u2060", text)


def _escape(text: str) -> str:
    text = _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    text = _FOUND_AFTER_RENDERING.sub(_JOINER, text)
    return text.replace("\\$", _JOINER + "\\$") if text.count("$") > 1 else text
