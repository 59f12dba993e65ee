"""One sentence as its obligations: who, what, when, and how strongly."""

from typing import Any, Literal, NamedTuple

from ruleward.model.documents import Clause
from ruleward.model.rules import Polarity, Threshold
from ruleward.readers.common.quantities import find_amounts, find_thresholds
from ruleward.readers.common.quantity_words import KNOWN_UNITS
from ruleward.readers.prd import chunks, lexicon, wording
from ruleward.readers.prd.chunks import Words, base_verb, skip_adverbs
from ruleward.readers.prd.heads import read_head
from ruleward.readers.prd.inline import LINE_BREAK, render
from ruleward.readers.prd.modals import Modal
from ruleward.readers.prd.quality import assess
from ruleward.readers.prd.splitting import Part, condition_start, negates, split

_SIGNALS: dict[str, Literal["keyword", "modal"]] = {
    "keyword": "keyword",
    **dict.fromkeys(("obligation", "advice", "necessity", "permission", "future", "conditional"), "modal"),
}
_MEASURING_VERBS = ("be", "is", "are", "exceed", "exceeds", "equal", "equals", "default", "defaults")
_NO_QUANTITY = lexicon.DETERMINERS | lexicon.DUMMY_SUBJECTS


class Obligation(NamedTuple):
    normalized: str
    actor: str
    action: str
    condition: str
    modal: str
    polarity: Polarity
    thresholds: tuple[Threshold, ...]
    cue: str  # the strongest sign that this is a rule; judge.py says what each is worth

    def clause(self, statement: str, confidence: float, **place: Any) -> Clause:
        """`place` holds the fields of a clause that come from its document."""
        vague, ambiguous = assess(self.normalized, self.action)
        signal = _SIGNALS.get(self.cue) or ("modal" if self.modal or self.condition != "always" else "other")
        return Clause(
            statement,
            self.normalized,
            self.actor,
            self.action,
            self.condition,
            self.modal,
            self.polarity,
            signal,
            self.thresholds,
            confidence,
            vague=vague,
            ambiguous=ambiguous,
            **place,
        )


def read_requirement(text: str) -> tuple[Clause, ...]:
    """Reads free text that is known to be a requirement, so every sentence counts."""
    inline = render(text.strip())
    head = read_head(inline)
    place = {"section": "", "paragraph": 1, "line": 1, "end_line": 1, "unit": 0}
    return tuple(
        part.clause(inline.quote(start, end), 1.0, author_id=head.id, tag=head.tag, **place)
        for start, end in chunks.split_sentences(inline.plain[: head.end], head.start)
        for part in obligations(inline.plain[start:end])
    )


def obligations(sentence: str) -> list[Obligation]:
    """At least one for any plain text with a word in it."""
    run = chunks.split_words(sentence.replace(LINE_BREAK, " ").rstrip(" \n.;!"))
    parts = split(run) if run else ()
    return [_with_modal(part, part.modal) if part.modal else _without_modal(part) for part in parts]


def _with_modal(part: Part, modal: Modal) -> Obligation:
    run = part.run
    actor, action, ending = _roles(run, modal.start, modal.end)
    name = modal.name
    promise = run.keys[modal.start] == "can" and name == "MAY" and _is_product(actor)
    # "will need to", "must, when asked," and "no user may" have no place for a keyword.
    awkward = modal.cue == "necessity" and run.key(modal.start - 1).endswith(("will", "'ll", "would", "may"))
    if not name or promise or awkward or negates(actor) or run.written[modal.end - 1][-1] == ",":
        text = wording.verbatim(part)
    else:
        text = wording.normalized(part, actor, f"{name} {action}".strip(), ending)
    negative = negates(actor) or not lexicon.NEGATIONS.isdisjoint(run.keys[modal.start : modal.end])
    if negates(actor):
        name, actor = "SHOULD NOT" if name == "SHOULD" else "MUST NOT", actor[actor.keys[0] == "no" :]
    name = "MUST" if promise else name
    negative = negative or name.endswith("NOT")
    polarity = "forbid" if negative else _polarity(name, actor, action, ending)
    cue = (
        _weak_modal_cue(part, modal, negative, ending) if modal.cue in ("permission", "future") else modal.cue
    )
    return _obligation(text, actor, action, [part.opening, ending], name, polarity, cue)


def _weak_modal_cue(part: Part, modal: Modal, negative: bool, ending: Words) -> str:
    if negative or "only" in part.run.keys:
        return "prohibition"
    if modal.cue == "permission":
        return modal.cue
    if ending or part.opening.key(0) in lexicon.CONDITIONS:
        return "conditional"
    return "limit" if _sets_limit(part.run) else modal.cue


def _without_modal(part: Part) -> Obligation:
    run = part.run
    verb = chunks.find_verb(run)
    start = verb or 0
    while start and (run.keys[start - 1] in lexicon.ADVERBS or run.keys[start - 1].endswith("ally")):
        start -= 1
    actor, action, ending = _roles(run, start, start)
    keywords = (lexicon.ADJECTIVE_KEYWORDS.get(word.rstrip(",;:"), "") for word in run.written)
    name = next(filter(None, keywords), "")
    polarity = _polarity(name, actor, action, ending)
    if any(waiver in " ".join(run.keys[: start + 4]) for waiver in lexicon.WAIVERS):
        name, polarity = name and "MAY", "permit"
    elif negates(actor) or not lexicon.NEGATIONS.isdisjoint(action.keys[:2]):
        name, polarity = name and ("SHOULD NOT" if name == "SHOULD" else "MUST NOT"), "forbid"
    found = _obligation(wording.verbatim(part), actor, action, [part.opening, ending], name, polarity, "")
    if not name and ")" in found.normalized and _demands_in_brackets(run):
        return found._replace(cue="necessity")
    if verb is None:
        return found._replace(cue=_phrase_cue(part, found))
    return found._replace(cue="keyword" if name else _statement_cue(part, found, run.keys[verb]))


