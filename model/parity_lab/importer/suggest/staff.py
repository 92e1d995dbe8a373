"""Suggesting who is staff, in a list of people: dates, statuses and identifiers."""

from datetime import date, timedelta

import polars as pl
from polars import col

from parity_lab.importer.cells import dates, period_ends
from parity_lab.importer.people import employment
from parity_lab.importer.reading import Answers, Findings, quoted
from parity_lab.importer.suggest import words
from parity_lab.importer.suggest.draft import Draft, holding, spelt
from parity_lab.importer.table import BLOCK, SHEET, Column, Table
from parity_lab.importer.tally import LEFT, STAFF, ask_which_count
from parity_lab.study import plural

_OF_A_DATE = (
    words.DATE | words.STAFF | words.Words("original first last working work effective actual contract service")
)
_OF_A_STATUS = words.STAFF | words.Words("position job work current assignment flag")
_OF_LEAVING = words.STAFF | words.Words("voluntar* involuntar* for cause by end contract reason company")
_DATES = {"rehire_date": words.REHIRE, "hire_date": words.HIRE, "exit_date": words.LEAVE}


def suggest_staff(table: Table, draft: Draft) -> None:
    spare = draft.spare(table)
    for option, own in _DATES.items():
        draft.choose(option, list(filter(_may_be_dates, own.heading(spare, _OF_A_DATE, words.END))))
    if not draft.reading.exit_date:
        ends = [column for column in words.END.heading(draft.spare(table), _OF_A_DATE) if _has_past_dates(column)]
        draft.choose("exit_date", ends, is_plain=False)
    _suggest_status(table, draft)
    _suggest_id(table, draft)
    _ask_about_unexplained(table, draft)
    if draft.reading.columns_of(*_DATES):
        _settle_dates(table, draft)


def _may_be_dates(column: Column) -> bool:
    return column.is_dates or bool(period_ends(column.sample[:9])) or words.DATE.occur_in(column.name)


def _has_past_dates(column: Column) -> bool:
    return column.is_dates and (column.dates("day-first") <= date.today()).any()


def _meaning(value: str, heading: str = "") -> str | None:
    """Return what a status says: left, waiting or staff, or None if that is not plain."""
    is_about_leaving = words.LEAVE.occur_in(heading) and not words.STATUS.occur_in(heading)
    answer = words.yes_or_no(value) if value else False
    if answer is not None and (is_about_leaving or words.ACTIVE.occur_in(heading)):
        return "left" if answer == is_about_leaving else "staff"
    if heading == SHEET:
        return "left" if words.LEAVE.occur_in(value) else "staff"
    if words.WAITING.occur_in(value):
        return "waiting"
    if words.LEAVE.make_up(value, _OF_LEAVING) or words.NOT.make_up(value, words.ACTIVE):
        return "left" if answer is None else None
    return "staff" if not value or (words.IN_POST.occur_in(value) and not words.LEAVE.occur_in(value)) else None


def _suggest_status(table: Table, draft: Draft) -> None:
    spare = draft.spare(table)
    columns = [own for own in table if own.name == SHEET or (own in spare and len(own.sample) <= 12)]
    named = (words.STATUS | words.LEAVE | words.ACTIVE).heading(columns, _OF_A_STATUS)
    worded = [own for own in columns if own.name == SHEET or any(map(words.ACTIVE.occur_in, own.sample))]
    telling = [
        own
        for own in columns
        if own in named + worded and {"left", "waiting"} & {_meaning(text, own.name) for text in own.values}
    ]
    unclear = [own for own in named if not (own.name.lower() in ("state", "estado") and len(own.sample) > 3)]
    candidates = telling or unclear[:1] * (not draft.reading.exit_date)
    draft.choose("status", holding(columns, draft.told.left_value) if draft.told.left_value else candidates)
    column, reading = table[draft.reading.status], draft.reading
    if not column.name:
        if reading.left_value:
            draft.ask(f"No column holds {quoted(reading.left_value)}.", {}, "status")
        return

    lists = {name: spelt(getattr(reading, f"{name}_value"), column.values) for name in ("left", "waiting", "staff")}
    the_rest_are_staff = draft.is_open("staff_value") and not draft.is_open("left_value")
    unknown: list[str] = []
    for value in column.values:
        if not any(value in told for told in lists.values()):
            meaning = _meaning(value, column.name) or ""
            lists.get("staff" if the_rest_are_staff and meaning != "waiting" else meaning, unknown).append(value)
    draft.put(**{f"{name}_value": values for name, values in lists.items()})
    left = lists["left"]
    if unknown:
        answers = {"None of them": {"staff_value": lists["staff"] + unknown}}
        for value in unknown:
            answers[value] = {
                "left_value": [*left, value],
                "staff_value": lists["staff"] + [own for own in unknown if own != value],
            }
        draft.ask(f'"{column.name}" holds {quoted(unknown)}. Which mean that a person has left?', answers, "left_value")
    elif left and not reading.exit_date:
        draft.guess(f'In "{column.name}", {quoted(left)} means having left.', left_value=left)


