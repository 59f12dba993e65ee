"""The conditions under which a statement is reached, carried down from those around and before it."""

from typing import NamedTuple

from ruleward.model.cobol import Trigger
from ruleward.model.digest import digest
from ruleward.readers.cobol.data import Item
from ruleward.readers.cobol.naming import is_technical
from ruleward.readers.cobol.predicates import (
    Predicate,
    Text,
    Wording,
    atom,
    join,
    join_words,
    negate,
    reworded,
)

_LONGEST = 1200  # past this a condition is named, or deep nesting would take quadratic time and space
_MUCH = 4_000_000  # characters
_SPOKEN = 6
_ITEMS = 40
_NO_EXIT = Text("no earlier check has led elsewhere")


class Path(NamedTuple):
    head: str = ""  # the statement that holds the innermost condition; "" when there is none
    priority: int | None = None
    arm: Text = Text("")
    exact: Text = Text("")
    spoken: tuple[Text, ...] = ()  # the innermost conditions, in words
    unspoken: int = 0
    items: tuple[Item, ...] = ()  # what the innermost conditions test
    digest: str = ""
    words: str = ""

    def trigger(self) -> Trigger | None:
        return Trigger(self.head, self.arm.text, self.priority, self.exact.text) if self.head else None


class Paths:
    """Extends paths, and keeps the conditions that grew too long to repeat."""

    def __init__(self) -> None:
        self.named: dict[str, str] = {}
        self._repeated = 0

    def extend(
        self, path: Path, test: Predicate, head: str, priority: int | None = None, said: bool = True
    ) -> Path:
        spoken = (*path.spoken, self._brief(test.yes.words)) if said else path.spoken
        unspoken = path.unspoken + (len(spoken) > _SPOKEN)
        return Path(
            head,
            priority,
            self._and(path.arm, test.yes.code),
            self._and(path.exact, test.yes.exact),
            spoken[-_SPOKEN:],
            unspoken,
            tuple(dict.fromkeys(path.items + test.items))[-_ITEMS:],
            digest(path.digest, test.yes.exact.text),
            _words(spoken[-_SPOKEN:], unspoken),
        )

    def past(self, path: Path, escape: Predicate) -> Path:
        """After a statement that jumps away under `escape`. The code is exact; the words say what helps."""
        passed = negate(escape)
        if passed.yes.words.joiner:
            passed = reworded(passed, _NO_EXIT.text, "")
        said = passed.yes.words not in path.spoken and not (
            escape.items and all(map(is_technical, escape.items))
        )
        return self.extend(path, passed, path.head or "IF", path.priority, said)

    def shorten(self, test: Predicate) -> Predicate:
        if len(test.yes.exact.text) <= _LONGEST:
            return test
        name = self._name(test.yes.exact.text)
        if len(test.yes.words.text) > _LONGEST // 4:
            return atom(name, f"condition {name} holds", f"condition {name} does not hold")
        yes, no, *_ = atom(name, "", "")
        return Predicate(
            yes._replace(words=test.yes.words), no._replace(words=test.no.words), test.items[:50]
        )

    def _and(self, outer: Text, inner: Text) -> Text:
        # A program that has already repeated a great deal names its conditions sooner.
        longest = _LONGEST if self._repeated < _MUCH else _LONGEST // 4
        parts = [Text(self._name(part.text)) if len(part.text) > longest else part for part in (outer, inner)]
        if not outer.text:
            return parts[1]
        self._repeated += len(parts[0].text)
        return Text(
            " && ".join(f"({part.text})" if part.joiner == "||" else part.text for part in parts), "&&"
        )

    def _brief(self, words: Text) -> Text:
        return words if len(words.text) <= _LONGEST else Text(words.text[:_LONGEST] + " …", "cut")

    def _name(self, text: str) -> str:
        """Named by content, so that no other part of the program bears on the name."""
        name = f"PATH_{digest(text)[:10].upper()}"
        self.named[name] = text
        return name


class Arms:
    """The arms of one EVALUATE or SEARCH. The first that matches wins, so each rules out those before it."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._earlier: list[Predicate] = []
        self._folded: Predicate | None = None  # any of the first `_count` earlier arms
        self._count = 0
        self._subject: str | None = ""  # None once the arms are more than values of one subject
        self._values: set[str] = set()

    def add(self, test: Predicate) -> Predicate:
        """The whole condition for taking this arm. Arms for distinct values need not rule each other out."""
        subject, values = test.choice or (None, frozenset())
        distinct = subject and self._subject in ("", subject) and self._values.isdisjoint(values)
        whole = test
        if self._earlier and not distinct:
            exact = join("&&", [negate(self._any_earlier()), test])
            whole = Predicate(test.yes._replace(exact=exact.yes.exact), exact.no, test.items)
        self._subject = subject if self._subject in ("", subject) else None
        self._values |= values
        self._earlier.append(test)
        return whole

    def default(self, words: str) -> Predicate:
        if not self._earlier:
            return atom("TRUE", words, "never")
        # Sorted, so that moving an arm does not change the default.
        none = negate(self._paths.shorten(join("||", sorted(self._earlier, key=lambda test: test.yes.exact))))
        return none._replace(yes=Wording(none.yes.code, none.yes.exact, Text(words)))

    def _any_earlier(self) -> Predicate:
        fresh = self._earlier[self._count :]
        self._folded = self._paths.shorten(join("||", [self._folded, *fresh] if self._folded else fresh))
        self._count = len(self._earlier)
        return self._folded


def _words(spoken: tuple[Text, ...], unspoken: int) -> str:
    parts = list(dict.fromkeys(spoken))
    if unspoken:
        parts.insert(
            0, Text(f"{unspoken} outer conditions hold" if unspoken > 1 else "an outer condition holds")
        )
    return parts[0].text if len(parts) == 1 else join_words("and", parts).text
