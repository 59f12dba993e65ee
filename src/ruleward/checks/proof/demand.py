"""What a rule demands, in the terms in which a test can meet or break it."""

from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.paraphrase import paraphrased
from ruleward.model.outcomes import ACCEPTING, NEGATIONS, REJECTING
from ruleward.model.rules import Rule, Threshold
from ruleward.model.words import stem, words
from ruleward.readers.common.quantity_words import BOUNDS, TIME_UNITS

# refuse: it says that something is rejected. forbid: something must not happen, in whatever way.
# hold: a quantity must stay within limits. admit: something must be let through. do: anything else.
Stance = Literal["refuse", "forbid", "hold", "admit", "do"]
PARTICIPLES = ("ed", "en", "nt", "wn")


class Limit(NamedTuple):
    threshold: Threshold
    applies_when: bool  # whether the rule bites where the comparison is true, or where it is false

    @property
    def value(self) -> float:
        return float(self.threshold.value)

    def bites(self, value: float) -> bool | None:
        """None at the limit itself, where the wording leaves that open."""
        limit = self.value
        if value == limit and not lexicon.LOOSE_COMPARISONS.isdisjoint(words(self.threshold.text)[:1]):
            return None
        sign = self.threshold.comparison
        holds = (
            (value < limit and "<" in sign)
            or (value > limit and ">" in sign)
            or (value == limit and "=" in sign)
        )
        return holds == self.applies_when

    @property
    def is_upper(self) -> bool:
        return (">" in self.threshold.comparison) == self.applies_when


class Demand(NamedTuple):
    rule: Rule
    stance: Stance
    verb: str  # the stem of what must or must not be done, where that is a verb of the domain
    subject: frozenset[str]  # the stems that name the thing that is refused or limited
    qualifiers: frozenset[str]  # the stems that narrow it: "international" in "an international transfer"
    party: frozenset[str]  # the stems that name whom it binds, unless that is everyone: "minor"
    vocabulary: frozenset[str]
    limits: tuple[Limit, ...]
    exact: bool  # crossing one limit is all that it takes for the rule to bite

    @property
    def prohibits(self) -> bool:
        return self.stance in ("refuse", "forbid", "hold")


def demand_of(rule: Rule) -> Demand:
    rule = paraphrased(rule)
    action = [word for word in words(rule.action) if word not in lexicon.AUXILIARIES]
    negated = rule.modal.endswith("NOT") != (action[:1] in (["not"], ["never"]))
    action = action[1:] if action[:1] in (["not"], ["never"]) else action
    stated = [_plainly(threshold, rule) for threshold in (*rule.thresholds, *_of_actor(rule))]
    thresholds = [t for t in stated if t.comparison not in ("==", "!=")]
    stance = _stance(rule, action, negated, thresholds)
    who, delegated = _delegation(rule)
    verb = delegated or _verb(action, stance)
    limits = tuple([Limit(t, _applies_when(rule, stance, t)) for t in thresholds])
    if stance in ("refuse", "forbid") and not negated and "only" in words(rule.normalized):
        # In "only managers may refund more than 200", the limit forbids nothing by itself.
        refuses = bool(action) and action[0] in lexicon.REFUSING_VERBS
        limits = tuple([limit for limit in limits if limit.applies_when == refuses])
    subject, qualifiers = _nouns(rule, action, stance, thresholds)
    party = _party(rule, thresholds) - (frozenset() if verb and not _is_passive(rule) else subject) | who
    return Demand(
        rule,
        stance,
        verb,
        subject | {verb} if verb else subject,
        qualifiers - party - {verb},
        party - lexicon.EVERYONE,
        content(f"{rule.actor} {rule.action} {rule.condition if rule.condition != 'always' else ''}"),
        limits,
        _is_exact(rule, limits),
    )


@lru_cache(maxsize=1024)
def content(text: str) -> frozenset[str]:
    return frozenset([stem(word) for word in words(text) if word not in lexicon.GRAMMAR])


def origin_of(threshold: Threshold, rule: Rule) -> tuple[str, ...]:
    """What a time is counted from: "before departure" in "less than 24 hours before departure"."""
    if threshold.unit not in TIME_UNITS:
        return ()
    clause = rule.condition if threshold.part == "condition" else rule.action
    said = tuple([word for word in words(clause.partition(threshold.text)[2]) if word not in lexicon.GRAMMAR])
    return said if len(said) == 2 and said[0] in ("after", "before", "since") else ()


