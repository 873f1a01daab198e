"""A learner's work on a case. The record holds the only copy, so no re-run can undo it."""

from collections.abc import Callable
from functools import reduce

from biaslab import record
from biaslab.clinic.dealing import series
from biaslab.clinic.marks import STEPS, Standing, Step
from biaslab.clinic.mystery import make_mystery, seed_text
from biaslab.record import Entry, Kind
from biaslab.record.format import Fields
from biaslab.record.store import Tell

TOPIC = "clinic"
WORKED_CASE = "6"  # the lesson itself solves this one, at every Run All


class Casework:
    """With no seed, it follows the learner's series, and `number` is their place in it."""

    def __init__(self, seed: int | str | None) -> None:
        self.watchers: list[Callable[[], None]] = []
        self._open(*(_place_in_series() if seed is None else (None, seed)))

    def _open(self, number: int | None, seed: int | str) -> None:
        self.number, self.seed, self.mystery = number, seed, make_mystery(seed)
        self.is_recorded = seed_text(seed) != WORKED_CASE
        if self.is_recorded:
            self._entry = Entry(TOPIC, Kind.CASES, seed_text(seed))
        else:  # an entry with no name, which lasts as long as this object
            self._entry = Entry.of_variable(self, Kind.CASES)

    def steps(self, tell: Tell = print) -> list[Step]:
        return _known(_listed(self._entry.read(tell)))

    def standing(self, steps: list[Step]) -> Standing:
        return reduce(Standing.after, steps, Standing.at_first(self.mystery.cause))

    def take(self, step: Step, tell: Tell = print) -> Standing:
        def add(old: Fields) -> Fields:
            steps = list(dict.fromkeys([*_listed(old), str(step)]))
            return {"steps": steps, **self.standing(_known(steps)).fields()}

        fields = self._entry.update(add, tell)
        self._announce()
        return self.standing(_known(fields["steps"]))

    def note_cell(self, digest: str) -> None:
        """Remember a notebook cell that was typed for this case."""
        self._entry.update(lambda old: {"cells": sorted({*_listed(old, "cells"), digest})}, print)

    def move_on(self, tell: Tell = print) -> None:
        """Go to the next case of the series, if this one is closed."""
        if self.standing(self.steps(tell)).ending:
            self._entry.update(lambda old: {"moved_on": True}, tell)
            self._open(*_place_in_series())
        self._announce()

    def _announce(self) -> None:
        for watcher in self.watchers:
            watcher()


def _place_in_series() -> tuple[int, str]:
    cases = record.current().entries(TOPIC, Kind.CASES)
    return next(
        (number, seed)
        for number, seed in enumerate(series(), 1)
        if not cases.get(seed, {}).get("moved_on")
    )


def served_another_case(digest: str, seed: int | str) -> bool:
    cases = record.current().entries(TOPIC, Kind.CASES)
    return any(digest in _listed(cases[each], "cells") for each in cases if each != seed_text(seed))


def _listed(fields: Fields, name: str = "steps") -> list[str]:
    items = fields.get(name)
    return list(dict.fromkeys(map(str, items))) if isinstance(items, list) else []


def _known(steps: list[str]) -> list[Step]:
    """A later release may know more steps. They stay on record, and count for nothing here."""
    return [STEPS[step] for step in steps if step in STEPS]
