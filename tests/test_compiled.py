from pathlib import Path

import numpy as np
import pytest

from gamekit.core import compiled, seeding


@compiled.kernel
def draws(seed, game, purpose):
    state = np.zeros(4, np.uint64)
    compiled.start_stream(state, seed, game, purpose)
    return [compiled.random_below(state, 10**9) for _ in range(20)]


@pytest.mark.parametrize("key", [(0, 0, 0), (1, 17, 3), (seeding.MAX_SEED, 10**12, 5)])
def test_kernels_draw_what_python_draws(key):
    rng = seeding.stream(*key)
    assert draws(*key) == [seeding.random_below(rng, 10**9) for _ in range(20)]


def test_compiled_code_is_cached_away_from_its_source_which_may_be_read_only():
    draws(0, 0, 0)
    cache = Path(draws.stats.cache_path)
    assert list(cache.glob("*draws*.nbc"))
    assert Path(__file__).parent not in cache.parents


def test_neighbouring_streams_are_unrelated():
    first = np.array([[[seeding.stream(s, g, p).random() for g in range(500)] for p in range(3)] for s in range(3)])
    assert len(np.unique(first)) == first.size
    assert np.abs(np.corrcoef(first.reshape(9, -1)) - np.eye(9)).max() < 4 / 500**0.5
