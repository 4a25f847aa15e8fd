"""Formulas as they are pasted from code and from LaTeX: each is read as its author meant, or refused."""

import numpy as np
import pytest
from numpy import cos, exp, pi, sin, sqrt

from optim import BadInput
from optim.formula import parse_formula


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("x[0]**2 + 4*x[1]**2", "x_0 x_1"),
        ("4*x2**2 + x1**2", "x_1 x_2"),
        ("x_1^2 + 4x_2^2", "x_1 x_2"),
        ("x^2_1 + 4x^{2}_{2}", "x_1 x_2"),
        ("x₁² + 4x₂²", "x_1 x_2"),
        ("x_1x_1 + 4x_{2}x_{2}", "x_1 x_2"),
        ("w1**2 + 4*w2**2", "w_1 w_2"),
        ("4*b**2 + w**2", "w b"),
        ("W^2 + 4B^2", "W B"),
        ("xx**2 + 4*yy**2", "`xx` `yy`"),
        ("X[:, 0]**2 + 4*X[:, 1]**2", "x_0 x_1"),
        ("params[..., 0]**2 + 4*params[..., 1]**2", "`params`_0 `params`_1"),
        ("theta[0]**2 + 4*theta[1]**2", "θ_0 θ_1"),
        ("g = lambda p: p[0]**2 + 4*p[1]**2", "p_0 p_1"),
        ("lambda xy: xy[0]**2 + 4*xy[1]**2", "`xy`_0 `xy`_1"),
        ("lambda slope, bias, k=4: slope**2 + k*bias**2", "`slope` `bias`"),
        ("    return float(x**2 + \\\n 4*y**2)  # a bowl", "x y"),
        ("z = f(x, y) = x^2 + 4y^2", "x y"),
        ("y = x1^2 + 4 x2^2", "x_1 x_2"),
        ("f(y, x) = y^2 + 4x^2", "y x"),
        ("f(x, z) = x^2 + 4z^2", "x z"),
        ("f = @(x) x(1).^2 + 4*x(2).^2;", "x_1 x_2"),
        ("f <- function(x) x[1]^2 + 4*x[2]^2", "x_1 x_2"),
        ("(u, v) => u**2 + 4*Math.pow(v, 2)", "u v"),
        ("tf.math.square(x) + 4*jax.numpy.square(y)", "x y"),
        (r"{\displaystyle f(x,y)=x^{2}+4y^{2}}", "x y"),
        (r"{\displaystyle f(x,y)=x^{2}}{\displaystyle +4y^{2}.}", "x y"),
        (r"$$f(\mathbf{x}) = x_1^2 + 4 x_2^2.$$", "x_1 x_2"),
        (r"{\displaystyle f({\boldsymbol {x}})={x}_{1}^{2}+4{\mathbf {x}}_{2}^{2}}", "x_1 x_2"),
        (r"\[ J(\theta_0, \theta_{1}) = \theta_0^2 + 4\,\theta_1^2 \]", "θ_0 θ_1"),
        (r"\mathcal{L}\left(\alpha, \beta\right) := \alpha^2 + \frac82\beta^2", "α β"),
        (r"\min_{w} L(w) = w_1^2 + 4w_2^2", "w_1 w_2"),
        (r"\begin{align} f_{1}(x,y) &= x^2 \\ &\quad + 4\bigl\{y\bigr\}^2 \label{eq:f} \end{align}", "x y"),
        ('def f(p: np.ndarray, a: float = 4) -> float:\n  """f = 1"""\n  u, v = p\n  return u**2 + a*v**2', "u v"),
        ("def f(X):\n\tx = X[0]\n\ty = X[1]\n\tterm1, term2 = x**2, y**2\n\treturn term1 + 4*term2", "x y"),
        ("import numpy as np\nA = 4; a = 1\nZ = a*X**2 + A*Y**2", "x y"),
        ("def f(x, y):\n  y = 2*y\n  z = (x**2\n    + y**2)\n  return z", "x y"),
    ],
)
def test_spellings_of_one_bowl(text, variables):
    bowl = parse_formula(text)
    assert bowl([3, 2]) == 25
    assert bowl.gradient(np.array([3.0, 2.0])).tolist() == [6, 16]
    assert bowl.variables == tuple(variables.split())


