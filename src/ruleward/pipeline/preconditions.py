"""What a run covers, and what must hold before it can give a verdict. Each failure is exit code 2."""

from collections.abc import Sequence

from ruleward.catalog.tables import FINDINGS, PROBLEMS
from ruleward.catalog.tally import is_empty
from ruleward.catalog.view import FILES, View
from ruleward.checks import verdict
from ruleward.model.categories import CATEGORIES
from ruleward.model.errors import CannotCheck
from ruleward.model.findings import Finding
from ruleward.pipeline.advance import is_rule_source
from ruleward.pipeline.request import Target


def scopes_in(view: View, target: Target) -> list[str]:
    """The part that the command was run in, and the parts below it."""
    part = view.layout.scope_of(target.folder)
    return sorted(scope for scope, _ in view.layout.scopes if scope.startswith(part))


def findings_of(view: View) -> list[Finding]:
    return [finding for category in CATEGORIES for finding in view.get(FINDINGS, category)]


def raise_problems(view: View, target: Target) -> None:
    part = view.layout.scope_of(target.folder)
    for problem in (*view.layout.problems, *view.get(PROBLEMS, "")):
        if problem.path.startswith(part) or problem.scope.startswith(part) or not problem.path:
            raise CannotCheck(problem.cause, problem.fix, problem.path, problem.line)


def require_catalog(view: View, target: Target, findings: Sequence[Finding]) -> None:
    """Nothing to check is never a pass."""
    raise_problems(view, target)
    if target.paths:
        _require_paths(view, target.paths)
    scopes = scopes_in(view, target)
    blocked = {view.layout.scope_of(finding.path) for finding in findings if finding.severity == "blocker"}
    empty = [scope for scope in scopes if scope not in blocked and is_empty(view, scope)]
    # A config that has parts below it may only be there to hold them.
    leaves = [
        scope for scope in empty if not any(other != scope and other.startswith(scope) for other in scopes)
    ]
    if empty == scopes or (leaves and not target.paths):
        raise _empty_catalog(view, leaves[0])


def require_something_to_gate(view: View, scopes: Sequence[str], findings: Sequence[Finding]) -> None:
    nothing = all(is_empty(view, scope, but_for_filtered=True) for scope in scopes)
    if nothing and findings and not any(finding.severity in ("blocker", "review") for finding in findings):
        vague = verdict.in_order(findings)[-1]
        fix = "Reword them so that a test can check them; `ruleward rules` says how."
        raise CannotCheck("every rule that was found is too vague to gate", fix, vague.path, vague.line)


def _require_paths(view: View, paths: Sequence[str]) -> None:
    read = [path for path, (source,) in view.scan(FILES).items() if is_rule_source(source)]
    for path in paths:
        if not any(found == path or found.startswith(f"{path}/") or not path for found in read):
            cause = (
                "it is not a file of rules" if view.source(path) else "there is no file of rules at this path"
            )
            raise CannotCheck(
                cause, "Name a Markdown, GRL or COBOL file, or a folder that holds some.", path or "."
            )


def _empty_catalog(view: View, scope: str) -> CannotCheck:
    read = [
        path for path, (file,) in view.scan(FILES).items() if is_rule_source(file) and file.scope == scope
    ]
    if read:
        more = f" or the {len(read) - 1} other rule sources" if read[1:] else ""
        fix = "State one as in `- (P0) The system MUST ...`. `ruleward explain PATH:LINE` says why a line is not taken."
        return CannotCheck(
            f"no rules were found in {read[0]}{more}", f"{fix} `ruleward init` looks for more."
        )
    fix = "Run `ruleward init`, or name your requirements under `documents` in ruleward.yaml, and `git add` them."
    return CannotCheck(
        "no requirements document, GRL file or COBOL program was found", fix, view.settings(scope).path
    )
