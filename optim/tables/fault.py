"""What is wrong with a table. `open_table` adds the file's name."""


class TableFault(Exception):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line
