"""Headless Chromium for the pages. The `visit` fixture opens a file in it."""

import shutil
from contextlib import contextmanager

import pytest

from ruleproof.model.limits import Budget

SCREENS = {
    "desktop": {"viewport": {"width": 1200, "height": 900}},
    "phone": {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True},
}
FLAGS = "gpu quic background-networking component-update sync"


def a_minute():
    return Budget.after(60)


@contextmanager
def tabs():
    """Gives a function from a screen's name to its one tab, and the list of the errors that pages raise or log."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed, so the pages are not tried in a browser")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[f"--disable-{f}" for f in FLAGS.split()])
        opened, errors = {}, []

        def tab(screen):
            if screen not in opened:
                opened[screen] = page = browser.new_context(**SCREENS[screen]).new_page()
                page.on("pageerror", lambda error: errors.append(error.stack))
                page.on("console", lambda message: errors.append(message.text))
            return opened[screen]

        yield tab, errors
        browser.close()


def each(page, selector, expression):
    """The value of a script's expression for each element, which it sees as `found`."""
    return page.eval_on_selector_all(selector, f"all => all.map(found => {expression})")


def texts(page, selector):
    return each(page, selector, "found.textContent.replace(/\\s+/g, ' ').trim()")
