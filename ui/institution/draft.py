"""The editable table of an institution, and the institution that it describes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import polars as pl

from parity_lab.fitting.steady import complete
from parity_lab.importer import numbers
from parity_lab.importer.problems import ImportProblem
from parity_lab.study.errors import StudyError, explained
from parity_lab.study.institution import MAX_LEVELS, Institution, Level
from parity_lab.study.ladder import BIAS_RANGE, bias_from_chance, promotion_chance
from parity_lab.study.words import listing

Row = Mapping[str, Any]
COUNTS, RATES = ("women", "men"), ("exit_rate", "outside_hires")
RATIO, PROMOTED = "per_100_men", ("women_promoted", "men_promoted")
BIAS_SOURCES = {"fitted": "Fit it to the headcounts", "typed": "Type it", "counted": "From last year's promotions"}
BIAS_COLUMNS = {"fitted": (), "typed": (RATIO,), "counted": PROMOTED}
_NUMBERS = (*COUNTS, *RATES, RATIO, *PROMOTED)
_PARAMS = Level.params()
DEFAULTS = {name: 100 * _PARAMS[name].default for name in RATES}
LABELS = {
    **{name: name.capitalize() for name in COUNTS},
    **{name: f"{_PARAMS[name].label} (%)" for name in RATES},
    RATIO: "Women promoted per 100 men",
    **{name: name.replace("_", " ").capitalize() for name in PROMOTED},
}


class Reading(NamedTuple):
    institution: Institution
    notes: list[str]


def frame(rows: Iterable[Row]) -> pd.DataFrame:
    """Rates are in percent, and take their defaults where a row has none.

    Numbers are held as text: the grid's own parser would turn a pasted 15% into 0.15, and 1.900 into 1.
    """
    cells = []
    for given in rows:
        row = DEFAULTS | dict(given)
        cells.append([row.get("name"), *(None if row.get(c) is None else _text(row[c]) for c in _NUMBERS)])
    return pd.DataFrame(cells, columns=["name", *_NUMBERS], dtype="str")


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.10g}"


def frame_of(institution: Institution) -> pd.DataFrame:
    rows = []
    for i, level in enumerate(institution.levels):
        ratio = promotion_chance(level.rung.promotion_bias, institution.ladder[i - 1].share) if i else None
        rates = dict(
            zip(RATES, (round(100 * rate, 6) for rate in (level.exit_rate[0], level.outside_hires)), strict=True)
        )
        rows.append(
            {
                "name": level.name,
                **dict(zip(COUNTS, level.people, strict=True)),
                **rates,
                RATIO: ratio and round(100 * ratio, 1),
            }
        )
    return frame(rows)


def read(table: pd.DataFrame, name: str, bias_source: str) -> Reading:
    """Raises StudyError, naming the row and the column."""
    cells = ({k: v for k, v in row.items() if not pd.isna(v) and v != ""} for row in table.to_dict("records"))
    rows = [row for row in cells if row.keys() & {"name", *COUNTS}]
    if not 0 < len(rows) <= MAX_LEVELS:
        raise StudyError(f"The table needs 1 to {MAX_LEVELS} levels, and has {len(rows)}.")
    levels: list[Level] = []
    notes = _parse_numbers(rows, (*COUNTS, *RATES, *BIAS_COLUMNS[bias_source]))
    if 0 < max(row.get("exit_rate", 0) for row in rows) < 1:
        notes.append("Exit rates are read as percentages, so these are all under 1% a year. Write 12 for 12%.")
    for number, row in enumerate(rows, 1):
        try:
            with explained():
                level = _level(row)
                if levels and (bias := _bias(row, levels[-1], bias_source)) is not None:
                    if not BIAS_RANGE[0] <= bias <= BIAS_RANGE[1]:
                        notes.append(
                            f"The promotion gap into {level.name} is beyond the model's range, so its limit is used."
                        )
                    level = level.but(promotion_bias=round(min(max(bias, BIAS_RANGE[0]), BIAS_RANGE[1]), 5))
        except StudyError as error:
            raise StudyError(f"Row {number}: {error}") from None
        levels.append(level)
    if bias_source != "fitted" and (unknown := [lv.name for lv in levels[1:] if lv.promotion_bias is None]):
        notes.append(f"Promotion bias into {listing(unknown)} is fitted, as the table gives no way to work it out.")
    with explained():
        return Reading(complete(Institution(name=name.strip() or "Our institution", levels=tuple(levels))), notes)


def _parse_numbers(rows: list[dict[str, Any]], columns: Sequence[str]) -> list[str]:
    """Replace the text in these columns by numbers, read as they are in an uploaded file."""
    notes = []
    for column in columns:
        cells = pl.Series(LABELS[column], [row.get(column) for row in rows], pl.String)
        try:
            parsed = numbers.parse(cells, percent=column in (*RATES, RATIO))
        except ImportProblem as error:
            raise StudyError(str(error)) from None
        notes += parsed.notes
        for number, (row, value) in enumerate(zip(rows, parsed.values, strict=True), 1):
            if column in row:
                if value is None:
                    raise StudyError(
                        f'Row {number}: {cells.name} is "{row[column][:40]}". It needs a number, 0 or more.'
                    )
                row[column] = value
    return notes


def _level(row: Row) -> Level:
    if "name" not in row:
        raise StudyError("the level needs a name.")
    for column in COUNTS:
        if column not in row or row[column] % 1:
            raise StudyError(f"{LABELS[column]} needs a whole number. Write 0 if there are none.")
    for column in RATES:
        if not 0 <= row.get(column, -1) <= 100:
            raise StudyError(f"{_PARAMS[column].label} needs a percentage from 0 to 100.")
    rates = {column: round(row[column] / 100, 8) for column in RATES}
    return Level(name=row["name"], people=(int(row["women"]), int(row["men"])), **rates)


def _bias(row: Row, below: Level, source: str) -> float | None:
    if not all(below.people) or any(column not in row for column in BIAS_COLUMNS[source]):
        return None
    if source == "typed":
        return bias_from_chance(row[RATIO] / 100, below.rung.share)
    if source == "counted" and (promoted := sum(row[column] for column in PROMOTED)):
        return float(1 - row[PROMOTED[0]] / promoted / below.rung.share)
    return None
