"""A new business decision that no rule claims, outside the domain code: `hidden-rule` and `dto-as-domain`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ruleward.catalog.view import Change
from ruleward.model.findings import Finding, found

if TYPE_CHECKING:
    from ruleward.checks.meaning.changes import Claimed

_FIXTURES = ("fixture", "conftest", "seed", "testdata")
_PLACES = {
    "sql": "SQL",
    "controller": "a controller",
    "view": "a view",
    "mapper": "a mapper",
    "fixture": "a fixture",
    "transport": "a transport type",
}
_SHOWN = 3


def check(change: Change) -> Iterator[Finding]:
    sources = [source for pair in change.files("code", "test") for source in pair if source]
    if not any(
        source.kind == "code" or sign in source.path.lower() for source in sources for sign in _FIXTURES
    ):
        return  # a commit of tests alone pays for none of the imports below
    from ruleward.checks.meaning.changes import claimed_differences

    places: dict[tuple[str, str, str], list[Claimed]] = {}
    for item in claimed_differences(change)[0]:
        difference = item.difference
        if (
            difference.layer in _PLACES
            and difference.standing == "business"
            and difference.after
            and not item.claims
        ):
            places.setdefault((item.spot.path, item.spot.symbol, difference.layer), []).append(item)
    yield from (_hidden(*place, items) for place, items in places.items())


def _hidden(path: str, symbol: str, layer: str, items: Sequence["Claimed"]) -> Finding:
    from ruleward.checks.meaning.evidence import quote_difference, risk_note
    from ruleward.checks.meaning.risks import risks_in

    risks = risks_in(*(risk for item in items for risk in item.difference.risks))
    where = f"`{symbol}`, {'in ' * (layer == 'sql')}{_PLACES[layer]}," if symbol else _PLACES[layer]
    return found(
        "dto-as-domain" if layer == "transport" else "hidden-rule",
        "warning",
        f"{where} makes a business decision that no rule claims{risk_note(risks)}",
        evidence=[quote_difference(item.difference, item.spot) for item in items[:_SHOWN]],
        fix="State the rule in a requirements document and put its id in a comment above this code"
        + ("." if layer == "sql" else ", or move the decision into the domain code."),
        basis=[path, symbol, *(item.difference.after or "" for item in items)],
        confidence=0.7,
    )
