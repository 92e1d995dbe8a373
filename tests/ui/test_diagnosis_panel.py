from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.study.institution import PayToday
from tests.baselines.organisations import organisation
from tests.helpers import HOSTILE, study_of
from tests.ui.driving import click, inside, open_app, open_study, words

QUICK = {"replicates": 10, "years": 3, "history_years": 0, "meetings_per_year": 5}


def test_a_history_gives_a_verdict_and_scenarios_aimed_at_it():
    app = open_app("institution", study_of(PRESETS[HISTORY_PRESET].institution, **QUICK))
    assert "Women lose most ground in promotion into APS 5" in words(app)
    assert "missed a level's share by 1.5 points" in words(app)
    assert "13 of 130 women" in words(inside(app, "rates"))
    assert "not your organisation" in words(app)
    click(app, "Compare ways to close these gaps")
    promotion, hiring, both = (case.name.lower() for case in open_study(app).scenarios)
    assert promotion.startswith("promote evenly into ")
    assert hiring.startswith("change who is hired at ")
    assert all(words in both for words in ("hired", "promote"))
    assert "aimed at the diagnosis" in words(app)


def test_one_year_has_a_course_and_nothing_measured():
    study = study_of([(100, 100), (30, 60), (5, 20)], course="typical", **QUICK)
    app = open_app("institution", study)
    assert "as in similar organisations" in words(app)
    assert "Measured" not in words(app)


def test_other_groups_and_odd_names_stay_text():
    fitted = organisation(scale=100)
    pay = PayToday(mean_gap=0.1, median_gap=0.05, quartiles=[(9, 9)] * 4)
    levels = [level.replace(name=f"{i} {HOSTILE}") for i, level in enumerate(fitted.levels)]
    app = open_app(
        "institution", study_of(fitted.replace(groups=["<b>A</b>", "B"], levels=levels, pay_today=pay), **QUICK)
    )
    assert "not a statutory return" in words(app)
    assert "women" not in words(app).lower()
    shown = [item.proto.body for item in app.get("html")] + [item.proto.spec for item in app.get("plotly_chart")]
    assert not any(tag in body for body in shown for tag in ("<b>A", "<b>x", "\\u003cb\\u003eA", "\\u003cb\\u003ex"))
