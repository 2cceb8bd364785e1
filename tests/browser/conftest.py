"""One JupyterLab, loaded once in one window of Chromium, serves all the browser tests."""

import os

import pytest

from tests.browser import jupyterlab

SIZE = {"width": 1280, "height": 900}
# Nobody sees the still of a live lab, and a PNG takes longer to make than the lab does.
WITH_SVG_STILLS = "import sys, knightlab as kl; sys.modules['matplotlib'] = None"


@pytest.fixture(scope="session")
def chromium():
    if not jupyterlab.find_chromium():
        reason = "no Chromium: install it, or set CHROMIUM to the path of Chrome or Chromium"
        if os.environ.get("KNIGHTLAB_REQUIRE_BROWSER"):
            pytest.fail(reason)
        pytest.skip(reason)
    with jupyterlab.browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    with jupyterlab.server(tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture(scope="session")
def profile(chromium):
    """Its tabs share a cache."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return chromium.new_context(viewport=SIZE, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture(scope="session")
def window(profile):
    return profile.new_page()


@pytest.fixture
def page(window):
    """The tab that the tests share. It gets its size back after each."""
    yield window
    window.set_viewport_size(SIZE)


@pytest.fixture
def new_tab(profile):
    """For a page other than that JupyterLab."""
    with profile.new_page() as tab:
        yield tab


@pytest.fixture(scope="module")
def labs(server, window, request):
    """The labs of the module's `LABS`, by name. To save time they share one notebook."""
    sources = request.module.LABS
    server.open(window, server.write(WITH_SVG_STILLS, *sources.values()))
    jupyterlab.run_all(window)
    window.locator(".kl-status[role=status]").nth(len(sources) - 1).wait_for(state="attached")
    cells = window.locator(".jp-CodeCell")
    return {name: cells.nth(n).locator(".kl-lab") for n, name in enumerate(sources, start=1)}


@pytest.fixture
def run(server, page):
    """Run some cells in a new notebook. Returns a locator for the labs that they show."""

    def run(*sources):
        server.open(page, server.write("import knightlab as kl", *sources))
        jupyterlab.run_all(page)
        return page.locator(".kl-lab")

    return run
