"""A decision on every sentence of a document. Reading and explaining both start from these."""

from collections.abc import Iterator

from ruleward.readers.prd import lexicon
from ruleward.readers.prd.chunks import split_sentences
from ruleward.readers.prd.definitions import with_spares, without_references
from ruleward.readers.prd.heads import RULE_FAMILIES, family
from ruleward.readers.prd.judge import Decision, Style, Verdict, judge
from ruleward.readers.prd.layout import Block
from ruleward.readers.prd.leadins import completed
from ruleward.readers.prd.passage import Passage
from ruleward.readers.prd.remarks import ABOUT_DOCUMENT, continues_remark
from ruleward.readers.prd.sections import heading_tag
from ruleward.readers.prd.sentence import Obligation, obligations

_ENOUGH = 3  # ids, or passages under a heading of rules, that show how a document marks its rules
_LONGEST_TITLE = 7
_BINDING = ("keyword", "obligation", "advice")
_NO_PARTIES = lexicon.PRONOUNS | lexicon.PEOPLE | lexicon.DUMMY_SUBJECTS | {"", "we"}


def decide(passages: list[Passage]) -> list[Decision]:
    style = _style(passages)
    decisions = [found for passage in passages for found in _in_context(list(_sentences(passage, style)))]
    return without_references(with_spares(_with_parties(decisions) if style == "prose" else decisions, style))


def _style(passages: list[Passage]) -> Style:
    if sum(passage.scope.defines_rule for passage in passages) >= _ENOUGH:
        return "numbered"
    listed = sum(passage.scope.zone == "rules" and passage.form != "heading" for passage in passages)
    return "sectioned" if listed >= max(_ENOUGH, len(passages) / 6) else "prose"


def _in_context(decisions: list[Decision]) -> list[Decision]:
    """The sentences of a paragraph are about one thing: the document, or its rules."""
    if len(decisions) < 2:
        return decisions
    if decisions[0].verdict.reason == ABOUT_DOCUMENT:
        verdict = decisions[0].verdict
        changed = [bool(found.parts) and continues_remark(found.parts[0]) for found in decisions]
    else:
        verdict = Verdict(True, "it states a behaviour, in a paragraph of rules", 0.55)
        among_rules = any(found.verdict.taken for found in decisions)
        changed = [among_rules and found.verdict.near for found in decisions]
    return [
        found._replace(verdict=verdict) if new else found
        for found, new in zip(decisions, changed, strict=True)
    ]


def _with_parties(decisions: list[Decision]) -> list[Decision]:
    """A protocol that says what the server must do goes on to say what the server does."""
    bound = (found for found in decisions if found.verdict.taken)
    parties = {_party(part) for found in bound for part in found.parts if part.cue in _BINDING} - _NO_PARTIES
    verdict = Verdict(True, "it says what a party does that other rules bind", 0.55)
    return [
        found._replace(verdict=verdict)
        if found.verdict.near and found.passage.scope.zone == "plain" and _party(found.parts[0]) in parties
        else found
        for found in decisions
    ]


def _party(part: Obligation) -> str:
    noun = part.actor.lower().rpartition(" ")[2] if part.actor.count(" ") < 3 else ""
    return noun if noun in _NO_PARTIES else noun.removesuffix("s")


def _sentences(passage: Passage, style: Style) -> Iterator[Decision]:
    inline = passage.inline
    if passage.skip:
        quote = " ".join(inline.raw.split())
        yield Decision(passage, passage.line, passage.end_line, quote, Verdict(False, passage.skip))
        return
    spans = _spans(passage)
    line, counted = passage.line, 0
    for position, (start, end) in enumerate(spans):
        line += inline.raw.count("\n", counted, inline.origin(start))
        counted = inline.origin(start)
        end_line = line + inline.raw.count("\n", counted, inline.origin(max(end - 1, start)))
        text, struck = _live_text(passage, start, end)
        quote, last = inline.quote(start, end), position == len(spans) - 1
        if last and passage.values:
            text, quote, end_line = _with_values(text, quote, passage.values)
        if last and passage.tail:
            text = text.rstrip(".") + passage.tail
        parts = tuple(obligations(completed(passage.lead, text) if passage.lead and not position else text))
        if not parts or not parts[0].normalized.strip():
            verdict = Verdict(False, "it has no words")
        elif passage.form in ("heading", "title"):
            verdict = _judge_title(passage, text, parts[0], style)
        elif last and passage.introduces:
            verdict = Verdict(False, "it introduces the list below", spare=bool(passage.scope.id))
        else:
            verdict = judge(passage, text, parts, position, style)
        yield Decision(passage, line, end_line, quote, verdict, parts, struck)


def _spans(passage: Passage) -> list[tuple[int, int]]:
    """Its sentences. A title with a full stop, "**Daily limit.**", is a part of the one after it."""
    if passage.form in ("heading", "title"):
        return [(passage.start, passage.end)]
    spans = list(split_sentences(passage.inline.plain[: passage.end], passage.start))
    if len(spans) > 1 and (passage.scope.id or passage.inline.bold >= spans[0][1] - 1):
        text, _ = _live_text(passage, *spans[0])
        found = obligations(text) if text.count(" ") < _LONGEST_TITLE and not text.endswith("?") else []
        if found and found[0].cue in ("phrase", "command"):
            spans[:2] = [(spans[0][0], spans[1][1])]
    return spans


def _judge_title(passage: Passage, text: str, found: Obligation, style: Style) -> Verdict:
    """A heading that is a whole sentence may be a rule, which the text under it explains."""
    rule_id, whole = passage.scope.id, found.cue in ("keyword", "obligation") and found.actor and found.action
    verdict = judge(passage, text, (found,), 0, style) if whole else Verdict(False, "")
    states = verdict.taken
    if states and (rule_id or found.cue == "keyword") and not text.isupper():
        return verdict
    named = rule_id is not None and (family(rule_id) in RULE_FAMILIES or passage.form == "title")
    named = named or ("P0" in passage.inline.plain and not heading_tag(text) and bool(text))
    return Verdict(False, "it is a heading", spare=named or (states and passage.scope.is_requirement))


def _live_text(passage: Passage, start: int, end: int) -> tuple[str, bool]:
    """Struck-out words are left out; a sentence that has little else is retired whole."""
    plain, (low, high) = passage.inline.plain, passage.gap
    text = plain[start:low] + plain[high:end] if start < low < high <= end else plain[start:end]
    live = passage.inline.unstruck(start, end) if passage.inline.struck else None
    if live is None or len(live) == end - start:
        return text, False
    left = obligations(live) if len(live.split()) > 2 else []
    if left and left[0].actor and left[0].cue not in ("phrase", "value"):
        return live, False
    return text, True


def _with_values(text: str, quote: str, values: tuple[Block, ...]) -> tuple[str, str, int]:
    items, stack = [], list(reversed(values))
    while stack:
        items.append(stack.pop())
        stack += [child for child in reversed(items[-1].children) if child.kind in ("item", "text")]
    live = [item.inline.unstruck(item.head.start, item.head.end).rstrip(" .,;") for item in items]
    source = " ".join([quote, *(f"{item.node.marker} {item.node.raw}" for item in items)])
    listed = "; ".join(filter(None, live))
    return f"{text.rstrip('.:')}: {listed}", " ".join(source.split()), items[-1].node.end
