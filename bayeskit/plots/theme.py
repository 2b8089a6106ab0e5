"""One look for the whole book. Colours are from Okabe and Ito's and Paul Tol's colour-blind-safe sets.

Each role is a set of keywords for a line: `ax.plot(x, y, **PRIOR)`, or `color=PRIOR["color"]`.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import matplotlib as mpl
from cycler import cycler

type Style = Mapping[str, Any]


def _style(color: str, linestyle: Any, **more: Any) -> Style:
    return MappingProxyType({"color": color, "linestyle": linestyle, **more})


PRIOR = _style("#D98F00", "--")
LIKELIHOOD = _style("#009E73", ":")
POSTERIOR = _style("#0072B2", "-")
PREDICTION = _style("#B8578F", "-.")
DATA = _style("#555555", "none", marker="o", markersize=3.5, markeredgewidth=0)
REFERENCE = _style("#222222", (0, (4, 3)), linewidth=1.1)  # a true value, a threshold or an exact answer
MISTAKE = _style("#C9420A", (0, (6, 1.5, 1, 1.5, 1, 1.5)))  # the wrong way, shown beside the right one
# Arms, models or chains shown side by side. None shares a colour with a role.
GROUPS = (
    _style("#332288", "-"),
    _style("#999933", "--"),
    _style("#4FA8D8", "-."),
    _style("#882255", ":"),
    _style("#117733", (0, (7, 2))),
    _style("#888888", (0, (3, 1, 1, 1))),
)

THEME: dict[Any, Any] = {
    "figure.figsize": (7.6, 3.5),
    "figure.dpi": 100,
    "figure.facecolor": "white",  # opaque, so that figures read in a dark notebook too
    "figure.constrained_layout.use": True,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.family": "DejaVu Sans",  # ships with matplotlib, so it is the same everywhere
    "font.size": 10,
    "axes.facecolor": "white",
    "axes.edgecolor": "#777777",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11.5,
    "axes.titleweight": "bold",
    "axes.titlepad": 9,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=[group["color"] for group in GROUPS]),
    "xtick.color": "#444444",
    "ytick.color": "#444444",
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "image.cmap": "Blues",
    "date.converter": "concise",
}


def use_theme() -> None:
    """Draw every later matplotlib figure in the book's style."""
    import matplotlib.pyplot as plt

    plt.get_backend()  # a notebook's backend sets some defaults of its own as it loads
    mpl.rcParams.update(THEME)
