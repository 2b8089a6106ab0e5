"""The moving parts that several widgets draw."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from bayeskit.checks import Floats
from bayeskit.plots.theme import Style


def relative_axis(ax: Axes, low: float = 0, high: float = 1.25) -> None:
    """An axis for curves that all peak at 1, so that it holds still however narrow they become."""
    ax.set(ylim=(low, high), yticks=[0, 0.5, 1], ylabel="height, relative to the peak")


def set_relative(line: Line2D, x: ArrayLike, heights: Floats) -> None:
    line.set_data(x, heights / heights.max())


def set_stems(line: Line2D, x: ArrayLike, heights: Floats) -> None:
    """An upright at each x, the tallest reaching 1. One line with gaps draws far faster than many lines."""
    line.set_data(np.repeat(x, 3), np.outer(heights / heights.max(), [0, 1, np.nan]).ravel())


def new_shade(ax: Axes, style: Style, alpha: float = 0.2, **more: Any) -> Polygon:
    return ax.fill([0], [0], color=style["color"], alpha=alpha, linewidth=0, **more)[0]


def shade_under(shade: Polygon, line: Line2D, low: float, high: float) -> None:
    """Cover the area under a line, from `low` to `high`."""
    x, heights = map(np.asarray, line.get_data())
    inside = np.concatenate([[low], x[(low < x) & (x < high)], [high]])
    shade.set_xy(np.column_stack([[low, *inside, high], [0, *np.interp(inside, x, heights), 0]]))


def shade_sideways_bars(shade: Polygon, edges: Floats, lengths: Floats) -> None:
    """A histogram on its side, as one outline."""
    shade.set_xy(np.column_stack([np.pad(np.repeat(lengths, 2), 1), np.repeat(edges, 2)]))
