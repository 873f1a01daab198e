"""Predict: the audit's own models. For two classes, each answers with the probability of yes."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn import ensemble, exceptions, linear_model, preprocessing

from biaslab import models
from biaslab.audit.columns import MOST_CATEGORIES, Column
from biaslab.models.inputs import Array
from biaslab.text import quoted, short

CATEGORY_COLUMNS = 300  # shared among the text features, to keep every fit quick
RARE = 3  # a category with fewer training rows than this joins "other"
WIDE, TREE_COLUMNS = 100, 80  # columns: too many for an exact fit; the most that the trees see


class Preparation:
    """Learned from the training rows. All zeros is the typical row: means and commonest labels."""

    def __init__(self, features: list[Column], rows: Array) -> None:
        self.numeric = [f for f in features if not f.labels and not f.gaps[rows].all()]
        self.gappy = [feature for feature in self.numeric if feature.gaps[rows].any()]
        scaler = preprocessing.StandardScaler().fit(self._numbers(rows) if self.numeric else [[0]])
        self.mean, self.scale = np.array([scaler.mean_, scaler.scale_])[:, : len(self.numeric)]
        sizes, limits = [len(feature.labels) for feature in features], range(MOST_CATEGORIES, 4, -1)
        most = next((n for n in limits if np.minimum(sizes, n).sum() <= CATEGORY_COLUMNS), 4)
        self.pooled = [feature for feature in features if len(feature.labels) > most]
        means = zip(self.numeric, self.mean.round(9), strict=True)
        self.indicators, self.typical = {}, [f"{each.name} {short(mean)}" for each, mean in means]
        for feature in (feature for feature in features if feature.labels):
            counts = np.bincount(feature.values[rows], minlength=len(feature.labels))
            first, *kept = np.argsort(-counts, kind="stable")[:most]
            own = np.equal.outer(np.arange(len(counts)), [k for k in kept if counts[k] >= RARE])
            other = ~own.any(axis=1) & (np.arange(len(counts)) != first)
            self.indicators[feature] = np.c_[own, other] if counts @ other >= RARE else own
            self.typical.append(f"{feature.name} {quoted(feature.labels[first])}")

    def _numbers(self, rows: Array) -> Array:
        return np.array([f.values[rows] for f in self.numeric]).reshape(-1, len(rows)).T

    def __call__(self, rows: Array) -> Array:
        numbers = (self._numbers(rows) - self.mean) / self.scale
        numbers[np.isnan(numbers)] = 0
        text = [each[feature.values[rows]] for feature, each in self.indicators.items()]
        X = np.column_stack([numbers, *(feature.gaps[rows] for feature in self.gappy), *text])
        return X if X.size else np.zeros((len(rows), 1))


class Line(NamedTuple):
    weights: Array
    bias: float
    classes: bool

    def __call__(self, X: Array) -> Array:
        sums = X @ self.weights + self.bias
        return models.sigmoid(sums) if self.classes else sums


def fit_line(X: Array, y: Array, classes: bool, penalty: float = 0) -> Line:
    """Linear or logistic regression: the course's own, unless it is wide or penalised."""
    if penalty == np.inf or y.min() == y.max():
        return Line(np.zeros(X.shape[1]), float(y.mean()), False)
    if not penalty and X.shape[1] <= WIDE:
        own = (models.LogisticRegression() if classes else models.LinearRegression()).fit(X, y)
        return Line(own.weights_, own.bias_, classes)
    model = linear_model.Ridge(penalty + 1e-3, solver="lsqr", tol=1e-4, max_iter=40)
    if classes:
        model = linear_model.LogisticRegression(C=4 / (penalty + 1e-2), tol=1e-3, max_iter=40)
    with warnings.catch_warnings(action="ignore", category=exceptions.ConvergenceWarning):
        model.fit(X, y)
    return Line(model.coef_.ravel(), float(np.ravel(model.intercept_)[0]), classes)


def fit_trees(X: Array, y: Array, classes: bool) -> Callable[[Array], Array]:
    """Boosted trees that learn what the best line misses. The last rows say when to stop."""
    cut, width, scale = len(y) - max(1, len(y) // 6), X.shape[1], y.std() or 1
    penalties = [0] * (width <= WIDE) + [width] * (width > min(WIDE, cut / 50)) + [np.inf]
    lines = [fit_line(X[:cut], y[:cut], classes, penalty) for penalty in penalties]
    line = min(lines, key=lambda line: np.sum((line(X[cut:]) - y[cut:]) ** 2))
    misses = (y - (start := line(X).clip(y.min(), y.max()))) / scale
    kept = np.argsort(-_promise(X[:cut], misses[:cut], line))[:TREE_COLUMNS]
    seen = np.column_stack([start, X[:, kept]])
    trees = ensemble.HistGradientBoostingRegressor(
        learning_rate=0.2,
        max_leaf_nodes=int(np.clip(cut**0.5 / 5, 4, 24)),
        min_samples_leaf=int(np.clip(cut / 20, 3, 20)),
        max_bins=int(np.clip(cut / 30, 24, 255)),
        l2_regularization=10,
        early_stopping=True,
        n_iter_no_change=5,
        tol=1e-3 * misses.var(),
    ).fit(seen[:cut], misses[:cut], X_val=seen[cut:], y_val=misses[cut:])
    trust = scale * (trees.validation_score_[-1] > trees.validation_score_[0])

    def predict(X: Array) -> Array:
        start = line(X).clip(y.min(), y.max())  # one far-out row must not spoil the yardstick
        return (start + trust * trees.predict(np.c_[start, X[:, kept]])).clip(y.min(), y.max())

    return predict


def _promise(X: Array, misses: Array, line: Line) -> Array:
    """Signs that a column matters: a weight, a bend, or a hand in the size of the misses."""
    bends = np.abs(X) - np.abs(X).mean(axis=0)
    signs = [line.weights, misses @ bends, misses**2 @ bends, misses @ np.sign(X)]
    return np.max([np.abs(sign) / (np.median(np.abs(sign)) or 1) for sign in signs], axis=0)
