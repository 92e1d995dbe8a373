"""Reading a history for the fit, where there is nobody to answer questions."""

from dataclasses import replace

from parity_lab.importer import levels
from parity_lab.importer.choices import Choices
from parity_lab.importer.files.sheets import read_sheets
from parity_lab.importer.problems import ImportProblem, Question
from parity_lab.importer.reading import Imported, finish, sum_up
from parity_lab.importer.tables.stack import one_table
from parity_lab.importer.tables.table import Table
from parity_lab.importer.tally import Tally


def read_history(data: bytes) -> Imported:
    """The table has year, level, gender and headcount, and hires, leavers, promotions and pay where they are known.

    It has a row for every year, level and group: the entry level first, and the followed group first.
    """
    choices = Choices(history=True)
    try:
        table = one_table(read_sheets(data), choices)
        tally = _with_any_two_groups(table, choices)
        proposal = levels.propose(tally, history=True)
        if tally.listed and {"year", "level", "gender"} <= {name.lower() for name in table.cells.columns}:
            proposal = _in_its_own_order(proposal, tally)
        return finish(tally, proposal, choices)
    except ImportProblem as error:
        flags = error.flags and f"parity-lab import FILE --history {error.flags}, and fit what that prints"
        raise ImportProblem(str(error), flags) from None


def _with_any_two_groups(table: Table, choices: Choices) -> Tally:
    try:
        return sum_up(table, choices)
    except Question as question:
        names = question.options
        if question.topic != "groups" or len(names) != 2 or any(len(name) < 2 or name.isdigit() for name in names):
            raise
        tally = sum_up(table, replace(choices, groups={name: [name] for name in names}))
        return replace(tally, notes=[*tally.notes, f'The share of "{names[0]}" is followed, as it comes first.'])


def _in_its_own_order(proposal: levels.Proposal, tally: Tally) -> levels.Proposal:
    """A history lists its levels entry first, so its order stands unless both their names and their sizes deny it."""
    listed = tally.counts["level"].unique(maintain_order=True).to_list()
    own = sorted(proposal.levels, key=lambda level: listed.index(level.name))
    tapers = proposal.levels[0].size > proposal.levels[-1].size and proposal.levels[0].size >= own[0].size
    alphabetical = len(own) > 2 and [level.name for level in own] == sorted(level.name for level in own)
    if (tapers or alphabetical) and not proposal.by_size:
        return proposal
    return proposal._replace(levels=own, basis="the file's order")
