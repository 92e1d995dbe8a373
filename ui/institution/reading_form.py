"""The form that shows how a file is read, filled in, and changes any of it. Its fields are a `Reading`'s."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from parity_lab.editing.uploaded import Upload
from parity_lab.importer.reading import FIGURES, OF_PEOPLE, Reading, ValuesByName, choices_of
from parity_lab.importer.table import Table
from parity_lab.study import GENDERS, NAME_LENGTH, distinct
from ui import markup, widgets
from ui.institution.held_file import HeldFile

_WIDTH, _MOST_OPTIONS = 230, 500
_NEEDS = {  # the fields that mean nothing without another
    "status": ("left_value", "waiting_value"),
    "pay": ("pay_per", "pay_unit", "fte", "hourly_pay", "pay_basis"),
    "fte": ("full_time", "pay_for"),
    "exit_date": ("as_of", "dates", "bad_dates", "trust", "rehire_date"),
    "id": ("repeats",),
}
_MAIN = {
    False: ("level", "gender", "year", "id", "status", "left_value", "hire_date", "exit_date", "pay", "pay_per", "fte"),
    True: ("level", "year", "women", "men", "count", "gender", "sum"),
}
_MORE = {
    False: (
        "waiting_value", "as_of", "dates", "bad_dates", "trust", "rehire_date", "repeats", "flows",
        "full_time", "pay_for", "pay_unit", "hourly_pay", "pay_basis",
    ),
    True: (
        "other", "total", "percent", "hires", "leavers", "promotions", "flows",
        "pay", "pay_per", "unit", "dash", "blank",
    ),
}  # fmt: skip
"""The fields in view and those in the expander, by whether the file has counts."""
_PLACE = ("sheet", "header_row", "header_rows", "last_row", "fill")


@dataclass
class ReadingForm:
    """Streamlit keeps its callbacks, so it reaches the file's rows only through `held`, whose timer can drop them."""

    held: HeldFile
    key: str

    @property
    def rows(self) -> Upload:
        if self.held.rows is None:
            st.rerun()
        return self.held.rows

    @property
    def reading(self) -> Reading:
        return self.rows.found.reading

    @property
    def table(self) -> Table | None:
        """The table with the columns that its headings and sheets add."""
        return self.rows.found.all_lines or self.rows.found.table

    def draw(self) -> None:
        is_counts = self.reading.is_counts
        if self.table:
            likeliest = max(reversed(list(self.rows.found.table or ())), key=lambda column: column.is_numeric)
            tied = widgets.bound(f"{self.key}-kind", is_counts, partial(self._change_kind, likeliest.name))
            widgets.switch("Each row has", {False: "One person", True: "Numbers of people"}, **tied)
            self._fields(_MAIN[is_counts])
            self._groups()
            self._levels()
            with st.expander("Which rows count, and the rest", key="reading-more"):
                self._values_by_column("where", "Keep only")
                if is_counts:
                    self._values_by_column("subtotal", "Totals")
                self._fields(_MORE[is_counts])
        with st.expander("Where the table is", expanded=not self.table, key="reading-place"):
            self._fields(_PLACE)

    def _change_kind(self, count: str, is_counts: bool) -> None:
        unsaid = dict.fromkeys([*FIGURES, *OF_PEOPLE, "sum", "subtotal", "version"])
        self.held.change(**unsaid | {"count": [count] * is_counts})

    def _fields(self, names: Iterable[str]) -> None:
        needless = {name for needed, own in _NEEDS.items() if not getattr(self.reading, needed) for name in own}
        needless -= {"as_of", "dates", "bad_dates"} if self.reading.hire_date else set()
        with markup.fields():
            for name in names:
                if name not in needless and (name != "sheet" or self.rows.sheets[0].name):
                    self.field(name)

    def _values(self, column: str) -> list[str]:
        return self.table[column].values[:_MOST_OPTIONS] if self.table and column in self.table.columns else []

    def field(self, name: str, is_blank: bool = False) -> None:
        """Draw the control that suits one of the reading's fields."""
        declared, value = Reading.model_fields[name], getattr(self.reading, name)
        if name in ("group", "women_value"):
            self._groups()
            return
        if is_blank:
            value = [] if isinstance(value, list) else None
        label = declared.description or ""
        tied = widgets.bound(f"{self.key}-{name}", value, lambda new: self.held.change(**{name: new}))
        tied["width"] = _WIDTH
        table = self.rows.found.table if name in (*FIGURES, "fill") else self.table
        options = list(table.columns) if table else []
        if name == "sheet":
            options = distinct(sheet.name for sheet in self.rows.sheets)
        elif name in _NEEDS["status"]:
            options = self._values(self.reading.status)
        if isinstance(value, list):
            _pick(label, options + value, **tied)
        elif choices := choices_of(name):
            widgets.choose(label, {own: own.replace("-", " ") for own in choices}, index=None, placeholder="", **tied)
        elif declared.title == "COL":
            names = {"": "None"} | {own: own for own in [*options, *filter(None, [value])]}
            widgets.choose(label, names, searchable=len(names) > 12, index=None, placeholder="Another column", **tied)
        elif name == "as_of":
            st.date_input(label, None, date(1950, 1, 1), **tied)
        else:
            lowest: Any = {"header_row": 0, "full_time": 0.01}.get(name, 1)
            st.number_input(label, lowest, value=None, format="%g" if name == "full_time" else None, **tied)

    def _groups(self) -> None:
        """Draw each group's values and its name."""
        if not self.reading.gender:
            return
        names, values = list(self.reading.groups), list(self.reading.groups.values())

        def rename(group: int, name: str) -> None:
            names[group] = name or GENDERS[group]
            regroup(group, values[group])

        def regroup(group: int, chosen: list[str]) -> None:
            values[group], values[1 - group] = chosen, [value for value in values[1 - group] if value not in chosen]
            if tuple(map(str.lower, names)) == GENDERS or names[0] == names[1]:
                self.held.change(women_value=values[0], men_value=values[1], group=None, other_value=None)
            else:
                self.held.benchmark = None
                self.held.change(women_value=None, men_value=None, group=dict(zip(names, values, strict=True)))

        for group, label in enumerate(("The group to follow", "Compared with")[: len(names)]):
            with markup.fields():
                tied = widgets.bound(f"{self.key}-group-{group}", values[group], partial(regroup, group))
                _pick(label, self._values(self.reading.gender) + values[group], width=_WIDTH, **tied)
                tied = widgets.bound(f"{self.key}-called-{group}", names[group], partial(rename, group))
                st.text_input("Called", max_chars=NAME_LENGTH, width=_WIDTH, **tied)

    def _levels(self) -> None:
        """Draw the ladder as a list to pick in order, with the means to turn it over and to merge or rename levels."""
        levels, merge = self.reading.levels, self.reading.merge
        merged = {part for parts in merge.values() for part in parts}
        spare = [value for value in self._values(self.reading.level) if value and value not in merged]

        def arrange(levels: list[str], merge: ValuesByName = merge) -> None:
            self.held.change(
                levels=levels, merge={name: merge[name] for name in levels if name in merge}, left_out=None
            )

        with markup.block("reading-levels"):
            _pick(
                "Levels, from entry to the top", levels + spare, **widgets.bound(f"{self.key}-levels", levels, arrange)
            )
        with st.container(horizontal=True):
            st.button("Turn it over", on_click=arrange, args=(levels[::-1],))
            with st.popover("Merge or rename"), st.form(f"{self.key}-merge", border=False):
                chosen = _pick("Make one level of", levels, key=f"{self.key}-merged", width=320)
                name = " ".join(st.text_input("Its name", max_chars=NAME_LENGTH, key=f"{self.key}-merged-name").split())
                if st.form_submit_button("Merge") and chosen:
                    name = name or " and ".join(chosen)[:NAME_LENGTH].strip()
                    parts = [part for level in levels if level in (*chosen, name) for part in merge.get(level, [level])]
                    arrange(distinct(name if own in chosen else own for own in levels), merge | {name: parts})
                    st.rerun()

    def _values_by_column(self, field: str, label: str) -> None:
        assert self.table
        chosen = getattr(self.reading, field)

        def change(column: str, values: list[str]) -> None:
            self.held.change(
                **{field: {name: own for name, own in (chosen | {column: values}).items() if own or field != "where"}}
            )

        others = [name for name in self.table.columns if not chosen.get(name)]
        added = widgets.choose_name(f"{label}, by a column", others, key=f"{self.key}-{field}", width=_WIDTH)
        for column in [*filter(chosen.get, chosen), *filter(None, [added])]:
            markup.remark(f"{label}, in “{column}”")
            values = chosen.get(column, [])
            tied = widgets.bound(f"{self.key}-{field}-{column}", values, partial(change, column))
            _pick(label, self._values(column) + values, label_visibility="collapsed", **tied)


def _pick(label: str, options: list[str], **more: Any) -> list[str]:
    return st.multiselect(
        label, distinct(options), None, lambda own: own or "(blank)", placeholder="None", wrap=True, **more
    )
