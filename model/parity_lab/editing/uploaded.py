"""From an uploaded file and its owner's answers to an institution."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.baselines.history import benchmark_note, fit_table, refit, with_benchmark_of, with_level_words
from parity_lab.baselines.presets import OWN_NAME
from parity_lab.editing.carry_over import example_of, given_rates, own_name, with_given
from parity_lab.editing.typed import Typed
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Question, Reading
from parity_lab.importer.steps import Import
from parity_lab.importer.tally import LEFT
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import Institution
from parity_lab.study.params import NAME_LENGTH
from parity_lab.study.words import listing, upper_first

_NO_PART_OF_A_NAME = re.compile(r"\.\w+$|\(\d+\)|(?:19|20)\d\d(?:[-_./]?\d\d){0,2}")
"""In a file's name: its extension, the number of a copy, and a year or a date."""


class Upload(NamedTuple):
    sheets: list[Sheet]
    found: Import
    institution: Institution | None = None
    """While questions are open, this is what their likeliest answers would give."""


def read_upload(sheets: list[Sheet], told: Reading, current: Institution) -> Upload:
    """Read the sheets as far as they and the answers allow. What the user typed for `current` carries over."""
    found = Import(sheets, told)
    if found.totals is None or (history := found.totals.history())["headcount"].has_nulls():
        return Upload(sheets, found)
    try:
        fitted = fit_table(with_level_words(history), found.pay_gap)
        institution, notes = with_given_rates(fitted.institution, current, keep_pay="pay" not in told.model_fields_set)
    except StudyError as error:
        found.questions += [] if found.questions else [Question(str(error))]
        return Upload(sheets, found)
    # The page shows the benchmark with its own control.
    found.notes += [note for note in [*fitted.notes, *notes] if note != benchmark_note(fitted.institution)]
    return Upload(sheets, found, institution)


def adds_to(earlier: Import, together: Import) -> bool:
    """Return whether a later file goes with an earlier one: it adds a year or the leavers, and raises no new doubt."""
    if not (earlier.totals and together.totals) or len(together.questions) > len(earlier.questions):
        return False
    years = [found.cells["year"].n_unique() for found in (earlier.totals, together.totals)]
    return years[1] > years[0] or (LEFT in together.account and LEFT not in earlier.account)


def proposed_name(files: Sequence[str], read: Institution, current: Institution) -> str:
    """Return a name for an uploaded institution: the one in use if these are its later figures, or its files'."""
    is_later = read.level_names == current.level_names and (read.year or 0) > (current.year or 0)
    if is_later and own_name(current) != OWN_NAME:
        return current.name
    stems = [_NO_PART_OF_A_NAME.sub(" ", file) for file in files]
    first, *others = (re.findall(r"[^\W_][^\s_-]*", stem) for stem in stems)
    name = " ".join(word for word in first if word.isprintable() and all(word in other for other in others))
    return upper_first(name)[:NAME_LENGTH].strip() or OWN_NAME


def with_given_rates(new: Institution, old: Institution, *, keep_pay: bool = True) -> Typed:
    """Return a new file's institution with what the user had set: the name, benchmark, course, and rates by level."""
    new = new.replace(name=own_name(old))
    if old.groups != new.groups:
        return Typed(new, [])
    given, notes = given_rates(old), []
    levels = [with_given(level, given.get(level.name, {})) for level in new.levels]
    if not example_of(old):
        new = with_benchmark_of(old, new)
        new = new.replace(senior_from=old.senior_from if old.senior_from in new.level_names else None)
        if new.course and old.course:
            new = new.replace(course=old.course)
        typed_pay = keep_pay and old.has_pay and not old.pay_today
        if typed_pay and not new.has_pay and old.level_names == new.level_names:
            notes.append("The file has no pay, so the pay that the study had for these levels was kept.")
            levels = [
                level.replace(pay=before.pay, pay_estimated=before.pay_estimated)
                for level, before in zip(levels, old.levels, strict=True)
            ]
    kept, lost = ([name for name in given if (name in new.level_names) == there] for there in (True, False))
    notes += [f"The rates that you typed for {listing(kept)} were kept."] if kept else []
    notes += [f"The file has no {listing(lost)}, so the rates typed there are not used."] if lost else []
    return Typed(refit(new.replace(levels=levels)), notes)
