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

from parity_lab.importer import command
from parity_lab.importer.problems import ImportProblem
from parity_lab.running import limits
from parity_lab.study import links
from parity_lab.study.errors import StudyError
from parity_lab.study.study import opening_study

from .harness import LAUNCHER, megabytes
from .report import growth, median_seconds, report, seconds


def staff(rows: int) -> pl.DataFrame:
    luck = np.random.default_rng(1)
    return pl.DataFrame(
        {
            "Employee ID": np.arange(rows),
            "Site": luck.choice(["North", "South"], rows),
            "Level": luck.choice(["Staff", "Manager", "Director"], rows, p=[0.8, 0.15, 0.05]),
            "Gender": luck.choice(["Female", "Male"], rows),
            "Salary": luck.integers(20_000, 99_000, rows),
        }
    )


def as_xlsx(table: pl.DataFrame) -> bytes:
    table.write_excel(output := io.BytesIO())
    return output.getvalue()


def read(data: bytes) -> None:
    command.add_options(parser := argparse.ArgumentParser())
    command.import_file(data, parser.parse_args([]))


def uploads() -> None:
    small, large = (partial(read, staff(n).write_csv().encode()) for n in (100_000, 500_000))
    report("Import 100,000 rows of CSV", median_seconds(small, 3), "s", most=1)
    report("  five times the rows", growth(small, large, 2), "×", most=5.5)
    report("Import 100,000 rows of XLSX", median_seconds(partial(read, as_xlsx(staff(100_000))), 3), "s", most=1)


def refusals() -> None:
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", b" " * 300_000_000)
    cases: dict[str, Callable[[], object]] = {
        "21 MB": partial(read, b"a,b\n" * 5_500_000),
        "600,000 rows of CSV": partial(read, staff(600_000).write_csv().encode()),
        "600,000 rows of XLSX": partial(read, as_xlsx(staff(600_000).select("Level", "Gender"))),
        "a workbook of 300 MB unpacked": partial(read, bomb.getvalue()),
        "a link of a million characters": partial(links.decode, "A" * 1_000_000),
        "a study of 100,000 runs": partial(limits.check, opening_study().assuming(replicates=100_000), limits.APP),
    }

    def refused(name: str) -> None:
        with suppress(ImportProblem, StudyError):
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
            start, peak = time.perf_counter(), 0.0
            process = psutil.Popen([*LAUNCHER, "run", str(path), f"--jobs={jobs}"], stdout=subprocess.DEVNULL)
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, megabytes(process))
                time.sleep(0.05)
            times.append(time.perf_counter() - start)
            report(f"parity-lab run, {runs:,} runs, {jobs} job(s): peak of all processes", peak, "MB")
        report("  speed-up from the second core", times[0] / times[1], "×")


if __name__ == "__main__":
    uploads()
    refusals()
    large_study()
