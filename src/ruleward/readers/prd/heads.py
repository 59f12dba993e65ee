"""What stands around a passage's words: its number, id, priority, status and label."""

import re
from typing import NamedTuple

from ruleward.model.rules import Priority
from ruleward.model.words import table
from ruleward.readers.prd import lexicon
from ruleward.readers.prd.inline import Inline
from ruleward.readers.prd.priorities import LETTERS, LONGEST_TAG, PRIORITIES, as_tag

_STATUSES = table("superseded deprecated removed withdrawn obsolete retired draft proposed deferred")
# Ids of these families are rules wherever they stand, short of a section that is out of scope.
RULE_FAMILIES = table("FR NFR BR REQ RULE INV SR FREQ NFREQ RF RNF RN SRS")
# And these name other things, unless their sentence has a modal of its own.
OTHER_FAMILIES = table("SC US EP EPIC ADR OQ Q RISK ASM ASSUMP NG OOS KPI TC T TASK G GOAL OBJ DEC DEP SM")
# Standards, versions and the like, which have the shape of an id.
_NOT_FAMILIES = table(
    """UTF SHA HMAC AES RSA ISO IEC IEEE RFC TLS SSL HTTP HTTPS MD RS ES HS CVE WCAG SOC COVID GPT OAUTH
    IPV BASE EC V P X H FY HTML CSS MP ECMA NIST FIPS ASCII OWASP"""
)

_ID = (
    r"(?:(?:N?FR|BR|REQ|UC)[ #]|(?:Req|Rule|req|n?fr|br)[-_]?)\d{1,4}(?:\.\d+)*"
    r"|[A-Z][A-Z0-9]{0,15}(?:[-_.–][A-Za-z0-9]{1,24}){0,8}[a-z]?"
)
_LEADING_ID = re.compile(
    r"(?:(?:[Rr]equirement|REQUIREMENT|[Rr]ule|RULE|[Uu]se[ -][Cc]ase|USE CASE|[Ss]tory|Req\.) )?"
    rf"(`?[\[(]|`|)({_ID})([\])}}]?`?)(?![\w/])"
)
# "Functional requirement FR-1", "Use case: UC-1"
_NAMING = r"(?i)(?:[a-z-]{4,14} )?(?:requirement|rule|use[ -]case|story|feature|req)(?: id)? ?[:–—-]? +"
_DECORATION = r"(?:ℹ|\[[ xX~-]\]\s|\[![A-Z]+\]|[^\w\s\[(`\"'$€£<>≤≥=%/+.-]|\s)*"
_NUMBERING = r"(?:\d{1,3}(?:\.\d{1,3}){1,6}\.?|\d{1,3}[a-z]?[.):]|\(?[a-z]\)|[a-z]\.)\s+(?=[^\sa-z])"
_SEPARATOR = re.compile(r"\s*(?:[:.|·]|[-–—]+(?=\s)|[–—])?\s*")
_BRACKETED = r"`?[(\[{`]((?:[^()\[\]{}`]|\([\w ]+\)){1,60})[)\]}`]`?"
_BARE_TAG = r"(P[0-4])(?=\s*[:–—|-]?\s+[^\sa-z]|:)"
_CELL_TAG = r"([A-Z][\w' ]{1,15}?)(?=:| [|·–—-] )"  # FR-1 | High | ...
_TRAILING_FIELD = r"((?:Priority|PRIORITY)\s*:\s*[\w' -]{1,14}?)(?:\s*[.,;|·]\s+[A-Z][\w ]{1,20}:[^:]*)*$"
_TAG_JOINTS = (". ", "– ", "— ", "| ", "· ", "- ")
_TITLE_TAG = r" [(\[]([^()\[\]]{1,30})[)\]](?=:|\s*[.–—-]?\s+[A-Z])"
_INNER_ID = r"\(([\w.-]{2,40})\) ?[:–—-]| [–—-] ([\w.-]{2,40})$"  # Use case 2 (UC-02): Sign out
_LABEL = r"([^\W\d][\w '/&()-]{0,48}?)\s*:(?:\s+|$)"
_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_DIGITS = frozenset("0123456789")
_MOST_BRACKETS = 6


