"""Making users' text safe to write into PowerPoint and Excel files."""

import io
import re
from collections.abc import Sequence
from typing import Any

import xlsxwriter

from parity_lab.reports.bidi import OFFICE_MARKS, isolated

_NOT_XML = re.compile("[\ufffe\uffff]")


def office_text(text: str, names: Sequence[str]) -> str:
    """Return text that is safe for an Office file's XML, with any right-to-left `names` in it isolated."""
    safe = isolated(_NOT_XML.sub("\ufffd", text), names, OFFICE_MARKS)
    # XlsxWriter takes a string in these tags for its own rich text, and writes it unescaped.
    return f"{safe}\u200b" if safe.startswith("<r>") and safe.endswith("</r>") else safe


def new_workbook(output: io.BytesIO) -> Any:
    """Return a new workbook that is built in memory.

    Write text to it with `write_string` only: the general `write` turns some text into formulas and links.
    """
    return xlsxwriter.Workbook(
        output, {"in_memory": True, "default_format_properties": {"font_name": "Arial", "font_size": 10}}
    )
