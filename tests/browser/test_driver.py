"""The other browser tests rely on the driver to notice what goes wrong, so show that it does."""

import pytest

FAULTY = """
import asyncio, ipywidgets
def fail(_): raise KeyError("in a callback")
async def fail_later(): raise KeyError("in a task")
now, later = ipywidgets.Button(description="Now"), ipywidgets.Button(description="Later")
now.on_click(fail)
later.on_click(lambda _: bool(asyncio.ensure_future(fail_later())))
ipywidgets.HBox([now, later])
"""


@pytest.mark.full
def test_errors_in_callbacks_tasks_and_requests_are_noticed(lab, jupyterlab):
    lab.run(cells=[FAULTY])
    for button in ("Now", "Later"):
        lab.cell(0).get_by_role("button", name=button).click()
    # Our own server, under its other name, stands in for a host that is not allowed.
    lab.allowed_hosts.remove("localhost")
    url = jupyterlab.url.replace("127.0.0.1", "localhost")
    assert lab.page.evaluate("url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'held')", url) == "held"
    for _ in range(600):
        if len(lab.problems) < 3:
            lab.page.wait_for_timeout(100)
    found, lab.problems = "".join(lab.problems), []
    assert "in a callback" in found
    assert "in a task" in found
    assert f"tried to leave loopback: {url}" in found
