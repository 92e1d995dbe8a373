"""Suggesting what every file has: where its table is, and its columns of groups, years and levels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, permutations

from parity_lab.importer.cells import NUMBER, PERIOD, WITHHELD, key, period_ends
from parity_lab.importer.counts import HEADING, HEADING_YEAR
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Answers, Question, ValuesByName, quoted
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.draft import Draft, holding, spelt
from parity_lab.importer.table import BLOCK, SHEET, Column, Table, one_table
from parity_lab.study import GENDERS

_ROWS_SEEN = 120
_OF_GENDER = words.GENDER | words.WOMEN | words.MEN | words.Words("f")
_OF_A_SLICE = words.WOMEN | words.MEN | words.LEAVE | words.ACTIVE | words.STAFF
Row = Sequence[str | None]


def suggest_table(sheets: Sequence[Sheet], draft: Draft) -> Table:
    """Return the table that the sheets hold."""
    chosen = [sheet for _, own in groupby(sheets, lambda sheet: sheet.file) for sheet in _chosen(list(own), draft)]
    rows = chosen[0].cells.head(_ROWS_SEEN).rows()
    draft.suggest(header_row=_header_row(rows))
    draft.suggest(header_rows=_header_depth(rows, draft.reading.header_row))
    table = one_table(chosen, draft.reading)

    last = [column for column in table if column.heading][-1:]
    if last and not any(last[0].heading) and 2 * last[0].cells.count() <= len(table):
        row = table.facts["row"].filter(last[0].cells.is_not_null())[0]
        text = f"Row {row} has more cells than the header. A comma in a name or a number may have split a cell."
        draft.doubt("long-rows", text, "The extra cells do not matter")
    draft.spell_columns(table, ["fill"])
    draft.suggest(fill=_merged(table))
    return table.filled(draft.reading.fill)


def _chosen(sheets: list[Sheet], draft: Draft) -> list[Sheet]:
    """Return one file's sheets that were named, or else those with a table, if they are one or are slices of one."""
    if told := [sheet for sheet in sheets if key(sheet.name) in map(key, draft.told.sheet)]:
        return told
    tables = [sheet for sheet in sheets if not sheet.hidden] or sheets
    if len(tables) > 1:
        tables = [sheet for sheet in tables if any(map(_OF_GENDER.occur_in, _top_lines(sheet, 20)))] or tables
    are_slices = all(PERIOD.search(sheet.name) or _OF_A_SLICE.make_up(sheet.name) for sheet in tables)
    if (draft.told.sheet and sheets[0].name) or (len(tables) > 1 and not are_slices):
        answers: Answers = {
            f"{sheet.name}: {max(_top_lines(sheet, 2), key=len)[:100]}": {"sheet": sheet.name} for sheet in tables[:12]
        }
        answers["All of these"] = {"sheet": [sheet.name for sheet in tables[:12]]}
        raise Question(f"Which sheet has the staff? It has {quoted(own.name for own in sheets)}.", answers, "sheet")
    if hidden := [sheet.name for sheet in sheets if sheet.hidden > tables[0].hidden]:
        draft.notes.append(f"Hidden sheets were not read: {quoted(hidden)}.")
    return tables


def _top_lines(sheet: Sheet, rows: int) -> list[str]:
    return [sheet.name, *(", ".join(filter(None, row)) for row in sheet.cells.head(rows).rows())]


