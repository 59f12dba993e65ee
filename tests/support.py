"""A real git repository, and the command line run inside it."""

import contextlib
import io
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from ruleward.cli.main import main

PROJECT = Path(__file__).resolve().parents[1]


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def verdict(self):
        return self.json["verdict"]

    @property
    def found(self):
        """Each finding as "category" or "category RULE", sorted."""
        return sorted(f"{f['category']} {f['rule'] or ''}".strip() for f in self.json["findings"])

    def finding(self, category):
        (only,) = [f for f in self.json["findings"] if f["category"] == category]
        return only


def ruleward(*args, cwd="."):
    """Runs the command line in this process, which is much quicker than starting one."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(cwd), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
    return Run(code, out.getvalue(), err.getvalue())


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *options):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main", "--template=", *options)
        return repo

    def git(self, *args, check=True):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, text=True, errors="replace")
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout.strip() if check else done

    def write(self, files):
        """Maps each path to its text or bytes, to None (delete), or to (old, new) (replace)."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            if isinstance(content, tuple):
                assert content[0] in self.read(name)
                content = self.read(name).replace(*content)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def stage(self, files=None):
        self.write(files or {}).git("add", "-A")
        return self

    def commit(self, files=None):
        self.stage(files).git("commit", "-q", "--allow-empty", "-m", "change")
        return self

    def run(self, *args):
        return ruleward(*args, cwd=self.root)

    def check(self, *args):
        return self.run("check", "--format", "json", *args)
