"""Charts and outlines as data, and the writers that draw them. Nothing here knows a feature.

Features import the data from here. A writer is imported from its own module, since its library is slow to load.
"""

from parity_lab.output.chart import (
    AMBER,
    BANDS,
    GREEN,
    GROUP_LOOKS,
    INK,
    NEUTRAL,
    RED,
    TARGET,
    TICK,
    VIOLET,
    Axis,
    Chart,
    Look,
    Mark,
    Numbers,
    Series,
    look,
    round_step,
    rows_chart,
    with_band,
)
from parity_lab.output.outline import Chapter, Outline, Point, points
from parity_lab.output.tables import CSV_ENCODING, Cell, Quantity, Rows, Table, to_csv
