"""Headless Chromium, on pages from disk."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)


@contextmanager
def launched():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def load(page, file, address=""):
    page.goto(Path(file).as_uri() + address)
    page.wait_for_selector("body[data-ready]")


def search(page, text, key="Enter"):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press(key)
