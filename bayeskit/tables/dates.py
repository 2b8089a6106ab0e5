"""Read dates, with or without a time of day, and never guess whether the day or the month comes first."""

import contextlib
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_NAME = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<day>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    rf"|(?:\d\d?(?:st|nd|rd|th|\.)?[- /]?{_NAME}|{_NAME}\.? \d\d?(?:st|nd|rd|th)?)[-., /]*(?:\d\d)?\d\d)"
    r"(?:[T, ]+\d\d?:\d\d.*|[T, ]*)",
    re.IGNORECASE,
)
_CLOCK = r"(?i)^ ?(?P<h>[01]?\d|2[0-3]):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:\.\d+)?))?[\s\x{202f}]?(?P<half>[ap]m)?$"
_FORMATS = {"9999 9 9": "%Y %m %d", "9 9 9999": "%d %m %Y", "9 9 9": "%d %m %y", "9 aaa 9999": "%d %b %Y"}
_FORMATS |= {"9 aaa 9": "%d %b %y", "aaa 9 9999": "%b %d %Y", "aaa 9 9": "%b %d %y"}


def readings(cells: pa.Array) -> dict[bool, pd.Series]:
    """The cells as dates, read day first (True) and month first (False). What cannot be read is NaT.

    >>> both = readings(pa.array(["01/02/2024 3:30 PM"]))
    >>> str(both[True][0]), str(both[False][0])
    ('2024-02-01 15:30:00', '2024-01-02 15:30:00')
    """
    first = cells.drop_null()[0].as_py()
    if re.match(r"\d{4}-", first):
        iso = pc.replace_substring(cells, " UTC", "Z") if first.endswith(" UTC") else cells
        zone = "UTC" if re.search(r":\d\d(\.\d+)?(Z| UTC|[-+][\d:]+)$", first) else None
        with contextlib.suppress(pa.ArrowInvalid):
            return dict.fromkeys((True, False), iso.cast(pa.timestamp("us", zone)).to_pandas())
    days, clocks = (part.dictionary_encode() for part in _cut_at_clock(cells.fill_null("")))
    times = _times(clocks.dictionary)[np.asarray(clocks.indices)]
    words = np.array([_words(text) for text in days.dictionary.to_pylist()], dtype=object)
    layouts = np.array([re.sub("[A-Za-z]", "a", re.sub(r"\b\d\d?\b", "9", re.sub(r"\d{4}", "9999", x))) for x in words])
    result = {}
    for dayfirst in (True, False):
        parsed = np.full(len(words), "NaT", "datetime64[us]")
        for layout in _FORMATS.keys() & set(layouts):
            form = _FORMATS[layout] if dayfirst else _FORMATS[layout].replace("%d %m", "%m %d")
            parsed[layouts == layout] = pd.to_datetime(words[layouts == layout], format=form, errors="coerce")
        result[dayfirst] = pd.Series(parsed[np.asarray(days.indices)] + times, copy=False)
    return result


def _words(text: str) -> str:
    """'Monday, 1st January 2024' as '1 Jan 2024'."""
    found = DATE.fullmatch(text)
    parts = re.findall(rf"\d+|{_NAME}", found["day"], re.IGNORECASE) if found else []
    return " ".join(part if part.isdigit() else part[:3] for part in parts)


def _cut_at_clock(cells: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Split each cell two places before its first colon. Each half has few distinct values to parse."""
    _, offsets, data = cells.buffers()
    edges = np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells) + 1]
    colons = np.asarray(pc.find_substring(cells, ":"))
    cuts = np.repeat(edges, 2)[:-1]
    cuts[1::2] = np.where(colons < 2, edges[1:], edges[:-1] + colons - 2)
    halves = pa.BinaryArray.from_buffers(pa.binary(), 2 * len(cells), [None, pa.py_buffer(cuts), data])
    places = np.arange(0, len(halves), 2)
    return halves.take(places).view(pa.string()), halves.take(places + 1).view(pa.string())


def _times(clocks: pa.Array) -> np.ndarray:
    parts = pc.extract_regex(pc.if_else(pc.equal(clocks, ""), "0:00", clocks), _CLOCK)
    hour, minute, second = (
        np.asarray(pc.utf8_lpad(parts.field(name), 1, "0").cast(pa.float64())) for name in ("h", "m", "s")
    )
    am, pm = (np.asarray(pc.equal(pc.utf8_lower(parts.field("half")), half)) for half in ("am", "pm"))
    hour = np.where(am | pm, hour % 12 + 12 * pm, hour)
    micro = np.round(1e6 * (3600 * hour + 60 * minute + second)).astype("timedelta64[us]")
    return np.where(parts.is_valid(), micro, np.timedelta64("NaT", "us"))
