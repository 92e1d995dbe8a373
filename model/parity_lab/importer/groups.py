"""Find the column that holds the two groups, and say which group each of its values means."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from parity_lab.importer.cells import words
from parity_lab.importer.cells.labels import distinct
from parity_lab.importer.choices import split_names
from parity_lab.importer.decisions import Record, answer
from parity_lab.importer.problems import ImportProblem, Question, people, quoted
from parity_lab.importer.questions import NAME_GROUPS
from parity_lab.study.groups import BOTH, FIRST, GENDERS, SECOND, Groups

OTHER, TOTAL = 2, 3
"""Beside FIRST and SECOND, what a value can mean: somebody in neither group, or everyone."""

_MAX_VALUES = 200
Meanings = dict[str, int | None]


class GroupColumn(NamedTuple):
    names: Groups
    group_of: dict[str, int]

    def of(self, cells: pl.Series) -> pl.Series:
        return cells.replace_strict(self.group_of, default=OTHER, return_dtype=pl.Int8).fill_null(OTHER)


def group_columns(sample: pl.DataFrame, told: Mapping[str, Sequence[str]] | None = None) -> list[str]:
    """Return the columns that could hold the groups: those with the values that the user named, or with genders."""
    few = {cells.name: distinct(cells) for cells in sample if cells.n_unique() <= _MAX_VALUES}
    wanted = [value for values in (told or {}).values() for value in values]
    holding = [name for name, values in few.items() if wanted and not _absent(split_names(wanted, values), values)]
    if told and not set(told) <= set(GENDERS):
        return holding

    def holds_genders(name: str) -> bool:
        known = list(filter(words.is_woman_or_man, few[name][:30]))
        return bool(known) and 2 * int(sample[name].is_in(known).sum()) >= sample[name].count()

    headed = [name for name in sample.columns if words.gender_in(name) in GENDERS]
    flags = [name for name in headed if _flag_meanings(name, few.get(name, [])) and sample.height > 6]
    named = [
        cells.name
        for cells in sample
        if words.GENDER.occur_in(cells.name)
        and (cells.name not in headed or words.GENDER.make_up(cells.name) or _holds_words(cells))
        and (cells.str.len_chars() < 30).sum() > len(cells) / 2
    ]
    by_values = list(filter(holds_genders, few))
    by_flag = flags[:1] if flags == headed else []
    found = [name for name in named if name in by_values] or named or by_values or by_flag or holding
    return list(filter(words.GENDER.make_up, found)) or found


def _holds_words(cells: pl.Series) -> bool:
    return not cells.str.contains(r"^\d").all() or cells.n_unique() <= 3


def _absent(wanted: Sequence[str], values: Sequence[str]) -> list[str]:
    held = set(map(words.key, values))
    return [value for value in wanted if words.key(value) not in held]


def read_groups(
    cells: pl.Series, sizes: pl.Series, record: Record, totals: Collection[str] = (), own_format: bool = False
) -> GroupColumn:
    """Return the groups' names and what each value means.

    `cells` has one spelling for each value, `sizes` has the people in each row, and `totals` are the values that
    arithmetic shows to be totals.
    """
    values = distinct(cells)
    if len(values) > _MAX_VALUES:
        raise ImportProblem(f'Column "{cells.name}" has too many different values to be groups.', "--gender COL")
    told = record.choices.groups
    are_genders = set(told) <= set(GENDERS)
    names = list(GENDERS if are_genders else told)
    meanings = _flag_meanings(cells.name, values) or _word_meanings(values)
    are_names = len(values) == 2 and all(len(value) > 1 and not value.isdigit() for value in values)
    may_be_any_two = (own_format or record.choices.for_fit) and not told and TOTAL not in meanings.values()
    if may_be_any_two and are_names and set(meanings.values()) != set(BOTH):
        record.proved("groups", f'The share of "{values[0]}" is followed, as a history lists that group first.')
        return GroupColumn(Groups(*values), dict(zip(values, BOTH, strict=True)))
    if not are_genders:
        meanings = {v: TOTAL if meanings[v] == TOTAL else OTHER if words.is_not_given(v) else None for v in values}
    meanings |= {value: TOTAL for value in totals if meanings[value] not in BOTH}
    meanings |= _told_meanings(cells.name, values, names, told)

    unclear = [value for value, group in meanings.items() if group is None]
    if len(names) == 1:
        names.append(unclear[0] if len(unclear) == 1 else "Others")
        meanings |= dict.fromkeys(unclear, SECOND)
    elif unclear and len(told) < 2:
        _guess_unclear(cells, sizes, meanings, record)
    return GroupColumn(Groups(*names), {value: OTHER if group is None else group for value, group in meanings.items()})


def _told_meanings(column: str, values: list[str], names: list[str], told: Mapping[str, Sequence[str]]) -> Meanings:
    spelling = {words.key(value): value for value in values}
    pairs = {(value, names.index(name)) for name, texts in told.items() for value in split_names(texts, values)}
    if absent := _absent(sorted(value for value, _ in pairs), values):
        raise ImportProblem(f'Column "{column}" has no value {quoted(absent)}. It holds {quoted(values, 20)}.')
    pairs = {(spelling[words.key(value)], group) for value, group in pairs}
    if len(names) > 2 or len(dict(pairs)) < len(pairs):
        raise ImportProblem("Name two groups at most, and put each value in one of them.")
    return dict(pairs)


def _guess_unclear(cells: pl.Series, sizes: pl.Series, meanings: Meanings, record: Record) -> None:
    """Guess the group of each unknown value into `meanings`, or raise a Question if no guess is likely."""
    unclear = [value for value, group in meanings.items() if group is None]
    missing = [group for group in BOTH if group not in meanings.values()]
    size = float(sizes.filter(cells.is_in(unclear)).sum())
    is_rare = 3 * int(cells.is_in(unclear).sum()) <= cells.count()
    has_m = "m" in map(words.key, unclear)
    if len(missing) == len(unclear) == 1 and len(unclear[0]) > 1:
        meanings[unclear[0]], meant = missing[0], GENDERS[missing[0]]
    elif not missing and is_rare and not has_m:
        meant = "neither women nor men"
    else:
        hint = " M can mean Male or Mujer." if has_m else ""
        message = f'Column "{cells.name}" holds {quoted(meanings)}. Which two groups should be compared?{hint}'
        as_genders = "--women-value VALUE --men-value VALUE"
        flags = f"{as_genders}, or for other groups {NAME_GROUPS}"
        if words.TRAIT.occur_in(" ".join(unclear)) or words.ASIDE.occur_in(cells.name):
            flags = f"{NAME_GROUPS}, or for women and men {as_genders}"
        raise Question("groups", message, flags, meanings, cells.name)
    women, men = ([value for value, group in meanings.items() if group == own] for own in BOTH)
    sentence = f'In "{cells.name}", {quoted(unclear)} was read as {meant}: {people(size)}.'
    record.guessed("groups", sentence, size, answer("As read", women_value=women, men_value=men))


def _flag_meanings(heading: str, values: list[str]) -> Meanings:
    """Return the meanings in a column of yes and no with a heading such as "female". For any other, return none."""
    gender, answers = words.gender_in(heading), {value: words.yes_or_no(value) for value in values}
    if gender not in GENDERS or set(answers.values()) != {True, False}:
        return {}
    return {value: FIRST if said == (gender == "women") else SECOND for value, said in answers.items()}


def _word_meanings(values: list[str]) -> Meanings:
    """Return the group of each value in a gender column, or None where its words do not say."""
    plain = {value: " ".join(words.tokens(value)) for value in values}
    seen = set(plain.values())
    # M is Male beside F or W, but Mujer beside H (hombre) or V (varón).
    beside_women = any(word in ("f", "w") or word in words.WOMEN for word in seen)
    m_is_male = beside_women and not seen & {"h", "v", "hombre", "hombres", "varon"}

    def meaning(value: str, word: str) -> int | None:
        if words.WOMEN.make_up(value, words.STAFF) or word in ("f", "w"):
            return FIRST
        if words.MEN.make_up(value, words.STAFF) or word == "h" or (word == "m" and m_is_male):
            return SECOND
        names_both = words.WOMEN.occur_in(value) and words.MEN.occur_in(value)
        if words.is_total(value) or word in ("persons", "t") or names_both:
            return TOTAL
        is_other = word in ("x", "d", "u", "o") or words.OTHER.occur_in(value) or words.is_not_given(value)
        return OTHER if is_other else None

    return {value: meaning(value, word) for value, word in plain.items()}
