"""The one module that knows the platform: compiled or interpreted, threads or none, desktop or browser."""

import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import lazy_loader

from gamekit.core.errors import MissingLibraryError

IN_BROWSER = sys.platform == "emscripten"

_thread = threading.local()

_INSTALLED_AS = {"PIL": "pillow", "mpl_toolkits": "matplotlib", "llvmlite": "numba", "tomli_w": "tomli-w"}


def has_library(name: str) -> bool:
    """Whether a library is installed. It is not loaded."""
    try:
        return find_spec(name) is not None
    except ImportError:
        return False


@contextmanager
def needing_libraries(feature: str) -> Iterator[None]:
    """Put imports inside. If a library is missing, the error says that `feature` needs it, and what to do."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "gamekit").partition(".")[0]
        if module == "gamekit":
            raise
        raise missing_library(feature, module) from None


def missing_library(feature: str, module: str) -> MissingLibraryError:
    library = _INSTALLED_AS.get(module, module)
    advice = "Use gamekit on a desktop computer for this." if IN_BROWSER else f"Install it with: pip install {library}"
    return MissingLibraryError(f"{feature} needs the library {library}, which is not installed. {advice}", name=module)


def lazy_names(package: str, file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """`__getattr__`, `__dir__` and `__all__` for a package that lists its public names in `__init__.pyi`.

    Each name is imported on first use, so a library that only one of them needs is neither loaded nor missed sooner.
    """
    load, listing, names = lazy_loader.attach_stub(package, file)

    def get(name: str) -> Any:
        with needing_libraries(f"{package}.{name}"):
            return load(name)

    return get, listing, names


@functools.cache
def compiles() -> bool:
    """Whether numba compiles the kernels. If not, they run as plain Python, and choose the same moves."""
    return has_library("numba") and os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"


@functools.cache
def has_threads() -> bool:
    """Whether a thread can be started. If not, work is done at once, by whoever asks for it."""
    try:
        threading.Thread().start()
    except RuntimeError:
        return False
    return True


def cancel_on(event: threading.Event) -> None:
    """From now on, games that this thread plays or waits for end in a `CancelledError` once `event` is set."""
    _thread.cancelled = event


def stop_if_cancelled() -> None:
    """Tasks call this often, so that our threads end soon after an interrupt."""
    if hasattr(_thread, "cancelled") and _thread.cancelled.is_set():
        from concurrent.futures import CancelledError  # slow to load

        raise CancelledError


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def free_memory() -> float:
    """The bytes that this process may still take, as far as can be told."""
    free = float(import_module("psutil").virtual_memory().available if has_library("psutil") else sys.maxsize)
    for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):  # as on a JupyterHub
        with suppress(OSError, ValueError):
            free = min(free, int(Path(limit).read_text()))
    return free


def is_worker() -> bool:
    """Whether a pool or a notebook's kernel started this process, and so may store what it prints."""
    processes = sys.modules.get("multiprocessing")
    return bool(processes and processes.parent_process()) or ("JPY_PARENT_PID" in os.environ and not notebook_request())


def notebook_request() -> dict[str, Any] | None:
    """The message that the notebook's kernel is working on, or None outside a notebook."""
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    if kernel is None:
        return None
    return dict((kernel.get_parent() if IN_BROWSER else kernel.get_parent("shell")) or {})
