"""Users' text in charts and files: kept literal, kept in order when it reads from the right, and measured."""

import io
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter

ISOLATES = "\u2068", "\u2069"
OFFICE_MARKS = "\u200e", "\u200e"
"""Left-to-right marks do the same in an English sentence, and are older than isolates, which Office may not know."""

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_PHRASE = rf"{_LETTER}(?:[\d \u200c\u200d-]*{_LETTER})*"
_RIGHT_TO_LEFT = re.compile(_LETTER)


def isolated(text: str, names: Iterable[str] = (), marks: tuple[str, str] = ISOLATES) -> str:
    """Return the text with each right-to-left phrase between direction marks. Any of `names` is kept whole."""
    if not _RIGHT_TO_LEFT.search(text):
        return text
    whole = sorted((name for name in names if _RIGHT_TO_LEFT.search(name)), key=len, reverse=True)
    if text in whole or re.fullmatch(_PHRASE, text):
        return text if marks == OFFICE_MARKS else text.join(marks)
    return re.sub("|".join([*map(re.escape, whole), _PHRASE]), lambda found: found[0].join(marks), text)


LINE_HEIGHT = 1.3
"""Plotly's distance between lines, as a multiple of the font size."""
_BOLD = 1.08
# Arial's widths, as shares of the font size and rounded up. The site's own font is narrower.
_WIDTHS = (
    dict.fromkeys("ijl'’", 0.23)
    | dict.fromkeys(" .,:;!/ftI·", 0.28)
    | dict.fromkeys("r()-“”", 0.34)
    | dict.fromkeys("cksvxyz", 0.5)
    | dict.fromkeys("mwMW%@&—", 0.9)
)


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Return about how many pixels one line of text takes at this font size."""
    return sum(map(_letter_width, text)) * size * (_BOLD if bold else 1)


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return 1.05
    return _WIDTHS.get(letter, 0.74 if letter.isupper() else 0.56 if letter.isascii() else 0.62)


def fitted_lines(text: str, room: float, size: float, bold: bool = False) -> list[str]:
    """Return the text broken into lines that are at most `room` pixels wide. Only a word that is wider is split."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines += _split_word(word, room, size, bold)
    return lines


def _split_word(word: str, room: float, size: float, bold: bool) -> list[str]:
    if text_width(word, size, bold) <= room:
        return [word]
    widest = max(text_width(letter, size, bold) for letter in word)
    return textwrap.wrap(word, max(1, int(room / widest)))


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
