"""One small course, built once, and a real browser to open it in."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from manim_momentum.words.catalogue import catalogue_template

COURSE = """
title = "<script>window.hacked = 1</script> & co"
lessons = ["first.toml", "更多 #2.toml"]
languages = ["en", "slow.toml"]
formats = ["mp4", "vtt", "png", "csv"]
quality = "480p"
fps = 2
"""
FIRST = r"""
lesson = "valley"
title = '<script>window.hacked = 1</script> 50% [a_b] "c"'
beats = ["from_above", "race"]
"""
SECOND = """
lesson = "valley"
beats = ["race"]
captions = "off"
curvatures = [2, 30]
start = [-8, 6]
symbols = { gamma = "β", lr = "α" }
"""


@pytest.fixture(scope="session")
def command():
    return shutil.which("momentum", path=Path(sys.executable).parent)


@pytest.fixture(scope="session")
def built(tmp_path_factory, command):
    """The folder of a course in English and in a language that is read more slowly."""
    folder = tmp_path_factory.mktemp("a course")
    slow = re.sub(
        r"(?<=\[valley\.captions\]\n)(.+\n)+", lambda found: found[0].replace(' = "', ' = "Zo: '), catalogue_template()
    )
    changes = {'tag = "en"': 'tag = "nl"', '"English"': '"Langzaam"', "speed = 13": "speed = 6"}
    for old, new in changes.items():
        slow = slow.replace(old, new)
    for name, text in {"course.toml": COURSE, "first.toml": FIRST, "更多 #2.toml": SECOND, "slow.toml": slow}.items():
        (folder / name).write_text(text, encoding="utf-8")
    subprocess.run([command, "build", folder / "course.toml", "--out", folder / "site"], check=True)
    return folder / "site"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A tab that fails its test on any script error, missing file or request that would leave the machine."""
    with browser.new_context() as context:
        page, faults = context.new_page(), []

        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        page.set_default_timeout(15_000)
        page.route(lambda url: not url.startswith(("file:", "data:", "http://127.0.0.1:")), refuse)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: faults.append(message.text) if message.type == "error" else None)
        yield page
    assert faults == []
