"""The cache saves work, and whatever happens to it costs only time."""

import contextlib
import os
import random
import signal
import sqlite3
import subprocess
import sys

import pytest

from ruleward.repo import cache, parallel
from tests.gate.samples import PRD

HEAVY = {
    "pydantic",
    "yaml",
    "markdown_it",
    "tree_sitter",
    "git",
    "rapidfuzz",
    "sqlglot",
    "gherkin",
    "rich",
    "jinja2",
}
COMMAND = [sys.executable, "-m", "ruleward"]
UNTESTED = {"tests/test_limit.py": None}


def heavy_imports(repo):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "check", "--staged"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr[-500:]
    return HEAVY & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def database(repo):
    (path,) = (repo.root / ".git/ruleward").glob("*.sqlite")
    return path


def many_tests(count):
    return {
        f"tests/test_{n}.py": f"def test_{n}():\n    assert run({n}).rejected  # WD-1\n" for n in range(count)
    }


def test_a_parser_is_imported_only_when_a_file_needs_it(bank):
    assert heavy_imports(bank.commit({"ruleward.yaml": "domain: financial\n"})) >= {"pydantic", "markdown_it"}
    assert heavy_imports(bank.stage({"NOTES.txt": "x"})) == set()
    assert heavy_imports(bank.stage({"docs/prd.md": ("# Cash", "# Money")})) == {"markdown_it"}
    assert heavy_imports(bank.commit().stage({"tests/test_log.py": ("20", "30")})) == {"tree_sitter"}
    bank.commit().git("checkout", "-q", "HEAD~2")
    assert heavy_imports(bank) == set()


def test_no_cache_leaves_none(bank):
    assert bank.check("--no-cache").code == 0 and not (bank.root / ".git/ruleward").exists()


def test_many_files_are_read_in_parallel_to_the_same_result(bank, monkeypatch):
    expected = bank.commit(many_tests(60)).write({"tests/test_big.py": b"\0"}).check("--no-cache").out
    monkeypatch.setattr("ruleward.repo.facts._WORTH_A_POOL", 10**6)
    assert bank.check("--no-cache").out == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_cache_costs_only_time(bank, seed):
    expected = bank.commit(UNTESTED).check("--staged").out
    data, dice = bytearray(database(bank).read_bytes()), random.Random(seed)
    start = dice.randrange(len(data))
    damaged = [
        data[:start],
        data[:start] + dice.randbytes(600) + data[start + 600 :],
        data.replace(b"blocker", b"warning"),
    ][seed % 3]
    database(bank).write_bytes(damaged)
    assert bank.check("--staged").out == bank.check("--staged").out == expected


@pytest.mark.parametrize("lock", ["BEGIN IMMEDIATE", "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"])
def test_a_locked_cache_costs_only_time(bank, lock):
    bank.check()
    other = sqlite3.connect(database(bank), isolation_level=None)
    other.executescript(lock)
    assert bank.commit(UNTESTED).check().verdict == "BLOCKED"
    other.close()
    assert bank.check().verdict == "BLOCKED"


def test_a_cache_that_cannot_be_made_costs_only_time(bank):
    assert bank.write({".git/ruleward": "a file, where the folder should be"} | UNTESTED).check().code == 1


def test_a_known_tree_that_git_has_pruned(bank):
    bank.commit(UNTESTED).check()
    bank.git("reset", "-q", "--hard", "HEAD^")
    bank.git("reflog", "expire", "--expire=now", "--all")
    bank.write({".git/ORIG_HEAD": None}).git("gc", "-q", "--prune=now")
    assert bank.check().verdict == "APPROVED"


def test_the_cache_stays_bounded(bank, monkeypatch):
    monkeypatch.setattr(cache, "SPARE_FACTS", 4)
    for number in range(20):
        bank.write({"docs/prd.md": f"{PRD}\n<!-- {number} -->\n"}).check()
    with sqlite3.connect(database(bank)) as db:
        assert db.execute("SELECT count(*) FROM facts").fetchone()[0] <= 3 + 2 * 4
    assert heavy_imports(bank) == set()


def test_eight_runs_at_once(bank):
    expected = bank.commit(UNTESTED).check("--no-cache").out
    command = [*COMMAND, "check", "--format", "json"]
    runs = [subprocess.Popen(command, cwd=bank.root, stdout=subprocess.PIPE, text=True) for _ in range(8)]
    assert {(run.communicate()[0], run.returncode) for run in runs} == {(expected, 1)}
    assert bank.check().out == expected


