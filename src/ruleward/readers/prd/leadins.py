"""How a list relates to the sentence that introduces it."""

from itertools import pairwise, product
from typing import NamedTuple

from ruleward.readers.prd import lexicon
from ruleward.readers.prd.chunks import (
    Words,
    base_verb,
    find_verb,
    is_adverb,
    skip_adverbs,
    split_sentences,
    split_words,
)
from ruleward.readers.prd.layout import Block, opens_list
from ruleward.readers.prd.modals import find_modals, main_modal
from ruleward.readers.prd.sections import Zone, zone_of_lead

_POINTERS = frozenset(("following", "follows", "below", "these"))
_CONDITION_WORDS = frozenset(("if", "unless", "when", "whenever", "until"))
_EXAMPLES = frozenset(("example", "examples", "instance", "e.g"))
_FORBIDDING = frozenset(("never", "forbidden", "prohibited", "disallowed", "cannot", "don'ts"))
_NEGATED = {
    *product(("must", "shall", "should", "may", "do"), ["not"]),
    *product(["not"], ("allowed", "permitted", "ok", "acceptable")),
}
_MOST_VALUES = 200


class Shape(NamedTuple):
    values: tuple[Block, ...] = ()  # the items are fields or conditions, and make one rule with the lead-in
    lead: str = ""  # each item completes these words
    introduces: bool = False  # the lead-in is no rule by itself
    zone: Zone | None = None


_ALONE = Shape()


def shape(block: Block) -> Shape:
    if not block.children:
        return _ALONE
    items: list[Block] = []
    for child in block.children:
        if child.kind != "item" or child.field not in ("", "about", "statement") or len(items) > _MOST_VALUES:
            break
        items.append(child)
    spans = list(split_sentences(block.text)) if items else []
    if not spans:
        return _ALONE
    sentence = block.text[spans[-1][0] :]
    run = split_words(sentence)
    modal = main_modal(run, find_modals(run))
    if not _EXAMPLES.isdisjoint(run.keys) and not (modal and modal.rank > 1):
        return Shape(introduces=True, zone="aside")
    lines = [split_words(item.text) for item in items]
    open_ended = run.keys[-1] in ("to", "not") or (
        modal is not None and skip_adverbs(run, modal.end) == len(run)
    )
    own_modals = any(main_modal(line, find_modals(line)) for line in lines)
    if open_ended and not (own_modals and all(map(find_modals, lines))):
        return Shape(lead=str(run), introduces=True)
    if lead := _subject(block):
        return Shape(lead=lead, introduces=True)
    if not opens_list(sentence):
        return _ALONE
    if lead := condition(block):
        return Shape(lead=lead, introduces=True)
    zone = "rules" if modal and modal.rank > 1 else zone_of_lead(run.keys)
    if zone == "aside" and modal is None and "following" not in run.keys[:-2]:
        return Shape(introduces=True, zone=zone)
    zone = zone if zone == "rules" else None
    separate = any(item.head.id or item.head.tag or item.marks for item in items)
    conditions = not _CONDITION_WORDS.isdisjoint(run.keys[-8:]) and run.keys[0] not in _CONDITION_WORDS
    strong = any(found.rank > 1 for line in lines for found in find_modals(line))
    states = (
        modal is not None
        or bool(block.head.id)
        or (len(run) > 3 and run.keys[0] in lexicon.VERBS and run.keys[-1] in lexicon.PREPOSITIONS)
        or (bool(find_verb(run)) and run.keys[0] not in lexicon.DUMMY_SUBJECTS)
    )
    if (
        states
        and not separate
        and not strong
        and (conditions or 2 * sum(map(_is_behaviour, lines)) <= len(lines))
    ):
        return Shape(values=tuple(items))
    introduces = modal is None or not _POINTERS.isdisjoint(run.keys) or len(run) < 8
    # The items of "The system MUST do the following:" have that MUST.
    return Shape(
        lead=f"{run}:" if introduces and ((modal and modal.rank > 1) or _forbids(run)) else "",
        introduces=introduces,
        zone=zone,
    )


def lead_for(item: Block, lead: str) -> str:
    """An item with a modal of its own needs none from its lead-in, though it does need a condition."""
    if _is_subject(lead):
        return lead if item.text.partition(" ")[0].lower() in lexicon.MODAL_STARTS else ""
    if not lead.endswith(":") or lead.partition(" ")[0].lower() in lexicon.CONDITIONS:
        return lead
    return "" if any(modal.rank for modal in find_modals(split_words(item.text))) else lead


def nested(outer: str, inner: str) -> str:
    """The lead of a list inside a list. A subject goes after the conditions, next to each item's modal."""
    if inner.endswith(",") and _is_subject(outer):
        conditions, comma, subject = outer.rpartition(", ")
        return f"{conditions}{comma}{inner} {subject[0].lower()}{subject[1:]}"
    return f"{outer} {inner}".strip() if inner else ""


def completed(lead: str, item: str) -> str:
    """An item's capital letter is only the list's."""
    first, space, rest = item.partition(" ")
    common = first.istitle() and (
        base_verb(first.lower()) or is_adverb(first.lower()) or first.lower() in lexicon.DETERMINERS
    )
    return f"{lead} {first.lower() if common and not lead.endswith(':') else first}{space}{rest}"


def condition(block: Block) -> str:
    """A lead-in that is only a condition, "If the payment fails:", binds each item."""
    run = split_words(block.text)
    plain = (
        len(run) > 1 and run.keys[0] in lexicon.CONDITIONS and not any(w.endswith(",") for w in run.written)
    )
    return f"{run}," if plain and block.text.endswith(":") and not main_modal(run, find_modals(run)) else ""


def title_lead(block: Block) -> str:
    """The items under "Not allowed" would say the opposite without it."""
    run = split_words(block.text)
    opens = len(run) == 2 and run.keys[0] in ("must", "shall") and run.keys[1] in lexicon.VERBS - {"have"}
    named = len(run) < 8 and not block.head.id and (opens or _forbids(run))  # "Must reject" opens its items
    return condition(block) or _subject(block) or (f"{run}:" if named else "")


def _subject(block: Block) -> str:
    """ "The sender:", over items that start with their modals."""
    if not block.text.endswith(":") or block.text.partition(" ")[0] not in ("A", "An", "The", "Each"):
        return ""
    run = split_words(block.text)
    firsts = {child.text.partition(" ")[0].lower() for child in block.children}
    bare = len(run) < 9 and not find_modals(run) and lexicon.AUXILIARIES.isdisjoint(run.keys)
    demands = not firsts.isdisjoint(("must", "shall", "should", "may")) or firsts == {"if"}
    return str(run) if bare and demands and _is_subject(str(run)) else ""


def _is_subject(lead: str) -> bool:
    keys = lead.rpartition(", ")[2].lower().split()
    named = bool(keys) and keys[0] in ("a", "an", "the", "each") and not lead.endswith((":", ","))
    return named and keys[-1] not in ("to", "not") and lexicon.MODAL_STARTS.isdisjoint(keys)


def _forbids(run: Words) -> bool:
    return not _FORBIDDING.isdisjoint(run.keys) or any(pair in _NEGATED for pair in pairwise(run.keys))


def _is_behaviour(line: Words) -> bool:
    if len(line) > 12:
        return True
    verb = find_verb(line) if len(line) > 3 else None
    label = any(word.endswith(":") or word in ("-", "–", "—") for word in line.written[:3])
    return verb is not None and not label and (verb > 0 or bool(base_verb(line.keys[0])))
