"""Made-up organisations whose figures are known, and the many shapes in which a file may give them."""

import csv
import io
import random
from dataclasses import dataclass
from typing import NamedTuple

from hypothesis import strategies as st


class Language(NamedTuple):
    headings: dict[str, str]
    levels: list[str]
    genders: tuple[str, str]
    statuses: tuple[str, str]
    contracts: tuple[str, str]
    total: str
    separator: str
    date: str


def language(headings, levels, others, separator, date):
    roles = "id level gender count status joined left pay hours fte site score hires leavers".split()  # noqa: SIM905
    women, men, active, left, open_ended, fixed, total = others.split(",")
    names = dict(zip(roles, headings.split(","), strict=True))
    return Language(names, levels.split(","), (women, men), (active, left), (open_ended, fixed), total, separator, date)


LANGUAGES = [
    language(
        "Employee number,Grade,Gender,Headcount,Status,Start date,Leaving date,Annual salary,Weekly hours,FTE,Site,"
        "Rating,Joiners,Leavers",
        "Analyst,Team Leader,Manager,Director",
        "Female,Male,Active,Resigned,Open-ended,Fixed-term,Total",
        ",",
        "{y}-{m:02}-{d}",
    ),
    language(
        "Personalnummer,Ebene,Geschlecht,Anzahl,Status,Eintritt,Austritt,Jahresgehalt,Wochenstunden,"
        "Beschäftigungsgrad,Standort,Note,Zugänge,Abgänge",
        "Sachbearbeitung,Referenten,Teamleitung,Bereichsleitung",
        "weiblich,männlich,aktiv,ausgetreten,Unbefristet,Befristet,Insgesamt",
        ";",
        "{d}.{m:02}.{y}",
    ),
    language(
        "Matricule,Niveau,Sexe,Effectif,Statut,Date d'entrée,Date de sortie,Salaire annuel,Heures hebdomadaires,"
        "Taux d'activité,Établissement,Évaluation,Entrées,Sorties",
        "Employés,Techniciens,Cadres,Dirigeants",
        "Femmes,Hommes,Actif,Sorti,CDI,CDD,Ensemble",
        ";",
        "{d}/{m:02}/{y}",
    ),
    language(
        "Nº empleado,Nivel,Sexo,Cantidad,Estado,Fecha de alta,Fecha de baja,Salario anual,Horas semanales,Jornada,"
        "Centro,Valoración,Altas,Bajas",
        "Nivel 1,Nivel 2,Nivel 3,Nivel 4",
        "Mujeres,Hombres,Activo,Baja,Indefinido,Temporal,Total",
        ";",
        "{d}/{m:02}/{y}",
    ),
]


class Cell(NamedTuple):
    """One group at one level."""

    level: str
    group: int
    headcount: int
    hires: int
    leavers: int
    pay: int


@dataclass
class StaffFile:
    text: str
    cells: list[Cell]
    columns: list[str]
    """What the file tells beside the headcounts."""
    rows: int
    """Below the header."""
    truth: dict
    """What its owner would answer, by option."""


