"""Judge the change that started a GitHub Actions run, and show the verdict there.

The event comes from the runner's variables, and the token from GITHUB_TOKEN.
"""

import argparse
import os

from ruleward.github.action import Inputs, run_action
from ruleward.github.announce import Channels

_SWITCH = ("true", "false")


def configure(parser: argparse.ArgumentParser) -> None:
    def choice(flag: str, choices: tuple[str, ...], about: str) -> None:
        # A workflow passes an unset variable as an empty input.
        parser.add_argument(
            flag,
            choices=choices,
            default=choices[0],
            type=lambda word: word.strip().lower().replace("_", "-") or choices[0],
            help=f"{about} (default: %(default)s)",
        )

    choice("--fail-on", ("blocked", "needs-revision"), "the mildest verdict that fails the job")
    parser.add_argument(
        "--working-directory", default=".", metavar="DIR", help="the checkout, or a part of it"
    )
    parser.add_argument(
        "--junit", action="append", default=[], metavar="GLOB", help="JUnit XML results; one pattern a line"
    )
    parser.add_argument("--sarif", default="", metavar="FILE", help="also write the findings there as SARIF")
    choice(
        "--comment", (*_SWITCH, "quiet"), "keep a comment on the pull request; quiet: only if there is news"
    )
    choice("--status", _SWITCH, "post a commit status")
    choice("--check-run", _SWITCH, "post the annotations through a check run")
    choice("--cache", _SWITCH, "start from the default branch's cache")


def run(args: argparse.Namespace) -> int:
    return run_action(
        Inputs(
            token=os.environ.get("GITHUB_TOKEN", "").strip(),
            fail_on=args.fail_on,
            folder=args.working_directory.strip() or ".",
            junit=tuple(line.strip() for value in args.junit for line in value.splitlines() if line.strip()),
            sarif=args.sarif.strip(),
            cache=args.cache == "true",
            channels=Channels(args.status == "true", args.check_run == "true", args.comment),
        )
    )
