"""How a cell's output is boxed for a page or a slide."""

import nbformat
from bs4 import BeautifulSoup

from biaslab.site.outputs import Outputs

IMAGE = '<img src="data:image/svg+xml;base64,PHN2Zy8+" alt="a curve">'


def test_only_a_picture_that_follows_the_words_gets_its_own_box(tmp_path):
    def boxes(html):
        output = nbformat.v4.new_output("display_data", {"text/html": f"<div>{html}</div>"})
        page = BeautifulSoup(Outputs(tmp_path, set(), tmp_path).html(output), "html.parser")
        return [(box["class"][0], len(box.select("img"))) for box in page.children]

    assert boxes(f"<p>Words</p>{IMAGE}") == [("rich", 0), ("picture", 1)]
    assert boxes(f"{IMAGE}<p>Words</p>") == [("rich", 1)]
