"""The check that follows every MCMC run."""

from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_R_HAT = 1.01
MIN_ESS = 400


@dataclass(frozen=True, repr=False)
class Convergence:
    """The worst R-hat and effective sample size over all parameters, and the number of divergences."""

    r_hat: float
    ess: float
    divergences: int

    @property
    def problems(self) -> list[str]:
        tests = {
            f"R-hat is {self.r_hat:.3f}, where {MAX_R_HAT} or less is needed": self.r_hat <= MAX_R_HAT,
            f"the effective sample size is {self.ess:.0f}, where {MIN_ESS} is needed": self.ess >= MIN_ESS,
            f"{self.divergences} of the draws diverged": self.divergences == 0,
        }
        return [problem for problem, passed in tests.items() if not passed]

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        if self.ok:
            return f"Passed: R-hat at most {MAX_R_HAT}, effective sample size at least {MIN_ESS}, no divergences."
        return f"Do not trust these draws: {'; '.join(self.problems)}."


def convergence(idata: Any, var_names: list[str] | None = None) -> Convergence:
    """Judge the result of `pm.sample` by R-hat, bulk and tail effective sample size, and divergences."""
    from arviz_stats.base import array_stats

    if "posterior" not in getattr(idata, "children", ()):
        raise ValueError(f"pass the DataTree that pm.sample returns; this {type(idata).__name__} has no posterior")
    posterior = idata["posterior"]
    if posterior.sizes["chain"] < 2:
        raise ValueError("R-hat compares chains, and this run has only one; sample with chains=4")
    variables = [posterior[name].transpose(..., "chain", "draw").values for name in var_names or posterior.data_vars]
    draws = np.concatenate([values.reshape(-1, *values.shape[-2:]) for values in variables]).astype(float)
    # A quantity that is constant by construction has no R-hat. If all are constant, the sampler is stuck.
    moving = draws[np.ptp(draws, axis=(1, 2)) != 0]
    stats = idata["sample_stats"] if "sample_stats" in idata.children else {}
    divergences = int(stats["diverging"].sum()) if "diverging" in stats else 0
    if not len(moving):
        return Convergence(r_hat=np.inf, ess=1, divergences=divergences)
    with np.errstate(divide="ignore", invalid="ignore"):
        sizes = [array_stats.ess(moving, method="bulk"), array_stats.ess(moving, method="tail", prob=(0.05, 0.95))]
        return Convergence(float(np.max(array_stats.rhat(moving))), float(np.min(sizes)), divergences)
