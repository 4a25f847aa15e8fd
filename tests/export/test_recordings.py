"""The lecturer's own takes, from the folder to the encoded film."""

import wave
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from short_film import Short
from viewing import momentum

from manim_momentum.course.fingerprints import fingerprints
from manim_momentum.course.syllabus import load_course
from manim_momentum.export.speech.narration import hear, remarks_on_speech
from manim_momentum.export.speech.sound import AFTER, BEFORE
from manim_momentum.lesson.target import load_target
from manim_momentum.playback.film import make_film
from manim_momentum.settings.as_text import settings_text
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.takes import takes_of
from optim.errors import BadInput

SCENE = f"{Path(__file__).parent.parent / 'short_film.py'}:Short"


@pytest.fixture(autouse=True)
def folder(piper, tmp_path, monkeypatch):
    """The fake voice brings an empty cache, and must never be asked."""
    monkeypatch.chdir(tmp_path)
    Path("takes").mkdir()
    yield
    assert piper.said == []


def record(path, seconds=1.0, loudness=0.05, codec="pcm_s16le", rate=48_000, layout="mono"):
    """A hum between two silences, in a noisy room, with the click of a key at the start."""
    time = np.arange(round((seconds + 1.5) * rate)) / rate
    sound = loudness * np.sin(2 * np.pi * 220 * time) * ((time > 0.8) & (time < 0.8 + seconds))
    sound += np.random.default_rng(0).normal(0, loudness, len(time)) * np.where(abs(time - 0.1) < 0.01, 1, 0.01)
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, rate, layout=layout, bit_rate=64_000)
        frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode()])
    return Path(path)


def samples_of(speech):
    with wave.open(str(speech.path)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 32768


def decibels(samples):
    return 10 * np.log10(np.mean(np.square(samples)))


def in_takes(**changes):
    return {"voice": str(Path("takes").absolute()), **changes}


def place_for(words, spec=None, key=""):
    return takes_of((spec or load_target(Short, in_takes())).style).next_path(key, Phrase.words(words))


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout", "loudness"),
    [
        ("a.wav", "pcm_s24le", 96_000, "stereo", 0.01),
        ("a.flac", "flac", 16_000, "mono", 0.3),
        ("a.aiff", "pcm_s16be", 44_100, "mono", 0.05),
        ("a.mp3", "libmp3lame", 44_100, "stereo", 0.05),
        ("a.m4a", "aac", 44_100, "mono", 0.2),
        ("a.ogg", "libopus", 48_000, "mono", 0.02),
        ("a.webm", "libopus", 48_000, "stereo", 0.05),
    ],
)
def test_a_take_in_any_format_is_trimmed_and_levelled(name, codec, rate, layout, loudness):
    speech = hear(record(name, 1, loudness, codec, rate, layout))
    assert speech.seconds == pytest.approx(BEFORE + 1 + AFTER, abs=0.05)
    assert decibels(samples_of(speech)[10_000:45_000]) == pytest.approx(-20, abs=0.5)


def test_one_loud_sound_neither_clips_nor_quietens_the_rest():
    content = bytearray(record("a.wav", 2, 0.01).read_bytes())
    content[144_000:144_004] = b"\x00\x7f\x00\x7f"
    Path("a.wav").write_bytes(content)
    samples = samples_of(hear(Path("a.wav")))
    assert abs(samples).max() == pytest.approx(10 ** (-1 / 20), abs=0.01)
    assert decibels(samples[60_000:90_000]) == pytest.approx(-20, abs=1.5)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("not a sound"), "is not audio"),
        (lambda path: path.touch(), "is not audio"),
        (lambda path: record(path, loudness=0), "is silent"),
        (lambda path: record(path, 120, rate=8000), "more than 120 seconds"),
    ],
)
def test_a_bad_take_is_refused_by_name(make, message):
    make(Path("bad.wav"))
    with pytest.raises(BadInput, match=f"bad.wav .*{message}"):
        hear(Path("bad.wav"))


def test_the_film_waits_for_a_take_and_names_those_that_are_missing():
    record(place_for("It comes to rest."), 9)
    record(place_for("It comes to rest.").with_suffix(".MP3"), 5, codec="libmp3lame")
    record("takes/third sentence.wav")
    Path("takes/._valley-en-caption-00000000.wav").touch()
    options = "--set voice=takes --beat race --quality 480p --fps 2 --out ."
    done = momentum("render", SCENE, *options.split())
    assert f"{place_for('That is all.').name}: That is all." in done.stderr
    assert "third sentence.wav is not played" in done.stderr
    assert not any(words in done.stderr for words in ("It comes", "It sets off", "00000000"))
    video, subtitles = done.stdout.split()
    with av.open(video) as movie:
        frames = list(movie.decode(audio=0))
    loud = np.concatenate([f.time + np.flatnonzero(abs(f.to_ndarray()[0]) > 0.05) / f.sample_rate for f in frames])
    assert loud[0] < 0.7
    assert loud[-1] - loud[0] == pytest.approx(5, abs=0.05)
    second = Path(subtitles).read_text().split("\n\n")[1].split()[1]
    assert 0 < float(second[6:].replace(",", ".")) - loud[-1] < 1.2


def test_a_take_is_never_played_under_other_words_and_returns_with_its_own():
    def film(**changes):
        return make_film(load_target(Numbered, in_takes(**{"title": "1"} | changes)))

    class Numbered(Short):
        def construct(self):
            self.caption("It ends at step {count}.", count=str(self.style.title))

    take = record(place_for("It ends at step 1."))
    changed = film(title="2")
    assert changed.timeline.sounds == []
    assert f"{take.name} was recorded for other words" in next(remarks_on_speech(changed.style, changed.cut(30)))
    assert [sound.path for sound in film().timeline.sounds] == [hear(take).path]
    assert film(narrate=False).timeline.sounds == []


def test_a_missing_folder_is_refused_and_not_made():
    done = momentum("render", SCENE, "--set", "voice=alice", "--format", "txt", code=2)
    assert "there is no folder" in done.stderr
    assert not Path("alice").exists()


@pytest.mark.parametrize("voice", ["~/takes", Path("~/takes")])
def test_a_folder_may_be_at_home_and_may_be_switched_off(voice):
    spec = load_spec("valley", {"voice": voice, "narrate": False})
    assert spec.presentation.recordings == Path.home() / "takes"
    assert "narrate = false" in settings_text(spec)


def test_a_course_remakes_only_the_film_whose_take_has_changed():
    Path("course.toml").write_text(
        'lessons = ["valley", "race"]\nlanguages = ["en", "zh-Hans"]\nformats = ["mp4", "csv"]\nvoice = "takes"'
    )
    path, prints = place_for("Any words.", load_spec("race", {"voice": "takes"}), "bet"), []
    for seconds in (None, 1, 2):
        if seconds:
            record(path, seconds)
        prints.append(fingerprints(load_course(Path("course.toml"))))
    for before, after in pairwise(prints):
        remade = {name for name in after if after[name] != before[name] and not name.endswith(".html")}
        assert remade == {"en/race.mp4", ".momentum/en/race.json"}
