"""Plants one fault at a time in pairs of a rule and its tests, and reports the share that the gate catches.

Each run judges a folder with no history, so `stale` and `test-weakened` cannot help: what is counted is what
the tests themselves show. Exits with 1 if a sound pair gets a finding or a share is under its target.
"""

import argparse
import contextlib
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from ruleward import gate

DATA = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
# Each fault: the findings that catch it, and the share to reach.
FAULTS = {
    "delete": ({"uncovered"}, 1.0),
    "skip": ({"uncovered"}, 1.0),
    "empty": ({"uncovered"}, 1.0),
    "invert": ({"contradicted"}, 0.8),
    "tighten the limit": ({"contradicted"}, 0.8),
    "loosen the limit": ({"weak"}, 0.8),
}
# Titles that give nothing away, so that only the values and the assertions count.
TITLES = {"accept": "first case", "reject": "second case"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list every pair whose fault was missed")
    listing = parser.parse_args().misses
    pairs = len(DATA["rules"]) * len(DATA["styles"])
    false = [pair for pair, found in results(None).items() if found]
    print(f"{pairs} pairs: {len(DATA['rules'])} rules in {len(DATA['styles'])} styles")
    print(f"sound pairs with a finding: {len(false)}", *false, sep="\n  ")
    print(f"\n{'fault':<20}{'caught':>14}{'only weak':>11}{'unnoticed':>11}")
    met, notes = not false, []
    for fault, (catches, target) in FAULTS.items():
        missed = {pair: found for pair, found in results(fault).items() if not found & catches}
        share, weak = 1 - len(missed) / pairs, sum("weak" in found for found in missed.values())
        print(f"{fault:<20}{pairs - len(missed):>7}{share:>7.0%}{weak:>11}{len(missed) - weak:>11}")
        met &= share >= target
        by_style = Counter(style for style, _ in missed)
        details = [f"{style}: {call}" for style, call in missed] if listing else []
        notes += [f"\nmissed, {fault}:", *(details or (f"{s}: {n}" for s, n in by_style.items()))] * bool(
            missed
        )
    print(*notes, sep="\n  ")
    return 0 if met else 1


def results(fault):
    """The categories that each pair gets, other than information."""
    found = {}
    for name, style in DATA["styles"].items():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for path, text in files(style, fault).items():
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                Path(path).write_text(text, encoding="utf-8")
            findings = [finding for finding in gate.check().findings if finding.severity != "info"]
        for number, rule in enumerate(DATA["rules"], 1):
            found[name, rule["call"]] = {f.category for f in findings if f.rule in (f"LIM-{number}", None)}
    return found


def files(style, fault):
    written, sentences = {}, []
    for number, rule in enumerate(DATA["rules"], 1):
        limit = rule[{"tighten the limit": "tighter", "loosen the limit": "looser"}.get(fault, "limit")]
        sentences.append(f"- **LIM-{number}** (P0) {fill(rule['says'], limit=limit)}\n")
        names = {
            "id": f"LIM-{number}",
            **spellings("call", rule["call"]),
            **spellings("param", rule["param"]),
        }
        if fault != "delete":
            written[fill(style["path"], **names)] = fill(test_file(style, rule, fault), **names)
    return {**written, "docs/prd.md": "# Limits\n\n" + "".join(sentences)}


def test_file(style, rule, fault):
    cases = []
    for side, value in (("accept", rule["allowed"]), ("reject", rule["forbidden"])):
        check = style["accept" if fault == "invert" else side]
        if "case" in style:
            check = fill(style["case"], body=style.get("empty", "") if fault == "empty" else check)
        cases.append(fill(check, value=value, title=TITLES[side], **spellings("title", TITLES[side])))
    body = style.get("empty", "") if fault == "empty" else style.get("body", "")
    return fill(fill(style["file"], cases="".join(cases)), body=body, skip=style["skip"] * (fault == "skip"))


def spellings(key, phrase):
    pascal = phrase.title().replace(" ", "")
    return {
        f"snake_{key}": phrase.replace(" ", "_"),
        f"camel{key.title()}": pascal[0].lower() + pascal[1:],
        f"Pascal{key.title()}": pascal,
    }


def fill(template, **values):
    return re.sub(r"%(\w+)%", lambda match: str(values.get(match[1], match[0])), template)


if __name__ == "__main__":
    sys.exit(main())
