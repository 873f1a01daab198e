"""A case as the learner meets it: order evidence, try remedies, name the cause."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any, Self

from biaslab.clinic import replies
from biaslab.clinic.casework import Casework
from biaslab.clinic.causes import CAUSES
from biaslab.clinic.desk import Desk
from biaslab.clinic.leftovers import HELD_BACK, Leftovers
from biaslab.clinic.marks import CHOICES, REVEAL, Act, Standing, Step
from biaslab.clinic.mystery import Mystery
from biaslab.clinic.report import Report
from biaslab.exercises.engine.feedback import NOT_ATTEMPTED, Feedback

OTHER_NAMES = {
    "no bias": "no b",
    "add bias": "add b",
    "underfitting": "too simple a model",
    "overfitting": "too little data",
    "selection bias": "biased sampling",
    "sampling bias": "biased sampling",
    "label bias": "biased labels",
    "relabeled rows": "relabelled rows",
}


class Case:
    """A model that performs badly, for one hidden cause. Your work on it goes on your record.

    The same seed, a number or any text, always gives the same case. With none, you get your
    current case in a series, until you move on with `next()` or the desk's button.
    """

    def __init__(self, seed: int | str | None = None) -> None:
        self._work = Casework(seed)
        self._leftovers = Leftovers(self._work)

    @property
    def seed(self) -> int | str:
        return self._work.seed

    @property
    def error(self) -> float:
        """The model's RMSE in use."""
        return self._mystery.patient.error

    @property
    def limit(self) -> float:
        """The most error that the model's owners accept."""
        return self._mystery.patient.world.limit

    target = limit  # its name in 0.1.0

    @property
    def size(self) -> int:
        """The number of rows in the model's table."""
        return self._mystery.patient.world.size

    def order(self, evidence: str) -> Report:
        """One of the names in `clinic.EVIDENCE`. Evidence costs no marks."""
        step = _step(Act.ORDER, evidence, "evidence")
        self._work.take(step)
        return self._mystery.evidence[step.name]

    def try_remedy(self, remedy: str) -> Report | Feedback:
        """One of the names in `clinic.REMEDIES`. Each starts from the untreated model."""
        step = _step(Act.TREAT, remedy, "remedy")
        if not self._leftovers.admit(step):
            return HELD_BACK
        self._work.take(step)
        return self._mystery.outcomes[step.name]

    def diagnose(self, cause: Any = ...) -> Feedback:
        """One of the names in `clinic.CAUSES`. The first right answer settles the mark."""
        if cause is ...:
            return Feedback(NOT_ATTEMPTED, f"Name the cause in quotes: {_options(CAUSES)}.")
        step = _step(Act.DIAGNOSE, cause, "cause")
        if not self._leftovers.admit(step):
            return HELD_BACK
        standing = self._work.take(step)
        objection = replies.finding(self._mystery, step)
        return self._conclusion(standing, named=True) if objection is None else objection

    def reveal(self) -> Feedback:
        """The answer and the reasoning. An open case then earns no mark."""
        if not self._leftovers.admit(REVEAL):
            return HELD_BACK
        return self._conclusion(self._work.take(REVEAL), named=False)

    def next(self) -> Self:
        """Become the next case of your series. A case stays until it is solved or revealed."""
        if self._work.number is None:
            raise ValueError("A seed gives one case. For a series of them, use `clinic.Case()`.")
        self._work.move_on()
        return self

    def desk(self) -> Desk:
        """Buttons for all of the above. Leave it as the last line of a cell."""
        return Desk(self._work)

    @property
    def _mystery(self) -> Mystery:
        return self._work.mystery

    def _conclusion(self, standing: Standing, named: bool) -> Feedback:
        how = "For another case, call this one's `next()`." if self._work.number else ""
        return replace(replies.conclusion(self._mystery, standing, named), how=how)

    def _intake(self) -> Feedback:
        return replies.intake(self._mystery, self.seed, self._work.number)

    def __repr__(self) -> str:
        return repr(self._intake())

    def _repr_html_(self) -> str:
        return self._intake()._repr_html_()


def _step(act: Act, given: object, kind: str) -> Step:
    return Step(act, _choose(given, CHOICES[act], kind))


def _options(names: Iterable[str]) -> str:
    *first, last = (f'"{name}"' for name in names)
    return f"{', '.join(first)} or {last}"


def _choose(given: object, names: Collection[str], kind: str) -> str:
    """The one name that holds all the given words, so that "too simple" or "labels" will do."""
    text = " ".join(re.findall(r"[^\W_]+", str(given).casefold()))
    words = set(OTHER_NAMES.get(text, text).split())
    matches = [name for name in names if words - {"a"} and words <= set(name.split())]
    if len(matches) != 1:
        raise ValueError(f"{given!r} is not clear. For the {kind}, choose {_options(names)}.")
    return matches[0]
