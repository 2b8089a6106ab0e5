"""An A/B test of revenue per visitor, where most spend nothing and a few spend a great deal.

The method is the Bayesian bootstrap, which assumes no shape for the spending. One posterior draw gives
every visitor a random weight and takes the weighted mean of their revenue. Left at that, it would
believe that no order can be larger than those an arm has seen, and its intervals would be too
narrow. So the prior adds two imaginary visitors to each arm. One buys nothing. The other places an order
picked from all the arms' orders, in proportion to their size, because a large order is the kind that matters
when it is missed.
"""

from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayeskit import checks
from bayeskit.checks import Floats, Seed
from bayeskit.decisions.decision import Decision
from bayeskit.decisions.experiment import Experiment, arm_names, arms_of_rows
from bayeskit.inference.intervals import Interval, hdi
from bayeskit.tables import columns
from bayeskit.text import figure, listing, span

MAX_DRAWS = 10_000_000  # over all arms
FEW_BUYERS = 10
LARGE_SHARE = 0.1  # of an arm's revenue, from one visitor


class RevenueTest(Experiment):
    """Which arm earns most per visitor, from each visitor's revenue, with a 0 for everyone who bought nothing.

    The currency makes no difference. Results come from `draws` posterior draws, which by default
    puts `prob_best` within about 0.005; the fixed default `seed` makes them repeatable.

    >>> test = RevenueTest({"old": [0] * 950 + [20] * 50, "new": [0] * 960 + [45] * 40})
    >>> test.best, round(float(test.prob_best["new"]), 1)
    ('new', 1.0)
    """

    def __init__(self, arms: Mapping[Any, ArrayLike], draws: int = 40_000, seed: Seed = 0) -> None:
        self._names = arm_names(arms, example='{"a": [0, 0, 19.5, 0], "b": [0, 45, 0, 0]}')
        draws = checks.count(draws, "draws", least=100)
        checks.within_limit(draws * len(self._names), MAX_DRAWS, "draws over all arms", "ask for fewer draws")
        revenues = [_revenues(name, arms[name]) for name in self._names]
        orders = np.sort(np.concatenate([revenue[revenue > 0] for revenue in revenues]))
        if orders.size == 0:
            raise ValueError("every visitor's revenue is 0, so nothing shows what an order is worth; keep testing")
        self._visitors = np.array([revenue.size for revenue in revenues])
        self._buyers = np.array([np.count_nonzero(revenue) for revenue in revenues])
        self._totals = np.array([revenue.sum() for revenue in revenues])
        self._largest = np.array([revenue.max() for revenue in revenues])

        rng, by_size = np.random.default_rng(seed), orders / orders.sum()
        self._means = (self._totals + orders @ by_size) / (self._visitors + 2)
        self._draws = np.column_stack(
            [_bootstrap(revenue, rng.choice(orders, draws, p=by_size), rng) for revenue in revenues]
        )
        choice = Decision(dict(enumerate(self._draws.T)))
        self._chances, self._losses = choice.prob_best.to_numpy(), choice.expected_regret.to_numpy()

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, group: Hashable, revenue: Hashable, draws: int = 40_000, seed: Seed = 0
    ) -> Self:
        """A test from a table with one row for each visitor, buyer or not, whose `group` column names their arm."""
        if group == revenue:
            raise ValueError(f"group and revenue must be different columns, but both are {group!r}")
        names, arm = arms_of_rows(frame, group)
        in_order = columns.numbers(frame, revenue)[np.argsort(arm.astype(np.int16), kind="stable")]
        return cls(dict(zip(names, np.split(in_order, np.bincount(arm).cumsum()[:-1]), strict=True)), draws, seed)

    @property
    def draws(self) -> pd.DataFrame:
        """Posterior draws of the mean revenue per visitor, with a column for each arm."""
        return pd.DataFrame(self._draws, columns=self.prob_best.index, copy=True)

    def _counts(self) -> dict[str, Any]:
        return {"visitors": self._visitors, "buyers": self._buyers, "observed": self._totals / self._visitors}

    def _interval(self, arm: int) -> Interval:
        return hdi(self._draws[:, arm])

    def _gap_draws(self, first: int, second: int) -> Floats:
        return self._draws[:, first] - self._draws[:, second]

    def _too_few(self, arm: int) -> bool:
        return bool(self._buyers[arm] < FEW_BUYERS)

    def _estimates(self, first: int, second: int, gap: Interval) -> str:
        def mean(arm: int) -> str:
            return (
                f"about {figure(self._means[arm])} for {listing([self._names[arm]])} "
                f"({span(*self._interval(arm))}; {self._buyers[arm]:,} of {self._visitors[arm]:,} bought)"
            )

        return (
            f"Revenue per visitor, in the data's currency, is {mean(first)} and {mean(second)}"
            f"{', the runner-up' if len(self._names) > 2 else ''}. "
            f"The gap is about {figure(self._means[first] - self._means[second])} a visitor ({span(*gap)})."
        )

    def _loss_in_words(self, loss: float) -> str:
        return f"about {figure(1000 * loss, 2)} for every thousand visitors" if loss else "next to nothing"

    def _prior_in_words(self) -> str:
        return (
            "Prior: each arm has two imaginary visitors. One buys nothing, and one places an order like the larger "
            "ones seen in any arm."
        )

    def _caveat(self, first: int, second: int) -> str:
        if (self._buyers == self._visitors).all():
            return "every visitor bought. If those who did not were left out, this compares only order sizes. Also, "
        share, arm = max((self._largest[arm] / (self._totals[arm] or 1), arm) for arm in (first, second))
        if share > LARGE_SHARE:
            return (
                f"one visitor brought {share:.0%} of the revenue of {listing([self._names[arm]])}, "
                "so a few more such orders could change the result. Also, "
            )
        return "orders far larger than any seen so far are not allowed for. Also, "

    def _footnote(self) -> str:
        return f"Revenue per visitor. {self._prior_in_words()}"


