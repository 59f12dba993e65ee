"""The words with which tests, steps and rules say that something is accepted or rejected."""

import re
from functools import lru_cache

from ruleward.model.tests import Outcome


def table(text: str) -> frozenset[str]:
    return frozenset(text.split())


ACCEPTING = table(
    """accept accepts accepted accepting acceptable allow allows allowed allowing permit permits permitted
    approve approves approved grant grants granted succeed succeeds succeeded success successful successfully
    ok okay valid pass passes passed authorized authorised eligible"""
)
REJECTING = table(
    """reject rejects rejected rejecting rejection refuse refuses refused refusing refusal deny denies denied
    denial decline declines declined block blocks blocked blocking forbid forbids forbidden prevent prevents
    prevented disallow disallows disallowed prohibit prohibits prohibited fail fails failed failure failures
    error errors err errs exception throw throws thrown raise raises invalid unauthorized unauthorised
    ineligible unsuccessful violation violations"""
)
# "t" is what is left of "n't".
NEGATIONS = table("not no never cannot cant t dont doesnt wont isnt without nothing none neither nor unable")

STATUS_CODES = {
    "ok": 200,
    "created": 201,
    "accepted": 202,
    "nocontent": 204,
    "badrequest": 400,
    "unauthorized": 401,
    "paymentrequired": 402,
    "forbidden": 403,
    "notfound": 404,
    "methodnotallowed": 405,
    "conflict": 409,
    "gone": 410,
    "payloadtoolarge": 413,
    "unprocessable": 422,
    "unprocessableentity": 422,
    "unprocessablecontent": 422,
    "toomanyrequests": 429,
    "internalservererror": 500,
    "serviceunavailable": 503,
}

_WORD = re.compile(r"\d+(?:\.\d+)?|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
# Nouns that no ending leads back to their verb.
_VERBS = {
    "registration": "register",
    "application": "apply",
    "submission": "submit",
    "subscription": "subscribe",
    "prescription": "prescribe",
    "admission": "admit",
    "redemption": "redeem",
    "delivery": "deliver",
    "extension": "extend",
    "closure": "close",
    "sale": "sell",
}
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ions", "ion", "als", "al", "ed", "es", "s")


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """The lower-case words and numbers of a sentence or of an identifier in any style."""
    return tuple([word.lower() for word in _WORD.findall(text)])


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """The same for "withdraws" and "withdrawal", or "close" and "closed". It need not be a word."""
    word = _VERBS.get(word.removesuffix("s"), word)
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith(("ss", "us")):
            word = word[: -len(ending)]
            break
    if len(word) > 3 and (word[-1] == "e" or (word[-1] == word[-2] and word[-1].isalpha())):
        word = word[:-1]
    return word[:-2] if len(word) > 5 and word.endswith("at") else word  # "validate" and "validation"


def outcome_of(text: str) -> Outcome:
    """What a phrase says happened: "is not allowed" rejects, "no error is shown" accepts, both is neither."""
    said: set[Outcome] = set()
    negated_until = -1
    for position, word in enumerate(words(text)):
        if word in NEGATIONS:
            negated_until = position + 4
        elif word in ACCEPTING or word in REJECTING:
            said.add("accept" if (word in ACCEPTING) != (position <= negated_until) else "reject")
    return said.pop() if len(said) == 1 else "other"


def outcome_of_status(code: int) -> Outcome:
    """202 promises only that the request will be looked at."""
    return "accept" if 200 <= code < 300 and code != 202 else "reject" if 400 <= code < 600 else "other"


def opposite(outcome: Outcome) -> Outcome:
    return "accept" if outcome == "reject" else "reject" if outcome == "accept" else "other"
