"""A rule for penalties as a table: the price of each mix of slides, rotations and jumps."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from gamekit.tricky_ways.fast.formats import MAX_PRICE
from gamekit.tricky_ways.scoring import Penalties
from gamekit.tricky_ways.turn import KINDS


class Mix(NamedTuple):
    slides: int
    rotations: int
    jumps: int

    @classmethod
    def of(cls, kinds: Sequence[str]) -> "Mix":
        return cls(*map(kinds.count, KINDS))


Prices = tuple[tuple[Mix, int], ...]

FREE = Penalties(0, 0, 0)
ALL_DIFFERENT = Penalties(0, 1, 5)
"""No two mixes of one length have the same price."""


class _OnlyKind:
    """Stands in for a modification, and fails on any use but reading its kind."""

    __eq__ = __hash__ = __repr__ = None  # type: ignore[assignment]

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __getattr__(self, name: str) -> Any:
        raise LookupError(name)


def prices_of(penalties: Penalties, modifications: int) -> Prices | None:
    """The prices of turns without and with the joker. None if a user's `cost` is more than such a table can hold."""
    prices: dict[Mix, int] = {}
    for length in (modifications, modifications + 1):
        for kinds in product(KINDS, repeat=length):
            try:
                price = penalties.cost(tuple[Any, ...](map(_OnlyKind, kinds)))
            except Exception:  # it looks at cells or poses. If it fails on real turns too, the model will report that.
                return None
            if price not in range(-MAX_PRICE, MAX_PRICE + 1) or prices.setdefault(Mix.of(kinds), int(price)) != price:
                return None
    return tuple(prices.items())


def savings_of_slides(prices: Prices) -> set[int]:
    """All the amounts that are saved by making a slide in place of a jump."""
    price = dict(prices)
    return {price[mix] - price[Mix(mix.slides + 1, mix.rotations, mix.jumps - 1)] for mix in price if mix.jumps}
