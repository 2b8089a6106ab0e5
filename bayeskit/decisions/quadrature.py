"""Which of several Beta-distributed rates is highest, by numerical integration instead of draws.

With f an arm's density, F its cumulative distribution, and G the chance that every other arm lies below x:

    chance of being best = ∫ f(x) G(x) dx
    expected loss        = ∫ F(x) (1 − G(x)) dx

Both are integrated over the log-odds of x, where every Beta is one smooth hump, even one that is
infinite at a rate of 0. That axis is cut into panels, narrow wherever any arm's hump is narrow, and a
curve is treated as a polynomial within each panel (Gauss-Legendre quadrature).
"""

import math

import numpy as np
from numpy.polynomial import legendre
from scipy import special

from bayeskit.checks import Floats

NODES, WEIGHTS = legendre.leggauss(14)
# Turns a curve's heights at the nodes into its area from the start of the panel up to each node.
RUNNING_AREA = legendre.legval(NODES, legendre.legint(np.linalg.inv(legendre.legvander(NODES, 13)), lbnd=-1))
BETWEEN_ARMS = np.arange(-40.0, 41, 2)  # edges for any gap between the humps, where the loss still adds up


def best_and_loss(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """For independent rates, Beta(a[i], b[i]): each one's chance of being highest, and its expected shortfall.

    >>> chances, losses = best_and_loss(np.array([2.0, 1.0]), np.array([1.0, 1.0]))
    >>> chances.round(6), losses.round(6)
    (array([0.666667, 0.333333]), array([0.083333, 0.25    ]))
    """
    edges = np.unique(np.concatenate([BETWEEN_ARMS, *map(_panel_edges, a, b)]))
    half_widths = np.diff(edges)[:, None] / 2
    log_odds = edges[:-1, None] + half_widths * (1 + NODES)  # (panels, nodes)
    rate_steps = special.expit(log_odds) * special.expit(-log_odds) * half_widths

    curves = [_density_and_cdf(log_odds, half_widths, *shapes) for shapes in zip(a, b, strict=True)]
    all_below = math.prod(below for _, below in curves)
    chances = np.array([np.sum(density * (all_below / below) @ WEIGHTS) for density, below in curves])
    losses = np.array([np.sum((below - all_below) * rate_steps @ WEIGHTS) for _, below in curves])
    # What is far smaller than the posteriors' spread is rounding noise.
    spread = np.sqrt(a * b / (a + b + 1)) / (a + b)
    return chances.round(12).clip(0, 1), np.where(losses > 1e-12 * spread.max(), losses, 0.0)


def _panel_edges(a: float, b: float) -> Floats:
    """Even steps across the hump, then doubling steps down its tails, which fall like exp(a z) and exp(−b z)."""
    centre, width = math.log((a + 1) / (b + 1)), math.sqrt(1 / (a + 1) + 1 / (b + 1))
    # On a lattice of powers of two, similar arms share their edges, so many arms cost little more than two.
    step = 2.0 ** math.floor(math.log2(2 * width))
    left, right = (8 * 2.0 ** np.arange(1, 2 + math.log2(max(2, 4 / (shape * step)))) for shape in (a, b))
    return step * (round(centre / step) + np.concatenate([-left, np.arange(-8, 9), right]))


def _density_and_cdf(log_odds: Floats, half_widths: Floats, a: float, b: float) -> tuple[Floats, Floats]:
    """One arm's f, scaled by each panel's half-width, and its F, which is kept above zero to be divided by."""
    density = _hump(log_odds, a, b) * half_widths
    density /= np.sum(density @ WEIGHTS)
    in_panel = density @ WEIGHTS
    before_panel = in_panel.cumsum() - in_panel
    return density, (before_panel[:, None] + density @ RUNNING_AREA).clip(1e-300, 1)


def _hump(log_odds: Floats, a: float, b: float) -> Floats:
    """The density of the log-odds relative to its peak, in a form that keeps its digits for counts in the billions."""
    if a > b:
        return _hump(-log_odds, b, a)
    from_peak = log_odds - np.log(a / b)
    near = np.minimum(from_peak, 700)  # past this, exp overflows and the logarithm below is a straight line
    return np.exp(a * from_peak - (a + b) * (np.log1p(a / (a + b) * np.expm1(near)) + (from_peak - near)))
