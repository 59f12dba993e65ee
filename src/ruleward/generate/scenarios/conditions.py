"""The conditions of a sentence, wherever they stand in it, each as a clause that can be a step."""

import re
from typing import NamedTuple

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios import lexicon as lex
from ruleward.generate.scenarios.english import bare, words
from ruleward.readers.common.quantities import find_amounts
from ruleward.readers.common.quantity_words import TIME_UNITS

# What opens a condition, and the plain word that it amounts to. Longer phrases come first.
OPENERS = {
    "if and only if": "only if",
    "in the event that": "if",
    "on condition that": "if",
    "provided that": "if",
    "as long as": "if",
    "as soon as": "when",
    "except when": "unless",
    "except if": "unless",
    "only if": "only if",
    "only when": "only if",
    "only after": "only if",
    "only while": "only if",
    "only once": "only if",
    "even if": "",
    "even when": "",
    "given that": "if",
    "each time": "when",
    "every time": "when",
    "in case": "if",
    "whenever": "when",
    "when": "when",
    "once": "when",
    "after": "when",
    "if": "if",
    "while": "if",
    "unless": "unless",
}
_ONLY_IN_FRONT = {"where": "if", "given": "if"}
_EXCEPTED = re.compile(r"except (?:on|during|at|in) ((?:[\w-]+ ){0,4}[\w-]+)")
_FRONTED = lex.table("depending according based")
_TALLIED = lex.table("attempts tries retries requests orders purchases visits transfers claims uses")
_HAPPENINGS = lex.table(
    """success failure error completion submission cancellation approval rejection registration login logout
    checkout payment expiry expiration creation deletion timeout confirmation activation delivery signup"""
)


class Condition(NamedTuple):
    """Holds when any one of its clauses does."""

    # "when", "if", "only if" or "unless"; "unless all" for each of several exceptions that hold only together;
    # once staged, "trigger" for the one that is the When, and "setting" for one that is never varied.
    opener: str
    clauses: tuple[str, ...]

    @property
    def is_event(self) -> bool:
        parts = english.split_clause(self.clauses[0])
        if self.opener == "when" and self.clauses[0].endswith((" passed", " occurred")):
            return True
        if self.opener not in ("when", "if") or not parts:
            return False
        verb, rest = english.verb_and_rest(english.base_form(parts.predicate))
        if verb == "be":
            done = english.verb_and_rest(rest)[0]
            return self.opener == "when" and english.is_participle(done) and english.first(rest) != "not"
        if verb in ("start", "begin", "end"):
            return english.first(rest) != "with"
        return verb not in lex.STATIVE and verb not in lex.AUXILIARIES


def take_leading(text: str) -> tuple[list[Condition], str]:
    """Cuts "When a payout fails, ..." off a sentence. A phrase that is no clause moves to its end."""
    found: list[Condition] = []
    moved = ""
    while (end := _lead_end(tokens := words(text))) is not None:
        lead, text = " ".join(tokens[:end]).rstrip(","), " ".join(tokens[end:]).removeprefix("then ")
        conditions = _conditions(lead, OPENERS | _ONLY_IN_FRONT)
        found += conditions
        moved += "" if conditions else f" {lead}"
    return found, text + moved


def take_trailing(phrase: str) -> tuple[list[Condition], str]:
    """Cuts "... if the account is frozen" off a verb phrase."""
    tokens = words(phrase)
    for at in range(1, len(tokens)):
        rest = " ".join(tokens[at:])
        if tokens[at] in ("so", "because"):
            break  # a condition after this is part of the reason
        if bare(tokens[at - 1]) in ("even", "and", "or", "check", "verify", "determine", "indicate", "ask"):
            continue
        if (excepted := _EXCEPTED.fullmatch(rest)) and not {"all", "every", "any"} & set(tokens[:at]):
            exception = Condition("unless", (f"the exception for {excepted[1]} applies",))
            found, before = take_trailing(" ".join(tokens[:at]).rstrip(","))
            return [*found, exception], before
        if (_opener(rest, OPENERS) or tokens[at] == "upon") and (found := _conditions(rest, OPENERS)):
            return found, " ".join(tokens[:at]).rstrip(",—– ")
    return [], phrase


def _opener(text: str, openers: dict[str, str]) -> str:
    return next((each for each in openers if text.startswith((f"{each} ", f"{each}: "))), "")


def _lead_end(tokens: list[str]) -> int | None:
    text, lower = " ".join(tokens), [bare(word) for word in tokens]
    conditional = bool(_opener(text, OPENERS | _ONLY_IN_FRONT))
    if not tokens or not (conditional or lower[0] in lex.PREPOSITIONS | _FRONTED):
        return None
    if conditional and "then" in lower[2:-1]:
        return lower.index("then", 2)
    modal = next((at for at, word in enumerate(lower) if word in ("must", "shall", "should")), len(tokens))
    commas = [at + 1 for at, word in enumerate(tokens[: min(modal, len(tokens) - 1)]) if word.endswith(",")]
    if commas and modal < len(tokens):
        return commas[-1]
    for at in commas:
        if english.is_verb(lower[at]) or english.split_clause(" ".join(tokens[at:])):
            return at
    starts = [at for at in range(3, modal) if lower[at] in lex.ARTICLES]
    if conditional and starts and modal < len(tokens):
        return starts[-1]
    timed = (at for at in starts if _happening(" ".join(tokens[:at])))
    return next((at for at in timed if english.split_clause(" ".join(tokens[at:]))), None)


