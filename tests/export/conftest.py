import json
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest

from manim_momentum.export.speech import voice

RATE = 16_000


class FakePiper:
    """Hums each sentence. Like Piper, it never takes the same time twice, and its sentences differ in loudness."""

    def __init__(self):
        self.said = []

    def load(self, model, **options):
        if model.read_bytes() != b"model":
            raise RuntimeError("INVALID_PROTOBUF")
        return self

    def synthesize(self, words):
        self.said.append(words)
        for index, sentence in enumerate(words.split(". ")):
            time = np.arange(RATE * len(sentence) // 20 + len(self.said)) / RATE
            hum = np.sin(2 * np.pi * 440 * time) / (1 + 5 * index)
            yield SimpleNamespace(audio_float_array=hum.astype(np.float32))


def install_fake_voice(patch, folder):
    piper, module = FakePiper(), ModuleType("piper")
    module.PiperVoice, module.__spec__ = piper, ModuleSpec("piper", None)
    patch.setitem(sys.modules, "piper", module)
    patch.setenv("MOMENTUM_CACHE", str(folder / "cache"))
    voice._load.cache_clear()
    voice._fetch.cache_clear()
    piper.model = folder / "hum.onnx"
    piper.model.write_bytes(b"model")
    description = {"audio": {"sample_rate": RATE}, "espeak": {"voice": "en-us"}}
    (folder / "hum.onnx.json").write_text(json.dumps(description), encoding="utf-8")
    return piper


@pytest.fixture
def piper(monkeypatch, tmp_path):
    return install_fake_voice(monkeypatch, tmp_path)


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """Two narrated beats, the second of which is the reveal."""
    from short_film import Short

    from manim_momentum.export.outputs import deliver
    from manim_momentum.lesson.target import load_target
    from manim_momentum.playback.film import make_film
    from manim_momentum.settings.output import OutputSettings

    folder, title = tmp_path_factory.mktemp("published"), '#panic("x") $ <b> & \\'
    output = OutputSettings.check({"format": "mp4,webm,pptx,pdf,png", "quality": "480p", "fps": 4})
    with pytest.MonkeyPatch.context() as patch:
        model = install_fake_voice(patch, folder).model
        spec = load_target(Short, {"title": title, "narrate": True, "voice": str(model)})
        deliver(spec, output, folder, "valley")
        cut = make_film(spec).cut(output.rate)
    return SimpleNamespace(file=lambda kind: folder / f"valley.{kind}", cut=cut, style=spec.style, title=title)
