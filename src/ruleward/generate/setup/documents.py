"""Which Markdown files hold rules: those that discovery finds, and those that it misses."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ruleward.catalog.companions import UNREAD
from ruleward.catalog.discovery import is_set_aside
from ruleward.catalog.documents import read_clauses
from ruleward.catalog.tables import STATED, STRAYS
from ruleward.catalog.view import View, files_of, scoped
from ruleward.generate.setup.globs import globs_for_documents
from ruleward.model.documents import Clause
from ruleward.model.ids import id_key
from ruleward.model.source import Source
from ruleward.repo.facts import Refused

_ENOUGH = 3  # rules that make a document of a file that no test points at
# Files that tell people and tools how to work. They say MUST, and not about the product.
_HOUSEKEEPING = frozenset(
    "agents changelog changes claude conduct contributing copilot gemini governance history licence license "
    "notice release releases security skill style styleguide support".split()
)
# Files that restate or plan the requirements. They are offered, and never taken unasked.
_WORKING_NOTES = frozenset(
    "adr adrs architecture backlog contracts decisions design epics notes plan plans quickstart readme "
    "research roadmap sprint tasks todo".split()
)


class Candidate(NamedTuple):
    path: str
    why: str


class Documents(NamedTuple):
    """Paths start at the config's folder."""

    named: tuple[str, ...]  # found by their names, as with no config
    added: tuple[Candidate, ...]
    offered: tuple[Candidate, ...]  # too doubtful to add
    globs: tuple[str, ...]  # empty when the defaults find everything


class _Missed(NamedTuple):
    candidate: Candidate
    sure: bool  # it is a requirements document, whatever else the repository has
    usable: bool  # it will do when there is no other


def find_documents(view: View, scope: str) -> Documents:
    found, others = (
        [source for (source,) in view.scan(files_of(kind)).values() if source.scope == scope]
        for kind in ("document", "markdown")
    )
    named = [source.path.removeprefix(scope) for source in found if not _is_template(view, source)]
    stated = [rule for source in found for rule in view.get(STATED, source.path)]
    missed = list(_missed(view, others, {id_key(rule.author_id) for rule in stated if rule.author_id}))
    added = [m.candidate for m in missed if m.sure] or [
        m.candidate for m in missed if m.usable and not stated
    ]
    wanted = {*named, *(candidate.path for candidate in added)}
    unwanted = {source.path.removeprefix(scope) for source in (*found, *others)} - wanted
    return Documents(
        tuple(named),
        tuple(added),
        tuple(m.candidate for m in missed if m.candidate.path not in wanted),
        tuple(globs_for_documents(wanted, unwanted)) if added else (),
    )


def _is_template(view: View, source: Source) -> bool:
    try:
        return read_clauses(view, source).document.template
    except Refused:  # it stays a document, so that the gate says what is wrong with it
        return False


def _missed(view: View, sources: Sequence[Source], known: Collection[str]) -> Iterator[_Missed]:
    cited, readings = _cited_ids(view), []
    for source in sources:
        path = source.path.removeprefix(source.scope)
        if source.path not in cited and (is_set_aside(path) or _is_housekeeping(path)):
            continue
        try:
            readings.append(read_clauses(view, source))
        except Refused:
            continue
    defined = Counter([*known, *(key for reading in readings for key in _ids(reading.clauses))])
    for source, _, all_clauses, unready, _ in readings:
        clauses = [clause for clause in all_clauses if clause.state != "retired"]
        path = source.path.removeprefix(source.scope)
        if missed := _weigh(path, clauses, cited.get(source.path, {}), known):
            # Ids that other files define too are more often quoted than defined, and would make citations ambiguous.
            shared = 2 * sum(defined[key] > 1 for key in _ids(clauses)) > len(_ids(clauses))
            yield missed._replace(
                sure=missed.sure and not (shared or unready), usable=missed.usable and not unready
            )


def _ids(clauses: Sequence[Clause]) -> set[str]:
    return {id_key(clause.author_id) for clause in clauses if clause.author_id}


def _weigh(
    path: str, clauses: Sequence[Clause], cited: dict[str, str], known: Collection[str]
) -> _Missed | None:
    own = [clause for clause in clauses if clause.author_id and id_key(clause.author_id) not in known]
    fresh = [clause for clause in clauses if not clause.author_id] + own
    firm = [c for c in fresh if c.signal == "keyword" or (c.author_id and c.modal and not c.grouped)]
    words = set(id_key(path).lower().split("-"))
    notes = not _WORKING_NOTES.isdisjoint(words)
    if ids := sorted({cited[key] for clause in own if (key := id_key(clause.author_id or "")) in cited}):
        why = f"tests cite its {', '.join(ids[:3])}{' and more' * bool(ids[3:])}"
        return _Missed(Candidate(path, why), not notes and 2 * len({*own, *firm}) >= len(clauses), True)
    mostly = 2 * len(firm) >= len(clauses)
    if firm and (mostly or (len(firm) >= _ENOUGH and not notes)):
        why = f"MUST, SHALL or an id marks {len(firm)} of its sentences"
        return _Missed(
            Candidate(path, why), mostly and not notes and len(firm) >= _ENOUGH, not notes or mostly
        )
    obligations = sum(clause.modal.startswith("MUST") for clause in fresh)
    if not notes and obligations >= _ENOUGH and 2 * obligations >= len(clauses):
        return _Missed(Candidate(path, f"{obligations} of its sentences are obligations"), False, True)
    return None


def _cited_ids(view: View) -> dict[str, dict[str, str]]:
    """By file that is not read: the key and spelling of each of its ids that a test cites."""
    cited: dict[str, dict[str, str]] = {}
    for strays in view.scan(STRAYS).values():
        for stray in (stray for stray in strays if stray.outcome == "unread"):
            for path, _ in view.get(UNREAD, scoped(stray.source.scope, stray.key)):
                cited.setdefault(path, {})[stray.key] = stray.text if stray.text[0].isupper() else stray.key
    return cited


def _is_housekeeping(path: str) -> bool:
    *folders, name = path.lower().split("/")
    if any(folder in ("skills", ".github") for folder in folders):
        return True
    words = id_key(name.rpartition(".")[0]).lower().split("-")
    # SECURITY.md is housekeeping; docs/security-rules.md is not.
    return words[0] in _HOUSEKEEPING and (not folders or len(words) == 1) and "rules" not in words
