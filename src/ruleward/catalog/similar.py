"""Pairs sentences with their rewordings."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ruleward.model.words import stem, words

# Words that nearly every rule has, and that say nothing of which rule it is.
_FILLER = frozenset(
    "a an and any are as at be by can each every for from has have if in is it its may must not of on or shall "
    "should system than that the their then this to when which will with".split()
)
_COMMON = 200  # a word in more sentences than this finds no candidates, which keeps the pairing linear


def content_words(text: str) -> frozenset[str]:
    numbers = ("".join(filter(str.isdigit, word)) for word in text.split())
    return frozenset(stem(word) for word in words(text) if word not in _FILLER).union(filter(None, numbers))


def alike(new: Sequence[str], old: Sequence[str], floor: float) -> Iterator[tuple[float, int, int]]:
    """The share of words in common and both indexes, for each pair that reaches the floor."""
    old_words = [content_words(text) for text in old]
    index: dict[str, list[int]] = {}
    for number, found in enumerate(old_words):
        for word in found:
            index.setdefault(word, []).append(number)
    for number, text in enumerate(new):
        found = content_words(text)
        postings = (index[word] for word in sorted(found) if 0 < len(index.get(word, ())) <= _COMMON)
        for other, _ in Counter(other for posting in postings for other in posting).most_common(20):
            share = 2 * len(found & old_words[other]) / (len(found) + len(old_words[other]))
            if share >= floor:
                yield share, number, other
