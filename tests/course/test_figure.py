"""The interactive figure draws what `momentum trace` prints."""

import csv

import numpy as np
import pytest
from playwright.sync_api import expect
from viewing import momentum

from manim_momentum.course.figure import figure_methods, figure_script
from manim_momentum.settings.spec import load_spec
from manim_momentum.words.lessons import LESSONS


def traced(run, *arguments):
    printed = momentum("trace", *arguments).stdout
    return np.array([row[2:] for row in csv.reader(printed.splitlines()) if row[0] == run], dtype=float)


def drawn(figure, which=":not(.compared)"):
    points = figure.locator(f".run{which} polyline").get_attribute("points")
    on_map = np.array([point.split(",") for point in points.split()], dtype=float)
    return on_map / 500 * float(figure.get_attribute("data-unit"))


def press(slider, key, times):
    for _ in range(times):
        slider.press(key)


def assert_same_path(shown, expected):
    np.testing.assert_allclose(shown, expected[:, :2], rtol=1e-3, atol=1e-4)


@pytest.fixture
def figures(page, built):
    page.goto((built / "index.html").as_uri())
    return page.locator(".explorer")


def test_the_keyboard_moves_the_sliders_and_the_path(figures):
    figure = figures.first
    assert_same_path(drawn(figure), traced("momentum 0.016", "valley"))
    press(figure.get_by_role("slider", name="Step size η"), "ArrowLeft", 3)
    press(figure.get_by_role("slider", name="Momentum γ"), "ArrowRight", 4)
    values = "valley", "--set", "lr=0.013", "--set", "gamma=0.9"
    expected = traced("momentum 0.013", *values)
    assert_same_path(drawn(figure), expected)
    assert_same_path(drawn(figure, ".compared"), traced("gd 0.013", *values))
    expect(figure.get_by_role("slider").first).to_have_attribute("aria-valuetext", "0.013")
    expect(figure.get_by_role("status")).to_contain_text(f"still on its way. Loss: {expected[-1, 2]:,.0f}.")


def test_a_diverging_path_is_cut_at_the_edge_and_called_so(figures):
    figure = figures.first
    figure.get_by_role("slider", name="Momentum").press("Home")
    press(figure.get_by_role("slider", name="Step size"), "ArrowRight", 4)
    expect(figure.get_by_role("status")).to_contain_text("swings for ever")
    expect(figure.locator(".run:not(.compared) .exit")).to_be_hidden()
    figure.get_by_role("slider", name="Step size").press("ArrowRight")
    expect(figure.get_by_role("status")).to_contain_text("diverges")
    expect(figure.locator(".run:not(.compared) .exit")).to_be_visible()
    # |y| = 75 × 1.1ᵗ passes the map's 105 at step 4.
    assert_same_path(drawn(figure), traced("gd 0.021", "valley")[:5])


def test_only_a_diverging_path_has_an_arrowhead_and_it_lies_on_top(figures):
    figure = figures.first
    press(figure.get_by_role("slider", name="Step size"), "ArrowRight", 9)
    expect(figure.locator(".legend [data-method]")).to_have_text(["momentum arrives", "gradient descent diverges"])
    expect(figure.locator(".run").last).to_have_attribute("data-method", "gd")
    # At ηλ = 2(1 + γ) momentum swings for ever, by now far beyond the map.
    press(figure.get_by_role("slider", name="Step size"), "ArrowRight", 9)
    expect(figure.get_by_role("status")).to_contain_text("swings for ever")
    assert abs(drawn(figure)[-1, 1]) > 0.5 * float(figure.get_attribute("data-unit"))
    expect(figure.locator(".run:not(.compared) .exit")).to_be_hidden()


def test_a_lesson_brings_its_own_valley_and_symbols(figures, built):
    figure = figures.last
    expect(figure.get_by_role("slider", name="Momentum β")).to_be_visible()
    assert_same_path(drawn(figure), traced("momentum 0.0533333333333", built.parent / "更多 #2.toml"))


def test_the_method_can_be_chosen(page, tmp_path):
    (tmp_path / "course.toml").write_text('lessons = ["nesterov"]\nformats = ["csv"]')
    momentum("build", tmp_path / "course.toml", "--out", tmp_path / "course")
    page.goto((tmp_path / "course" / "index.html").as_uri())
    figure = page.locator(".explorer")
    assert_same_path(drawn(figure), traced("nesterov", "nesterov"))
    figure.get_by_role("radio", name="Nesterov").press("ArrowRight")
    assert_same_path(drawn(figure), traced("momentum", "nesterov"))
    plain = drawn(figure, "[data-method=gd]")
    lr = float(figure.get_by_role("slider").first.get_attribute("aria-valuetext"))
    assert_same_path(plain, np.array([150, 75]) * (1 - lr * np.array([2, 100])) ** np.arange(len(plain))[:, None])


def test_a_turned_and_shifted_bowl_is_drawn_in_the_users_variables(page, tmp_path):
    (tmp_path / "mine.toml").write_text('lesson = "nesterov"\nfunction = "(a + 2b - 90)^2 + 20(2a - b - 30)^2 + 7"')
    (tmp_path / "course.toml").write_text('lessons = ["mine.toml"]\nformats = ["csv"]')
    momentum("build", tmp_path / "course.toml", "--out", tmp_path / "course")
    page.goto((tmp_path / "course" / "index.html").as_uri())
    figure, expected = page.locator(".explorer"), traced("nesterov", tmp_path / "mine.toml")
    np.testing.assert_allclose(drawn(figure) + np.array([30, 30]), expected[:, :2], atol=0.3)
    expect(figure.get_by_role("status")).to_contain_text(f"Loss: {expected[-1, 2]:.3g}.")
    expect(figure.locator(".scale var")).to_have_text(["a", "b"])
    unit, tick = float(figure.get_attribute("data-unit")), figure.locator("span.x").first
    share = float(tick.get_attribute("style").removeprefix("left: ").removesuffix("%")) / 50 - 1
    assert float(tick.inner_text().replace("−", "-")) == pytest.approx(30 + share * unit)
    # The floor runs along (1, 2), and the page's y points down.
    turned = figure.locator(".contours").evaluate("group => group.transform.baseVal[0].angle")
    assert turned == pytest.approx(-np.degrees(np.arctan2(2, 1)), abs=0.01)


def test_the_figures_stay_small_however_long_the_runs():
    specs = [load_spec(lesson, {"steps": 5000}) for lesson in LESSONS if figure_methods(load_spec(lesson))]
    assert sum(len(figure_script(spec)) for spec in specs) < 190_000 * sum(len(figure_methods(spec)) for spec in specs)
