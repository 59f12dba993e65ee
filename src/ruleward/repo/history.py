"""History that a shallow clone lacks: fetching commits, finding merge bases, following lines."""

import re
import time
from pathlib import Path

from ruleward.model.errors import CannotCheck

# Commits to add on each try before the whole history is fetched.
_DEEPEN_BY = (32, 256, 2048)
# Seconds before each retry, and what git says when another try may work.
_WAITS = (1, 5)
_PASSING_TROUBLE = (
    "returned error: 5",
    "returned error: 429",
    "rpc failed",
    "early eof",
    "timed out",
    "too slow",
    "connection reset",
    "could not resolve host",
    "failed to connect",
)
_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@", re.M)


class FetchFailed(Exception):
    """Holds git's own last words."""


class History:
    """Fetches add objects and move the shallow boundary. They change no branch, index or file."""

    def __init__(self, folder: str) -> None:
        try:
            from git import Git
        except ImportError:  # GitPython looks for git as it is imported
            raise CannotCheck("git is not installed", "Install git before the checkout.") from None
        self._git = Git(folder)
        self._shallow = Path(folder, self._output("rev-parse", "--git-path", "shallow"))

    def commit(self, name: str) -> str | None:
        """The commit's id, if the clone has it."""
        code, out, _ = self._run("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")
        return None if code else out

    def parents(self, commit: str) -> list[str]:
        """Read from the object itself: at the shallow boundary, `rev-parse` and `log` see none."""
        header = self._output("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]

    def sends_credentials(self, server_url: str) -> bool:
        headers = self._run("config", "--get-urlmatch", "http.extraheader", f"{server_url}/")[1]
        return "authorization:" in headers.lower()

    def need(self, *commits: str) -> None:
        if missing := [commit for commit in commits if not self.commit(commit)]:
            self._fetch(self._depth(), *missing)

    def tip(self, ref: str) -> str:
        """The commit that a ref of `origin` names now."""
        listed = self._ask_origin("ls-remote", "origin", ref).split("\n")
        tips = [line.split()[0] for line in listed if line.endswith(f"\t{ref}")]
        if not tips:
            raise FetchFailed(f"origin has no {ref}")
        self.need(tips[0])
        return tips[0]

    def merge_base(self, one: str, other: str) -> str | None:
        """Deepens until the answer is certain. None if the two share no history."""
        for option in (*(f"--deepen={count}" for count in _DEEPEN_BY), "--unshallow"):
            base = self._run("merge-base", one, other)[1]
            # A nearer ancestor can hide behind a cut in the history that lies above this one.
            above = self._output("rev-list", one, other, *([f"^{base}"] if base else []), "--")
            if self._boundary().isdisjoint(above.split()):
                return base or None
            self._fetch([option], one, other)
        return self._run("merge-base", one, other)[1] or None

    def differences(self, old: str, new: str) -> dict[str, str | None]:
        """Each path of `old` that differs in `new`, with its name there: None when it is gone."""
        fields = iter(self._output("diff-tree", "-r", "-z", "-M", "--name-status", old, new).split("\0"))
        paths: dict[str, str | None] = {}
        for status in filter(None, fields):
            path = next(fields)
            if status != "A":
                paths[path] = next(fields) if status[0] == "R" else None if status == "D" else path
        return paths

    def hunks(self, old: str, new: str) -> list[tuple[int, int, int]]:
        """For two `commit:path` names: each change's first old line, and the lines it drops and adds."""
        options = ("-U0", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--inter-hunk-context=0")
        hunks = []
        for first, dropped, added in _HUNK.findall(self._output("diff", *options, old, new, "--")):
            # A hunk that drops nothing names the line before it.
            hunks.append((int(first) + (dropped == "0"), int(dropped or 1), int(added or 1)))
        return hunks

    def _depth(self) -> list[str]:
        """A depth would make a full clone shallow."""
        return ["--depth=1"] if self._boundary() else []

    def _boundary(self) -> set[str]:
        return set(self._shallow.read_text().split()) if self._shallow.exists() else set()

    def _fetch(self, options: list[str], *commits: str) -> None:
        quiet = ("--quiet", "--no-tags", "--no-recurse-submodules")
        self._ask_origin("-c", "gc.auto=0", "fetch", *quiet, *options, "origin", *commits)

    def _ask_origin(self, *args: str) -> str:
        code, out, err = self._run(*args)
        for wait in _WAITS:
            if code and any(sign in err.lower() for sign in _PASSING_TROUBLE):
                time.sleep(wait)
                code, out, err = self._run(*args)
        if code:
            raise FetchFailed(_last_words(err))
        return out

    def _output(self, *args: str) -> str:
        code, out, err = self._run(*args)
        if code:
            fix = "Check the repository out with git (actions/checkout, with git 2.31 or later) first."
            raise CannotCheck(f"git {args[0]} failed: {_last_words(err)}", fix)
        return out

    def _run(self, *args: str) -> tuple[int, str, str]:
        code, out, err = self._git.execute(
            ["git", *args], with_extended_output=True, with_exceptions=False, stdout_as_string=False
        )
        return code, out.decode("utf-8", "surrogateescape"), err


def _last_words(stderr: str) -> str:
    lines = stderr.strip().split("\n")
    return next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[-1])
