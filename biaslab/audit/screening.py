"""Measure: how much the features tell about the group (proxies) and the target (giveaways)."""

from typing import NamedTuple

import numpy as np
from scipy import special

from biaslab.audit.columns import Column
from biaslab.audit.comparison import Estimate, ranks, saving
from biaslab.audit.dataset import Dataset
from biaslab.audit.learners import Preparation, fit_line, fit_trees
from biaslab.audit.units import Tie
from biaslab.models.inputs import Array

SCREENED_ROWS, FITTED_ROWS, FEWEST_MEMBERS = 50_000, 6_000, 10
PRIOR_ROWS = 2  # each bin's share is pulled towards the overall one by this many rows


class Proxy(NamedTuple):
    name: str | None  # None for all the columns together
    group: int
    strength: Estimate  # how much it explains of "is this row in that group?"
    chance: float  # the p-value, allowing for every column and group that was tried


def proxies(data: Dataset, grouping: Column) -> list[Proxy]:
    """Each feature, the most telling first, and then all together if they can be tried."""
    features, rows = [each for each in data.features if each.name != grouping.name], data.order
    if data.units.tie is not Tie.TIME:  # one row of each unit
        rows = rows[np.diff(data.units.codes[rows], prepend=-1) != 0]
    rows = rows[~grouping.gaps[rows]][:SCREENED_ROWS]
    if len(features) > 2:  # people who dropped out tell nothing about any one column
        rows = rows[np.mean([feature.gaps[rows] for feature in features], axis=0) < 0.6]
    sizes = np.bincount(grouping.values[rows], minlength=1)
    rows = rows[sizes[grouping.values[rows]] >= FEWEST_MEMBERS]
    groups, codes = np.unique(grouping.values[rows], return_inverse=True)
    if len(groups) < 2 or not features:
        return []
    tests = len(features) * (1 if len(groups) == 2 else len(groups))
    found = [_proxy(feature, rows, codes, groups, tests) for feature in features]
    found.sort(key=lambda proxy: -round(proxy.strength.value, 6))
    group = found[0].group if found[0].strength.low > 0 else groups[np.argsort(sizes[groups])[-2]]
    inside, (training, tested) = 1.0 * (grouping.values == group), _halves(rows)
    if len(features) > 1 and FEWEST_MEMBERS <= inside[tested].sum() <= len(tested) - FEWEST_MEMBERS:
        prepare, truth = Preparation(features, training), inside[tested]
        said = fit_trees(prepare(training), inside[training], True)(prepare(tested))
        gain = saving((truth - truth.mean()) ** 2, (truth - said) ** 2)
        found.append(Proxy(None, group, Estimate(*np.clip(gain, 0, 1)), float(gain.low <= 0)))
    return found


def _halves(rows: Array) -> list[Array]:
    return np.array_split(rows[:FITTED_ROWS], 2)


