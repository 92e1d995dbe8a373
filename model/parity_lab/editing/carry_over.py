"""What becomes of the target and the adopted plan when the baseline is replaced."""

from parity_lab.loading.presets import preset_of
from parity_lab.study.institution import Institution
from parity_lab.study.plan import Plan
from parity_lab.study.target import LAST_TARGET_YEAR, Target


def moved_target(
    target: Target, old: Institution, new: Institution, level: str, side_effects: list[str]
) -> Target | None:
    """The same target in the same calendar year, at `level`, which stands for its own on the new ladder."""
    year = target.year if old.year is None or new.year is None else old.year + target.year - new.year
    moved = target.replace(level=level)
    fault = moved.misfit(new) or (None if old.groups == new.groups else "it was for other groups")
    if not 1 <= year <= LAST_TARGET_YEAR:
        fault = f"its year, {old.when(target.year)}, is not in the {LAST_TARGET_YEAR} years ahead"
    if fault:
        side_effects.append(f"The target is taken away: {fault}.")
        return None
    if level != target.level:
        side_effects.append(f"The target is now for “{level}”, in place of “{target.level}”.")
    return moved.replace(year=year)


def moved_plan(plan: Plan, old: Institution, new: Institution, side_effects: list[str]) -> Plan | None:
    """A plan stays, untouched, with newer figures for the same ladder. Its headcounts go to no other institution."""
    other = old.groups != new.groups or preset_of(new) not in (None, preset_of(old))
    if fault := plan.misfit(new) or ("it was made for another institution" if other else None):
        side_effects.append(f"The adopted plan is taken away: {fault}. Undo brings it back.")
        return None
    return plan
