"""What a reader should know about where a baseline's rates come from."""

from parity_lab.fitting.flows import recent_flows
from parity_lab.fitting.steady import if_even, if_steady, levels_with
from parity_lab.loading.presets import PRESETS, preset_of
from parity_lab.study.groups import SECOND
from parity_lab.study.institution import Institution
from parity_lab.study.ladder import drifting, promotion_chance
from parity_lab.study.origins import HOW
from parity_lab.study.words import listing, percent

_SIZEABLE = 20
_ALTERATIONS = {
    "merged": "small levels are merged",
    "rounded": "a headcount of 2 stands for any from 1 to 4",
    "withheld": "other small counts are left out, and rates rest on rounded ones",
    "plan": "the adopted plan is left out",
}


def promotion_chances(institution: Institution) -> dict[int, float]:
    """Return the first group's chance of promotion ÷ the second's, by the index of the level promoted into."""
    ladder = institution.ladder
    found = {i: promotion_chance(ladder[i].promotion_bias, ladder[i - 1].pool_share) for i in range(1, len(ladder))}
    return {i: chance for i, chance in found.items() if chance is not None}


def promotion_sentence(institution: Institution) -> str | None:
    """The range of `promotion_chances`, with how it was got."""
    if not (chances := promotion_chances(institution)):
        return None
    groups, levels = institution.groups, institution.levels
    # One or two people can swing a small level's fitted figure to either extreme.
    sizeable = {
        i: chance
        for i, chance in chances.items()
        if sum(levels[i].people) >= _SIZEABLE or levels[i].origins.promotion_bias.how not in ("steady", "trend")
    }
    where = f", into levels of {_SIZEABLE} people or more" if 0 < len(sizeable) < len(chances) else ""
    chances = sizeable or chances
    ends = dict.fromkeys(percent(end(chances.values())) for end in (min, max))
    hows = {institution.levels[i].origins.promotion_bias.how for i in chances}
    basis = listing([words for how, words in HOW.items() if how in hows])
    if "measured" not in hows:
        basis += ", not measured here"
    elif (flows := recent_flows(institution.history)) and "promotions" in flows.worked_out:
        basis += ", with promotions worked out from headcounts, hires and leavers"
    return (
        f"For {groups.one()}, the chance of promotion is {' to '.join(ends)} of that for {groups.one(SECOND)}{where} "
        f"({basis})."
    )


def altered_notice(institution: Institution) -> str | None:
    """Return the notice for a study whose counts an earlier release altered for sharing, or None."""
    done = [words for kind, words in _ALTERATIONS.items() if kind in institution.altered]
    if not done:
        return None
    return (
        f"These figures were altered so that nobody can be picked out: {'; '.join(done)}. "
        "Results differ from those on the exact figures."
    )


def pooled_pay_note(institution: Institution) -> str | None:
    if "pay" not in institution.altered:
        return None
    return (
        "So that nobody's pay can be worked out, that of fewer than five people is pooled with neighbouring levels' "
        "or left out. The pay gap within those levels is not exact."
    )


def source(institution: Institution) -> str:
    preset = preset_of(institution)
    if preset:
        return PRESETS[preset].source
    altered = ", altered so that nobody can be picked out" if altered_notice(institution) else ""
    return f"The figures are those that this study's author supplied{altered}."


def other_reading(institution: Institution) -> tuple[str, Institution] | None:
    """One year's headcounts have two readings. This is the one that the baseline does not take."""
    if any(institution.ladder[i].promotion_bias for i in levels_with(institution, "steady")):
        return "If promotion is already even", if_even(institution)
    return ("If today's picture holds", if_steady(institution)) if levels_with(institution, "even") else None


def baseline_notes(institution: Institution) -> list[str]:
    notes = list(filter(None, [altered_notice(institution), pooled_pay_note(institution)]))
    names = institution.level_names

    def into(levels: list[int]) -> str:
        return "" if len(levels) == len(names) - 1 else f" into {listing([names[i] for i in levels])}"

    if steady := levels_with(institution, "steady"):
        notes.append(
            f"The promotion gap{into(steady)} is fitted: it is the gap that would keep today's picture unchanged. "
            "One snapshot is no evidence of bias, since past hiring can explain it too."
        )
        held = [0, *steady] if institution.levels[0].origins.hire_share.how == "steady" else steady
        if adrift := [names[i] for i in drifting(institution.ladder) if i in held]:
            notes.append(f"No gap within bounds holds {listing(adrift)} steady, so the baseline will drift there.")
    if trend := levels_with(institution, "trend"):
        notes.append(f"The promotion gap{into(trend)} is fitted to the trend in headcounts. It does not measure bias.")
    if even := levels_with(institution, "even"):
        notes.append(f"This baseline assumes that promotion{into(even)} is already even. That was not measured.")
    if not institution.groups.are_genders:
        notes.append("How people behave in meetings comes from research on sexism, and may not carry over.")
    return notes
