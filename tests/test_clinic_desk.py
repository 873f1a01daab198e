"""Work on a case lasts, and the desk is the same with a kernel and without."""

import itertools
import json
import random

import ipywidgets
import nbclient
import nbformat
import pytest
from playwright.sync_api import expect

from biaslab import record, view
from biaslab.clinic import CAUSES, Case, answer_key, desk
from biaslab.clinic.casework import Casework
from biaslab.clinic.dealing import series
from biaslab.clinic.marks import STEPS
from biaslab.clinic.predrawn import predraw, standings
from biaslab.record import Kind
from tools import browser

NOISY = "learner 1, week 8"  # its cause is noise


def entries():
    return record.current().entries("clinic", Kind.CASES)


def test_a_later_kernel_cannot_undo_a_step_or_a_mark(tmp_path):
    with record.kept_in(tmp_path):
        Case(NOISY).order("repeat")
        Case(NOISY).try_remedy("more data")
        Case(NOISY).diagnose("no b")
        assert entries()[NOISY]["mark"] is None
    with record.kept_in(tmp_path):
        assert repr(Case(NOISY.upper()).diagnose("noise")).endswith(" 6 of 10")
    with record.kept_in(tmp_path):
        Case(NOISY).try_remedy("add b")
        Case(NOISY).reveal()
        entry = entries()[NOISY]
    assert (entry["mark"], entry["solved"], entry["revealed"]) == (6, True, False)
    assert entry["steps"][:2] == ["evidence: repeat measurements", "remedy: more data"]


def test_a_revealed_case_stays_revealed():
    Case(NOISY).reveal()
    Case(NOISY).diagnose("noise")
    entry = entries()[NOISY]
    assert (entry["mark"], entry["solved"], entry["revealed"]) == (None, False, True)


def test_looking_and_the_worked_case_leave_no_record():
    Case().desk()._ipython_display_()
    Case(6).diagnose("biased labels")
    assert "attempt 1" in repr(Case(6).diagnose("biased sampling"))
    assert entries() == {}


def test_steps_from_a_later_release_are_kept():
    record.Entry("clinic", Kind.CASES, NOISY).update(lambda old: {"steps": ["evidence: x-ray"]})
    assert repr(Case(NOISY).diagnose("noise")).endswith(" 8 of 10")
    assert entries()[NOISY]["steps"] == ["evidence: x-ray", "diagnosis: noise"]


def test_the_series_moves_only_when_asked_and_meets_every_cause(tmp_path):
    seeds = []
    for _ in CAUSES:
        with record.kept_in(tmp_path):
            case = Case()
            seeds.append(case.seed)
            assert case.next().seed == seeds[-1]
            case.reveal()
            assert Case().seed == seeds[-1]
            assert case.next().seed == Case().seed != seeds[-1]
    assert set(answer_key(seeds).cause) == set(CAUSES)
    with pytest.raises(ValueError, match="A seed gives one case"):
        Case(NOISY).next()


def test_run_all_does_not_try_leftover_cells_on_the_next_case(tmp_path):
    def run(*cells):
        """In a new kernel, as on another day."""
        start = "import pathlib; from biaslab import clinic, record\n"
        start += "(kept := record.kept_in(pathlib.Path())).__enter__()"
        book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, [start, *cells])))
        nbclient.execute(book, cwd=tmp_path)
        with record.kept_in(tmp_path):
            return [fields["steps"] for fields in entries().values()], str(book.cells[-1].outputs)

    new, typed = "case = clinic.Case()", "case.try_remedy('more data'); case.reveal()"
    steps, _ = run(new, typed, "case.next()")
    assert len(steps[0]) == 2
    later, said = run(new, typed, new, typed)
    assert later == steps
    assert "earlier case" in said
    assert run(new, typed, typed)[0] == steps * 2
    loop = "for seed in 'ab': clinic.Case(seed).reveal()"
    assert len(run(loop)[0]) == 4


