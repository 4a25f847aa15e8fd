import logging
import re
import sys
import wave
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import numpy as np
import pytest
from short_film import Short

from manim_momentum import Lesson
from manim_momentum.export.speech.narration import remarks_on_speech, speak
from manim_momentum.export.video.soundtrack import Soundtrack
from manim_momentum.lesson.target import load_target
from manim_momentum.playback.film import Film, make_film
from manim_momentum.playback.renderer import FrameRequest
from manim_momentum.playback.timeline import Sound
from manim_momentum.widgets import Dial, on
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.presentation import Presentation
from manim_momentum.words.style import Style
from optim.errors import BadInput

hub = pytest.importorskip("huggingface_hub")
TEXT = Phrase.words("The first sentence. The second sentence.")


def say(voice, text=TEXT):
    return speak(text, Style(Presentation.check({"voice": str(voice)} if voice else {})))


def test_the_same_text_is_spoken_once_even_when_asked_for_at_once(piper):
    with ThreadPoolExecutor(4) as pool:
        speeches = set(pool.map(say, [piper.model] * 8))
    assert len(speeches) == len(piper.said) == 1


def test_a_changed_voice_or_a_damaged_recording_is_spoken_again(piper):
    first = say(piper.model)
    first.path.write_bytes(first.path.read_bytes()[:100])
    assert say(piper.model).path.stat().st_size > 100
    with piper.model.with_suffix(".onnx.json").open("a") as description:
        description.write(" ")
    assert say(piper.model).path != first.path


def test_sentences_are_equally_loud(piper):
    speech = say(piper.model)
    with wave.open(str(speech.path)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 32768
        assert speech.seconds == len(samples) / sound.getframerate()
    for part in (samples[:8000], samples[-8000:]):
        assert 10 * np.log10(np.mean(part**2)) == pytest.approx(-20, abs=0.2)


@pytest.mark.parametrize(
    ("voice", "message"),
    [
        ("de_DE-thorsten-low", "speaks de, but the captions are in en"),
        ("nowhere.onnx", "nowhere.onnx cannot be read"),
    ],
)
def test_a_bad_voice_is_refused(piper, voice, message):
    with pytest.raises(BadInput, match=message):
        say(voice)


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".onnx", "<html>", "is damaged"),
        (".onnx.json", "[]", "does not describe a Piper voice"),
        (".onnx.json", '{"audio": {"sample_rate": 16000}, "espeak": {"voice": "cmn"}}', "speaks cmn"),
    ],
)
def test_a_bad_file_is_refused(piper, suffix, content, message):
    piper.model.with_suffix(suffix).write_text(content)
    with pytest.raises(BadInput, match=message):
        say(piper.model)


def test_a_missing_extra_gives_the_command(piper, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(BadInput, match=r"manim-momentum\[narration\]"):
        say(piper.model)


def test_only_the_first_use_of_a_voice_needs_the_network(piper, monkeypatch):
    def offline(repository, file):
        raise hub.errors.LocalEntryNotFoundError(file)

    kept = {}
    monkeypatch.setattr(hub, "hf_hub_download", offline)
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda repository, file: kept.get(file))
    with pytest.raises(BadInput, match="first use needs the network"):
        say(None)
    file = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    kept |= {file: str(piper.model), f"{file}.json": f"{piper.model}.json"}
    assert say(None).seconds > 1


def test_a_sound_that_is_not_audio_is_refused(tmp_path):
    (tmp_path / "notes.wav").write_text("not a sound")
    with av.open(str(tmp_path / "film.mp4"), "w") as container, pytest.raises(BadInput, match="is not audio"):
        Soundtrack(container, "aac", [Sound(tmp_path / "notes.wav", 0)]).write_until(1)


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_speech_begins_with_its_caption_and_ends_before_the_next(published, kind):
    with av.open(str(published.file(kind))) as movie:
        frames = list(movie.decode(audio=0))
    loud = np.concatenate([f.time + np.flatnonzero(abs(f.to_ndarray()[0]) > 0.05) / f.sample_rate for f in frames])
    cut = published.cut
    assert len(cut.sounds) == len(cut.cues) >= 2
    for cue, sound in zip(cut.cues, cut.sounds, strict=True):
        heard = loud[(cut.seconds(cue.start) <= loud + 0.01) & (loud < cut.seconds(cue.end))]
        with wave.open(str(sound.path)) as speech:
            length = speech.getnframes() / speech.getframerate()
        assert heard[0] == pytest.approx(sound.start, abs=0.01)
        assert heard[0] - cut.seconds(cue.start) < 0.3
        assert heard[-1] - heard[0] == pytest.approx(length, abs=0.02)


