"""A user story: "As a customer, I want to pay by card so that I can complete my purchase"."""

import re
from typing import NamedTuple

from ruleward.generate.scenarios import english, tidy
from ruleward.generate.scenarios import lexicon as lex

_STORY = re.compile(
    r"\bas (?:(?:an?|the) )?(?P<role>.{1,120}?),? (?:I|we)(?: want| need| would like|'d like| wish| can|"
    r" should be able)\b (?P<rest>.+)",
    re.I,
)
_FIRST_TO_THIRD = {"my": "their", "our": "their", "me": "them", "myself": "themselves", "mine": "theirs"}
_REASON = re.compile(r",? (?:so that|in order to|so as to|so(?= I | we | my | the )|because) ", re.I)
# A goal with one of these verbs is a policy that the role sets, and not a thing that the role does.
_POLICY_VERBS = lex.table(
    "be have get receive know avoid ensure limit prevent block restrict enforce protect stop cap keep"
)


class Story(NamedTuple):
    text: str = ""
    role: str = ""  # "the customer"
    goal: str = ""  # what follows "wants", in the third person: "to pay by card"
    benefit: str = ""  # a clause: "the customer can complete their purchase"

    @property
    def action(self) -> str:
        """The verb phrase that the role performs; "" when the goal is a wish and no action."""
        phrase = self.goal.removeprefix("to ")
        acts = phrase != self.goal and english.verb_and_rest(phrase)[0] not in _POLICY_VERBS
        return phrase if acts else ""

    @property
    def doer(self) -> str:
        return english.definite(self.role) if self.action else ""

    @property
    def step(self) -> str:
        """The action as a When."""
        action = re.sub("^see ", "ask to see ", self.action)
        return english.says(self.doer, action) if action else ""

    @property
    def wish(self) -> str:
        """The story as a Given."""
        return (
            english.says(english.one_of(english.undetermined(self.role)), f"want {self.goal}")
            if self.role
            else ""
        )


def read_story(text: str) -> Story | None:
    line = " ".join(re.sub(r"[\[\]]", " ", tidy.plain(text)).split()).replace(" ,", ",")
    found = _STORY.search(line)
    if not found:
        return None
    rest = found["rest"].rstrip('." ') + '"' * (found["rest"].rstrip('." ').count('"') % 2)
    if found[0][: found.start("rest") - found.start()].lower().endswith(" can "):
        rest = f"to {rest}"
    role = "the " + tidy.mid_sentence(found["role"], "")
    goal, reason = _goal_and_reason(re.sub(r"^to be able to ", "to ", rest))
    if goal.strip() in ("", "to") or {"role", "goal"} <= {found["role"], goal.removeprefix("to ")}:
        return None
    return Story(
        f"As{found[0][2 : found.start('rest') - found.start()]}{found['rest']}".rstrip('" '),
        role,
        _in_third_person(goal),
        _benefit(english.definite(role), _with_object(reason, goal)),
    )


def _goal_and_reason(text: str) -> tuple[str, str]:
    if found := _REASON.search(text):
        stated = "because" not in found[0].lower()
        return text[: found.start()], text[found.end() :] if stated else ""
    tokens = english.words(text)
    for at in range(len(tokens) - 3, 2, -1):
        verb = tokens[at + 1]
        certain = verb in lex.VERBS or (english.is_verb(verb) and tokens[at + 2] in lex.DETERMINERS)
        if tokens[at] == "to" and certain and tokens[0] == "to":
            return " ".join(tokens[:at]).rstrip(","), " ".join(tokens[at + 1 :])
    return text, ""


def _with_object(reason: str, goal: str) -> str:
    """A step that says "share them" has to say what."""
    rest = english.verb_and_rest(goal.removeprefix("to "))[1]
    thing = english.core(rest.partition(" ")[2] if english.first(rest) in lex.PARTICLES else rest)
    if not goal.startswith("to ") or english.first(thing) in lex.PREPOSITIONS | {""}:
        return reason
    pronoun = "them" if english.is_plural(thing) else "it"
    return re.sub(rf"(?<= ){pronoun}(?= |$)", lambda _: english.definite(thing), reason, count=1)


def _benefit(role: str, reason: str) -> str:
    opener, _, rest = reason.partition(" ")
    if not rest:
        return ""
    rest = _in_third_person(rest).replace("n't ", " not ").replace("ca not", "cannot")
    rest = rest.replace("wo not", "will not")
    if opener.lower() in ("i'm", "we're"):
        return english.says(role, f"be {rest}")
    if opener.lower() in ("i", "we"):
        verb = english.first(rest)
        return f"{role} {rest}" if verb in lex.MODALS else english.says(role, english.base_form(rest))
    if english.is_verb(opener) and (opener in lex.VERBS or not english.split_clause(reason)):
        return f"{role} can {opener} {rest}"
    if opener.lower() in ("my", "our"):
        return f"{role}'s {rest}"
    return _in_third_person(reason)


def _in_third_person(text: str) -> str:
    """A story's "my order" becomes "their order"."""
    text = re.sub(r"\bI(?:'m| am)\b", "they are", text)
    text = re.sub(r"\bI was\b", "they were", text)
    text = re.sub(r"\b(?:I|we)\b(?![/.-]\w)", "they", text)
    return re.sub(r"\b(?:my|our|me|myself|mine)\b", lambda found: _FIRST_TO_THIRD[found[0]], text)
