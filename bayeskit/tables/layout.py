"""Where the table lies in a file: below any titles, and above any totals and notes.

Rows are numbered from 1, as a spreadsheet numbers them.
"""

import itertools
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from bayeskit import checks
from bayeskit.tables.cells import PADDING, is_missing, is_value

MAX_COLUMNS = 5_000
HEAD = 100  # the rows that are searched for a header
TOTAL = r"(?i)^((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|average|mean)( ?:| \(.*)?$|.\stotal$"

type Row = Sequence[str]


@dataclass
class Sheet:
    """The cells below a header, all still as text."""

    names: list[str]
    columns: list[pa.ChunkedArray]
    rows: NDArray[np.integer]  # the number of each row in the file
    notes: list[str]
    doubts: list[str] = field(default_factory=list)  # notes that deserve a warning
    ragged: dict[int, Row] = field(default_factory=dict)  # rows with too few or too many cells
    pointed: set[int] = field(default_factory=set)  # columns whose decimal points a workbook vouches for

    def row(self, number: int) -> Row:
        place = np.searchsorted(self.rows, self.rows.dtype.type(number))
        cells = self.ragged.get(number) or [column[place].as_py() for column in self.columns]
        return [cell.strip(PADDING) for cell in cells]


def filled(row: Row) -> set[int]:
    """The places of the cells that hold more than padding and stray separators."""
    return {place for place, cell in enumerate(row) if cell.strip(PADDING + ",;")}


def quoted(row: Row) -> str:
    text = " | ".join(row[place].strip() for place in sorted(filled(row)))
    return repr(text if len(text) <= 70 else text[:70] + "…")


def read_header(head: Sequence[Row], given: int | Sequence[int] | None) -> tuple[list[str], int, list[str]]:
    """The column names, the last row that they take up, and notes on what lies above them."""
    if not any(map(filled, head)):
        raise ValueError("the file is empty")
    checks.within_limit(max(map(len, head)), MAX_COLUMNS, "columns", "export only those that you need")
    numbers = [_find_header(head)] if given is None else sorted(checks.count(n, "header", 1) for n in np.ravel(given))
    if not numbers or not all(number <= len(head) and filled(head[number - 1]) for number in numbers):
        raise ValueError(f"header={given!r} points to an empty row; count from 1, as a spreadsheet does")
    stacked = itertools.zip_longest(*(head[number - 1] for number in numbers), fillvalue="")
    names = [unicodedata.normalize("NFC", " ".join(" ".join(parts).split())).strip(PADDING) for parts in stacked]
    above = [(n, row) for n, row in enumerate(head[: numbers[-1]], 1) if n not in numbers and filled(row)]
    notes = [f"Row {number} is above the header, and is left out: {quoted(row)}." for number, row in above]
    return names, numbers[-1], notes


