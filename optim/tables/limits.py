"""The largest tables that are accepted."""

LARGEST_TABLE = 300_000_000  # bytes
LONGEST_LINE = 1_000_000  # characters
MOST_ROWS = 3_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 30_000_000
