"""`audit`: read, check, predict, measure, judge."""

import os
from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from biaslab.audit.dataset import Dataset
from biaslab.audit.measure import Figures
from biaslab.audit.predict import Predictions
from biaslab.audit.reader import Roles
from biaslab.audit.report import Report
from biaslab.audit.user_model import UserModel
from biaslab.tables import read_table

Names = Hashable | Iterable[Hashable] | None


def audit(
    table: Any,
    target: Hashable,
    group: Names = None,
    features: Names = None,
    positive: Any = None,
    model: Any = None,
    *,
    prediction: Hashable | None = None,
    threshold: float | None = None,
    unit: Hashable | None = None,
    drop: Names = None,
    numbers: Names = None,
    categories: Names = None,
    prepare: bool | None = None,
    refit: bool = False,
    seed: int = 0,
) -> Report:
    """Report on every meaning of bias in a pandas or polars table, or a file.

    `target` holds numbers or two classes, of which `positive` means yes. The predictions are the
    column `prediction`, or come from `model` (as it is, if it is fitted), or else from a linear
    model. A score above `threshold` means yes. `group` names one column or several, and `unit`
    the column that says which rows are one person. docs/audit.md has the rest.
    """
    if model is not None and prediction is not None:
        raise ValueError("Give either model= or prediction=, not both.")
    table = _as_pandas(table)
    roles = Roles(table, (target, prediction, unit), (group, features, drop, numbers, categories))
    own = None if model is None else UserModel(model, table, roles, prepare, refit)
    data = Dataset(table, roles, positive, threshold, seed)
    with threadpool_limits(1, "openmp"):  # small trees gain nothing by threads, and may stall
        made = Predictions(data, own)
        return Report(data, made, Figures(data, made))


def _as_pandas(table: Any) -> pd.DataFrame:
    if isinstance(table, str | os.PathLike):
        return read_table(table)
    if hasattr(table, "get_columns"):  # polars, whose own to_pandas needs pyarrow
        enums = (column for column in table if type(column.dtype).__name__ == "Enum")
        kinds = {each.name: pd.CategoricalDtype([*each.dtype.categories], True) for each in enums}
        return pd.DataFrame({column.name: column.to_numpy() for column in table}).astype(kinds)
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"The table is a {type(table).__name__}. Give a DataFrame or a path.")
    return table
