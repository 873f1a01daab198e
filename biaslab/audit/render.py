"""Word: the report as HTML, and from that as plain text and as notebook outputs."""

import base64
import re
import textwrap
from collections.abc import Callable
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from bs4 import BeautifulSoup, Tag
from markupsafe import escape

from biaslab.audit import groups, judge, predict, reader, units
from biaslab.audit.comparison import Means
from biaslab.plots import audit as pictures
from biaslab.text import listing, number, percent, quoted, shortened

GENERATOR = '<meta name="generator" content="biaslab audit">'
IN_NOTEBOOK = 'class="tex2jax_ignore mathjax_ignore" style="max-width: 52em; overflow-x: auto"'


def _written(figure: Any, write: Callable[[float], str] = number) -> str:
    """A number, or an estimate with its interval."""
    value, *ends = ("∞" if x == np.inf else write(x) for x in np.atleast_1d(figure))
    return f"{value} ({' to '.join(ends)})" if ends and np.isfinite(figure[1]) else value


def _share(figure: Any) -> str:
    return _written(figure, lambda x: percent(x, 3 if 0 < x < 0.001 else 2 if 0 < x < 0.01 else 1))


def _on(figure: Any, scale: Means | float) -> str:
    """To the precision that shows the scale with three digits."""
    if isinstance(scale, Means):
        usual = min(scale.spread, abs(np.nan_to_num(scale.value).mean()) + scale.spread / 3)
        return _share(figure) if scale.shares else _on(figure, usual)
    if -3 <= (digits := 2 - int(np.floor(np.log10(scale or 1)))) < 9:
        return _written(figure, lambda x: number(x, max(0, digits)))
    return _written(figure, lambda x: pictures.tick(round(x, digits)))


def _order(figure: Any, classes: bool) -> str:
    return _written(np.clip(figure, -1, 1), lambda x: number((x + 1) / 2 if classes else x))


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("biaslab.audit", "."), autoescape=True, extensions=["jinja2.ext.do"]
)
templates.globals |= {"V": judge.Verdict, "D": judge.Doubt, "M": groups.Measure, "R": predict.Role}
templates.globals |= {"S": predict.Source, "T": units.Tie, "N": reader.Note, "judge": judge}
templates.filters |= {"q": quoted, "listing": listing, "count": "{:,}".format, "share": _share}
templates.filters |= {"on": _on, "order": _order, "ratio": _written, "shortened": shortened}


def text_of(tag: Any) -> str:
    return "".join(filter(str.isprintable, " ".join(tag.get_text().split())))


def _plain(tag: Tag) -> str:
    if tag.name != "table":
        return textwrap.fill(text_of(tag), 92)
    header, *rows = ([text_of(cell) for cell in row.select("th, td")] for row in tag.select("tr"))
    return pd.DataFrame(rows, columns=header).to_string(index=False)


class Section:
    """A question, its answer in a few sentences, and the evidence."""

    def __init__(self, blocks: list[Tag], drawings: list[tuple[Any, ...]]) -> None:
        self.blocks, self.drawings, self.answer = blocks, drawings, text_of(blocks[1])

    def html(self, block: Tag, inline: bool = True) -> str:
        """Inside <img>, a picture shows even in a notebook that is not trusted."""
        if block.name != "figure":
            return re.sub(r"\s+", " ", str(block))
        (kind, *shown), alt = self.drawings[int(str(block["id"]))], text_of(block)
        svg = pictures.as_svg(getattr(pictures, kind)(*shown), alt, f"p{block['id']}-")
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        image = f'<img src="{source}" alt="{escape(alt)}">'
        return f"<figure>{svg}{block.figcaption}</figure>" if inline else image

    def __repr__(self) -> str:
        return "\n".join(map(_plain, self.blocks))

    def _repr_html_(self) -> str:
        """With no heading, which would enter the lesson's table of contents."""
        html = "".join(self.html(block, inline=False) for block in self.blocks)
        html = re.sub(r"<(/?)h[123]>", r"<\1b>", html)
        return f"<div {IN_NOTEBOOK}>{html}</div>"


def sections(**facts: Any) -> dict[str, Section]:
    """The template lists its pictures in `drawings`. They are drawn only when they are shown."""
    drawings: list[tuple[Any, ...]] = []
    html = templates.get_template("wording.html").render(drawings=drawings, zip=zip, **facts)
    found = BeautifulSoup(html, "html.parser").select("section")
    return {str(each["id"]): Section(each.select(":scope > *"), drawings) for each in found}
