"""Check: give every column its role. Later steps look at no raw cell."""

from typing import Any

import numpy as np
import pandas as pd

from biaslab.audit import units
from biaslab.audit.columns import MOST_CATEGORIES, Column
from biaslab.audit.reader import Note, Reader, Roles
from biaslab.audit.target import Target, read_prediction
from biaslab.text import quoted

FEWEST_ROWS, MOST_ROWS, MOST_FEATURES = 10, 2_000_000, 1_000


class Dataset(Reader):
    """The usable rows. `y` is the target: its numbers, or 1 for yes and 0 for no."""

    def __init__(
        self, table: pd.DataFrame, roles: Roles, positive: Any, threshold: Any, seed: int
    ) -> None:
        _require_rows(len(table))
        super().__init__(table, roles)
        self.target, self.seed = Target(self, positive), seed
        self.classifies = self.target.positive is not None
        given, self.threshold = read_prediction(self, self.target, threshold)
        usable = np.ones(len(table), dtype=bool)
        for name, values in [(roles.target, self.target.values), (roles.prediction, given)]:
            if values is not None and (unknown := np.flatnonzero(np.isnan(values) & usable)).size:
                self.notes[Note.NO_VALUE][name], usable[unknown] = unknown + 1, False
        self.table = self.table if usable.all() else self.table[usable]
        self.y, self.given = self.target.values[usable], None if given is None else given[usable]
        _require_rows(len(self.y))
        if self.classifies and min(self.y.sum(), (1 - self.y).sum()) < 2:
            raise ValueError(f"One class of {quoted(roles.target)} has a single row or none.")
        self.tame_y = self.tamed(roles.target, self.y)  # what all models are graded on

        groups = list(map(self.grouping, roles.groups))
        self.group = groups[0] if groups else None
        everyone = Column("", np.zeros(len(self.y), int), ["all rows"])
        self.groupings = groups + self._crossing(groups) or [everyone]
        people = units.people(self.table, roles, groups)
        self.features, self.left_out = self._features(people and people.column)
        known = [*self.features, *groups, *([] if self.given is None else [Column("", self.given)])]
        tied = people or units.copies(known, self.y)
        self.units = tied or units.blocks(self.table.drop(columns=[roles.target]), known, self.y)
        self.order = self.units.shuffled(seed)

    def _features(self, unit: Any) -> tuple[list[Column], dict[str, str]]:
        """Those that are used, and why each other column is not."""
        roles, chosen = self.roles, dict.fromkeys([*self.roles.features, *self.roles.wanted])
        names = [name for name in self.table if name not in (roles.target, roles.prediction)]
        why = dict.fromkeys(names if roles.features else [], "it is not among the chosen features")
        why |= dict.fromkeys(roles.groups, "it is the group (name it among the features to use it)")
        why[unit] = "it is an identifier"
        why = {name: reason for name, reason in why.items() if name in names and name not in chosen}
        why |= {name: "you asked to drop it" for name in roles.drop if name in names}
        names = [name for name in (chosen if roles.features else names) if name not in why]
        if len(names) > MOST_FEATURES:
            raise ValueError(f"There are over {MOST_FEATURES:,} features. Choose with features=...")
        read = {name: self.feature(name, name in chosen or len(names) == 1) for name in names}
        why |= {name: each for name, each in read.items() if isinstance(each, str)}
        kept = [each for each in read.values() if isinstance(each, Column)]
        if not (kept or roles.wanted or (self.group and not roles.features)) and self.given is None:
            lost = "".join(f" {quoted(name)}: {why[name]}." for name in list(why)[:4])
            raise ValueError(f"No column is left to predict from.{lost}")
        return kept, {str(name): reason for name, reason in why.items()}

    def _crossing(self, groups: list[Column]) -> list[Column]:
        if len(groups) < 2:
            return []
        name, places = " & ".join(g.name for g in groups), [group.values for group in groups]
        cells = np.ravel_multi_index(places, [len(group.labels) for group in groups])
        _, firsts, codes = np.unique(cells, return_index=True, return_inverse=True)
        if len(firsts) > MOST_CATEGORIES:
            self.notes[Note.UNCROSSED][name] = len(firsts)
            return []
        labels = [" & ".join(g.labels[g.values[row]] for g in groups) for row in firsts]
        return [Column(name, codes, labels)]


def _require_rows(count: int) -> None:
    if not FEWEST_ROWS <= count <= MOST_ROWS:
        raise ValueError(f"There are {count:,} usable rows. An audit takes 10 to {MOST_ROWS:,}.")
