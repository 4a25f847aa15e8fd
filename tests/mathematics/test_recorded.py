"""Logged runs, written as people's tools write them."""

import csv
import io

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from optim import BadInput
from optim.recorded import read_log
from optim.tables.limits import LARGEST_TABLE, MOST_COLUMNS, MOST_ROWS

PATH = np.array([[150, 75], [145.2, -45], [140.5, 27.25]])
LOSSES = np.array([9.5, 4, 1.25])
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="log.csv"):
        path = tmp_path / name
        if isinstance(content, np.ndarray):
            np.save(path := path.with_suffix(".npy"), content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_log(path)

    return write_and_read


def table(header, row, mark="."):
    rows = [
        row.format(i=i, **{name: f"{value:g}".replace(".", mark) for name, value in zip("xyf", values, strict=True)})
        for i, values in enumerate(np.c_[PATH, LOSSES])
    ]
    return "\n".join([header, *rows, ""])


@pytest.mark.parametrize(
    "content",
    [
        table("x,y,loss", "{x},{y},{f}"),
        table(",x,y,loss", "{i},{x},{y},{f}"),
        table("loss,y,x,", "{f},{y},{x},{i}"),
        table(",0,1,loss", "{i},{x},{y},{f}"),
        table("Loss, Y, Iteration, X", "{f}, {y}, {i}, {x}"),
        table("\ufeffStep;X (m);Y (m);Loss;;", "{i};{x};{y};{f};;", ",").replace("\n", "\r\n"),
        table("sep=;\nx;y;loss", "{x};{y};{f}", ",").replace("\n", "\r"),
        table("x\ty\tf(x, y)", "{x}\t{y}\t{f}", ","),
        "x,y,loss\n１５０,７５,９．５\n１４５．２,－４５,４\n140.5,27.25,1.25\n",
        table('"x","y","loss"', '"{x}","{y}","{f}"', ","),
        table("Homework 3, second try,,\nlr,0.1,\n,,\nx,y,loss\n-,-,(J)", "{x},{y},{f}\n,,"),
        table("# made on day 2\n# x y loss", "{x} {y} {f}") + "# the end",
        table("# x y loss", "{x},{y},{f}"),
        table("   x     y   cost", "  {x}   {y}  {f} "),
        table("epoch,lr,w,b,time,val_loss,train_loss,grad_norm,acc", "{i},0.1,{x},{y},0.{i},7,{f},3,0.9"),
        table("w2,note,w1,loss", '{y},"fine, so far",{x},{f}'),
        table("Läufe\nx\ty\tloss", "{x}\t{y}\t{f}").replace("\n", "\r\n").encode("utf-16"),
        table("\ufeffx,y,loss", "{x},{y},{f}").encode("utf-16-be"),
        np.rec.fromarrays([LOSSES, *PATH.T], names="loss,x,y"),
    ],
    ids=lambda content: ascii(content[:20]),
)
def test_named_columns(read, content):
    (run,) = read(content)
    assert_array_equal(run.positions, PATH)
    assert_array_equal(run.losses, LOSSES)
    assert_array_equal(run.steps, [0, 1, 2])
    assert (run.name, run.overflowed) == ("", False)


@pytest.mark.parametrize(
    "content",
    [
        table("", "{x},{y}"),
        table("", "{i}\t{x}\t{y}"),
        table("", "{x};{y}", ","),
        table("", "{x} {y}", ","),
        table("# my run", "{x} {y}"),
        table("Run 3", "{x} {y}"),
        table(",0,1", "{i},{x},{y}"),
        "0,1\n150.0,75.0\n145.2,-45.0\n140.5,27.25\n",
        PATH,
        np.asfortranarray(np.c_[np.arange(3), PATH].astype(">f8")),
    ],
    ids=lambda content: ascii(content[:20]),
)
def test_unnamed_columns(read, content):
    (run,) = read(content)
    assert_array_equal(run.positions, PATH)
    assert run.parameters == ("x", "y")
    assert np.isnan(run.losses).all()


def test_thousands_of_parameters(read):
    weights = np.random.default_rng(0).normal(size=(5, 3000))
    text = io.StringIO()
    np.savetxt(text, weights, header=" ".join(f"w{number}" for number in range(3000)))
    for content in (weights, text.getvalue()):
        assert_array_equal(read(content)[0].positions, weights)


def test_interleaved_runs_keep_their_steps(read):
    first, second = read("run,step,x\nb,0,1\na,5,2\nb,10,3\na,15,4\n")
    assert (first.name, first.steps.tolist(), first.positions.tolist()) == ("b", [0, 10], [[1], [3]])
    assert (second.name, second.steps.tolist(), second.positions.tolist()) == ("a", [5, 15], [[2], [4]])


def test_steps_that_restart_in_each_epoch_are_counted(read):
    assert read("epoch,step,x\n0,0,4\n0,1,3\n1,0,2\n1,1,1\n")[0].steps.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("ending", ["3,inf,1,inf\n4,nan,nan,nan", "3,,,", "3,1e200,1,inf", "3,nan,1,5"])
def test_a_blow_up_keeps_its_finite_rows(read, ending):
    (run,) = read(table("step,x,y,loss", "{i},{x},{y},{f}") + ending)
    assert_array_equal(run.positions, PATH)
    assert run.overflowed


@pytest.mark.parametrize("gap", ["", "nan"])
def test_a_loss_logged_now_and_then_is_no_blow_up(read, gap):
    (run,) = read(f"x,loss\n4,16\n3,{gap}\n2,4\n1,{gap}\n")
    assert_array_equal(run.losses, [16, np.nan, 4, np.nan])
    assert not run.overflowed


def test_a_last_loss_of_nan_on_a_finite_path_is_a_gap(read):
    (run,) = read("step,x,y,loss\n0,2,2,8\n1,1,1,2\n2,0.5,0.5,nan\n")
    assert (run.positions[:, 0].tolist(), run.overflowed) == ([2, 1, 0.5], False)


finite = st.floats(allow_nan=False, allow_infinity=False)
names = st.text('ab1 .,;#"\t\n=γ动', min_size=1, max_size=12).filter(lambda name: name == name.strip())
rows = st.lists(st.tuples(finite, finite, finite | st.none()), min_size=1, max_size=4)


@seeded
@given(st.dictionaries(names, rows, min_size=1, max_size=3), st.sampled_from([1, 2]))
def test_trace_output_reads_back_bit_for_bit(read, runs, dimension):
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["run", "step", "x", "y", "loss"])
    for name, points in runs.items():
        writer.writerows([name, step, x, y if dimension == 2 else None, f] for step, (x, y, f) in enumerate(points))
    for run, (name, points) in zip(read(text.getvalue()), runs.items(), strict=True):
        expected = np.array(points, dtype=float)
        assert (run.name, run.overflowed) == (name, False)
        assert run.positions.tobytes() == expected[:, :dimension].tobytes()
        assert run.losses.tobytes() == expected[:, 2].tobytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n1,2\n3,oops\n5,6\n", "line 3: 'oops' in column 'y' is not a number"),
        ('step,x,y,loss\n0,"1,500.0",7,"2,250.0"\n1,2,3,4\n2,3,4,5\n', "line 2: '1,500.0' in column 'x'"),
        ("about 1.5,2\n1.5,2\n2.5,3\n", "line 1: this line is neither"),
        ("x,y\n#VALUE!,2\n1.5,2\n2.5,3\n", "line 2: '#VALUE!'"),
        ("x,y\n1,2\nnan,4\n5,6\n", "line 3: 'x' is nan"),
        ("x,y\n1,2\n3,4\n5,\n", "line 4: 'y' is empty"),
        ("x,y\n1,2\n3,4\n5\n", "line 4: the row has too few cells"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2: the row has 4 cells"),
        ("x\ty\n1,500\t2\n2,250\t3\n", "line 2: the comma in '1,500' could mark decimals or thousands"),
        ("x;y\n1,5;2\n2.5;3\n", "line 2: '1,5' has a comma, but line 3 has a point"),
        ("1,5\n1,25\n0,75\n", "line 1: the comma could separate two columns"),
        ("0,1\n0.5,0.75\n0.25,0.5\n", "line 1: this line could number the columns"),
        (table("", "{x} {y} {f}"), "line 2: the last column could be the loss"),
        ("step,x\n0,1\n1,2\n0,3\n", "line 4: 'step' goes from 1 to 0"),
        ("run,x\na,1\n,2\n", "line 3: this row names no run"),
        ("run,x\na,1\na,2\nTotal,3\n", "line 4: 'Total' is a summary"),
        ("x,y,X\n1,2,3\n", "line 1: two columns are named 'x'"),
        ("epoch,accuracy\n1,0.5\n", "line 1: none of the columns"),
        ("w1,w2,wobble\n1,2,3\n", "line 1: it is unclear whether to take 'wobble'"),
        ("x,v\n1,2\n", "line 1: it is unclear whether to take 'v'"),
        ("x,y\n", "no rows of numbers"),
        ("", "no rows of numbers"),
        ("x,y,损失\n1,2,3\n".encode("gbk"), "encoding UTF-8 or UTF-16"),
        ("x,y\n1,2\n".encode("utf-16-le"), "encoding UTF-8 or UTF-16"),  # with no byte-order mark, nothing is guessed
        (b"x,y\n1,2\n\0\0\0", "encoding UTF-8 or UTF-16"),
        (np.c_[PATH, LOSSES], "could be the loss"),
        (np.ones((2, 50)), "Transpose"),
        (np.ones((4, 5, 2)), "shape"),
        (np.array([{}]), "not a complete .npy file of numbers"),
        (PATH * 1j, "real numbers"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_refusals_name_the_file_the_line_and_the_cause(read, content, message):
    with pytest.raises(BadInput, match=r"log\.(csv|npy)") as refusal:
        read(content)
    assert message in str(refusal.value)


def test_things_that_are_not_logs(read, tmp_path):
    with pytest.raises(BadInput, match="no such file"):
        read_log(tmp_path / "missing.csv")
    with pytest.raises(BadInput, match="folder"):
        read_log(tmp_path)
    with pytest.raises(BadInput, match="Save the sheet as CSV"):
        read(b"PK", "log.xlsx")
    with pytest.raises(BadInput, match="not a complete"):
        read(b"", "log.npy")


def test_limits(read, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(LARGEST_TABLE + 1)
    with pytest.raises(BadInput, match="limit"):
        read_log(tmp_path / "huge.csv")
    for content in (b"1\n" * (MOST_ROWS + 1), b"1," * (MOST_COLUMNS + 1), b"1," * 10**6):
        with pytest.raises(BadInput, match="limit"):
            read(content)


PIECES = [*',,;\t \n\n\r"#01', "x", "y", "loss", "run", "step", "2.5", "nan", "inf", "-"]


@seeded
@given(st.binary(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_file_gives_runs_or_a_message(read, content):
    try:
        runs = read(content)
    except BadInput:
        return
    for run in runs:
        assert np.isfinite(run.losses).all() or run.parameters
        assert len(run.steps) and np.isfinite(run.positions).all()
        assert run.positions.shape == (len(run.steps), len(run.parameters))
