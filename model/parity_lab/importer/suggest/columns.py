"""Suggesting the columns that every file has: its groups, its years and its levels."""

import re
from itertools import permutations

from parity_lab.importer.cells import key, period_ends
from parity_lab.importer.counts import HEADING, HEADING_YEAR
from parity_lab.importer.reading import Options, Question, quoted
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.draft import Draft, holding, spelt
from parity_lab.importer.table import BLOCK, SHEET, Column, Table
from parity_lab.study.groups import GENDERS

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
    if told := [value for values in reading.groups.values() for value in values]:
        candidates = holding(candidates, told) or holding(columns, told)
    draft.choose("gender", candidates)
    if draft.reading.gender:
        return
    few = [column.name for column in columns if 1 < len(column.sample) <= 12 and not column.is_dates]
    answers: dict[str, Options] = {
        name: {"gender": name} for name in sorted(few, key=lambda own: len(table[own].sample))
    }
    for first, second in permutations(reading.count[:2], 2):
        answers[f'Women are counted in "{first}" and men in "{second}"'] = {"women": first, "men": second, "count": []}
        answers[f'Follow "{first}" against "{second}"'] = {"group": {first: first, second: second}}
    raise Question("Which column holds gender, or the groups to compare?", answers, "gender")


def suggest_groups(column: Column, is_meant: bool, draft: Draft) -> None:
    """Suggest what each value of the groups' column means. `is_meant` says that it may name other groups."""
    reading = draft.reading
    groups = {name: spelt(values, column.values) for name, values in reading.groups.items()}
    told = (
        reading.other_value
        + reading.subtotal.get(column.name, [])
        + [own for values in groups.values() for own in values]
    )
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


def _suggest_genders(heading: str, groups: dict[str, list[str]], meant: dict[str, str | None], draft: Draft) -> None:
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
    answers: dict[str, Options] = {}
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
