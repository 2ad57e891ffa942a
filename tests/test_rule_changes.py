"""The notebooks alone catch a changed rule."""

import pytest

from tools.mutate import CHANGES, ROOT, try_changes

IN_CI = ["jump-costs-1", "timer-period-30"]


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_each_change_still_fits_the_code(change):
    assert (ROOT / change.file).read_text("utf-8").count(change.old) == 1


@pytest.mark.parametrize(
    "names",
    [pytest.param(IN_CI, id="two"), pytest.param(sorted(CHANGES.keys() - IN_CI), id="rest", marks=pytest.mark.full)],
)
def test_changes_are_caught(names):
    assert [change.name for change, cell in try_changes([CHANGES[name] for name in names]) if cell] == names
