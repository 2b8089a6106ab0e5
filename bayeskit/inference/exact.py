"""The exact posterior of a Normal linear model, with no MCMC.

Under Normal priors the coefficients integrate out, which leaves one unknown, sigma, for a grid.
Given each draw of sigma, the coefficients are Normal again, by conjugacy.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from bayeskit.checks import Floats
from bayeskit.inference.distributions import Distribution

_POINTS = 600
_NEGLIGIBLE = 25  # a density this far below its peak, in logs, is ignored


def compress(x: Floats, y: Floats) -> Floats:
    """A small square matrix with the same sums of squares as the columns of `x` and `y` side by side.

    It is the R of a QR factorisation, built a block at a time so that the rows are never copied whole.
    """
    width = x.shape[1] + 1
    square, block = np.zeros((width, width)), max(4096, 8 * width)
    for start in range(0, len(y), block):
        rows = np.column_stack([x[start : start + block], y[start : start + block]])
        square = np.linalg.qr(np.vstack([square, rows]), mode="r")
    return square


def draw_posterior(
    square: Floats,
    rows: int,
    means: Floats,
    sds: Floats,
    sigma_prior: Distribution,
    draws: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Independent draws of the coefficients and of sigma, from `compress`ed data and the priors."""
    x, y = square[:-1, :-1], square[:-1, -1]
    # In prior sds, and along these rotated axes, each coefficient is a separate one-parameter problem.
    left, strength, rotation = linalg.svd(x * sds)
    signal = left.T @ (y - x @ means)
    unexplained = square[-1, -1] ** 2

    def log_likelihood(sigma: Floats) -> Floats:
        variance = sigma[:, None] ** 2 + strength**2
        along_axes = np.sum(np.log(variance) + signal**2 / variance, axis=1)
        return -0.5 * (along_axes + unexplained / sigma**2) - (rows - len(sds)) * np.log(sigma)

    typical = np.sqrt((unexplained + signal @ signal) / rows) or float(sigma_prior.median())
    sigma = _draw_sigma(log_likelihood, sigma_prior, typical, rng.random(draws))
    variance = sigma[:, None] ** 2 + strength**2
    # Rotating the noise changes nothing in theory. It cancels the SVD's arbitrary choice of signs and
    # axes, so that one seed gives the same draws on every machine.
    noise = rng.standard_normal(variance.shape) @ rotation.T
    rotated = strength * signal / variance + sigma[:, None] / np.sqrt(variance) * noise
    return means + rotated @ rotation * sds, sigma


def _draw_sigma(
    log_likelihood: Callable[[Floats], Floats], prior: Distribution, typical: float, uniforms: Floats
) -> Floats:
    """Find the posterior's mass on a grid of log sigma, zoom in on it, and draw by inverting its cdf."""
    least, most = prior.support()
    low = np.log(max(least, min(typical, most) * 1e-13))
    high = np.log(min(most, max(typical, least, prior.median()) * 1e11))
    for zoom in range(12):
        edges = np.linspace(low, high, _POINTS + 1)
        log_sigma = (edges[1:] + edges[:-1]) / 2
        sigma = np.exp(log_sigma)
        log_density = log_likelihood(sigma) + prior.logpdf(sigma) + log_sigma  # the last is the Jacobian
        if zoom == 0 and log_density.argmax() == 0 and least == 0:
            raise ValueError(
                "the formula fits every row exactly, so there is no noise for sigma to describe; "
                "is the response computed from the predictors?"
            )
        kept = np.flatnonzero(log_density >= log_density.max() - _NEGLIGIBLE)
        if kept[-1] - kept[0] > _POINTS / 2:
            break
        low, high = edges[max(kept[0] - 1, 0)], edges[min(kept[-1] + 2, _POINTS)]
    below = np.concatenate([[0], np.cumsum(np.exp(log_density - log_density.max()))])
    return np.exp(np.interp(uniforms * below[-1], below, edges))
