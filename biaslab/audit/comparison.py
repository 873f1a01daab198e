"""Measure: each group's mean of some values, and how far apart the groups may be."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special, stats

from biaslab.diagnostics import wilson
from biaslab.models.inputs import Array


class Estimate(NamedTuple):
    """With the ends of its interval. Each is one number, or one for each group."""

    value: Any
    low: Any
    high: Any

    def at(self, *place: Any) -> "Estimate":
        return Estimate(*(part[place] for part in self))


class Means:
    """`codes` give each value's group, and `units` its unit if some share one."""

    @np.errstate(all="ignore")
    def __init__(self, values: Array, codes: Array, groups: int, units: Array | None) -> None:
        self._values, self._codes, self._units = values, codes, units
        self.n = self.units = n = np.bincount(codes, minlength=groups)
        self.value = np.bincount(codes, values, groups) / n
        self.spread = float(values.std()) if values.size else 0.0
        self.shares, self.positive = values.dtype == bool, bool((values >= 0).all())
        pulls = (values - self.value[codes]) / n[codes]
        if units is None:
            covariance = np.diag(np.nan_to_num(np.bincount(codes, pulls**2, groups) * n / (n - 1)))
        else:  # the cluster-robust estimate, corrected for each unit's weight (CR2)
            cells, cell = np.unique(units * groups + codes, return_inverse=True)
            unit, group = np.divmod(cells, groups)
            others = 1 - np.bincount(cell) / n[group]
            pulls = np.where(others > 0, np.bincount(cell, pulls) / np.sqrt(others), 0)
            matrix = sparse.csr_array((pulls, (unit, group)), (unit.max(initial=0) + 1, groups))
            self.units = np.bincount(group, minlength=groups)
            covariance = (matrix.T @ matrix).toarray()
        self.error = np.sqrt(np.diag(covariance))
        between = covariance / np.maximum(np.outer(self.error, self.error), 1e-300)
        self.correlation = np.where(np.eye(groups), 1, between)

    @np.errstate(all="ignore")
    def worth(self, level: float = 0.95) -> Array:
        """For shares: how many independent rows would give as much evidence."""
        worth = np.where(self.error > 0, self.value * (1 - self.value) / self.error**2, self.units)
        doubt = special.stdtrit(self.units - 1, (1 + level) / 2) / special.ndtri((1 + level) / 2)
        worth = np.fmax(worth.clip(1, self.n) / doubt**2, 0.1)
        return np.where(self.units == self.n, self.n, worth)

    def interval(self, level: float = 0.95) -> Estimate:
        """Wilson's for shares and Student's for means, widened where rows come in units."""
        if self.shares:
            worth = self.worth(level)
            return Estimate(self.value, *wilson(self.value * worth, worth, level)[1:])
        reach = special.stdtrit(self.units - 1, (1 + level) / 2) * self.error
        low = np.maximum(self.value - reach, 0 if self.positive else -np.inf)
        return Estimate(self.value, low, self.value + reach)

    def differences(self, level: float = 0.95) -> Estimate:
        """Row's mean − column's mean, by Newcombe's method."""
        value, low, high = self.interval(level)
        apart, below, above = value[:, None] - value, (value - low)[:, None], high - value
        reach = np.sqrt(np.abs(below**2 + above**2 - 2 * self.correlation * below * above))
        return Estimate(apart, apart - reach, apart + reach.T)

    @np.errstate(all="ignore")
    def ratios(self, level: float = 0.95, of_no: bool = False) -> Estimate:
        """Row's mean ÷ column's mean, by the same method (MOVER)."""
        value, low, high = self.interval(level)
        value, low, high = (1 - value, 1 - high, 1 - low) if of_no else (value, low, high)
        both = np.outer(value, value) - self.correlation * np.outer(value - low, high - value)
        top, bottom = (low * (2 * value - low))[:, None], high * (2 * value - high)
        least = np.where(top > 0, top / (both + np.sqrt(np.abs(both**2 - top * bottom))), 0 * both)
        np.fill_diagonal(least, 1)
        return Estimate(np.where(value > 0, value[:, None] / value, np.nan), least, 1 / least.T)

    @cached_property
    @np.errstate(all="ignore")
    def chance(self) -> float:
        """The p-value for groups that are alike: from each against the rest, and all at once."""
        exact = self.shares and (self.units == self.n).all()
        if (used := self.units >= (1 if exact else 2)).sum() < 2 or not self.spread:
            return 1.0
        value, n, units = self.value[used], self.n[used], self.units[used]
        if exact:  # Fisher's test, with half the weight on the count that was seen
            draws = stats.hypergeom(n.sum(), np.round(value @ n), n)
            below = draws.cdf(yes := np.round(value * n)) - draws.pmf(yes) / 2
            singly, variance = 2 * np.minimum(below, 1 - below), self.spread**2 / n
            sound = n * self.spread**2 >= 3
        else:  # Welch's. A few rows can agree by luck, so no group is steadier than the average
            variance = self.error[used] ** 2
            variance = np.maximum(variance, np.average(variance * units, weights=n) / units)
            contrasts = np.where(np.eye(len(n)), 1, -n / (n.sum() - n)[:, None])
            scaled = contrasts * np.sqrt(variance)
            errors = np.sqrt(np.diag(scaled @ self.correlation[used][:, used] @ scaled.T))
            spare = errors**4 / (scaled**4 @ (1 / (units - 1)))
            spare = spare.clip(units.min() - 1, None if self._units is None else self._units.max())
            singly, sound = 2 * special.stdtr(spare, -abs(contrasts @ value) / errors), units >= 20
        value, weights = value[sound], 1 / variance[sound]
        apart = weights @ (value - weights @ value / weights.sum()) ** 2
        together = stats.chi2.sf(apart, len(value) - 1) if len(value) > 2 else 1
        tests = singly if len(n) == 2 else [*(2 * len(n) * singly), 2 * together]
        return float(np.fmin.reduce(tests, initial=1))

    def within_units(self) -> "Means":
        """Of each value less its unit's mean, which cancels whatever a unit's rows share."""
        usual = pd.Series(self._values).groupby(np.asarray(self._units)).transform("mean")
        return Means(self._values - usual.to_numpy(), self._codes, len(self.n), self._units)


def mean_of(values: Array, units: Array | None = None) -> Estimate:
    return Means(values, np.zeros(len(values), int), 1, units).interval().at(0)


def saving(before: Array, after: Array, units: Array | None = None) -> Estimate:
    """The share of one error that another saves. On the same rows, their luck largely cancels."""
    left = after.mean() / before.mean() if before.any() else 1
    value, low, high = mean_of((left * before - after) / (before.mean() or 1) + 1 - left, units)
    return Estimate(value, low, np.minimum(high, 1))


def ranks(values: Array) -> Array:
    """From 0 to 1."""
    return (stats.rankdata(values) - 0.5) / len(values)
