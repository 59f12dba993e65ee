"""Just enough grammar to conjugate and to refer back. Each function says so when it is not sure."""

import re
from functools import cache
from typing import NamedTuple

from ruleward.generate.scenarios import lexicon as lex
from ruleward.readers.common.quantity_words import NUMBER_WORDS

# A quotation or an aside in brackets is one word: nothing inside it is ever cut or inflected.
_WORD = re.compile(r"""(?:"[^"]{0,300}"|\([^()]{0,300}\)|\{[^{}]{0,300}\}|\S)+""")
_PHRASE_ENDS = lex.PREPOSITIONS | lex.RELATIVES | lex.SUBORDINATORS | lex.AUXILIARIES
_NOT_BEFORE_A_VERB = lex.DETERMINERS | lex.PREPOSITIONS | lex.CONJUNCTIONS
_SINGULAR_FORMS = {"be": "is", "have": "has", "do": "does", "go": "goes", "undo": "undoes"}
_BASES = {"is": "be", "are": "be", "am": "be", "has": "have", "does": "do"}
_NO_NOUNS = lex.table("that there exactly more less")
_LONGEST_SUBJECT = 40  # words


class Parts(NamedTuple):
    """A clause, cut before its verb."""

    subject: str
    predicate: str  # starts with the finite verb, or with an adverb before it


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def bare(word: str) -> str:
    return word.strip(",;:.!?").lower()


def first(text: str) -> str:
    return bare(text.partition(" ")[0])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_adverb(word: str) -> bool:
    return word in lex.ADVERBS or (word.endswith("ly") and word not in lex.LY_WORDS)


def is_verb(word: str) -> bool:
    word = word.removeprefix("re-").removeprefix("auto-").partition("/")[0]
    return word in lex.VERBS or word in lex.NOUN_VERBS or word in _SINGULAR_FORMS


def with_s(word: str) -> str:
    if "/" in word:
        return "/".join(map(with_s, word.split("/")))
    if word in _SINGULAR_FORMS:
        return _SINGULAR_FORMS[word]
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def participle(verb: str) -> str:
    if verb in lex.IRREGULAR_PARTICIPLES:
        return lex.IRREGULAR_PARTICIPLES[verb]
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    return verb + verb[-1] + "ed" if verb in lex.DOUBLING else verb.removesuffix("e") + "ed"


def base_of(word: str, form: str) -> str | None:
    """The verb whose "s", "ed" or "ing" form this word is."""
    prefix, dash, plain = word.rpartition("-")
    base = _forms()[form].get(plain if prefix in ("re", "auto") else word)
    return base and (prefix + dash + base)


def is_participle(word: str) -> bool:
    return bool(base_of(word, "ed")) or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))


def is_plural_word(word: str) -> bool:
    if word in lex.IRREGULAR_PLURALS or word in ("they", "we", "you", "these", "those", "staff"):
        return True
    ends_so = word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))
    return (ends_so or word in ("apis", "skus", "menus", "kpis")) and word not in lex.SINGULARS


def singular_word(word: str) -> str:
    lower = word.lower()
    if lower in lex.IRREGULAR_PLURALS or not is_plural_word(lower) or not lower.endswith("s"):
        return lex.IRREGULAR_PLURALS.get(lower, word)
    if lower.endswith("ies") and lower not in ("cookies", "movies", "ties"):
        return word[:-3] + "y"
    return word[:-2] if lower.endswith(("sses", "xes", "shes", "tches", "nches")) else word[:-1]


def core_length(tokens: list[str]) -> int:
    """How many words a noun phrase has before whatever qualifies it from behind."""
    for at in range(1, len(tokens)):
        word, before = bare(tokens[at]), bare(tokens[at - 1])
        after = bare(tokens[at + 1]) if at + 1 < len(tokens) else ""
        if word in _PHRASE_ENDS or word in lex.PARTICLES or word.startswith("(") or word in ("—", "–", "-"):
            return at
        if tokens[at - 1].endswith((",", ":", ";")):
            return at
        if before in lex.DETERMINERS or before in lex.CONJUNCTIONS:
            continue
        verbal = tokens[at][0].islower() and (is_participle(word) or bool(base_of(word, "ing")))
        opens = after in lex.PREPOSITIONS or after in lex.DETERMINERS or is_plural_word(before)
        opens = opens or tokens[at + 2 : at + 3] == ["than"]
        if word in lex.DETERMINERS or word in lex.PRONOUNS or is_adverb(word) or (verbal and opens):
            return at
        if after == "than" or (
            word[:1].isdigit() and before not in ("last", "first", "next", "top", "previous")
        ):
            return at
    return len(tokens)


