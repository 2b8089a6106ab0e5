"""An A/B test of a yes-or-no outcome, such as a click or a sign-up."""

from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import special, stats

from bayeskit import checks
from bayeskit.checks import Floats, Seed
from bayeskit.decisions.experiment import Experiment, arm_names, arms_of_rows
from bayeskit.decisions.quadrature import best_and_loss
from bayeskit.inference.conjugate import FLAT, beta_shapes
from bayeskit.inference.distributions import Distribution, Printable, describe
from bayeskit.inference.intervals import Interval, hdi
from bayeskit.tables import columns
from bayeskit.text import figure, listing, span

MAX_TRIALS = 10**13  # in an arm, counting those that the prior is worth
MAX_DRAWS = 50_000_000  # over all arms
FEW_SUCCESSES = 5


class ABTest(Experiment):
    """Which arm has the highest rate, from each arm's `(successes, trials)` and a Beta prior that they share.

    `prob_best` and `expected_loss` are integrated, not simulated, and are right to 1e-6 or better.

    >>> test = ABTest({"clothes": (654, 5028), "sneakers": (580, 4972)}, prior=stats.beta(10, 50))
    >>> test.best, round(float(test.prob_best["clothes"]), 4)
    ('clothes', 0.9785)
    >>> test.posteriors["clothes"]
    Beta(664, 4424)
    """

    def __init__(self, arms: Mapping[Any, tuple[int, int]], prior: Distribution = FLAT) -> None:
        self._names = arm_names(arms, example='{"a": (654, 5028), "b": (580, 4972)}')
        self._prior, (a, b) = prior, beta_shapes(prior)
        counts = [_arm_counts(name, arms[name]) for name in self._names]
        most = max(trials for _, trials in counts) + int(a + b)
        checks.within_limit(most, MAX_TRIALS, "trials in an arm, with the prior's,", "check the counts and the prior")
        self._successes, self._trials = np.array(counts).T
        self._a, self._b = a + self._successes, b + (self._trials - self._successes)
        self._means = self._a / (self._a + self._b)
        self._chances, self._losses = best_and_loss(self._a, self._b)

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        group: Hashable,
        outcome: Hashable,
        trials: Hashable | None = None,
        prior: Distribution = FLAT,
    ) -> Self:
        """A test from a table whose `group` column names each row's arm.

        With one row for each visitor, `outcome` holds 0/1, True/False or yes/no. With totals, say by
        day, `outcome` holds the successes and `trials` names the column of visitors.

        >>> days = pd.DataFrame({"page": ["old", "new", "old"], "sales": [3, 9, 4], "visits": [50, 90, 45]})
        >>> ABTest.from_frame(days, group="page", outcome="sales", trials="visits").posteriors
        {'new': Beta(10, 82), 'old': Beta(8, 89)}
        """
        if outcome in (group, trials) or group == trials:
            raise ValueError(f"group, outcome and trials must be different columns: {group!r}, {outcome!r}, {trials!r}")
        names, arm = arms_of_rows(frame, group)
        won, tried = (_yes_no(frame, outcome), None) if trials is None else _totals(frame, outcome, trials)
        counts = zip(map(int, np.bincount(arm, won)), map(int, np.bincount(arm, tried)), strict=True)
        return cls(dict(zip(names, counts, strict=True)), prior)

    @property
    def prior(self) -> Distribution:
        return self._prior

    @property
    def posteriors(self) -> dict[Hashable, Distribution]:
        """Each arm's posterior rate, as a SciPy distribution."""
        return {name: self._posterior(arm) for arm, name in enumerate(self._names)}

    def rvs(self, size: int = 100_000, random_state: Seed = None) -> pd.DataFrame:
        """Draws of the rates, with a column for each arm."""
        shape = (checks.count(size, "size", least=1), len(self._names))
        checks.within_limit(shape[0] * shape[1], MAX_DRAWS, "draws over all arms", "ask for a smaller size")
        draws = np.random.default_rng(random_state).beta(self._a, self._b, shape)
        return pd.DataFrame(draws, columns=self.prob_best.index)

    def _posterior(self, arm: int) -> Distribution:
        return Printable(stats.beta, self._a[arm], self._b[arm])

    def _counts(self) -> dict[str, Any]:
        return {"successes": self._successes, "trials": self._trials}

    def _interval(self, arm: int) -> Interval:
        return hdi(self._posterior(arm))

    def _gap_draws(self, first: int, second: int) -> Floats:
        # Every pairing of evenly spaced quantiles stands in for draws, so that a report needs no seed.
        levels = (np.arange(1000) + 0.5) / 1000
        rates = [special.betaincinv(self._a[arm], self._b[arm], levels) for arm in (first, second)]
        return np.subtract.outer(*rates).ravel()

    def _too_few(self, arm: int) -> bool:
        return bool(self._successes[arm] < FEW_SUCCESSES)

    def _estimates(self, first: int, second: int, gap: Interval) -> str:
        def rate(arm: int) -> str:
            low, high = self._interval(arm)
            return (
                f"about {figure(100 * self._means[arm])}% for {listing([self._names[arm]])} "
                f"({span(100 * low, 100 * high)}%, from {self._successes[arm]:,} of {self._trials[arm]:,})"
            )

        return (
            f"The rate is {rate(first)} and {rate(second)}{', the runner-up' if len(self._names) > 2 else ''}. "
            f"The gap is about {figure(100 * (self._means[first] - self._means[second]))} percentage points "
            f"({span(100 * gap.low, 100 * gap.high)}). A higher rate is taken to be better."
        )

    def _loss_in_words(self, loss: float) -> str:
        size = "under 0.001" if loss < 1e-9 else f"about {figure(1e6 * loss, 2)}"
        return f"{size} successes in a million trials"

    def _prior_in_words(self) -> str:
        a, b = beta_shapes(self._prior)
        centred = f"centred on {figure(100 * a / (a + b))}% and worth {a + b:,.10g} trial{'' if a + b == 1 else 's'}"
        meaning = "which holds every rate equally likely" if a == b == 1 else centred
        return f"Prior: {describe(self._prior)} for every arm, {meaning}."

    def _caveat(self, first: int, second: int) -> str:
        a, b = beta_shapes(self._prior)
        swayed = [
            listing([self._names[arm]])
            for arm in (first, second)
            if self._successes[arm] < 5 * a or self._trials[arm] - self._successes[arm] < 5 * b
        ]
        return f"the prior has a real say for {' and '.join(swayed)}, so try another prior. Also, " if swayed else ""

    def _footnote(self) -> str:
        return self._prior_in_words()


