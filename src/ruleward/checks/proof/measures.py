"""Finds, among a test's inputs, the quantity that a rule limits, in the rule's own unit."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ruleward.checks.proof import lexicon
from ruleward.checks.proof.demand import Demand, Limit, content, origin_of
from ruleward.model.rules import Threshold
from ruleward.model.tests import Input
from ruleward.model.words import stem, words
from ruleward.readers.common import quantity_words as units

_SIZES = {"byte": 1, "kb": 2**10, "kib": 2**10, "mb": 2**20, "mib": 2**20, "gb": 2**30, "gib": 2**30}
_SECONDS = {"second": 1, **{unit: factor for unit, (factor, _) in units.BASE_UNITS.items()}}
_SPELLINGS = {"millis": "millisecond", "minor": "cent", "pence": "cent", "percentage": "%", "bps": "bps"}
# In an identifier these are something else: `min_age`, `a`, `try_withdraw`.
_NOT_UNITS = frozenset({"s", "h", "d", "min", "try"})
_KINDS = {
    "": "",
    "%": "%",
    "character": "character",
    "kg": "mass",
    "mg": "mass",
    "km": "distance",
    "cm": "distance",
}
_SCALES = {"money": (100,), "%": (0.01, 100), "time": (12, 30, 365), "mass": (1000,), "distance": (10, 1000)}
_JUST = 1e-6


class Reading(NamedTuple):
    source: Input
    value: float  # in the rule's unit
    named: bool  # its name or its unit shows that it is the rule's quantity
    scaled: bool  # its unit is stated, or the quantity has none

    def bites(self, limit: Limit) -> bool | None:
        """None unless every value that the input stands for is on one side."""
        bound = self.source.bound
        if bound == "==":
            return limit.bites(self.value)
        away = 1 if ">" in bound else -1
        near = limit.bites(self.value + (0 if "=" in bound else away * _JUST))
        return near if bound != "!=" and near == limit.bites(away * float("inf")) else None

    @property
    def shown(self) -> str:
        if not self.source.numeric or self.source.unit == "character":
            return f"{self.value:.0f} characters"
        bound = "" if self.source.bound == "==" else f"{self.source.bound} "
        name, amount = self.source.name, f"{self.source.value} {self.source.unit}".rstrip()
        return f"{name} {bound or '= '}{amount}" if name else bound + amount


def readings_of(inputs: Iterable[Input], limit: Limit, demand: Demand) -> list[Reading]:
    """The inputs that are named as the quantity; failing that, those that have no telling name."""
    found = [reading for given in inputs if (reading := _read(given, limit.threshold, demand))]
    return [reading for reading in found if reading.named] or found


@lru_cache(maxsize=64)
def other_scales(unit: str) -> tuple[float, ...]:
    """What one of the rule's units may be in a program that does not say: 100 for cents."""
    kind = kind_of(unit)
    if kind == "time" and unit in _SECONDS:
        return tuple([_SECONDS[unit] / factor for factor in _SECONDS.values() if factor != _SECONDS[unit]])
    if kind == "size":
        return tuple([_SIZES[unit] / factor for factor in (1, 2**10, 2**20) if factor != _SIZES[unit]])
    return (0.01,) if unit == "cent" else _SCALES.get(kind, ())


def kind_of(unit: str) -> str:
    if unit in units.CURRENCIES or unit == "cent":
        return "money"
    if unit in units.TIME_UNITS:
        return "time"
    return "size" if unit in _SIZES else _KINDS.get(unit, "count")


def is_own_measure(threshold: Threshold, demand: Demand) -> bool:
    """Whether the quantity is the one number that the operation would take: the amount of a withdrawal."""
    quantity = content(threshold.quantity)
    of_subject = quantity <= demand.subject | lexicon.MEASURES["money"]
    return of_subject and kind_of(threshold.unit) in ("money", "%", "", "character")


def _read(given: Input, threshold: Threshold, demand: Demand) -> Reading | None:
    text = given.unit == "character"
    # Padding may be trimmed, and escapes and non-ASCII letters are counted in more than one way.
    countable = given.value == given.value.strip() and given.value.isascii() and "\\" not in given.value
    if threshold.unit == "character" and text and countable:
        value = float(given.value) if given.numeric else len(given.value)
    elif given.numeric and not text:
        value = float(given.value)
    else:
        return None
    unit, said = _name(given.name, threshold.unit)
    if unit and not threshold.unit and content(given.name) == content(threshold.quantity):
        unit, said = "", content(given.name)  # "the hours exceed 60"
    unit = given.unit or unit
    factor = _factor(unit, threshold.unit) if unit else 1
    if factor is None or (said and not _names_quantity(said, bool(unit), threshold, demand)):
        return None
    by_unit = bool(unit) and kind_of(threshold.unit) not in ("money", "character")
    scaled = bool(unit) or not other_scales(threshold.unit)
    return Reading(given, round(value * factor, 9), bool(said) or by_unit, scaled)


def _names_quantity(said: frozenset[str], has_unit: bool, threshold: Threshold, demand: Demand) -> bool:
    """One word must be the quantity's own, and the rest the rule's: `order_total`, but not `daily_total`."""
    quantity, kind = content(threshold.quantity), kind_of(threshold.unit)
    if said == quantity:
        return True
    if any(said == content(limit.threshold.quantity) for limit in demand.limits):
        return False
    names = {stem(word) for word in words(threshold.quantity.partition(" of ")[0])[-1:]}
    names |= {stem(word) for word in words(threshold.quantity)[-1:]}
    names |= {stem(lexicon.IMPLIED_MEASURES.get(word, "")) for word in words(threshold.text)}
    of_subject = quantity <= demand.subject and names.isdisjoint(lexicon.MEASURES[""])
    if not kind and quantity and quantity <= lexicon.PEOPLE:  # "the customer is under 21"
        names.add("age")
    if not quantity:
        names |= demand.subject
    if of_subject or kind not in ("", "money"):  # "a withdrawal above 500" limits its amount.
        names |= lexicon.MEASURES[kind]
    if has_unit:
        names |= content(threshold.text) | set(map(stem, origin_of(threshold, demand.rule)[1:]))
    if kind == "money" and not quantity and not lexicon.TOTALLED.isdisjoint(demand.subject | demand.party):
        names.add(stem("total"))
    return not said.isdisjoint(names) and said <= names | demand.vocabulary


@lru_cache(maxsize=1024)
def _name(name: str, counted: str) -> tuple[str, frozenset[str]]:
    """The unit that a name states, and its other telling words."""
    unit, said = "", set()
    for word in words(name):
        one = word.removesuffix("s") if len(word) > 2 else word
        known = (
            _SPELLINGS.get(word)
            or units.UNITS.get(one)
            or (word.upper() in units.CURRENCIES and word.upper())
        )
        if known and word not in _NOT_UNITS:
            unit = known if unit != "cent" else unit
        elif counted and stem(word) == stem(counted):
            unit = counted
        elif stem(word) not in lexicon.DESCRIPTIVE and word != "units":
            said.add(stem(word))
    return unit, frozenset(said)


def _factor(unit: str, wanted: str) -> float | None:
    """None for units that cannot be compared."""
    if unit == wanted:
        return 1
    for table in (_SECONDS, _SIZES, {"%": 1, "bps": 0.01}):
        if unit in table and wanted in table:
            return table[unit] / table[wanted]
    return 0.01 if unit == "cent" and wanted in units.CURRENCIES and wanted not in ("JPY", "KRW") else None
