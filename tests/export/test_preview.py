import http.client
import shutil
import subprocess
import sys
from fractions import Fraction
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from manim_momentum.cli.preview import preview
from manim_momentum.preview import follower
from manim_momentum.preview.display import Display
from manim_momentum.preview.server import serving
from manim_momentum.preview.watch import Watch, files_named
from manim_momentum.settings.spec import load_spec
from optim.errors import BadInput

GOOD = 'lesson = "valley"\nbeats = ["from_above"]\n'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "mine.toml").write_text(GOOD)
    return tmp_path / "mine.toml"


@pytest.fixture(scope="module")
def site():
    display = Display("mine.toml")
    display.update(film=display.add_file(b"0123456789", ".mp4"))
    with serving(display, 0) as address:
        yield urlsplit(address), display.state.film


def get(address, path, **headers):
    connection = http.client.HTTPConnection(address.netloc)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.getheader("Content-Range"), response.read()


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("bytes=2-4", (206, "bytes 2-4/10", b"234")),
        ("bytes=8-", (206, "bytes 8-9/10", b"89")),
        ("bytes=8-99", (206, "bytes 8-9/10", b"89")),
        ("bytes=-3", (206, "bytes 7-9/10", b"789")),
        ("bytes=10-", (416, "bytes */10", b"")),
        ("lines=1-2", (200, None, b"0123456789")),
    ],
)
def test_ranges(site, asked, expected):
    address, film = site
    assert get(address, f"/{film}", Range=asked) == expected


def test_only_its_own_files_are_served_and_only_under_its_own_name(site):
    address, _ = site
    assert address.hostname == "127.0.0.1"
    assert get(address, "/", Host=f"localhost:{address.port}")[0] == 200
    assert {get(address, "/", Host=host)[0] for host in ("example.test", "localhost.example.test", "")} == {403}
    assert {get(address, path)[0] for path in ("/../themes/dark.toml", "/pyproject.toml", "/other.mp4")} == {404}


def test_a_port_in_use_is_bad_input(site):
    with pytest.raises(BadInput, match="cannot be used"), serving(Display(""), site[0].port):
        pass


def test_a_mistake_on_the_command_line_is_refused_at_once():
    assert "Did you mean valley?" in str(CliRunner().invoke(preview, ["valey", "--no-browser"]).exception)


def test_a_save_by_rename_and_a_file_that_appears_are_noticed(settings):
    watch, log = Watch(), settings.with_name("run.csv")
    watch.add([settings, log])
    assert not watch.changed()
    log.write_text("x,y")
    assert watch.changed()
    log.unlink()
    shutil.copy2(settings, settings.with_suffix(".new")).replace(settings)
    assert watch.changed()


def test_the_files_of_refused_settings_are_watched_too(settings):
    settings.write_text('language = "fr.toml"\nruns = [{file = "run.csv"}, {method = "gd"}, 3]\n')
    assert files_named(settings, {}) == [settings.with_name("run.csv"), settings.with_name("fr.toml")]


def test_a_save_cancels_the_film_in_progress(settings, monkeypatch):
    statuses = []

    class SavingBoard(Display):
        def update(self, **changes):
            super().update(**changes)
            statuses.append(self.state.status)
            if self.state.status.endswith(" 0%") and statuses.count(self.state.status) == 2:
                settings.write_text(GOOD + 'theme = "light"\n')

    monkeypatch.setattr(follower, "FPS", Fraction(4))
    display = SavingBoard("mine.toml")
    follower.Follower(display, lambda: load_spec(settings), lambda: [settings], None).refresh()
    assert display.state.storyboard and display.state.problems is not None
    assert (display.state.film, display.state.error, statuses[-1]) == (None, None, "Rendering the film… 0%")


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_the_page_follows_good_and_bad_saves(settings):
    from playwright.sync_api import expect, sync_playwright

    command = [sys.executable, "-c", "from manim_momentum.cli.preview import preview; preview()", settings]
    with subprocess.Popen([*command, "--no-browser"], stdout=subprocess.PIPE, text=True) as process:
        try:
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
                expect.set_options(timeout=60_000)
                page.goto(process.stdout.readline().strip())
                storyboard, error, film = (page.locator(name) for name in ("#storyboard", "#error", "#film"))
                expect(film).to_have_js_property("videoHeight", 480)
                seek = "v => new Promise(done => { v.onseeked = () => done(v.currentTime); v.currentTime = 3 })"
                assert film.evaluate(seek) == 3
                first = storyboard.get_attribute("src")

                settings.write_text(GOOD + 'theme = "<b>bold</b>"\n')
                expect(error).to_contain_text("<b>bold</b>")
                expect(storyboard).to_have_attribute("src", first)
                assert storyboard.evaluate("image => image.naturalWidth") > 0

                old_film = film.get_attribute("src")
                settings.write_text(GOOD + 'theme = "light"\n')
                expect(film).not_to_have_attribute("src", old_film)
                expect(film).to_have_js_property("currentTime", 3)
                expect(error).to_be_hidden()
                assert storyboard.get_attribute("src") != first
        finally:
            process.terminate()
