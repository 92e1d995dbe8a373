"""The pay gap within each level, as a bar for each level that has one."""

from parity_lab.analysis.diagnosis.level_pay import level_gaps
from parity_lab.reports.palette import INK, NEUTRAL
from parity_lab.reports.plotting import Chart, bars, categories, figure
from parity_lab.reports.sentences.level_pay import level_gaps_left_out, level_gaps_sentence
from parity_lab.reports.tables import records
from parity_lab.study.groups import BOTH, SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.units import PEOPLE, PERCENT

_NARROWEST = 0.1  # so that a gap of a fraction of a percent does not fill the chart
_LABEL_ROOM = 1.4


def level_pay_chart(institution: Institution) -> Chart | None:
    """Return the chart, or None if no level's gap can be shown."""
    if not (gaps := level_gaps(institution).gaps):
        return None
    groups, levels = institution.groups, [institution.levels[i] for i in gaps]
    shown = [PERCENT.show(gap) for gap in gaps.values()]
    trace = bars("Gap", NEUTRAL, list(gaps.values()), range(len(gaps)), orientation="h", hoverinfo="skip")
    trace |= {"text": shown, "textposition": "outside", "cliponaxis": False}
    reach = _LABEL_ROOM * max(_NARROWEST, *map(abs, gaps.values()))
    across = {"range": [-reach if min(gaps.values()) < 0 else 0, reach], "showticklabels": False, "showgrid": False}
    across |= {"zeroline": True, "zerolinecolor": INK}
    names = categories([level.name for level in levels], 20)
    rows = [[level.name, *map(PEOPLE.show, level.pay or ()), gap] for level, gap in zip(levels, shown, strict=True)]
    return Chart(
        level_gaps_sentence(institution) or "",
        f"The gap in mean pay at each level. Above 0, {groups.people(SECOND)} are paid more. "
        f"{level_gaps_left_out(institution)}".strip(),
        figure([trace], across, names, height=max(160, 32 * len(gaps) + 60), bargap=0.3),
        lambda: records(["Level", *(f"Mean pay, {groups.people(group)}" for group in BOTH), "Gap"], rows[::-1]),
        simulated=False,
    )
