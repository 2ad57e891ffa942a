"""Noticing that a bot has changed what it was handed, and putting it back. This is no sandbox."""

from collections.abc import Mapping
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any

_ABSENT = object()


class Seal:
    """Remembers the attributes, lists, dicts and sets that can be reached from some games, and their classes."""

    def __init__(self) -> None:
        self._seen: dict[int, object] = {}
        self._records: list[tuple[Any, type, Any]] = []

    def add(self, thing: Any) -> None:
        if id(thing) in self._seen or type(thing) in (str, int) or isinstance(thing, FunctionType | ModuleType):
            return
        self._seen[id(thing)] = thing
        if isinstance(thing, type):
            if not thing.__flags__ & 1 << 8:  # Python itself guards the classes with this flag
                self._records.append((thing, type(thing), dict(vars(thing))))
            parts = list(thing.__bases__)
        elif isinstance(thing, list | set | dict | tuple | frozenset):
            if isinstance(thing, list | set | dict):
                self._records.append((thing, type(thing), thing.copy()))
            parts = [*thing.values()] if isinstance(thing, dict) else [*thing]
        elif hasattr(thing, "__dict__"):
            self._records.append((thing, type(thing), dict(vars(thing))))
            # A dict under a private name is taken for the object's own cache.
            parts = [type(thing), *(v for k, v in vars(thing).items() if not (k[0] == "_" and isinstance(v, dict)))]
        else:
            parts = [*thing.values()] if isinstance(thing, Mapping) else []
        for part in parts:
            self.add(part)

    def restore(self) -> list[str]:
        """Undo every change, and name what was changed."""
        changed = []
        for thing, kind, saved in self._records:
            if type(thing) is not kind:
                object.__setattr__(thing, "__class__", kind)
                changed.append(f"the class of a {kind.__name__}")
            is_container = isinstance(thing, (list, set, dict))
            try:
                if (thing if is_container else thing.__dict__) == saved:
                    continue
            except ValueError:  # an array has been replaced
                pass
            if is_container:
                thing.clear()
                (thing.extend if isinstance(thing, list) else thing.update)(saved)
                changed.append(f"a {kind.__name__}")
            else:
                changed += _restore_attributes(thing, saved)
        return changed


def _restore_attributes(thing: Any, saved: dict[str, Any]) -> list[str]:
    changed, is_class = [], isinstance(thing, type)
    kind = thing if is_class else type(thing)
    for name in {**saved, **vars(thing)}:
        old, new = saved.get(name, _ABSENT), vars(thing).get(name, _ABSENT)
        if old is _ABSENT and not is_class and isinstance(getattr(kind, name, None), cached_property):
            saved[name] = new
        elif old is not new:
            if is_class:
                delattr(thing, name) if old is _ABSENT else setattr(thing, name, old)
            else:
                vars(thing).pop(name) if old is _ABSENT else vars(thing).update({name: old})
            if not (name[0] == "_" and (old is None or old is _ABSENT)):  # which is how a cache is filled
                changed.append(f"{kind.__name__}.{name}")
    return changed
