"""What `parity-lab import --crossed` prints."""

import polars as pl

from parity_lab.analysis.diagnosis.splitting.crossing import REMAINDER, crossing
from parity_lab.importer.parts.totals import PartTotals, with_remainder
from parity_lab.importer.steps import Imported
from parity_lab.importer.tables.table import unused_name
from parity_lab.reports.documents.crossed import crossed_table
from parity_lab.reports.sentences.crossed import crossed_headline, crossed_notes


def with_crossed_table(whole: Imported, totals: PartTotals) -> Imported:
    """Return the import with the crossed groups' table, as the page shows it, in place of the whole's."""
    everyone = whole.table.select("women", "men").rows()
    found = crossing(with_remainder(totals, REMAINDER), totals.groups, whole.table["level"].to_list(), everyone)
    whole.record.remarks += [crossed_headline(found), *crossed_notes(found)]
    table = crossed_table(found, every_level=True)
    header: list[str] = []
    for name in table.header:
        header.append(unused_name(name, header))
    rows = [[str(cell) for cell in row] for row in table.rows]
    return whole._replace(table=pl.DataFrame(rows, header, orient="row"))
