"""Run All must not spend marks by trying, on a new case, what was typed for an earlier one."""

import hashlib
from typing import ClassVar, NamedTuple

from biaslab.clinic.casework import Casework, served_another_case
from biaslab.clinic.marks import Step
from biaslab.exercises.engine.feedback import Feedback
from biaslab.view.lifetime import cell_request

HELD_BACK = Feedback(
    "Not tried",
    "You wrote this cell for an earlier case, and it could cost you marks on this one. "
    "If you mean it, run the cell again or use the desk.",
)


class Run(NamedTuple):
    """One run of a notebook cell. The cell is known by a digest of its text."""

    cell: str
    request: str


def current_run() -> Run | None:
    if not (request := cell_request()):
        return None
    digest = hashlib.sha256(request["content"]["code"].encode()).hexdigest()
    return Run(digest[:12], request["header"]["msg_id"])


class Leftovers:
    """Belongs to one `Case` object, which Run All makes afresh."""

    admitted: ClassVar[Run | None] = None  # so that one cell may loop over several cases

    def __init__(self, work: Casework) -> None:
        self._work = work
        self._first_runs: dict[tuple[object, str], Run] = {}

    def admit(self, step: Step) -> bool:
        """Whether to take this step. A cell that served another case must be run twice."""
        run, work = current_run(), self._work
        if run is None or not work.is_recorded:
            return True
        costly = step not in (steps := work.steps()) and not work.standing(steps).ending
        meant = self._first_runs.setdefault((work.seed, run.cell), run) != run
        meant |= run == Leftovers.admitted
        if costly and not meant and served_another_case(run.cell, work.seed):
            return False
        Leftovers.admitted = run
        work.note_cell(run.cell)
        return True
