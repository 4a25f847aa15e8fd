"""Speech as samples: cut to its words, brought to one loudness, and written as WAV."""

import io
import wave

import numpy as np
from scipy.ndimage import median_filter, minimum_filter1d, uniform_filter1d

from manim_momentum.export.speech.voice import Samples

LOUDNESS, CEILING = 10 ** (-20 / 20), 10 ** (-1 / 20)
"""The root mean square of speech without its pauses, and its highest peak, as shares of full scale."""
SILENCE = 10 ** (-60 / 20)
"""A recording that is never louder than this holds no speech."""
BEFORE, AFTER, FADE = 0.08, 0.15, 0.02
"""Seconds: what is kept around the words, for soft first and last sounds, and the fade at each cut."""
_WINDOW, _CLICK = 0.01, 0.07
"""Seconds: the step at which loudness is measured, and the longest noise that is taken for a key or a mouse."""


def _power(samples: Samples, window: int) -> Samples:
    return np.square(np.pad(samples, (0, -len(samples) % window))).reshape(-1, window).mean(axis=1)


def trimmed(samples: Samples, rate: int) -> Samples:
    """From the first word to the last, pauses between them included; or nothing, if there is no word."""
    if not len(samples):
        return samples
    samples, window = samples - samples.mean(), round(_WINDOW * rate)
    power = median_filter(_power(samples, window), 2 * round(_CLICK / _WINDOW) + 1, mode="constant")
    if (loudest := power.max()) < SILENCE**2:
        return samples[:0]
    # Speech stands 8 dB above the room's hum, and from 15 to 35 dB below its own loudest part.
    hum = np.quantile(power[power > loudest / 1e8], 0.1)
    words = np.flatnonzero(power > np.clip(hum * 10**0.8, loudest / 10**3.5, loudest / 10**1.5))
    kept = samples[max(words[0] * window - round(BEFORE * rate), 0) : (words[-1] + 1) * window + round(AFTER * rate)]
    from_an_end = np.minimum(np.arange(len(kept)), np.arange(len(kept))[::-1])
    return kept * np.minimum(from_an_end / (FADE * rate), 1).astype(np.float32)


def levelled(samples: Samples, rate: int) -> Samples:
    """A peak that would pass the ceiling is turned down alone, so that one loud sound leaves the rest as loud."""
    window = rate // 50
    power = _power(samples, window)
    if not power.any():
        return samples
    louder = samples * (LOUDNESS / np.sqrt(power[power > power.max() / 1000].mean()))
    allowed = minimum_filter1d(CEILING / np.maximum(np.abs(louder), CEILING), 2 * window + 1)
    return louder * uniform_filter1d(allowed, window)


def as_wav(samples: Samples, rate: int) -> bytes:
    with wave.open(stream := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(np.round(samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
    return stream.getvalue()
