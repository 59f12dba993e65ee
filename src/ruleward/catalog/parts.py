"""Letters for the obligations of one sentence, each of which stays with its obligation."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count, product
from string import ascii_lowercase

from ruleward.model.ids import id_key
from ruleward.model.lock import PART_DIGITS


def part_ids(
    item: str, meanings: Sequence[str], earlier: Mapping[str, str], authors: Collection[str]
) -> dict[str, str]:
    """An id for each meaning. `earlier` has each suffix that was ever given, and its meaning ("" if it is gone)."""
    suffixes = {short: suffix for suffix, short in earlier.items() if id_key(item + suffix) not in authors}
    given = {
        meaning: suffixes[meaning[:PART_DIGITS]] for meaning in meanings if meaning[:PART_DIGITS] in suffixes
    }
    new = [meaning for meaning in meanings if meaning not in given]
    freed = [suffix for short, suffix in suffixes.items() if short and suffix not in given.values()]
    if len(new) == len(freed):  # reworded in place
        given |= zip(new, freed, strict=True)
    elif len(meanings) == 1 and new:
        return {meanings[0]: item}
    else:
        unused = (s for s in _suffixes(item) if s not in earlier and id_key(item + s) not in authors)
        given |= zip(new, unused, strict=False)
    return {meaning: item + given[meaning] for meaning in meanings}


def _suffixes(item: str) -> Iterator[str]:
    """BR-0010a, BR-0010b ...; after a letter, another would not read as a part: INV-MONEY.1."""
    if item[-1].isdigit():
        return ("".join(word) for size in count(1) for word in product(ascii_lowercase, repeat=size))
    return (f".{number}" for number in count(1))
