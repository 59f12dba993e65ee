"""Citations that link nothing: `orphan`, `ambiguous-citation`, and `unread-input` for ids in unread files."""

from collections.abc import Iterator, Sequence

from ruleward.catalog.companions import UNREAD
from ruleward.catalog.names import IDS
from ruleward.catalog.tables import STRAYS, Stray, report
from ruleward.catalog.view import Row, Table, View, scoped
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.ids import family_of, id_key, natural
from ruleward.readers.common.nearest import nearest

_CITING_UNREAD = Table("citing-unread", Stray)  # by scoped family of ids


def check_strays(view: View, path: str) -> Iterator[Row]:
    strays = view.get(STRAYS, path)
    if ambiguous := [stray for stray in strays if stray.outcome == "ambiguous"]:
        yield report(_ambiguous(ambiguous))
    for stray in strays:
        # With PATHs on the command line, the rest of the catalog is left unread on purpose.
        if stray.outcome == "orphan" and not (view.layout.paths and stray.key.startswith("BR-")):
            yield report(_orphan(view, stray))
        elif stray.outcome == "unread" and not view.layout.paths:
            yield _CITING_UNREAD.row(scoped(stray.source.scope, family_of(stray.key)), stray)


def check_unread_ids(view: View, key: str) -> Iterator[Row]:
    """One finding for a family of ids, however many tests cite it and files define it."""
    strays = view.get(_CITING_UNREAD, key)
    stray, scope = strays[0], strays[0].source.scope
    places = [
        place
        for cited in dict.fromkeys(s.key for s in strays)
        for place in view.get(UNREAD, scoped(scope, cited))
    ]
    (path, line), more = places[0], len(dict(places)) - 1
    others = (
        f"; {more} more such {'file defines' if more == 1 else 'files define'} ids of this kind"
        if more
        else ""
    )
    yield report(
        found(
            "unread-input",
            "warning",
            f"tests cite {stray.text} from {path}, which is not read as a document{others}",
            evidence=[Evidence(path, line, stray.text), _quote(stray)],
            fix=f"Add {path.removeprefix(stray.source.scope)} to `documents` in ruleward.yaml, "
            "or to `exclude` if it holds no rules.",
            basis=[key],
        )
    )


def _orphan(view: View, stray: Stray) -> Finding:
    source = stray.source
    known = view.get(IDS, scoped(source.scope, family_of(stray.key)))
    meant = _nearest_id(stray, known)
    state = f"which was retired from {stray.names[0].path}" if stray.names else "which no document defines"
    instead = (
        f"Cite the rule that was meant (the nearest is {meant})" if meant else "Cite the rule that was meant"
    )
    return found(
        "orphan",
        "warning",
        f"a test cites {stray.text}, {state}",
        rule=stray.text if stray.text[:1].isupper() else stray.key,
        evidence=[_quote(stray)],
        fix=f"{instead}, or remove the citation if the rule is gone.",
        basis=(source.path, source.oid, stray.key),
    )


def _nearest_id(stray: Stray, known: Sequence[str]) -> str | None:
    """One that differs only in its zeros, else the likest in spelling."""
    padded = natural(stray.key)
    return next((name for name in known if natural(id_key(name)) == padded), None) or nearest(
        stray.text, known, 0
    )


def _ambiguous(strays: Sequence[Stray]) -> Finding:
    first, source = strays[0], strays[0].source
    choices = [name.id for name in first.names]
    shown = ", ".join(choices[:4]) + (f" and {len(choices) - 4} more" if choices[4:] else "")
    others = f"; so do {len(strays) - 1} more ids in this file" if strays[1:] else ""
    return found(
        "ambiguous-citation",
        "warning",
        f"{first.text} fits {len(choices)} rules and covers none: {shown}{others}",
        evidence=map(_quote, strays[:3]),
        fix=f"Cite it in full, as in {choices[0]}, or name the document once in a comment at the top of the file.",
        basis=(source.path, source.oid),
    )


def _quote(stray: Stray) -> Evidence:
    return Evidence(stray.source.path, stray.line, stray.quote, mark=stray.text)
