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
    settings.update({flag: value for flag, value in flags.items() if value is not None})
    table = tournament(**settings)
    print(table, flush=True)

    from gamekit.draw.report import standings  # matplotlib is slow to load

    folder, written = Path(out).expanduser(), standings.texts(table, name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = [file for file in written if (folder / file).exists()]
        if others := [file for file in taken if (folder / file).read_bytes() != written[file].encode()]:
            raise StoreError(f"{folder / others[0]} exists, and is not from this tournament. Choose another folder.")
    except OSError as error:
        raise StoreError(f"Cannot use the folder {folder}: {error.strerror}. Choose another.") from error
    for file, text in written.items():
        files.write_text(folder / file, text)
    print(f"\nWritten to {folder}: {', '.join(written)}.")
