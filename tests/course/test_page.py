"""The course page, in Chromium."""

import re
import shutil
import threading
import tomllib
from contextlib import contextmanager, nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import av
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from manim_momentum.course.embed import snippets
from manim_momentum.settings.as_text import settings_text
from manim_momentum.settings.spec import load_spec, make_spec
from manim_momentum.words.theme import Theme

VIDEO = "document.querySelector('video')"
TITLE = '<script>window.hacked = 1</script> 50% [a_b] "c"'


class Ranges(SimpleHTTPRequestHandler):
    """A browser seeks only if the server sends parts of files."""

    def do_GET(self):
        if "Range" not in self.headers:
            return super().do_GET()
        content = Path(self.translate_path(self.path)).read_bytes()
        first = int(re.match(r"bytes=(\d+)", self.headers["Range"])[1])
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {first}-{len(content) - 1}/{len(content)}")
        self.send_header("Content-Length", str(len(content) - first))
        self.end_headers()
        return self.wfile.write(content[first:])


@contextmanager
def served(folder, handler=SimpleHTTPRequestHandler):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(params=[None, Ranges, SimpleHTTPRequestHandler], ids=["file", "server", "server without ranges"])
def address(request, built):
    with served(built, request.param) if request.param else nullcontext(built.as_uri()) as address:
        yield address


@pytest.fixture
def index(page, built):
    page.goto((built / "index.html").as_uri())
    return page


def cues_in(path):
    found = re.findall(r"00:(\d\d):([\d.]+) --> .*\n(.*)", path.read_text(encoding="utf-8"))
    return [(60 * int(minutes) + float(seconds), text) for minutes, seconds, text in found]


def cues_at(page, tag, time):
    page.evaluate(f"[...{VIDEO}.textTracks].find(track => track.language == '{tag}').mode = 'showing'")
    page.wait_for_function(f"document.querySelector('track[srclang={tag}]').readyState == 2")
    return page.evaluate(
        """async ([tag, time]) => {
            const video = document.querySelector('video');
            await new Promise(done => { video.onseeked = done; video.preload = 'auto'; video.currentTime = time; });
            return [...[...video.textTracks].find(track => track.language == tag).activeCues].map(cue => cue.text);
        }""",
        [tag, time],
    )


def test_a_chapter_jumps_plays_and_shows_its_cues(page, address, built):
    with av.open(str(built / "en" / "first.mp4")) as video:
        chapter = video.chapters()[1]
    start = float(chapter["start"] * chapter["time_base"])
    page.goto(f"{address}/index.html")
    link = page.locator(".chapters a", has_text=chapter["metadata"]["title"]).first
    page.evaluate(f"{VIDEO}.addEventListener('seeked', event => window.landed ||= event.target.currentTime)")
    link.press("Enter")
    page.wait_for_function(f"window.landed && {VIDEO}.currentTime > window.landed + 0.2")
    assert page.evaluate(f"{VIDEO}.pause(), window.landed") == pytest.approx(start, abs=0.5)
    assert page.evaluate(f"{VIDEO}.videoWidth") == 854
    expect(link).to_have_attribute("aria-current", "true")

    time, text = cues_in(built / "en" / "first.vtt")[-1]
    assert text not in cues_at(page, "en", time - 0.1)
    assert cues_at(page, "en", time + 0.1) == [text]

    # The other language's own film reaches this caption later, but its words follow the film that is playing.
    their_time, their_text = cues_in(built / "nl" / "first.vtt")[-1]
    assert their_time > time + 1
    assert their_text != text
    assert cues_at(page, "nl", time + 0.2) == [their_text]


def test_subtitles_start_on_only_when_the_picture_has_no_captions(index):
    modes = "[...document.querySelectorAll('video')].map(video => [...video.textTracks].map(track => track.mode))"
    index.wait_for_function(f"{modes}.flat().includes('showing')")
    assert index.evaluate(modes) == [["disabled", "disabled"], ["showing", "disabled"]]


@pytest.mark.parametrize(("theme", "width"), [("dark", 1280), ("light", 320)])
def test_axe_finds_no_violation_and_nothing_overflows(index, theme, width):
    colors = Theme(theme)
    rules = (f"--{role}: rgb{tuple(round(255 * part) for part in colors[role])};" for role in colors)
    index.emulate_media(reduced_motion="reduce")
    index.add_style_tag(content=f":root {{ color-scheme: {theme}; {''.join(rules)} }}")
    index.set_viewport_size({"width": width, "height": 800})
    index.evaluate("document.querySelectorAll('details').forEach(drawer => drawer.open = true)")
    found = Axe().run(index, options={"preload": False})
    assert found.violations_count == 0, found.generate_report()
    assert index.evaluate("document.documentElement.scrollWidth") <= width


def test_a_title_with_markup_stays_text(index):
    assert index.title() == index.inner_text("h1") == "<script>window.hacked = 1</script> & co"
    expect(index.locator("h2").first).to_contain_text(TITLE)
    assert index.evaluate("window.hacked") is None


def test_the_other_language_opens_at_the_same_sentence(index, built):
    index.locator(".chapters a").nth(1).click()
    index.wait_for_function(f"{VIDEO}.currentTime > {cues_in(built / 'en' / 'first.vtt')[1][0]}")
    index.get_by_role("navigation").get_by_role("link", name="Langzaam").click()
    expect(index.locator("html")).to_have_attribute("lang", "nl")
    expect(index.locator("source").first).to_have_attribute("src", "nl/first.mp4")
    expect(index.locator(".transcript [aria-current=true]")).to_have_text(cues_in(built / "nl" / "first.vtt")[1][1])
    expect(index.locator("video").first).to_be_in_viewport()


