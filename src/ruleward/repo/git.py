"""Git plumbing. It runs with the caller's GIT_* variables, which say which index a hook is judging."""

import os
import subprocess
from typing import NamedTuple

from ruleward.model.errors import Breakdown, CannotCheck
from ruleward.repo.roots import git_top

_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}
_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


class Git(NamedTuple):
    root: str
    common_dir: str = ""  # shared by linked work trees
    object_format: str = "sha1"
    head_tree: str = ""  # "" before the first commit

    @property
    def empty_tree(self) -> str:
        return _EMPTY_TREES[self.object_format]

    def run(self, *args: str) -> bytes:
        code, out, err = self.attempt(*args)
        if code:
            raise failure(args[0], err, self.root)
        return out

    def ask(self, *args: str) -> str | None:
        """The answer to a question that git may refuse, such as whether a name is a commit."""
        code, out, _ = self.attempt(*args)
        return None if code else os.fsdecode(out).strip()

    def attempt(self, *args: str) -> tuple[int, bytes, bytes]:
        process = self.start(*args)
        out, err = process.communicate()
        return process.returncode, out, err

    def start(self, *args: str) -> "subprocess.Popen[bytes]":
        # Without optional locks git never refreshes the index behind our back.
        env = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *args], cwd=self.root, env=env, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            raise Breakdown(f"cannot run git: {error.strerror}", "Install git, and put it on PATH.") from None

    def find_commit(self, name: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def commit(self, name: str) -> str:
        if commit := self.find_commit(name):
            return commit
        raise CannotCheck(
            f"git knows no commit `{name}`",
            "Check the name, or fetch it first (`git fetch origin BRANCH`, then `--base origin/BRANCH`).",
        )

    def tree(self, commit: str) -> str:
        return self.run("rev-parse", "--verify", f"{commit}^{{tree}}").decode().strip()

    def merge_base(self, base: str, head: str) -> str:
        if commit := self.ask("merge-base", self.commit(base), self.commit(head)):
            return commit
        raise CannotCheck(
            f"`{base}` and `{head}` share no commit in this clone",
            "If it is shallow, run `git fetch --unshallow`; otherwise name another base.",
        )

    def default_branch(self) -> str | None:
        return next((name for name in _DEFAULT_BRANCHES if self.find_commit(name)), None)


def find_repository(folder: str) -> Git | None:
    """None outside git. A repository that git refuses is an error, never a plain folder."""
    folder = os.path.realpath(folder)
    if not os.path.isdir(folder):
        raise CannotCheck("there is no such folder", "Check the path.", folder)
    top = git_top(folder)
    if top is None and "GIT_DIR" not in os.environ:
        return None
    # Git gives the hooks of a linked work tree an absolute GIT_DIR, and then takes any folder for the top.
    if top and os.path.isabs(os.environ.get("GIT_DIR", "")):
        folder = top
    questions = (
        "--show-object-format",
        "--show-cdup",
        "--git-common-dir",
        "--quiet",
        "--verify",
        "HEAD^{tree}",
    )
    code, out, err = Git(folder).attempt("rev-parse", *questions)
    if code > 1 or code < 0 or out.count(b"\n") < 3:
        raise failure("rev-parse", err or b"this folder is not in a work tree", folder)
    object_format, up, rest = os.fsdecode(out).removesuffix("\n").split("\n", 2)
    common_dir, tree = (rest, "") if code else rest.rsplit("\n", 1)
    root, common_dir = (os.path.normpath(os.path.join(folder, path)) for path in (up, common_dir))
    git = Git(root, common_dir, object_format, tree)
    if not tree and (
        git.ask("rev-parse", "--quiet", "--verify", "HEAD") or not git.ask("symbolic-ref", "HEAD")
    ):
        raise failure("rev-parse", err or b"HEAD names no readable commit", root)
    return git


def failure(command: str, stderr: bytes, folder: str) -> Breakdown:
    said = " ".join(stderr.decode(errors="replace").split())[:400] or "it gave no reason"
    fix = "Do as git says; `git status` and `git fsck` show what is wrong with the repository."
    return Breakdown(f"`git {command}` failed: {said}", fix, folder)
