"""Real JupyterLab on loopback, in headless Chromium. The tests and benchmarks share this."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
OFFLINE_OPTIONS = [
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
NO_NEWS = {"@jupyterlab/apputils-extension/notification": {"fetchNews": "false"}}
ALL_CELLS = {"@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"}}  # even off screen
THUMB = 16  # pixels, the width of a native slider's handle
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(command: Sequence[str], url: str, **options: Any) -> Iterator[None]:
    """Run a server until the block ends. The block starts once `url` answers."""
    with tempfile.TemporaryFile() as log:
        server = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
        )
        try:
            deadline = time.monotonic() + 90
            while not _answers(url):
                if server.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(
                        f"The server did not start:\n{log.read().decode(errors='replace')}"
                    )
                time.sleep(0.2)
            yield
        finally:
            server.terminate()
            server.wait()


def _answers(url: str) -> bool:
    with contextlib.suppress(OSError), urllib.request.urlopen(url, timeout=2):
        return True
    return False


class Jupyter:
    """A running server."""

    def __init__(self, browser: Browser, url: str, token: str, folder: Path) -> None:
        self.browser, self.url, self.token, self.folder = browser, url, token, folder

    def address(self, notebook: str) -> str:
        return (
            f"{self.url}/lab/workspaces/{secrets.token_hex(4)}/tree/{notebook}?token={self.token}"
        )

    def open(self, notebook: str, page: Page | None = None) -> Page:
        page = page or self.browser.new_page(viewport={"width": 1300, "height": 1000})
        page.goto(self.address(notebook))
        wait_until_idle(page)
        return page


@contextlib.contextmanager
def jupyterlab(
    browser: Browser,
    settings: dict[str, Any] | None = None,
    python: str = sys.executable,
    home: Path | None = None,
    start: Sequence[str] = ("biaslab", "start", *OFFLINE_OPTIONS),
) -> Iterator[Jupyter]:
    """The course in `home` (default: a fresh copy), served by `python -m` and the words of `start`.

    JupyterLab has its default settings, except for `settings`.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, port, token = home or Path(name), free_port(), secrets.token_hex(16)
        for plugin, values in (NO_NEWS | (settings or {})).items():
            path = home / "settings" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        (home / "data").mkdir(exist_ok=True)  # nbformat 5.10.0 does not make it for its key
        environment = os.environ | {
            "JUPYTER_TOKEN": token,
            "JUPYTER_DATA_DIR": str(home / "data"),  # which holds the list of trusted notebooks
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        url = f"http://127.0.0.1:{port}"
        command = [python, "-m", *start, "--no-browser", f"--port={port}"]
        with serving(command, f"{url}/?token={token}", cwd=home, env=environment):
            yield Jupyter(browser, url, token, home / "bias-course")


def wait_until_idle(page: Page) -> None:
    page.wait_for_function(f"{KERNEL}?.status === 'idle'", timeout=120_000)


def command(page: Page, name: str, **arguments: Any) -> None:
    """Run a JupyterLab command and wait for it to finish."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
    page.evaluate(script, [name, arguments])


def run_all(page: Page) -> None:
    command(page, "notebook:run-all-cells")
    wait_until_idle(page)


def evaluate(page: Page, expression: str) -> str:
    """The repr of a Python expression in the page's kernel."""
    script = f"""async (expression) => {{
        const request = {{code: "", silent: true, user_expressions: {{it: expression}}}};
        return (await {KERNEL}.requestExecute(request).done).content.user_expressions.it;
    }}"""
    result = page.evaluate(script, expression)
    if result["status"] != "ok":
        raise RuntimeError(f"{expression}: {result['ename']}: {result['evalue']}")
    return result["data"]["text/plain"]


def close(page: Page) -> None:
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.close()


def drag(slider: Locator, share: float, release: bool = True) -> None:
    """Pull a slider with the mouse to `share` of its track."""
    slider.hover()
    box, mouse = slider.bounding_box(), slider.page.mouse
    assert box is not None
    mouse.down()
    x = box["x"] + THUMB / 2 + share * (box["width"] - THUMB)
    mouse.move(x, box["y"] + box["height"] / 2, steps=5)
    if release:
        mouse.up()


def pull(grip: Locator, across: float, down: float = 0) -> None:
    """Drag a grip with the mouse by so many pixels."""
    grip.hover()
    box, mouse = grip.bounding_box(), grip.page.mouse
    assert box is not None
    mouse.down()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x + across, y + down, steps=5)
    mouse.up()


def smallest_text(lab: Locator) -> float:
    """The size on screen, in pixels, of the smallest lettering in a lab's picture."""
    return lab.evaluate(r"""(lab) => Math.min(...[...lab.querySelectorAll("img")].map((img) => {
        const svg = decodeURIComponent(img.src) + img.nextSibling.innerHTML;
        const sizes = [...svg.matchAll(/font-size: ([\d.]+)px/g)].map((size) => size[1]);
        return (Math.min(...sizes) * img.width) / svg.match(/viewBox="0 0 ([\d.]+)/)[1];
    }))""")


def settle(lab: Locator) -> None:
    """Wait until the lab shows the very frame that its controls name."""
    lab.page.wait_for_timeout(50)
    expect(lab.locator("[aria-busy=true]")).to_have_count(0, timeout=60_000)