def test_every_download_exists_and_leaves_the_page_open(index, built):
    links = index.eval_on_selector_all(".downloads a", "links => links.map(link => link.getAttribute('href'))")
    assert sorted(built / unquote(link) for link in links) == sorted((built / "en").iterdir())
    with index.context.expect_page():
        index.locator(".downloads a[href$=png]").first.evaluate("link => link.click()")
    assert index.url.endswith("index.html")


def test_on_a_phone_on_its_side_all_fits_and_subtitles_lie_under_the_picture(index, built):
    index.set_viewport_size({"width": 844, "height": 390})
    time, text = cues_in(built / "en" / "first.vtt")[-1]
    cues_at(index, "en", time + 0.1)
    expect(index.locator(".subtitle").first).to_have_text(text)
    video, line, chart, controls = (
        index.locator(part).first.bounding_box() for part in ("video", ".subtitle", ".map", ".controls")
    )
    assert video["height"] <= 390
    assert line["y"] >= video["y"] + video["width"] * 9 / 16 - 1
    assert max(box["y"] + box["height"] for box in (chart, controls)) - min(chart["y"], controls["y"]) <= 390


def test_the_settings_shown_give_the_same_film_and_no_machine_path(page, built):
    page.goto((built / "nl.html").as_uri())
    values = tomllib.loads(page.locator(".settings code").last.text_content())
    shown = make_spec(values.pop("lesson"), "", values, built.parent)
    given = load_spec(built.parent / "更多 #2.toml", {"language": "slow.toml"})
    assert shown.settings.model_dump() == given.settings.model_dump()
    assert shown.presentation.model_dump() == given.presentation.model_dump()
    assert built.parent.name not in page.content()


@pytest.mark.parametrize("is_served", [False, True], ids=["beside the downloads", "from a served course"])
def test_a_copied_snippet_plays_with_its_subtitles_in_another_page(page, built, tmp_path, is_served):
    with served(built, Ranges) as course, served(tmp_path, Ranges) as elsewhere:
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.goto(f"{course if is_served else built.as_uri()}/index.html")
        if is_served:  # as on plain http
            page.evaluate("navigator.clipboard.writeText = undefined")
        page.locator(".embed summary").first.press("Enter")
        snippet = page.locator(".embed .copyable").first
        snippet.get_by_role("button").press("Enter")
        expect(snippet.get_by_role("button")).to_have_text("Copied")
        needed = snippet.get_by_role("link").all_inner_texts()
        assert needed == ([] if is_served else ["first.mp4", "first.png"])
        for name in needed:
            shutil.copy(built / "en" / name, tmp_path)
        copied = page.evaluate("navigator.clipboard.readText()")
        (tmp_path / "mine.html").write_text(f'<link rel="icon" href="data:,">{copied}', encoding="utf-8")
        page.goto(f"{elsewhere if is_served else tmp_path.as_uri()}/mine.html")
        expect(page.locator("video")).to_have_attribute("aria-label", TITLE)
        page.wait_for_function(f"{VIDEO}.videoWidth == 854")
        time, text = cues_in(built / "en" / "first.vtt")[-1]
        assert cues_at(page, "en", time + 0.1) == [text]


@pytest.mark.parametrize(
    "given", [{"function": "x^2 + 9y^2", "runs": ["adam", {"method": "nesterov", "gamma": "t/(t+3)"}, "BFGS"]}, {}]
)
def test_the_settings_of_a_race_hold_the_numbers_that_were_chosen(given):
    spec = load_spec("race", given)
    values = tomllib.loads(settings_text(spec))
    runs = list(spec.runs.values())
    assert (values["start"], values["runs"][0]["lr"]) == (runs[0].start.tolist(), runs[0].rule.lr)
    assert {"function", "steps"} <= values.keys()
    again = make_spec(values.pop("lesson"), "", values).runs.values()
    assert [run.positions.tolist() for run in again] == [run.positions.tolist() for run in runs]


@pytest.mark.parametrize(("wish", "scrolling"), [("reduce", "auto"), ("no-preference", "smooth")])
def test_motion_follows_the_readers_wish(index, wish, scrolling):
    index.emulate_media(reduced_motion=wish)
    assert index.evaluate("getComputedStyle(document.documentElement).scrollBehavior") == scrolling


def test_snippets_escape_a_title_for_their_own_markup():
    written = snippets(r"5% [a_b] <i> \x{y}", {"mp4": "en/a.mp4", "png": "en/a.png"}, None, False)
    assert written["Markdown"].shown.striptags() == r"[![5% \[a\_b\] \<i\> \\x{y}](a.png)](a.mp4)"
    assert r"\caption{5\% [a\_b] \textless{}i\textgreater{} \textbackslash{}x\{y\}}" in written["LaTeX"].text
    assert snippets("Title", {"csv": "en/a.csv"}, None, False) == {}


def test_the_question_stands_before_the_film_and_its_answer_waits_to_be_asked_for(index):
    lesson = index.locator(".lesson").first
    asked, answer = lesson.locator(".prediction"), lesson.locator(".prediction details p").first
    expect(asked).to_contain_text(load_spec("valley").style.catalogue["valley.question"])
    tops = [lesson.locator(part).bounding_box()["y"] for part in (".prediction", "video", ".summary")]
    assert tops == sorted(tops)
    expect(answer).to_be_hidden()
    asked.get_by_text("Show the answer").press("Enter")
    expect(answer).to_be_visible()
    expect(answer).to_contain_text("swings more")
    expect(index.locator(".prediction details").last).not_to_contain_text(answer.inner_text())
