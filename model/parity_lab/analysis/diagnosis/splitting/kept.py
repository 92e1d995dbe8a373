"""The totals that are kept after an upload's rows are dropped: one set for each column that could split the staff."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedGroup, Crossing
from parity_lab.analysis.diagnosis.breakdown.figures import all_figures
from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.analysis.diagnosis.breakdown.reaching import expected_people
from parity_lab.analysis.diagnosis.leaks import flow_tests
from parity_lab.analysis.diagnosis.splitting.baselines import EVERYONE_ELSE, crossed_baseline, partition, staffed_parts
from parity_lab.analysis.diagnosis.splitting.crossing import REMAINDER, crossing
from parity_lab.analysis.diagnosis.splitting.pay import with_pay_pooled
from parity_lab.editing.uploaded import Upload
from parity_lab.importer.parts.columns import splitting_columns
from parity_lab.importer.parts.totals import PartTotals, split, with_remainder
from parity_lab.importer.problems import ImportProblem
from parity_lab.study.expected_path import expected_path
from parity_lab.study.institution import Institution

MOST_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class KeptTotals:
    """An upload's totals by column. A column's parts are fitted when they are first asked for, and then cached."""

    whole: Institution
    by_column: dict[str, PartTotals]
    """Their parts add up to the whole, and their pay is already pooled."""
    _partitions: dict[str, Partition] = field(default_factory=dict, init=False)
    _crossings: dict[str, Crossing] = field(default_factory=dict, init=False)

    def __del__(self) -> None:
        """Empty the shared caches that hold the parts' headcounts."""
        for cached in (all_figures, flow_tests, expected_people, expected_path):
            cached.cache_clear()

    def partition(self, column: str) -> Partition:
        if column not in self._partitions:
            self._partitions[column] = partition(self.by_column[column], self.whole)
        return self._partitions[column]

    def crossing(self, column: str) -> Crossing:
        if column not in self._crossings:
            everyone = [level.people for level in self.whole.levels]
            totals = self.by_column[column]
            self._crossings[column] = crossing(totals, self.whole.groups, self.whole.level_names, everyone)
        return self._crossings[column]

    def crossed_baseline(self, column: str, crossed: CrossedGroup) -> Institution:
        return crossed_baseline(self.by_column[column], self.whole, crossed)

    def is_whole(self, baseline: Institution) -> bool:
        """Return whether the baseline has the whole's headcounts, under whatever names and rates."""
        same_people = [level.people for level in baseline.levels] == [level.people for level in self.whole.levels]
        return same_people and (baseline.groups == self.whole.groups or EVERYONE_ELSE not in baseline.groups)

    def columns_with_part(self, baseline: Institution) -> list[str]:
        """Return the columns of which the baseline is a part, among those that have been looked at."""
        return [column for column, parts in self._partitions.items() if parts.name_of(baseline)]

    def columns_with_crossed(self, baseline: Institution) -> list[str]:
        """Return the columns of which the baseline follows a crossed group, among those that have been looked at."""
        return [column for column, groups in self._crossings.items() if groups.followed_in(baseline)]

    def following(self, baseline: Institution) -> "KeptTotals":
        """Return the totals under the names, rates and benchmark that the visitor has since given the whole."""
        if baseline == self.whole or not self.is_whole(baseline):
            return self
        return KeptTotals(baseline, self.by_column)


def keep_totals(upload: Upload, whole: Institution) -> KeptTotals | None:
    """Return the totals of an upload that has been read in full, or None if no column splits it."""
    if not (upload.table and upload.tally and upload.proposal):
        return None
    by_column = {}
    for column in splitting_columns(upload.table, upload.tally)[:MOST_COLUMNS]:
        with suppress(ImportProblem):  # a column that cannot split the file is not offered
            totals = with_remainder(
                split(upload.table, upload.tally, upload.proposal, column, upload.record), REMAINDER
            )
            if len(staffed_parts(totals)) > 1:
                by_column[column] = replace(totals, cells=with_pay_pooled(totals.cells, whole, totals.year))
    return KeptTotals(whole, by_column) if by_column else None
