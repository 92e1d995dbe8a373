"""Made-up organisations with known rates, simulated without the engine."""

import numpy as np
import polars as pl
from scipy.special import expit, logit

from parity_lab.baselines.history import fitted_to
from parity_lab.study.institution import PastYear

NAMES = ["Staff", "Manager", "Director"]
PEOPLE = [(50, 50), (12, 18), (3, 7)]
EXITS = [(0.15, 0.12), (0.14, 0.09), (0.1, 0.1)]
HIRE_SHARES = [0.55, 0.4, 0.3]
BIASES = [0, 0.2, 0.1]
OUTSIDE = [1, 0.3, 0.4]
EVEN = {"people": [(50, 50), (15, 15), (5, 5)], "exits": [(0.12, 0.12)] * 3, "shares": [0.5] * 3, "biases": [0] * 3}


def simulated(
    seed, scale, years, drift=0.0, people=PEOPLE, exits=EXITS, shares=HIRE_SHARES, biases=BIASES, outside=OUTSIDE
):
    """A history from 2000, with every flow. Its first year has headcounts alone."""
    rng, now, walk = np.random.default_rng(seed), np.array(people) * scale, 0.0
    seats, history = now.sum(axis=1), [PastYear(year=2000, people=now.tolist())]

    def split(total, share):
        first = rng.binomial(total, expit(logit(share) + walk))
        return np.array([first, total - first])

    for year in range(2001, 2001 + years):
        walk += rng.normal(0, drift)
        leavers, (hires, promotions) = rng.binomial(now, exits), np.zeros((2, *now.shape), int)
        now = now - leavers
        for i in reversed(range(len(now))):
            if i:
                wanted = rng.binomial(seats[i] - now[i].sum(), 1 - outside[i])
                share = now[i - 1, 0] / max(now[i - 1].sum(), 1) * (1 - biases[i])
                promotions[i] = np.minimum(split(wanted, share), now[i - 1])
                now[i - 1] -= promotions[i]
            hires[i] = split(seats[i] - now[i].sum() - promotions[i].sum(), shares[i])
            now[i] += promotions[i] + hires[i]
        flows = {"people": now, "hires": hires, "leavers": leavers, "promotions": promotions}
        history.append(PastYear(year=year, **{name: counts.tolist() for name, counts in flows.items()}))
    return history


def only(history, *kinds):
    return [past.replace(**{k: None for k in ("hires", "leavers", "promotions") if k not in kinds}) for past in history]


def organisation(seed=0, scale=10, years=3, **rates):
    return fitted_to(simulated(seed, scale, years, **rates), NAMES)


def table_of(history, names=NAMES, groups=("women", "men"), pay=None):
    """A history as the table that the importer gives. `pay` is a pair for each level."""
    rows = [
        {"year": past.year, "level": name, "gender": group, "headcount": past.people[i][g]}
        | {kind: counts and counts[i][g] for kind, counts in past if kind in ("hires", "leavers", "promotions")}
        | {"pay": pay and pay[i][g]}
        for past in history
        for i, name in enumerate(names)
        for g, group in enumerate(groups)
    ]
    numbers = dict.fromkeys(["year", "hires", "leavers", "promotions"], pl.Int64) | {"pay": pl.Float64}
    table = pl.DataFrame(rows, schema_overrides=numbers)
    return table.select(c for c in table if c.name == "year" or not c.is_null().all())
