import gc
import os
import signal

import pytest

pytest.register_assert_rewrite("claims", "lesson_checks", "viewing")

# Drawing makes many small lists, and at the usual threshold a tenth of the time goes into looking for cycles.
gc.set_threshold(100_000, 10, 50)
# For the programs that the tests start: none should compile our sources anew, or keep threads spinning.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A shell starts a background job with Ctrl-C ignored, and the renders that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def away_from_the_real_cache(tmp_path_factory):
    """Reuse is off, so that no test depends on those before it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOMENTUM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MOMENTUM_CACHE_MB", "0")
        patch.delenv("MOMENTUM_RUN", raising=False)  # or a test of a missing extra would install it
        yield


@pytest.fixture
def tiny_frames(monkeypatch):
    """Every quality, and a storyboard's panels, in this process."""
    from manim_momentum.export import storyboard
    from manim_momentum.settings.output import SIZES

    for quality in SIZES:
        monkeypatch.setitem(SIZES, quality, (128, 72))
    monkeypatch.setattr(storyboard, "PANEL", storyboard.PANEL._make((128, 72)))