def _plainly(threshold: Threshold, rule: Rule) -> Threshold:
    """Reads "the maximum amount is 500" as "the amount is at most 500"."""
    said = words(rule.action)
    if said[:1] == ("be",) and not {"integer", "number"}.isdisjoint(said[:4]) and threshold.part == "action":
        return threshold._replace(quantity=" ".join(_chunk(list(words(rule.actor)), set())))
    first, _, rest = threshold.quantity.partition(" ")
    if first.lower() not in BOUNDS or not rest or threshold.text.startswith("default"):
        return threshold
    sign = BOUNDS[first.lower()] if threshold.comparison == "==" else threshold.comparison
    return threshold._replace(quantity=rest, comparison=sign)


def _of_actor(rule: Rule) -> tuple[Threshold, ...]:
    """The limit in "Withdrawals above 500 EUR MUST be rejected"."""
    if not any(map(str.isdigit, rule.actor)) or any(t.text in rule.actor for t in rule.thresholds):
        return ()
    from ruleward.readers.common.quantities import find_thresholds

    return find_thresholds(rule.actor, "condition")


def _stance(rule: Rule, action: list[str], negated: bool, thresholds: list[Threshold]) -> Stance:
    head = action[0] if action else ""
    if head in lexicon.REFUSING_VERBS or (
        stem(head) in lexicon.ANSWERING_VERBS and _names_failure(action[1:6])
    ):
        return "admit" if negated else "do" if rule.modal == "MAY" else "refuse"
    admits = stem(head) in lexicon.ADMITTING_VERBS or head in ACCEPTING
    by_person = not _is_passive(rule) and lexicon.SYSTEMS.isdisjoint(words(rule.actor))
    admits &= not (by_person and stem(head) in lexicon.SIGN_OFFS)  # Someone else may still approve it.
    if negated:
        admits |= bool(thresholds) and _is_passive(rule) and stem(head) in lexicon.LIGHT_VERBS
        return "admit" if stem(head) in lexicon.OBSTACLE_VERBS else "refuse" if admits else "forbid"
    if rule.polarity == "forbid":  # "only"
        return "refuse" if admits else "forbid"
    if rule.polarity == "permit" or admits:
        return "admit"
    states = words(rule.action)[:1] in (("be",), ("is",)) and (
        head == "between" or not head.endswith(PARTICIPLES)
    )
    limited = any(t.part == "action" and not t.text.startswith(("within", "after")) for t in thresholds)
    return "hold" if limited and (states or stem(head) in lexicon.HOLDING_VERBS) else "do"


def _names_failure(said: list[str]) -> bool:
    for position, word in enumerate(said):
        unit = said[position + 1 : position + 2]
        if word in NEGATIONS or word in ("of", "most", "than", "within", "per"):
            return False
        if word == "error" or (len(word) == 3 and word[0] == "4" and word.isdigit() and unit != ["ms"]):
            return True
    return False


def _verb(action: list[str], stance: Stance) -> str:
    head = stem(action[0]) if action else ""
    if stance in ("refuse", "admit") and (
        action[0:1] and (action[0] in REJECTING or head in lexicon.ADMITTING_VERBS)
    ):
        # "reject closing an account", "prevent a clerk from closing it"
        after = action[action.index("from") + 1 :] if "from" in action else action[1:]
        return stem(after[0]) if after and after[0].endswith("ing") else ""
    vague = head in lexicon.HOLDING_VERBS or stance in ("hold", "refuse") or head == "weigh"
    compares = bool(action) and (action[0] in lexicon.ABOVE or action[0] in lexicon.BELOW)
    return "" if vague or compares else head


def _delegation(rule: Rule) -> tuple[frozenset[str], str]:
    """Who and what, in "allow a clerk to close" and "prevent a clerk from closing"."""
    said = words(rule.action)
    joint = {"allow": "to", "permit": "to", "prevent": "from", "stop": "from"}.get(said[0] if said else "")
    position = said.index(joint) if joint and joint in said[:5] else len(said)
    if position + 1 >= len(said) or said[position + 1] in lexicon.GRAMMAR or "up" in said[:position]:
        return frozenset(), ""
    verb = stem(said[position + 1])
    return content(" ".join(said[1:position][-1:])), "" if verb in lexicon.HOLDING_VERBS else verb


def _applies_when(rule: Rule, stance: Stance, threshold: Threshold) -> bool:
    if threshold.text in rule.actor:
        return words(rule.actor)[:1] != ("only",)
    in_condition = threshold.part == "condition"
    before = words((rule.condition if in_condition else rule.action).partition(threshold.text)[0])
    # In an action, "only" bears on the limit if it stands close: "allow only withdrawals up to 500".
    near = before if in_condition else [word for word in before if word not in ("a", "an", "the", "of")][-3:]
    flips = (
        ("only" in near and (in_condition or "to" not in near)) or "unless" in before,
        stance == "hold" and not in_condition,
        "outside" in before[-4:] or ("not" in before[-2:] and not threshold.text.startswith("no")),
    )
    return sum(flips) % 2 == 0


