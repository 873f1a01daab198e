"""The threshold lab of an audit report, and lesson 09's upload button."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from biaslab import plots
from biaslab.diagnostics import wilson
from biaslab.labs import Grip, Lab, Slider
from biaslab.labs.upload import Upload, brief_errors
from biaslab.models.inputs import Array
from biaslab.plots.audit import name_rows, wrapped
from biaslab.plots.curves import strokes
from biaslab.text import name_key, percent, quoted, suggestion

__all__ = ["Upload", "brief_errors", "threshold_lab"]

STEPS, SHIFTS = 50, 18  # across the scores; to either side of the threshold
RATES = ("false negative rate", "false positive rate")


def threshold_lab(
    scores: Array,
    y: Array,
    codes: Array,
    names: Sequence[str],
    worth: Array,
    group: Any,
    start: float,
) -> Lab:
    """Error rates by group, where a row is told yes if its score is above the threshold.

    `worth` is how many independent rows each group's true yeses, and its true noes, amount to.
    """
    chosen, rows = _chosen_group(codes, names, group), np.arange(len(names))
    dial = _threshold_slider(scores, start)
    # told_no[group, truth, step] counts the rows whose score is at most that step's threshold.
    places = len(dial.values) + 1
    cells = (2 * codes + y.astype(int)) * places + np.searchsorted(dial.values, scores)
    counts = np.bincount(cells, minlength=len(names) * 2 * places)
    told_no = counts.reshape(len(names), 2, -1).cumsum(axis=2)
    among = told_no[..., -1].T[::-1]  # true yeses and true noes
    heights = rows + np.array([[-0.15], [0.15]])

    def mistakes(threshold: float, shift: float) -> Array:
        at = np.where(rows == chosen, dial.index(threshold + shift), dial.index(threshold))
        return np.array([told_no[rows, 1, at], among[1] - told_no[rows, 0, at]])

    def backdrop(ax: Axes) -> None:
        name_rows(ax, wrapped(names, 12, 2)).set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
        ax.set(xlabel="rate, with its 95% interval", xticks=[0, 0.5, 1])
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.grid(False, axis="y")
        for kind, row in np.argwhere(among == 0):
            colour = plots.SERIES[kind]["color"]
            plots.note(ax, 0.02, heights[kind, row], "undefined", ha="left", color=colour)

    def draw(ax: Axes, threshold: float, shift: float = 0) -> str:
        wrong = mistakes(threshold, shift)
        counted = wrong / np.maximum(among, 1) * worth  # in this order, never above `worth`
        for kind, (value, low, high) in enumerate(map(wilson, counted, worth)):
            look, ends = plots.SERIES[kind], np.column_stack([low, high])
            whiskers = strokes(ends, np.column_stack([heights[kind]] * 2))
            ax.plot(*whiskers, color=look["color"], linewidth=2, alpha=0.6)
            dots = {**look, "markersize": 8, "clip_on": False}
            plots.points(value, heights[kind], RATES[kind], dots, ax)

        def rates(part: Array) -> list[str]:
            shares = wilson(wrong[:, part].sum(axis=1), among[:, part].sum(axis=1))[0]
            return [percent(share) for share in shares]

        mine, overall = rates(rows == chosen), percent(wrong.sum() / len(y), 1)
        if len(names) == 1:
            return (
                f"False negatives {mine[0]}, false positives {mine[1]}. Wrong overall: {overall}."
            )
        rest, own = rates(rows != chosen), dial.names[dial.index(threshold + shift)]
        return (
            f"At {own}, {quoted(names[chosen], 24)} has {mine[0]} false negatives and "
            f"{mine[1]} false positives; the rest have {rest[0]} and {rest[1]}. "
            f"Wrong overall: {overall}."
        )

    def missed(threshold: float, shift: float = 0) -> tuple[float, float]:
        return int(mistakes(threshold, shift)[0, chosen]) / int(among[0, chosen]), chosen - 0.15

    controls: dict[str, Any] = {"threshold": dial}
    if len(names) > 1:
        reach = min(SHIFTS, len(dial.values) // 2) * dial.step
        label = f"Shift for {quoted(names[chosen], 16)}"
        controls["shift"] = Slider(label, -reach, reach, dial.step, value=0)
    return Lab(
        draw,
        backdrop=backdrop,
        grips=Grip(missed, list(controls)[-1]),
        title="Move the threshold",
        panel_height=1.7 + max(1.2, 0.4 * len(names)),
        **controls,
    )


def _threshold_slider(scores: Array, start: float) -> Slider:
    """Round steps across the scores, one of which is `start`."""
    low, high = min(scores.min(), start), max(scores.max(), start)
    low, high = (0, 1) if 0 <= low <= high <= 1 else (low, high)
    ticks = MaxNLocator(STEPS, steps=[1, 2, 5, 10]).tick_values(low, high)
    step = float(f"{ticks[1] - ticks[0]:.1g}")
    if not (scores % 1).any():
        step = max(1, round(step))
    below, above = np.floor(np.round(np.array([start - low, high - start]) / step, 6)).tolist()
    return Slider("Threshold", start - below * step, start + max(1, above) * step, step, start)


def _chosen_group(codes: Array, names: Sequence[str], group: Any) -> int:
    """The group asked for, or else the smallest that has enough rows to be worth moving."""
    if group is None:
        sizes = np.bincount(codes)
        return int(np.argmin(np.where(sizes >= min(100, sizes.max()), sizes, np.inf)))
    keys = [name_key(name) for name in names]
    if name_key(group) not in keys:
        raise ValueError(f"There is no group {quoted(group)}. {suggestion(group, names, 'groups')}")
    return keys.index(name_key(group))
