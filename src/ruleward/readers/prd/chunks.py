"""Sentences, and the words in them. Code, quotations and brackets count as one word each."""

import re
from collections.abc import Iterator

from ruleward.model.words import table
from ruleward.readers.prd import lexicon
from ruleward.readers.prd.inline import LINE_BREAK

# `re` compiles each on first use, and keeps it: a short document needs few of them.
_ENCLOSED = r'`[^`]*`|"[^"]*"|\([^()]*\)'
_CHUNK = rf"(?:{_ENCLOSED}|\S)+"
_STOP = rf"{_ENCLOSED}|(?<![.!?])([.!?]+['\")\]]*(?=\s)|{LINE_BREAK})|(?<=\S)(  \n)"
_STEP_WORDS = ("When ", "Then ", "And ", "But ", "WHEN ", "THEN ", "AND ")
_STOP_MARKS = (".", "!", "?", "  \n", LINE_BREAK)
_NEXT = r"\s*(\S)"
_ABBREVIATIONS = table(
    "e.g i.e eg ie vs cf approx incl excl no nr fig sec mr mrs ms dr st inc ltd u.s a.m p.m"
)


class Words:
    """A run of words as they are written, beside the keys that the word tables know them by."""

    __slots__ = ("keys", "written")

    def __init__(self, written: list[str], keys: list[str]) -> None:
        self.written, self.keys = written, keys

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, part: slice) -> "Words":
        return Words(self.written[part], self.keys[part])

    def __str__(self) -> str:
        return " ".join(self.written).rstrip(",;: ")

    def key(self, index: int) -> str:
        return self.keys[index] if 0 <= index < len(self.keys) else ""


def split_words(text: str) -> Words:
    text = " ".join(text.split())
    written = re.findall(_CHUNK, text) if "`" in text or '"' in text or "(" in text else text.split()
    return Words(written, [word.lower().strip(".,;:!?") for word in written])