def _header_row(rows: Sequence[Row]) -> int:
    """Return the number of the last row that is no title, above the first row of data, or 0."""
    filled = [[text for text in row if text] for row in rows]
    has_amount = [any(map(_is_amount, texts)) for texts in filled]
    # A row with no amount is data too if it shares a label with rows that have one, or one recurs where few have any.
    few = sum(has_amount) < len(rows) / 4
    uses = Counter(
        cell for row, own in zip(rows, has_amount, strict=True) if own or few for cell in enumerate(row) if cell[1]
    )
    least = max(1, len(rows) / 8) if few else 0

    is_data = [has_amount[at] or any(uses[cell] > least for cell in enumerate(row)) for at, row in enumerate(rows)]
    widest = sorted(map(len, filled))[-2:][0]
    data = [
        at
        for at, texts in enumerate(filled)
        if is_data[at] and len(texts) > widest / 2 and not any(map((words.GENDER | words.LEVEL).make_up, texts))
    ]
    # A title such as "Exported:, 3 May" looks like data, but a full row of headings follows it.
    heading = next((at for at, texts in enumerate(filled[:12]) if len(texts) >= widest and at not in data), -1)
    if sum(at < heading for at in data) < 3:
        data = [at for at in data if at > heading]
    return max((at + 1 for at in range(data[0] if data else heading + 1) if any(rows[at][1:])), default=0)


def _is_amount(text: str) -> bool:
    return bool(NUMBER.fullmatch(text) or WITHHELD.fullmatch(text)) and not PERIOD.fullmatch(text)


def _header_depth(rows: Sequence[Row], last: int) -> int:
    """Return how many rows it takes to give each column a heading of its own."""
    depth = 1
    while depth < last <= len(rows) and any((upper := rows[last - depth - 1])[1:]):
        headings = list(zip(*rows[last - depth : last], strict=True))
        named = [heading for heading in headings if any(heading)]
        names_more = any(text and not any(heading) for text, heading in zip(upper, headings, strict=True))
        if len(set(named)) == len(named) and not names_more:
            break
        depth += 1
    return depth


def _merged(table: Table) -> list[str]:
    """Return the first columns, for as long as they are largely blank and never give a label twice in a row."""
    merged = []
    for column in list(table)[:-1]:
        cells = column.cells
        if cells[0] is None or cells.null_count() < max(2, len(cells) / 3) or (cells == cells.shift()).any():
            break
        if not (column.is_dates or (words.LEAVE | words.STATUS).occur_in(column.name)):
            merged.append(column.name)
    return merged


_OF_A_LEVEL = (
    words.STAFF | words.JOB | words.Words("pay salary career management responsibility current name desc* code")
)


def is_own_format(table: Table) -> bool:
    """Return whether the table has the headings that `import` prints. Then its order of levels and groups is meant."""
    names = list(map(key, table.columns))
    return {"level", "gender", "headcount"} <= set(names) or names == ["level", *GENDERS, "other"]


def suggest_gender(table: Table, draft: Draft) -> None:
    """Suggest the column of groups, unless the figures' headings give them."""
    reading, columns = draft.reading, draft.spare(table)
    candidates = list(filter(words.holds_genders, columns))
    if reading.women or reading.men or (reading.percent and not candidates):
        return
    if told := list(chain(*reading.groups.values())):
        candidates = holding(candidates, told) or holding(columns, told)
    draft.choose("gender", candidates)
    if draft.reading.gender:
        return
    few = [column for column in columns if 1 < len(column.sample) <= 12 and not column.is_dates]
    answers: Answers = {own.name: {"gender": own.name} for own in sorted(few, key=lambda own: len(own.sample))}
    for first, second in permutations(reading.count[:2], 2):
        answers[f'Women are counted in "{first}" and men in "{second}"'] = {"women": first, "men": second, "count": []}
        answers[f'Follow "{first}" against "{second}"'] = {"group": {first: first, second: second}}
    raise Question("Which column holds gender, or the groups to compare?", answers, "gender")


def suggest_groups(column: Column, is_meant: bool, draft: Draft) -> None:
    """Suggest what each value of the groups' column means. `is_meant` says that it may name other groups."""
    reading = draft.reading
    groups = {name: spelt(values, column.values) for name, values in reading.groups.items()}
    told = [*reading.other_value, *reading.subtotal.get(column.name, []), *chain(*groups.values())]
    rest = [value for value in column.values if value not in told and not words.is_not_given(value)]
    meant = words.genders_of(rest + told, column.name)
    if reading.group:
        draft.put(group=groups | {"Others": rest} if len(groups) == 1 else groups)
    elif is_meant and len(rest) == 2 and not any(meant.values()) and min(map(len, rest)) > 1:
        draft.put(group={value: [value] for value in rest})
    else:
        _suggest_genders(column.name, groups, {value: meant[value] for value in rest}, draft)
    if len(draft.reading.groups) != 2:
        raise Question("Two groups can be compared, and no more.", other="group")
    for name, values in draft.reading.groups.items():
        if not (column.holds(values).any() or draft.questions or column.name in reading.subtotal):
            raise Question(f'No row of "{column.name}" is of {name}. It holds {quoted(column.values)}.', other="group")


