"""`gamekit study`: run a study file into a folder, and report on it."""

import os
import shlex
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import closing, contextmanager
from pathlib import Path

from gamekit.cli import tournament
from gamekit.core import console, files
from gamekit.core.errors import GamekitError, SettingsError
from gamekit.study import StoreError, load_study, tournament_file
from gamekit.study.store import MANIFEST
from gamekit.study.study_file import locate

_CONNECT_SECONDS = 10


def run(
    file: str, out: str, *, games: int | None, workers: int | None, scheduler: str | None, seed: int | None = None
) -> None:
    if settings := tournament_file.load(file):
        tournament.run(settings, out, scheduler, games=games, seed=seed, workers=workers)
        return
    study = load_study(file)
    source = files.read_text(locate(file))  # now, since the file may be edited during a long run

    from gamekit.draw import report  # matplotlib is slow to load, and a mistake in the file should be told at once

    folder = Path(out).expanduser()
    if not (folder / MANIFEST).exists() and (taken := [name for name in report.FILES if (folder / name).exists()]):
        raise StoreError(f"{folder / taken[0]} exists, and is not from this study. Choose another folder.")
    with (
        _cluster(scheduler) as executor,
        closing(study.watch(games=games, seed=seed, workers=workers, executor=executor, store=folder)) as results,
    ):
        try:
            result = deque(results, maxlen=1).pop()
        except KeyboardInterrupt:
            console.tell(f"The finished games are kept in {folder}. The same command resumes the study.")
            raise
    command = ["gamekit", "study", Path(file).name, "--out", "results"]
    command += [f"--{flag}={value}" for flag, value in (("games", games), ("seed", seed)) if value is not None]
    if os.access(folder, os.W_OK):
        report.write(result, folder, source=source, command=shlex.join(command))
        ending = f"Written to {folder}: {', '.join(report.FILES)}, and every game under games/."
    else:
        ending = f"{folder} is read-only, so nothing was written."
    try:
        print(f"{result}\n\n{ending}", flush=True)
    except BrokenPipeError:  # the reader, such as head, has seen enough. Python must not try again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise SettingsError("--scheduler needs Dask. Install it with: python -m pip install distributed") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingsError(
            f"No Dask scheduler answers at {address} ({error}). An address looks like tcp://127.0.0.1:8786."
        ) from None
    with client:
        if not client.nthreads():
            console.tell(f"The cluster at {address} has no workers yet. Waiting for one.")
            client.wait_for_workers(1)
        try:
            yield client.get_executor()
        except (CancelledError, ClosedClientError, KilledWorker, OSError) as error:
            raise GamekitError(
                f"The cluster failed ({error!r:.200}). The finished games are kept, and the same command resumes."
            ) from error
