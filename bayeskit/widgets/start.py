"""Chapter 00's widget."""

import numpy as np

from bayeskit.inference import conjugate
from bayeskit.inference.intervals import hdi
from bayeskit.plots import POSTERIOR, PRIOR, ticks
from bayeskit.widgets.live import LiveFigure, new_figure, slider, themed

VISITORS = 200


@themed
def beta_binomial() -> LiveFigure:
    """A belief about a shop's sales rate, narrowing as simulated visitors arrive."""
    bought = np.random.default_rng(108).random(VISITORS) < 0.3  # a run that stays near the true share
    rates = np.linspace(0, 1, 401)
    figure, ax = new_figure(height=2.8)
    ax.plot(rates, conjugate.FLAT.pdf(rates), **PRIOR, label="belief before any visitor")
    (line,) = ax.plot([], [], **POSTERIOR, label="belief now")
    (shade,) = ax.fill([0], [0], color=POSTERIOR["color"], alpha=0.2, linewidth=0)
    ax.set(xlim=(0, 1), ylim=(0, 13.5), yticks=[], xlabel="share of all visitors who buy", ylabel="how believable")
    ax.set(title="More visitors make a sharper belief")
    ax.legend(loc="upper right")
    ticks(ax.xaxis, "{:.0%}")

    def update(visitors: int) -> str:
        buyers = int(bought[:visitors].sum())
        belief = conjugate.beta_binomial(buyers, visitors)
        low, high = hdi(belief)
        inside = np.linspace(low, high, 100)
        line.set_data(rates, belief.pdf(rates))
        shade.set_xy(np.column_stack([[low, *inside, high], [0, *belief.pdf(inside), 0]]))
        return (
            f"{buyers} of {visitors} bought. We are 90% sure that the true share is between {low:.0%} and {high:.0%}."
        )

    return LiveFigure(figure, update, [shade, line], {"visitors": slider("Visitors so far", 10, 0, VISITORS)})
