"""Titles: short, and whole."""

from itertools import takewhile

from ruleward.generate.scenarios import english, limits
from ruleward.generate.scenarios import lexicon as lex

_TITLE_WORDS = 14
_DASHES = lex.table("— –")
_DANGLING = (
    lex.PREPOSITIONS
    | lex.CONJUNCTIONS
    | lex.ADVERBS
    | lex.PARTICLES
    | lex.AUXILIARIES
    | _DASHES
    | {"least", "based"}
)


def titled(then: str, when: str) -> str:
    """A subject that both clauses have is named once."""
    outcome, cause = english.split_clause(then), english.split_clause(when)
    if outcome and cause and outcome.subject == cause.subject and not english.is_person(cause.subject):
        pronoun = "they" if english.is_plural(cause.subject) else "it"
        when = f"{pronoun} {cause.predicate}".replace(f" and {cause.subject} ", " and ")
    return english.capitalised(f"{brief(then)} when {brief(when)}" if when else brief(then))


def brief(clause: str, most: int = _TITLE_WORDS) -> str:
    """A long clause without its asides and its last phrases, but never without a limit or an "only"."""
    tokens = english.words(clause)
    if len(tokens) <= most:
        return clause
    tokens = [word for word in tokens if not (word.startswith("(") and word.endswith(")"))] or tokens
    parts = english.split_clause(" ".join(tokens))
    least = len(english.words(parts.subject)) + 3 + 2 * (" to " in parts.predicate[:10]) if parts else 4
    breaks = (lex.PREPOSITIONS | lex.RELATIVES | lex.SUBORDINATORS | _DASHES) - {"of", "than", "to", "as"}
    cuts = [at for at in range(least, len(tokens)) if tokens[at] in breaks or tokens[at - 1][-1] in ":;"]
    for cut in [*reversed([at for at in cuts if at <= most]), *cuts]:
        if _stands_alone(tokens[:cut], tokens[cut:]):
            return " ".join(tokens[:cut]).rstrip(",:;")
    return " ".join(tokens)


def _stands_alone(kept: list[str], rest: list[str]) -> bool:
    last, opener = english.bare(kept[-1]), rest[0]
    if last in _DANGLING or limits.points(f"it goes {' '.join(rest)}"):
        return False
    if kept[-1][-1] in ",:;" or opener in _DASHES:
        return True
    # "Matches for orders" is not "matches for orders that failed", and half of an explanation is none.
    if opener in lex.RELATIVES or any(word[-1] in ":;" or word in _DASHES for word in kept):
        return False
    if opener not in lex.PREPOSITIONS:
        return True
    trailing = english.is_participle(last) and not lex.BE & set(kept[-3:])  # "a list loaded [from ...]"
    own = takewhile(lambda word: word not in lex.RELATIVES | lex.SUBORDINATORS | lex.CONJUNCTIONS, rest)
    return not trailing and lex.AUXILIARIES.isdisjoint(own)  # else a second clause would lose its verb
