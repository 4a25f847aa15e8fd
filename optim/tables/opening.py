"""Opens a table of any kind, and says where its faults are."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from optim.decoding import decode
from optim.errors import BadInput
from optim.tables.arrays import read_array
from optim.tables.fault import TableFault
from optim.tables.header import Expected
from optim.tables.limits import LARGEST_TABLE
from optim.tables.table import Table
from optim.tables.text import TextTable

_LONGEST_PATH = 120
_WAYS_OUT = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), "Save the sheet as CSV UTF-8."),
    **dict.fromkeys((".npz", ".pkl", ".pickle", ".pt", ".pth"), "Save the array with numpy.save."),
    **dict.fromkeys((".json", ".jsonl", ".parquet"), "Save the table as CSV."),
    **dict.fromkeys((".tfevents", ".wandb"), "Download the chart's data as CSV."),
}


def shown_path(path: Path) -> str:
    return str(path) if len(str(path)) <= _LONGEST_PATH else "…" + str(path)[-_LONGEST_PATH:]


@contextmanager
def open_table(path: Path, expected: Expected) -> Iterator[Table]:
    """A TableFault, here or in the `with` block, becomes a BadInput that names the file and the line."""
    is_array, name = path.suffix.lower() == ".npy", shown_path(path)
    try:
        _check_file(path)
        yield read_array(path) if is_array else TextTable(decode(path.read_bytes(), name), expected)
    except TableFault as fault:
        place = "" if fault.line is None else f", {'row' if is_array else 'line'} {fault.line}"
        raise BadInput(f"{name}{place}: {fault}") from None
    except OSError as error:
        raise BadInput(f"{name}: it cannot be read ({error.strerror}).") from None


def _check_file(path: Path) -> None:
    if not path.exists():
        raise TableFault("there is no such file. Check its name and folder.")
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "not a regular file"
        raise TableFault(f"it is {kind}. Name a CSV, TSV or .npy file.")
    suffix = ".tfevents" if path.name.startswith("events.out.tfevents") and path.suffix != ".csv" else path.suffix
    if way_out := _WAYS_OUT.get(suffix.lower()):
        raise TableFault(f"{suffix} files cannot be read. {way_out}")
    if path.stat().st_size > LARGEST_TABLE:
        raise TableFault(f"it is larger than {LARGEST_TABLE // 10**6} MB, which is the limit. Keep fewer rows.")
