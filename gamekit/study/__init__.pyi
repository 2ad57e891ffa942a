from .comparison import Study, StudyResult
from .simulation import PlayerError, Simulation, simulate
from .store import StoreError
from .study_file import load_study

__all__ = ["PlayerError", "Simulation", "StoreError", "Study", "StudyResult", "load_study", "simulate"]
