"""The speed of a fit, of a track record, and of careers alone."""

import logging

from parity_lab.baselines import track_record
from parity_lab.baselines.history import fit_table
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.commands.fit import fit
from parity_lab.loading.defaults import opening_study
from parity_lab.running.simulator import Simulator
from tests.baselines.organisations import table_of

from .report import median_seconds, report


def fitting() -> None:
    institution = PRESETS[HISTORY_PRESET].institution
    table = table_of(institution.history, institution.level_names)
    data = table.write_csv().encode()
    logging.disable()
    report("A fit to 15 years of 8 levels", median_seconds(lambda: fit_table(table)), "s", most=0.1)
    report("  with the reading of its file", median_seconds(lambda: fit(data)), "s", most=0.1)

    def afresh() -> None:
        track_record.of_history.cache_clear()
        track_record.track_record(institution)

    report("Its track record, from 7 starts", median_seconds(afresh), "s", most=1)


def careers() -> None:
    study = opening_study()
    levers = study.scenarios[-1].interventions
    taken = median_seconds(lambda: Simulator().run(study, levers, meetings=False), 21)
    report("Careers alone, for one scenario of the default study", taken * 1000, "ms", most=30)


if __name__ == "__main__":
    fitting()
    careers()
