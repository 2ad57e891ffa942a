"""Random streams that depend only on the seed, the game's number and what they are for.

A game has one stream for its start, one for luck and one for each seat. So two variants on one seed begin from the
same boards, whoever plays and however many numbers the players draw. The kernels make the very same streams
(see `compiled`), which is why the generator is the small SFC64.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any

from gamekit.core.errors import SettingsError, quoted

if TYPE_CHECKING:
    import numpy as np

MAX_SEED = 2**63 - 1

START, CHANCE = 0, 1
"""The numbers of two streams. That of seat s is `CHANCE + s`."""

GOLDEN, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_WORD = 2**64 - 1


def _mix(word: int) -> int:
    """One step of SplitMix64: nearby words give unrelated ones."""
    word = (word + GOLDEN) & _WORD
    word = ((word ^ (word >> 30)) * MIX_1) & _WORD
    word = ((word ^ (word >> 27)) * MIX_2) & _WORD
    return word ^ (word >> 31)


class _LazySeeds:
    """A generator's seed sequence. It is slow to make, and only players that call `rng.spawn` need it."""

    def __init__(self, entropy: int) -> None:
        self.entropy = entropy

    def generate_state(self, words: int, dtype: Any = "uint32") -> Any:
        if "is_in_use" in vars(self):
            return self._real.generate_state(words, dtype)
        import numpy as np

        self.is_in_use = True
        return np.zeros(words, dtype)  # for the generator that is being made, whose state `stream` sets

    def spawn(self, children: int) -> Any:
        return self._real.spawn(children)

    @functools.cached_property
    def _real(self) -> np.random.SeedSequence:
        import numpy as np

        return np.random.SeedSequence(self.entropy)


@functools.cache
def _lazy_seeds() -> Any:
    from numpy.random.bit_generator import ISpawnableSeedSequence

    return ISpawnableSeedSequence.register(_LazySeeds)


def stream(seed: int, game: int, purpose: int) -> np.random.Generator:
    """The generator for one purpose in one game."""
    import numpy as np

    a = _mix(_mix(_mix(seed) ^ game) ^ purpose)
    b = _mix(a ^ game)
    c = _mix(b ^ seed)
    bits = np.random.SFC64(_lazy_seeds()(a))
    bits.state = {
        "bit_generator": "SFC64",
        "state": {"state": np.array([a, b, c, 1], np.uint64)},
        "has_uint32": 0,
        "uinteger": 0,
    }
    return np.random.Generator(bits)


def checked_generator(rng: object) -> np.random.Generator:
    """`rng`, if it is a generator. People often give a seed instead."""
    import numpy as np

    if not isinstance(rng, np.random.Generator):
        raise SettingsError(f"rng must be a generator, such as numpy.random.default_rng(1), not {quoted(rng)}.")
    return rng


def random_below(rng: np.random.Generator, count: int) -> int:
    """A number from 0 to `count - 1`, drawn exactly as `compiled.random_below` draws it."""
    return int(checked_generator(rng).random() * count)
