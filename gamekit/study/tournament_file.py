"""A study file that says `tournament = true`."""

from pathlib import Path
from typing import Any

from gamekit.core import files
from gamekit.core.errors import SettingsError
from gamekit.core.settings import checked_bool, known_keys, name_key
from gamekit.study import study_file
from gamekit.study.tournaments import pairings

_KEYS = ("format", "game", "tournament", "name", "players", "games", "seed", "rules")
_DEFAULTS = {"players": None, "games": 200, "seed": 0}


def load(source: files.FilePath) -> dict[str, Any] | None:
    """The `name` and the arguments of `tournament`, or None if the file holds another kind of study."""
    path = study_file.locate(source)
    text = files.read_text(path)
    with files.naming(source):
        if not any(name_key(key) == "tournament" for key in files.parse_toml(text)):
            return None
        return study_file.built(text, path.parent, _settings)


def _settings(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    files.check_format(table, study_file.FORMAT, "study file")
    table = known_keys(table, _KEYS, "key of a tournament")
    if not checked_bool(table.get("tournament", True), "tournament"):
        raise SettingsError("For a study that is no tournament, leave this line out.")
    if not isinstance(table.get("name", ""), str):
        raise SettingsError('name must be text, in "quotes".')
    game = study_file._Game(table.get("game"), table, folder)
    with files.naming("[rules]"):
        given = game.settings(table.get("rules", {}))
        if "players" in given:
            raise SettingsError("players must be above the first heading, or have the heading [players].")
        rules = game.rules({"seats": 2} if "seats" in game.keys else {}, given)
    settings: dict[str, Any] = {key: table.get(key, default) for key, default in _DEFAULTS.items()}
    settings["rules"] = rules
    pairings(**settings)
    return settings | {"name": table.get("name", "Tournament")}
