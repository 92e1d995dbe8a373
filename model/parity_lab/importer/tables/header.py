"""Finding a table's header among titles and data, and joining it if it spans several rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from parity_lab.importer.cells import dates, words
from parity_lab.importer.problems import ImportProblem

Row = Sequence[str | None]
Rows = dict[int, Row]
"""The first rows that hold anything, by their number."""

_FIGURE = re.compile(r"[-'<(]?\s*\d[\d.,'’\s]*%?[^\w]*|[-–—*.…:xXcC]+|\[.{1,4}\]")


def main_header_row(rows: Rows) -> int:
    """Return the row that names the most columns, or 0 if the data starts at once."""
    wide = {number: cells for number, row in rows.items() if len(cells := [cell for cell in row if cell]) > 1}
    if not wide:
        raise ImportProblem("No table was found: it needs at least a level and a gender, or counts, in each row.")

    def fullest(numbers: Sequence[int]) -> int:
        return max(numbers, key=lambda n: (len(wide[n]), any(map(words.LEVEL.occur_in, wide[n])), -n))

    named = []
    widest = max(map(len, wide.values()))
    for number, cells in wide.items():
        if 2 * len(cells) < widest and number + 1 not in wide:
            continue  # a title, with a link or a date beside it
        if len(cells) == 2 and words.GENDER.make_up(cells[0]) and words.is_woman_or_man(cells[1]):
            continue  # a filter, or a block's title
        if _names_genders(cells) or _has_a_gender_over_figures(rows, number):
            named.append(number)
        elif any(map(words.is_woman_or_man, cells)):
            if named:
                break
            if words.is_woman_or_man(cells[0]) and all(map(dates.is_period, cells[1:])) and _is_run_of_years(cells[1:]):
                return number
            # The data has begun. The line above it is the header or, at worst, a title that names one column.
            above = [n for n in wide if n < number and len(wide[n]) >= len(cells) and not _has_figures(wide[n])]
            return fullest(above) if above else max((n for n in rows if n < number), default=0)
    # A title or a filter line may mention gender too, but the header is the fullest such row.
    best = fullest(named or list(wide))
    above = [number for number in wide if number < best and not _has_figures(wide[number])]
    return above[-1] if not named and above and _has_figures(wide[best]) else best


def header_rows(rows: Rows, main: int, look_up: bool) -> list[int]:
    """Return the main row, with rows above that tell its columns apart and rows of text below that divide them."""
    found = [main]
    while (below := found[-1] + 1) in rows and _heads_figures(
        rows[below], rows[main], [r for n, r in rows.items() if n > below]
    ):
        found.append(below)
    used = [i for i in range(len(rows[main])) if any(row[i] for n, row in rows.items() if n > found[-1])]
    while look_up and (above := found[0] - 1) in rows and any(rows[above][1:]):
        names = joined([rows[number] for number in found])
        repeated = len({names[i] for i in used}) < len(used)
        if not repeated and not any(rows[above][i] and not names[i] for i in used):
            break
        found.insert(0, above)
    return found


def joined(rows: Sequence[Row]) -> list[tuple[str, ...]]:
    """Return the headings above each column. A blank continues the cell to its left, as a merged cell does."""
    filled = [list(row) for row in rows]
    for depth, row in enumerate(filled[:-1]):
        for i in range(1, len(row)):
            same_parent = all(upper[i] == upper[i - 1] for upper in filled[:depth])
            if row[i] is None and same_parent and all(any(lower[j] for lower in rows[depth + 1 :]) for j in (i - 1, i)):
                row[i] = row[i - 1]
    return [
        tuple(dict.fromkeys(" ".join(cell.split()) for cell in cells if cell)) for cells in zip(*filled, strict=True)
    ]


def _names_genders(cells: Sequence[str]) -> bool:
    gendered = {cell: gender for cell in cells if (gender := words.gender_in(cell)) in ("women", "men")}
    return (
        len(set(gendered.values())) == 2
        or {"h", "m"} <= {cell.lower() for cell in gendered}
        or any(map(words.PERCENT.occur_in, gendered))
        or any(map(words.GENDER.occur_in, cells))
        or (bool(gendered) and any(cell.lower() in words.LEVEL for cell in cells))
    )


def _has_a_gender_over_figures(rows: Rows, number: int) -> bool:
    """Return whether one known gender heads numbers, as in "Kvinnor, Män", where the other word is unknown."""
    gendered = [i for i, cell in enumerate(rows[number]) if i and cell and words.is_woman_or_man(cell)]
    return any(
        (rows[below][i] or "").isdecimal() for below in (number + 1, number + 2) if below in rows for i in gendered
    )


def _has_figures(cells: Sequence[str]) -> bool:
    return any(_FIGURE.fullmatch(cell) and not dates.is_period(cell) for cell in cells)


def _is_run_of_years(cells: Sequence[str]) -> bool:
    years = sorted({int(year) for cell in cells for year in re.findall(r"\d{4}", cell)[:1]})
    return len(years) > 1 and all(b - a in (1, 5) for a, b in pairwise(years))


def _heads_figures(row: Row, main: Row, later: Sequence[Row]) -> bool:
    """Return whether a row has words or years where the rows after it have figures."""
    if not later or any(map(words.GENDER.occur_in, filter(None, later[0]))):
        return False
    numeric = [
        i
        for i in range(len(row))
        if 2 * sum(bool(_FIGURE.fullmatch(other[i] or "")) for other in later[:10]) > len(later[:10])
    ]
    cells = [cell for i in numeric if (cell := row[i])]
    if 2 * len(cells) <= len(numeric) or any(row[i] and row[i] == later[0][i] for i in range(len(row))):
        return False
    own_label = any(cell for i, cell in enumerate(row) if i not in numeric and main[i])
    if all(map(dates.is_period, cells)):
        return _is_run_of_years(cells) and (len(set(cells)) < len(cells) or (not own_label and None in main))
    texts = not any(_FIGURE.fullmatch(cell) or cell[0].isdigit() or words.is_not_given(cell) for cell in cells)
    return texts and (not own_label or _names_genders(cells))
