"""What was on the screen when a study was saved."""

from parity_lab.study.params import Declared, Name


class SavedView(Declared):
    """The view that the site returns to when it opens the file. No result depends on it."""

    level: Name | None = None
    """A level's name, "Senior" or "All"."""
    chart: Name | None = None
    """Compare's chart, by its name in an address."""
