"""Fuzzes one of the parsers that we wrote. It needs `pip install atheris`, and is not part of CI.

usage: python fuzz/run.py TARGET [CORPUS] [libFuzzer options, such as -max_total_time=300]

A parser may refuse its input. Any other exception, or an input that takes seconds, is a bug: libFuzzer saves
it in the corpus folder, and it should become a test.
"""

import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ruleward"]):
    from ruleward.catalog import tokens
    from ruleward.model.errors import Unreadable
    from ruleward.readers.cobol.logic import read_logic
    from ruleward.readers.grl.rules import read_grl
    from ruleward.readers.prd.document import read_document
    from ruleward.readers.prd.sentence import read_requirement
    from ruleward.repo.lock import format_lock, read_lock

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def sentence(data: bytes) -> None:
    text = data.decode(errors="replace")
    read_requirement(text)
    assert all(token.keys for token in (*tokens.in_text(text, {"INV"}), *tokens.in_name(text, {"INV"})))


def lock(data: bytes) -> None:
    read = read_lock(data)
    again = read_lock(format_lock(read).encode())
    assert (set(again.pins), set(again.acknowledgements)) == (set(read.pins), set(read.acknowledgements))


# Each target, and the example files that it starts from.
TARGETS = {
    "sentence": (sentence, "prd.md"),
    "document": (read_document, "*.md"),
    "cobol": (lambda data: read_logic(data, includes={}), "*.cbl"),
    "grl": (read_grl, "*.grl"),
    "lock": (lock, "ruleward.lock"),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTARGET is one of: {', '.join(TARGETS)}")
    name, *options = sys.argv[1:]
    target, seeds = TARGETS[name]
    given = options and not options[0].startswith("-")
    corpus = Path(options.pop(0) if given else tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(sorted(EXAMPLES.rglob(seeds))):
        shutil.copy(seed, corpus / f"seed-{number}")

    def attempt(data: bytes) -> None:
        with contextlib.suppress(Unreadable):
            target(data)

    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", "-timeout=5", *options], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
