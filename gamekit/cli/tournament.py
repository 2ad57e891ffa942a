"""`gamekit study`, for a file that describes a tournament."""

from pathlib import Path
from typing import Any

from gamekit.core import files
from gamekit.core.errors import SettingsError
from gamekit.study import StoreError, tournament


def run(settings: dict[str, Any], out: str, scheduler: str | None, **flags: int | None) -> None:
    if scheduler is not None:
        raise SettingsError("A tournament is played on this computer. Leave out --scheduler.")
    name = settings.pop("name")
    table = tournament(**settings | {flag: value for flag, value in flags.items() if value is not None})
    print(table, flush=True)

    from gamekit.draw.report import standings  # matplotlib is slow to load

    folder, written = Path(out).expanduser(), standings.texts(table, name)
    results = folder / "standings.csv"
    if results.exists() and files.read_text(results).split() != written[results.name].lstrip("\ufeff").split():
        raise StoreError(f"{results} exists, and is not from this tournament. Choose another folder.")
    for file, text in written.items():
        files.write_text(folder / file, text, overwrite=results.exists())
    print(f"\nWritten to {folder}: {', '.join(written)}.")
