"""Running one function over a stream: here, in other processes, or on a Dask cluster."""

import asyncio
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from fnexpand.errors import FnexpandError, InputError

T = TypeVar("T")
R = TypeVar("R")

#: The seconds to wait for a scheduler, and then for its first worker.
PATIENCE = 30


def map_in_order(
    work: Callable[[T], R], items: Iterable[T], *, jobs: int = 1, scheduler: str | None = None
) -> Iterator[R]:
    """Like `map`. Only a few items for each worker are read ahead of the results."""
    if jobs < 1:
        raise InputError(f"jobs is {jobs}. Give 1 or more.")
    if scheduler is not None:
        if jobs > 1:
            raise InputError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
        return _on_cluster(work, items, scheduler)
    return map(work, items) if jobs == 1 else _in_processes(work, items, jobs)


def _in_processes(work: Callable[[T], R], items: Iterable[T], jobs: int) -> Iterator[R]:
    # Spawned, since a fork would inherit locks that this process's threads hold.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_process)
    try:
        yield from _windowed(lambda item: pool.submit(work, item), items, lambda: jobs)
    except BrokenProcessPool:
        raise FnexpandError(
            "A worker process ended abruptly, perhaps for lack of memory. Give fewer --jobs."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_process() -> None:
    # The jobs fill the cores between them.
    os.environ["OMP_NUM_THREADS"] = "1"
    if torch := sys.modules.get("torch"):  # The user's script was imported before this ran.
        torch.set_num_threads(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a job at once, with no traceback.
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _on_cluster(work: Callable[[T], R], items: Iterable[T], address: str) -> Iterator[R]:
    """Dask itself runs again whatever a lost worker held, so each result arrives exactly once."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask. Run `pip install 'dask[distributed]'`.") from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except (TimeoutError, asyncio.TimeoutError):  # They differ on Python 3.10.
            raise InputError(
                f"The scheduler has no workers. Start some with `dask worker {address}`."
            ) from None
        try:
            submit = partial(client.submit, work, pure=False)
            yield from _windowed(submit, items, lambda: len(client.nthreads()))
        except KilledWorker:
            raise FnexpandError(
                "One part of the text ended each worker that tried it. Check that the workers "
                "have this version of fnexpand, and 2 GB of memory each."
            ) from None


def _windowed(
    submit: Callable[[T], Any], items: Iterable[T], workers: Callable[[], int]
) -> Iterator[Any]:
    """`submit` gives a future: Dask's or the standard library's."""
    pending: deque[Any] = deque()
    for item in items:
        pending.append(submit(item))
        while len(pending) > 3 * workers():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
