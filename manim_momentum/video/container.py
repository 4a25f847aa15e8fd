"""Opening media files."""

from pathlib import Path


def ffmpeg_name(path: Path) -> str:
    """FFmpeg takes what stands before a colon, as in Week3:momentum/race.mp4, for a protocol. So we name one."""
    return f"file:{path}"
