"""Work, save, and come back on another day, to another server."""

import shutil

from playwright.sync_api import expect

from knightlab.cli import copy_lessons
from knightlab.course.catalog import catalogue
from tests.browser import jupyterlab
from tests.browser.jupyterlab import square


def test_progress_and_puzzles_outlive_their_server(server, page, new_tab, tmp_path):
    copy_lessons(server.folder / "mine")  # a folder with no progress from other tests
    checks = (
        f"{catalogue()['moves'].solution}\n\nkl.check('moves', {catalogue()['moves'].name})\n"
        "kl.check('predict-ring', [(0, 1)]);"
    )
    cells = ["import knightlab as kl", "kl.progress()", "kl.Puzzles()", "kl.Arrange('bfs')"]
    server.open(page, server.write(*cells, checks, name="mine/work.ipynb"))
    jupyterlab.run_all(page)
    expect(page.get_by_text("Exercises passed: 0 of")).to_be_visible()
    puzzles = page.locator(".kl-lab").first
    square(puzzles, "d2").click()
    square(puzzles, "b3").click()
    expect(puzzles).to_contain_text("Solved")
    puzzles.get_by_role("button", name="Next level").click()
    expect(puzzles).to_contain_text("7 squares to go")
    square(puzzles, "b3").click()
    expect(puzzles).to_contain_text("6 squares to go")
    jupyterlab.command(page, "docmanager:save")
    jupyterlab.close_notebooks(page, wait_for="mine/work.ipynb")

    shutil.copytree(server.folder / "mine", tmp_path / "lessons")
    shutil.copytree(server.folder.parent / "data", tmp_path / "data")  # which notebooks are trusted
    page, puzzles = new_tab, new_tab.locator(".kl-lab").first
    with jupyterlab.server(tmp_path) as next_day:
        page.goto(next_day.url())
        index = page.get_by_role("heading", name="Part 1: the shortest way")
        expect(index).to_be_visible(timeout=120_000)
        jupyterlab.wait_until_idle(page)
        next_day.open(page, "work.ipynb")
        assert page.evaluate("window.jupyterapp.shell.currentWidget.model.cells.get(2).trusted")
        outputs = page.locator(".jp-CodeCell .jp-OutputArea")
        expect(outputs.nth(2).locator("img")).to_be_visible()
        expect(outputs.nth(3)).to_contain_text("queue.popleft()")
        expect(page.locator(".kl-lab, .jupyter-widgets")).to_have_count(0)
        jupyterlab.run_all(page)  # progress() runs before the checks do
        expect(outputs.nth(1)).to_contain_text("Puzzles solved: 1 of")
        expect(outputs.nth(1).get_by_title("passed").first).to_have_text("✓ moves")
        expect(outputs.nth(1).get_by_title("tried").first).to_have_text("◐ predict-ring")
        expect(puzzles).to_contain_text("6 squares to go")
        expect(puzzles.get_by_role("option").first).to_contain_text("✓")
        outputs.nth(1).get_by_role("link").first.click()
        expect(page.get_by_role("tab", name="01_map.ipynb")).to_be_visible()
