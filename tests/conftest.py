import json
import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

# Seeded, so that a failure repeats, and with no deadline, since a first call may compile.
settings.register_profile("gamekit", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("gamekit")


def vectors(game):
    return json.loads((Path(__file__).parent / "vectors" / f"{game}.json").read_text())


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the slow checks")


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored. Our tests send it, also to the processes that they start.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("full") and not item.get_closest_marker("timeout"):
            item.add_marker(pytest.mark.timeout(1800))
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure. {report.longrepr}"
    return report
