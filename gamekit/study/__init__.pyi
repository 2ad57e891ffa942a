from .comparison import Study
from .define.measures import Measure
from .define.variants import Variant
from .play.simulation import PlayerError, Simulation, simulate
from .present.answers import Answer
from .present.result import StudyResult
from .present.standings import TournamentResult
from .published import Rerun, rerun
from .store import StoreError
from .study_file import load_study
from .tournaments import tournament

__all__ = [
    "Answer",
    "Measure",
    "PlayerError",
    "Rerun",
    "Simulation",
    "StoreError",
    "Study",
    "StudyResult",
    "TournamentResult",
    "Variant",
    "load_study",
    "rerun",
    "simulate",
    "tournament",
]
