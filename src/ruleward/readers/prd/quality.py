"""Words that no test can check, and a document's score for testability."""

import re
from collections.abc import Sequence

from ruleward.model.documents import Clause, Vague
from ruleward.model.words import phrases, table
from ruleward.readers.common.quantity_words import NUMBER_WORDS
from ruleward.readers.prd import lexicon

# Each group: how many other words of substance a clause needs to survive it, the better way, the phrases.
_NEEDS_NUMBER, _NEVER = 6, 1000
_GROUPS = (
    (
        _NEEDS_NUMBER,
        'give a time, such as "within 2 seconds"',
        """fast, quick, quickly, rapidly, promptly, timely, speedy, snappy, performant, as soon as possible,
        reasonable time, low latency, high performance, soon""",
    ),
    (
        3,
        'give a number, such as "500 at a time"',
        """many, few, several, large, huge, a lot of, lots of, numerous, sufficient, enough, high load,
        heavy load, high volume, scalable, scale well, high traffic""",
    ),
    (
        2,
        'give an interval, such as "every 24 hours"',
        "regularly, periodically, frequently, often, from time to time",
    ),
    (
        3,
        'name a task and its limit, such as "checks out in 3 steps"',
        """user friendly, easy, easy to use, easily, intuitive, intuitively, simple, seamless, seamlessly,
        smooth, smoothly, modern, beautiful, attractive, pleasant, delightful, convenient, usable, elegant,
        nice, good, great, appealing, engaging, state of the art, world class, best in class, responsive""",
    ),
    (
        2,
        'say what happens, such as "shows the error and keeps the input"',
        """appropriate, appropriately, properly, proper, adequate, adequately, gracefully, correctly,
        suitable, suitably, reasonable, reasonably, acceptable, accordingly, effectively, efficient,
        efficiently, optimal, optimally, work well, perform well, as expected, best practices""",
    ),
    (
        1,
        'name the property and its measure, such as "99.9% of requests succeed"',
        """robust, reliable, reliably, flexible, secure, securely, stable, maintainable, extensible, highly
        available""",
    ),
    (
        2,
        "state the condition, or drop the phrase",
        """as needed, as required, as appropriate, as necessary, if needed, if necessary, if possible, if
        appropriate, where possible, when possible, whenever possible, where appropriate, when appropriate,
        where necessary, when necessary, when needed, as much as possible, ideally, usually, generally, in
        most cases""",
    ),
    (2, "list every case", "etc, and so on, and so forth, and more, various, among others, and the like"),
    (
        _NEVER,
        "decide it, and write the decision here",
        "tbd, tbc, to be determined, to be decided, needs clarification",
    ),
)
_VAGUE = {phrase: (needs, better) for needs, better, text in _GROUPS for phrase in phrases(text)}
_STARTS = frozenset(phrase.split()[0] for phrase in _VAGUE)
_TELLING = frozenset(max(phrase.split()[::-1], key=len) for phrase in _VAGUE)  # most clauses have none
_EMPTY = (
    lexicon.DETERMINERS
    | lexicon.PREPOSITIONS
    | lexicon.PRONOUNS
    | lexicon.AUXILIARIES
    | lexicon.SYSTEM_NAMES
    | table(
        """be and or not very highly really handle handled provide offer ensure support feel look work make
        remain user users experience manner way able use possible overall always should must"""
    )
)
_WORD = re.compile(r'"[^"]*"|[a-z0-9]+')
_PURPOSE = r" (?:so that|so|in order to|to ensure|because|for) "
_SURE = 0.7
_MOST_NOTES = 5
_AMBIGUOUS_COST, _VAGUE_COST = 100, 20


def assess(normalized: str, action: str) -> tuple[tuple[Vague, ...], bool]:
    """The vague phrases of a clause, and whether they leave a test nothing to check."""
    keys = _WORD.findall(normalized.lower())
    if _TELLING.isdisjoint(keys):
        return (), False
    found = _vague_phrases(keys)
    act = _WORD.findall(action.lower())
    # A purpose ("so that it feels fast") is no part of what a test must check.
    in_action = _vague_phrases(_WORD.findall(re.split(_PURPOSE, action.lower())[0]))
    used = {word for phrase in in_action for word in phrase.split()}
    substance = sum(key not in used and key not in _EMPTY for key in act)
    measured = any(key[0].isdigit() or key[0] == '"' or key in NUMBER_WORDS for key in act)
    explained = any(len(part.split()) > 4 for part in re.split(" — |; ", normalized)[1:])
    needs = 0 if explained else max((_VAGUE[phrase][0] for phrase in in_action), default=0)
    undecided = any(_VAGUE[phrase][0] == _NEVER for phrase in found)
    if measured:  # "fast: under 200 ms" explains itself
        found = [phrase for phrase in found if _VAGUE[phrase][0] not in (_NEEDS_NUMBER, 3, 1)]
    vague = tuple(Vague(_as_written(phrase, normalized), _VAGUE[phrase][1]) for phrase in found)
    return vague, undecided or (not measured and substance < needs)


def testability(clauses: Sequence[Clause]) -> tuple[int, tuple[str, ...]]:
    """100, less each clause's share if it is too vague to test, and a fifth of it if it is only loose."""
    # A document is not refused over sentences that may not be meant as rules.
    live = [c for c in clauses if c.state == "active" and (c.confidence >= _SURE or not c.vague)]
    ambiguous = [clause for clause in live if clause.ambiguous]
    loose = [clause for clause in live if clause.vague and not clause.ambiguous]
    cost = _AMBIGUOUS_COST * len(ambiguous) + _VAGUE_COST * len(loose)
    notes = []
    for group, what in ((ambiguous, "too vague to test"), (loose, "testable, with a vague phrase")):
        if group:
            notes.append(f"{len(group)} of {len(live)} rules {'is' if len(group) == 1 else 'are'} {what}")
    for clause in (ambiguous + loose)[:_MOST_NOTES]:
        notes.append(f'line {clause.line}: "{clause.vague[0].phrase}": {clause.vague[0].better}')
    return 100 - round(cost / max(len(live), 1)), tuple(notes)


def _vague_phrases(keys: list[str]) -> list[str]:
    found: dict[str, None] = {}
    index = 0
    while index < len(keys):
        sizes = range(4, 0, -1) if keys[index] in _STARTS else ()
        phrase = next((p for size in sizes if (p := " ".join(keys[index : index + size])) in _VAGUE), "")
        if phrase and keys[index - 1 : index] not in (["how"], ["too"], ["fail"], ["as"], ["coming"]):
            found[phrase] = None
        index += phrase.count(" ") + 1
    return list(found)


def _as_written(phrase: str, text: str) -> str:
    match = re.search(r"\b" + r"\W+".join(phrase.split()) + r"\b", text, re.I)
    return match[0] if match else phrase
