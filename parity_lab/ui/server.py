"""What happens once for each server process."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser

from parity_lab.analysis.claims import verdicts
from parity_lab.analysis.paper import QUICK_RUNS, SHARES, Experiments
from parity_lab.analysis.robustness import agreements
from parity_lab.importer.problems import MAX_BYTES
from parity_lab.model.simulator import Simulator
from parity_lab.model.study import opening_study

from .story_charts import CULTURES, culture_chart
from .work import CACHE


def warm_up() -> None:
    """Compute what the pages open with, and keep it for good."""
    sim = Simulator(CACHE)
    agreements(sim, opening_study())
    verdicts(sim, QUICK_RUNS)
    for women in SHARES:
        Experiments(sim, "published", QUICK_RUNS).p_value(women)
    for culture in CULTURES:
        culture_chart(sim, culture)
    CACHE.pin()


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # By default, an upload over 1 MB passes through a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    warm_up()
    gc.freeze()  # Streamlit collects garbage after every rerun; this keeps the libraries out of that walk
    yield
