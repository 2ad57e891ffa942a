"""What all numba kernels share: how they are compiled and cached, and their random streams."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numpy.typing import NDArray

from gamekit.core import console
from gamekit.core.seeding import GOLDEN, MIX_1, MIX_2

F = TypeVar("F", bound=Callable[..., Any])

Stream = NDArray[np.uint64]
"""The four words of an SFC64 generator."""


@functools.cache
def _cache_folder(package: Path) -> str:
    """Where a package's compiled code is kept: in the user's cache, since the install folder may be read-only.

    numba notices an edit only in a kernel's own file, not in what the kernel calls or in the constants it took
    from the model. So the folder is named after all the source that could have gone in.
    """
    here = Path(__file__)
    sources = [*sorted(package.glob("*.py")), here, here.with_name("seeding.py")]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    return str(Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("gamekit"), f"{package.name}-{digest}"))


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without Python's lock, and is cached on disk."""
    folder, usual = _cache_folder(Path(inspect.getfile(function)).parent), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # no folder at all is writable: compile on each start
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual


def helper(function: F) -> F:
    """Compile a function that only kernels call. Leaving out the entry from Python saves compile time."""
    compiled = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
    # Left alone, numba compiles one more copy for each constant that a caller passes.
    compile_for = compiled.compile
    compiled.compile = lambda types: compile_for(tuple(map(numba.types.unliteral, types)))
    return cast(F, compiled)


def inlined(function: F) -> F:
    """A helper that is copied into its callers. That keeps its arguments in registers."""
    compiled: Any = helper(function)
    compiled.targetoptions["forceinline"] = True
    return cast(F, compiled)


def _popcount(context: Any, word: Any) -> Any:
    return numba.int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


popcount: Callable[[Any], int] = numba.extending.intrinsic(_popcount)
"""How many bits of a 64-bit word are set. Only kernels can call it."""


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


@helper
def mix(word: np.uint64) -> np.uint64:
    """One step of SplitMix64, which also serves as a hash."""
    word += np.uint64(GOLDEN)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(MIX_1)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(MIX_2)
    return word ^ (word >> np.uint64(31))


@helper
def start_stream(state: Stream, seed: int, game: int, purpose: int) -> None:
    """Set `state` to the beginning of `seeding.stream(seed, game, purpose)`."""
    state[0] = mix(mix(mix(np.uint64(seed)) ^ np.uint64(game)) ^ np.uint64(purpose))
    state[1] = mix(state[0] ^ np.uint64(game))
    state[2] = mix(state[1] ^ np.uint64(seed))
    state[3] = 1


@helper
def uniform(state: Stream) -> float:
    """The next number in [0, 1): the same as `Generator.random` gives."""
    a, b, c, counter = state[0], state[1], state[2], state[3]
    word = a + b + counter
    state[0] = b ^ (b >> np.uint64(11))
    state[1] = c + (c << np.uint64(3))
    state[2] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
    state[3] = counter + np.uint64(1)
    return float(np.int64(word >> np.uint64(11))) * 2.0**-53


@helper
def below(state: Stream, count: int) -> int:
    """A number from 0 to `count - 1`."""
    return int(uniform(state) * count)
