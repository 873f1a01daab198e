"""The result of an audit: its sections, its verdicts and its figures."""

import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from biaslab.audit import render
from biaslab.audit.dataset import Dataset
from biaslab.audit.judge import RATES, Verdicts
from biaslab.audit.measure import Figures
from biaslab.audit.predict import Predictions
from biaslab.labs import Lab
from biaslab.labs.your_own_data import threshold_lab
from biaslab.text import quoted

SECTIONS = ["summary", "used", "skew", "fit", "bias_term", "errors", "fairness", "limits"]
TABLES = ["outcomes", "rates", "ratios", "parity", "calibration"]


def _section(name: str) -> Any:
    return property(lambda report: report._sections[name])


class Report:
    """Shows in full in a notebook, as does each section. `print` gives the summary."""

    summary, used, skew, fit, bias_term, errors, fairness, limits = map(_section, SECTIONS)

    def __init__(self, data: Dataset, made: Predictions, figures: Figures) -> None:
        self.data, self.made, self.figures = data, made, figures
        self.judged = Verdicts(data, made, figures)
        self.scores, self.decisions = made.scores, made.decisions == 1 if data.classifies else None
        tables = map(self._table, TABLES)
        self.outcomes, self.rates, self.ratios, self.parity, self.calibration = tables
        self.title = f"Bias audit of {data.file or quoted(data.target.name)}"
        self.options: Callable[[str], str] = str  # how advice spells an option

    def _table(self, name: str) -> pd.DataFrame:
        frames = {each.column.name: each.tables[name].copy() for each in self.figures.groups}
        return pd.concat(frames, names=["grouping"]) if len(frames) > 1 else frames.popitem()[1]

    @cached_property
    def _sections(self) -> dict[str, render.Section]:
        return render.sections(**vars(self))

    @property
    def _shown(self) -> list[render.Section]:
        apt = self.data.classifies and self.data.group
        return [each for each in self._sections.values() if apt or each is not self.fairness]

    @property
    def verdicts(self) -> dict[str, Any]:
        """The answers in a form for programs."""
        judged, term = self.judged, self.figures.bias_term
        words = {name: getattr(judged, name).verdict for name in ("outcome", "errors", "fit")}
        words |= {"more_data": judged.more_data, "proxy_search": judged.any_proxy}
        words |= {name.replace(" ", "_"): each.verdict for name, each in judged.criteria.items()}
        return {name: verdict and verdict.value for name, verdict in words.items()} | {
            "proxies": judged.named_proxies(*judged.proxies),
            "giveaways": judged.giveaways,
            "bias": float(term.typical.value) if term and not judged.bias_doubt else np.nan,
        }

    def threshold_lab(self, group: Any = None) -> Lab:
        """Move the threshold for everyone, and further for `group` (by default the smallest)."""
        if not (self.data.classifies and self.made.graded):
            raise ValueError("Only scores for two classes have one, so there is no threshold.")
        by = max(self.figures.groups, key=lambda each: str(group) in each.column.labels)
        worth = np.array([by.means[rate].worth() for rate in RATES])
        rows = self.scores, self.data.y, by.column.values
        return threshold_lab(*rows, by.column.labels, worth, group, self.made.cut)

    def to_json(self) -> str:
        """The verdicts and the figures. What is undefined or unbounded is null."""
        about = {"file": self.data.file, "rows": len(self.data.y), "target": self.data.target.name}
        about |= {"positive": self.data.target.positive, "summary": self.summary.answer}
        about |= {"notes": [*map(render.text_of, self.used.blocks[2:])], "verdicts": self.verdicts}
        about |= {name: getattr(self, name).reset_index().to_dict("records") for name in TABLES}
        plain = json.loads(json.dumps(about, default=str), parse_constant=lambda _: None)
        return json.dumps(plain, indent=2)

    def to_html(self) -> str:
        """One self-contained page."""
        body = "\n".join(each.html(block) for each in self._shown for block in each.blocks)
        page = render.templates.get_template("page.html")
        return page.render(title=self.title, generator=render.GENERATOR, body=body)

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"The report is a web page. Give a name ending in .html, not {path}.")
        Path(os.path.expanduser(path)).write_text(self.to_html(), encoding="utf-8")  # noqa: PTH111

    def __repr__(self) -> str:
        short = [s if s is self.used else render.Section(s.blocks[:2], []) for s in self._shown]
        return "\n\n".join(map(repr, short))

    def _ipython_display_(self) -> None:
        for section in self._shown:
            display(section)
            if section is self.errors and self.data.classifies and self.made.graded:
                display(self.threshold_lab())
