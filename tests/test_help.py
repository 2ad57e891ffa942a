"""`help(name)` shows an example for each public function and class, and every example runs."""

import doctest
import pkgutil
from importlib import import_module

import pytest

import gamekit

SOURCES = [module.name for module in pkgutil.walk_packages(gamekit.__path__, "gamekit.")]


@pytest.mark.parametrize("name", SOURCES)
def test_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gamekit.core.games._games", dict(gamekit.core.games._games))
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for test in doctest.DocTestFinder().find(import_module(name), globs={"__name__": "__main__"}):
        assert not runner.run(test).failed  # with no names given, so that each example can be pasted as it is
