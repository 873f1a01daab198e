"""Labs and predictions in real JupyterLab, with its default settings."""

import urllib.error
import urllib.request
from importlib.metadata import version

import pytest
from axe_playwright_python.sync_playwright import Axe
from packaging.version import Version
from playwright.sync_api import expect

from tests.trial import OWN_LAB, write_trial
from tools import browser

expect.set_options(timeout=60_000)

# Where the drawn curve crosses half height, as x on the lab's axis from −10 to 10.
CROSSING = """(lab) => {
    const curve = lab.querySelector(".biaslab-panel svg path[style*='0072b2']");
    const box = curve.getBBox();
    const plot = lab.querySelector(".biaslab-panel svg clipPath rect");
    const half = plot.y.baseVal.value + plot.height.baseVal.value / 2;
    let length = 0;
    while (curve.getPointAtLength(length).y > half && length < 2000) length += 0.25;
    return ((curve.getPointAtLength(length).x - box.x) / box.width) * 20 - 10;
}"""


@pytest.fixture(scope="module")
def jupyter(chromium):
    with browser.jupyterlab(chromium) as running:
        yield running


def open_trial(jupyter):
    write_trial(jupyter.folder)
    opened = jupyter.open("trial.ipynb")
    browser.run_all(opened)
    return opened


@pytest.fixture(scope="module")
def page(jupyter):
    with open_trial(jupyter) as opened:
        yield opened


@pytest.fixture
def lab(page):
    # JupyterLab 4.3 takes cells that are off screen out of the page.
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(0)")
    found = page.get_by_role("group", name="Steepness and shift")
    found.get_by_role("button", name="Reset").click()
    expect(found.get_by_role("status")).to_contain_text("rises through ½ at x = −b/w = 0.00")
    return found


