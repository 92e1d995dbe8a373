"""The speed of a breakdown: the 43 police forces, each with 16 years of history."""

from parity_lab.baselines.presets import preset
from parity_lab.diagnosis.breakdown import breakdown, peers
from parity_lab.loading.defaults import opening_study
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, AT_SENIOR

from .report import report, seconds


def main() -> None:
    kent = preset("kent_police").institution
    forces = peers(kent)
    assert forces
    first = seconds(lambda: breakdown(forces, kent, AT_SENIOR))
    report("A breakdown into 43 parts", first, "s")
    report("  at another level", seconds(lambda: breakdown(forces, kent, AT_ALL)), "s")
    studies = [opening_study(force).assuming(years=25) for force in forces.parts.values()]
    simulated = seconds(lambda: [Simulator().run(study, meetings=False) for study in studies])
    report("  against simulating each part's careers", first / simulated, "times")


if __name__ == "__main__":
    main()
