"""What a column's name says about it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from optim.tables.limits import MOST_COLUMNS


class Role(Enum):
    RUN = auto()
    STEP = auto()
    LOSS = auto()
    PARAMETER = auto()
    OTHER = auto()
    """Plainly not a parameter: a metric, a setting, a clock."""
    SYMBOL = auto()
    """A letter or a numbered name, which could stand for anything."""
    UNKNOWN = auto()


# Where a log has several columns of one role, the earlier name wins.
RUNS = ("run", "run name", "run id", "optimizer", "optimiser", "method")
STEPS = (
    *("global step", "trainer global step", "train global step", "step", "steps", "train step"),
    *("iteration", "iterations", "iter", "itr", "it", "update", "epoch", "epochs", "train epoch"),
    *("episode", "generation", "round"),
    *("步", "步数", "步數", "迭代"),
)
LETTER_STEPS = ("t", "k", "n", "i")
"""These count steps only if they hold whole numbers."""
INDEXES = ("", "index", "idx", "unnamed 0", "row", "id", "no")
LOSSES = (
    *("loss", "train loss", "training loss", "loss train", "losses", "total loss", "cost", "objective"),
    *("f", "fx", "fxy", "fun", "fval", "j", "value", "error", "mse", "sse", "rss", "损失", "損失"),
)
SUMMARIES = ("total", "grand total", "sum", "mean", "average")
"""What a spreadsheet calls its last row."""

_OTHER_LOSSES = re.compile(
    r"\bloss\b|^(?:f|fn|fun|func|function|obj|objective|cost)(?: (?:x|xy|x y|k|val|value|values|function))?$"
    r"|^(?:s?gd|adamw?|adagrad|adadelta|rms ?prop|nesterov|nag)$"  # a column for each method holds its losses
)
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z]{3})(?=loss|acc(?:uracy)?$)")
_HELD_OUT = re.compile(r"\b(?:val|valid|validation|test|eval|best|scale)\b")
_OTHER_WORDS = re.compile(
    r"\b(?:lr|learning|rate|eta|η|gamma|γ|momentum|decay|wd|eps|epsilon|seed|batch|size|fold|trial|schedule|dropout"
    r"|time|timestamp|runtime|walltime|date|elapsed|duration|seconds?|secs?|ms|eval|nfev|samples|examples|tokens"
    r"|acc|accuracy|precision|recall|auc|f 1|r 2|top|score|metric|perplexity|ppl|bleu|reward|entropy|kl|penalty"
    r"|metrics|auroc|m ap|map|m?io ?u|dice|crossentropy|similarity|divergence|hinge|logcosh|positives|negatives"
    r"|loss|cost|error|err|mse|rmse|mae|mape|msle|nll|residual|val|valid|validation|test|train|best|smoothed"
    r"|grad|grads|gradient|gnorm|norm|[dgv] ?[xy]|df|vel|velocity|speed|delta|dist|distance"
    r"|step|iter|iteration|epoch|memory|mem|gpu|cpu|throughput|converged|notes?|comments?|unnamed"
    r"|specificity|sensitivity|jaccard|mcc|psnr|ssim|lpips|fid|wer|cer|rouge|ndcg|mrr|smape|bpc"
    r"|rank|worker|device|pid|system|version|v num|flos|flops)\b"
)
_PARAMETER_WORDS = re.compile(
    r"^[wb](?: \d+)*$|\b(?:theta|θ|beta|β|params?|parameters?|weights?|bias|coefs?|coefficient|slope|intercept"
    r"|mu|sigma|[xy])\b"
)
# Marks on another column's name: its gradient, its velocity, its average.
_SUFFIXES = ("g", "m", "v", "dot", "ema", "avg", "mean", "std", "min", "max", "prev", "next", "old", "new", "true")
_PREFIXES = (*_SUFFIXES, "d", "δ", "dld", "dfd", "djd", "dlossd")


@lru_cache(maxsize=MOST_COLUMNS)
def key(name: str) -> str:
    """A name as lower-case words without its unit: `Train_Loss (MSE)` and `trainLoss` are `train loss`."""
    name = re.sub(r"(?<=\S)\s*[(\[][^\d()\[\]]*[)\]]$", "", unicodedata.normalize("NFKC", name[:200]).strip())
    name = _JOINT.sub(" ", re.sub("[∇∂]", " grad ", name))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", name.lower()))


@lru_cache(maxsize=MOST_COLUMNS)
def role(words: str) -> Role:
    """Of a name's key."""
    if words in RUNS:
        return Role.RUN
    if words in (*STEPS, *LETTER_STEPS, *INDEXES):
        return Role.STEP
    if words in LOSSES or (_OTHER_LOSSES.search(words) and not is_held_out_loss(words)):
        return Role.LOSS
    if _OTHER_WORDS.search(words):
        return Role.OTHER
    if _PARAMETER_WORDS.search(words):
        return Role.PARAMETER
    return Role.SYMBOL if re.search(r"^\w$|\d$", words) else Role.UNKNOWN


def is_held_out_loss(words: str) -> bool:
    return "loss" in words.split() and bool(_HELD_OUT.search(words))


def stem(words: str) -> str:
    """`w` of `w 1 2`."""
    return words.rstrip(" 0123456789")


def derived(keys: Sequence[str]) -> set[str]:
    """The keys that another column shows to be no parameters.

    Such are `dw` beside `w`, `v1, v2` beside `w1, w2`, and the metric `iou` beside `val_iou`.
    """
    joined = {words.replace(" ", "") for words in keys if role(words) is not Role.STEP}
    marked = {words for words in keys if _sources(words.replace(" ", "")) & joined}
    marked |= {words for words in keys if f"val{words}".replace(" ", "") in joined and role(words) is not Role.LOSS}
    numbers = defaultdict(set)
    for words in keys:
        numbers[stem(words)].add(words.removeprefix(stem(words)))
    series = [each for name, each in numbers.items() if name not in ("v", "g") and len(each) > 1]
    return marked | {name + number for name in "vg" if numbers[name] in series for number in numbers[name]}


def _sources(name: str) -> set[str]:
    """The names from which this one could be derived."""
    cuts = [(name[:cut], name[cut:]) for cut in range(1, len(name))]
    return {rest for mark, rest in cuts if mark in _PREFIXES} | {rest for rest, mark in cuts if mark in _SUFFIXES}
