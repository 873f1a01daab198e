"""The pictures of an audit report. They are narrow enough for a phone, and never use pyplot."""

import textwrap
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from markupsafe import escape
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from biaslab.diagnostics import LearningCurve
from biaslab.plots import lettering
from biaslab.plots.errors import learning_curve
from biaslab.plots.output import figure_of
from biaslab.plots.rates import Interval, intervals
from biaslab.plots.style import GREEN, GREY, REFERENCE, SERIES, detached
from biaslab.plots.svg import ID_PREFIX, to_svg
from biaslab.text import shortened

WIDTH = 4.2  # inches
MAGNITUDES = [(1e12, " tn"), (1e9, " bn"), (1e6, " M"), (1, "")]
FEWEST_IN_BAND = 5


def wrapped(names: Sequence[str], room: int, lines: int) -> list[str]:
    """Names in lines of about `room` Latin letters. Those that would look alike are numbered."""
    labels = []
    for name in names:
        wide = any(unicodedata.east_asian_width(letter) in "WF" for letter in name)
        width = room // (1 + wide)
        tries = (
            textwrap.wrap(shortened(name, most), width) for most in range(width * lines, 2, -1)
        )
        labels.append("\n".join(next(each for each in tries if len(each) <= lines)))
    return [f"{at}. " * (labels.count(each) > 1) + each for at, each in enumerate(labels, 1)]


def name_rows(ax: Axes, labels: Sequence[str]) -> Axes:
    ax.set_yticks(range(len(labels)), labels, parse_math=False, fontfamily=lettering.fonts())
    return ax


def tick(value: float, _: object = None) -> str:
    """Never 1e6 in a corner of the axis."""
    size, name = next((each for each in MAGNITUDES if abs(value) >= each[0]), MAGNITUDES[-1])
    return "undefined" if np.isnan(value) else f"{value / size:z,.9g}{name}".replace("-", "−")


def as_svg(ax: Axes, description: str, id_prefix: str) -> str:
    """The browser draws the text, as it has fonts that matplotlib lacks."""
    width, height = (72 * (page := figure_of(ax)).get_size_inches()).round(1)
    with lettering.any_letters():
        page.draw_without_rendering()
        page.set_layout_engine("none")
        inside = to_svg([page], width, height).replace(ID_PREFIX, id_prefix)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}pt" viewBox="0 0 {width} {height}" aria-label="{escape(description)}" '
        f'role="img" font-family="DejaVu Sans, Verdana, sans-serif">{inside}</svg>'
    )


def _key_below(ax: Axes, columns: int, labels: Sequence[str] = ()) -> Axes:
    """Centred on the page, as long names shift the axes."""
    handles, own = ax.get_legend_handles_labels()
    if (key := ax.get_legend()) is not None:
        key.remove()
    if not columns:
        return ax
    look = {"frameon": False, "fontsize": 10, "columnspacing": 1, "handletextpad": 0.4}
    key = ax.figure.legend(
        handles, labels or own, loc="outside lower center", ncols=columns, **look
    )
    for text in key.get_texts():
        text.set(parse_math=False, fontfamily=lettering.fonts())
    return ax


def by_group(
    names: Sequence[str], series: Mapping[str, Interval], label: str, percent: bool
) -> Axes:
    """A row for each group, with a dot and an interval for each series."""
    names = wrapped(names, 17, 3 if len(names) < 25 else 1)
    row = max(0.16 + 0.11 * len(series), 0.1 + 0.18 * max(name.count("\n") + 1 for name in names))
    ax = detached(WIDTH, 0.8 + 0.4 * (len(series) > 1) + len(names) * row)
    intervals([""] * len(names), series, ax)
    name_rows(ax, names)
    ax.set_xlabel(wrapped([label], 26, 1)[0], parse_math=False, fontfamily=lettering.fonts())
    ax.xaxis.set_major_locator(MaxNLocator(4 if percent else 3, steps=[1, 2, 2.5, 5, 10]))
    ax.xaxis.set_major_formatter((lambda share, _: f"{tick(100 * share)}%") if percent else tick)
    if percent:
        ax.set_xlim(0, min(1, max(0.001, ax.get_xlim()[1])))
    elif ax.get_xlim()[0] < 0 < ax.get_xlim()[1]:
        ax.axvline(0, color=GREY, linewidth=0.8, zorder=1)
    return _key_below(ax, 2 * (len(series) > 1))


def learning(curve: LearningCurve, baseline: float, flexible: float) -> Axes:
    """The learning curve, with a level line for the held-out error of each other model."""
    ax = learning_curve(curve, detached(WIDTH, 3.6))
    ax.axhline(baseline, label="baseline", **REFERENCE)
    ax.axhline(flexible, label="flexible", color=GREEN, linewidth=1.6, linestyle="-.")
    # Wild errors on the smallest training sets must not flatten the rest.
    held_out = curve.validation_error.mean(axis=1)
    settled = max(held_out[-1], baseline, flexible)
    ax.set_ylim(0, 1.12 * float(np.clip(held_out.max(), settled, 2 * settled)))
    ax.yaxis.set_major_formatter(tick)
    ax.set_xticks(curve.sizes[:: -2 if len(curve.sizes) > 3 else -1])
    return _key_below(ax, 2, ["training error", "held-out error", "baseline", "flexible"])


def calibration(names: Sequence[str], bands: pd.DataFrame, probabilities: bool) -> Axes:
    """`bands` holds each group's rows of `report.calibration` in turn."""
    labels = wrapped(names, 40, 2)
    columns = 2 if max(map(len, labels)) < 19 else 1
    ax = detached(WIDTH, 3.1 + 0.3 * len(names) / columns)
    curves = bands.to_numpy().reshape(len(names), -1, bands.shape[1]).swapaxes(1, 2)
    for (score, n, share, low, high), look in zip(curves, SERIES, strict=False):
        seen = n >= FEWEST_IN_BAND
        ax.plot(score[seen], share[seen], label="group", markersize=5, **look)
        ax.vlines(score[seen], low[seen], high[seen], color=look["color"], alpha=0.35)
    if probabilities:
        ax.axline((0, 0), slope=1, label="ideal", **REFERENCE)
    ax.set(xlabel="score", ylabel="share of true yeses", ylim=(0, min(1, ax.get_ylim()[1])))
    ax.xaxis.set_major_formatter(tick)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return _key_below(ax, columns, labels + ["share = score"] * probabilities)
