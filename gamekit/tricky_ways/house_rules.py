"""Reading the house rules that are given by seat. A bad value is refused with one that would work."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from gamekit.core.errors import SettingsError, quoted
from gamekit.core.settings import checked_int
from gamekit.tricky_ways.frame import GOALS

LEADS = ("first", "rotate", "trailing")
MAX_HEAD_START = 1000


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | set | frozenset)


def checked_by_seat(value: object, name: str, seats: int, low: int, high: int) -> tuple[int, ...]:
    """A whole number from `low` to `high` for each seat."""
    numbers = list(value) if isinstance(value, Iterable) and is_list(value) else []
    if len(numbers) != seats:
        example = [1] + [0] * (seats - 1)
        raise SettingsError(
            f"{name} needs a number for each of the {seats} seats, such as {example}, not {quoted(value)}."
        )
    return tuple(checked_int(number, f"{name} of seat {seat}", low, high) for seat, number in enumerate(numbers, 1))


def checked_order(value: object, seats: int) -> str:
    """The seats of a round's turns as digits, in groups of `seats`. They may be given as text, a number or a list."""
    text = "".join(map(str, value)) if isinstance(value, Iterable) and is_list(value) else str(value)
    digits, table = re.sub(r"[\s,]", "", unicodedata.normalize("NFKC", text)), "1234"[:seats]
    turns_each = len(GOALS) // seats
    if strangers := [digit for digit in digits if digit not in table]:
        fault = f"{quoted(strangers[0])} is not one of the seats 1 to {seats}"
    elif len(digits) != len(GOALS):
        fault = f"it has {len(digits)} digits"
    elif uneven := [seat for seat in table if digits.count(seat) != turns_each]:
        fault = f"seat {uneven[0]} has {digits.count(uneven[0])}"
    else:
        return " ".join(digits[first : first + seats] for first in range(0, len(GOALS), seats))
    example = " ".join(table[::-1] if lap % 2 else table for lap in range(turns_each))
    raise SettingsError(
        f"order must give the seat of each of a round's twelve turns, {turns_each} for each seat, such as "
        f'"{example}". In {quoted(value)}, {fault}.'
    )
