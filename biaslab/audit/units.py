"""Check: which rows belong together, and so count as one piece of evidence."""

import re
import warnings
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from biaslab.audit import columns
from biaslab.audit.columns import FEW_VALUES, Column, named_like
from biaslab.audit.reader import Roles
from biaslab.models.inputs import Array

Tie = Enum("Tie", "NONE NAMED FOUND COPIES TIME")
FEWEST_UNITS, MANY_UNITS = 5, 30
PERSON = re.compile(rf"(?i)({columns.PERSON.replace(' ', '|')}|p?id)[\W_]?(id|no|nr|number|name)?")
SERIAL = re.compile(r"[A-Za-z]+[-_ ]?\d\d+")


class Units:
    """`codes` number each row's unit. Time `wanders` if even the longest blocks are alike."""

    def __init__(self, tie: Tie, codes: Array, column: Any = None, wanders: bool = False) -> None:
        self.tie, self.column, self.wanders = tie, column, wanders
        self.codes = np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)  # −1: unknown
        self.count = int(self.codes.max()) + 1
        if self.count < FEWEST_UNITS:
            raise ValueError(f"unit= needs {FEWEST_UNITS} or more different values.")

    def of(self, rows: Any = slice(None)) -> Array | None:
        return None if self.tie is Tie.NONE else self.codes[rows]

    def shuffled(self, seed: int) -> Array:
        """The rows in random order, with each unit's rows side by side."""
        order = np.random.default_rng(seed).permutation(len(self.codes))
        return order if self.of() is None else order[order[self.codes[order]].argsort(stable=True)]


def people(table: pd.DataFrame, roles: Roles, groups: list[Column]) -> Units | None:
    """By the column that the user named, or else the likeliest identifier that repeats."""
    if roles.unit is not None:
        return Units(Tie.NAMED, pd.factorize(table[roles.unit])[0], roles.unit)
    taken = [roles.target, roles.prediction, *roles.groups, *roles.numbers, *roles.categories]
    table = table[[name for name in table if name not in taken]]
    times = [name for name in table if named_like(name, columns.TIME)]
    found = [name for name in table if _identifies(table, name, times, groups)]
    name = max(found, key=lambda n: (bool(PERSON.fullmatch(str(n))), table[n].nunique()), default=0)
    return Units(Tie.FOUND, pd.factorize(table[name])[0], name) if found else None


def _identifies(table: pd.DataFrame, name: Any, times: list[Any], groups: list[Column]) -> bool:
    """By its name or its serial numbers; as a panel's subject; or because it fixes the group."""
    column = table[name]
    if column.dtype.kind == "f" and not columns.is_whole(column[:200].to_numpy(float)):
        return False
    codes, cells = pd.factorize(column, use_na_sentinel=False)
    if not FEWEST_UNITS <= len(cells) <= 0.95 * column.count() or columns.holds_dates(column):
        return False
    serial, many = all(SERIAL.fullmatch(str(cell)) for cell in cells[:50]), len(cells) >= MANY_UNITS
    # A handful of values with very many rows each is a category, whatever its name.
    numbered = (serial or column.dtype.kind in "iuf") and len(cells) >= min(10, len(codes) / 30)
    place = named_like(name, columns.PLACE)  # which must stay, to be tried as a proxy
    person = PERSON.fullmatch(str(name)) and (numbered or many)
    if not place and (person or (many and (serial or named_like(name, "id uuid")))):
        return True
    if len(cells) < 10 or named_like(name, columns.AMOUNT):
        return False
    regular = _changes(codes) < len(cells) or not np.ptp(np.bincount(codes))
    panel = (not table.duplicated([name, time]).any() for time in times)
    if regular and (str(name).lower().endswith("id") or any(panel)):
        return True
    repeats = many and len(cells) <= len(codes) / 2  # values that hardly repeat fix anything
    for group in groups if not place and (regular or repeats) else []:
        own = group.values[np.unique(codes, return_index=True)[1]]
        banded = cells.dtype.kind in "iuf" and _changes(own[cells.argsort()]) <= len(group.labels)
        if (own[codes] == group.values).all() and (regular or not banded):
            return True
    return False


def copies(known: list[Column], y: Array) -> Units | None:
    """Rows that repeat far more than with each column shuffled, and even where they are unusual."""
    rng, parts = np.random.default_rng(0), [np.nan_to_num(c.values, nan=-np.pi) for c in known]
    for among, fewest in [(parts, 0.15), ([*parts, y], 0.02)]:
        weights = rng.random(len(among)) / [np.ptp(part) or 1 for part in among]
        codes = pd.factorize(sum(map(np.multiply, weights, among), np.zeros(len(y))))[0]
        if (spare := len(y) - codes.max() - 1) > fewest * len(y) and codes.max() >= FEWEST_UNITS:
            shuffled = sum(map(np.multiply, weights, map(rng.permutation, among)), np.zeros(len(y)))
            tied, places = np.bincount(codes) > 1, np.unique(codes, return_index=True)[1]
            usual = sum(np.log(np.bincount(c := pd.factorize(p[places])[0])[c]) for p in among)
            anywhere = tied[usual <= np.quantile(usual, 0.2)].mean() > tied.mean() / 2
            if anywhere and spare > 10 * (len(y) - len(pd.unique(shuffled)) + 0.5):
                return Units(Tie.COPIES, codes)
    return None


