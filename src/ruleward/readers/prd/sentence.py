"""One sentence as its obligations: who, what, when, and a normalized form that loses nothing."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from ruleward.model.documents import Clause
from ruleward.model.rules import Polarity, Threshold
from ruleward.readers.common.quantities import find_amounts, find_thresholds
from ruleward.readers.common.quantity_words import KNOWN_UNITS
from ruleward.readers.prd import lexicon
from ruleward.readers.prd.chunks import (
    Words,
    base_verb,
    find_verb,
    skip_adverbs,
    split_sentences,
    split_words,
)
from ruleward.readers.prd.heads import read_head
from ruleward.readers.prd.inline import render
from ruleward.readers.prd.modals import Modal, find_modals, joined_verb, joint_before, main_modal
from ruleward.readers.prd.quality import assess

_NOTHING = Words([], [])
_LONGEST_LABEL = 8
_LONGEST_SPLIT = 200  # words; a longer sentence is kept whole, which bounds the work on it
_SIGNALS: dict[str, Literal["keyword", "modal"]] = {
    "keyword": "keyword",
    **dict.fromkeys(("obligation", "advice", "necessity", "permission", "future", "conditional"), "modal"),
}


class Obligation(NamedTuple):
    normalized: str
    actor: str
    action: str
    condition: str
    modal: str
    polarity: Polarity
    thresholds: tuple[Threshold, ...]
    cue: str  # the strongest sign that this is a rule; judge.py says what each is worth

    def clause(self, statement: str, confidence: float) -> Clause:
        """A clause with no place yet."""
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
            section="",
            paragraph=0,
            line=1,
            end_line=1,
            unit=0,
            vague=vague,
            ambiguous=ambiguous,
        )


def read_requirement(text: str) -> tuple[Clause, ...]:
    """Reads free text that is known to be a requirement, so every sentence counts."""
    inline = render(text.strip())
    head = read_head(inline)
    return tuple(
        part.clause(inline.quote(start, end), 1.0)._replace(author_id=head.id, tag=head.tag, id_line=1)
        for start, end in split_sentences(inline.plain[: head.end], head.start)
        for part in obligations(inline.plain[start:end])
    )


def obligations(sentence: str) -> list[Obligation]:
    """At least one for any plain text with a word in it."""
    run = split_words(sentence.replace("\u2028", " ").rstrip(" \n.;!"))
    if not run:
        return []
    label, run = _take_label(run)
    parts = _independent(run) if len(run) <= _LONGEST_SPLIT else [run]
    return [obligation for part in parts for obligation in _read(label, part)]


def _take_label(run: Words) -> tuple[str, Words]:
    """In "Premium accounts: the limit MUST be 500" the label is no part of the actor, and is not dropped."""
    for index, word in enumerate(run.written[: min(_LONGEST_LABEL, len(run) - 2)]):
        key = run.keys[index]
        if (
            (key,) in lexicon.MODALS
            or key in lexicon.AUXILIARIES
            or (not index and key in lexicon.CONDITIONS)
        ):
            break
        if word.endswith(":") or (index and word in ("—", "–", "-") and run.written[index + 1][0].isupper()):
            if (
                index > 1
                and not run.written[index][0].isupper()
                and find_verb(run[: index + 1])
                and not find_modals(run)
            ):
                break  # "The system shows three totals: ..." has no label
            return " ".join(run.written[: index + 1]) + " ", run[index + 1 :]
    return "", run


def _independent(run: Words) -> list[Words]:
    """Cuts at semicolons, if each side has a modal and none leans on the other."""
    cuts = [index + 1 for index, word in enumerate(run.written[:-1]) if word[-1] == ";"]
    if not cuts:
        return [run]
    parts = [run[start:end] for start, end in pairwise([0, *cuts, len(run)])]
    for part in parts:
        modals = find_modals(part)
        leans = part.keys[0] in lexicon.ALTERNATIVES - {"only"} | {"and", "or"} or "not" in part.keys[:2]
        if not modals or leans or (part is not parts[0] and modals[0].start == 0):
            return [run]
    shares_condition = run.keys[0] in lexicon.CONDITIONS and parts[-1].keys[0] not in lexicon.CONDITIONS
    return [run] if shares_condition else parts


def _read(label: str, run: Words) -> Iterator[Obligation]:
    modals = find_modals(run)
    modal = main_modal(run, modals)
    cut = _opening_end(run, modal)
    opening, run = run[:cut], run[cut:]
    if modal is None:
        yield _without_modal(label, opening, run)
        return
    whole = (opening.keys or run.keys)[0] in lexicon.CONDITIONS and not cut  # its end was not found
    if whole or len(run) > _LONGEST_SPLIT or ("and" not in run.keys and "but" not in run.keys):
        yield _with_modal(label, opening, run, modal._replace(start=modal.start - cut, end=modal.end - cut))
        return
    for clause in _coordinated(run):
        own = main_modal(clause, find_modals(clause))
        yield _with_modal(label, opening, clause, own) if own else _without_modal(label, opening, clause)


def _opening_end(run: Words, modal: Modal | None) -> int:
    """Where an opening condition or phrase ends; 0 if there is none, or if its end is not certain."""
    if run.keys[0] not in lexicon.CONDITIONS and run.keys[0] not in lexicon.OPENING_PHRASES:
        return 0
    limit = modal.start if modal else len(run) - 1
    if "then" in run.keys[:limit]:
        return run.keys.index("then") + 1
    commas = [index + 1 for index in range(limit) if run.written[index][-1] in ",:→"]
    subjects = [cut for cut in commas if run.keys[cut] in lexicon.DETERMINERS or run.keys[cut] == "it"]
    if len(commas) == 1 or subjects[-1:] == commas[-1:] != []:
        return commas[-1]
    if commas and (modal is None or not {"and", "or"}.isdisjoint(run.keys[commas[-1] : limit])):
        return commas[0]  # the later commas are those of a list
    if commas or modal is None:
        return commas[-1] if commas else 0
    names = [index for index in range(max(limit - 4, 2), limit - 1) if run.keys[index] == "the"]
    if names and (run.written[names[-1]] == "THE" or run.keys[limit - 1] in lexicon.SYSTEM_NAMES):
        return names[-1]
    return 0


def _coordinated(run: Words) -> list[Words]:
    """Splits "A MUST x and MUST y" and its like, giving each part its subject and modal."""
    clauses = []
    while (modals := find_modals(run)) and not _negates(run):
        first = main_modal(run, modals[:1]) or modals[-1]
        later = modals[modals.index(first) + 1 :]
        if later and (joint := joint_before(run, first, later[0])) is not None:
            kept = first.start if skip_adverbs(run, joint + 1) == later[0].start else 0
        elif not later and (joint := joined_verb(run, first)) is not None:
            kept = first.end
        else:
            break
        clauses.append(run[:joint])
        run = Words(run.written[:kept] + run.written[joint + 1 :], run.keys[:kept] + run.keys[joint + 1 :])
    return [*clauses, run]


def _with_modal(label: str, opening: Words, run: Words, modal: Modal) -> Obligation:
    actor, rest = run[: modal.start], run[modal.end :]
    cut = _condition_start(rest)
    action, ending = rest[:cut], rest[cut:]
    name, cue = modal.name, modal.cue
    promise = run.keys[modal.start] == "can" and actor.key(len(actor) - 1) in lexicon.SYSTEM_NAMES
    # "will need to" and "must, when asked," have no place for a keyword.
    awkward = (run.key(modal.start - 1).endswith("ll") and cue == "necessity") or run.written[modal.end - 1][
        -1
    ] == ","
    if not name or awkward or _negates(actor) or (promise and name == "MAY"):
        normalized = _sentence(label, opening, run)
    else:
        normalized = _normalized(label, opening, actor, f"{name} {action}".strip(), ending)
    if _negates(actor):
        name, actor = "SHOULD NOT" if name == "SHOULD" else "MUST NOT", actor[actor.key(0) == "no" :]
        cue = cue if modal.rank > 1 else "prohibition"
    elif promise and name == "MAY":
        name = "MUST"
    negative = (
        name.endswith("NOT") or (not name and modal.end - modal.start > 1) or run.keys[modal.start] == "won't"
    )
    if cue in ("permission", "future") and (negative or "only" in run.keys or opening.key(0) == "only"):
        cue = "prohibition"
    elif cue == "future" and (opening.key(0) in lexicon.CONDITIONS or ending or _sets_limit(run)):
        cue = "conditional" if opening or ending else "limit"
    polarity: Polarity = "forbid" if negative else _polarity(name, actor, action, ending)
    return _obligation(normalized, actor, action, [opening, ending], name, polarity, cue)


def _without_modal(label: str, opening: Words, run: Words) -> Obligation:
    verb = find_verb(run)
    start = verb or 0
    while start and (run.keys[start - 1] in lexicon.ADVERBS or run.keys[start - 1].endswith("ally")):
        start -= 1
    actor, rest = run[:start], run[start:]
    cut = _condition_start(rest)
    action, ending = rest[:cut], rest[cut:]
    keyword = next((w for word in run.written if (w := word.rstrip(",;:")) in lexicon.ADJECTIVE_KEYWORDS), "")
    name = lexicon.ADJECTIVE_KEYWORDS.get(keyword, "")
    negative = _negates(actor) or not lexicon.NEGATIONS.isdisjoint(action.keys[:2])
    waived = any(waiver in " ".join(run.keys[: start + 4]) for waiver in lexicon.WAIVERS)
    if name and negative:
        name = "SHOULD NOT" if name == "SHOULD" else "MAY"  # what is NOT REQUIRED is free
    polarity: Polarity = (
        "permit"
        if waived
        else "forbid"
        if negative and name != "MAY"
        else _polarity(name, actor, action, ending)
    )
    found = _obligation(_sentence(label, opening, run), actor, action, [opening, ending], name, polarity, "")
    return found._replace(cue="keyword" if name and verb is not None else _cue(found, opening, run, verb))


def _cue(found: Obligation, opening: Words, run: Words, verb: int | None) -> str:
    limited = any(limit.comparison != "==" or limit.unit for limit in found.thresholds)
    if verb is None:
        if opening.key(0) in lexicon.PLAIN_CONDITIONS:
            return "conditional"
        # A headline leaves out "is": "All data encrypted at rest".
        headline = any(key.endswith("ed") and "-" not in key for key in run.keys[1:6])
        valued = (
            limited
            or headline
            or found.condition != "always"
            or (len(run) < 5 and find_amounts(str(run[-1:])))
        )
        return "value" if valued else "phrase"
    if (
        not lexicon.PROHIBITING_WORDS.isdisjoint(run.keys)
        or "only" in run.keys
        or "not allowed" in found.action
    ):
        return "prohibition"
    if limited or _sets_limit(run) or (found.polarity == "forbid" and found.actor):
        return "limit"
    if opening.key(0) in lexicon.CONDITIONS or not lexicon.TRAILING_CONDITIONS.isdisjoint(run.keys):
        return "conditional"
    if found.actor and ("able" in run.keys or base_verb(run.key(verb)) in ("allow", "let", "permit")):
        return "permission"
    return "statement" if found.actor else "command"


def _sets_limit(run: Words) -> bool:
    if not lexicon.DEMANDING_WORDS.isdisjoint(run.keys):
        return True
    return any(amount.unit in KNOWN_UNITS for amount in find_amounts(str(run)))


def _obligation(
    normalized: str,
    actor: Words,
    action: Words,
    conditions: list[Words],
    modal: str,
    polarity: Polarity,
    cue: str,
) -> Obligation:
    condition = " and ".join(filter(None, map(_condition_text, conditions)))
    who, what = str(_subject(actor)), str(action)
    limits = find_thresholds(condition, "condition") + _action_limits(who, action)
    parts = (normalized, who, what, condition or "always")
    plain = [part.replace("`", "") for part in parts]
    return Obligation(plain[0], plain[1], plain[2], plain[3], modal, polarity, limits, cue)


def _action_limits(actor: str, action: Words) -> tuple[Threshold, ...]:
    """In "the amount MUST NOT exceed 500" the subject is what is measured."""
    text = " ".join(word for word in action.written if not word.startswith(("(e.g", "(for example", "(see")))
    limits = find_thresholds(text, "action")
    if (limits and base_verb(action.keys[0]) in ("be", "exceed", "equal", "default")) or action.key(0) in (
        "is",
        "are",
    ):
        subject = [word for word in actor.replace("`", "").split() if word.lower() not in lexicon.DETERMINERS]
        near = [limit for limit in limits if text.find(limit.text) < len(action.keys[0]) + 2]
        return tuple(
            limit._replace(quantity=" ".join(subject)) if limit in near and not limit.quantity else limit
            for limit in limits
        )
    return limits


def _subject(actor: Words) -> Words:
    """Leaves out a title that runs straight into the sentence: "Daily limit The system"."""
    for index in range(len(actor) - 1, 0, -1):
        if actor.written[index] in ("The", "An", "Each", "Every", "All"):
            return actor[index:]
    return actor


def _condition_start(rest: Words) -> int:
    for index, key in enumerate(rest.keys):
        if rest.written[index][-1] in ";:" or key in ("so", "because", "—"):
            break
        if index and key in lexicon.TRAILING_CONDITIONS and index + 1 < len(rest):
            previous = rest.keys[index - 1]
            if previous in ("and", "or", "but") or (key == "while" and rest.keys[index + 1].endswith("ing")):
                break
            if previous not in lexicon.ASKING_VERBS or (
                index > 1 and previous in ("record", "check", "test")
            ):
                return index - (index > 1 and previous in lexicon.CONDITION_MODIFIERS)
    return len(rest)


def _condition_text(condition: Words) -> str:
    """Without a plain "when" or "if", and with any other opening word: "unless the order is paid"."""
    if not condition or condition.keys[0] in ("however", "also"):
        return ""
    condition = condition[: len(condition) - (condition.keys[-1] == "then")]
    if condition.key(0) in lexicon.PLAIN_CONDITIONS:
        return str(condition[1:])
    size = 2 if condition.key(0) in lexicon.CONDITION_MODIFIERS else 1
    return f"{str(condition[:size]).lower()} {condition[size:]}".strip()


def _normalized(label: str, opening: Words, actor: Words, predicate: str, ending: Words) -> str:
    core = " ".join([*actor.written, predicate])
    if not opening:
        return label + _capitalized(f"{core} {_marked(ending)}".strip())
    # At the end of a clause with a condition, a list or an exception of its own, it would bind only that.
    tangled = (
        ending or ";" in core or ":" in core or not lexicon.ALTERNATIVES.isdisjoint(core.lower().split())
    )
    # A comma in the subject leaves the end of the condition in doubt, so nothing moves.
    doubtful = any(word.endswith(",") for word in actor.written)
    if tangled or doubtful or opening.keys[0] not in lexicon.CONDITIONS or opening.keys[0] == "given":
        return f"{label}{_marked(opening)}, {core} {_marked(ending)}".strip()
    return f"{label}{_capitalized(core)} {_marked(opening)}"


def _marked(condition: Words) -> str:
    condition = condition[: len(condition) - (condition.key(len(condition) - 1) == "then")]
    size = 2 if condition.key(0) in lexicon.CONDITION_MODIFIERS else 1
    if condition.key(size - 1) not in lexicon.CONDITIONS:
        return str(condition)
    marker = ["WHEN" if key in lexicon.PLAIN_CONDITIONS else key.upper() for key in condition.keys[:size]]
    return f"{' '.join(marker)} {condition[size:]}".strip()


def _sentence(label: str, opening: Words, run: Words) -> str:
    return (label + " ".join(opening.written + run.written)).rstrip(",;")


def _capitalized(text: str) -> str:
    first, space, rest = text.partition(" ")
    common = first.lower() in lexicon.DETERMINERS or first in lexicon.PRONOUNS
    return first.capitalize() + space + rest if common else text


def _negates(subject: Words) -> bool:
    return subject.key(0) in ("no", "none", "nobody", "nothing", "neither", "no-one")


def _polarity(modal: str, actor: Words, action: Words, ending: Words) -> Polarity:
    verb = skip_adverbs(action)
    passive = action.key(verb) in ("be", "is", "are", "get", "gets")
    word = action.key(skip_adverbs(action, verb + 1)) if passive else base_verb(action.key(verb))
    if word in (lexicon.PROHIBITING_WORDS if passive else lexicon.REFUSING_VERBS) and modal != "MAY":
        return "forbid"
    restricted = (
        "only" in (actor.key(0), ending.key(0)) or "only" in action.keys[: None if modal == "MAY" else 2]
    )
    return "forbid" if restricted else "permit" if modal == "MAY" else "require"
