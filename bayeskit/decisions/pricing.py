"""The price that earns most, according to a regression of volume on price."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bayeskit import checks
from bayeskit.checks import Floats
from bayeskit.decisions.pricing_report import headline, write_report
from bayeskit.inference.design import Design, is_log_of
from bayeskit.inference.fit import Fit
from bayeskit.inference.intervals import Interval, hdi
from bayeskit.text import Report, listing, suggestion

POINTS = 501  # prices tried, from the lowest observed to the highest
MAX_DRAWS = 50_000  # 200 MB for each array of (draws, prices)


def optimize_price(
    fit: Fit, price: str = "price", *, unit_cost: float, at: Mapping[str, Any] | None = None
) -> "BestPrice":
    """The price with the highest expected profit, (price − unit_cost) × volume, within the observed prices.

    `fit` is a regression of volume, or of `np.log(volume)`, on the column named by `price`. `at` gives a
    value for each of its other predictors. A `unit_cost` of 0 maximises revenue.

    >>> import bayeskit as bk
    >>> weeks = pd.DataFrame({"price": [2, 4, 6, 8] * 10, "sold": [81, 61, 41, 21, 79, 59, 39, 19] * 5})
    >>> best = optimize_price(bk.Regression("sold ~ price", weeks).fit(seed=0), unit_cost=2)
    >>> round(best.price, 1), best.at_edge
    (6.0, False)
    """
    if not isinstance(fit, Fit):
        raise TypeError(f"pass the result of bk.Regression(...).fit(), not a {type(fit).__name__}")
    return PriceSearch(fit.model.design, price, at).best(fit, unit_cost)


class PriceSearch:
    """The prices to try and the conditions to try them in, which can serve many fits of one design."""

    def __init__(self, design: Design, price: str, at: Mapping[str, Any] | None, points: int = POINTS) -> None:
        self.design, self.column = design, price
        self.logged = is_log_of(design.response, design.response_column)
        if not self.logged and design.response != design.response_column:
            raise ValueError(
                f"profit needs a model of volume or of np.log(volume), but this one's response is {design.response!r}"
            )
        low, high = _observed_range(design, price)
        self.at = _conditions(design, price, {} if at is None else at)
        self.prices = np.geomspace(low, high, points) if low > 0 else np.linspace(low, high, points)
        columns = {price: self.prices} | {name: [value] * points for name, value in self.at.items()}
        self._matrix = design.matrix(pd.DataFrame(columns))

    def volumes(self, fit: Fit) -> Floats:
        """Expected volume, as (draws, prices). Fresh noise at each price would move the peak of a flat curve."""
        draws = fit.draws.to_numpy()
        checks.within_limit(len(draws), MAX_DRAWS, "draws", "fit with fewer")
        mu, sigma = draws[:, :-1] @ self._matrix.T, draws[:, -1:]
        if not self.logged:
            return mu
        mu += sigma**2 / 2  # for the mean of a log-normal; exp(mu) is only its median
        with np.errstate(over="ignore"):
            return np.exp(mu, out=mu)

    def best(self, fit: Fit, unit_cost: float) -> "BestPrice":
        unit_cost = checks.number(unit_cost, "unit_cost")
        if unit_cost < 0:
            raise ValueError(f"unit_cost must be 0 or more, not {unit_cost:g}")
        if unit_cost >= self.prices[-1]:
            raise ValueError(
                f"unit_cost ({unit_cost:g}) is at or above every observed price (the highest is "
                f"{self.prices[-1]:g}), so none makes a profit; are the cost and the prices in the same units?"
            )
        volumes = self.volumes(fit)
        if self.logged:
            _require_stable_mean(volumes)
        elif volumes.mean(axis=0)[self.prices > unit_cost].max() <= 0:
            raise ValueError(
                f"the model predicts a negative volume at every observed price above the unit cost ({unit_cost:g}); "
                "check the values in `at`, or model np.log(volume), which keeps volume above 0"
            )
        np.maximum(volumes, 0, out=volumes)  # where a straight line falls below 0, nothing is sold
        profits = (self.prices - unit_cost) * volumes
        arrays = (self.prices.copy(), volumes, profits, profits.mean(axis=0))
        for array in arrays:
            array.setflags(write=False)
        return BestPrice(fit, self.column, tuple(self.at.items()), unit_cost, *arrays)


@dataclass(frozen=True, repr=False, eq=False)
class BestPrice:
    """Profit over the observed prices, and where it peaks. Volume and profit are for one row of the data."""

    fit: Fit
    column: str
    at: tuple[tuple[str, Any], ...]
    unit_cost: float
    prices: Floats
    volume_draws: Floats  # (draws, prices)
    profit_draws: Floats  # (draws, prices)
    expected_profit: Floats  # the profit curve: the posterior mean at each of `prices`

    @property
    def price(self) -> float:
        """The price with the highest expected profit."""
        return float(self.prices[self.expected_profit.argmax()])

    @property
    def profit(self) -> float:
        """The expected profit at `price`."""
        return float(self.expected_profit.max())

    @property
    def at_edge(self) -> bool:
        """Whether `price` is the lowest or highest observed, so that the true peak may lie beyond the data."""
        return self.price in (self.prices[0], self.prices[-1])

    @property
    def price_draws(self) -> Floats:
        """The posterior of the best price: each draw's own peak. Peaks beyond the data pile up at its edge."""
        return self.prices[self.profit_draws.argmax(axis=1)]

    @property
    def prob_at_edge(self) -> float:
        """The share of `price_draws` at the lowest or highest observed price."""
        return float(np.isin(self.price_draws, self.prices[[0, -1]]).mean())

    @property
    def curve(self) -> pd.DataFrame:
        """By price: expected `volume` and `profit`, and the `low` and `high` ends of the profit's 90% HDI."""
        low, high = hdi(self.profit_draws, axis=0)
        columns = {"volume": self.volume_draws.mean(axis=0), "profit": self.expected_profit, "low": low, "high": high}
        return pd.DataFrame(columns, index=pd.Index(self.prices, name="price"))

    @cached_property
    def decimals(self) -> int:
        """How many decimals a price is quoted to: three if the data have fractions of a cent, as fuel does."""
        seen = self.fit.model.design.data[self.column]
        return 3 if np.allclose(seen, seen.round(3), rtol=0) and not np.allclose(seen, seen.round(2), rtol=0) else 2

    def near_best(self, within: float = 0.01) -> Interval:
        """The unbroken range of prices around `price` that gives up at most this share of expected profit."""
        profit = self.expected_profit
        poor = np.flatnonzero(profit < (1 - checks.probability(within, "within")) * profit.max())
        first = poor[poor < profit.argmax()].max(initial=-1) + 1
        last = poor[poor > profit.argmax()].min(initial=len(profit)) - 1
        return Interval(float(self.prices[first]), float(self.prices[last]))

    def report(self) -> Report:
        """A few plain sentences: the price, its interval, what it gains, the priors and the main caveat."""
        return write_report(self)

    def __repr__(self) -> str:
        return headline(self)

    def _repr_html_(self) -> str:
        return Report((headline(self),)).to_html()


