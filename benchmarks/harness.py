"""A real server on the loopback address and a real Chromium, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

LAUNCHER = (sys.executable, "-m", "parity_lab")
_QUIET_CHROMIUM = (
    "--disable-gpu --disable-software-rasterizer --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
# The last page's footer stays for a moment beside the new one.
_SETTLED = """() => document.querySelectorAll(".pl-footer").length === 1
    && document.querySelector('[data-test-script-state="notRunning"]') !== null"""


class Server(NamedTuple):
    port: int
    process: "subprocess.Popen[bytes]"
    log: Path
    path: str

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self.path}"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def get(port: int, path: str, timeout: float = 10) -> HTTPResponse:
    """Request a path from the local server, and return the response for its status and headers."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=timeout)) as connection:
        connection.request("GET", path)
        return connection.getresponse()


def healthy(port: int, path: str) -> bool:
    try:
        return get(port, f"/{path}_stcore/health", timeout=2).status == 200
    except OSError:
        return False


def megabytes(process: psutil.Process) -> float:
    """Return the resident memory of a process and its children."""
    return sum(p.memory_info().rss for p in (process, *process.children())) / 2**20


@contextmanager
def running(command: Sequence[str], port: int, path: str = "", **settings: str) -> Iterator[Server]:
    """Run `command` from an empty folder until the app answers on `port`, and stop it afterwards.

    The app is expected under `path`, such as "plans/", and `settings` are added to its environment.
    """
    with TemporaryDirectory() as folder, (log := Path(folder, "server.log")).open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdout=output, stderr=output, stdin=subprocess.DEVNULL
        )
        try:
            deadline = time.monotonic() + 120
            while not healthy(port, path):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield Server(port, process, log, path)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


@contextmanager
def serve(launcher: Sequence[str] = LAUNCHER, *, warm: bool = False, port: int = 0, path: str = "") -> Iterator[Server]:
    """Run the app for the block, and yield its server.

    Unless `warm`, it starts no workers and computes nothing ahead, and so answers within seconds.
    """
    port = port or free_port()
    command = [*launcher, "--headless", "--port", str(port), "--base-path", path]
    with running(command, port, path, PARITY_LAB_WARM=str(int(warm))) as server:
        yield server


def find_chromium() -> str | None:
    """Return the path of an installed Chromium. The headless shell is preferred: it draws the same, with less work."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*_QUIET_CHROMIUM.split(), *flags])
        try:
            yield browser
        finally:
            browser.close()


def settle(page: Page) -> Page:
    """Wait until the server has sent the whole page."""
    page.wait_for_function(_SETTLED, polling=20, timeout=60_000)  # `expect` looks only twice a second
    return page
