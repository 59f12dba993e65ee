"""The fields that scenarios mention, each with the questions that its pattern raises."""

from collections.abc import Iterable
from typing import NamedTuple

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios import lexicon as lex
from ruleward.readers.common.quantities import find_thresholds
from ruleward.readers.common.quantity_words import CURRENCIES, KNOWN_UNITS, TIME_UNITS

# The nouns that name a field of each pattern.
NOUNS = {
    "Text": """name username surname nickname title description comment note reason address label reference
        identifier code slug subject text bio iban postcode cvv""",
    "Numeric": "quantity count number age rating score percentage rate weight height size length duration",
    "Email": "email e-mail",
    "Password": "password passphrase passcode pin",
    "Date": "date birthday birthdate deadline timestamp",
    "Phone": "phone telephone",
    "Dropdown": "dropdown drop-down category country language currency status role option method severity type",
    "Checkbox": "checkbox consent opt-in opt-out terms toggle",
    "File Upload": "file attachment upload photo image picture avatar",
    "Search": "search keyword",
    "Currency": "amount price fee balance cost subtotal total budget salary fare",
}
# The word before "address", "number" and their like says what the field holds: "email address".
_CARRIERS = lex.table("address number code length size term query text")
QUESTIONS = {
    "Text": (
        "Is the field mandatory?",
        "What are its minimum and maximum lengths?",
        "Which characters are allowed, and are special characters among them?",
        "Are leading and trailing spaces trimmed?",
        "Are accented and other Unicode characters allowed?",
    ),
    "Numeric": (
        "What are the smallest and largest values allowed?",
        "Are decimals allowed, and to what precision?",
        "Are negative values allowed?",
        "What happens when the value overflows what can be held?",
        "How is the value rounded?",
    ),
    "Email": (
        "Which format must the address have?",
        "Must the address be unique, and does letter case count?",
        "Are any domains required or excluded?",
    ),
    "Password": (
        "What are its minimum and maximum lengths?",
        "Which complexity rules apply?",
        "May an earlier value be reused?",
        "Does it expire?",
        "Is it masked while it is entered?",
    ),
    "Date": (
        "Which format and time zone apply?",
        "Are past dates allowed, and future dates?",
        "How is a leap day treated?",
        "Does the business exclude any dates, such as weekends or holidays?",
    ),
    "Phone": (
        "Is a country code required, and which countries are accepted?",
        "What are its minimum and maximum lengths?",
        "Are spaces, dashes, brackets and extensions allowed?",
        "Must the number be unique, or be verified?",
    ),
    "Dropdown": (
        "Is there a default value?",
        "Is a selection mandatory?",
        "What happens to an option that becomes inactive?",
    ),
    "Checkbox": (
        "Is it selected by default?",
        "Must it be selected before the user can go on?",
        "Can the choice be withdrawn later, and is it recorded?",
    ),
    "File Upload": (
        "Which file types are accepted?",
        "What is the size limit?",
        "Is the file scanned for viruses?",
        "What happens when the same file is uploaded again?",
    ),
    "Search": (
        "Is an empty search allowed, and is there a minimum length?",
        "Do partial words match, and do letter case and accents count?",
        "How are the results ordered and limited?",
        "What is shown when nothing matches?",
    ),
    "Currency": (
        "Which currencies are accepted, and how are they converted?",
        "What are the smallest and largest amounts allowed?",
        "How many decimal places are kept, and how is the amount rounded?",
        "Are negative or empty amounts allowed?",
    ),
}
_PATTERNS = {noun: pattern for pattern, nouns in NOUNS.items() for noun in nouns.split()}
_NOT_MODIFIERS = (
    lex.DETERMINERS
    | lex.PRONOUNS
    | lex.PREPOSITIONS
    | lex.PARTICLES
    | lex.AUXILIARIES
    | lex.CONJUNCTIONS
    | lex.RELATIVES
    | lex.SUBORDINATORS
    | lex.VERBS
    | lex.table(
        """also only still not valid invalid correct incorrect wrong new same own other optional positive unique
        non-empty more fewer less be"""
    )
)


class Field(NamedTuple):
    name: str
    pattern: str

    @property
    def questions(self) -> tuple[str, ...]:
        return QUESTIONS[self.pattern]


def pattern_of(phrase: str) -> str:
    """The pattern of the field that a noun phrase names, or ""."""
    found = list(_named(english.core(phrase)))
    return found[-1].pattern if found else ""


def fields_in(clauses: Iterable[str]) -> list[Field]:
    """In order of first mention. "The amount" after "the order amount" is the same field."""
    texts = list(clauses)
    found = list(dict.fromkeys(field for text in texts for field in _named(text)))
    names = [field.name for field in found]
    found = [field for field in found if not any(name.endswith(f" {field.name}") for name in names)]
    patterns = {field.pattern for field in found}
    for limit in (limit for text in texts for limit in find_thresholds(text, "condition")):
        if limit.unit in CURRENCIES and "Currency" not in patterns:
            found.append(Field(f"amount in {limit.unit}", "Currency"))
        elif limit.unit and limit.unit not in KNOWN_UNITS | TIME_UNITS | {"time"}:
            found.append(Field(f"number of {english.with_s(limit.unit)}", "Numeric"))
    return list(dict.fromkeys(found))


def _named(text: str) -> Iterable[Field]:
    written = english.words(text)
    tokens = [english.bare(word).strip('"') for word in written]
    nouns = [word if word in _PATTERNS else english.singular_word(word) for word in tokens]
    for at, noun in enumerate(nouns):
        before = tokens[at - 1] if at and written[at - 1][-1] not in ",:;" else ""
        after = nouns[at + 1] if at + 1 < len(nouns) and written[at][-1] not in ",:;" else ""
        carried = noun in _CARRIERS and english.singular_word(before) in _PATTERNS
        pattern = _PATTERNS[nouns[at - 1]] if carried else _PATTERNS.get(noun)
        if not pattern or after in _PATTERNS or after in _CARRIERS:
            continue
        if pattern != "Search" and written[at][-1] not in ",:;" and _is_verb_here(tokens, at):
            continue
        if noun == "number" and after == "of" and at + 2 < len(tokens):
            yield Field(
                f"number of {english.undetermined(english.core(' '.join(tokens[at + 2 :])))}", pattern
            )
        elif noun == "number" and not carried and _modifies(tokens, at - 1):
            yield Field(f"{before} number", "Text")  # a card number is no quantity
        else:
            noun = noun.upper() if written[at].startswith(noun.upper()) else noun
            yield Field(f"{before} {noun}" if before and _modifies(tokens, at - 1) else noun, pattern)


def _is_verb_here(tokens: list[str], at: int) -> bool:
    before, after = tokens[at - 1] if at else "", tokens[at + 1] if at + 1 < len(tokens) else ""
    verb = before == "to" or english.is_verb(english.base_of(tokens[at], "s") or tokens[at])
    acting = before in ("to", "not", "system", "someone") or before in lex.MODALS or before in lex.PEOPLE
    return verb and (after in lex.DETERMINERS or (acting and bool(after)))


def _modifies(tokens: list[str], at: int) -> bool:
    word = tokens[at] if at >= 0 else ""
    inflected = english.is_plural_word(word) or english.is_participle(word) or word.endswith("ly")
    plain = word.replace("-", "").isalpha() and word not in _NOT_MODIFIERS and not inflected
    return plain and not (at and tokens[at - 1] in lex.MODALS | {"to", "not"} and english.is_verb(word))