def _observed_range(design: Design, price: str) -> tuple[float, float]:
    if price not in design.predictors:
        advice = suggestion(price, design.predictors) if design.predictors else "add it right of the ~"
        raise ValueError(f"the price column {price!r} is not among the model's predictors; {advice}")
    seen = design.data[price]
    if price in design.levels:
        raise ValueError(f"the model reads {price!r} as categories; to search between prices it must be a number")
    low, high = float(seen.min()), float(seen.max())
    if low == high:
        raise ValueError(f"{price!r} is {low:g} in every row, so the data cannot say what another price would do")
    if low < 0:
        raise ValueError(
            f"{price!r} goes down to {low:g}, but a price cannot be negative; drop any refunds, and put a "
            "log or a centring in the formula, as in np.log(price), and not in the column"
        )
    return low, high


def _conditions(design: Design, price: str, at: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(at, Mapping | pd.Series):
        raise TypeError(f"`at` must be a dict such as {{'month': 6}}, not a {type(at).__name__}")
    at, others = dict(at), [name for name in design.predictors if name != price]
    for name, value in at.items():
        if name == price:
            raise ValueError(f"{price!r} is what the search varies; leave it out of `at`")
        if name not in others:
            advice = suggestion(name, others) if others else "the price is its only one, so leave `at` out"
            raise ValueError(f"`at` names {name!r}, which is not one of the model's predictors; {advice}")
        if not types.is_scalar(value) or pd.isna(value):
            raise ValueError(f"`at` must give one value for {name!r}, not {value!r}")
        if design.data[name].dtype == float and not isinstance(value, Real | np.bool_):
            raise ValueError(f"{name!r} holds numbers, so `at` must give it a number (or True or False), not {value!r}")
    if missing := [name for name in others if name not in at]:
        last_row = {name: design.data[name].iloc[-1:].tolist()[0] for name in others}
        raise ValueError(
            f"profit also depends on {listing(missing)}; give a value for each, such as the last row's: at={last_row}"
        )
    return at


def _require_stable_mean(volumes: Floats) -> None:
    """A vague posterior for log volume has a mean volume that rests on its few wildest draws."""
    with np.errstate(over="ignore", invalid="ignore"):
        effective_draws = volumes.sum(axis=0) ** 2 / np.einsum("ij,ij->j", volumes, volumes)
    if not np.all(effective_draws >= len(volumes) / 20):
        raise ValueError(
            "the model is so unsure of volume that expected profit rests on a few extreme draws; "
            "add rows, drop terms, give tighter priors, or keep the values in `at` near the data"
        )