def _demands_in_brackets(run: Words) -> bool:
    """A field and its constraint: "`email` (optional; must be valid)"."""
    note = run.keys[-1]
    demands = "must " in note or "shall " in note or (note.startswith("(required") and len(note) > 10)
    return len(run) < 5 and note.startswith("(") and demands


def _phrase_cue(part: Part, found: Obligation) -> str:
    if part.opening.key(0) in lexicon.PLAIN_CONDITIONS:
        return "conditional"
    run = part.run
    # A headline leaves out "is": "All data encrypted at rest".
    headline = any(key.endswith("ed") and "-" not in key for key in run.keys[1:6])
    setting = ":" in found.normalized and len(run) < 5 and find_amounts(str(run[-1:]))
    return "value" if found.thresholds or headline or setting or found.condition != "always" else "phrase"


def _statement_cue(part: Part, found: Obligation, verb: str) -> str:
    keys = part.run.keys
    if not lexicon.PROHIBITING_WORDS.isdisjoint(keys) or "only" in keys or "not allowed" in found.action:
        return "prohibition"
    if not found.actor and (keys[:2] == ["do", "not"] or keys[0] == "don't"):
        return "prohibition"
    limited = any(limit.comparison != "==" for limit in found.thresholds) or _sets_limit(part.run)
    if limited or (found.polarity == "forbid" and found.actor):
        return "limit"
    if part.opening.key(0) in lexicon.CONDITIONS or not lexicon.TRAILING_CONDITIONS.isdisjoint(keys):
        return "conditional"
    if found.actor and ("able" in keys or base_verb(verb) in ("allow", "let", "permit")):
        return "permission"
    return "statement" if found.actor else "command"


def _sets_limit(run: Words) -> bool:
    if not lexicon.DEMANDING_WORDS.isdisjoint(run.keys):
        return True
    return any(amount.unit in KNOWN_UNITS for amount in find_amounts(str(run)))


def _roles(run: Words, subject_end: int, action_start: int) -> tuple[Words, Words, Words]:
    rest = run[action_start:]
    cut = condition_start(rest)
    return run[:subject_end], rest[:cut], rest[cut:]


def _is_product(actor: Words) -> bool:
    return actor.key(len(actor) - 1) in lexicon.SYSTEM_NAMES


def _obligation(
    text: str, actor: Words, action: Words, conditions: list[Words], modal: str, polarity: Polarity, cue: str
) -> Obligation:
    condition = " and ".join(filter(None, map(wording.condition_text, conditions)))
    who = str(_subject(actor))
    # "Withdrawals above 500 EUR MUST be rejected" has its condition in its subject.
    narrowing = find_thresholds(who, "condition") if len(actor) > 2 else ()
    limits = narrowing + find_thresholds(condition, "condition") + _action_limits(who, action)
    text, who, what, when = (part.replace("`", "") for part in (text, who, str(action), condition))
    return Obligation(text, who, what, when or "always", modal, polarity, limits, cue)


def _action_limits(actor: str, action: Words) -> tuple[Threshold, ...]:
    text = " ".join(word for word in action.written if not word.startswith(("(e.g", "(for example", "(see")))
    limits = list(find_thresholds(text, "action"))
    for index, limit in enumerate(limits):
        verb, quantity = action.written[0], limit.quantity
        if base_verb(action.keys[0]) and quantity.startswith(verb + " "):
            limits[index] = limit._replace(quantity=quantity.removeprefix(verb + " "))
        elif not quantity and action.keys[0] in _MEASURING_VERBS and text.find(limit.text) <= len(verb) + 1:
            # In "the amount MUST NOT exceed 500" the subject is what is measured.
            subject = [word for word in actor.replace("`", "").split() if word.lower() not in _NO_QUANTITY]
            limits[index] = limit._replace(quantity=" ".join(subject))
    return tuple(limits)


def _subject(actor: Words) -> Words:
    """Leaves out a title that runs straight into the sentence: "Daily limit The system"."""
    for index in range(len(actor) - 1, 0, -1):
        if actor.written[index] in ("The", "An", "Each", "Every", "All"):
            return actor[index:]
    return actor


def _polarity(modal: str, actor: Words, action: Words, ending: Words) -> Polarity:
    verb = skip_adverbs(action)
    passive = action.key(verb) in ("be", "is", "are", "get", "gets")
    word = action.key(skip_adverbs(action, verb + 1)) if passive else base_verb(action.key(verb))
    if word in (lexicon.PROHIBITING_WORDS if passive else lexicon.REFUSING_VERBS) and modal != "MAY":
        return "forbid"
    near = action.keys if modal == "MAY" else action.keys[:2]
    if "only" in (actor.key(0), ending.key(0), *near):
        return "forbid"
    return "permit" if modal == "MAY" else "require"
