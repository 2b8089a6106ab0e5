"""A fitted regression: its draws, and what follows from them."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bayeskit import checks
from bayeskit.checks import Floats, Seed
from bayeskit.inference.intervals import PROB, hdi
from bayeskit.inference.regression_report import write_report
from bayeskit.text import Report, as_html, figure

if TYPE_CHECKING:
    from bayeskit.inference.regression import Regression

MAX_CELLS = 100_000_000  # draws × rows in one array: 800 MB


class Fit:
    """Draws from the posterior of a `Regression`, which is kept as `model`."""

    def __init__(self, model: "Regression", draws: Floats) -> None:
        self.model = model
        self._draws = draws
        self._coefficients, self._sigma = draws[:, :-1], draws[:, -1:]

    @property
    def draws(self) -> pd.DataFrame:
        """A row for each draw, and a column for "Intercept", each term and "sigma"."""
        return pd.DataFrame(self._draws, columns=[*self.model.design.names, "sigma"], copy=True)

    def expected(self, rows: pd.DataFrame | None = None) -> Floats:
        """Draws of the average response, with no noise: an array of (draws, rows). Default: the fitted rows."""
        return self._coefficients @ self._matrix(rows).T

    def predict(self, rows: pd.DataFrame | None = None, seed: Seed = None) -> Floats:
        """Draws of new observations, on the formula's response scale: an array of (draws, rows)."""
        predictions = self.expected(rows)
        # A stream of its own, so that fit(seed=0) and predict(seed=0) do not share random numbers.
        rng = np.random.default_rng(seed).spawn(1)[0]
        step = max(1, 1_000_000 // predictions.shape[1])
        for start in range(0, len(predictions), step):
            block = predictions[start : start + step]
            block += self._sigma[start : start + step] * rng.standard_normal(block.shape)
        return predictions

    def log_likelihood(self, rows: pd.DataFrame | None = None) -> Floats:
        """The log density of each row's response under each draw: an array of (draws, rows)."""
        design = self.model.design
        return self.log_density(self._matrix(rows), design.y if rows is None else design.responses(rows))

    def log_density(self, x: Floats, y: Floats) -> Floats:
        """`log_likelihood` for rows that are already arrays. It works in place, as WAIC calls it on every row."""
        density = (x @ self._coefficients.T).T  # each row's draws lie together in memory, which is faster
        density -= y
        density *= density
        density *= -0.5 / self._sigma**2
        density -= np.log(self._sigma * np.sqrt(2 * np.pi))
        return density

    def summary(self, prob: float = PROB) -> pd.DataFrame:
        """Each parameter's mean, sd and highest-density interval."""
        draws, (low, high) = self.draws, hdi(self._draws, prob, axis=0)
        interval = f"{prob * 100:g}% HDI"
        return pd.DataFrame({"mean": draws.mean(), "sd": draws.std(), f"{interval} low": low, f"{interval} high": high})

    def report(self) -> Report:
        """A few plain sentences: the estimates, their intervals, the priors and the main caveat."""
        return write_report(self.model, self.draws)

    def to_arviz(self) -> Any:
        """A DataTree with the posterior, the observed data and the log likelihood, for ArviZ's functions.

        The draws are independent, so they are dealt into four chains when they divide evenly.
        """
        from arviz_base import from_dict

        design, chains = self.model.design, 1 if len(self._draws) % 4 else 4
        response = tree_name(design.response)
        groups = {
            "posterior": {tree_name(name): x.to_numpy().reshape(chains, -1) for name, x in self.draws.items()},
            "log_likelihood": {response: self.log_likelihood().reshape(chains, -1, len(design.y))},
            "observed_data": {response: design.y.copy()},
        }
        return from_dict(groups, dims={response: ["row"]})

    def __repr__(self) -> str:
        return self.summary().to_string(float_format=figure)

    def _repr_html_(self) -> str:
        return as_html(self.summary().to_html(float_format=figure))

    def _matrix(self, rows: pd.DataFrame | None) -> Floats:
        x = self.model.design.x if rows is None else self.model.design.matrix(rows)
        checks.within_limit(len(x) * len(self._draws), MAX_CELLS, "draws × rows", "use fewer draws or fewer rows")
        return x


def tree_name(name: object) -> str:
    """A term's name as PyMC and ArviZ can hold it: to them, a slash separates groups."""
    return str(name).replace("/", "÷")
