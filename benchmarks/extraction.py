"""Scores the Markdown reader against labelled documents.

usage: python benchmarks/extraction.py [-v] FOLDER...

Each folder holds documents and a labels.json:

    {"name.md": {"rules": [{"lines": [5, 5], "id": "WD-1", "priority": "P0"}], "either": [[9, 12]]}}

Recall pairs each labelled rule with a distinct clause whose lines overlap it. Precision counts distinct
line ranges, and leaves out those that fall only on lines labelled "either". -v lists every error.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from ruleward.readers.prd.document import read_document

SLACK_LINES = 5
READY = 60


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-v", action="store_true", dest="verbose")
    parser.add_argument("folders", nargs="+", type=Path)
    args = parser.parse_args()
    total = Counter()
    for folder in args.folders:
        for name, labels in json.loads((folder / "labels.json").read_text(encoding="utf-8")).items():
            count, errors = score(folder / name, labels)
            total += count
            print("{:44} precision {precision:.2f}  recall {recall:.2f}".format(name, **figures(count)))
            for error in errors if args.verbose else ():
                print(f"  {error}")
    print(", ".join(f"{name} {value:.3f}" for name, value in figures(total).items()))
    print(f"{total['labelled']} labelled rules in {total['documents']} documents; {total['unready']} unready")


def score(path, labels):
    document = read_document(path.read_bytes())
    lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
    clauses = sorted(document.clauses, key=lambda clause: (clause.end_line, clause.line))
    count = Counter(documents=1, found=len(clauses), labelled=len(labels["rules"]))
    count["filtered"] = sum(clause.ambiguous for clause in clauses)
    count["unready"] = document.testability < READY
    errors = list(pair_labels(clauses, labels["rules"], count))
    for span in sorted({(clause.line, clause.end_line) for clause in clauses}):
        if any(overlap(span, label["lines"]) for label in labels["rules"]):
            count["true"] += 1
        elif not any(overlap(span, either) for either in labels["either"]):
            count["false"] += 1
            errors.append(("false", span[0]))
    return count, [f"{what} {line}: {lines[line - 1][:150]}" for what, line in errors]


def pair_labels(clauses, labels, count):
    unpaired = list(clauses)
    for label in sorted(labels, key=lambda rule: rule["lines"][::-1]):
        clause = next((c for c in unpaired if overlap((c.line, c.end_line), label["lines"])), None)
        if clause is None:
            yield "missed", label["lines"][0]
            continue
        unpaired.remove(clause)
        count["recalled"] += 1
        if label.get("id"):
            count["ids"] += 1
            count["ids right"] += clause.author_id == label["id"]
            if clause.author_id != label["id"]:
                yield f"id {clause.author_id}, not {label['id']}", clause.line
        if label.get("priority") or clause.tag:
            count["tags"] += 1
            count["tags right"] += clause.tag == label.get("priority")
            if clause.tag != label.get("priority"):
                yield f"priority {clause.tag}, not {label.get('priority')}", clause.line
        if label.get("polarity"):
            count["polarities"] += 1
            count["polarities right"] += clause.polarity == label["polarity"]


def overlap(found, labelled):
    """Whether a found span meets a labelled one without being far longer."""
    near = found[1] - found[0] <= labelled[1] - labelled[0] + SLACK_LINES
    return found[0] <= labelled[1] and labelled[0] <= found[1] and near


def figures(count):
    def share(part, whole):
        return part / whole if whole else float("nan")

    return {
        "precision": share(count["true"], count["true"] + count["false"]),
        "recall": share(count["recalled"], count["labelled"]),
        "ids": share(count["ids right"], count["ids"]),
        "priorities": share(count["tags right"], count["tags"]),
        "polarities": share(count["polarities right"], count["polarities"]),
        "filtered": share(count["filtered"], count["found"]),
    }


if __name__ == "__main__":
    main()
