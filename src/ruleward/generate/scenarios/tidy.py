"""A requirement's text without its markup, cut into sentences."""

import re
import unicodedata

from ruleward.generate.scenarios import english
from ruleward.generate.scenarios import lexicon as lex

_TYPOGRAPHY = str.maketrans("‘’“”`", '\'\'"""')
_LINK = re.compile(r"\[([^\[\]]{1,200})\](?:\([^()]{0,500}\)|\[[^\[\]]{0,50}\])")
_EMPHASIS = re.compile(r"\*\*|(?<![\w*])[*_]{1,2}(?=[\w(])|(?<=[\w).])[*_]{1,2}(?![\w*])")
_STYLING = re.compile(r"\x1b\[[\d;]*m|</?(?:b|i|u|em|strong|code|span|p|br)\b[^<>]{0,200}>")
_PRIORITY = re.compile(r"[(\[](?:Priority: ?)?P[0-3][)\]]:? ?")
_KEYWORD = re.compile(
    r"\b(?:MUST|SHALL|SHOULD|MAY|CAN|CANNOT|WILL|NOT|NEVER|ONLY|WHEN|WHILE|WHERE|IF|THEN|UNLESS|AND|OR|THE)\b"
)
_CONTRACTIONS = {
    "can't": "cannot",
    "can not": "cannot",
    "won't": "will not",
    "shan't": "shall not",
    "n't": " not",
    "'ll": " will",
    "'re": " are",
}
_ABBREVIATIONS = lex.table("e.g. i.e. etc. vs. approx. incl. no. max. min. cf.")
_DISCOURSE = lex.table(
    "also however additionally furthermore moreover currently normally typically finally therefore but and"
)
_LABEL_WORDS = 5


def plain(text: str) -> str:
    """One line, without emphasis, links or priority tags. A code span becomes a quotation."""
    text = " ".join(_STYLING.sub("", text).split())
    text = "".join(char for char in text if unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    lead_in, colon, items = text.partition(": - ")
    text = f"{lead_in}: {items.replace(' - ', ', ')}" if colon else text
    spans = _LINK.sub(r"\1", text).split("`")
    spans[::2] = [_PRIORITY.sub("", _EMPHASIS.sub("", span)) for span in spans[::2]]
    return "`".join(spans).translate(_TYPOGRAPHY).replace('""', '"').strip()


def sentences(text: str) -> list[str]:
    """The parts between full stops and semicolons, each worded to stand in the middle of a line."""
    tokens = [word if '"' in word else _lowered(word) for word in english.words(_spelt_out(plain(text)))]
    found: list[list[str]] = [[]]
    for at, word in enumerate(tokens):
        found[-1].append(word)
        stop = word.endswith((".", "?", "!")) and word.lower() not in _ABBREVIATIONS
        turns = word.endswith((",", ";")) and english.bare("".join(tokens[at + 1 : at + 2])) == "otherwise"
        if stop or turns or (word.endswith(";") and _starts_a_clause(tokens[at + 1 : at + 16])):
            found.append([])
    parts = (" ".join(_unlabelled(part)).rstrip(".,;! ") for part in found if part)
    return [mid_sentence(part, text) for part in parts if part]


def mid_sentence(phrase: str, source: str) -> str:
    """Drops the capital that only starts a sentence, and keeps that of a name."""
    opener, second, *_ = [*phrase.split(), "", ""]
    word = english.bare(opener)
    closed = word in lex.DETERMINERS | lex.PREPOSITIONS | lex.SUBORDINATORS | lex.ADVERBS | lex.PRONOUNS
    verb = english.is_verb(word) or english.base_of(word, "ing") or english.is_participle(word)
    named = opener[1:] != opener[1:].lower() or opener == "I"
    titled = second[:1].isupper() and not second.isupper() and not verb
    repeated = re.search(rf"[a-z,] {re.escape(opener)}\b", source)
    keep = named or (not closed and (titled or repeated))
    return phrase if keep else phrase[:1].lower() + phrase[1:]


def _spelt_out(text: str) -> str:
    for short, full in _CONTRACTIONS.items():
        text = re.sub(rf"{short}\b", full, text, flags=re.I)
    return re.sub(r"\b(?:THE|The|the) (?:SYSTEM|System)\b(?! [A-Z][a-z])", "the system", text)


def _lowered(word: str) -> str:
    return _KEYWORD.sub(lambda found: found[0].lower(), word)


def _starts_a_clause(tokens: list[str]) -> bool:
    return bool(english.split_clause(" ".join(tokens).partition(";")[0]))


def _unlabelled(tokens: list[str]) -> list[str]:
    """Drops the label of "Daily limit: a customer may ...", and keeps that of "Daily limit: 500 EUR"."""
    if len(tokens) > 1 and (tokens[0][0] + tokens[0][-1] == "()" or tokens[0] in ("→", "->", "-", "—")):
        tokens = tokens[1:]
    if len(tokens) > 2 and english.bare(tokens[0]) in _DISCOURSE:
        tokens = tokens[1:]
    for at, word in enumerate(tokens[:_LABEL_WORDS]):
        if english.bare(word) in lex.AUXILIARIES:
            break
        if word.endswith(":"):
            rest = " ".join(tokens[at + 1 :])
            if rest and (english.split_clause(rest) or english.is_verb(english.first(rest))):
                return tokens[at + 1 :]
            break
    return tokens
