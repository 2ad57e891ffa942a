"""A match as JSON data, for stores and results. Code stands there by name alone: see `play.checking`."""

import dataclasses
import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gamekit.core.errors import quoted

_HASH = re.compile(r"#?[0-9a-f]{16}")
"""Files of the first release hold such hashes of a user's code and values. They are passed over."""


def of_rules(rules: Any) -> dict[str, Any]:
    settings = rules.settings() if hasattr(rules, "settings") else _fields(rules)
    game = {"game": getattr(rules, "name", type(rules).__name__), "revision": getattr(rules, "revision", None)}
    return {key: _as_json(value) for key, value in game.items()} | {"rules": _as_json(settings)} | _own_code(rules)


def of_player(player: object) -> dict[str, Any]:
    return {"settings": _as_json(_fields(player))} | _own_code(player)


def is_ours(kind: type) -> bool:
    return kind.__module__.startswith("gamekit.")


def subclasses(value: object) -> Iterator[str]:
    """The user's subclasses of our classes in `value`. Their settings may be just those of ours."""
    if not is_ours(type(value)) and any(map(is_ours, type(value).__mro__)):
        yield type(value).__name__
    for part in _fields(value).values():
        yield from subclasses(part)


def _own_code(value: object) -> dict[str, Any]:
    return {"own_code": names} if (names := list(subclasses(value))) else {}


def _fields(value: Any) -> dict[str, Any]:
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(type(value)) else ()
    return {field.name: getattr(value, field.name) for field in fields if field.init}


def _as_json(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return _as_json(_fields(value)) if dataclasses.is_dataclass(type(value)) else f"<{type(value).__name__}>"


def differences(old: Any, new: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each place where the description of this run, `new`, differs from that in a folder, and how."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if key in old and key in new:
                yield from differences(old[key], new[key], (*place, key))
            elif key == "own_code":
                if not re.search(f'"code": "{_HASH.pattern}"', json.dumps([old, new])):  # which stood in its place
                    yield from differences(old.get(key, []), new.get(key, []), (*place, key))
            elif not (key == "code" and _is_hash((old | new)[key])):
                yield (*place, key), f"only in {'the folder' if key in old else 'this run'}"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True), start=1):
            yield from differences(*pair, (*place, f"seat {number}" if place[-1] == "players" else str(number)))
    elif old != new and not any(_is_hash(value) and (value[0] == "#" or place[-1] == "code") for value in (old, new)):
        yield place, f"{quoted(old)} in the folder, {quoted(new)} in this run"


def _is_hash(value: object) -> bool:
    return isinstance(value, str) and bool(_HASH.fullmatch(value))
