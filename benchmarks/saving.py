"""How long `momentum preview` takes to answer a save, as its page would hear of it."""

import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlsplit

PATIENCE = 120
"""Seconds."""


def _states(address: str) -> Iterator[dict[str, Any]]:
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=PATIENCE)) as connection:
        connection.request("GET", "/events")
        for line in connection.getresponse():
            if line.startswith(b"data:"):
                state = json.loads(line.removeprefix(b"data:"))
                if state["error"]:
                    raise SystemExit(f"The preview failed: {state['error']}")
                yield state


def _new_first_picture(states: Iterator[dict[str, Any]], old: str | None) -> str:
    firsts = (state["storyboard"][0]["picture"] for state in states if state["storyboard"])
    return next(picture for picture in firsts if picture != old)


def seconds_after_a_save(momentum: str, lesson: str) -> tuple[float, float]:
    """Until the first new picture, as the median of three saves; and until the last save's storyboard is whole.

    Each save changes the theme, and so every picture.
    """
    with tempfile.TemporaryDirectory() as folder:
        settings, environment = Path(folder, "mine.toml"), os.environ | {"MOMENTUM_CACHE": folder}
        settings.write_text(f'lesson = "{lesson}"\n')
        command = [momentum, "preview", settings, "--no-browser"]
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as preview:
            try:
                states, waits = _states(preview.stdout.readline().strip()), []
                picture = _new_first_picture(states, None)
                for theme in ("light", "dark", "light"):
                    began = time.perf_counter()
                    settings.write_text(f'lesson = "{lesson}"\ntheme = "{theme}"\n')
                    picture = _new_first_picture(states, picture)
                    waits.append(time.perf_counter() - began)
                next(state for state in states if not state["status"].startswith("Drawing"))
                return median(waits), time.perf_counter() - began
            finally:
                preview.send_signal(signal.SIGTERM)
