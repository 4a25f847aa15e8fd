"""Which column is taken as what, in logs of one's own and in the exports of experiment trackers."""

import tomllib

import numpy as np
import pytest

from optim import BadInput
from optim.experiments.race import RaceExperiment
from optim.notices import telling_once
from optim.racing.entry import read_logs
from optim.racing.settings import RaceSettings
from optim.recorded import read_log


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **columns):
        (tmp_path / "log.csv").write_text(text, encoding="utf-8")
        return read_log(tmp_path / "log.csv", columns)

    return write_and_read


def log(header):
    """Four rows. The first column counts them, and column c falls from c + 0.8 to c + 0.5."""
    others = range(1, header.count(",") + 1)
    return "\n".join([header, *(",".join([str(row), *(f"{c}.{8 - row}" for c in others)]) for row in range(4))])


def taken(run, header):
    """The names of the parameters and of the loss, told from the values that were read."""
    names = header.split(",")
    loss = None if np.isnan(run.losses[0]) else names[int(run.losses[0])]
    return " ".join(names[int(value)] for value in run.positions[0]), loss


@pytest.mark.parametrize(
    ("header", "parameters", "loss"),
    [
        ("step,w,b,L", "w b", "L"),
        ("k,theta_1,theta_0,L(θ)", "theta_0 theta_1", "L(θ)"),
        ("it,a,b,L", "a b", "L"),
        ("iter,x1,x2,obj_value", "x1 x2", "obj_value"),
        ("step,m,b,cost", "m b", "cost"),
        ("step,u,v,f", "u v", "f"),
        ("step,p1,p2,v1,v2,loss", "p1 p2", "loss"),
        ("step,w1,w2,g1,g2,m_w1,m_w2,loss", "w1 w2", "loss"),
        ("step,theta0,theta1,dtheta0,dtheta1,J", "theta0 theta1", "J"),
        ("step,w,b,dL/dw,dL/db,vw,vb,loss", "w b", "loss"),
        ("step,x,y,∇x,∇y,z", "x y", None),
        ("step,theta,theta_dot,loss", "theta", "loss"),
        ("step,w1,w2,b1,b2,loss", "w1 w2 b1 b2", "loss"),
        ("step,amplitude,phase,mse", "amplitude phase", "mse"),
        ("step,fc.weight,fc.bias,train/loss", "fc.weight fc.bias", "train/loss"),
        ("epoch,dice_coef,sharpness,learning_rate,loss,val_sharpness,val_loss", "", "loss"),
        ("epoch,age_loss,loss,sex_loss,mean_io_u,auc_1", "", "loss"),
        ("epoch,val_loss,val_accuracy", "", "val_loss"),
        ("_step,_runtime,_timestamp,train/loss,train/grad_norm", "", "train/loss"),
        ("Step,Wall time,Value", "", "Value"),
        ("epoch,trainloss,testloss,testacc,psnr", "", "trainloss"),
        ("generation,loss", "", "loss"),
    ],
)
def test_roles(read, header, parameters, loss):
    (run,) = read(log(header))
    assert taken(run, header) == (parameters, loss)


@pytest.mark.parametrize(
    ("header", "parameters", "loss"),
    [
        ("step,w1,w2,m1,m2,loss", "w1 w2", "loss"),
        ("step,w,b,E", "w b", None),
        ("step,p1,p2,energy", "p1 p2", None),
        ("step,x0,v0,loss", "x0", "loss"),
        ("step,height,width,L", "height width", "L"),
        ("step,loss_a,loss_b", "", "loss_a"),
        ("epoch,SGD,Adam", "", "SGD"),
        ("epoch,accuracy", "", "accuracy"),
        ("step,w,w,loss", "w w", "loss"),
    ],
)
def test_unclear_roles_are_refused_with_a_line_that_works(read, header, parameters, loss):
    with pytest.raises(BadInput) as refusal:
        read(log(header))
    (run,) = read(log(header), **tomllib.loads(str(refusal.value).splitlines()[-1])["columns"])
    assert taken(run, header) == (parameters, loss)


