"""Saving a search for slides, as a GIF or as numbered PNGs."""

import io
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from PIL import Image

from gamekit.core.errors import FileFormatError, LimitError, SettingsError, quoted
from gamekit.core.files import FilePath, replacing
from gamekit.core.settings import checked_float
from gamekit.draw.figures import png
from gamekit.draw.search.figures import slide
from gamekit.search.recording import Recording
from gamekit.search.steps import Step

MAX_PICTURES = 300


def export(
    steps: Iterable[Step] | Recording,
    path: FilePath,
    *,
    only: Iterable[int] | None = None,
    seconds: float = 1.0,
    overwrite: bool = False,
) -> list[Path]:
    """Save a picture of each step, 1280 by 720, and return the files.

    Args:
        path: `search.gif` makes one animation. `search.png` makes `search-000.png`, `search-001.png` and so on.
        only: the numbers of the steps to save, such as `range(0, 200, 4)`. −1 is the last.
        seconds: how long a GIF shows each step.
        overwrite: whether files that exist may be replaced.
    """
    target, pause = Path(path).expanduser(), checked_float(seconds, "seconds", 0.02, 60)
    if (kind := target.suffix.lower()) not in (".gif", ".png"):
        raise SettingsError(f"The name {quoted(str(path))} must end in .gif, or in .png for numbered pictures.")
    if not isinstance(only, Iterable | None):
        raise SettingsError(f"only must be a list or a range of step numbers, not {quoted(only)}.")
    recording = steps if isinstance(steps, Recording) else Recording(steps)
    frames = [recording[n] for n in islice(range(len(recording)) if only is None else only, MAX_PICTURES + 1)]
    if not 0 < len(frames) <= MAX_PICTURES:
        raise LimitError(
            f"An export holds 1 to {MAX_PICTURES} pictures, and this search has {len(recording):,} steps. "
            f"Choose some, such as only=range({min(len(recording), 50)})."
        )
    digits = max(3, len(str(len(recording) - 1)))
    files = [target] if kind == ".gif" else [target.with_stem(f"{target.stem}-{f.index:0{digits}}") for f in frames]
    try:
        taken = [file for file in files if file.exists() and not overwrite]
        target.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise FileFormatError(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.") from None
    if taken:
        raise FileFormatError(f"{taken[0]} already exists. Choose another name, or pass overwrite=True.")

    pictures = (png(slide(frame)) for frame in frames)
    if kind == ".gif":
        images = (Image.open(io.BytesIO(picture)).convert("RGB").quantize() for picture in pictures)
        pauses = [1000 * pause] * (len(frames) - 1) + [3000 * pause]  # it rests on the end before it starts again
        with replacing(target) as draft:
            next(images).save(draft, "GIF", save_all=True, append_images=images, duration=pauses, loop=0)
    else:
        for file, picture in zip(files, pictures, strict=True):
            with replacing(file) as draft:
                draft.write_bytes(picture)
    return files
