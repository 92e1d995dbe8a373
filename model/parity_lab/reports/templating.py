"""HTML templates, which escape whatever they are given."""

import math
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from parity_lab.reports.palette import INK, look


def templates(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(look=look, ink=INK, isnan=math.isnan)
    return environment