KILLED_AT = """
import os, signal, sys
from ruleward.cli.main import main
name, calls = sys.argv[1], [int(sys.argv[2])]
def watch(frame, event, function):
    if (function.__name__ if event == "c_call" else event == "call" and frame.f_code.co_name) == name:
        calls[0] -= 1
        if not calls[0]:
            os.kill(os.getpid(), signal.SIGKILL)
sys.setprofile(watch)
main(sys.argv[3:])
"""


@pytest.mark.parametrize("function, call", [("_present", 3), ("save_facts", 1), ("prune", 1), ("fsync", 1)])
def test_a_run_killed_while_writing_leaves_everything_whole(library, function, call):
    library.check()
    lock = library.commit({"docs/prd.md": ("3 days", "4 days")}).read("ruleward.lock")
    done = subprocess.run([sys.executable, "-c", KILLED_AT, function, str(call), "sync"], cwd=library.root)
    assert done.returncode == -signal.SIGKILL and library.read("ruleward.lock") == lock
    assert library.check().out == library.check("--no-cache").out
    assert library.run("sync").code == 0 and "4 days" in library.read("ruleward.lock")


def test_on_a_full_disk_the_verdict_is_right_and_the_lock_is_whole(library):
    import resource

    def run(*args):
        def no_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        options = {
            "cwd": library.root,
            "capture_output": True,
            "text": True,
            "env": env,
            "preexec_fn": no_room,
        }
        return subprocess.run([*COMMAND, *args], **options)

    lock = library.commit(many_tests(60) | {"b-prd.md": "A member MUST NOT hold 6 books."}).read(
        "ruleward.lock"
    )
    assert run("check").returncode == 1
    failed = run("sync")
    assert failed.returncode == 2 and "ruleward.lock: cannot write it" in failed.stderr
    assert library.read("ruleward.lock") == lock and library.git("status", "--porcelain") == ""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks only on Linux")
def test_judging_on_all_cores_gives_the_same_result(repo, monkeypatch):
    rules = "".join(
        f"- **WD-{n}** (P0) The desk MUST reject form {n} above {n} pages.\n" for n in range(1, 13)
    )
    expected = repo.commit({"prd.md": rules} | many_tests(3)).check("--no-cache").out
    monkeypatch.setattr("ruleward.catalog.engine._MANY", 2)
    monkeypatch.setattr(parallel, "_WORTH_A_FORK", 2)
    monkeypatch.setattr(parallel, "cores", lambda: 3)
    monkeypatch.setattr("threading.active_count", lambda: 1)  # the test runner has threads of its own
    assert repo.check().out == repo.check().out == expected
    assert len(set(parallel.forked_map(lambda _: os.getpid(), range(9)))) == 3
    parent = os.getpid()
    dying = parallel.forked_map(lambda n: n if os.getpid() == parent else os._exit(1), range(9))
    assert list(dying) == list(range(9))


@pytest.mark.parametrize("warm", [False, True])
def test_a_read_only_repository(bank, warm):
    if warm:
        bank.check()
    bank.commit(UNTESTED)
    subprocess.run(["chmod", "-R", "a-w", bank.root / ".git"], check=True)
    before = {path: path.read_bytes() for path in (bank.root / ".git").rglob("*") if path.is_file()}
    # Root ignores permissions unless it gives up the power to.
    plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run(
        [*plain, *COMMAND, "check", "--staged"], cwd=bank.root, capture_output=True, text=True
    )
    subprocess.run(["chmod", "-R", "u+w", bank.root / ".git"], check=True)
    assert (done.returncode, done.stderr) == (1, "") and "BLOCKED" in done.stdout
    assert {path: path.read_bytes() for path in (bank.root / ".git").rglob("*") if path.is_file()} == before
    assert bank.check().verdict == "BLOCKED"


def test_a_terminal_gets_a_progress_bar_and_colour(bank, monkeypatch):
    import pty

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    screen, terminal = pty.openpty()
    run = subprocess.Popen(
        [*COMMAND, "check"], cwd=bank.commit(many_tests(60)).root, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # how a terminal says that its program has ended
        while more := os.read(screen, 65536):
            shown += more
    os.close(screen)
    assert run.wait() == 0 and b"Reading 62 files" in shown and b"\x1b[1;32mAPPROVED" in shown
