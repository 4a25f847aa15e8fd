"""How FFmpeg is reached."""

from pathlib import Path

import av

IS_OLD_PYAV = av.__version__.startswith("15.")
"""The last that installs on macOS 13 with Apple silicon. It writes no chapters, and converts colours on one thread."""


def ffmpeg_name(path: Path) -> str:
    """FFmpeg takes what stands before a colon, as in Week3:momentum/race.mp4, for a protocol. So we name one."""
    return f"file:{path}"