def test_the_desk_follows_typed_steps_and_closes_with_its_cell(monkeypatch):
    before, closers = set(ipywidgets.widgets.widget._instances), []
    monkeypatch.setattr(desk, "close_with_cell", closers.append)
    case = Case(NOISY)
    case.desk()._ipython_display_()
    (live,) = (
        w
        for key, w in ipywidgets.widgets.widget._instances.items()
        if key not in before and isinstance(w, desk.DeskView)
    )
    assert "noise" not in json.dumps(live.state)
    case.diagnose("noise")
    assert "8 of 10" in live.state["conclusion"]
    closers[0]()
    assert set(ipywidgets.widgets.widget._instances) <= before


@pytest.mark.parametrize("seed", list(itertools.islice(series(), 6)))
def test_the_table_of_standings_marks_as_a_kernel_does(seed):
    work, shuffler = Casework(seed), random.Random(seed)
    rows = standings(work.mystery)
    for _ in range(30):
        with record.kept_in(None):
            row = rows[0]
            for step in shuffler.sample(list(STEPS), len(STEPS)):
                row = rows[row["after"][list(STEPS).index(step)]]
                assert row["fields"] == work.take(STEPS[step]).fields()


def press(page, name):
    page.get_by_role("button", name=name).press("Enter")


def diagnose(page, cause):
    page.get_by_role("radio", name=cause).press("Space")
    press(page, "Diagnose")


def work_half_of_the_first_case(page):
    cause = answer_key(Case().seed).cause.iloc[0]
    wrong = next(name for name in CAUSES if name != cause)
    for name in [*CAUSES[cause].evidence, CAUSES[wrong].remedy]:
        press(page, name)
        button = page.get_by_role("button", name=f"{name} done")
        expect(button).to_be_focused(timeout=60_000)
    diagnose(page, wrong)
    expect(page.get_by_role("status").filter(has_text="It is not")).to_be_focused(timeout=60_000)
    return cause


def test_the_desk_without_python(chromium):
    page = chromium.new_page(viewport={"width": 390, "height": 720})
    page.add_style_tag(content=view.style("desk"))
    page.add_script_tag(content=view.script("desk"))
    mount = """(drawn) => {
        window.desk?.close();
        const update = (change) => (window.entry = change(window.entry));
        window.desk = mountPredrawnDesk(document.body, drawn, { read: () => window.entry, update });
    }"""
    drawn = json.loads(json.dumps(predraw(1)))
    page.evaluate(mount, drawn)
    cause = work_half_of_the_first_case(page)
    page.evaluate(mount, drawn)
    expect(page.locator(".biaslab-film img")).to_have_count(2)
    diagnose(page, cause)
    expect(page.get_by_role("status").filter(has_text="6 of 10")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    entry, work = page.evaluate("entry"), Casework(None)
    for step in entry["steps"]:
        work.take(STEPS[step])
    assert entries()[drawn["seed"]].items() > entry.items()


def test_the_lessons_desk_on_a_second_day(chromium):
    with browser.jupyterlab(chromium, browser.ALL_CELLS) as jupyter:
        page = jupyter.open("08_clinic.ipynb")
        browser.run_all(page)
        cause = work_half_of_the_first_case(page)
        still = page.locator("[class^=biaslab-still]")
        expect(still).to_contain_text("It is not", timeout=60_000)
        expect(still).to_be_hidden()
        browser.command(page, "docmanager:save")
        browser.close(page)

        page = jupyter.open("08_clinic.ipynb")
        still = page.locator("[class^=biaslab-still]")
        expect(still.get_by_text("It is not")).to_be_visible(timeout=60_000)
        expect(still.locator("img").first).to_be_visible()
        browser.run_all(page)
        diagnose(page, cause)
        live = page.locator(".biaslab-desk")
        expect(live).to_contain_text("6 of 10", timeout=60_000)
        press(page, "Next case")
        expect(live).to_contain_text("Case 2.", timeout=60_000)
        browser.run_all(page)
        expect(live).to_contain_text("Case 2.", timeout=60_000)
        assert browser.evaluate(page, "show_progress('clinic').case_marks") == "[6]"
