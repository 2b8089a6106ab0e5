"""What every A/B test shares, whatever it measures: its arms, its table and its report."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bayeskit import checks
from bayeskit.checks import Floats
from bayeskit.decisions.display import ShownAsTable
from bayeskit.inference.intervals import Interval, hdi
from bayeskit.tables import columns
from bayeskit.text import Report, chance, listing

MAX_ARMS = 200
CLEAR_LEAD = 0.95  # the chance of being best at which a report stops calling the result open


def arm_names(arms: Any, example: str) -> list[Hashable]:
    """The keys of `arms`, which must be a dictionary of two or more that cannot be mistaken for each other."""
    if not isinstance(arms, Mapping):
        raise TypeError(
            f"pass a dictionary of arms, such as {example}, not a {type(arms).__name__}; for a table, use .from_frame"
        )
    names = list(arms)
    if len(names) < 2:
        raise ValueError(f"a test needs at least two arms, but this has {listing(names) or 'none'}")
    checks.within_limit(len(names), MAX_ARMS, "arms", "compare the most promising ones")
    if len(set(map(columns.spelling, names))) < len(names):
        columns.labels(pd.DataFrame({"arm": pd.Series(names, dtype=object)}), "arm")  # raises, naming the pair
    return names


def arms_of_rows(frame: pd.DataFrame, group: Hashable) -> tuple[list[Hashable], NDArray[np.intp]]:
    """The sorted labels in the `group` column, and each row's place among them."""
    codes, distinct = pd.factorize(columns.column(frame, group))
    checks.within_limit(len(distinct), MAX_ARMS, "arms", f"is {group!r} the column that names each row's arm?")
    places, distinct = pd.factorize(columns.labels(pd.DataFrame({group: distinct}), group), sort=True)
    if any(not str(name).strip() for name in distinct):
        raise ValueError(f"column {group!r} has blank labels; fill them in, or drop those rows")
    if len(distinct) < 2:
        raise ValueError(f"a test needs at least two arms, but column {group!r} holds only {listing(distinct)}")
    return distinct.tolist(), places[codes]


class Experiment(ShownAsTable):
    """Arms compared on one measure, of which more is better."""

    _names: list[Hashable]
    _means: Floats
    _chances: Floats
    _losses: Floats

    @property
    def prob_best(self) -> pd.Series:
        """The chance that each arm is truly the highest."""
        return self._by_arm(self._chances, "prob_best")

    @property
    def expected_loss(self) -> pd.Series:
        """How far each arm falls short of the best one, on average, counting zero where it is the best."""
        return self._by_arm(self._losses, "expected_loss")

    @property
    def best(self) -> Hashable:
        """The arm with the highest posterior mean, and so the least expected loss. A tie goes to the first."""
        return self._names[int(self._means.argmax())]

    def summary(self) -> pd.DataFrame:
        """A row for each arm: its data, its posterior mean and 90% HDI, its chance of being best and its loss."""
        low, high = np.transpose([self._interval(arm) for arm in range(len(self._names))])
        results = {"mean": self._means, "low": low, "high": high}
        results |= {"prob_best": self._chances, "expected_loss": self._losses}
        return pd.DataFrame(self._counts() | results, index=self.prob_best.index)

    def report(self) -> Report:
        """Plain sentences: which arm leads, by how much, what choosing it risks, the prior and the main caveat."""
        first, second = (int(arm) for arm in np.argsort(-self._means, kind="stable")[:2])
        leader, rival = listing([self._names[first]]), listing([self._names[second]])
        if self._too_few(first):
            verdict = f"There are too few data to name a winner, though {leader} is nominally first."
        elif self._chances[first] >= CLEAR_LEAD:
            verdict = f"The evidence favours {leader}."
        else:
            standing = f"is level with {rival}" if self._means[first] == self._means[second] else "leads"
            verdict = f"No arm is clearly best, and {leader} {standing}."
        gap = hdi(self._gap_draws(first, second))
        return Report(
            (
                f"{verdict} Its chance of being the best of the {len(self._names)} arms is "
                f"{chance(self._chances[first])}.",
                f"{self._estimates(first, second, gap)} Ranges are 90% highest-density intervals.",
                f"Choosing {leader} now has an expected loss of {self._loss_in_words(self._losses[first])}, which "
                "weighs how much better another arm might be by the chance that it is. If that is too little to "
                f"matter, choose {leader}; if not, keep testing.",
                self._prior_in_words(),
                f"Main caveat: {self._caveat(first, second)}the comparison holds only if people were assigned at "
                "random, each counts once, and later ones behave like these.",
            )
        )

    def _by_arm(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(values, index=pd.Index(self._names, name="arm", tupleize_cols=False), name=name, copy=True)

    @abstractmethod
    def _counts(self) -> dict[str, Any]:
        """The columns of the summary that describe the data."""

    @abstractmethod
    def _interval(self, arm: int) -> Interval: ...

    @abstractmethod
    def _gap_draws(self, first: int, second: int) -> Floats:
        """Equally probable values of the first arm's measure minus the second's."""

    @abstractmethod
    def _too_few(self, arm: int) -> bool:
        """Whether this arm has too little on record for its lead to be trusted."""

    @abstractmethod
    def _estimates(self, first: int, second: int, gap: Interval) -> str: ...

    @abstractmethod
    def _loss_in_words(self, loss: float) -> str: ...

    @abstractmethod
    def _prior_in_words(self) -> str: ...

    @abstractmethod
    def _caveat(self, first: int, second: int) -> str:
        """Any warning peculiar to these data, worded to run on into the one that always applies."""
