"""A plan's actions, and what research has found about such actions. None of that research enters the model."""

import unicodedata
from datetime import date
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from parity_lab.study.levers import LEVERS
from parity_lab.study.params import NAME_LENGTH, Declared

_GUIDANCE = "UK Office for Equality and Opportunity, 2025"
_KALEV = "Kalev, Dobbin and Kelly, 2006"
_HIRING = ("equality_policy", "open_recruitment")


class Evidence(NamedTuple):
    action: str
    levers: tuple[str, ...]
    """The types of the levers that it serves. With none, it serves the plan as a whole."""
    found: str
    kind: str
    source: str
    yardstick: str = ""
    """A trial's result, where it is in the lever's own terms."""
    helps: bool = True


EVIDENCE = {
    "flexible_adverts": Evidence(
        "Advertise every job as flexible",
        _HIRING,
        "Graded effective, and one insurer then had about 16% more applications from women",
        "guidance, and one firm before and after",
        f"{_GUIDANCE}; Hacohen and others, 2020",
    ),
    "structured_interviews": Evidence(
        "Use structured interviews", (*_HIRING, "promotion_correction"), "Graded effective", "guidance", _GUIDANCE
    ),
    "stated_salary": Evidence(
        "State the salary, and whether it can be negotiated", _HIRING, "Graded effective", "guidance", _GUIDANCE
    ),
    "open_criteria": Evidence(
        "Publish the criteria for promotion and pay",
        ("promotion_correction",),
        "Graded effective",
        "guidance",
        _GUIDANCE,
    ),
    "mentoring": Evidence(
        "Offer mentoring",
        ("promotion_correction", "retention"),
        "Women economists who drew a mentoring workshop by lot were about 11 points likelier to hold a tenured or "
        "tenure-track post, while across firms the effects were modest",
        "a randomised trial, and an observational study",
        f"Ginther, Currie, Blau and Croson, 2020; {_KALEV}",
    ),
    "hybrid_work": Evidence(
        "Offer hybrid work",
        ("retention",),
        "At one firm, two days a week at home cut quits by a third among 1,612 staff, significantly so for women, "
        "with no effect on promotion",
        "a randomised trial",
        "Bloom, Han and Liang, 2024",
        yardstick="one trial of hybrid work found a third fewer quits, at one firm",
    ),
    "accountability": Evidence(
        "Make somebody accountable for the targets",
        (),
        "Graded effective, and across firms assigning responsibility had the broadest effects",
        "guidance, and an observational study",
        f"{_GUIDANCE}; {_KALEV}",
    ),
    "well_connected": Evidence(
        "Recruit well-connected people to speak up",
        ("extra_objection",),
        "In 56 schools, pupils who stood against conflict did more where they were well connected. That was neither "
        "workplaces nor sexism, and the overall effect was not significant once corrected",
        "a randomised trial",
        "Paluck, Shepherd and Aronow, 2016",
    ),
    "bias_training": Evidence(
        "Unconscious-bias training alone",
        (),
        "No evidence that it changes behaviour for long, and it can backfire",
        "a review, and an observational study",
        f"Behavioural Insights Team; {_KALEV}",
        helps=False,
    ),
    "women_on_panels": Evidence(
        "More women on selection panels",
        (),
        "No more women were promoted for it in Italian and Spanish academia",
        "random assignment",
        "Bagues, Sylos-Labini and Zinovyeva, 2017",
        helps=False,
    ),
}


def evidence_for(lever: str | None) -> dict[str, Evidence]:
    """Return the actions that research supports for a type of lever, or with None for the plan as a whole."""
    return {key: item for key, item in EVIDENCE.items() if item.helps and lever in (item.levers or (None,))}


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
