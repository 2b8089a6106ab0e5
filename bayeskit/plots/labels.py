"""Words on a figure: names beside lines, marked values, and units on ticks."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter

from bayeskit.plots.theme import REFERENCE, Style
from bayeskit.text import for_figure


def new_axes(ax: Axes | None, **figure: Any) -> Axes:
    return plt.subplots(**figure)[1] if ax is None else ax


def label(ax: Axes, text: str, x: Any, y: float, style: Style = REFERENCE, ha: str = "center") -> Axes:
    """Name a line in its own colour, just above the point `(x, y)`."""
    nudge = {"left": 4, "center": 0, "right": -4}[ha]
    place: dict[str, Any] = {"xytext": (nudge, 4), "textcoords": "offset points", "ha": ha, "va": "bottom"}
    ax.annotate(for_figure(text), (x, y), color=style["color"], fontweight="bold", **place)
    return ax


def mark(ax: Axes, x: Any, text: str = "", style: Style = REFERENCE, ha: str = "left") -> Axes:
    """A vertical line at `x`, named at the top. `ha="right"` puts the name on its other side."""
    ax.axvline(x, **{**style, "marker": ""})
    place: dict[str, Any] = {"xytext": (4 if ha == "left" else -4, -2), "textcoords": "offset points"}
    ax.annotate(for_figure(text), (x, 1), xycoords=("data", ax.transAxes), ha=ha, va="top", c=style["color"], **place)
    return ax


def ticks(axis: Axis, pattern: str) -> None:
    """Write an axis's ticks in a format such as `"{:.0%}"`, `"${:,.2f}"` or `"{:,.0f}"`."""

    def write(value: float, _position: int) -> str:
        value = round(value, 12)
        return ("−" if value < 0 else "") + for_figure(pattern.format(abs(value)))

    axis.set_major_formatter(FuncFormatter(write))
