"""The measures that a target can be set on."""

from typing import NamedTuple

from parity_lab.study.units import COMMENTS_HEARD, PERCENT, Unit


class Measure(NamedTuple):
    label: str
    metric: str
    """Its name in the results table."""
    unit: Unit
    step: float
    """The steps in which a committee would name a target."""
    value_label: str
    limits: tuple[float, float]
    """The lowest and the highest value that a target may have."""
    words: str
    """A target, for the middle of a sentence."""
    short: str
    """A target, for a name."""
    relative: bool = False
    """Whether it is the first group's figure ÷ the second's."""


EQUAL_COMMENTS = {
    "value": "equal numbers",
    "words": "{one} {where} hearing no more biased comments than {other}",
    "short": "equal numbers of comments",
}
"""What is said of a ratio of 1, in place of "1 times as many"."""


MEASURES = {
    "share": Measure(
        label="Share of {first}",
        metric="share",
        unit=PERCENT,
        step=0.01,
        value_label="At least (%)",
        limits=(0, 1),
        words="{people} in at least {value} of {posts}",
        short="{value} of {posts}",
    ),
    "pay_gap": Measure(
        label="Pay gap",
        metric="pay_gap",
        unit=PERCENT,
        step=0.005,
        value_label="At most (%)",
        limits=(-100, 1),
        words="a pay gap of at most {value}",
        short="a pay gap of {value}",
    ),
    "comments": Measure(
        label="Biased comments that {first} hear",
        metric="comments_received_per_meeting",
        unit=COMMENTS_HEARD,
        step=0.01,
        value_label="At most, in 100 meetings",
        limits=(0, 10_000),
        words="{one} {where} hearing at most {value} biased {comments} in 100 meetings",
        short="{value} {comments} in 100 meetings",
    ),
    "ratio": Measure(
        label="Comments that {first} hear, against {second}",
        metric="comments_received_per_meeting",
        unit=Unit(1, suffix=" times"),
        step=0.1,
        value_label="At most, times as many",
        limits=(0, 10_000),
        words="{one} {where} hearing at most {value} as many biased comments as {other}",
        short="{value} the comments",
        relative=True,
    ),
}
