"""What stands around a passage's words: its number, id, priority, status and label."""

import re
from typing import NamedTuple

from ruleward.model.rules import Priority
from ruleward.readers.common.quantity_words import phrases, words
from ruleward.readers.prd import lexicon
from ruleward.readers.prd.inline import Inline

_PRIORITY_NAMES: dict[Priority, str] = {
    "P0": "p0, critical, must, must have, shall, must not, blocker, highest, very high",
    "P1": "p1, high, should, should have, should not, important",
    "P2": "p2, medium, med, could, could have, may, moderate, normal, nice to have, want, desirable",
    "P3": "p3, p4, low, lowest, very low, won't, won't have, wont have, will not have",
}
PRIORITIES = {name: priority for priority, names in _PRIORITY_NAMES.items() for name in phrases(names)}
# These are priorities only where a column or a field says so.
_COLUMN_PRIORITIES: dict[str, Priority] = {
    **dict.fromkeys(("required", "mandatory", "essential"), "P0"),
    "recommended": "P1",
    "optional": "P2",
}
_MOSCOW_LETTERS: dict[str, Priority] = {"m": "P0", "s": "P1", "c": "P2", "w": "P3"}
_LEVEL_LETTERS: dict[str, Priority] = {"h": "P1", "m": "P2", "l": "P3"}
_STATUSES = words("superseded deprecated removed withdrawn obsolete retired draft proposed deferred")
# Ids of these families are rules wherever they stand, short of a section that is out of scope.
RULE_FAMILIES = words("FR NFR BR REQ RULE INV SR FREQ NFREQ RF RNF RN SRS")
# And these name other things, unless their sentence has a modal of its own.
OTHER_FAMILIES = words("SC US EP EPIC ADR OQ Q RISK ASM ASSUMP NG OOS KPI TC T TASK G GOAL OBJ DEC DEP SM")
# Standards, versions and the like, which have the shape of an id.
_NOT_FAMILIES = words(
    """UTF SHA HMAC AES RSA ISO IEC IEEE RFC TLS SSL HTTP HTTPS MD RS ES HS CVE WCAG SOC COVID GPT OAUTH
    IPV BASE EC V P X H FY HTML CSS MP ECMA NIST FIPS ASCII OWASP"""
)

_ID = r"(?:FR|NFR|BR|REQ|UC)[ #]\d{1,4}(?:\.\d+)*|[A-Z][A-Z0-9]{0,15}(?:[-_.–][A-Za-z0-9]{1,24}){0,8}[a-z]?"
_LEADING_ID = re.compile(
    rf"(?:(?i:requirement|rule|use[ -]case|story|req\.) )?([\[(`]?)({_ID})([\])`]?)(?![\w/])"
)
_DECORATION = re.compile(r"(?:\[[ xX~-]\]\s|\[![A-Z]+\]|[^\w\s\[(`\"'$€£<>≤≥=%/+.-]|\s)*")
_NUMBERING = re.compile(
    r"(?:\d{1,3}(?:\.\d{1,3}){1,6}\.?|\d{1,3}[a-z]?[.):]|\(?[a-z]\)|[a-z]\.)\s+(?=[^\sa-z])"
)
_SEPARATOR = re.compile(r"\s*(?:[:.|·]|[-–—]+(?=\s)|[–—])?\s*")
_BRACKETED = re.compile(r"[(\[`]([^()\[\]`]{1,60})[)\]`]")
_BARE_TAG = re.compile(r"(P[0-4])(?=\s*[:–—|-]?\s+[^\sa-z]|:)")
_TRAILING_TAG = r"(?:(?:Priority|PRIORITY)\s*:\s*[\w' -]{1,14}|(?<=[.–—|-] )P[0-4])\.?$"
_TITLE_TAG = r" [(\[]([^()\[\]]{1,30})[)\]](?=:|\s*[.–—-]?\s+[A-Z])"
_INNER_ID = r"\(([\w.-]{2,40})\) ?[:–—-]"  # Use case 2 (UC-02): Sign out
_LABEL = re.compile(r"([^\W\d][\w '/&()-]{0,48}?)\s*:(?:\s+|$)")
_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_DIGITS = frozenset("0123456789")
_LONGEST_TAG = 64


class Head(NamedTuple):
    start: int  # the passage's own words are plain[start:end]
    end: int
    id: str | None = None
    tag: Priority | None = None
    status: str = ""
    label: str = ""  # in lower case, without its colon
    after_label: int = 0
    gap: tuple[int, int] = (0, 0)  # a tag that stands among its words


def read_head(inline: Inline, heading: bool = False) -> Head:
    text = inline.plain
    head = Head(_skip(_DECORATION, text, 0), len(text.rstrip()))
    head = _take_tags(text, head._replace(start=_skip(_NUMBERING, text, head.start)))
    match = _LEADING_ID.match(text, head.start)
    if match and _defines(match, inline, heading):
        start = match.end() if match[1] else match.end(2)
        head = _take_tags(text, head._replace(start=_skip(_SEPARATOR, text, start), id=_spelled(match[2])))
    elif heading and (inner := re.search(_INNER_ID, text[:100])):
        head = head._replace(id=as_id(inner[1]))
    head = _take_trailing(text, head, heading)
    label = _LABEL.match(text, head.start, head.end) if ":" in text else None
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


