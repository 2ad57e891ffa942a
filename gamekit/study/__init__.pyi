from .comparison import Study
from .published import Rerun, rerun
from .result import StudyResult
from .simulation import PlayerError, Simulation, simulate
from .store import StoreError
from .study_file import load_study
from .variants import Variant

__all__ = [
    "PlayerError",
    "Rerun",
    "Simulation",
    "StoreError",
    "Study",
    "StudyResult",
    "Variant",
    "load_study",
    "rerun",
    "simulate",
]
