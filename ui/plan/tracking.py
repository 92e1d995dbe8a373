"""Are we on track? The adopted plan, with what has happened since, and its actions."""

import zlib
from datetime import date
from functools import partial

import streamlit as st

from parity_lab.editing.typed import YearTable
from parity_lab.loading import links
from parity_lab.output import Point, points
from parity_lab.planning.actions import (
    UNKNOWN_EFFECT,
    LeverWords,
    actions_headline,
    actions_on_offer,
    evidence_line,
    found_not_to_work,
    lever_words,
    with_action,
    with_action_changed,
    without_action,
)
from parity_lab.planning.answer import money, summary
from parity_lab.planning.edits import with_calendar, with_figures, with_targets_of_plan, without_figures, without_plan
from parity_lab.planning.search import USUAL_TRIALS
from parity_lab.planning.tracking import basis_notice, progress, report, what_it_now_takes
from parity_lab.study import (
    EARLIEST_DATE,
    LATEST_DATE,
    LONGEST_ACTION,
    LONGEST_REMARK,
    NAME_LENGTH,
    Action,
    Institution,
    Plan,
    Record,
    Study,
    StudyError,
    counted_years,
    this_year,
)
from ui import markup, navigation, widgets
from ui.institution.returns import return_form
from ui.plan.questions import milestones, on_compare, people
from ui.state import edit, editing, identities, visit
from ui.work import working

_COLUMNS = ("people", "hires", "leavers", "promotions")
_LAST_YEAR = 2200


def _year_form(baseline: Institution, plan: Plan) -> None:
    if plan.year is None or baseline.year is None:
        year = int(
            st.number_input("The plan counts from the year", 1800, 2199, baseline.year or this_year(), width=240)
        )
        if st.button("Set the year"):
            edit("Dated the plan", with_calendar, year)
            st.rerun()
        return
    markup.text(
        "Give each level's people in post at the year's end. With that year's hires and leavers too, you see which "
        "flow fell short. Promotions count at the level that they lead to, and can be left out."
    )
    known, following = counted_years(baseline), max(plan.year, baseline.year) + 1
    years = range(plan.year + 1, min(_LAST_YEAR, max(following, plan.year + plan.target.last_year)) + 1)
    if not years:
        return
    names = {year: f"{year} (entered)" if year in known else str(year) for year in years}
    start = min(following, years[-1]) - years[0]
    year = widgets.choose("Year", names, index=start, width=180, key=f"figures-year-{baseline.year}-{len(known)}")
    table = YearTable(_COLUMNS, year)
    with st.form("new-year", border=False):
        entered = table.rows(baseline)  # new figures get a new key, and so lose old edits
        key = f"new-year-{year}-{zlib.crc32(repr(entered).encode())}"
        rows = widgets.grid(table.labels(baseline), entered, key=key, alt=f"The figures for {year}")
        submitted = st.form_submit_button(f"Correct {year}" if year in known else f"Add {year}", type="primary")
    if year in known and min(filter(None, known)) < year:
        st.button(f"Remove {year}", f"remove-year-{year}", on_click=_remove_year, args=(year,), type="tertiary")
    navigation.link("institution", "Or load a newer file, with the same levels →")
    if submitted:
        done = f"Corrected {year}" if year in known else f"Added {year}"
        refusal = "Those figures were not taken."
        edit(done, lambda study: with_figures(study, year, table.counts(baseline, rows)), refusal=refusal)
        st.rerun()


def _remove_year(year: int) -> None:
    if year in counted_years(visit().baseline):
        edit(f"Removed {year}", without_figures, year)


