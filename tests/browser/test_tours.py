"""The labs of Part 2, in a real JupyterLab."""

import pytest

from tests.browser.jupyterlab import slider, square

expect = pytest.importorskip("playwright.sync_api").expect
LABS = {
    "rule": "kl.TourLab(start='c8')",
    "plain": "kl.TourLab(method='plain')",
    "puzzles": "kl.Puzzles(level=1)",
}


def press(lab, name):
    lab.get_by_role("button", name=name, exact=True).press("Enter")


def test_the_tour_lab_steps_plays_and_explains(labs, page):
    page.set_viewport_size({"width": 1280, "height": 640})  # too low for the whole lab
    lab = labs["rule"]
    status = lab.get_by_role("status")
    press(lab, "Next")
    expect(status).to_contain_text("On a7, square 2 of 64")
    expect(lab.locator('[aria-label*="onward, the fewest"]').first).to_be_visible()
    press(lab, "Play")
    expect(status).not_to_contain_text("square 2 of")
    press(lab, "Pause")
    press(lab, "Next dead end")
    expect(status).to_contain_text("4 squares to go")
    slider(lab, "step").press("ArrowRight")
    expect(lab.locator('[aria-label*="just undone"]')).to_have_count(1)
    press(lab, "Find a tour")
    expect(status).to_contain_text("A tour! All 64 squares")
    first = status.inner_text()
    press(lab, "Another tour")
    expect(status).not_to_have_text(first, use_inner_text=True)

    press(lab, "end")
    square(lab, "a8").click()
    expect(lab.get_by_role("grid", name="c8 and a8 are both light")).to_be_visible()

    press(lab, "wall")
    lab.evaluate("lab => lab.scrollIntoView()")
    square(lab, "c8").click()
    expect(lab.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_a_long_search_can_be_stopped(labs):
    lab = labs["plain"]
    status = lab.get_by_role("status")
    press(lab, "Find a tour")
    expect(status).to_contain_text("Searching")
    expect(lab.get_by_role("button", name="Stop")).to_be_enabled()
    press(lab, "Stop")
    expect(status).not_to_contain_text("Searching")
    expect(lab.get_by_role("table")).to_contain_text("none yet")
    lab.get_by_label("method").select_option(label="Warnsdorff, never undo")
    press(lab, "Find a tour")
    expect(lab.get_by_role("row", name="never undo")).to_contain_text("a tour")


def test_a_puzzle_is_played_by_keyboard_and_by_mouse(labs):
    lab, page = labs["puzzles"], labs["puzzles"].page
    status = lab.get_by_role("status")
    square(lab, "c4").click()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(lab).to_contain_text("You cannot win from here")
    page.keyboard.press("Backspace")
    expect(status).to_contain_text("0 moves made")
    press(lab, "Hint")
    lab.locator('[aria-label*="the hint"]').click()
    expect(status).to_contain_text("1 move made")
    square(lab, "b3").click()
    expect(status).to_contain_text("Solved")
    lab.get_by_role("button", name="Next level").dblclick()
    press(lab, "Hint")
    expect(status).to_contain_text("Try ")
    expect(lab).to_contain_text("each of the 8 squares")
