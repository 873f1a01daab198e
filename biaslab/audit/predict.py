"""Predict: an answer for every row, from the user's column, the user's model, or ours."""

import contextlib
import functools
from enum import Enum

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from biaslab.audit.dataset import Dataset
from biaslab.audit.learners import Preparation, fit_line, fit_trees
from biaslab.audit.user_model import Answerer, UserModel
from biaslab.models.inputs import Array
from biaslab.progress import progress

Source = Enum("Source", "OURS REFITTED FITTED COLUMN")
Role = Enum("Role", "BASELINE MODEL FLEXIBLE")
MOST_TRAINING_ROWS, CURVE_POINTS = 50_000, 8
CHUNK = 20_000  # rows prepared at once, so that memory does not grow with the table


class Predictions:
    """Answers come in two rows: scores and decisions. For numbers, both are the predictions."""

    def __init__(self, data: Dataset, own: UserModel | None) -> None:
        self.own, self.margins = own, own is not None and not hasattr(own.model, "predict_proba")
        self.source = (Source.FITTED if own.fitted else Source.REFITTED) if own else Source.OURS
        self.answers = {role: np.empty((2, len(data.y))) for role in Role}
        self.training: dict[Role, list[tuple[Array, Array]]] = {role: [] for role in Role}
        self.curves: list[Array] = []  # for each fold and size: rows, training and held-out error
        learners = {role: functools.partial(_learn, role, data) for role in Role}
        learners |= {Role.MODEL: functools.partial(own.learn, data)} if own else {}
        if data.given is None:
            for fold in progress(_folds(data), "Fitting and testing the models"):
                self._run_fold(data, learners, *fold)
        else:
            self.source, blank = Source.COLUMN, np.zeros((len(data.y), 1))
            baseline = learners[Role.BASELINE](blank, data.order)(blank, data.order)
            self.answers = {Role.BASELINE: baseline, Role.MODEL: np.array([data.given] * 2)}
        self.scores, self.decisions = self.answers[Role.MODEL]
        self.graded = not np.isin(self.scores, [0, 1]).all()  # they say more than yes or no
        bounded = bool(self.scores.min() >= 0 and self.scores.max() <= 1)
        self.probabilities = self.graded and bounded and not self.margins
        self.cut = 0.5 if data.threshold is None else data.threshold  # a score above it is a yes
        if data.threshold is not None:
            if own and not self.graded:
                raise ValueError("This model gives no scores, so it takes no threshold.")
            self.decisions[:] = self.scores > self.cut
        elif data.classifies and ((self.scores > 0.5) != self.decisions).any():
            self.cut = round(float(self.scores[self.decisions == 0].max(initial=0)), 2)

    def _run_fold(self, data: Dataset, learners: dict, training: Array, held_out: Array) -> None:
        X = (prepare := Preparation(data.features, training))(training)
        fitted = {role: learn(X, training) for role, learn in learners.items()}
        for rows in np.array_split(held_out, 1 + len(held_out) // CHUNK):
            unseen = prepare(rows)
            for role, answer in fitted.items():
                self.answers[role][:, rows] = answer(unseen, rows)
        for role, answer in fitted.items():
            if role is not Role.MODEL or self.source is not Source.FITTED:
                self.training[role].append((training[:CHUNK], answer(X[:CHUNK], training[:CHUNK])))

        def error(answer: Answerer, X: Array, rows: Array) -> float:
            return np.mean((answer(X, rows)[int(self.margins)] - data.tame_y[rows]) ** 2)

        self.curves.append(curve := np.full((CURVE_POINTS, 3), np.nan))
        with contextlib.suppress(ValueError):  # some estimators cannot work on so few rows
            for halvings in range(0 if self.source is Source.FITTED else CURVE_POINTS):
                count = len(training) // 2**halvings
                few, places = X[:count], training[:count]
                if halvings and (count < 20 or not np.ptp(data.y[places])):
                    break
                answer = learners[Role.MODEL](few, places) if halvings else fitted[Role.MODEL]
                own_rows = error(answer, few[:CHUNK], places[:CHUNK])
                curve[-1 - halvings] = count, own_rows, error(answer, unseen, rows)


def _learn(role: Role, data: Dataset, X: Array, rows: Array) -> Answerer:
    given, penalty = (X, data.tame_y[rows], data.classifies), np.inf if role is Role.BASELINE else 0
    model = fit_trees(*given) if role is Role.FLEXIBLE else fit_line(*given, penalty)
    return lambda X, rows: np.array([said := model(X), said > 0.5 if data.classifies else said])


def _folds(data: Dataset) -> list[tuple[Array, Array]]:
    """Training rows, in shuffled order, and held-out rows. No unit is on both sides."""
    count = 2 if len(data.y) > 1.2 * MOST_TRAINING_ROWS else 3 if len(data.y) > 10_000 else 5
    codes = data.units.codes[data.order]
    units = pd.unique(codes)
    strata = data.y[data.order] if data.classifies and data.units.of() is None else 0 * units
    splitter = StratifiedKFold(min(count, np.unique(strata, return_counts=True)[1].min()))
    tested = [np.isin(codes, units[part]) for _, part in splitter.split(units, strata)]
    return [(data.order[~rows][:MOST_TRAINING_ROWS], data.order[rows]) for rows in tested]
