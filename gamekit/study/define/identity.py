"""Describing rules and players as JSON data, so that a later run can tell whether it has the same ones.

A user's code stands there as a hash. It covers the code, its settings, and every helper, constant and closed-over
value that it refers to. It leaves out what differs between runs: comments, file names, line numbers, addresses and
the order of sets. Installed libraries count by name alone.
"""

import dataclasses
import dis
import functools
import hashlib
import importlib
import inspect
import math
import sys
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gamekit.core.errors import SettingsError, quoted


def of_rules(rules: Any) -> dict[str, Any]:
    kind = type(rules)
    described = {
        "game": getattr(rules, "name", kind.__name__),
        "revision": getattr(rules, "revision", None),
        "rules": rules.settings() if hasattr(rules, "settings") else _fields(rules),
    }
    # A revision is the game's promise to count its own changes.
    if "revision" not in vars(kind) or not hasattr(rules, "settings"):
        described["code"] = code_hash(rules)
    return {key: _as_json(value) for key, value in described.items()}


def of_player(rules: Any, player: object) -> dict[str, Any]:
    described = {"settings": _as_json(_fields(player))}
    built_in = hasattr(rules, "players") and type(player) in rules.players().values()
    if not (built_in and hasattr(rules, "revision")):
        described["code"] = code_hash(player)
    return described


def _fields(value: Any) -> dict[str, Any]:
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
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
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _as_json(_fields(value))
    return f"#{code_hash(value)}"


def code_hash(value: object) -> str:
    try:
        return _Hasher(_package(value)).hash(value)[:16]
    except RecursionError:
        raise SettingsError(f"{quoted(value)} refers to data that is nested too deeply to identify it.") from None


def _package(value: object) -> str:
    while isinstance(value, functools.partial):
        value = value.func
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return str(module).partition(".")[0]


class _Hasher:
    def __init__(self, home: str) -> None:
        self._home = home
        self._known: dict[int, tuple[object, str]] = {}  # holds each object, so that its id is not used again

    def hash(self, value: object) -> str:
        if value is None or type(value) in (bool, int, float, complex, str):
            return repr(value)
        if id(value) not in self._known:
            self._known[id(value)] = value, "itself"  # what a recursive function finds
            text = repr([self.hash(part) for part in self._parts(value)])
            self._known[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
        return self._known[id(value)][1]

    def _is_library(self, value: object) -> bool:
        """The player's own package is read even if it is installed."""
        package = _package(value)
        if package == "gamekit":
            return True
        if package in (self._home, "__main__"):
            return False
        folders = PurePath(getattr(sys.modules.get(package), "__file__", None) or "").parts
        return package in sys.stdlib_module_names or "site-packages" in folders or "dist-packages" in folders

    def _parts(self, value: Any) -> list[object]:
        """What makes `value` what it is."""
        kind = type(value)
        if kind in (list, tuple):
            return [kind.__name__, *value]
        if isinstance(value, set | frozenset):
            return ["set", *sorted(map(self.hash, value))]
        if kind is dict:
            return ["dict", *sorted(self.hash(item) for item in value.items())]
        if isinstance(value, bytes):
            return ["bytes", hashlib.sha256(value).hexdigest()]
        if isinstance(value, np.ndarray):
            return [str(value.dtype), value.shape, value.tolist() if value.dtype.hasobject else value.tobytes()]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable]
        if isinstance(value, ModuleType):
            return [value.__name__]
        if isinstance(value, type):
            return self._class_parts(value)
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if (wrapped := inspect.getattr_static(value, "__wrapped__", None)) and self._is_library(kind):
            return [kind, getattr(value, "__wrapped__", wrapped)]  # functools.cache, numba.njit, staticmethod
        if dataclasses.is_dataclass(value):
            names = {*(field.name for field in dataclasses.fields(value)), *getattr(value, "__dict__", ())}
            kept = (name for name in names if not isinstance(getattr(kind, name, None), functools.cached_property))
            return [kind, {name: getattr(value, name, None) for name in kept}]
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:  # a lock or an open file, say: it holds no setting
            return [kind, getattr(value, "__dict__", None)]
        if isinstance(reduced, str):
            return [kind, reduced]
        return [kind, *(list(part) if isinstance(part, Iterator) else part for part in reduced)]

    def _class_parts(self, kind: type) -> list[object]:
        if self._is_library(kind):
            return [_package(kind), kind.__qualname__]
        members = {
            name: member
            for name, member in vars(kind).items()
            # From Python 3.14, annotations are a function that can see the class's line number.
            if (callable(member) and not name.startswith("__annotate")) or not name.startswith(("__", "_abc_"))
        }
        return [kind.__name__, kind.__bases__, members]

    def _function_parts(self, function: FunctionType) -> list[object]:
        closure = [_content(cell) for cell in function.__closure__ or ()]
        if self._is_library(function):  # its closure may hold a user's function that it decorates
            return [_package(function), function.__qualname__, [item for item in closure if callable(item)]]
        steps = list(_instructions(function.__code__))
        names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        used = {name: function.__globals__[name] for name in names if name in function.__globals__}
        # In `helpers.best(game)`, the helper is an attribute of the user's own module.
        attributes = {step.argval for step in steps if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")}
        imported = [_imported(step.argval) for step in steps if step.opname == "IMPORT_NAME"]
        modules = [item for item in (*used.values(), *closure, *imported) if isinstance(item, ModuleType)]
        for module in modules:
            if not self._is_library(module):
                found = {name: vars(module)[name] for name in attributes & vars(module).keys()}
                used |= {f"{module.__name__}.{name}": item for name, item in found.items()}
                modules += [item for item in found.values() if isinstance(item, ModuleType) and item not in modules]
        own = [function.__defaults__, function.__kwdefaults__, vars(function)]
        return [function.__code__, *own, closure, sorted(used.items())]


def _imported(name: str) -> ModuleType | None:
    """A module that a function imports when it runs. It must count the same before that and after."""
    try:
        return importlib.import_module(name)
    except (ImportError, ValueError):  # an optional or a relative import
        return None


def _content(cell: Any) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # not assigned yet
        return None


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
