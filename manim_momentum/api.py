"""Making films from a script or a notebook."""

import base64
import html
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from manim_momentum.lesson.early_start import ready_to_share
from manim_momentum.lesson.target import Target, load_target
from manim_momentum.settings.output import OutputSettings
from manim_momentum.settings.spec import FilmSpec
from optim.callables import from_function
from optim.errors import BadInput
from optim.notices import telling_once
from optim.objective import Objective
from optim.rules import Rule
from optim.trajectory import Trajectory

Run = str | Rule | Mapping[str, Any] | ArrayLike | Callable[..., Any]
"""A method's name, a rule, an array of positions, a function that makes a `torch.optim` optimizer, or a table like
`[[runs]]`. In a table, `rule` may hold a rule or such a function, and `positions` an array, with its `losses`."""

_INLINE = {".mp4": "video/mp4", ".webm": "video/webm", ".gif": "image/gif", ".png": "image/png"}


@dataclass(frozen=True)
class Video:
    """The files that were written. As the last value of a notebook cell, it shows the film."""

    paths: list[Path]

    @property
    def path(self) -> Path:
        return self.paths[0]

    def _repr_html_(self) -> str | None:
        if (shown := next((path for path in self.paths if path.suffix in _INLINE), None)) is None:
            return None
        # Embedded, since a notebook server cannot reach every folder, and a shared notebook has no files beside it.
        kind, name = _INLINE[shown.suffix], html.escape(shown.stem)
        source = f'src="data:{kind};base64,{base64.b64encode(shown.read_bytes()).decode()}" style="max-width:100%"'
        return (
            f'<video controls title="{name}" {source}></video>' if "video" in kind else f'<img alt="{name}" {source}>'
        )


@telling_once()
def render(
    target: Target | None = None, /, *, out: str | Path = "media", name: str | None = None, **settings: Any
) -> Video:
    """Make the film of a lesson, a settings file, a scene file or a Lesson class. `name` is the stem of the files.

    `settings` are those of a settings file, and `format`, `quality`, `fps` and `beat`. Wrong ones raise BadInput.
    """
    output = OutputSettings.check({key: settings.pop(key) for key in OutputSettings.model_fields if key in settings})
    with ready_to_share(None if callable(settings.get("function")) else target, output):
        spec = _spec(target, settings)
        if output.beat:
            spec.check_beat("beat", output.beat)
        spec.runs  # noqa: B018 (bad input shows here, before Manim is imported)
        from manim_momentum.export.outputs import deliver

        return Video(deliver(spec, output, Path(out), name=name))


def race(
    function: str | Objective | Callable[..., Any] | None,
    start: ArrayLike | None = None,
    runs: Sequence[Run] = (),
    *,
    gradient: Callable[..., Any] | None = None,
    **settings: Any,
) -> Video:
    """Race `runs` on a formula or a Python function, or with None on `data` or logs. The rest is as `render`."""
    given: dict[str, Any] = {"function": function, "start": start, "runs": runs, "gradient": gradient}
    if isinstance(runs, Sequence) and not runs:
        del given["runs"]
    return render("race", **{key: value for key, value in given.items() if value is not None}, **settings)


@telling_once()
def trace(target: Target | None = None, /, **settings: Any) -> dict[str, Trajectory]:
    """The runs of any target of `render` by name, without drawing anything."""
    return dict(_spec(target, settings).runs)


def _spec(target: Target | None, settings: dict[str, Any]) -> FilmSpec:
    """In Python the start may be an array, and the function a callable with its `gradient`."""
    if target is None and (target := settings.pop("target", None)) is None:  # the word is also a setting of a race
        raise BadInput('Name a lesson, a settings file or a scene first, as in render("race").')
    function, gradient = settings.get("function"), settings.pop("gradient", None)
    if isinstance(settings.get("start"), np.ndarray):
        settings["start"] = settings["start"].tolist()
    if callable(function) and not isinstance(function, Objective):
        if (dimension := np.size(settings.get("start", (0, 0)))) > 2:
            raise BadInput(f"start has {dimension} numbers, but a function can be drawn only in one or two variables.")
        settings["function"] = from_function(function, gradient, dimension)
    elif gradient is not None:
        raise BadInput("gradient goes with a Python function. A formula's gradient is worked out exactly.")
    return load_target(target, settings)
