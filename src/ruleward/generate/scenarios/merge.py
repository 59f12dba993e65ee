"""Writes a feature file again, changing only what nobody has touched."""

import codecs
import os
import re
from collections import Counter

from ruleward.generate.scenarios import render
from ruleward.generate.scenarios.compose import Criteria
from ruleward.model.errors import CannotCheck
from ruleward.model.gherkin import Feature
from ruleward.readers.common.text import decode
from ruleward.readers.gherkin.document import read_feature
from ruleward.repo.files import read_file, write_file


def write_feature(out: str, criteria: Criteria) -> str:
    """Says what it wrote."""
    rule_id, path = criteria.requirement.id, out
    if os.path.isdir(out) or not os.path.splitext(out)[1]:
        path = os.path.join(out, re.sub(r"[^\w.-]+", "-", rule_id).lower() + ".feature")
    elif not out.lower().endswith(".feature"):
        raise CannotCheck(
            "--out writes a feature file", "Name a folder, or a file that ends in .feature.", out
        )
    data = read_file(path) if os.path.exists(path) else b""
    feature = read_feature(data)
    if feature.problems:
        problem = feature.problems[0]
        raise CannotCheck(
            f"it does not parse, and is left as it was: {problem.cause}", problem.fix, path, problem.line
        )
    if feature.language != "en":
        raise CannotCheck("its keywords are not English, and ours are", "Write to another file.", path)
    old = decode(data)
    owner = re.search(rf"^\s*{render.LEDGER}(\S+)", old, re.M)
    if owner and owner[1] != render.tag_of(rule_id):
        # Its title and description would have a live scenario of the one rule count for the other.
        raise CannotCheck(f"it was generated for {owner[1]}", "Give each rule a file of its own.", path)
    if not old.strip():
        write_file(path, render.feature(criteria))
        return f"wrote {path}: {len(criteria.scenarios)} scenarios, all @pending"
    text, counts = _merged(old, feature, rule_id, render.blocks(criteria))
    if read_feature(text.encode()).problems:
        raise CannotCheck(
            "the scenarios cannot be added to it, so it is left as it was", "Write to another file.", path
        )
    if text != old:
        mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        write_file(path, mark + text.replace("\n", "\r\n" if b"\r" in data else "\n").encode())
    tally = ", ".join(f"{count} {what}" for what, count in counts.items())
    return f"{'wrote' if text != old else 'left'} {path}: {tally}"


def _merged(old: str, feature: Feature, rule_id: str, fresh: dict[str, str]) -> tuple[str, Counter[str]]:
    lines = old.split("\n")
    mine = f"{render.LEDGER}{render.tag_of(rule_id)} "
    record = [at for at, line in enumerate(lines) if line.lstrip().startswith(mine)]
    written = dict(
        re.findall(r"\b([a-z]+):([a-z]+)\b", " ".join(lines[at].lstrip()[len(mine) :] for at in record))
    )
    keys = {value: key for key, value in written.items()}
    edits: dict[int, tuple[int, list[str]]] = {at: (at + 1, []) for at in record}
    counts: Counter[str] = Counter()
    present = {render.key_of(scenario.name) for scenario in feature.scenarios}
    for start, end, is_scenario in _spans(lines, feature):
        text = "\n".join(lines[start:end])
        key = keys.get(render.fingerprint(text))
        state = "kept as people left them"
        if key is not None:
            new = fresh.get(key)
            same = new is not None and new.split() == text.split()
            state = "unchanged" if same else "updated" if new else "removed"
            blank = not new and end < len(lines) and not lines[end].strip()
            edits |= {} if same else {start: (end + blank, new.split("\n") if new else [])}
        counts[state] += is_scenario
    # A key that the record has and the file lacks is a scenario that someone deleted or renamed.
    added = [text for key, text in fresh.items() if key not in {*written, *present, "head", "notes"}]
    counts["added"] = len(added)
    result = _applied(lines, edits, feature, [line for text in added for line in ("", *text.split("\n"))])
    notes = [] if "notes" in written else ["", fresh["notes"]]
    body = "\n".join(["\n".join(result).rstrip(), *notes])
    return f"{body}\n\n{render.ledger(rule_id, fresh)}\n", +counts


def _spans(lines: list[str], feature: Feature) -> list[tuple[int, int, bool]]:
    """The first and the after-last line of each scenario, and of each paragraph outside them."""
    spans = [(scenario.start_line - 1, scenario.end_line, True) for scenario in feature.scenarios]
    taken = {at for start, end, _ in spans for at in range(start, end)}
    start = 0
    for at, line in enumerate([*lines, ""]):
        if at in taken or not line.strip() or line.lstrip().startswith(render.LEDGER):
            spans += [(start, at, False)] if at > start else []
            start = at + 1
    return spans


def _applied(
    lines: list[str], edits: dict[int, tuple[int, list[str]]], feature: Feature, added: list[str]
) -> list[str]:
    """New scenarios go after the last one that is under no Rule, whose tags and Background are not theirs."""
    content = [at + 1 for at, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#")]
    rule = next((at for at, line in enumerate(lines) if line.lstrip().startswith("Rule:")), None)
    if rule is not None and any(len(scenario.suite) > 1 for scenario in feature.scenarios):
        content = [at for at in content if at <= rule and not lines[at - 1].lstrip().startswith("@")]
    place = content[-1] if content else len(lines)
    result: list[str] = []
    at = 0
    while at < len(lines):
        end, new = edits.get(at, (at + 1, lines[at : at + 1]))
        result += new
        if at < place <= end:
            result += [*added[1:], ""] if not new and added else added
        at = end
    return result
