"""`parity-lab employers`: update the published returns from the gender pay gap service's yearly downloads."""

import argparse
import io
from pathlib import Path

import polars as pl
from polars import col

from parity_lab.baselines.employers import RETURNS_FILE, published_returns
from parity_lab.commands import check_outputs, say
from parity_lab.importer.files import MAX_BYTES, read_files
from parity_lab.importer.service import service_returns
from parity_lab.saving import read_up_to, save


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="the service's download for each year")
    parser.add_argument(
        "--output", type=Path, default=RETURNS_FILE, metavar="FILE", help="where to save them (default: in the package)"
    )


def run(options: argparse.Namespace) -> None:
    check_outputs(options.files, options.output)
    table = service_returns(read_files({str(path): read_up_to(path, MAX_BYTES) for path in options.files}))
    # A return that is given replaces the one that is there. Others stay, and so do the links to their employers.
    kept = published_returns().join(table, ["id", "year"], how="anti")
    table = pl.concat([kept, table], how="diagonal").sort("id", "year")
    table = table.with_columns(col("employer", "industry").drop_nulls().last().over("id"))
    table.write_parquet(content := io.BytesIO())
    save(options.output, content.getvalue())
    say(f"Saved {table.height:,} returns of {table['id'].n_unique():,} employers. Restart the app to use them.")
