"""Takes the rules that files state into the catalog: shared ids qualified, duplicates merged, hints applied."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.names import IDS, announce
from ruleward.catalog.pins import joint_meaning
from ruleward.catalog.priority import find_hint, hinted
from ruleward.catalog.qualifiers import DEFINITIONS, Definition, definition_key, first_holder, prefixes_in
from ruleward.catalog.tables import NAMES, RULES, STATED, Name
from ruleward.catalog.view import Row, Table, View, scoped
from ruleward.model.ids import bare, family_of, id_key
from ruleward.model.rules import Rule
from ruleward.model.source import Source


class Saying(NamedTuple):
    """One place that says a sentence. The least of them is the one that duplicates are merged into."""

    draft: bool
    generated: bool
    path: str
    position: int  # in the file's stated rules
    id: str
    parent: str


SAYINGS = Table("saying", Saying)  # by scoped meaning


def declare(source: Source, rules: Sequence[Rule]) -> Iterator[Row]:
    """States all the rules of one file, in its order and with its own ids."""
    families: dict[str, list[str]] = {}
    for position, rule in enumerate(rules):
        rule = rule if rule.scope == source.scope else rule._replace(scope=source.scope)
        yield STATED.row(source.path, rule)
        families.setdefault(rule.parent, []).append(rule.meaning)
        if _merges(rule):
            saying = Saying(
                rule.state == "draft", not rule.author_id, source.path, position, rule.id, rule.parent
            )
            yield SAYINGS.row(scoped(source.scope, rule.meaning), saying)
    for parent, meanings in families.items():
        prose = rules[0].origin == "prose"  # other rules are never merged, however alike
        definition = Definition(source.path, parent, joint_meaning(meanings) if prose else source.path)
        yield DEFINITIONS.row(definition_key(source.scope, parent), definition)
        yield IDS.row(scoped(source.scope, family_of(id_key(bare(parent)))), parent)
    yield from announce(source.scope, families, rules=True)


def publish(view: View, path: str) -> Iterator[Row]:
    stated = view.get(STATED, path)
    scope, prefixes = stated[0].scope, prefixes_in(view, path)
    meanings = {rule.meaning for rule in stated if _merges(rule)}
    sayings = {meaning: sorted(view.get(SAYINGS, scoped(scope, meaning))) for meaning in meanings}
    names: dict[str, dict[tuple[str, str], None]] = {}
    unpinned = set()
    for position, rule in enumerate(stated):
        copies = sayings[rule.meaning] if _merges(rule) else []
        prefix = prefixes.get(rule.parent, "")
        if copies and (copies[0].path, copies[0].position) != (path, position):
            theirs = prefixes_in(view, copies[0].path).get(copies[0].parent, "")
            target = theirs + copies[0].parent, theirs + copies[0].id
        else:
            final = _merged(_placed(view, rule, prefix), [_copy(view, saying) for saying in copies[1:]])
            yield RULES.row(scoped(scope, final.parent), final)
            target = final.parent, final.id
        for name in filter(None, dict.fromkeys((rule.id, rule.item, rule.parent, *rule.aliases))):
            names.setdefault(prefix + name, {})[target] = None
            if not rule.pinned and bare(name) != rule.author_id:
                unpinned.add(prefix + name)
    for name, targets in names.items():
        entry = Name(name, path, tuple(targets), whole=len(targets) > 1, pinned=name not in unpinned)
        yield NAMES.row(scoped(scope, id_key(bare(name))), entry)


def _merges(rule: Rule) -> bool:
    return rule.origin == "prose" and not rule.filtered


def _copy(view: View, saying: Saying) -> Rule:
    rule = view.get(STATED, saying.path)[saying.position]
    return _placed(view, rule, prefixes_in(view, saying.path).get(saying.parent, ""))


def _placed(view: View, rule: Rule, prefix: str) -> Rule:
    """With its qualifier and its hint. A hint on a bare, shared id is for the file that had the id first."""
    own = [name for name in (rule.id, rule.item, rule.parent) if name]
    if hints := view.settings(rule.scope).hints:
        hint = find_hint(hints, [prefix + name for name in own])
        if not hint and prefix and (hint := find_hint(hints, own)):
            holder = first_holder(view, rule.scope, rule.parent)
            hint = None if holder and holder.path != rule.source.path else hint
        if not hint and not prefix:  # a qualifier that is no longer needed still names the rule
            folders = rule.source.path.rpartition(".")[0].split("/")
            hint = find_hint(hints, [f"{folder}/{name}" for name in own for folder in folders])
        rule = hinted(rule, hint) if hint else rule
    if not prefix:
        return rule
    return rule._replace(
        id=prefix + rule.id, parent=prefix + rule.parent, item=rule.item and prefix + rule.item
    )


def _merged(rule: Rule, others: Sequence[Rule]) -> Rule:
    if not others:
        return rule
    gated = [copy for copy in (rule, *others) if copy.state == rule.state]
    if any(
        copy.priority_from == "hint" for copy in gated
    ):  # nobody can be asked to hint a copy with no id too
        gated = [copy for copy in gated if copy.priority_from != "default" or copy.author_id]
    strongest = min(gated, key=lambda copy: copy.priority)
    return rule._replace(
        priority=strongest.priority,
        priority_from=strongest.priority_from,
        priority_why=strongest.priority_why,
        aliases=tuple(dict.fromkeys((*rule.aliases, *(other.id for other in others if other.id != rule.id)))),
        also_at=tuple(other.source for other in others),
    )