def core(phrase: str) -> str:
    tokens = words(phrase)
    return " ".join(tokens[: core_length(tokens)]).rstrip(",:;")


def head(phrase: str) -> str:
    return bare(core(phrase).rpartition(" ")[2])


def is_plural(phrase: str) -> bool:
    if first(phrase) in lex.SINGULAR_DETERMINERS - {"one"} and " and a" not in core(phrase):
        return False
    return is_plural_word(head(phrase)) or " and " in core(phrase) or len(listed(phrase)) > 1


def listed(phrase: str) -> list[str]:
    """The things in "name, city and telephone"; the phrase alone when it is no such list."""
    items = re.split(r",? and |, ", phrase)
    return items if " and " in phrase and all(core(item) == item for item in items) else [phrase]


def is_person(phrase: str) -> bool:
    return singular_word(head(phrase)) in lex.PEOPLE


def is_system(phrase: str) -> bool:
    noun, before = head(phrase), core(phrase).rpartition(" ")[0].rpartition(" ")[2]
    # "A loan application" is something that people send in.
    applied_for = noun == "application" and before.islower() and before not in lex.SOFTWARE_KINDS
    return noun in lex.SYSTEMS and not applied_for


def is_agent(subject: str, phrase: str) -> bool:
    """Whether the subject is the system, or a part of it that has a name of its own."""
    verb, rest = verb_and_rest(phrase)
    opener = lex.ARTICLES if verb in ("allow", "permit", "enable", "let") else {"the"}
    named = first(subject) in opener and core(subject) == subject and not is_person(subject)
    return (is_system(subject) and first(subject) != "only") or (
        named and bool(rest) and verb in lex.AGENT_VERBS
    )


def with_complement(phrase: str) -> str:
    """The core of a noun phrase, with the "of" that completes it: "details of the transaction"."""
    noun = core(phrase)
    return f"{noun} of {core(phrase[len(noun) + 4 :])}" if phrase[len(noun) :].startswith(" of ") else noun


def with_article(phrase: str) -> str:
    """Puts back the "the" that a terse requirement leaves out before a singular noun."""
    opener = phrase.partition(" ")[0]
    closed = opener in lex.DETERMINERS | lex.PRONOUNS | lex.ADVERBS | lex.PREPOSITIONS | _NO_NOUNS
    common = opener[:1].isalpha() and opener.islower() and not closed and not opener.endswith("ing")
    countable = not is_plural(phrase) and head(phrase) not in lex.MASS_NOUNS
    return f"the {phrase}" if common and countable else phrase


def undetermined(phrase: str) -> str:
    return phrase.partition(" ")[2] if first(phrase) in lex.DETERMINERS and " " in phrase else phrase


def definite(phrase: str) -> str:
    """Refers back to a thing that a step has brought in: "a book on hold" becomes "the book"."""
    if first(phrase) in lex.PRONOUNS or phrase[:1].isdigit() or core(phrase) == "access" or are_names(phrase):
        return core(phrase)
    return "the " + undetermined(core(phrase))


def are_names(phrase: str) -> bool:
    """Whether the phrase lists proper names, as "Visa and Mastercard" does."""
    items = re.split(r",? (?:and|or) |, ", phrase)
    return len(items) > 1 and all(word[:1].isupper() for item in items for word in item.split())