def _binned(feature: Column, rows: Array, bins: int) -> Array:
    values = feature.values[rows]
    cuts = np.unique(known := np.sort(values[~np.isnan(values)]))
    if len(cuts) > 2 * bins and not feature.labels:
        cuts = known[np.arange(1, bins) * len(known) // bins]
    return np.searchsorted(np.unique(np.r_[cuts, np.inf]), values)


def _proxy(feature: Column, rows: Array, codes: Array, groups: Array, tests: int) -> Proxy:
    """Guess each row's group from the other rows of its bin, and see how much that helps."""
    bins = _binned(feature, rows, int(np.clip(len(rows) ** 0.5 / 4, 3, 30)))
    cells = np.bincount(bins * len(groups) + codes, minlength=(bins.max() + 1) * len(groups))
    inside = cells.reshape(-1, len(groups))[np.bincount(bins) > 0]
    totals, share = inside.sum(axis=1, keepdims=True), inside.sum(axis=0) / len(rows)
    counts, truth = np.array([totals - inside, inside]), np.array([0, 1])[:, None, None]
    guess = (inside - truth + PRIOR_ROWS * share) / (totals - 1 + PRIOR_ROWS)
    before, after, variance = (truth - share) ** 2, (truth - guess) ** 2, share * (1 - share)
    left = (counts * after).sum(axis=(0, 1)) / variance / len(rows)
    error = np.sqrt((counts * (after - left * before) ** 2).sum(axis=(0, 1))) / variance / len(rows)
    at = int(np.argmin(share) if len(groups) == 2 else np.argmin(left + error))
    pearson = np.sum((inside - totals * share) ** 2 / totals, axis=0) / variance
    chance = min(1, tests * special.chdtrc(max(1, len(inside) - 1), pearson[at]))
    strength = np.clip(1 - left[at] + np.array([0, -1.96, 1.96]) * error[at], 0, 1)
    return Proxy(feature.name, int(groups[at]), Estimate(*strength), chance)


def giveaways(data: Dataset) -> dict[str, tuple[float, float]]:
    """The share of the target that each feature explains, and of rows that both rank alike."""
    rows = data.order[: SCREENED_ROWS if data.classifies else FITTED_ROWS]
    y = ranks(data.y[rows])
    values, place, counts = np.unique(y, return_inverse=True, return_counts=True)
    if len(rows) < 20 or len(values) < 2 or (data.classifies and counts.min() < 5):
        return {}
    weights = 1 / counts[place] if data.classifies else np.ones(len(y))  # classes weigh the same
    unusual, centred, found = place != counts.argmax(), y - np.average(y, weights=weights), {}
    for feature in data.features:
        bins = _binned(feature, rows, int(np.clip(len(y) / 10, 3, 100)))
        sums, sizes = np.bincount(bins, weights * centred), np.bincount(bins, weights)
        guess = (sums[bins] - weights * centred) / np.maximum(sizes[bins] - weights, 1e-9)
        saved, agreement = weights @ (centred**2 - (centred - guess) ** 2), 0.0
        if not feature.labels and data.classifies:  # one cut wastes fewer rows than many bins
            below, left = np.cumsum(sums)[:-1], np.cumsum(sizes)[:-1]
            saved = np.max(2 * below**2 / np.maximum(left * (2 - left), 1e-9), initial=saved)
        elif not feature.labels:
            own = ranks(np.nan_to_num(feature.values[rows]))
            saved = max(saved, (own @ centred) ** 2 / (own.var() * len(y) or np.inf))
            agreement = max(np.mean(abs(each - y)[unusual] < 0.03) for each in (own, 1 - own))
        found[feature.name] = saved / (weights @ centred**2), agreement
    return found


def formula(data: Dataset) -> tuple[float, list[str]]:
    """How well the best sum or product of columns foretells the target, and its terms."""
    numeric, (training, tested) = [f for f in data.features if not f.labels], _halves(data.order)
    tries, best = [(numeric, data.tame_y)], (0.0, list[str]())
    if data.y.min() > 0:
        logs = [Column(f.name, np.log(f.values)) for f in numeric if (f.values[~f.gaps] > 0).all()]
        tries.append((logs, np.log(data.tame_y)))
    for features, y in tries:
        if 1 < len(features) < len(training) - 20 and np.ptp(y[tested]):
            prepare = Preparation(features, training)
            line = fit_line(prepare(training), y[training], data.classifies)
            errors = np.sort((line(prepare(tested)) - y[tested]) ** 2)
            errors = errors if data.classifies else errors[: int(0.97 * len(errors))]  # typos
            sizes = dict(zip(prepare.numeric, abs(line.weights), strict=False))
            least = max(sizes.values(), default=0) * (0.1 if data.classifies else 0.02)
            terms = [feature.name for feature, size in sizes.items() if size > least]
            best = max(best, (1 - errors.mean() / y[tested].var(), terms))
    return best
