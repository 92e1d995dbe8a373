"""One look for each scenario: a colour, and a line and marker so that nothing rests on colour alone."""

from typing import NamedTuple


class Look(NamedTuple):
    colour: str
    dash: str
    marker: str

    def faded(self, opacity: float) -> str:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return f"rgba({red},{green},{blue},{opacity})"


# After Okabe and Ito's colour-blind-safe set, adjusted to stand out on both the light and the dark theme.
_LOOKS = (
    Look("#80868f", "dot", "circle"),
    Look("#cc8400", "dash", "square"),
    Look("#7d66d9", "dashdot", "diamond"),
    Look("#00957a", "solid", "triangle-up"),
    Look("#c8481c", "longdash", "triangle-down"),
    Look("#3a9ad0", "longdashdot", "star"),
)
ACCENT = "#0b6b5c"
"""The site's own green, for a document's headings."""
INK = "#2b3438"
"""For marks that are not data. The site turns it into the text's colour."""
TARGET_COLOUR = "#d6336c"
PART_COLOURS = ("#1f6fb2", "#e0a030", "#c76b98")
"""The parts of a stacked bar."""
NEUTRAL = _LOOKS[0]
GROUP_LOOKS = (_LOOKS[2]._replace(dash="solid"), _LOOKS[1])
"""Women and men, on the pages that show no scenarios."""


def look(index: int) -> Look:
    """Return the colour, line and marker of the case with this index. They repeat once all are used."""
    return _LOOKS[index % len(_LOOKS)]
