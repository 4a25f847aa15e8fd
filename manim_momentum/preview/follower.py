"""Renders a film again at each save, in one process, so that Manim and the typeset text stay loaded."""

import io
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from PIL import Image

from manim_momentum.export.remarks import remarks_on_film
from manim_momentum.export.stills import Stills
from manim_momentum.export.video.movie import write_movies
from manim_momentum.playback.film import Film, Size, make_film
from manim_momentum.playback.layout_check import check_layout
from manim_momentum.preview.display import Display, StoryboardFrame
from manim_momentum.preview.watch import INTERVAL, Watch
from manim_momentum.settings.output import SIZES
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.settings.users_code import at_the_users_line, explain, noting_reads
from optim.errors import BadInput
from optim.notices import tell

SIZE, FPS = Size(*SIZES["480p"]), Fraction(15)


class _Superseded(BaseException):
    """A newer save has made the work in hand useless. It passes through the scene, and is no error of the scene's."""


class Follower:
    def __init__(
        self, display: Display, load: Callable[[], FilmSpec], sources: Callable[[], Iterable[Path]], beat: str | None
    ) -> None:
        self._display, self._load, self._sources = display, load, sources
        self._beat = beat
        self._watch = Watch()
        self._read: set[Path] = set()
        """What the last loading opened or tried to open, which is how a scene's modules and data are known."""

    def follow(self) -> NoReturn:
        while True:
            self.refresh()
            while not self._watch.changed():
                time.sleep(INTERVAL)
            self._watch.settle()

    def refresh(self) -> None:
        """Whatever goes wrong is shown, and the last good picture stays."""
        self._watch = Watch()
        self._display.update(status="Drawing the storyboard…")
        try:
            self._watch.add([*self._sources(), *self._read])
            with TemporaryDirectory(prefix="momentum-preview-") as folder, at_the_users_line():
                self._render(Path(folder))
        except _Superseded:
            pass
        except (BadInput, OSError) as error:
            print(explain(error), file=sys.stderr)
            self._fail(explain(error))
        except Exception as error:  # a fault of ours, which the next save may well avoid
            traceback.print_exc()
            self._fail(f"{type(error).__name__}: {error}\nThe terminal has the details.")

    def _fail(self, message: str) -> None:
        self._display.update(error=message, status="Waiting for the next save")

    def _spec(self) -> FilmSpec:
        self._read = set()
        try:
            with noting_reads(self._read):
                spec = self._load()
        finally:
            self._watch.add(self._read)
        if recordings := spec.presentation.recordings:
            self._watch.add([recordings])  # a folder changes when a file is added to it
        self._watch.add(spec.voice_files)
        return spec

    def _render(self, folder: Path) -> None:
        display, film = self._display, make_film(self._spec(), allow_missing_glyphs=True, beat=self._beat)
        self._show_storyboard(film)
        self._give_way()
        display.update(problems=tuple(map(str, check_layout(film))))
        self._record(film, folder / "film.mp4")
        movie = display.add_file((folder / "film.mp4").read_bytes(), ".mp4")
        display.update(film=movie, film_is_current=True, status="Up to date")

    def _show_storyboard(self, film: Film) -> None:
        """Each picture takes the place of an old one as soon as it is drawn."""
        display, cut, pictures = self._display, film.cut(FPS), dict[int, str]()
        sentences = {frame: (float(cut.frames.index(frame) / FPS), "") for frame in cut.resting_frames}
        sentences |= {cut.last_frame(cue): (cut.seconds(cue.start), str(cue.text)) for cue in cut.cues}
        drawn: list[StoryboardFrame] = []

        def show(frame: int, image: Image.Image) -> None:
            self._give_way()
            image.save(encoded := io.BytesIO(), "JPEG", quality=90, subsampling=0)
            pictures[frame] = display.add_file(encoded.getvalue(), ".jpg")
            drawn.append(StoryboardFrame(pictures[frame], *sentences[frame]))
            storyboard = (*drawn, *display.state.storyboard[len(drawn) :])
            display.update(storyboard=storyboard, redrawn=len(drawn), problems=None, error=None, film_is_current=False)

        film.record(SIZE, FPS, [Stills(cut.resting_frames, show)])
        display.prompter.follow(film.style, cut, pictures)
        display.update(
            storyboard=tuple(drawn),
            recordings=str(film.style.presentation.recordings or ""),
            lines=display.prompter.lines(),
            status="Checking the layout…",
        )
        tell(*remarks_on_film(film.style, cut))

    def _record(self, film: Film, path: Path) -> None:
        cut = film.cut(FPS)
        done, total = 0, len(cut.frames)

        def advance(frames: int) -> None:
            nonlocal done
            self._give_way()
            done += frames
            self._display.update(status=f"Rendering the film… {10 * (10 * done // total)}%")

        advance(0)
        write_movies(film, [path], cut, SIZE, advance)

    def _give_way(self) -> None:
        if self._watch.changed():
            raise _Superseded
