"""A folder that keeps a study's games: a manifest that says what they are, and Parquet files of consecutive games."""

import hashlib
import json
import platform
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gamekit.core import files
from gamekit.core.errors import FileFormatError, quoted
from gamekit.study.define.matches import Match
from gamekit.study.store.chunks import Chunk, StoreError

FORMAT = 1

STREAMS = 1
"""Raise this if `core.seeding`, or the way games draw from it, ever changes."""

MANIFEST = "manifest.json"


def versions() -> dict[str, str]:
    """The software that plays the games and sums them up."""
    packages = {name: version(name) for name in ("numpy", "numba", "scipy", "pandas")}
    return {"gamekit": version("gamekit-notebooks"), "python": platform.python_version(), **packages}


@contextmanager
def opened(folder: files.FilePath, matches: Sequence[Match], chunk_games: int) -> Iterator["Store"]:
    """The store for these matches, locked against other runs. The system frees the lock if this process dies."""
    path = Path(folder).expanduser()
    lock = FileLock(path / ".lock", blocking=False, thread_local=False)
    with _reporting(f"Cannot use the folder {path}"):
        if path.is_file():
            raise StoreError(f"Cannot use the folder {path}: it is a file. Choose another name.")
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise StoreError(f"Another run is using {path}. Wait until it ends, or choose another folder.") from None
    try:
        with _reporting(f"Cannot use the folder {path}"):
            store = Store(path, matches, chunk_games)
        yield store
    finally:
        lock.release()


@contextmanager
def _reporting(failure: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"{failure}: {error.strerror or error}.{advice}") from error


class Store:
    """Reads and writes the files. It is made by `opened`."""

    def __init__(self, folder: Path, matches: Sequence[Match], chunk_games: int) -> None:
        self.folder = folder
        self.chunk_games = chunk_games
        self._places: dict[Match, tuple[str, str, int]] = {}
        variants: dict[str, Any] = {}
        for match in matches:
            shared = {key: value for key, value in match.settings().items() if key != "players"}
            seatings = variants.setdefault(match.variant, {**shared, "seatings": []})["seatings"]
            owner = _hash(json.dumps([match.variant, match.settings()], sort_keys=True))
            self._places[match] = _folder_name(match.variant), owner, len(seatings)
            seatings.append(match.settings()["players"])
        self._study = {"streams": STREAMS, "variants": variants}

        if (folder / MANIFEST).exists():
            self._check_manifest()
            for draft in folder.glob("games/*/.*.draft"):  # left by a run that was killed
                draft.unlink()
        elif any((folder / "games").glob("*")):
            raise StoreError(f"{folder / 'games'} holds files, but there is no {MANIFEST}. Choose another folder.")

    def _check_manifest(self) -> None:
        path = self.folder / MANIFEST
        try:
            manifest = json.loads(files.decode(path.read_bytes()))
            if manifest["format"] > FORMAT:
                raise StoreError(f"{path} is in format {manifest['format']}, from a newer gamekit. Upgrade to use it.")
            stored = {key: manifest[key] for key in self._study}
            self.chunk_games = range(1, manifest["chunk_games"] + 1)[-1]
        except StoreError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError):
            raise StoreError(f"{path} is damaged, or is not a study's. Restore it, or choose another folder.") from None
        if found := list(dict.fromkeys(_differences(stored, self._study))):
            listed = "".join(f"\n  {difference}" for difference in found[:5])
            more = f"\n  and {len(found) - 5:,} more" if len(found) > 5 else ""
            raise StoreError(
                f"{self.folder} holds a different study, and was left as it is:{listed}{more}\nChoose another folder."
            )

    def chunk(self, match: Match, game: int) -> Chunk:
        """The file in which that game belongs."""
        name, owner, seating = self._places[match]
        first = game - game % self.chunk_games
        path = f"games/{name}/seating-{seating}-from-{first:012}.parquet"
        with _reporting(f"Cannot read {self.folder / path}"):
            data = (self.folder / path).read_bytes() if (self.folder / path).exists() else None
        return Chunk(path, owner, seating, first, data)

    def write(self, path: str, data: bytes) -> None:
        """Add or replace a file, in one step."""
        # The manifest comes with the first games, so that a run that fails at once does not claim the folder.
        if not (self.folder / MANIFEST).exists():
            manifest = {"format": FORMAT, "versions": versions(), "chunk_games": self.chunk_games, **self._study}
            self._write(self.folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")
        self._write(self.folder / path, data)

    def _write(self, path: Path, data: bytes) -> None:
        advice = " The finished games are kept. Mend this, then run the study again to resume it."
        with _reporting(f"Cannot write {path}", advice):
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with files.replacing(path) as draft:
                draft.write_bytes(data)
        except FileFormatError as error:
            raise StoreError(f"{error}{advice}") from error


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _folder_name(variant: str) -> str:
    """A name that every system takes as it is. The hash tells `a/b` from `A?B`, and keeps Windows from seeing `CON`."""
    words = re.findall(r"[a-z0-9]+", variant.lower())
    return "-".join([*words, ""])[:40] + _hash(variant)[:8]


def _differences(stored: Any, wanted: Any, place: tuple[str, ...] = ()) -> Iterator[str]:
    """Each difference between two manifests, in words."""
    if place[-1:] == ("seatings",) and isinstance(stored, list) and stored[:1] != wanted[:1]:
        # The other seatings are rotations of the first, and would repeat its differences.
        old, new = ({f"seat {seat}": who for seat, who in enumerate(side[0], 1)} for side in (stored or [[]], wanted))
        yield from _differences(old, new, (*place[:-1], "players"))
    elif isinstance(stored, dict) and isinstance(wanted, dict):
        for key in {**stored, **wanted}:
            if key in stored and key in wanted:
                yield from _differences(stored[key], wanted[key], (*place, key))
            else:
                yield f"{' > '.join((*place, key))}: only in {'the folder' if key in stored else 'this run'}"
    elif stored != wanted:
        change = f"{quoted(stored)} in the folder, {quoted(wanted)} in this run"
        if place[-1] == "code":
            change = "the code, a value that it uses, or Python's version has changed"
        elif place[-1] == "seatings":
            change = "the players are rotated in one study and not in the other"
        yield f"{' > '.join(place)}: {change}"