class Head(NamedTuple):
    start: int  # the passage's own words are plain[start:end]
    end: int
    id: str | None = None
    tag: Priority | None = None
    status: str = ""
    label: str = ""  # in lower case, without its colon
    after_label: int = 0
    gap: tuple[int, int] = (0, 0)  # a tag that stands among its words
    letter: str = ""  # a priority such as (M), which only the whole document can tell the meaning of


def read_head(inline: Inline, heading: bool = False) -> Head:
    text = inline.plain
    bare = text[:2].isascii() and text[:2].isalpha()
    start = 0 if bare else _skip(re.compile(_NUMBERING), text, _skip(re.compile(_DECORATION), text, 0))
    head = _take_tags(text, Head(start, len(text.rstrip())))
    match = None if head.id else _LEADING_ID.match(text, head.start)
    if heading and not head.id and not _DIGITS.isdisjoint(text[head.start :]):
        unnamed = match is None or match[2] == "ID" or len(match[2]) == 1
        match = _LEADING_ID.match(text, _skip(re.compile(_NAMING), text, head.start)) if unnamed else match
    if match and _defines(match, inline, heading):
        start = match.end(2) if match[3] == "`" and not match[1] else match.end()
        head = _take_tags(text, Head(_after_separator(text, start), head.end, _spelled(match[2]), *head[3:]))
    elif heading and not head.id and ("(" in text or "-" in text):
        inner = re.search(_INNER_ID, text[:100])
        head = head._replace(id=as_id(inner[1]) if inner[1] else _rule_id(inner[2])) if inner else head
    head = _take_trailing(text, head, heading)
    label = re.compile(_LABEL).match(text, head.start, head.end) if ":" in text else None
    if label:
        head = head._replace(label=label[1].lower(), after_label=label.end())
    return _take_title_tag(text, head) if "(" in text or "[" in text else head


def as_id(text: str) -> str | None:
    """The id that a cell or a field holds, and nothing else."""
    text = text.strip(" \n`[]().:")
    match = _LEADING_ID.fullmatch(text)
    return _spelled(match[2]) if match and _is_id(match[2], marked=True) else None


def trailing_id(text: str) -> tuple[str, int] | None:
    """The id in brackets that ends a text, and where the words before it end."""
    body = text.rstrip(" .")
    if not body.endswith((")", "]", "}")):
        return None
    start = max(map(body.rfind, "([{"))
    rule_id = as_id(body[start + 1 : -1].lstrip("#")) if start > 0 else None
    if rule_id is None or family(rule_id) in OTHER_FAMILIES:
        return None
    return rule_id, len(body[:start].rstrip())


def title_id(text: str, start: int) -> tuple[str, tuple[int, int]] | None:
    """The id between a title and its sentence, "Daily limit (FR-7): ...", and where it stands."""
    if "(" not in text and "[" not in text:
        return None
    match = re.compile(_TITLE_TAG).search(text, start, start + LONGEST_TAG)
    rule_id = _rule_id(match[1]) if match else None
    return (rule_id, match.span()) if match and rule_id else None


def family(rule_id: str) -> str:
    """FR of FR-001, FR22a and FR-AUTH-1."""
    name = rule_id.upper() if rule_id[1:2].islower() else rule_id
    return name[: len(name) - len(name.lstrip(_CAPITALS))]


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _after_separator(text: str, start: int) -> int:
    """Past the punctuation, and any emoji, that follow an id or a tag."""
    start = _skip(_SEPARATOR, text, start)
    while _is_emoji(text[start : start + 1]):
        start = _skip(_SEPARATOR, text, start + 1)
    return start


def _is_emoji(letter: str) -> bool:
    return letter >= "\u2500" and not letter.isalnum()


def _rule_id(text: str) -> str | None:
    rule_id = as_id(text)
    return rule_id if rule_id and family(rule_id) in RULE_FAMILIES | {"UC"} else None


