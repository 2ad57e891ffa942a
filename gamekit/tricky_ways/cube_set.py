"""A box of eight cubes with its starting positions, and the file that describes one."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeAlias

from gamekit.core import files
from gamekit.core.display import Drawn
from gamekit.core.errors import FileFormatError, SettingsError, quoted
from gamekit.core.settings import checked_name, known_keys, name_key
from gamekit.tricky_ways.cubes import Cube
from gamekit.tricky_ways.frame import SIDES, side_named
from gamekit.tricky_ways.layout import format_layout, parse_layout

FORMAT = 1
_STARTS = ("version_1", "version_2")

CubeSetLike: TypeAlias = "CubeSet | files.FilePath | Mapping[str, Any] | None"


@dataclass(frozen=True, repr=False)
class CubeSet(Drawn):
    """Eight cubes, in the order of their letters. The shipped sets are our reconstruction, not the boxed set.

    >>> from gamekit import tricky_ways as tw
    >>> tw.CubeSet.load("standard").table()["cubes"]["G"]
    {'grooves': ['n-s'], 'funnel': 'n'}
    """

    cubes: tuple[Cube, ...]
    starts: tuple[str, str]
    """The text of the first board in Version 1 and in Version 2."""
    name: str = field(default="custom", compare=False)

    @cached_property
    def by_letter(self) -> Mapping[str, Cube]:
        return {cube.letter: cube for cube in self.cubes}

    @classmethod
    def load(cls, source: CubeSetLike = None) -> CubeSet:
        """The set with that name (`standard`, `alternative`), in that file, or in that table. None is `standard`."""
        if isinstance(source, CubeSet):
            return source
        if isinstance(source, Mapping):
            return _from_table(source)
        if source is None:
            return _shipped()["standard"]
        if not isinstance(source, str | os.PathLike):
            raise SettingsError(f"cubes must be the name of a cube set or the path of a file, not {quoted(source)}.")
        if isinstance(source, str) and not re.search(r"[./\\]", source):
            is_shipped = name_key(source) in _shipped()
            if is_shipped or not os.path.exists(source):  # noqa: PTH110  # Path.exists raises on impossible names
                return _shipped()[checked_name(source, _shipped(), "cube set")]
        return _from_file(source)

    @classmethod
    def parse(cls, text: str) -> CubeSet:
        """Read the text of a cube set file, as `str` gives it."""
        return _from_table(files.parse_toml(text))

    def table(self) -> dict[str, Any]:
        """The contents of this set's file, as plain data."""
        cubes = {
            cube.letter: {
                "grooves": ["-".join(ends) for ends in cube.grooves],
                "tunnels": ["-".join(ends) for ends in cube.tunnels],
                "funnel": cube.funnel,
            }
            for cube in self.cubes
        }
        return {
            "format": FORMAT,
            "name": self.name,
            "starts": dict(zip(_STARTS, self.starts, strict=True)),
            "cubes": {letter: {key: part for key, part in parts.items() if part} for letter, parts in cubes.items()},
        }

    def __str__(self) -> str:
        import tomli_w

        return tomli_w.dumps(self.table())

    def __repr__(self) -> str:
        return f"CubeSet.load({self.name if _shipped().get(self.name) == self else self.table()!r})"

    def _caption(self) -> str:
        lines = [f"Cube set {self.name}, in pose 0"]
        for cube in self.cubes:
            parts = [f"groove {a}-{b}" for a, b in cube.grooves] + [f"tunnel {a}-{b}" for a, b in cube.tunnels]
            parts += [f"funnel to {cube.funnel}"] if cube.funnel else []
            lines.append(f"{cube.letter}: {', '.join(parts) or 'plain'}")
        return "\n".join(lines)


@cache
def _shipped() -> dict[str, CubeSet]:
    return {path.stem: _from_file(path) for path in sorted((files.shipped("data") / "cubes").glob("*.toml"))}


def _from_file(path: files.FilePath) -> CubeSet:
    text = files.read_text(path)
    with files.naming(path):
        return _from_table(files.parse_toml(text), Path(path).stem)


def _from_table(table: Mapping[str, Any], name: str = "custom") -> CubeSet:
    files.check_format(table, FORMAT, "cube set")
    table = known_keys(table, ("format", "name", "starts", "cubes"), "key of a cube set")
    cubes = []
    for letter, parts in _table(table.get("cubes", {}), "cubes").items():
        with files.naming(f"Cube {quoted(letter)}"):
            cubes.append(_cube(str(letter).strip().upper(), parts))
    cubes.sort(key=lambda cube: cube.letter)
    letters = [cube.letter for cube in cubes]
    if len(letters) != 8 or len(set(letters)) != 8:
        found = quoted(" ".join(letters)) if letters else "none"
        raise FileFormatError(f"A set needs eight cubes with different letters under [cubes]. This one has {found}.")

    given = known_keys(_table(table.get("starts", {}), "starts"), _STARTS, "start")
    start = "{}0 {}0 {}0/{}0 . {}0/{}0 {}0 {}0".format(*letters)
    starts = []
    for version, key in enumerate(_STARTS, start=1):
        with files.naming(f"Start {key}"):
            start = format_layout(parse_layout(given.get(key, start), letters, version))
        starts.append(start)
    return CubeSet(tuple(cubes), (starts[0], starts[1]), str(table.get("name", name)))


def _table(value: object, name: str) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise FileFormatError(f"{name} must be a table of settings, not {quoted(value)}.")
    return value


def _cube(letter: str, parts: object) -> Cube:
    if not re.fullmatch("[A-Z]", letter):
        raise FileFormatError("A cube's name is one letter, A to Z.")
    given = known_keys(_table(parts, "A cube"), ("grooves", "tunnels", "funnel"), "part of a cube")
    funnel = side_named(given["funnel"]) if given.get("funnel") else None
    return Cube(letter, _pairs(given.get("grooves", [])), _pairs(given.get("tunnels", [])), funnel)


def _pairs(value: object) -> tuple[tuple[str, str], ...]:
    """Grooves or tunnels, each written like `n-e`, in a fixed order so that equal cubes compare equal."""
    pairs = []
    for text in value if isinstance(value, list | tuple) else [value]:
        ends = re.findall(r"\w+", text) if isinstance(text, str) else []
        if len(ends) != 2:
            raise FileFormatError(f'{quoted(text)} does not join two sides. Write "n-e", or ["n-s", "e-w"] for two.')
        first, second = sorted(map(side_named, ends), key=SIDES.index)
        pairs.append((first, second))
    return tuple(sorted(pairs, key=lambda pair: SIDES.index(pair[0])))
