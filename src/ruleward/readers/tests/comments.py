"""Comments that may cite a rule, and the test, suite or row that each belongs to."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from ruleward.model.tests import Mention
from ruleward.readers.common.syntax import text_of

Span = tuple[int, int]

_MARKS = re.compile(r"^\s*(?:/\*+|//[/!]?|#+|\*+(?!/))? ?")
_TODO = r"\b(?:TODO|FIXME|XXX)\b(?!-\d)|^\W*(?i:todo|fixme)\s*[:(]|@todo\b"
_CODE = r"""(?x)(?:await\ |return\ |new\ )?[\w.$:>-]+!?\(.*[({\[,;)]$      # a call
    | (?:async\ )?(?:def|func|fn|fun|function|class)\ [\w`(].*[:{)]$ | def\ test\w*$
    | (?:public|private|void|const|let|var|val|if|for|with)\ .*(?:[;{]|\):)$
    | assert\w*[ (].*[()=\[] | expect\s*[({] | [\w.$]+\ :?=\ [\w"'\[{].*[)\]};"']$
    | [xf]?(?:it|describe|context|test|specify)\ ["'].*\ do$
    | @[A-Za-z][\w.]*\( | @(?:Test|pytest)\b | \#\[\w | \[(?:Fact|Theory|Test|Trait|InlineData)
    | [})\]]+[;,)]*$ | end$ | [\[{(]\s*(?:["']|\w+:\ ?["'\d]).*[\]})],?$"""
_LABEL = r"[A-Za-z][\w.-]*\d[a-z]?\(|[A-Z]+-[A-Z]"  # "WD-1(a)" is no call.
_PUNCTUATION = frozenset("()[]{}=\"'@")
_CITES = re.compile(r"[A-Za-z][-_.:/ ]?\d|[A-Z][-_][A-Z]|grl:")
_LONGEST_LINE = 400


class Comment(NamedTuple):
    line: int
    end_line: int
    text: str
    alone: bool  # nothing but space comes before it on its line


def comments_in(root: Node, source: bytes, marks: tuple[bytes, ...]) -> list[Comment]:
    """Asks the tree only about the places where a comment mark stands, and joins adjacent lines."""
    places = sorted(place for mark in marks for place in _places(source, mark))
    blocks: list[tuple[int, int, list[str], bool]] = []
    done = 0
    for place in places:
        node = root.named_descendant_for_byte_range(place, place + 1) if place >= done else None
        if node is None or not node.type.endswith("comment"):
            done = max(done, node.end_byte if node is not None and not node.child_count else 0)
            continue
        done = node.end_byte
        lines = text_of(node).rstrip().removesuffix("*/").split("\n")
        line, column = node.start_point[0] + 1, node.start_point[1]
        if column > 10 * _LONGEST_LINE:  # minified code
            continue
        alone = not source[node.start_byte - column : node.start_byte].strip()
        lines = [_MARKS.sub("", text, 1).rstrip() for text in lines]
        if blocks and alone and blocks[-1][3] and blocks[-1][1] == line - 1:
            blocks[-1][2].extend(lines)
            blocks[-1] = (blocks[-1][0], line + len(lines) - 1, blocks[-1][2], True)
        else:
            blocks.append((line, line + len(lines) - 1, lines, alone))
    return [Comment(start, end, prose(lines), alone) for start, end, lines, alone in blocks]


def prose(lines: list[str], may_hold_code: bool = True) -> str:
    """Blanks notes of work to do, and commented-out code. Lines keep their places."""
    kept = list(lines)
    code = [n for n, line in enumerate(lines) if may_hold_code and _is_code(line.strip())]
    if code:
        # What stands above or inside a commented-out test is that test's; a lone line takes nothing along.
        start = (
            0 if len(code) > 1 or re.search(r"\b(?:it|test\w*|def|func|fn)\b", lines[code[0]]) else code[0]
        )
        end = code[-1] + 1
        while end < len(lines) and _indent(lines[end]) > _indent(lines[code[0]]):
            end += 1
        kept[start:end] = [""] * (end - start)
    in_note = False
    for number, line in enumerate(kept):
        lower = line.lower()
        note = re.search(_TODO, line) if "todo" in lower or "fixme" in lower or "xxx" in lower else None
        if note:
            before = line[: note.start()].rstrip()
            kept[number] = before if before.endswith((".", ";")) else ""
        elif in_note and line.strip():
            kept[number] = ""
        in_note = bool(note or (in_note and line.strip())) and _continues(line, kept[number + 1 : number + 2])
    return "\n".join(kept).rstrip()


def may_cite(text: str) -> bool:
    """Whether the text could hold an id or a sentence."""
    return text.count(" ") >= 3 or may_hold_id(text)


def may_hold_id(text: str) -> bool:
    return _CITES.search(text) is not None


def attach(
    comments: list[Comment], spans: Iterable[Span], lines: list[str]
) -> dict[Span | None, list[Mention]]:
    """Gives each comment to the span that starts below it, else to the innermost one around it."""
    owners: dict[Span | None, list[Mention]] = {}
    ordered = sorted(set(spans), key=lambda span: (span[0], -span[1]))
    opened: list[Span] = []
    passed = 0
    for comment in comments:
        while passed < len(ordered) and ordered[passed][0] <= comment.line:
            opened.append(ordered[passed])
            passed += 1
        while opened and opened[-1][1] < comment.line:
            opened.pop()
        owner = _below(comment, ordered, lines) or (opened[-1] if opened else None)
        if comment.text:
            text = comment.text.lstrip("\n")
            line = comment.line + len(comment.text) - len(text)
            owners.setdefault(owner, []).append(Mention("comment" if owner else "header", line, text))
    return owners


def _below(comment: Comment, spans: list[Span], lines: list[str]) -> Span | None:
    position = bisect_left(spans, (comment.end_line + 1, 0)) if comment.alone else len(spans)
    if position == len(spans):
        return None
    following = comment.end_line
    while following < len(lines) and not lines[following].strip():
        following += 1
    opens_file = comment.line <= 3 and not any(line.strip() for line in lines[: comment.line - 1])
    if following > comment.end_line and opens_file:
        return None
    return spans[position] if spans[position][0] == following + 1 else None


def _places(source: bytes, mark: bytes) -> Iterable[int]:
    place = source.find(mark)
    while place >= 0:
        yield place
        place = source.find(mark, place + len(mark))


def _is_code(line: str) -> bool:
    line = line if len(line) <= _LONGEST_LINE else line[:200] + line[-100:]
    if _PUNCTUATION.isdisjoint(line) and not line.startswith(("end", "def ")):
        return False  # Most comments are prose, and need no pattern compiled.
    return re.match(_CODE, line) is not None and not re.match(_LABEL, line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _continues(line: str, following: list[str]) -> bool:
    """Whether a note runs on into the next line."""
    if not following or not following[0] or line.endswith("."):
        return False
    unfinished = line.endswith((":", ",", " and", " for", " of", " cover", " test", " to"))
    return unfinished or following[0][0] in " \t-*" or following[0][0].islower()
