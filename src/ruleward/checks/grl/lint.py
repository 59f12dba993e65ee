"""The diagnostics of one GRL file."""

from collections import Counter
from collections.abc import Iterator

from ruleward.checks.grl.calls import Surroundings, faulty_sites
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.model.findings import Evidence, found
from ruleward.model.grl import Diagnostic, Fault, GrlFile, GrlRule, rule_id
from ruleward.model.settings import Settings
from ruleward.model.source import Source
from ruleward.readers.grl.lexer import Lines


def lint_file(source: Source, file: GrlFile, around: Surroundings) -> list[Diagnostic]:
    """A file that does not load gets one diagnostic, and its calls are not checked."""
    if file.fault:
        return [_syntax(source, file.fault)]
    firsts = ((rule, around.siblings.first_use(rule.name)) for rule in file.rules)
    if reused := [(rule, first) for rule, first in firsts if first and first.path != source.path]:
        return [_reused(source, *reused[0], others=len(reused) - 1)]
    if not (around.deep or around.types.facts):
        return []
    return [diagnostic for rule in file.rules for diagnostic in _calls(source, rule, around)]


def unreadable_file(source: Source, refusal: Unreadable) -> Diagnostic:
    message = f"line {refusal.line}: {refusal.cause}" if refusal.line else refusal.cause
    evidence = [Evidence(source.path, refusal.line or 1, refusal.cause)]
    return Diagnostic(
        found("unreadable", "blocker", message, evidence=evidence, fix=refusal.fix, basis=()), 1
    )


def unchecked_note(deep: bool, folder: str = "") -> str:
    calls = "calls on facts" if deep else "calls"
    return (
        f"GRL {calls} were not checked{f' in {folder}' if folder else ''}, as there are no bindings. "
        "Derive them with `ruleward grl bindings`, and name the file as `grl.bindings` in ruleward.yaml."
    )


def missing_bindings(settings: Settings) -> CannotCheck:
    cause = f"`grl.bindings` names {settings.grl.bindings}, which is not a file of this repository"
    fix = "Correct the path, or write the file with `ruleward grl bindings` and `git add` it."
    return CannotCheck(cause, fix, settings.path)


def _syntax(source: Source, fault: Fault) -> Diagnostic:
    finding = found(
        "grl-syntax",
        "blocker",
        f"line {fault.line}, column {fault.column}: {fault.cause}",
        evidence=[Evidence(source.path, fault.line, fault.quote, fault.mark)],
        fix=fault.fix,
        basis=(source.path, source.oid),
    )
    return Diagnostic(finding, fault.column, fault.rule)


def _reused(source: Source, rule: GrlRule, first: Evidence, others: int) -> Diagnostic:
    more = f", and so are {others:,} more of this file's names" if others else ""
    finding = found(
        "grl-syntax",
        "blocker",
        f"the rule name {rule.name} is already used in this set, in {first.path}{more}",
        evidence=[
            rule.heading(source.path)._replace(note="used again"),
            first._replace(note="first used here"),
        ],
        fix="Rename one of the two or, if the files never load together, part them under `grl.sets`.",
        basis=(source.path, source.oid, first.path, rule.name),
        rule=rule_id(rule.name),
    )
    return Diagnostic(finding, rule.column, rule.name)


def _calls(source: Source, rule: GrlRule, around: Surroundings) -> Iterator[Diagnostic]:
    sites = faulty_sites(rule, around)
    if not sites:
        return
    lines, seen = Lines(rule.text), Counter[str]()
    for step, call, problem in sites:
        line, column = lines.place(step.offset)
        seen[problem.message] += 1
        finding = found(
            problem.category,
            "warning" if problem.category == "deprecated-call" else "blocker",
            problem.message,
            evidence=[Evidence(source.path, rule.line + line - 1, lines.quote(step.offset), step.name)],
            fix=problem.fix,
            basis=(source.path, rule.meaning, problem.message, str(seen[problem.message])),
            rule=rule_id(rule.name),
            why=problem.why,
        )
        column += rule.column - 1 if line == 1 else 0
        yield Diagnostic(finding, column, rule.name, call, problem.suggestion)
