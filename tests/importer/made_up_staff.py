"""The made-up staff list that the site offers. Run this file to save it again."""

import gzip

import numpy as np
import polars as pl

from parity_lab.diagnosis.splitting import CROSSED_BY, EXAMPLE_FILE, PARTS_BY

_YEARS = range(2020, 2026)
_STAFF = 9000
_LEVELS = ("Associate", "Senior associate", "Manager", "Director")
_LEVEL_SHARES = (0.46, 0.29, 0.17, 0.08)
_PAY = (38_000, 52_000, 74_000, 112_000)
_DIVISIONS = {  # its share of the staff, and women's share of its hires
    "Engineering": (0.3, 0.3),
    "Sales": (0.24, 0.5),
    "Operations": (0.2, 0.47),
    "Customer care": (0.14, 0.68),
    "Finance": (0.118, 0.52),
    "Legal": (0.002, 0.5),
}
_ETHNICITIES = {  # its share of the staff, and its women's chance of promotion against a man's
    "White": (0.55, 0.92),
    "Asian": (0.2, 0.55),
    "Black": (0.12, 0.65),
    "Mixed": (0.02, 0.8),
    "": (0.11, 0.8),
}
_LEAVING, _LEAVING_OF_WOMEN_IN_SALES = 0.11, 0.2
_PROMOTION = 0.045


def staff_list(size: int = _STAFF, seed: int = 0) -> pl.DataFrame:
    """Return a row for each person and year. Women leave Sales faster, and some are promoted less than others."""
    luck = np.random.default_rng(seed)
    staff, years = _hires(luck, size, first_id=1), []
    for year in _YEARS:
        years.append(staff.with_columns(year=year))
        loses_women = staff["is_woman"] & (staff["division"] == "Sales")
        staff = staff.filter(luck.random(size) >= np.where(loses_women, _LEAVING_OF_WOMEN_IN_SALES, _LEAVING))
        is_promoted = luck.random(staff.height) < _PROMOTION * staff["pace"].to_numpy()
        staff = staff.with_columns((staff["level"] + is_promoted).clip(0, len(_LEVELS) - 1))
        staff = pl.concat([staff, _hires(luck, size - staff.height, first_id=1 + len(years) * size, lower=0.65)])
    rows = pl.concat(years)
    pay = np.take(_PAY, rows["level"]) * luck.lognormal(np.where(rows["is_woman"], -0.02, 0), 0.1)
    return pl.DataFrame(
        {
            "Year": rows["year"],
            "Employee ID": rows["id"],
            PARTS_BY: rows["division"],
            "Level": np.take(_LEVELS, rows["level"]),
            "Gender": np.where(rows["is_woman"], "Female", "Male"),
            CROSSED_BY: rows["ethnicity"].replace("", None),
            "Salary": pay.round(-2).astype(int),
        }
    )


def _hires(luck: np.random.Generator, count: int, first_id: int, lower: float = 1.0) -> pl.DataFrame:
    """Return new people. Each level gets `lower` times as many of them, for its size, as the one below."""
    division_shares, women_shares = np.array(list(_DIVISIONS.values())).T
    ethnicity_shares, paces = np.array(list(_ETHNICITIES.values())).T
    division = luck.choice(len(_DIVISIONS), count, p=division_shares)
    ethnicity = luck.choice(len(_ETHNICITIES), count, p=ethnicity_shares)
    is_woman = luck.random(count) < women_shares[division]
    pace = np.where(is_woman, paces[ethnicity], 1.0)
    weights = np.cumsum(_LEVEL_SHARES * (lower * pace[:, None]) ** np.arange(len(_LEVELS)), axis=1)
    level = (weights < luck.random((count, 1)) * weights[:, -1:]).sum(axis=1)
    return pl.DataFrame(
        {
            "id": first_id + np.arange(count),
            "division": np.take(list(_DIVISIONS), division),
            "ethnicity": np.take(list(_ETHNICITIES), ethnicity),
            "is_woman": is_woman,
            "level": level,
            "pace": pace,
        }
    )


if __name__ == "__main__":
    EXAMPLE_FILE.write_bytes(gzip.compress(staff_list().write_csv().encode(), mtime=0))
