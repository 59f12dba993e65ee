"""Inputs that have no effect: `unread-input`, and `documents` patterns that match nothing."""

import os
import posixpath
from collections.abc import Collection, Iterator

from ruleward.catalog.tables import NAMES, PROBLEMS, report
from ruleward.catalog.view import Row, Table, View, files_of, scoped
from ruleward.model.errors import Problem
from ruleward.model.findings import Evidence, Finding, found
from ruleward.model.ids import bare, family_of, id_key, qualifier
from ruleward.model.settings import Hint
from ruleward.repo.facts import Refused
from ruleward.repo.paths import folder_of, matches

_MATCHED = Table("matched", bool)  # by scoped glob


def match_patterns(view: View, path: str) -> Iterator[Row]:
    scope = view.layout.scope_of(path)
    for glob in view.settings(scope).documents or ():
        if matches(path, [glob]):
            yield _MATCHED.row(scoped(scope, glob), True)


def check_settings(view: View, scope: str) -> Iterator[Row]:
    if view.layout.paths:  # these replace the documents that the settings speak of
        return
    settings = view.settings(scope)
    for glob in settings.documents or ():
        if not view.get(_MATCHED, scoped(scope, glob)):
            fix = "Correct the pattern, which starts at this file's folder, or `git add` the document."
            cause = f"the `documents` pattern `{glob.removeprefix(scope)}` matches no Markdown file"
            yield PROBLEMS.row("", Problem(cause, fix, settings.path))
    for hint in settings.expired:
        fix = "Remove the hint, or give it a later `until` if the reason still holds."
        yield report(_idle_hint(hint, f"the hint for {hint.rule} ended on {hint.until}", fix))
    for hint in settings.hints:
        names = view.get(NAMES, scoped(scope, id_key(bare(hint.rule))))
        wanted = f"-{id_key(qualifier(hint.rule))}-" if qualifier(hint.rule) else ""
        if not any(not name.retired and wanted in f"-{id_key(name.path)}-" for name in names):
            yield report(
                _idle_hint(hint, f"a hint names {hint.rule}, which is no rule", _correct(view, scope, hint))
            )


def check_link(view: View, path: str) -> list[Row]:
    """A link is never followed, which is harmless only if what it names is read in its own right."""
    (link,) = view.get(files_of("link"), path)
    named = view.source(
        posixpath.normpath(posixpath.join(folder_of(path), view.facts.blobs.link_target(link.oid)))
    )
    if not named or named.kind in ("", "link", "markdown"):
        fix = "Put the file itself here; or list its target under `documents`, or this link under `exclude`."
        raise Refused(
            link, "it is a symbolic link to a file that is not read, and links are never followed", fix
        )
    return []


def untracked_inputs(
    view: View, root: str, paths: Collection[str], untracked: Collection[str]
) -> Iterator[Finding]:
    """Inputs that are on this disk, but that the hook and CI will not see."""
    for path in paths:
        if path in untracked or (view.source(path) is None and os.path.isfile(os.path.join(root, path))):
            message = f"{path} is not tracked by git, so commits are judged without it"
            yield _unread(path, 1, path, message, f"Run `git add {path}`, with -f if git ignores it.")


def _correct(view: View, scope: str, hint: Hint) -> str:
    from ruleward.catalog.names import IDS
    from ruleward.readers.common.nearest import nearest

    meant = nearest(hint.rule, view.get(IDS, scoped(scope, family_of(id_key(bare(hint.rule))))), 0)
    return f"Correct the id ({f'the nearest is {meant}' if meant else '`ruleward rules` lists them'}), or remove it."


def _idle_hint(hint: Hint, message: str, fix: str) -> Finding:
    return _unread(hint.path, hint.line, f"{hint.rule}: {hint.priority}", message, fix)


def _unread(path: str, line: int, quote: str, message: str, fix: str) -> Finding:
    evidence = [Evidence(path, line, quote)]
    return found("unread-input", "warning", message, evidence=evidence, fix=fix, basis=[message])
