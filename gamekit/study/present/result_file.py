"""The file of a study result: JSON, with a line for each row of its tables."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from gamekit.core import files
from gamekit.core.errors import FileFormatError
from gamekit.study.estimate.tables import COLUMNS, frame

FORMAT = 1
MAX_BYTES = 50_000_000

DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, StopIteration, TypeError, ValueError)
"""What a file with missing or wrong parts can raise."""

_KIND = "gamekit study result"


Run = tuple[dict[str, Any], Mapping[str, pd.DataFrame]]
"""Settings and tables."""


def write(run: Run, confirmation: Run | None = None) -> str:
    settings, tables = run

    def lines(entries: Mapping[str, str]) -> str:
        return "{\n" + ",\n".join(f"{_json(key)}:{text}" for key, text in entries.items()) + "\n}"

    def rows(table: pd.DataFrame) -> str:
        cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        rounded = ([float(f"{cell:.7g}") if isinstance(cell, float) else cell for cell in row] for row in cells)
        return "[\n" + ",\n".join(map(_json, [list(table.columns), *rounded])) + "\n]"

    described = {key: _json(value) for key, value in settings.items()}
    described["variants"] = lines({name: _json(variant) for name, variant in settings["variants"].items()})
    head = {"kind": _json(_KIND), "format": _json(FORMAT), "settings": lines(described)}
    fresh = {"confirmation": write(confirmation).rstrip()} if confirmation else {}
    return lines(head | {name: rows(table) for name, table in tables.items()} | fresh) + "\n"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def read(text: str) -> tuple[Run, Run | None]:
    """A run, and its confirmation if it has one."""
    content = json.loads(text)
    return _run(content), _run(content["confirmation"]) if "confirmation" in content else None


def _run(content: Any) -> Run:
    if not isinstance(content, dict) or content.get("kind") != _KIND:
        raise FileFormatError("This is not a study result. Such a file is written by StudyResult.save.")
    files.check_format(content, FORMAT, "study result")
    for name, columns in COLUMNS.items():
        if content[name][0] != list(columns) or any(len(row) != len(columns) for row in content[name]):
            raise FileFormatError(f"The table {name!r} must have the columns {', '.join(columns)}.")
    tables = {name: frame(name, content[name][1:]) for name in COLUMNS}
    if not tables["bands"][["variant", "score"]].equals(tables["scores"][["variant", "score"]]):
        raise FileFormatError("The table 'bands' must have a row for each row of 'scores'.")
    return content["settings"], tables
