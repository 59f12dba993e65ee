"""The normalized form of an obligation: "ACTOR MUST ACTION WHEN CONDITION".

It is made of the sentence's own words, so nothing can be lost. Only the modal and the word that opens a
condition are respelled, and a condition moves only where it cannot come to bind something else.
"""

from ruleward.readers.prd import lexicon
from ruleward.readers.prd.chunks import Words
from ruleward.readers.prd.splitting import Part

_ASIDE_MARKS = (";", ":", " — ", " – ", " so ")
_NOT_CONDITIONS = ("however", "also", "to", "as", "by")


def normalized(part: Part, actor: Words, predicate: str, ending: Words) -> str:
    core, opening = " ".join([*actor.written, predicate]), part.opening
    if not opening:
        return part.label + _capitalized(f"{core} {_marked(ending)}".strip())
    # After a condition, a list or an exception, it would bind only that.
    tangled = ending or any(mark in core for mark in _ASIDE_MARKS)
    tangled = tangled or not lexicon.ALTERNATIVES.isdisjoint(core.lower().split())
    # A comma in the subject leaves the end of the condition in doubt.
    doubtful = any(word.endswith(",") for word in actor.written)
    if tangled or doubtful or opening.keys[0] not in lexicon.CONDITIONS or opening.keys[0] == "given":
        return f"{part.label}{_marked(opening)}, {core} {_marked(ending)}".strip()
    return f"{part.label}{_capitalized(core)} {_marked(opening)}"


def verbatim(part: Part) -> str:
    return (part.label + " ".join(part.opening.written + part.run.written)).rstrip(",;")


def condition_text(condition: Words) -> str:
    """Without a plain "when" or "if", and with any other opening word: "unless the order is paid"."""
    if not condition or condition.keys[0] in _NOT_CONDITIONS:
        return ""
    marker, rest = _marker(condition)
    return (
        str(rest)
        if condition.keys[0] in lexicon.PLAIN_CONDITIONS
        else f"{str(marker).lower()} {rest}".strip()
    )


def _marked(condition: Words) -> str:
    if not condition:
        return ""
    marker, rest = _marker(condition)
    spelled = marker.written
    if marker.keys[-1] in lexicon.CONDITIONS:
        spelled = ["WHEN" if key in lexicon.PLAIN_CONDITIONS else key.upper() for key in marker.keys]
    return f"{' '.join(spelled)} {rest}".rstrip(", ")


def _marker(condition: Words) -> tuple[Words, Words]:
    size = 2 if condition.keys[0] in lexicon.CONDITION_MODIFIERS else 1
    return condition[:size], condition[size : len(condition) - (condition.keys[-1] == "then")]


def _capitalized(text: str) -> str:
    first, space, rest = text.partition(" ")
    common = first.lower() in lexicon.DETERMINERS or first in lexicon.PRONOUNS
    return first.capitalize() + space + rest if common else text
