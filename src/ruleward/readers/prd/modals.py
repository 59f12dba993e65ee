"""Finds the modal that governs a sentence, and the places where a second obligation starts."""

from typing import NamedTuple

from ruleward.readers.prd import lexicon
from ruleward.readers.prd.chunks import Words, skip_adverbs

_RANKS = {"keyword": 3, "obligation": 2, "advice": 2, "prohibition": 1, "necessity": 1, "permission": 1}
_LONGEST_MODAL, _LONGEST_SUBJECT = 4, 8


class Modal(NamedTuple):
    start: int
    end: int
    name: str  # MUST, MUST NOT, SHOULD, SHOULD NOT or MAY; "" for "will"
    cue: str

    @property
    def rank(self) -> int:
        return _RANKS.get(self.cue, 0)


def find_modals(run: Words) -> list[Modal]:
    found: list[Modal] = []
    for index in [index for index, key in enumerate(run.keys) if key in lexicon.MODAL_STARTS]:
        form = tuple(run.keys[index : index + _LONGEST_MODAL])
        while form and form not in lexicon.MODALS:
            form = form[:-1]
        if form and not (found and index < found[-1].end) and _is_modal(run, index):
            name, cue = lexicon.MODALS[form]
            keyword = run.written[index].rstrip(",:") in lexicon.KEYWORDS
            found.append(Modal(index, index + len(form), name, "keyword" if keyword else cue))
    return found


def main_modal(run: Words, modals: list[Modal]) -> Modal | None:
    """The strongest modal, and the first of those. A weak one in an inner clause governs nothing."""
    if len(modals) == 1 and modals[0].rank > 1:
        return modals[0]
    outer = [modal for modal in modals if not _is_inner(run, modal)]
    strong = [modal for modal in modals if modal.rank > 1]
    return max(
        outer if any(m.rank > 1 for m in outer) else strong or outer, key=lambda m: m.rank, default=None
    )


def joint_before(run: Words, first: Modal, second: Modal) -> int | None:
    """The index of the "and" or "but" that joins the clauses of two modals, if they stand side by side."""
    joints = [index for index in range(first.end + 1, second.start) if run.keys[index] in ("and", "but")]
    if not joints or second.rank == 0:
        return None
    if (
        skip_adverbs(run, joints[-1] + 1) == second.start
        and "then" not in run.keys[joints[-1] : second.start]
    ):
        inner = not lexicon.SUBORDINATORS.isdisjoint(run.keys[first.end : joints[-1]])
        return None if inner and second.rank < first.rank else joints[-1]
    joint = next((index for index in joints[::-1] if run.written[index - 1].endswith(",")), joints[-1])
    subject = run.keys[joint + 1 : second.start]
    if second.rank < 2 or len(subject) > _LONGEST_SUBJECT or not lexicon.SUBORDINATORS.isdisjoint(subject):
        return None
    commas = any(word.endswith((",", ";", ":")) for word in run.written[joint : second.start])
    return None if commas or not lexicon.ALTERNATIVES.isdisjoint(subject[:1]) or "then" in subject else joint


def joined_verb(run: Words, modal: Modal) -> int | None:
    """The "and" of "MUST lock the account and notify the user", where each half stands by itself.

    Not under a negation, and not where the second verb may share the first's object, infinitive or condition.
    """
    if "and" not in run.keys or modal.name not in ("MUST", "SHOULD"):
        return None
    verb, joint = skip_adverbs(run, modal.end), run.keys.index("and")
    action = run.keys[modal.end :]
    if joint < verb + 2 or "or" in action or run.key(verb) in lexicon.ENABLING_VERBS | {"be", "support"}:
        return None
    if not lexicon.SUBORDINATORS.isdisjoint(action) or not lexicon.ALTERNATIVES.isdisjoint(action):
        return None
    for index in range(verb, joint):
        if run.written[index].endswith((",", ":", ";")) or run.keys[index] in lexicon.NEGATIONS:
            return None
        if run.keys[index] == "to" and run.key(index + 1) in lexicon.VERBS:
            return None
    second = skip_adverbs(run, joint + 1)
    takes_object = run.key(second + 1) in lexicon.DETERMINERS or run.key(second + 1).startswith("`")
    whole = run.keys[joint - 1] not in lexicon.PREPOSITIONS | {"up", "out"}
    # "within 2 seconds" at the end may bind both verbs.
    shared = "within" in run.keys[second:] or "transaction" in run.keys[second:]
    return joint if run.key(second) in lexicon.VERBS and takes_object and whole and not shared else None


def _is_modal(run: Words, index: int) -> bool:
    key, previous = run.keys[index], run.key(index - 1)
    if key in ("has", "have", "need", "needs"):
        return previous not in lexicon.NEGATIONS and previous not in (
            "the",
            "a",
            "must",
            "shall",
            "should",
            "may",
        )
    if key == "may" and index and run.written[index].startswith("May"):
        return False  # the month
    return previous not in ("a", "the") or run.written[index - 1] == "A"  # "a must", but "plan A must"


def _is_inner(run: Words, modal: Modal) -> bool:
    for index in range(modal.start - 1, max(modal.start - _LONGEST_SUBJECT, -1), -1):
        if run.written[index].endswith((",", ";", ":")) or run.keys[index] == "then":
            return False
        if run.keys[index] in ("that", "which", "who"):
            # In "users who pay can vote" the inner clause has had its verb already.
            return index + 1 == modal.start or index > 3
        if run.keys[index] in lexicon.SUBORDINATORS:
            return True
    return False
