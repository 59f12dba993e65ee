"""Work on all cores, with a progress bar when a person is watching."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from ruleward.model.errors import CannotCheck

Item = TypeVar("Item")
Result = TypeVar("Result")


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item], label: str) -> Iterator[Result]:
    """Results in the order of `items`. The function must be importable by name."""
    return _with_progress(_map(function, items), len(items), label)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _map(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    workers = min(cores(), len(items))
    if workers < 2:
        yield from map(function, items)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(workers, initializer=_die_with_parent)
    except (OSError, NotImplementedError):  # no shared memory, as in some containers
        yield from map(function, items)
        return
    try:
        yield from pool.map(function, items)
    except BrokenProcessPool:
        raise CannotCheck("a worker process was killed", "Free some memory and run it again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _die_with_parent() -> None:
    """A worker that outlived a killed run would hold the hook's output open for ever."""
    import multiprocessing
    import threading

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _with_progress(results: Iterable[Result], total: int, label: str) -> Iterator[Result]:
    if total < 2 or not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: workers are forked while the bar is up.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        task = progress.add_task(label, total=total)
        for result in results:
            progress.update(task, advance=1, refresh=True)
            yield result