X, Y = 0.7, -1.3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(xx - 2)**2 + 3*(yy + 1)**2", (X - 2) ** 2 + 3 * (Y + 1) ** 2),
        (
            r"{\displaystyle f(x,y)=-20\exp \left[-0.2{\sqrt {0.5\left(x^{2}+y^{2}\right)}}\right]}"
            r"{\displaystyle -\exp \left[0.5\left(\cos 2\pi x+\cos 2\pi y\right)\right]+e+20}",
            -20 * exp(-0.2 * sqrt((X**2 + Y**2) / 2)) - exp((cos(2 * pi * X) + cos(2 * pi * Y)) / 2) + np.e + 20,
        ),
        (r"\sin ^{2}3\pi x+\left(y-1\right)^{2}", sin(3 * pi * X) ** 2 + (Y - 1) ** 2),
        (r"-\left|\sin x\exp \left(\left|1-{\frac {y}{\pi }}\right|\right)\right|", -sin(X) * exp(1 - Y / pi)),
        (r"\lvert 2\lvert y\rvert - 3\rvert + \lfloor x\rfloor", 0.4),
        (r"\sqrt[3]{y} \div \mathrm{e}^{x} + \operatorname{max}\{0, x\}", np.cbrt(Y) / exp(X) + X),
        (r"\tfrac12 x + \frac y 4", X / 2 + Y / 4),
        ("f(a, b) = 2ab + sin a cos b", 2 * X * Y + sin(X) * cos(Y)),
        ("k = 3\nf(x, y) = sin k x + y", sin(3 * X) + Y),
        ("d = x - y\nreturn -d**2 / d", Y - X),
        (r"\theta^4 - \theta", X**4 - X),
        ("f(t) = t cost", X * cos(X)),
        ("x[0]**2", X**2),
    ],
)
def test_values(text, value):
    objective = parse_formula(text)
    assert objective([X, Y][: objective.dimension]) == pytest.approx(value, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("w1**2/w2 + np.exp(w1*w2)", '(w_1^2)÷(w_2) + "exp"(w_1w_2)'),
        ("a, b = 1, 100\nreturn (a - x)**2 + b*(y - x**2)**2", "(1 − x)^2 + 100(y − x^2)^2"),
    ],
)
def test_the_formula_is_shown_with_its_own_names(text, shown):
    assert parse_formula(text).notation == shown


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("xx + 4yy", "names or squares"),
        ("xx**2 + y**2", "Is xx a variable"),
        ("f(x, y) = xx + y", "does not take xx"),
        ("ww**2 + bb**2", "Unknown name"),
        ("xyy", "a name or a product"),
        ("ex + ey", "e^x"),
        ("x2", "x^2"),
        ("x4 - 3x2", "x^4"),
        ("a x^2", "f(a, x) ="),
        ("(x - x0)^2", "Is x_0 a variable"),
        ("(a - x)**2 + b*(y - x**2)**2", "one or two variables"),
        ("x1^2 + x2^2 + x3^2", "one or two variables"),
        ("lambda x, y, z: x + y + z", "one or two variables"),
        ("x[1]**2", "Number the variables"),
        ("x[0] + x[-1]", "could be an index"),
        ("(x^{(1)})^2 + (x^{(2)})^2", "could be an index"),
        ("np.sum(x**2)", "each coordinate"),
        (r"\sum_{i=1}^{2} x_i^2", "each coordinate"),
        (r"\|x\|^2", "each coordinate"),
        ("np.where(x > 0, x, 0)", "Conditions"),
        (r"\sin \pi (x + y)", "in brackets"),
        ("cos 2*pi*x", "in brackets"),
        ("y = x + y", "cannot also name"),
        ("x^2 + y^2 = 1", "one ="),
        ("z = a*x**2; a = 1", "never used"),
        ("def f(p):\n  p = p - 1\n  return p[0]**2 + p[1]**2", "never used"),
        ("def f(x):\n  if x > 0:\n    return x\n  return -x", "Only assignments"),
        ("def f(x):\n  s = x\n  s += 1\n  return s", "one ="),
        ("lambda e: e**2", "is a constant"),
        ("\frac{1}{2}x^2", "single quotes"),
        ("a = x\n" + "a = a*a\n" * 40 + "return a", "too long"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(text, words):
    with pytest.raises(BadInput) as refusal:
        parse_formula(text)
    assert words in str(refusal.value).splitlines()[0]