def _is_exact(rule: Rule, limits: tuple[Limit, ...]) -> bool:
    texts = [limit.threshold.text for limit in limits]
    if any(limit.applies_when and texts.count(limit.threshold.text) > 1 for limit in limits):
        return False  # Inside a range takes both of its limits.
    condition = "" if rule.condition == "always" else rule.condition
    if condition and not any(
        limit.threshold.part == "condition" and limit.threshold.text in condition for limit in limits
    ):
        return False
    if len(set(texts)) > 1 and any(limit.applies_when for limit in limits) and " or " not in rule.normalized:
        return False
    rest = f"{rule.actor} {rule.action.partition(' with ')[0]} {condition.removeprefix('unless')}"
    for text in texts:
        rest = rest.replace(text, " ")
    said = set(words(rest))
    if limits and not any(limit.applies_when for limit in limits):  # Failing any one demand is enough.
        return "or" not in said and lexicon.EXCEPTIONS.isdisjoint(said - {"and"})
    return lexicon.EXCEPTIONS.isdisjoint(said) and NEGATIONS.isdisjoint(words(condition))


def _nouns(
    rule: Rule, action: list[str], stance: Stance, thresholds: list[Threshold]
) -> tuple[frozenset[str], frozenset[str]]:
    measured = {word for t in thresholds for word in (*words(t.text), *origin_of(t, rule))} | lexicon.DEGREES
    heads = {word for t in thresholds for word in words(t.quantity)[-1:]}
    if "with" in action and not measured.intersection(action[action.index("with") :]):
        action = action[: action.index("with")]  # "with error LIMIT"
    answers = stance == "refuse" and bool(action) and stem(action[0]) in lexicon.ANSWERING_VERBS
    raises = bool(action) and action[0] in ("throw", "raise", "fail")
    things = [] if answers or raises else _chunk(action[1:], measured)
    actor = (
        [] if lexicon.SYSTEMS.intersection(words(rule.actor)) else _chunk(list(words(rule.actor)), measured)
    )
    condition = words(rule.condition) if rule.condition != "always" else ()
    owes = stance == "do" and bool(action) and stem(action[0]) in lexicon.OWING
    rest = [*([] if answers or raises or owes else action[1:]), *actor[:-1], *condition]
    named = things or actor if stance != "hold" else actor
    if answers or raises:
        named = [word for word in condition if word not in measured and word not in lexicon.GRAMMAR]
    if all(stem(word) in lexicon.GENERIC for word in named):  # "reject the request"
        named = [
            *named,
            *[word for word in condition if word not in measured and word not in lexicon.GRAMMAR],
        ]
    owners = {word for word, following in pairwise(words(rule.normalized)) if following == "s"}
    share = words(rule.action.partition("% of ")[2])  # "of the total" says what the percentage is of.
    spoken_for = (
        owners
        | set(share)
        | (
            measured
            | heads
            | lexicon.GRAMMAR
            | lexicon.MEASURING
            | set(things[-1:])
            | {"only", "unless", "not", "outside"}
        )
    )
    qualifiers = {stem(word) for word in rest if word not in spoken_for} - lexicon.BENIGN - lexicon.EVERYONE
    return frozenset(map(stem, named)), frozenset(qualifiers)


def _is_passive(rule: Rule) -> bool:
    return words(rule.action)[:1] in (("be",), ("is",), ("are",))


def _party(rule: Rule, thresholds: list[Threshold]) -> frozenset[str]:
    """The head nouns of the actor and of the condition."""
    measured = {word for t in thresholds for word in words(f"{t.text} {t.quantity}")} | lexicon.MEASURING
    phrases = [words(rule.actor), words(rule.condition) if rule.condition != "always" else ()]
    actor, condition = (_chunk(list(phrase), measured) for phrase in phrases)
    carries = len(condition) == 1 and not lexicon.MEASURING.isdisjoint(phrases[1])  # "a parcel weighs"
    return frozenset(map(stem, actor[-1:] + (condition if carries else [])))


def _chunk(said: list[str], measured: set[str]) -> list[str]:
    """The first run of nouns and adjectives."""
    run: list[str] = []
    for word in said:
        if word not in lexicon.GRAMMAR and word not in measured and word != "only":
            run.append(word)
        elif run:
            break
    return run
