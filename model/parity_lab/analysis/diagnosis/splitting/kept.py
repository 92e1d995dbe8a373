"""The totals that are kept after an upload's rows are dropped: one set for each column that could split the staff."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from parity_lab.analysis.diagnosis.breakdown.crossed import CrossedGroup, Crossing
from parity_lab.analysis.diagnosis.breakdown.figures import all_figures
from parity_lab.analysis.diagnosis.breakdown.partition import Partition
from parity_lab.analysis.diagnosis.breakdown.reaching import expected_people
from parity_lab.analysis.diagnosis.leaks import flow_tests
from parity_lab.analysis.diagnosis.splitting.baselines import (
    EVERYONE_ELSE,
    crossed_baseline,
    partition,
    staffed_parts,
    with_pay_pooled,
)
from parity_lab.analysis.diagnosis.splitting.crossing import crossing
from parity_lab.importer.history import Totals
from parity_lab.importer.parts import adding_up, split, splitting_columns
from parity_lab.importer.steps import Import
from parity_lab.study.errors import StudyError
from parity_lab.study.expected_path import expected_path
from parity_lab.study.institution import Institution

MOST_COLUMNS = 30


@dataclass(frozen=True, eq=False)
class KeptTotals:
    """An upload's totals by column. A column's parts are fitted when they are first asked for, and then cached."""

    whole: Institution
    by_column: dict[str, Totals]
    """Their parts add up to the whole, and their pay is already pooled."""
    _partitions: dict[str, Partition] = field(default_factory=dict, init=False)
    _crossings: dict[str, Crossing] = field(default_factory=dict, init=False)

    def __del__(self) -> None:
        """Empty the shared caches that hold the parts' headcounts."""
        for cached in (all_figures, flow_tests, expected_people, expected_path):
            cached.cache_clear()

    def partition(self, column: str) -> Partition:
        if column not in self._partitions:
            self._partitions[column] = partition(self.by_column[column], column, self.whole)
        return self._partitions[column]

    def crossing(self, column: str) -> Crossing:
        if column not in self._crossings:
            totals = replace(self.by_column[column], groups=self.whole.groups, levels=self.whole.level_names)
            self._crossings[column] = crossing(totals, column, [level.people for level in self.whole.levels])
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


def keep_totals(found: Import, whole: Institution) -> KeptTotals | None:
    """Return the totals of a file that has been read in full, or None if no column splits it."""
    by_column, totals = {}, found.settled()
    for column in splitting_columns(found)[:MOST_COLUMNS]:
        with suppress(StudyError):  # a column that cannot split the file is not offered
            parts = adding_up(totals, split(found, column))
            if len(staffed_parts(parts)) > 1:
                by_column[column] = with_pay_pooled(parts, totals)
    return KeptTotals(whole, by_column) if by_column else None
