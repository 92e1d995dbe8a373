from tests.helpers import study_of
from tests.ui.driving import QUICK, open_app, open_study, ran, words


def test_share_asks_an_unnamed_organisation_for_its_name():
    baseline = study_of([(40, 60), (10, 30)]).baseline.replace(name="Our institution")
    study = QUICK.replace(baseline=baseline, scenarios=())
    assert "An unnamed organisation · " in words(open_app(study=study, view="chart"))

    app = open_app(study=study)
    app.session_state["share-menu"] = True
    assert "has no name yet" in words(ran(app))
    app.text_input(key="share-name").set_value("Quillwright")
    app.session_state["share-menu"] = True
    assert "has no name yet" not in words(ran(app))
    assert open_study(app).baseline.name == "Quillwright"
