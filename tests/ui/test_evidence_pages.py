from tests.ui.driving import QUICK, open_app, ran, words


def test_the_rule_check_waits_for_a_click_unless_it_is_cached():
    study = QUICK.assuming(seed=77)
    app = open_app(study=study)
    assert "Does each finding hold?" not in words(app)
    assert words(ran(app.button(key="check-cards").click())).count("Does each finding hold?") == 3
    assert "Does each finding hold?" in words(open_app(study=study))
