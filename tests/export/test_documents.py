import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import av
import numpy as np
import pptx
import pytest
from PIL import Image
from short_film import Short

from manim_momentum.export.outputs import deliver
from manim_momentum.export.quiz import quiz_of
from manim_momentum.lesson.target import load_target
from manim_momentum.settings.output import OutputSettings


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {', '.join(programs)}")


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def pictures(source):
    with av.open(source) as movie:
        return [(frame.time, frame.to_ndarray().tobytes()) for frame in movie.decode(video=0)]


def clip_of(slide):
    return io.BytesIO(slide.part.related_part(slide.element.xpath(".//a:videoFile/@r:link")[0]).blob)


@pytest.fixture(scope="module")
def deck(published):
    return pptx.Presentation(str(published.file("pptx")))


def test_the_question_and_its_answer_come_before_the_reveal(published, deck):
    before, reveal = published.cut.beats
    assert [slide.shapes.title.text for slide in deck.slides] == [before.title, "Predict", "Answer", reveal.title]
    _, question, still = deck.slides[1].shapes
    assert question.text == str(published.style.compose(published.style.catalogue["valley.question"]))
    assert still.image.blob == deck.slides[0].shapes[1].poster_frame.blob
    assert question.top + question.height <= still.top < still.top + still.height <= deck.slide_height
    _, answer, repeated = deck.slides[2].shapes
    assert repeated.text == question.text
    assert repeated.top + repeated.height <= answer.top
    assert re.fullmatch(
        r"The one that keeps its speed swings more: .*\nAt that step momentum is the closer .*", answer.text
    )
    assert answer.text in deck.slides[1].notes_slide.notes_text_frame.text


def test_a_reveal_alone_has_its_question_and_no_still(tmp_path):
    output = OutputSettings.check({"format": "pptx", "quality": "480p", "fps": 1, "beat": "race"})
    (path,) = deliver(load_target(Short), output, tmp_path)
    question, _, _ = pptx.Presentation(str(path)).slides
    assert [shape.has_text_frame for shape in question.shapes] == [True, True]


def test_a_lesson_without_an_answer_only_asks_and_one_without_a_question_does_neither(monkeypatch):
    spec = load_target("valley")
    monkeypatch.setattr("manim_momentum.export.quiz.find_spec", lambda name: None)
    assert (quiz_of(spec).keys, quiz_of(spec).answer) == (["valley.question"], [])
    monkeypatch.delitem(spec.style.catalogue.entries, "valley.question")
    assert quiz_of(spec) is None


def test_the_clips_are_the_film_frame_for_frame_with_its_sound(published, deck):
    slides = deck.slides[0], deck.slides[3]
    clips = [pictures(clip_of(slide)) for slide in slides]
    assert [pixels for clip in clips for _, pixels in clip] == [p for _, p in pictures(str(published.file("mp4")))]
    assert [clip[0][0] for clip in clips] == [0, 0]
    for slide, beat, sound in zip(slides, published.cut.beats, published.cut.sounds[::2], strict=True):
        with av.open(clip_of(slide)) as clip:
            onset = next(frame.time for frame in clip.decode(audio=0) if abs(frame.to_ndarray()).max() > 0.05)
        assert onset == pytest.approx(sound.start - published.cut.seconds(beat.start), abs=0.03)


def test_a_clip_starts_by_itself_and_carries_its_script(published, deck):
    slide = deck.slides[3]
    movie, find = slide.shapes[1], slide.element.xpath
    assert slide.notes_slide.notes_text_frame.text == "It comes to rest.\nThat is all."
    assert movie.element.xpath(".//p:cNvPr/@descr") == ["It comes to rest. That is all."]
    assert find(".//p:cTn[@nodeType='mainSeq']//p:cTn[@nodeType='afterEffect']//p:cmd/@cmd") == ["playFrom(0.0)"]
    assert find(".//p:cond[@evt='onBegin']/p:tn/@val") == find(".//p:cTn[@nodeType='mainSeq']/@id")
    assert set(find(".//p:spTgt/@spid")) == {str(movie.shape_id)}
    assert find(".//p:cTn/@id") == [str(number) for number in range(1, 13)]


def test_the_deck_is_wide_and_says_nothing_of_the_template(published, deck):
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert (deck.core_properties.title, deck.core_properties.last_modified_by) == (published.title, "")
    output = [child.tag.partition("}")[2] for child in deck.element]
    assert output[:5] == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst", "sldSz", "notesSz"]


@needs("soffice", "pdftoppm")
def test_libreoffice_shows_every_slide_in_the_themes_colours(published, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    output_of("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, published.file("pptx"))
    output_of("pdftoppm", "-r", "20", "-png", tmp_path / "valley.pdf", tmp_path / "slide")
    pages = [np.asarray(Image.open(path)) / 255 for path in sorted(tmp_path.glob("slide-*.png"))]
    assert len(pages) == 4
    for page in pages:
        assert page[2, 2] == pytest.approx(published.style.theme["background"], abs=0.02)
        assert page.max() > 0.6


@needs("pdftohtml", "pdfinfo")
def test_the_handout_has_a_bookmarked_page_per_beat(published):
    pdf = published.file("pdf")
    about = dict(line.split(":", 1) for line in output_of("pdfinfo", pdf).splitlines())
    width, _, height = about["Page size"].split()[:3]
    assert (about["Title"].strip(), int(about["Pages"])) == (published.title, 2)
    assert float(width) / float(height) == pytest.approx(16 / 9, abs=1e-4)
    outline = ElementTree.fromstring(output_of("pdftohtml", "-xml", "-i", "-stdout", pdf)).iter("item")
    expected = [(str(page), beat.title) for page, beat in enumerate(published.cut.beats, start=1)]
    assert [(item.get("page"), item.text) for item in outline] == expected