def _defines(match: re.Match[str], inline: Inline, heading: bool) -> bool:
    """ "FR-1: ..." defines an id; "FR-1 is about ..." and "FR-1, FR-2" refer to one."""
    rest = inline.plain[match.end() : match.end() + 20].lstrip()
    if rest[:1] in (",", "/", "&", "'", "→", "…") or rest.startswith(("..", "and ", "to ", "through ")):
        return False
    if rest[:1] in ("–", "-") and rest[1:].lstrip().startswith(match[2].rstrip("0123456789")):
        return False  # a range
    emphasised = 0 < match.end(2) <= inline.bold
    separated = rest[:1] in (":", "–", "—", "-", ".", "|")
    if rest[:1].islower() and (not _starts_sentence(rest) or (match[2].isalnum() and not emphasised)):
        return False
    named = match.start(1) > match.start()
    marked = separated or emphasised or heading or named or match[1] == "["
    if _DIGITS.isdisjoint(match[2]):
        marked = (emphasised or heading or match[1] == "[") and not rest[:1].islower()
    elif match[2].isalnum() and len(family(match[2])) == 1:  # "S3 Storage", but "R5: ..." and "**R5** ..."
        marked = separated or named or inline.bold == match.end(2) or bool(match[1]) or rest[:1] in "(["
    return _is_id(match[2], marked)


def _starts_sentence(rest: str) -> bool:
    """After an id: "the system must ...", and not "is about ..." or "requires ..."."""
    first, _, following = rest.partition(" ")
    verbal = first in lexicon.AUXILIARIES or first in lexicon.MODAL_STARTS or first in lexicon.PREPOSITIONS
    takes_object = first.endswith("s") and following.startswith(("that ", "the ", "a ", "an "))
    return not verbal and not takes_object and first not in ("applies", "says", "covers", "requires")


def _is_id(text: str, marked: bool) -> bool:
    first = family(text)
    if "–" in text[len(first) + 1 :] or (text.count(first) > 1 and re.search(rf"\d-{first}-?\d", text)):
        return False  # a range, such as FR1-FR6
    if first in _NOT_FAMILIES and (len(first) > 2 or text[len(first) : len(first) + 1] != "-"):
        return False
    if _DIGITS.isdisjoint(text):
        parts = text.split("-")
        return (
            marked
            and text.isupper()
            and len(parts[0]) < 6
            and (len(parts) > 2 or (len(parts) > 1 and first in RULE_FAMILIES))
        )
    if text.isalnum():  # FR22a, but not B2B or E2E
        return bool(re.fullmatch(r"[A-Za-z]+\d+[a-z]?", text)) and (marked or len(first) > 1)
    return marked or text[-1].isdigit() or text[-2].isdigit()


def _spelled(text: str) -> str:
    return text.replace("–", "-")


def _take_tags(text: str, head: Head) -> Head:
    """The author's other labels, as in "[MVP] [P0]", go only if a tag follows them."""
    start = head.start
    for _ in range(_MOST_BRACKETS):
        opens = text.startswith(("(", "[", "{", "`"), start)
        match = re.compile(_BRACKETED).match(text, start) if opens else _bare_tag(text, start, bool(head.id))
        if match is None:
            break
        tagged = _with_leading_tag(head, match)
        if tagged is None and (match[0][0] not in "[`" or as_id(match[1])):
            break
        start = _after_separator(text, match.end())
        head = tagged._replace(start=start) if tagged else head
    return head


def _bare_tag(text: str, start: int, after_id: bool) -> re.Match[str] | None:
    if text[start : start + 1] == "P" and text[start + 1 : start + 2].isdigit():
        return re.compile(_BARE_TAG).match(text, start)
    ranks = after_id and text[start : start + 16].partition(" ")[0].rstrip(":").lower() in PRIORITIES
    return re.compile(_CELL_TAG).match(text, start) if ranks else None


def _with_leading_tag(head: Head, match: re.Match[str]) -> Head | None:
    if head.id and match[1] in LETTERS:
        return head._replace(letter=match[1])
    if head.id and all(map(as_id, match[1].split(","))):  # FR-3 (US1)
        return _with_tag(head, match) or head
    return _with_tag(head, match, names_id=True)


