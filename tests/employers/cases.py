"""A made-up manufacturer, and made-up downloads from the gender pay gap service."""

import csv
import io

from parity_lab import read_study

RETURNS = [
    {"year": 2019, "women": [0.41, 0.27, 0.19, 0.14]},
    {"year": 2022, "women": [0.42, 0.29, 0.22, 0.16]},
    {"year": 2025, "women": [0.43, 0.30, 0.24, 0.18], "mean_gap": 0.17},
]
FIRM = {"name": "Our firm", "staff": 1400, "industry": "Manufacturing", "returns": RETURNS}
TESCO = "tesco_stores_12141"
_HEADER = (
    "EmployerName,EmployerId,Address,SicCodes,DiffMeanHourlyPercent,DiffMedianHourlyPercent,MaleLowerQuartile,"
    "FemaleLowerQuartile,FemaleLowerMiddleQuartile,FemaleUpperMiddleQuartile,FemaleTopQuartile,ResponsiblePerson,"
    "EmployerSize,CurrentName,DueDate"
)
PERSON = "A. Director (Chief Executive)"
EMPLOYERS = [
    ("Quill Works Ltd", 900001, "25110,\n25120", 17.5, (43, 30.5, 24, 18.3), "1000 to 4999", "Quill & Nib Works Ltd"),
    ("Quill Council", 900002, "1,\n84110", -2.1, (70, 65, 60, 55), "Not Provided", "Quill Council"),
    ("Brook Farm", 900003, "1110", 0, (20, 20, 20, 20), "250 to 499", "Brook Farm"),
    ("No Quarters Ltd", 900004, "", 3, ("",) * 4, "250 to 499", "No Quarters Ltd"),
]


def firm(scenarios=(), baseline=FIRM, **more):
    cases = [{"name": f"S{i}", "interventions": levers} for i, levers in enumerate(scenarios, 1)]
    given = {"version": 4, "baseline": baseline, "scenarios": cases, "assumptions": QUICK} | more
    return read_study(given)


QUICK = {"years": 7, "history_years": 0, "meetings_per_year": 2}


def download(due="05/04/2026 00:00:00", employers=EMPLOYERS):
    text = io.StringIO()
    rows = [
        [name, number, "1 High Street, Town", codes, gap, gap, "", *women, PERSON, size, current, due]
        for name, number, codes, gap, women, size, current in employers
    ]
    csv.writer(text).writerows([_HEADER.split(","), *rows])
    return text.getvalue()
