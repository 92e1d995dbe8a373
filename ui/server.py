"""What happens once for each server process: warming the cache, keeping users' data private, and saying where it is."""

import asyncio
import gc
import logging
import os
import sys
import threading
import traceback
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import plotly.io
import streamlit as st
from starlette.middleware import Middleware

from parity_lab.baselines.presets import catalogue
from parity_lab.compare.findings import comparison, disagreements, parity_year
from parity_lab.editing.edits import home_study
from parity_lab.importer.files import MAX_BYTES
from parity_lab.output.to_plotly import to_plotly
from parity_lab.paper.claims import verdicts
from parity_lab.paper.experiments import QUICK_RUNS
from parity_lab.paper.story import CLOSED_DOORS, OBJECTORS, SPEAKERS, petrie_chart
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import opening_target
from parity_lab.running.simulator import Simulator
from ui import keeping, markup
from ui.hosting import front_page, streamlit_internals
from ui.navigation import base_path
from ui.work import CACHE, POOL, use_one_heap

_MOST_WORKERS = 2  # each takes about 100 MB; for more cores, run more app processes
_SWEEP_SECONDS = 8
_ALL_INTERFACES = (None, "", "0.0.0.0", "::")
WARM = threading.Event()
MIDDLEWARE = [Middleware(front_page.middleware), Middleware(keeping.middleware)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    use_one_heap()
    sys.setswitchinterval(0.0005)  # a run gives way with each message that it sends, and must soon have its turn again
    scrub_logs()
    streamlit_internals.forbid_lookups()
    streamlit_internals.keep_uploads_in_memory(2 * MAX_BYTES)
    if os.environ.get("PARITY_LAB_WARM") != "0":
        POOL.start(min(_MOST_WORKERS, os.cpu_count() or 1), for_server=True)
        warm_home()
        threading.Thread(target=warm_other_pages, daemon=True).start()
    gc.freeze()  # so that collecting garbage leaves the libraries out of its walk
    announce()
    sweeper = asyncio.create_task(_drop_expired_sessions())
    yield
    sweeper.cancel()
    POOL.stop()


def warm_home() -> None:
    """Compute what the home page opens with, and load the code that draws it. The server answers only after this."""
    study, sim = home_study(), Simulator(CACHE, POOL, pin=True)
    shown = comparison(sim, study)
    for case in range(len(study.cases)):
        parity_year(shown, case)
    keeping.import_all_pages()
    for name in front_page.PRELOADED:
        front_page.compressed(name)
    plotly.io.to_json(to_plotly(petrie_chart(20)))


def warm_other_pages() -> None:
    """Compute what the other pages open with."""
    study, sim = home_study(), Simulator(CACHE, POOL, pin=True)
    catalogue()
    disagreements(comparison(sim, study))
    for culture in (OBJECTORS | SPEAKERS | CLOSED_DOORS).values():
        sim.run(*culture)
    find_plan(sim, study, opening_target(sim, study))
    verdicts(sim, QUICK_RUNS)
    WARM.set()


def scrub_logs() -> None:
    """Log where an error happened and its type, but not its message, which may quote a visitor's data."""
    make_record = logging.getLogRecordFactory()

    def scrubbed(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            record.exc_info = None
            record.exc_text = f"Traceback (most recent call last):\n{frames}{type(error).__name__} (message withheld)"
        return record

    logging.setLogRecordFactory(scrubbed)


def apologise(_error: Exception) -> bool:
    """Show a plain message in place of an uncaught error's traceback."""
    markup.text(
        "Something went wrong on our side. Your study is still open: undo the last change, or reload.", "problem"
    )
    return True


def announce() -> None:
    """Print the address, in place of Streamlit's banner, and, unless the server is headless, open a browser."""
    address = _local_address()
    print(f"Parity Lab is at {address} (Ctrl-C stops it)", flush=True)
    if not st.get_option("server.headless"):
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _local_address() -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = st.get_option("server.address")
    if host in _ALL_INTERFACES:
        host = "localhost"
    elif ":" in host:
        host = f"[{host}]"
    return f"{scheme}://{host}:{st.get_option('browser.serverPort')}{base_path()}"


async def _drop_expired_sessions() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        streamlit_internals.drop_expired_sessions()
        gc.collect()
