"""The `ruleward` command: picks a command, and turns every failure into exit code 2."""

import argparse
import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import NoReturn

from ruleward import __version__
from ruleward.model.errors import CannotCheck
from ruleward.report.plain import printable

# Each is a module of this package with `configure(parser)` and `run(args) -> int`.
COMMANDS = {
    "check": "judge the work tree, the index or a commit",
    "rules": "print the catalog",
    "init": "set Ruleward up in a repository",
    "sync": "pin ids in ruleward.lock",
    "ack": "accept a finding that needs review",
    "explain": "show a rule, a category of finding, or why a line is or is not a rule",
    "report": "write the catalog, the gaps and an HTML page",
    "tests": "generate test suites for the rules",
    "scenarios": "generate or lint Gherkin scenarios",
    "grl": "lint GRL, or derive its bindings from Go source",
    "cobol": "profile COBOL programs, or lift their rules",
    "review": "show what a change alters in business meaning",
    "pack": "build or validate Business Semantic Packs",
    "schema": "print the JSON Schema of a file that people write",
    "hook": "entry point of the git hooks",
    "github": "entry point of the GitHub Action",
}


def script() -> NoReturn:
    """The process's entry point. It leaves without freeing the catalog object by object, which only takes time."""
    gc.set_threshold(100_000)
    code = main()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = _run(sys.argv[1:] if argv is None else list(argv))
        sys.stdout.flush()
        return code
    except CannotCheck as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _fail("interrupted")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except OSError as error:
        fix = "Check permissions and free space, then run it again."
        return _fail(str(CannotCheck(error.strerror or str(error), fix, str(error.filename or ""))))
    except Exception as error:
        if os.environ.get("RULEWARD_DEBUG"):
            raise
        fix = "This is a bug in Ruleward. Run it again with RULEWARD_DEBUG=1, and report the output."
        return _fail(str(CannotCheck(f"{type(error).__name__}: {error}", fix)))


def _run(argv: list[str]) -> int:
    name = argv[0] if argv and argv[0] in COMMANDS else _choose(argv)
    command = import_module(f"ruleward.cli.{name}")
    # Given a width, argparse does not import shutil and three compression modules to ask for one.
    formatter = partial(argparse.HelpFormatter, width=100)
    parser = argparse.ArgumentParser(
        f"ruleward {name}", description=command.__doc__, formatter_class=formatter
    )
    command.configure(parser)
    return int(command.run(parser.parse_args(argv[1:])))


def _choose(argv: list[str]) -> str:
    """Handles `--help`, `--version` and unknown commands."""
    parser = argparse.ArgumentParser(prog="ruleward", description=sys.modules["ruleward"].__doc__)
    parser.add_argument("--version", action="version", version=f"ruleward {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return str(parser.parse_args(argv).command)


def _fail(message: str) -> int:
    print("ruleward: could not check:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return 2
