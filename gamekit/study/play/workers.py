"""Handing out work to threads or to any executor, and taking back the results in order."""

import os
import pickle
import threading
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

import cloudpickle

from gamekit.core import console
from gamekit.core.errors import GamekitError, SettingsError, quoted
from gamekit.core.runtime import cancel_on as cancel_on
from gamekit.core.runtime import stop_if_cancelled as stop_if_cancelled
from gamekit.core.settings import checked_int

T = TypeVar("T")

MAX_WORKERS = 10_000

IN_FLIGHT = 4
"""Tasks handed out per worker: enough that a slow one at the head of the queue leaves nobody idle."""

_BAR_DELAY = 1


def count(workers: int | None, executor: Executor | None) -> int:
    """How many tasks can run at once."""
    if executor is not None and not isinstance(executor, Executor):
        raise SettingsError(
            f"executor must be a concurrent.futures.Executor, not {quoted(executor)}. "
            "For a Dask client, pass client.get_executor()."
        )
    if workers is not None:
        return checked_int(workers, "workers", 1, MAX_WORKERS)
    # An executor has no public size, so ask the usual ones in their own ways.
    dask: Any = getattr(executor, "_client", None)
    size = sum(dask.nthreads().values()) if hasattr(dask, "nthreads") else getattr(executor, "_max_workers", 0)
    return size or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def in_order(tasks: Iterable[Callable[[], T]], workers: int, executor: Executor | None) -> Generator[T, None, None]:
    """The result of each task. Only a few are handed out at a time, and closing the generator cancels those."""
    cancelled = threading.Event()
    pool = executor or ThreadPoolExecutor(workers, "gamekit", cancel_on, (cancelled,))
    remote = not isinstance(pool, ThreadPoolExecutor)
    pending: deque[Future[Any]] = deque()

    def next_result() -> Any:
        stop_if_cancelled()
        while not pending[0].done():
            wait([pending[0]], timeout=0.1)  # on Windows, Ctrl-C does not end an endless wait
            stop_if_cancelled()
        result = pending.popleft().result()
        return pickle.loads(result) if remote else result

    try:
        for task in tasks:
            # The token keeps Dask from taking a task for an equal one that was cancelled a moment ago.
            pending.append(pool.submit(_run_packed, _packed(task), uuid.uuid4().hex) if remote else pool.submit(task))
            if len(pending) >= IN_FLIGHT * workers:
                yield next_result()
        while pending:
            yield next_result()
    finally:
        cancelled.set()
        running = [future for future in pending if not future.cancel()]
        if executor is None:
            pool.shutdown(wait=False)
            wait(running, timeout=1)  # a player that never returns must not hold up the interrupt


def _packed(task: object) -> bytes:
    """cloudpickle sends the code of a player from a notebook cell, where pickle would send only its name."""
    try:
        return bytes(cloudpickle.dumps(task))
    except (pickle.PicklingError, TypeError) as error:
        raise SettingsError(
            f"The rules or players cannot be sent to another process: {error}. Leave out executor= to use threads."
        ) from error


def _run_packed(task: bytes, token: str) -> bytes:
    try:
        run = pickle.loads(task)
    except (ImportError, AttributeError) as error:
        raise SettingsError(
            f"A worker cannot load the rules or players: {error}. Install the same code on every worker, "
            "or define the player in the notebook or script itself."
        ) from error
    try:
        result = run()
    except GamekitError as error:
        if error.__cause__:  # a player's own exception may not pickle, so it travels as text
            error.add_note("".join(traceback.format_exception(error.__cause__)))
            error.__cause__ = error.__context__ = None
        raise
    return _packed(result)


@contextmanager
def progress_bar(games: int, wanted: bool = True) -> Iterator[Callable[[int], object]]:
    """Yield a function that counts finished games. The bar appears after a second, and only if someone is looking."""
    if not (wanted and console.is_watched()):
        yield lambda finished: None
        return
    from tqdm import tqdm

    line = console.passing_line()
    with tqdm(
        total=games, file=line, unit=" games", unit_scale=True, delay=_BAR_DELAY, leave=False, smoothing=0.05
    ) as bar:
        yield bar.update
