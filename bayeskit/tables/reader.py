"""Read a user's own CSV, TSV or xlsx file. `docs/your-data.md` is the manual."""

import os
import warnings
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from bayeskit.tables import delimited, layout, sources, workbook
from bayeskit.tables.cells import Column
from bayeskit.text import suggestion

KINDS = {"i": "whole numbers", "f": "numbers", "b": "yes or no", "M": "dates"}


def read_table(
    source: Any,
    *,
    missing: Collection[str | float] = (),
    text: Collection[str] = (),
    decimal: str | None = None,
    dayfirst: bool | None = None,
    header: int | Sequence[int] | None = None,
    footer: int | None = None,
    sheet: str | None = None,
    sep: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """A table as people save it, from a path, an open file or an upload button.

    Numbers, dates and yes/no are recognised, and labels and codes stay as typed. Whatever could be read
    in two ways raises an error that names the argument to pass. `table.attrs["reading"]` says what was done.

    missing: further values that mean "no value", such as [-999, "unknown"].
    text: columns to leave as text.
    decimal: "." or ",", for numbers such as 1.234 that read both ways.
    dayfirst: for dates such as 01/02/2024 that read both ways.
    header: the row of column names, counting from 1, or several rows to join.
    footer: how many rows at the end are not data. By default, totals and notes are left out with a warning.
    sheet: the name of a workbook's sheet.
    sep, encoding: for text files, if what is found is wrong.

    >>> import io
    >>> table = read_table(io.StringIO("Sales\\n\\nshop;day;takings\\n007;13.01.2024;1.234,50 €\\n"))
    >>> table
      shop        day  takings
    0  007 2024-01-13   1234.5
    """
    if decimal not in (None, ".", ",") or dayfirst not in (None, True, False):
        raise ValueError(f"decimal must be '.' or ',' and dayfirst True or False, not {decimal!r} and {dayfirst!r}")
    missing, text = _listed(missing), _listed(text)
    file, content = sources.fetch(source)
    if isinstance(content, bytes) and content.startswith(workbook.SIGNATURES):
        cells = workbook.read(content, sheet, header)
    else:
        cells = delimited.read(content, encoding, sep, header)
    del content

    layout.drop_empty_rows(cells)
    left_out = layout.drop_footer(cells, footer)
    for number, row in cells.ragged.items():
        raise layout.misfit(number, row, len(cells.columns))
    if not len(cells.rows):
        raise ValueError(f"{file} has a header, {layout.quoted(cells.names)}, but no rows of data")
    places = layout.name_columns(cells)
    for name in set(text) - set(places):
        raise ValueError(f"text= names {name!r}, but there is no such column; {suggestion(name, places)}")

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:  # Arrow and NumPy work outside Python's lock
        examined = pool.map(lambda n: Column(n, cells.columns[places[n]], cells.rows, missing, n in text), places)
        columns = dict(zip(places, examined, strict=True))
        written = {name: column for name, column in columns.items() if places[name] not in cells.pointed}
        decimal = decimal or _shared_decimal(written.values())
        read = pool.map(lambda name: columns[name].read(decimal if name in written else ".", dayfirst), columns)
        values = dict(zip(columns, read, strict=True))
    table = pd.DataFrame(values, copy=False)

    doubts = cells.doubts + [doubt for column in columns.values() for doubt in column.doubts]
    if footer is None:
        _refuse_unmarked_total(table, cells, len(left_out))
        doubts += [f"{note} Pass footer=0 to keep it, or footer={len(left_out)} to agree." for note in left_out]
    for name, column in columns.items():
        if table[name].dtype == "str" and name not in text and (cell := column.find(layout.TOTAL)):
            doubts.append(
                f"Column {name!r} has {cell}, which is kept as data. Drop such rows if they sum up others, "
                f"or pass text=[{name!r}] if it is only a label."
            )
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    notes = [*cells.notes, *([] if footer is None else left_out), *doubts]
    table.attrs["reading"] = _account(file, table, notes, [cells.columns[place] for place in places.values()])
    return table


def _listed(given: Any) -> list[Any]:
    return [given] if np.isscalar(given) else list(given)


def _shared_decimal(columns: Iterable[Column]) -> str | None:
    """The decimal mark, if all the columns that leave no doubt agree on it."""
    marks = {min(c.numerals.marks) for c in columns if c.numerals and len(c.numerals.marks) == 1}
    return marks.pop() if len(marks) == 1 else None


def _refuse_unmarked_total(table: pd.DataFrame, cells: layout.Sheet, left_out: int) -> None:
    """Stop at a last row that is the sum of the rest, whatever it is called."""
    for _, values in table.select_dtypes("number").items():
        above, last = values.to_numpy()[:-1], values.iloc[-1]
        if not last or not np.isclose(values.sum() - last, last, rtol=1e-3, atol=0):
            continue
        # Two or three values can add up by chance, so they count only if the row also has a gap.
        if np.count_nonzero(above > 0) >= (2 if table.iloc[-1].hasnans else 4):
            raise ValueError(
                f"row {cells.rows[-1]:,} is the sum of the rows above it in column {values.name!r}; "
                f"pass footer={left_out + 1} to leave it out, or footer={left_out} if it is data"
            )


def _account(file: str, table: pd.DataFrame, notes: list[str], typed: list[Any]) -> str:
    lines = [f"{file}: {len(table):,} rows and {len(table.columns):,} columns. {notes[0]}", *notes[1:], ""]
    width = max(map(len, table.columns))
    for (name, values), cells in zip(table.items(), typed, strict=True):
        absent = values.isna().to_numpy()
        first = int(absent.argmin())
        kind = KINDS.get(values.dtype.kind, "text") + (f", {absent.sum():,} missing" if absent.any() else "")
        was, value = cells[first].as_py().strip(), values.iloc[first]
        now = f"{value:.15g}" if values.dtype.kind == "f" else str(value).removesuffix(" 00:00:00")
        example = "" if absent.all() else was[:40] if was == now else f"{was[:40]} → {now[:40]}"
        lines.append(f"{name:{width}}  {kind:24}  {' '.join(example.split())}".rstrip())
    return "\n".join(lines)
