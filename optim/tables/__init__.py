"""Tables as people's tools save them: CSV, TSV, spaced text and .npy. Nothing here knows what a column means."""

from optim.tables.fault import TableFault
from optim.tables.header import Expected
from optim.tables.opening import open_table
from optim.tables.table import BLANK, Table, is_blank

__all__ = ["BLANK", "Expected", "Table", "TableFault", "is_blank", "open_table"]
