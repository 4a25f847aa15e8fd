"""The films that a build has to make. They are made side by side in worker processes, under one progress bar."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from manim_momentum.course.outline import write_outline
from manim_momentum.course.syllabus import OUTLINE, Course, CourseEntry
from manim_momentum.export.files.pending import PendingFiles
from manim_momentum.export.progress import progress_bar
from manim_momentum.export.quiz import quiz_in
from manim_momentum.export.workers import Workers, usable_cores
from manim_momentum.settings.output import OutputSettings
from manim_momentum.settings.spec import FilmSpec
from manim_momentum.settings.users_code import at_the_users_line
from manim_momentum.words.phrase import Phrase
from manim_momentum.words.style import Style
from optim.errors import BadInput
from optim.notices import held_back, tell

_MOVIES = {"mp4", "webm", "pptx"}


@dataclass(frozen=True)
class Job:
    """Files of one film that are made together."""

    entry: CourseEntry
    kinds: tuple[str, ...]

    @property
    def has_movie(self) -> bool:
        return bool(_MOVIES.intersection(self.kinds))

    @property
    def cost(self) -> int:
        """A guess at its time, in no unit, for the order of work and the progress bar."""
        spec = self.entry.spec
        beats = set(spec.presentation.beats or ()).intersection(spec.beats) or spec.beats
        return 100 * max(len(beats), 1) if self.has_movie else 100 if "gif" in self.kinds else 30

    def check(self) -> None:
        """Find the faults that show only in computing runs, setting text or finding a voice, before a film is begun."""
        try:
            self.entry.spec.runs  # noqa: B018
            _check_style(self.entry.spec.style)
        except BadInput as error:
            raise BadInput(f"{self.entry.source}: {error}") from None


def _check_style(style: Style) -> None:
    # A build with nothing to do should not wait for these.
    from manim_momentum.drawing.fonts import check_font, missing_font
    from manim_momentum.drawing.typeset import Face, typeset
    from manim_momentum.export.speech.narration import check_voice

    if style.presentation.font:
        check_font(style.presentation.font)
    sample = " ".join([str(style.title), style.catalogue["language.name"], *style.presentation.wording.values()])
    if missing := typeset(Phrase.words(sample), Face.of(style)).missing:
        raise missing_font(missing)
    if style.presentation.narrate:  # this also fetches the voice, once, before the workers need it
        check_voice(style)


def jobs_for(course: Course, stale: Collection[str]) -> list[Job]:
    """The costliest first, so that the workers finish together."""
    jobs: list[Job] = []
    for entry in course.entries:
        kinds = [kind for kind in dict.fromkeys((*course.settings.formats, OUTLINE)) if entry.path(kind) in stale]
        # A GIF has its own size and frame rate, so it shares no drawing with the rest.
        groups = tuple(kind for kind in kinds if kind != "gif"), tuple(kind for kind in kinds if kind == "gif")
        jobs += [Job(entry, group) for group in groups if group]
    return sorted(jobs, key=lambda job: -job.cost)


def run_jobs(
    jobs: Sequence[Job], output: OutputSettings, scratch: Path, finish: Callable[[dict[str, Path]], None]
) -> list[str]:
    """`finish` is given each job's files, by their paths in the course, as soon as the job ends. Gives the remarks.

    Each job has a new process, since one that made several films would keep growing. With fewer jobs than cores,
    the cores are shared out among them.
    """
    remarks: list[str] = []
    cores, waiting, shares = usable_cores(), deque(enumerate(jobs)), [0.0] * len(jobs)
    cores_each, running = max(cores // max(len(jobs), 1), 1), set[int]()

    def end(index: int, outcome: Future[list[str]]) -> None:
        entry, kinds = jobs[index].entry, jobs[index].kinds
        remarks.extend(_result(outcome, entry.source))
        finish({entry.path(kind): scratch / str(index) / f"{entry.spec.name}.{kind}" for kind in kinds})
        shares[index] = 1.0
        running.remove(index)

    with Workers() as workers, progress_bar("course", sum(job.cost for job in jobs)) as advance:
        shown = 0
        while waiting or running:
            while waiting and len(running) < cores:
                index, job = waiting.popleft()
                load, name = job.entry.for_a_worker(), job.entry.spec.name
                work = partial(_work, load, name, job.kinds, output, scratch / str(index), cores_each)
                workers.start(work, partial(shares.__setitem__, index), partial(end, index))
                running.add(index)
            workers.attend(wait=True)
            done = round(sum(job.cost * share for job, share in zip(jobs, shares, strict=True)))
            advance(done - shown)
            shown = done
    return remarks


def _result(outcome: Future[list[str]], source: str) -> list[str]:
    try:
        return outcome.result()
    except BadInput as error:
        raise BadInput(str(error) if str(error).startswith(source) else f"{source}: {error}") from None


def _work(
    load: Callable[[], FilmSpec],
    name: str,
    kinds: tuple[str, ...],
    output: OutputSettings,
    folder: Path,
    cores: int,
    report: Callable[[float], None],
) -> list[str]:
    """Write NAME.KIND into `folder` for each of `kinds`. Gives its notices, for the parent to tell each once."""
    # Only a worker needs Manim.
    from manim_momentum.export.outputs import write_outputs
    from manim_momentum.playback.film import make_film

    with held_back() as notices, at_the_users_line():
        spec = replace(load(), name=name)
        film, pending = make_film(spec), PendingFiles(folder, folder)
        is_loop = kinds == ("gif",)
        if OUTLINE in kinds:
            cut = film.cut(output.rate)
            write_outline(pending.path(f"{spec.name}.{OUTLINE}"), cut, quiz_in(spec, cut))
        if formats := tuple(kind for kind in kinds if kind != OUTLINE):
            output = output.model_copy(update={"format": formats, "quality": None if is_loop else output.quality})
            tell(*write_outputs(film, spec, output, pending, spec.name, partial(_as_shares, report), cores))
    return notices


@contextmanager
def _as_shares(report: Callable[[float], None], total: int) -> Iterator[Callable[[int], None]]:
    done = 0

    def advance(frames: int) -> None:
        nonlocal done
        done += frames
        report(done / total)

    yield advance
