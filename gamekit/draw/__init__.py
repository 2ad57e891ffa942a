"""Pictures and charts, made with matplotlib."""

from gamekit.core import runtime as _runtime

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = _runtime.lazy_names(__name__, __file__)
