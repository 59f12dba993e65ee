"""Keeps an id on its logic when statements are inserted, moved or edited."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from ruleward.model.cobol_logic import Logic, Mark, id_stem
from ruleward.model.lock import Pin

_LAST_NUMBER = 999
_WORTH_COMPARING = 2500  # pairs of sentences; a larger tie is settled by order


class Known(NamedTuple):
    stem: str
    mark: Mark
    text: str
    id: str


_Key = Callable[[Known], Hashable]
# From the surest evidence that two rules are one, to the weakest.
_SAME: tuple[_Key, ...] = (
    lambda k: (k.stem, k.mark.own, k.mark.path),
    lambda k: (k.stem, k.mark.own, k.text),
    lambda k: (k.stem, k.mark.core, k.mark.path),
    lambda k: (k.stem, k.mark.own),
    lambda k: (k.mark.own, k.mark.path),
    lambda k: (k.stem, k.mark.core),
    lambda k: (k.stem, k.mark.about, k.mark.path),
    lambda k: k.mark.own,
    lambda k: (k.stem, k.mark.about),
)
# Enough only when it leaves one candidate on each side, and they are worded alike.
_ALIKE: _Key = lambda k: (k.stem, k.mark.about[:1], k.mark.path)  # noqa: E731


def known(rule: Logic) -> Known:
    return Known(id_stem(rule.id), rule.mark, " ".join(rule.statement.split()), rule.id)


def pair(old: Sequence[Known], new: Sequence[Known], exact: bool = False) -> dict[int, int]:
    """For each new rule that is an old one, the old one's index."""
    pairs: dict[int, int] = {}
    for key in _SAME[:1] if exact else (*_SAME, _ALIKE):
        taken = set(pairs.values())
        olds = _grouped(key, old, (at for at in range(len(old)) if at not in taken))
        if not olds:
            break
        for value, news in _grouped(key, new, (at for at in range(len(new)) if at not in pairs)).items():
            rivals = olds.get(value, [])
            if key is not _ALIKE:
                pairs.update(_closest(old, new, rivals, news))
            elif len(rivals) == len(news) == 1 and _likeness(old[rivals[0]], new[news[0]]) >= 0.5:
                pairs[news[0]] = rivals[0]
    return pairs


def assign_ids(rules: Sequence[Logic], locked: Sequence[Pin], carried: Sequence[Pin] = ()) -> list[str]:
    """Pinned ids stay on their logic. Another rule has its id by position if that is free, or else a new one."""
    ids: dict[int, str] = {}
    in_lock = {pin.id for pin in locked}
    for pins in (
        [pin for pin in locked if not pin.retired],
        [pin for pin in carried if pin.id not in in_lock],
        [pin for pin in locked if pin.retired],
    ):
        if pins:
            free = [at for at in range(len(rules)) if at not in ids]
            old = [Known(id_stem(pin.id), Mark.of(pin.meaning), pin.text, pin.id) for pin in pins]
            matched = pair(old, [known(rules[at]) for at in free], exact=pins[0].retired)
            ids.update((free[new], pins[index].id) for new, index in matched.items())
    reserved = in_lock | {pin.id for pin in carried}
    used = reserved | {rule.id for rule in rules}
    numbers: dict[str, int] = {}
    for at, rule in enumerate(rules):
        if at not in ids:
            ids[at] = _unused(id_stem(rule.id), used, numbers) if rule.id in reserved else rule.id
    return [ids[at] for at in range(len(rules))]


def _unused(stem: str, used: set[str], numbers: dict[str, int]) -> str:
    while True:
        numbers[stem] = numbers.get(stem, 0) + 1
        lap, number = divmod(numbers[stem] - 1, _LAST_NUMBER)
        if (candidate := f"{stem}{f'-X{lap + 1}' if lap else ''}-{number + 1:03}") not in used:
            return candidate


def _grouped(key: _Key, rules: Sequence[Known], indexes: Iterable[int]) -> dict[Hashable, list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for at in indexes:
        groups.setdefault(key(rules[at]), []).append(at)
    return groups


def _closest(old: Sequence[Known], new: Sequence[Known], olds: list[int], news: list[int]) -> dict[int, int]:
    if len(olds) == len(news) == 1 or len(olds) * len(news) > _WORTH_COMPARING:
        return dict(zip(news, olds, strict=False))
    pairs: dict[int, int] = {}
    # Twins pair in order. If one of them was edited, the one that kept its place is the one that was not.
    uneven = len(olds) != len(news)
    ranked = (
        (-_likeness(old[o], new[n]), uneven and old[o].id != new[n].id, o, n) for o in olds for n in news
    )
    for *_, before, after in sorted(ranked):
        if after not in pairs and before not in pairs.values():
            pairs[after] = before
    return pairs


def _likeness(old: Known, new: Known) -> float:
    before, after = set(old.text.split()), set(new.text.split())
    return 2 * len(before & after) / (len(before) + len(after) or 1)
