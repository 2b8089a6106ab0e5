"""A result's summary as a table that people can read, in a terminal and in a notebook."""

import html
from abc import ABC, abstractmethod

import pandas as pd

from bayeskit.text import as_html, chance, figure, span

HEADINGS = {
    "prob_best": "chance best",
    "prob_loss": "chance of a loss",
    "expected_loss": "expected loss",
    "expected_regret": "expected regret",
}


class ShownAsTable(ABC):
    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """The numbers, with an interval's ends in the columns `low` and `high`."""

    @abstractmethod
    def _footnote(self) -> str: ...

    def _readable(self) -> pd.DataFrame:
        summary, shown = self.summary(), {}
        for name, values in summary.drop(columns="high").items():
            if name == "low":
                shown["90% HDI"] = list(map(span, values, summary["high"]))
            else:
                write = chance if name.startswith("prob_") else "{:,}".format if values.dtype.kind == "i" else figure
                shown[HEADINGS.get(name, name)] = list(map(write, values))
        return pd.DataFrame(shown, index=[str(name) for name in summary.index])

    def __repr__(self) -> str:
        return f"{self._readable().to_string()}\n{self._footnote()}"

    def _repr_html_(self) -> str:
        return as_html(f"{self._readable().to_html(border=0)}<p>{html.escape(self._footnote())}</p>")