@pytest.mark.parametrize(
    ("text", "positions", "losses", "steps"),
    [
        ("3.5 2 16\n1.5 1 3\n", [[3.5, 2], [1.5, 1]], [16, 3], [0, 1]),
        ("Runde,loss\n5,4\n10,3\n15,2\n20,1\n", [[]] * 4, [4, 3, 2, 1], [5, 10, 15, 20]),
        ("epoch,loss\n0,4\n1,3\n0,2\n", [[]] * 3, [4, 3, 2], [0, 1, 2]),
    ],
)
def test_other_refusals_offer_a_line_too(read, text, positions, losses, steps):
    with pytest.raises(BadInput) as refusal:
        read(text)
    (run,) = read(text, **tomllib.loads(str(refusal.value).splitlines()[-1])["columns"])
    assert (run.positions.tolist(), run.losses.tolist(), run.steps.tolist()) == (positions, losses, steps)


@pytest.mark.parametrize(
    ("columns", "parameters", "loss"),
    [
        ({"parameters": ["y", "Z"]}, "y z", "loss"),
        ({"loss": "z"}, "x y", "z"),
        ({"loss": ""}, "x y", None),
        ({"parameters": []}, "", "loss"),
        ({"parameters": [4, 2], "loss": 3}, "z x", "y"),
    ],
)
def test_given_columns_win_and_the_rest_is_guessed(read, columns, parameters, loss):
    (run,) = read(log("step,x,y,z,loss"), **columns)
    assert taken(run, "step,x,y,z,loss") == (parameters, loss)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"loss": "losss"}, "columns.loss = 'losss' is not a column. Did you mean loss?"),
        ({"step": 9}, "count from 1 to 4"),
        ({"parameters": ["x"], "loss": "x"}, "'x' twice"),
        ({"parameters": [], "loss": ""}, "nothing to show"),
        ({"parameter": ["x"]}, "Did you mean parameters"),
        ({"loss": 1.5}, "name in quotes"),
    ],
)
def test_wrong_columns(read, columns, message):
    with pytest.raises(BadInput, match=message):
        read(log("step,x,y,loss"), **columns)


def test_columns_in_settings(tmp_path):
    (tmp_path / "log.csv").write_text("it,a,c,E,who\n0,1,2,3,me\n5,4,5,6,me\n")
    columns = {"parameters": ["c", "a"], "loss": "E", "step": "it", "run": "who"}
    entries = RaceSettings.check({"runs": [{"file": "log.csv", "columns": columns}]}, {"folder": tmp_path}).runs
    ((run,),) = read_logs(entries, ("a", "c"))
    assert (run.name, run.positions.tolist(), run.losses.tolist()) == ("me", [[2, 1], [5, 4]], [3, 6])
    with pytest.raises(BadInput, match="run 1: columns applies only"):
        RaceSettings.check({"runs": [{"method": "gd", "columns": columns}]})


@pytest.mark.parametrize(
    ("function", "start"), [("theta^2 + phi^2", [1, 2]), ("f(φ, θ) = θ^2 + φ^2", [2, 1]), (None, [2, 1])]
)
def test_parameters_are_matched_by_name_to_the_function_and_to_other_logs(tmp_path, function, start):
    (tmp_path / "a.csv").write_text("φ,θ\n2,1\n1.5,0.5\n", encoding="utf-8")
    (tmp_path / "b.csv").write_text("θ,φ\n1,2\n0.5,1\n", encoding="utf-8")
    values = {"runs": [{"file": "a.csv"}, {"file": "b.csv"}]} | ({"function": function} if function else {})
    runs = RaceExperiment(RaceSettings.check(values, {"folder": tmp_path})).runs
    assert [run.start.tolist() for run in runs.values()] == [start, start]


def test_the_reading_is_told_once_on_stderr(read, capsys):
    with telling_once():
        for _ in range(2):
            read(log("step,w,b,dw,L"))
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.count("parameters: 'w', 'b'; loss: 'L'; step: 'step'; not used: 'dw'") == 1


