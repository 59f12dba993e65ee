"""The questions that a tester asks of any rule of its kind, put in that rule's words."""

import re
from collections.abc import Iterator

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios.draft import ALTERNATIVE, HAPPY, NEGATIVE, Draft, Kind
from ruleward.generate.scenarios.english import says
from ruleward.generate.scenarios.ground import Ground
from ruleward.generate.scenarios.titles import brief

# Each row is a kind, a title ("" to make it from the steps), a further Given, the proposed Then ("" for the
# rule's own), and the question.
_Row = tuple[Kind, str, str, str, str]

_PREDATES: _Row = (
    ALTERNATIVE,
    "the rule applies to what predates it",
    "the information involved predates this rule",
    "",
    "Does the rule apply to what existed before it took effect?",
)
_PEAK: _Row = (
    ALTERNATIVE,
    "the rule holds at the highest volume",
    "the volume of work is the highest that is expected",
    "",
    "Up to which volume must the rule hold?",
)
# For a rule that holds at all times.
_STANDING: tuple[_Row, ...] = (
    (HAPPY, "the rule holds from the start", "nothing has been configured yet", "",
     "Does the rule hold by default, or must someone set it up?"),
    (HAPPY, "compliance can be shown", "", "there is evidence that the rule was followed",
     "How is it shown that the rule is followed, and to whom?"),
    (HAPPY, "the rule holds for every role", "the work is done by the most privileged role", "",
     "Is any role exempt from the rule?"),
    _PREDATES,
    _PEAK,
    (ALTERNATIVE, "the rule holds after a correction", "the information involved has been corrected", "",
     "Must the rule be applied again when the information changes?"),
    (ALTERNATIVE, "the rule holds after an outage", "the system has just recovered from an outage", "",
     "Does the rule hold while the system recovers?"),
    (NEGATIVE, "a change that would break the rule is refused", "a requested change would break the rule",
     "the change is refused", "Is a change that would break the rule refused, or corrected?"),
    (NEGATIVE, "work stops when the rule cannot be met", "the system is unable to meet the rule",
     "the work does not go ahead", "When the rule cannot be met, does the work stop or go on without it?"),
    (NEGATIVE, "the rule cannot be switched off without authority",
     "someone without authority has tried to switch the rule off", "", "Who may change or suspend the rule?"),
)  # fmt: skip
# For a rule that shows something.
_READING: tuple[_Row, ...] = (
    (HAPPY, "the latest information is shown", "the information has just changed",
     "the change is reflected in what is shown", "How current must the information be when {when}?"),
    (HAPPY, "what is shown has a stable order", "there are several things to show",
     "it is shown in the same order every time", "In which order is it shown?"),
    (ALTERNATIVE, "an empty result is stated", "there is nothing to show",
     "the system says that there is nothing to show", "What is shown when {when} and there is nothing to show?"),
    (ALTERNATIVE, "the largest result is shown in full", "there is as much to show as is permitted",
     "nothing is left out", "Is there a limit on how much is shown, and what is it?"),
    (ALTERNATIVE, "incomplete information is marked", "some of the information is not known",
     "the rest is shown and the gap is marked", "How is information that is not known shown?"),
    (NEGATIVE, "other people's information is withheld", "some of the information belongs to someone else",
     "that information is not shown", "Whose information may be seen when {when}?"),
    (NEGATIVE, "a failure is not mistaken for an empty result", "the information cannot be retrieved",
     "the system says that it is unavailable", "What is shown when the information cannot be retrieved?"),
)  # fmt: skip
# For a rule that only ever refuses.
_FORBIDDEN: tuple[_Row, ...] = (
    (HAPPY, "other work is not held up by a refusal", "", "everything that was allowed before is still allowed",
     "Does a refusal restrict anything else?"),
    (HAPPY, "a permitted alternative is offered", "", "a permitted alternative is offered",
     "What should be done instead, and does the system suggest it?"),
    (ALTERNATIVE, "the rule holds for the most privileged role", "the attempt is made with the highest privileges",
     "", "Does the rule bind every role?"),
    (ALTERNATIVE, "the rule holds within a larger request", "the attempt is part of a larger request", "",
     "Is only the forbidden part of a larger request refused, or all of it?"),
    (NEGATIVE, "a refusal leaves everything as it was", "", "nothing is changed",
     "Does a refused attempt leave any trace or cost?"),
    (NEGATIVE, "repeated attempts are reported", "the same attempt has been refused before",
     "the repeated attempt is reported", "Does anything more happen when the attempt is repeated?"),
)  # fmt: skip
# For any rule, when nothing closer to it is left.
_LAST: tuple[_Row, ...] = (
    (HAPPY, "nothing else is affected", "", "nothing else changes", "Does anything else change when {then}?"),
    (HAPPY, "the outcome is immediate", "", "the outcome takes effect without delay",
     "How soon must the outcome take effect when {when}?"),
    (ALTERNATIVE, "simultaneous {noun}s do not interfere", "a similar {noun} is being handled at the same moment",
     "", "Can simultaneous {noun}s conflict when {when}, and which of them wins?"),
    (ALTERNATIVE, "interrupted work can be taken up again", "the same {noun} was interrupted earlier", "",
     "Is interrupted work resumed, started again or dropped?"),
    _PREDATES,
    _PEAK,
    (NEGATIVE, "", "required information is missing", "{denied}",
     "Which information is required when {when}?"),
    (NEGATIVE, "", "the information involved is invalid", "{denied}",
     "What makes the information invalid, and what happens then?"),
    (NEGATIVE, "a breach of the rule is reported", "the rule has been breached", "the breach is reported",
     "How is a breach of this rule detected, and who is told?"),
    (NEGATIVE, "a lasting failure is escalated", "the same {noun} has already failed",
     "the failure is escalated", "How often is the work tried again, and who is told when it keeps failing?"),
)  # fmt: skip