def _conditions(text: str, openers: dict[str, str]) -> list[Condition]:
    """Empty unless every part is a whole clause."""
    found = []
    for part in re.split(r",? (?:and |but )?(?=unless )|(?:,| and|, and) (?=(?:when|if|while) )", text):
        written = _opener(part, openers)
        body = part[len(written) :].lstrip(": ")
        word, _, events = part.removeprefix("only ").partition(" ")
        if all(timed := tuple(_happening(f"{word} {each}") for each in events.split(" or "))):
            found.append(Condition("only if" if part.startswith("only ") else "when", timed))
        elif openers.get(written) and _is_clause(body):
            found += _connected(openers[written], body)
        else:
            return []
    return found


def _is_clause(text: str) -> bool:
    opener = english.first(text)
    elliptical = opener in lex.PREPOSITIONS | {"not"} or english.base_of(opener, "ing")
    parts = english.split_clause(text)
    return bool(
        parts and (not elliptical or len(words(parts.subject)) == 1 or limits.starts_with_limit(text))
    )


def _happening(phrase: str) -> str:
    """A clause for "after 5 failed attempts", "after 30 days" or "upon cancellation"."""
    opener, _, rest = phrase.partition(" ")
    amounts = find_amounts(rest)
    parts = english.split_clause(rest)
    # In "5 failed attempts" the last word is what is counted, and no verb.
    tallied = amounts and parts and (len(parts.subject) < amounts[0].end or parts.predicate in _TALLIED)
    if (parts and not tallied) or ", " in rest:
        return ""
    counted = english.is_plural(rest) and english.core(rest) == rest
    if opener == "after" and len(amounts) == 1 and amounts[0].start == 0 and (amounts[0].unit or counted):
        verb = "has" if amounts[0].value == "1" else "have"
        if amounts[0].unit in TIME_UNITS:
            return f"more than {rest} {verb} passed"
        return f"at least {rest} {verb} occurred"
    noun = english.head(rest)
    happens = noun in _HAPPENINGS or (opener == "upon" and noun.endswith(("tion", "ment")))
    if opener in ("on", "upon", "after") and english.with_complement(rest) == rest and happens:
        return {"success": "the request succeeds", "failure": "the request fails"}.get(rest, f"{rest} occurs")
    return ""


def _connected(opener: str, body: str) -> list[Condition]:
    if parts := english.split_clause(body):
        body = english.with_article(parts.subject) + body[len(parts.subject) :]
    every, some = _split(body, "and"), _split(body, "or")
    items = re.split("[,;] ", body)
    if len(every) == len(some) == 1 and all(map(english.split_clause, items)):
        every = items  # a lead-in's list of conditions has no "and"
    if len(every) == 1:
        return [Condition(opener, tuple(some))]
    if len(some) > 1:
        return [Condition(opener, (body,))]  # which of "and" and "or" binds closer is not ours to guess
    if opener == "unless":
        return [Condition("unless all", (clause,)) for clause in every]
    return [Condition(opener, (clause,)) for clause in every]


def _split(text: str, conjunction: str) -> list[str]:
    """Whole clauses: "the card is lost or stolen" gives "the card is lost" and "the card is stolen"."""
    tokens = words(text)
    listed = conjunction in tokens
    for at in range(2, len(tokens)):
        if tokens[at] != conjunction and not (listed and tokens[at - 1].endswith((",", ";"))):
            continue
        left = " ".join(tokens[:at]).rstrip(",;")
        right = " ".join(tokens[at + (tokens[at] == conjunction) :]).removeprefix("if ").removeprefix("when ")
        whole = _completed(left, right, conjunction)
        if whole:
            return [left, *_split(whole, conjunction)]
    return [text]


def _completed(left: str, right: str, conjunction: str) -> str:
    parts, opener = english.split_clause(left), english.first(right)
    if not parts or not right or "between" in words(left):
        return ""
    if opener in lex.AUXILIARIES or english.base_of(opener, "s") in lex.VERBS:
        subject = parts.subject if english.first(parts.subject) == "no" else english.definite(parts.subject)
        return f"{subject} {right}"
    if english.split_clause(right):
        return right
    verb, _, state = parts.predicate.partition(" ")
    lone = " " not in state and (" " not in right or words(right)[0].endswith(",") or conjunction in right)
    adjective = (
        english.is_participle(opener) or opener in lex.STATES or opener in ("missing", "blank", "lost")
    )
    return f"{parts.subject} {verb} {right}" if verb in lex.BE and lone and adjective else ""
