"""Simulation, statistics and stored results, for any game that follows the protocols."""

import sys as _sys
from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from gamekit.core import runtime as _runtime

# The public names are listed in __init__.pyi, and each is imported on first use.
__getattr__, __dir__, __all__ = _runtime.lazy_names(__name__, __file__)

# Programs may import public names from these modules, which are now in folders.
_MOVED = {"chunks": "store", "playing": "play", "result": "present", "simulation": "play", "variants": "define"}


class _MovedModule(_ModuleType):
    """Stands at a module's old address, and imports the module when one of its names is asked for."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        package, _, module = self.__name__.rpartition(".")
        return getattr(_import_module(f"{package}.{_MOVED[module]}.{module}"), name)


for _name in _MOVED:
    globals()[_name] = _sys.modules[f"{__name__}.{_name}"] = _MovedModule(f"{__name__}.{_name}")
