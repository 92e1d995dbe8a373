"""Pay in a roster. Unless a test says otherwise, women and men have the same pay for the same hours."""

import pytest

from tests.importer.files import guesses, history, imported, notes

PAID = (
    "Level,Sex,Salary,FTE\n"
    + 'A,F,"£{}",0.5\nA,F,"£20,000",1\nA,M,"£20,000",1\nA,M,£20k,1\nA,F,,1\n'
    + ('B,F,"£50,000",1\nB,M,"£60,000",1\nB,M,"£60,000",1\nB,M,"£90,000",1\n')
)


@pytest.mark.parametrize("part_timer", ["10,000", "20,000"])
def test_pay_is_at_full_time_whichever_way_the_file_gives_it(part_timer):
    found = imported(PAID.format(part_timer), "--history")
    assert found.table["pay"].to_list() == [20000, 20000, 50000, 70000]
    assert found.pay_gap[:3] == (
        pytest.approx(1 - 30 / 50),
        pytest.approx(1 - 20 / 60),
        ((1, 1), (1, 1), (1, 1), (0, 2)),
    )


@pytest.mark.parametrize(
    ("header", "lower", "upper", "expected"),
    [
        ("Pay,Paid per", "25,Hour", "80000,Year", [52000, 80000]),
        ("Salary,Basis", "1000,Weekly", "80000,Annual", [52000, 80000]),
        ("Salary,Pay frequency", "52000,Weekly", "80000,Monthly", [52000, 80000]),
        ("Gehalt", "450", "4000", [5400, 48000]),
        ("Pay rate", "25", "80000", [52000, 80000]),
        ("Total Base Pay Annualized", "52000", "80000", [52000, 80000]),
        ("Salary,Currency", "4000000,INR", "80000,USD", None),
    ],
)
def test_pay_is_brought_to_one_unit_or_left_out(header, lower, upper, expected):
    found = history(f"Level,Sex,{header}\n" + f"A,F,{lower}\nA,M,{lower}\nB,F,{upper}\nB,M,{upper}\n" * 2)
    assert found.to_dict(as_series=False).get("pay") == (expected and sorted(expected * 2))


def staff(header, full_time, part_time):
    """At each of two levels, six men and two women work full time, and four women do not."""
    rows = [f"Level,Sex,{header}"]
    for level, pay in (("A", 36_400), ("B", 72_800)):
        amounts = {"pay": pay, "half": pay // 2, "hourly": pay / 1820, "monthly": pay / 12, "rupees": 80 * pay}
        for sex, pattern, people in (("M", full_time, 6), ("F", full_time, 2), ("F", part_time, 4)):
            rows += [f"{level},{sex},{pattern.format(**amounts)}"] * people
    return "\n".join(rows)


@pytest.mark.parametrize(
    ("header", "full_time", "part_time", "guessed"),
    [
        ("Weekly hours,Salary", "35,{pay}", "17.5,{half}", False),
        ("Taux d'activité,Salaire annuel", "100%,{pay}", "50%,{half}", False),
        ("Sysselsättningsgrad,Salary", "100,{pay}", "50,{half}", True),
        ("Hours,Pay,Pay basis", "35,{pay},Annual", "16,{hourly},Hourly", False),
        ("Hours,Annual salary,Hourly rate", "35,{pay},", "16,,{hourly}", False),
        ("Annual salary (37.5 hour week)", "{pay}", "{pay}", False),
        ("Gehalt", "{monthly:.4f}", "{monthly:.4f}", True),
        ("Salary,Currency,USD equivalent", "{pay},USD,{pay}", "{rupees},INR,{pay}", False),
        ("Standard hours,Contracted hours,Salary", "37,37:00,{pay}", "37,18:30,{half}", False),
        ("Stunden,Jahresgehalt", "40 Std.,{pay}.–", "20 Std.,{half}.–", False),
        ("Total compensation,Salary", "{rupees},{pay}", "{pay},{pay}", False),
        ("Salary 2024,Salary 2025", "{half},{pay}", "{half},{pay}", True),
        ("Salary,Currency", "{pay},SEK", "{pay},SEK", True),
    ],
)
def test_equal_pay_for_equal_hours_gives_no_gap(header, full_time, part_time, guessed):
    found = imported(staff(header, full_time, part_time), "--history")
    assert found.table["pay"].to_list() == [36_400, 36_400, 72_800, 72_800]
    assert found.pay_gap.within_levels == pytest.approx({"A": 0, "B": 0})
    assert [guess.topic for guess in found.record.guesses] == ["pay"] * guessed


@pytest.mark.parametrize("unusual", ["{half}", "{monthly:.0f}", "{rupees}"])
def test_a_gap_that_rests_on_pay_far_from_its_level_is_a_guess(unusual):
    (guess,) = guesses(staff("Annual salary", "{pay}", unusual))
    assert (guess.people, "far from that of others" in guess.sentence) == (8, True)


def test_pay_that_is_headed_as_full_time_is_not_divided_again():
    found = history(staff("FTE,Full-time salary", "1,{pay}", "0.5,{half}"))
    assert found["pay"][0] == pytest.approx(36_400 * 4 / 6)


def test_three_decimals_in_an_hourly_rate_are_not_thousands():
    assert history("Level,Sex,Hourly rate\n" + "A,F,15.125\nA,M,15.125\n" * 3)["pay"][0] == 15.125 * 2080


def test_pay_under_an_unknown_heading_is_offered():
    assert "change with --pay Stipendio" in notes(staff("Stipendio", "{pay}", "{pay}"))


def test_pay_chooses_between_a_grade_and_a_step():
    rows = [f"E{grade},{step},{sex},{grade * 9000 + step}" for grade in (5, 9) for step in (1, 2, 3) for sex in "FM"]
    found = imported("\n".join(["Tarifgruppe,Tarifstufe,Geschlecht,Gehalt", *rows, *rows]))
    assert (found.table["level"].to_list(), found.record.guesses) == (["E5", "E9"], [])


def test_pay_alone_does_not_prove_an_order_that_sizes_deny():
    rows = "Seller,F,50000\nSeller,M,50000\n" * 6 + "Foreman,F,40000\nForeman,M,40000\n"
    assert [guess.topic for guess in guesses("Level,Sex,Salary\n" + rows)] == ["order"]


def test_with_only_a_mark_for_part_time_the_gap_includes_hours_and_bonuses_are_named():
    data = staff("Pattern,Salary,Bonus", "Full-time,{pay},100", "Part-time,{half},50")
    guess, _ = guesses(data)
    assert (guess.people, "may include a difference in hours" in guess.sentence) == (8, True)
    assert 'Pay leaves out bonuses: "Bonus"' in notes(data)


def test_staff_with_no_level_count_in_the_gap_and_small_cells_have_no_gap_of_their_own():
    gap = imported(staff("Salary", "{pay}", "{pay}") + "\n,M,163800" * 6 + "\nC,F,54600\nC,M,54600").pay_gap
    assert gap.mean == pytest.approx(1 - 54_600 / ((13 * 54_600 + 6 * 163_800) / 19))
    assert (list(gap.within_levels), gap.without_level) == (["A", "B"], (0, 6))
