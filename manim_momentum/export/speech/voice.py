"""Finding a Piper voice, and hearing it."""

import hashlib
import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from manim_momentum.export.extras import has_extra
from manim_momentum.words.presentation import PIPER_NAME
from optim.errors import BadInput, quote

REPOSITORY = "rhasspy/piper-voices"
EXAMPLE = "en_US-ljspeech-medium"
_FOR_PINYIN = ("g2pw", "sentence_stream", "transformers", "unicode_rbnf")
_SAME_LANGUAGE = {"cmn": "zh", "yue": "zh", "nb": "no"}

Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Voice:
    model: Path
    rate: int
    fingerprint: str
    """Changes when the voice's files do."""
    reads_latin: bool
    """Piper gives a voice that takes pinyin only the Chinese characters of a sentence."""

    def sentences(self, words: str) -> list[Samples]:
        try:
            return [chunk.audio_float_array for chunk in _load(self).synthesize(words)]
        except ImportError as error:
            raise BadInput(
                f"The voice {self.model.stem} needs the package {error.name}. "
                'Install Piper\'s extra for its language, such as: pip install "piper-tts[ja]"'
            ) from None


def find_voice(name: str, tag: str) -> Voice:
    """The voice with this name or path, if it speaks the language with this BCP 47 tag."""
    if not has_extra("narration", "piper", "huggingface_hub"):
        raise BadInput('Narration needs an optional extra. Install it with: pip install "manim-momentum[narration]"')
    if name.lower().endswith(".onnx"):
        return _read(Path(name), name, tag)
    if not (parts := PIPER_NAME.fullmatch(name)):
        raise BadInput(f"voice = {quote(name)} must be a Piper voice, such as {EXAMPLE}, or the path of an .onnx file.")
    _check_language(name, parts["language"], tag)  # before a download that would be of no use
    return _read(_fetch("/".join([*parts.group("language", "locale", "speaker", "quality"), name])), name, tag)


def _read(model: Path, name: str, tag: str) -> Voice:
    description = model.with_name(model.name + ".json")
    try:
        status, text = model.stat(), description.read_bytes()
        config = json.loads(text)
        rate = int(config["audio"]["sample_rate"])
        language = str(config.get("language", {}).get("code") or config["espeak"]["voice"])
    except OSError as error:
        raise BadInput(
            f"voice = {quote(model.name)}: {error.filename} cannot be read: {error.strerror}. "
            "A Piper voice is an .onnx file with its .onnx.json file beside it."
        ) from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadInput(f"{description} does not describe a Piper voice. Download it again.") from None
    _check_language(Path(name).name, language, tag)
    takes_pinyin = config.get("phoneme_type") == "pinyin"
    if takes_pinyin and not has_extra("chinese", *_FOR_PINYIN):
        raise BadInput(
            f'The voice {model.stem} needs an optional extra. Install it with: pip install "manim-momentum[chinese]"'
        )
    fingerprint = hashlib.sha256(text + f"{status.st_size} {status.st_mtime_ns}".encode()).hexdigest()
    return Voice(model, rate, fingerprint, reads_latin=not takes_pinyin)


def _check_language(name: str, speaks: str, tag: str) -> None:
    theirs, ours = (re.split("[-_]", code.lower())[0] for code in (speaks, tag))
    if _SAME_LANGUAGE.get(theirs, theirs) != _SAME_LANGUAGE.get(ours, ours):
        raise BadInput(
            f"voice = {quote(name)} speaks {theirs}, but the captions are in {tag}. "
            f"Choose a voice whose name begins with {ours}_, from huggingface.co/{REPOSITORY}."
        )


@cache
def _fetch(stem: str) -> Path:
    """The network is used only for a voice that is not yet on this machine."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, LocalEntryNotFoundError

    files, name = (f"{stem}.onnx.json", f"{stem}.onnx"), stem.rpartition("/")[2]
    description, model = (try_to_load_from_cache(REPOSITORY, file) for file in files)
    if isinstance(description, str) and isinstance(model, str):
        return Path(model)
    try:
        with _unlogged():
            return [Path(hf_hub_download(REPOSITORY, file)) for file in files][-1]
    except Exception as error:  # its HTTP library, and so the errors of a broken download, differ between versions
        is_remote = isinstance(error, EntryNotFoundError | HfHubHTTPError | LocalEntryNotFoundError)
        if isinstance(error, OSError) and error.errno and error.filename and not is_remote:
            raise  # a full or read-only disk
        if isinstance(error, EntryNotFoundError) and not isinstance(error, LocalEntryNotFoundError):
            raise BadInput(f"voice = {quote(name)} is not among the voices at huggingface.co/{REPOSITORY}.") from None
        raise BadInput(
            f"The voice {name} could not be fetched from huggingface.co/{REPOSITORY}. Its first use needs the "
            "network. Check the connection and the name, or set voice to the path of an .onnx file."
        ) from None


@contextmanager
def _unlogged() -> Iterator[None]:
    """Manim prints every library's log on stdout, where each request and retry would stand among our paths."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(before)


@lru_cache(maxsize=1)
def _load(voice: Voice) -> Any:
    from piper import PiperVoice

    try:
        return PiperVoice.load(voice.model, download_dir=voice.model.parent)
    except Exception:  # ONNX Runtime's errors share no narrower base
        raise BadInput(f"{voice.model} is not a Piper voice, or is damaged. Download it again.") from None