def _find_header(head: Sequence[Row]) -> int:
    """The first row that spans the table, unless that is data and the row above merely lacks a name or two."""
    rows = [(number, row) for number, row in enumerate(head, 1) if filled(row)]
    lower = [filled(row) for _, row in rows[len(rows) // 2 :]]
    used = {place for place in set().union(*lower) if 2 * sum(place in row for row in lower) >= len(lower)}
    used = used or set().union(*lower)
    spans = [len(filled(row) & used) for _, row in rows]
    first = spans.index(max(spans))
    below = rows[first + 1 :]
    figures = [
        place for place in used if 2 * sum(any(map(is_value, r[place : place + 1])) for _, r in below) > len(below)
    ]

    def is_names(row: Row) -> bool:
        return not any(is_value(cell) and not re.fullmatch(r"(19|20)\d\d", cell.strip()) for cell in row)

    def heads_figures(row: Row) -> bool:
        cells = [row[place] for place in figures if place < len(row)]
        return not any(map(is_value, row)) and not all(map(is_missing, cells))

    if not heads_figures(rows[first][1]):
        partial = [place for place in range(first) if 2 * spans[place] >= len(used) and is_names(rows[place][1])]
        # A lone cell is a title, unless it stands beside the unnamed index that pandas and R write.
        first = next((p for p in reversed(partial) if spans[p] > 1 or not rows[p][1][0].strip()), first)
    number, row = rows[first]
    if not is_names(row):
        raise ValueError(
            f"row {number} looks like data, not column names: {quoted(row)}; add a row of names, "
            f"or say which row has them, as in header={number}"
        )
    for (previous, _), (later, other) in itertools.pairwise(rows[first : first + 12]):
        if heads_figures(other) and (previous == number or (later > previous + 1 and used <= filled(other))):
            if any(re.search(TOTAL, cell.strip()) for cell in other) and later == rows[-1][0]:
                break
            raise ValueError(
                f"rows {number} and {later} both look like headings: {quoted(row)} and {quoted(other)}; pass "
                f"header=[{number}, {later}] to join them, header={later} for the second, or header={number} "
                "if the second is data"
            )
    return number


def drop_empty_rows(sheet: Sheet) -> None:
    # Padding sorts before digits and letters, so one cheap comparison clears most rows.
    empty = np.flatnonzero(pc.less(sheet.columns[0], "0"))
    for cells in sheet.columns:
        if empty.size:
            empty = empty[
                np.asarray(pc.equal(pc.utf8_trim(cells[empty[0] :].take(empty - empty[0]), PADDING + ",;"), ""))
            ]
    if empty.size:
        wanted = np.ones(len(sheet.rows), bool)
        wanted[empty] = False
        sheet.columns, sheet.rows = [cells.filter(wanted) for cells in sheet.columns], sheet.rows[wanted]


def drop_footer(sheet: Sheet, footer: int | None) -> list[str]:
    """Leave out the last `footer` rows, or else those that are plainly totals or notes. Returns what went."""
    most = 20 if footer is None else checks.count(footer, "footer")
    last = sorted([*sheet.rows[::-1][:most].tolist(), *sheet.ragged], reverse=True)[:most]
    if footer is None:
        last = list(itertools.takewhile(lambda number: _is_footer(sheet, number), last))
    reason = "looks like a total or a note" if footer is None else "is in the footer"
    notes = [f"Row {number:,} {reason}, and is left out: {quoted(sheet.row(number))}." for number in last]
    if last:
        end = np.searchsorted(sheet.rows, last[-1])
        sheet.columns, sheet.rows = [cells[:end] for cells in sheet.columns], sheet.rows[:end]
        sheet.ragged = {number: row for number, row in sheet.ragged.items() if number < last[-1]}
    return notes[::-1]


def _is_footer(sheet: Sheet, number: int) -> bool:
    row = sheet.row(number)
    places = sorted(filled(row))
    for place in places:
        if place < len(sheet.columns) and re.search(TOTAL, row[place]):
            # A label that other rows share, as in a column of statistics' names, is no footer.
            return pc.sum(pc.equal(sheet.columns[place], row[place]), min_count=0).as_py() <= 1
    if places != [0] or len(sheet.columns) == 1 or is_value(row[0]):
        return False
    set_apart = number - 1 not in sheet.ragged and number - 1 not in sheet.rows[-21:]
    noted = re.match(r"(?i)[#*©]|(source|notes?|generated|exported)\b", row[0])
    return bool(len(sheet.rows) > 1 and (set_apart or noted))


def name_columns(sheet: Sheet) -> dict[str, int]:
    """Each column's place under a name of its own, leaving out those with neither name nor values."""
    places: dict[str, int] = {}
    for place, cells in enumerate(sheet.columns):
        name = given = sheet.names[place] if place in filled(sheet.names) else ""
        if not name:
            held = np.flatnonzero(pc.not_equal(pc.utf8_trim(cells, PADDING + ",;"), ""))
            if not held.size:
                continue
            name, number = f"column {place + 1}", sheet.rows[held[0]]
            if place >= len(sheet.names):
                raise misfit(number, sheet.row(number), len(sheet.names))
            if place:
                sheet.doubts.append(
                    f"Column {place + 1} has no name but has a value in row {number:,}; check for a shift."
                )
        while name in places or (name != given and name in sheet.names):
            name = f"{name} ({place + 1})"
        if given and name != given:
            sheet.doubts.append(f"Two columns are named {given!r}, so the later one is now {name!r}.")
        places[name] = place
    return places


def misfit(number: int, row: Row, width: int) -> ValueError:
    return ValueError(
        f"row {number:,} has {len(row)} cells where {width} are expected: {quoted(row)}; mend it (a cell that holds "
        "the separator needs quotes), or pass sep=, header= or footer= if the table was not found correctly"
    )
