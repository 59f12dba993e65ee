"""A decision on every sentence of a document. Reading and explaining both start from these."""

from collections.abc import Iterator
from typing import NamedTuple

from ruleward.readers.prd.chunks import split_sentences
from ruleward.readers.prd.heads import OTHER_FAMILIES, RULE_FAMILIES, family
from ruleward.readers.prd.judge import Style, Verdict, judge
from ruleward.readers.prd.layout import Block
from ruleward.readers.prd.leadins import completed
from ruleward.readers.prd.lexicon import SYSTEM_NAMES
from ruleward.readers.prd.passages import Passage
from ruleward.readers.prd.remarks import ABOUT_DOCUMENT
from ruleward.readers.prd.scope import Scope
from ruleward.readers.prd.sentence import Obligation, obligations

_ENOUGH = 3  # ids, or passages under a heading of rules, that show how a document marks its rules


class Decision(NamedTuple):
    passage: Passage
    line: int
    end_line: int
    quote: str
    verdict: Verdict
    parts: tuple[Obligation, ...] = ()
    struck: bool = False


def decide(passages: list[Passage]) -> list[Decision]:
    style = _style(passages)
    decisions = [
        decision for passage in passages for decision in _in_context(list(_sentences(passage, style)))
    ]
    return _without_references(_with_spares(decisions, style))


def owner(scope: Scope) -> Scope | None:
    """The nearest scope with an id."""
    return next((outer for outer in scope.chain() if outer.id), None)


def _style(passages: list[Passage]) -> Style:
    if sum(_defines_rule(passage.scope) for passage in passages) >= _ENOUGH:
        return "numbered"
    listed = sum(passage.scope.zone == "rules" and passage.form != "heading" for passage in passages)
    return "sectioned" if listed >= max(_ENOUGH, len(passages) / 6) else "prose"


def _in_context(decisions: list[Decision]) -> list[Decision]:
    """The sentences of a paragraph are about one thing: the document, or its rules."""
    if len(decisions) < 2:
        return decisions
    if decisions[0].verdict.reason == ABOUT_DOCUMENT:
        lasting = (
            ("keyword", "prohibition", "permission")
            if decisions[0].passage.scope.zone == "plain"
            else ("keyword",)
        )
        return [
            d._replace(verdict=Verdict(False, ABOUT_DOCUMENT))
            if d.parts and d.parts[0].cue not in lasting and not _is_system_duty(d)
            else d
            for d in decisions
        ]
    if any(decision.verdict.taken for decision in decisions):
        among = Verdict(True, "it states a behaviour, in a paragraph of rules", 0.55)
        return [
            decision._replace(verdict=among) if decision.verdict.near else decision for decision in decisions
        ]
    return decisions


def _is_system_duty(decision: Decision) -> bool:
    found = decision.parts[0]
    return found.cue == "obligation" and found.actor.lower().rpartition(" ")[2] in SYSTEM_NAMES


def _defines_rule(scope: Scope) -> bool:
    return (
        bool(scope.id)
        and scope.zone in ("plain", "features", "rules")
        and family(scope.id or "") not in OTHER_FAMILIES
    )


def _sentences(passage: Passage, style: Style) -> Iterator[Decision]:
    inline = passage.inline
    if passage.skip:
        yield Decision(
            passage,
            passage.line,
            passage.end_line,
            " ".join(inline.raw.split()),
            Verdict(False, passage.skip),
        )
        return
    titled = passage.form in ("heading", "title")
    spans = (
        [(passage.start, passage.end)]
        if titled
        else list(split_sentences(inline.plain[: passage.end], passage.start))
    )
    if len(spans) > 1 and _is_title(passage, *spans[0]):
        spans[:2] = [(spans[0][0], spans[1][1])]
    line, counted = passage.line, 0
    for position, (start, end) in enumerate(spans):
        line += inline.raw.count("\n", counted, counted := inline.origin(start))
        end_line = line + inline.raw.count("\n", counted, inline.origin(max(end - 1, start)))
        text, struck = _live_text(passage, start, end)
        quote, last = inline.quote(start, end), position == len(spans) - 1
        if last and passage.values:
            text, quote, end_line = _with_values(text, quote, passage.values)
        if last and passage.tail:
            text = text.rstrip(".") + passage.tail
        parts = tuple(obligations(completed(passage.lead, text) if passage.lead and not position else text))
        if not parts:
            verdict = Verdict(False, "it has no words")
        elif titled:
            verdict = _judge_title(passage, text, parts[0], style)
        elif last and passage.introduces:
            verdict = Verdict(False, "it introduces the list below", spare=bool(passage.scope.id))
        else:
            verdict = judge(passage, text, parts[0], position, style)
        yield Decision(passage, line, end_line, quote, verdict, parts, struck)


def _is_title(passage: Passage, start: int, end: int) -> bool:
    """ "**Daily limit.** The system MUST ..." is one sentence with a title."""
    text, _ = _live_text(passage, start, end)
    if text.count(" ") > 6 or text.endswith("?") or not (passage.scope.id or passage.inline.bold >= end - 1):
        return False
    found = obligations(text)
    return bool(found) and found[0].cue in ("phrase", "command")


