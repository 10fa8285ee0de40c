"""Kaggle's submissions of 2020, with rows such as `ID_0,|12|34| |5|`."""

import csv
import io
import re
import reprlib

from arcfast.errors import InputError

_ID_COLUMN = re.compile(r"output[_ ]id", re.IGNORECASE)
_ROW_ID = re.compile(r"(.+)_(\d{1,4})")


def read_csv(text: str) -> dict[str, list[list[list[str]]]]:
    """For each task and test input, its attempts, each as rows of digits."""
    found = _ID_COLUMN.search(text)
    start = text.rfind("\n", 0, found.start()) + 1 if found else 0
    # Spreadsheets may put a title above the header, and separate by semicolons or tabs.
    header = text[start:].partition("\n")[0]
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(
        io.StringIO(text[start:]), delimiter=max(",;\t", key=header.count), skipinitialspace=True
    )
    names = [name.strip().lower().replace(" ", "_") for name in next(rows, [])]
    if not {"output_id", "output"} <= set(names):
        raise InputError("is neither JSON nor a CSV file with the columns output_id and output")

    tests: dict[str, dict[int, str]] = {}
    above = text.count("\n", 0, start)
    for row in rows:
        cells = dict(zip(names, map(str.strip, row), strict=False))
        name, output = cells.get("output_id", ""), cells.get("output", "")
        line = f"line {above + rows.line_num}: {reprlib.repr(name)}"
        if parts := _ROW_ID.fullmatch(name):
            if tests.setdefault(parts[1], {}).setdefault(int(parts[2]), output) != output:
                raise InputError(f"{line} appears twice, with other attempts")
        elif name or output:
            raise InputError(f"{line} is not a task's id and a test's number, as in 00576224_0")
    return {
        task_id: [
            [grid.strip("|").split("|") for grid in outputs.get(number, "").split()]
            for number in range(max(outputs) + 1)
        ]
        for task_id, outputs in tests.items()
    }