def one_of(phrase: str) -> str:
    """One instance: "expired payments" becomes "an expired payment". The rest stays as it is."""
    tokens = words(phrase)
    size, opener = core_length(tokens), first(phrase)
    rest = {bare(word) for word in tokens[size:]}
    if opener in lex.DETERMINERS - {"all", "any", "each", "every", "no"} or opener in lex.PRONOUNS:
        return phrase
    if (
        opener in NUMBER_WORDS
        or not phrase[:1].isalpha()
        or lex.CONJUNCTIONS & set(tokens[:size])
        or rest & lex.RELATIVES
    ):
        return phrase
    if opener not in lex.DETERMINERS and not is_plural(phrase) and not is_person(phrase):
        return with_article(phrase)
    word = tokens[size - 1].rstrip(",:;")
    tokens[size - 1] = singular_word(word) + tokens[size - 1][len(word) :]
    noun = undetermined(" ".join(tokens))
    return noun if head(noun) in lex.MASS_NOUNS else indefinite(noun)


def indefinite(noun: str) -> str:
    word = noun.lstrip('"').partition(" ")[0]
    if word.isupper() and len(word) < 4:
        return ("an " if word[0] in "AEFHILMNORSX" else "a ") + noun
    vowel = re.match(r"[aeio]|u(?!s[ae]|ni[fqtv]|ti|rl)|hour|honest", word, re.I)
    return ("an " if vowel and not word.lower().startswith(("one", "eu")) else "a ") + noun


def to_be(subject: str) -> str:
    return "are" if is_plural(subject) else "is"


def says(subject: str, phrase: str, *, negated: bool = False) -> str:
    """A present-tense clause from a subject and a verb phrase in its base form."""
    plural, tokens = is_plural(subject), words(phrase)
    at = verb_index(tokens)
    if phrase.startswith(("not ", "do not ")):
        return says(subject, phrase.partition("not ")[2], negated=not negated)
    if bare(tokens[at]) in lex.MODALS:
        return f"{subject} {phrase}"
    if bare(tokens[at]) == "be":
        verb = ["are" if plural else "is", *(["not"] if negated else [])]
        return " ".join([subject, *verb, *tokens[:at], *tokens[at + 1 :]])
    if negated:
        return f"{subject} {'do' if plural else 'does'} not {phrase}"
    verbs = (at, *joined_verbs(tokens, at))
    if not plural and _may_hide_a_verb(tokens[verbs[-1] :]):
        return f"{subject} will {phrase}"  # right whether that word is a verb or a noun
    for index in () if plural else verbs:
        word = tokens[index].rstrip(",:")
        tokens[index] = with_s(word) + tokens[index][len(word) :]
    return " ".join([subject, *tokens])


def perfect(subject: str, phrase: str) -> str:
    """ "the system has sent a receipt"; "" when the verb's participle is not known."""
    tokens = words(phrase)
    at = verb_index(tokens)
    known = tokens[at] in lex.VERBS | lex.NOUN_VERBS | {"be"}
    if not known or joined_verbs(tokens, at) or _may_hide_a_verb(tokens[at:]):
        return ""
    tokens[at] = participle(tokens[at])
    return " ".join([subject, "have" if is_plural(subject) else "has", *tokens])


def verb_index(tokens: list[str]) -> int:
    return next((at for at, word in enumerate(tokens) if not is_adverb(bare(word))), 0)


def joined_verbs(tokens: list[str], at: int) -> list[int]:
    """The verbs that share an object with the one at `at`, as in "create, edit and delete plans"."""
    found: list[int] = []
    while at + 1 < len(tokens):
        step = 2 if bare(tokens[at + 1]) in lex.CONJUNCTIONS else 1
        if at + step >= len(tokens) or (step == 1 and not tokens[at].endswith(",")):
            break
        at += step
        if is_adverb(bare(tokens[at])) and at + 1 < len(tokens):
            at += 1
        found.append(at)
    return found


def verb_and_rest(phrase: str) -> tuple[str, str]:
    tokens = words(phrase)
    at = verb_index(tokens)
    return (bare(tokens[at]), " ".join(tokens[at + 1 :])) if tokens else ("", "")


