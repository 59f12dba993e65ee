"""Prints the JSON Schema of a file that people write, for an editor to check it as they type."""

import argparse
import sys

from ruleward.repo.facts import load
from ruleward.report.plain import to_json

MODELS = {
    "config": "repo.config_schema:ConfigFile",
    "bindings": "readers.grl.bindings:BindingsFile",
    "glossary": "readers.cobol.glossary:GlossaryFile",
    "semantics": "readers.semantics.schema:SemanticsFile",
    "pack": "readers.pack.schema:PackDocument",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", choices=MODELS, nargs="?", default="config")


def run(args: argparse.Namespace) -> int:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    sys.stdout.write(to_json(dialect | load(MODELS[args.file]).model_json_schema()))
    return 0
