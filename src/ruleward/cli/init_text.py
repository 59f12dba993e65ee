"""What `ruleward init` prints: its proposal and reasons, each file, and what is left to do."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from ruleward.generate.setup.documents import Candidate, Documents
from ruleward.generate.setup.hook import HOOK_FILE
from ruleward.generate.setup.plan import Plan
from ruleward.generate.setup.steps import Step
from ruleward.generate.setup.suites import TestFiles
from ruleward.generate.setup.workflow import PLACEHOLDER
from ruleward.model.findings import Finding
from ruleward.model.lock import LOCK_NAME
from ruleward.pipeline.judgement import NOTHING_IS_P0
from ruleward.repo.config import CONFIG_NAME
from ruleward.report.plain import counted

_SHOWN = 5
_VERBS = {
    "write": ("wrote", "would write"),
    "append": ("added to", "would add to"),
    "keep": ("kept", "would keep"),
    "paste": ("did not change", "would not change"),
}
# Other hook managers, by the file that gives them away, and where `ruleward hook` goes for each.
_MANAGERS = {
    ".husky": "add the line `ruleward hook` to .husky/pre-commit",
    "lefthook.yml": "add `run: ruleward hook` to the pre-commit jobs of lefthook.yml",
    "prek.toml": f"copy the hook from {HOOK_FILE} to prek.toml, and run `prek install`",
}


def proposal(plan: Plan) -> list[str]:
    tally, sections = plan.report.tally, {}
    if found := plan.proposal:
        sections["documents"] = list(_documents(found.documents))
        sections["tests"] = list(_tests(found.tests))
        sections["domain"] = [": ".join(filter(None, (found.config.domain, found.domain_why)))]
    p0 = f", P0 {tally.p0_covered:,} of {tally.p0:,}" if tally.p0 else ""
    sections["rules"] = [f"{tally.covered:,} of {tally.rules:,} covered{p0}"]
    lines = [f"{name * (not n):<11}{line}" for name, body in sections.items() for n, line in enumerate(body)]
    return [*lines, ""]


def step(plan: Plan, done: Step, dry_run: bool) -> list[str]:
    lines = [f"{_VERBS[done.action][dry_run]} {_shown(plan, done.path)}: {done.what}"]
    if plan.loosened and done.path == plan.target.folder + LOCK_NAME:
        lines.append(
            f"{_VERBS['append'][dry_run]} {_shown(plan, done.path)}: an acknowledgement of the new config"
        )
    if done.action == "paste" or (dry_run and done.path.endswith(CONFIG_NAME)):
        lines += [f"    {line}".rstrip() for line in os.fsdecode(done.content).splitlines()]
    return lines


def outlook(plan: Plan, dry_run: bool) -> list[str]:
    paragraphs = [list(_debt(plan)), list(_in_the_way(plan.in_the_way))]
    paragraphs.append([NOTHING_IS_P0] if NOTHING_IS_P0 in plan.report.notes else [])
    if dry_run:
        paragraphs.append(["Nothing was written. Run it again without --dry-run."])
    elif tasks := list(_tasks(plan)):
        paragraphs.append(["Next:", *(f"  {number}. {task}" for number, task in enumerate(tasks, 1))])
    return [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)]


def _documents(found: Documents) -> Iterator[str]:
    if found.named:
        yield f"{counted(len(found.named), 'file')} named like requirements"
        yield from _some([f"  {path}" for path in found.named])
    if found.added:
        yield f"{counted(len(found.added), 'file')} added for what {'they hold' if found.added[1:] else 'it holds'}"
        yield from _candidates(found.added)
    elif found.globs:
        yield f"{', '.join(found.globs)}: as you asked"
    elif not found.named:
        yield "no Markdown file holds rules; GRL and COBOL files are read without being listed"
    if found.offered:
        yield f"{counted(len(found.offered), 'file')} left out; list under `documents` any that holds business rules"
        yield from _candidates(found.offered)


def _tests(found: TestFiles) -> Iterator[str]:
    if found.languages:
        files = sum(number for _, number in found.languages)
        languages = ", ".join(f"{name} {number:,}" for name, number in found.languages)
        yield f"{counted(files, 'file')} named like tests ({languages})"
    if found.added:
        yield f"{counted(len(found.added), 'file')} added for tests that cite a rule"
        yield from _some([f"  {path}" for path in found.added])
    elif not found.languages:
        yield "none found; `ruleward tests` drafts some, and `tests` in ruleward.yaml names unusual ones"


def _candidates(candidates: Sequence[Candidate]) -> list[str]:
    return _some([f"  {path}: {why}" for path, why in candidates])


def _some(lines: list[str]) -> list[str]:
    return lines if len(lines) <= _SHOWN + 1 else [*lines[:_SHOWN], f"  and {len(lines) - _SHOWN:,} more"]


def _debt(plan: Plan) -> Iterator[str]:
    if not plan.in_debt:
        return
    counting = Counter(
        finding.category
        for finding in plan.report.findings
        if finding.category in ("weak", "orphan")
        or (finding.severity in ("blocker", "review") and finding.category != "unpinned-id")
    )
    names = ", ".join(f"{n:,} {name}{' P0' * (name == 'uncovered')}" for name, n in counting.most_common())
    yield f"There is old debt. The findings of `ruleward check` include {names}."
    if plan.proposal:
        yield "So the ratchet is on (`inherited: warn`): old findings are warnings, and only new ones block."
    else:
        yield from (note for note in plan.report.notes if "ratchet" in note)


def _in_the_way(blockers: Sequence[Finding]) -> Iterator[str]:
    if blockers:
        yield "The ratchet lets through only what HEAD has and can be read, so these would block the next commit:"
        yield from _some([f"  {finding.path}:{finding.line}: {finding.finding}" for finding in blockers])
        yield "Fix them, or commit them before you turn the hook on."


def _tasks(plan: Plan) -> Iterator[str]:
    git = plan.target.git
    if not plan.target.base_tree:
        yield "Run `git init`, and then `ruleward init` again for the hook and the workflow."
        return
    for done in plan.steps:
        if done.action == "paste":
            yield f"Paste the text shown above for {_shown(plan, done.path)}."
        if PLACEHOLDER.encode() in done.content:
            yield (
                f"In {_shown(plan, done.path)}, replace `{PLACEHOLDER}` with the GitHub repository that holds "
                "Ruleward. The workflow fails until you do."
            )
    if any(done.path == HOOK_FILE and done.action != "keep" for done in plan.steps):
        yield f"Turn the hook on: {_activation(plan)}."
    if written := [done.path for done in plan.steps if done.action in ("write", "append")]:
        written += [plan.target.folder + LOCK_NAME] * bool(plan.loosened)
        force = "-f " * bool(git.ask("check-ignore", "--", *written))
        paths = shlex.join(_shown(plan, path) for path in dict.fromkeys(written))
        yield f'git add {force}{paths} && git commit -m "Adopt Ruleward"'
        yield "Cite a rule's id in each test that proves it. `ruleward report` shows what is covered."


def _activation(plan: Plan) -> str:
    git = plan.target.git
    for name, advice in _MANAGERS.items():
        if os.path.exists(os.path.join(git.root, name)):
            return advice
    if folder := git.ask("config", "core.hooksPath"):  # pre-commit refuses to install then
        return f"add the line `ruleward hook` to {folder}/pre-commit"
    return "`pre-commit install`, or `prek install`"


def _shown(plan: Plan, path: str) -> str:
    return os.path.relpath(os.path.join(plan.target.git.root, path))
