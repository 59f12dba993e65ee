"""What a step tells the runner, with no token: its log, annotations, summary and outputs."""

import os
import secrets
import sys
from collections.abc import Mapping

from ruleward.report.github import command
from ruleward.report.plain import printable

# Past this, GitHub drops the step's whole summary.
SUMMARY_BYTES = 1024 * 1024


def log(text: str) -> None:
    """Repository text, in which the runner is to obey nothing."""
    resume = secrets.token_hex(16)
    emit(f"{command('stop-commands', resume)}{text.rstrip()}\n{command(resume, '')}")


def progress(message: str) -> None:
    print(f"ruleward: {printable(message)}", file=sys.stderr, flush=True)


def emit(commands: str) -> None:
    print(commands, end="", flush=True)


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(outputs: Mapping[str, object]) -> None:
    end = secrets.token_hex(16)
    lines = (
        f"{name}<<{end}\n{value}\n{end}\n" if {"\n", "\r"} & set(str(value)) else f"{name}={value}\n"
        for name, value in outputs.items()
    )
    _append("GITHUB_OUTPUT", "".join(lines))


def scratch_folder() -> str:
    """A new folder outside the checkout, which the runner removes after the job."""
    from tempfile import mkdtemp

    return mkdtemp(prefix="ruleward-", dir=os.environ.get("RUNNER_TEMP") or None)


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "ab") as file:
            file.write(text.encode(errors="replace"))
