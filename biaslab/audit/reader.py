"""Check: read columns by the roles that the user gave them, and note what was assumed."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from enum import Enum
from typing import Any

import numpy as np
import pandas as pd

from biaslab.audit import columns
from biaslab.audit.columns import FEW_VALUES, MOST_CATEGORIES, Column, named_like
from biaslab.models.inputs import Array
from biaslab.tables import find_column
from biaslab.tables.numbers import is_gap, is_number, typed
from biaslab.text import in_full, quoted

LARGEST = 1e100  # beyond this, squares overflow
LETTERED_CODE = re.compile(r"[A-Z]|[A-Z]{1,2}\d[\d.]*|\d+[A-Za-z]")
Note = Enum("Note", "WORDS MISSING WILD CODES BANDED NO_VALUE HALF UNCROSSED")


class Roles:
    """The columns that the user named, as the table spells them."""

    def __init__(self, table: pd.DataFrame, single: Iterable[Any], several: Iterable[Any]) -> None:
        def find(names: Any) -> list[Any]:
            one = not pd.api.types.is_list_like(names) or (type(names) is tuple and names in table)
            named = [name for name in ([names] if one else names) if name is not None]
            return list(dict.fromkeys(find_column(table.columns, name) for name in named))

        if (twins := table.columns[table.columns.duplicated()]).size:
            raise ValueError(f"Two columns are called {quoted(twins[0])}. Rename one.")
        self.target, self.prediction, self.unit = (next(iter(find([n])), None) for n in single)
        self.groups, self.features, self.drop, self.numbers, self.categories = map(find, several)
        self.wanted: list[Any] = []  # what the user's model asks for
        others = {"group": self.groups, "feature": self.features, "unit": [self.unit]}
        for role, names in (others | {"prediction": [self.prediction]}).items():
            if self.target in names:
                raise ValueError(f"{quoted(self.target)} is both target and {role}. Pick another.")


class Reader:
    def __init__(self, table: pd.DataFrame, roles: Roles) -> None:
        self.file, self.file_notes = table.attrs.get("file"), list(table.attrs.get("notes", ()))
        self.table, self.roles = pd.DataFrame(table, copy=False), roles
        self.notes: dict[Note, dict[Any, Any]] = defaultdict(dict)  # by column, with a detail
        for name, column in table.items():
            if column.dtype == object and not all(isinstance(c, Hashable) for c in column[:500]):
                self.table[name] = column.map(str, na_action="ignore")

    def amounts(self, name: Any, strict: bool = False) -> Array | None:
        """The column as floats, unless it holds categories. `strict` refuses stray words."""
        column, told = self.table[name], name in self.roles.numbers
        if not told and (name in self.roles.categories or column.dtype == "category"):
            return None
        if column.dtype.kind not in "iuf" and any(map(is_number, columns.sample(column)[::8])):
            column = self._typed(column.astype(object).map(str, na_action="ignore"), strict)
        if column.dtype.kind not in "iuf":
            if told:
                raise ValueError(f"{quoted(name)} holds text, so it cannot be among the numbers.")
            return None
        values = column.to_numpy(dtype=float, na_value=np.nan)
        codes = [] if told else columns.missing_codes(values)
        if (unreal := np.isin(values, codes) | (abs(values) > LARGEST)).any():
            self.notes[Note.MISSING][name] = [*map(in_full, np.unique(values[unreal]))]
        return np.where(unreal, np.nan, values)

    def _typed(self, cells: pd.Series, strict: bool) -> pd.Series:
        words = [c for c in cells.dropna().unique() if not (is_gap(s := c.strip()) or is_number(s))]
        stray, most = cells.isin(words), 0.01 if any(map(LETTERED_CODE.fullmatch, words)) else 0.2
        if words and (cells.nunique() < len(words) + 8 or stray.sum() > most * cells.count()):
            return cells
        if words and strict:
            row = f"data row {stray.argmax() + 1:,} says {quoted(words[0])}"
            raise ValueError(f"{quoted(cells.name)} holds numbers, but {row}. Mend or empty it.")
        if words:
            self.notes[Note.WORDS][cells.name] = [f"{stray.sum():,} like {quoted(words[0])}"]
        return typed(cells.mask(stray), self.file_notes, likely=".")

    def tamed(self, name: Any, values: Array) -> Array:
        """Pull in the values so far out that they alone would steer a fit."""
        if len(distinct := np.unique(values[~np.isnan(values)])) <= FEW_VALUES:
            return values
        low, high = distinct[[1 + len(distinct) // 100, -2 - len(distinct) // 100]]
        if (wild := abs(values - (low + high) / 2) > 3.5 * (high - low)).any():
            self.notes[Note.WILD][name] = [in_full(values[wild][0])]
        return np.clip(values, np.nanmin(values[~wild]), np.nanmax(values[~wild]))

    def is_code(self, name: Any, values: Array) -> bool:
        """Whether these numbers name things, such as states, and do not measure them."""
        hinted = named_like(name, columns.CODE) and not named_like(name, columns.AMOUNT)
        return hinted and name not in self.roles.numbers and columns.is_whole(values)

    def feature(self, name: Any, chosen: bool) -> Column | str:
        """The feature, or why it is left out. A `chosen` number is never an identifier."""
        if columns.holds_dates(column := self.table[name]):
            return "it holds dates or times; make a number of it, such as the year, to use it"
        if (distinct := column.nunique()) + column.hasnans < 2:
            return "it is constant" if distinct else "it is empty"
        if (values := self.amounts(name)) is not None:
            known, chosen = values[~np.isnan(values)], chosen or name in self.roles.numbers
            if not chosen and columns.numbers_the_rows(str(name), known):
                return "it is an identifier"
            if not (self.is_code(name, values) and 2 < distinct <= len(known) / 5):
                return Column(name, self.tamed(name, values))
            self.notes[Note.CODES][name] = ()
        if distinct > min(len(column) - 1, max(FEW_VALUES, column.count() / 2)):
            return "it is an identifier or free text: few of its values repeat"
        return columns.as_categories(column)

    def grouping(self, name: Any) -> Column:
        column, numbers = self.table[name], self.amounts(name)
        if numbers is not None and (column := pd.Series(numbers, name=name)).nunique() > FEW_VALUES:
            # Bands of codes would hide gaps, so whole numbers stay apart where the rows allow it.
            amount = name in self.roles.numbers or named_like(name, columns.AMOUNT)
            amount |= column.nunique() > min(MOST_CATEGORIES, len(numbers) / 20)
            if (amount or not columns.is_whole(numbers)) and not self.is_code(name, numbers):
                self.notes[Note.BANDED][name] = ()
                return columns.as_quarters(name, numbers)
        if (count := column.nunique()) <= 20 * MOST_CATEGORIES:  # else too slow to merge spellings
            count = len((groups := columns.as_categories(column)).labels)
        if not 2 <= count <= MOST_CATEGORIES:
            many = f"has {count:,} values, and the limit is {MOST_CATEGORIES} groups"
            why = "is the same in every row" if count < 2 else many
            raise ValueError(f"{quoted(name)} {why}. Regroup it, or pick another group column.")
        return groups
