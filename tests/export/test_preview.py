import http.client
import io
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from fractions import Fraction
from urllib.parse import urlsplit

import av
import numpy as np
import pytest
from click.testing import CliRunner
from short_film import Short

from manim_momentum.cli.preview import preview
from manim_momentum.export.speech.sound import as_wav
from manim_momentum.lesson.target import load_target
from manim_momentum.preview import follower
from manim_momentum.preview.display import Display
from manim_momentum.preview.server import LARGEST_TAKE, serving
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
    settings.write_text('data = "missing.csv"\nlogo = "missing.png"\n')
    assert files_named(settings, {}) == [settings.with_name("missing.csv"), settings.with_name("missing.png")]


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


def test_new_pictures_take_the_place_of_the_old_one_by_one(monkeypatch):
    boards, looks = [], {"theme": "dark"}

    class WatchedBoard(Display):
        def update(self, **changes):
            super().update(**changes)
            assert self.state.files - {None} <= self.files.keys()
            if "redrawn" in changes:
                boards.append([frame.picture for frame in self.state.storyboard])

    monkeypatch.setattr(follower, "FPS", Fraction(1))
    watcher = follower.Follower(display := WatchedBoard("mine"), lambda: load_target(Short, looks), list, None)
    watcher.refresh()
    old, looks["theme"] = boards[-1], "light"
    boards.clear()
    watcher.refresh()
    new = [frame.picture for frame in display.state.storyboard]
    assert len(new) > 1 and not {*old} & {*new} and display.state.error is None
    assert boards == [new[:count] + old[count:] for count in range(1, len(new) + 1)]


def as_a_browser_records(loudness):
    with av.open(content := io.BytesIO(), "w", "webm") as file:
        stream = file.add_stream("libopus", 48_000, layout="mono")
        hum = loudness * np.sin(np.arange(24_000, dtype=np.float32) / 20)
        frame = av.AudioFrame.from_ndarray(hum[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = 48_000, 0
        file.mux([*stream.encode(frame), *stream.encode()])
    return content.getvalue()


def test_only_the_page_may_record_and_no_take_is_replaced(piper, tmp_path, monkeypatch):
    monkeypatch.setattr(follower, "FPS", Fraction(1))
    display, folder, take = Display("mine"), tmp_path / "takes", as_a_browser_records(0.1)
    follower.Follower(display, lambda: load_target(Short, {"voice": str(folder)}), list, "race").refresh()
    with serving(display, 0) as address:
        host = urlsplit(address).netloc
        ours = {"Origin": f"http://{host}", "Permit": display.state.permit, "Content-Type": "audio/webm;codecs=opus"}

        def post(headers=(), body=take, line=display.state.lines[0].id):
            with closing(http.client.HTTPConnection(host)) as connection:
                connection.request("POST", f"/takes/{line}", body, ours | dict(headers))
                with connection.getresponse() as response:
                    return response.status

        strangers = [{"Permit": ""}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}]
        strangers.append({"Host": "example.test", "Origin": "http://example.test"})
        assert {post(headers, b"") for headers in strangers} == {403}
        assert post({"Content-Length": str(LARGEST_TAKE + 1)}, b"") == 413
        faulty = post(line="../mine"), post({"Content-Type": "text/plain"}), post(body=b"words"), post(body=b"")
        assert {*faulty, post(body=as_a_browser_records(0))} == {422}
        assert not folder.exists()

        assert post() == 201
        (first,) = folder.iterdir()
        content = first.read_bytes()
        assert post(body=as_a_browser_records(0.2)) == 201
    assert first.read_bytes() == content
    assert [line.take for line in display.state.lines] == [f"{first.stem}-2.wav", None]


@contextmanager
def previewing(settings):
    few_frames = "from manim_momentum.preview import follower; follower.FPS /= 15"
    momentum = sys.executable, "-c", f"{few_frames}; from manim_momentum.cli.main import main; main()"
    command = [*momentum, "preview", settings, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_the_page_records_a_take_and_follows_good_and_bad_saves(piper, settings):
    from playwright.sync_api import expect, sync_playwright

    good, folder = GOOD + 'voice = "takes"\n', settings.with_name("takes")
    settings.write_text(good)
    (microphone := settings.with_name("hum.wav")).write_bytes(as_wav(0.1 * np.sin(np.arange(48_000) / 20), 48_000))
    fakes = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    fakes.append(f"--use-file-for-fake-audio-capture={microphone}")
    with previewing(settings) as (process, address), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=fakes).new_page()
        expect.set_options(timeout=60_000)
        page.goto(address)
        frame, error, film, said = map(page.locator, ("#storyboard img", "#error", "#film", "#line-status"))

        def sound_tracks():
            with av.open(io.BytesIO(get(urlsplit(address), f"/{film.get_attribute('src')}")[2])) as movie:
                return len(movie.streams.audio)

        expect(film).to_have_js_property("videoHeight", 480)
        seek = "v => new Promise(done => { v.onseeked = () => done(v.currentTime); v.currentTime = 3 })"
        assert film.evaluate(seek) == 3
        assert frame.bounding_box()["width"] > 570
        first, silent_film = frame.get_attribute("src"), film.get_attribute("src")

        page.get_by_role("link", name="Prompter").click()
        page.get_by_role("button", name="Record R", exact=True).click()
        expect(said).to_contain_text("Read the sentence")
        page.wait_for_timeout(700)
        page.keyboard.press("r")
        expect(said).to_contain_text("Recorded as")
        (take,) = folder.iterdir()
        expect(page.locator("#take")).to_have_js_property("ended", True)
        expect(film).not_to_have_attribute("src", silent_film)
        assert sound_tracks() == 1

        settings.write_text(good + 'theme = "<b>bold</b>"\n')
        expect(error).to_contain_text("<b>bold</b>")
        expect(frame).to_have_attribute("src", first)
        assert frame.evaluate("image => image.naturalWidth") > 0

        spoken_film = film.get_attribute("src")
        settings.write_text(good + 'wording.map = "These are <i>other</i> words, and they take a while to read."\n')
        expect(page.locator("#line-text")).to_contain_text("<i>other</i>")
        expect(said).to_contain_text(f"{take.name}, is kept but not played")
        expect(page.locator("#listen")).to_be_disabled()
        expect(film).not_to_have_attribute("src", spoken_film)
        expect(film).to_have_js_property("currentTime", 3)
        expect(error).to_be_hidden()
        assert sound_tracks() == 0
        assert list(folder.iterdir()) == [take]

        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130
        with serving(Display("other.toml"), urlsplit(address).port):
            expect(page.locator("#name")).to_have_text("other.toml")
            expect(film).to_have_js_property("videoHeight", 0)
            expect(frame).to_have_count(0)
