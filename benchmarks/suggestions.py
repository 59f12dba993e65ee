"""How often an `uncovered` finding suggests a test that its authors had tied to the rule.

    python benchmarks/suggestions.py REPOSITORY...

Each repository is copied, and the ids in its tests are hidden. A comment that cites a rule often restates it,
so every comment line with an id is emptied too. Rules that only a file's header cites are left out.
The last column asks each repository for tests of the other repositories' rules, where any suggestion is wrong.
"""

import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ruleward import gate
from ruleward.checks.suggestions import suggest
from ruleward.model.rules import Rule
from ruleward.model.verdict import Catalog

Place = tuple[str, int]

COMMENT = re.compile(r"^([ \t]*(?://|#|/\*\*?|\*(?!/)|\"\"\"))(.*?)((?:\*/|\"\"\")?\s*)$")


def main(folders: list[str]) -> None:
    catalogs = {Path(folder): gate.catalog(gate.Request(folder, cache=False)) for folder in folders}
    total: Counter[str] = Counter()
    print(f"{'repository':20} {'rules':>5} {'suggested':>9} {'first':>6} {'top 3':>6}  foreign")
    for folder, catalog in catalogs.items():
        others = [
            entry.rule for other in catalogs.values() if other is not catalog for entry in other.entries
        ]
        counts = measure(folder, catalog, others)
        total += counts
        show(folder.name, counts)
    show("all", total)


def measure(folder: Path, catalog: Catalog, others: list[Rule]) -> Counter[str]:
    rules: dict[tuple[str, str], list[Rule]] = {}
    truth: dict[tuple[str, str], set[Place]] = {}
    for rule, links, _ in catalog.entries:
        cited = {
            (k.path, k.test.line)
            for k in links
            if k.test.status == "live" and k.via not in ("header", "range")
        }
        if cited:
            rules.setdefault((rule.scope, rule.parent), []).append(rule)
            truth.setdefault((rule.scope, rule.parent), set()).update(cited)
    ids = {
        name.rpartition("/")[2] for e in catalog.entries for name in (e.rule.id, e.rule.parent, *e.scenarios)
    }
    asked = [*rules.values(), *([rule._replace(scope="")] for rule in others)]
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(
            folder, Path(scratch, "copy"), symlinks=True, ignore=shutil.ignore_patterns(".git")
        )
        for path in {link.path for entry in catalog.entries for link in entry.links}:
            (copy / path).write_text(hidden((copy / path).read_text(), ids))
        answers = gate.inspect(
            gate.Request(str(copy), cache=False), lambda change: suggest(change.head, asked)
        )
    counts = Counter(foreign=len(others), wrong=sum(map(bool, answers[len(rules) :])))
    for key, likely in zip(rules, answers, strict=False):
        hits = [(found.path, found.test.line) in truth[key] for found in likely]
        counts.update(rules=1, suggested=int(bool(hits)), first=int(any(hits[:1])), top=int(any(hits)))
    return counts


def hidden(text: str, ids: set[str]) -> str:
    spellings = (
        "[-_.]?".join(re.findall(r"[^\W\d_]+|\d+", name)) for name in sorted(ids, key=len, reverse=True)
    )
    cited = re.compile(rf"(?<![a-z\d])(?:{'|'.join(spellings)})(?!\d)", re.I)
    lines = (COMMENT.sub(r"\1\3", line) if cited.search(line) else line for line in text.split("\n"))
    return cited.sub("x", "\n".join(lines))


def show(name: str, counts: Counter[str]) -> None:
    print(
        f"{name:20} {counts['rules']:5} {counts['suggested']:9} {counts['first']:6} {counts['top']:6}", end=""
    )
    print(f"  {counts['wrong']} of {counts['foreign']}")


if __name__ == "__main__":
    main(sys.argv[1:])