def base_form(predicate: str) -> str:
    """Takes the tense off a predicate: "sends a receipt" becomes "send a receipt"."""
    tokens = words(predicate)
    at = verb_index(tokens)
    for index in (at, *joined_verbs(tokens, at)):
        word = bare(tokens[index])
        base = _BASES.get(word) or base_of(word, "s") or word
        tokens[index] = base + tokens[index][len(word) :]
    return " ".join(tokens)


def from_gerund(phrase: str) -> str:
    """From "archiving a plan", "archive a plan"; "" when the phrase does not start so."""
    opener, _, rest = phrase.partition(" ")
    verb = "be" if opener == "being" else base_of(opener, "ing")
    if not verb or first(rest) == "of" or re.search(r"\b(?:and|or) \w+ing\b", rest):
        return ""
    return f"{verb} {rest}".strip()


def split_clause(text: str) -> Parts | None:
    """None when no word can be shown to be the clause's verb."""
    tokens = words(text)
    # A capital in mid-sentence marks a name, such as "OpenID Connect", which is no verb.
    at = _finite_verb([("_" if word[0].isupper() else "") + bare(word) for word in tokens[:_LONGEST_SUBJECT]])
    if at is None:
        return None
    while at > 1 and is_adverb(bare(tokens[at - 1])):
        at -= 1
    return Parts(" ".join(tokens[:at]).rstrip(","), " ".join(tokens[at:]))


def _may_hide_a_verb(tokens: list[str]) -> bool:
    for at, word in enumerate(tokens[:-2]):
        if word in lex.RELATIVES or word.endswith(":") or (word == "to" and is_verb(bare(tokens[at + 1]))):
            break
        verb, rest = verb_and_rest(" ".join(tokens[at + 1 : at + 4]))
        governs = first(rest) in lex.DETERMINERS and not verb.endswith(("s", "ed", "ing")) and len(verb) > 4
        if word in lex.CONJUNCTIONS and (is_verb(verb) or (governs and verb not in lex.PREPOSITIONS)):
            return True
    return False


def _finite_verb(tokens: list[str]) -> int | None:
    """The first word that is surely a verb and not a relative clause's; else the first that could be."""
    possible: int | None = None
    owed = 0  # verbs that belong to relative clauses
    for at in range(1, len(tokens)):
        word = tokens[at]
        if word in lex.SUBORDINATORS or (possible and word in lex.RELATIVES | lex.CONJUNCTIONS):
            break
        embedded = word in ("it", "they") and tokens[at - 1] in ("after", "before", "since")
        if embedded or (word in lex.RELATIVES and tokens[at - 1] not in lex.PREPOSITIONS):
            owed += 1
        elif word in lex.AUXILIARIES and tokens[at - 1] not in lex.AUXILIARIES | {"to", "not"}:
            if not owed:
                return at
            owed -= 1
        elif owed and (base_of(word, "s") or word in lex.VERBS or tokens[at - 1] == "who"):
            owed -= 1
        elif not owed and _agrees(tokens, at):
            after = tokens[at + 1] if at + 1 < len(tokens) else ""
            if (base_of(word, "s") or word) in lex.VERBS or after in lex.DETERMINERS | lex.PRONOUNS:
                return at
            possible = possible or at
    return possible


def _agrees(tokens: list[str], at: int) -> bool:
    word, before = tokens[at], tokens[at - 1]
    if before in _NOT_BEFORE_A_VERB or before in lex.AUXILIARIES or before.endswith("'s"):
        return False
    subject = " ".join(token.lstrip("_") for token in tokens[:at])
    return is_verb(word) if is_plural(subject) else bool(base_of(word, "s"))


@cache
def _forms() -> dict[str, dict[str, str]]:
    verbs = sorted(lex.VERBS | lex.NOUN_VERBS)
    stems = {
        verb: verb + verb[-1] if verb in lex.DOUBLING else re.sub(r"(?<!e)e$", "", verb) for verb in verbs
    }
    return {
        "s": {with_s(verb): verb for verb in verbs},
        "ed": {participle(verb): verb for verb in [*verbs, "be", "do"]} | {"canceled": "cancel"},
        "ing": {stem + "ing": verb for verb, stem in stems.items()},
    }
