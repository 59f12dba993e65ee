"""`conflicting-rules`: two rules that provably cannot both hold.

Two rules are compared only if they have the same words once their modal and their limits are taken out.
"""

import re
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from ruleward.model.digest import digest
from ruleward.model.findings import Finding, found, quote_rule
from ruleward.model.rules import Rule, Threshold
from ruleward.model.words import singular, table
from ruleward.readers.common.quantities import in_base_unit

_ACCEPTING = table("accept allow permit approve")
_REFUSING = table("reject refuse deny decline block prevent forbid prohibit disallow")
_FILLER = table("a an the any every each all be is are must should may not")
# "Up to 5 items" promises a capacity after these verbs, and two capacities are both met by the larger.
_CAPACITIES = _ACCEPTING | table("support handle")
# What happens once has one moment: a session cannot expire after 15 minutes and after 30.
_ONCE = table("expire lock time delete purge close cancel")
# These give something its one value. Two reminders, at 1 day and at 7, are both sent.
_SETTINGS = _ONCE | table("retain keep default set limit cap retry last be is are equal have has contain")
_INVERTING = table("unless until except not only even")
_PRONOUNS = table("it they this these")
# These subjects mean something else under each heading.
_LOCAL_SUBJECTS = table("endpoint response request field value page form button limit default")
_WORD = re.compile(r"[\w$€£%<>=!]+(?:[.,'-]\w+)*")
_MOST_COMPARED = 50


class _Range(NamedTuple):
    low: tuple[float, int]  # a value, and 1 or -1 to stand just above or below it
    high: tuple[float, int]

    def meets(self, other: "_Range") -> bool:
        return max(self.low, other.low) <= min(self.high, other.high)


class _Claim(NamedTuple):
    key: str
    affirms: bool
    verb: str
    when: _Range | None  # the limit in its condition
    limit: _Range | None  # the limit in its action


def conflict_bucket(rule: Rule) -> str:
    """Rules that could conflict share a bucket; "" for a rule that can conflict with none."""
    claim = _claim(rule)
    return digest(rule.scope, claim.key) if claim else ""


def conflicts(rules: Sequence[Rule]) -> Iterator[Finding]:
    """At most one finding for each rule, against the first earlier rule that it conflicts with."""
    earlier: list[tuple[Rule, _Claim]] = []
    for rule in sorted(rules, key=lambda rule: (rule.source, rule.id)):
        claim = _claim(rule)
        if claim is None:
            continue
        for other, other_claim in earlier:
            if _share_context(other, rule) and (why := _clash(other_claim, claim)):
                yield _finding(other, rule, why)
                break
        if len(earlier) < _MOST_COMPARED:
            earlier.append((rule, claim))


def _claim(rule: Rule) -> _Claim | None:
    if rule.origin != "prose" or rule.state != "active" or rule.filtered or rule.actor.lower() in _PRONOUNS:
        return None
    verb = singular(rule.action.lower().partition(" ")[0])
    text, ranges = _without_limits(rule, verb)
    if not rule.modal and (rule.polarity != "require" or "action" not in ranges):
        return None  # with no modal, only a value is certain enough
    keys = [singular(word) if word[-1] == "s" else word for word in _WORD.findall(text.lower())]
    if "only" in keys or keys[:1] == ["no"] or keys.count("not") > rule.modal.endswith("NOT"):
        keys.append(rule.modal)  # a second negation, or a restriction, is compared only with its like
        keys += ["negated"] * keys.count("not")
    if verb in _ACCEPTING | _REFUSING and verb in keys:
        keys[keys.index(verb)] = "accept"
    affirms = rule.modal.endswith("NOT") == (verb in _REFUSING)
    key = " ".join(word for word in keys if word not in _FILLER)
    return _Claim(key, affirms, verb, ranges.get("condition"), ranges.get("action"))


def _without_limits(rule: Rule, verb: str) -> tuple[str, dict[str, _Range]]:
    """The sentence with a placeholder for its one limit in each part, and the values that each limit takes in."""
    text, ranges = rule.normalized, {}
    inverted = not _INVERTING.isdisjoint(rule.condition.lower().split())
    for part in ("action",) if inverted else ("condition", "action"):
        limits = [limit for limit in rule.thresholds if limit.part == part]
        if len({limit.text for limit in limits}) != 1 or limits[0].comparison == "!=":
            continue
        if part == "action" and verb in _ONCE and limits[0].text.lower().startswith("after "):
            limits = [limits[0]._replace(comparison="==")]
        ranges[part] = _range(limits)
        unit = in_base_unit("0", limits[0].unit)[1].replace(" ", "_")
        text = text.replace(limits[0].text.replace("`", ""), f" {part}_limit_{unit} ", 1)
    return text, ranges


def _range(limits: list[Threshold]) -> _Range:
    low, high = (-inf, 0), (inf, 0)
    for limit in limits:
        value = round(in_base_unit(limit.value, limit.unit)[0], 9)
        if limit.comparison in (">", ">=", "=="):
            low = (value, int(limit.comparison == ">"))
        if limit.comparison in ("<", "<=", "=="):
            high = (value, -int(limit.comparison == "<"))
    return _Range(low, high)


def _clash(first: _Claim, second: _Claim) -> str:
    if first.key != second.key or (first.when and second.when and not first.when.meets(second.when)):
        return ""
    if not (first.limit and second.limit):
        return "one forbids what the other calls for" if first.affirms != second.affirms else ""
    if first.affirms != second.affirms:
        wanted, banned = (first, second) if first.affirms else (second, first)
        assert wanted.limit and banned.limit
        if wanted.verb in _CAPACITIES or banned.verb in _REFUSING:  # every value in the range is meant
            return "their limits overlap" if wanted.limit.meets(banned.limit) else ""
        inside = banned.limit.low <= wanted.limit.low and wanted.limit.high <= banned.limit.high
        return "no value meets both limits" if inside else ""
    if first.affirms and first.verb in _SETTINGS and not first.limit.meets(second.limit):
        return "no value meets both limits"
    return ""


def _share_context(first: Rule, second: Rule) -> bool:
    if "MAY" in (first.modal, second.modal) and not (first.modal + second.modal).count("MUST NOT"):
        return False
    same_section = (first.source.path, first.source.section) == (second.source.path, second.source.section)
    subject = [word for word in first.actor.lower().split() if word not in _FILLER]
    return same_section or not _LOCAL_SUBJECTS.issuperset(subject)


def _finding(first: Rule, second: Rule, why: str) -> Finding:
    def mark(rule: Rule) -> str:
        return next((limit.text for limit in rule.thresholds if limit.text in rule.statement), "")

    return found(
        "conflicting-rules",
        "review",
        f"{second.id} and {first.id} cannot both hold: {why}",
        evidence=[quote_rule(second, mark(second)), quote_rule(first, mark(first))],
        fix=f"Change or remove {first.id} or {second.id}, or give each the condition under which it applies.",
        basis=sorted([first.meaning, second.meaning]),
        rule=second.id,
    )
