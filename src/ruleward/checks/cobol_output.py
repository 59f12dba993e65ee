"""V1 to V8: checks on the rules of a program as they are about to be written."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ruleward.model.cobol import PAGE_LINES, Ranges

Document = dict[str, Any]

_KEYS = ("schemaVersion", "source", "summary", "rules", "programExit", "warnings", "chaining")
_ID = re.compile(r"BR-[A-Z0-9-]+-\d{3}")


def hard_faults(document: Document, ranges: Ranges, hashes: Collection[str]) -> Iterator[str]:
    """V1 to V3, any of which stops the command. `hashes` are the profile's and the file's."""
    if missing := [key for key in _KEYS if key not in document]:
        yield f"V1: the catalog lacks {', '.join(missing)}"
        return
    seen = set()
    for rule in document["rules"]:
        name, paragraph, first, last = rule["id"], rule["paragraph"], rule["startLine"], rule["endLine"]
        if name in seen or not _ID.fullmatch(name):
            yield f"V2: the id {name} is repeated or malformed"
        elif paragraph not in ranges:
            yield f"V2: paragraph {paragraph}, which holds {name}, is not in the profile"
        elif not any(start <= first <= last <= end for start, end in ranges[paragraph]):
            yield f"V2: {name} is on lines {first}-{last}, outside the profile's range for {paragraph}"
        seen.add(name)
    if any(each != document["source"]["sourceSha256"] for each in hashes):
        yield "V3: the catalog, the profile and the file do not have the same SHA-256"


def soft_faults(document: Document, defaults: Sequence[str]) -> Iterator[str]:
    """V4 to V7, as warnings. `defaults` are the groups whose source has a WHEN OTHER."""
    rules, warned = document["rules"], set(document["warnings"])
    arms: Counter[str] = Counter()
    for rule in rules:
        for item in (*rule["dataItems"]["reads"], *rule["dataItems"]["writes"]):
            if not item["pic"] and f"W-FIELD-UNRESOLVED:{item['name']}" not in warned:
                yield f"W-V4:{item['name']}"
        arm = "" if rule["trigger"] == "ALWAYS" else rule["trigger"]["arm"]
        needed = {"CALCULATION": rule["expression"], "BRANCHING": arm, "VALIDATION": arm}
        if not needed.get(rule["type"], True):
            yield f"W-V5:{rule['id']}"
        arms[rule["groupId"]] += arm == "DEFAULT"
    summary = document["summary"]
    if summary["ruleCount"] != len(rules) or Counter(summary["byType"]) != Counter(
        rule["type"] for rule in rules
    ):
        yield "W-V6"
    expected = Counter(set(defaults))
    yield from (f"W-V7:{group}" for group in (arms - expected) + (expected - arms))


def page_faults(page: str, json_path: str) -> Iterator[str]:
    """V8."""
    if page.count("\n") > PAGE_LINES or json_path not in page.partition("\n")[0]:
        yield "W-V8"
