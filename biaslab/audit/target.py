"""Check: the column to predict, and a column of predictions that were already made."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from biaslab.audit import columns
from biaslab.audit.columns import MISSING, Column, as_categories
from biaslab.audit.reader import Note, Reader
from biaslab.diagnostics.labels import NO, YES, label_key, usual_positive
from biaslab.models.inputs import Array
from biaslab.tables.numbers import is_gap
from biaslab.text import listing, quoted, suggestion

AGAINST_THE_REST = "set one against the rest with positive=LABEL"


class Target:
    """`values` are the numbers, or 1 for yes and 0 for no, with NaN where they are missing."""

    def __init__(self, reader: Reader, positive: Any) -> None:
        self.name, self.guessed = str(name := reader.roles.target), False
        self.positive: Any = None  # the label that means yes
        self.cells: list[Any] = []  # the labels as the table holds them, yes last
        if columns.holds_dates(column := reader.table[name]):
            raise ValueError(f"{quoted(name)} holds dates or times. Make a number of it first.")
        numbers = reader.amounts(name, strict=True)
        column = column if numbers is None else pd.Series(numbers)
        if numbers is None or positive is not None or column.nunique() <= 2:
            self.values = self._classes(as_categories(column), positive)
        elif name in reader.roles.numbers or not _may_be_classes(reader, name, numbers):
            self.values = numbers
        else:
            raise ValueError(
                f"{quoted(name)} holds {column.nunique()} whole numbers, which may be codes. If "
                f"they name classes, {AGAINST_THE_REST}. If they are amounts, give numbers=COLUMN."
            )

    def _classes(self, classes: Column, positive: Any) -> Array:
        keys, name = [label_key(label) for label in classes.labels], quoted(self.name)
        known = {key: cell for key, cell in zip(keys, classes.cells, strict=True) if key != MISSING}
        if len(known) > 2:  # "None" may be one of two classes, but "NA" beside two others is a gap
            real = [key for key in known if not is_gap(key)]
            real += [] if usual_positive(real) else ["none"]
            known = {key: cell for key, cell in known.items() if key in real}
        if len(known) < 2:
            raise ValueError(f"{name} is empty or constant, so there is nothing to predict.")
        if positive is None and len(known) > 2:
            found = f"{len(known):,} classes ({listing(map(quoted, known.values()), 4)})"
            raise ValueError(f"{name} has {found}. An audit takes two, so {AGAINST_THE_REST}.")
        yes = usual_positive(known) if positive is None else label_key(positive)
        if yes is None:
            counts = dict(zip(keys, np.bincount(classes.values), strict=True))
            yes, self.guessed = min(reversed(known), key=counts.__getitem__), True
        if yes not in known:
            hint = suggestion(positive, known.values(), "labels")
            raise ValueError(f"{name} has no label {quoted(positive)}. {hint}")
        self.cells = [known[key] for key in sorted(known, key=lambda key: key == yes)]
        self.positive = classes.labels[keys.index(yes)]
        return np.array([k == yes if k in known else np.nan for k in keys], float)[classes.values]

    def says_yes(self, answers: Any, who: str) -> Array:
        """Decisions as 1, 0 or NaN. They use the target's labels, or plain yes and no."""
        said, own = as_categories(pd.Series(answers)), [label_key(cell) for cell in self.cells]
        keys, yeses = [label_key(label) for label in said.labels if label != MISSING], {own[-1]}
        if not set(keys) <= set(own):
            if not set(keys) <= YES | NO:
                raise ValueError(
                    f"{who} gives {listing(map(quoted, said.labels), 3)}, but {quoted(self.name)} "
                    f"holds {listing(map(quoted, self.cells), 3)}. Use the same labels in both, or "
                    "for scores give threshold=NUMBER: a score above it means yes."
                )
            self.require_sure(who)
            yeses = NO if own[-1] in NO and len(own) == 2 else YES
        return np.array([*(key in yeses for key in keys), np.nan], dtype=float)[said.values]

    def require_sure(self, who: str) -> None:
        if self.guessed:
            labels = " or ".join(map(quoted, self.cells))
            raise ValueError(f"Does a yes from {who} mean {labels}? Say which with positive=LABEL.")


def _may_be_classes(reader: Reader, name: Any, numbers: Array) -> bool:
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if reader.is_code(name, values):
        return len(values) <= columns.MOST_CATEGORIES
    counting = values[0] == 0 and (counts[1:] < 0.7 * counts[:-1]).all()  # as rare events do
    few = len(values) <= 4 and values[0] in (0, 1) and (np.diff(values) == 1).all()
    return bool(few and not counting and not columns.named_like(name, columns.AMOUNT))


def read_prediction(reader: Reader, target: Target, threshold: Any) -> tuple[Array | None, Any]:
    """The column as numbers, and the threshold if those are scores."""
    usable = target.cells and isinstance(threshold, Real) and np.isfinite(float(threshold))
    if threshold is not None and not usable:
        raise ValueError("A threshold must be a number, and is for a target of two classes.")
    if (name := reader.roles.prediction) is None:
        return None, threshold
    column, numbers = reader.table[name], reader.amounts(name, strict=True)
    if target.cells and threshold is None:
        if numbers is None or columns.is_whole(numbers) or (abs(numbers - 0.5) > 0.5).any():
            return target.says_yes(column if numbers is None else numbers, quoted(name)), None
        threshold = reader.notes[Note.HALF][name] = 0.5
    if numbers is None:
        raise ValueError(f"{quoted(name)} must hold numbers, but has {quoted(column.iloc[0])}.")
    target.require_sure(quoted(name))
    return numbers, threshold
