"""Reading staff files, refusing what is over a limit, and the command line's memory on a large study."""

import argparse
import io
import json
import subprocess
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import psutil

from parity_lab.commands import import_
from parity_lab.loading import links
from parity_lab.loading.defaults import opening_study
from parity_lab.running import limits
from parity_lab.study.errors import StudyError

from .harness import LAUNCHER, megabytes
from .report import growth, median_seconds, report, seconds


def staff(rows: int) -> pl.DataFrame:
    """Return a made-up HR export of 13 columns, in which one person in eight has left."""
    luck = np.random.default_rng(1)
    last = np.datetime64("2025-12-31")
    left, joined = luck.random(rows) < 1 / 8, last - luck.integers(400, 9000, rows)
    return pl.DataFrame(
        {
            "Employee ID": np.arange(rows),
            "Name": np.char.add("Name ", luck.permutation(rows).astype(str)),
            "Site": luck.choice(["North", "South"], rows),
            "Team": luck.choice([f"Team {n}" for n in range(90)], rows),
            "Level": luck.choice(["Staff", "Manager", "Director"], rows, p=[0.8, 0.15, 0.05]),
            "Gender": luck.choice(["Female", "Male"], rows),
            "Born": joined - luck.integers(7000, 15_000, rows),
            "Hire date": joined,
            "Exit date": pl.Series(last - luck.integers(0, 400, rows)).set(pl.Series(~left), None),
            "Status": np.where(left, "Left", "Active"),
            "Salary": luck.integers(20_000, 99_000, rows),
            "FTE": luck.choice([1, 0.8, 0.5], rows),
            "Rating": luck.integers(1, 6, rows),
        }
    )


def as_csv(table: pl.DataFrame) -> bytes:
    return table.write_csv(date_format="%d/%m/%Y").encode()


def as_xlsx(table: pl.DataFrame) -> bytes:
    table.write_excel(output := io.BytesIO())
    return output.getvalue()


def read(data: bytes, *options: str) -> None:
    import_.add_options(parser := argparse.ArgumentParser())
    import_.imported({"staff": data}, parser.parse_args(["staff", "--history", *options]))


def peak_megabytes(*arguments: str) -> float:
    """Run `parity-lab` with these arguments, and return the peak memory of it and its children."""
    peak, process = 0.0, psutil.Popen([*LAUNCHER, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, megabytes(process))
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"parity-lab {arguments[0]} failed")
    return peak


def uploads() -> None:
    largest = as_csv(staff(1_000_000))
    small, large = partial(read, as_csv(staff(100_000))), partial(read, largest)
    report("Import 100,000 rows of CSV, 13 columns with dates", median_seconds(small, 3), "s", most=1)
    report(f"  ten times the rows ({len(largest) >> 20} MB)", growth(small, large, 2), "×", most=12)
    with TemporaryDirectory() as folder:
        (path := Path(folder, "staff.csv")).write_bytes(largest)
        report("  their peak memory, with the command's own", peak_megabytes("import", str(path), "--history"), "MB")
    report("Import 100,000 such rows of XLSX", median_seconds(partial(read, as_xlsx(staff(100_000))), 3), "s")


def splitting() -> None:
    teams = pl.format("Team {}", pl.col("Employee ID") % 50)
    whole = partial(read, as_csv(staff(100_000).with_columns(Team=teams)))
    by_team = partial(whole, "--by", "Team")
    report("Split 100,000 rows by 50 values, against the plain import", growth(whole, by_team, 5), "×", most=2)


def refusals() -> None:
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", b" " * 900_000_000)
    too_many = pl.DataFrame({"Level": ["Staff"] * 1_040_000, "Gender": "Female"})
    cases: dict[str, Callable[[], object]] = {
        "101 MB": partial(read, b"a,b\n" * 26_500_000),
        "1,040,000 rows of CSV": partial(read, as_csv(too_many)),
        "1,040,000 rows of XLSX": partial(read, as_xlsx(too_many)),
        "a workbook of 900 MB unpacked": partial(read, bomb.getvalue()),
        "a link of a million characters": partial(links.decode, "A" * 1_000_000),
        "a study of 100,000 runs": partial(limits.check, opening_study().assuming(replicates=100_000), limits.APP),
    }

    def refused(name: str) -> None:
        with suppress(StudyError):
            cases[name]()
            raise RuntimeError(f"{name} was not refused")

    for name in cases:
        report(f"Refuse {name}", seconds(partial(refused, name)), "s", most=1)


def large_study() -> None:
    with TemporaryDirectory() as folder:
        path, times = Path(folder, "study.json"), []
        for runs, jobs in ((4000, 1), (4000, 2), (20_000, 2)):
            study = {"version": 1, "baseline": {"preset": "tech_company"}, "assumptions": {"replicates": runs}}
            path.write_text(json.dumps(study))
            start = time.perf_counter()
            peak = peak_megabytes("run", str(path), f"--jobs={jobs}")
            times.append(time.perf_counter() - start)
            report(f"parity-lab run, {runs:,} runs, {jobs} job(s): peak of all processes", peak, "MB")
        report("  speed-up from the second core", times[0] / times[1], "×")


if __name__ == "__main__":
    uploads()
    splitting()
    refusals()
    large_study()
