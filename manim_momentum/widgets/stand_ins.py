"""What plays in place of those of Manim's animations that work on outlines, which a widget does not have."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import Any

from manim import (
    Animation,
    AnimationGroup,
    Create,
    DrawBorderThenFill,
    FadeIn,
    FadeOut,
    FadeTransform,
    Group,
    Mobject,
    Scene,
    Uncreate,
    Unwrite,
    VGroup,
    VMobject,
    Write,
)

from manim_momentum.widgets.body import Body
from manim_momentum.widgets.dial import Tween
from manim_momentum.widgets.direction import together
from optim.errors import BadInput

_AT_ONCE = 1e-6


class _Wipe(Tween):
    """From the left. Played in reverse, it takes the widget out of the scene."""

    def __init__(self, widget: Body, is_reverse: bool, run_time: float = 1.0, **options: Any) -> None:
        def uncover(share: float) -> None:
            widget.revealed = 1 - share if is_reverse else share

        super().__init__(widget, uncover, run_time, **{**options, "remover": is_reverse or options.get("remover")})
        self._widget = widget

    def clean_up_from_scene(self, scene: Scene) -> None:
        super().clean_up_from_scene(scene)
        self._widget.revealed = 1.0


def _create(widget: Any, **options: Any) -> Animation:
    """`appear` is how a thing in a world finds its place."""
    return together(widget.appear(_AT_ONCE), _Wipe(widget, False, **options))


def _uncreate(widget: Body, **options: Any) -> Animation:
    return _Wipe(widget, True, **options)


def _fade_in(widget: Body, *others: Mobject, **options: Any) -> Animation:
    """Our own fades leave a widget with no opacity, and Manim's would end at that."""
    widget.opacity = widget.opacity or 1.0
    return FadeIn(widget, *others, use_override=False, **options)


def _cross_fade(widget: Body, target: Mobject, run_time: float = 1.0, **_: Any) -> Animation:
    """Manim's would squeeze each into the other's box."""
    return together(FadeOut(widget, run_time=run_time), FadeIn(target, run_time=run_time))


_WIPES: dict[type[Animation], Callable[..., Animation]] = {
    **dict.fromkeys((Create, Write, DrawBorderThenFill), _create),
    **dict.fromkeys((Uncreate, Unwrite), _uncreate),
}
STAND_INS = _WIPES | {FadeIn: _fade_in, FadeTransform: _cross_fade}


def _each_member(kind: Callable[..., Animation], group: Group, *arguments: Any, **options: Any) -> Animation:
    """A VGroup takes no widget and sends its user to Group, on which Manim's own Create and Write fail."""
    if not any(isinstance(part, Body) for part in group.get_family()):
        return kind(group, *arguments, use_override=False, **options)
    return AnimationGroup(*(kind(member, *arguments, **options) for member in group), introducer=True)


def _refusing_widgets(take: Callable[..., Any]) -> Callable[..., Any]:
    """Manim's own refusal speaks of types and indices."""

    @wraps(take)
    def checked(holder: VMobject, *given: Any) -> Any:
        parts = [each if isinstance(each, Mobject) or not isinstance(each, Iterable) else list(each) for each in given]
        members = (member for part in parts for member in (part if isinstance(part, list) else [part]))
        for widget in (member for member in members if isinstance(member, Body)):
            holds = f"{type(holder).__name__} cannot hold the widget {type(widget).__name__}"
            raise BadInput(f"Manim's {holds}, so use a Group, which takes widgets and shapes alike.")
        return take(holder, *parts)

    return checked


VGroup.add = _refusing_widgets(VGroup.add)  # type: ignore[method-assign]
VMobject._assert_valid_submobjects = _refusing_widgets(VMobject._assert_valid_submobjects)  # type: ignore[method-assign]

if issubclass(Group, Mobject):  # not so under OpenGL, which is refused in a sentence once a scene is rendered
    for _kind in _WIPES:
        Group.add_animation_override(_kind, partial(_each_member, _kind))
