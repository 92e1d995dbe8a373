"""Estimates of the room that text takes. Plotly neither wraps nor measures its labels, so charts must."""

import textwrap
import unicodedata

from parity_lab.reports.plotting import literal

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


def label(lines: list[str]) -> str:
    """Return lines of literal text as one Plotly label."""
    return "<br>".join(map(literal, lines))