def stock_probes(on: Ground) -> Iterator[Draft]:
    if on.standing:
        yield from _filled(on, _STANDING)
    elif on.forbidden:
        question = "Can anyone grant an exception to this rule, and who?"
        allowed = on.scene.otherwise or "the request is accepted"
        yield on.probe(HAPPY, "an exception has been approved", allowed, question)
        yield from _filled(on, _FORBIDDEN)
    else:
        yield from _unauthorized(on)
        yield from _filled(on, _READING) if on.reads else _changing(on)
    yield from _filled(on, _LAST)


def _noun(on: Ground) -> str:
    """What the rule is set off by: "withdrawal", or else a request or an event."""
    named = re.search(r"\battempts? (?:an?|the) ([a-z]+)$", on.usual.when)
    return named[1] if named else "request" if on.asked else "event"


def _filled(on: Ground, rows: tuple[_Row, ...]) -> Iterator[Draft]:
    words = {
        "when": on.occasion,
        "then": brief(on.usual.then),
        "noun": _noun(on),
        "denied": on.denied,
    }
    for kind, *texts in rows:
        title, given, then, question = (text.format(**words) for text in texts)
        yield on.probe(kind, given, then or on.usual.then, question, title)


def _unauthorized(on: Ground) -> Iterator[Draft]:
    if on.asked and not on.scene.outsider:
        given = says(on.actor or "the requester", "not be authorized")
        yield on.probe(NEGATIVE, given, on.denied, f"Is any permission needed when {on.occasion}?")


def _changing(on: Ground) -> Iterator[Draft]:
    """For a rule under which something is done."""
    when, noun, done = on.occasion, _noun(on), on.done
    if not re.search(r"\b(?:notif|inform|alert|warn|tell|send)", on.usual.then):
        own = bool(on.actor) and done.startswith(f"{on.actor} ")
        news = f"that {done}" if done and not own else "the outcome"
        told = says(on.actor or "the person concerned", f"be told {news}")
        yield on.probe(HAPPY, "", told, f"Who is told the outcome when {when}, and what are they told?")
    recorded = (
        f"there is a record that {done}" if done else f"there is a record of the {noun} and its outcome"
    )
    yield on.probe(HAPPY, "", recorded, "Must this be recorded, and who may see the record?")
    if on.refusal:
        question = "Does a refused attempt restrict the attempts that follow it?"
        yield on.probe(ALTERNATIVE, "an earlier attempt was refused", on.usual.then, question)
    repeated = f"the same {noun} has already been handled"
    title = f"a repeated {noun} has no further effect"
    once = "the earlier outcome stands and is not duplicated"
    yield on.probe(ALTERNATIVE, repeated, once, f"What happens when {when} and {repeated}?", title)
    subject, phrase = on.scene.deed or ("", "")
    unable = f"{subject} cannot {phrase}" if english.is_system(subject) else ""
    unable = unable or f"the system fails while it handles the {noun}"
    yield on.probe(
        NEGATIVE, unable, "no partial result remains", f"What happens, and who is told, when {unable}?"
    )
