"""Using a notebook as a person does. Whatever goes wrong on the way is kept in `problems`, and fails the test."""

import ast
import json
import re
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import numpy as np
from jupyter_server.services.kernels.connection.base import deserialize_msg_from_ws_v1
from playwright.sync_api import expect

from gamekit.core.files import shipped
from tests.browser.server import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
KERNEL = f"{NOTEBOOK}?.sessionContext?.session?.kernel"
NO_WEBGL = """
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
    };
"""


class Lab:
    """One browser window of 1280×720. `page` is Playwright's, and `folder` is where the notebook runs."""

    def __init__(self, browser, server):
        self.problems = []
        self.allowed_hosts = {"127.0.0.1", "localhost"}
        self.folder = Path(tempfile.mkdtemp(dir=server.root))
        self._server = server
        self._context = browser.new_context(viewport={"width": 1280, "height": 720})
        self._context.set_default_timeout(PATIENCE * 1000)
        self._context.route(self._leaves, self._block)
        self._context.add_init_script("console.debug = () => {}")  # pythreejs chatters, and Playwright relays it all
        self.page = self._context.new_page()
        self.page.on("websocket", self._listen)
        self.page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"

    def open(self, name=None, *, cells=(), dark=False, webgl=True, coarse=False):
        """Open a copy of the shipped notebook `name`, or a new one. `cells` are code, and go at its end.

        `coarse` draws 3D scenes with few pixels. Without a graphics card, that makes a test several times faster.
        """
        notebook = nbformat.read(shipped("notebooks") / name, 4) if name else nbformat.v4.new_notebook()
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        notebook.cells += [nbformat.v4.new_code_cell(cell) for cell in cells]
        path = self.folder / Path(name or "notebook.ipynb").name
        nbformat.write(notebook, path)
        self._server.configure("apputils-extension/themes", theme=f"JupyterLab {'Dark' if dark else 'Light'}")
        if not webgl:
            self.page.add_init_script(NO_WEBGL)
        if coarse:
            self.page.add_init_script("window.devicePixelRatio = 0.25")
        self.path = path
        return self.reopen()

    def reopen(self, *, kernel=True):
        """Load the page anew, with the notebook as it was last saved. Without `kernel`, it is the next day."""
        if not kernel:
            self.page.goto("about:blank")
            self._server.shut_down_kernels()
        place = f"lab/workspaces/{self.folder.name}/tree/{self.folder.name}/{self.path.name}"
        self.page.goto(f"{self._server.url}{place}?token={self._server.token}")
        self.page.wait_for_function(f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return self

    def run(self, name=None, **options):
        """`open`, then Run All."""
        self.open(name, **options).run_all()
        return self

    def run_all(self):
        self.command("notebook:run-all-cells")

    def save(self):
        """Save the notebook, and give what the file now holds."""
        self.command("docmanager:save")
        return nbformat.read(self.path, 4)

    def restart(self):
        self.page.evaluate(f"async () => {{ await {KERNEL}.restart(); await {KERNEL}.info }}")
        self.page.wait_for_function(f"{KERNEL}.status === 'idle' && {KERNEL}.connectionStatus === 'connected'")

    def run_cell(self, index):
        self.cell(index)
        self.command("notebook:run-cell")

    def command(self, name):
        """Do one of JupyterLab's commands, and wait for it to finish."""
        self.page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)
        assert not self.problems, "\n\n".join(self.problems)

    def cell(self, which):
        """Scroll to a cell and give its output. `which` is its index, or a piece of its code."""
        sources = self.page.evaluate(
            f"[...{NOTEBOOK}.model.cells].map(cell => cell.type === 'code' ? cell.sharedModel.source : '')"
        )
        if isinstance(which, str):
            which = next(index for index, source in enumerate(sources) if which in source)
        index = which % len(sources)
        self.page.evaluate(
            f"async i => {{ const book = {NOTEBOOK}.content; book.activeCellIndex = i; await book.scrollToItem(i) }}",
            index,
        )
        output = self.page.locator(f".jp-Cell[data-windowed-list-index='{index}'] .jp-Cell-outputArea")
        output.evaluate("node => node.scrollIntoView({block: 'center'})")
        return output

    def cells_with_widgets(self):
        return self.page.evaluate(
            f"""[...{NOTEBOOK}.model.cells].flatMap((cell, index) => cell.outputs?.toJSON().some(
                output => output.data?.["application/vnd.jupyter.widget-view+json"]) ? [index] : [])"""
        )

    def value(self, expression):
        """Ask the kernel for an expression whose value is plain data: numbers, text, tuples and the like."""
        reply = self.page.evaluate(
            f"""async it => (await {KERNEL}.requestExecute({{code: "", silent: true, user_expressions: {{it}}}}).done)
                .content.user_expressions.it""",
            f"repr(({expression}))",
        )
        assert reply["status"] == "ok", f"{expression}: {reply['ename']}: {reply['evalue']}"
        return ast.literal_eval(ast.literal_eval(reply["data"]["text/plain"]))

    def wait_until(self, expression):
        """Wait until an expression is true in the kernel."""
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"bool({expression})"):
            assert not self.problems, "\n\n".join(self.problems)
            assert time.monotonic() < deadline, f"Still false: {expression}"
            self.page.wait_for_timeout(100)

    def click_3d(self, canvas, stage, point, *, clicks=1):
        """Click with the mouse where a point of the scene shows. `stage` is the kernel's expression for its Stage."""
        eye, target, fov = self.value(f"{stage}.camera.position, {stage}.target, {stage}.camera.fov")
        ahead = -_unit(np.array(eye))
        right = _unit(np.cross(ahead, self.value(f"{stage}.camera.up")))
        ray = np.subtract(point, target) - eye
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        scale = box["height"] / 2 / np.tan(np.radians(fov / 2)) / (ray @ ahead)
        x = box["width"] / 2 + scale * (ray @ right)
        y = box["height"] / 2 - scale * (ray @ np.cross(right, ahead))
        canvas.click(position={"x": x, "y": y}, click_count=clicks)

    def screenshot(self, path, part=None):
        """Save a picture of the window, or of the locator `part`."""
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        (part or self.page).screenshot(path=path)

    def close(self):
        self._context.close()
        self._server.shut_down_kernels()

    def _leaves(self, url):
        return url.startswith(("http", "ws")) and urlsplit(url).hostname not in self.allowed_hosts

    def _block(self, route):
        self.problems.append(f"A request tried to leave loopback: {route.request.url}")
        route.abort()

    def _listen(self, socket):
        if self._leaves(socket.url):
            self.problems.append(f"A websocket tried to leave loopback: {socket.url}")
        elif urlsplit(socket.url).path.endswith("/channels"):
            socket.on("framereceived", self._read)

    def _read(self, frame):
        """Errors are taken from the kernel's messages, since those of a widget's callback show in no cell."""
        if isinstance(frame, str):
            message = json.loads(frame)
            header, content = message["header"], message["content"]
        else:
            header, _, _, content = map(json.loads, deserialize_msg_from_ws_v1(frame)[1][:4])
        if header["msg_type"] == "error":
            self.problems.append(re.sub(r"\x1b\[[\d;]*m", "", "\n".join(content["traceback"])))
        elif header["msg_type"] == "stream" and re.search("Traceback|IOPub .* rate exceeded", content["text"]):
            self.problems.append(content["text"])


def _unit(vector):
    return vector / np.linalg.norm(vector)
