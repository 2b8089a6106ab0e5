"""A PyMC model's plate diagram, drawn by the Graphviz that pygraphviz bundles."""

import html
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from PIL import Image

from bayeskit import checks
from bayeskit.plots.labels import new_axes
from bayeskit.plots.theme import THEME

MAX_VARIABLES = 200
MAX_INCHES = 12  # a larger diagram is shrunk to fit
DPI = 200


def plate(model: Any, ax: Axes | None = None) -> Axes:
    """Which variable depends on which. Observed ones are shaded, and a box (a plate) holds those that repeat.

    It is `pm.model_to_graphviz(model)` as a picture, so it needs no `dot` program and shows in any notebook.
    """
    import pygraphviz
    import pymc as pm

    if not isinstance(model, pm.Model):
        raise ValueError(f"pass a pm.Model, not a {type(model).__name__}; a Regression has .to_pymc()")
    if not model.named_vars:
        raise ValueError("the model has no variables; define them inside its `with` block")
    checks.within_limit(len(model.named_vars), MAX_VARIABLES, "variables", "gather like ones into vectors with dims=")
    graph = pygraphviz.AGraph(string=pm.model_to_graphviz(model).source)
    graph.graph_attr.update(dpi=DPI, size=f"{MAX_INCHES},{MAX_INCHES}", rankdir="LR", ranksep=0.45, pad=0.1)
    font = {"fontname": THEME["font.family"], "fontsize": 10}
    for node in graph.nodes():
        node.attr.update(**font, margin="0.08,0.03", label=node.attr["label"].replace("\n~\n", "\n~ "))
    for box in graph.subgraphs():
        box.graph_attr.update(**font, color="#777777")
    with _own_fonts(), _quiet_c_libraries():
        picture = Image.open(io.BytesIO(graph.draw(format="png", prog="dot"))).convert("RGB")
    ax = new_axes(ax, figsize=(max(THEME["figure.figsize"][0], picture.width / DPI), picture.height / DPI + 0.4))
    ax.imshow(picture, interpolation="lanczos")
    ax.set_axis_off()
    return ax


@contextmanager
def _own_fonts() -> Iterator[None]:
    """Point the bundled Fontconfig at matplotlib's fonts. A bare system may have none of its own."""
    fonts = Path(mpl.get_data_path(), "fonts", "ttf")
    cache = Path(mpl.get_cachedir(), "fontconfig")
    before = os.environ.get("FONTCONFIG_FILE")
    with tempfile.TemporaryDirectory() as folder:
        settings = Path(folder, "fonts.conf")
        places = f"<dir>{html.escape(str(fonts))}</dir><cachedir>{html.escape(str(cache))}</cachedir>"
        settings.write_text(f"<fontconfig>{places}</fontconfig>", encoding="utf-8")
        os.environ["FONTCONFIG_FILE"] = str(settings)
        try:
            yield
        finally:
            if before is None:
                del os.environ["FONTCONFIG_FILE"]
            else:
                os.environ["FONTCONFIG_FILE"] = before


@contextmanager
def _quiet_c_libraries() -> Iterator[None]:
    """The bundled Fontconfig warns of settings newer than itself, writing past Python's `sys.stderr`."""
    stderr = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
