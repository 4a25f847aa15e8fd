"""Serves the page and the display, to this machine only."""

import json
import re
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from socketserver import ThreadingTCPServer
from typing import Any

from manim_momentum.preview.display import Display
from manim_momentum.settings.users_code import explain
from manim_momentum.words.assets import ASSETS
from optim.errors import BadInput

LOOPBACK = "127.0.0.1"
LARGEST_TAKE = 8_000_000
"""Bytes. A browser's longest take has a quarter of that."""
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".jpg": "image/jpeg",
    ".mp4": "video/mp4",
}
_ALWAYS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_HEARTBEAT = 15.0
"""Seconds between repeats of an unchanged state, by which a closed tab is noticed."""


class _Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would let two previews share a port

    def __init__(self, display: Display, port: int) -> None:
        super().__init__((LOOPBACK, port), _Handler)
        self.display = display
        self.page = {path.name: path.read_bytes() for path in (ASSETS / "preview").iterdir() if path.suffix in _TYPES}


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # a browser drops the connection whenever it seeks
            super().handle()

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if not self._is_for_us():
            self.send_error(HTTPStatus.FORBIDDEN)
        elif name == "events":
            self._send_states()
        elif name.startswith("takes/"):
            self._send_take(name.removeprefix("takes/"))
        elif content := self.server.page.get(name) or self.server.display.files.get(name):
            self._send_file(content, _TYPES[PurePosixPath(name).suffix])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        display, size = self.server.display, self.headers.get("Content-Length", "")
        if not (self._is_for_us() and self._is_from_our_page()):
            self._send_text(HTTPStatus.FORBIDDEN, "Only the preview's own page may record. Reload it.")
        elif not re.fullmatch(r"[0-9]{1,9}", size) or int(size) > LARGEST_TAKE:
            self._send_text(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A take may have {LARGEST_TAKE:,} bytes at most.")
        elif len(take := self.rfile.read(int(size))) == int(size):  # or the page was closed while it sent
            try:
                display.prompter.keep(self.path.removeprefix("/takes/"), take, self.headers.get_content_type())
            except (BadInput, OSError) as error:
                self._send_text(HTTPStatus.UNPROCESSABLE_ENTITY, explain(error))
            else:
                display.update(lines=display.prompter.lines())
                self._send_text(HTTPStatus.CREATED, "Kept.")

    def _is_for_us(self) -> bool:
        """Another site can point its own name at the loopback address, but cannot change the Host that is sent."""
        return bool(re.fullmatch(rf"({re.escape(LOOPBACK)}|localhost)(:\d+)?", self.headers.get("Host", "").lower()))

    def _is_from_our_page(self) -> bool:
        permit = self.headers.get("Permit", "").encode(errors="replace")
        is_permitted = secrets.compare_digest(permit, self.server.display.state.permit.encode())
        return is_permitted and self.headers.get("Origin") == f"http://{self.headers['Host']}"

    def _send_take(self, line: str) -> None:
        try:
            sound = self.server.display.prompter.playback(line)
        except (BadInput, OSError):  # the film meets the same fault, and shows it
            sound = None
        if sound:
            self._send_file(sound, "audio/wav")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send_text(self, status: HTTPStatus, text: str) -> None:
        self._begin(status, {"Content-Type": "text/plain; charset=utf-8"})
        self.wfile.write(text.encode(errors="replace"))

    def _send_states(self) -> None:
        self._begin(HTTPStatus.OK, {"Content-Type": "text/event-stream"})
        state = None
        while True:
            state = self.server.display.next_state(state, _HEARTBEAT)
            self.wfile.write(f"retry: 500\ndata: {json.dumps(asdict(state))}\n\n".encode())

    def _send_file(self, content: bytes, kind: str) -> None:
        status, headers, size = HTTPStatus.OK, {"Content-Type": kind, "Accept-Ranges": "bytes"}, len(content)
        if (part := _asked_range(self.headers.get("Range", ""), size)) is not None:
            status = HTTPStatus.PARTIAL_CONTENT if part else HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
            headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{size}" if part else f"bytes */{size}"
            content = content[part.start : part.stop]
        self._begin(status, headers | {"Content-Length": str(len(content))})
        self.wfile.write(content)

    def _begin(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        self.send_response(status)
        for key, value in (_ALWAYS | headers).items():
            self.send_header(key, value)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _asked_range(header: str, size: int) -> range | None:
    """None asks for the whole file, which HTTP allows as the answer to any range that we do not read."""
    if not (found := re.fullmatch(r"bytes=(\d{0,18})-(\d{0,18})", header)) or not any(found.groups()):
        return None
    first, last = found.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


@contextmanager
def serving(display: Display, port: int) -> Iterator[str]:
    """Gives the page's address. Port 0 takes any that is free."""
    try:
        server = _Server(display, port)
    except OSError as error:
        raise BadInput(f"--port {port} cannot be used: {error.strerror}. Leave it out to get a free one.") from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_address[1]}/"
        finally:
            server.shutdown()
