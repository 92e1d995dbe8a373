"""What a visitor waits for in real Chromium, on a warm server."""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from ui.navigation import PAGES

from . import watched_server
from .harness import Server, chromium, free_port, running, serve
from .report import report

_CHART = ".js-plotly-plot .trace"
_BARE = "import streamlit; streamlit.plotly_chart({'data': [{'y': [1, 2]}]})"
# Resolves on the first frame after the card names the new setting and the chart is drawn from new data.
_WATCH = """(words) => {
  const drawn = () => {
    const chart = document.querySelector(".js-plotly-plot");
    return chart?.querySelector(".trace") && JSON.stringify(chart.data.at(-1).y);
  };
  const before = drawn();
  window.redrawn = new Promise((resolve) => document.addEventListener("keydown", () => {
    const start = performance.now();
    const check = () => {
      const done = document.querySelector(".pl-editing")?.textContent.includes(words) && drawn() && drawn() !== before;
      requestAnimationFrame(done ? () => resolve((performance.now() - start) / 1000) : check);
    };
    check();
  }, {once: true, capture: true}));
}"""


def first_charts(browser: Browser, server: Server) -> None:
    for name in PAGES:
        address, switched = server.url + name * (name != "compare"), []
        cold: list[float] = []
        again: list[float] = []
        for _ in range(3):
            with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                page = context.new_page()
                for times in (cold, again):
                    times.append(_load(page, address))
                switched.append(_switch(page, name))
        report(f"First chart on {PAGES[name]}: from the menu", statistics.median(switched), "s", most=2)
        report("  from a link, on a second visit", statistics.median(again), "s", most=2)
        report("  in a new browser with nothing cached", statistics.median(cold), "s", most=2)


def bare_chart(browser: Browser) -> None:
    """The floor under every page: what Streamlit and Plotly take with none of this app."""
    with TemporaryDirectory() as folder:
        (script := Path(folder, "bare.py")).write_text(_BARE)
        port = free_port()
        flags = f"--server.port={port} --server.address=127.0.0.1 --server.headless=true --browser.gatherUsageStats=0"
        with running([sys.executable, "-m", "streamlit", "run", str(script), *flags.split()], port) as server:
            times = []
            for _ in range(6):
                with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                    times.append(_load(context.new_page(), server.url))
    report("A bare Streamlit page with one chart, in a new browser", statistics.median(times[1:]), "s")


def _load(page: Page, address: str) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(address, wait_until="commit")
    page.wait_for_function(f"document.querySelector('{_CHART}')")
    return time.perf_counter() - start


def _switch(page: Page, name: str) -> float:
    for target in ("ladder" if name == "method" else "method", name):
        page.wait_for_timeout(700)
        link = page.get_by_role("link", name=PAGES[target], exact=True)
        start = time.perf_counter()
        link.click()
        page.wait_for_function(f"document.querySelector('.st-key-page-{target} {_CHART}')")
    return time.perf_counter() - start


def lever_moves(browser: Browser, server: Server) -> None:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.goto(server.url)
    page.wait_for_selector(_CHART, state="attached")

    def move(key: str, percent: int) -> tuple[float, float]:
        page.wait_for_timeout(500)
        before = watched_server.state(server)["seconds"]
        page.evaluate(_WATCH, f"Hire {percent}% women")
        page.get_by_role("slider", name="Share of women").press(key)
        return page.evaluate("window.redrawn"), watched_server.state(server)["seconds"] - before

    new = [move("ArrowRight", percent) for percent in range(51, 62)]
    known = [move("ArrowLeft", percent) for percent in range(60, 50, -1)]
    report("Lever to redrawn cards and chart, uncached", statistics.median(total for total, _ in new), "s", most=1)
    report("  with the model's time taken out", statistics.median(total - model for total, model in new), "s")
    report("Lever to redrawn cards and chart, cached", statistics.median(total for total, _ in known), "s", most=0.5)


if __name__ == "__main__":
    with serve(watched_server.LAUNCHER, warm=True) as app, chromium() as real:
        watched_server.state(app)
        lever_moves(real, app)
        first_charts(real, app)
        bare_chart(real)
