"""Predict: the user's own model, given the columns and the labels that it expects."""

import contextlib
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from biaslab.audit.dataset import Dataset
from biaslab.audit.reader import Roles
from biaslab.diagnostics.labels import label_key
from biaslab.models.inputs import Array
from biaslab.tables import find_column
from biaslab.text import listing, quoted, shortened

Answerer = Callable[[Array, Array], Array]  # from prepared rows and their places: scores, decisions


class UserModel:
    """Tells `roles` which columns the model asks for."""

    def __init__(
        self, model: Any, table: pd.DataFrame, roles: Roles, prepare: bool | None, refit: bool
    ) -> None:
        if isinstance(model, type) or not hasattr(model, "predict"):
            what = "a class" if isinstance(model, type) else "no model"
            raise ValueError(f"{model!r} is {what}. Give an object with a predict method.")
        self.model, self.name = model, type(getattr(model, "steps", [[model]])[-1][-1]).__name__
        self.settings = model.get_params() if hasattr(model, "get_params") else {}
        self.unnamed = hasattr(model, "n_features_in_") and not hasattr(model, "feature_names_in_")
        self.complaints: dict[str, str] = {}
        self.offered = roles.features or [name for name in table if name != roles.target]
        unused = [] if roles.features else [*roles.groups, *roles.drop, roles.unit]
        usual = [name for name in self.offered if name not in unused]
        afresh = refit and hasattr(model, "fit") and type(model).__name__ != "FrozenEstimator"
        self.fitted = not afresh and _is_fitted(model, table[usual].head(50))
        parts = [model, *self.settings.values()]
        encodes = any(type(p).__name__.endswith(("ColumnTransformer", "Encoder")) for p in parts)
        self.prepares = not self.fitted and (not encodes if prepare is None else prepare)
        picks = [np.ravel(pick) for p in parts for *_, pick in getattr(p, "transformers", ())]
        self.positional = any(isinstance(p, int | slice) for pick in picks for p in pick.tolist())
        if self.fitted:
            roles.features = roles.wanted = self._columns_fitted_on(table, roles, usual)
        elif not self.prepares:
            named = (name for pick in picks for name in _picked(pick, pd.Series(self.offered)))
            roles.wanted = [n for n in dict.fromkeys(named) if n in table and n != roles.target]

    def _columns_fitted_on(self, table: pd.DataFrame, roles: Roles, usual: list[Any]) -> list[Any]:
        names = [find_column(table, name) for name in getattr(self.model, "feature_names_in_", ())]
        count, mend = getattr(self.model, "n_features_in_", len(usual)), "or give refit=True."
        if not (names := names or next((g for g in (usual, self.offered) if len(g) == count), [])):
            mend = f"Name them in order with features=[...], {mend}"
            raise ValueError(f"{self.name} was fitted on {count} unnamed columns. {mend}")
        if barred := listing(quoted(name) for name in names if name in (roles.target, *roles.drop)):
            raise ValueError(f"{self.name} was fitted on {barred}. Fit it on other columns, {mend}")
        return names

    def learn(self, data: Dataset, X: Array, rows: Array) -> Answerer:
        """Fit a copy on these rows, unless the model is fitted."""
        tags = getattr(self.model, "__sklearn_tags__", lambda: None)()
        kind = "classifier" if data.classifies else "regressor"
        if tags and tags.estimator_type not in (None, kind):
            raise ValueError(f"For this target, give a {kind}. {self.name} is not one.")
        model, labels = self.model, self._labels(data)
        if not self.fitted:
            model = clone(model, safe=False)
            unset = [key for key, value in self.settings.items() if value is None]
            if seeds := {key: data.seed for key in unset if key.endswith("random_state")}:
                model.set_params(**seeds)
            with self._watched():
                y = np.array(labels)[data.y[rows].astype(int)] if data.classifies else data.y[rows]
                model.fit(self._inputs(data, X, rows), y)
        return lambda X, rows: self._answer(model, self._inputs(data, X, rows), data, labels)

    def _inputs(self, data: Dataset, X: Array, rows: Array) -> Any:
        """A column that is left out, but must hold its place, is all zeros."""
        if self.prepares:
            return X
        table, wanted = data.table.iloc[rows], data.roles.wanted
        if self.fitted:
            return table[wanted].to_numpy() if self.unnamed else table[wanted]
        used = {*(f.name for f in data.features), *map(str, set(wanted) - set(data.roles.drop))}
        held = [n for n in self.offered if self.positional or str(n) in used] + wanted
        return pd.DataFrame({n: table[n] if str(n) in used else 0 for n in held}, table.index)

    def _labels(self, data: Dataset) -> list[Any]:
        """No and yes. The table's own labels if they are 0 and 1, or if a setting names them."""
        named = [key for each in self.settings.values() if isinstance(each, dict) for key in each]
        named += [value for key, value in self.settings.items() if key.endswith("pos_label")]
        own, plain = set(map(label_key, data.target.cells)), {"0", "1"}
        theirs = own == plain or (len(own) == 2 and (own - plain) & set(map(label_key, named)))
        return data.target.cells if theirs else [0, 1]

    def _answer(self, model: Any, X: Any, data: Dataset, labels: list[Any]) -> Array:
        method = next((m for m in ("predict_proba", "decision_function") if hasattr(model, m)), "")
        with self._watched():
            said = np.ravel(model.predict(X))
            scores = np.asarray(getattr(model, method)(X), float) if method else said
        if len(said) != len(X) or len(scores) != len(X) or pd.isna(said).any():
            raise ValueError(f"{self.name} must give one answer for each row, and no NaN.")
        if not data.classifies:
            return np.array([said, said], float)

        def is_yes(answers: Any) -> Array:
            if not (self.fitted or np.isin(answers, labels).all()):
                raise ValueError(f"The target holds two classes, but {self.name} predicts numbers.")
            return data.target.says_yes(answers, self.name) if self.fitted else answers == labels[1]

        if not method:
            return np.array([is_yes(said)] * 2, float)
        if scores.size == len(X):  # the second class's alone
            scores = np.c_[1 - scores if method == "predict_proba" else -scores, scores]
        yes = is_yes(np.array(getattr(model, "classes_", [0, 1])))
        return np.array([scores @ yes, is_yes(said)])

    @contextlib.contextmanager
    def _watched(self) -> Iterator[None]:
        """The model is called many times, so each kind of complaint is kept just once."""
        try:
            with warnings.catch_warnings(record=True, action="always") as heard:
                yield
        except (ValueError, TypeError, KeyError, IndexError) as error:
            hint = " If it needs the table's own columns, give prepare=False." * self.prepares
            reason = shortened(error, 300).rstrip(".")
            raise ValueError(f"{self.name} failed on this table: {reason}.{hint}") from error
        self.complaints |= {w.category.__name__: str(w.message).split("\n")[0] for w in heard or []}


def _picked(pick: Array, places: pd.Series) -> list[Any]:
    """The columns that one step of a ColumnTransformer asks for, by name or by position."""
    if pick.size and isinstance(pick[0], slice):
        return places.iloc[pick[0]].tolist()
    return (places.iloc[pick] if pick.dtype.kind in "bi" else pick).tolist()


def _is_fitted(model: Any, rows: pd.DataFrame) -> bool:
    with contextlib.suppress(ValueError, TypeError, AttributeError):
        check_is_fitted(model)
        return True
    if not hasattr(model, "fit") or any(name[-1] == "_" != name[0] for name in vars(model)):
        return True
    # A model that follows no convention shows that it has learned by telling rows apart.
    for X in [] if hasattr(model, "get_params") else [rows, rows.to_numpy()]:
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            return len(np.unique(model.predict(X))) > 1
    return False
