"""Updates that need only arithmetic, because the posterior is of the prior's own family."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from bayeskit import checks
from bayeskit.inference import distributions
from bayeskit.inference.distributions import Distribution, Printable

FLAT = Printable(stats.beta, 1, 1)


def beta_shapes(prior: Distribution) -> tuple[float, float]:
    """The `(a, b)` of a Beta prior on a rate; any other prior is refused."""
    values = distributions.parameters(distributions.checked(prior, "prior"))
    if prior.dist.name not in ("beta", "uniform") or (values["loc"], values["scale"]) != (0, 1):
        raise ValueError(
            f"the prior on a rate must be a Beta on 0 to 1, such as stats.beta(2, 2), "
            f"not {distributions.describe(prior)}; bk.Grid takes a prior of any family"
        )
    return checks.positive(values.get("a", 1), "the prior's a"), checks.positive(values.get("b", 1), "the prior's b")


def beta_binomial(successes: int, trials: int, prior: Distribution = FLAT) -> Distribution:
    """Posterior of a success rate under a Beta prior.

    >>> beta_binomial(9, 10)
    Beta(10, 2)
    """
    successes, trials = checks.successes_in_trials(successes, trials)
    a, b = beta_shapes(prior)
    return Printable(stats.beta, a + successes, b + trials - successes)


def gamma_poisson(events: int, exposure: float, prior: Distribution) -> Distribution:
    """Posterior of a rate of events for each unit of exposure (a day, a mile), under a Gamma prior.

    There is no default prior, because a sensible one depends on the unit of exposure.
    SciPy's `scale` is one over the Gamma's rate.

    >>> gamma_poisson(events=12, exposure=3, prior=stats.gamma(2, scale=1))
    Gamma(shape=14, rate=4)
    """
    events, exposure = checks.count(events, "events"), checks.positive(exposure, "exposure")
    values = distributions.parameters(distributions.checked(prior, "prior"))
    if prior.dist.name not in ("gamma", "expon") or values["loc"] != 0:
        raise ValueError(
            f"the prior on a rate of events must be a Gamma that starts at 0, such as stats.gamma(2, scale=1), "
            f"not {distributions.describe(prior)}; SciPy's second argument is a shift, so write scale="
        )
    return Printable(stats.gamma, values.get("a", 1) + events, scale=1 / (1 / values["scale"] + exposure))


@dataclass(frozen=True)
class NormalGamma:
    """A belief about both the mean and the spread of Normal data.

    `mu` is the best guess at the mean, and is worth `kappa` observations. The precision, one over
    the variance, is Gamma with shape `alpha` and rate `beta`.

    >>> NormalGamma(mu=5, kappa=2, alpha=3, beta=1.5).update([5.2, 6.1, 4.7])
    NormalGamma(mu=5.2, kappa=5, alpha=4.5, beta=2.07)
    """

    mu: float
    kappa: float
    alpha: float
    beta: float

    def __post_init__(self) -> None:
        checks.number(self.mu, "mu")
        for name in ("kappa", "alpha", "beta"):
            checks.positive(getattr(self, name), name)

    def update(self, x: ArrayLike) -> "NormalGamma":
        """The belief after seeing the observations `x`. With none, it is unchanged."""
        if np.size(x) == 0:
            return self
        x = checks.finite(x, "x")
        if x.ndim > 1:
            raise ValueError(f"x has shape {x.shape}; pass one column of observations")
        n, mean = x.size, float(x.mean())
        kappa = self.kappa + n
        scatter = float(np.sum((x - mean) ** 2))
        surprise = self.kappa * n / kappa * (mean - self.mu) ** 2
        return NormalGamma(
            mu=(self.kappa * self.mu + n * mean) / kappa,
            kappa=kappa,
            alpha=self.alpha + n / 2,
            beta=self.beta + (scatter + surprise) / 2,
        )

    def predictive(self) -> Distribution:
        """The distribution of the next observation: a Student-t with `2 * alpha` degrees of freedom."""
        scale = np.sqrt(self.beta * (self.kappa + 1) / (self.alpha * self.kappa))
        return Printable(stats.t, 2 * self.alpha, self.mu, scale)

    def __repr__(self) -> str:
        return f"NormalGamma(mu={self.mu:g}, kappa={self.kappa:g}, alpha={self.alpha:g}, beta={self.beta:g})"
