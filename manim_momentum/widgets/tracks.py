"""Several runs on one plot and one clock: their trails, markers and labels."""

from collections.abc import Sequence

from manim_momentum.drawing.shapes import MARKER_RADIUS
from manim_momentum.widgets.contour_map import ContourMap
from manim_momentum.widgets.dial import Dial
from manim_momentum.widgets.looks import paths_of
from manim_momentum.widgets.plot import Plot
from manim_momentum.widgets.route import Look, Route, landmark
from manim_momentum.widgets.tags import Tags, solids_of
from manim_momentum.widgets.trail import FlatTrail, Marker
from manim_momentum.widgets.widget import Widget
from optim.trajectory import Trajectory

SMALL_MARKER = 0.075


class Tracks(Widget):
    """The trails, markers and labels of several runs on one plot."""

    def __init__(
        self,
        plot: Plot,
        routes: Sequence[Route],
        clock: Dial,
        *,
        until: float | None = None,
        dots: bool = True,
        head: float = MARKER_RADIUS,
        landmarks: Sequence[Route] = (),
    ) -> None:
        """`until` is the last step that will be shown, if that is not the last of the routes."""
        super().__init__(plot.box)
        trails = [FlatTrail(plot, route, clock, dots) for route in routes]
        markers = [Marker(trail, head) for trail in trails]
        self.add(*trails, *markers)
        labelled = [*(trail.route for trail in trails), *landmarks]
        if any(route.look.name for route in labelled):
            self.add(Tags(lambda: plot.area, plot.project, labelled, clock, until, lambda: solids_of(markers)))

    @classmethod
    def on_map(
        cls,
        plot: ContourMap,
        runs: Sequence[Trajectory],
        clock: Dial,
        looks: Sequence[Look] | None = None,
        until: float | None = None,
    ) -> "Tracks":
        """The runs' paths. A map's only minimum is labelled too, unless the map is crowded."""
        name = plot.style.say("minimum") if len(plot.minima) == 1 and len(runs) <= 3 else None
        landmarks = [landmark(point, name) for point in plot.minima]
        return cls(plot, paths_of(runs, looks), clock, until=until, landmarks=landmarks)

    @classmethod
    def curves(cls, plot: Plot, routes: Sequence[Route], clock: Dial, named: bool = False) -> "Tracks":
        """With small markers, and dots only where the steps are few."""
        few = all(len(route.rows) <= 31 for route in routes)
        return cls(plot, [route if named else route.unnamed() for route in routes], clock, dots=few, head=SMALL_MARKER)
