"""What differs between two versions of a COBOL program, one entry for each edit that a person made."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from ruleward.catalog.cobol_ids import known, pair
from ruleward.checks.cobol_performs import Rerouted
from ruleward.model.cobol_logic import Logic

Kind = Literal["changed", "moved", "reordered", "added", "removed", "unreachable", "reachable", "rerouted"]

_WORD = re.compile(r"[\w-]+|\S")


class Edit(NamedTuple):
    kind: Kind
    old: int | None  # indexes of the rule on each side
    new: int | None
    followers: list[int]  # other new rules that change only because of this edit
    route: Rerouted | None = None


def edits(
    old: Sequence[Logic], new: Sequence[Logic], watched: Collection[int], routes: Sequence[Rerouted]
) -> list[Edit]:
    """A `watched` rule, such as one with tests, always gets an entry of its own."""
    pairs = pair(list(map(known, old)), list(map(known, new)))
    kept = set(pairs.values())
    found = [
        Edit("removed", at, None, []) for at, rule in enumerate(old) if at not in kept and _is_logic(rule)
    ]
    folder = _Folder(old, new, pairs, found)
    for at, rule in enumerate(new):
        kind = folder.kind(at) if at in pairs else "added" if _is_logic(rule) else None
        if kind:
            edit = Edit(kind, pairs.get(at), at, [])
            cause = None if at in watched else folder.cause(edit)
            if cause:
                folder.follow(cause, at)
            else:
                folder.record(edit)
    changed = {edit.new for edit in found}
    found += [Edit("reordered", pairs[at], at, []) for at in _reordered(new, pairs) if at not in changed]
    return found + list(_rerouted(old, new, pairs, routes))


def _is_logic(rule: Logic) -> bool:
    return rule.role != "plumbing"


class _Folder:
    """Finds the earlier edit that accounts for a change, so that one edit is reported once."""

    def __init__(
        self, old: Sequence[Logic], new: Sequence[Logic], pairs: dict[int, int], found: list[Edit]
    ) -> None:
        self.old, self.new, self.pairs, self.found = old, new, pairs, found
        self.old_id = {new[at].id: old[before].id for at, before in pairs.items()}
        self.surviving = set(self.old_id.values())
        self.by_id: dict[str, Edit] = {}
        self.by_key: dict[object, Edit] = {}
        self.first_moved: dict[str, Edit] = {}  # by paragraph
        # The latest edit of a decision in each paragraph: it can change the path to anything after it.
        self.decisions = {
            old[e.old].paragraph: e for e in found if e.old is not None and old[e.old].role == "decision"
        }

    def kind(self, at: int) -> Kind | None:
        before, after = self.old[self.pairs[at]], self.new[at]
        if before.mark.own != after.mark.own:
            # Plumbing is marked more coarsely, so a rule that changes its role has not changed for that alone.
            same = _is_logic(before) != _is_logic(after) and before.mark.core == after.mark.core
            return None if same else "changed"
        if before.reachable != after.reachable:
            return "reachable" if after.reachable else "unreachable"
        return "moved" if before.mark.path != after.mark.path else None

    def cause(self, edit: Edit) -> Edit | None:
        assert edit.new is not None
        after = self.new[edit.new]
        if edit.kind == "moved" and edit.old is not None:
            before = self.old[edit.old]
            stayed = (self.old_id.get(after.parent, ""), after.branch) == (before.parent, before.branch)
            rehoused = (after.parent and after.parent not in self.old_id) or (
                before.parent and before.parent not in self.surviving
            )
            if stayed or rehoused:
                # Failing a decision, it was a test in the plumbing: the first rule that it moved stands for it.
                cause = self.by_id.get(after.parent) or self.decisions.get(after.paragraph)
                return cause or self.first_moved.get(after.paragraph) or self._alike(edit)
        return self._alike(edit)

    def record(self, edit: Edit) -> None:
        assert edit.new is not None
        rule = self.new[edit.new]
        self.found.append(edit)
        self.by_id[rule.id] = self.by_key[self._key(edit)] = edit
        if edit.kind == "moved":
            self.first_moved.setdefault(rule.paragraph, edit)
        if rule.role == "decision":
            self.decisions[rule.paragraph] = edit

    def follow(self, cause: Edit, at: int) -> None:
        """What a follower changes in turn is still the one edit."""
        rule = self.new[at]
        cause.followers.append(at)
        self.by_id[rule.id] = cause
        if rule.role == "decision":
            self.decisions.setdefault(rule.paragraph, cause)

    def _alike(self, edit: Edit) -> Edit | None:
        return self.by_key.get(self._key(edit))

    def _key(self, edit: Edit) -> object:
        """Shared by all rules that went dead, and by those of one changed declaration, name or copied line."""
        assert edit.new is not None
        after = self.new[edit.new]
        if edit.kind in ("reachable", "unreachable"):
            return edit.kind
        if edit.kind == "changed" and edit.old is not None:
            before = self.old[edit.old]
            if shared := _declarations(before, after) or _renaming(before, after):
                return shared
        return (edit.kind, after.member, after.member_line, after.mark.about[0]) if after.member else edit.new


def _declarations(before: Logic, after: Logic) -> frozenset[str]:
    """Those that differ, if nothing else does. All that came or went with a copybook count as that copybook."""
    if before.mark.core != after.mark.core or [s[1] for s in before.steps] != [s[1] for s in after.steps]:
        return frozenset()
    was, now = ({basis.logic: basis.member for basis in rule.bases} for rule in (before, after))
    differing = was.keys() ^ now.keys()
    one_sided = differing <= was.keys() or differing <= now.keys()
    return frozenset((one_sided and (was.get(logic) or now.get(logic))) or logic for logic in differing)


def _renaming(before: Logic, after: Logic) -> tuple[str, str] | None:
    """The old and the new name, if one item in place of another is all that the sentence shows."""
    was, now = (_WORD.findall(rule.statement) for rule in (before, after))
    swaps = {words for words in zip(was, now, strict=False) if words[0] != words[1]}
    if len(was) != len(now) or len(swaps) != 1:
        return None
    ((old, new),) = swaps
    return (old, new) if old in before.reads + before.writes and new in after.reads + after.writes else None


def _rerouted(
    old: Sequence[Logic], new: Sequence[Logic], pairs: dict[int, int], routes: Sequence[Rerouted]
) -> Iterator[Edit]:
    """A rule that is new, gone or unreachable on one side has an entry already."""
    live = [(before, at) for at, before in pairs.items() if old[before].reachable and new[at].reachable]
    by_old_id = {old[before].id: (before, at) for before, at in live}
    by_new_id = {new[at].id: (before, at) for before, at in live}
    for route in routes:
        if both := (by_old_id if route.dropped else by_new_id).get(route.site.rule):
            yield Edit("rerouted", *both, [], route)


def _reordered(new: Sequence[Logic], pairs: dict[int, int]) -> Iterator[int]:
    """Rules that now run after one that they used to precede, where one of the two assigns what the other uses."""
    latest: dict[
        tuple[str, str, str, str], int
    ] = {}  # by paragraph, path, use and item: the last old position
    for at, rule in enumerate(new):
        if at not in pairs or not _is_logic(rule):
            continue
        where = rule.paragraph, rule.mark.path
        clashes = [("writes", name) for name in rule.reads + rule.writes] + [
            ("reads", name) for name in rule.writes
        ]
        if any(latest.get((*where, *clash), -1) > pairs[at] for clash in clashes):
            yield at
        for use in [("reads", name) for name in rule.reads] + [("writes", name) for name in rule.writes]:
            latest[*where, *use] = max(latest.get((*where, *use), -1), pairs[at])
