"""Check: what a column's name and cells say of it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from biaslab.diagnostics.labels import label_key
from biaslab.models.inputs import Array
from biaslab.tables.numbers import BLANKS, is_gap

MISSING = "(missing)"
NO_LABEL = {*BLANKS, MISSING}
FEW_VALUES, MOST_CATEGORIES = 12, 60
DATE = re.compile(r"(\d{1,4}([-/.])\d{1,2}\2\d{1,4}|\d{1,2}[- ][^\W\d]{3,9}[- ]\d{2,4})([ T].*)?")
MISSING_CODE = re.compile(r"-?9+[6-9]?(\.9+)?|-[178]")
BAND = re.compile(r"^(?:(<|≤|under|below|less than|up to)|>|≥|over|above|more than|[(\[])?[= $€£]*")
GRADES = ["very low", "low", "young", "small", "medium", "middle", "large", "old", "high"]

# What the last word of a column's name says of it.
PERSON = "person subject subj patient participant respondent customer user individual student"
IDENTIFIER = f"id uuid guid rownames rowname names index row no nr 编号 {PERSON}"
PLACE = "state region district county zip zipcode postcode fips country city town site"
CODE = f"""code class type kind category species label status school race ethnicity occupation
industry {PLACE} {IDENTIFIER}"""
TIME = "t time date timestamp year yr month week day quarter period"
AMOUNT = f"""age years income wage salary price count number num n score rating total visits hours
children kids size level grade stars amount education {TIME}"""


def named_like(name: object, words: str) -> bool:
    parts = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()) or [""]
    return parts[-1] in words.split() or parts[0] in {"id", "n", "num"} & set(words.split())


class Column:
    """Numbers with NaN for missing; or each row's place among `cells`, where MISSING is last."""

    def __init__(self, name: object, values: Array, cells: Sequence[Any] = ()) -> None:
        self.name, self.values, self.cells = str(name), values, list(cells)
        self.labels = [" ".join(str(cell).split()) for cell in cells]
        self.gaps = values == len(cells) - 1 if MISSING in self.labels else np.isnan(values)


def as_categories(column: pd.Series) -> Column:
    """Spellings that differ in case or spacing are one label, spelled the commonest way."""
    codes, distinct = pd.factorize(column)
    cells = [int(c) if isinstance(c, float) and c.is_integer() else c for c in distinct.tolist()]
    keys, counts = [*map(label_key, cells), ""], np.bincount(codes[codes >= 0])
    shown = {keys[at]: cells[at] for at in counts.argsort(stable=True) if keys[at] not in NO_LABEL}
    order = sorted(shown, key=_natural_order)
    if column.dtype == "category" and column.cat.ordered:
        order.sort(key=lambda key: [*column.cat.categories].index(shown[key]))
    values = (pd.Index(order).get_indexer(pd.Index(keys)) % (len(order) + 1))[codes]
    return Column(column.name, values, [*map(shown.get, order), MISSING][: values.max() + 1])


def as_quarters(name: object, numbers: Array) -> Column:
    distinct = np.unique(numbers[~np.isnan(numbers)])
    quartiles = np.nanquantile(numbers, [0.25, 0.5, 0.75], method="lower")
    tops = np.unique([*np.minimum(quartiles, distinct[-2]), distinct[-1]])
    bands = np.split(distinct, np.searchsorted(distinct, tops[:-1], "right"))
    labels = [" to ".join(dict.fromkeys(f"{end:.10g}" for end in band[[0, -1]])) for band in bands]
    codes = np.searchsorted(tops, numbers)  # NaN sorts last
    return Column(name, codes, [*labels, MISSING][: codes.max() + 1])


def _natural_order(key: str) -> tuple[Any, ...]:
    """District 2 before district 10, under 18 before 18–25, and low before high."""
    _, below, rest = BAND.split(key, maxsplit=1)
    parts = re.split(r"((?:^-)?\d+(?:\.\d+)?)", re.sub(r"(?<=\d),(?=\d{3})", "", rest))
    pieces = [float(part) if at % 2 else part for at, part in enumerate(parts)]
    return GRADES.index(key) if key in GRADES else len(GRADES), pieces[:2], not below, pieces


def sample(column: pd.Series) -> list[str]:
    cells = column.dropna().iloc[:: max(1, column.count() // 200)]
    return [text for cell in cells if not is_gap(text := str(cell).strip())]


def holds_dates(column: pd.Series) -> bool:
    if column.dtype.kind in "mMbiuf" or isinstance(column.dtype, pd.PeriodDtype):
        return column.dtype.kind not in "biuf"
    return bool(cells := sample(column)) and all(map(DATE.fullmatch, cells))


def is_whole(values: Array) -> bool:
    return np.array_equal(values, np.round(values), equal_nan=True)


def missing_codes(values: Array) -> list[float]:
    """Values such as 999 and −9, where they lie far from all the others."""
    distinct = np.unique(values[~np.isnan(values)])
    ends = [end for end in (*distinct[:3], *distinct[-3:]) if MISSING_CODE.fullmatch(f"{end:.12g}")]
    if (rest := distinct[~np.isin(distinct, ends)]).size < 2:
        return []
    far = [end for end in ends if max(rest[0] - end, end - rest[-1]) > rest[-1] - rest[0]]
    negative = [end for end in ends if end < -1 and rest[0] >= 0 and len(rest) > FEW_VALUES]
    return [end for end in far if abs(end) > 9 or len(rest) == 2] + negative


def numbers_the_rows(name: str, values: Array) -> bool:
    if len(values) < FEW_VALUES or not is_whole(values):
        return False
    if named_like(name, IDENTIFIER) or name.lower().startswith("unnamed"):
        return len(np.unique(values)) > len(values) / 2
    # Dropped rows leave holes in a count, so a few longer steps are allowed.
    steps, unnamed = np.diff(values), name.lower() in ("column_1", "x", "v1", "#", "")
    counts_up = steps.min() > 0 and (unnamed or np.mean(steps == 1) > 0.8)
    return bool(counts_up and not (10 < values[0] < 100 or 1700 <= values[0] <= values[-1] <= 2200))