def test_fetching_a_voice_logs_nothing(piper, monkeypatch, caplog):
    def download(repository, file):
        logging.getLogger("any_http_library").info("HTTP Request: GET")
        return str(piper.model)

    monkeypatch.setattr(hub, "hf_hub_download", download)
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda repository, file: None)
    with caplog.at_level(logging.INFO):
        assert say(None).seconds > 1
        logging.getLogger("later").info("heard")
    assert caplog.messages == ["heard"]


def test_pipers_own_phonemizer_keeps_the_pauses_of_a_chinese_caption(piper, monkeypatch):
    piper.model.with_suffix(".onnx.json").write_text('{"audio": {"sample_rate": 16000}, "espeak": {"voice": "cmn"}}')
    style = Style(Presentation.check({"language": "zh-Hans", "voice": str(piper.model)}))
    speak(style.compose("先看{x}，再看{y}。{x}很平、很长；对吗？对：很好（真的）。"), style)
    monkeypatch.delitem(sys.modules, "piper")
    phonemizer = pytest.importorskip("piper.phonemize_espeak").EspeakPhonemizer()
    sentences = phonemizer.phonemize("cmn", piper.said[0])
    marks = ["".join(mark for mark in sentence[:-1] if mark in ",;:") + sentence[-1] for sentence in sentences]
    assert marks == [",.", ",;?", ":,."]


@pytest.mark.parametrize("language", ["zh-Hans", "zh-Hant"])
def test_a_voice_that_takes_pinyin_gets_our_names_in_chinese_and_reports_the_rest(piper, monkeypatch, language):
    description = '{"audio": {"sample_rate": 16000}, "espeak": {"voice": "cmn"}, "phoneme_type": "pinyin"}'
    piper.model.with_suffix(".onnx.json").write_text(description)

    class Spoken(Lesson):
        settings = {"narrate": True, "voice": str(piper.model), "language": language}

        def construct(self):
            self.caption("Nesterov 和 Lion 都看 {∇f(x + γv)}。")

    monkeypatch.setattr("manim_momentum.export.speech.voice.has_extra", lambda extra, *modules: extra != "chinese")
    with pytest.raises(BadInput, match=r"manim-momentum\[chinese\]"):
        Film(Spoken)
    monkeypatch.setattr("manim_momentum.export.speech.voice.has_extra", lambda extra, *modules: True)
    film = Film(Spoken)
    assert re.findall("[A-Za-z]+", piper.said[0]) == ["Lion"]
    assert "skips Latin letters: Lion." in next(remarks_on_speech(film.style, film.cut(30)))


def test_events_begin_with_the_speech_and_a_tied_one_with_its_words(piper):
    """The formula is few signs to read and many words to hear."""

    class Spoken(Lesson):
        settings = {"narrate": True, "voice": str(piper.model)}

        def construct(self):
            self.dials = Dial(0), Dial(0)
            text = "It steps by {θ ← θ − η∇f(θ)}. [gd|Then it rests for a while.]"
            self.caption(text, self.dials[0].to(1), on("gd", self.dials[1].to(1)))

    film, turned = Film(Spoken), []
    scene = film.new_scene()

    def see(layers, frames):
        turned.extend([[dial.value > 0 for dial in scene.dials]] * len(frames))

    scene.perform(FrameRequest(Fraction(50), film.cut(Fraction(50)).frames, see))
    (sound,) = film.timeline.sounds
    with wave.open(str(sound.path)) as speech:
        loud = np.flatnonzero(np.frombuffer(speech.readframes(speech.getnframes()), np.int16)) / speech.getframerate()
    heard = sound.start + loud[[0, np.diff(loud).argmax() + 1]]
    assert np.argmax(turned, axis=0) / 50 == pytest.approx(heard, abs=0.25)


@pytest.mark.parametrize("pace", [0.5, 3])
def test_no_pace_cuts_speech_short(piper, pace):
    spec = load_target(Short, {"narrate": True, "voice": str(piper.model), "pace": pace})
    timeline = make_film(spec).timeline
    assert len(timeline.sounds) == len(timeline.cues) == 4
    for cue, sound in zip(timeline.cues, timeline.sounds, strict=True):
        with wave.open(str(sound.path)) as speech:
            seconds = speech.getnframes() / speech.getframerate()
        assert cue.start < sound.start < sound.start + seconds + 0.4 < cue.end
