"""A learner's sitting, in real JupyterLab in Chromium."""

import os
import urllib.error
import urllib.request

import psutil
import pytest
from lab import CHROMIUM, Notebook, browser_page, server
from playwright.sync_api import expect

import bayeskit as bk

pytestmark = pytest.mark.slow
CHAPTER = "02_grid_approximation.ipynb"


@pytest.fixture
def page():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("BAYESKIT_REQUIRE_BROWSER") else pytest.skip)("Chromium is not on PATH")
    with browser_page() as page:
        yield page


def test_the_server_is_private_and_opens_on_the_first_chapter(tmp_path):
    with server(tmp_path) as info:
        listening = [link for link in psutil.Process(info["pid"]).net_connections() if link.status == "LISTEN"]
        assert {link.laddr.ip for link in listening} == {"127.0.0.1"}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{info['url']}api/contents")
        assert direct.open(f"{info['url']}?token={info['token']}").url.count("00_start_here.ipynb") == 1


def test_run_drag_answer_save_restart_and_reopen(page, tmp_path):
    with server(tmp_path) as info:
        notebook = Notebook(page, info, CHAPTER)
        notebook.run_all()

        widget = notebook.cell("bk.widgets.grid_approximation")
        picture = widget.locator("img.widget-image")
        expect(widget).to_contain_text("The grid gives a mean of 0.818")
        before = picture.screenshot()
        notebook.drag(widget, 90)
        expect(widget).to_contain_text("The grid gives a mean of 0.833")  # while the handle is still held
        page.mouse.up()
        assert picture.screenshot() != before

        notebook.retype("grid-budget", 'bk.check("grid-budget", 20)')
        expect(notebook.cell("grid-budget")).to_contain_text("Not yet. Close, but count the cells")
        notebook.retype("grid-budget", 'bk.check("grid-budget", 19)')
        expect(notebook.cell("grid-budget")).to_contain_text("Correct.")
        notebook.wait_until_idle()
        notebook.save()
        page.goto("about:blank")

    saved = (tmp_path / "workbook" / CHAPTER).read_text(encoding="utf-8")
    assert "widget-view" not in saved and '"output_type": "error"' not in saved
    assert bk.progress(tmp_path / "workbook").solved.sum() == 1

    with server(tmp_path) as info:
        notebook = Notebook(page, info, CHAPTER)
        widget = notebook.cell("bk.widgets.grid_approximation")
        expect(widget.locator(".jp-RenderedImage img")).to_be_visible()
        expect(widget).not_to_contain_text("model not found")
        expect(notebook.cell("grid-budget")).to_contain_text("Correct.")
