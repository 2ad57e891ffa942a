"""The one hook through which models draw themselves, without importing anything that draws."""

from collections.abc import Callable
from typing import Any

MimeBundle = dict[str, Any]

_hook: Callable[["Drawn"], MimeBundle] | None = None


def set_hook(hook: Callable[["Drawn"], MimeBundle]) -> None:
    global _hook
    _hook = hook


class Drawn:
    """A model that shows as a picture when it is a cell's last value."""

    def _caption(self) -> str:
        """The facts in the picture, as text. nbval compares this, since it cannot compare pictures."""
        return repr(self)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> MimeBundle:
        return {**(_hook(self) if _hook else {}), "text/plain": self._caption()}
