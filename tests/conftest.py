import pytest

pytest.register_assert_rewrite("claims", "lesson_checks", "viewing")


@pytest.fixture(scope="session", autouse=True)
def away_from_the_real_cache(tmp_path_factory):
    """Reuse is off, so that no test depends on those before it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOMENTUM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MOMENTUM_CACHE_MB", "0")
        patch.delenv("MOMENTUM_RUN", raising=False)  # or a test of a missing extra would install it
        yield
