"""Says which rule a token cites, where several documents use the same id."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from ruleward.catalog.companions import MAPPED, UNREAD
from ruleward.catalog.discovery import looks_like_requirements
from ruleward.catalog.names import FAMILIES
from ruleward.catalog.qualifiers import GENERIC_NAMES, first_holder
from ruleward.catalog.tables import NAMES, OWN_IDS, Name
from ruleward.catalog.tokens import Token
from ruleward.catalog.view import View, scoped
from ruleward.model.ids import bare, family_of, id_key, qualifier


class Resolved(NamedTuple):
    outcome: Literal["rule", "scenario", "ambiguous", "orphan", "unread", "other"]
    names: tuple[Name, ...] = ()  # what it cites; for "ambiguous" what it may; for "orphan" what it did
    key: str = ""


# A bare number names a document only after one of these, or at the start of a file or folder name.
_BEFORE_A_NUMBER = ("FEATURE", "FEAT", "SPEC", "SPECS", "STORY", "EPIC", "DOC", "PRD", "SRS")
_REACH = 2000  # characters on each side of a token
_NUMBERED_SPEC = re.compile(r"(?:^|/)\d+-[A-Za-z]")
_WRITTEN_QUALIFIER = re.compile(r"(?<![\w./-])[\w./-]+[/#]$")


def resolve(view: View, scope: str, token: Token, text: str, context: Iterable[str]) -> Resolved | None:
    """`text` holds the token; `context` is what else stands near it, nearest first. None if it is no id."""
    word = scoped(scope, token.keys[0].partition("-")[0])
    families = view.get(FAMILIES, word) + (view.before.get(FAMILIES, word) if view.before else ())
    retired: tuple[Name, ...] = ()
    for key in token.keys if families else ():
        names = view.get(NAMES, scoped(scope, key))
        if any(name.targets for name in names):
            return _choose(view, scope, key, token, text, context)
        if scenarios := view.get(MAPPED, scoped(scope, key)):
            cited = (named(view, scope, rule) for scenario in scenarios for rule in scenario.maps_to)
            return Resolved("scenario", tuple(chain.from_iterable(cited)), key)
        if any(not name.retired for name in names):
            return Resolved("other", key=key)
        if not names and view.get(UNREAD, scoped(scope, key)):
            return Resolved("unread" if token.deliberate else "other", key=key)
        retired = retired or names
    key = token.keys[-1]
    if token.deliberate and (family_of(key) in families or re.fullmatch(r"BR-\d{4}", key)):
        return Resolved("orphan", retired, key)
    return None


def named(view: View, scope: str, rule_id: str) -> list[Name]:
    """What an id means when it is given on its own, with or without a qualifier: several names if it is unclear."""
    names = [name for name in view.get(NAMES, scoped(scope, id_key(bare(rule_id)))) if name.targets]
    if qualifier(rule_id):
        names = _written_for(names, qualifier(rule_id))
    elif len(_distinct(names)) > 1:
        names = _held_first(view, scope, names) or names
    return _distinct(names)


def _choose(view: View, scope: str, key: str, token: Token, text: str, context: Iterable[str]) -> Resolved:
    before = text[max(0, token.start - 200) : token.start]
    written = _WRITTEN_QUALIFIER.search(before) if before.endswith(("/", "#")) else None
    prefix = written[0][:-1] if written else ""
    names = _candidates(view, scope, key, written=bool(prefix))
    if token.text.startswith("grl:"):  # there, letter case tells rules apart
        names = [name for name in names if bare(name.id) == token.text] or names
    if prefix and (meant := _written_for(names, prefix)):
        names = [name for name in meant if name.targets] or meant
    elif re.match(r"\d+-[A-Za-z]", prefix.rpartition("/")[2]):  # a numbered spec that has no such rule
        return Resolved("orphan", key=key)
    if len(_distinct(names)) > 1:
        start = max(0, token.start - _REACH)
        own = text[start : token.start + _REACH]
        nearest = _nearest(view, names, chain([own], context), token.start - start)
        names = nearest or _held_first(view, scope, names) or names
    rules = _distinct(name for name in names if name.targets)
    if not rules:
        return Resolved("orphan" if names[0].retired else "other", tuple(names), key)
    return Resolved("ambiguous" if rules[1:] else "rule", tuple(rules), key)


def _candidates(view: View, scope: str, key: str, written: bool) -> list[Name]:
    """The rules of this id, and the files that a citation may mean though they give it to no rule."""
    names = view.get(NAMES, scoped(scope, key))
    rules = [name for name in names if name.targets]
    # A numbered spec has ids of its own; any other document that lists one may just be quoting it.
    others = [name for name in names if name.rival or (not name.retired and _NUMBERED_SPEC.search(name.path))]
    if written or view.layout.paths:
        others += [
            Name(bare(rules[0].id), path)
            for path, _ in view.get(UNREAD, scoped(scope, key))
            if written or looks_like_requirements(path)
        ]
    defining = {name.path for name in rules}
    return rules + [name for name in others if name.path not in defining]


def _distinct(names: Iterable[Name]) -> list[Name]:
    """Copies of one rule in several files are one name."""
    return list({name.targets or name.path: name for name in reversed(list(names))}.values())[::-1]


def _written_for(names: Sequence[Name], prefix: str) -> list[Name]:
    exact = [name for name in names if qualifier(name.id).lower() == prefix.lower()]
    return exact or [name for name in names if _spelt(prefix) in _spelt(name.path)]


def _held_first(view: View, scope: str, names: Sequence[Name]) -> list[Name]:
    wanted = bare(names[0].id)
    parents = [bare(parent) for parent, _ in names[0].targets[:1]]
    holder = next(filter(None, (first_holder(view, scope, parent) for parent in (wanted, *parents))), None)
    return [name._replace(carried=not holder.pinned) for name in names if holder and name.path == holder.path]


def _nearest(view: View, names: Sequence[Name], texts: Iterable[str], offset: int) -> list[Name]:
    """The document that the first telling text mentions; in the token's own text, the one closest before it."""
    labels: dict[str, list[Name]] = {}
    for name in names:
        for label in set(_labels(view, name)):
            labels.setdefault(label, []).append(name)
    telling = {label: owners[0] for label, owners in sorted(labels.items()) if len(_distinct(owners)) == 1}
    for number, text in enumerate(texts):
        if number == 0:
            before = _spelt(text[:offset])
            ends = [
                (before.rfind(label) + len(label), name) for label, name in telling.items() if label in before
            ]
            if ends:
                return [max(ends)[1]]
        spelt = _spelt(text)
        if mentioned := _distinct(name for label, name in telling.items() if label in spelt):
            return mentioned if len(mentioned) == 1 else []
    return []


def _labels(view: View, name: Name) -> Iterator[str]:
    """How people refer to a document: `002-refunds`, "refunds", "Feature 002", `UC-003`."""
    yield from map(_spelt, view.get(OWN_IDS, name.path))
    *folders, file = name.path.rpartition(".")[0].split("/")
    own = qualifier(name.id) or (folders[-1] if folders and file.lower() in GENERIC_NAMES else file)
    parts = _spelt(own).strip("-").split("-")
    yield f"-{'-'.join(parts)}-"
    number = next((index for index, part in enumerate(parts[:3]) if part.isdigit()), None)
    if number is None:
        return
    if title := parts[number + 1 :]:
        yield f"-{'-'.join(title)}-"
    if number:
        yield f"-{'-'.join(parts[: number + 1])}-"
    else:
        yield from (
            f"-{word}-{spelling}-" for word in _BEFORE_A_NUMBER for spelling in (parts[0], int(parts[0]))
        )


@lru_cache(maxsize=8192)
def _spelt(text: str) -> str:
    """Its words and numbers in one spelling, with a hyphen on both sides of each."""
    return f"-{id_key(re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', text))}-"