def run_cell(page, index):
    page.evaluate(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {index}")
    browser.command(page, "notebook:run-cell")


def test_the_server_wants_its_token(jupyter):
    with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
        urllib.request.urlopen(f"{jupyter.url}/api/contents")
    refusal.value.close()


def test_a_drag_shows_the_right_picture_before_the_kernel_is_told(page, lab):
    height = lab.bounding_box()["height"]
    browser.drag(lab.get_by_role("slider", name="Bias b"), 11 / 16, release=False)
    expect(lab.get_by_role("status")).to_contain_text("x = −b/w = −3.00")
    assert lab.evaluate(CROSSING) == pytest.approx(-3, abs=0.1)
    assert browser.evaluate(page, "lab.values['bias']") == "0.0"
    page.mouse.up()
    page.wait_for_timeout(500)
    assert browser.evaluate(page, "lab.values['bias']") == "3.0"
    assert lab.bounding_box()["height"] == height


def test_the_keyboard_and_python_both_move_the_picture(page, lab):
    lab.get_by_role("slider", name="Bias b").press("ArrowLeft")
    expect(lab.get_by_role("status")).to_contain_text("x = −b/w = 0.25")
    browser.evaluate(page, "setattr(lab.controls['weight'], 'value', 0.25)")
    expect(lab.get_by_role("status")).to_contain_text("x = −b/w = 1.00")
    assert lab.evaluate(CROSSING) == pytest.approx(1, abs=0.1)


def test_arrow_keys_move_between_a_choices_options(page):
    lab = page.get_by_role("group", name="Three activations")
    lab.get_by_role("radio", name="tanh").focus()
    for activation in ("ReLU", "sigmoid"):
        page.keyboard.press("ArrowRight")
        expect(lab.get_by_role("status")).to_contain_text(f"{activation} gives")


def test_running_a_cell_again_leaks_no_widget(page, lab):
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    run_cell(page, 0)
    before = browser.evaluate(page, count)
    for index in (0, 1, 0):
        run_cell(page, index)
    expect(lab.get_by_role("slider", name="Bias b")).to_be_visible()
    assert browser.evaluate(page, count) == before


@pytest.mark.parametrize(
    ("typed", "value"), [("−6", "−6.00"), ("1,5", "1.50"), (" +2.1 ", "2.00"), ("1e3", "8.00")]
)
def test_a_typed_number_is_read_as_people_write_it(lab, typed, value):
    readout = lab.get_by_role("textbox", name="Bias b")
    readout.fill(typed)
    readout.press("Enter")
    expect(lab.get_by_role("slider", name="Bias b")).to_have_attribute("aria-valuetext", value)
    expect(readout).to_have_value(value)


@pytest.mark.parametrize("typed", ["1 1/2", "3 apples", "1,2,3", "<b>"])
def test_other_typing_is_refused(lab, typed):
    readout = lab.get_by_role("textbox", name="Bias b")
    readout.fill(typed)
    readout.press("Enter")
    expect(lab.get_by_role("alert").filter(has_text=typed)).to_be_visible()
    expect(readout).to_have_value("0.00")


@pytest.fixture
def own(page):
    found = page.get_by_role("group", name=OWN_LAB)
    found.get_by_role("button", name="Reset").click()
    expect(found.get_by_role("status")).to_have_text("At 5, 5.")
    return found


def unit_of(own):
    """The pixels that one unit takes, across and down."""
    box = own.locator(".biaslab-panel svg clipPath rect").first.evaluate("""(rect) => {
        const scale = rect.ownerSVGElement.getScreenCTM().a;
        return [rect.width.baseVal.value * scale, rect.height.baseVal.value * scale];
    }""")
    return box[0] / 10, box[1] / 10


def test_a_grip_moves_its_sliders_and_the_kernel_hears(page, own):
    across, down = unit_of(own)
    browser.pull(own.locator(".biaslab-grip"), 3 * across, 2 * down)
    expect(own.get_by_role("status")).to_have_text("At 8, 3.")
    expect(own.get_by_role("textbox", name="x, as text")).to_have_value("8")
    assert browser.evaluate(page, "own.controls['x'].value, own.values['y']") == "(8, 3)"


def swipe(element, across, down, share=0.5):
    """A real touch, which starts at `share` of the element's width."""
    element.evaluate("e => e.scrollIntoView({block: 'center'})")
    element.page.wait_for_timeout(300)
    box, touch = element.bounding_box(), element.page.context.new_cdp_session(element.page)
    x, y = box["x"] + share * box["width"], box["y"] + box["height"] / 2
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for step in range(9 if across or down else 1):
        point = {"x": x + across * step / 8, "y": y + down * step / 8}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    element.page.wait_for_timeout(500)
    touch.detach()


def test_a_finger_drags_and_taps_but_scrolling_changes_nothing(page, own):
    slider, status = own.get_by_role("slider", name="x"), own.get_by_role("status")
    swipe(slider, 2, 120, share=0.9)
    swipe(slider, 0, 120)
    slider.hover()
    slider.focus()
    page.mouse.wheel(0, -60)
    page.wait_for_timeout(300)
    assert slider.input_value() == "5"
    swipe(own.locator(".biaslab-grip"), 0, -3 * unit_of(own)[1])
    expect(status).to_have_text("At 5, 8.")
    swipe(slider, -400, 3)
    expect(status).to_have_text("At 0, 8.")
    swipe(slider, 0, 0, share=0.98)
    expect(status).to_have_text("At 10, 8.")
    assert browser.evaluate(page, "own.values") == "{'x': 10, 'y': 8}"


def test_a_lab_that_prints_appears_once(page, own):
    cell = page.locator(".jp-Cell", has=own)
    expect(cell).to_contain_text("printed by draw")
    expect(cell.locator("img")).to_have_count(1)


def test_full_screen_is_large_and_works_by_keyboard(page, own):
    usual = own.get_by_role("img").bounding_box()["width"]
    own.get_by_role("button", name="Full screen").press("Enter")
    expect(own.get_by_role("button", name="Leave full screen")).to_be_visible()
    assert own.get_by_role("img").bounding_box()["width"] > 1.5 * usual
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowUp")
    expect(own.get_by_role("status")).to_have_text("At 6, 5.")
    own.get_by_role("button", name="Leave full screen").click()
    expect(own.get_by_role("button", name="Full screen", exact=True)).to_be_visible()


def test_screen_readers_find_no_fault(page, lab):
    faults = Axe().run(page, context=".biaslab").response["violations"]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []


@pytest.mark.parametrize(("width", "height"), [(853, 533), (700, 900), (390, 720)])
def test_on_a_small_screen_text_is_legible_and_a_control_shows_with_its_picture(
    jupyter, width, height
):
    write_trial(jupyter.folder, "small.ipynb")
    with jupyter.browser.new_page(viewport={"width": width, "height": height}) as page:
        jupyter.open("small.ipynb", page)
        if width < 500:  # the file browser would take all the room
            browser.command(page, "application:toggle-left-area")
        browser.run_all(page)
        for name, index in [("Fit the fares by hand", 4), ("Steepness and shift", 0)]:
            page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({index})")
            lab = page.get_by_role("group", name=name)
            lab.get_by_role("button", name="Full screen").focus()
            for slider in lab.get_by_role("slider").all():
                while not slider.evaluate("e => e === document.activeElement"):
                    page.keyboard.press("Tab")
                expect(slider).to_be_in_viewport(ratio=0.98)
                expect(lab.get_by_role("img")).to_be_in_viewport(ratio=0.98)
            browser.evaluate(page, "None")  # by now the kernel has sent the layout
            assert browser.smallest_text(lab) >= 10
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def test_a_prediction_stands_once_committed_and_keeps_the_keyboard(page):
    prediction = page.locator(".biaslab-prediction")
    prediction.get_by_role("radio").first.check()
    expect(page.get_by_text("You predicted")).to_have_count(0)
    prediction.get_by_role("button", name="Commit to A").press("Enter")
    expect(prediction.get_by_role("status")).to_contain_text("You predicted A")
    expect(prediction.get_by_role("status")).to_be_focused()
    expect(prediction.get_by_role("radio").last).to_be_disabled()


def test_after_a_restart_a_lab_says_that_python_has_stopped(page, lab):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(lab.locator("..")).to_contain_text("Python has stopped")


@pytest.mark.skipif(
    Version(version("ipykernel")) < Version("7") or Version(version("jupyterlab")) < Version("4.4"),
    reason="older releases handle widget messages only between cells",
)
def test_with_widgets_on_a_thread_a_drag_leaves_a_running_cells_figure_alone(chromium):
    threads = {"@jupyterlab/apputils-extension/kernels-settings": {"commsOverSubshells": "perComm"}}
    cell = """
import time, matplotlib.pyplot as plt
plt.plot([1, 2])
deadline = time.time() + 15
while lab.values["bias"] != 8 and time.time() < deadline:
    time.sleep(0.05)
time.sleep(0.3)
seen = lab.values["bias"], len(plt.gca().lines)
"""
    with browser.jupyterlab(chromium, threads) as jupyter, open_trial(jupyter) as page:
        handle = page.get_by_role("slider", name="Bias b").first
        browser.drag(handle, 0)  # the first message of a widget still goes to the main thread
        page.wait_for_timeout(1000)
        page.evaluate(f"(code) => void {browser.KERNEL}.requestExecute({{code}})", cell)
        page.wait_for_timeout(2000)
        browser.drag(handle, 1)
        assert browser.evaluate(page, "seen") == "(8.0, 1)"
