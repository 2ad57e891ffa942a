"""The Rules page as data: a game lists its settings, and the rules themselves judge each change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, NamedTuple

import ipywidgets

from gamekit.core.errors import GamekitError, SettingsError
from gamekit.core.records import own_classes
from gamekit.core.settings import known_keys


class Setting(NamedTuple):
    label: str
    name: str
    """A field of the rules, or a field of that: "timer.free". Changing the latter switches its variant on."""
    default: bool | float | str
    """What shows while it is not set. Its type decides the kind of field."""
    choices: Sequence[object] = ()
    read: Callable[[Any], object] = lambda value: value
    """From what the field holds to what the rules take."""

    def field(self) -> ipywidgets.ValueWidget:
        if self.choices:
            return ipywidgets.Dropdown(description=self.label, options=self.choices)
        if isinstance(self.default, bool):
            return ipywidgets.Checkbox(description=self.label, indent=False)
        return ipywidgets.Text(description=self.label, continuous_update=False)

    def shown(self, settings: Mapping[str, Any]) -> object:
        """What its field holds under the rules that have these settings."""
        name, _, part = self.name.partition(".")
        value = (settings.get(name) or {}).get(part, self.default) if part else settings.get(name, self.default)
        if self.choices or isinstance(self.default, bool):
            return value if self.choices else bool(value)
        return " ".join(map(str, value)) if isinstance(value, list) else str(value)

    def applied(self, value: Any, rules: Any, own_rules: Any) -> Any:
        """`rules` with this one change. A variant that is switched on again is the one in the user's `own_rules`."""
        name, _, part = self.name.partition(".")
        variant: Any = getattr(rules, name) or getattr(own_rules, name)
        try:
            value = self.read(value if isinstance(self.default, bool | str) else _number(value))
            if part:
                value = _replaced(variant, {part: value}) if variant else {part: value}
            return _replaced(rules, {name: variant if value is True and is_dataclass(variant) else value})
        except GamekitError as error:
            cause = str(error).replace(self.name, self.label, 1) if str(error).startswith(self.name) else error
            raise SettingsError(str(cause).replace("_", " ")) from None


def numbers(text: str) -> object:
    """None, one number, or one for each seat."""
    found = [_number(word) for word in text.strip("[]() ").replace(",", " ").split()]
    return found[0] if len(found) == 1 else found or None


def with_settings(rules: Any, settings: Mapping[str, Any]) -> Any:
    """The rules that `settings` describe, made of the same classes as `rules`, which may be a user's own."""
    old, defaults = rules.settings(), {field.name: field.default for field in fields(rules)}
    new = known_keys(settings, defaults | old, "rule")
    changes = {name: new.get(name, defaults.get(name)) for name in old | new if old.get(name) != new.get(name)}
    for name, value in changes.items():
        if isinstance(value, dict) and is_dataclass(variant := getattr(rules, name)) and own_classes(variant):
            changes[name] = _replaced(variant, value)
    return _replaced(rules, changes) if changes else rules


def _replaced(rules: Any, changes: Mapping[str, Any]) -> Any:
    try:
        return replace(rules, **changes)
    except TypeError:  # a subclass with an __init__ of its own
        raise SettingsError("These rules are written in Python, and the board cannot change them so.") from None


def _number(text: object) -> float:
    try:
        number = float(str(text).replace("−", "-"))
    except ValueError:
        raise SettingsError(f"Write a number such as 2 or 0.5, not “{str(text)[:40]}”.") from None
    return int(number) if number.is_integer() else number
