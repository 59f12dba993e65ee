"""Takes the means out of a requirement, where what it demands stands without them."""

import re

from ruleward.model.gherkin_style import INFRASTRUCTURE, UI_MECHANICS, terms_in

_PRESS = re.compile(
    r"\b(?:click|tap|press)(?P<s>e?s)? (?:on )?(?:the |an? )?"
    r"(?P<what>\"[^\"]{1,60}\"|(?:[\w-]+ ){0,2}?[\w-]+) (?:button|link|icon)\b"
)
_PRESS_NAMED = re.compile(r"\b(?:click|tap)(?P<s>s)? (?:on )?(?P<what>\"[^\"]{1,60}\"|[A-Z]\w+)")
_CONTROL = re.compile(r"(?<=[\w\"]) (?:button|checkbox|dropdown|drop-down)(s?)\b")
_MEANS = re.compile(
    r" (?:in|into|via|through|from|on|over|using|by) (?:the |an? |its )?(?:[\w\"-]+ ){0,3}?[\w\"-]+"
    r"(?=$|[.,;]| (?:when|if|unless|within|and|after|before) )"
)
# With one of these, the means may be the whole point: "never in the database", "only over HTTPS".
_RESTRICTING = re.compile(r"\b(?:not|never|no|only|cannot|without|all)\b", re.I)


def declarative(text: str) -> str:
    for press in (_PRESS, _PRESS_NAMED):
        text = press.sub(lambda found: f"choose{'s' if found['s'] else ''} {_quoted(found['what'])}", text)
    text = _CONTROL.sub(
        lambda found: found[0] if _is_bare(text[: found.start()]) else f" option{found[1]}", text
    )
    if _RESTRICTING.search(text):
        return text
    return _MEANS.sub(lambda found: "" if _is_means(found[0], text[: found.start()]) else found[0], text)


def _quoted(name: str) -> str:
    return name if name.startswith('"') else f'"{name}"'


def _is_bare(before: str) -> bool:
    return before.endswith((" a", " the", " radio"))


def _is_means(phrase: str, before: str) -> bool:
    """Only a phrase that ends in a technical term, after a verb that already has its object."""
    last = phrase.rpartition(" ")[2]
    complete = not before.endswith(("ed", " be", " is", " are", " run", " rely", " depend", " and", " or"))
    return complete and bool(terms_in(last, UI_MECHANICS) or terms_in(last, INFRASTRUCTURE))
