"""The page, the notebook display, the threshold lab and the command."""

import base64
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup

from biaslab import datasets
from biaslab.audit import audit
from biaslab.cli import main
from biaslab.cli.audit import as_flags
from biaslab.diagnostics import group_rates
from biaslab.labs.your_own_data import threshold_lab
from tests.audit.planted import simulate
from tests.course import assert_sound, line

NAMES = {"a": "北京市", "b": "<script>$x^$</script>"}


@pytest.fixture(scope="module")
def report():
    table = simulate("plain", classes=True, seed=0, rows=300, shift=1.2)
    table["group"] = table["group"].map(NAMES)
    return audit(table.rename(columns={"y": "<b>$_$"}), "<b>$_$", "group")


def test_names_stay_text_in_the_page_and_its_pictures(report):
    page = BeautifulSoup(report.to_html(), "html.parser")
    assert not page.select("script, b, [src]")
    assert "<b>$_$" in page.h1.text
    pictures = page.select("svg")
    assert len(pictures) == 4
    assert all(picture["aria-label"] for picture in pictures)
    drawn = "".join(text.text for text in pictures[0].select("text"))
    assert all(name in drawn for name in NAMES.values())
    ids = [element["id"] for element in page.select("[id]")]
    assert len(ids) == len(set(ids))


def test_the_page_fits_a_phone_and_asks_for_nothing(report, chromium, tmp_path):
    report.save(tmp_path / "report.html")
    page, asked = chromium.new_page(viewport={"width": 360, "height": 700}), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url := (tmp_path / "report.html").as_uri())
    right_edges = (
        "[...document.querySelectorAll('td, svg')].map(e => e.getBoundingClientRect().right)"
    )
    assert max(page.evaluate(right_edges)) <= 360
    assert asked == [url]


def test_in_a_notebook_pictures_are_images_and_names_stay_text(report):
    shown = BeautifulSoup(report.errors._repr_html_(), "html.parser")
    assert not shown.select("script, svg, h2")
    (image,) = shown.select("img")
    assert "false negative rate" in image["alt"]
    drawn = ElementTree.fromstring(base64.b64decode(image["src"].partition(",")[2]))
    assert all(name in "".join(drawn.itertext()) for name in NAMES.values())


def test_threshold_lab_agrees_with_group_rates(report):
    lab, group = report.threshold_lab("北京市"), report.data.group
    codes, names = group.values, group.labels
    assert_sound(lab)
    assert np.prod([len(dial.values) for dial in lab.dials.values()]) <= 2000
    thresholds = np.where(codes == names.index("北京市"), 0.5, 0.3)
    rates = group_rates(report.data.y, report.scores > thresholds, codes)
    with lab.drawn(threshold=0.3, shift=0.2) as (ax,):
        for name in ["false negative rate", "false positive rate"]:
            assert line(ax, name)[0] == pytest.approx(rates.rate(name.replace(" ", "_")).value)


def test_threshold_lab_draws_where_every_row_is_wrong_and_rows_come_in_units():
    y, worth = np.repeat([0, 1], 5), np.full((2, 1), 3.9)  # 5 × (3.9 ÷ 5) rounds to over 3.9
    lab = threshold_lab(np.linspace(0.1, 0.9, len(y)), y, 0 * y, ["all"], worth, None, 0.5)
    with lab.drawn(threshold=1) as (ax,):
        assert line(ax, "false negative rate")[0] == pytest.approx(1)


def test_threshold_lab_without_groups():
    assert_sound(audit(datasets.load_challenger(), "failed").threshold_lab())
    with pytest.raises(ValueError, match="no threshold"):
        audit(datasets.load_auto(), "mpg").threshold_lab()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = simulate("plain", classes=False, seed=0, rows=200, shift=1.2)
    for name in ["pay.csv", "report.html"]:
        table.round(2).to_csv(name, sep=";", decimal=",", index=False)
    (tmp_path / "link.html").hardlink_to(tmp_path / "pay.csv")
    (tmp_path / "unsure.csv").write_text("x;y\n1.234;5\n")
    (tmp_path / "empty.csv").touch()
    return tmp_path