def test_a_column_that_never_changes_is_no_path(read):
    (run,) = read("shard,epoch,loss\n2,1,0.9\n2,2,0.7\n")
    assert (run.positions.shape, run.losses.tolist()) == ((2, 0), [0.9, 0.7])
    assert read("amplitude,phase\n1.5,0\n1.25,0\n")[0].parameters == ("amplitude", "phase")


def test_keras(read):
    (run,) = read("epoch,loss,mae,val_loss,val_mae\r\r\n0,4,2,NA,NA\r\r\n1,9,3,8,2\r\r\n2,nan,nan,NA,NA\r\r\n")
    assert (run.steps.tolist(), run.losses.tolist(), run.overflowed) == ([0, 1], [4, 9], True)


LIGHTNING = """b,epoch,lr-Adam,step,test_loss,train_loss_epoch,train_loss_step,val_loss,w
,,0.1,49,,,,,
2,0,,49,,,8,,1
,0,,61,,,,7,
,0,,61,,9,,,
,,0.1,99,,,,,
,1,,99,,,6,,
4,1,,99,,,,,3
,1,,123,,,,5,
,2,,124,4,,,,
"""


def test_lightning(read):
    (run,) = read(LIGHTNING)
    assert (run.parameters, run.positions.tolist()) == (("b", "w"), [[2, 1], [4, 3]])
    assert (run.steps.tolist(), run.losses.tolist(), run.overflowed) == ([49, 99], [8, 6], False)
    (run,) = read(LIGHTNING, parameters=[], loss="val_loss")
    assert (run.steps.tolist(), run.losses.tolist()) == ([61, 123], [7, 5])


def test_parameters_logged_less_often_than_the_loss(read, capsys):
    (run,) = read("step,loss,w\n0,9,3\n1,7,\n2,4,2\n3,2,\n")
    assert (run.steps.tolist(), run.losses.tolist(), run.overflowed) == ([0, 2], [9, 4], False)
    assert "2 step(s) without a value are left out" in capsys.readouterr().err


def chart(axis, lines, rows):
    names = [axis, *(line + band for line in lines for band in ("", "__MIN", "__MAX"))]
    cells = [[row[0], *(value for value in row[1:] for _ in range(3))] for row in rows]
    return "\n".join(",".join(f'"{cell}"' for cell in row) for row in [names, *cells])


def test_a_weights_and_biases_chart_of_two_runs(read):
    lines = [f"{run} - {metric}" for run in ("lr=0.5 - wide", "Group: slow") for metric in ("_step", "train/loss")]
    text = chart("trainer/global_step", lines, [(10, 0, 8, "", ""), (20, 1, 4, 0, 9), (30, "", "", 1, 7)])
    assert [(run.name, run.steps.tolist(), run.losses.tolist(), run.overflowed) for run in read(text)] == [
        ("lr=0.5 - wide", [10, 20], [8, 4], False),
        ("slow", [20, 30], [9, 7], False),
    ]
    assert read(text, parameters=[], loss="Group: slow - train/loss")[0].losses.tolist() == [9, 7]


def test_a_weights_and_biases_chart_of_parameters(read):
    (run,) = read(chart("Step", ["calm-sea-3 - w", "calm-sea-3 - b"], [(0, 1.5, 2), (1, 0.5, 1)]))
    assert (run.name, run.parameters, run.positions.tolist()) == ("calm-sea-3", ("w", "b"), [[1.5, 2], [0.5, 1]])


def test_tensorboard_scalars_with_tags(read):
    values = {"Loss/train": (9, 4), "Loss/test": (8, 7), "w": (3, 2)}
    rows = [f"a,{tag},{step},{each[step]}" for tag, each in values.items() for step in (0, 1)]
    (run,) = read("\n".join(["run,tag,step,value", *rows]))
    assert (run.name, run.positions.tolist(), run.losses.tolist()) == ("a", [[3], [2]], [9, 4])
