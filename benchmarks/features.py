"""Measures the feature reader and the scenario generator on outside data.

usage: python benchmarks/features.py [--testdata DIR] [--suite DIR] [--documents FILE...]

--testdata   `testdata/` of cucumber/gherkin, with `good/` and `bad/`
--suite      a folder of real feature files, such as `features/` of Sylius/Sylius
--documents  requirement documents; scenarios are generated for each of their rules
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from gherkin.parser import Parser

from ruleward.generate.scenarios.compose import compose
from ruleward.generate.scenarios.draft import Statement
from ruleward.generate.scenarios.story import Story, read_story
from ruleward.generate.scenarios.validate import validate
from ruleward.readers.gherkin.feature import read_feature_tests
from ruleward.readers.prd.document import read_document


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--testdata", type=Path)
    parser.add_argument("--suite", type=Path)
    parser.add_argument("--documents", type=Path, nargs="*", default=[])
    args = parser.parse_args()
    for kind in ("good", "bad") if args.testdata else ():
        broken = [
            read_feature_tests(p.read_bytes()).broken_at > 0 for p in args.testdata.glob(f"{kind}/*.feature")
        ]
        print(f"{kind}: {broken.count(kind == 'bad')} of {len(broken)} judged right")
    if args.suite:
        read_suite([path.read_bytes() for path in args.suite.rglob("*.feature")])
    if args.documents:
        generate(args.documents)


def read_suite(files: list[bytes]) -> None:
    start = time.process_time()
    read = [read_feature_tests(data) for data in files]
    middle = time.process_time()
    for data in files:
        Parser().parse(data.decode())
    ratio = (middle - start) / (time.process_time() - middle)
    tests, broken = sum(len(file.tests) for file in read), sum(file.broken_at > 0 for file in read)
    print(
        f"{len(files)} files, {tests} tests, {broken} not parsed; {ratio:.1f} times the bare parser's CPU time"
    )


def generate(paths: list[Path]) -> None:
    rules = {
        c.normalized: c.story for p in paths for c in read_document(p.read_bytes()).clauses if not c.ambiguous
    }
    counts: Counter[str] = Counter()
    for text, story in rules.items():
        criteria = compose(Statement("R", text), read_story(story) or Story(), [])
        counts["pass self-validation"] += not validate(criteria)
        counts["quote a sentence whole"] += any(d.then.startswith("this holds:") for d in criteria.scenarios)
        counts["scenarios"] += len(criteria.scenarios)
        counts["scenarios to confirm"] += sum(bool(draft.question) for draft in criteria.scenarios)
    print(f"{len(rules)} rules:", ", ".join(f"{count} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