def split_sentences(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """The offsets of each sentence. A line break alone ends none, so reflowing changes nothing."""
    body = text[start:-1]
    for stop in re.compile(_STOP).finditer(text, start) if any(mark in body for mark in _STOP_MARKS) else ():
        if _ends_sentence(text, stop, start):
            yield from _trimmed(text, start, stop.end())
            start = stop.end()
    yield from _trimmed(text, start, len(text))


def base_verb(key: str) -> str:
    """The verb that "rejects", "applies" or "re-renders" is a form of; "" for any other word."""
    key = key.partition("/")[0].removeprefix("re-").removeprefix("auto-")
    if (
        key.startswith(("un", "re"))
        and key not in lexicon.VERBS
        and key[2:].removesuffix("s") in lexicon.VERBS
    ):
        key = key[2:]
    if key in lexicon.VERBS:
        return key
    if not key.endswith("s"):
        return ""
    return next((form for form in (key[:-1], key[:-2], key[:-3] + "y") if form in lexicon.VERBS), "")


def is_adverb(key: str) -> bool:
    return key in lexicon.ADVERBS or (key.endswith("ly") and key not in lexicon.VERBS)


def skip_adverbs(run: Words, index: int = 0) -> int:
    while is_adverb(run.key(index)):
        index += 1
    return index


def find_verb(run: Words) -> int | None:
    """Where the main verb is: at the start when there is no subject, None for a mere phrase."""
    first = skip_adverbs(run)
    for index in range(first + 1, len(run)):
        key, previous = run.keys[index], run.keys[index - 1]
        if base_verb(run.keys[first]) and (key in lexicon.SUBORDINATORS or previous in lexicon.PREPOSITIONS):
            break
        if key in lexicon.AUXILIARIES and previous not in lexicon.SUBORDINATORS and previous != "to":
            return index
        certain = previous in lexicon.SYSTEM_NAMES or run.key(index + 1) in ("a", "an", "the")
        if certain and _agrees(run, index) and run.key(index + 1) not in lexicon.AUXILIARIES:
            return index
    if _starts_with_verb(run, first):
        return first
    found = next((index for index in range(first + 1, len(run)) if _agrees(run, index)), None)
    if found is None and (base_verb(run.key(first)) or run.key(first) in lexicon.AUXILIARIES):
        return first if len(run) > first + 1 else None
    return found


def _starts_with_verb(run: Words, index: int) -> bool:
    following = run.key(index + 1)
    takes_object = following in lexicon.DETERMINERS or following in lexicon.PRONOUNS
    return takes_object and bool(base_verb(run.key(index)))


def _agrees(run: Words, index: int) -> bool:
    """Whether a word that can be a verb has a subject before it that fits."""
    key = run.keys[index]
    if not (base_verb(key) or _looks_like_verb(run, index)) or (
        index + 1 == len(run) and index > 1 and base_verb(key) != key
    ):
        return False
    subject = index - 1
    while subject and (is_adverb(run.keys[subject]) or run.keys[subject].startswith("(")):
        subject -= 1
    noun = run.keys[subject]
    if noun in lexicon.DETERMINERS - {"this"} or noun in lexicon.PREPOSITIONS or noun in ("and", "or"):
        return False
    if run.written[subject].endswith(",") or run.written[index].endswith(",") or run.key(index + 1) == "of":
        return key.startswith("consist")
    plural = (noun.endswith("s") and not noun.endswith(("ss", "us"))) or noun in (
        "they",
        "you",
        "we",
        "people",
    )
    return plural == (key == base_verb(key) or not key.endswith("s"))


def _looks_like_verb(run: Words, index: int) -> bool:
    """A word that no table has, by its ending or by the object after it."""
    key, following = run.keys[index], run.key(index + 1)
    if not key.isalpha() or key.endswith(("ss", "us", "is", "as")) or key in lexicon.DETERMINERS:
        return False
    if key.endswith(("izes", "ises", "ifies", "ize", "ify")):
        return True
    has_object = following in (
        "a",
        "an",
        "the",
        "its",
        "their",
        "both",
        "all",
        "every",
    ) or following.startswith("`")
    return key.endswith("s") and len(key) > 4 and has_object and not run.written[index].endswith((",", ":"))


def _ends_sentence(text: str, stop: re.Match[str], start: int) -> bool:
    following = re.compile(_NEXT).match(text, stop.end())
    if following is None:
        return True
    if stop[0] == LINE_BREAK or stop[2]:
        # Each line of a Given, When, Then example leans on the one before.
        continues = (
            text.startswith(_STEP_WORDS, following.start(1)) and text[start : start + 5].lower() == "given"
        )
        starts = stop[0] == LINE_BREAK or following[1].isupper()
        return starts and not continues and text[stop.start() - 1] not in ",:"
    letter = following[1]
    if not stop[1]:  # a full stop may sit inside the closing bracket or quotation mark
        return (
            stop[0][0] != "`" and stop[0][-2] in ".!" and letter.isupper() and following.start(1) > stop.end()
        )
    before = text[max(start, stop.start() - 12) : stop.start()].split()
    word = before[-1].lstrip("([").lower() if before else ""
    if stop[1] == "." and word in _ABBREVIATIONS:
        return word in ("no", "sec", "ms", "a.m", "p.m", "inc", "ltd") and letter.isupper()
    return not letter.islower() and not (word.isdigit() and len(before) == 1 and stop.start() - start < 4)


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    bare = piece.lstrip(f" \n{LINE_BREAK}•")
    bare = bare[2:].lstrip() if bare.startswith("- ") else bare
    number, space, rest = bare.partition(". ")
    if space and start and len(number) < 4 and number[:1].isdigit() and rest[:1].isupper():
        bare = rest  # a step's number, in a cell that holds a whole flow
    if bare.strip():
        yield end - len(bare), end - len(bare) + len(bare.rstrip())
