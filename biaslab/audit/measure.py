"""Measure: every figure of the report, with its interval. No thresholds and no words."""

import itertools

import numpy as np
import pandas as pd
from scipy import linalg, special, stats

from biaslab.audit import groups, screening
from biaslab.audit.comparison import Estimate, mean_of, ranks, saving
from biaslab.audit.dataset import Dataset
from biaslab.audit.learners import Preparation, fit_line
from biaslab.audit.predict import CURVE_POINTS, MOST_TRAINING_ROWS, Predictions, Role
from biaslab.diagnostics import LearningCurve
from biaslab.models.inputs import Array


class Figures:
    def __init__(self, data: Dataset, made: Predictions) -> None:
        values, named = groups.measures(data, made), data.groupings[: len(data.roles.groups)]
        self.groups = [groups.Groups(column, data, made, values) for column in data.groupings]
        self.fit, self.bias_term = Fit(data, made), BiasTerm(data) if data.given is None else None
        self.proxies = {column: screening.proxies(data, column) for column in named}
        self.giveaways, self.formula = screening.giveaways(data), screening.formula(data)


class Errors:
    """One model's squared error, and its order: 2 × AUC − 1 or Spearman's ρ, so 0 for chance."""

    def __init__(self, data: Dataset, made: Predictions, role: Role) -> None:
        y, some, answers = data.tame_y, data.order[: 2 * MOST_TRAINING_ROWS], made.answers[role]
        graded = int(not made.probabilities)  # the scores, or else the decisions
        self.losses = (answers[graded] - y) ** 2
        self.orders = _order(answers[0, some], y[some], data.classifies)
        self.held_out = mean_of(self.losses, data.units.of())
        self.order = mean_of(self.orders, data.units.of(some))
        folds = [(said, y[rows]) for rows, said in made.training[role]]
        losses = [np.mean((said[graded] - truth) ** 2) for said, truth in folds]
        orders = [_order(said[0], truth, data.classifies).mean() for said, truth in folds]
        self.training, self.training_order = np.mean(losses or np.nan), np.mean(orders or np.nan)


def _order(answers: Array, y: Array, classes: bool) -> Array:
    """Values whose mean is the order, and whose spread gives its interval (DeLong's)."""
    if not np.ptp(answers) or not np.ptp(y):
        return np.zeros(len(y))
    if not classes:
        first, second = stats.zscore([ranks(answers), ranks(y)], axis=1)
        return first * second + np.mean(first * second) * (1 - (first**2 + second**2) / 2)
    within, side = np.empty(len(y)), np.where(y, y.mean(), 1 - y.mean())
    within[y == 0], within[y == 1] = ranks(answers[y == 0]), ranks(answers[y == 1])
    wins = (2 * y - 1) * (2 * (ranks(answers) - within * side) / (1 - side) - 1)
    return wins[y == 1].mean() + (wins - wins[y == 1].mean()) / side


class Fit:
    """`savings` are shares of the first model's error. Gaps and falls are shares of the model's."""

    def __init__(self, data: Dataset, made: Predictions) -> None:
        self.errors = errors = {role: Errors(data, made, role) for role in made.answers}
        self.savings = {
            (worse, better): saving(errors[worse].losses, errors[better].losses, data.units.of())
            for worse, better in itertools.combinations(errors, 2)
        }
        model, baseline = errors[Role.MODEL], errors[Role.BASELINE]
        gain = errors.get(Role.FLEXIBLE, model).orders - model.orders
        self.order_gain = mean_of(gain, data.units.of(data.order[: len(gain)]))
        self.average_miss = np.mean(data.tame_y - made.scores) / data.tame_y.std()
        # How many times harder held-out rows are even for the baseline, as new units can be.
        self.harder = baseline.held_out.value / (baseline.training or np.inf)
        self.training_gap = 1 - model.training / (model.held_out.value or np.nan)
        self.curve, points = None, np.reshape(made.curves, (len(made.curves), CURVE_POINTS, 3)).T
        sizes, training, held_out = points[:, np.isfinite(points.sum(axis=(0, 2)))]
        if made.curves and len(sizes) > 1:
            metric = "error rate" if made.margins and data.classifies else "mean squared error"
            self.curve = LearningCurve(sizes.mean(axis=1).astype(int), training, held_out, metric)
            self.last_fall = mean_of((held_out[-2] - held_out[-1]) / (held_out[-1].mean() or 1))


class BiasTerm:
    """b for the typical row, with a cluster-robust interval that has no ends if b is left open."""

    def __init__(self, data: Dataset) -> None:
        rows, reach = data.order[:MOST_TRAINING_ROWS], np.inf
        self.prepared, y = Preparation(data.features, rows), data.tame_y[rows]
        line = fit_line(X := self.prepared(rows), y, data.classifies)
        said, slopes = line(X), line.weights[: len(self.prepared.numeric)]
        # Few units leave the typical row itself in doubt.
        drift = 0 if data.units.of() is None else X[:, : len(slopes)] @ slopes / len(y)
        X = np.column_stack([np.ones(len(y)), X])
        bent = X * np.sqrt(said * (1 - said))[:, None] if data.classifies else X
        curvature, first = bent.T @ bent, np.eye(X.shape[1])[0]
        pull, _, rank, _ = linalg.lstsq(curvature, first, 1e-12, lapack_driver="gelsy")
        pulls = np.bincount(pd.factorize(data.units.codes[rows])[0], X @ pull * (y - said) + drift)
        if (spare := len(y) - rank) > 1 and abs(curvature[0] @ pull - 1) < 1e-6:
            variance = max(pulls @ pulls * len(y) / spare, pull[0] * data.classifies)
            reach = special.stdtrit(min(spare, len(pulls) - 1), 0.975) * np.sqrt(variance)
        self.typical = Estimate(*(line.bias + np.array([0, -reach, reach])))
        self.probability, self.wrong = special.expit(self.typical), np.mean((said > 0.5) != y)
        self.raw = line.bias - slopes @ (self.prepared.mean / self.prepared.scale)  # from zero
