"""The editable table of an institution, and the institution that it describes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from parity_lab.analysis.outcomes import listing
from parity_lab.model.flows import BIAS_RANGE, bias_from_ratio, promoted_per_100_men
from parity_lab.model.institution import MAX_LEVELS, Institution, Level
from parity_lab.model.study_file import StudyError, explained

Row = Mapping[str, Any]
COUNTS, RATES = ("women", "men"), ("exit_rate", "outside_hires")
RATIO, PROMOTED = "per_100_men", ("women_promoted", "men_promoted")
BIAS_SOURCES = {"fitted": "Fit it to the headcounts", "typed": "Type it", "counted": "From last year's promotions"}
BIAS_COLUMNS = {"fitted": (), "typed": (RATIO,), "counted": PROMOTED}
_NUMBERS = (*COUNTS, *RATES, RATIO, *PROMOTED)
_PARAMS = Level.params()


class Reading(NamedTuple):
    institution: Institution
    notes: list[str]


def frame(rows: Iterable[Row]) -> pd.DataFrame:
    """Rates are in percent, and take their defaults where a row has none."""
    filled = [{name: 100 * _PARAMS[name].default for name in RATES} | dict(row) for row in rows]
    return pd.DataFrame(filled, columns=["name", *_NUMBERS]).astype({"name": "str"} | dict.fromkeys(_NUMBERS, float))


def frame_of(institution: Institution) -> pd.DataFrame:
    rows = []
    for i, level in enumerate(institution.levels):
        ratio = promoted_per_100_men(level.rung.promotion_bias, institution.ladder[i - 1].share) if i else None
        rates = {name: round(100 * getattr(level, name), 6) for name in RATES}
        rows.append({**dict(level), **rates, RATIO: ratio and round(ratio, 1)})
    return frame(rows)


def read(table: pd.DataFrame, name: str, bias_source: str) -> Reading:
    """Raises StudyError, naming the row and the column."""
    cells = ({k: v for k, v in row.items() if not pd.isna(v) and v != ""} for row in table.to_dict("records"))
    rows = [row for row in cells if row.keys() & {"name", *COUNTS}]
    if not 0 < len(rows) <= MAX_LEVELS:
        raise StudyError(f"The table needs 1 to {MAX_LEVELS} levels, and has {len(rows)}.")
    levels: list[Level] = []
    notes: list[str] = []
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
    if bias_source != "fitted" and (unknown := _names(level for level in levels[1:] if level.promotion_bias is None)):
        notes.append(f"Promotion bias into {listing(unknown)} is fitted, as the table gives no way to work it out.")
    with explained():
        return Reading(Institution(name=name.strip() or "Our institution", levels=tuple(levels)), notes)


def _names(levels: Iterable[Level]) -> Sequence[str]:
    return [level.name for level in levels]


def _level(row: Row) -> Level:
    if "name" not in row:
        raise StudyError("the level needs a name.")
    for column in COUNTS:
        if column not in row or row[column] % 1:
            raise StudyError(f"{_PARAMS[column].label} needs a whole number. Write 0 if there are none.")
    for column in RATES:
        if not 0 <= row.get(column, -1) <= 100:
            raise StudyError(f"{_PARAMS[column].label} needs a percentage from 0 to 100.")
    rates = {column: round(row[column] / 100, 8) for column in RATES}
    return Level(name=row["name"], women=int(row["women"]), men=int(row["men"]), **rates)


def _bias(row: Row, below: Level, source: str) -> float | None:
    if not below.women or not below.men or any(row.get(column, -1) < 0 for column in BIAS_COLUMNS[source]):
        return None
    if source == "typed":
        return bias_from_ratio(row[RATIO], below.rung.share)
    if source == "counted" and (promoted := sum(row[column] for column in PROMOTED)):
        return float(1 - row[PROMOTED[0]] / promoted / below.rung.share)
    return None
