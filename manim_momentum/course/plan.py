"""What a build has to do."""

from collections.abc import Mapping
from dataclasses import dataclass

from manim_momentum.course.syllabus import OUTLINE, Course, CourseEntry
from manim_momentum.export.files.ledger import Ledger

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


@dataclass(frozen=True)
class BuildPlan:
    stale: list[str]
    """The outputs to make, by their paths in the course folder."""
    obsolete: list[str]
    """Those that have left the course."""
    jobs: list[Job]
    """The costliest first, so that the workers finish together."""


def make_plan(course: Course, fingerprints: Mapping[str, str], ledger: Ledger) -> BuildPlan:
    stale = [name for name, fingerprint in fingerprints.items() if not ledger.is_current(name, fingerprint)]
    jobs: list[Job] = []
    for entry in course.entries:
        kinds = [kind for kind in dict.fromkeys((*course.settings.formats, OUTLINE)) if entry.path(kind) in stale]
        # A GIF has its own size and frame rate, so it shares no drawing with the rest.
        groups = tuple(kind for kind in kinds if kind != "gif"), tuple(kind for kind in kinds if kind == "gif")
        jobs += [Job(entry, group) for group in groups if group]
    obsolete = [name for name in ledger.built if name not in fingerprints]
    return BuildPlan(stale, obsolete, sorted(jobs, key=lambda job: -job.cost))
