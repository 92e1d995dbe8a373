"""The ready-made institutions."""

from collections.abc import Sequence
from typing import NamedTuple

from parity_lab.study.institution import Institution, Level


class Preset(NamedTuple):
    institution: Institution
    source: str


def _from_post(name: str, counts: Sequence[tuple[int, int]], bias: float) -> Institution:
    names = ("Staff", "Manager", "Director", "VP", "Executive")
    levels = (
        Level(name=level, women=women, men=men, exit_rate=0.12, promotion_bias=bias if i else 0.0)
        for i, (level, (women, men)) in enumerate(zip(names, counts, strict=True))
    )
    return Institution(name=name, levels=tuple(levels))


def _fitted(name: str, *rows: tuple[str, int, int, float, float]) -> Institution:
    levels = (
        Level(name=level, women=women, men=men, exit_rate=exits, outside_hires=outside)
        for level, women, men, exits, outside in rows
    )
    return Institution(name=name, levels=tuple(levels))


def paper_team(women: int = 20) -> Institution:
    """The paper's institution: 100 people, one level and no turnover."""
    return Institution(
        name="The paper's 100 people", levels=(Level(name="Team", women=women, men=100 - women, exit_rate=0),)
    )


_POST = "Headcounts and bias from The Mathematics of Gender Bias (2017). The 12% exit rate is our assumption."
_ILLUSTRATIVE = "as reported in the press. Level sizes and turnover are illustrative."

DEFAULT_PRESET = "tech_company"
PRESETS = {
    "tech_company": Preset(
        _from_post("Tech company", [(30000, 70000), (2400, 7600), (192, 808), (15, 85), (1, 9)], 0.2), _POST
    ),
    "balanced_company": Preset(
        _from_post("Balanced company", [(50000, 50000), (4500, 5500), (405, 595), (36, 64), (3, 7)], 0.1),
        _POST,
    ),
    "paper": Preset(paper_team(), "One level and no turnover, from Momennejad, Sinclair & Cikara (2019)."),
    "corporate_us": Preset(
        _fitted(
            "US corporation",
            ("Entry level", 14400, 15600, 0.15, 0.0),
            ("Manager", 3200, 4800, 0.12, 0.3),
            ("Director", 900, 1600, 0.12, 0.3),
            ("VP", 256, 544, 0.12, 0.3),
            ("SVP", 70, 180, 0.12, 0.3),
            ("C-suite", 13, 37, 0.15, 0.3),
        ),
        f"Shares from McKinsey & LeanIn.Org, Women in the Workplace 2022, {_ILLUSTRATIVE}",
    ),
    "eu_university": Preset(
        _fitted(
            "EU university",
            ("Early career (grade C)", 705, 795, 0.12, 0.0),
            ("Mid-career (grade B)", 360, 540, 0.06, 0.3),
            ("Professor (grade A)", 130, 370, 0.06, 0.3),
        ),
        f"Shares from the European Commission's She Figures 2021, {_ILLUSTRATIVE}",
    ),
    "us_law_firm": Preset(
        _fitted("US law firm", ("Associate", 503, 497, 0.18, 0.0), ("Partner", 139, 361, 0.07, 0.3)),
        f"Shares from NALP's figures for 2023, {_ILLUSTRATIVE}",
    ),
    "uk_civil_service": Preset(
        _fitted(
            "UK Civil Service",
            ("Administrative", 77540, 59620, 0.1, 0.0),
            ("Executive Officer", 74880, 56390, 0.08, 0.55),
            ("Higher and Senior Officer", 72860, 68660, 0.07, 0.4),
            ("Grades 6 and 7", 33930, 35510, 0.07, 0.25),
            ("Senior Civil Service", 3410, 3810, 0.12, 0.2),
        ),
        "Headcounts from Civil Service Statistics 2022, table 1. Turnover is illustrative.",
    ),
}


def preset_of(institution: Institution) -> str | None:
    """The id of the preset that `institution` is, or None for somebody's own."""
    women = institution.levels[0].women
    if women <= 100 and institution == paper_team(women):
        return "paper"
    return next((key for key, preset in PRESETS.items() if preset.institution == institution), None)