def track_question(study: Study) -> None:
    if not (plan := study.plan):
        return
    baseline, tracked = study.baseline, progress(plan, study.baseline)
    adopted = summary(plan, baseline, "The adopted plan")
    markup.text(f"{adopted} {money(plan, study.target)}", "plain" if tracked else "answer")
    # Containers keep what follows in its place, and so the form open, as these sentences come and go.
    with markup.block():
        if tracked:
            headline, *more = report(tracked)
            markup.section(headline, points(*more), "text pl-answer pl-standing")
            with working("Working out what it now takes", USUAL_TRIALS) as sim:
                takes = what_it_now_takes(sim, study)
            markup.remark(takes, "note")
        notice = basis_notice(plan, study)
        markup.remark(notice, "problem")
    with markup.row():
        if tracked or notice:
            label = f"Plan again from {baseline.year}" if tracked else "Plan again"
            widgets.button(label, _plan_again, type="primary")
        widgets.button("Drop this plan", _drop)
        navigation.link("compare", "See Compare →", **on_compare(plan.target, plan.frame(baseline)))
    with st.expander(f"Add or correct a year's {baseline.terms.figures}"):
        if baseline.returns:
            return_form("tracked")
        else:
            _year_form(baseline, plan)
    milestones(plan, baseline)
    _actions(study, plan)
    people(plan, baseline)


_plan_again = editing("Took up the plan's targets again", with_targets_of_plan, looking={"question": "target"})
_drop = editing("Dropped the adopted plan", without_plan, looking={"question": None})


def _actions(study: Study, plan: Plan) -> None:
    markup.section("Actions", points(f"{actions_headline(plan)} {UNKNOWN_EFFECT}"), "plan-heading")
    try:
        links.encode(study)
    except StudyError:
        markup.text(
            "This study is now too long for a link. To keep or send it, save it as a file, under Share.", "note"
        )
    numbers = identities("actions", plan.actions)
    for words in lever_words(plan, study.baseline):
        with markup.block(f"actions-{words.lever or 'plan'}", border=True):
            said = [Point(words.success, "Measure of success"), Point(words.finding, "Finding"), Point(words.caution)]
            markup.section(words.instruction, said, "plan-lever")
            for position, action in words.actions.items():
                with st.container(gap="xxsmall", key=f"action-{numbers[position]}"):
                    _fields(numbers[position], action, words)
                    if action.due and action.due < date.today():
                        markup.text("This date has passed.", "note")
                    said = [
                        Point(action.success, "Its own measure of success"),
                        Point(action.finding, "Its own finding"),
                        Point(evidence_line(action, plan, study.baseline), "Evidence"),
                    ]
                    markup.section("", said)
            _adder(words.lever)
    duds = [Point(found, action) for action, found in found_not_to_work().items()]
    markup.section("Popular, and found not to work", duds, "plan-lever")


def _fields(number: int, action: Action, words: LeverWords) -> None:
    def tied(field: str) -> Record:
        return widgets.bound(f"action-{field}-{number}", getattr(action, field), partial(_change, number, field))

    with markup.fields():
        st.text_area("Action", max_chars=LONGEST_ACTION, height=68, placeholder="What will be done", **tied("what"))
        st.text_input("Owner", max_chars=NAME_LENGTH, width=220, **tied("owner"))
        st.date_input("Done by", None, EARLIEST_DATE, LATEST_DATE, format="YYYY-MM-DD", width=175, **tied("due"))
        with st.popover("Reword", type="tertiary"):
            st.text_area("Measure of success", max_chars=LONGEST_REMARK, placeholder=words.success, **tied("success"))
            st.text_area(
                "Finding that it answers", max_chars=LONGEST_REMARK, placeholder=words.finding, **tied("finding")
            )
        st.button("Remove", f"remove-action-{number}", on_click=_remove_action, args=(number,), type="tertiary")


def _adder(lever: str | None) -> None:
    offered = {
        action.what + ("" if action.evidence else " (no research listed)"): action
        for action in actions_on_offer(lever, visit().baseline)
    }
    offered["Write my own"] = Action(lever=lever)
    add = editing("Added an action", lambda study, label: with_action(study, offered[label]))
    widgets.menu("Add an action", offered, f"add-action-{lever or 'plan'}", add)


def _change(number: int, field: str, value: object) -> None:
    if (position := _position(number)) is not None:
        edit("Changed an action", lambda study: with_action_changed(study, position, **{field: value}))


def _remove_action(number: int) -> None:
    if (position := _position(number)) is not None:
        edit("Removed an action", without_action, position)
        visit().lists["actions"].remove(position)


def _position(number: int) -> int | None:
    """Return where the action with this number now stands in the plan, or None if it has gone."""
    plan = visit().study.plan
    numbers = identities("actions", plan.actions if plan else ())
    return numbers.index(number) if number in numbers else None
