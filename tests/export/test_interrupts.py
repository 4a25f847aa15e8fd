"""A Ctrl-C at a bad moment."""

import signal

import pytest

from manim_momentum.export.failures import exiting_on_failure
from manim_momentum.export.files.pending import terminating_cleanly
from manim_momentum.export.files.signals import undisturbed


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_waits_until_an_undisturbed_block_is_over(number):
    done = []
    with pytest.raises(KeyboardInterrupt), terminating_cleanly(), undisturbed():
        signal.raise_signal(number)
        done.append("started")
    assert done == ["started"]


def test_an_error_that_it_causes_is_reported_as_a_stop(capsys):
    with pytest.raises(SystemExit, match="130"), exiting_on_failure():
        raise ImportError("initialization failed") from KeyboardInterrupt()
    assert capsys.readouterr().err.startswith("Stopped.")
    with pytest.raises(ImportError), exiting_on_failure():
        raise ImportError("initialization failed")
