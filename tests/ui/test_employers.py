"""From a search or a typed return to a tracked plan and the statutory draft."""

from parity_lab.baselines.presets import preset_of
from parity_lab.study.plan import FOR_EITHER, LISTED
from parity_lab.study.returns import QUARTERS
from tests.employers.cases import PERSON, RETURNS, TESCO, download, firm
from tests.helpers import HOSTILE
from tests.ui.driving import click, go_to, open_app, open_study, pick, ran, upload, words
from tests.ui.test_journeys import staff_file


def search(app, key, asked):
    return ran(app.text_input(key=key).set_value(asked))


def enter(app, button, year, women, mean_gap=None, **others):
    figures = {f"{quarter} (%)": share and round(100 * share) for quarter, share in zip(QUARTERS, women, strict=True)}
    figures |= {"Year": year, "Mean gap (%)": mean_gap and round(100 * mean_gap), **others}
    for label, value in figures.items():
        next(box for box in [*app.number_input, *app.selectbox] if box.label == label).set_value(value)
    return click(app, button)


def test_a_search_opens_an_employer_with_a_short_link_and_its_picture():
    app = search(open_app(chart="share", beside="levels"), "employer", "tescos")
    ran(app.button(key=f"employer-{TESCO}").click())
    assert (preset_of(open_study(app).baseline), app.query_params["s"]) == (TESCO, TESCO)
    assert app.text_input(key="employer").value == ""
    assert len(app.selectbox(key="baseline").options) < 12
    assert "wholesalers and retailers" in words(app)
    picture = words(go_to(app, "institution"))
    for said in (
        "as filed",
        "Near parity in",
        "peers that gained most",
        "finding of bias",
        "Government Licence",
    ):
        assert said in picture


def test_a_firm_that_is_not_listed_types_its_returns_plans_and_tracks():
    app = click(
        search(open_app(chart="share", beside="levels"), "employer", "Quillwright"),
        "Not listed? Type its pay gap return",
    )
    go_to(app, "institution")
    assert "all four quarters" in words(enter(app, "Use this return", 2019, [0.4, None, None, None]))
    enter(app, "Use this return", **RETURNS[0], **{"Number of staff": 1400, "Industry": "Manufacturing"})
    for one in RETURNS[1:]:
        enter(app, "Save", **one)
    assert open_study(app).baseline == firm().baseline.replace(name="Quillwright")
    assert "s" not in app.query_params

    click(go_to(app, "plan"), "Adopt this plan")
    assert set(app.menu_button(key="add-action-plan").options) & set(LISTED)
    enter(app, "Save", 2026, [0.43, 0.3, 0.24, 0.16])
    assert "On track: 16.0% in 2026" in words(app)


def test_the_statutory_draft_follows_the_figures_until_it_is_edited_and_then_stays_out_of_the_address():
    app = open_app("plan", s=TESCO, question="statutory")
    assert "36.0% of the top" in app.text_area(key="narrative").value
    pick(app, "multiselect", "Actions, from the service's list", [FOR_EITHER])
    assert "action on the menopause" in words(app)
    assert "action on the pay gap" not in words(app)
    pick(app, "text_area", "Narrative", f"{HOSTILE} {'word ' * 200}")
    assert "A narrative of at most 200 words" in words(app)
    assert "s" not in app.query_params
    assert "36.0% of the top" in pick(app, "text_area", "Narrative", "").text_area(key="narrative").value


def test_a_staff_file_takes_the_place_of_an_employer_and_of_a_download_that_waits():
    app = upload(upload(open_app("institution", s=TESCO), download()), staff_file())
    assert "staff.csv" in words(app)
    assert "Top (%)" not in [box.label for box in app.number_input]
    assert "peers that gained most" in words(click(app, "Remove the file"))


def test_an_employer_is_picked_from_the_services_download():
    app = upload(open_app("institution"), download())
    assert "returns of 3 employers" in words(app)
    assert PERSON not in app.session_state["service-download"][0].write_csv()
    ran(search(app, "in-download", "brook").button(key="in-download-brook_farm_900003").click())
    assert "women were 20.0% of the top pay quarter" in words(app)
