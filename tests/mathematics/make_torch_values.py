"""Writes torch_values.json, the paths of PyTorch's own optimizers. It needs PyTorch, and nothing of this project."""

import json
from pathlib import Path

import torch
from torch.optim import SGD, Adadelta, Adagrad, Adam, AdamW, RMSprop, lr_scheduler

FUNCTION, START, STEPS, KEPT = "(1 - x)^2 + 3(y - x^2)^2 + sin(x y)", [-1.2, 1.5], 60, [1, 2, 20, 59]

METHODS = [
    ({"method": "gd", "lr": 0.02}, SGD, {}),
    ({"method": "momentum", "lr": 0.01, "gamma": 0.9}, SGD, {"momentum": 0.9}),
    ({"method": "nesterov", "lr": 0.01, "gamma": 0.8}, SGD, {"momentum": 0.8, "nesterov": True}),
    ({"method": "ema", "lr": 0.1, "gamma": 0.9}, SGD, {"momentum": 0.9, "dampening": 0.9}),
    ({"method": "adagrad", "lr": 0.3}, Adagrad, {}),
    ({"method": "rmsprop", "lr": 0.02}, RMSprop, {}),
    ({"method": "adam", "lr": 0.1}, Adam, {}),
    ({"method": "adam", "lr": 0.1, "beta1": 0.5, "beta2": 0.9, "eps": 0.01}, Adam, {"betas": (0.5, 0.9), "eps": 0.01}),
    ({"method": "adamw", "lr": 0.1}, AdamW, {}),
    ({"method": "adadelta", "lr": 1.0}, Adadelta, {}),
    ({"method": "adadelta", "lr": 3.0, "rho": 0.5, "eps": 0.0001}, Adadelta, {"rho": 0.5, "eps": 0.0001}),
]
TRAININGS = [
    {},
    {"schedule": "cosine"},
    {"schedule": "linear", "weight_decay": 0.3},
    {"schedule": "0.5^floor(t/20)", "clip": 1.0},
    {"schedule": "cosine", "warmup": 5, "weight_decay": 0.1, "clip": 0.5},
]
SCHEDULES = {
    "cosine": lambda optimizer: lr_scheduler.CosineAnnealingLR(optimizer, STEPS),
    "linear": lambda optimizer: lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS),
    "0.5^floor(t/20)": lambda optimizer: lr_scheduler.StepLR(optimizer, 20, 0.5),
}


def path_of(run, kind, options):
    point = torch.tensor(START, dtype=torch.float64, requires_grad=True)
    decay = {"weight_decay": run["weight_decay"]} if "weight_decay" in run else {}
    optimizer = kind([point], lr=run["lr"], **options, **decay)
    if "dampening" in options:  # PyTorch leaves the first gradient undamped, and a moving average starts from zero
        optimizer.state[point]["momentum_buffer"] = torch.zeros_like(point)
    schedulers = [SCHEDULES[run["schedule"]](optimizer)] if "schedule" in run else []
    if warmup := run.get("warmup"):
        schedulers.append(lr_scheduler.LinearLR(optimizer, 1 / warmup, 1.0, warmup - 1))
    path = []
    for _ in range(STEPS):
        path.append(point.tolist())
        optimizer.zero_grad()
        x, y = point
        ((1 - x) ** 2 + 3 * (y - x**2) ** 2 + torch.sin(x * y)).backward()
        if "clip" in run:
            torch.nn.utils.clip_grad_norm_([point], run["clip"])
        optimizer.step()
        for scheduler in schedulers:
            scheduler.step()
    return [[round(value, 12) for value in path[step]] for step in KEPT]


if __name__ == "__main__":
    about = {"torch": torch.__version__, "function": FUNCTION, "start": START, "steps": STEPS, "kept": KEPT}
    runs = [(run | training, kind, options) for run, kind, options in METHODS for training in TRAININGS]
    lines = [about, *({"run": run, "path": path_of(run, kind, options)} for run, kind, options in runs)]
    Path(__file__).with_name("torch_values.json").write_text("[\n" + ",\n".join(map(json.dumps, lines)) + "\n]\n")
