"""Measure: each group's outcomes and errors."""

from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from biaslab.audit.columns import Column
from biaslab.audit.comparison import Means, ranks
from biaslab.audit.dataset import Dataset
from biaslab.audit.predict import Predictions
from biaslab.diagnostics.groups import RATES
from biaslab.models.inputs import Array

SCORE_BANDS = 10
Measure = StrEnum(
    "Measure",
    """OUTCOME SELECTION_RATE FALSE_POSITIVE_RATE FALSE_NEGATIVE_RATE TRUE_POSITIVE_RATE PRECISION
    CALIBRATION AVERAGE_MISS SIZE_OF_MISS OUTCOME_RANK MISS_RANK SIZE_RANK""",
)
MEANS = [Measure.OUTCOME, Measure.AVERAGE_MISS, Measure.SIZE_OF_MISS]
RANKS = [Measure.OUTCOME_RANK, Measure.MISS_RANK, Measure.SIZE_RANK]
CRITERIA = {
    "demographic parity": [Measure.SELECTION_RATE],
    "equal opportunity": [Measure.TRUE_POSITIVE_RATE],
    "equalised odds": [Measure.TRUE_POSITIVE_RATE, Measure.FALSE_POSITIVE_RATE],
    "predictive parity": [Measure.PRECISION],
    "calibration": [Measure.CALIBRATION],
}


def measures(data: Dataset, made: Predictions) -> dict[Measure, tuple[Array, Any]]:
    """For each: the values whose mean it is, and the rows that count."""
    y, everyone = data.y, slice(None)
    misses = np.where(abs(y - made.scores) > 1e-9 * y.std(), y - made.scores, 0)  # not rounding
    if not data.classifies:  # ranks are the second opinion, which no outlier can sway
        plain = [y, misses, abs(misses)]
        values = [*plain, *(ranks(each) - 0.5 for each in plain)]
        return {name: (each, everyone) for name, each in zip(MEANS + RANKS, values, strict=True)}
    yes, said = y == 1, made.decisions == 1
    found = {Measure.OUTCOME: (yes, everyone), Measure.SELECTION_RATE: (said, everyone)}
    found |= {Measure.FALSE_POSITIVE_RATE: (said, ~yes), Measure.FALSE_NEGATIVE_RATE: (~said, yes)}
    found |= {Measure.TRUE_POSITIVE_RATE: (said, yes), Measure.PRECISION: (yes, said)}
    if made.probabilities:
        found[Measure.AVERAGE_MISS] = misses, everyone
    if made.graded:  # the target, less its mean over all rows with a like score
        like = _bands(made.scores, max(2, int(len(y) ** 0.4)))
        found[Measure.CALIBRATION] = y - (np.bincount(like, y) / np.bincount(like))[like], everyone
    return found


def _bands(scores: Array, count: int) -> Array:
    if len(distinct := np.unique(scores)) > max(count, SCORE_BANDS):
        distinct = np.unique(np.quantile(scores, np.arange(1, count + 1) / count, method="lower"))
    return np.searchsorted(distinct, scores)


class Groups:
    """The figures of one grouping. `tables` holds those that users get as DataFrames."""

    def __init__(self, column: Column, data: Dataset, made: Predictions, of: dict) -> None:
        self.column, self.n = column, np.bincount(column.values)
        self.shares, self.reference = list(self.n / self.n.sum()), int(self.n.argmax())
        self.means: dict[Measure, Means] = {
            measure: Means(values[rows], column.values[rows], len(self.n), data.units.of(rows))
            for measure, (values, rows) in of.items()
        }
        self.parity = {name: ends for name in CRITERIA if (ends := self._parity(name))}
        apart, ratio = np.reshape([*self.parity.values()], (-1, 2, 3)).transpose(1, 2, 0)
        rates = {m: self.means[Measure(m)] for m in (RATES if data.classifies else MEANS[1:])}
        unsigned = {name: each for name, each in rates.items() if name != Measure.AVERAGE_MISS}
        ratios = {name: each.ratios().at(..., self.reference) for name, each in unsigned.items()}
        size, cells = {"n": [self.n]}, column.cells
        self.tables = {
            "outcomes": _frame(size | {"outcome": self.means[Measure.OUTCOME].interval()}, cells),
            "rates": _frame(size | {name: each.interval() for name, each in rates.items()}, cells),
            "ratios": _frame(size | ratios, cells),
            "parity": _frame({"difference": apart, "ratio": ratio}, list(self.parity), "measure"),
            "calibration": self._calibration(data, made.scores),
        }

    def _parity(self, criterion: str) -> list[Any]:
        """The largest difference and the smallest ratio among its rates, if it has any."""
        rates = [rate for rate in map(self.means.get, CRITERIA[criterion]) if rate and rate.shares]
        ends = [(r, np.nanargmax(r.value), np.nanargmin(r.value)) for r in rates if r.n.any()]
        apart = [rate.differences().at(high, low) for rate, high, low in ends]
        return apart and [max(apart), min(rate.ratios().at(low, high) for rate, high, low in ends)]

    def _calibration(self, data: Dataset, scores: Array) -> pd.DataFrame:
        """The share of yeses in each band of scores, within each group."""
        rows = slice(None if Measure.CALIBRATION in self.means else 0)
        each = (bands := _bands(scores[rows], SCORE_BANDS)).max(initial=-1) + 1
        cells = self.column.values[rows] * each + bands, len(self.n) * each, data.units.of(rows)
        score, yes = Means(scores[rows], *cells), Means(data.y[rows] == 1, *cells)
        index = np.repeat(np.array(self.column.cells, object), each)
        return _frame({"score": [score.value], "n": [yes.n], "outcome": yes.interval()}, index)


def _frame(estimates: dict[Any, Any], index: Any, name: str = "group") -> pd.DataFrame:
    ends = {key: zip(["", "_low", "_high"], each, strict=False) for key, each in estimates.items()}
    parts = {f"{key}{end}": values for key in ends for end, values in ends[key]}
    return pd.DataFrame(parts, pd.Index(index, name=name))
