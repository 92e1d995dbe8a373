"""What a reader should know about where a baseline's rates come from."""

from collections.abc import Collection
from itertools import pairwise

from parity_lab.fitting.flows import recent_flows
from parity_lab.loading.presets import is_made_up_staff, preset, preset_of
from parity_lab.reports.sentences.counted import counted_chance
from parity_lab.reports.sentences.courses import course_notes
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import promotion_chance
from parity_lab.study.origins import HOW
from parity_lab.study.words import listing, percent


def promotion_chances(institution: Institution) -> dict[int, float]:
    """Return the first group's chance of promotion ÷ the second's, by the index of the level promoted into.

    A level whose promotion bias was solved for the course is left out, since that figure measures nothing.
    """
    found = {
        i: promotion_chance(level.promotion_bias, below.pool_share)
        for i, (below, level) in enumerate(pairwise(institution.ladder), 1)
        if not level.origins.promotion_bias.is_solved
    }
    return {i: chance for i, chance in found.items() if chance is not None}


def promotion_sentence(institution: Institution) -> str | None:
    """Return the range of `promotion_chances`, with how it was got, or None if there are none."""
    if not (chances := promotion_chances(institution)):
        return None
    groups = institution.groups
    some_solved = any(level.origins.promotion_bias.is_solved for level in institution.levels)
    where = f", into {institution.name_levels(chances)}" if some_solved else ""
    hows = {institution.levels[i].origins.promotion_bias.how for i in chances}
    basis = listing([words for how, words in HOW.items() if how in hows])
    if "measured" not in hows:
        basis += ", not measured here"
    elif (flows := recent_flows(institution.history)) and "promotions" in flows.worked_out:
        basis += ", with promotions worked out from headcounts, hires and leavers"
    measured = [i for i in chances if institution.levels[i].origins.promotion_bias.how == "measured"]
    counted = [chance for i in measured if (chance := counted_chance(institution, i)) is not None]
    if counted and _range(counted) != _range(chances.values()):
        basis += f"; {_range(counted)} in the raw counts"
    return (
        f"For {groups.one()}, the chance of promotion is {_range(chances.values())} of that for "
        f"{groups.one(SECOND)}{where} ({basis})."
    )


def _range(chances: Collection[float]) -> str:
    return " to ".join(dict.fromkeys([percent(min(chances)), percent(max(chances))]))


def pooled_pay_note(institution: Institution) -> str | None:
    if "pay" not in institution.altered:
        return None
    return (
        "So that nobody's pay can be worked out, that of fewer than five people is pooled with other people's "
        "or left out. The pay gap within those levels is not exact."
    )


def source(institution: Institution) -> str:
    """Return the text that says where the institution's figures come from."""
    if key := preset_of(institution):
        return preset(key).source
    if is_made_up_staff(institution):
        return "The figures come from a made-up staff list, and describe no real organisation."
    altered = ", altered so that nobody can be picked out" if institution.caveat else ""
    return f"The figures are those that this study's author supplied{altered}."


def baseline_notes(institution: Institution) -> list[str]:
    """Return what a reader should know about the baseline's figures and its course."""
    notes = list(filter(None, [institution.caveat, pooled_pay_note(institution), *course_notes(institution)]))
    if not institution.groups.are_genders:
        notes.append(
            "How people behave in meetings comes from research on sexism, was not measured for these groups, and may "
            "not carry over."
        )
    return notes
