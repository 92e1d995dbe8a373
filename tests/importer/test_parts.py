import numpy as np
import polars as pl
import pytest

from parity_lab.baselines.presets import DEFAULT_PRESET, PRESETS
from parity_lab.diagnosis.splitting import crossed_baseline, keep_totals
from parity_lab.editing.uploaded import read_upload
from parity_lab.importer.files import read_files
from parity_lab.importer.reading import Reading
from tests.importer.files import asked, counts, history, remarks, run
from tests.importer.made_up_staff import staff_list

RACES = """level,race,gender,count
Staff,White,Female,303
Staff,Asian,Female,201
Staff,Inuit,Female,3
Staff,All,Female,527
Staff,White,Male,301
Staff,Asian,Male,152
Staff,All,Male,473
Director,White,Female,61
Director,Asian,Female,8
Director,All,Female,72
Director,White,Male,93
Director,Asian,Male,31
Director,All,Male,128
"""


def kept(text):
    upload = read_upload(read_files({"": text.encode()}), Reading(), PRESETS[DEFAULT_PRESET].institution)
    return keep_totals(upload.found, upload.institution)


@pytest.fixture(scope="module")
def movers():
    """Every seventh person moves to Sales in 2023."""
    moved = (pl.col("Employee ID") % 7 == 0) & (pl.col("Year") >= 2023)
    staff = staff_list(600).filter(pl.col("Year").is_between(2022, 2024))
    return staff.with_columns(Division=pl.when(moved).then(pl.lit("Sales")).otherwise("Division")).write_csv()


def test_a_part_has_the_history_that_a_filter_gives_with_movers_as_leavers_and_hires(movers):
    found, parts = run(movers, "--history --by division")
    for part in ("Sales", "Engineering"):
        assert (
            parts.filter(part=part).drop("part", "pay").equals(history(movers, f"--where Division={part}").drop("pay"))
        )
    assert any("leaver of the old part" in note for note in found.notes)


def test_moves_among_everyone_else_are_no_flows_of_a_crossed_study(movers):
    totals = kept(movers)
    crossed = next(own for own in totals.crossing("Division").crossed if own.name == "Finance women")
    before, year = crossed_baseline(totals.by_column["Division"], totals.whole, crossed).history[:2]
    assert (
        np.sum(year.people, 0).tolist() == np.sum([before.people, year.hires, -np.array(year.leavers)], (0, 1)).tolist()
    )
    rows = pl.read_csv(movers.encode()).filter(Division="Sales", Year=2023).select("Employee ID")
    was = pl.read_csv(movers.encode()).filter(Division="Finance", Gender="Female", Year=2022)
    assert np.sum(year.leavers) == np.sum(totals.whole.history[1].leavers) + was.join(rows, "Employee ID").height


def test_a_total_is_no_part_and_what_it_holds_beyond_the_parts_is_said():
    table = run(RACES, "--by race")[1]
    assert table["part"].unique(maintain_order=True).to_list() == ["Asian", "Inuit", "White"]
    assert table.filter(part="Inuit").rows() == [("Inuit", "Staff", 3, 0, 0), ("Inuit", "Director", 0, 0, 0)]
    assert "Staff 20 / 20 and Director 3 / 4" in remarks(RACES, "--by race")


def test_a_wide_table_keeps_hidden_counts_unknown_and_a_closed_part_out_of_today():
    text = "site,year,level,women,men\n" + "\n".join(
        [
            *("A,2023,Staff,31,42", "A,2023,Director,7,12", "Old,2023,Staff,11,13"),
            *("Total,2023,Staff,42,55", "Total,2023,Director,7,12"),
            *("A,2024,Staff,33,41", "A,2024,Director,8,11", "B,2024,Staff,17,19", "B,2024,Director,[c],6"),
            *("Total,2024,Staff,50,60", "Total,2024,Director,9,17"),
        ]
    )
    assert counts(text, "--by site")[2:] == [("B", "Staff", 17, 19, 0), ("B", "Director", None, 6, 0)]
    assert run(text, "--by site --history")[1].filter(part="Old")["headcount"].to_list() == [11, 13, 0, 0]
    assert list(kept(text).partition("site").parts) == ["A", "Not itemised"]


@pytest.mark.parametrize(
    ("column", "said"),
    [("Divison", 'It has "Division"'), ("Employee ID", "120 parts at most"), ("Level", "holds the level")],
)
def test_a_column_that_cannot_split_is_refused_with_the_cause(movers, column, said):
    assert said in asked(movers, f"--by '{column}'")


def test_names_dates_and_pay_are_never_offered_and_blanks_are_a_part():
    header = "Ethnicity,First name,Line manager,Review date,Bonus,Age,Site,Level,Gender"
    rows = [
        f"{['White', 'Asian', ''][i % 3]},Name{i % 5},Boss{i % 4},2024-0{1 + i % 3}-15,{i % 3},{20 + i % 30},"
        f"Site {i % 7},{'Director' if i % 11 < 2 else 'Staff'},{'FM'[i % 2]}"
        for i in range(200)
    ]
    totals = kept("\n".join([header, *rows]))
    assert list(totals.by_column) == ["Site", "Ethnicity"]
    assert set(totals.partition("Ethnicity").parts) == {"White", "Asian", "No answer"}


def test_crossed_shares_are_of_the_total_and_the_study_has_the_same():
    totals = kept(RACES)
    crossing = totals.crossing("race")
    picture = crossing.picture()
    rows = {row.name: row for row in picture.rows}
    assert list(rows)[:6] == [
        "All women",
        "White women",
        "Asian women",
        "Inuit women",
        "“Not itemised” women",
        "All men",
    ]
    assert list(map(str, rows["Inuit women"].cells)) == ["3", "–", "–", "Too few to tell"]
    assert all(
        said in picture.headline for said in ("Asian women", "20.1% at entry", "4.0% at the top", "0.20", "0.68")
    )
    study = crossed_baseline(totals.by_column["race"], totals.whole, crossing.crossed[rows["Asian women"].number])
    assert [level.people for level in study.levels] == [(201, 799), (8, 192)]
    assert (study.groups.first, study.benchmark) == ("Asian women", 0.174)


def test_the_whole_less_its_parts_does_not_give_one_persons_pay():
    """The one woman director at C trades pay with one at B. Nothing that can be opened changes."""

    def pay_of_parts(lone):
        sizes = {"A": 12, "B": 6, "C": 1}
        rows = [f"{site},Staff,{gender},40000" for site in sizes for gender in "FM" * 20]
        rows += [f"{site},Director,M,90000" for site in sizes for _ in range(8)]
        rows += [f"{site},Director,F,80000" for site in "AB" for _ in range(sizes[site] - 1)]
        rows += ["A,Director,F,86000", f"B,Director,F,{200_000 - lone}", f"C,Director,F,{lone}"]
        parts = kept("\n".join(["Site,Level,Gender,Salary", *rows])).partition("Site").parts
        return {name: [level.pay for level in part.levels] for name, part in parts.items()}

    assert pay_of_parts(70_000) == pay_of_parts(130_000)
    assert pay_of_parts(70_000)["A"][1] == (80_500, 90_000)
