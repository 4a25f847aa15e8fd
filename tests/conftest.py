import pytest

pytest.register_assert_rewrite("claims", "lesson_checks", "viewing")