def _suggest_genders(heading: str, groups: ValuesByName, meant: dict[str, str | None], draft: Draft) -> None:
    groups["other"] = list(draft.reading.other_value)
    unknown: list[str] = []
    for value, gender in meant.items():
        groups.get(gender or "", unknown).append(value)
    empty = [name for name in GENDERS if not groups[name]]
    if not draft.is_open("women_value", "men_value") and draft.is_open("other_value") and len(empty) < 2:
        groups[empty[0] if len(empty) == len(unknown) == 1 else "other"] += unknown
        unknown = []
    draft.put(**{f"{name}_value": values for name, values in groups.items()})
    if not unknown:
        return
    answers: Answers = {}
    if len(empty) < 2:
        for name in empty or ["other", *GENDERS]:
            answers[name.title()] = {f"{name}_value": groups[name] + unknown}
    elif len(unknown) > 1 and not words.TRAIT.occur_in(heading):
        for women, men in (unknown[:2], unknown[1::-1]):
            answers[f'"{women}" is women and "{men}" men'] = {"women_value": [women], "men_value": [men]}
    if empty and not words.GENDER.occur_in(heading):
        answers |= {f'Follow "{value}" against the rest': {"group": {value: [value]}} for value in unknown[:8]}
    draft.ask(f'Column "{heading}" holds {quoted(unknown)}. Who are they?', answers, "women_value")
    draft.put(**next(iter(answers.values()), {}))


def suggest_year(table: Table, draft: Draft) -> None:
    """Suggest the column of years. In a list of people, each year must have several."""
    candidates = []
    for column in draft.spare(table):
        if words.YEAR.make_up(column.name, words.OF_A_REPORT) or column.name in (SHEET, BLOCK, HEADING_YEAR):
            periods = len(period_ends(column.sample[:100], is_named=True))
            if 2 * periods >= len(column.sample) and (draft.reading.is_counts or len(table) >= 4 * periods):
                candidates.append(column)
    draft.choose("year", [column for column in candidates if len(column.sample) > 1] or candidates[:1])


def suggest_level(table: Table, draft: Draft) -> None:
    """Suggest the column of levels: by its heading, or else by its values."""
    columns = [column for column in draft.spare(table) if not column.is_dates]
    texts = [column for column in columns if not column.is_numeric]
    plain = words.LEVEL.heading(columns, _OF_A_LEVEL)
    candidates = plain or list(filter(_holds_levels, columns)) or words.JOB.heading(columns, _OF_A_LEVEL)
    draft.choose("level", candidates or texts * (draft.reading.is_counts and len(texts) == 1), bool(plain))
    if not draft.reading.level:
        likeliest = sorted(columns, key=lambda column: column.is_numeric)[:8]
        raise Question("Which column holds the level?", {own.name: {"level": own.name} for own in likeliest}, "level")


def _holds_levels(column: Column) -> bool:
    """Return whether the values are mostly job titles of different ranks, or names such as Grade 7."""
    values = [value for value in column.sample[:40] if not words.is_total(value)]
    ranks = [rank for value in values if (rank := words.title_rank(value)) is not None]
    coded = [own for own in values if words.LEVEL.occur_in(own) or (column.name == HEADING and re.search(r"\d", own))]
    is_numbered = key(column.name) == "seniority" and column.is_numeric and len(values) < 12
    return 2 * max(len(ranks) * (len(set(ranks)) > 1), len(coded)) > len(values) or is_numbered