def _judge_title(passage: Passage, text: str, found: Obligation, style: Style) -> Verdict:
    verdict = judge(passage, text, found, 0, style)
    states = found.cue in ("keyword", "obligation") and found.actor and found.action and verdict.taken
    if states and not passage.scope.id and found.cue == "keyword" and not text.isupper():
        return verdict
    spare = bool(states) or family(passage.scope.id or "") in RULE_FAMILIES or passage.form == "title"
    return Verdict(False, "it is a heading", spare=spare and bool(passage.scope.id))


def _live_text(passage: Passage, start: int, end: int) -> tuple[str, bool]:
    """Struck-out words are left out; a sentence that has little else is retired whole."""
    plain, (low, high) = passage.inline.plain, passage.gap
    text = plain[start:low] + plain[high:end] if start < low < high <= end else plain[start:end]
    if not passage.inline.struck:
        return text, False
    live = passage.inline.unstruck(start, end)
    if len(live) == end - start:
        return text, False
    left = obligations(live) if len(live.split()) > 2 else []
    return (
        (live, False) if left and left[0].actor and left[0].cue not in ("phrase", "value") else (text, True)
    )


def _with_values(text: str, quote: str, values: tuple[Block, ...]) -> tuple[str, str, int]:
    items, stack = [], list(reversed(values))
    while stack:
        items.append(stack.pop())
        stack += [child for child in reversed(items[-1].children) if child.kind in ("item", "text")]
    live = [item.inline.unstruck(item.head.start, item.head.end).rstrip(" .,;") for item in items]
    quotes = [f"{item.node.number + '.' if item.node.number else '-'} {item.node.raw}" for item in items]
    return (
        f"{text.rstrip('.:')}: {'; '.join(filter(None, live))}",
        " ".join(" ".join([quote, *quotes]).split()),
        items[-1].node.end,
    )


def _with_spares(decisions: list[Decision], style: Style) -> list[Decision]:
    """An id with no rule under it takes its flow's steps, or else its own title: tests will cite it."""
    served: set[Scope] = set()
    spares: dict[Scope, list[int]] = {}
    for index, decision in enumerate(decisions):
        if decision.verdict.taken and decision.passage.scope.zone != "steps":
            served.update(decision.passage.scope.chain())
        elif decision.verdict.spare:
            chain = list(decision.passage.scope.chain())
            holder = next((outer for outer in chain if _defines_rule(outer) or outer.is_requirement), None)
            if holder is None and style != "numbered" and chain[0].zone in ("steps", "rules"):
                holder = next(
                    (outer for outer in chain if outer.zone != "steps" and outer.form == "heading"), None
                )
            if holder and not any(outer.mark for outer in chain):
                spares.setdefault(holder, []).append(index)
    for holder, indexes in reversed(spares.items()):
        body = [index for index in indexes if decisions[index].passage.scope is not holder]
        for index in [] if holder in served else body or indexes:
            verdict = Verdict(
                True, f"{holder.id or holder.title or 'the document'} states no other rule", 0.6
            )
            decisions[index] = decisions[index]._replace(verdict=verdict)
            served.update(holder.chain())
    return decisions


def _without_references(decisions: list[Decision]) -> list[Decision]:
    """A summary or a coverage list repeats ids from elsewhere. Only the fullest place defines one."""
    strength: dict[str, dict[Scope, int]] = {}
    for decision in decisions:
        if decision.verdict.taken and (scope := owner(decision.passage.scope)) and scope.id:
            places = strength.setdefault(scope.id, {})
            places[scope] = max(places.get(scope, 0), _strength(decision, scope))
    references: dict[Scope, Scope] = {}
    for places in strength.values():
        best = max(places, key=places.__getitem__)
        references |= {scope: best for scope in places if _refers(scope, best, places)}
    for index, decision in enumerate(decisions if references else ()):
        if decision.verdict.taken and (scope := owner(decision.passage.scope)) in references and scope:
            reason = f"it repeats {scope.id}, which line {references[scope].id_line} defines"
            decisions[index] = decision._replace(verdict=Verdict(False, reason))
    return decisions


def _strength(decision: Decision, scope: Scope) -> int:
    modal = decision.parts[0].cue in ("keyword", "obligation", "advice")
    full = decision.parts[0].cue not in (
        "phrase",
        "command",
        "value",
    ) and not decision.verdict.reason.endswith("no other rule")
    return 8 * modal + 4 * full + 2 * (scope.form != "row") + (scope.form == "heading")


def _refers(scope: Scope, best: Scope, places: dict[Scope, int]) -> bool:
    if scope.section == best.section and scope.form == best.form:
        return False
    if scope.form == "row" and best.form != "row":
        return True
    return places[scope] < places[best] and (
        places[scope] < 4 or (scope.form != best.form and places[scope] < 8)
    )
