"""Decide what a column of text holds: numbers, dates, yes and no, or labels."""

import re
import unicodedata
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bayeskit.tables import dates, numerals
from bayeskit.tables.columns import YES_NO

PADDING = " \t\r\n\x00\u00a0\u202f\u200b\ufeff"
# Among labels, NA may be Namibia and None a treatment, so fewer spellings count as missing there.
MISSING_LABELS = ["", "n/a", "N/A", "#N/A", "NULL", "NaN"]
MISSING = {"", "-", "--", "–", "—", ".", "..", "?", "\\n", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none"}
MISSING |= {"missing", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
ANSWERS = (
    YES_NO
    | dict.fromkeys(["ja", "oui", "wahr", "vrai"], True)
    | dict.fromkeys(["nein", "non", "falsch", "faux"], False)
)
_DATE_NAME = re.compile(r"(?i)(\b|_)(date|datum|fecha|timestamp)(\b|_)|^(day|week|month)$")


def is_missing(text: str) -> bool:
    return text.strip(PADDING).casefold() in MISSING


def is_value(text: str) -> bool:
    """Whether a cell holds a number, a date or a truth value, and so is no column name."""
    text = text.strip(PADDING)
    return numerals.is_number(text) or bool(dates.DATE.fullmatch(text)) or text.casefold() in ("true", "false")


class Column:
    """One column's cells. If they repeat much, each distinct one is converted only once."""

    def __init__(
        self, name: str, cells: pa.ChunkedArray, rows: np.ndarray, missing: Collection[Any], as_text: bool
    ) -> None:
        self.name, self._rows, self._codes = name, rows, None
        self.doubts: list[str] = []
        if len(cells) <= 10_000 or len(cells[:10_000].unique()) < 9_000:
            encoded = cells.dictionary_encode().combine_chunks()
            cells, self._codes = encoded.dictionary, np.asarray(encoded.indices)
        else:
            cells = cells.combine_chunks()
        if missing:
            cells = pc.if_else(pc.is_in(pc.utf8_trim(cells, PADDING), pa.array(map(str, missing))), "", cells)
        self._cells, self._missing_numbers = cells, [value for value in missing if isinstance(value, Real)]
        spread = np.linspace(0, len(cells) - 1, min(100, len(cells))).astype(int)
        sample = [] if as_text else cells.take(spread).to_pylist()
        self._sample = [text.strip(PADDING) for text in sample if not is_missing(text)]
        self.numerals = None
        if self._mostly(numerals.is_number):
            found = numerals.Numerals(cells, is_missing)
            if not found.are_codes and (misfit := found.misfit()) is not None:
                self._stays_text("numbers", misfit)
            elif not found.are_codes:
                self.numerals = found

    def read(self, decimal: str | None, dayfirst: bool | None) -> pd.Series:
        """The values. `decimal` and `dayfirst` are used only if the cells read both ways."""
        values = self._numbers(self.numerals, decimal) if self.numerals else self._dates(dayfirst)
        values = self._answers() if values is None else values
        values = self._labels() if values is None else values
        return values if self._codes is None else pd.Series(values.array.take(self._codes), copy=False)

    def find(self, pattern: str) -> str | None:
        """The first cell that matches, and its row."""
        places = np.flatnonzero(pc.match_substring_regex(pc.utf8_trim(self._cells, PADDING), pattern))
        return self._cell(places[0]) if places.size else None

    def _numbers(self, found: numerals.Numerals, decimal: str | None) -> pd.Series:
        doubtful = found.in_doubt()
        if doubtful is not None and decimal is None:
            raise ValueError(
                f"column {self.name!r} has {self._cell(doubtful)}, where the mark could separate decimals or "
                "thousands; pass decimal='.' if a half is written 0.5, or decimal=',' if it is written 0,5"
            )
        values = pd.Series(found.read(decimal if decimal in found.marks else max(found.marks)), copy=False)
        if _DATE_NAME.search(self.name) and values.dropna().between(30_000, 60_000).all() and values.count():
            self.doubts.append(
                f"Column {self.name!r} stays as numbers, but may hold a spreadsheet's dates. If so, convert "
                "it with pd.to_datetime(column, unit='D', origin='1899-12-30')."
            )
        return values.mask(values.isin(self._missing_numbers)) if self._missing_numbers else values

    def _dates(self, dayfirst: bool | None) -> pd.Series | None:
        if not self._mostly(dates.DATE.fullmatch):
            return None
        cells = self._present()
        both = dates.readings(cells)
        unread = {order: np.flatnonzero(x.isna() & np.asarray(cells.is_valid())) for order, x in both.items()}
        best = min(both, key=lambda order: len(unread[order]))
        if len(unread[best]):
            if len(unread[best]) <= both[best].count():  # or else they only look like dates, as 18.00.00 does
                self._stays_text("dates", unread[best][0])
            return None
        if len(unread[not best]) or both[True].equals(both[False]):
            return both[best]
        if dayfirst is None:
            place = int(np.argmax(both[True].notna() & (both[True] != both[False])))
            raise ValueError(
                f"the dates in column {self.name!r} read both ways; for {self._cell(place)}, pass dayfirst=True "
                f"if it is {both[True][place]:%d %B %Y}, or dayfirst=False if it is {both[False][place]:%d %B %Y}"
            )
        return both[dayfirst]

    def _answers(self) -> pd.Series | None:
        if not self._mostly(lambda text: text.casefold() in ANSWERS):
            return None
        words = pc.utf8_lower(self._present()).to_pandas()
        values = words.map(ANSWERS).astype("boolean")
        # A lone N or NO is as likely to be the north, or Norway.
        if values.count() < words.count() or (values.nunique() == 1 and set(self._sample) <= {"Y", "N", "NO", "JA"}):
            return None
        return values if values.hasnans else values.astype(bool)

    def _labels(self) -> pd.Series:
        cells = pc.utf8_trim(self._cells, PADDING)
        cells = pc.if_else(pc.is_in(cells, pa.array(MISSING_LABELS)), None, cells)
        # macOS stores é as e and an accent, which looks the same and compares unequal.
        apart = pc.match_substring_regex(cells, r"\pM").fill_null(False)
        joined = [unicodedata.normalize("NFC", text) for text in cells.filter(apart).to_pylist()]
        return pd.Series(
            pc.replace_with_mask(cells, apart, pa.array(joined, pa.string())) if joined else cells, dtype="str"
        )

    def _present(self) -> pa.Array:
        cells = pc.utf8_trim(self._cells, PADDING)
        short = cells.filter(pc.less(pc.binary_length(cells), 8)).unique().to_pylist()
        absent = [text for text in short if is_missing(text)]
        return pc.if_else(pc.is_in(cells, pa.array(absent)), None, cells) if absent else cells

    def _mostly(self, test: Any) -> bool:
        return 2 * sum(bool(test(text)) for text in self._sample) > len(self._sample)

    def _cell(self, place: int) -> str:
        row = self._rows[place if self._codes is None else np.argmax(self._codes == place)]
        return f"{self._cells[place].as_py().strip()[:60]!r} in row {row:,}"

    def _stays_text(self, kind: str, place: int) -> None:
        self.doubts.append(
            f"Column {self.name!r} is mostly {kind}, but stays as text because of {self._cell(place)}. Mend that "
            f"cell, list it in missing=[...], or pass text=[{self.name!r}] if these are labels."
        )