def _suggest_id(table: Table, draft: Draft) -> None:
    """Suggest the column that identifies people. Where another would count them differently, ask."""
    years = table[draft.reading.year].labels

    def repeats(column: Column) -> int:
        own = (years + column.identifiers).drop_nulls()
        return len(own) - own.n_unique()

    columns = [own for own in draft.spare(table) if len(own.sample) > min(40, len(table) / 20) and not own.is_dates]
    named = words.IDENTIFIER.heading(columns, words.OF_A_PERSON)
    rivals = words.EMAIL.heading(columns, words.OF_A_PERSON)
    if not named:  # names, or a first column, that are nearly all different
        like_ids = words.NAME.heading(columns, words.STAFF) or [own for own in columns if own is next(iter(table))]
        rivals += [own for own in like_ids if repeats(own) < len(table) / 10 and not words.PAY.occur_in(own.name)]
    counts = {column.name: repeats(column) for column in named + rivals} if draft.is_open("id") else {}
    if len(set(counts.values())) > 1 or (any(counts.values()) and not named):
        answers = {name: {"id": name} for name in counts} | {"None: each row is a person": {"id": ""}}
        repeated = max(counts, key=counts.__getitem__)
        text = f'"{repeated}" repeats a value in {plural(counts[repeated], "row")}. Which column identifies a person?'
        draft.ask_and_assume(text, answers, "id")
    elif counts:
        ids, gender = table[next(iter(counts))], table[draft.reading.gender].labels
        # Rows' numbers, and identifiers that are drawn afresh, are not the same people from year to year.
        people = ids.identifiers.n_unique()
        if not draft.reading.year or (ids.identifiers + gender).n_unique() <= 1.02 * people < len(table):
            draft.suggest(id=ids.name)


def _ask_about_unexplained(table: Table, draft: Draft) -> None:
    """Ask about sheets that may list people twice, and about dates and flags that may say who has left, or when."""
    reading, answers = draft.reading, {}
    years = table[reading.year].labels
    for column in draft.spare(table):
        name = column.name
        if name in [*reading.where, *reading.sum]:
            continue
        if name in (SHEET, BLOCK):
            if (years + column.labels).n_unique() > years.n_unique() and not column.values[0].startswith(BLOCK):
                leavers = {f"{own} has the leavers": {"status": name, "left_value": own} for own in column.values}
                ask_which_count(column, column.values, draft, leavers)
            continue
        if words.ASIDE.occur_in(name) and not words.LEAVE.occur_in(name):
            continue
        if not reading.year and 1 < len(column.sample) == len(period_ends(column.sample[:40])) < len(table) / 6:
            answers[f'"{name}" is the date of the headcount'] = {"year": name}
        if reading.exit_date or not draft.is_open("exit_date", "status"):
            continue
        if _has_past_dates(column):
            answers[f'"{name}" is the date of leaving'] = {"exit_date": name}
            answers[f'"{name}" is the date of joining'] = {"hire_date": name}
        elif not reading.status and _is_flag(column):
            rarest = min(column.values, key=lambda value: (column.labels == value).sum())
            answers[f'"{rarest}" in "{name}" means having left'] = {"status": name, "left_value": rarest}
    if answers:
        names = list(dict.fromkeys(next(iter(options.values())) for options in answers.values()))
        text = f"Could {quoted(names)} change who is counted?"
        draft.ask(text, {"No": {"ignore": names}, **answers})


def _is_flag(column: Column) -> bool:
    """Return whether a column is shaped like a status: two values, or a few of which one is by far the commonest."""
    if len(column.sample) > 4 or column.is_dates or all(_meaning(value) == "staff" for value in column.values):
        return False
    if column.is_numeric:
        return set(column.sample) <= {"0", "1"} and len(column.values) > 1
    return len(column.values) == 2 or 0.6 < max(column.labels.unique_counts()) / len(column.labels) < 1


def _settle_dates(table: Table, draft: Draft) -> None:
    """Suggest how dates are written, and ask for the day of the export where the file's latest date may mislead."""
    columns = [table[name] for name in draft.reading.columns_of(*_DATES)]
    stand_ins = {
        text for own in columns for text in own.sample if words.is_not_given(text) or words.ACTIVE.make_up(text)
    }
    draft.put(no_date=sorted(stand_ins.union(draft.reading.no_date)))
    if draft.is_open("dates"):
        written = pl.Series([text for column in columns for text in column.sample], dtype=pl.String)
        day_first, month_first = dates(written, "day-first"), dates(written, "month-first")
        draft.suggest(dates="month-first" if month_first.count() > day_first.count() else "day-first")
        if day_first.count() == month_first.count() and not day_first.equals(month_first):
            answers: Answers = {"3 April": {"dates": "day-first"}, "4 March": {"dates": "month-first"}}
            draft.ask("No date shows how they are written. Which day is 03/04/2024?", answers)

    reading = draft.reading
    rows = employment(table, reading, Findings())
    leavers = rows.filter(fate=LEFT)["exited"]
    if reading.exit_date and leavers.has_nulls():
        draft.notes.append(f"Left out of the year's leavers, as they have no date: {leavers.null_count():,}.")
    days = pl.concat([rows.filter(col.fate <= LEFT)["hired"], leavers]).drop_nulls().sort(descending=True)
    run = days[2:].unique(maintain_order=True)
    is_stray = len(run) > 20 and days[0] - run[0] > timedelta(180) > run[0] - run[10]  # long after a steady run
    may_be_planned = len(leavers) and not (
        reading.status or draft.told.exit_date or words.LEAVE.occur_in(reading.exit_date)
    )
    if (is_stray or may_be_planned or STAFF not in rows["fate"]) and len(days) and not (reading.as_of or reading.year):
        answers = {str(day): {"as_of": day} for day in (run[0] if is_stray else days[0], date.today())}
        text = f"On which day was the file exported? Its latest past date, {days[0]}, may then have been still to come."
        draft.ask_and_assume(text, answers, "as_of")
