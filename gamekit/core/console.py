"""Passing remarks, such as progress, for a person who is waiting. They never enter a stored notebook."""

import sys
from typing import Any

from gamekit.core import runtime


def is_watched() -> bool:
    """Whether someone is looking: at a terminal, or at a notebook that nbval or nbconvert is not running."""
    if (request := runtime.notebook_request()) is None:
        return sys.stderr is not None and sys.stderr.isatty()
    # JupyterLab offers to answer input(); programs that run a notebook do not.
    return bool(request.get("content", {}).get("allow_stdin"))


def tell(message: str) -> None:
    """Say something on standard error, unless a program is running this notebook and would store it."""
    if runtime.notebook_request() is None or is_watched():
        print(message, file=sys.stderr, flush=True)


def passing_line() -> Any:
    """A file for a line that is written again and again, and at last blanked, as a progress bar is."""
    return sys.stderr if runtime.notebook_request() is None else _CellLine()


class _CellLine:
    """One output that is replaced in place. A closed widget, or a stream, would leave its text in a saved notebook."""

    encoding = "utf-8"
    _shown: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if self._shown:
            self._shown.update({"text/plain": text.strip()} if text.strip() else {}, raw=True)
        elif text.strip():
            self._shown = display({"text/plain": text.strip()}, raw=True, display_id=True)