def test_command_prints_the_summary_and_writes_the_same_report(folder, capsys):
    assert main(["audit", "pay.csv", "--target", "Y", "--group", "group", "--out", "o.html"]) == 0
    expected = audit("pay.csv", "y", "group")
    expected.options = as_flags
    assert repr(expected) in capsys.readouterr().out
    assert (folder / "o.html").read_text(encoding="utf-8") == expected.to_html()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pay.csv --target skil --out o.html", "Did you mean “skill”"),
        ("pay.csv --target town --out o.html", "--positive LABEL"),
        ("unsure.csv --target y --out o.html", '--decimal ","'),
        ("empty.csv --target y --out o.html", "empty"),
        ("gone.csv --target y --out o.html", "no file"),
        ("pay.csv --target y --out ./pay.csv", "overwrite the input"),
        ("pay.csv --target y --out link.html", "overwrite the input"),
        ("report.html --target y", "overwrite the input"),
        ("pay.csv --target y", "is not an audit report"),
        ("pay.csv --target y --out unsure.csv", "ending in .html"),
        ("pay.csv --target y --out o.html --json pay.csv", "overwrite the input"),
        ("pay.csv --target y --out gone/o.html", "no folder"),
    ],
)
def test_command_fails_in_one_line_and_touches_nothing(folder, capsys, words, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(["audit", *words.split()]) == 1
    (said,) = capsys.readouterr().err.splitlines()
    assert message in said
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_command_audits_a_column_by_two_groups_and_writes_json(folder):
    table = simulate(rows=300, shift=1.2).assign(lone=["x"] + ["y"] * 299)
    table.to_csv("made.csv", index=False)
    words = "made.csv --target y --group group --group lone --prediction skill --threshold 0.3"
    assert main(["audit", *words.split(), "--out", "o.html", "--json", "o.json"]) == 0
    saved = json.loads((folder / "o.json").read_text(), parse_constant=pytest.fail)
    assert (saved["file"], saved["verdicts"]["outcome"]) == ("made.csv", "gap")
    assert {row["grouping"] for row in saved["rates"]} == {"group", "lone", "group & lone"}
    told_yes = (table["skill"] > 0.3).groupby(table["group"]).mean()
    assert [row["selection_rate"] for row in saved["rates"][:2]] == pytest.approx([*told_yes])
    (lone,) = (row for row in saved["rates"] if row["group"] == "x")
    assert None in (lone["false_negative_rate"], lone["false_positive_rate"])


@pytest.mark.parametrize("group", [None, "group", ["group", "town"]], ids=str)
@pytest.mark.parametrize("design", ["plain", "few rows", "giveaway"])
def test_the_summary_is_three_to_five_sentences(design, group):
    answer = audit(simulate(design, shift=1), "y", group).summary.answer
    assert 3 <= len(re.findall(r"\.”?(?: |$)", answer)) <= 5


@pytest.mark.parametrize("classes", [False, True])
def test_long_names_and_large_numbers_stay_legible(classes):
    table = simulate(classes=classes, rows=300)
    table["group"] = "Department of " * 4 + table["town"] + " and related affairs" * 3
    table["y"] *= 1 if classes else 1e7
    picture = BeautifulSoup(audit(table, "y", "group").to_html(), "html.parser").svg
    texts = [text.text for text in picture.select("text")]
    assert not re.search(r"\de[+−]?\d", " ".join(texts))
    assert {"1.", "2.", "3."} <= {text[:2] for text in texts}


def test_many_groups_get_their_calibration_as_a_table():
    table = simulate(rows=3000).assign(band=np.arange(3000) % 6)
    table["score"] = table["y"] * 0.1 + 0.3 * (table["band"] == 5) + table["noise"].rank(pct=True)
    report = audit(table, "y", "band", prediction="score", threshold=0.6)
    assert "minus that of all rows with a like score" in repr(report.fairness)


def test_threshold_lab_opens_at_the_threshold_of_any_score():
    table = simulate(rows=300).assign(points=lambda t: (t["skill"] * 2 + 5).round().clip(1, 10))
    report = audit(table, "y", "group", prediction="points", threshold=4)
    with report.threshold_lab().drawn() as (ax,):
        drawn = line(ax, "false negative rate")[0]
    assert drawn == pytest.approx([*report.rates["false_negative_rate"]])
