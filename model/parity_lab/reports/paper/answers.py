"""Each figure's answer to its own question, read from the panel that is drawn under it."""

from parity_lab.analysis.comparison.differences import change
from parity_lab.analysis.paper.claims import EQUAL
from parity_lab.engine.chance import Array
from parity_lab.reports.paper.panels import Panel, PanelRow, shown

AT_THE_START = "At the start"
_PAPERS_SHARE = "20% women"


def _mean(sample: Array) -> str:
    return shown(float(sample.mean()))


def _by_run(sample: Array) -> Array:
    return sample.mean(axis=0) if sample.ndim > 1 else sample


def _direction(one: Array, other: Array) -> int:
    """Return +1 if `one` is the larger, -1 if `other` is, and 0 if chance or rounding hides the difference."""
    return 0 if _mean(one) == _mean(other) else change(_by_run(one) - _by_run(other)).direction


def _ends(panel: Panel) -> tuple[tuple[str, PanelRow], tuple[str, PanelRow]]:
    rows = list(panel.rows.items())
    return rows[0], rows[-1]


def comments_by_share(panel: Panel) -> str:
    (few, skewed), (half, even) = _ends(panel)
    verdict = "Yes" if _direction(skewed[0], even[0]) or _direction(skewed[1], even[1]) else "Not clearly"
    return (
        f"{verdict}. At {few}, a mixed meeting has {_mean(skewed[0])} comments aimed at women and {_mean(skewed[1])} "
        f"at men. At {half} it has {_mean(even[0])} and {_mean(even[1])}."
    )


def bias(panel: Panel) -> str:
    start, (women, men) = panel.rows[AT_THE_START][0].mean(keepdims=True), panel.rows[_PAPERS_SHARE]
    grown = [name for name, sample in (("women", women), ("men", men)) if _direction(sample, start) > 0]
    if len(grown) == 2:
        verdict = {1: "Yes, most in women", 0: "Yes, in both alike", -1: "Yes, most in men"}[_direction(women, men)]
    else:
        verdict = f"Only in {grown[0]}" if grown else "No"
    return (
        f"{verdict}. Both start at {_mean(start)}. At {_PAPERS_SHARE}, men's bias ends at {_mean(men)} "
        f"and women's at {_mean(women)}."
    )


def who_pays(panel: Panel) -> str:
    (few, skewed), (half, even) = _ends(panel)
    verdict = {1: "Women, where they are few", 0: "Both alike", -1: "Men, where women are few"}[_direction(*skewed)]
    return (
        f"{verdict}. At {few}, a woman pays {_mean(skewed[0])} per mixed meeting and a man {_mean(skewed[1])}. "
        f"At {half} they pay {_mean(even[0])} and {_mean(even[1])}."
    )


def cost_of_skew(measure: str, panel: Panel) -> str:
    (few, (skewed,)), (half, (even,)) = _ends(panel)
    verdict = {1: "more", 0: "much the same", -1: "less"}[_direction(skewed, even)]
    return f"{measure}, a skewed institution pays {verdict}: {_mean(skewed)} at {few}, against {_mean(even)} at {half}."


def cost_of_silence(measure: str, panel: Panel) -> str:
    heard, silent = panel.rows[_PAPERS_SHARE]
    verdict = {1: "no, it costs more", 0: "not clearly", -1: "yes"}[_direction(silent, heard)]
    return f"{measure}, {verdict}: at {_PAPERS_SHARE}, {_mean(silent)} without objections and {_mean(heard)} with them."


def after_policy(what: str, panel: Panel) -> str:
    (short, first), (long, whole) = _ends(panel)
    verdict = {1: "No, women face more", 0: "Yes, as far as these runs can tell", -1: "No, men face more"}
    later = "" if _direction(*first) == _direction(*whole) else " at first"
    return (
        f"{verdict[_direction(*first)]}{later}. Over the first {short}, {what} {_mean(first[0])} for women and "
        f"{_mean(first[1])} for men. Over {long}, {_mean(whole[0])} and {_mean(whole[1])}."
    )


def more_objection(panel: Panel) -> str:
    alone, both = panel.rows["Equality policy"], panel.rows["Policy and more objection"]
    before, after = (row[0] - row[1] if row[0].mean() > row[1].mean() else row[1] - row[0] for row in (alone, both))
    closed = after.mean() < EQUAL * (both[0].mean() + both[1].mean()) / 2
    narrows = "Yes" if closed else "It narrows the gap, but does not close it"
    verdict = {1: narrows, 0: "No, the gap is much the same", -1: "No, the gap widens"}[_direction(before, after)]
    return (
        f"{verdict}. With the policy alone, women face {_mean(alone[0])} comments per mixed meeting and men "
        f"{_mean(alone[1])}. With more objection too, they face {_mean(both[0])} and {_mean(both[1])}."
    )
