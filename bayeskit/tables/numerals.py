"""Read numbers as people write them: 1,234.50 or 1.234,50 € or (12%).

A million cells have only a few *shapes*, such as `$9,999.99`. Every decision is made on those, and the
cells themselves are touched only to strip and convert them.
"""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayeskit.checks import Floats

GAPS = " \u00a0\u202f\u2009'’"  # between thousands, under either decimal mark
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|kr|zł|Kč"
_SIGNS = "[$€£¥₹₩₽₺₪₫]"


def _pattern(point: str, comma: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{comma}{GAPS}][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"
    return re.compile(
        rf"[-−–+(\s]*(?P<before>(?:US|CA?|AU?|NZ|HK|R)\$|{_SIGNS}|(?:{_CODES})(?=\s))?[-−–+(\s]*"
        rf"(?P<digits>(?=[{point}]?[0-9])(?P<whole>{whole})?(?:[{point}][0-9]+)?(?:[eE][-+]?[0-9]+)?)"
        rf"[-)\s]*(?P<after>%|{_SIGNS}|{_CODES})?[)\s\x00]*"
    )


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def match(text: str, mark: str) -> re.Match[str] | None:
    """The parts of a number whose decimal mark is `mark`, if `text` is one."""
    found = PATTERNS[mark].fullmatch(text)
    return (
        found
        if found and _signs(found) in ("", "+", "-", "−", "–", "()") and mark not in (found["whole"] or "")
        else None
    )


def is_number(text: str) -> bool:
    return any(match(text, mark) for mark in PATTERNS)


class Numerals:
    """Some cells that are mostly numbers.

    >>> numerals = Numerals(pa.array(["1.234,50 €", "-7 €", "n/a"]), lambda text: text == "n/a")
    >>> numerals.marks, numerals.read(",").tolist()
    ({','}, [1234.5, -7.0, nan])
    """

    def __init__(self, cells: pa.Array, is_missing: Callable[[str], bool]) -> None:
        encoded = _shapes(cells).dictionary_encode()
        self._cells, self._codes, self._shapes = cells, np.asarray(encoded.indices), encoded.dictionary.to_pylist()
        self._present = {code: shape for code, shape in enumerate(self._shapes) if not is_missing(shape)}
        self._parts = {mark: {code: match(s, mark) for code, s in self._present.items()} for mark in PATTERNS}
        self.marks = {mark for mark, parts in self._parts.items() if all(parts.values())}  # that fit every cell

    @property
    def are_codes(self) -> bool:
        """Whether a cell would lose something as a number: 007, 12E3, or more digits than a float holds."""
        return any(re.fullmatch(r"0[0-9].*|[0-9]+E[0-9]+|[0-9]{16,}", s.strip()) for s in self._present.values())

    def in_doubt(self) -> int | None:
        """The place of a cell such as 1.234, if nothing in the column says which way to read it."""
        marked = [code for code, shape in self._present.items() if "." in shape or "," in shape]
        return self._first(marked[0]) if marked and len(self.marks) == 2 else None

    def misfit(self) -> int | None:
        """The place of a cell that is not a number, or whose decimal mark or unit is not that of the rest."""
        if not self.marks:
            counts = np.bincount(self._codes)
            parts = max(self._parts.values(), key=lambda parts: sum(counts[c] for c, found in parts.items() if found))
            return self._first(next(code for code, found in parts.items() if not found))
        units = {_unit(found): code for code, found in self._parts[min(self.marks)].items() if found}
        if "%" not in units:
            units.pop("", None)  # a price may go without its sign, but 5 beside 5% could mean either
        return self._first(list(units.values())[1]) if len(units) > 1 else None

    def read(self, mark: str) -> np.ndarray:
        """Integers if every cell is written as one, and otherwise floats."""
        parts = {code: found for code, found in self._parts[mark].items() if found}
        divisors: Floats = np.full(len(self._shapes), np.nan)
        for code, found in parts.items():
            divisors[code] = (1 if _signs(found) in ("", "+") else -1) * (100 if _unit(found) == "%" else 1)
        cells, inside = self._cells, set("".join(found["digits"] for found in parts.values()))
        if len(parts) < len(self._shapes):
            cells = pc.if_else(np.isnan(divisors)[self._codes], "0", cells)
        around, kept = set("".join(map(_around, parts.values()))), set("0123456789" + mark)
        if inside & set("eE"):
            cells, kept = pc.utf8_trim(cells, "".join(around)), kept | set("eE+-")
        if around or inside - kept or "," in inside:
            lengths = np.ones(len(self._shapes), np.int32)
            lengths[list(parts)] = [sum(sign in kept for sign in found["digits"]) for found in parts.values()]
            cells = _only(kept, cells, lengths[self._codes])
        if (
            not inside & {mark, "e", "E"}
            and (abs(divisors) == 1).all()
            and max(len(x["digits"]) for x in parts.values()) < 19
        ):
            return np.asarray(cells.cast(pa.int64())) * divisors.astype(np.int8)[self._codes]
        return np.asarray(cells.cast(pa.float64())) / divisors[self._codes]

    def _first(self, code: int) -> int:
        return int(np.argmax(self._codes == code))


def _shapes(cells: pa.Array) -> pa.Array:
    """Each cell with its digits turned to 9, except for a 0 that begins a run of them."""
    _, offsets, data = cells.buffers()
    raw = np.frombuffer(data, np.uint8)
    digit = raw - np.uint8(ord("0")) < 10
    change = np.concatenate([[False], digit])  # so far: whatever follows a digit in the same cell
    change[np.frombuffer(offsets, np.int32)[cells.offset : cells.offset + len(cells)]] = False
    change = change[:-1]
    change |= raw != ord("0")
    change &= digit
    nines = change.view(np.uint8)
    np.maximum(raw, np.multiply(nines, ord("9"), out=nines), out=nines)
    return pa.StringArray.from_buffers(len(cells), offsets, pa.py_buffer(nines), offset=cells.offset)


def _only(kept: set[str], cells: pa.Array, lengths: np.ndarray) -> pa.Array:
    """The cells with only the `kept` characters, of which each has `lengths`, and with points for commas."""
    _, offsets, data = cells.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    others = bytes(byte for byte in range(256) if chr(byte) not in kept)
    plain = data[start:end].to_pybytes().translate(bytes.maketrans(b",", b"."), others)
    ends = np.cumulative_sum(lengths, dtype=np.int32, include_initial=True)
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(ends), pa.py_buffer(plain))


def _around(found: re.Match[str]) -> str:
    return found.string[: found.start("digits")] + found.string[found.end("digits") :]


def _signs(found: re.Match[str]) -> str:
    return re.sub(r"[^-−–+()]", "", _around(found))


def _unit(found: re.Match[str]) -> str:
    return (found["before"] or "") + (found["after"] or "")
