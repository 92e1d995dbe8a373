"""An action of an adopted plan: what will be done for a lever, by whom and by when."""

import unicodedata
from datetime import date
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from parity_lab.study.evidence import EVIDENCE
from parity_lab.study.levers import LEVERS
from parity_lab.study.params import NAME_LENGTH, Declared

MAX_ACTIONS = 20
LONGEST_ACTION, LONGEST_REMARK = 1200, 400  # characters
EARLIEST_DATE, LATEST_DATE = date(1900, 1, 1), date(2300, 12, 31)


def _printable(text: str) -> str:
    """Return the text with spaces for its control characters, which pasted text can hold and Office files cannot."""
    lines = ("".join(" " if unicodedata.category(c) == "Cc" else c for c in line) for line in text.splitlines())
    return "\n".join(lines).strip()


Text = Annotated[str, Field(strict=True), AfterValidator(_printable)]


class Action(Declared):
    lever: str | None = Field(default=None, strict=True)
    """The type of the lever that it serves, or None for the plan as a whole."""
    what: Text = Field(default="", max_length=LONGEST_ACTION)
    owner: Text = Field(default="", max_length=NAME_LENGTH)
    due: date | None = Field(default=None, ge=EARLIEST_DATE, le=LATEST_DATE)
    success: Text = Field(default="", max_length=LONGEST_REMARK)
    """The user's own measure of success. Left empty, it is taken from the plan's figures."""
    finding: Text = Field(default="", max_length=LONGEST_REMARK)
    """The user's own words for the finding that it answers. Left empty, it is taken from the diagnosis."""
    evidence: str | None = Field(default=None, strict=True)
    """The key of the research that it was picked from."""

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for field, name, known in (("lever", self.lever, LEVERS), ("evidence", self.evidence, EVIDENCE)):
            if name is not None and name not in known:
                raise ValueError(f"its {field} must be one of {', '.join(known)}, or null")
        return self
