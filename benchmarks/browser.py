"""What a visitor waits for in real Chromium, on a warm server.

Each part takes about a minute. Name some to run only those: lever, first_visit, first_visit_online, pages.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from ui.navigation import PAGES

from . import watched_server
from .harness import Server, chromium, free_port, running, serve, settle
from .report import report

_CHART = "document.querySelector('html:not([data-loading]) .js-plotly-plot .trace')"
_BARE = """import streamlit as st
value = st.slider("Equality policy", 0, 100, 50)
st.container(key="picture-0").plotly_chart({"data": [{"y": [1, value]}]})"""
# No latency, as only the size of the scripts is in question.
_BROADBAND = {"offline": False, "latency": 0, "downloadThroughput": 50e6 / 8, "uploadThroughput": 10e6 / 8}
# From the next key press to the first frame after the chart is drawn from new data.
_WATCH = """() => {
  const drawn = () => {
    const chart = document.querySelector(".st-key-picture-0 .js-plotly-plot");
    return chart?.querySelector(".trace") && JSON.stringify(chart.data);
  };
  const before = drawn();
  window.redrawn = new Promise((resolve) => document.addEventListener("keydown", () => {
    const start = performance.now();
    const finish = () => resolve((performance.now() - start) / 1000);
    const check = () => requestAnimationFrame(drawn() && drawn() !== before ? finish : check);
    check();
  }, {once: true, capture: true}));
}"""


@contextmanager
def _new_browser(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.wait_for_timeout(1000)  # Chromium is busy for a moment with each new window
        yield page


def _load(page: Page, address: str) -> float:
    """Open the address, and return the seconds until the first chart is drawn."""
    page.goto(address, wait_until="commit")
    return float(page.wait_for_function(f"{_CHART} && performance.now()", timeout=120_000).json_value()) / 1000


@contextmanager
def _bare_page() -> Iterator[Server]:
    """Serve a Streamlit page with one slider and one Plotly chart, the least that any such page takes."""
    with TemporaryDirectory() as folder:
        (script := Path(folder, "bare.py")).write_text(_BARE)
        port = free_port()
        flags = f"--server.port={port} --server.address=127.0.0.1 --server.headless=true --browser.gatherUsageStats=0"
        with running([sys.executable, "-m", "streamlit", "run", str(script), *flags.split()], port) as floor:
            yield floor


def lever(browser: Browser, server: Server) -> None:
    """Time a lever's move to a value that is not cached against a bare page's, in turns."""

    def move(page: Page) -> float:
        page.wait_for_function("document.querySelector('[data-test-script-state=notRunning]')")
        page.wait_for_timeout(700)
        page.evaluate(_WATCH)
        page.get_by_role("slider", name="Equality policy").last.press("ArrowRight")
        seconds = float(page.evaluate("window.redrawn"))
        page.wait_for_timeout(700)  # for the meetings, so that they take nothing from the other page
        return seconds

    with _bare_page() as floor, _new_browser(browser) as page, _new_browser(browser) as bare_page:
        _load(page, server.url)
        _load(bare_page, floor.url)
        _, *rounds = [(move(page), move(bare_page)) for _ in range(16)]
    ours, bare = map(median, zip(*rounds, strict=True))
    report("Lever to redrawn careers chart, uncached", ours, "s")
    report("  a bare Streamlit page with one slider and one chart", bare, "s")
    report("  ratio", ours / bare, "×", most=1.6)


def first_visit(browser: Browser, server: Server, online: bool = False) -> None:
    """Time a first visit against a bare page's, in turns."""

    def arrive(address: str) -> float:
        with _new_browser(browser) as page:
            if online:
                tools = page.context.new_cdp_session(page)
                tools.send("Network.enable")
                tools.send("Network.emulateNetworkConditions", _BROADBAND)
            return _load(page, address)

    with _bare_page() as floor:
        _, *rounds = [(arrive(server.url), arrive(floor.url)) for _ in range(6)]
    ours, bare = map(median, zip(*rounds, strict=True))
    report(f"First chart on a first visit, {'at 50 Mbit/s' if online else 'on loopback'}", ours, "s")
    report("  a bare Streamlit page", bare, "s")
    report("  ratio", ours / bare, "×", most=1.2)


def first_visit_online(browser: Browser, server: Server) -> None:
    first_visit(browser, server, online=True)


def pages(browser: Browser, server: Server) -> None:
    with _new_browser(browser) as page:
        _load(page, server.url)
        for name, title in PAGES.items():
            times = [_load(page, server.url + name.removeprefix("compare")) for _ in range(3)]
            report(f"First chart on {title}: from a link, on a second visit", median(times), "s", most=2)
        for name, label in (("plan", "Plan"), ("story", "Learn"), ("compare", "Compare")):
            settle(page).wait_for_timeout(700)
            start = time.perf_counter()
            page.get_by_role("link", name=label, exact=True).click()
            page.wait_for_function(f"document.querySelector('.st-key-page-{name} .js-plotly-plot .trace')")
            report(f"First chart on {label}: from the menu", time.perf_counter() - start, "s", most=2)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lever, first_visit, first_visit_online, pages)}
    with serve(watched_server.LAUNCHER, warm=True) as app, chromium() as real:
        watched_server.state(app)
        for chosen in sys.argv[1:] or parts:
            parts[chosen](real, app)
