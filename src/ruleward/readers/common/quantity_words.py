"""The words of numbers, units and comparisons."""

from ruleward.model.rules import Comparison
from ruleward.model.words import phrases, table

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
SCALES = {"hundred": 100, "k": 1000, "thousand": 1000, "m": 10**6, "million": 10**6, "billion": 10**9}

CURRENCIES = table("EUR USD GBP CHF JPY CAD AUD NZD CNY INR BRL MXN SEK NOK DKK PLN CZK ZAR SGD HKD KRW TRY")
_SPELLINGS = {
    "EUR": "€ euro",
    "USD": "$ dollar",
    "GBP": "£",
    "JPY": "¥ yen",
    "INR": "₹ rupee",
    "%": "% percent pct",
    "millisecond": "ms msec millisecond",
    "second": "s sec second",
    "minute": "min minute",
    "hour": "h hr hour",
    "day": "d day",
    "week": "wk week",
    "month": "month",
    "year": "yr year",
    "character": "char character",
    "byte": "byte",
    "kb": "kb kilobyte",
    "mb": "mb megabyte",
    "gb": "gb gigabyte",
    "tb": "tb terabyte",
    "kg": "kg kilogram",
    "km": "km kilometre kilometer",
    "px": "px pixel",
    **{unit: unit for unit in ("kib", "mib", "gib", "mg", "ml", "cm", "mm", "cent", "digit", "fps")},
}
UNITS = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
KNOWN_UNITS = CURRENCIES | frozenset(_SPELLINGS)
BASE_UNITS = {
    "millisecond": (0.001, "second"),
    "minute": (60, "second"),
    "hour": (3600, "second"),
    "day": (86400, "second"),
    "week": (604800, "second"),
}
TIME_UNITS = frozenset([*BASE_UNITS, "second", "month", "year", "business day", "business hour"])
WORKING = table("business working")

# Verbs that stand between a quantity and its comparison: "the amount *is not* above 500".
LINKS = table("is are was were be been being would will must shall should may can does do has have not never")
NOT_UNITS = LINKS | table(
    """a an the its their his her any each every all no this that these those of in on at to for from by with
    without within per and or but if when whenever while unless until where which whose who than then as after
    before between over under above below into across it they there only also more less fewer cannot try up
    otherwise so plus exceeds reaches during since"""
)

_BEFORE_NUMBER: dict[Comparison, str] = {
    ">": """>, exceed, exceeds, exceeded, exceeding, in excess of, more than, greater than, higher than,
        larger than, bigger than, longer than, older than, later than, heavier than, above, over, beyond,
        after, goes above, goes over, rises above""",
    ">=": """>=, ≥, at least, at or above, minimum, minimum of, a minimum of, min, reach, reaches, reached,
        greater than or equal to, more than or equal to, equal to or greater than, equals or exceeds,
        meets or exceeds, reaches or exceeds""",
    "<": """<, less than, fewer than, lower than, smaller than, shorter than, younger than, earlier than,
        below, under, in under, falls below, drops below, fall below, drop below, goes below, go below""",
    "<=": """<=, ≤, at most, up to, at or below, within, maximum, maximum of, a maximum of, max, limited to,
        capped at, limit of, less than or equal to, equal to or less than""",
    "==": """=, ==, ===, exactly, equal, equals, equal to, is, are, be, default to, defaults to,
        default of""",
    "!=": "!=, !==, ≠, other than",
}
BEFORE_NUMBER = {phrase: sign for sign, text in _BEFORE_NUMBER.items() for phrase in phrases(text)}
BEFORE_DURATION: dict[str, Comparison] = {"for": "==", "every": "==", "before": "<"}
_AFTER_NUMBER: dict[Comparison, str] = {
    ">=": "or more, or greater, or higher, or above, or over, or older, or longer, and above, and over",
    "<=": "or less, or fewer, or lower, or below, or under, or younger, or shorter, and below, and under",
}
AFTER_NUMBER = {phrase: sign for sign, text in _AFTER_NUMBER.items() for phrase in phrases(text)}
# These come straight after what they measure ("amount exceeds"); the others need a verb such as "is".
FOLLOW_THEIR_QUANTITY = frozenset(
    phrase
    for phrase in BEFORE_NUMBER
    if not phrase[0].isalpha()
    or phrase.split()[0] in table("exceed exceeds exceeded reach reaches equals meets falls drops goes rises")
    or phrase == "defaults to"
)
BOUNDS: dict[str, Comparison] = {"maximum": "<=", "max": "<=", "minimum": ">=", "min": ">="}
RANGE_MARKS = table("- – — to through")
OPPOSITE: dict[Comparison, Comparison] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}

_COMPARISONS = [phrase.split() for phrase in (*BEFORE_NUMBER, *BEFORE_DURATION, *AFTER_NUMBER)]
OPENING_WORDS = frozenset(phrase[0] for phrase in _COMPARISONS)
# Every comparison and range has one of these.
TELLING_WORDS = frozenset(phrase[-1] for phrase in _COMPARISONS) | table("between through time times")
SIGNS = frozenset("<>=≤≥≠-–—")
