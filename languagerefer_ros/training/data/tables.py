"""Sentence tables as people save them, with ReferIt3D's columns or just three of them."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_FILE_BYTES, refuse_above

HEADER_WITHIN = 20  # lines from the top

TableRow = tuple[int, dict[str, str]]  # a line's number, and its cells by column


def read_table(path: Path, required: Collection[str]) -> list[TableRow]:
    """The header is the first line that names the `required` columns, in any letter case."""
    refuse_above(MAX_FILE_BYTES, path.stat().st_size, f"bytes in {path}")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from None
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error:
            continue
        headers = ([_column(cell) for cell in cells] for _, cells in lines[:HEADER_WITHIN])
        for first, header in enumerate(headers, 1):
            if set(required) <= set(header):
                filled = [line for line in lines[first:] if any(line[1])]
                return [_row(path, header, required, *line) for line in filled]
    raise InputError(f"{path} has no header line with the columns {', '.join(required)}")


def _column(title: str) -> str:
    return "_".join(title.lower().replace("-", " ").split())


def _row(
    path: Path, header: list[str], required: Collection[str], line: int, cells: list[str]
) -> TableRow:
    if any(cells[len(header) :]):
        raise InputError(
            f"{path}, line {line}: {len(cells)} cells under {len(header)} columns."
            " Put a sentence that holds the separator in quotes."
        )
    row = dict(zip(header, cells, strict=False))
    if missing := [column for column in required if not row.get(column)]:
        raise InputError(f"{path}, line {line}: {missing[0]} is empty")
    return line, row
