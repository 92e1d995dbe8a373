"""Compare: a finding, two charts of every scenario, and a table of their levers."""

from parity_lab.baselines.descriptions import source
from parity_lab.baselines.presets import is_published
from parity_lab.diagnosis.returns import standing_sentence
from parity_lab.study import mistaken
from ui import markup, navigation, view
from ui.compare.board import board
from ui.compare.controls import controls
from ui.compare.embed import chart_alone
from ui.state import visit
from ui.work import room_for

study = visit().study
with room_for(study):
    if view.mode() == "chart":
        chart_alone(study)
    else:
        controls(study)
        if study.baseline.returns:
            with markup.row("standing"):
                odd = " A return looks out of line." if mistaken(study.baseline.returns) else ""
                markup.text(standing_sentence(study.baseline) + odd, "small", inline=True)
                navigation.link("institution", "See its returns and peers →")
        board(study)
if view.mode() != "chart" and is_published(study.baseline):  # its publisher's licence asks for credit
    markup.text(source(study.baseline).partition(". ")[0].removesuffix(".") + ".", "credit")
