"""Searching among mixes of levers. More of a lever is never assumed to be better: every mix returned has been run."""

import math
from collections.abc import Callable, Iterator
from itertools import combinations

from parity_lab.planning.trials import OFF, Mix, Setting, Trials

_IDLE = 0.02  # a lever that adds less than this part of a mix's gain is not worth asking for
_GUESSES = 3  # interpolations, before a search falls back on halving
_USUAL_LUCK = 0.08  # of the width of its band: what a mix that just passes usually lacks on fresh runs


def used(mix: Mix) -> list[int]:
    """Return the positions of the levers that are on."""
    return [i for i, setting in enumerate(mix) if setting.step]


def changed(mix: Mix, lever: int, setting: Setting) -> Mix:
    """Return the mix with one lever's setting replaced."""
    return (*mix[:lever], setting, *mix[lever + 1 :])


def with_one_less(mix: Mix) -> Iterator[Mix]:
    """Yield the mix with each of its levers switched off in turn."""
    return (changed(mix, lever, OFF) for lever in used(mix))


def subsets(mix: Mix) -> Iterator[Mix]:
    """Yield every choice of its levers, the fewest first."""
    for count in range(1, len(used(mix)) + 1):
        for chosen in combinations(used(mix), count):
            yield tuple(setting if i in chosen else OFF for i, setting in enumerate(mix))


def pruned(trials: Trials, mix: Mix) -> Mix:
    """Return the mix without the levers that do harm or next to nothing, unless that loses a target."""
    passed = trials.passes(mix)

    def good(other: Mix, least: float) -> bool:
        return bool(used(other)) and trials.average(other) >= least and (trials.passes(other) or not passed)

    while len(used(mix)) > 1:
        gain = trials.average(mix) - trials.average(trials.nothing)
        least = trials.average(mix) - (_IDLE * abs(gain) if math.isfinite(gain) else 0)
        fewer = trials.attempt(with_one_less(mix))
        as_good = [other for other in fewer if good(other, least)]
        if not as_good:
            break
        # Dropping all the idle levers together saves a round for each.
        bare = tuple(OFF if any(not other[i].step for other in as_good) else own for i, own in enumerate(mix))
        mix = bare if trials.attempt([bare]) and good(bare, least) else max(as_good, key=trials.average)
        passed = trials.passes(mix)
    return mix


def in_best_forms(trials: Trials, mix: Mix) -> Mix:
    """Return the mix with each lever in the form that does best at the same size and levels, and replaces nobody."""
    for lever in used(mix):
        forms, (own, step) = trials.ranges[lever].forms, mix[lever]
        alike = [i for i, form in enumerate(forms) if form.levels == forms[own].levels and not form.lever.is_drastic]
        mix = max([mix, *trials.attempt(changed(mix, lever, Setting(i, step)) for i in alike)], key=trials.merit)
    return mix


def neighbours(trials: Trials, mix: Mix) -> Iterator[Mix]:
    """Yield the mix with each lever in turn in another form, or at half its ceiling."""
    for lever, span in enumerate(trials.ranges):
        top, forms = len(span.sizes), range(len(span.forms))
        yield from (changed(mix, lever, Setting(form, top)) for form in forms)
        halved = [mix[lever].form] if mix[lever].step else forms
        yield from (changed(mix, lever, Setting(form, (top + 1) // 2)) for form in halved)


def all_eased(trials: Trials, mix: Mix) -> Mix:
    """Return the mix with all its levers eased in proportion, as far as it still holds."""
    top = max(step for _, step in mix)

    def at(part: int) -> Mix:
        return tuple(Setting(form, math.ceil(step * part / top)) if part else OFF for form, step in mix)

    return _eased(trials, top, at)


def one_eased(trials: Trials, mix: Mix, lever: int) -> Mix:
    """Return the mix with one lever eased, as far as it still holds."""
    form, top = mix[lever]
    return _eased(trials, top, lambda step: changed(mix, lever, Setting(form, step) if step else OFF))


def _eased(trials: Trials, top: int, at: Callable[[int], Mix]) -> Mix:
    """Return a gentle mix among `at(0)` to `at(top)` that holds or, if none is found, `at(top)`.

    Fresh runs are dear, so it first finds a step that the study's own runs pass with a little room, and climbs from
    there in doubling strides.
    """
    room = _USUAL_LUCK * trials.band(at(top))
    room = room if math.isfinite(room) else 0
    step = _just_passing(trials, top, at, room)
    gain = trials.slack(at(top)) - trials.slack(at(0))
    stride = max(1, math.ceil(top * min(room / gain, 0.25))) if gain > 0 else 1
    while step < top and not trials.holds(at(step)):
        step, stride = min(top, step + stride), 2 * stride
    return at(step)


def _just_passing(trials: Trials, top: int, at: Callable[[int], Mix], room: float) -> int:
    """Return a step that passes by at most twice `room`, or just above one that does not pass. `top` must pass."""
    if trials.passes(at(0)):
        return 0
    low, high, guesses = 0, top, 0
    while high - low > 1 and (spare := trials.slack(at(high))) > 2 * room:
        short = -trials.slack(at(low))
        part = (short + room) / (short + spare) if guesses < _GUESSES and math.isfinite(short) else 0.5
        step = min(max(low + math.ceil(part * (high - low)), low + 1), high - 1)
        low, high = (low, step) if trials.passes(at(step)) else (step, high)
        guesses += 1
    return high
