"""A batch of games as a Parquet file: the table of scores, with each game's log on the row of its first seat."""

import json
import zlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gamekit.core.errors import FileFormatError
from gamekit.core.protocols import Batch
from gamekit.study.play.simulation import Simulation


class StoreError(FileFormatError):
    """A folder that cannot hold this study: it has another one, is in use, or cannot be written."""


@dataclass(frozen=True)
class Chunk:
    """One file of a store. It travels to the worker, which may not see the store's disk."""

    path: str
    """Within the store."""
    owner: str
    """A hash of the match's settings."""
    seed: int
    seating: int
    first: int
    data: bytes | None
    """What the file holds so far."""

    def read(self) -> Batch | None:
        """The stored games, or None if the file is missing or damaged."""
        if self.data is None:
            return None
        try:
            file = pq.ParquetFile(pa.BufferReader(self.data), page_checksum_verification=True)
            table = file.read(use_threads=False)
            about = json.loads(file.metadata.metadata[b"gamekit"])
            mine = (about["owner"], about["first"]) == (self.owner, self.first)
            games, seats = about["games"], about["seats"]
            log = b"".join(table["log"].drop_null().to_pylist())
            batch = Batch(
                about["seed"],
                self.first,
                table["score"].to_numpy().astype(about["score_type"]).reshape(games, seats),
                table["won"].to_numpy().reshape(games, seats),
                table["plies"].to_numpy()[::seats].copy(),
                np.frombuffer(bytearray(log), about["log_type"]).reshape(games, *about["log_shape"]),
            )
        except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, SyntaxError):  # the last: numpy
            return None
        if not mine:
            raise StoreError(f"The store's file {self.path} holds other games than its name says. Move it elsewhere.")
        # Parquet's own checksums leave out the footer, which says how to read the rest. Older files have none of ours.
        plausible = batch.seed == self.seed and batch.log.dtype.isnative and batch.scores.dtype.isnative
        return batch if plausible and about.get("checksum") in (None, _checksum(batch)) else None

    def written(self, games: Simulation) -> bytes:
        """The file for these games."""
        batch, scores = games.batch, games.scores
        rows, seats = len(scores), len(games.match.labels)
        log = np.ascontiguousarray(batch.log)
        offsets = (np.arange(rows + 1) + seats - 1) // seats * log[0].nbytes
        present = np.packbits(scores["seat"].to_numpy() == 1, bitorder="little")
        columns = {
            "variant": pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [games.match.variant]),
            "seating": np.full(rows, self.seating, np.int32),
            "game": scores["game"].to_numpy(),
            "seat": scores["seat"].to_numpy(np.int32),
            "player": pa.DictionaryArray.from_arrays(
                scores["player"].cat.codes.to_numpy(np.int32), list(scores["player"].cat.categories)
            ),
            "score": scores["score"].to_numpy(np.float64),  # one type for all games, so that any files read together
            "win_share": scores["win_share"].to_numpy(),
            "won": batch.winners.ravel(),
            "plies": np.repeat(batch.lengths, seats).astype(np.int32),
            "log": pa.Array.from_buffers(pa.large_binary(), rows, [*map(pa.py_buffer, (present, offsets, log))]),
        }
        about = {
            "owner": self.owner,
            "seed": batch.seed,
            "first": batch.first,
            "games": len(games),
            "seats": seats,
            "score_type": batch.scores.dtype.str,
            "log_type": log.dtype.str,
            "log_shape": log.shape[1:],
            "checksum": _checksum(batch),
        }
        file = pa.BufferOutputStream()
        pq.write_table(
            pa.table(columns, metadata={"gamekit": json.dumps(about)}),
            file,
            compression="zstd",
            use_dictionary=[name for name in columns if name not in ("game", "won", "log")],
            column_encoding={"game": "DELTA_BINARY_PACKED"},
            write_statistics=["variant", "seating", "game"],
            write_page_checksum=True,
        )
        return bytes(file.getvalue())


def _checksum(batch: Batch) -> int:
    arrays = (batch.scores, batch.winners, batch.lengths.astype(np.int32), batch.log)
    return zlib.crc32(str([(each.dtype.str, each.shape, zlib.crc32(each.tobytes())) for each in arrays]).encode())
