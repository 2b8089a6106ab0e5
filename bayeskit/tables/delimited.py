"""Split a CSV or TSV file into cells."""

import codecs
import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Sequence

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bayeskit.tables import layout
from bayeskit.tables.layout import Row, Sheet

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}  # the earlier wins a tie
MAX_RAGGED = 100


def read(content: bytes | str, encoding: str | None, sep: str | None, header: int | Sequence[int] | None) -> Sheet:
    data, encoding = (content.encode(), "Text") if isinstance(content, str) else _as_utf8(content, encoding)
    data = data.removeprefix(codecs.BOM_UTF8)
    if len(re.findall(rb"[\x00-\x08]", data[:1000])) > len(data[:1000]) / 10:
        raise ValueError(
            "this is not a CSV, TSV or xlsx file; if it is text, name its encoding, as in encoding='utf-16-le'"
        )
    if sep is not None and not (isinstance(sep, str) and len(sep.encode()) == 1):
        raise ValueError(f"sep must be one character, such as ';', not {sep!r}")
    lines = list(itertools.islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), 5 * layout.HEAD))
    sep = sep or _separator(lines)
    head, ends = _head(lines, sep)
    names, last, notes = layout.read_header(head, header)
    if f"{sep} " in lines[ends[last - 1] - 1]:  # Arrow sees a quote only if it opens its cell
        data = data.replace(f'{sep} "'.encode(), f'{sep}"'.encode())
        lines = [line.replace(f'{sep} "', f'{sep}"') for line in lines]
    # Either the header or the rows may end in a spare separator.
    width = max(_usual_width(head[last:]), max(layout.filled(names), default=0) + 1)
    start = len("".join(lines[: ends[last - 1]]).encode())
    has_quotes = data.find(b'"', start) >= 0
    columns, ragged = _split(pa.py_buffer(data)[start:], sep, width, last, has_quotes)
    rows = np.arange(last + 1, last + 1 + len(columns[0]) + len(ragged), dtype=np.int32)
    rows = np.delete(rows, [number - last - 1 for number in ragged])
    quoted = enumerate(columns if has_quotes else [])
    doubts = [doubt for place, cells in quoted for doubt in _check_quotes(cells, place, width, rows, sep)]
    ragged = {number: row for number, row in ragged.items() if layout.filled(row)}
    form = f"{encoding}, separated by {SEPARATORS.get(sep, repr(sep))}." if width > 1 else f"{encoding}."
    return Sheet(names, columns, rows, [form, *notes], doubts, ragged)


def _as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding:
        try:
            return content.decode(encoding).encode(), encoding
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"the file cannot be read with encoding={encoding!r}: {error}") from None
    # Judging a single byte turns off the guesswork about languages: the first encoding that fits is taken.
    options = {"cp_isolation": list(ENCODINGS), "steps": 1, "chunk_size": 1, "preemptive_behaviour": False}
    match = charset_normalizer.from_bytes(content, **options).best()  # type: ignore[arg-type]
    if match is None:
        raise ValueError(
            "this is not an xlsx file, nor text in UTF-8, UTF-16 or Windows-1252; save it as one of those, "
            "or name its encoding, as in encoding='shift_jis'"
        )
    return content if match.encoding == "utf_8" else str(match).encode(), ENCODINGS[match.encoding]


def _head(lines: list[str], sep: str) -> tuple[list[Row], list[int]]:
    """The first rows, and the line on which each ends."""
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=sep != " ")
    try:
        found = [(row, reader.line_num) for row in itertools.islice(reader, layout.HEAD)]
    except csv.Error:
        raise ValueError(f"the cell that reaches line {reader.line_num} is too long; is a quote left open?") from None
    return [row for row, _ in found], [end for _, end in found]


def _usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(len(row) for row in rows if layout.filled(row))
    return max(counts, key=lambda width: counts[width] * min(width, 2), default=0)


def _separator(lines: list[str]) -> str:
    """The one that gives the longest run of equally wide rows."""
    if lines and (declared := re.fullmatch(r'"?sep=([ -~\t])"?\s*', lines[0])):
        return declared[1]

    def run(sep: str) -> int:
        rows = [row for row in _head(lines, sep)[0] if layout.filled(row)]
        usual = _usual_width(rows)
        runs = (len(list(group)) for width, group in itertools.groupby(map(len, rows)) if width == usual > 1)
        return max(runs, default=0)

    return max(SEPARATORS, key=run)


def _split(
    body: pa.Buffer, sep: str, width: int, above: int, has_quotes: bool, threads: bool = True
) -> tuple[list[pa.ChunkedArray], dict[int, Row]]:
    """The rows that are `width` cells wide, as columns, and the others by number.

    Threads lose the rows' numbers, so at the first row of another width it starts again without them.
    """
    ragged: dict[int, Row] = {}
    misfits: list[int] = []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        cells = ragged[row.number + above] = next(csv.reader([row.text[:100_000]], delimiter=sep))
        if layout.filled(cells):
            misfits.append(row.number + above)
        return "skip" if len(misfits) <= MAX_RAGGED else "error"

    names = [str(place) for place in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            body if body.size else pa.py_buffer(b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=threads),
            pyarrow.csv.ParseOptions(
                delimiter=sep,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=None if threads else set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        if threads:
            return _split(body, sep, width, above, has_quotes, threads=False)
        if misfits:
            raise layout.misfit(misfits[0], ragged[misfits[0]], width) from None
        raise ValueError("a row runs on for over a megabyte; look for a quote that is never closed") from None
    return table.columns, ragged


def _check_quotes(cells: pa.ChunkedArray, place: int, width: int, rows: np.ndarray, sep: str) -> list[str]:
    """A stray quote swallows the rows below it into one cell. Tell that from a cell with a line break."""
    blocks = (chunk.buffers()[2].to_pybytes() for chunk in cells.chunks)
    if not any(b"\n" in block or b"\r" in block for block in blocks):
        return []
    broken = np.flatnonzero(pc.match_substring_regex(cells, r"[\r\n]"))
    suspects = broken[np.asarray(pc.count_substring(cells.take(broken), sep)) >= width - 1]
    if not suspects.size:
        return []
    mark = rf"\x{ord(sep):02x}"
    rest, whole, start = (
        rf"[^\r\n{mark}]*({mark}[^\r\n{mark}]*){{{n}}}" for n in (width - 1 - place, width - 1, place)
    )
    like_rows = re.compile(rf"{rest}([\r\n]+{whole})*[\r\n]+({start})?")
    swallowed = [row for row in suspects if like_rows.fullmatch(cells[row].as_py())]
    if 2 * len(swallowed) > len(broken):  # among many comments, a few will look like rows by chance
        raise ValueError(
            f"row {rows[swallowed[0]]:,} opens a quote that takes in the rows below it; close or remove the quote, "
            "or, if that is meant to be one cell, save the file as xlsx"
        )
    return [f"Row {rows[(swallowed or suspects)[0]]:,} has a cell of several lines; check that no quote is left open."]
