import gc
import os
import signal

import pytest
from xdist.scheduler import LoadFileScheduling

pytest.register_assert_rewrite("claims", "lesson_checks", "viewing")

# Drawing makes many small lists, and at the usual threshold a tenth of the time goes into looking for cycles.
gc.set_threshold(100_000, 10, 50)
# For the programs that the tests start: none should compile our sources anew, or keep threads spinning.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Nor should glibc hand memory back after each frame, only to ask for it again.
os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.trim_threshold=268435456:glibc.malloc.mmap_threshold=33554432")
# A shell starts a background job with Ctrl-C ignored, and the renders that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARING = (
    ("tests/course/",),  # the fixture `built`
    ("tests/films/test_frames.py", "tests/films/test_layout.py", "tests/films/test_manim_render.py"),  # `shared_film`
)


class SharingTogether(LoadFileScheduling):
    """A file's tests go to one worker, and so do files that share something costly, so that it is made once."""

    def _split_scope(self, nodeid):
        return next((files[0] for files in SHARING if nodeid.startswith(files)), super()._split_scope(nodeid))


def pytest_xdist_make_scheduler(config, log):
    return SharingTogether(config, log) if config.getoption("dist") == "loadfile" else None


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
