"""A PERFORM that was dropped or added outside any decision: no rule's text changes, but what runs does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleward.model.cobol_logic import Flow, Performed


class Rerouted(NamedTuple):
    site: Performed  # in the base if it was dropped, else in the head
    dropped: bool
    times: int  # how often the caller now performs the target


def rerouted(old: Flow, new: Flow) -> Iterator[Rerouted]:
    """Moving a PERFORM elsewhere keeps its target's count, and a renamed paragraph is on one side only."""
    kept = set(old.paragraphs) & set(new.paragraphs)
    now = _by_route(new.performs)
    for more, fewer in ((old, new), (new, old)):
        surplus = _by_target(more.performs) - _by_target(fewer.performs)
        routes = _by_route(more.performs) - _by_route(fewer.performs)
        lines = set()  # a THRU is one edit, however many paragraphs it spans
        for site in more.performs:
            route = site.caller, site.target
            if not site.decided and surplus[site.target] and route in routes and kept.issuperset(route):
                del routes[route]
                if site.line not in lines:
                    lines.add(site.line)
                    yield Rerouted(site, more is old, now[route])


def _by_target(sites: Sequence[Performed]) -> Counter[str]:
    return Counter(site.target for site in sites)


def _by_route(sites: Sequence[Performed]) -> Counter[tuple[str, str]]:
    return Counter((site.caller, site.target) for site in sites if not site.decided)