@st.composite
def staff_files(draw):
    """Women and men never have the same headcount or pay, so a reader that swaps them cannot pass."""
    words, luck = draw(st.sampled_from(LANGUAGES)), random.Random(draw(st.integers(0, 2**32)))
    cells = []
    for step, level in enumerate(words.levels[: draw(st.integers(2, 4))]):
        sizes = luck.sample(range(4, 40 // (step + 1) + 4), 2)
        for group, size in enumerate(sizes):
            pay = 30_000 + 20_000 * step + 1200 * group
            cells.append(Cell(level, group, size, luck.randint(0, 2), luck.randint(step == 0, 2), pay))
    write = draw(st.sampled_from([roster, roster, long_counts, wide_counts]))
    head, body, columns = write(cells, words, lambda: draw(st.booleans()), luck)
    title = [["Acme plc"], []] if draw(st.booleans()) else []
    csv.writer(text := io.StringIO(), delimiter=words.separator).writerows([*title, *head, *body])
    truth = {
        "levels": [cell.level for cell in cells[::2]],
        "gender": words.headings["gender"],
        "pay": words.headings["pay"],
        "pay_for": "hours-worked",
        "count": words.headings["count"] if write is long_counts else [],
        "sum": words.headings["site"] if write is long_counts else "Heading",
        "where": {"Szenario": ["Ist"]},
        "ignore": ["Xq", "Zz"],
    }
    truth = {name: value for name, value in truth.items() if name != "where" or "Szenario" in head[0]}
    truth["ignore"] = [name for name in truth["ignore"] if name in head[0]]
    if truth["sum"] not in [*head[0], *["Heading"] * (len(head) > 1)]:
        del truth["sum"]
    return StaffFile(text.getvalue(), cells, columns, len(body), truth)


DECOYS = {
    "Manager gender": ["Female", "Male"],
    "Education level": ["1", "2", "3"],
    "Seniority": ["Under 5 years", "5 to 9 years", "10 years or more"],
    "Gross pay": range(20_000, 200_000),
    "Bonus": range(5000),
    "Date of birth": [f"19{year}-05-17" for year in range(60, 99)],
    "Xq": ["Yes", "No", "No"],
    "Zz": ["", "2024-05-17", "2023-11-20"],
}


def roster(cells, words, coin, luck):
    roles = ["level", "gender", *(role for role in ("id", "status", "pay", "site", "score") if coin())]
    roles += ["joined", "left"] if coin() else []
    roles += [luck.choice(["hours", "fte"])] if "pay" in roles and coin() else []
    luck.shuffle(roles)
    has_leavers, has_hours = {"status", "left"} & set(roles), {"hours", "fte"} & set(roles)
    people = []
    for cell in cells:
        for i in range(cell.headcount + (cell.leavers if has_leavers else 0)):
            has_left, share = i >= cell.headcount, 0.5 if has_hours and i % (2 + 3 * cell.group) == 1 else 1
            year = 2025 if i < cell.hires else luck.randint(2001, 2023)
            people.append(
                {
                    "id": 1000 + len(people),
                    "level": cell.level,
                    "gender": words.genders[cell.group],
                    "status": words.statuses[has_left],
                    "joined": words.date.format(y=year, m=luck.randint(1, 11), d=luck.randint(13, 28)),
                    "left": words.date.format(y=2025, m=12, d=15) if has_left else "",
                    "pay": round(cell.pay * share),
                    "hours": round(38 * share),
                    "fte": round(100 * share),
                    "site": luck.choice(["Nord", "Ost", "West"]),
                    "score": luck.randint(1, 5),
                }
            )
    luck.shuffle(people)
    told = {"hires": "joined" in roles, "leavers": has_leavers, "pay": "pay" in roles}
    decoys = {name: values for name, values in DECOYS.items() if coin() and ("pay" in roles or name != "Gross pay")}
    body = [[*(person[role] for role in roles), *map(luck.choice, decoys.values())] for person in people]
    return (
        [[*(words.headings[role] for role in roles), *decoys]],
        body,
        [name for name, is_told in told.items() if is_told],
    )


def long_counts(cells, words, coin, luck):
    flows, by_site, with_totals = ["hires", "leavers"] if coin() else [], coin(), coin()
    body, everyone = [], luck.choice(["", words.total])
    for women, men in zip(cells[::2], cells[1::2], strict=True):
        for cell in (women, men):
            figures = [cell.headcount, *(getattr(cell, flow) for flow in flows)]
            north = [figure // 3 for figure in figures] if by_site else figures
            body.append(["Nord", cell.level, words.genders[cell.group], *north])
            if by_site:
                south = [whole - part for whole, part in zip(figures, north, strict=True)]
                body.append(["Süd", cell.level, words.genders[cell.group], *south])
        if with_totals:
            sums = [getattr(women, name) + getattr(men, name) for name in ("headcount", *flows)]
            body.append(["Acme", women.level, everyone, *sums])
    head = [words.headings[role] for role in ("site", "level", "gender", "count", *flows)]
    skip = 0 if by_site else 1
    head, body = head[skip:], [row[skip:] for row in body]
    if coin():  # a budget beside the actual figures
        budget = [["Soll", *row[: -1 - len(flows)], *(n + 3 for n in row[-1 - len(flows) :])] for row in body]
        head, body = ["Szenario", *head], [*(["Ist", *row] for row in body), *budget]
    return [head], body, flows


def wide_counts(cells, words, coin, luck):
    order, by_contract, with_totals = luck.sample([0, 1], 2), coin(), coin()
    body = []
    for pair in zip(cells[::2], cells[1::2], strict=True):
        sizes = [pair[group].headcount for group in order]
        body.append([pair[0].level, *([n - n // 4 for n in sizes] + [n // 4 for n in sizes] if by_contract else sizes)])
    body = body[::-1] if coin() else body
    if with_totals:
        body.append([words.total, *map(sum, list(zip(*body, strict=True))[1:])])
    head = [[words.headings["level"], *[words.genders[group] for group in order] * (1 + by_contract)]]
    return ([["", words.contracts[0], "", words.contracts[1], ""]] if by_contract else []) + head, body, []
