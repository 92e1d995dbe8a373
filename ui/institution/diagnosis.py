"""What an institution's own figures say: where it loses people, its trend and pay, and what that rests on."""

import streamlit as st

from parity_lab.baselines.descriptions import (
    PULLED,
    basis,
    growth_sentence,
    most_helpful,
    pooled_pay_note,
    promotion_sentence,
    rates_by_level,
)
from parity_lab.baselines.history import fit_remarks
from parity_lab.baselines.presets import preset_of
from parity_lab.diagnosis.charts import (
    NOT_STATUTORY,
    flows_chart,
    level_pay_chart,
    pay_chart,
    shares_chart,
    track_chart,
    trend_chart,
)
from parity_lab.diagnosis.scenarios import suggested_level, suggested_scenarios, with_aimed_scenarios
from parity_lab.diagnosis.verdict import level_gaps_left_out, pay_sentence, verdict
from parity_lab.output import Chart
from parity_lab.study import Institution, joined, upper_first
from ui import markup, navigation
from ui.charts import show_chart
from ui.state import edit, set_benchmark, visit
from ui.widgets import benchmark_input

_MEDIAN_NEEDS = (
    "The median and the quartiles need a whole file with a row for each person, and five or more of each group at its "
    "middle earner's level."
)


def show_basis(institution: Institution) -> None:
    markup.header("What this rests on")
    markup.show("basis", basis=basis(institution))
    for remark in fit_remarks(institution):
        markup.remark(remark)
    markup.text(f"{most_helpful(institution)} Add figures at the top of this page.", "note")
    markup.remark(growth_sentence(institution))
    rates = st.expander("The rates, level by level", key="rates", on_change="rerun")
    if rates.open:
        with rates:
            markup.remark(promotion_sentence(institution))
            if institution.has_counted_rates:
                markup.remark(PULLED)
            markup.table(rates_by_level(institution), "Each level's rates, and how they were got", "prose")


def show_diagnosis(institution: Institution) -> None:
    with st.container(key="diagnosis"):
        who, own = institution.followed, preset_of(institution) is None
        markup.show("heading", words=f"Where do we lose {who}?" if own else f"Where does the share of {who} fall?")
        flows = flows_chart(institution)
        show_chart(flows or shares_chart(institution), "flows" if flows else "shares", institution)
        _verdict(institution, with_headline=flows is None)
        benchmark_input(institution, "own-benchmark", set_benchmark)
        if trend := trend_chart(institution):
            track = track_chart(institution)
            markup.header("The trend, and the model's track record" if track else "The trend")
            _side_by_side({"trend": trend, "track": track}, institution)
        elif flows:
            markup.header(upper_first(institution.now))
            show_chart(shares_chart(institution), "shares", institution)
        _pay(institution)
        show_basis(institution)


def _side_by_side(charts: dict[str, Chart | None], institution: Institution) -> None:
    if shown := {key: chart for key, chart in charts.items() if chart}:
        for column, (key, chart) in zip(st.columns(len(shown), gap="large"), shown.items(), strict=True):
            with column:
                show_chart(chart, key, institution)


def _verdict(institution: Institution, with_headline: bool) -> None:
    answer = verdict(institution)
    if with_headline:
        markup.text(" ".join([answer.headline, *answer.rest]), "answer")
    else:
        markup.show("verdict", verdict=answer)
    if suggested_scenarios(visit().study):
        label = "Compare ways to close these gaps" if answer.leaks else "Compare ways to close the steepest drop"
        st.button(label, type="primary", key="aim", on_click=_aim, args=(institution,))


def _aim(institution: Institution) -> None:
    if edit(
        "Aimed the scenarios at the diagnosis",
        with_aimed_scenarios,
        looking={"level": str(suggested_level(institution))},
    ):
        navigation.go("compare")


def _pay(institution: Institution) -> None:
    if not (sentence := pay_sentence(institution)):
        return
    markup.header("Pay today")
    overall, by_level = pay_chart(institution), level_pay_chart(institution)
    notes = [pooled_pay_note(institution), None if by_level else level_gaps_left_out(institution)]
    if not overall:
        markup.text(sentence, "answer")
        notes += [None if institution.measured_pay else _MEDIAN_NEEDS, NOT_STATUTORY]
    _side_by_side({"pay": overall, "level-pay": by_level}, institution)
    markup.remark(joined(*notes))
