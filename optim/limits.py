"""The largest inputs that are accepted. Each is well above real use; past one, the refusal is immediate."""

MOST_STEPS = 200_000
MOST_RUNS = 12
MOST_PARAMETERS = 50  # of a model
MOST_DATA_ROWS = 1_000_000
MOST_ROW_STEPS = 2_000_000_000  # rows × steps of a run, unless its loss is least squares with a linear model
LARGEST_NUMBER = 1e12
SMALLEST_NUMBER = 1e-12
LARGEST_SETTINGS_FILE = 1_000_000  # bytes
