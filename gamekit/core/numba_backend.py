"""How numba compiles and caches the kernels. Only `compiled` imports this, and only where numba is installed."""

import contextlib
import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, event

from gamekit.core import console


class _ForgivingCache(caching.FunctionCache):  # type: ignore[misc]  # numba's types are not read
    """A cache only saves time, so one that is damaged or cannot be written is passed over."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # reading a damaged pickle can raise any error at all
            with contextlib.suppress(OSError):
                self.flush()  # an empty index, so that what is compiled now can be saved
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):  # this reads the index too
            super().save_overload(signature, compiled)


@functools.cache
def _cache_folder(package: Path) -> str:
    """Where a package's compiled code is kept: in the user's cache, since the install folder may be read-only.

    numba notices an edit only in a kernel's own file, not in what the kernel calls or in the constants it took
    from the model. So the folder is named after all the source that could have gone in.
    """
    here = Path(__file__)
    game = package.parent if package.name == "fast" else package
    sources = [*sorted(game.rglob("*.py")), here, here.with_name("compiled.py"), here.with_name("seeding.py")]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    return str(Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("gamekit"), f"{game.name}-{digest}"))


def kernel(function: Callable[..., Any]) -> Any:
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent)
    try:
        with contextlib.suppress(RuntimeError):  # no folder at all is writable: compile on each start
            compiled._cache = _ForgivingCache(function)
    finally:
        numba.config.CACHE_DIR = usual
    return compiled


def helper(function: Callable[..., Any], *, inline: bool = False) -> Any:
    # Leaving out the entry from Python saves compile time.
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": inline}
    compiled = numba.njit(**options)(function)
    # Left alone, numba compiles one more copy for each constant that a caller passes.
    compile_for = compiled.compile
    compiled.compile = lambda types: compile_for(tuple(map(numba.types.unliteral, types)))
    return compiled


@numba.extending.intrinsic  # type: ignore[untyped-decorator]
def popcount(context: Any, word: Any) -> Any:
    return numba.int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


class _Announcer(event.Listener):  # type: ignore[misc]  # numba's types are not read
    """Says once why the first call is slow."""

    said = False

    def on_start(self, compiling: Any) -> None:
        if not self.said and compiling.data["dispatcher"].py_func.__module__.startswith("gamekit."):
            self.said = True
            console.tell("gamekit is compiling its fast code. This takes some seconds, and only the first time.")

    def on_end(self, compiling: Any) -> None:
        """There is nothing to add."""


event.register("numba:compile", _Announcer())
