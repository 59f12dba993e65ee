"""What COBOL's stage looks up: copybooks by name, ids that tests cite, and pins whose file has moved."""

import re
from collections.abc import Iterator

from ruleward.catalog.tables import PINS
from ruleward.catalog.view import Row, Table, View, files_of, scoped
from ruleward.model.cobol_logic import id_stem
from ruleward.model.ids import id_key
from ruleward.model.lock import Pin
from ruleward.repo.cobol_members import is_program, member_key
from ruleward.repo.facts import Refused

MEMBERS = Table("cobol-member", str)  # by member key: the paths that a COPY of that name may mean
CITED = Table("cobol-cited", str)  # by the scoped key of an id's stem: the keys of ids that tests may cite
MOVED = Table("cobol-moved", Pin)  # by scoped member key: pins of a program that is no longer at its path
_PROGRAMS = Table("cobol-program", bool)  # by scope: one row for each
_IN_USE = Table("cobol-scope", bool)  # by scope: one row in all, so that one more program reruns no test

_CITATION = r"(?:(?<![A-Za-z])br|B[Rr])[-_]?[A-Za-z0-9][\w-]{3,90}"


def index_file(view: View, path: str) -> Iterator[Row]:
    yield MEMBERS.row(member_key(path), path)
    for source in view.get(files_of("cobol"), path):
        yield _PROGRAMS.row(source.scope, True)


def index_scope(view: View, scope: str) -> Iterator[Row]:
    yield _IN_USE.row(scope, True)


def index_moved(view: View, path: str) -> Iterator[Row]:
    if is_program(path) and not view.source(path):
        key = scoped(view.layout.scope_of(path), member_key(path))
        yield from (MOVED.row(key, pin) for pin in view.get(PINS, path))


def index_citations(view: View, path: str) -> Iterator[Row]:
    """Plumbing joins the catalog only when it is cited, so this has to be known before tests are linked."""
    scope = view.layout.scope_of(path)
    if not view.get(_IN_USE, scope):
        return
    (source,) = view.get(files_of("test"), path) + view.get(files_of("feature"), path)
    try:
        text = view.text(source)
    except Refused:  # the reader of tests says so
        return
    keys: set[str] = set()
    for written in set(re.findall(_CITATION, text)):
        parts = id_key(re.sub("(?<=[a-z])(?=[A-Z])", "-", written)).split("-")
        keys.update(
            "-".join(parts[: at + 1]) for at in range(2, len(parts)) if re.fullmatch(r"\d{3}", parts[at])
        )
    yield from (CITED.row(scoped(scope, id_stem(key)), key) for key in sorted(keys))
