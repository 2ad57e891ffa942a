"""`gamekit play`: one board alone in the browser, with no code in sight."""

import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import nbformat

from gamekit.cli.lab import with_defaults
from gamekit.core.errors import GamekitError
from gamekit.core.settings import checked_name

BOARDS = {"tricky-ways": "TrickyWaysBoard", "tunnelz": "TunnelzCube"}

# Voilà's page asks the internet for icon fonts, which the boards do not use. This makes the browser leave them out.
_POLICY = "style-src 'self' 'unsafe-inline' blob:; frame-ancestors 'self'"
_DEFAULTS = {"Voila.ip": "127.0.0.1", "Voila.tornado_settings": {"headers": {"Content-Security-Policy": _POLICY}}}


def run(game: str, *, flags: Sequence[str]) -> None:
    game = checked_name(game, BOARDS, "game")
    if find_spec("voila") is None:
        raise GamekitError('This needs Voilà, which is an optional extra. Install it with: pip install "voila>=0.5.8"')
    from voila.app import Voila

    # The kernel starts beside the notebook, which is temporary. Games must be saved where the user is.
    code = f"import os\nfrom gamekit import widgets\nos.chdir({str(Path.cwd())!r})\nwidgets.{BOARDS[game]}()"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata.title = game.replace("-", " ").title()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{game}.ipynb")
        nbformat.write(notebook, path)
        token = [] if any(flag.startswith("--token") for flag in flags) else ["--token"]
        Voila.launch_instance([str(path), *with_defaults(flags, _DEFAULTS), *token])
