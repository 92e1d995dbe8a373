"""Compare: a finding, two charts of every scenario, and a table of their levers."""

from parity_lab.baselines.descriptions import source
from parity_lab.baselines.presets import organisation_of
from ui import markup, view
from ui.compare.board import board
from ui.compare.controls import controls
from ui.compare.embed import chart_alone
from ui.state import visit
from ui.work import missing_cases, room_for

study = visit().study
with room_for(study, missing_cases(study, meetings=view.shows_meetings(study))):
    if view.mode() == "chart":
        chart_alone(study)
    else:
        controls(study)
        board(study)
if view.mode() != "chart" and organisation_of(study.baseline):  # its publisher's licence asks for credit
    markup.text(source(study.baseline).partition(". ")[0] + ".", "credit")
