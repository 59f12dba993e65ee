"""Brings a suite's file up to date, and says what became of it."""

import codecs
import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ruleward.generate.suites import javascript, python
from ruleward.generate.suites.cases import PENDING
from ruleward.generate.suites.merge import IMPORTS, Merged, key_of, merge
from ruleward.generate.suites.plan import Suite
from ruleward.model.errors import CannotCheck, Unreadable
from ruleward.readers.common.text import decode
from ruleward.repo.files import read_file


class Draft(NamedTuple):
    suite: Suite
    file: str  # on disk
    merged: Merged
    content: bytes | None  # None when the file is as it should be


def draft(root: str, suite: Suite) -> Draft:
    framework, path = suite.target
    file = os.path.realpath(os.path.join(root, path))
    if not file.startswith(os.path.join(root, "")) or ".git" in os.path.relpath(file, root).lower().split(
        os.sep
    ):
        raise CannotCheck(
            "this leads out of the work tree", "Give a path inside it, with no link on the way.", path
        )
    language = python if framework == "pytest" else javascript
    blocks = {IMPORTS: language.header(framework, suite.imports)}
    blocks |= {key_of(rule_id): language.render(block) for rule_id, block in suite.blocks.items()}
    saved = read_file(file) if os.path.exists(file) else b""
    try:
        old = decode(saved)
        merged = merge(old, blocks, set(map(key_of, suite.known)), language.COMMENT, language.GAP)
    except Unreadable as refusal:
        raise refusal.at(path) from None
    if merged.text.rstrip() == old.rstrip() or not (old or suite.blocks):
        return Draft(suite, file, merged, None)
    text = merged.text.replace("\n", "\r\n") if b"\r\n" in saved else merged.text
    return Draft(
        suite, file, merged, text.encode("utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8")
    )


def account(drafted: Draft, verb: str) -> Iterator[str]:
    suite, fates = drafted.suite, drafted.merged.fates
    framework, path = suite.target
    if not suite.blocks and drafted.content is None:
        yield f"no rule needs a case in {path}"
        return
    tally: Counter[str] = Counter(fate for key, (fate, _) in fates.items() if key != IMPORTS)
    tally["kept as edited"] = tally["edited"] + tally["outdated"] + tally["abandoned"]
    counts = [
        f"{tally[fate]:,} {fate}" for fate in ("added", "updated", "removed", "kept as edited") if tally[fate]
    ]
    what = f"{path} is up to date" if drafted.content is None else f"{verb} {path} for {framework}"
    yield what + (f" (rules: {', '.join(counts)})" if counts else "")
    ids = {key_of(rule_id): rule_id for rule_id in suite.blocks}
    ours = [
        case
        for key, name in ids.items()
        if fates[key][0] not in ("edited", "outdated")
        for case in suite.blocks[name].cases
    ]
    if waiting := sum(not case.call for case in ours):
        yield (
            f"{waiting:,} of {len(ours):,} generated cases are skipped as {PENDING}, and cover nothing. "
            "Fill them in, or say how to call the code under `generate` in ruleward.yaml."
        )
    for key, (fate, line) in fates.items():
        if fate == "outdated":
            yield (
                f"{path}:{line}: {ids[key]} or its config has changed, but its block was edited and is kept. "
                "Bring it up to date and delete the checksum from its first marker, or delete the block for a new one."
            )
        elif fate == "abandoned":
            yield f"{path}:{line}: this block's rule is gone, but the block was edited and is kept."
    if suite.unpinned:
        yield "Some of these ids are generated: run `ruleward sync` to keep each on its rule."
