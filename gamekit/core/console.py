"""Passing remarks, such as progress, for a person who is waiting. They never enter a stored notebook."""

import sys
from typing import Any


def _notebook_kernel() -> Any:
    ipython = sys.modules.get("IPython")
    return getattr(ipython and ipython.get_ipython(), "kernel", None)


def is_watched() -> bool:
    """Whether someone is looking: at a terminal, or at a notebook that nbval or nbconvert is not running."""
    if (kernel := _notebook_kernel()) is None:
        return sys.stderr is not None and sys.stderr.isatty()
    # JupyterLab offers to answer input(); programs that run a notebook do not.
    return bool(kernel.get_parent("shell").get("content", {}).get("allow_stdin"))


def tell(message: str) -> None:
    """Say something on standard error, unless a program is running this notebook and would store it."""
    if _notebook_kernel() is None or is_watched():
        print(message, file=sys.stderr, flush=True)
