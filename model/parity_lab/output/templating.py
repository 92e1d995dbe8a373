"""HTML templates, which escape whatever they are given and isolate right-to-left text."""

import math
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from parity_lab.output.chart import look
from parity_lab.output.text import isolated


@pass_context
def _finished(context: Context, value: object) -> object:
    """Return a template's value with right-to-left text isolated, keeping any of `user_names` whole."""
    return isolated(value, context.get("user_names", ())) if type(value) is str else value


def templates(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_finished,
    )
    environment.globals.update(look=look, isnan=math.isnan)
    return environment