def family(rule_id: str) -> str:
    """FR of FR-001, FR22a and FR-AUTH-1."""
    return rule_id[: len(rule_id) - len(rule_id.lstrip(_CAPITALS))]


def as_tag(text: str) -> Priority | None:
    """The priority that these words name, and nothing else: "P0", "Must have", "Priority: High"."""
    if len(text) > _LONGEST_TAG:
        return None
    names = [name for name in re.findall(r"[a-z0-9']+", text.lower()) if name not in ("priority", "moscow")]
    if names and names[0][1:].isdigit() and (len(names) < 4 or "priority" in text.lower()):
        return PRIORITIES.get(names[0])
    return PRIORITIES.get(" ".join(names).removesuffix("s") if "haves" in names else " ".join(names))


def as_priority(text: str, moscow: bool = False) -> Priority | None:
    """The value of a priority column or field, which may run on: "High (needed for launch)"."""
    names = re.findall(r"[a-z0-9']+", text[:_LONGEST_TAG].lower())
    if len(names) == 1 and len(names[0]) == 1:
        return (_MOSCOW_LETTERS if moscow else _LEVEL_LETTERS).get(names[0])
    numbered = [name for name in names[:3] if name in PRIORITIES and name[1:].isdigit()]
    starts = [*numbered, " ".join(names[:2]), *names[:1], *(names[1:2] if text[:1].isdigit() else ())]
    return next(filter(None, (PRIORITIES.get(name) or _COLUMN_PRIORITIES.get(name) for name in starts)), None)


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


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
        return bool(re.fullmatch(r"[A-Z]+\d+[a-z]?", text)) and (marked or len(first) > 1)
    return marked or text[-1].isdigit() or text[-2].isdigit()


def _spelled(text: str) -> str:
    return text.replace("–", "-")


def _take_tags(text: str, head: Head) -> Head:
    while match := _BRACKETED.match(text, head.start) or _BARE_TAG.match(text, head.start):
        story = head.id and all(map(as_id, match[1].split(",")))  # FR-3 (US1)
        tagged = head if story else _with_tag(head, match[1])
        if tagged is None:
            break
        head = tagged._replace(start=_skip(_SEPARATOR, text, match.end()))
    return head


def _take_trailing(text: str, head: Head, heading: bool) -> Head:
    while head.end > head.start:
        tail_start = max(head.start, head.end - _LONGEST_TAG)
        tail = text[tail_start : head.end].rstrip(" .:")
        if tail.endswith((")", "]", "`")):
            start = max(tail.rfind("(" if tail[-1] == ")" else "[" if tail[-1] == "]" else "`", 0, -1), 0)
            inner = _BRACKETED.fullmatch(tail, start)
            tagged = _with_tag(head, inner[1]) if inner and _stands_apart(tail, start, heading) else None
            if tagged is None and inner and heading and not head.id and as_id(inner[1]):
                tagged = head._replace(id=as_id(inner[1]))
        else:
            bare = re.search(_TRAILING_TAG, tail) if ":" in tail or tail[-2:-1] == "P" else None
            start = bare.start() if bare else 0
            tagged = _with_tag(head, bare[0]) if bare and tail_start + start > head.start else None
        if tagged is None:
            break
        head = tagged._replace(end=len(text[: tail_start + start].rstrip(" \n–—|-")))
    return head


def _stands_apart(tail: str, start: int, heading: bool) -> bool:
    """Inside a sentence, `P2` and (Draft) are values of the product's."""
    if tail[start - 1 : start] not in (" ", "\n", "]", ")"):
        return False
    after_sentence = heading or tail[:start].rstrip().endswith((".", ")", "]", "—", "–"))
    word = tail[start + 1 : -1].lower().partition(" ")[0]
    return after_sentence or tail[-1] == "]" or (tail[-1] == ")" and word not in _STATUSES - {"superseded"})


def _take_title_tag(text: str, head: Head) -> Head:
    """A tag between a title and its sentence: "Daily limit (P0): The system ..."."""
    match = re.compile(_TITLE_TAG).search(text, head.start, min(head.end, head.start + 2 * _LONGEST_TAG))
    tagged = _with_tag(head, match[1]) if match else None
    return tagged._replace(gap=match.span()) if match and tagged else head


def _with_tag(head: Head, text: str) -> Head | None:
    parts = [part.strip() for part in re.split("[,;|·]", text)]
    tag = next(filter(None, map(as_tag, parts)), None)
    # "(high)" may be the sentence's own word, and "(High, Low)" its list of values.
    plain_word = text.islower() and not re.search(r"\bp\d|priority|have", text)
    if tag and not plain_word and sum(map(bool, map(as_tag, parts))) == 1:
        return head._replace(tag=head.tag or tag)
    first = text.lower().partition(" ")[0].rstrip(":,")
    if first in _STATUSES and (first == "superseded" or not text.islower()):
        return head._replace(status=text)
    return None
