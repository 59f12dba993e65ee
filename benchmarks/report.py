"""Measures `ruleward report` and its page at 20,000 rules, as ratios.

usage: python benchmarks/report.py [--work DIR] [--runs N]

Writing is CPU time, against `ruleward rules --format json`, which loads the same catalog. The page is the CPU
time of Chromium's main thread, against the same page at 2,000 rules: work that follows the catalog's size
would give 10. It needs playwright, and chromium or google-chrome on PATH.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import twins
from playwright.sync_api import Browser, sync_playwright

SMALL, LARGE = 2_000, 20_000
DRAWN = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--work", type=Path, help="keeps the repositories between runs")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    program = shutil.which("google-chrome") or shutil.which("chromium") or sys.exit("Chromium is not on PATH")
    with tempfile.TemporaryDirectory() as temporary:
        roots = {size: (args.work or Path(temporary)).resolve() / str(size) for size in (SMALL, LARGE)}
        for size, root in roots.items():
            if not root.exists():
                twins.build("ruleward", root, size)
            cpu(root, "report", "--out", "output")
        turns = [
            (cpu(roots[LARGE], "report", "--out", "output"), cpu(roots[LARGE], "rules", "--format", "json"))
            for _ in range(args.runs)
        ]
        show("write, against `rules --format json`", turns)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program)
            visits = [
                [dict(visit(browser, roots[size])) for size in (LARGE, SMALL)] for _ in range(args.runs)
            ]
        for action in visits[0][0]:
            show(
                f"{action}, against {SMALL:,} rules",
                [(large[action], small[action]) for large, small in visits],
            )
        for path in sorted((roots[LARGE] / "output").iterdir()):
            print(f"{path.name:<44}{path.stat().st_size / 2**20:6.1f} MiB")


def cpu(root: Path, *args: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "ruleward", *args], cwd=root, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def visit(browser: Browser, root: Path) -> Iterator[tuple[str, float]]:
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    actions = {
        "open the page": lambda: page.goto((root / "output/index.html").as_uri()),
        "list the rules": lambda: page.click('nav a[href="#rules"]'),
        "first search": lambda: page.fill("[name=q]", "withdrawal"),
        "next search": lambda: page.fill("[name=q]", "withdrawal type 1"),
        "show the matrix": lambda: page.click('nav a[href="#matrix"]'),
        "export it": lambda: page.click("#export"),
    }
    spent = 0.0
    for name, act in actions.items():
        act()
        page.evaluate(DRAWN)
        metrics = {
            metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
        }
        yield name, metrics["TaskDuration"] - spent
        spent = metrics["TaskDuration"]
    page.close()


def show(name: str, pairs: list[tuple[float, float]]) -> None:
    ours, peer = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(f"{name:<44}{ours / peer:6.1f}x  ({ours:.3f} s against {peer:.3f} s)")


if __name__ == "__main__":
    main()
