"""Good manners for widgets: they leave other cells alone, and die with their cell's output."""

from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from biaslab.view.saving import OURS, WIDGET_VIEW

Closer = Callable[[], None]

# For each cell: the run that made its output, and how to close the widgets in it.
_outputs: dict[str, tuple[str, list[Closer]]] = {}


def family(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """The widget with its children, and the layout and style widgets that each owns."""
    for child in getattr(widget, "children", ()):
        yield from family(child)
    yield from (getattr(widget, part) for part in ("layout", "style") if hasattr(widget, part))
    yield widget


def close_family(widget: ipywidgets.Widget) -> None:
    for member in list(family(widget)):
        member.close()


def keep_quiet(widget: ipywidgets.Widget) -> None:
    """Take messages from the browser without firing IPython's end-of-cell event.

    matplotlib answers that event by showing and closing every open figure, even one that a
    running cell has not finished.
    """
    for member in family(widget):
        member.comm.handle_msg = member._handle_msg


def cell_request() -> dict[str, Any]:
    """The kernel's message for the cell that is running. Empty if none is."""
    request: dict[str, Any] = getattr(get_ipython(), "get_parent", dict)()
    return request if "code" in request.get("content", {}) else {}


def close_with_cell(close: Closer) -> None:
    """Call `close` once every cell that registered it has been run again or deleted."""
    if not (request := cell_request()):
        return
    metadata = request.get("metadata", {})
    cell, run = metadata.get("cellId", request["content"]["code"]), request["header"]["msg_id"]
    gone = [*metadata.get("deletedCells", [])]
    if cell in _outputs and _outputs[cell][0] != run:
        gone.append(cell)
    released = [closer for each in gone for closer in _outputs.pop(each, ("", []))[1]]
    _outputs.setdefault(cell, (run, []))[1].append(close)
    for closer in released:
        if not any(closer in closers for _, closers in _outputs.values()):
            closer()


def view_of(widget: ipywidgets.Widget, fallback: str) -> dict[str, Any]:
    """A display bundle whose plain text is the same on every run, and all that a save keeps."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id, OURS: True}
    return {WIDGET_VIEW: view, "text/plain": fallback}
