"""Users' text in Office's files."""

import io
import re
from collections.abc import Sequence
from typing import Any

import xlsxwriter

from parity_lab.reports.bidi import OFFICE_MARKS, isolated

_NOT_XML = re.compile("[\ufffe\uffff]")


def office_text(text: str, names: Sequence[str]) -> str:
    safe = isolated(_NOT_XML.sub("\ufffd", text), names, OFFICE_MARKS)
    # XlsxWriter takes a string in these tags for its own rich text, and writes it unescaped.
    return f"{safe}\u200b" if safe.startswith("<r>") and safe.endswith("</r>") else safe


def new_workbook(output: io.BytesIO) -> Any:
    """Write text to it with `write_string` only: the general `write` turns some into formulas and links."""
    return xlsxwriter.Workbook(
        output, {"in_memory": True, "default_format_properties": {"font_name": "Arial", "font_size": 10}}
    )
