"""Applying a reading to a list of people: who is staff, what they are paid, and how they came and went."""

from datetime import date

import polars as pl
from polars import col

from parity_lab.importer.cells import NO_DATE
from parity_lab.importer.reading import Findings, Reading, quoted
from parity_lab.importer.table import Table
from parity_lab.importer.tally import LEFT, OTHER, PER_YEAR, REPEAT, STAFF, UNREADABLE, WAITING, Tally, fate, placed
from parity_lab.study import plural

_WEEKS_A_YEAR = 52.18  # as the UK's pay gap regulations count them
_LONGEST_BREAK = pl.duration(days=31)
"""Between two rows of one employment."""
_FATE, _HIRED, _EXITED, _AS_OF = col.fate, col.hired, col.exited, col.as_of
_PERSON = ("year", "id")


def tally_people(table: Table, reading: Reading, findings: Findings) -> Tally:
    rows = employment(table, reading, findings).with_columns(
        id=table[reading.id].identifiers, pay=yearly_pay(table, reading), hours=working_time(table, reading)
    )
    rows = _once_each(table, rows, reading, findings)
    years = set(rows["year"].drop_nulls().unique())
    followed = [year for year in years if year - 1 in years and reading.id and reading.repeats != "each"]
    is_followed = col.year.is_in(followed).fill_null(False)
    moves = _dated_moves(rows, reading).filter(~is_followed)
    is_staff = _FATE == STAFF

    def counted(is_known: bool) -> pl.Expr:  # the moves fill these in
        return pl.when(is_followed | is_known).then(0.0)

    changes_level = (rows["level"][moves["from"]] != rows["level"][moves["to"]]).any()
    rows = rows.with_columns(
        headcount=is_staff.cast(pl.Float64),
        hires=counted(bool(reading.hire_date)),
        leavers=counted(bool(reading.exit_date) or LEFT in rows["fate"]),
        promotions=counted(changes_level),
        payroll=pl.when(is_staff).then("pay").fill_null(0),
        paid=(is_staff & col.pay.is_not_null()).cast(pl.Float64),
    )
    if followed:
        moves = pl.concat([moves, _followed_moves(rows).filter(is_followed)])
    return Tally(rows, moves, bool(followed))


def employment(table: Table, reading: Reading, findings: Findings) -> pl.DataFrame:
    """Return the `placed` rows with each person's fate on the day `as_of`, and when they were `hired` and `exited`."""
    rows = placed(table, reading, findings)
    days, is_unreadable = [], pl.lit(False)
    for name in reading.hire_date, reading.rehire_date, reading.exit_date:
        column = table[name]
        days.append(column.dates(reading.dates))
        is_bad = days[-1].is_null() & ~column.cells.str.contains(NO_DATE).fill_null(True)
        is_bad &= ~column.cells.is_in(reading.no_date).fill_null(False) & (rows["level"] != "")
        is_unreadable |= is_bad
        if is_bad.any() and not reading.bad_dates:
            text = (
                f'"{name}" holds {quoted(column.cells.filter(is_bad).unique(maintain_order=True), 4)} in place of a '
                f"date, in {plural(int(is_bad.sum()), 'row')} from row {rows['row'].filter(is_bad)[0]} on."
            )
            answers = {"Leave those rows out": {"bad_dates": "skip"}, "They have no date": {"bad_dates": "blank"}}
            findings.ask(text, answers)

    hired, rehired, exited = days
    said_waiting = table[reading.status].holds(reading.waiting_value)
    said_left = table[reading.status].holds(reading.left_value) & ~said_waiting
    rows = rows.with_columns(
        hired=pl.max_horizontal(hired, rehired),
        exited=exited,
        has_started=~said_waiting,
        says_staff=~said_left & bool(reading.status and reading.trust != "dates"),
    )
    rows = rows.with_columns(exited=pl.when((_EXITED >= _HIRED).fill_null(True)).then(_EXITED))
    events = pl.when("has_started").then(_HIRED), pl.when("has_started", says_staff=False).then(_EXITED)
    period = col.period
    until = pl.min_horizontal(period, date.today())
    latest_event = pl.max_horizontal(pl.when(day <= until).then(day) for day in events).max().over("period")
    as_of = pl.when(period.dt.ordinal_day() < 365).then(period).otherwise(latest_event.fill_null(until))
    if reading.as_of:
        as_of = pl.when(period.eq_missing(period.max())).then(reading.as_of).otherwise(as_of)
    rows = rows.with_columns(as_of=as_of)
    if not reading.year and (reading.as_of or hired.count() or exited.count()):
        rows = rows.with_columns(year=_AS_OF.dt.year().cast(pl.Int64))

    is_past = (_EXITED <= _AS_OF).fill_null(False)
    has_left = (is_past & ~col.says_staff) | (_EXITED.is_null() & said_left)
    rows = rows.with_columns(
        fate=pl.when(_FATE != STAFF)
        .then(_FATE)
        .when(is_unreadable & (reading.bad_dates == "skip"))
        .then(fate(UNREADABLE))
        .when((_HIRED > _AS_OF) | said_waiting)
        .then(fate(WAITING))
        .when(has_left)
        .then(fate(LEFT))
        .otherwise(_FATE)
    )
    if not reading.trust and (conflicts := rows.filter(_FATE == STAFF, is_past).height):
        text = (
            f'By "{reading.status}", {plural(conflicts, "person", "people")} with a past date in '
            f'"{reading.exit_date}" are still staff. Which is right?'
        )
        answers = {"The status: they are staff": {"trust": "status"}, "The date: they left": {"trust": "dates"}}
        findings.ask(text, answers)
    return rows


