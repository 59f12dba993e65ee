"""Cuts a sentence into its label, its conditions and its separate obligations."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ruleward.readers.prd import lexicon
from ruleward.readers.prd.chunks import Words, find_verb, skip_adverbs
from ruleward.readers.prd.modals import Modal, find_modals, joined_verb, joint_before, main_modal

_LONGEST_LABEL = 8
_LONGEST_SPLIT = 200  # words; a longer sentence is kept whole, which bounds the work on it
_NO_WORDS = Words([], [])
_DEMANDS = frozenset(("must", "shall"))
_DASHES = ("—", "–", "-")
_LEANING = lexicon.ALTERNATIVES - {"only"} | {"and", "or"}


class Part(NamedTuple):
    """One obligation, with what it shares with the others of its sentence."""

    label: str  # "Premium accounts: "
    opening: Words  # "When the card has expired,"
    run: Words
    modal: Modal | None


def split(sentence: Words) -> Iterator[Part]:
    label, sentence = _take_label(sentence)
    for run in _independent(sentence):
        modal = main_modal(run, find_modals(run))
        cut = _opening_end(run, modal)
        opening, run = (run[:cut], run[cut:]) if cut else (_NO_WORDS, run)
        unbounded = not cut and run.keys[0] in lexicon.CONDITIONS
        if modal is None:
            yield Part(label, opening, run, None)
        elif unbounded or len(run) > _LONGEST_SPLIT or ("and" not in run.keys and "but" not in run.keys):
            yield Part(label, opening, run, Modal(modal.start - cut, modal.end - cut, modal.name, modal.cue))
        else:
            for clause in _coordinated(run):
                yield Part(label, opening, clause, main_modal(clause, find_modals(clause)))


def condition_start(rest: Words) -> int:
    """Where the condition that follows an action starts; the end if there is none."""
    for index, key in enumerate(rest.keys[:-1]):
        pause = rest.written[index][-1] in ";:" and key not in lexicon.TRAILING_CONDITIONS
        if pause or key in ("so", "because", "—"):
            break
        if index and key in lexicon.TRAILING_CONDITIONS:
            previous = rest.keys[index - 1]
            contrast = rest.keys[index + 1].endswith("ing") or not _DEMANDS.isdisjoint(rest.keys[index:])
            if previous in ("and", "or", "but") or (key == "while" and contrast):
                break
            a_noun = rest.key(index - 2) in lexicon.DETERMINERS or (index > 1 and previous == "record")
            if previous not in lexicon.ASKING_VERBS or a_noun:
                return index - (index > 1 and previous in lexicon.CONDITION_MODIFIERS)
    return len(rest)


def negates(subject: Words) -> bool:
    return subject.key(0) in lexicon.NEGATIVE_SUBJECTS


def _take_label(run: Words) -> tuple[str, Words]:
    if run.keys[0] in lexicon.CONDITIONS:
        return "", run
    for index, word in enumerate(run.written[:-2][:_LONGEST_LABEL]):
        if (run.keys[index],) in lexicon.MODALS or run.keys[index] in lexicon.AUXILIARIES:
            break
        if word.endswith(":") or (index and word in _DASHES and run.written[index + 1][0].isupper()):
            label = run[: index + 1]
            # "The system shows three totals: ..." has no label.
            is_clause = index > 1 and word[0].islower() and find_verb(label) and not find_modals(run)
            return ("", run) if is_clause else (" ".join(label.written) + " ", run[index + 1 :])
    return "", run


def _independent(run: Words) -> list[Words]:
    """Cuts at semicolons, if each side has a subject and a modal, and none leans on another."""
    cuts = [index + 1 for index, word in enumerate(run.written[:-1]) if word[-1] == ";"]
    if not cuts or len(run) > _LONGEST_SPLIT:
        return [run]
    parts = [run[start:end] for start, end in pairwise([0, *cuts, len(run)])]
    for part in parts:
        modal = main_modal(part, find_modals(part))
        leans = part.keys[0] in _LEANING or part.keys[0] in lexicon.PRONOUNS or "not" in part.keys[:2]
        if modal is None or (part is not parts[0] and (leans or modal.start == 0)):
            return [run]
    conditional = [part.keys[0] in lexicon.CONDITIONS for part in parts]
    return [run] if conditional[0] and not all(conditional) else parts


def _opening_end(run: Words, modal: Modal | None) -> int:
    """Where an opening condition or phrase ends; 0 if there is none, or if its end is not certain."""
    if run.keys[0] not in lexicon.CONDITIONS and run.keys[0] not in lexicon.OPENING_PHRASES:
        return 0
    limit = modal.start if modal else len(run) - 1
    if "then" in run.keys[:limit]:
        return run.keys.index("then") + 1
    commas = [index + 1 for index in range(limit) if run.written[index][-1] in ",:→"]
    if commas:
        last = run.keys[commas[-1] : limit]
        starts_subject = run.keys[commas[-1]] in lexicon.DETERMINERS or run.keys[commas[-1]] == "it"
        ends_list = modal is None or not last or "and" in last or "or" in last
        return commas[0] if ends_list and not starts_subject else commas[-1]
    # EARS needs no comma: "WHEN a user signs in THE System SHALL ...".
    names = [index for index in range(max(limit - 4, 2), limit - 1) if run.keys[index] == "the"]
    if modal and names and (run.written[names[-1]] == "THE" or run.keys[limit - 1] in lexicon.SYSTEM_NAMES):
        return names[-1]
    return 0


def _coordinated(run: Words) -> list[Words]:
    """Splits "A MUST x and MUST y" and its like, giving each part its subject and modal."""
    clauses = []
    while (modals := find_modals(run)) and not negates(run):
        first = main_modal(run, modals[:1]) or modals[-1]
        later = modals[modals.index(first) + 1 :]
        if later and (joint := joint_before(run, first, later[0])) is not None:
            kept = first.start if skip_adverbs(run, joint + 1) == later[0].start else 0
        elif not later and (joint := joined_verb(run, first)) is not None:
            kept = first.end
        else:
            break
        clauses.append(run[:joint])
        run = Words(run.written[:kept] + run.written[joint + 1 :], run.keys[:kept] + run.keys[joint + 1 :])
    return [*clauses, run]
