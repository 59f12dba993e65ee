"""Work on all cores, with a progress bar when a person is watching."""

import contextlib
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import BinaryIO, TypeVar

from ruleward.model.errors import Breakdown

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_A_FORK = 400  # items for each process


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item], label: str) -> Iterator[Result]:
    """Results in the order of `items`. The function must be importable by name."""
    return _with_progress(_map(function, items), len(items), label)


def forked_map(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """For work on data that is already in memory, which a forked child has without any copying.

    The function must not touch files, processes or the cache. Whatever a child fails to deliver is done here.
    """
    shares = (
        min(cores(), len(items) // _WORTH_A_FORK)
        if sys.platform == "linux" and threading.active_count() == 1
        else 1
    )
    size = -(-len(items) // max(shares, 1))
    rest = [items[start : start + size] for start in range(size, len(items), size or 1)]
    with contextlib.ExitStack() as children:
        pipes = [children.enter_context(_child(function, share)) for share in rest]
        yield from map(function, items[:size])
        for share, pipe in zip(rest, pipes, strict=True):
            try:
                results = pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):
                results = map(function, share)
            yield from results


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
        raise Breakdown("a worker process was killed", "Free some memory and run it again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextlib.contextmanager
def _child(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[BinaryIO]:
    reader, writer = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reader)
            with open(writer, "wb") as pipe:
                pickle.dump(list(map(function, items)), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with open(reader, "rb") as results:
            yield results
    finally:
        if child:
            os.waitpid(child, 0)


def _die_with_parent() -> None:
    """A worker that outlived a killed run would hold the hook's output open for ever."""
    import multiprocessing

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