def working_time(table: Table, reading: Reading) -> pl.Series:
    """Return each person's share of full time. A blank is full time."""
    share = table[reading.fte].numbers("fraction") / reading.full_time
    return share.replace(0, None).fill_null(1).clip(upper_bound=1)


def yearly_pay(table: Table, reading: Reading) -> pl.Series:
    """Return each person's pay for a year at full time, or null."""
    is_in_hours = reading.fte and 10 < reading.full_time < 100
    per_year = PER_YEAR | ({"hour": round(_WEEKS_A_YEAR * reading.full_time)} if is_in_hours else {})
    periods = table[reading.pay_basis].labels.replace_strict(reading.basis_per, default=reading.pay_per)
    column = table[reading.pay[0] if reading.pay else ""]
    amount = column.numbers("fraction" if reading.pay_per == "hour" else "money").replace(0, None)
    pay = amount * reading.pay_unit * periods.replace_strict(per_year, return_dtype=pl.Float64)
    if reading.pay_for == "hours-worked":
        pay = pay.zip_with(periods.is_in(["hour", "day"]), pay / working_time(table, reading))
    return pay.fill_null(table[reading.hourly_pay].numbers("fraction").replace(0, None) * per_year["hour"])


def _once_each(table: Table, rows: pl.DataFrame, reading: Reading, findings: Findings) -> pl.DataFrame:
    """Return the rows with one main row for each person and year, and the position of the row that it `continues`.

    The main row is one of staff, with the longest hours, or else the last to end.
    """
    rows = rows.with_columns(continues=pl.lit(None, pl.UInt32))
    identified = rows.filter(col.id.is_not_null(), _FATE <= WAITING, col.level != "")
    if reading.repeats == "each" or identified["id"].n_unique() == identified.height:
        return rows
    repeated = identified.filter(pl.len().over(_PERSON) > 1)
    repeated = repeated.sort("fate", "hours", "exited", descending=[False, True, True], maintain_order=True)
    staff = repeated.filter(_FATE == STAFF, col.group != OTHER)
    people = staff.select(_PERSON).n_unique()
    differing = [own.name for own in table if staff.select(*_PERSON, own.cells[staff["at"]]).n_unique() > people]
    if differing and not reading.repeats:
        text = (
            f'{plural(staff.height - people, "row")} of staff repeat a value of "{reading.id}", and differ in '
            f"{quoted(differing)}. Are they the same people?"
        )
        answers = {
            "Yes: count each once, in the post with most hours or else the first": {"repeats": "once"},
            "No: each row is a person": {"repeats": "each"},
        }
        findings.ask(text, answers, "year")

    is_main = pl.int_range(pl.len()).over(_PERSON) == 0
    goes_on = is_main & (_HIRED - _EXITED.shift(-1) <= _LONGEST_BREAK).over(_PERSON)
    repeated = repeated.select(
        "at",
        fate=pl.when(is_main).then(_FATE).otherwise(fate(REPEAT)),
        continues=pl.when(goes_on).then(col.at.shift(-1).over(_PERSON)),
    )
    return rows.update(repeated, on="at").sort("at")


def _dated_moves(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Return the moves in the twelve months up to the export. With no column of dates, leavers are one year's."""
    year_ago = _AS_OF.dt.offset_by("-1y")
    came = rows.filter(_FATE <= LEFT, year_ago < _HIRED).select("year", "group", col.continues.alias("from"), to="at")
    went = rows.filter(_FATE == LEFT, (year_ago < _EXITED) | (not reading.exit_date))
    return pl.concat([came, went.select("year", "group", col.at.alias("from"))], how="diagonal")


def _followed_moves(rows: pl.DataFrame) -> pl.DataFrame:
    """Return each year's moves, from where each member of staff was a year before."""
    staff = rows.filter(_FATE == STAFF).drop_nulls("id")
    before = staff.select(col.year + 1, "id", col.at.alias("from"), was="group")
    moves = before.join(staff.select(*_PERSON, "group", to="at"), _PERSON, "full", coalesce=True)
    return moves.select("year", pl.coalesce("group", "was"), "from", "to")