def _revenues(name: Hashable, values: ArrayLike) -> Floats:
    what = f"the revenue of arm {listing([name])}"
    revenue = checks.finite(values, what)
    if revenue.ndim != 1 or (isinstance(values, tuple) and revenue.size == 2):
        raise ValueError(f"{what} must be a list with one number for each visitor, not totals or a table")
    if revenue.min() < 0:
        raise ValueError(
            f"{what} has negative values ({np.count_nonzero(revenue < 0):,} of {revenue.size:,}); "
            "set each refund against the same visitor's purchases, so that none is below 0"
        )
    return revenue


def _bootstrap(revenue: Floats, imaginary_orders: Floats, rng: np.random.Generator) -> Floats:
    """One weighted mean for each imaginary order. Every visitor's weight is an Exponential(1) draw."""
    weights = rng.standard_exponential(imaginary_orders.size)
    totals = weights * imaginary_orders
    for amount, visitors in zip(*_bands(np.append(revenue, 0)), strict=True):
        weight = rng.standard_gamma(visitors, imaginary_orders.size)  # the sum of that many Exponentials
        weights += weight
        totals += weight * amount
    return totals / weights


def _bands(revenue: Floats) -> tuple[Floats, Floats]:
    """Visitors who spent almost the same, merged: each band's mean revenue and its number of visitors.

    Bands widen with distance from the mean. They keep the mean exactly and over 99.7% of the
    variance, and a million different amounts need only a hundred or so.
    """
    scaled = revenue / (revenue.max() or 1)
    distance = (scaled - scaled.mean()) / (scaled.std() or 1)
    band = np.round(10 * np.arcsinh(4 * distance)).astype(np.intp)
    band -= band.min()
    visitors = np.bincount(band).astype(float)
    return np.bincount(band, weights=revenue)[visitors > 0] / visitors[visitors > 0], visitors[visitors > 0]