def _arm_counts(name: Hashable, counts: Any) -> tuple[int, int]:
    try:
        if isinstance(counts, str | Mapping | set) or np.shape(counts) != (2,):
            raise ValueError("pass a pair, (successes, trials)")
        return checks.successes_in_trials(*counts)
    except ValueError as error:
        raise ValueError(f"arm {listing([name])}: {error}") from None


def _yes_no(frame: pd.DataFrame, outcome: Hashable) -> Any:
    values = columns.column(frame, outcome)
    try:
        return columns.yes_no(frame, outcome)
    except ValueError as error:
        if not pd.api.types.is_numeric_dtype(values):
            raise
        advice = "if these are totals, name the column of visitors with trials=; for money, use bk.RevenueTest"
        raise ValueError(f"{error}; {advice}") from None


def _totals(frame: pd.DataFrame, outcome: Hashable, trials: Hashable) -> tuple[Floats, Floats]:
    """Each row's successes and trials, checked row by row, because a sum would hide an impossible day."""
    won, tried = columns.numbers(frame, outcome), columns.numbers(frame, trials)
    for name, values in ((outcome, won), (trials, tried)):
        if (wrong := (values < 0) | (values != np.floor(values))).any():
            raise ValueError(
                f"column {name!r} must hold counts (whole numbers, 0 or more), "
                f"but has {values[wrong][0]:g} at index {frame.index[wrong.argmax()]}"
            )
    if (wrong := won > tried).any():
        raise ValueError(
            f"column {outcome!r} exceeds column {trials!r} in {wrong.sum():,} of {len(wrong):,} rows (first at "
            f"index {frame.index[wrong.argmax()]}); successes cannot outnumber trials, so are the two swapped?"
        )
    return won, tried
