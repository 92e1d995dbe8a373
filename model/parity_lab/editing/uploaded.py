"""From new figures, uploaded or typed, to an institution that keeps what its owner had set for the earlier ones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.baselines.history import Fitted, benchmark_note, fit_table, refit, with_benchmark_of, with_level_words
from parity_lab.baselines.presets import EDITED, OWN_NAME, PRESETS, Preset, preset, preset_of
from parity_lab.importer.files import Sheet
from parity_lab.importer.reading import Question, Reading
from parity_lab.importer.steps import Import
from parity_lab.importer.tally import LEFT
from parity_lab.study import GIVEN, NAME_LENGTH, Institution, StudyError, listing, upper_first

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
    """Return a name for an uploaded institution: the one in use if these are its later figures, or its file's."""
    is_later = read.level_names == current.level_names and (read.year or 0) > (current.year or 0)
    if is_later and own_name(current) != OWN_NAME:
        return current.name
    name = " ".join(filter(str.isprintable, re.findall(r"[^\W_][^\s_-]*", _NO_PART_OF_A_NAME.sub(" ", files[0]))))
    return upper_first(name)[:NAME_LENGTH].strip() or OWN_NAME


def example_of(institution: Institution) -> Preset | None:
    """Return the preset whose headcounts the institution still has, even if renamed or given other rates."""
    own = institution.level_names, institution.headcounts
    alike = (one for one in PRESETS.values() if own == (one.institution.level_names, one.institution.headcounts))
    return preset(key) if (key := preset_of(institution)) else next(alike, None)


def own_name(institution: Institution) -> str:
    """Return the name to give newly entered figures: the user's own, if they have set one."""
    return OWN_NAME if preset_of(institution) or institution.name.endswith(EDITED) else institution.name


def with_given_rates(new: Institution, old: Institution, *, keep_pay: bool = True) -> Fitted:
    """Return `new` with what the user had set for `old`: the name, benchmark, course, and rates and pay by level."""
    new = new.replace(name=own_name(old))
    if old.groups != new.groups:
        return Fitted(new, [])
    levels = {level.name: level for level in new.levels}
    example, kept, lost = example_of(old), [], []
    for i, was in enumerate(old.levels):
        usual = example and example.institution.levels[i]  # what came with an example was not typed
        given = [name for name, origin in was.origins if origin.how == "given"]
        rates = {name: getattr(was, name) for name in given if getattr(was, name) != getattr(usual, name, None)}
        if not (rates or was.growth):
            continue
        if was.name in levels:
            levels[was.name] = levels[was.name].rated(GIVEN, **rates).replace(growth=was.growth)
            kept.append(was.name)
        else:
            lost.append(was.name)
    notes = [f"The rates that you typed for {listing(kept)} were kept."] if kept else []
    if lost:
        notes.append(f"The new figures have no {listing(lost)}, so the rates typed there are not used.")
    if not example:
        senior_from = old.senior_from if old.senior_from in levels else None
        new = with_benchmark_of(old, new).replace(senior_from=senior_from, course=old.course or new.course)
        if keep_pay and old.has_pay and not (old.pay_today or new.has_pay) and new.level_names == old.level_names:
            notes.append("The new figures have no pay, so the pay that the study had for these levels was kept.")
            for was in old.levels:
                levels[was.name] = levels[was.name].replace(pay=was.pay, pay_estimated=was.pay_estimated)
    return Fitted(refit(new.replace(levels=list(levels.values()))), notes)