def _take_trailing(text: str, head: Head, heading: bool) -> Head:
    end = head.end
    for _ in range(_MOST_BRACKETS):
        while end > head.start and (text[end - 1] in " .:" or _is_emoji(text[end - 1])):
            end -= 1
        tail_start = max(head.start, end - LONGEST_TAG)
        tail = text[tail_start:end]
        if tail.endswith((")", "]", "`", "}")):
            start, tagged = _closing_bracket(tail, head, heading)
            passed_over = tail[-1] == "]" and tail[start : start + 1] == "["  # "[P0] [Source: UR-1]"
        else:
            (start, tagged), passed_over = _closing_words(tail, head, heading), False
        if tagged is None and not passed_over:
            break
        end = len(text[: tail_start + start].rstrip(" \n–—|·-"))
        head = tagged._replace(end=end) if tagged else head
    return head


def _closing_bracket(tail: str, head: Head, heading: bool) -> tuple[int, Head | None]:
    start = max(tail.rfind("([`{"[")]`}".index(tail[-1])], 0, -1), 0)
    inner = re.compile(_BRACKETED).fullmatch(tail, start)
    if inner is None:
        return start, None
    tagged = _with_tag(head, inner, names_id=heading) if _stands_apart(tail, start, heading) else None
    if tagged is None and heading and not head.id and (rule_id := as_id(inner[1].lstrip("#"))):
        tagged = head._replace(id=rule_id)
    elif tagged is None and head.id and inner[1] in LETTERS and tail[:start].endswith(". "):
        tagged = head._replace(letter=inner[1])
    return start, tagged


def _closing_words(tail: str, head: Head, heading: bool) -> tuple[int, Head | None]:
    """ "... Priority: High", "... — P0", or a priority's name after the end of a sentence or a title."""
    field = re.search(_TRAILING_FIELD, tail) if "Priority" in tail or "PRIORITY" in tail else None
    if field:
        labelled = tail[: field.start()].strip().isalpha()  # "Business Priority: High" is a field
        return field.start(), _with_tag(head, field) if field.start() and not labelled else None
    joint = max(map(tail.rfind, _TAG_JOINTS))
    name = tail[joint + 2 :]
    if joint < 1 or name.count(" ") > 2 or not name[:1].isupper():
        return 0, None
    apart = (heading and head.id) or tail[joint] == "." or tail[:joint].endswith(". ")
    tag = as_tag(name) if apart or (len(name) == 2 and name[1].isdigit()) else None
    return joint + 2, head._replace(tag=head.tag or tag) if tag and name != "May" else None


def _stands_apart(tail: str, start: int, heading: bool) -> bool:
    """Inside a sentence, `P2` and (Draft) are values of the product's."""
    if tail[start - 1 : start] not in (" ", "\n", "]", ")"):
        return False
    after_sentence = heading or tail[:start].rstrip().endswith((".", ")", "]", "—", "–"))
    word = tail[start + 1 : -1].lower().partition(" ")[0]
    return after_sentence or tail[-1] == "]" or (tail[-1] == ")" and word not in _STATUSES - {"superseded"})


def _take_title_tag(text: str, head: Head) -> Head:
    """A tag between a title and its sentence: "Daily limit (P0): The system ..."."""
    match = re.compile(_TITLE_TAG).search(text, head.start, min(head.end, head.start + 2 * LONGEST_TAG))
    tagged = _with_tag(head, match) if match else None
    return tagged._replace(gap=match.span()) if match and tagged else head


def _with_tag(head: Head, match: re.Match[str], names_id: bool = False) -> Head | None:
    text = match[1]
    parts = [part.strip() for part in re.split("[,;|·]| / ", text)]
    tags = list(filter(None, map(as_tag, parts)))
    # "(high)" may be the sentence's own word, and "(High, Low)" its list of values.
    plain_word = text.islower() and match[0][0] != "[" and not re.search(r"\bp\d|priority|have", text)
    if len(tags) == 1 and not plain_word:
        own = as_id(parts[0]) if names_id and not as_tag(parts[0]) else None  # "[FR-1, P0]"
        return head._replace(tag=head.tag or tags[0], id=head.id or own)
    first = text.lower().partition(" ")[0].rstrip(":,")
    if first in _STATUSES and (first == "superseded" or not text.islower()):
        return head._replace(status=text)
    return None