def blocks(table: pd.DataFrame, known: list[Column], y: Array) -> Units:
    """Blocks of rows, if the target drifts along a column of times or down the table."""
    orders = {name: order for name in table if (order := _time_order(table[name])) is not None}
    orders |= {None: np.arange(len(y))} if _may_be_history(known, y) else {}
    for name, order in orders.items() if len(y) >= 10 * FEWEST_UNITS else []:
        # A step between two stretches of one group is a gap between groups, and no drift.
        stretches = _stretches([c.values[order] for c in known if c.labels], len(y) / 10, len(y))
        rest = _ranks_within(y[order], stretches)
        # But where other amounts wander too, such a step may be no more than the passing of time.
        others = (c.values[order] for c in known if not c.labels and c.name != name)
        steps = stretches.any() and _drifts(_ranks_within(y[order], 0 * stretches))
        if steps and any(_memory(_means(_ranks_within(c, stretches), 40)) > 0.6 for c in others):
            return Units(Tie.TIME, np.argsort(order) * FEWEST_UNITS // len(y), name, True)
        if _drifts(rest):
            # Blocks must be long enough to forget each other. Half-blocks show that more surely.
            memory = {n: _memory(_means(rest, 2 * n)) for n in (40, 20, 10) if 4 * n <= len(y)}
            counts = [n for n in memory if memory[n] < 0.3 and memory.get(2 * n, 0) < 0.45]
            codes = np.argsort(order) * max(counts, default=FEWEST_UNITS) // len(y)
            return Units(Tie.TIME, codes, name, wanders=not counts and memory.get(20, 1) > 0.45)
    return Units(Tie.NONE, np.arange(len(y)))


def _time_order(times: pd.Series) -> Array | None:
    """Unsorted numbers called "time" are more often durations than points in time."""
    if columns.holds_dates(times):
        with warnings.catch_warnings(action="ignore"):  # pandas warns of day-first dates
            times = pd.to_datetime(times.astype(str), errors="coerce", utc=True)
    elif not (named_like(times.name, columns.TIME) and times.is_monotonic_increasing):
        return None
    usable = times.dtype.kind in "Miuf" and times.nunique() > FEW_VALUES
    return times.array.argsort(kind="stable") if usable and times.notna().mean() > 0.9 else None


def _may_be_history(known: list[Column], y: Array) -> bool:
    """Whether the order of the rows could be time's, and is not the work of sorting."""
    amounts = [c for c in known if not c.labels and len(pd.unique(c.values[::7])) > FEW_VALUES]
    # A drift does harm only if a feature or the group drifts too. Where only categories do, and
    # the target has few values, the table was more likely sorted, or written out from counts.
    others = known if len(pd.unique(y)) > FEW_VALUES else amounts
    drifts = any(_memory(np.nan_to_num(c.values - np.nanmean(c.values))) > 0.3 for c in others)
    if not drifts or (_changes(y == y[0]) <= 2 and np.mean(y == y[0]) > 0.1):  # all zeros first
        return False
    stretches = _stretches([column.values for column in known], _changes(y), len(y))
    moves = [np.diff(y)[np.diff(stretches) == 0], *(np.diff(column.values) for column in amounts)]
    return all(min(np.sum(m > 0), np.sum(m < 0)) > 1 + 0.03 * np.sum(m != 0) for m in moves)


def _changes(values: Array) -> int:
    return int(np.count_nonzero(np.diff(values)))


def _stretches(parts: list[Array], most_changes: float, rows: int) -> Array:
    """Number the runs in which none of the seldom-changing columns changes."""
    steps = [np.diff(part) != 0 for part in parts if _changes(part) < min(most_changes, rows / 3)]
    return np.r_[0, np.any([np.zeros(rows - 1, bool), *steps], axis=0).cumsum()]


def _ranks_within(values: Array, stretches: Array) -> Array:
    ranks = pd.Series(values).rank()
    return (ranks - ranks.groupby(stretches).transform("mean")).fillna(0).to_numpy()


def _means(values: Array, blocks: int) -> Array:
    return np.array([block.mean() for block in np.array_split(values, blocks)])


def _memory(values: Array) -> float:
    """How much each value resembles the one before."""
    return float(values[1:] @ values[:-1] / (values @ values or 1))


def _drifts(rest: Array) -> bool:
    limits = {n: stats.chi2.isf(0.001, n - 1) * rest.var() * n / len(rest) for n in (10, 40)}
    slowly = any(np.sum(_means(rest, n) ** 2) > limit for n, limit in limits.items())
    return bool(slowly or _memory(rest) > max(0.1, 3.3 / np.sqrt(len(rest))))
