"""The words with which tests, steps and rules say that something is accepted or rejected."""

from ruleward.model.tests import Outcome
from ruleward.model.words import table, words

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
