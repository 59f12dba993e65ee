"""`ruleward pack build`."""

import argparse
import os
import sys

from ruleward import gate
from ruleward.catalog.semantics import rules_called
from ruleward.catalog.view import Change
from ruleward.cli.options import change_request
from ruleward.generate.pack.build import Built, build_pack
from ruleward.generate.pack.evidence import Json
from ruleward.generate.pack.task import Given, Task, select
from ruleward.model.errors import CannotCheck
from ruleward.model.pack import format_of
from ruleward.pipeline.results import NOTHING_JOINED, outcomes_of
from ruleward.repo.files import write_file
from ruleward.repo.on_disk import home_of, shown
from ruleward.repo.timestamp import timestamp
from ruleward.report.plain import counted, printable, to_json

_FOLDER = os.path.join(".ruleward", "packs")


def build(args: argparse.Namespace) -> int:
    request = change_request(args)
    request = request._replace(work_tree=not request.judges_change, junit=tuple(args.junit))
    reviews = dict(map(_review, args.reviewed))
    given = Given(timestamp(commit=request.head), args.intent.strip(), reviews, lambda path, test: "not run")

    def work(change: Change) -> tuple[Built | None, list[str]]:
        task, known = select(change), given
        _require_reviewed_rules(task, given)
        warnings = list(task.unread)
        if request.junit:
            outcomes = outcomes_of(request, change.head)
            known = given._replace(result=outcomes.result)
            warnings += [] if outcomes.joined else [NOTHING_JOINED]
        return build_pack(task, known) if task.has_meaning else None, warnings

    built, problems = gate.inspect(request, work)
    for problem in problems:
        print(printable(f"warning: {problem}"), file=sys.stderr)
    paths = _write(built, args.out) if built else (None, None)
    if args.format == "json":
        sys.stdout.write(to_json({"schemaVersion": "1.0", "pack": paths[0], "controlRecord": paths[1]}))
    elif built:
        print(
            printable(f"wrote {paths[0]}: {_contents(built.pack)}"), printable(f"wrote {paths[1]}"), sep="\n"
        )
    else:
        print("The change has no business meaning that Ruleward can see, so no pack was written.")
    return 0


def _review(option: str) -> tuple[str, str]:
    rule, _, reference = (part.strip() for part in option.partition("="))
    if not rule or not reference:
        fix = "Give the rule's id and where its owner approved, as in `--reviewed PAY-1='pull request 12'`."
        raise CannotCheck(f"--reviewed {option} is not ID=REF", fix)
    return rule, reference


def _require_reviewed_rules(task: Task, given: Given) -> None:
    rules = [*(item.rule for item in task.touched), *task.guards]
    for name in given.reviews:
        if not any(rule in rules_called(task.change.head, rule.scope, name) for rule in rules):
            ids = ", ".join(rule.id for rule in rules[:20])
            fix = f"Name one of: {ids}." if ids else "Leave the option out: the change touches no rule."
            raise CannotCheck(f"--reviewed names {name}, which is not a rule of this change", fix)


def _write(built: Built, out: str | None) -> tuple[str, str]:
    if out and out.lower().endswith((".json", ".yaml", ".yml")):
        path = out
    else:
        path = os.path.join(out or _default_folder(), f"{built.pack['pack_id']}.bsp.json")
    stem, ending = os.path.splitext(path)
    control = f"{stem.removesuffix('.bsp')}.control{ending}"
    for name, key, body in (
        (path, "business_semantic_pack", built.pack),
        (control, "business_semantic_control_record", built.control_record),
    ):
        write_file(name, to_json({key: body}) if format_of(name) == "json" else _to_yaml({key: body}))
    return shown(os.path.abspath(path)), shown(os.path.abspath(control))


def _default_folder() -> str:
    home = home_of(os.getcwd())
    folder = os.path.join(home.root, os.path.dirname(home.settings.path), _FOLDER)
    if os.path.realpath(folder) != os.path.abspath(folder):
        fix = "Replace the link with a folder, or choose one with --out."
        raise CannotCheck("a symbolic link is on its path, and none is followed", fix, shown(folder))
    return folder


def _to_yaml(value: Json) -> str:
    import json

    import yaml

    # Through JSON, so that a list that stands twice is written twice and not as an alias.
    return yaml.safe_dump(json.loads(json.dumps(value)), sort_keys=False, allow_unicode=True, width=110)


def _contents(pack: Json) -> str:
    claims = pack["validation_map"]
    mapped = sum(claim["status"] == "mapped" for claim in claims)
    return (
        f"{counted(len(pack['business_rules']), 'rule')}, {counted(len(pack['workflows']), 'workflow')}; "
        f"a test result or a review bears out {mapped} of {counted(len(claims), 'claim')}"
    )
