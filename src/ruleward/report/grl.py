"""The output of `ruleward grl check`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ruleward.model.grl import Diagnostic, SetResult
from ruleward.report.plain import printable, to_json

_UNPARSED = ("grl-syntax", "unreadable")


def fails(results: Sequence[SetResult]) -> bool:
    return any(_is_error(diagnostic) for result in results for diagnostic in result.diagnostics)


def render_text(results: Sequence[SetResult], notes: Sequence[str], every_warning: bool) -> str:
    unparsed, errors, warnings = _parts(results)
    blocks = [
        [*_unparsed(unparsed)],
        *map(_error, errors),
        [f"{len(errors) + len(warnings)} diagnostic(s): {len(errors)} error(s), {len(warnings)} warning(s)"]
        if unparsed or errors or warnings or every_warning
        else [],
        [*_warnings(warnings, every_warning)],
    ]
    # What is wrong comes first, in the order in which it matters.
    blocks.insert(len(blocks) if fails(results) else 0, [*_scopes(results)])
    blocks.append([f"note: {note}" for note in notes])
    return "\n".join("".join(f"{printable(line)}\n" for line in block) for block in blocks if block)


def render_json(results: Sequence[SetResult], notes: Sequence[str]) -> str:
    unparsed, errors, warnings = _parts(results)
    scopes = [
        {
            "name": result.set.name,
            "kind": result.set.kind,
            "path": result.set.folder,
            "files": result.paths,
            "rules": result.rules,
            "bindings": result.bindings or None,
            "valid": not fails([result]),
        }
        for result in results
    ]
    return to_json(
        {
            "schemaVersion": "1.0",
            "valid": not fails(results),
            "callsChecked": all(result.bindings for result in results),
            "scopes": scopes,
            "unparsed": [_entry(diagnostic) for diagnostic in unparsed],
            "diagnostics": [_entry(diagnostic) for diagnostic in (*errors, *warnings)],
            "warningsByCall": {call: len(uses) for call, uses in _by_call(warnings)},
            "notes": notes,
        }
    )


def _parts(results: Sequence[SetResult]) -> tuple[list[Diagnostic], list[Diagnostic], list[Diagnostic]]:
    every = [diagnostic for result in results for diagnostic in result.diagnostics]
    unparsed = [each for each in every if each.finding.category in _UNPARSED]
    errors = [each for each in every if _is_error(each) and each.finding.category not in _UNPARSED]
    return unparsed, errors, [each for each in every if not _is_error(each)]


def _scopes(results: Sequence[SetResult]) -> Iterator[str]:
    static = sum(result.set.kind == "static" for result in results)
    failing = sum(fails([result]) for result in results)
    outcome = f"{failing} do(es) not validate" if failing else "they load"
    yield f"rules: {len(results) - static} folder scope(s), {static} static scope(s): {outcome}"
    names = [result.set.name for result in results]
    for result in results:
        name = result.set.name if names.count(result.set.name) == 1 else result.set.folder
        verdict = ": does not validate" if fails([result]) else ""
        name = result.set.name if result.set.kind == "static" else name
        yield f"  {name:<24} {result.set.kind}, {len(result.paths)} rule file(s){verdict}"


def _unparsed(files: list[Diagnostic]) -> Iterator[str]:
    if files:
        yield f"{len(files)} file(s) did not parse at all (excluded below):"
    for finding in (diagnostic.finding for diagnostic in files):
        yield f"  {finding.path}: {finding.finding}"
        if finding.category != "unreadable":
            yield f"      {finding.evidence[0].quote}"
        yield f"    fix: {finding.mitigation}"


def _error(diagnostic: Diagnostic) -> list[str]:
    finding = diagnostic.finding
    return [
        f"{diagnostic.rule}:{finding.line}: error: {finding.finding}",
        f"    {finding.evidence[0].quote}",
        f"  --> {_place(diagnostic)}",
        f"  fix: {finding.mitigation}",
    ]


def _warnings(warnings: list[Diagnostic], each: bool) -> Iterator[str]:
    if warnings:
        yield "Warnings by kind:"
    for call, uses in _by_call(warnings):
        yield f"{len(uses):>7}  {call}"
        yield f"{'':11}{uses[0].finding.finding}"
        if each:
            yield from (f"{'':11}--> {_place(use)}, in {use.rule}" for use in uses)


def _by_call(warnings: list[Diagnostic]) -> list[tuple[str, list[Diagnostic]]]:
    """The most used first."""
    calls = defaultdict(list)
    for warning in warnings:
        calls[warning.call].append(warning)
    return sorted(calls.items(), key=lambda entry: (-len(entry[1]), entry[0]))


def _entry(diagnostic: Diagnostic) -> dict[str, object]:
    finding = diagnostic.finding
    return {
        "category": finding.category,
        "severity": "error" if _is_error(diagnostic) else "warning",
        "path": finding.path,
        "rule": diagnostic.rule or None,
        "line": finding.line,
        "column": diagnostic.column,
        "call": diagnostic.call or None,
        "message": finding.finding,
        "suggestion": diagnostic.suggestion or None,
        "fix": finding.mitigation,
        "source": finding.evidence[0].quote,
    }


def _place(diagnostic: Diagnostic) -> str:
    return f"{diagnostic.finding.path}:{diagnostic.finding.line}:{diagnostic.column}"


def _is_error(diagnostic: Diagnostic) -> bool:
    return diagnostic.finding.severity == "blocker"
