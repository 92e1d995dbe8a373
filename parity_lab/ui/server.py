"""What happens once for each server process."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from parity_lab.model.simulator import Simulator
from parity_lab.model.study import opening_study

from .work import CACHE


def warm_up() -> None:
    """Compute what the pages open with, and keep it for good."""
    Simulator(CACHE).run_all(opening_study())
    CACHE.pin()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    warm_up()
    gc.freeze()  # Streamlit collects garbage after every rerun; this keeps the libraries out of that walk
    yield
