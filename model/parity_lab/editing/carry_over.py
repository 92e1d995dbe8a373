"""What becomes of the targets and the adopted plan when the baseline is replaced."""

from parity_lab.loading.presets import preset_of
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan
from parity_lab.study.plan_basis import counted_years
from parity_lab.study.target import LAST_TARGET_YEAR, SingleTarget, Target
from parity_lab.study.words import listing


def moved_target(target: Target, old: Institution, new: Institution, side_effects: list[str]) -> Target | None:
    """Return the targets that still apply, each in its calendar year. Their levels must be the new baseline's."""
    kept: list[SingleTarget] = []
    passed = old.years_until(new.year) if new.year else 0
    for single in target.each:
        year = single.year - passed
        fault = single.misfit(new) or (None if _same_groups(old, new) else "it was for other groups")
        if not 1 <= year <= LAST_TARGET_YEAR:
            fault = "its year has come" if year < 1 else f"its year is over {LAST_TARGET_YEAR} years ahead"
        if fault:
            side_effects.append(f"The target for {old.when(single.year)} is no longer searched for: {fault}.")
        else:
            kept.append(single.replace(year=year))
    start = (target.start_year or passed) - passed
    return (
        target.with_each(kept).replace(start_year=start if 1 <= start <= LAST_TARGET_YEAR else None) if kept else None
    )


def moved_plan(plan: Plan, old: Institution, new: Institution, side_effects: list[str]) -> Plan | None:
    """Return the plan, untouched, if the new baseline is the same institution. Its figures go to no other."""
    if fault := plan.misfit(new) or (None if same_institution(old, new) else "it was made for another institution"):
        side_effects.append(f"The adopted plan is taken away: {fault}. Undo brings it back.")
        return None
    tracked = [year for year in counted_years(old) if year and plan.year and year > plan.year]
    if lost := [str(year) for year in tracked if year not in counted_years(new)]:
        side_effects.append(f"The plan is no longer tracked for {listing(lost)}, which the new figures leave out.")
    return plan


def _same_people(old: Institution, new: Institution) -> bool:
    return [level.people for level in old.levels] == [level.people for level in new.levels]


def _same_groups(old: Institution, new: Institution) -> bool:
    """Whether both institutions follow the same groups. Renamed groups count if their headcounts are the same."""
    return old.groups == new.groups or (_same_people(old, new) and old.groups != new.groups[::-1])


def same_institution(old: Institution, new: Institution) -> bool:
    """Whether the new baseline holds other figures for the same organisation."""
    another_example = preset_of(new) not in (None, preset_of(old)) and not _same_people(old, new)
    return old.level_names == new.level_names and _same_groups(old, new) and not another_example
